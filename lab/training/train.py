"""`train`: a policy for any rules and size of table, by self-play or against given rivals."""

import os
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np

from lab.counts import parse_count
from lab.tournaments.setup import seed_or_fresh
from lab.training.course import Progress, follow, plans_against, sizes_in_a_match
from lab.training.game_training import training_of
from lab.training.learning import Plan
from lab.training.model import Model
from sim.core.errors import InputError
from sim.core.files import check_writable
from sim.games.registry import game_of
from sim.rules import Rules, RulesSpec, load_rules
from sim.strategies.expert.features import input_count, wiring_of
from sim.strategies.expert.player import nearest_policy, policy_player
from sim.strategies.expert.policy import POLICY_FILE, POLICY_SUFFIX, Policy, load_policy
from sim.strategies.expert.table_inputs import table_input_names
from sim.strategies.rivals import Against, Rivals, find_rivals

RATE, TEMPERATURE = 3e-3, 0.03
RATE_FROM_A_START, TEMPERATURE_FROM_A_START = 1e-3, 0.02
NO_START = "none"

Start = str | os.PathLike[str] | None


def checkpoint_of(out: Path) -> Path:
    return out.with_name(f"{out.stem}.checkpoint")


def check_new_policy_file(out: str | os.PathLike[str]) -> Path:
    """A policy takes minutes to make, so not even an earlier one is written over."""
    if Path(out).suffix != POLICY_SUFFIX:
        raise InputError(f"A policy's file name ends in {POLICY_SUFFIX}, which {out} does not.")
    if os.path.exists(os.path.expanduser(out)):
        raise InputError(f"{out} exists already. Choose another name, or remove it.")
    return check_writable(out, POLICY_FILE)


def starting_policy(rules: Rules, players: int, sizes: range, given: Policy | None = None) -> Policy:
    """`expert`'s networks for tables of these sizes, or else those of the `given` policy."""
    by_size = {size: given.at_table(rules, size) if given else nearest_policy(rules, size) for size in sizes}
    full = by_size.pop(players)
    smaller = {size: policy.layers for size, policy in by_size.items()}
    return Policy(rules, players, full.layers, "", full.features, smaller=smaller)


def _given_policy(rules: Rules, players: int, seed: int, start: Start) -> Policy | None:
    if start == NO_START:
        game, random = game_of(rules), np.random.default_rng(seed)
        model = Model.fresh(input_count(game), training_of(rules).hidden, wiring_of(game).outputs, random)
        return Policy(rules, players, tuple(model.layers), "")
    if not start:
        return None
    policy = load_policy(start)
    policy_player(policy, rules, players, str(start))  # refuses another game's
    return policy


def _for_any_table(policy: Policy, rules: Rules, players: int) -> Policy:
    """With every table input that the game has. Those that are new to it change nothing yet."""
    names = tuple(dict.fromkeys(policy.table_inputs + table_input_names(rules)))
    model = Model(policy.layers, len(policy.table_inputs)).for_any_table(len(names))
    return Policy(rules, players, tuple(model.layers), "", policy.features, names)


def _command(
    rules: Rules, table: list[str], rounds: int, seed: int, start: Start, rivals: Rivals | None
) -> str:
    words = ["knocklab", "train", *rules.arguments(), *table, "--rounds", str(rounds), "--seed", str(seed)]
    words += ["--start", Path(start).name] if start else []
    for rival in rivals.given if rivals else ():
        words += ["--against", rival.label]
    return shlex.join(words)


def train(
    rules: RulesSpec,
    out: str | os.PathLike[str],
    *,
    players: int = 2,
    rounds: int | str | None = None,
    seed: int = 1,
    start: Start = None,
    progress: Progress | None = None,
    any_table: bool = False,
    threads: int | None = None,
    against: Against | None = None,
) -> Path:
    """Train a policy for `rounds`. `out`, a new .npz file, can then be named as a strategy.

    It plays itself, or learns to win matches `against` one strategy or one for each rival. It goes on from
    `expert`'s policy for this table, or from the file `start`; "none" starts from nothing. With `any_table`
    it learns at tables drawn at random. A run that was stopped resumes from its checkpoint, to the same
    result. `progress` is given the rounds played and the rounds in all.
    """
    rules, seed = load_rules(rules), seed_or_fresh(seed)
    players, game = rules.check_players(players), training_of(rules)
    if any_table and against is not None:
        raise InputError(
            "A policy for any table learns by playing itself, so it takes no rivals. Choose one."
        )
    rivals = None if against is None else find_rivals(rules, against, players)
    usual = game.usual_reply_rounds if rivals else 2 * game.usual_rounds // players
    rounds = usual if rounds is None else parse_count(rounds)
    out = check_new_policy_file(out)
    checkpoint = check_writable(checkpoint_of(out), POLICY_FILE)

    given = _given_policy(rules, players, seed, start)
    sizes = sizes_in_a_match(rules, players) if rivals else range(players, players + 1)
    first = starting_policy(rules, players, sizes, given)
    if any_table:
        first = _for_any_table(given or first, rules, players)
    table = ["--any-table"] if any_table else ["--players", str(players)]
    first = replace(first, command=_command(rules, table, rounds, seed, start, rivals))
    if rivals:
        plans = plans_against(first, rivals, seed, rounds, by_matches=True)
    else:
        boldness = (RATE, TEMPERATURE) if start == NO_START else (RATE_FROM_A_START, TEMPERATURE_FROM_A_START)
        plans = [Plan(rules, players, seed, rounds, *boldness, table_inputs=first.table_inputs)]
    follow(plans, first, checkpoint=checkpoint, progress=progress, threads=threads).save(out)
    checkpoint.unlink(missing_ok=True)
    return out
