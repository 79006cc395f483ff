"""`train`: a policy for any rules and size of table, by self-play, with checkpoints."""

import os
import shlex
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from lab.counts import parse_count
from lab.tournaments.setup import seed_or_fresh
from lab.training.games import training_of
from lab.training.learning import ROUNDS_A_LESSON, Plan, learn
from lab.training.model import Model
from sim.core.errors import InputError
from sim.formats import text
from sim.games.registry import game_of
from sim.rules import Rules, RulesSpec, load_rules
from sim.strategies.expert.features import input_count
from sim.strategies.expert.player import policy_player
from sim.strategies.expert.policy import POLICY_SUFFIX, Policy, load_policy, read_arrays

Progress = Callable[[int, int], None]

RATE, TEMPERATURE = 3e-3, 0.03
RATE_FROM_A_START = 1.5e-3
SECONDS_BETWEEN_CHECKPOINTS = 20


def checkpoint_of(out: Path) -> Path:
    return out.with_name(f"{out.stem}.checkpoint")


def _command(rules: Rules, players: int, rounds: int, seed: int, start: Path | None) -> str:
    words = ["knocklab", "train", *rules.arguments()]
    words += ["--players", str(players), "--rounds", str(rounds), "--seed", str(seed)]
    return shlex.join(words + (["--start", start.name] if start else []))


def _first_model(plan: Plan, start: Path | None) -> Model:
    game = game_of(plan.rules)
    if start is None:
        return Model.fresh(
            input_count(game), training_of(plan.rules).hidden, np.random.default_rng(plan.seed)
        )
    policy = load_policy(start)
    policy_player(policy, plan.rules, plan.players, str(start))  # refuses another game's
    return Model(policy.layers).softened()


def _resumed(checkpoint: Path, command: str) -> tuple[Model, int]:
    policy = load_policy(checkpoint)
    if policy.command != command:
        raise InputError(
            f"{checkpoint} holds an unfinished `{policy.command}`. "
            "Run that to finish it, or choose another --out."
        )
    with text.located(checkpoint):
        model, state = Model(policy.layers), read_arrays(checkpoint)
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
) -> Path:
    """Train a policy by `rounds` of self-play. `out`, a new .npz file, can then be named as a strategy.

    `start` is a policy of the same game to go on from. A run that was stopped resumes from its checkpoint, to
    the same result. `progress` is given the rounds played and the rounds in all.
    """
    rules, out, seed = load_rules(rules), Path(out), seed_or_fresh(seed)
    players, start = rules.check_players(players), None if start is None else Path(start)
    rounds = 2 * training_of(rules).usual_rounds // players if rounds is None else parse_count(rounds)
    if out.suffix != POLICY_SUFFIX:
        raise InputError(f"A policy's file name ends in {POLICY_SUFFIX}, which {out} does not.")
    if out.exists():
        raise InputError(f"{out} exists already. Choose another name, or remove it.")
    rate, lessons = RATE if start is None else RATE_FROM_A_START, -(-rounds // ROUNDS_A_LESSON)
    plan = Plan(rules, players, seed, lessons, rate, TEMPERATURE)
    command, checkpoint = _command(rules, players, rounds, seed, start), checkpoint_of(out)
    model, done = _resumed(checkpoint, command) if checkpoint.exists() else (_first_model(plan, start), 0)

    def keep(lessons_done: int) -> float:
        policy = Policy(rules, players, tuple(model.layers), command)
        policy.save(checkpoint, lessons=np.array(lessons_done), **model.state())
        return time.monotonic()

    kept = keep(done)  # a folder that cannot be written is found now, not at the end
    # The products are too small to gain from threads, and one thread always adds in the same order.
    with threadpool_limits(1):
        for lesson in range(done, lessons):
            learn(plan, model, lesson)
            if time.monotonic() - kept > SECONDS_BETWEEN_CHECKPOINTS:
                kept = keep(lesson + 1)
            if progress:
                progress(min((lesson + 1) * ROUNDS_A_LESSON, rounds), rounds)
    Policy(rules, players, tuple(model.layers), command).save(out)
    checkpoint.unlink()
    return out
