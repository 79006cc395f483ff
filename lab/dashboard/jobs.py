"""Work in the background, so that a page never waits for a simulation.

Each visitor has their own jobs, so one's Stop never reaches another. Finished results are shared.
A job outlasts a short disconnect, and a page that is loaded again takes it over.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, Generic, TypeVar

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from lab.dashboard import roster
from lab.dashboard.guard import guard, log, show_failure
from sim.core.background import Pool
from sim.core.cores import usable_cores
from sim.core.errors import InputError
from sim.jit.progress import watching

Result = TypeVar("Result")

MOST_AT_ONCE = 8
MOST_SECONDS = 600
MOST_SECONDS_AWAY = 60
MOST_REMEMBERED = 32
POLL_SECONDS = 0.4
# Work that takes less is shown in the same repaint, with no progress bar in between.
PATIENCE_SECONDS = 0.5
NICE = 5  # pages go before simulations

_jobs, _minders = Pool("job", MOST_AT_ONCE, nice=NICE), Pool("job-minder")
_running: set["Job[Any]"] = set()
_unfinished: set["Job[Any]"] = set()
_finished: OrderedDict[Hashable, Any] = OrderedDict()
_finished_lock = threading.Lock()
_all_cores_but_one = Pool("turn", max(usable_cores() - 1, 1), nice=NICE)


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
        self.visitor = _visitor()
        self._deadline = float("inf")
        with _finished_lock:
            self.result: Result | None = None if afresh else _finished.get(key)
        if self.result is None:
            _unfinished.add(self)
            self.note = "Waiting for other visitors' simulations"
            _minders.submit(self._mind, _jobs.submit(self._run, work))
        else:
            self.done.set()

    def _run(self, work: Callable[["Job[Result]"], Result]) -> None:
        self.note = ""
        self._deadline = time.monotonic() + MOST_SECONDS
        _running.add(self)
        try:
            with watching(lambda done, count, words: setattr(self, "note", words)):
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
            _running.remove(self)
            self.done.set()

    def _mind(self, queued: Future[None]) -> None:
        """Stop work that takes too long, or whose visitor stays away."""
        last_seen = time.monotonic()
        while not self.done.wait(POLL_SECONDS):
            now = time.monotonic()
            if _is_connected(self.visitor):
                last_seen = now
            self.timed_out = now > self._deadline
            if self.timed_out or now - last_seen > MOST_SECONDS_AWAY:
                self.stop.set()
            if self.stop.is_set() and queued.cancel():
                self.done.set()
        _unfinished.remove(self)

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
    return max(usable_cores() // max(len(_running), 1), 1)


def in_turn(chunk: Callable[[], Result]) -> Result:
    """Do a short piece of a job. With several jobs the pieces queue, which leaves a core free for pages."""
    return _all_cores_but_one.submit(chunk).result() if len(_running) > 1 else chunk()


def _remember(key: Hashable, result: object) -> None:
    with _finished_lock:
        _finished[key] = result
        _finished.move_to_end(key)
        while len(_finished) > MOST_REMEMBERED:
            _finished.popitem(last=False)


def _visitor() -> str:
    run = get_script_run_ctx()
    return run.session_id if run else ""


def _is_connected(visitor: str) -> bool:
    try:
        return runtime.get_instance().is_active_session(visitor)
    except RuntimeError:  # The page is run without a server.
        return True


def _take_over(key: Hashable) -> Job[Any] | None:
    """The job for `key` that a page left behind, if any."""
    for job in list(_unfinished):
        if job.key == key and not job.stop.is_set() and not _is_connected(job.visitor):
            job.visitor = _visitor()
            return job
    return None


def job_for(
    slot: str, key: Hashable, work: Callable[[Job[Result]], Result], *, afresh: bool = False
) -> Job[Result]:
    """This visitor's job for `key`, started if need be. A slot holds one job: a new key stops the old one."""
    jobs: dict[str, Job[Any]] = st.session_state.setdefault("jobs", {})
    job = jobs[slot] if slot in jobs and jobs[slot].visitor == _visitor() else None
    key = (slot, key, roster.edition())
    if job is None or job.key != key or afresh:
        if job:
            job.stop.set()
        job = jobs[slot] = (None if afresh else _take_over(key)) or Job(key, work, afresh=afresh)
        job.done.wait(PATIENCE_SECONDS)
    return job


def stop(prefix: str) -> None:
    """End this visitor's unfinished jobs in the slots that start so, as nothing shows them any more."""
    jobs: dict[str, Job[Any]] = st.session_state.get("jobs", {})
    for slot in [slot for slot, job in jobs.items() if slot.startswith(prefix) and not job.done.is_set()]:
        jobs.pop(slot).stop.set()


def keep_as(slot: str, key: Hashable, job: Job[Any]) -> None:
    """File what a stopped job has done under the key of the smaller task that it amounts to."""
    job.key = (slot, key, roster.edition())
    _remember(job.key, job.result)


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
