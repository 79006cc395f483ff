"""How `expert` fares away from the presets, at tables drawn at random.

    python -m tests.benchmarks.expert_anywhere [lookahead] [decided] [exploit] [penalties] [--game GAME]

Training draws its tables and its deals from other seeds than these.
"""

import argparse

import numpy as np

import lab
import sim
from lab.training.tables import some_table
from sim.jit.lanes import LANES
from sim.play.open_block import OpenBlock

SEED = 20261229
WIDE_GAMES = ("golf8", "golf9", "golf12")
GAMES = ("scat", "golf4", "golf6", *WIDE_GAMES)
# A preset, the players, the points for a failed knock, and any other house rules.
PENALTY_TABLES = [
    ("golf4", 2, 10, {}),
    ("golf4", 5, 15, {"points": {"Q": 11, "JK": -4}, "failed_knock": "worst", "toss_taken": True}),
    ("golf4", 6, 11, {"points": {"J": 17, "JK": 0}, "jokers": 4}),
    (
        "golf4",
        4,
        16,
        {"points": {"J": 20}, "decks": 2, "pairs": "columns", "four_alike": 0, "toss_taken": True},
    ),
    ("golf6-classic", 4, 10, {"points": {"JK": -5}, "jokers": 2, "last_turn": True}),
    ("golf6", 4, 11, {"points": {"J": 0}, "pairs": "none"}),
    (
        "golf6-flip",
        4,
        25,
        {"points": {"8": -5, "2": -2, "J": 20, "Q": 20, "JK": -4}, "jokers": 4}
        | {"failed_knock": "double", "opening_flips": 1},
    ),
    (
        "golf6-flip",
        3,
        11,
        {"points": {"2": 2}, "negative_pairs": "kept", "toss_taken": False, "opening_flips": 1}
        | {"flip_optional": True, "last_turn": False},
    ),
]


def random_tables(game, count):
    return [
        some_table(sim.load_rules(game), np.random.default_rng([SEED, number])) for number in range(count)
    ]


def mean_and_margin(values):
    return np.mean(values), 1.96 * np.std(values) / len(values) ** 0.5


def edges(rules, players, own, rival, blocks, **context):
    """For each deal, the edge of `own` over a table of `rival`, as the mean over the seats."""
    own, rival = (sim.find_strategy(rules, spec, players) for spec in (own, rival))
    found = []
    for number in range(blocks):
        block = OpenBlock(rules, players, SEED, np.arange(LANES) + number * LANES, **context)
        seatings = [[own if other == seat else rival for other in range(players)] for seat in range(players)]
        found.append(
            np.mean([block.play_out(seats).edges(seat) for seat, seats in enumerate(seatings)], axis=0)
        )
    return np.concatenate(found)


def preset_tables(game):
    """`expert_strength` has the other games'."""
    return [(sim.load_rules(game), players) for players in (2, 4, 6) if game in WIDE_GAMES]


def penalty_tables(game):
    tables = [
        (sim.load_rules(preset, {"failed_knock_points": penalty} | options), players)
        for preset, players, penalty, options in PENALTY_TABLES
    ]
    return [table for table in tables if table[0].game == game]


def lookahead(game):
    for rules, players in [*preset_tables(game), *penalty_tables(game), *random_tables(game, 20)]:
        blocks = (6 if game in WIDE_GAMES else 24) // players
        edge, margin = mean_and_margin(edges(rules, players, "expert", "lookahead", blocks))
        print(
            f"| {rules} | {players} | {edge:.3f} ± {margin:.3f} |" + " NOT AHEAD" * bool(edge <= margin),
            flush=True,
        )


def print_gains(tables, rounds):
    for rules, players in tables:
        found = lab.exploit(rules, "expert", players=players, rounds=rounds, seed=SEED)
        print(
            f"| {found.rules} | {players} | {found.gain:.4f} ({found.ci[0]:.4f} to {found.ci[1]:.4f}) |",
            flush=True,
        )


def exploit(game):
    print_gains(preset_tables(game) or random_tables(game, 5), "400k" if game in WIDE_GAMES else "1M")


def penalties(game):
    print_gains(penalty_tables(game), "1M")


def decided(game):
    rules = sim.load_rules(game)
    alone = edges(rules, 2, "expert", "lookahead", 2)
    for standing in [(9, 0)] if game == "scat" else [(20, 50), (20, 80), (20, 150)]:
        lost, margin = mean_and_margin(alone - edges(rules, 2, "expert", "lookahead", 2, standing=standing))
        print(f"{game}, last round from {standing}: it gives up {lost:.3f} ± {margin:.3f} of its edge")
    result = lab.tournament(game, ["expert"] * 2, matches=4000, seed=SEED)
    print(
        f"{game}, matches against itself: {result.turn_limit_rounds} of {result.rounds} rounds stall",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--game", action="append")
    given = parser.parse_args()
    for part in (lookahead, decided, exploit, penalties):
        for game in (given.game or GAMES) if part.__name__ in given.parts or not given.parts else ():
            part(game)
