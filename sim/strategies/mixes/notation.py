"""How a mix is written down: as a TOML file, or on one line as its name."""

import json
import math
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from sim.core.amounts import listed
from sim.core.errors import InputError, quoted, unknown
from sim.core.files import FileKind, check_writable, write_file
from sim.formats import parsing, text
from sim.games.registry import GAMES, PRESETS, games_called
from sim.games.rules import Rules
from sim.strategies.mixes.choosing import MOST_MEMBERS
from sim.strategies.mixes.mix import PREFIX, MixPlayer, mix_of, name_in_mix
from sim.strategies.strategy import Player

MIX_FORMAT = 1
TABLE = "mix"
EXAMPLE = "mix:casual:-3@0.7+stranger@0.3"

Find = Callable[[str], Player]
"""Gives the player for a member's name. It alone decides whether a name may be a file."""

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
_WEIGHT = re.compile(rf"\+?({_NUMBER}) ?(%?)", re.ASCII)
# A space may stand for the plus, as it does in a link.
_AFTER_MEMBER = re.compile(rf"@ *({_NUMBER}%?)(?:[+ ]+|\Z)", re.ASCII)
_FILE = re.compile(r".*\.(?:toml|npz|py(?:\s*:.*)?)", re.IGNORECASE | re.DOTALL)


def is_mix_name(name: str) -> bool:
    return name.strip()[: len(PREFIX)].lower() == PREFIX


def mix_named(name: str, find: Find) -> Player:
    """The mix of a name such as `mix:casual:-3@0.7+stranger@0.3`."""
    *pieces, rest = _AFTER_MEMBER.split(name.strip()[len(PREFIX) :])
    if rest or not pieces or any(map(is_mix_name, pieces[::2])):
        raise InputError(
            f"Cannot read the mix {quoted(name)}. Give each member a weight after an @, and join them "
            f"with +, as in {EXAMPLE}."
        )
    return mix_from(zip(pieces[::2], pieces[1::2], strict=True), find)


def with_weight(member: str) -> tuple[str, str]:
    """The two parts of `casual:-3@0.7`. Without a weight it has 1."""
    name, at, weight = member.rpartition("@")
    return (name, weight) if at and not is_mix_name(member) and not _FILE.fullmatch(weight) else (member, "1")


def parse_strategy_file(data: bytes | str) -> dict[str, Any]:
    """The TOML of a mix or of a card. The names of a mix's members stay as they were written."""
    return text.parse_toml(data, as_written=TABLE)


def read_mix(stored: Mapping[str, Any], rules: Rules, find: Find, label: str = "") -> Player:
    """The mix in what `parse_strategy_file` gave."""
    parsing.check_format(stored.get("format", MIX_FORMAT), MIX_FORMAT, "mix")
    parsing.mapping(stored, "A mix", ["format", "game", TABLE])
    if "game" in stored and rules.game not in (games := _games_named(stored["game"])):
        raise InputError(f"This mix plays {listed(games)}, not {rules.game}.")
    if not isinstance(stored.get(TABLE), Mapping):
        raise InputError('A mix needs the line [mix], and below it members such as "casual:-3" = 0.7.')
    return mix_from(_undotted(stored[TABLE]), find, label)


def _games_named(name: object) -> list[str]:
    word = parsing.word(name)
    if games := [PRESETS[word].game] if word in PRESETS else games_called(word):
        return games
    raise unknown("game", name, [each for game in GAMES.values() for each in (game.family, game.name)])


def _undotted(table: Mapping[str, Any], start: str = "") -> Iterator[tuple[str, Any]]:
    """TOML takes `friend.toml = 1`, without quotes, for a table called `friend`."""
    for key, value in table.items():
        if isinstance(value, dict) and value:
            yield from _undotted(value, f"{start}{key}.")
        else:
            yield start + key, value


def mix_from(weighted: Iterable[tuple[Any, Any]], find: Find, label: str = "") -> Player:
    """The mix of these members, with weights as people write them."""
    entries = list(weighted)
    if len(entries) > MOST_MEMBERS:
        raise InputError(f"A mix has at most {MOST_MEMBERS} members, not {len(entries):,}.")
    weights = [_weight(name, value) for name, value in entries]
    return mix_of(
        zip(
            [find(name.strip() if isinstance(name, str) else name) for name, _ in entries],
            weights,
            strict=True,
        ),
        label,
    )


def _weight(name: object, value: object) -> float:
    if not (found := _WEIGHT.fullmatch(parsing.word(value))) or math.isinf(float(found[1])):
        raise InputError(
            f"The weight of {quoted(name)} must be a number, 0 or more, such as 0.7 or 70%, "
            f"not {quoted(value)}."
        )
    return float(found[1]) / (100 if found[2] else 1)


def beside(name: str, folder: str | os.PathLike[str]) -> str:
    """A member's name for those outside the mix's `folder`."""
    relative = _FILE.fullmatch(name) and not name.startswith("~") and Path(folder) != Path()
    return os.path.join(folder, name) if relative else name


def mix_text(player: Player, notes: Sequence[str] = (), folder: str | os.PathLike[str] = "") -> str:
    """The file of a mix, with `notes` as its first comments. Files in it are named from `folder`."""
    entries = player.strategy.entries if isinstance(player, MixPlayer) else player.members
    weights = [(_from_folder(member, folder), weight) for member, weight in entries]
    comments = ["# " + "".join(filter(str.isprintable, " ".join(note.split()))) for note in notes]
    head = [f"format = {MIX_FORMAT}", f'game = "{player.game.name}"', "", f"[{TABLE}]"]
    lines = [f"{json.dumps(name, ensure_ascii=False)} = {weight:.6g}" for name, weight in weights]
    return "\n".join([*comments, *head, *lines, ""])


def _from_folder(member: Player, folder: str | os.PathLike[str]) -> str:
    in_a_file = _FILE.fullmatch(name := name_in_mix(member))
    if callable(member.strategy) and not in_a_file:  # Only a user's strategy is also a function.
        raise InputError(f"A file cannot name {name}. Put it in a .py file, and mix mine.py:{name} instead.")
    if not in_a_file or name.startswith("~") or os.path.isabs(name):
        return name
    return Path(os.path.relpath(name, Path(folder))).as_posix()


def _holds_a_mix(path: Path) -> bool:
    try:
        return TABLE in parse_strategy_file(text.read_text(path))
    except InputError:
        return False


MIX_FILE = FileKind("mix file", _holds_a_mix)


def check_mix_path(path: str | os.PathLike[str]) -> Path:
    """Refuse now a path that `write_mix` would refuse."""
    if Path(path).suffix.lower() != ".toml":
        raise InputError(f"The name of a mix file ends in .toml, unlike {quoted(os.fspath(path))}.")
    return check_writable(path, MIX_FILE)


def write_mix(player: Player, path: str | os.PathLike[str], notes: Sequence[str] = ()) -> None:
    """Save a mix as a TOML file, whose name is then a strategy."""
    target = check_mix_path(path)
    write_file(target, mix_text(player, notes, target.parent), MIX_FILE)
