"""Finds the strategy that a name such as `threshold:25` or `mine.py:cautious` stands for."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from sim.core.errors import InputError, quoted, unknown
from sim.formats import parsing
from sim.formats.text import located, read_text
from sim.games.decisions import Decisions
from sim.games.game import Game
from sim.games.registry import GAMES, game_of, games_called
from sim.rules import Rules, RulesSpec, load_rules
from sim.strategies.cards.files import parse_card
from sim.strategies.cards.names import card_named
from sim.strategies.cards.player import CardStrategy, card_player
from sim.strategies.habits import WithHabits
from sim.strategies.mixes import notation
from sim.strategies.mixes.shipped import ShippedMix, shipped_mixes
from sim.strategies.strategy import BuiltIn, Player, Strategy

StrategySpec = str | Callable[..., Any] | Strategy | Player

MOST_NESTED = 10
# The path ends at ".py", as one on Windows has a colon of its own.
_IN_FILE = re.compile(
    r"(?P<path>.*?\.py)\s*(?::(?P<name>[^:]*)(?::(?P<arguments>.*))?)?", re.IGNORECASE | re.DOTALL
)


def _makers(game: Game) -> dict[str, Callable[[], Strategy]]:
    """The expert waits until it is asked for, as importing it reads the processor's features."""
    makers = {declared.name: partial(_declared, game, declared) for declared in game.strategies}
    cards = {"card": partial(CardStrategy, game.family)} if game.card_language else {}
    mixes = {name: partial(ShippedMix, name, game, find_strategy) for name in shipped_mixes(game)}
    return {**makers, **cards, **({"expert": _expert} if game.features else {}), **mixes}


def _declared(game: Game, declared: Decisions) -> Strategy:
    kind = BuiltIn if declared.main_parameters == declared.parameters else WithHabits
    found = kind(declared.draw, games_called(game.family))
    vars(found).update(vars(declared))
    return found


def _expert() -> Strategy:
    from sim.strategies.expert.player import expert

    return expert


def built_in(rules: RulesSpec) -> dict[str, Strategy]:
    """The built-in strategies for these rules, by name."""
    rules = load_rules(rules)
    return {name: make().for_rules(rules) for name, make in _makers(game_of(rules)).items()}


def read_arguments(found: Strategy, text: str) -> list[int]:
    """Read `20,2` or `start=20`. Parameters left out keep their defaults."""
    parameters = {parameter.name: parameter for parameter in found.parameters}
    parts = [part.strip() for part in text.split(",")] if text.strip() else []
    if len(parts) > len(parameters):
        takes = f"takes only {', '.join(parameters)}" if parameters else "takes no parameters"
        raise InputError(f"{found.name} {takes}, but was given {quoted(text)}.")
    given: dict[str, int] = {}
    for positional, part in zip(parameters, parts, strict=False):
        name, _, value = (piece.strip() for piece in part.rpartition("="))
        name = next((known for known in parameters if known.lower() == name.lower()), name) or positional
        if name not in parameters:
            raise unknown(f"parameter of {found.name}", name, parameters)
        if name in given:
            raise InputError(f"The {name} of {found.name} is given twice in {quoted(text)}.")
        low, high = parameters[name].low, parameters[name].high
        given[name] = parsing.whole_number(value, f"The {name} of {found.name}", low, high)
    if missing := [name for name in found.required if name not in given]:
        raise InputError(
            f"{found.name} needs a value for {missing[0]}. Put one after a colon, as in {found.name}:20, "
            f"or give it a default, as in {missing[0]}=20."
        )
    return [given.get(name, parameter.default) for name, parameter in parameters.items()]


def player_of(found: Strategy, rules: Rules, players: int, name: str, text: str = "") -> Player:
    """A strategy with the arguments in `text`, labelled with them if any are given."""
    if isinstance(found, CardStrategy) and text.strip():
        return card_player(card_named(text), rules)
    arguments = read_arguments(found, text)
    label = f"{name}:{found.listed(arguments)}" if text.strip() else name
    return found.player(rules, players, arguments, label)


