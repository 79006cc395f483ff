"""Teach `expert` the options that its policies for any table have not met.

    python -m tools.teach_options GAME [--rounds 600k]

Only the weights of the new inputs learn. Those inputs are 0 at every table that there was before, so no move
changes there, and stored runs with `expert` can still be extended. The reflexes take no notice of them.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from lab.counts import parse_count
from lab.training.learning import Plan, learn, training_threads
from lab.training.model import Floats, Model
from lab.training.tables import tables_of
from sim.rules import Rules
from sim.strategies.expert.policy import load_policy
from sim.strategies.expert.shipped import (
    ANY_TABLE,
    HIGH_PENALTY,
    WITH_PENALTY_POLICY,
    has_reflexes,
    reflex_layers_of,
    save_reflexes,
    shipped_file,
)
from sim.strategies.expert.table_inputs import options_unknown_to, table_input_names

SEED = 1
# The temperature is about that at which the policy ended its training, so that only the option moves it.
RATE, TEMPERATURE = 1e-3, 0.004


class Pupil(Model):
    """Only its last `new` table inputs learn."""

    def __init__(self, layers: Sequence[Floats], table_inputs: int, new: int) -> None:
        super().__init__(layers, table_inputs)
        self._learning = np.zeros_like(self.weights)
        for layer in self._split(self._learning):
            layer[-1 - new : -1] = 1

    def learn(self, gradient: Floats, rate: float) -> None:
        before = self.weights.copy()
        super().learn(gradient * self._learning, rate)
        np.copyto(self.weights, before, where=self._learning == 0)

    def revive(self, features: NDArray[np.int8], random: Generator) -> None:
        """An idle neuron stays so, as a new start would change its other weights."""


def teach(path: Path, rounds: int) -> None:
    policy = load_policy(path)
    known = policy.table_inputs
    new = tuple(name for name in table_input_names(policy.rules) if name not in known)
    if not new:
        print(f"{path.name} has met every option.")
        return

    def widened(layers: Sequence[Floats]) -> list[Floats]:
        return Model(layers, len(known)).for_any_table(len(known + new)).layers

    def new_table(like: Rules, random: Generator) -> tuple[Rules, int]:
        while True:
            table = tables_of(path)(like, random)
            if options_unknown_to(known, *table):
                return table

    model = Pupil(widened(policy.layers), len(known + new), len(new))
    plan = Plan(
        policy.rules,
        policy.players,
        SEED,
        rounds,
        RATE,
        TEMPERATURE,
        table_inputs=known + new,
        some_table=new_table,
    )
    if any(
        option.of_match and name.startswith(option.name)
        for name in new
        for option in policy.rules.options.values()
    ):
        plan = replace(plan, blocks_for_a_match=1)
    with training_threads() as pool:
        for lesson in range(plan.lessons):
            learn(plan, model, lesson, pool)
    command = f"{policy.command} && python -m tools.teach_options {policy.rules.game} --rounds {rounds}"
    taught = replace(policy, layers=tuple(model.layers), table_inputs=known + new, command=command)
    taught.save(path)
    if has_reflexes(policy):
        save_reflexes(path, widened(reflex_layers_of(path)), taught)
    print(f"{path.name} has learned {', '.join(new)}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("--rounds", default="600k")
    given = parser.parse_args()
    teach(shipped_file(given.game, ANY_TABLE), parse_count(given.rounds))
    if given.game in WITH_PENALTY_POLICY:
        teach(shipped_file(given.game, HIGH_PENALTY), parse_count(given.rounds))
