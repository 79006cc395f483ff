"""A row for each round or decision of a stored run, streamed to Parquet.

The seed decides every round, so the rows come from playing the same deals again, step by step.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from lab.runs.row_batches import row_batches
from sim.core.files import OWN_FILE, replacing, writing
from sim.play.schedule import Schedule

PART_ROUNDS = 1 << 18
ROW_GROUP_BYTES = 16_000_000
SETS_KEY = b"knocklab.sets"


def write_rows(
    folder: Path,
    schedule: Schedule,
    sets: int,
    kinds: Sequence[str],
    progress: Callable[[int, int], object] | None = None,
    stop: threading.Event | None = None,
) -> bool:
    """Write the parts that are missing, damaged or of another size. False if `stop` or Ctrl+C came first."""
    part_sets = max(PART_ROUNDS // schedule.rounds_a_set, 256)
    try:
        for place, kind in enumerate(kinds):
            columns = next(row_batches(schedule, kind, 0, 1)).schema.names
            firsts = range(0, sets, part_sets)
            parts = {folder / kind / f"part-{index:06}.parquet": first for index, first in enumerate(firsts)}
            with writing(folder / kind):
                (folder / kind).mkdir(exist_ok=True)
                for stale in set((folder / kind).glob(f"part-{'[0-9]' * 6}.parquet")).difference(parts):
                    stale.unlink()
            for path, first in parts.items():
                if progress:
                    progress(place * sets + first, len(kinds) * sets)
                if stop and stop.is_set():
                    return False
                end = min(first + part_sets, sets)
                span = f"{first}-{end}".encode()
                if not _holds(path, span, columns):
                    with replacing(path, OWN_FILE) as stream:
                        _stream(stream, row_batches(schedule, kind, first, end), span)
    except KeyboardInterrupt:
        return False
    return True


def _holds(path: Path, span: bytes, columns: list[str]) -> bool:
    """Whether a part has the rows of these sets, with this release's columns, and can be read to its end."""
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as part:
            stored = (part.schema_arrow.metadata or {}).get(SETS_KEY), part.schema_arrow.names
            return bool(stored == (span, columns) and part.scan_contents() == part.metadata.num_rows)
    except (OSError, ValueError, pa.ArrowException):
        return False


def _stream(stream: BinaryIO, batches: Iterator[Any], span: bytes) -> None:
    waiting = [next(batches)]
    schema = waiting[0].schema.with_metadata({SETS_KEY: span})
    size = waiting[0].nbytes
    with pq.ParquetWriter(stream, schema, compression="zstd", write_page_checksum=True) as writer:
        for batch in batches:
            if size >= ROW_GROUP_BYTES:
                writer.write_table(pa.concat_tables(waiting))
                waiting, size = [], 0
            waiting.append(batch)
            size += batch.nbytes
        writer.write_table(pa.concat_tables(waiting))
