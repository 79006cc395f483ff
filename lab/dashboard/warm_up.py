"""Compiles ahead of time what visitors are likely to ask for."""

import os
import threading
from functools import cache

from lab.dashboard.guard import log
from lab.dashboard.jobs import give_way
from sim.engine.driver import driver
from sim.games.registry import GAMES, PRESETS
from sim.jit.kernels import prepare
from sim.play.open_block import OpenBlock
from sim.strategies.roster import built_in, find_strategy

# Long enough for the first page to be drawn before anything competes with it.
_HEAD_START_SECONDS = 2.0


@cache
def start() -> None:
    """Once for each server."""
    if os.environ.get("KNOCKLAB_WARM_UP") != "0":
        timer = threading.Timer(_HEAD_START_SECONDS, _warm_up)
        timer.daemon = True
        timer.start()


def _warm_up() -> None:
    give_way()
    try:
        for rules in (PRESETS[game] for game in GAMES):
            players = [find_strategy(rules, name) for name in built_in(rules)]
            for kernel in [driver(False), *OpenBlock.kernels(rules, players), driver(True)]:
                prepare([kernel])  # one at a time, so that what a visitor waits for goes ahead of the rest
    except Exception:
        log.exception("Could not compile ahead of time")
