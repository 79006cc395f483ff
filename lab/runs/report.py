"""A stored run or experiment as one HTML page, with everything that it needs inside."""

import os
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

from plotly.offline import get_plotlyjs

from lab import charts
from lab.runs.experiment_file import describe_settings
from lab.runs.experiment_manifest import run_folder
from lab.runs.experiments import open_experiment
from lab.runs.manifest import Manifest, find_manifest, folder_path
from lab.tournaments.result import TournamentResult
from lab.tournaments.summary import Listing, summarise
from sim.core.files import check_writable, opening_with, write_file

# Browsers crawl with many more charts than these runs have.
MOST_RUNS_WITH_CHARTS = 12
OPENING = '<!DOCTYPE html>\n<html lang="en" data-generator="Knock Lab">'
REPORT = opening_with("report", OPENING.encode())
STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1a1a1a; background: white;
       max-width: 56rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word; }
h1 { font-size: 1.7rem; line-height: 1.2; }
h2 { margin-top: 2.5rem; font-size: 1.3rem; }
table { display: block; overflow-x: auto; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .7rem; border-bottom: 1px solid #ddd; white-space: nowrap; }
@media (max-width: 40rem) { table { font-size: .75rem; } th, td { padding: .25rem; white-space: normal;
                            overflow-wrap: normal; } }
figure { margin: 2rem 0; break-inside: avoid; }
figcaption span { display: block; color: #555; font-size: .9rem; }
summary { cursor: pointer; font-weight: 600; margin: 1rem 0; }
"""


def write_report(folder: str | os.PathLike[str], file: str | os.PathLike[str] | None = None) -> Path:
    """Write the page, by default as report.html in the folder, and return its path."""
    home = folder_path(folder)
    found = open_experiment(home)
    path = check_writable(home / "report.html" if file is None else file, REPORT)
    parts = [f"<h1>{escape(found.title)}</h1>", found.summary().body_html()]
    several = len(found.settings) > 1
    for index, (settings, run) in enumerate(zip(found.settings, found.runs, strict=False)):
        if several:
            parts += [f"<h2>{escape(describe_settings(settings))}</h2>", summarise(run).body_html()]
        if len(found.runs) <= MOST_RUNS_WITH_CHARTS:
            parts += [_figure(chart, f"chart-{index}-{place}") for place, chart in enumerate(_charts(run))]
        if manifest := find_manifest(run_folder(home, index) if several else home):
            parts.append(f"<details><summary>How this was played</summary>{_origin(manifest)}</details>")
    page = (
        f'{OPENING}<head><meta charset="utf-8"><title>{escape(found.title)}</title>'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f"<style>{STYLE}</style><script>{get_plotlyjs()}</script></head>\n"
        f"<body>{''.join(parts)}</body></html>\n"
    )
    write_file(path, page, REPORT)
    return path


def _charts(run: TournamentResult) -> Iterator[Any]:
    measure = run.cost_unit, run.by_matches
    yield charts.standings_chart(run.standings, *measure)
    if len(run.labels) > 2:
        yield charts.head_to_head_chart(run.head_to_head, *measure, order=list(run.standings.strategy))
    yield charts.seat_chart(run.seats, *measure)
    yield charts.endings_chart(run.endings)
    for table in (run.scores, run.lengths, run.match_lengths, run.match_totals):
        if len(table) > 1:
            yield charts.distribution_chart(table)
    if len(knocks := run.knock_outcomes()):
        yield charts.holds_chart(knocks, run.rules)


def _figure(chart: Any, name: str) -> str:
    """The words go above the chart as text, which wraps on a phone as a plotly title does not."""
    words = chart.layout.meta
    chart.update_layout(title=None, height=words["height"], margin={"t": 30})
    drawing = chart.to_html(
        full_html=False,
        include_plotlyjs=False,
        div_id=name,
        default_height=f"{words['height']}px",
        config={"displaylogo": False, "responsive": True},
    )
    caption = f"<b>{escape(words['title'])}</b><span>{escape(words['note'])}</span>"
    return f"<figure><figcaption>{caption}</figcaption>{drawing}</figure>"


def _origin(manifest: Manifest) -> str:
    versions = manifest.versions
    facts = [
        ["Knock Lab", f"{versions.package} (rules {versions.rules}, dealing {versions.dealing})"],
        ["Seed", str(manifest.seed)],
    ]
    for name, value in manifest.rules.items():
        facts.append([name, describe_settings(value) if isinstance(value, dict) else str(value).lower()])
    for entrant in manifest.strategies:
        source = f"SHA-256 {entrant.sha256}" if entrant.sha256 else "built in"
        facts.append(
            [entrant.label, "; ".join(filter(None, [describe_settings(entrant.parameters), source]))]
        )
    return Listing("From the manifest", ["What", "Value"], facts, names=2).to_html()
