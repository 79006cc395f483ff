"""The engine's speed as a ratio to the scalar C yardstick, measured by turns in one run.

    uv run python tests/benchmarks/beside_yardstick.py [--without-avx512]

It needs a C compiler, and a computer that is doing nothing else.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

AVX2_ONLY = {"NUMBA_CPU_NAME": "x86-64-v3", "NUMBA_CPU_FEATURES": "+avx2"}
REPEATS = 9
SECONDS = 0.3
BUILDS = {
    "scat": (["scat.c"], 3_000_000),
    "golf4": (["golf.c", "-DSLOTS=4"], 2_000_000),
    "golf6": (["golf.c", "-DSLOTS=6"], 800_000),
}


def spread(values):
    return f"{statistics.median(values):.2f} ({min(values):.2f} to {max(values):.2f})"


def rate_of(command, copies):
    running = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(copies)]
    return sum(json.loads(each.communicate()[0])["rounds_per_second"] for each in running)


def compare(game, program, flags):
    from lab.benchmark.rates import THRESHOLDS, play_once, sets_in, works
    from sim.rules import load_rules

    source, rounds = BUILDS[game]
    build = [os.environ.get("CC", "cc"), "-O3", "-march=native", *flags, *source, "-o", program]
    subprocess.run(build, cwd=Path(__file__).parent, check=True)
    plan = [(work, sets_in(work, SECONDS)) for work in works(load_rules(game), 2, [])]
    yardstick, ceiling, rates = [], [], [[] for _ in plan]
    for _ in range(REPEATS):
        command = [program, str(rounds), *map(str, THRESHOLDS[game])]
        yardstick.append(rate_of(command, 1))
        ceiling.append(rate_of(command, 2) / yardstick[-1])
        for found, (work, sets) in zip(rates, plan, strict=True):
            found.append(play_once(work, sets))
    ours = [rate.rounds_per_second for rate in rates[0]]
    print(f"{game}: median (range) of {REPEATS} runs")
    print(f"  yardstick, million rounds a second: {spread([rate / 1e6 for rate in yardstick])}")
    print(f"  two yardsticks at once, relative: {spread(ceiling)}")
    print(f"  engine, million rounds a second: {spread([rate / 1e6 for rate in ours])}")
    print(f"  ratio: {spread([one / other for one, other in zip(ours, yardstick, strict=True)])}")
    for found, (work, _) in zip(rates[1:], plan[1:], strict=True):
        shares = [
            one.turns_per_second / base.turns_per_second for one, base in zip(found, rates[0], strict=True)
        ]
        print(f"  {work.name}, relative turns a second: {spread(shares)}")


def compare_layouts():
    """The larger layouts have no yardstick, so they are set beside six cards."""
    from lab.benchmark.rates import play_once, sets_in, works
    from sim.rules import load_rules

    games = ("golf6", "golf8", "golf9", "golf12")
    plan = [(work := next(works(load_rules(game), 1, [])), sets_in(work, SECONDS)) for game in games]
    runs = [[play_once(work, sets) for work, sets in plan] for _ in range(REPEATS)]
    for place, game in enumerate(games[1:], 1):
        rounds = spread([run[place].rounds_per_second / 1e6 for run in runs])
        shares = spread([run[place].turns_per_second / run[0].turns_per_second for run in runs])
        print(f"{game}: {rounds} million rounds a second, and {shares} of golf6's turns")


def main():
    flags = ["-mno-avx512f"] if "--without-avx512" in sys.argv else []
    if flags:
        os.environ.update(AVX2_ONLY)
    with tempfile.TemporaryDirectory() as folder:
        for game in BUILDS:
            compare(game, str(Path(folder, game)), flags)
    compare_layouts()


if __name__ == "__main__":
    main()
