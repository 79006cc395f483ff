"""Compiles ahead of time what visitors are likely to ask for."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache

from lab.advice.advisor import ready
from lab.dashboard.guard import log
from lab.dashboard.jobs import give_way
from sim.engine.driver import driver
from sim.games.registry import GAMES, PRESETS
from sim.jit.kernels import prepare
from sim.play.open_block import OpenBlock
from sim.rules import Rules
from sim.strategies.roster import built_in, find_strategy

# Long enough for the first page to be drawn before anything competes with it.
_HEAD_START_SECONDS = 2.0
_for_hints = ThreadPoolExecutor(1, thread_name_prefix="hints-first")


def wanted() -> bool:
    return os.environ.get("KNOCKLAB_WARM_UP") != "0"


@lru_cache(maxsize=64)
def hints_first(rules: Rules, rival: str, players: int) -> None:
    """Compile what a hint at this table needs, on every core, while the rest waits."""
    if wanted():
        _for_hints.submit(ready, rules, rival, players)


@cache
def start() -> None:
    """Once for each server."""
    if wanted():
        timer = threading.Timer(_HEAD_START_SECONDS, _warm_up)
        timer.daemon = True
        timer.start()


def _warm_up() -> None:
    give_way()
    try:
        for rules in (PRESETS[game] for game in GAMES):
            players = [find_strategy(rules, name) for name in built_in(rules)]
            for kernel in [driver(False), *OpenBlock.kernels(rules, players), driver(True)]:
                _for_hints.submit(lambda: None).result()
                prepare([kernel])  # one at a time, so that what a visitor waits for goes ahead of the rest
    except Exception:
        log.exception("Could not compile ahead of time")
