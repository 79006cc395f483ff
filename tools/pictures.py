"""Take the manual's pictures of the dashboard: python -m tools.pictures [NAME ...]"""

import json
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

import sim
from tests.lab.dashboard.play.players import Person
from tests.lab.dashboard.serving import PATIENCE, running

DOCS = Path(__file__).parent.parent / "docs"
WIDTH, MARGIN = 1280, 40
SETTLING = 2000  # milliseconds for charts and cards to come to rest


def chart(page: Page, name: str) -> str:
    """Its selector, once it is drawn."""
    page.locator(f".st-key-chart-{name} .main-svg").first.wait_for()
    return f".st-key-chart-{name}"


def dashboard(page: Page, server: Any) -> str:
    page.goto(server.url)
    chart(page, "endings")
    return chart(page, "standings")


def when_to_knock(page: Page, server: Any) -> str:
    page.goto(f"{server.url}/?tab=when-to-knock")
    return chart(page, "knock-map")


def own_rule(page: Page, server: Any) -> str:
    page.goto(f"{server.url}/?tab=when-to-knock&show=own")
    page.get_by_role("button", name="Always knock").click()
    page.get_by_role("button", name="Take.").click()
    page.locator(".editor[data-busy=false]").wait_for()
    return ".editor"


def play(page: Page, server: Any) -> str:
    page.set_viewport_size({"width": WIDTH, "height": 900})  # The table fills the window.
    person = Person(page, server).start("scat", players=3)
    while person.press("s", "4", "p").press("Escape").shows(".showdown"):
        person.deal_again()
    person.press("h").button("Follow hint").wait_for(timeout=PATIENCE)
    return ".play"


def review(page: Page, server: Any) -> str:
    match, records = sim.Match("scat", seed=2), []
    players = [sim.find_strategy("scat", name) for name in ("casual", "threshold")]
    while not match.over:
        played = match.next_round() if match.round.over else match.round
        while not played.over:
            played.play(players[match.seats[played.seat]].move(played))
        names = [("You", "Ann")[player] for player in match.seats]
        records.append(played.record() | {"context": {"names": names}})
    person = Person(page, server).open()
    file = {"name": "match.json", "mimeType": "application/json", "buffer": json.dumps(records).encode()}
    person.find("record-file").set_input_files(file)
    person.root.get_by_role("heading", name="Scat replay").wait_for()
    person.read().click("Review").find("moments").wait_for(timeout=PATIENCE)
    return '.play [data-id="moments"]'


# Each sets up its page, and returns the selector of the last thing to show.
PICTURES = {one.__name__.replace("_", "-"): one for one in (dashboard, when_to_knock, own_rule, play, review)}


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        running(Path(folder)) as server,
        sync_playwright() as driver,
    ):
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        for name in sys.argv[1:] or PICTURES:
            page = browser.new_page(viewport={"width": WIDTH, "height": 2400})
            page.set_default_timeout(PATIENCE)
            last = page.locator(PICTURES[name](page, server))
            page.mouse.move(0, 0)
            page.wait_for_timeout(SETTLING)
            height = last.evaluate("element => element.getBoundingClientRect().bottom") + 8
            page.screenshot(
                path=DOCS / f"{name}.png",
                clip={"x": MARGIN, "y": 0, "width": WIDTH - 2 * MARGIN, "height": height},
            )
            page.close()
            print(f"Took docs/{name}.png")


if __name__ == "__main__":
    main()
