import textwrap

import pytest


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file in an empty working folder."""
    monkeypatch.chdir(tmp_path)

    def write_file(text, name="mine.py"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip(), encoding="utf-8")
        return path

    return write_file
