"""Time what learners, models and searchers use: `python -m tests.benchmarks.research [PART]`.

Rates are for one core, by CPU time, as the median and range of the repeats. Rows a call are counted.
"""

import argparse
import time
from functools import partial

import numpy as np

import lab
import sim

GAMES = ("scat", "golf4", "golf6", "golf6-flip")
ROUNDS = 20_000
ROWS, STEPS = 2048, 150


def rates(work, repeats, seconds=0.3):
    """Of whatever `work(seed)` counts, in millions a second. The first call may compile, and is left out."""
    work(0)
    found, seed = [], 0
    for _ in range(repeats):
        count, start = 0, time.process_time()
        while (spent := time.process_time() - start) < seconds:
            count += work(seed := seed + 1)
        found.append(count / spent / 1e6)
    return found


def summary(figures):
    return f"{np.median(figures):.2f} ({min(figures):.2f} to {max(figures):.2f})"


def rate(work, repeats):
    return summary(rates(work, repeats))


def decide(rules, players, rival, seed):
    """A learner's loop but for its model: deal, features, masks, moves from numpy, rewards.

    With no `rival` it makes any legal move in every seat. With one, it has only seat 0's to count.
    """
    block, chance, decisions = sim.Block(rules, players, seed=seed), np.random.default_rng(seed), 0
    while not block.over:
        if rival and block.seat:
            block.play(rival)
            continue
        features, legal = block.features(), block.legal()
        block.play((legal * (1 + chance.random(legal.shape, np.float32))).argmax(axis=1))
        decisions += len(features)
    block.outcome().edges(0)
    return decisions


def learning(repeats):
    print("Million decisions a second (target 1.5)")
    tables = {
        "every seat of two": (2, None),
        "every seat of four": (4, None),
        "against threshold": (2, "threshold"),
    }
    print(f"{'':12}" + "".join(f"{name:24}" for name in tables))
    for rules in GAMES:
        print(
            f"{rules:12}", *(f"{rate(partial(decide, rules, *one), repeats):23}" for one in tables.values())
        )


def step_through(
    environment,
    seed,
):
    """As `decide`, through Gymnasium. Only the rows that are moving count."""
    (_, info), chance, decisions = environment.reset(seed=seed), np.random.default_rng(seed), 0
    for _ in range(STEPS):
        moving, actions = np.flatnonzero(info["moving"]), np.zeros(environment.num_envs, int)
        legal = info["action_mask"].take(moving, axis=0)
        actions[moving] = (legal * (1 + chance.random(legal.shape, np.float32))).argmax(axis=1)
        *_, info = environment.step(actions)
        decisions += len(moving)
    return decisions


def gymnasium(repeats):
    print("Gymnasium's time for a decision over a Block's (target 2), and the share of its rows that move")
    tables = [(2, "threshold"), (2, "stranger"), (4, "stranger")]
    print(f"{'':12}" + "".join(f"{f'{players} with {rival}':24}" for players, rival in tables))
    for rules in GAMES:
        cells = []
        for players, rival in tables:
            environment = lab.gymnasium_env(rules, players, against=rival, count=ROWS)
            works = partial(decide, rules, players, rival), partial(step_through, environment)
            ratios = [np.divide(*(rates(work, 1, 0.1)[0] for work in works)) for _ in range(repeats)]
            cells.append(f"{summary(ratios)} {step_through(environment, 0) / STEPS / ROWS:.0%}")
        print(f"{rules:12}", *(f"{cell:23}" for cell in cells))


class Counted:
    """An untrained linear model, which notes the rows of each call."""

    def __init__(self, rules):
        self.weights = np.random.default_rng(1).normal(size=(len(sim.feature_names(rules)), 7)).astype("f4")
        self.rows = []

    def __call__(self, views, legal):
        self.rows.append(len(legal))
        return np.where(legal, sim.features(views) @ self.weights, -np.inf).argmax(axis=1)


def rows_of_calls(rules, players, **size):
    """The model makes every decision of one seat, and `threshold` has the others."""
    model = Counted(rules)
    strategy = sim.plays_blocks(sim.load_rules(rules).game)(model)
    (strategy.discard if rules == "scat" else strategy.swap)(model)
    if rules.startswith("golf6"):
        strategy.flip(model)
    lab.tournament(rules, [strategy, *["threshold"] * (players - 1)], players=players, seed=1, **size)
    return model.rows


def blocks(repeats):
    print(f"Mean rows a call in {ROUNDS:,} rounds (target 200), and the calls")
    print(f"{'':12}{'table of two':24}table of four")
    for rules in GAMES:
        counted = [rows_of_calls(rules, players, rounds=ROUNDS) for players in (2, 4)]
        print(f"{rules:12}", *(f"{f'{np.mean(rows):,.0f} in {len(rows):,}':23}" for rows in counted))


def position(turn):
    """The first round of two patient players that reaches this turn with no knock."""
    player = sim.find_strategy("scat", "threshold:29")
    for deal in range(1000):
        played = sim.Round("scat", seed=1, deal=deal)
        while not played.over and played.turns < turn - 1:
            played.play(player.move(played))
        if played.phase == "discard":
            played.play(player.move(played))
        if not played.over and played.view().can_knock:
            return played
    raise SystemExit(f"No round reached turn {turn}.")


def roll_out(seen, every_move, against, seed):
    deals, moves = seen.imagine(2048, seed, against=against), seen.legal if every_move else [sim.STOCK]
    for move in moves:
        trial = deals.copy() if every_move else deals
        trial.play(move)
        trial.play_out("threshold").edges(seen.view.seat).mean()
    return 2048 * len(moves)


def search(repeats):
    print("Million rollouts of threshold a second in Scat (target 1), imagine() included")
    ways = {"one move": (False, None), "each legal move": (True, None), "each, against=": (True, "threshold")}
    print(f"{'':12}" + "".join(f"{name:24}" for name in ways))
    for turn in (1, 4, 9):
        work = partial(roll_out, position(turn).seen())
        print(f"turn {turn:<7}", *(f"{rate(partial(work, *way), repeats):23}" for way in ways.values()))


def main():
    parts = {part.__name__: part for part in (learning, gymnasium, blocks, search)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts)
    parser.add_argument("--repeats", type=int, default=5)
    given = parser.parse_args()
    for part in [parts[given.part]] if given.part else parts.values():
        part(given.repeats)
        print(flush=True)


if __name__ == "__main__":
    main()
