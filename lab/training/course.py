"""A course of training: a plan for each size of table, followed from one policy to a better one."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from lab.training.learning import Plan, learn, training_threads
from lab.training.measuring import is_better, usual_costs
from lab.training.model import Model
from sim.core.errors import InputError
from sim.formats import text
from sim.games.rules import MIN_PLAYERS, Rules
from sim.jit.kernels import prepare
from sim.play.open_block import OpenBlock
from sim.strategies.expert.player import policy_player
from sim.strategies.expert.policy import Policy, load_policy, read_arrays
from sim.strategies.rivals import Rivals
from sim.strategies.strategy import Player

Progress = Callable[[int, int], None]

RATE_AGAINST_RIVALS, TEMPERATURE_AGAINST_RIVALS = 1e-3, 0.015
SECONDS_BETWEEN_CHECKPOINTS = 20


def sizes_in_a_match(rules: Rules, players: int) -> range:
    """The tables that a match may come to, from the smallest."""
    return range(players if rules.rounds_in_match else MIN_PLAYERS, players + 1)


def _compiled(start: Policy, rivals: Sequence[Player]) -> Player:
    """The policy as a player, with all that training needs compiled side by side."""
    player = policy_player(start, start.rules, start.players, "start")
    prepare(
        OpenBlock.kernels(start.rules, [player, *(rivals or [player] * (start.players - 1))], views=False)
    )
    return player


def plans_against(start: Policy, rivals: Rivals, seed: int, rounds: int, by_matches: bool) -> list[Plan]:
    """To win matches, or else single rounds, against these rivals. The sizes of table share the `rounds`."""
    rules, players = start.rules, start.players
    sizes = sizes_in_a_match(rules, players) if by_matches else [players]
    costs = usual_costs(_compiled(start, rivals.seats), rules, rivals, seed)
    return [
        Plan(
            rules,
            size,
            seed,
            -(-rounds // len(sizes)),
            RATE_AGAINST_RIVALS,
            TEMPERATURE_AGAINST_RIVALS,
            rivals.seats,
            by_matches,
            costs,
        )
        for size in sizes
    ]


def _resumed(checkpoint: Path, command: str) -> tuple[Policy, Model, int]:
    """The policy so far, the model that is learning, and how many lessons are done."""
    policy = load_policy(checkpoint)
    if policy.command != command:
        raise InputError(
            f"{checkpoint} holds an unfinished `{policy.command}`. "
            "Run that to finish it, or choose another --out."
        )
    with text.located(checkpoint):
        state = read_arrays(checkpoint)
        try:
            layers = policy.layers_for(int(state.get("players", policy.players)))
            model = Model(layers, len(policy.table_inputs))
            model.restore(state)
            return policy, model, int(state["lessons"])
        except (KeyError, TypeError, ValueError):
            raise InputError("It is not a checkpoint. Remove it to start again.") from None


def follow(
    plans: Sequence[Plan],
    start: Policy,
    *,
    checkpoint: Path | None = None,
    progress: Progress | None = None,
    threads: int | None = None,
) -> Policy:
    """Against rivals, what a plan has learned is kept only if it does better on other deals than before.

    `progress` is given the rounds played and the rounds in all.
    """
    _compiled(start, plans[0].rivals)
    policy, model, done, kept = start, None, 0, time.monotonic()
    if checkpoint and checkpoint.exists():
        policy, model, done = _resumed(checkpoint, start.command)
    lessons, rounds, earlier = sum(plan.lessons for plan in plans), sum(plan.rounds for plan in plans), 0

    def keep(plan: Plan, model: Model, lessons_done: int) -> None:
        nonlocal kept
        if checkpoint and time.monotonic() - kept > SECONDS_BETWEEN_CHECKPOINTS:
            more = {"players": np.array(plan.players), "lessons": np.array(lessons_done), **model.state()}
            policy.with_layers(plan.players, model.layers).save(checkpoint, **more)
            kept = time.monotonic()

    for plan in plans:
        first, earlier = max(done - earlier, 0), earlier + plan.lessons
        if first > plan.lessons:
            continue
        plan = replace(plan, features=policy.features, table_inputs=policy.table_inputs)
        before = start.layers_for(plan.players)
        model = model or Model(before, len(policy.table_inputs)).softened()
        with training_threads(threads) as pool:
            for lesson in range(first, plan.lessons):
                learn(plan, model, lesson, pool)
                done += 1
                keep(plan, model, done)
                if progress:
                    progress(rounds * done // lessons, rounds)
        policy, untrained = (policy.with_layers(plan.players, some) for some in (model.layers, before))
        if plan.rivals and not is_better(policy, untrained, plan, threads):
            policy = untrained
        model = None
    return policy
