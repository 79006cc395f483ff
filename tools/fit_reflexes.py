"""Fit the reflexes of shipped policies: the tiny networks that make `expert`'s clear decisions.

    uv run python -m tools.fit_reflexes [scat-any ...]

A reflex learns to copy its policy. Then, on other positions, it is given the least lead at which trusting it
costs no more than `REGRETS` allows. Run this again whenever a policy changes.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from lab.training.experience import Choices
from lab.training.game_training import training_of
from lab.training.model import Floats, Model
from lab.training.tables import SomeTable, tables_of
from sim.core.paths import data_folder
from sim.play.move_scores import read_columns
from sim.play.open_block import OpenBlock
from sim.strategies.expert.player import policy_player
from sim.strategies.expert.policy import Policy, load_policy
from sim.strategies.expert.shipped import has_reflexes, save_reflexes
from sim.strategies.expert.table_inputs import table_column
from sim.strategies.expert.wiring import Wiring
from sim.strategies.roster import find_strategy

SEED = 7
# The mean that a decision may give up, in the policy's own scores. Policies for any table have less to spare.
REGRETS = {False: 0.01, True: 0.004}
LEADS = np.arange(0.1, 30, 0.05)
# Rivals of all kinds lead to positions that good play never reaches.
SHARES = {"itself": 0.7, "casual": 0.15, "threshold": 0.1, "random": 0.05}
LANES, LONGEST_ROUND, BATCH, RATE = 256, 100, 512, 0.03
# Neurons, positions and steps, for one table and for any.
SIZES = {False: (16, 1_200_000, 6_000), True: (32, 2_400_000, 16_000)}

Columns = NDArray[np.int8]


def positions(policy: Policy, some_table: SomeTable, count: int, random: Generator) -> dict[int, Columns]:
    """By decision, the features of about `count` positions in all."""
    found: dict[int, list[Columns]] = {}
    while count > 0:
        rules, players = policy.rules, policy.players
        if policy.table_inputs:
            rules, players = some_table(rules, random)
        elif not rules.rounds_in_match:
            rules = rules.with_options({"county": bool(random.integers(2))})
        table = table_column(rules, players, policy.table_inputs)
        itself = policy_player(policy, rules, players, "itself")
        names = random.choice(list(SHARES), players, p=list(SHARES.values()))
        seats = [itself if name == "itself" else find_strategy(rules, str(name), players) for name in names]
        standing, left = training_of(rules).some_standings(players, LANES, random)
        match: dict[str, Any] = {"standing": standing, "rounds_left": left} if random.random() < 0.5 else {}
        block = OpenBlock(rules, players, int(random.integers(2**63)), LANES, **match)
        while block.finished.mean() < 0.99 and block.turn < LONGEST_ROUND:
            columns = read_columns(block, "usual", np.flatnonzero(block.moving))
            found.setdefault(block.decision, []).append(
                np.hstack([columns, np.tile(table, (len(columns), 1))])
            )
            count -= len(columns)
            block.play(seats[block.seat])
    return {decision: np.concatenate(found[decision]) for decision in sorted(found)}


def scores(wiring: Wiring, model: Model, columns: Columns, head: int = 0) -> Floats:
    """By move and position, less the best."""
    parts = np.array_split(columns, len(columns) // 2048 + 1)
    outputs = [model.forward(wiring.inputs_in(part))[-1][:, wiring.head(head)] for part in parts]
    return Choices(wiring, columns).preferences(np.concatenate(outputs))


def chances(scores: Floats) -> Floats:
    odds = np.exp(scores)
    return np.asarray(odds / odds.sum(axis=0)).T


def copy_of(wiring: Wiring, teacher: Model, decision: int, columns: Columns, random: Generator) -> Model:
    neurons, _, steps = SIZES[teacher.table_inputs > 0]
    wanted = np.ascontiguousarray(chances(scores(wiring, teacher, columns, decision)))
    sizes = (len(teacher.layers[0]), neurons), (neurons + teacher.table_inputs + 1, wiring.head_size)
    model = Model([random.normal(0, 0.1, size).astype(np.float32) for size in sizes], teacher.table_inputs)
    for step in range(steps):
        rows = random.integers(len(columns), size=BATCH)
        batch = columns.take(rows, axis=0)
        signals = model.forward(wiring.inputs_in(batch))
        slope = (chances(Choices(wiring, batch).preferences(signals[-1])) - wanted.take(rows, axis=0)) / BATCH
        slope[np.abs(slope) < 1e-15] = 0
        model.learn(model.gradient(signals, slope), RATE * min((step + 1) / 200, 1 - step / steps))
    return model


def fit(path: Path) -> None:
    policy, random = load_policy(path), np.random.default_rng(SEED)
    if not has_reflexes(policy):
        return
    teacher, count = Model(policy.layers, len(policy.table_inputs)), SIZES[bool(policy.table_inputs)][1]
    taught, fresh = (positions(policy, tables_of(path), size, random) for size in (count, count // 4))
    wiring, layers = policy.wiring, []
    for decision, columns in fresh.items():
        reflex = copy_of(wiring, teacher, decision, taught[decision], random)
        own = scores(wiring, reflex, columns)
        regrets = -scores(wiring, teacher, columns, decision)[own.argmax(axis=0), np.arange(len(columns))]
        leads = -np.sort(own, axis=0)[-2]
        allowed = REGRETS[bool(policy.table_inputs)] * len(columns)
        lead = next(lead for lead in LEADS if regrets[leads >= lead].sum() <= allowed)
        print(
            f"{path.stem}, decision {decision}: {np.mean(leads >= lead):.0%} lead by {lead:.2f}", flush=True
        )
        layers += [reflex.layers[0], reflex.layers[1] / np.float32(lead)]
    save_reflexes(path, layers, policy)


if __name__ == "__main__":
    with threadpool_limits(1):
        for path in sorted((data_folder() / "policies").glob("*.npz")):
            if path.stem in sys.argv[1:] or not sys.argv[1:]:
                fit(path)
