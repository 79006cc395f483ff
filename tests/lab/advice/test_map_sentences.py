"""What is said of a knock map is borne out by its cells."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lab.advice.game_advice import knocks_of
from lab.advice.maps import KnockMap, knock_map
from sim.rules import load_rules
from tests.sim.variants import VARIANTS

CLAUSE = re.compile(
    r"with (?:an? \w+ of )?(?:exactly )?(?P<bar>-?\d+)(?: to (?P<end>-?\d+)| or (?P<side>more|less))?"
    r"(?: \(perhaps \w+ to (?P<perhaps>-?\d+)\))? on your turns? (?P<turns>[\d, toand]+)[;.]"
)


def claims(sentence):
    """For each turn of each clause: the hands that a reader should knock with, then with any "perhaps"."""
    clauses = list(CLAUSE.finditer(sentence.replace("−", "-")))
    assert len(clauses) == sentence.count(" on your turn"), sentence
    assert clauses or "gains on no turn" in sentence
    for clause in clauses:
        ends = [
            int(clause["bar"]),
            {"more": 999, "less": -999}.get(clause["side"]) or clause["end"] or clause["bar"],
        ]
        ends = sorted(map(int, ends))
        wider = [*ends, int(clause["perhaps"] or ends[0])]
        for first, last in re.findall(r"(\d+)(?: to (\d+))?", clause["turns"]):
            for turn in range(int(first), int(last or first) + 1):
                yield turn, ends, (min(wider), max(wider))


def check(found, by="score", **filters):
    """Returns how many turns the sentence speaks of."""
    sentence, cells = found.sentence(by=by, **filters), found.cells(by=by, **filters)
    bars, told = found.break_even(by=by, **filters).set_index("turn"), list(claims(sentence))
    for turn, ends, with_perhaps in told:
        own, (_, low, high) = cells[cells["turn"] == turn], bars.loc[turn]
        assert (own[own[by].between(*with_perhaps)]["high"] >= 0).all(), sentence
        assert own[by].between(*ends).any(), sentence
        if high - low > knocks_of(found.rules).firm_bar:
            assert ends[0] >= high if found.higher_is_better(by) else ends[1] <= low, sentence
    sign = 1 if found.higher_is_better(by) else -1
    for band in found.bands(by=by, **filters):  # the rows that `knocklab map` prints
        losing = cells[(cells["turn"] == band.turn) & (cells["high"] < 0)][by]
        assert (
            not (sign * losing).between(sign * band.bar, 999 if band.top is None else sign * band.top).any()
        )
    return len(told)


def planted(preset, gains, noise, seed=0):
    """A map with these gains, by turn and then by score from 10 up."""
    keys = [range(1, len(gains) + 1), range(10, 10 + len(gains[0])), range(16)]
    tally = pd.MultiIndex.from_product(keys, names=["turn", "score", "group"]).to_frame(index=False)
    gain = np.repeat(np.ravel(gains), 16) + np.random.default_rng(seed).normal(0, noise, len(tally))
    tally = tally.assign(seat=0, clue=0, lead=0, positions=50, reach=1.0, gain=gain)
    return KnockMap(load_rules(preset), 2, "expert", None, 0, tally)


# A turn's gains, in three stretches of seven scores: a band, two bands, a flat or only losses.
STRETCHES = st.lists(st.sampled_from([-3, -0.3, 0, 0.3, 3]), min_size=3, max_size=3)


@settings(max_examples=30)
@given(
    st.sampled_from(["scat", "golf4"]),
    st.lists(st.tuples(STRETCHES, st.integers(0, 4)), min_size=1, max_size=4),
    st.sampled_from([0.1, 1, 4]),
    st.integers(0, 99),
)
def test_any_shape_of_map_is_told_truly(preset, turns, noise, seed):
    check(planted(preset, [np.roll(np.repeat(levels, 7), shift) for levels, shift in turns], noise, seed))


@st.composite
def tables(draw):
    # A map of six cards or more takes at least as long as three others.
    rules = draw(st.sampled_from([each for each in map(load_rules, VARIANTS) if each.hand_size < 6]))
    plain = st.sampled_from(["casual", "threshold", "threshold:22", "card"])
    return rules, draw(st.integers(2, 5)), draw(plain), draw(plain)


def check_table(rules, players, against, plays_on):
    found = knock_map(rules, against, players=players, plays_on=plays_on)
    game = knocks_of(found.rules)
    asked = [{"by": game.measures[-1]}, {"clue": game.clues[0]}, {"seat": players - 1}]
    return sum(check(found, **filters) for filters in asked)


@pytest.mark.exhaustive
@settings(max_examples=4)
@given(tables())
def test_the_map_of_any_table_is_told_truly(table):
    check_table(*table)


def test_a_crowded_table_is_told_truly():
    assert check_table("scat", 5, "threshold:22", "threshold")


def test_a_band_keeps_its_top():
    found = planted("scat", [[-1] * 12 + [1] * 6 + [-1] * 3] * 2 + [[-1] * 21], 0.1)
    assert found.sentence() == "Against expert, knock with 22 to 27 on your turns 1 and 2."


def test_a_gain_that_is_all_luck_is_no_band():
    found = planted("scat", [[0] * 21] * 8, 1)
    assert (found.cells()["low"] > 0).any()
    assert "gains on no turn" in found.sentence()


def test_a_bar_in_doubt_is_given_with_its_doubt():
    found = planted("scat", [[-3] * 4 + [0] * 12 + [3] * 5], 1)
    assert re.search(r"with 2[3-6] or more \(perhaps down to (1\d|20)\) on your turn 1", found.sentence())


def test_who_plays_on_matters():
    cells = knock_map("scat", "threshold:28", plays_on="random").cells()
    # Someone who would go on at random does well to knock on hands that a sound player would improve.
    sound = knock_map("scat", "threshold:28", plays_on="threshold:24").cells()
    assert [each.query("turn == 1 and score == 18")["value"].item() > 0 for each in (cells, sound)] == [
        True,
        False,
    ]


def test_the_command_takes_the_player_who_plays_on(knocklab):
    asked = ["map", "scat", "--against", "threshold:25", "--plays-on", "threshold:25", "--seed", 3]
    shown, text = json.loads(knocklab(*asked, "--json").stdout), knocklab(*asked).stdout
    assert shown["plays_on"] == "threshold:25"
    assert shown["sentence"] in " ".join(text.split())
    assert any(band["low"] == band["high"] for band in shown["bands"])
    assert not re.search(r"\b(\d+) to \1\b", text)


def test_a_mix_weighs_its_rivals():
    def gain(against):
        first = knock_map("scat", against, plays_on="threshold:31").tally.query("turn == 1 and seat == 0")
        return first.query("score >= 22")["gain"].sum() / first.query("score >= 22")["reach"].sum()

    rash, patient = gain("threshold:0"), gain("threshold:31")
    assert patient - rash > 1
    assert gain("mix:threshold:0@3+threshold:31@1") == pytest.approx(0.75 * rash + 0.25 * patient, abs=0.12)
