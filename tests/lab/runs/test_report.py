import json

import pytest

import lab
from sim.core.errors import InputError

HOSTILE = "</script><img src=x onerror=alert(1)>"


@pytest.fixture
def run(tmp_path):
    lab.tournament("scat", ["random", "threshold:21", "threshold:25"], matches=200, seed=1, out=tmp_path)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    manifest["strategies"][0]["label"] = HOSTILE
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    return tmp_path


def test_a_report_draws_its_charts_with_no_network_and_names_stay_text(run, knocklab, new_page):
    assert knocklab("report", run).exit_code == 0
    page, faults = new_page(width=390, offline=True), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.startswith("http") and faults.append(request.url))
    page.set_default_timeout(120_000)
    page.goto((run / "report.html").as_uri())
    page.wait_for_selector("figure:last-of-type .main-svg")
    assert page.locator("figure:has(.main-svg)").count() == page.locator("figure").count() >= 7
    assert HOSTILE in page.locator("table").first.inner_text()
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert faults == []


def test_a_report_replaces_nothing_but_a_report(run):
    with pytest.raises(InputError, match="not an earlier report"):
        lab.write_report(run, run / "tally.npz")
    assert lab.write_report(run) == lab.write_report(run) == run / "report.html"
