"""The rounds of a schedule, played again block by block, as batches of Arrow rows for rounds or decisions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lab.tournaments.setup import distinct_labels
from sim.core.cards import card_name
from sim.core.moves import ENDINGS
from sim.games.registry import game_of
from sim.jit.lanes import LANES
from sim.play.matches import Matches
from sim.play.open_block import OpenBlock, Outcome
from sim.play.schedule import Schedule
from sim.strategies.strategy import Player


@dataclass(frozen=True)
class SeatedRounds:
    """A block of rounds that share a table and a rotation."""

    block: OpenBlock
    seats: Sequence[Player]
    entrants: NDArray[np.intp]
    """By lane and seat."""
    keys: dict[str, NDArray[Any]]
    """The columns that say which round each lane is."""

    @property
    def in_match(self) -> bool:
        return "match" in self.keys


def row_batches(schedule: Schedule, kind: str, first: int, end: int) -> Iterator[Any]:
    """The rows of sets `first` up to `end`, a block at a time."""
    play = _round_rows if kind == "rounds" else _decision_rows
    for table, rotation, deals in _openings(schedule, first, end):
        entrants = np.array(schedule.seating(table, int(deals[0]), rotation))
        seats = [schedule.entrants[each] for each in entrants]
        if not schedule.matches:
            block = OpenBlock(schedule.rules, schedule.players, schedule.seed, deals, rotation=rotation)
            keys = _keys("deal", deals, table, rotation)
            yield play(schedule, SeatedRounds(block, seats, np.tile(entrants, (len(deals), 1)), keys))[0]
            continue
        matches = Matches(schedule.rules, seats, schedule.seed, deals, rotation=rotation)
        for sitting in matches.sittings():
            keys = _keys("match", deals[sitting.matches], table, rotation)
            keys["round"] = np.full(len(sitting.matches), matches.rounds_played + 1, np.int32)
            seated = SeatedRounds(sitting.block, sitting.seats, entrants[sitting.players], keys)
            batch, outcome = play(schedule, seated)
            matches.count(sitting, outcome)
            yield batch


def _openings(schedule: Schedule, first: int, end: int) -> Iterator[tuple[int, int, NDArray[np.int64]]]:
    """Each table and rotation, with deals that are seated alike."""
    period = len(schedule.orders)
    for start in range(first, end, period * LANES):
        for deal in range(start, min(start + period, end)):
            deals = np.arange(deal, min(start + period * LANES, end), period, dtype=np.int64)
            yield from product(range(len(schedule.tables)), range(schedule.players), [deals])


def _keys(name: str, deals: NDArray[np.int64], table: int, rotation: int) -> dict[str, NDArray[Any]]:
    lanes = len(deals)
    return {
        name: deals,
        "table": np.full(lanes, table, np.int16),
        "rotation": np.full(lanes, rotation, np.int8),
    }


def _round_rows(schedule: Schedule, seated: SeatedRounds) -> tuple[Any, Outcome]:
    block, labels = seated.block, _labels(schedule)
    outcome = block.play_out(seated.seats)
    columns = seated.keys | {
        "turns": outcome.turns.astype(np.int16),
        "ending": _words(outcome.endings, ENDINGS),
        "knocker": outcome.knockers,
        "first_discard": _card_names(block.row("top")),
    }
    by_seat: dict[str, NDArray[Any]] = {
        "dealt_score": block.outcome().scores,
        "score": outcome.scores,
        "cost": outcome.costs,
    }
    if seated.in_match:
        by_seat |= {"standing": block.row("standing"), "wins_match": outcome.wins_match}
    for seat in range(schedule.players):
        taken = min(seat, len(seated.seats) - 1)
        own = {"strategy": _words(seated.entrants[:, taken], labels)}
        own["dealt"] = pc.binary_join_element_wise(*map(_card_names, block.row("hand")[:, taken].T), " ")
        own |= {name: pa.array(values[:, taken]) for name, values in by_seat.items()}
        for name, column in own.items():
            columns[f"{name}_{seat}"] = column if seat == taken else pa.nulls(len(column), column.type)
    return pa.table(columns), outcome


def _decision_rows(schedule: Schedule, seated: SeatedRounds) -> tuple[Any, Outcome]:
    block, steps = seated.block, []
    while not block.over:
        lanes = np.flatnonzero(block.moving)
        step = {"lane": lanes, "decision": np.full(len(lanes), block.decision), "legal": block.legal()[lanes]}
        step["seat"] = np.full(len(lanes), block.seat)
        step |= {f"view_{name}": field for name, field in block.views()._asdict().items()}
        step["move"] = block.play(seated.seats[block.seat])[lanes]
        steps.append(step)
    outcome = block.outcome()
    if not steps:  # Every deal here was a 31. Others lend the columns, without their rows.
        others = OpenBlock(block.rules, block.players, schedule.seed, block.state["deal"][: block.lanes] + 1)
        return _decision_rows(schedule, replace(seated, block=others))[0].slice(0, 0), outcome
    return _decision_batch(schedule, seated, steps, outcome), outcome


def _decision_batch(
    schedule: Schedule, seated: SeatedRounds, steps: list[dict[str, Any]], outcome: Outcome
) -> Any:
    order = np.argsort(np.concatenate([step["lane"] for step in steps]), kind="stable")
    made = {name: np.concatenate([step[name] for step in steps])[order] for name in steps[0]}
    lanes, seats = made.pop("lane"), made.pop("seat")
    named = game_of(schedule.rules).decisions
    decisions = [named.get(decision, usual) for decision, usual in enumerate(("draw", "place", "flip"))]
    edges = np.column_stack([outcome.edges(seat) for seat in range(len(seated.seats))])
    columns = {name: column[lanes] for name, column in seated.keys.items()} | {
        "step": (np.arange(len(lanes)) - np.searchsorted(lanes, lanes)).astype(np.int16),
        "strategy": _words(seated.entrants[lanes, seats], _labels(schedule)),
        "decision": _words(made.pop("decision"), decisions),
        "move": made.pop("move"),
        "score": outcome.scores[lanes, seats],
        "cost": outcome.costs[lanes, seats],
        "edge": edges[lanes, seats],
    }
    return pa.table(columns | {name: _lists(field) for name, field in made.items()})


def _labels(schedule: Schedule) -> tuple[str, ...]:
    return distinct_labels(entrant.label for entrant in schedule.entrants)


def _card_names(cards: NDArray[Any]) -> Any:
    kinds, places = np.unique(cards, return_inverse=True)
    return pa.array(map(card_name, kinds.tolist())).take(places)


def _words(places: NDArray[Any], words: Sequence[str]) -> Any:
    return pa.DictionaryArray.from_arrays(places.astype(np.int8), list(words))


def _lists(field: NDArray[Any]) -> Any:
    column = pa.array(field.ravel())
    for length in reversed(field.shape[1:]):
        column = pa.FixedSizeListArray.from_arrays(column, length)
    return column
