"""A game that `sim` knows, but for which `lab` has no module."""

from dataclasses import replace

import pytest

import lab
from sim import InputError
from sim.games.registry import GAMES, PRESETS
from sim.games.rules import Preset
from sim.games.scat.rules import ScatRules
from tests.lab.play.pages import Page


class BlitzRules(ScatRules):
    game, game_title, presets = "blitz", "Blitz", dict(blitz=Preset("Much like Scat"))  # noqa: C408


@pytest.fixture(autouse=True)
def blitz(monkeypatch):
    monkeypatch.setitem(GAMES, "blitz", replace(GAMES["scat"], rules=BlitzRules, family="blitz"))
    monkeypatch.setitem(PRESETS, "blitz", BlitzRules.of_preset("blitz"))


def test_the_card_table_neither_offers_nor_deals_it(club):
    page = Page(club)
    assert [each["game"] for each in page.screen["lobby"]["games"]] == [
        name for name in GAMES if name != "blitz"
    ]
    assert page.send("start", game="blitz", opponent="easy") == "There is no card table for Blitz."
    assert page.screen["lobby"]["saved"] == []


def test_it_has_no_exact_dealt_scores():
    with pytest.raises(InputError, match="no count of dealt scores for Blitz"):
        lab.exact_dealt_scores("blitz")
