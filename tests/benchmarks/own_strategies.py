"""Time users' strategies beside the same logic built in: `python -m tests.benchmarks.own_strategies`.

Each plays itself on one thread, tallies included. The forms take turns, and each one's best time counts.
"""

import argparse
import time

import numpy as np

from sim import (
    KNOCK,
    NOBODY,
    STOCK,
    TAKE,
    TOSS,
    UNKNOWN,
    Parameter,
    find_strategy,
    load_rules,
    plays,
    plays_blocks,
)
from sim.play.schedule import Schedule


def scat_threshold(view, limit=21):
    if view.can_knock and view.score >= limit:
        return KNOCK
    return TAKE if view.top_helps else STOCK


def scat_rising(view, start=19, step=3):
    bar = start + step * ((view.turn - 1) // view.players) // 2
    if view.can_knock and view.score >= min(bar, 30):
        return KNOCK
    return TAKE if view.top_helps else STOCK


def best_swap(view, limit):
    """The slot that gains most, and how much, without going out above the limit."""
    last_card = len(view.layout) == 6 and view.unknown == 1 and view.knocker == NOBODY
    best, gain = TOSS, 0
    for slot in range(len(view.layout)):
        change = view.changes[slot]
        if last_card and view.layout[slot] == UNKNOWN and view.estimate + change > limit:
            continue
        if -change > gain:
            best, gain = slot, -change
    return best, gain


@plays("golf", limit=Parameter(12, -60, 150))
def golf_threshold(view, limit):
    if view.can_knock and view.estimate <= limit:
        return KNOCK
    return TAKE if best_swap(view, limit)[1] >= 3 else STOCK


@golf_threshold.swap
def _swap(view, limit):
    return best_swap(view, limit)[0]


@plays_blocks("scat")
def scat_blocks(views, legal):
    return np.where(legal[:, KNOCK] & (views.score >= 21), KNOCK, np.where(views.top_helps, TAKE, STOCK))


CASES = [
    ("scat", "threshold:21", scat_threshold, True),
    ("scat", "rising:19,3", scat_rising, True),
    ("golf4", "threshold:12", golf_threshold, True),
    ("golf6", "threshold:12", golf_threshold, True),
    ("scat", "threshold:21", scat_blocks, False),
    ("scat", "threshold:21", scat_threshold, False),
]


def schedule_of(preset, spec, compiled=True):
    player = find_strategy(preset, spec, compiled=compiled)
    schedule = Schedule(load_rules(preset), [player, player], 2, seed=1)
    schedule.prepare()
    return schedule


def seconds(schedule, sets):
    start = time.process_time()
    schedule.play(0, sets)
    return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=9)
    repeats = parser.parse_args().repeats
    print(f"{'rules':7}{'built in':14}{'form':12}{'rounds a second':>16}{'time against built in':>24}")
    for preset, built_in, own, compiled in CASES:
        pair = schedule_of(preset, built_in), schedule_of(preset, own, compiled)
        if pair[0].play(0, 4096) != pair[1].play(0, 4096):
            raise SystemExit(f"The two forms of {built_in} play {preset} differently.")
        form = "compiled" if compiled else "blocks" if own is scat_blocks else "uncompiled"
        sets = 2**19, {"compiled": 2**19, "blocks": 2**14, "uncompiled": 2**11}[form]
        times = [
            [seconds(one, count) / count for one, count in zip(pair, sets, strict=True)]
            for _ in range(repeats)
        ]
        theirs, ours = np.min(times, axis=0)
        print(f"{preset:7}{built_in:14}{form:12}{2 / ours:16,.0f}{ours / theirs:24.2f}", flush=True)


if __name__ == "__main__":
    main()
