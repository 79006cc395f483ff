"""Further questions for a sweep: how often knocks hold, and how the winner moves with the table or a rule."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import pandas as pd

from lab.sweeps.search import spread
from lab.sweeps.trials import Plan, Progress, ProgressMeter, Trial
from lab.sweeps.tuning import CONFIRMATION_FACTOR, Tuning, tune
from lab.tournaments.intervals import Estimate
from sim.core.errors import InputError, unknown
from sim.formats.parsing import key_name
from sim.games.rules import MIN_PLAYERS
from sim.rules import Rules, load_rules
from sim.strategies.strategy import Player

MOST_SETTINGS = 5
MOST_KNOCKERS = 24
# Each table size or setting gets a whole sweep, of this part of the size.
SURVEY_SHARE = 4


def play_knocks(tuning: Tuning, progress: Progress | None) -> pd.DataFrame:
    """The knocks of a spread of the candidates, pooled. Each gets its own deals, so no knock counts twice."""
    plan, points = tuning.plan, sorted(tuning.trials)
    points = [points[place] for place in spread(range(len(points)), MOST_KNOCKERS)]
    meter = ProgressMeter(len(points) * plan.sets, plan.threads, progress)
    seeds = {point: plan.other_seed(f"knocks {point}") for point in points}
    schedules = (plan.schedule(plan.player.with_arguments(point), seed) for point, seed in seeds.items())
    results = (meter.play(schedule, plan.sets) for schedule in schedules)
    pooled = reduce(lambda total, more: replace(total, tally=total.tally + more.tally), results)
    knocks = pooled.knock_outcomes(("strategy", "turn", "score"))
    return knocks[knocks["strategy"] == pooled.labels[0]].drop(columns="strategy").reset_index(drop=True)


def play_beside(plan: Plan, player: Player, progress: Progress | None = None) -> Estimate:
    """Another strategy's value at the sweep's table, on the deals that confirmed the winner."""
    sets, schedule = CONFIRMATION_FACTOR * plan.sets, plan.schedule(player, plan.other_seed("confirm"))
    return Trial.of(ProgressMeter(sets, plan.threads, progress).play(schedule, sets)).estimate


def surveyable(rules: Rules, by_matches: bool) -> list[str]:
    """The house rules that have a short list of settings, and that bear on what is played."""
    options = [option for option in rules.options.values() if option.kind != "points"]
    return [option.name for option in options if by_matches or not option.of_match]


def check_surveyable(plan: Plan, what: str) -> str:
    name, valid = key_name(what), ["players", *surveyable(plan.rules, plan.by_matches)]
    if name == "points" and name in plan.rules.options:
        raise InputError(
            "points has too many settings to go through. Sweep once for each, with --set points.J=10."
        )
    if name in plan.rules.options and name not in valid:
        raise InputError(f"{name} matters only in whole matches. Ask for matches in place of rounds.")
    if name == "players" and len(plan.rivals.given) > 1:
        raise InputError("A rival for each seat fits only this table. To vary the players, name one for all.")
    if name not in valid:
        raise unknown("thing to vary", what, valid)
    return name


def settings_of(rules: Rules, what: str) -> list[Any]:
    """Table sizes, or a few settings of a house rule, the one in force among them."""
    if what == "players":
        return list(range(MIN_PLAYERS, rules.most_players + 1))
    option, now = rules.options[what], getattr(rules, what)
    if option.kind == "switch":
        return sorted(option.answers, key=str)
    if option.kind == "choice":
        return list(option.answers)
    numbers = spread(range(option.low, option.high + 1), MOST_SETTINGS + 1)
    return ["off"] * (option.kind == "number_or_off") + sorted({*numbers, now} - {None})


def play_across(
    plan: Plan, what: str, settings: Sequence[Any] | None, progress: Progress | None
) -> pd.DataFrame:
    what = check_surveyable(plan, what)
    if settings is None:
        settings = [each for each in settings_of(plan.rules, what) if _can_be_played(plan, what, each)]
    settings = list(settings)
    plans = [_with_setting(plan, what, setting) for setting in settings]
    rows = []
    for done, (setting, each) in enumerate(zip(settings, plans, strict=True)):

        def report(fraction: float, done: int = done) -> None:
            if progress:
                progress((done + fraction) / len(plans))

        tuning = tune(each, report)
        for name, place in tuning.swept.items():
            close = [point[place] for point in tuning.contenders]
            rows.append(
                (
                    setting,
                    tuning.title(name),
                    tuning.best[place],
                    min(close),
                    max(close),
                    *tuning.confirmed[:3],
                )
            )
    return pd.DataFrame(
        rows, columns=[what, "parameter", "best", "best_low", "best_high", "value", "low", "high"]
    )


def _can_be_played(plan: Plan, what: str, setting: Any) -> bool:
    """A setting may clash with another rule, or leave too few cards for the table."""
    if what == "players":
        return True
    rules = replace(plan.rules, **{what: plan.rules.options[what].read(setting, None)})
    return not rules.clash() and plan.players <= rules.most_players


def _with_setting(plan: Plan, what: str, setting: Any) -> Plan:
    rules = plan.rules if what == "players" else load_rules(plan.rules, {what: setting})
    players = rules.check_players(setting) if what == "players" else plan.players
    sets = max(1, plan.sets * plan.players // (SURVEY_SHARE * players))
    return plan.moved(rules, players, sets)
