"""A new installation's first hint in Play, beside another checkout's.

git worktree add ../released b206f72
uv run python -m tests.benchmarks.first_hint ../released

Each server starts with nothing compiled. The time runs from the first visit to Play, where a match against
the medium computer is dealt and a hint asked for at once, until the hint shows.
"""

import argparse
import shutil
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.lab.dashboard.play.players import Person
from tests.lab.dashboard.serving import PATIENCE, running

HERE = Path(__file__).resolve().parents[2]
TARGET = 0.5


def seconds(browser, checkout, game):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        new = {"KNOCKLAB_WARM_UP": "1", "KNOCKLAB_CACHE": f"{folder}/cache", "PYTHONPATH": str(checkout)}
        with running(Path(folder), environment=new, checkout=checkout) as server, browser.new_page() as page:
            person, start = Person(page, server), time.perf_counter()
            person.open(f"rules={game}").find(f"start:{game}").click()
            while person.settle().shows(".showdown"):
                person.deal_again()
            person.press("h").find("follow:").wait_for(timeout=2 * PATIENCE)
            return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--game", default="scat")
    options = parser.parse_args()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        # Ours first: the first release's compiler outlives its server for a moment.
        ours, theirs = (seconds(browser, each, options.game) for each in (HERE, options.checkout.resolve()))
    met = ours <= TARGET * theirs
    verdict = f"target {TARGET}: {'met' if met else 'MISSED'}"
    print(f"First hint: {ours:.1f} s, against {theirs:.1f} s; ratio {ours / theirs:.2f}; {verdict}")
    sys.exit(not met)


if __name__ == "__main__":
    main()
