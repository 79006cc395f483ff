"""Compiles ahead of time what visitors are likely to ask for."""

import os
import time
from functools import cache, lru_cache

from lab.advice.advisor import ready
from lab.dashboard.guard import log
from lab.dashboard.jobs import NICE
from sim.core.background import Pool
from sim.engine.driver import driver
from sim.games.registry import GAMES, PRESETS
from sim.jit.kernels import prepare
from sim.play.open_block import OpenBlock
from sim.rules import Rules
from sim.strategies.roster import built_in, find_strategy

# Long enough for the first page to be drawn before anything competes with it.
_HEAD_START_SECONDS = 2.0
_for_hints = Pool("hints-first", 1)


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
        Pool("warm-up", nice=NICE).submit(_warm_up)


def _warm_up() -> None:
    time.sleep(_HEAD_START_SECONDS)
    try:
        for rules in (PRESETS[game] for game in GAMES):
            players = [find_strategy(rules, name) for name in built_in(rules)]
            for kernel in [driver(False), *OpenBlock.kernels(rules, players), driver(True)]:
                _for_hints.submit(lambda: None).result()
                prepare([kernel])  # one at a time, so that what a visitor waits for goes ahead of the rest
    except Exception:
        log.exception("Could not compile ahead of time")
