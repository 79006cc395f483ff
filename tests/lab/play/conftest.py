import itertools
import random

import pytest

from lab.advice.advisor import ask
from lab.play.server.club import Club
from lab.play.server.store import Store


class Clock:
    now = 1_000_000.0

    def __call__(self):
        self.now += 0.001
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def new_club(tmp_path, clock, monkeypatch):
    """Each call is a server that starts on the same file. Matches get the seeds 1, 2, 3 and so on."""
    monkeypatch.setattr("lab.play.tables.match_table.secret_seed", itertools.count(1).__next__)
    stores = []

    def start():
        stores.append(Store(tmp_path / "games.sqlite"))
        return Club(stores[-1], clock)

    yield start
    for store in stores:
        store.close()


@pytest.fixture
def club(new_club):
    return new_club()


@pytest.fixture
def chance():
    return random.Random(5)


@pytest.fixture
def quick(monkeypatch):
    """Advice from fewer samples. The list has each position that was valued."""
    asked = []

    def advise(log, against, seed, thorough):
        asked.append(log)
        return ask(log, against, 1500, seed)

    monkeypatch.setattr("lab.play.review.decision.ask", advise)
    monkeypatch.setattr("lab.advice.match_chances.MATCHES", 2000)
    return asked
