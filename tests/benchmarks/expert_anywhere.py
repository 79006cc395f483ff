"""How `expert` fares away from the presets, at tables drawn at random.

    uv run python -m tests.benchmarks.expert_anywhere [lookahead] [exploit] [released] [decided] [--game GAME]

Training draws its tables and its deals from other seeds than these.
"""

import argparse

import numpy as np

import lab
import sim
from lab.training.tables import some_table
from sim.core.paths import data_folder
from sim.jit.lanes import LANES
from sim.play.open_block import OpenBlock
from sim.strategies.expert.policy import load_policy

SEED = 20261229
HARD_TABLES = {
    "scat": ({"preset": "scat", "failed_knock_lives": 1}, 2),
    "golf4": ({"preset": "golf4", "failed_knock_points": 10}, 2),
    "golf6": (
        {
            "preset": "golf6-classic",
            "jokers": 2,
            "points": {"JK": -5},
            "last_turn": True,
            "failed_knock_points": 10,
        },
        4,
    ),
}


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


def lookahead(game):
    for rules, players in [
        (sim.load_rules(HARD_TABLES[game][0]), HARD_TABLES[game][1]),
        *random_tables(game, 20),
    ]:
        edge, margin = mean_and_margin(edges(rules, players, "expert", "lookahead", 24 // players))
        print(
            f"| {rules} | {players} | {edge:.3f} ± {margin:.3f} |" + " NOT AHEAD" * bool(edge <= margin),
            flush=True,
        )


def exploit(game):
    for rules, players in [HARD_TABLES[game], *random_tables(game, 5)]:
        found = lab.exploit(rules, "expert", players=players, rounds="1M", seed=SEED)
        print(
            f"| {found.rules} | {players} | {found.gain:.4f} ({found.ci[0]:.4f} to {found.ci[1]:.4f}) |",
            flush=True,
        )


def released(game):
    """Against the files of format 1, which play as they always have when they are named."""
    for path in sorted((data_folder() / "policies").glob("*-[0-9].npz")):
        policy = load_policy(path)
        if policy.rules.game == game:
            blocks = 400 // policy.players**2
            edge, margin = mean_and_margin(edges(policy.rules, policy.players, "expert", str(path), blocks))
            line = f"| {path.stem} | {edge:.4f} ± {margin:.4f} |"
            if policy.players == 2:
                result = lab.tournament(policy.rules, ["expert", str(path)], matches=60_000, seed=SEED)
                row = result.standings.set_index("strategy").loc["expert"]
                line += f" {row.win_rate:.2%} ({row.win_low:.2%} to {row.win_high:.2%}) |"
            print(line, flush=True)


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
    for part in (lookahead, released, decided, exploit):
        for game in (given.game or HARD_TABLES) if part.__name__ in given.parts or not given.parts else ():
            part(game)
