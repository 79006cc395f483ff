"""A player's identity follows its code and all the data that this reads, and nothing else."""

import os
import subprocess
import sys

import pytest

from sim import STOCK, find_strategy, plays
from sim.strategies.users.files import load

START = """\
import functools, json, pathlib, sqlite3
from sim import KNOCK, STOCK
HERE = pathlib.Path(__file__).parent
def rival(view):
    return KNOCK if view.can_knock and view.score >= limit(view.lives) else STOCK
"""
READERS = {
    "a list": "LIMITS = json.load(open('data/limits.json'))\ndef limit(lives): return LIMITS[lives]",
    "a name that is put together": """
LIMITS = dict(enumerate(json.loads((HERE / "data" / ("limits" + ".JSON".lower())).read_text())))
def limit(lives): return LIMITS[lives]""",
    "an object": """
class Limits:
    def __init__(self): self.by_lives, self.words = json.load(open("data/limits.json")), {"a", "b", "c", "d"}
    def __call__(self, lives): return self.by_lives[lives]
limit = Limits()""",
    "a class": """
class Limits:
    BY_LIVES = json.load(open("data/limits.json"))
    @classmethod
    def of(cls, lives): return cls.BY_LIVES[lives]
limit = Limits.of""",
    "reading as it plays": """
DATA = HERE / "data"
@functools.cache
def limit(lives):
    with open("log.txt", "a") as log: print(lives, file=log)
    return json.loads((DATA / "limits.json").read_text())[lives]""",
    "a tree too deep to walk": """
TREE = functools.reduce(lambda inner, _: {0: inner}, range(20_000), json.load(open("data/limits.json")))
def limit(lives): return functools.reduce(lambda tree, _: tree[0], range(20_000), TREE)[lives]""",
    "another player": """
import sim
OTHER = sim.find_strategy("scat", f"threshold:{json.load(open('data/limits.json'))[1]}")
def limit(lives): return OTHER.arguments[0]""",
    "an object that will not show its contents": """
BASE = sqlite3.connect(":memory:")
BASE.execute("create table limits as select ? as text", [open("data/limits.json").read()])
def limit(lives): return json.loads(BASE.execute("select text from limits").fetchone()[0])[lives]""",
}


def identity(spec="mine.py:rival"):
    return find_strategy("scat", spec, compiled=False).identity


@pytest.mark.parametrize("reader", READERS)
def test_it_changes_with_the_data_and_back(write, reader):
    write(START + READERS[reader])
    found = []
    for limits in ("[20, 20, 20, 20]", "[20, 28, 20, 20]", "[20, 20, 20, 20]"):
        os.utime(write(limits, "data/limits.json"), (0, 0))
        loaded = load("mine.py")["rival"]
        assert loaded.draw.__globals__["limit"](1) == int(limits[5:7])
        assert load("mine.py")["rival"] is loaded
        found.append((identity(), loaded.identity))
    assert found[0] == found[2]
    assert not set(found[0]) & set(found[1])


def test_it_is_the_same_in_another_process_and_folder(write, tmp_path):
    for folder in ("", "moved/"):
        write(START + "\n".join([READERS["a class"], READERS["an object"]]), f"{folder}mine.py")
        write("[1, 2]", f"{folder}data/limits.json")
    script = "import sim; print(sim.find_strategy('scat', 'mine.py:rival').identity)"
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    told = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path / "moved", env=environment)
    assert told.decode().strip() == identity()


def test_it_tells_a_files_strategies_and_their_arguments_apart(write):
    write("def one(view, limit=1): return 0\ndef other(view, limit=1): return 1")
    assert len({identity(f"mine.py:{name}") for name in ("one", "other", "one:2", "one:1")}) == 3


def test_it_follows_a_model_that_learns_in_a_notebook():
    class Model:
        move = STOCK

        def __call__(self, view):
            return self.move

    model = Model()
    player = find_strategy("scat", plays("scat", compiled=False)(model))
    before = player.identity
    assert player.identity == before
    model.move = 1
    assert player.identity != before
