"""Compiles ahead of time what visitors are likely to ask for."""

import os
import time
from functools import lru_cache

from lab.advice.advisor import ready
from lab.dashboard.guard import log
from lab.dashboard.jobs import NICE
from sim.core.background import Pool
from sim.engine.driver import driver
from sim.games.game import Game
from sim.games.registry import game_of
from sim.games.rules import MIN_PLAYERS
from sim.jit.kernels import prepare
from sim.play.open_block import OpenBlock
from sim.rules import Rules
from sim.strategies.roster import built_in, find_strategy

# Long enough for the page to be drawn before anything competes with it.
_HEAD_START_SECONDS = 2.0
_for_hints, _for_the_rest = Pool("hints-first", 1), Pool("warm-up", 1, nice=NICE)
_begun: set[tuple[Game, bool]] = set()  # tables that are alike in these share their kernels


def wanted() -> bool:
    return os.environ.get("KNOCKLAB_WARM_UP") != "0"


@lru_cache(maxsize=64)
def hints_first(rules: Rules, rival: str, players: int) -> None:
    """Compile what a hint at this table needs, on every core, while the rest waits."""
    if wanted():
        _for_hints.submit(ready, rules, rival, players)


def start(rules: Rules, players: int) -> None:
    """Compile every built-in strategy for a table that a visitor has chosen."""
    kind = game_of(rules), players == MIN_PLAYERS
    if wanted() and kind not in _begun:
        _begun.add(kind)
        _for_the_rest.submit(_warm_up, rules, players)


def _warm_up(rules: Rules, players: int) -> None:
    time.sleep(_HEAD_START_SECONDS)
    try:
        tables = [[find_strategy(rules, name, players)] * players for name in built_in(rules)]
        kernels = [kernel for seats in tables for kernel in OpenBlock.kernels(rules, seats)]
        for kernel in dict.fromkeys([driver(False), *kernels, driver(True)]):
            _for_hints.submit(lambda: None).result()
            prepare([kernel])  # one at a time, so that what a visitor waits for goes ahead of the rest
    except Exception:
        log.exception("Could not compile ahead of time")
