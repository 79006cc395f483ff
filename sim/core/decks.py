"""Which cards a table plays with: packs of 52 with some jokers, or a deck of numbered cards."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import ClassVar

from sim.core.amounts import DASH, listed
from sim.core.cards import JOKER, NUMBERED, NUMBERS, RANK_NAMES, card_name, parse_card, parse_cards
from sim.core.errors import InputError, quoted


class Deck(ABC):
    """A *face* is a card's number, with every joker as JOKER."""

    numbered: ClassVar[bool]
    rank_names: ClassVar[tuple[str, ...]]
    last_face: ClassVar[int]

    def __init__(self, copies: Mapping[int, int]) -> None:
        self.copies = tuple(copies.get(face, 0) for face in range(self.last_face + 1))
        """By face."""
        self.size = sum(self.copies)
        by_rank = Counter(map(self.rank_of, Counter(copies).elements()))
        self.rank_copies = tuple(by_rank[rank] for rank in range(len(self.rank_names)))

    @property
    def faces(self) -> list[int]:
        """That of each card in the deck."""
        return [face for face, copies in enumerate(self.copies) for _ in range(copies)]

    @staticmethod
    def rank_of(card: int) -> int:
        """NO_CARD and EMPTY stay as they are."""
        return card if card < 0 else card - NUMBERED if card >= NUMBERED else card >> 2

    def read(self, cards: str | Iterable[str]) -> list[int]:
        """Cards as people type them in a row, or a list of names."""
        return self._read_text(cards) if isinstance(cards, str) else list(map(self.read_one, cards))

    @abstractmethod
    def _read_text(self, text: str) -> list[int]: ...

    @abstractmethod
    def read_one(self, name: str) -> int: ...

    @abstractmethod
    def check(self, cards: Iterable[int]) -> list[int]:
        """Refuse cards that it cannot hold all at once. Returns them, with the jokers numbered from JOKER."""


class Packs(Deck):
    numbered, rank_names, last_face = False, RANK_NAMES, JOKER

    def __init__(self, packs: int, jokers: int) -> None:
        super().__init__(dict.fromkeys(range(JOKER), packs) | {JOKER: jokers})
        self._packs, self._jokers = packs, jokers

    def _read_text(self, text: str) -> list[int]:
        return parse_cards(text)

    def read_one(self, name: str) -> int:
        return parse_card(name)

    def check(self, cards: Iterable[int]) -> list[int]:
        checked: list[int] = []
        next_joker, jokers = JOKER, self._jokers
        for card in cards:
            if card >= JOKER:
                if next_joker == JOKER + jokers:
                    deck = {0: "no jokers", 1: "only one joker"}.get(jokers, f"only {jokers} jokers")
                    raise InputError(f"Too many jokers: under these rules the deck has {deck}.")
                card, next_joker = next_joker, next_joker + 1
            elif checked.count(card) == self._packs:
                once = "is repeated, but the deck has only one"
                fault = once if self._packs == 1 else "comes three times in two decks"
                raise InputError(f"{card_name(card)} {fault}. Change one of them.")
            checked.append(card)
        return checked


class NumberedDeck(Deck):
    numbered, rank_names, last_face = True, tuple(map(str, NUMBERS)), NUMBERED + len(NUMBERS) - 1

    def __init__(self, by_number: Mapping[int, int]) -> None:
        self._by_name = {str(number): NUMBERED + NUMBERS.index(number) for number in sorted(by_number)}
        super().__init__({self._by_name[str(number)]: copies for number, copies in by_number.items()})

    def _read_text(self, text: str) -> list[int]:
        return list(map(self.read_one, re.findall(r"[^\s,;/|]+", text)))

    def read_one(self, name: str) -> int:
        plain = DASH.sub("-", unicodedata.normalize("NFKC", str(name))).strip().removeprefix("+")
        if plain not in self._by_name:
            minus = [each for each in self._by_name if each.startswith("-")]
            numbers = listed([*minus, f"0 to {list(self._by_name)[-1]}"])
            raise InputError(
                f"{quoted(name)} is not a card of this deck, whose cards are the numbers {numbers}."
            )
        return self._by_name[plain]

    def check(self, cards: Iterable[int]) -> list[int]:
        cards = list(cards)
        for card, count in Counter(cards).items():
            if count > self.copies[card]:
                raise InputError(
                    f"The card {card_name(card)} comes {count} times, but the deck has only "
                    f"{self.copies[card]}. Change one of them."
                )
        return cards
