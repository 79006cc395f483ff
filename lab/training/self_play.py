"""`train`: a policy for any rules and size of table, by self-play, with checkpoints."""

import os
import shlex
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from lab.counts import parse_count
from lab.tournaments.setup import seed_or_fresh
from lab.training.game_training import training_of
from lab.training.learning import Plan, learn, training_threads
from lab.training.model import Model
from sim.core.errors import InputError
from sim.formats import text
from sim.games.registry import game_of
from sim.rules import Rules, RulesSpec, load_rules
from sim.strategies.expert.features import input_count
from sim.strategies.expert.player import nearest_policy, policy_player
from sim.strategies.expert.policy import POLICY_SUFFIX, Policy, load_policy, read_arrays
from sim.strategies.expert.table_inputs import table_input_names

Progress = Callable[[int, int], None]

RATE, TEMPERATURE = 3e-3, 0.03
RATE_FROM_A_START, TEMPERATURE_FROM_A_START = 1e-3, 0.02
NO_START = "none"
SECONDS_BETWEEN_CHECKPOINTS = 20


def checkpoint_of(out: Path) -> Path:
    return out.with_name(f"{out.stem}.checkpoint")


def _command(plan: Plan, start: str | os.PathLike[str] | None) -> str:
    words = ["knocklab", "train", *plan.rules.arguments()]
    words += ["--any-table"] if plan.any_table else ["--players", str(plan.players)]
    words += ["--rounds", str(plan.rounds), "--seed", str(plan.seed)]
    return shlex.join(words + (["--start", Path(start).name] if start else []))


def _first_policy(rules: Rules, players: int, seed: int, start: str | os.PathLike[str] | None) -> Policy:
    if start == NO_START:
        random = np.random.default_rng(seed)
        model = Model.fresh(input_count(game_of(rules)), training_of(rules).hidden, random)
        return Policy(rules, players, tuple(model.layers), "")
    policy = load_policy(start) if start else nearest_policy(rules, players)
    policy_player(policy, rules, players, str(start))  # refuses another game's
    return policy


def _resumed(checkpoint: Path, command: str) -> tuple[Model, int]:
    policy = load_policy(checkpoint)
    if policy.command != command:
        raise InputError(
            f"{checkpoint} holds an unfinished `{policy.command}`. "
            "Run that to finish it, or choose another --out."
        )
    with text.located(checkpoint):
        model, state = Model(policy.layers, len(policy.table_inputs)), read_arrays(checkpoint)
        try:
            model.restore(state)
            return model, int(state["lessons"])
        except (KeyError, TypeError, ValueError):
            raise InputError("It is not a checkpoint. Remove it to start again.") from None


def train(
    rules: RulesSpec,
    out: str | os.PathLike[str],
    *,
    players: int = 2,
    rounds: int | str | None = None,
    seed: int = 1,
    start: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
    any_table: bool = False,
    threads: int | None = None,
) -> Path:
    """Train a policy by `rounds` of self-play. `out`, a new .npz file, can then be named as a strategy.

    It goes on from `expert`'s policy for this table, or from the file `start`; "none" starts from nothing.
    With `any_table` it learns at tables drawn at random. A run that was stopped resumes from its checkpoint,
    to the same result. `progress` is given the rounds played and the rounds in all.
    """
    rules, out, seed = load_rules(rules), Path(out), seed_or_fresh(seed)
    players, usual_rounds = rules.check_players(players), training_of(rules).usual_rounds
    rounds = 2 * usual_rounds // players if rounds is None else parse_count(rounds)
    if out.suffix != POLICY_SUFFIX:
        raise InputError(f"A policy's file name ends in {POLICY_SUFFIX}, which {out} does not.")
    if out.exists():
        raise InputError(f"{out} exists already. Choose another name, or remove it.")
    boldness = (RATE, TEMPERATURE) if start == NO_START else (RATE_FROM_A_START, TEMPERATURE_FROM_A_START)
    first = _first_policy(rules, players, seed, start)
    first = first if any_table else first.at_table(rules, players)
    table_inputs = tuple(dict.fromkeys(first.table_inputs + table_input_names(rules))) if any_table else ()
    model = Model(first.layers, len(first.table_inputs)).softened().for_any_table(len(table_inputs))
    plan = Plan(rules, players, seed, rounds, *boldness, table_inputs=table_inputs)
    command, checkpoint = _command(plan, start), checkpoint_of(out)
    model, done = _resumed(checkpoint, command) if checkpoint.exists() else (model, 0)

    def keep(lessons_done: int) -> float:
        policy = Policy(rules, players, tuple(model.layers), command, table_inputs=table_inputs)
        policy.save(checkpoint, lessons=np.array(lessons_done), **model.state())
        return time.monotonic()

    kept = keep(done)  # a folder that cannot be written is found now, not at the end
    with training_threads(threads) as pool:
        for lesson in range(done, plan.lessons):
            learn(plan, model, lesson, pool)
            if time.monotonic() - kept > SECONDS_BETWEEN_CHECKPOINTS:
                kept = keep(lesson + 1)
            if progress:
                progress(min((lesson + 1) * plan.blocks * plan.lanes, rounds), rounds)
    Policy(rules, players, tuple(model.layers), command, table_inputs=table_inputs).save(out)
    checkpoint.unlink()
    return out
