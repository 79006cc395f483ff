"""What a card is worth, on deals that no fit has seen."""

from typing import Any

from lab.rule_cards.game_cards import recipe_of
from lab.rule_cards.trials import Matches, schedule_of
from lab.sweeps.trials import other_seed
from lab.tournaments.intervals import Estimate
from sim.games.registry import game_of
from sim.jit.kernels import prepare
from sim.play.open_block import OpenBlock
from sim.rules import Rules
from sim.strategies.cards.card import Card
from sim.strategies.mixes.shipped import shipped_mixes
from sim.strategies.rivals import Rivals, find_rivals

# Sizes are in turns played.
OWN_TURNS, OTHER_TURNS, SURVEY_TURNS, EXPERT_TURNS = 8_000_000, 2_000_000, 300_000, 800_000
TOUGHEST = 3  # of the thresholds, which get a second look


def figures(name: str, interval: str, estimate: Estimate, sign: int = 1) -> dict[str, Any]:
    ends = sorted(round(sign * float(end), 4) for end in (estimate.low, estimate.high))
    return {name: round(sign * float(estimate.value), 4), interval: ends}


def share_figures(estimate: Estimate) -> dict[str, Any]:
    return figures("match_share", "match_share_ci", estimate)


def compile_ahead(rules: Rules, rivals: Rivals) -> None:
    """All that fitting and measuring a card will need, at once, so that every core takes a share."""
    names, card = ["threshold", "expert", *shipped_mixes(game_of(rules))], Card(rules.game)
    tables = [rivals, *(find_rivals(rules, name, rivals.count + 1) for name in names)]
    schedules = [
        schedule_of(rules, card, table, 0, by_matches=name != "expert")
        for name, table in zip(["", *names], tables, strict=True)
    ]
    in_blocks = OpenBlock.kernels(rules, schedules[0].entrants, views=False)
    prepare([*in_blocks, *(kernel for schedule in schedules for kernel in schedule.kernels())])


def measure_card(rules: Rules, card: Card, rivals: Rivals, seed: int, scale: float = 1) -> dict[str, Any]:
    """Its entry in a file of cards."""
    players = rivals.count + 1

    def play(against: str | Rivals, turns: int, by_matches: bool = True) -> tuple[Estimate, int]:
        table, deals = (
            find_rivals(rules, against, players),
            other_seed(seed, f"worth {turns} {against is rivals}"),
        )
        matches = Matches(rules, table, card, turns * scale, deals, by_matches)
        return matches.play(card).estimate, matches.count

    limits = list(recipe_of(rules, players).thresholds)
    for turns, kept in ((SURVEY_TURNS, TOUGHEST), (3 * SURVEY_TURNS, 1)):
        shares = {limit: play(f"threshold:{limit}", turns)[0].value for limit in limits}
        limits = sorted(shares, key=shares.__getitem__)[:kept]
    (share, matches), (edge, rounds) = play(rivals, OWN_TURNS), play("expert", EXPERT_TURNS, by_matches=False)
    others = [
        name for name in shipped_mixes(game_of(rules)) if {name} != {seat.spec for seat in rivals.seats}
    ]
    return {
        "rules": rules.to_json(),
        "players": players,
        "against": rivals.to_json(),
        "seed": seed,
        "card": card.to_json(),
        **share_figures(share),
        "matches": matches,
        "misjudged": [{"against": name, **share_figures(play(name, OTHER_TURNS)[0])} for name in others],
        "toughest_threshold": limits[0],
        **figures("threshold_share", "threshold_share_ci", play(f"threshold:{limits[0]}", OTHER_TURNS)[0]),
        **figures("gives_up", "ci", edge, -1),
        "rounds": rounds,
    }
