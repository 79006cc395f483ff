"""Compiled code: its cache, its vector loops, and its results on another kind of processor."""

import importlib
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
import pytest

from lab.benchmark.widths import loop_widths
from sim.games.kernels import step_kernel
from sim.games.registry import GAMES
from sim.jit import cache, kernels, progress, workers
from sim.jit.kernels import Kernel
from sim.jit.lanes import each_lane
from sim.jit.marks import inlined
from sim.jit.processor import has_instructions, vector_lanes
from tests.sweeps import exhaustive

INNER = """
from sim.jit.marks import inlined
STEP = 1

@inlined
def step():
    "The step."
    return STEP

def complain():
    raise ValueError("no")
"""
IMPORTS = {
    "from inner import step": "step",
    "from inner import (\n    step as other,\n)": "other",
    "import inner": "inner.step",
    "import inner as other": "other.step",
    "step = __import__('inner').step": "step",
}


@pytest.fixture
def adding(tmp_path, monkeypatch):
    """Writes a module `inner`, and makes the kernel of an `outer` that calls it, as a new run would."""
    monkeypatch.setenv("KNOCKLAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(workers, "submit", lambda task: ThreadPoolExecutor().submit(task))

    def make(inner=INNER, line="import inner"):
        (tmp_path / "inner.py").write_text(inner)
        (tmp_path / "outer.py").write_text(
            f"{line}\ndef add(numbers):\n    numbers[0] += {IMPORTS[line]}()\ndef make():\n    return add"
        )
        importlib.invalidate_caches()
        for name in ("_addresses", "_compiling"):
            monkeypatch.setattr(kernels, name, {})
        for name in ("inner", "outer"):
            monkeypatch.delitem(sys.modules, name, raising=False)
        return Kernel("adding", [np.int64], importlib.import_module("outer").make)

    return make


def run(kernel):
    numbers = np.zeros(1, np.int64)
    kernel(numbers)
    return numbers[0]


@pytest.mark.parametrize("line", IMPORTS)
def test_a_kernel_is_compiled_again_after_an_edit_to_what_it_calls_however_that_is_imported(adding, line):
    assert not adding(INNER, line).ready
    assert run(adding(INNER, line)) == 1
    assert adding(INNER, line).ready
    assert run(adding(INNER.replace("STEP = 1", "STEP = 2"), line)) == 2
    assert run(adding(INNER.replace("return STEP", "return -STEP"), line)) == -1


def test_rewording_compiles_nothing(adding):
    run(adding())
    assert adding("# A comment\n" + INNER.replace('"no"', '"never"').replace("The step", "One step")).ready


def test_a_damaged_file_is_compiled_again(adding, tmp_path):
    run(adding())
    (stored,) = (tmp_path / "cache/kernels").iterdir()
    stored.write_bytes(stored.read_bytes()[:-40])
    assert not adding().ready
    assert run(adding()) == 1


def test_kernels_that_nobody_has_used_for_long_are_cleared_out(adding, tmp_path):
    used, unused, somebody_elses = "a" * 24, "b" * 24, "model"
    for name in (used, unused, somebody_elses):
        cache.write(name, b"code")
    for path in (tmp_path / "cache/kernels").iterdir():
        os.utime(path, (0, 0))
    cache.read(used)
    run(adding())
    assert list(map(cache.read, (used, unused, somebody_elses))) == [b"code", None, b"code"]


def test_a_cache_that_cannot_be_written_only_costs_time(adding, tmp_path):
    (tmp_path / "cache").write_text("not a folder")
    assert run(adding()) == 1


def test_threads_that_first_ask_at_once_share_one_kernel(adding):
    kernel = adding()
    with ThreadPoolExecutor(4) as pool:
        twins = [Kernel("adding", [np.int64], kernel._make) for _ in range(4)]
        assert len(set(pool.map(lambda twin: twin.address, twins))) == 1


def test_a_kernel_whose_worker_was_interrupted_gets_another(adding):
    kernel = adding()
    kernels._compiling[kernel._contents.fingerprint] = workers.submit(lambda: None)
    assert kernels._compiling[kernel._contents.fingerprint].result() is None
    run(kernel)
    assert adding().ready


def test_a_worker_writes_nothing_itself(adding, tmp_path):
    kernel = adding()
    assert kernels._machine_code(kernel, kernel._contents.fingerprint)
    assert not (tmp_path / "cache").exists()


def test_a_kernel_is_kept_although_the_wait_for_it_was_interrupted(adding):
    def interrupt(*report):
        raise KeyboardInterrupt

    with progress.watching(interrupt), pytest.raises(KeyboardInterrupt):
        run(adding())
    wait(kernels._compiling.values())
    assert adding().ready


def test_a_wait_is_reported_by_name(adding):
    told = []
    with progress.watching(lambda *report: told.append(report)):
        run(adding())
    assert (told[0], told[-1]) == ((0, 1, "Compiling, only this once: adding"), (1, 1, ""))


def run_apart(tmp_path, then="", **environment):
    """In a new process with real workers. Says the sum, and whether numba was imported."""
    script = f"""if True:
        import sys, numpy, outer
        from sim.jit.kernels import Kernel
        numbers = numpy.zeros(1, numpy.int64)
        {then}
        Kernel("adding", [numpy.int64], outer.make)(numbers)
        print(numbers[0], "numba" in sys.modules)"""
    found = {"PYTHONPATH": os.pathsep.join([str(tmp_path), os.getcwd()]), "PYTHONDONTWRITEBYTECODE": "1"}
    command = [sys.executable, "-c", script]
    return subprocess.check_output(command, env=os.environ | found | environment, text=True).split()


def test_numbas_settings_do_not_reach_a_built_in_kernel(adding, tmp_path):
    adding()
    assert run_apart(tmp_path, NUMBA_DISABLE_JIT="1", NUMBA_BOUNDSCHECK="1") == ["1", "False"]
    assert adding().ready


def test_code_older_than_its_source_runs_as_it_is_and_is_not_stored(adding, tmp_path):
    adding()
    assert run_apart(tmp_path, "open(outer.inner.__file__, 'a').write('STEP = 2')") == ["1", "True"]
    assert not (tmp_path / "cache").exists()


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

    assert loop_widths(Kernel("scalar", [np.int64], lambda: loop)) == {"collatz": 1}


DIGEST = """
import hashlib
from sim.play.schedule import Schedule
from sim.strategies.roster import find_strategy
from sim.rules import PRESETS

entrants = [find_strategy("scat", name, 3) for name in ("expert", "random", "threshold:25")]
arrays = Schedule(PRESETS["scat"], entrants, 3, seed=4).play(0, 3000).to_arrays()
print(hashlib.sha256(b"".join(array.tobytes() for array in arrays.values())).hexdigest())
"""


@pytest.mark.skipif(not has_instructions("avx2"), reason="it runs code for x86 processors up to AVX2")
@pytest.mark.parametrize(("name", "features"), [("x86-64-v2", ""), *exhaustive(("x86-64-v3", "+avx2"))])
def test_a_processor_with_narrower_vectors_gives_the_same_tally(capsys, name, features):
    """This also takes the other way of compacting, and the network's narrower tiles."""
    exec(DIGEST, {})
    older = os.environ | {"NUMBA_CPU_NAME": name, "NUMBA_CPU_FEATURES": features}
    assert (
        subprocess.check_output([sys.executable, "-c", DIGEST], env=older, text=True)
        == capsys.readouterr().out
    )
