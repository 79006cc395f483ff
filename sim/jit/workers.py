"""The processes that compile. They live while there is work, and a minute more."""

import gc
import os
import sys
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path

from sim.core.background import ProcessPool
from sim.core.cores import usable_cores
from sim.jit.processor import SETTINGS

MOST_WORKERS = 8  # each takes some 300 MB
# A worker that is still there has imported numba, and translated what the next kernel shares with the last.
_pool = ProcessPool("compiler", min(usable_cores(), MOST_WORKERS), linger=60)


def submit(task: Callable[[], bytes | None]) -> Future[bytes | None]:
    return _pool.submit(_compiling, task)


def _compiling(task: Callable[[], bytes | None]) -> bytes | None:
    # numba's settings, from variables or from a file in the working folder, would change the code.
    for name in [name for name in os.environ if name.startswith("NUMBA_") and name not in SETTINGS]:
        del os.environ[name]
    os.chdir(Path(__file__).parent)
    # It would spend a quarter of its time on collecting garbage, and import scipy, which no kernel uses.
    gc.set_threshold(200_000)
    sys.modules["scipy"] = None  # type: ignore[assignment]
    return task()
