"""How the numbers of the rules reach a kernel: as one array of the state, which is read back by name."""

from collections import namedtuple
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from sim.engine.state import MOST_RULE_NUMBERS, State
from sim.games.rules import Rules
from sim.jit.marks import inlined
from sim.jit.values import byte, each

Place = tuple[int, int, bool]
"""Where a number lies in the array, its default, and whether its option is costly."""


@lru_cache(maxsize=256)
def packed(rules: Rules) -> tuple[int, ...]:
    """The state's `rule_numbers`."""
    flat = [int(number) for value in rules.numbers().values() for number in _spread(value)]
    return (*flat, *[0] * (MOST_RULE_NUMBERS - len(flat)))


def _spread(value: int | tuple[int, ...]) -> tuple[int, ...]:
    return value if isinstance(value, tuple) else (value,)


@inlined
def _amount(place: Place, state: State, full: bool) -> int:
    index, default, costly = place
    return byte(default) if costly and not full else state.rule_numbers[index]


@inlined
def _flag(place: Place, state: State, full: bool) -> bool:
    return _amount(place, state, full) != 0


@inlined
def _row(places: tuple[Place, ...], state: State, full: bool) -> tuple[int, ...]:
    return each(_amount, places, state, full)


def numbers_reader(kind: type[Rules]) -> Callable[[Any, bool], Any]:
    """A function of a state, and of whether that is a full one. It gives `Rules.numbers` as a named tuple.

    A plain state gives the defaults of costly options, as constants, so its kernels leave out their code.
    """
    costly = {name for one in kind.declared.values() if one.costly for name in one.numbers(one.default)}
    by_type: dict[type, dict[str, Any]] = {int: {}, bool: {}, tuple: {}}
    end = 0
    for name, value in kind(preset="").numbers().items():
        places = tuple((end + step, int(usual), name in costly) for step, usual in enumerate(_spread(value)))
        by_type[type(value)][name] = places if isinstance(value, tuple) else places[0]
        end += len(places)
    amounts, flags, rows = (tuple(places.values()) for places in by_type.values())
    named: Any = namedtuple("RuleNumbers", [name for names in by_type.values() for name in names])  # type: ignore[misc]

    @inlined
    def read(state: State, full: bool) -> Any:
        return named(
            *each(_amount, amounts, state, full),
            *each(_flag, flags, state, full),
            *each(_row, rows, state, full),
        )

    return read
