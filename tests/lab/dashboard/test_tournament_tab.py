import json
import re
import shlex
import time
from collections import OrderedDict
from pathlib import Path

import pytest

import lab
from lab.dashboard import stored_runs
from lab.dashboard.settings import Settings
from lab.dashboard.tournament import headline
from lab.dashboard.tournament.request import MOST, usual_request
from lab.dashboard.tournament.result_source import SHIPPED_REQUEST
from lab.strategy_names import plain_name
from sim.play.schedule import Schedule
from sim.rules import load_rules
from tests.lab.dashboard.pages import address, button, charts, settle, words

PAIR = "threshold:21 threshold:25"


def shown(app):
    return app.session_state["jobs"]["tournament"].result.result


def test_it_opens_on_the_shipped_run_without_playing(open_app, monkeypatch):
    monkeypatch.delattr(Schedule, "prepare")
    app = settle(open_app())
    assert "shipped with Knock Lab" in words(app)
    assert charts(app) == ["standings", "head-to-head", "seats", "endings"]


def test_the_usual_entrants_knock_only_on_scores_that_the_rules_allow():
    rules = load_rules("scat", {"min_knock": 27})
    names = [plain_name(rules, spec) for spec in usual_request(Settings(rules)).strategies]
    assert [name for name in names if "Knock" in name] == ["Knock on 27"]


def test_the_shipped_run_is_what_its_command_plays_today():
    request = SHIPPED_REQUEST
    today = lab.tournament("scat", request.strategies, rounds=request.count, seed=request.settings.seed)
    shipped = lab.open_run(stored_runs.SHIPPED)
    mend = "Run: python -m tools.first_screens"
    assert {"card", "expert"} < set(shipped.labels)
    assert (shipped.labels, shipped.tally) == (today.labels, today.tally), mend


def test_run_plays_the_form_and_the_command_shown_repeats_it(open_app, knocklab):
    app = open_app(seed=8, strategies=PAIR, count=100, min_knock=22)
    app.multiselect[0].select("random")
    app.segmented_control(key="draft-unit").set_value("matches").run()
    app.text_input(key="draft-count").set_value("2k")
    settle(button(app, "Run").click().run())
    assert (
        address(app).items() >= {"strategies": f"{PAIR} random", "unit": "matches", "count": "2000"}.items()
    )
    again = json.loads(knocklab(*shlex.split(app.code[0].value)[1:], "--json").stdout)
    assert again["matches"] == 6000
    assert again["standings"] == shown(app).to_json()["standings"]
    assert headline(shown(app)) in words(app)


def test_a_size_that_is_no_number_is_explained_and_the_result_stays(open_app):
    app = open_app()
    app.text_input(key="draft-count").set_value("lots")
    settle(button(app, "Run").click().run())
    assert "must be a whole number" in words(app)
    assert "standings" in charts(app)


def test_too_large_a_request_gets_the_command_instead(open_app):
    app = settle(open_app(strategies=PAIR, count="5B"))
    assert "at most 200,000,000" in words(app)
    assert app.code[0].value == f"knocklab tournament scat {PAIR} --rounds 5000000000 --seed 31"
    assert "jobs" not in app.session_state


def test_stop_keeps_what_was_played_and_spares_other_visitors(open_app, monkeypatch):
    monkeypatch.setitem(MOST, "rounds", 10**12)
    stopper, other = (open_app(strategies=PAIR, count="1e11") for _ in range(2))
    jobs = [app.session_state["jobs"]["tournament"] for app in (stopper, other)]
    while not jobs[0].so_far and not jobs[0].done.is_set():
        time.sleep(0.05)
    try:
        assert charts(stopper.run()) == ["standings-so-far", "narrowing"]
        settle(button(stopper, "Stop").click().run())
        assert not jobs[1].stop.is_set()
    finally:
        for job in jobs:
            job.stop.set()
    assert "what was played is kept" in words(stopper)
    kept = shown(stopper)
    assert kept.partial
    assert f"--rounds {kept.rounds} " in stopper.code[0].value
    assert stopper.text_input(key="draft-count").value == "100,000,000,000"

    monkeypatch.setattr("lab.dashboard.jobs._finished", OrderedDict())  # as after a restart
    again = settle(open_app(**address(stopper)))
    assert f"Stopped after {kept.rounds:,} of the 100,000,000,000 rounds planned" in words(again)
    assert shown(again).tally == kept.tally
    another = settle(open_app(**address(stopper) | {"count": 200}))
    assert ("Stopped" in words(another), "stopped" in address(another)) == (False, False)


