"""Who may import whom."""

import ast
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

import lab
import sim

ROOT = Path(__file__).parent.parent


@cache
def imported_packages(path):
    """Anywhere in the file, also inside functions."""
    names = []
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and not node.level:
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    return names


def importers(folder, package):
    files = sorted((ROOT / folder).rglob("*.py"))
    assert files
    return [
        path.relative_to(ROOT).as_posix()
        for path in files
        if any(f"{name}.".startswith(f"{package}.") for name in imported_packages(path))
    ]


@pytest.mark.parametrize("package", ["lab", "streamlit", "pandas", "plotly", "scipy"])
def test_sim_stands_alone(package):
    assert importers("sim", package) == []


def test_only_the_dashboard_imports_streamlit():
    found = importers("lab", "streamlit")
    assert found
    assert [path for path in found if not path.startswith("lab/dashboard/")] == []


@pytest.mark.parametrize("package", ["sim", "lab"])
def test_the_reference_shares_no_code_with_the_product(package):
    assert importers("tests/reference", package) == []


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
