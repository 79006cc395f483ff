"""Compiled code: its cache, its vector loops, and its results on another kind of processor."""

import os
import platform
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from lab.benchmark.widths import loop_widths
from sim.games.kernels import step_kernel
from sim.games.registry import GAMES
from sim.jit import kernels
from sim.jit.kernels import Kernel, pointer_to
from sim.jit.lanes import each_lane
from sim.jit.marks import inlined
from sim.jit.processor import vector_lanes


@pytest.fixture
def package(tmp_path, monkeypatch):
    """Sources for the cache to hash: `sim.outer`, which imports `sim.inner`."""
    (tmp_path / "sim").mkdir()
    (tmp_path / "sim/outer.py").write_text("from sim.inner import STEP\n")
    (tmp_path / "sim/inner.py").write_text("STEP = 1\n")
    monkeypatch.setenv("KNOCKLAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(kernels, "_PACKAGES", tmp_path)
    monkeypatch.setattr(kernels, "_source", kernels._source.__wrapped__)
    monkeypatch.setattr(kernels, "_IMPORTED", float("inf"))
    return tmp_path


def adding(step):
    def add(numbers):
        numbers[0] += step

    return Kernel("add", lambda: add, [pointer_to(np.int64)], ["sim.outer"])


def run(kernel):
    numbers = np.zeros(1, np.int64)
    kernel(numbers)
    return numbers[0]


def test_a_kernel_is_compiled_once_and_again_after_an_edit_to_what_it_imports(package):
    assert not adding(1).ready
    assert run(adding(1)) == 1
    assert adding(2).ready
    assert run(adding(2)) == 1
    (package / "sim/inner.py").write_text("STEP = 2\n")
    assert run(adding(2)) == 2


def test_a_damaged_file_is_compiled_again(package):
    run(adding(1))
    (stored,) = (package / "cache/kernels").iterdir()
    stored.write_bytes(stored.read_bytes()[:-40])
    assert run(adding(2)) == 2


def test_code_older_than_its_source_is_not_stored(package, monkeypatch):
    monkeypatch.setattr(kernels, "_IMPORTED", 0)
    assert run(adding(1)) == 1
    assert not adding(1).ready


def test_a_cache_that_cannot_be_written_only_costs_time(package):
    (package / "cache").write_text("not a folder")
    assert run(adding(3)) == 3


def test_threads_that_first_ask_at_once_share_one_kernel(monkeypatch):
    monkeypatch.setattr(kernels, "_fingerprint", lambda modules: time.sleep(0.05))
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(step_kernel, [replace(GAMES["scat"])] * 4, ["deal"] * 4)
    assert all(other is first for other in others)


@pytest.mark.skipif(vector_lanes() < 32, reason="with narrower vectors LLVM may rightly prefer scalar code")
@pytest.mark.parametrize("game", ["scat", "golf6"])
def test_the_steps_of_a_turn_fill_whole_vectors(game):
    widths = loop_widths(step_kernel(GAMES[game], "advance"))
    assert "draw" in widths
    assert set(widths.values()) == {vector_lanes()}


def test_a_loop_that_stays_scalar_is_reported_so():
    @inlined
    def collatz(numbers, lane):
        while numbers[lane] > 1:
            numbers[lane] = 3 * numbers[lane] + 1 if numbers[lane] % 2 else numbers[lane] // 2

    def loop(numbers):
        each_lane(collatz, numbers[0], numbers)

    assert loop_widths(Kernel("scalar", lambda: loop, [pointer_to(np.int64)], None)) == {"collatz": 1}


DIGEST = """
import hashlib
from sim.batch import Schedule
from sim.roster import find_strategy
from sim.rules import PRESETS

entrants = [find_strategy("scat", name, 3) for name in ("expert", "random", "threshold:25")]
arrays = Schedule(PRESETS["scat"], entrants, 3, seed=4).play(0, 3000).to_arrays()
print(hashlib.sha256(b"".join(array.tobytes() for array in arrays.values())).hexdigest())
"""


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="it names an x86 processor")
def test_a_processor_without_wide_vectors_gives_the_same_tally(capsys):
    """This also takes the other way of compacting, and the network's narrower tiles."""
    exec(DIGEST, {})
    older = os.environ | {"NUMBA_CPU_NAME": "x86-64-v2", "NUMBA_CPU_FEATURES": ""}
    assert (
        subprocess.check_output([sys.executable, "-c", DIGEST], env=older, text=True)
        == capsys.readouterr().out
    )
