"""The same chunks, played by the workers of a Dask cluster."""

from __future__ import annotations

import logging
import pickle
import threading
import time
import zlib
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import lru_cache, partial
from importlib.metadata import version
from operator import call
from typing import TYPE_CHECKING, Any

from lab.tournaments.workers import Workers, least_chunk
from sim.core.errors import InputError, quoted
from sim.play.tally import Tally

if TYPE_CHECKING:
    from sim.play.schedule import Schedule

# A round trip through the scheduler takes some milliseconds, and a lost worker loses only this much.
CLUSTER_CHUNK_SECONDS = 2.0
CONNECT_SECONDS = 10
RECOUNT_SECONDS = 5.0

_loading = threading.Lock()


@contextmanager
def cluster_workers(schedule: Schedule, address: str) -> Iterator[Workers]:
    """The workers of the scheduler at `address`. Dask plays the chunks of a lost worker again elsewhere."""
    client = _connect(address)
    import cloudpickle
    from distributed import CancelledError, KilledWorker
    from distributed.comm.core import CommClosedError

    try:
        # A task's result and not scattered data, which could not be made again once its worker died.
        packed = client.submit(bytes, cloudpickle.dumps(schedule))
        # Only a worker unpacks the function, so the scheduler needs no Knock Lab.
        play = client.submit(pickle.loads, pickle.dumps(_play))
        release = version("knock-lab")

        def submit(first: int, sets: int) -> Future[tuple[Tally, float]]:
            promise: Future[tuple[Tally, float]] = Future()
            task = client.submit(call, play, packed, release, first, sets, pure=False, priority=-first)
            task.add_done_callback(lambda done: _fetch(done, promise))
            return promise

        @lru_cache(maxsize=1)
        def slots(_period: float) -> int:
            return max(1, sum(client.nthreads().values()))

        # Compiling is no part of a tournament's seconds, so each worker does it first.
        warming = [
            client.submit(
                call, play, packed, release, 0, 1, pure=False, workers=[name], allow_other_workers=True
            )
            for name in client.nthreads()
        ]
        client.gather(warming)
        yield Workers(
            submit,
            lambda: slots(time.monotonic() // RECOUNT_SECONDS),
            partial(least_chunk, schedule),
            CLUSTER_CHUNK_SECONDS,
        )
    except ModuleNotFoundError as error:
        raise InputError(
            f"A Dask worker lacks the module {error.name!r}. Every worker needs Knock Lab, "
            "and whatever your strategies import."
        ) from None
    except Exception as error:
        # A client that has lost its scheduler fails in many ways.
        if client.status == "running" and not isinstance(
            error, CancelledError | KilledWorker | CommClosedError
        ):
            raise
        cause = "kept losing workers" if isinstance(error, KilledWorker) else "was lost"
        raise InputError(
            f"The Dask cluster {cause}; its logs say why. "
            "A run stored with --out goes on from where it was when you start it again."
        ) from None
    finally:
        _close(client)


def _close(client: Any) -> None:
    """Close quietly: Dask logs a traceback if it was still looking for a lost scheduler."""
    log = logging.getLogger("distributed.client")
    was_disabled, log.disabled = log.disabled, True
    try:
        client.close()
    finally:
        log.disabled = was_disabled


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--scheduler needs Dask. Install it by running this in Knock Lab's folder: uv sync --extra dask"
        ) from None
    if not isinstance(address, str) or not address.strip():  # Dask would start a cluster of its own.
        raise InputError(
            f"The scheduler must be an address like tcp://127.0.0.1:8786, not {quoted(address)}."
        )
    try:
        client: Any = Client(address.strip(), timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot reach a Dask scheduler at {quoted(address)} ({error}). "
            "Start one with `dask scheduler`, and give the address that it prints."
        ) from None
    try:
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except TimeoutError:
        client.close()
        raise InputError(f"The scheduler has no workers. Start some with: dask worker {address}") from None
    return client


def _fetch(task: Any, promise: Future[tuple[Tally, float]]) -> None:
    try:
        packed, seconds = task.result()
        promise.set_result((pickle.loads(zlib.decompress(packed)), seconds))
    except BaseException as error:
        promise.set_exception(error)


def _play(packed: bytes, release: str, first: int, sets: int) -> tuple[bytes, float]:
    with _loading:
        schedule = _load(packed, release)
    start = time.perf_counter()
    tally = schedule.play(first, sets)
    seconds = time.perf_counter() - start
    return zlib.compress(pickle.dumps(tally), 1), seconds  # Most of a tally is zeros.


@lru_cache(maxsize=4)
def _load(packed: bytes, release: str) -> Schedule:
    if version("knock-lab") != release:
        raise InputError(
            f"A Dask worker has Knock Lab {version('knock-lab')}, and this computer {release}. "
            "Install the same release everywhere."
        )
    schedule: Schedule = pickle.loads(packed)
    schedule.prepare()
    return schedule
