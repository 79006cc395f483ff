"""A card's TOML file."""

import json
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from sim.core.errors import InputError
from sim.core.files import FileKind
from sim.formats import parsing
from sim.formats.text import decode, located, parse_toml, read_text
from sim.strategies.cards.card import FORMAT, PREFER, Card, CardError

# A comment, a header such as [[knock]], a key with its equals sign, a quoted value, or a bracket.
_TOKEN = re.compile(
    r"""#.*|^[^\S\n]*+\[\[?(?P<header>[\w -]++)\]|["']?(?P<key>\w[\w -]{0,40}+)["']?[^\S\n]*+=|"""
    r""""[^"\n]*+"|(?P<bracket>[\[\]{}])""",
    re.MULTILINE,
)


def _places(text: str) -> Iterator[tuple[tuple[str | int, ...], int]]:
    """Each list, case and condition, and where it starts, since the TOML reader keeps no positions."""
    name, depth, under_header, seen = "", 0, False, dict[str, int]()
    for token in _TOKEN.finditer(text):
        if token["header"] or (token["key"] and not (depth or under_header)):
            name, under_header = parsing.key_name(token["header"] or token["key"]), bool(token["header"])
            yield (name,), token.start()
        elif token["key"]:
            yield (name, seen.get(name, 0), parsing.key_name(token["key"])), token.start()
        if token["header"] or token["bracket"] == "{":
            seen[name] = seen.get(name, -1) + 1
            yield (name, seen[name]), token.start()
        if token["bracket"]:
            depth += 1 if token["bracket"] in "[{" else -1


def _line_of(text: str, place: Sequence[str | int]) -> int:
    starts = dict(reversed(list(_places(text))))
    found = (starts.get(tuple(place[:length])) for length in range(len(place), 0, -1))
    return text.count("\n", 0, next((start for start in found if start is not None), 0)) + 1


def parse_card(data: bytes | str) -> Card:
    """The card in a file's contents. An error names the line."""
    stored = parse_toml(data)
    try:
        return Card.from_json(stored)
    except CardError as error:
        raise InputError(f"line {_line_of(decode(data), error.place)}: {error}") from None


def load_card(path: str | os.PathLike[str]) -> Card:
    text = read_text(path)
    with located(os.fspath(path)):
        return parse_card(text)


def _is_unedited(path: Path) -> bool:
    """Only the first line says that Knock Lab wrote it, with a checksum of the rest."""
    try:
        text = read_text(path)
    except InputError:
        return False
    return text == _signed(text.partition("\n")[2])


def _signed(text: str) -> str:
    checksum = f"{zlib.crc32(text.encode()):08x}"
    return f"# A Knock Lab rule card. Once you edit it, no command will write over it. ({checksum})\n{text}"


CARD_FILE = FileKind("card file that nobody has edited", _is_unedited)


def _glossary(card: Card) -> list[str]:
    """What each list's cases may ask about. Lists that share a word say it once."""
    lists_by_word: dict[tuple[str, str], list[str]] = {}
    for name, kind in card.language.lists.items():
        words = [(word, source.fact.meaning) for word, source in kind.sources.items()]
        words += [(f'{PREFER} = "{word}"', meaning) for word, meaning in (kind.preferences or {}).items()]
        for entry in words:
            lists_by_word.setdefault(entry, []).append(name)
    lines: dict[str, list[str]] = {}
    for (word, meaning), names in lists_by_word.items():
        lines.setdefault(", ".join(names), []).append(f"#   {word}: {meaning}")
    return [line for names, own in lines.items() for line in (f"# In {names}:", *own)]


def card_toml(card: Card) -> str:
    """A file that reads back as this card, with comments that say how to edit it."""
    lines = [
        "# A case fits if all its conditions hold, and an empty list means never.",
        '# A condition is a number, a range such as "2-8", "5+" or "5 or less", or else true or false.',
        f"format = {FORMAT}",
        f'game = "{card.game}"',
    ]
    for name, _ in card.lists:
        cases = [
            ", ".join(f"{key} = {json.dumps(value)}" for key, value in case.items())
            for case in card.cases(name)
        ]
        rows = "".join(f"  {{ {case} }},\n" for case in cases)
        lines += [
            "",
            f"# {card.language.lists[name].meaning}",
            f"{name} = [\n{rows}]" if rows else f"{name} = []",
        ]
    return _signed("\n".join([*lines, "", *_glossary(card), ""]))
