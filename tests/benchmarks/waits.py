"""What a new user waits for, beside another checkout and by turns. It takes about four minutes.

git worktree add ../released bf03727
uv run python -m tests.benchmarks.waits ../released [--only PATTERN] [--repeats N]

Each command and each server starts with no kernels. The time for a hint runs from the first visit to Play,
where a match against the medium computer is dealt and a hint asked for at once, until the hint shows.
A click is timed as in `play_tab`, on this checkout alone: with moves being valued, and without.
"""

import argparse
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.benchmarks.play_tab import clicks
from tests.lab.dashboard.play.players import Person
from tests.lab.dashboard.serving import PATIENCE, running

HERE = Path(__file__).resolve().parents[2]
COMMANDS = [
    "advise scat --hand 'AH KH 9C' --top 4S --turn 3",
    # bf03727 advised against `expert` alone by default, which takes three kernels fewer than `stranger`.
    "advise scat --against expert --hand 'AH KH 9C' --top 4S --turn 3",
    "advise golf6-classic --hand 'KH 2C ? ? ? ?' --rival '5H ? ? 5D ? ?' --top QS",
    "card scat --set min_knock=21",
    "card golf6 --set last_turn=true",
]
IMPORTS = "import lab.cli, lab.dashboard.page, numba; numba.njit(lambda: 0)()"
CLICKS = 30


def variables(scratch, checkout, cache=None):
    """Both checkouts keep their bytecode, as a user's would, and neither is written to."""
    return {
        "PYTHONPATH": str(checkout),
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": f"{scratch}/bytecode",
        "KNOCKLAB_CACHE": cache or tempfile.mkdtemp(dir=scratch),
    }


def python_seconds(scratch, words, checkout):
    setting, start = os.environ | variables(scratch, checkout), time.perf_counter()
    ran = subprocess.run([sys.executable, *words], cwd=checkout, env=setting, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return time.perf_counter() - start


@contextmanager
def at_table(scratch, checkout, cache=None, *, ahead=True):
    setting = variables(scratch, checkout, cache) | {"KNOCKLAB_WARM_UP": str(int(ahead))}
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
        running(Path(tempfile.mkdtemp(dir=scratch)), environment=setting, checkout=checkout) as server,
    ):
        yield Person(browser.new_page(viewport={"width": 1280, "height": 900}), server)


def hint_seconds(scratch, checkout):
    with at_table(scratch, checkout) as person:
        start = time.perf_counter()
        person.open("rules=scat").find("start:scat").click()
        while person.settle().shows(".showdown"):
            person.deal_again()
        person.press("h").find("follow:").wait_for(timeout=PATIENCE)
        seconds = time.perf_counter() - start
    time.sleep(3)  # a compiler outlives its killed server by one kernel
    return seconds


def click_seconds(scratch, ahead):
    cache = f"{scratch}/compiled"
    warming = "from lab.dashboard import warm_up; import sim; warm_up._warm_up(sim.load_rules('scat'), 2)"
    subprocess.run(
        [sys.executable, "-c", warming], env=os.environ | variables(scratch, HERE, cache), check=True
    )
    with at_table(scratch, HERE, cache, ahead=ahead) as person:
        return statistics.median(clicks(person, "scat", CLICKS)) / 1000


def trials(scratch, other):
    """Each has a name, a target for its ratio, what it times, and what that is given for ours and theirs."""
    for command in COMMANDS:
        words = ["-m", "lab.cli", *shlex.split(command)]
        name = re.sub(" --hand.*", "", command)
        yield f"`{name}`", 0.6, partial(python_seconds, scratch, words), (HERE, other)
    yield "The first hint", 0.5, partial(hint_seconds, scratch), (HERE, other)
    yield (
        "A Scat click, with moves being valued and without",
        1.15,
        partial(click_seconds, scratch),
        (True, False),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--only", default="", help="a regular expression for the lines to time")
    parser.add_argument("--repeats", type=int, default=1)
    options, met = parser.parse_args(), True
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        other = options.checkout.resolve()
        for checkout in (HERE, other):
            for words in (["-m", "compileall", "sim", "lab"], ["-c", IMPORTS]):
                python_seconds(scratch, words, checkout)
        print("| Wait | Seconds | Beside | Ratio | Target |\n|---|---|---|---|---|")
        for name, target, seconds, sides in trials(scratch, other):
            if re.search(options.only, name):
                pairs = [list(map(seconds, sides)) for _ in range(options.repeats)]
                ours, theirs = map(statistics.median, zip(*pairs, strict=True))
                met &= (is_met := ours <= target * theirs)
                verdict = f"{target}: {'met' if is_met else 'MISSED'}"
                print(f"| {name} | {ours:.3g} | {theirs:.3g} | {ours / theirs:.2f} | {verdict} |", flush=True)
    sys.exit(not met)


if __name__ == "__main__":
    main()
