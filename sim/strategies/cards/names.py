"""A name that holds a whole card, such as `card:AQRzY2F0...`. It fits in a link, and opens no file.

Its bytes are the format, the game's name after its length, the lists, and a checksum. A list is its place in
the language and its count of cases. A case is its preference and its count of conditions in one byte, and a
condition is the fact's place, flags for the ends that are not the fact's own, and those ends.
"""

import base64
import re
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import Any

from sim.core.errors import InputError, quoted
from sim.formats.parsing import check_format
from sim.games.registry import GAMES
from sim.strategies.cards.card import FORMAT, PREFER, Card, Span, language_of

PREFIX = "card:"
HAS_LOW, HAS_HIGH = 0x40, 0x80
CONDITION_BITS = 5
NUMBERS = re.compile(r"\s*(\w+\s*=\s*)?[-+]?\d+\s*(,.*)?", re.DOTALL)
"""What followed `card:` up to release 0.1.0."""


def _checksum(data: bytes) -> bytes:
    return (zlib.crc32(data) & 0xFFFF).to_bytes(2)


def name_of(card: Card) -> str:
    language, numbers = card.language, [FORMAT, len(card.game), *card.game.encode()]
    for name, cases in card.lists:
        kind = language.lists[name]
        numbers += [list(language.lists).index(name), len(cases)]
        for case in cases:
            preference = list(kind.preferences or ()).index(case.prefer) if case.prefer else 0
            numbers.append(preference << CONDITION_BITS | len(case.conditions))
            for word, span in case.conditions:
                fact = kind.sources[word].fact
                ends = {HAS_LOW: span.low} if span.low != fact.low else {}
                ends |= {HAS_HIGH: span.high} if span.high != fact.high else {}
                numbers.append(language.fact_names.index(word) + sum(ends))
                numbers += [int(end * fact.parts) & 0xFF for end in ends.values()]
    data = bytes(numbers)
    return PREFIX + base64.urlsafe_b64encode(data + _checksum(data)).decode().rstrip("=")


def _signed(numbers: Iterator[int]) -> int:
    return (next(numbers) ^ 0x80) - 0x80


def _unpacked(numbers: Iterator[int]) -> Card:
    game = GAMES[bytes(islice(numbers, next(numbers))).decode()].name
    language, lists = language_of(game), dict[str, list[dict[str, Any]]]()
    for place in numbers:
        name, kind = list(language.lists.items())[place]
        lists[name] = [{} for _ in range(next(numbers))]
        for case in lists[name]:
            preference, count = divmod(next(numbers), 1 << CONDITION_BITS)
            if kind.preferences:
                case[PREFER] = list(kind.preferences)[preference]
            for _ in range(count):
                flags = next(numbers)
                word = language.fact_names[flags % HAS_LOW]
                fact = kind.sources[word].fact
                low = _signed(numbers) / fact.parts if flags & HAS_LOW else fact.low
                case[word] = Span(low, _signed(numbers) / fact.parts if flags & HAS_HIGH else fact.high)
    return Card(game).with_lists(lists)


def card_named(name: str) -> Card:
    code = name.strip().removeprefix(PREFIX).strip()
    if NUMBERS.fullmatch(code):
        raise InputError(
            "A card is now a file, and no longer card: with numbers. `knocklab card RULES --out FILE.toml` "
            "writes the lab's card to edit. Add `--try card:NUMBERS` for the card that those stood for."
        )
    damaged = InputError(f"{quoted(PREFIX + code)} is not the whole name of a card. Copy it again.")
    try:
        data = base64.urlsafe_b64decode(code + "==")
    except ValueError:
        raise damaged from None
    if len(data) < 3 or _checksum(data[:-2]) != data[-2:]:
        raise damaged
    check_format(data[0], FORMAT, "card")
    try:
        return _unpacked(iter(data[1:-2]))
    except (LookupError, StopIteration, ValueError):
        raise damaged from None
