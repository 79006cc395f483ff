"""A rule set: a preset with any options changed, checked and frozen. Each game has its own class."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, ClassVar, Self

from sim.core.cards import RANK_NAMES
from sim.core.decks import Deck, Packs
from sim.core.errors import InputError, quoted, unknown
from sim.core.moves import TOSS
from sim.formats import parsing
from sim.games.options import Answer, Option

MIN_PLAYERS = 2
_packs = cache(Packs)


@dataclass(frozen=True)
class Preset:
    description: str
    changes: Mapping[str, Any] = field(default_factory=dict)
    """To the defaults of the game's rules class."""
    follows: str = ""
    """The boxed game whose rules it has, if any."""


@dataclass(frozen=True, repr=False)
class Rules(ABC):
    """Make one with `load_rules`. A game's class declares each of its `options` as a field."""

    preset: str
    decks: int = 1
    jokers: int = 0
    target: int = 0
    """The total that ends a match, or 0."""

    game: ClassVar[str]
    """The game's name, which is also that of its first preset."""
    game_title: ClassVar[str]
    declared: ClassVar[dict[str, Option]] = {}
    """The options of all games that share the class. One that a game lacks keeps its default."""
    options: ClassVar[dict[str, Option]]
    presets: ClassVar[dict[str, Preset]]
    hand_size: ClassVar[int]
    max_players: ClassVar[int]
    cost_unit: ClassVar[str]

    def __init_subclass__(cls) -> None:
        own = {name: replace(one, name=name) for name, one in vars(cls).items() if isinstance(one, Option)}
        for name, option in own.items():
            setattr(cls, name, option.default)
        cls.declared = cls.declared | own

        def has(part: Option | Answer) -> bool:
            return not part.games or getattr(cls, "game", None) in part.games

        cls.options = {
            name: replace(option, answers={value: one for value, one in option.answers.items() if has(one)})
            for name, option in cls.declared.items()
            if has(option)
        }

    @property
    @abstractmethod
    def score_range(self) -> tuple[int, int]:
        """Bounds on a round's score, in whole points."""

    @property
    def cost_range(self) -> tuple[int, int]:
        """Bounds on what a round costs a player."""
        return self.score_range

    @property
    def starting_standing(self) -> int:
        """Each player's lives, or total, at the start of a match."""
        return 0

    @property
    def standing_range(self) -> tuple[int, int]:
        """What a player who is still in can have before a round."""
        return -10_000, 10_000

    @property
    @abstractmethod
    def rounds_in_match(self) -> int:
        """The most that there can be; 0 where a match goes on until one player is left."""

    @property
    def set_rounds(self) -> int:
        """How many rounds a match has, or 0 where the play decides that."""
        return 0 if self.target else self.rounds_in_match

    def rounds_after(self, number: int) -> int:
        """The most rounds that can follow the one with this number, from 0."""
        return max(self.rounds_in_match - number - 1, 0)

    @property
    def finisher_leads(self) -> bool:
        """Whether whoever ends a round leads the next one."""
        return False

    @property
    def move_count(self) -> int:
        """Moves are numbered below this. In Golf the last one tosses or passes."""
        return max(self.hand_size, TOSS) + 1

    def slots_leaving(self, face_up: Sequence[int], slot: int) -> Sequence[int]:
        """Those whose cards go on the pile once this slot is filled or turned. Other cards are NO_CARD."""
        return ()

    @property
    def keeping_columns(self) -> Self:
        """These rules, but that no slots ever leave."""
        return self

    def allowed_bar(self, score: int) -> int:
        """The score nearest to this one on which a player may end a round."""
        return score

    @property
    def reshuffles(self) -> bool:
        """Whether an empty stock is made anew from the pile."""
        return True

    @property
    def need_full_state(self) -> bool:
        return any(one.costly and getattr(self, name) != one.default for name, one in self.options.items())

    @property
    def deck(self) -> Deck:
        return _packs(self.decks, self.jokers)

    @property
    def deck_size(self) -> int:
        return self.deck.size

    @abstractmethod
    def score(self, cards: Sequence[int]) -> float:
        """What a whole hand scores."""

    def numbers(self) -> dict[str, Any]:
        """What kernels know of the rules: each option's numbers, and any that a game works out from them."""
        numbers: dict[str, Any] = {}
        for name, option in self.declared.items():
            numbers |= option.numbers(getattr(self, name))
        return numbers

    @classmethod
    @cache
    def of_preset(cls, name: str) -> Self:
        return cls(name).with_options(cls.presets[name].changes)

    def with_options(self, options: Mapping[str, Any]) -> Self:
        """These rules with options changed, as a file or a flag spells them."""
        rules = self
        for key, value in parsing.mapping(options, "options").items():
            name, dot, rank = key.partition(".")
            if dot and name in self.options and self.options[name].kind == "points":
                key, value = name, {rank: value}
            if key not in self.options:
                raise unknown("option", key, self.options)
            rules = replace(rules, **{key: self.options[key].read(value, getattr(rules, key))})
        if clash := rules.clash():
            raise InputError(clash)
        return rules

    def clash(self) -> str | None:
        """Says so if two of its options cannot be combined."""
        return None

    def check_players(self, players: object) -> int:
        """The number of players as an int, if a table of this game seats that many."""
        count = parsing.number(players)
        if not isinstance(count, int) or not MIN_PLAYERS <= count <= self.max_players:
            raise InputError(
                f"{self.preset} is for {MIN_PLAYERS} to {self.max_players} players, not {quoted(players)}."
            )
        if count > self.most_players:
            raise InputError(
                f"A deck of {self.deck_size} cards is too small for {count} players with {self.hand_size} "
                f"cards each. Play with two decks, or with at most {self.most_players} players."
            )
        return count

    @property
    def most_players(self) -> int:
        """The game's `max_players`, or as many as leave this deck a card each for the pile and the stock."""
        return min(self.max_players, (self.deck_size - 2) // self.hand_size)

    def spelled(self, name: str) -> Any:
        """An option's value as a rule file would give it."""
        value = getattr(self, name)
        if name == "points":
            return dict(zip(RANK_NAMES, value, strict=True))
        return "off" if value is None else value

    def changes(self) -> dict[str, Any]:
        """The options that differ from the preset, as a rule file would give them."""
        preset = self.of_preset(self.preset)
        changed = {
            name: self.spelled(name) for name in self.options if self.spelled(name) != preset.spelled(name)
        }
        if "points" in changed:
            usual = preset.spelled("points")
            changed["points"] = {rank: now for rank, now in changed["points"].items() if now != usual[rank]}
        return changed

    def settings(self) -> list[str]:
        """The changes as `--set` takes them."""
        changed = self.changes()
        by_rank = [f"points.{rank}={amount}" for rank, amount in changed.pop("points", {}).items()]
        return by_rank + [f"{name}={str(value).lower()}" for name, value in changed.items()]

    def arguments(self) -> list[str]:
        """The words that name these rules on a command line."""
        return [self.preset, *(word for setting in self.settings() for word in ("--set", setting))]

    @property
    def description(self) -> str:
        """Of the preset."""
        return self.presets[self.preset].description

    @property
    def title(self) -> str:
        variant = self.preset.partition("-")[2]
        return self.game_title + (f", {variant}" if variant else "")

    def to_json(self) -> str | dict[str, Any]:
        """The preset's name, or an object with the preset and the changed options, for `load_rules`.

        So a new option leaves the JSON of stored rules as it is, and with it the check sums of links.
        """
        changed = self.changes()
        return {"preset": self.preset, **changed} if changed else self.preset

    def __str__(self) -> str:
        return f"{self.preset} ({', '.join(self.settings())})" if self.changes() else self.preset

    def __repr__(self) -> str:
        return f"load_rules({self.to_json()!r})"
