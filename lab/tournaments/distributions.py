"""Histograms and the outcomes of knocks, with intervals from the tally's groups of sets."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lab.tournaments.intervals import Counts, shares
from lab.tournaments.setup import Setup
from sim.core.errors import InputError, unknown
from sim.core.moves import ENDINGS
from sim.play.tally import Tally

DISTRIBUTIONS = ("score", "dealt_score", "turns", "ending", "match_rounds", "match_total")
THIN_KNOCKS = 30
THIN_WIDTH = 0.2


@dataclass(frozen=True)
class Histogram:
    """Counts with a name and values for each axis but the last, which is the group."""

    counts: Counts
    axes: dict[str, NDArray[Any]]

    def keep(self, names: Sequence[str]) -> Histogram:
        """Sum over the other axes, and put these in the order given."""
        places = [list(self.axes).index(name) for name in names]
        others = tuple(place for place in range(len(self.axes)) if place not in places)
        counts = self.counts.transpose(*places, len(self.axes), *others)
        summed = counts.sum(axis=tuple(range(len(places) + 1, counts.ndim)), dtype=np.int64)
        return Histogram(summed, {name: self.axes[name] for name in names})

    def columns(self, cells: Sequence[NDArray[np.intp]]) -> dict[str, Any]:
        return {name: values[cell] for (name, values), cell in zip(self.axes.items(), cells, strict=False)}


def distribution(setup: Setup, tally: Tally, of: str, by: str | Sequence[str]) -> pd.DataFrame:
    """The share of each value within each `by` group."""
    whole = _histogram(setup, tally, of)
    if of == "score" and "ended" in ([by] if isinstance(by, str) else by):
        whole = _by_who_ended(whole, tally)
    histogram = whole.keep([*_splits(by, [name for name in whole.axes if name != of], of), of])
    counts = histogram.counts
    seen = counts.any(axis=(*range(counts.ndim - 2), -1))
    totals = np.broadcast_to(counts.sum(axis=-2, keepdims=True), counts.shape)
    cells = np.nonzero(totals.any(axis=-1) & seen)
    trials = totals[cells]
    replays = max(1.0, float(trials.sum(axis=-1).max(initial=0)) / int(tally.sets))
    columns = histogram.columns(cells) | {"count": counts[cells].sum(axis=-1)}
    columns["share"], columns["low"], columns["high"] = shares(counts[cells], trials, replays)
    if of != "ending":
        cumulative = shares(counts.cumsum(axis=-2)[cells], trials, replays)
        columns["cumulative"], columns["cumulative_low"], columns["cumulative_high"] = cumulative
    return pd.DataFrame(columns)


def knock_outcomes(setup: Setup, tally: Tally, by: str | Sequence[str]) -> pd.DataFrame:
    """How often knocks held, for each cell that saw one."""
    _, turns, scores, _, _ = tally.knocks.shape
    axes = {
        "strategy": np.array(setup.labels),
        "turn": np.arange(turns),
        "score": int(tally.lowest_score) + np.arange(scores),
        "held": np.array([False, True]),
    }
    histogram = Histogram(tally.knocks, axes).keep([*_splits(by, list(axes)[:3], "knocks"), "held"])
    counts = histogram.counts[None]  # An axis to index even when nothing is split.
    cells = np.nonzero(counts.any(axis=(-2, -1)))
    held, knocks = counts[cells][:, 1], counts[cells].sum(axis=1)
    rate, low, high = shares(held, knocks, int(tally.lengths.sum()) / int(tally.sets))
    made = knocks.sum(axis=-1)
    return pd.DataFrame(
        histogram.columns(cells[1:])
        | {"knocks": made, "held": held.sum(axis=-1), "held_rate": rate, "low": low, "high": high}
        | {"thin": (made < THIN_KNOCKS) | (high - low > THIN_WIDTH)}
    )


def _by_who_ended(scores: Histogram, tally: Tally) -> Histogram:
    """Final scores, with the hands that ended a round by being 31 counted beside the knockers'."""
    outright = ((scores.axes["score"] == 31) & tally.lengths[ENDINGS.index("thirty_one")].any())[:, None]
    rest, knocked = scores.counts[:, :, 0], scores.counts[:, :, 1]
    axes = {"ended" if name == "knocked" else name: values for name, values in scores.axes.items()}
    return Histogram(np.stack([rest * ~outright, knocked + rest * outright], axis=2), axes)


def _splits(by: str | Sequence[str], valid: Sequence[str], of: str) -> list[str]:
    names = list(dict.fromkeys([by] if isinstance(by, str) else by))
    for name in names:
        if not valid:
            raise InputError(f"The distribution of {of} cannot be split; leave out `by`.")
        if name not in valid:
            raise unknown(f"split of {of}", name, valid)
    return names


def _histogram(setup: Setup, tally: Tally, of: str) -> Histogram:
    strategies, seats = np.array(setup.labels), np.arange(setup.players)
    scores = tally.lowest_score + np.arange(tally.scores.shape[3]) * tally.score_step
    if (scores % 1 == 0).all():
        scores = scores.astype(np.int64)
    if of == "score":
        knocked = np.array([False, True])
        return Histogram(
            tally.scores, {"strategy": strategies, "seat": seats, "knocked": knocked, of: scores}
        )
    if of == "dealt_score":
        return Histogram(tally.dealt, {"seat": seats, of: scores})
    if of in ("turns", "ending"):
        return Histogram(
            tally.lengths, {"ending": np.array(ENDINGS), "turns": np.arange(tally.lengths.shape[1])}
        )
    if of == "match_rounds":
        return Histogram(tally.match_lengths, {of: np.arange(len(tally.match_lengths))})
    if of == "match_total":
        totals = int(tally.lowest_total) + np.arange(tally.match_totals.shape[1])
        return Histogram(tally.match_totals, {"strategy": strategies, of: totals})
    raise unknown("distribution", of, DISTRIBUTIONS)
