"""Whom the server answers, whom it takes for its own user, and what it looks up."""

import asyncio
import runpy
import socket
import subprocess
import sys
from http.client import HTTPConnection
from types import SimpleNamespace
from unittest.mock import Mock

import psutil
import pytest
import streamlit
from starlette.datastructures import Headers
from streamlit import config, net_util
from streamlit.web.server import server_util
from streamlit.web.server.app_discovery import discover_asgi_app
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

from lab.dashboard import own_computer, play
from tests.lab.dashboard.conftest import APP

CALLER = "import socket, sys; line = socket.create_connection(('127.0.0.1', {port})); sys.stdin.read()"
LISTENER = "import socket; listener = socket.create_server(('127.0.0.1', 0)); "


@pytest.fixture
def made_app(monkeypatch):
    """Stands in for `st.App`, on a computer called den."""
    address = SimpleNamespace(family=socket.AF_INET, address="192.168.1.20")
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: {"wifi": [address]})
    monkeypatch.setattr(socket, "gethostname", lambda: "Den")
    monkeypatch.setattr(socket, "getfqdn", lambda: "den.home.example")
    monkeypatch.setattr("lab.dashboard.server.free_port", lambda host, port: 8501)
    monkeypatch.setattr("lab.dashboard.head_start.load", Mock())
    monkeypatch.setattr("webbrowser.open", Mock())
    monkeypatch.setattr(streamlit, "App", app := Mock())
    own_computer.own_names.cache_clear()
    yield app
    own_computer.own_names.cache_clear()


@pytest.fixture
def launch(knocklab, made_app, monkeypatch):
    """Run `knocklab app` up to the point of serving, and leave Streamlit with its options."""

    def run(*flags):
        assert knocklab("app", *flags).exit_code == 0
        given, usual = made_app.return_value.run.call_args.kwargs["config"], config.get_option
        for module in (config, streamlit):
            monkeypatch.setattr(module, "get_option", lambda name: given.get(name, usual(name)))

    return run


@pytest.mark.parametrize(
    ("flags", "answered", "refused"),
    [
        ("", "localhost:8501 127.0.0.1:8501 [::1]:8501", "cards.example.org den"),
        ("--host 127.0.0.2", "127.0.0.2:8501", "cards.example.org"),
        ("--allow-host https://Cards.example.org:443/", "cards.example.org localhost", "other.example.org"),
        (
            "--host 0.0.0.0",
            "192.168.1.20:8501 den den.local den.home.example",
            "den.example.org 192.168.1.21",
        ),
        ("--host 0.0.0.0 --allow-host den.lan", "den.lan:8501 192.168.1.20", "cards.example.org"),
    ],
)
def test_the_names_that_the_server_answers_to(launch, flags, answered, refused):
    launch(*flags.split())
    assert [name for name in f"{answered} {refused}".split() if is_host_allowed(name)] == answered.split()


@pytest.mark.parametrize(("name", "status"), [("cards.example.org", 200), ("other.example.org", 403)])
def test_another_name_gets_no_page_but_a_reason(server, name, status):
    connection = HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", "/", headers={"Host": name})
    answer = connection.getresponse()
    assert (answer.status, b"--allow-host" in answer.read()) == (status, status == 403)
    connection.close()


def test_the_chosen_expiry_reaches_the_saved_games(launch, monkeypatch, tmp_path):
    monkeypatch.setenv("KNOCKLAB_KEEP_DAYS", "1")  # So that it is put back afterwards.
    launch("--keep-days", "90")
    club = play._club(tmp_path / "games.sqlite")
    club.store.close()
    assert club.keep_days == 90


def test_a_name_that_is_no_host_is_refused(knocklab):
    done = knocklab("app", "--allow-host", "a.example.org, b.example.org")
    assert (done.exit_code, "one host name" in done.stderr) == (2, True)


@pytest.mark.parametrize("route", ["knocklab app", "streamlit run"])
def test_a_page_of_another_origin_causes_no_lookup_of_our_address(launch, made_app, monkeypatch, route):
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: None)
    monkeypatch.setattr(net_util, "_make_blocking_http_get", lookup := Mock(return_value=None))
    monkeypatch.setattr(net_util, "get_external_ip", net_util.get_external_ip.__wrapped__)
    server_util.is_url_from_allowed_origins("https://other.example.org")
    assert lookup.called, "Streamlit no longer looks it up this way, so check the patch in server.py"
    lookup.reset_mock()
    if route == "streamlit run":
        assert discover_asgi_app(APP).app_name in runpy.run_path(APP, run_name="app")
    else:
        launch()

    async def start():
        async with made_app.call_args.kwargs["lifespan"](made_app):
            pass

    asyncio.run(start())
    assert not server_util.is_url_from_allowed_origins("https://other.example.org")
    assert not lookup.called


def is_taken_for_own_user(changed=None, program=CALLER):
    """Let a program connect, and pass that connection through the middleware with a browser's headers."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        with subprocess.Popen([sys.executable, "-c", program.format(port=port)], stdin=subprocess.PIPE):
            line, caller = listener.accept()
            sent = {"host": "localhost:{port}", "origin": "http://localhost:{port}"} | (changed or {})
            scope = {
                "type": "websocket",
                "client": caller,
                "server": line.getsockname(),
                "headers": [(name.encode(), text.format(port=port).encode()) for name, text in sent.items()],
            }
            found = []

            async def page(scope, *_):
                found.append(own_computer.is_own_user(Headers(scope=scope)))

            with line:
                asyncio.run(own_computer.NoteCallers(page)(scope, None, None))
            return found[0]


@pytest.mark.parametrize(
    ("flags", "own"), [("", True), ("--host 0.0.0.0", True), ("--allow-host cards.example.org", False)]
)
def test_a_browser_of_the_same_account_is_the_servers_own_user_unless_a_proxy_is_expected(launch, flags, own):
    launch(*flags.split())
    assert is_taken_for_own_user() == own


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://localhost:3000"},
        {"origin": "null"},
        {"origin": "http://localhost:9", "host": "localhost:9"},
        {"origin": "http://localhost:x", "host": "localhost:x"},
        {"x-forwarded-for": "127.0.0.1"},
        {"forwarded": "for=192.0.2.1"},
    ],
)
def test_other_sites_and_proxies_are_visitors(launch, headers):
    launch()
    assert not is_taken_for_own_user(headers)


def test_a_proxy_that_adds_no_header_is_a_visitor(launch):
    launch()
    assert not is_taken_for_own_user(program=LISTENER + CALLER)


def test_another_account_on_the_computer_is_a_visitor(launch, monkeypatch):
    launch()
    own = psutil.Process().pid
    monkeypatch.setattr(psutil.Process, "username", lambda process: "ann" if process.pid == own else "bo")
    assert not is_taken_for_own_user()
