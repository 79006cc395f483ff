"""Ways to see how a strategy plays."""

from sim import find_strategy, load_rules
from sim.play.round import Round
from sim.play.schedule import Schedule


def tally(spec, rules="scat", players=2, sets=60, matches=False, **options):
    """What the engine counts when it meets `random`."""
    entrants = [
        find_strategy(rules, spec, players, **options),
        *[find_strategy(rules, "random")] * (players - 1),
    ]
    return Schedule(load_rules(rules), entrants, players, 3, matches).play(0, sets)


def moves(spec, rules="scat", rounds=6, **options):
    """Its moves against itself, one round at a time and never compiled."""
    player, made = find_strategy(rules, spec, **options), []
    for deal in range(rounds):
        played = Round(rules, seed=3, deal=deal)
        while not played.over:
            played.play(player.move(played))
        made.append(played.moves)
    return made
