"""Work in the background, so that a page never waits for a simulation.

Each visitor has their own jobs, so one's Stop never reaches another. Finished results are shared.
"""

import os
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, Generic, TypeVar

import streamlit as st

from lab.dashboard import roster
from lab.dashboard.guard import guard, log, show_failure
from lab.tournaments.workers import count_threads
from sim.errors import InputError

Result = TypeVar("Result")

MOST_AT_ONCE = 8
MOST_SECONDS = 600
MOST_REMEMBERED = 32
POLL_SECONDS = 0.4
# Work that takes less is shown in the same repaint, with no progress bar in between.
PATIENCE_SECONDS = 0.5

_places = threading.Semaphore(MOST_AT_ONCE)
_running: set["Job[Any]"] = set()
_finished: OrderedDict[Hashable, Any] = OrderedDict()
_finished_lock = threading.Lock()


class Job(Generic[Result]):
    """One call of `work(job)`, which should heed `stop` and may set `fraction`, `note` and `so_far`."""

    def __init__(
        self, key: Hashable, work: Callable[["Job[Result]"], Result], *, afresh: bool = False
    ) -> None:
        self.key = key
        self.stop = threading.Event()
        self.done = threading.Event()
        self.fraction = 0.0
        self.note = ""
        self.so_far: Result | None = None
        self.error: Exception | None = None
        self.timed_out = False
        with _finished_lock:
            self.result: Result | None = None if afresh else _finished.get(key)
        if self.result is None:
            threading.Thread(target=self._run, args=[work], name="knocklab-job", daemon=True).start()
        else:
            self.done.set()

    def _run(self, work: Callable[["Job[Result]"], Result]) -> None:
        give_way()
        self.note = "Waiting for other visitors' simulations"
        while not _places.acquire(timeout=POLL_SECONDS):
            if self.stop.is_set():
                self.done.set()
                return
        self.note = ""
        timer = threading.Timer(MOST_SECONDS, self._time_out)
        timer.daemon = True
        timer.start()
        _running.add(self)
        try:
            self.result = work(self)
            if not self.stop.is_set():
                _remember(self.key, self.result)
        except Stopped:
            pass
        except Exception as error:
            if not isinstance(error, InputError):
                log.exception("Failure in a background job")
            self.error = error
        finally:
            timer.cancel()
            _running.remove(self)
            _places.release()
            self.done.set()

    def _time_out(self) -> None:
        self.timed_out = True
        self.stop.set()

    def report(self, fraction: float) -> None:
        """Note the progress of work that has nothing to keep if it is stopped, and end it if so."""
        if self.stop.is_set():
            raise Stopped
        self.fraction = fraction


class Stopped(Exception):
    """Nobody wants this job's result any more."""


def redraw_seconds() -> float:
    """How often a page may redraw live charts. Together, all visitors then cost the server as much as one."""
    return POLL_SECONDS * max(len(_running), 1)


def fair_threads() -> int:
    """A new job's share of the cores. Threads beyond those only queue for the interpreter, ahead of pages."""
    return max(count_threads(None) // max(len(_running), 1), 1)


def give_way() -> None:
    """Let pages go before simulations. Only Linux keeps a priority for each thread, and hands it down."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(5)


def _remember(key: Hashable, result: object) -> None:
    with _finished_lock:
        _finished[key] = result
        _finished.move_to_end(key)
        while len(_finished) > MOST_REMEMBERED:
            _finished.popitem(last=False)


def _stop_all(jobs: dict[str, Job[Any]]) -> None:
    for job in list(jobs.values()):
        job.stop.set()


@st.cache_resource(scope="session", on_release=_stop_all, show_spinner=False)
def _stop_when_visitor_leaves(_jobs: dict[str, Job[Any]]) -> dict[str, Job[Any]]:
    return _jobs


def job_for(
    slot: str, key: Hashable, work: Callable[[Job[Result]], Result], *, afresh: bool = False
) -> Job[Result]:
    """This visitor's job for `key`, started if need be. A slot holds one job: a new key stops the old one."""
    jobs: dict[str, Job[Any]] = st.session_state.setdefault("jobs", {})
    job = jobs.get(slot)
    key = (slot, key, roster.edition())
    if job is None or job.key != key or afresh:
        if job:
            job.stop.set()
        job = jobs[slot] = Job(key, work, afresh=afresh)
        _stop_when_visitor_leaves(jobs)
        job.done.wait(PATIENCE_SECONDS)
    return job


def result_of(slot: str, key: Hashable, work: Callable[[Job[Result]], Result], doing: str) -> Result | None:
    """The result of `work`, or None while a progress bar stands in. The page reruns when it is ready."""
    job = job_for(slot, key, work)
    if not job.done.is_set():
        _watch(job, doing)
        return None
    if job.result is None:
        explain_no_result(slot, job)
    return job.result


def explain_no_result(slot: str, job: Job[Any]) -> None:
    if job.error:
        show_failure("the simulation", job.error)
    elif job.timed_out:
        st.warning(
            f"This was stopped after {MOST_SECONDS // 60} minutes. The command line has no such limit."
        )
    else:
        st.info("This was stopped before it had a result.")
    st.button("Try again", key=f"again-{slot}", on_click=st.session_state["jobs"].pop, args=(slot, None))


@st.fragment(run_every=POLL_SECONDS)
@guard("a simulation")
def _watch(job: Job[Any], doing: str) -> None:
    if job.done.is_set():
        st.rerun()
    st.progress(min(job.fraction, 1.0), text=f"{job.note or doing}…")
