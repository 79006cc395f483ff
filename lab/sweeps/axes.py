"""The values that a sweep gives each parameter: those asked for, or a sensible span of the declared range."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from lab.sweeps.search import OPENING_POINTS, Axis, opening_size, spread
from sim.core.errors import InputError, quoted, unknown
from sim.formats.parsing import key_name, whole_number, word
from sim.games.decisions import Parameter
from sim.games.registry import game_of
from sim.rules import Rules
from sim.strategies.strategy import Player

Over = Mapping[str, Iterable[int] | int | str | None]

MOST_POINTS = 10_000
_MOST_THRESHOLDS = 32
_KNOCK_SCORES = ("limit", "start")
_SPAN = re.compile(r"(-?[0-9]{1,9})\s*\.\.\s*(-?[0-9]{1,9})(?:\s*:\s*([0-9]{1,9}))?")


def is_threshold(player: Player) -> bool:
    return player.source_hash is None and player.strategy.name == "threshold"


def lowest_value(rules: Rules, player: Player, parameter: Parameter) -> int:
    """Its declared low, or for a score to knock on, the least that the rules let knock."""
    if player.source_hash is None and parameter.name in _KNOCK_SCORES:
        return rules.allowed_bar(parameter.low)
    return parameter.low


def axes_for(rules: Rules, player: Player, over: Over | None) -> list[Axis]:
    """One axis for each parameter. With `over`, those that it leaves out keep the player's value."""
    declared = {parameter.name: parameter for parameter in player.strategy.parameters}
    if not declared:
        raise InputError(
            f"{player.label} declares no parameters, so there is nothing to sweep. Try threshold."
        )
    by_key = {key_name(name): name for name in declared}
    asked = {}
    for name, values in (
        over or dict.fromkeys(each.name for each in player.strategy.main_parameters)
    ).items():
        if key_name(name) not in by_key:
            raise unknown(f"parameter of {player.label}", name, declared)
        asked[by_key[key_name(name)]] = values
    free = sum(values is None for values in asked.values())
    each = math.floor(OPENING_POINTS ** (1 / free) + 1e-9) if free else 0
    axes = []
    for (name, parameter), own in zip(declared.items(), player.arguments, strict=True):
        allowed = range(lowest_value(rules, player, parameter), parameter.high + 1)
        if name not in asked:
            axes.append(Axis(name, [own], [own]))
        elif (values := asked[name]) is not None:
            given = _listed(name, values, range(parameter.low, allowed.stop))
            listed = sorted({max(value, allowed.start) for value in given})
            raised = f"A knock needs {allowed.start} here, so any lower {name} was raised to that."
            axes.append(Axis(name, listed, listed, raised if given != listed else None))
        elif is_threshold(player):
            axes.append(_threshold_axis(name, rules, allowed))
        else:
            axes.append(Axis(name, allowed, spread(allowed, each) if each > 1 else [max(own, allowed.start)]))
    if opening_size(axes) > MOST_POINTS:
        raise InputError(
            f"That is {opening_size(axes):,} combinations, over the limit of {MOST_POINTS:,}. "
            "Give fewer values, or name a parameter without values to have it searched."
        )
    return axes


def _threshold_axis(name: str, rules: Rules, whole: range) -> Axis:
    if game_of(rules).high_scores_win:
        return Axis(name, whole, [value for value in whole if value > rules.score_range[1] / 2])
    if "points" not in rules.options:
        return Axis(name, whole, spread(whole, _MOST_THRESHOLDS))
    # From a very good layout to worse than an average deal. The search walks on if the best is at an end.
    *ranks, _joker = rules.spelled("points").values()
    average = rules.hand_size * sum(ranks) / len(ranks)
    low = max(whole.start, min(0, round(average) - 10))
    high = min(whole.stop - 1, max(low + 20, round(1.3 * average)))
    return Axis(name, whole, range(low, high + 1, math.ceil((high - low + 1) / _MOST_THRESHOLDS)))


def _listed(name: str, values: Iterable[int] | int | str, whole: range) -> list[int]:
    if isinstance(values, str):
        given: Sequence[object] = [value for part in values.split(",") for value in _part(name, word(part))]
    else:
        given = list(islice(values, MOST_POINTS + 1)) if isinstance(values, Iterable) else [values]
    if not given:
        raise InputError(f"{name} has no values to try. Write a span from low to high, such as 18..28.")
    return sorted({whole_number(value, name, whole.start, whole.stop - 1) for value in given})


def _part(name: str, part: str) -> Sequence[object]:
    if span := _SPAN.fullmatch(part):
        step = whole_number(span[3] or 1, f"The step of {name}", 1, 10**9)
        return range(int(span[1]), int(span[2]) + 1, step)[: MOST_POINTS + 1]
    if not re.fullmatch(r"[-+]?[0-9]+", part):
        raise InputError(f"{quoted(part)} is not a value for {name}. Write 21, 18..28, 10..40:5 or 20,22,25.")
    return [part]
