"""The position that the Advisor tab shows. It is kept in the address, as text that could have been typed."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from lab.advice.describing import (
    BETWEEN_RIVALS,
    GONE,
    TOOK_TOP,
    describe,
    earliest_turn,
    read_cards,
    spell_cards,
)
from lab.advice.game_advice import positions_of
from lab.advice.links import MOST_LISTED, parameter, read_seen
from lab.dashboard import address
from lab.dashboard.address import Setting
from lab.play.screen.presenter import shape
from sim.core.errors import InputError
from sim.core.moves import TURN_LIMIT
from sim.games.registry import game_of
from sim.play.log import Log
from sim.rules import Rules

_RIVAL_EXAMPLES = (
    "5H 6H ? 5D ? 9C",
    "7H 8H ? 7D ? AC",
    "JH 10H ? JD ? KC",
    "6C 3H ? 6D ? AD",
    "8C 4H ? 8D ? AS",
)
_NUMBERED_EXAMPLES = ("5 6 ? 1 5", "7 8 ? 3 7", "11 10 ? 4 0", "6 3 ? 12 6", "8 4 ? 1 10")
_LISTS = ("took", "threw")
_OWN_LISTS = ("i_took", "i_threw")
_LONGEST = 600  # of the text for one place, or for a list of all rivals together


@dataclass(frozen=True)
class Row:
    """Places for `size` cards, or a list of any length. Rivals are numbered from the player's left."""

    kind: str
    label: str
    size: int | None
    rival: int = 0
    example: str = ""

    @property
    def name(self) -> str:
        return f"{self.kind}{self.rival or ''}"


