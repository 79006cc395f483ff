"""A row for each round or decision of a stored run, streamed to Parquet.

The seed decides every round, so the rows come from playing the same deals again, step by step.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from lab.runs.files import replacing, writing
from lab.tournaments.setup import distinct_labels
from sim.batch import Schedule
from sim.block import Block, Outcome
from sim.engine.lanes import LANES
from sim.moves import ENDINGS
from sim.seating import orders

PART_ROUNDS = 1 << 18
ROW_GROUP_BYTES = 16_000_000
SETS_KEY = b"knocklab.sets"


@dataclass(frozen=True)
class Seated:
    """Deals that share a table and a seating."""

    table: int
    rotation: int
    deals: NDArray[np.int64]
    entrants: tuple[int, ...]

    def deal(self, schedule: Schedule) -> Block:
        return Block(schedule.rules, schedule.players, schedule.seed, self.deals, rotation=self.rotation)

    def keys(self, lanes: NDArray[np.intp]) -> dict[str, Any]:
        return {
            "deal": self.deals[lanes],
            "table": np.full(len(lanes), self.table, np.int16),
            "rotation": np.full(len(lanes), self.rotation, np.int8),
        }


def write_rows(
    folder: Path,
    schedule: Schedule,
    sets: int,
    kinds: Sequence[str],
    progress: Callable[[int, int], object] | None = None,
    stop: threading.Event | None = None,
) -> bool:
    """Write the parts that are missing or too short. False if `stop` or Ctrl+C came first."""
    part_sets = max(PART_ROUNDS // (schedule.players * len(schedule.tables)), 256)
    try:
        for place, kind in enumerate(kinds):
            with writing(folder / kind):
                (folder / kind).mkdir(exist_ok=True)
            for first in range(0, sets, part_sets):
                if progress:
                    progress(place * sets + first, len(kinds) * sets)
                if stop and stop.is_set():
                    return False
                path, end = (
                    folder / kind / f"part-{first // part_sets:06}.parquet",
                    min(first + part_sets, sets),
                )
                span = f"{first}-{end}".encode()
                if _span(path) != span:
                    rows = _round_rows if kind == "rounds" else _decision_rows
                    with replacing(path) as stream:
                        _stream(
                            stream, (rows(schedule, each) for each in _seatings(schedule, first, end)), span
                        )
    except KeyboardInterrupt:
        return False
    return True


def _span(path: Path) -> bytes | None:
    try:
        found: bytes | None = (pq.read_schema(path).metadata or {}).get(SETS_KEY)
    except (OSError, ValueError):
        return None
    return found


def _stream(stream: BinaryIO, tables: Iterator[Any], span: bytes) -> None:
    waiting = [next(tables)]
    schema = waiting[0].schema.with_metadata({SETS_KEY: span})
    size = waiting[0].nbytes
    with pq.ParquetWriter(stream, schema, compression="zstd") as writer:
        for table in tables:
            if size >= ROW_GROUP_BYTES:
                writer.write_table(pa.concat_tables(waiting))
                waiting, size = [], 0
            waiting.append(table)
            size += table.nbytes
        writer.write_table(pa.concat_tables(waiting))


def _seatings(schedule: Schedule, first: int, end: int) -> Iterator[Seated]:
    period = len(orders(schedule.players))
    for start in range(first, end, period * LANES):
        for deal in range(start, min(start + period, end)):
            deals = np.arange(deal, min(start + period * LANES, end), period, dtype=np.int64)
            for table, rotation in product(range(len(schedule.tables)), range(schedule.players)):
                yield Seated(table, rotation, deals, schedule.seating(table, deal, rotation))


def _round_rows(schedule: Schedule, seated: Seated) -> Any:
    outcome = seated.deal(schedule).play_out([schedule.entrants[each] for each in seated.entrants])
    lanes, labels = np.arange(len(seated.deals)), _labels(schedule)
    columns = seated.keys(lanes) | {
        "turns": outcome.turns.astype(np.int16),
        "ending": _words(outcome.endings, ENDINGS),
        "knocker": outcome.knockers,
    }
    for seat, entrant in enumerate(seated.entrants):
        columns[f"strategy_{seat}"] = _words(np.full(len(lanes), entrant), labels)
        columns[f"score_{seat}"] = outcome.scores[:, seat]
        columns[f"cost_{seat}"] = outcome.costs[:, seat]
    return pa.table(columns)


def _decision_rows(schedule: Schedule, seated: Seated) -> Any:
    block, steps = seated.deal(schedule), []
    while not block.over:
        lanes = np.flatnonzero(block.moving)
        step = {"lane": lanes, "decision": np.full(len(lanes), block.decision), "legal": block.legal()[lanes]}
        step |= {f"view_{name}": field for name, field in block.views()._asdict().items()}
        step["move"] = block.play(schedule.entrants[seated.entrants[block.seat]])[lanes]
        steps.append(step)
    if not steps:  # Every deal here was a 31. One that is not lends the columns, without its rows.
        return _decision_rows(schedule, Seated(0, 0, seated.deals + 1, seated.entrants)).slice(0, 0)
    return _decision_table(schedule, seated, steps, block.outcome())


def _decision_table(schedule: Schedule, seated: Seated, steps: list[dict[str, Any]], outcome: Outcome) -> Any:
    order = np.argsort(np.concatenate([step["lane"] for step in steps]), kind="stable")
    made = {name: np.concatenate([step[name] for step in steps])[order] for name in steps[0]}
    lanes, seats = made.pop("lane"), made["view_seat"]
    decisions = ("draw", "discard" if schedule.rules.game == "scat" else "swap", "flip")
    edges = np.column_stack([outcome.edges(seat) for seat in range(schedule.players)])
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
