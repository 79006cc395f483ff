"""The hands with which a knock map favours knocking, turn by turn, and what can safely be said of them."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd

from sim.core.amounts import listed, signed

# Among the hundreds of cells of a map some gain by luck, so a band must clear this many times its margin.
BEYOND_LUCK = 1.6
STEADY = 2  # bands whose ends differ by no more than this are told as one
MOST_CLAUSES = 3


class Band(NamedTuple):
    """On `turn`, knocking gains from the `bar` to the `top`, which is None if no hand is too good for it.

    The bar's 95% interval runs from `low` to `high`. Where that is wide, the bar is put at its safe end, and
    `perhaps` is the weakest hand that may gain too.
    """

    turn: int
    bar: int
    top: int | None
    perhaps: int
    low: int
    high: int


def gaining_band(cells: pd.DataFrame, gains: "pd.Series[float]", bar: int) -> tuple[int, int | None] | None:
    """The ends of the best band from `bar` up that holds no clear loss, and gains by more than luck.

    Both tables are of one turn, and indexed so that better hands are higher. `gains` also has the hands that
    are too rare for a cell.
    """
    loses, found = cells["high"] < 0, []
    for _, run in cells[~loses & (cells.index >= bar)].groupby(loses.cumsum()):
        totals = gains[run.index].cumsum()
        top = int(run.index.to_numpy()[totals.argmax()])
        value, high, positions = (run.loc[:top, name] for name in ("value", "high", "positions"))
        if (value * positions).sum() > BEYOND_LUCK * np.linalg.norm((high - value) * positions):
            rare = gains[gains.index > top].drop(cells.index, errors="ignore")
            ends = loses[loses.index > top].any() or rare.sum() < 0
            found.append((totals[top], int(run.index[0]), top if ends else None))
    return max(found)[1:] if found else None


def common_bands(bands: Sequence[Band], sign: int) -> list[tuple[list[int], str]]:
    """A few groups of turns, each with words for the hands that all its bands share.

    `sign` is 1 if a higher figure is a better hand, or else -1.
    """

    def shared(group: Sequence[Band]) -> tuple[int, int | None]:
        tops = [sign * band.top for band in group if band.top is not None]
        return sign * max(sign * band.bar for band in group), sign * min(tops) if tops else None

    def alike(group: Sequence[Band], slack: int) -> bool:
        bar, top = shared(group)
        if any(abs(band.bar - bar) > slack for band in group):
            return False
        return top is None or (
            sign * top >= sign * bar
            and all(slack > STEADY if band.top is None else abs(band.top - top) <= slack for band in group)
        )

    for slack in range(STEADY, 6 * STEADY):
        groups: list[list[Band]] = []
        for band in bands:
            if groups and alike([*groups[-1], band], slack):
                groups[-1].append(band)
            else:
                groups.append([band])
        if len(groups) <= MOST_CLAUSES:
            break
    return [
        ([band.turn for band in group], band_words(*shared(group), sign) + _doubt(group, sign))
        for group in groups
    ]


def _doubt(bands: Sequence[Band], sign: int) -> str:
    weakest = max(sign * band.perhaps for band in bands)
    doubtful = weakest < max(sign * band.bar for band in bands)
    return f" (perhaps {'down' if sign > 0 else 'up'} to {signed(sign * weakest)})" * doubtful


def span_of(one: int, other: int) -> str:
    low, high = sorted((one, other))
    return f"{signed(low)} to {signed(high)}" if low < high else f"exactly {signed(low)}"


def band_words(bar: int, top: int | None, sign: int) -> str:
    if top is not None:
        return span_of(bar, top)
    return f"{signed(bar)} or {'more' if sign > 0 else 'less'}"


def turn_words(turns: Sequence[int]) -> str:
    """Such as "turns 1 to 3 and 6"."""
    parts = []
    for _, pairs in groupby(enumerate(turns), lambda pair: pair[1] - pair[0]):
        run = [str(turn) for _, turn in pairs]
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return f"turn{'s' * (len(turns) > 1)} {listed(parts)}"
