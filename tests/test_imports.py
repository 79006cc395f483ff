"""What the packages import when they start. Who may import whom is in pyproject.toml."""

import subprocess
import sys
from pathlib import Path

import pytest

import lab
import sim

ROOT = Path(__file__).parent.parent


def test_help_imports_nothing_heavy():
    shown = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "lab.cli", "--help"],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in shown.stderr.splitlines()}
    assert shown.returncode == 0
    assert "typer" in imported
    assert not imported & {"numba", "numpy", "pandas", "scipy", "streamlit"}


@pytest.mark.parametrize("package", [sim, lab], ids=["sim", "lab"])
def test_every_public_name_loads_and_is_documented(package):
    assert [name for name in package.__all__ if not getattr(package, name).__doc__] == []


def test_the_charts_need_no_import_of_their_own():
    script = "import lab; lab.charts.distribution_chart, lab.charts.advice.moves_chart"
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
