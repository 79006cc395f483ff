"""The sweep in the fold of the Tournament tab."""

import json
import shlex

from tests.lab.dashboard.pages import charts, settle, words

FOLD = {"tune": "threshold", "sweep_size": 0.1}


def test_a_link_opens_the_fold_on_what_its_command_prints(open_app, knocklab):
    app = settle(open_app(**FOLD, rivals="threshold:25"))
    assert charts(app)[4:] == [
        "sweep",
        "replies",
        "equilibrium",
        "knocks-held",
        "best-by-players",
        "best-by-rule",
    ]
    swept = json.loads(knocklab(*shlex.split(app.code[-1].value)[1:], "--json").stdout)
    found = app.session_state["jobs"]
    assert f"({swept['winner']}): on fresh deals" in words(app)
    assert swept["against"] == "threshold:25"
    assert swept["replies"] == found["sweep-replies"].result.grid.to_dict("records")
    assert swept["knocks"] == found["sweep-knocks"].result.to_dict("records")
    assert swept["across"]["failed_knock_lives"] == found["sweep-rule"].result.to_dict("records")


def test_a_table_of_unlike_rivals_is_swept_at_its_own_size_only(open_app):
    app = settle(
        open_app(**FOLD, players=3, rivals="threshold:21 threshold:28", strategies="random", count=99)
    )
    assert charts(app)[-2:] == ["knocks-held", "best-by-rule"]
    assert "--against threshold:21 --against threshold:28" in app.code[-1].value
    assert not app.warning
