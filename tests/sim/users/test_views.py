"""The views are what the manual says they are."""

import re
from pathlib import Path

import numpy as np
import pytest

from sim import GolfView, ScatView, find_strategy, load_rules
from sim.play.open_block import OpenBlock
from sim.strategies.users.views import as_block, one_by_one

PAGE = (Path(__file__).parents[3] / "docs" / "strategies.md").read_text(encoding="utf-8")


def fields_under(heading):
    section = re.search(rf"^{heading}\n(.*?)(?=^#|\Z)", PAGE, re.MULTILINE | re.DOTALL)[1]
    return re.findall(r"`(\w+)`", " ".join(re.findall(r"^\|([^|]*)", section, re.MULTILINE)))


@pytest.mark.parametrize(("view", "heading"), [(ScatView, "### Scat"), (GolfView, "### Golf")])
def test_the_manual_lists_every_field_and_no_other(view, heading):
    assert sorted(fields_under("## The view") + fields_under(heading)) == sorted(view._fields)


@pytest.mark.parametrize("preset", ["scat", "golf4", "golf6-flip"])
def test_every_form_of_strategy_gets_the_same_view(preset):
    block = OpenBlock(load_rules(preset), 3, 1, 4)
    while not block.over and block.turn < 8:
        plain = [block.position(lane).view() for lane in np.flatnonzero(block.moving)]
        assert list(one_by_one(block.views())) == plain
        for alone, field in zip(as_block(plain[0]), block.views(), strict=True):
            np.testing.assert_array_equal(alone, field[:1], strict=True)
        block.play(find_strategy(preset, "threshold"))