def find_strategy(
    rules: RulesSpec,
    spec: StrategySpec,
    players: int = 2,
    *,
    folder: str | os.PathLike[str] | None = None,
    compiled: bool = True,
) -> Player:
    """The player for a name, with any parameters after a colon, or for a strategy or a bare function.

    `mine.py:cautious` runs that file, found from `folder`, so never pass a name from a stranger.
    With `compiled` false, a strategy that is not built in runs as plain Python.
    """
    rules = load_rules(rules)
    if isinstance(spec, Player):
        found = spec.strategy if compiled else spec.strategy.uncompiled()
        suited = found.for_rules(rules)
        if found is spec.strategy and spec.game.name == rules.game:
            return spec.suited_to(game_of(rules))
        return suited.player(rules, players, spec.arguments, spec.label)
    if isinstance(spec, str) and (notation.is_mix_name(spec) or _is_toml(spec)):
        return _WrittenDown(rules, players, folder, compiled).find(spec)
    found, name, text = _named(rules, spec, folder) if isinstance(spec, str) else _given(spec)
    return player_of((found if compiled else found.uncompiled()).for_rules(rules), rules, players, name, text)


def _is_toml(spec: str) -> bool:
    return spec.strip().lower().endswith(".toml")


class _WrittenDown:
    """Finds a card, or a mix with all that is in it. A file is read once, however many mixes name it."""

    def __init__(
        self, rules: Rules, players: int, folder: str | os.PathLike[str] | None, compiled: bool
    ) -> None:
        self._rules, self._folder = rules, folder or ""
        self._find = partial(find_strategy, rules, players=players, folder=folder, compiled=compiled)
        self._files: dict[str, Player | None] = {}  # None while a file is being read

    def find(self, name: str, home: str | os.PathLike[str] = "") -> Player:
        """`home` is the folder of the file that has this name in it."""
        name = name.strip()
        if notation.is_mix_name(name):
            return notation.mix_named(name, partial(self.find, home=home))
        name = notation.beside(name, home)
        return self._from_file(name) if _is_toml(name) else self._find(name)

    def _from_file(self, name: str) -> Player:
        path = Path(self._folder, os.path.expanduser(name))
        text, key = read_text(path), os.path.realpath(path)
        if found := self._files.get(key):
            return found
        if key in self._files or list(self._files.values()).count(None) >= MOST_NESTED:
            raise InputError(f"A mix cannot contain itself, nor mixes more than {MOST_NESTED} files deep.")
        self._files[key] = None
        with located(name):
            stored = notation.parse_strategy_file(text)
            if notation.TABLE in stored:
                found = notation.read_mix(
                    stored, self._rules, partial(self.find, home=Path(name).parent), name
                )
            else:
                found = card_player(parse_card(text), self._rules, name)
        self._files[key] = found
        return found


def _given(spec: object) -> tuple[Strategy, str, str]:
    if isinstance(spec, Strategy):
        return spec, spec.name, ""
    if not callable(spec):
        raise InputError(f"A strategy is a name such as 'threshold:25', or a function, not {quoted(spec)}.")
    from sim.strategies.users.strategies import UsersStrategy

    return _given(UsersStrategy(spec))


def _named(rules: Rules, spec: str, folder: str | os.PathLike[str] | None) -> tuple[Strategy, str, str]:
    """The strategy, its label and the text of its arguments."""
    if parts := _IN_FILE.fullmatch(spec.strip()):
        from sim.strategies.users.files import StrategyFile, path_of

        file = StrategyFile(path_of(parts["path"], folder))
        name = (parts["name"] or "").strip() or file.only_name()
        return file.strategy(name), f"{parts['path']}:{name}", parts["arguments"] or ""
    if spec.strip().endswith(".npz"):
        from sim.strategies.expert.player import Trained
        from sim.strategies.expert.policy import load_policy

        path = Path(folder or "", spec.strip())
        return Trained(load_policy(path), path.name), spec.strip(), ""
    name, _, text = spec.partition(":")
    name = name.strip().lower()
    makers = _makers(game_of(rules))
    if name not in makers:
        if any(name in _makers(game) for game in GAMES.values()):
            raise InputError(f"There is no {name} for {rules.game_title}. Choose from: {', '.join(makers)}.")
        raise unknown("strategy", name, makers)
    return makers[name](), name, text