class Position:
    def __init__(self, rules: Rules, players: int) -> None:
        self.rules, self.players, self._game = rules, players, positions_of(rules)
        self._rivals = range(1, players)
        self._may_knock = "knock" in game_of(rules).verbs
        self._columns_leave = GONE in self._game.blanks
        self._rows = self._list_rows()
        self._texts = {row.name: self._text(row) for row in self._rows}
        self._last_turn = TURN_LIMIT + players - 1
        number = address.whole_number(parameter(rules, "turn"), 1, 1, self._last_turn)
        self._turn: Setting[int | None] = Setting(number.name, None, number.parse)
        """With none, the turn follows from the cards."""
        self._knocked = address.whole_number("knocked", 0, 0, players - 1)
        self._tossed = address.one_of("tossed", [False, True])
        self.knocked = self._may_knock and self._knocked.read()
        self.tossed = self._game.flips_after_toss and self._tossed.read()

    def _list_rows(self) -> list[Row]:
        size, face_up = self.rules.hand_size, game_of(self.rules).face_up
        top, layouts = ("4", _NUMBERED_EXAMPLES) if self.rules.deck.numbered else ("4S", _RIVAL_EXAMPLES)
        rows = [
            Row("hand", "Your layout" if self._game.blanks else "Your hand", size, 0, self._game.example),
            Row("top", "Top discard", 1, 0, top),
            Row("drawn", "You drew", 1),
        ]
        for rival in self._rivals:
            who = "Rival" if self.players == 2 else f"Rival {rival}"
            if face_up:
                example = " ".join([*layouts[rival - 1].split(), *"?" * size][:size])
                rows.append(Row("rival", f"{who}'s layout", size, rival, example))
            else:
                rows += [Row(verb, f"{who} {verb}", None, rival) for verb in _LISTS]
        own = [Row(kind, f"You {verb} earlier", None) for kind, verb in zip(_OWN_LISTS, _LISTS, strict=True)]
        return rows + ([Row("discards", "Under the top discard", None)] if face_up else own)

    def _setting(self, row: Row) -> Setting[str]:
        """All rivals share one for what they took, and one for what they threw."""
        return Setting(parameter(self.rules, row.name if row.size else row.kind), row.example, str)

    def _text(self, row: Row) -> str:
        text = self._setting(row).read()
        by_rival = [""] * self.players + text.split(BETWEEN_RIVALS)
        return text if row.size or not row.rival else by_rival[row.rival - self.players]

    def _joined(self, row: Row) -> str:
        """The text of the row's setting."""
        if row.size or not row.rival:
            return self._texts[row.name]
        lists = [self._texts[f"{row.kind}{rival}"] for rival in self._rivals]
        return BETWEEN_RIVALS.join(lists) if any(lists) else ""

    def _cards(self, row: Row) -> list[str] | None:
        """None if the text cannot be read."""
        if row.kind == "drawn" and self._texts[row.name].lower() == TOOK_TOP:
            row = self._rows[1]
        with suppress(InputError):
            blanks = "?-" if row.kind.endswith("took") else "?" + GONE * self._columns_leave
            return spell_cards(read_cards(self.rules, self._texts[row.name], row.label, blanks)).split()
        return None

    def change(self, edits: Mapping[str, object]) -> None:
        """Write the page's edits to the address: a text for any row, and `turn`, `knocked` or `tossed`."""
        address.leave_the_link()
        address.forget("seen")
        address.forget("before")
        for row in self._rows:
            if isinstance(text := edits.get(row.name), str):
                self._texts[row.name] = text.replace(BETWEEN_RIVALS, " ").strip()[: self._longest(row)]
                self._setting(row).write(self._joined(row))
        turn, knocked = edits.get("turn", self._turn.read()), edits.get("knocked")
        if isinstance(turn, int):
            self._turn.write(min(max(int(turn), 1), self._last_turn))
        else:
            self._turn.write(None)
        if isinstance(knocked, int) and 0 <= knocked < self.players:
            self._knocked.write(knocked)
        if "tossed" in edits:
            self._tossed.write(edits["tossed"] is True)

    def _longest(self, row: Row) -> int:
        """The characters that a row may have, so that its setting fits in the address."""
        return _LONGEST // (1 if row.size or not row.rival else len(self._rivals)) - 1

    def _most(self, row: Row) -> int:
        """The cards that a row may have."""
        return row.size or (
            self.rules.deck_size if row.kind == "discards" else MOST_LISTED // len(self._rivals)
        )

    @cached_property
    def _laid_out(self) -> dict[str, Any]:
        """All but the turn, by the names of the address."""
        found: dict[str, Any] = {row.name if row.size else row.kind: self._joined(row) for row in self._rows}
        found |= {"knocked": self.knocked, "tossed": self.tossed}
        return {name: value for name, value in found.items() if value or name in ("hand", "top")}

    @cached_property
    def _cards_described(self) -> dict[str, Any]:
        found = dict(self._laid_out)
        if game_of(self.rules).face_up:
            found["rivals"] = tuple(found.pop(f"rival{rival}", "") for rival in self._rivals)
        return found

    @cached_property
    def _earliest_turn(self) -> int:
        return earliest_turn(self.rules, self.players, **self._cards_described)

    @cached_property
    def described(self) -> dict[str, Any]:
        """The position as `advise` takes it."""
        return self._cards_described | {"turn": self._turn.read() or self._earliest_turn}

    @property
    def from_a_game(self) -> bool:
        return "seen" in address.parameters()

    @cached_property
    def recorded(self) -> Log | None:
        """The round that the link came from, while the table is still the same."""
        laid_out = self._laid_out | {"turn": self.described["turn"]}
        seen, before = (address.parameters().get(name, "") for name in ("seen", "before"))
        return read_seen(seen, before, self.rules, self.players, laid_out)

    def log(self) -> Log:
        return self.recorded or describe(self.rules, players=self.players, **self.described)

    def missing(self) -> str | None:
        """What to ask for, while a place that needs a card has none."""
        for row in () if self.recorded else self._rows:
            needed = {"top": 1, "hand": self._game.seen_at_start, "rival": self._game.seen_at_start}
            cards = self._cards(row)
            if cards is not None and len(cards) - cards.count("?") < needed.get(row.kind, 0):
                return self._request(row)
        return None

    def _request(self, row: Row) -> str:
        if row.kind == "top":
            return "Now choose the top discard."
        if row.rival:
            return f"Now lay out the face-up cards of {'the ' * (self.players == 2)}{row.label.lower()}."
        if self._game.blanks:
            return "Lay out your cards that you have seen, each in its slot."
        return f"Lay out the {row.size} cards of your hand."

    def screen(self) -> dict[str, Any]:
        rows = [
            asdict(row)
            | {"name": row.name, "text": self._texts[row.name], "cards": self._cards(row)}
            | {"longest": self._longest(row), "most": self._most(row)}
            for row in self._rows
        ]
        deck = self.rules.deck
        ranks = [name for name, copies in zip(deck.rank_names, deck.rank_copies, strict=True) if copies]
        return {
            "game": self.rules.game,
            "shape": shape(self.rules),
            "numbers": ranks if deck.numbered else None,
            "columns_leave": self._columns_leave,
            "players": self.players,
            "decks": self.rules.decks,
            "jokers": self.rules.jokers,
            "slots": bool(self._game.blanks),
            "first_known": [card != "?" for card in self._game.example.split()].index(True),
            "rows": rows,
            "turn": self.described["turn"],
            "turn_set": self._turn.read() is not None,
            "last_turn": self._last_turn,
            "knocked": self.knocked if self._may_knock else None,
            "tossed": self.tossed if self._game.flips_after_toss else None,
            "recorded": self.recorded is not None,
        }