@pytest.mark.parametrize(
    ("entrants", "players", "named"),
    [
        (
            "rising:22,1 rising:22,8",
            2,
            ["Knock on 22, then ½ higher a turn", "Knock on 22, then 4 higher a turn"],
        ),
        ("casual:0,0 casual:0,50", 2, ["Casual player (casual:0,0)", "Casual player (casual:0,50)"]),
        ("threshold:25 random threshold:25", 3, ["Knock on 25", "Random moves"]),
        ("random random", 2, ["Random moves"]),
    ],
)
def test_the_headline_compares_two_different_strategies(entrants, players, named):
    said = headline(lab.tournament("scat", entrants.split(), players=players, rounds="50k", seed=1))
    assert sorted(re.findall("“(.*?)”", said)) == sorted(named)
    assert "could be luck" not in said


def test_rounds_won_are_explained_only_where_they_run_against_the_places(open_app):
    assert "wins more rounds than" in words(settle(open_app()))
    assert "wins more rounds" not in words(settle(open_app(strategies="threshold random", count=2000)))


def test_five_visitors_at_once_each_get_their_own_result(open_app, monkeypatch):
    monkeypatch.setattr("lab.dashboard.jobs.PATIENCE_SECONDS", 0)
    apps = [open_app(strategies=PAIR, count="2M", seed=seed) for seed in range(5)]
    for seed, app in enumerate(apps):
        assert shown(settle(app)).tally == lab.tournament("scat", PAIR.split(), rounds="2M", seed=seed).tally


def test_a_failed_run_can_be_tried_again(open_app, monkeypatch):
    with monkeypatch.context() as broken:
        broken.delattr(Schedule, "play")
        app = open_app(strategies=PAIR, count=124)
        assert app.session_state["jobs"]["tournament"].done.wait(300)
        assert "Something went wrong" in app.run().error[0].value
    assert "standings" in charts(settle(button(app, "Try again").click().run()))


def test_a_run_named_at_launch_opens(open_app, tmp_path, monkeypatch):
    stored = lab.tournament(
        "golf4", ["threshold:3", "threshold:9"], rounds=500, seed=2, out=tmp_path / "mine"
    )
    monkeypatch.setenv(stored_runs.VARIABLE, "")
    stored_runs.offer([str(tmp_path / "mine")])
    app = open_app()
    settle(app.selectbox(key="setting-run").select("mine").run())
    assert headline(stored) in words(app)
    assert "final-scores" in charts(settle(open_app(tab="scores", run="mine", lesson_rounds=100)))


def test_a_released_run_of_numbered_cards_opens(open_app, monkeypatch):
    monkeypatch.setenv(stored_runs.VARIABLE, "")
    stored_runs.offer([str(Path(__file__).parents[2] / "fixtures" / "stored-run-of-numbered-cards")])
    app = settle(open_app(run="stored-run-of-numbered-cards"))
    assert charts(app) == ["standings", "head-to-head", "seats", "endings"]
    assert not app.warning


def test_the_example_round_steps_to_its_end(open_app):
    app = open_app(deal=3)
    assert "Move 1 of" in words(button(app, "Next move").click().run())
    assert "The round is over" in words(app.slider[0].set_value(app.slider[0].max).run())
    assert button(app, "Next move").disabled


def test_a_job_ends_when_its_visitor_stays_away(open_app, monkeypatch):
    monkeypatch.setitem(MOST, "rounds", 10**12)
    job = open_app(strategies=PAIR, count="1e11").session_state["jobs"]["tournament"]
    monkeypatch.setattr("lab.dashboard.jobs._is_connected", lambda visitor: False)
    assert not job.stop.wait(1)
    monkeypatch.setattr("lab.dashboard.jobs.MOST_SECONDS_AWAY", 0)
    assert job.done.wait(300)
