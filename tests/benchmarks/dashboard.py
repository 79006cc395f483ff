"""Time the dashboard in Chromium, on an otherwise idle machine.

python -m tests.benchmarks.dashboard [start] [crowd] [clicks] [--beside FOLDER] [--repeats N]

With --beside, `start` and `crowd` also time another checkout, such as the first release.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.lab.dashboard.serving import PATIENCE, running

VISITORS = 5
LONG_TOURNAMENT = "strategies=threshold:21+threshold:25+lookahead+expert&count=30M"
HERE = Path(__file__).resolve().parents[2]
PARTS = ["start", "crowd", "clicks"]
TIME_A_CLICK = """async (square) => {
  const editor = square.closest(".editor"), started = performance.now(), took = [];
  square.click();
  const hasFigure = () => editor.querySelector("[role=status]").textContent;
  for (const isDone of [hasFigure, () => editor.dataset.busy === "false"]) {
    while (!isDone()) await new Promise((resume) => setTimeout(resume, 10));
    took.push((performance.now() - started) / 1000);
  }
  return took;
}"""


def report(name, *seconds):
    """`seconds` has a list for this checkout, and perhaps one for another."""
    medians = [statistics.median(each) for each in seconds]
    cells = [
        f"{median:.2f} ({min(each):.2f} to {max(each):.2f})"
        for median, each in zip(medians, seconds, strict=True)
    ]
    cells += [f"{medians[0] / median:.2f}" for median in medians[1:]]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


@contextmanager
def serving(checkout=HERE, *, new=False):
    """A `new` server has no kernels yet, and starts to compile them as it does for a user."""
    with tempfile.TemporaryDirectory() as folder:
        # An empty value lets Python keep its bytecode, as it does for a user.
        variables = {"PYTHONPATH": str(checkout), "PYTHONDONTWRITEBYTECODE": ""}
        if new:
            variables |= {"KNOCKLAB_WARM_UP": "1", "KNOCKLAB_CACHE": folder}
        with running(Path(folder), environment=variables, checkout=checkout) as server:
            yield server


def timed(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def new_page(browser, height=900):
    page = browser.new_context(viewport={"width": 1280, "height": height}).new_page()
    page.set_default_timeout(PATIENCE)
    return page


def wait_for_text(page, text):
    # Playwright's own waits back off to half a second, which is coarser than what is measured.
    page.wait_for_function("text => document.body?.innerText.includes(text)", arg=text, polling=20)


def wait_for_chart(page, name):
    page.wait_for_function(f"document.querySelector('.st-key-chart-{name} .main-svg')", polling=20)


def visit(page, url, chart="standings"):
    page.goto(url, wait_until="commit")
    wait_for_chart(page, chart)


def start(browser, checkouts, repeats):
    def once(checkout):
        page, started = new_page(browser), time.perf_counter()
        with serving(checkout, new=True) as server:
            page.goto(server.url, wait_until="commit")
            wait_for_text(page, "comes first")
            headline = time.perf_counter() - started
            wait_for_chart(page, "standings")
            chart = time.perf_counter() - started
        page.context.close()
        return headline, chart

    runs = [[once(checkout) for checkout in checkouts] for _ in range(repeats + 1)][1:]
    for place, what in enumerate(["the winner is named", "the first chart is drawn"]):
        report(
            f"knocklab app, until {what}", *([run[place] for run in own] for own in zip(*runs, strict=True))
        )


def clicks(browser, server, repeats):
    page, seconds = new_page(browser), []
    visit(page, f"{server.url}/?strategies=threshold:21+threshold:25&count=1000")
    for repeat in range(repeats + 1):
        count = 1_000_000 + 2 * repeat
        box = page.get_by_label("For each table", exact=True)
        box.click()  # the box takes up the last run's spelling when it gets the focus
        page.wait_for_timeout(300)
        box.fill(str(count))
        page.keyboard.press("Enter")
        page.wait_for_timeout(1500)
        run = page.get_by_role("button", name="Run").first
        seconds.append(
            timed(lambda run=run, count=count: (run.click(), wait_for_text(page, f"{count:,} rounds, seed")))
        )
    report("Run until a one-million-round Scat tournament is shown", seconds[1:])
    page.context.close()


def when_to_knock(browser, server, repeats):
    cards, wholes = [], []
    for seed in range(repeats + 1):
        page = new_page(browser)
        visit(page, f"{server.url}/?seed={seed}&count=1000")
        started = time.perf_counter()
        page.get_by_role("tab", name="When to knock").click()
        wait_for_text(page, "The card for your table")
        cards.append(time.perf_counter() - started)
        wait_for_chart(page, "threshold-curve")
        wait_for_chart(page, "knock-map")
        wholes.append(time.perf_counter() - started)
        page.context.close()
    report("When to knock: click until the card is shown", cards[1:])
    report("When to knock: click until a fresh map and curve are shown", wholes[1:])


def own_rule(browser, server, repeats):
    page, figures, changes = new_page(browser), [], []
    visit(page, f"{server.url}/?tab=when-to-knock&show=own", "threshold-curve")
    page.get_by_role("button", name="Always knock").click()
    for repeat in range(repeats + 1):
        page.locator(".editor[data-busy=false]").wait_for()
        square = page.get_by_role("button", name=f"Turn {repeat % 8 + 1}, score {24 - repeat // 8}")
        took = square.evaluate(TIME_A_CLICK)
        figures.append(took[0])
        changes.append(took[1])
    report("Try your own rule: click a square until its share of matches is shown", figures[1:])
    report("Try your own rule: click a square until the best change is shown", changes[1:])


def crowd(browser, checkouts, repeats):
    runs = []
    for checkout in checkouts:
        with serving(checkout) as server:
            runs.append(alone_and_in_a_crowd(browser, server, repeats))
    alone, crowded = zip(*runs, strict=True)
    report("A click in Scores", *alone)
    report(f"The same, while {VISITORS} other visitors run tournaments", *crowded)


def alone_and_in_a_crowd(browser, server, repeats):
    watcher = new_page(browser)
    visit(watcher, f"{server.url}/?tab=scores", "intervals-duplicate")

    def switch_views():
        seconds = []
        for view, text in [
            ("Cumulative", "at or below each"),
            ("Histogram", "hands at each value"),
        ] * repeats:
            control = watcher.get_by_role("radio", name=view)
            seconds.append(
                timed(lambda control=control, text=text: (control.click(), wait_for_text(watcher, text)))
            )
            watcher.wait_for_timeout(500)
        return seconds

    alone = switch_views()
    visitors = [new_page(browser, height=50) for _ in range(VISITORS)]
    for seed, page in enumerate(visitors):
        # They would draw on computers of their own, so here they draw little. The server sends them all.
        page.route("**/PlotlyChart*", lambda request: None)
        page.goto(f"{server.url}/?seed={seed}&{LONG_TOURNAMENT}", wait_until="commit")
        wait_for_text(page, "rounds played,")
    watcher.wait_for_timeout(5000)  # until the last of them has loaded its page
    crowded = switch_views()
    assert all(page.get_by_role("button", name="Stop").count() for page in visitors), "A tournament ended"
    for page in (watcher, *visitors):
        page.context.close()
    return alone, crowded


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=[*PARTS, []], default=[])
    parser.add_argument("--beside", type=Path, metavar="FOLDER")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    parts, checkouts = options.parts or PARTS, [HERE, *([options.beside.resolve()] if options.beside else [])]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print("| Wait | Seconds: median (range) |" + " Theirs | Ratio |" * bool(options.beside))
        for measure in (start, crowd):
            if measure.__name__ in parts:
                measure(browser, checkouts, options.repeats)
        if "clicks" in parts:
            with serving() as server:
                clicks(browser, server, options.repeats)
                when_to_knock(browser, server, options.repeats)
                own_rule(browser, server, options.repeats)


if __name__ == "__main__":
    main()
