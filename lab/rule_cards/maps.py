"""A card's map: what each square of its knock table does to the chance of winning the match."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from lab.advice.maps import BLOCKS_AN_EFFORT, KEYS, MOST_EFFORT, KnockMap, check_filters, read_lives
from lab.advice.probing import cells_of
from lab.rule_cards.card import RuleCard
from lab.rule_cards.finding import card_rivals
from lab.rule_cards.phrases import figure
from lab.rule_cards.probing import card_positions, column_numbers
from lab.rule_cards.trials import deals_for, match_standings, pace_of, small_amount
from lab.rule_cards.words import CardWords, card_words
from lab.tournaments.summary import Listing, Summary
from sim.core.errors import InputError
from sim.core.files import OWN_FILE, write_file
from sim.core.paths import data_folder
from sim.formats.parsing import whole_number
from sim.games.registry import game_of
from sim.jit.lanes import LANES
from sim.play.position import check_seed
from sim.strategies.cards.card import Card
from sim.strategies.rivals import Against, Rivals
from sim.strategies.roster import StrategySpec, find_strategy
from sim.strategies.strategy import Player

SHIPPED = data_folder() / "first-map.parquet"
KNOCK, PLAY_ON, EITHER = "knock", "play on", "either"
SHOWN_BEYOND = 2  # rows of a printed map past the last square that is not plainly for playing on


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CardMap(KnockMap):
    """Each `column` of the card's table has a map of its own, and without a `clue` the first is shown.

    The last turn stands for all later ones too.
    """

    words: CardWords

    @property
    def unit(self) -> str:
        return "match chance"

    @property
    def either(self) -> float:
        return small_amount(self.players)

    @property
    def steps(self) -> tuple[str, ...]:
        return self.words.steps

    @property
    def last_turn(self) -> int:
        return self.words.last_turn

    @property
    def note(self) -> str:
        return (
            f"A square is what {game_of(self.rules).end_gerund} there adds to your chance of winning the "
            f"match. It is “either” where that is under {100 * self.either:.2g} in 100, or too close to call."
        )

    def _chosen(self, seat: int | None, clue: int | None, by: str, column: int | None = None) -> pd.DataFrame:
        chosen = super()._chosen(seat, clue, by)
        if column is None and clue is not None and self.words.clue_name in self.words.language.column_names:
            return chosen
        return chosen[chosen["column"] == whole_number(column or 0, "The column", 0, len(self.steps) - 1)]

    def cells(
        self,
        *,
        seat: int | None = None,
        clue: int | None = None,
        by: str = "score",
        column: int | None = None,
    ) -> pd.DataFrame:
        """`outlined` is the share of a square in which the card knocks, and `verdict` the map's choice."""
        cells = cells_of(self._chosen(seat, clue, by, column), ["turn", by]).reset_index()
        worth_it = cells["value"].abs() > self.either
        verdicts = [worth_it & (cells["low"] > 0), worth_it & (cells["high"] < 0)]
        return cells.assign(verdict=np.select(verdicts, [KNOCK, PLAY_ON], EITHER))

    def all_cells(
        self, *, seat: int | None = None, clue: int | None = None, by: str = "score"
    ) -> pd.DataFrame:
        """Those of every `column`."""
        parts = [
            self.cells(seat=seat, clue=clue, by=by, column=column).assign(column=column)
            for column in range(len(self.steps))
        ]
        return pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)

    def against_the_card(self, *, seat: int | None = None, clue: int | None = None) -> pd.DataFrame:
        """The squares whose verdict is the move that the card does not make."""
        cells = self.all_cells(seat=seat, clue=clue)
        return cells[cells["verdict"] == np.where(cells["outlined"] > 0.5, PLAY_ON, KNOCK)]

    def sentence(self, *, seat: int | None = None, clue: int | None = None, by: str = "score") -> str:
        """How far the map bears the card out. The card is the rule, so this gives no other."""
        check_filters(self.rules, self.players, seat, clue, by)
        squares, contrary = (
            len(each(seat=seat, clue=clue)) for each in (self.all_cells, self.against_the_card)
        )
        opening = f"Against {self.against}" + ("" if seat is None else f", from seat {seat}")
        opening += "" if clue is None else f", while {self.clue_words(clue)}"
        favour = "favours" if contrary < 2 else "favour"
        counted = f"{contrary or 'none'} of the map's {squares} squares"
        return f"{opening}, {counted} {favour} a move other than the card's."

    def to_json(self, **filters: Any) -> dict[str, Any]:
        """Its `cells` are those of every column."""
        own = {
            "cells": self.all_cells(**filters).to_dict("records"),
            "steps": self.steps,
            "either": self.either,
        }
        return super().to_json(**filters) | own | {"strategy": self.words.player.spec}

    def _listing(self, cells: pd.DataFrame, title: str, by: str) -> Listing:
        stronger = 1 if self.higher_is_better(by) else -1
        doubtful = stronger * cells[by][(cells["value"] > -self.either) | (cells["outlined"] > 0.5)]
        weakest = (
            doubtful.min() if len(doubtful) else (stronger * cells[by]).max() - SHOWN_BEYOND
        ) - SHOWN_BEYOND
        cells = cells[stronger * cells[by] >= weakest]
        marks = [
            f"[{text}]" if outlined > 0.5 else f" {text} "
            for value, outlined, verdict in zip(
                cells["value"], cells["outlined"], cells["verdict"], strict=True
            )
            for text in ["=" if verdict == EITHER else f"{100 * value:+.1f}".replace("-", "−")]
        ]
        grid = cells.assign(mark=marks).pivot(index=by, columns="turn", values="mark").fillna("")
        grid = grid.sort_index(ascending=stronger < 0)
        turns = [f"{turn}{'+' * (turn == self.last_turn)}" for turn in grid.columns]
        measure = self.words.language.score_name if by == "score" else by
        rows = [
            [figure(score), *row] for score, row in zip(grid.index, grid.to_numpy().tolist(), strict=True)
        ]
        return Listing(title, [f"{measure.capitalize()} \\ turn", *turns], rows, names=1)

    def summary(self, *, seat: int | None = None, clue: int | None = None, by: str = "score") -> Summary:
        """The sentence, over the squares of each column."""
        words, parts = self.words, list[str | Listing]()
        for column, step in enumerate(self.steps):
            if len(cells := self.cells(seat=seat, clue=clue, by=by, column=column)):
                title = f"{words.clue}: {step}" if words.clue else step
                parts.append(
                    self._listing(cells, title if len(self.steps) > 1 else "Matches gained in 100", by)
                )
        parts += [
            f"{self.note} The figures are matches in 100. An = means either, and [ ] marks where "
            f"the card says to {words.verb}.",
            f"From {self.positions:,} positions that no other rule of the card decides, with {self.plays_on} "
            f"playing on for you. Seed {self.seed}.",
        ]
        return Summary(self.sentence(seat=seat, clue=clue, by=by), [*parts, *filter(None, [self.notice])])


