"""Time the Play tab in Chromium: `python -m tests.benchmarks.play_tab`.

Each time runs from the input event's own time stamp to the frame after the one that shows its outcome.
The server and both browsers share this computer, so no network delay is included.
"""

import argparse
import json
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from lab.studies import shipped_studies
from tests.lab.dashboard.play.players import Person, meet
from tests.lab.dashboard.serving import running

# Notes, on the clock that all pages share, each input and the painting of each step of the game.
STOPWATCH = """(root) => {
  const times = (window.times = { input: 0, painted: {} });
  const note = (event) => (times.input = performance.timeOrigin + event.timeStamp);
  for (const type of ["click", "keydown"]) document.addEventListener(type, note, true);
  new MutationObserver(() => {
    const step = root.querySelector("[data-step]")?.dataset.step;
    const painted = () => (times.painted[step] ??= performance.timeOrigin + performance.now());
    requestAnimationFrame(() => setTimeout(painted));
  }).observe(root, { subtree: true, attributeFilter: ["data-step"] });
}"""


def step(person):
    return int(person.find("table").get_attribute("data-step"))


def timed(actor, act, watcher=None, steps=1):
    """Milliseconds from the input that `act` makes until `watcher` has painted the game `steps` later."""
    watcher, wanted = watcher or actor, step(actor) + steps
    actor.page.wait_for_timeout(350)  # A person's pace: the last card has landed.
    act()
    painted = watcher.page.wait_for_function(
        "(wanted) => Object.entries(times.painted).find(([step]) => step >= wanted)?.[1]",
        arg=wanted,
        polling=50,
    )
    return painted.json_value() - actor.page.evaluate("times.input")


def clicks(person, game, count):
    """Draw from the stock and throw the card away, over and over."""
    person.start(game).root.evaluate(STOPWATCH)
    times = []
    while len(times) < count:
        if person.press("Escape").shows(".showdown"):
            person.deal_again()
        elif person.find("stock").is_disabled():
            person.press("1", "2") if game == "golf6" else person.deal_again()
        else:
            times.append(timed(person, person.find("stock").click))
            if game == "scat":
                person.find("pick:3").click()
            times.append(timed(person, person.button("Discard card").click))
    return times


def room_moves(host, guest, count):
    meet(host, guest, "rules=golf4")
    for person in (host, guest):
        person.press("n").root.evaluate(STOPWATCH)
    times = []
    while len(times) < count:
        for mover, watcher in ((host, guest), (guest, host)):
            for place in ("stock", "pick:0"):
                times.append(timed(mover, mover.find(place).click, watcher))
    return times


def study_replies(person):
    """Every reply on the main line of every study, from the player's last key of the turn."""
    scores = json.dumps({number: [9, 9, 9] for number in range(1, 11)})
    person.page.add_init_script(f"localStorage['knock-lab.1.scores'] = '{scores}'")
    times = []
    person.open().click("Scat studies")
    for number, study in enumerate(shipped_studies(), 1):
        person.find(f"study:{number}").click()
        person.settle().root.evaluate(STOPWATCH)
        while study.status(played := person.truth().history.round) == "playing":
            move = study.hint(played).move
            key = {"take": "d", "discard": "p"}.get(move.split()[0], move[0])
            if key == "p":
                person.press(str(person.hand().index(move.split()[1]) + 1))
            played.play(move)
            if played.over or played.seat == study.player:
                person.press(key)
            else:
                times.append(timed(person, lambda key=key: person.page.keyboard.press(key), steps=2))
        person.click("Studies")
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=40, help="moves to time for each line")
    count = parser.parse_args().count
    with (
        tempfile.TemporaryDirectory() as folder,
        running(Path(folder)) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def person():
            return Person(browser.new_context(viewport={"width": 1280, "height": 900}).new_page(), server)

        trials = [
            *(
                (f"Click to repaint, {game}", "median", 100, lambda game=game: clicks(person(), game, count))
                for game in ("scat", "golf4", "golf6")
            ),
            ("The other player sees a move", "slowest", 500, lambda: room_moves(person(), person(), count)),
            ("A study's reply", "slowest", 300, lambda: study_replies(person())),
        ]
        missed = False
        for name, judged, target, trial in trials:
            times = trial()
            found = {"median": statistics.median(times), "slowest": max(times)}
            met = found[judged] <= target
            missed |= not met
            print(
                f"{name:30} median {found['median']:4.0f} ms, slowest {found['slowest']:4.0f} ms "
                f"of {len(times)}; target {judged} {target} ms: {'met' if met else 'MISSED'}",
                flush=True,
            )
            for context in browser.contexts:
                context.close()
    sys.exit(missed)


if __name__ == "__main__":
    main()
