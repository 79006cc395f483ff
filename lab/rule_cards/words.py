"""A card in a player's words, made from the same cases that the kernel plays."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from lab.per_game import module_for
from lab.rule_cards.knock_table import Column, KnockTable, Ranges, in_table
from lab.rule_cards.phrases import Clause, all_of, amount, if_any, joined
from sim.core.errors import InputError
from sim.core.moves import Move
from sim.games.registry import game_of
from sim.games.turns_and_rivals import own_turns
from sim.play.round import Round
from sim.play.words import capital
from sim.rules import Rules
from sim.strategies.cards.card import Card, Case, Span
from sim.strategies.cards.player import card_player

EXAMPLE_DEALS, EXAMPLE_TURNS = 12, 10
_FIRST_TURNS = {1: "your first turn", 2: "your first two turns", 3: "your first three turns"}


def card_words(card: Card, rules: Rules, players: int) -> "CardWords":
    found: CardWords = module_for("card_words", rules, "rule card").Words(card, rules, players)
    return found


class CardWords(ABC):
    """Conditions that always hold at this table go unsaid, and so do cases that never can."""

    heading: str
    clue_name: str
    """The fact that a map's `clue` is about."""
    first_turn = 1
    """The first on which a player can end the round."""
    most_turns = 12
    """On a map. Later ones come too seldom to tell apart."""

    def __init__(self, card: Card, rules: Rules, players: int) -> None:
        self.rule_set, self.players, self.verb = rules, players, game_of(rules).end_verb
        self.player = card_player(card, rules)
        self.card, self.language = self.player.card, card.language
        self.rival, self.next = ("a rival", "the next player") if players > 2 else ("your rival",) * 2

    @abstractmethod
    def ranges(self, name: str) -> Ranges:
        """What the facts of one list can be at this table, where that is less than the language allows."""

    @abstractmethod
    def clause(self, name: str, fact: str, span: Span) -> Clause:
        """One condition of a case in the list `name`."""

    @abstractmethod
    def column_words(self, columns: Sequence[Column]) -> tuple[str, tuple[str, ...]]:
        """What tells the table's columns apart, and the head of each."""

    @property
    @abstractmethod
    def rules(self) -> list[str]: ...

    @property
    @abstractmethod
    def notes(self) -> list[str]:
        """How to read the table and the rules. They decide nothing but ties."""

    @abstractmethod
    def threshold(self, limit: int) -> str:
        """The rule that `threshold` plays by."""

    @abstractmethod
    def scene(self, position: Round) -> str:
        """What the player to move sees, for an example."""

    @abstractmethod
    def reason(self, position: Round, move: Move) -> str:
        """The card's move as an instruction, and the rule behind it."""

    @property
    def last_turn(self) -> int:
        """The last that a map shows. It stands for all later turns too."""
        from lab.advice.game_advice import knocks_of  # which takes longer to import than a card to show

        return min(knocks_of(self.rule_set).last_turn, self.most_turns)

    def possible(self, name: str, fact: str) -> Span:
        whole = self.language.lists[name].sources[fact].fact
        return self.ranges(name).get(fact, Span(whole.low, whole.high))

    def amount(self, name: str, fact: str, span: Span, less: str = "less") -> str:
        return amount(span, self.possible(name, fact), less=less)

    def cases(self, name: str) -> list[Case]:
        """Those of a list that can fit at this table, with the conditions that can fail."""
        found = []
        for case in self.card[name]:
            spans = [(fact, span, self.possible(name, fact)) for fact, span in case.conditions]
            if all(span.low <= can.high and can.low <= span.high for _, span, can in spans):
                said = [
                    (fact, span) for fact, span, can in spans if span.low > can.low or span.high < can.high
                ]
                found.append(Case(tuple(said), case.prefer))
        return list(dict.fromkeys(found))

    def clauses(self, name: str, case: Case) -> list[Clause]:
        return [self.clause(name, fact, span) for fact, span in case.conditions]

    def if_any(self, name: str, cases: Sequence[Case]) -> str:
        return if_any([self.clauses(name, case) for case in cases])

    def case_words(self, name: str, given: Mapping[str, Any] | Case) -> str:
        """One case by itself, such as "the top discard is an ace"."""
        (case,) = self.card.with_cases(name, [given])[name]
        return all_of(clauses) if (clauses := self.clauses(name, case)) else "always"

    def turn_clause(self, span: Span) -> Clause:
        turns = (
            self.amount("knock", "turn", span).replace("or more", "or later").replace("or less", "or earlier")
        )
        return Clause("you", f"are on your turn {turns}")

    @cached_property
    def table(self) -> KnockTable:
        return KnockTable.of(self.card, self.ranges("knock"))

    @cached_property
    def columns(self) -> list[Column]:
        return list(self.table.columns())

    @cached_property
    def rows(self) -> dict[Span, list[tuple[Span, ...]]]:
        """For each run of turns, the bands of scores in each column."""
        return self.table.rows(list(self.table.columns().values()))

    @property
    def clue(self) -> str:
        return self.column_words(self.columns)[0]

    @property
    def steps(self) -> tuple[str, ...]:
        return self.column_words(self.columns)[1]

    def band_words(self, bands: Sequence[Span], between: str = " to ") -> str:
        score = self.language.score_name
        possible = self.possible("knock", score)
        if self.rule_set.allowed_bar(0):  # The least score that may knock is worth saying.
            bands = [Span(max(band.low, possible.low), band.high) for band in bands]
            possible = Span(0, possible.high)
        if bands and bands[0].low <= possible.low and bands[0].high >= possible.high:
            return f"any {score}"
        return joined([amount(band, possible, between) for band in bands], "and") or "never"

    def _is_endless(self, turns: Span) -> bool:
        return turns.high >= self.possible("knock", "turn").high

    def turn_words(self, turns: Span) -> str:
        if self._is_endless(turns):
            return "Any turn" if turns.low == 1 else f"Turn {turns.low} on"
        return f"Turn {turns.low}" if turns.low == turns.high else f"Turns {turns.low}–{turns.high}"

    @property
    def bars(self) -> dict[str, list[str]]:
        """A row for each span of one's own turns, with a cell for each of the `steps`."""
        return {
            self.turn_words(turns): [self.band_words(bands, "–") for bands in cells]
            for turns, cells in self.rows.items()
        }

    @property
    def beyond_table(self) -> list[Case]:
        """The cases of `knock` that no table can hold."""
        return [case for case in self.cases("knock") if not in_table(case, self.language)]

    def knock_rules(self, opening: str) -> list[str]:
        """`opening` says to go by the table."""
        waits, beyond = self.cases("wait"), self.if_any("knock", self.beyond_table)
        if Case(()) in waits or not (self.table.squares.any() or beyond):
            return [f"Never {self.verb}{' first' * (game_of(self.rule_set).face_up)}."]
        knocking = f"{opening}, or{beyond}." if beyond else f"{opening}."
        return [knocking, *[f"But do not {self.verb}{self.if_any('wait', waits)}."] * bool(waits)]

    @property
    def headline(self) -> str:
        """The start of the table's first column, or of that for the least lead."""
        columns = list(self.table.columns().items())
        by_lead = "lead" in dict(columns[0][0])
        (column, grid), *others = columns[::-1] if by_lead else columns
        rows = [(turns, bands) for turns, (bands,) in self.table.rows([grid]).items()]
        if not (knocking := [place for place, (_, bands) in enumerate(rows) if bands]):
            when = f"while {all_of(self.clauses('knock', Case(column)))}, " if others else ""
            never = f"{self.verb} only as the rules say" if self.beyond_table else f"never {self.verb}"
            return capital(f"{when}{never}.")
        (turns, bands), later = rows[knocking[0]], [bands for _, bands in rows[knocking[0] + 1 :]]
        found = f"{capital(self.verb)} with {self.band_words(bands)}{self._on_turns(turns)}"
        if len(later) == 1:
            found += f", and {'with ' * bool(later[0])}{self.band_words(later[0])} after that"
        elif later:
            found += (
                f", and {'only with better' if self._asks_more(bands, later) else 'with other'} hands later"
            )
        if by_lead:
            return f"{found}. The card has other counts for when you are well ahead."
        return f"{found}." + " The card has the exceptions." * bool(others or self.cases("wait"))

    def _on_turns(self, turns: Span) -> str:
        if turns.low > 1:
            return f" {'from' if self._is_endless(turns) else 'on'} your {self.turn_words(turns).lower()}"
        first = _FIRST_TURNS.get(int(turns.high), f"your turns 1 to {turns.high}")
        return "" if self._is_endless(turns) else f" on {first}"

    def _asks_more(self, bands: Sequence[Span], later: Sequence[Sequence[Span]]) -> bool:
        if game_of(self.rule_set).high_scores_win:
            return all(row[0].low > bands[0].low for row in later if row)
        return all(row[-1].high < bands[-1].high for row in later if row)

    def move(self, position: Round) -> Move:
        """The card's move, in the words of a record."""
        if position.rules.game != self.card.game:
            raise InputError(f"This card is for {self.card.game}, not {position.rules.game}.")
        return self.player.move(position)

    def says(self, position: Round) -> str:
        """What the card tells the player to move, and why."""
        return self.reason(position, self.move(position))

    def facts(self, position: Round, name: str, option: int = 0) -> dict[str, float]:
        """As the cases of one list see them, for one of its slots."""
        sheet, _ = self.player.judged(position)
        return {
            word: sheet.facts[row + option * stride, 0] / fact.parts
            for word, (fact, row, stride) in self.language.lists[name].sources.items()
        }

    def fitting(self, position: Round, name: str, option: int = 0) -> str | None:
        """The first case of a list that fits, in words."""
        facts = self.facts(position, name, option)
        case = next((case for case in self.cases(name) if case.fits(facts)), None)
        return None if case is None else self.case_words(name, case).replace("always", "the card always does")

    def table_says(self, position: Round, option: int = 0) -> str:
        """The table's cell for this position as a clause, for someone who cannot see the table."""
        facts = self.facts(position, "knock", option)
        place = next((at for at, column in enumerate(self.columns) if Case(column).fits(facts)), 0)
        bands = next(cells[place] for turns, cells in self.rows.items() if turns.holds(facts["turn"]))
        when = f"on your turn {facts['turn']:g}"
        if self.columns[place]:
            when += f", while {all_of([self.clause('knock', *each) for each in self.columns[place]])},"
        told = f"to {self.verb} with {self.band_words(bands)}" if bands else f"never to {self.verb}"
        return f"{when} the card says {told}"

    def why_end(self, position: Round, option: int = 0) -> str:
        facts = self.facts(position, "knock", option)
        beyond = next((case for case in self.beyond_table if case.fits(facts)), None)
        return self.case_words("knock", beyond) if beyond else self.table_says(position, option)

    def why_wait(self, position: Round, option: int = 0) -> str:
        waits = self.fitting(position, "knock", option) and self.fitting(position, "wait", option)
        return waits or self.table_says(position, option)

    @cached_property
    def example(self) -> str:
        position = self._example_position()
        return f"{self.scene(position)} {self.says(position)}"

    def is_example(self, before: Round, move: Move, after: Round) -> bool:
        """Whether the move is worth showing: by default, if it ends a round by choice."""
        return after.knocker is not None and move.verb != "flip"

    def _example_position(self) -> Round:
        """The first that is worth showing, or failing that an opening turn."""
        for deal in range(EXAMPLE_DEALS):
            played = Round(self.rule_set, self.players, seed=0, deal=deal)
            while played.knocker is None and not played.over and own_turns(played.view()) < EXAMPLE_TURNS:
                before = played.copy()
                played.play(move := self.move(played))
                if self.is_example(before, move, played):
                    return before
        return Round(self.rule_set, self.players, seed=0)
