"""Whom the server answers, and what it looks up."""

import re
from unittest.mock import Mock
from urllib.request import urlopen

import pytest
import streamlit
from streamlit import config, net_util
from streamlit.web.server import server_util
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed


@pytest.fixture
def launch(knocklab, monkeypatch):
    """Run `knocklab app` up to the point of serving, and leave Streamlit with its options."""
    monkeypatch.setattr(net_util, "get_external_ip", net_util.get_external_ip)
    monkeypatch.setattr("lab.dashboard.server.free_port", lambda host, port: 8501)
    monkeypatch.setattr(streamlit, "App", app := Mock())

    def run(*flags):
        assert knocklab("app", *flags).exit_code == 0
        given, usual = app().run.call_args.kwargs["config"], config.get_option
        monkeypatch.setattr(config, "get_option", lambda name: given[name] if name in given else usual(name))

    return run


@pytest.mark.parametrize(
    ("flags", "answered", "refused"),
    [
        ("", "localhost:8501 127.0.0.1:8501 [::1]:8501", "cards.example.org"),
        ("--host 127.0.0.2", "127.0.0.2:8501", "cards.example.org"),
        ("--allow-host https://Cards.example.org:443/", "cards.example.org localhost", "other.example.org"),
        ("--host 0.0.0.0", "192.168.1.20:8501 den.local", ""),
        ("--host 0.0.0.0 --allow-host den.local", "den.local:8501", "cards.example.org"),
    ],
)
def test_the_names_that_the_server_answers_to(launch, flags, answered, refused):
    launch(*flags.split())
    assert [name for name in f"{answered} {refused}".split() if is_host_allowed(name)] == answered.split()


def test_a_name_that_is_no_host_is_refused(knocklab):
    done = knocklab("app", "--allow-host", "a.example.org, b.example.org")
    assert (done.exit_code, "one host name" in done.stderr) == (2, True)


def test_a_page_of_another_origin_causes_no_lookup_of_our_address(launch, monkeypatch):
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: None)
    monkeypatch.setattr(net_util, "_make_blocking_http_get", lookup := Mock(return_value=None))
    forget = net_util.get_external_ip.cache_clear
    forget()
    server_util.is_url_from_allowed_origins("https://other.example.org")
    assert lookup.called, "Streamlit no longer looks it up this way, so check the patch in server.py"
    lookup.reset_mock()
    forget()
    launch()
    assert not server_util.is_url_from_allowed_origins("https://other.example.org")
    assert not lookup.called


def test_the_first_page_names_the_charts_code_unless_it_is_for_play(server):
    def fetched(path):
        with urlopen(f"{server.url}/{path}") as answer:
            return answer.read().decode()

    script = re.search(r'"\./(\S+PlotlyChart\S+)"', fetched(""))[1]
    assert "Plotly" in fetched(script)
    assert "PlotlyChart" not in fetched("?tab=play")
