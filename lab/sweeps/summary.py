"""A sweep as sentences and listings, for a terminal or a notebook."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from lab.house_rules import table_in_words
from lab.sweeps.replies import Replies
from lab.sweeps.tuning import Tuning
from lab.sweeps.words import named_rivals, sentence, verdict
from lab.tournaments.intervals import Estimate
from lab.tournaments.summary import Listing, Summary, figure

MOST_ROWS = 40
FIRST_TURNS = 12


def summarise(
    tuning: Tuning,
    replies: Replies | None,
    knocks: pd.DataFrame | None,
    trends: Mapping[str, pd.DataFrame],
) -> Summary:
    size = (
        f"{len(tuning.trials)} candidate{'s' * (len(tuning.trials) > 1)}, "
        f"{tuning.rounds:,} rounds in {tuning.seconds:,.2f} s, seed {tuning.plan.seed}."
    )
    parts: list[str | Listing] = [size, _curve(tuning), sentence(tuning), verdict(tuning)]
    if replies:
        parts += [_replies(tuning, replies), replies.sentence]
    if knocks is not None:
        parts.append(_knocks(knocks))
    parts += [_trend(tuning, what, frame) for what, frame in trends.items()]
    parts += ["Each ± or range is a 95% interval.", *tuning.notices]
    return Summary(f"Sweep of {table_in_words(tuning.plan.rules, tuning.plan.players)}", parts)


def answer_first(tuning: Tuning) -> Summary:
    return Summary(
        sentence(tuning),
        [verdict(tuning), _curve(tuning), "Each ± or range is a 95% interval.", *tuning.notices],
    )


def _heading(tuning: Tuning) -> str:
    return "Matches won" if tuning.plan.by_matches else f"Edge, {tuning.plan.unit} a round"


def _value(tuning: Tuning, row: Mapping[Any, Any]) -> str:
    estimate = Estimate(row["value"], row["low"], row["high"], math.nan)
    return (
        figure(estimate, scale=100, unit="%")
        if tuning.plan.by_matches
        else figure(estimate, sign="+", digits=3)
    )


def _curve(tuning: Tuning) -> Listing:
    curve, title = tuning.curve, f"Against {named_rivals(tuning.plan).label}"
    if len(curve) > MOST_ROWS:
        curve, title = curve.nlargest(MOST_ROWS // 2, "value"), f"{title}: the best {MOST_ROWS // 2}"
    rows = [
        [row["strategy"], "best" if row["best"] else "could be best" * row["contender"], _value(tuning, row)]
        for row in curve.to_dict("records")
    ]
    return Listing(title, ["Candidate", "", _heading(tuning)], rows, names=2)


def _replies(tuning: Tuning, replies: Replies) -> Listing:
    best = replies.grid[replies.grid["best_reply"]].drop_duplicates("rival").sort_values("rival")
    rows = [[str(row["rival"]), str(row["own"]), _value(tuning, row)] for row in best.to_dict("records")]
    return Listing(
        "Best replies", [f"Rivals' {replies.parameter}", "Best reply", _heading(tuning)], rows, names=0
    )


def _knocks(knocks: pd.DataFrame) -> Listing:
    early = knocks[knocks["turn"] <= knocks["turn"].min() + FIRST_TURNS - 1]
    cells = {
        (row["score"], row["turn"]): "?" if row["thin"] else f"{row['held_rate']:.0%}"
        for row in early.to_dict("records")
    }
    turns = sorted(early["turn"].unique())
    rows = [
        [str(score), *(cells.get((score, turn), "") for turn in turns)]
        for score in sorted(early["score"].unique())
    ]
    title = "Knocks that held, by score and turn (? is too few to say; --json has every turn, with intervals)"
    return Listing(title, ["Score", *map(str, turns)], rows, names=0)


def _trend(tuning: Tuning, what: str, frame: pd.DataFrame) -> Listing:
    rows = [
        [
            str(row[what]).lower(),
            row["parameter"],
            str(row["best"]),
            f"{row['best_low']} to {row['best_high']}",
            _value(tuning, row),
        ]
        for row in frame.to_dict("records")
    ]
    return Listing(f"By {what}", [what, "Parameter", "Best", "Could be", _heading(tuning)], rows, names=2)
