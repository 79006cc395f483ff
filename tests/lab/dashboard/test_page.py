"""The frame of the page: settings in the address, notices, the guard and the launcher."""

import json
import re
import socket
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from lab.dashboard import roster, server
from lab.dashboard.guard import plain
from sim.core.errors import InputError
from sim.rules import PRESETS
from tests.lab.dashboard.pages import address, charts, settle, words

ROOT = Path(__file__).parents[3]
SMALL = {"strategies": "threshold:10 threshold:20", "count": 200}


def test_the_address_sets_the_game_for_the_tab(open_app):
    app = settle(open_app(rules="golf4", players=3, seed=5, jokers=0, points="J:11", **SMALL))
    assert app.code[0].value == (
        "knocklab tournament golf4 threshold:10 threshold:20 threshold:10 --set points.J=11 --set jokers=0 "
        "--rounds 201 --players 3 --seed 5"
    )
    assert not app.warning


def test_a_change_of_game_goes_to_the_address_and_drops_the_old_games_rules(open_app):
    app = open_app(tab="play", players=9, min_knock=21)
    app.selectbox(key="setting-rules").select("golf6").run()
    assert address(app) == {"tab": "play", "rules": "golf6", "players": "6"}
    assert not app.warning


def test_a_change_counts_though_the_next_click_cut_its_callback_short(open_app):
    app = open_app(tab="play")
    app.session_state["setting-players"] = 5
    assert address(app.run())["players"] == "5"


def test_bad_values_fall_back_with_a_notice_that_does_not_repeat_them(open_app):
    bad = {
        "tab": "nowhere",
        "rules": "pyproject.toml",
        "players": "10",
        "seed": "-1",
        "lives": "[win](http://localhost/prize)",
        "strategies": "app.py:main threshold",
        "count": "many",
        "unit": "²",
        "run": "data/first-run",
        "deal": "9" * 5000,
    }
    app = settle(open_app(**bad))
    (notice,) = app.warning
    assert all(f"“{name}”" in notice.value for name in bad)
    assert "prize" not in words(app)
    assert "shipped" in words(app)
    assert not set(bad) & set(address(app))


@pytest.mark.parametrize("template", ["{}:cautious", "{}", "threshold:{}", "{}:cautious:3"])
def test_a_visitors_path_is_never_run(tmp_path, template):
    trap = tmp_path / "trap.py"
    trap.write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    with pytest.raises(InputError):
        roster.find(PRESETS["scat"], template.format(trap))
    assert not (tmp_path / "ran").exists()


def test_a_failure_is_logged_and_kept_off_the_page(open_app, monkeypatch, caplog):
    def fail(*arguments):
        raise RuntimeError("private detail")

    monkeypatch.setattr("lab.charts.seat_chart", fail)
    app = open_app()
    assert not app.exception
    assert "Something went wrong" in app.error[0].value
    assert "private detail" not in words(app)
    assert "private detail" in caplog.text
    assert "standings" in charts(app)
    assert app.multiselect


FIRST_VISITORS = """
import json, sys, threading
from lab.dashboard import head_start

threads = set()
sys.addaudithook(lambda event, _: event == "import" and threads.add(threading.current_thread().name))
visitors = [threading.Thread(target=head_start.load) for _ in range(4)]
for step in (threading.Thread.start, threading.Thread.join):
    list(map(step, visitors))
print(json.dumps([len(threads), list(sys.modules)]))
"""


def test_one_thread_loads_every_package_on_which_two_could_deadlock():
    """That takes a package which imports its own modules, while another thread asks for one of those."""
    ran = subprocess.run([sys.executable, "-c", FIRST_VISITORS], cwd=ROOT, capture_output=True, check=True)
    threads, loaded = json.loads(ran.stdout)
    sources = [source for top in ("sim", "lab") for source in (ROOT / top).rglob("__init__.py")]
    packages = {".".join(source.parent.relative_to(ROOT).parts): source.read_text() for source in sources}
    risky = {name for name, text in packages.items() if re.search(rf"^from {name}\b", text, re.MULTILINE)}
    assert threads == 1
    assert (risky | {"numba", "pandas"}) - set(loaded) == {"lab.cli"}


def test_plain_leaves_no_markup():
    assert plain("**a** [b](c) <i>") == r"\*\*a\*\* \[b\]\(c\) \<i\>"


def test_streamlit_run_gets_the_launchers_settings():
    def flat(table, prefix=""):
        for name, value in table.items():
            yield from (
                flat(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]
            )

    stored = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())
    assert dict(flat(stored)) == server.OPTIONS


def test_the_launcher_refuses_a_busy_port(knocklab):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        done = knocklab("app", "--port", busy.getsockname()[1])
    assert done.exit_code == 2
    assert "in use" in done.stderr


def test_the_launcher_refuses_a_folder_that_is_no_run(knocklab, tmp_path):
    done = knocklab("app", "--runs", tmp_path)
    assert done.exit_code == 2
    assert "no stored run" in done.stderr
