from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from tests.lab.dashboard.serving import PATIENCE, running

APP = Path(__file__).parents[3] / "app.py"


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One dashboard for all browser tests. A test that kills it should start its own with `running`.

    It is set up for a proxy, so that each browser is a visitor, with games and scores of its own.
    """
    with running(tmp_path_factory.mktemp("server"), "--allow-host", "cards.example.org") as started:
        yield started


@pytest.fixture
def visit(server, new_page):
    """`visit("tab=scores", width=390)` opens that address in Chromium. `script` runs first."""

    def open_at(query="", script="", **options):
        page = new_page(**options)
        page.set_default_timeout(PATIENCE)
        page.add_init_script(script or ";")
        page.goto(f"{server.url}/?{query}")
        return page

    return open_at


@pytest.fixture
def open_app(tmp_path, monkeypatch):
    """`open_app(tab="scores", rules="golf4")` runs the page once at that address, with no browser."""
    monkeypatch.setenv("KNOCKLAB_GAMES", str(tmp_path / "games.sqlite"))
    monkeypatch.setenv("KNOCKLAB_WARM_UP", "0")

    def open_at(**address):
        app = AppTest.from_file(APP, default_timeout=300)
        app.query_params.update({name: str(value) for name, value in address.items()})
        return app.run()

    return open_at
