"""The knock table that a card's own map asks for: the plainest one that no square is clearly against."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lab.advice.probing import cells_of
from lab.rule_cards.game_cards import CardRecipe
from lab.rule_cards.knock_table import Column, KnockTable, Squares
from lab.rule_cards.probing import column_numbers
from lab.rule_cards.trials import small_amount
from lab.rule_cards.words import CardWords
from lab.tournaments.intervals import Floats
from sim.games.registry import game_of
from sim.strategies.cards.card import Card

# What a part of the table must gain to be worth its place, as a share of the small amount.
COLUMN_COST, ROW_COST, BOTTOM_COST = 0.4, 0.1, 0.01
# A square is clear once it is worth this share of the small amount, and this many of its margins. However
# seldom it arises, following it is then worth a row.
CLEAR_SHARE, CLEAR_MARGINS, CLEAR_WORTH = 0.75, 1.2, 0.13
LOYALTY = 0.3  # A square keeps its side unless it is this many standard errors against it.


def _best_bands(gains: Floats, bottom: float, top: float) -> tuple[Floats, Squares]:
    """For rows of squares from the weakest score up: the most that each gains, less its bounds' cost."""
    out, inside = np.zeros(gains.shape[:-1]), np.full(gains.shape[:-1], -np.inf)
    crossings = []
    for gain in np.moveaxis(gains, -1, 0):
        crossings.append((inside - top > out, out - bottom > inside))
        out, inside = np.maximum(out, inside - top), np.maximum(inside, out - bottom) + gain
    knocks, squares = inside > out, []
    for left, entered in reversed(crossings):
        squares.append(knocks)
        knocks = np.where(knocks, ~entered, left)
    return np.maximum(out, inside), np.stack(squares[::-1], axis=-1)


def _best_rows(gains: Floats, top_cost: float) -> tuple[float, Squares]:
    """Both are by column, turn and score. Turns share a row unless they gain enough from their own."""
    turns = gains.shape[1]
    spans, totals = list(combinations(range(turns + 1), 2)), np.insert(gains.cumsum(axis=1), 0, 0, axis=1)
    worths, bands = _best_bands(
        np.array([totals[:, end] - totals[:, start] for start, end in spans]), BOTTOM_COST, top_cost
    )
    best: dict[int, tuple[float, list[int]]] = {0: (0.0, [])}
    for place, (start, end) in enumerate(spans):
        worth = best[start][0] + worths[place].sum() - ROW_COST
        if end not in best or worth > best[end][0]:
            best[end] = worth, best[start][1] + [place] * (end - start)
    return best[turns][0], np.moveaxis(bands[best[turns][1]], 0, 1)


def improved_table(words: CardWords, positions: pd.DataFrame, recipe: CardRecipe, caution: float) -> Card:
    """The card with the table that these positions favour, in the best of the recipe's layouts.

    Each part of it must gain `caution` times as much as usual.
    """
    card, table, small = words.card, KnockTable.of(words.card), small_amount(words.players)
    positions = positions.assign(turn=positions["turn"].clip(upper=words.last_turn))
    scores = table.values[words.language.score_name]
    weakest_first = slice(None, None, 1 if game_of(words.rule_set).high_scores_win else -1)
    squares = (positions["turn"].to_numpy() - 1) * len(scores) + np.searchsorted(scores, positions["score"])

    def summed(columns: Sequence[Column], numbers: NDArray[np.intp], values: "pd.Series[float]") -> Floats:
        shape = (len(columns), words.last_turn, len(scores))
        sums = np.bincount(numbers * shape[1] * shape[2] + squares, values, int(np.prod(shape)))
        return sums.astype(np.float64).reshape(shape)

    def evidence(columns: Sequence[Column]) -> Floats:
        numbers = column_numbers(positions, columns)
        noise = np.sqrt(summed(columns, numbers, positions["gain"] ** 2))
        grids = [
            table.squares[table.place_of(column)].reshape(-1, *table.squares.shape[-2:]) for column in columns
        ]
        sides = np.array([2 * grid[:, : words.last_turn].mean(axis=0) - 1 for grid in grids])
        return np.asarray(
            (summed(columns, numbers, positions["gain"]) + LOYALTY * noise * sides) / (caution * small) - 1e-9
        )

    options = [
        [case.conditions for case in card.with_cases("knock", layout)["knock"]] for layout in recipe.layouts
    ]
    columns, gains = max(
        ((columns, evidence(columns)) for columns in options),
        key=lambda each: (
            _best_rows(each[1][..., weakest_first], recipe.top_cost)[0] - COLUMN_COST * len(each[0])
        ),
    )
    cells = cells_of(positions.assign(column=column_numbers(positions, columns)), ["column", "turn", "score"])
    size = cells["value"].abs()
    clear = cells[
        (size > CLEAR_SHARE * small) & (size > CLEAR_MARGINS * (cells["high"] - cells["value"]))
    ].reset_index()
    gains[clear["column"], clear["turn"] - 1, np.searchsorted(scores, clear["score"])] += (
        CLEAR_WORTH * np.sign(clear["value"])
    )
    chosen = _best_rows(gains[..., weakest_first], recipe.top_cost)[1][..., weakest_first]
    turns = np.minimum(np.arange(table.squares.shape[-2]), words.last_turn - 1)
    for column, grid in zip(columns, chosen, strict=True):
        table.squares[table.place_of(column)] = grid[turns]
    return table.put_in(card)
