"""`knocklab app --strategies`."""

import json

import pytest

import lab
from lab.dashboard import roster
from sim.rules import PRESETS
from tests.lab.dashboard.pages import button, charts, settle, words

SOURCE = '''
import sim
from sim import KNOCK, STOCK, TAKE, Parameter


@sim.plays("scat", low=Parameter(22, 20, 24))
def cautious(view, low):
    """Knocks at `low`."""
    if view.can_knock and view.score >= low + EXTRA:
        return KNOCK
    return TAKE if view.score_with_top > view.score else STOCK


EXTRA = 0
'''


@pytest.fixture
def mine(tmp_path, monkeypatch):
    for variable in (roster.VARIABLE, roster.UNCOMPILED_VARIABLE):
        monkeypatch.setenv(variable, "")
    path = tmp_path / "my ideas.py"
    path.write_text(SOURCE)
    roster.offer([str(path)], compiled=False)
    return path


def test_they_are_offered_for_their_own_game_under_a_short_name(mine):
    assert "my_ideas.py:cautious" in roster.offered(PRESETS["scat"])
    assert "my_ideas.py:cautious" not in roster.offered(PRESETS["golf4"])
    assert roster.find(PRESETS["scat"], "my_ideas.py:cautious:low=24").arguments == (24,)


def test_a_tournament_plays_them_and_notices_an_edit(mine, open_app):
    def edge():
        return app.session_state["jobs"]["tournament"].result.result.pairs["edge"].item()

    app = settle(open_app(strategies="my_ideas.py:cautious:23 threshold:23", count=100))
    assert edge() == 0
    assert "Move 1 of" in words(button(app, "Next move").click().run())
    mine.write_text(SOURCE.replace("EXTRA = 0", "EXTRA = 4"))
    settle(app.run())
    assert (
        edge()
        == lab.tournament("scat", ["threshold:27", "threshold:23"], rounds=100, seed=31).pairs["edge"][0]
    )


def test_a_file_broken_later_is_reported_and_the_rest_goes_on(mine, open_app):
    mine.write_text("def cautious(view:")
    app = settle(open_app())
    assert "ideas.py, line 1" in words(app)
    assert str(mine.parent) not in words(app)
    assert "standings" in charts(app)


def test_a_broken_file_is_refused_at_launch(mine, knocklab):
    mine.write_text("def cautious(view:")
    done = knocklab("app", "--strategies", mine)
    assert done.exit_code == 2
    assert "line 1" in done.stderr


def test_a_sweep_tunes_their_declared_parameters(mine, knocklab):
    flags = ["--against", "threshold:25", "--rounds", 100, "--seed", 1, "--json"]
    own = json.loads(knocklab("sweep", "scat", f"{mine}:cautious", "--uncompiled", *flags).stdout)
    alike = json.loads(knocklab("sweep", "scat", "--over", "limit=20..24", *flags).stdout)
    assert [point["parameters"] for point in own["curve"]] == [{"low": low} for low in range(20, 25)]
    assert [point["value"] for point in own["curve"]] == [point["value"] for point in alike["curve"]]
