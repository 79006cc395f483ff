"""Whether the advisor's chances come true, in typed positions against rivals that it does not know.

uv run python tests/benchmarks/calibration.py RULES PLAYERS [POSITIONS] [--truly expert] [--assume A B]

The positions come from fresh rounds between rivals drawn from SPREAD, none of them a member of `stranger`.
It is typed as a player would: their cards, the turn, and all that the rivals took and threw.
"""

import argparse
import random
import time
from urllib.parse import parse_qsl

import numpy as np

import lab
import sim
from lab.advice.game_advice import positions_of
from lab.advice.links import advisor_link
from sim.play.records import read_move
from sim.play.sampling import sample

RULED_OUT = 0.001
CHOSEN = 0.25
MOST_TURNS = 25  # of one player. A round in which players stall would fill the sample with one position.
ANY_GAME = "rising lookahead:2 lookahead:-2 card casual casual:4,10 casual:-3,1 "
SPREAD = {
    "scat": ANY_GAME + "threshold:19 threshold:22 threshold:25 threshold:28 rising:17,2",
    "golf4": ANY_GAME + "threshold:8 threshold:12 threshold:16 threshold:20",
    "golf6": ANY_GAME + "threshold:5 threshold:12 threshold:20",
    "golf8": ANY_GAME + "threshold:5 threshold:15 threshold:25",
    "golf9": ANY_GAME + "threshold:10 threshold:18 threshold:26",
    "golf12": ANY_GAME + "threshold:15 threshold:22 threshold:30",
}


def positions(rules, players, specs, chance):
    """Some of those in which the mover may end the round, with the players by seat."""
    found = {spec: sim.find_strategy(rules, spec, players) for spec in {*specs, *SPREAD[rules.game].split()}}
    while True:
        asker, seed = chance.randrange(players), chance.getrandbits(48)
        names = [
            chance.choice(SPREAD[rules.game].split() if seat == asker else specs) for seat in range(players)
        ]
        seats, played, options = [found[name] for name in names], sim.Round(rules, players, seed=seed), []
        for move in next(sample(rules, seats, 1, seed))["moves"]:
            if played.turn > MOST_TURNS * players:
                break
            if played.seat == asker and played.knocker is None and (ending := way_to_end(played)):
                options.append((played.copy(), ending))
            played.play(read_move(move))
        # To take one from each round would favour those that end soon, in which a rival holds good cards.
        yield from ((*option, seats) for option in options if chance.random() < CHOSEN)


def way_to_end(played):
    if played.phase == "draw":
        return "knock" if "knock" in played.legal_moves() else None
    unseen = [slot for slot, seen in enumerate(played.known[played.seat], 1) if not seen]
    return (
        f"swap {unseen[0]}"
        if played.log.game.face_up and played.phase == "swap" and len(unseen) == 1
        else None
    )


def typed(played):
    game, address = played.rules.game, dict(parse_qsl(advisor_link(played, ["stranger"])[1:]))
    found = {name.partition("_")[2]: text for name, text in address.items() if name.startswith(game)}
    rivals = [found.pop(name) for name in list(found) if name.startswith("rival")]
    return found | {"turn": int(found["turn"]), "rivals": rivals, "players": played.players}


def what_happened(played, ending, seats):
    """The deciding rival's score now, and whether ending the round loses."""
    seat, deciding = played.seat, max if positions_of(played.rules).deciding_rival == "highest" else min

    def rival_and_own():
        scores = [sim.score(played.rules, hand) for hand in played.hands]
        return deciding(scores[:seat] + scores[seat + 1 :]), scores[seat]

    now = rival_and_own()[0]
    played.play(ending)
    while not played.over:
        played.play(seats[played.seat].move(played))
    rival, own = rival_and_own()
    if played.rules.cost_unit == "points":  # A tie that fails the knock is then a loss.
        scores = played.result()["scores"]
        own = max(own, scores[seat]) if own == rival else own
    behind = own < rival if played.log.game.high_scores_win else own > rival
    return now, behind or played.result()["ending"] == "thirty_one"


def report(name, rows):
    shares, expected, stated, lost, seconds = np.array(rows).T
    print(f"\nAssuming {name}, {len(rows)} positions, {seconds.mean():.2f} s each")
    print(f"True score under 0.1%: {(shares < RULED_OUT).sum()} (by its own chances {expected.sum():.1f})")
    squares = (stated - lost) ** 2
    print(f"Brier score {squares.mean():.4f} ± {2 * squares.std() / len(rows) ** 0.5:.4f}")
    for band in range(10):
        if (inside := np.minimum(stated * 10, 9).astype(int) == band).any():
            said, true, count = stated[inside].mean(), lost[inside].mean(), inside.sum()
            error = 2 * (said * (1 - said) / count) ** 0.5
            miss = "  MISS" * bool(abs(true - said) > max(0.05, error))
            print(f"  {count:5} said {said:6.1%}, happened {true:6.1%} ± {error:.1%}{miss}")
    return squares


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("rules", type=sim.load_rules)
    parser.add_argument("players", type=int)
    parser.add_argument("positions", type=int, nargs="?", default=2000)
    parser.add_argument("--truly", nargs="+")
    parser.add_argument("--assume", nargs="+", default=["stranger", "casual", "expert"])
    parser.add_argument("--samples", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    rules, rows = given.rules, {name: [] for name in given.assume}
    found = positions(
        rules, given.players, given.truly or SPREAD[rules.game].split(), random.Random(given.seed)
    )
    for number, (played, ending, seats) in zip(range(given.positions), found, strict=False):
        position, (score, lost) = typed(played), what_happened(played.copy(), ending, seats)
        for name in given.assume:
            started = time.process_time()
            advice = lab.advise(rules, **position, against=name, samples=given.samples, seed=number)
            shares = {each.score: each.share for each in advice.rival_scores}
            rare = sum(share for share in shares.values() if share < RULED_OUT)
            stated = advice.value_of(ending).showdown.lose.value
            rows[name].append((shares.get(score, 0), rare, stated, lost, time.process_time() - started))
    first, *others = (report(name, each) for name, each in rows.items())
    for name, squares in zip(given.assume[1:], others, strict=True):
        gap = squares - first
        print(f"{name}'s Brier score is higher by {gap.mean():.4f} ± {2 * gap.std() / len(gap) ** 0.5:.4f}")


if __name__ == "__main__":
    main()