def _tally(positions: pd.DataFrame, words: CardWords) -> pd.DataFrame:
    whole_scores = not (positions["score"] % 1).any()
    tally = positions.assign(column=column_numbers(positions, words.columns))
    tally = tally.groupby([*KEYS, "column"], as_index=False)[["positions", "reach", "gain"]].sum()
    grids, scores = (
        np.array(list(words.table.columns().values())),
        words.table.values[words.language.score_name],
    )
    places = np.searchsorted(scores, tally["score"]).clip(max=len(scores) - 1)
    tally["outlined"] = grids[tally["column"], tally["turn"] - 1, places] * tally["reach"]
    tally["turn"] = tally["turn"].clip(upper=words.last_turn)
    return tally.astype(dict.fromkeys([key for key in KEYS if key != "score" or whole_scores], int))


def card_map(
    card: RuleCard,
    against: Against | None = None,
    *,
    edited: Card | None = None,
    plays_on: StrategySpec | None = None,
    lives: Sequence[int] | str | None = None,
    effort: int = 1,
    seed: int = 0,
    progress: Callable[[float], None] | None = None,
) -> CardMap:
    """By default the rivals are the card's own, the card plays on, and the rounds come from all over a match.

    With `edited`, that card is mapped at this one's table. Each unit of `effort` deals about 65,000 rounds.
    """
    rules, players = card.rule_set, card.players
    return map_of(
        card_words(edited, rules, players) if edited else card.words,
        card.rivals if against is None else card_rivals(rules, players, against),
        None if plays_on is None else find_strategy(rules, plays_on, players),
        lives=lives,
        effort=effort,
        seed=seed,
        progress=progress,
    )


def map_of(
    words: CardWords,
    rivals: Rivals,
    own: Player | None,
    *,
    lives: Sequence[int] | str | None,
    effort: int,
    seed: int,
    progress: Callable[[float], None] | None,
) -> CardMap:
    """As `card_map`, for a card that has not been measured. `own` plays on in its place."""
    rules, players, seed = words.rule_set, words.players, check_seed(seed)
    effort, lives = whole_number(effort, "The effort", 1, MOST_EFFORT), read_lives(rules, players, lives)
    standings = match_standings(rules, words.card, rivals, seed)
    if lives:
        standings.stages = standings.stages[:1]
    rounds = effort * BLOCKS_AN_EFFORT * LANES * min(20 * pace_of(rivals), 1)
    deals = deals_for(standings, rounds, seed, every_seat=True)
    if lives:
        deals = [deal._replace(standing=np.roll(lives, deal.seat)) for deal in deals]
    if (positions := card_positions(words, standings, deals, own, progress)) is None:
        raise InputError(
            f"Against {rivals.label} the card's other rules decide every position, so there is "
            "nothing to map."
        )
    notice = " ".join(dict.fromkeys(filter(None, [own.notice if own else None, *rivals.notices]))) or None
    tally, label = _tally(positions, words), own.label if own else "the card"
    return CardMap(rules, players, rivals.label, lives, seed, tally, notice, label, words=words)


def ship_map(found: CardMap) -> None:
    tally = found.tally.copy()
    tally.attrs = {"card": found.words.player.spec, "against": found.against, "seed": found.seed}
    write_file(SHIPPED, tally.to_parquet(compression="zstd"), OWN_FILE)


def shipped_map(card: RuleCard) -> CardMap | None:
    """That of the dashboard's first card, which would otherwise wait for the engine to compile."""
    tally = pd.read_parquet(SHIPPED)
    first = (card.strategy, card.against, card.players) == (
        tally.attrs.get("card"),
        tally.attrs["against"],
        2,
    )
    if not first or card.rule_set.changes():
        return None
    found = CardMap(
        card.rule_set, 2, tally.attrs["against"], None, tally.attrs["seed"], tally, words=card.words
    )
    return replace(found, plays_on="the card")
