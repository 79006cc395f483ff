"""Time the dashboard in Chromium, on an otherwise idle machine.

python -m tests.benchmarks.dashboard [--repeats N] [--screenshots DIR]
"""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.lab.dashboard.serving import running

VISITORS = 5
WARMING = {"KNOCKLAB_WARM_UP": "1"}


def report(name, seconds, target=None):
    spread = f"({min(seconds):.2f} to {max(seconds):.2f}, {len(seconds)} runs)"
    print(
        f"{name:<62}{statistics.median(seconds):6.2f} s {spread}" + f"  target {target} s" * bool(target),
        flush=True,
    )


def timed(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def new_page(browser, height=900):
    page = browser.new_context(viewport={"width": 1280, "height": height}).new_page()
    page.set_default_timeout(120_000)
    return page


def wait_for_text(page, text):
    # Playwright's own waits back off to half a second, which is coarser than what is measured.
    page.wait_for_function("text => document.body?.innerText.includes(text)", arg=text, polling=20)


def wait_for_chart(page, name):
    page.wait_for_function(f"document.querySelector('.st-key-chart-{name} .main-svg')", polling=20)


def visit(page, url, chart="standings"):
    page.goto(url, wait_until="commit")
    wait_for_chart(page, chart)


def first_screen(browser, repeats):
    starts, results, visits = [], [], []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            page, started = new_page(browser), time.perf_counter()
            with running(Path(folder), environment=WARMING | {"KNOCKLAB_CACHE": folder}) as server:
                starts.append(time.perf_counter() - started)
                started = time.perf_counter()
                page.goto(server.url, wait_until="commit")
                wait_for_text(page, "comes first")
                results.append(time.perf_counter() - started)
                wait_for_chart(page, "standings")
                visits.append(time.perf_counter() - started)
            page.context.close()
    report("Command until the server listens", starts)
    report("First visit, with nothing compiled, until the winner's figure", results, 3)
    report("The same, until the first chart", visits)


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
    report("Run until a one-million-round Scat tournament is shown", seconds[1:], 1)
    page.context.close()


def sweeps(browser, server, repeats):
    answers, maps, wholes = [], [], []
    for seed in range(repeats + 1):
        page = new_page(browser)
        visit(page, f"{server.url}/?seed={seed}&count=1000")
        started = time.perf_counter()
        page.get_by_role("tab", name="When to knock").click()
        wait_for_chart(page, "sweep")
        answers.append(time.perf_counter() - started)
        wait_for_chart(page, "knock-map")
        maps.append(time.perf_counter() - started)
        wait_for_chart(page, "best-by-rule")
        wholes.append(time.perf_counter() - started)
        page.context.close()
    report("When to knock: click until the default sweep is shown", answers[1:], 5)
    report("When to knock: click until a fresh knock map is shown too", maps[1:])
    report("When to knock: click until the last chart", wholes[1:])
    for preset in ("scat", "golf4", "golf6"):
        command = [sys.executable, "-m", "lab.cli", "sweep", preset, "--json"]
        seconds = [
            timed(
                lambda command=command: json.loads(
                    subprocess.run(command, check=True, capture_output=True).stdout
                )
            )
            for _ in range(repeats + 1)
        ]
        report(f"knocklab sweep {preset}, start to finish", seconds[1:], 5)


def crowd(browser, server, repeats):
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

    report("Histogram to cumulative and back, alone", switch_views())
    visitors = [new_page(browser, height=50) for _ in range(VISITORS)]
    for seed, page in enumerate(visitors):
        # They would draw on computers of their own, so here they draw little. The server sends them all.
        page.route("**/PlotlyChart*", lambda request: None)
        page.goto(f"{server.url}/?seed={seed}&count=30M", wait_until="commit")
        wait_for_text(page, "rounds played,")
    watcher.wait_for_timeout(5000)  # until the last of them has loaded its page
    seconds = switch_views()
    busy = sum(page.get_by_role("button", name="Stop").count() for page in visitors)
    report(f"The same, while {busy} other visitors run tournaments", seconds)


def screenshots(browser, server, folder):
    page = new_page(browser, height=905)
    visit(page, server.url, "endings")
    page.get_by_role("button", name="Run").wait_for()
    page.get_by_role("radio", name="Matches").wait_for()
    page.get_by_label("For each table", exact=True).wait_for()
    page.locator(".st-key-draft-strategies").get_by_text("lookahead").wait_for()
    page.wait_for_timeout(1000)
    page.screenshot(path=folder / "dashboard.png")
    page = new_page(browser, height=4000)
    visit(page, f"{server.url}/?tab=when-to-knock", "best-by-rule")
    chart = page.locator(".st-key-chart-knock-map").bounding_box()
    clip = {"x": 40, "y": 0, "width": 1200, "height": chart["y"] + chart["height"]}
    page.screenshot(path=folder / "when-to-knock.png", clip=clip)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--screenshots", type=Path, metavar="DIR", help="take the docs' screenshots instead")
    options = parser.parse_args()
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        if not options.screenshots:
            first_screen(browser, options.repeats)
        with running(Path(folder)) as server:
            if options.screenshots:
                screenshots(browser, server, options.screenshots)
            else:
                for measure in (clicks, sweeps, crowd):
                    measure(browser, server, options.repeats)


if __name__ == "__main__":
    main()
