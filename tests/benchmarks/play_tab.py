"""Time the Play tab in Chromium: `python -m tests.benchmarks.play_tab`.

Each time runs from the input event's own time stamp to the frame after the one that shows its outcome.
The server and both browsers share this computer, so no network delay is included.
Clicks are timed on a server that values decisions in the background, and on one that does not.
"""

import argparse
import json
import re
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from lab.studies import shipped_studies
from sim.strategies.roster import find_strategy
from tests.lab.dashboard.play.players import Person, meet
from tests.lab.dashboard.serving import PATIENCE, running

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


PACE = 1500  # milliseconds for each of a person's decisions
GAMES = ("scat", "golf4", "golf6")
SHORT = {"scat": {"lives": 1}, "golf4": {"rounds": 2}, "golf6": {"rounds": 1}}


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
        while study.status(played := person.truth().attempt) == "playing":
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


def review_wait(person, game, players):
    """From a player's last card of a short match, played like `casual`, until their review is whole."""
    person.start(game, players=players, **SHORT[game])
    while not person.press("Escape").shows(".showdown .match") and 0 in person.truth().match.still_in:
        person.page.wait_for_timeout(PACE)
        if person.shows("[data-do=proceed]"):
            person.press("n")
        else:
            played = person.truth().match.round
            person.make(find_strategy(played.rules, "casual", played.players).move(played))
    start = time.perf_counter()
    person.press("r").find("moments").wait_for(timeout=PATIENCE)
    return [1000 * (time.perf_counter() - start)]


def drill_positions(person, game, count):
    person.open(f"rules={game}").find("send:drill").click()
    person.find("table").wait_for(timeout=PATIENCE)
    person.root.evaluate(STOPWATCH)
    times = []
    for _ in range(count):
        person.page.wait_for_timeout(PACE)
        person.press("k").page.wait_for_timeout(PACE)
        times.append(timed(person, lambda: person.page.keyboard.press("n")))
    return times


def trials(count):
    """By the server's settings: each line's name, its target, and its trial, which is given `new` people."""

    def by_game(name, target, trial, *more):
        return [
            (f"{name}, {game}", target, lambda new, game=game: trial(new(), game, *more)) for game in GAMES
        ]

    return {
        "plain": by_game("Click, nothing valued", ("median", 100), clicks, count),
        "usual": [
            *by_game("Click to repaint", ("median", 100), clicks, count),
            ("The other player sees a move", ("slowest", 500), lambda new: room_moves(new(), new(), count)),
            ("A study's reply", ("slowest", 300), lambda new: study_replies(new())),
            *by_game("Review, 2 players", ("slowest", 5000), review_wait, 2),
            *by_game("Review, 5 players", ("slowest", 5000), review_wait, 5),
            *by_game("The drill's next position", ("median", 200), drill_positions, count // 4),
        ],
    }


def report(name, target, times):
    """Print a line, and return whether its target is met."""
    found = {"median": statistics.median(times), "slowest": max(times)}
    met = found[target[0]] <= target[1]
    verdict = f"; target {target[0]} {target[1]} ms: {'met' if met else 'MISSED'}"
    figures = f"median {found['median']:4.0f} ms, slowest {found['slowest']:4.0f} ms of {len(times)}"
    print(f"{name:33} {figures}{verdict}", flush=True)
    return met


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=20, help="moves to time for each line")
    parser.add_argument("--only", default="", help="a regular expression for the lines to time")
    options, met = parser.parse_args(), True
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for kind, lines in trials(options.count).items():
            if not (chosen := [line for line in lines if re.search(options.only, line[0])]):
                continue
            with tempfile.TemporaryDirectory() as folder:
                environment = {"KNOCKLAB_WARM_UP": "0" if kind == "plain" else "1"}
                with running(Path(folder), environment=environment) as server:

                    def new(server=server):
                        context = browser.new_context(viewport={"width": 1280, "height": 900})
                        return Person(context.new_page(), server)

                    for name, target, trial in chosen:
                        met &= report(name, target, trial(new))
                        for context in browser.contexts:
                            context.close()
    sys.exit(not met)


if __name__ == "__main__":
    main()
