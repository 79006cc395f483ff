"""A card's file and its name: what is read, what is refused, and how each plays."""

import random

import numpy as np
import pytest

import lab
import sim
from sim.core.errors import InputError
from sim.play.open_block import OpenBlock
from sim.rules import PRESETS
from sim.strategies.cards.card import Card, language_of
from sim.strategies.cards.files import card_toml, parse_card
from sim.strategies.cards.names import card_named, name_of
from sim.strategies.cards.player import card_player
from tests.sweeps import exhaustive

MINE = """game = "scat"
knock = [{ turn = "1-2", score = "21+" }, { turn = "3+", score = "26+" }]
take = [{ top = 11 }, { gain = "1+" }]
"""
AS_PEOPLE_TYPE_IT = """Game = Scat
[[knock]]   # early
Turn = 1–2
score = “21 or more”
[[knock]]
turn = ">= 3"
score = 26 to 31
[[take]]
top = "11"
[[take]]
gain = 1+
"""


def any_card(game, chance):
    """With conditions on all sorts of facts."""

    def case(kind):
        found = {"prefer": chance.choice(list(kind.preferences))} if kind.preferences else {}
        for name in chance.sample(list(kind.sources), 2):
            fact = kind.sources[name].fact
            low = chance.randint(max(fact.low, -3), min(fact.high, 24 if fact.parts > 1 else 6))
            found[name] = (
                bool(low)
                if fact.is_truth
                else chance.choice([f"{low}+", f"{low} or less", f"{low} to {low + 4}"])
            )
        return found

    lists = language_of(game).lists
    return Card(game).with_lists(
        {name: [case(kind) for _ in range(chance.randint(1, 4))] for name, kind in lists.items()}
    )


@pytest.mark.parametrize(
    ("hand", "top", "move"),
    [
        ("AH KH 2C", "3S", "knock"),
        ("9H 5H 2C", "AS", "take"),
        ("9H 5H 2C", "2H", "take"),
        ("9H 5H 2C", "KS", "stock"),
    ],
)
def test_a_file_is_a_strategy_that_knocks_first_and_then_takes(tmp_path, hand, top, move):
    (tmp_path / "mine.toml").write_text(MINE)
    dealt = [card for pair in zip(hand.split(), ["2D", "3D", "4C"], strict=True) for card in pair]
    position = sim.Round("scat", cards=[*dealt, top])
    assert sim.find_strategy("scat", str(tmp_path / "mine.toml")).move(position) == move


def test_a_card_reads_the_same_however_it_is_typed():
    assert parse_card(AS_PEOPLE_TYPE_IT.replace("\n", "\r\n").encode("utf-16")) == parse_card(MINE)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            'game = "scat"\nknock = [\n { turn = 1 },\n { turn = 2,  scor = "21+" },\n]',
            "line 4: .*'scor'. Did you mean 'score'",
        ),
        ('game = "scat"\n\n# takes = {\nknok = []', "line 4: Unknown list 'knok'. Did you mean 'knock'"),
        (
            'game = "scat"\n[[take]]\ntop = 9\n[[take]]\ngain = 1\ntop = 12',
            "line 6: top is always from 2 to 11",
        ),
        ('game = "scat"\nknock = [{ score = "28-21" }]', "line 2: .*lower number first"),
        ('game = "scat"\nknock = [{ score = "lots" }]', "line 2: score must be a number or a range"),
        ('game = "scat"\nknock = [{ turn = 1.5 }]', "line 2: turn goes in whole numbers"),
        ('game = "scat"\nknock = 25', "line 2: knock must be a list of cases"),
        ('game = "scat"\nknock = [25]', "line 2: A case must be a table"),
        ('game = "scat"\nkeep = [{ rival_suit = 3 }]', "line 2: rival_suit must be true or false"),
        ('game = "golf4"\nplace = [{ prefer = "hihgest" }]', "line 2: .*Did you mean 'highest'"),
        ('game = "golf4"\nflip = []', "line 2: Unknown list 'flip'"),
        ('\ngame = "skat"', "line 2: .*Did you mean 'scat'"),
        ('game = "scat"\nformat = 2', "line 2: .*Upgrade Knock Lab"),
        ("knock = []", "must name its game"),
        ('game = "scat"\nknock = [' + "{ turn = 1 }," * 201 + "]", "line 2: knock may have at most 200"),
    ],
)
def test_a_mistake_gets_its_line_its_cause_and_the_nearest_word(text, message):
    with pytest.raises(InputError, match=message):
        parse_card(text)


@pytest.mark.parametrize("game", ["scat", "golf4", "golf6", "golf12"])
def test_a_card_survives_its_file_and_its_name(game):
    for seed in range(20):
        card = any_card(game, random.Random(seed))
        assert parse_card(card_toml(card)) == card_named(name_of(card)) == card


def test_a_name_that_was_cut_short_or_has_numbers_is_refused():
    name = name_of(parse_card(MINE))
    for length in range(len("card:A"), len(name)):
        with pytest.raises(InputError, match="not the whole name"):
            sim.find_strategy("scat", name[:length])
    for numbers in ("21,21,26", "first=21", "10,23,23,27,28,28,28,24,18,19,21,23,27,25,20,7,15,0,9,1,-2"):
        with pytest.raises(InputError, match="A card is now a file"):
            sim.find_strategy("scat", f"card:{numbers}")
    with pytest.raises(InputError, match="for scat, not golf4"):
        sim.find_strategy("golf4", name)


@pytest.mark.parametrize("preset", ["scat", "golf4", "golf6", *exhaustive("golf9")])
def test_what_a_card_leaves_out_is_played_as_threshold_plays_it(preset):
    tallies = [
        lab.tournament(preset, [own, "rising"], rounds=4000, seed=1).tally.to_arrays()
        for own in ("threshold", name_of(Card(preset)))
    ]
    assert all(np.array_equal(tallies[0][name], tallies[1][name]) for name in tallies[0])


@pytest.mark.parametrize("preset", ["scat", "golf4", "golf6-flip", "golf12", *exhaustive("golf8", "golf9")])
def test_the_kernel_plays_any_card_as_plain_python_does(preset):
    rules = PRESETS[preset]
    for seed in range(4):
        player, players = card_player(any_card(rules.game, random.Random(seed)), rules), 2 + seed % 2
        totals = [40, 45, 38][:players] if rules.target else None
        block = OpenBlock(rules, players, seed, 4 if rules.hand_size <= 6 else 1, standing=totals)
        while not block.over and block.turn < 2 * rules.hand_size + 4:
            moves = block.choose(player)
            assert all(
                player.choose(block.position(lane)) == moves[lane] for lane in np.flatnonzero(block.moving)
            )
            block.play(moves)


def test_a_card_in_a_mix_needs_no_file_once_it_is_named(tmp_path):
    (tmp_path / "mine.toml").write_text(MINE)
    (tmp_path / "mix.toml").write_text('game = "scat"\n[mix]\n"mine.toml" = 1\nthreshold = 1\n')
    mix = sim.find_strategy("scat", str(tmp_path / "mix.toml"))
    (tmp_path / "mine.toml").unlink()
    again = sim.find_strategy("scat", mix.spec)
    assert again.identity == mix.identity
    assert again.members[0].player.card == parse_card(MINE).filled(PRESETS["scat"])
