"""What the rule cards are worth in matches, beside the best fixed threshold and `expert`.

    uv run python -m tests.benchmarks.rule_cards [presets] [house] [--game GAME] [--players N]

Thresholds are chosen on some deals and measured on others, and no card was fitted to either. A card that is
not shipped is fitted afresh, and timed.
"""

import argparse
import time

import numpy as np

import lab
import sim
from lab.rule_cards.finding import fresh_card
from lab.rule_cards.trials import Bout, Contest
from lab.training.tables import some_table
from sim.rules import PRESETS

SEED = 20261226
GAMES = ("scat", "golf4", "golf6")
SURVEY_TURNS, FINAL_TURNS, MATCHES, EXPERT_MATCHES = 150_000, 1_000_000, 12_000, 3_000
FINALISTS = 4
GAP_TO_CLOSE = 0.4


def tables(parts):
    if "presets" in parts:
        yield from ((rules, players) for rules in PRESETS.values() for players in (2, 3, 4, 6))
    for game in GAMES if "house" in parts else ():
        random = np.random.default_rng([SEED, GAMES.index(game)])
        drawn = (some_table(PRESETS[game], random) for _ in range(100))
        yield from [table for table in drawn if table[0].changes()][:5]


def limits(rules):
    if rules.game == "scat":
        return range(max(rules.min_knock, 10), 32)
    return [-60, *range(-6, 16), *range(16, 10 * rules.hand_size, 3), 150]


def highest(rules, players, seating):
    """The threshold for which `seating(threshold)`, a player and a rival and a sign, scores highest."""
    left = [sim.find_strategy(rules, f"threshold:{limit}") for limit in limits(rules)]
    for turns, kept in ((SURVEY_TURNS, FINALISTS), (FINAL_TURNS, 1)):

        def score(threshold, turns=turns):
            own, rival, sign = seating(threshold)
            contest = Contest(own, [Bout(rules, rival, players, True, turns)], SEED + turns)
            return sign * contest.leads([own]).mean()

        left = sorted(left, key=score)[-kept:]
    return left[0]


def share(rules, players, own, rival, matches=MATCHES):
    """Of the matches, in 100, and its 95% margin."""
    result = lab.tournament(
        rules, [own, *[rival] * (players - 1)], players=players, matches=matches, seed=SEED
    )
    row = result.standings.set_index("strategy").loc[own.label]
    return np.array([100 * row.win_rate, 50 * (row.win_high - row.win_low)])


def measure(rules, players):
    def shown(figure):
        return f"{figure[0]:.1f} ± {figure[1]:.1f}"

    def find(spec):
        return sim.find_strategy(rules, spec, players)

    cells, misses, seconds = [], [], []
    for against in ("casual", "lookahead"):
        started = time.perf_counter(), time.process_time()
        made = fresh_card if rules.changes() else lab.rule_card
        card, rival = find(made(rules, players, against=against, seed=0).strategy), find(against)
        seconds.append(f"{time.perf_counter() - started[0]:.1f} ({time.process_time() - started[1]:.1f})")
        best = highest(rules, players, lambda threshold, rival=rival: (threshold, rival, 1))
        toughest = highest(rules, players, lambda threshold, card=card: (card, threshold, -1))
        own, fixed = (share(rules, players, each, rival) for each in (card, best))
        worst = share(rules, players, card, toughest)
        cells += [shown(own), f"{shown(fixed)} ({best.arguments[0]})"]
        if against == "casual":
            misses += ["casual"] * bool(own[0] < fixed[0])
        else:
            expert = share(rules, players, find("expert"), rival, EXPERT_MATCHES)
            closed, gap = own[0] - fixed[0], expert[0] - fixed[0]
            margin = np.hypot.reduce([own[1], closed / gap * expert[1], (1 - closed / gap) * fixed[1]]) / gap
            cells += [shown(expert), f"{closed / gap:.0%} ± {100 * margin:.0f}"]
            misses += ["gap"] * bool(closed < GAP_TO_CLOSE * gap)
        cells.append(f"{shown(worst)} ({toughest.arguments[0]})")
        misses += [f"threshold, {against}"] * bool(worst[0] - worst[1] <= 100 / players)
    row = [str(rules), str(players), *cells, seconds[0], "; ".join(misses)]
    print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["presets", "house"])
    parser.add_argument("--game", action="append")
    parser.add_argument("--players", action="append", type=int)
    given = parser.parse_args()
    print(
        "| Rules | Players | Casual: card | best threshold | card at its worst threshold | Good: card "
        "| best threshold | expert | gap closed | card at its worst threshold | Seconds to fit (of CPU) "
        "| Missed |"
    )
    for rules, players in tables(given.parts):
        if rules.game in (given.game or GAMES) and players in (given.players or [players]):
            measure(rules, players)
