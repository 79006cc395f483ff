"""Compile in another process. Compiling holds the interpreter's lock, so here it would freeze every page."""

import os
import pickle
import subprocess
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from lab.dashboard.guard import log
from lab.dashboard.jobs import Job, give_way
from sim.options import OPTIONS
from sim.rules import PRESETS, Rules

if TYPE_CHECKING:
    from sim.batch import Schedule
    from sim.engine.kernels import Kernel

# The child ends when its input closes, so it never outlives a server that was killed.
_CHILD = """
import os, pickle, sys, threading
work = pickle.load(sys.stdin.buffer)
threading.Thread(target=lambda: (os.read(0, 1), os._exit(1)), daemon=True).start()
work()
"""
# Long enough for the first page to be drawn before anything competes with it.
_HEAD_START_SECONDS = 2.0
_FIRST_SCREEN = ("threshold", "rising", "lookahead")
_compiling: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


def in_child(work: Callable[[], object]) -> bool:
    """Call something picklable in a new process, and say whether that went well."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(
        [sys.executable, "-P", "-c", _CHILD], stdin=subprocess.PIPE, env=environment
    ) as child:
        assert child.stdin
        pickle.dump(work, child.stdin)
        child.stdin.flush()
        return child.wait() == 0


def _kernels(rules: Rules, names: Collection[str], matches: bool) -> "list[Kernel]":
    """What tournaments and blocks of these built-in strategies need."""
    from sim.engine.driver import driver, finisher
    from sim.games import GAMES
    from sim.lineup import kernels_of
    from sim.roster import built_in, find_strategy

    players = [find_strategy(rules, name) for name in built_in(rules) if name in names]
    return [driver(matches), finisher(), *kernels_of(GAMES[rules.game], players)]


def _compile(rules: Rules, names: Collection[str], matches: bool) -> None:
    for kernel in _kernels(rules, names, matches):
        _ = kernel.address


def compile_apart(
    game: str, ready: Callable[[], bool], work: Callable[[], object], job: Job[Any] | None = None
) -> None:
    """Unless `ready()`, call `work` in a child process; one at a time for a game, so none is repeated."""
    if ready():
        return
    if job:
        job.note = "Compiling the engine for this computer, which happens only once"
    with _compiling[game]:
        if not ready():
            in_child(work)
    if job:
        job.note = ""


def _prepare_built_in(
    rules: Rules, names: Collection[str], matches: bool, job: Job[Any] | None = None
) -> None:
    kernels = _kernels(rules, names, matches)
    work = partial(_compile, rules, names, matches)
    compile_apart(rules.game, lambda: all(kernel.ready for kernel in kernels), work, job)


def prepare(schedule: "Schedule", job: Job[Any] | None = None) -> None:
    """Have a schedule ready to play. Call it from a job, which then says why it is waiting."""
    names = {player.strategy.name for player in schedule.entrants}
    _prepare_built_in(schedule.rules, names, schedule.matches, job)
    # Users' strategies take only a moment, and not all can be kept on disk, so they compile here.
    schedule.prepare()


@cache
def start_warm_up() -> None:
    """Once for each server: compile what visitors are likely to ask for, the first screen's game first."""
    if os.environ.get("KNOCKLAB_WARM_UP") != "0":
        timer = threading.Timer(_HEAD_START_SECONDS, _warm_up)
        timer.daemon = True
        timer.start()


def _warm_up() -> None:
    give_way()
    try:
        from lab import advice
        from sim.roster import built_in

        for rules in (PRESETS[game] for game in OPTIONS):
            # In pieces, so that a visitor who needs one of them waits for no more than that.
            _prepare_built_in(rules, _FIRST_SCREEN, matches=False)
            _compile(rules, _FIRST_SCREEN, matches=False)
            compile_apart(rules.game, partial(advice.ready, rules), partial(advice.prepare, rules))
            _prepare_built_in(rules, set(built_in(rules)), matches=True)
    except Exception:
        log.exception("Could not compile ahead of time")
