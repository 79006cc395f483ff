"""The rounds of a schedule, played again block by block, as batches of Arrow rows for rounds or decisions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lab.tournaments.setup import distinct_labels
from sim.core.moves import ENDINGS
from sim.games.registry import game_of
from sim.jit.lanes import LANES
from sim.play.open_block import OpenBlock, Outcome, next_seats
from sim.play.schedule import Schedule


@dataclass(frozen=True)
class Seated:
    """Rounds that share a table and a seating. In matches, `standing` is by lane and seat."""

    table: int
    rotation: int
    deals: NDArray[np.int64]
    entrants: tuple[int, ...]
    standing: NDArray[np.int16] | None
    number: int = 0
    opening: tuple[int, ...] = ()
    """The entrants as they sat in a match's first round, once that is over."""

    def deal(self, schedule: Schedule) -> OpenBlock:
        rounds_left = max(schedule.rules.rounds_in_match - self.number - 1, 0) if schedule.matches else 0
        return OpenBlock(
            schedule.rules,
            len(self.entrants),
            schedule.seed,
            self.deals,
            standing=self.standing,
            rounds_left=rounds_left,
            number=self.number,
            rotation=self.rotation,
            first_seats=[(self.opening or self.entrants).index(each) for each in self.entrants],
        )

    def keys(self, lanes: NDArray[np.intp]) -> dict[str, Any]:
        keys: dict[str, Any] = {
            "deal" if self.standing is None else "match": self.deals[lanes],
            "table": np.full(len(lanes), self.table, np.int16),
            "rotation": np.full(len(lanes), self.rotation, np.int8),
        }
        return (
            keys
            if self.standing is None
            else keys | {"round": np.full(len(lanes), self.number + 1, np.int32)}
        )


def row_batches(schedule: Schedule, kind: str, first: int, end: int) -> Iterator[Any]:
    """The rows of sets `first` up to `end`, a block at a time."""
    play = _round_rows if kind == "rounds" else _decision_rows
    for opening in _openings(schedule, first, end):
        blocks = [opening]
        while blocks:
            played = []
            for seated in blocks:
                batch, outcome = play(schedule, seated)
                played.append((seated, outcome))
                yield batch
            blocks = _next_rounds(played) if schedule.matches else []


def _openings(schedule: Schedule, first: int, end: int) -> Iterator[Seated]:
    period, players = len(schedule.orders), schedule.players
    for start in range(first, end, period * LANES):
        for deal in range(start, min(start + period, end)):
            deals = np.arange(deal, min(start + period * LANES, end), period, dtype=np.int64)
            standing = np.full((len(deals), players), schedule.rules.starting_standing, np.int16)
            for table, rotation in product(range(len(schedule.tables)), range(players)):
                seats = schedule.seating(table, deal, rotation)
                yield Seated(table, rotation, deals, seats, standing if schedule.matches else None)


def _next_rounds(played: list[tuple[Seated, Outcome]]) -> list[Seated]:
    """The matches that go on, regrouped by who is still in and who leads."""
    groups: dict[tuple[int, ...], list[tuple[Any, Any]]] = {}
    for seated, outcome in played:
        going_on = ~outcome.wins_match.any(axis=1)
        for stays_in in np.unique(outcome.stays_in[going_on], axis=0):
            lanes = going_on & (outcome.stays_in == stays_in).all(axis=1)
            seats = next_seats(stays_in)[: stays_in.sum()]
            group = groups.setdefault(tuple(seated.entrants[seat] for seat in seats), [])
            group.append((seated.deals[lanes], outcome.standing_after[lanes][:, seats]))
    before = played[0][0]
    return [
        replace(
            before,
            deals=np.concatenate([deals for deals, _ in group]),
            entrants=entrants,
            standing=np.concatenate([standing for _, standing in group]),
            number=before.number + 1,
            opening=before.opening or before.entrants,
        )
        for entrants, group in groups.items()
    ]


def _round_rows(schedule: Schedule, seated: Seated) -> tuple[Any, Outcome]:
    outcome = seated.deal(schedule).play_out([schedule.entrants[each] for each in seated.entrants])
    lanes, labels = np.arange(len(seated.deals)), _labels(schedule)
    columns = seated.keys(lanes) | {
        "turns": outcome.turns.astype(np.int16),
        "ending": _words(outcome.endings, ENDINGS),
        "knocker": outcome.knockers,
    }
    by_seat: dict[str, NDArray[Any]] = {"score": outcome.scores, "cost": outcome.costs}
    if seated.standing is not None:
        by_seat |= {"standing": seated.standing, "wins_match": outcome.wins_match}
    for seat in range(schedule.players):
        taken = min(seat, len(seated.entrants) - 1)
        own = {"strategy": _words(np.full(len(lanes), seated.entrants[taken]), labels)}
        own |= {name: pa.array(values[:, taken]) for name, values in by_seat.items()}
        for name, column in own.items():
            columns[f"{name}_{seat}"] = column if seat == taken else pa.nulls(len(lanes), column.type)
    return pa.table(columns), outcome


def _decision_rows(schedule: Schedule, seated: Seated) -> tuple[Any, Outcome]:
    block, steps = seated.deal(schedule), []
    while not block.over:
        lanes = np.flatnonzero(block.moving)
        step = {"lane": lanes, "decision": np.full(len(lanes), block.decision), "legal": block.legal()[lanes]}
        step["seat"] = np.full(len(lanes), block.seat)
        step |= {f"view_{name}": field for name, field in block.views()._asdict().items()}
        step["move"] = block.play(schedule.entrants[seated.entrants[block.seat]])[lanes]
        steps.append(step)
    outcome = block.outcome()
    if not steps:  # Every deal here was a 31. Others lend the columns, without their rows.
        return _decision_rows(schedule, replace(seated, deals=seated.deals + 1))[0].slice(0, 0), outcome
    return _decision_batch(schedule, seated, steps, outcome), outcome


def _decision_batch(schedule: Schedule, seated: Seated, steps: list[dict[str, Any]], outcome: Outcome) -> Any:
    order = np.argsort(np.concatenate([step["lane"] for step in steps]), kind="stable")
    made = {name: np.concatenate([step[name] for step in steps])[order] for name in steps[0]}
    lanes, seats = made.pop("lane"), made.pop("seat")
    named = game_of(schedule.rules).decisions
    decisions = [named.get(decision, usual) for decision, usual in enumerate(("draw", "place", "flip"))]
    edges = np.column_stack([outcome.edges(seat) for seat in range(len(seated.entrants))])
    columns = seated.keys(lanes) | {
        "step": (np.arange(len(lanes)) - np.searchsorted(lanes, lanes)).astype(np.int16),
        "strategy": _words(np.array(seated.entrants)[seats], _labels(schedule)),
        "decision": _words(made.pop("decision"), decisions),
        "move": made.pop("move"),
        "score": outcome.scores[lanes, seats],
        "cost": outcome.costs[lanes, seats],
        "edge": edges[lanes, seats],
    }
    return pa.table(columns | {name: _lists(field) for name, field in made.items()})


def _labels(schedule: Schedule) -> tuple[str, ...]:
    return distinct_labels(entrant.label for entrant in schedule.entrants)


def _words(places: NDArray[Any], words: Sequence[str]) -> Any:
    return pa.DictionaryArray.from_arrays(places.astype(np.int8), list(words))


def _lists(field: NDArray[Any]) -> Any:
    column = pa.array(field.ravel())
    for length in reversed(field.shape[1:]):
        column = pa.FixedSizeListArray.from_arrays(column, length)
    return column
