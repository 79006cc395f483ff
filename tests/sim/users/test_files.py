"""Strategies named as `mine.py:cautious`."""

import hashlib
import json
import os
import pickle

import pytest

from sim import InputError, find_strategy
from sim.strategies.users.files import load
from tests.sim.users.tables import moves, tally

CAUTIOUS = """\
from sim import KNOCK, STOCK, TAKE

def cautious(view, limit=21):  # très prudent
    if view.can_knock and view.score >= limit:
        return KNOCK
    return TAKE if view.top_helps else STOCK
"""
WITH_NEIGHBOUR = CAUTIOUS.replace(">= limit", ">= bars.bar()") + "import bars\n"


@pytest.mark.parametrize(
    ("spec", "label", "limit"),
    [
        ("mine.py:cautious", "mine.py:cautious", 21),
        ("mine.py", "mine.py:cautious", 21),
        (" mine.py : cautious : limit = 17 ", "mine.py:cautious:17", 17),
        (".\\mine.py:cautious:17", ".\\mine.py:cautious:17", 17),
    ],
)
def test_it_is_found_by_file_and_name(write, spec, label, limit):
    write(CAUTIOUS)
    player = find_strategy("scat", spec)
    assert player.label == label
    assert player.source_hash == hashlib.sha256(CAUTIOUS.encode()).hexdigest()
    assert tally(player) == tally(f"threshold:{limit}")


def test_a_drive_letter_is_part_of_the_path():
    with pytest.raises(InputError, match=r"Q:\\no such\\mine.py: Cannot read"):
        find_strategy("scat", r"Q:\no such\mine.py:cautious:20")


def test_it_is_found_from_a_folder(write):
    path = write(CAUTIOUS, "ideas/mine.py")
    assert find_strategy("scat", "mine.py:cautious", folder=path.parent).label == "mine.py:cautious"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_it_is_read_as_windows_saves_it(write, encoding):
    path = write(CAUTIOUS)
    expected = find_strategy("scat", "mine.py").source_hash
    path.write_bytes(CAUTIOUS.replace("\n", "\r\n").encode(encoding))
    assert find_strategy("scat", "mine.py").source_hash == expected


def test_an_edit_is_noticed_even_with_the_same_size_and_time(write):
    write(WITH_NEIGHBOUR)
    hashes = set()
    for limit in (21, 17):
        os.utime(write(f"def bar():\n    return {limit}\n", "bars.py"), (0, 0))
        assert tally("mine.py:cautious") == tally(load("mine.py")["cautious"]) == tally(f"threshold:{limit}")
        hashes.add(find_strategy("scat", "mine.py").source_hash)
    assert len(hashes) == 2


@pytest.mark.parametrize("compiled", [True, False])
def test_it_travels_without_its_files(write, compiled):
    paths = write(WITH_NEIGHBOUR), write("def bar():\n    return 17\n", "bars.py")
    packed = pickle.dumps(find_strategy("scat", "mine.py:cautious", compiled=compiled))
    for path in paths:
        path.unlink()
    assert tally(pickle.loads(packed)) == tally("threshold:17")
    assert moves(pickle.loads(packed)) == moves("threshold:17")


def test_a_file_lists_its_strategies_but_not_their_parts(write):
    write("""
        from __future__ import annotations
        from dataclasses import dataclass
        from sim import STOCK, plays

        @dataclass
        class Notes:
            count: int

        def helper(view): return STOCK
        def bare(view): return helper(view)
        def _private(view): return STOCK
        def unrelated(cards): return 0

        @plays("golf")
        def declared(view): return STOCK

        @declared.swap
        def first_slot(view): return 0

        if __name__ == "__main__":
            raise SystemExit
    """)
    assert list(load("mine.py")) == ["bare", "declared"]
    assert not load("mine.py", compiled=False)["bare"].compiled


@pytest.mark.parametrize(
    ("text", "spec", "message"),
    [
        (CAUTIOUS, "mine.py:cautios", "Did you mean 'cautious'"),
        (CAUTIOUS, "mine.py:KNOCK", "Unknown strategy in mine.py"),
        (CAUTIOUS, "mine.py:cautious:1,2", "takes only limit"),
        (CAUTIOUS, "yours.py:cautious", "yours.py: Cannot read"),
        (CAUTIOUS + "def bold(view): return 0", "mine.py", r"Name one .*\(cautious, bold\)"),
        ("x = 1", "mine.py:cautious", "has no strategy"),
        (
            "x = 1\ndef cautious(view)\n",
            "mine.py",
            r"mine.py, line 2:\n    def cautious\(view\)\nexpected ':'",
        ),
        ("import no_such_package", "mine.py", "ModuleNotFoundError at mine.py, line 1"),
        ("raise SystemExit(0)", "mine.py", "raised SystemExit"),
        ("from sim import *\nParameter(5, 0, 1)", "mine.py", "(?s)line 2.*low <= default"),
    ],
)
def test_a_bad_file_is_explained(write, text, spec, message):
    write(text)
    with pytest.raises(InputError, match=message):
        find_strategy("scat", spec)


def test_the_command_line_offers_to_run_uncompiled(write, knocklab):
    write("import statistics\n" + CAUTIOUS.replace("view.score", "statistics.median([view.score])"))
    command = ["tournament", "scat", "mine.py:cautious", "threshold:21", "--rounds", 200, "--json"]
    refused = knocklab(*command)
    assert refused.exit_code == 2
    assert "mine.py, line 5" in refused.stderr
    assert "--uncompiled" in refused.stderr
    assert json.loads(knocklab(*command, "--uncompiled").stdout)["pairs"][0]["edge"] == 0
