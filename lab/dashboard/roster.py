"""The strategies that a visitor may choose. Whatever they send is looked up here, and is never a path."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from lab.strategy_names import find_among, is_written_out, name_among
from sim.core.errors import InputError
from sim.rules import Rules
from sim.strategies.cards.files import card_toml, parse_card
from sim.strategies.cards.player import CardPlayer, card_player
from sim.strategies.mixes import notation
from sim.strategies.roster import built_in
from sim.strategies.strategy import Player, Strategy
from sim.strategies.users.files import load
from sim.strategies.users.strategies import UsersStrategy

VARIABLE = "KNOCKLAB_STRATEGIES"
UNCOMPILED_VARIABLE = "KNOCKLAB_UNCOMPILED"


def offer(files: Iterable[str], *, compiled: bool = True) -> None:
    """Add the strategies in these files to every tab. A file that does not load is refused now."""
    paths = list(dict.fromkeys(Path(file).expanduser().resolve() for file in files))
    if len({_short_name(path) for path in paths}) < len(paths):
        raise InputError("Two of the strategy files have the same name, which labels them. Rename one.")
    os.environ[UNCOMPILED_VARIABLE] = "0" if compiled else "1"
    for path in paths:
        _load(path)
    os.environ[VARIABLE] = os.pathsep.join(map(str, paths))


def _files() -> list[Path]:
    return [Path(file) for file in os.environ.get(VARIABLE, "").split(os.pathsep) if file]


def _short_name(path: Path) -> str:
    # Visitors need not learn the server's folders, and a link separates strategies by spaces.
    return re.sub(r"\s", "_", path.name)


def _load(path: Path) -> dict[str, UsersStrategy]:
    return load(path, compiled=os.environ.get(UNCOMPILED_VARIABLE) != "1")


def problems() -> list[str]:
    """Why files that were edited since the launch no longer load. Their strategies are not on offer."""
    found = []
    for path in _files():
        try:
            _load(path)
        except InputError as error:
            found.append(str(error).replace(str(path), _short_name(path)))
    return found


def edition() -> tuple[str, ...]:
    """Changes with a file or its data; whatever remembers a result must make this part of its key."""
    return tuple(own.identity for own in _own().values())


def _own() -> dict[str, UsersStrategy]:
    found: dict[str, UsersStrategy] = {}
    for path in _files():
        with suppress(InputError):
            found |= {f"{_short_name(path)}:{name}": own for name, own in _load(path).items()}
    return found


def offered(rules: Rules) -> dict[str, Strategy]:
    """The strategies for these rules, by name: the built-in ones, then those of the files."""
    found = dict(built_in(rules))
    for name, own in _own().items():
        with suppress(InputError):  # It is not for this game.
            found[name] = own.for_rules(rules)
    return found


def usable(rules: Rules, name: str) -> str:
    """A spec for an offered name, with starting values for any parameters that have no default."""
    if is_written_out(name):
        return name
    found = offered(rules)[name]
    return f"{name}:{','.join(str(each.default) for each in found.parameters)}" if found.required else name


def name_in(rules: Rules, spec: str) -> str:
    return name_among(offered(rules), spec)


def find(rules: Rules, spec: str, players: int = 2) -> Player:
    return find_among(offered(rules), rules, spec, players)


def from_file(rules: Rules, contents: bytes) -> Player:
    """A visitor's card or mix. The members of a mix too must be on offer."""
    if notation.TABLE in (stored := notation.parse_strategy_file(contents)):
        return notation.read_mix(stored, rules, partial(find, rules))
    return card_player(parse_card(contents), rules)


def file_of(rules: Rules, spec: str) -> str:
    """The file of a card or mix that is written out."""
    found = find(rules, spec)
    return card_toml(found.card) if isinstance(found, CardPlayer) else notation.mix_text(found)


def checked(rules: Rules, spec: str) -> str:
    """`spec` in its standard spelling, or an InputError."""
    return find(rules, spec).label
