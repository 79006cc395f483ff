"""A card plays exactly what its words say, and the words decide every position once."""

import random
import re
from pathlib import Path

import pytest

import lab
from lab.rule_cards.editing import Square, blank_card, painted, vocabulary
from lab.rule_cards.files import stored_cards
from lab.rule_cards.game_cards import recipe_of
from lab.rule_cards.words import card_words
from sim.play.round import Round
from sim.rules import PRESETS, load_rules
from sim.strategies.cards.card import Card
from tests.lab.rule_cards.reader import reader_of
from tests.sim.variants import VARIANTS, label

MOVES = 40
RELEASED = Path(__file__).parents[2] / "fixtures" / "rule-cards-format-2.json"


def some_card(rules, players, chance):
    """With settings and columns at random, as a fit might have left them."""
    recipe, score = recipe_of(rules, players), "score" if rules.game == "scat" else "count"
    settings = recipe.start | {
        each.name: chance.choice(each.values) for each in recipe.choices if chance.random() < 0.6
    }
    lows = range(12, 28) if rules.game == "scat" else range(-12, 5 * rules.hand_size - 12)
    knock = [
        {"turn": turns, score: f"{low} to {low + chance.choice([3, 12, 99])}", **column}
        for column in chance.choice(recipe.layouts)
        for turns, low in zip(("1-2", "3-6", "7+"), chance.sample(lows, 3), strict=True)
    ]
    lists = recipe.lists(settings)
    return Card(rules.game).with_lists(lists | {"knock": [*knock, *lists.get("knock", [])]})


def follow(words, variant, chance, moves=MOVES, **changed):
    """A Scat table shrinks and its lives run out, and totals near a target, so those vary.

    Stray moves reach stranger positions.
    """
    rules, reader = words.rule_set, reader_of(words, variant, **changed)
    while moves > 0:
        players, standing = words.players, None
        if rules.game == "scat":
            players = chance.randint(2, players)
            standing = [chance.choice([rules.standing_range[0], rules.lives]) for _ in range(players)]
        elif rules.target:
            standing = [rules.target - chance.randint(1, min(rules.target, 40)) for _ in range(players)]
        position, strayed = Round(rules, players, seed=chance.randrange(10**6), standing=standing), False
        while not position.over and (moves := moves - 1) > 0:
            move = words.move(position)
            if not (strayed and position.taken):  # The words are for cards that the player chose to take.
                assert move == reader.move(position, standing), (
                    f"{words.rules}\n{words.bars}\n{position.position()}"
                )
                assert moves % 4 or "None" not in words.says(position)
            strayed = chance.random() < 0.1
            others = [other for other in position.legal_moves() if other != "knock"]
            position.play(chance.choice(others) if strayed else move)


@pytest.mark.parametrize("variant", VARIANTS, ids=label)
def test_any_card_plays_by_its_words_under_any_rules(variant):
    chance, rules = random.Random(label(variant)), load_rules(variant)
    players = chance.choice([2, 2, 4])
    follow(card_words(some_card(rules, players, chance), rules, players), variant, chance)


@pytest.mark.exhaustive
@pytest.mark.parametrize("variant", [one for one in VARIANTS if load_rules(one).hand_size > 6], ids=label)
def test_a_card_for_a_larger_layout_plays_whole_rounds_by_its_words(variant):
    chance, rules = random.Random(f"whole {label(variant)}"), load_rules(variant)
    follow(card_words(some_card(rules, 2, chance), rules, 2), variant, chance, 5 * MOVES)


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("preset", PRESETS)
def test_a_shipped_card_plays_by_its_words(preset, players):
    follow(lab.rule_card(preset, players).words, preset, random.Random(players), 4 * MOVES)


def test_a_released_card_plays_by_its_words():
    for card in stored_cards(RELEASED):
        follow(card.words, card.rule_set.to_json(), random.Random(1))


@pytest.mark.parametrize(
    ("preset", "said", "instead"),
    [
        ("scat", r"is worth \d+ or more and would", "is worth 11 or more and would"),
        ("golf4", r"is worth \d+ or less", "is worth 9 or less"),
    ],
)
def test_the_reader_notices_words_that_are_not_the_cards(preset, said, instead):
    words = lab.rule_card(preset).words
    rules = [re.sub(said, instead, rule) for rule in words.rules]
    with pytest.raises(AssertionError, match="Legal: "):
        follow(words, preset, random.Random(0), 10 * MOVES, rules=rules)


@pytest.mark.parametrize("preset", ["scat", "golf4", "golf6-flip", "golf12"])
def test_every_condition_changes_the_words(preset):
    rules = load_rules(preset)
    for name, kind in vocabulary(rules).items():
        said = []
        for each in kind.conditions:
            for value in (True, False) if each.is_truth else ("3+", 2):
                card = blank_card(rules).with_cases("knock", [{}]).with_cases(name, [{each.name: value}])
                words = card_words(card, rules, 4)
                if any(case.conditions for case in words.cases(name)):
                    said.append(str([words.rules, words.bars, words.steps]))
        assert len(set(said)) == len(said) > 4, name


def test_the_words_of_a_card_as_a_person_would_write_it():
    knock = [{"turn": "1-2", "score": "21+"}, {"turn": "3+", "score": "26-28"}, {"stock": "0-3"}]
    card = Card("scat").with_lists({"knock": knock, "take": [{"top": 11}, {"gain": "1+"}]})
    words = card_words(card, PRESETS["scat"], 2)
    assert words.bars == {"Turns 1–2": ["21 or more"], "Turn 3 on": ["26–28"]}
    assert words.rules[:2] == [
        "Knock when your score is in the table, or if the stock has 3 or fewer cards.",
        "Take the top discard if it is an ace or would raise your score. If you do not take it, draw.",
    ]
    assert "they lose two if they knock and fail" in words.notes[1]


def test_a_table_tells_30_from_30_and_a_half_only_where_there_is_such_a_hand():
    card, halves = (
        Card("scat").with_cases("knock", [{"score": "28-30"}]),
        load_rules("scat", {"three_of_a_kind": 30.5}),
    )
    assert card_words(card, PRESETS["scat"], 2).bars == {"Any turn": ["28 or more"]}
    assert card_words(card, halves, 2).bars == {"Any turn": ["28–30"]}
    with_half = card_words(painted(card_words(card, halves, 2), [Square((), 1, 30.5, True)]), halves, 2)
    assert with_half.bars == {"Turn 1": ["28 or more"], "Turn 2 on": ["28–30"]}


def test_a_reason_gives_the_cell_of_the_table_that_it_rests_on():
    position = Round("golf4", cards="9C 2D 9D 3D KH 4D AS 5D QC")
    words = card_words(Card("golf4").with_cases("knock", [{"count": "0 or less"}]), PRESETS["golf4"], 2)
    assert words.says(position).endswith(
        "counts 11, but on your turn 1 the card says to knock with 0 or less."
    )


def twelve_cards(own, rival, then, standing=None):
    """Both have turned up all but their last card, the leader is to draw, and `then` come next."""
    dealt = [card for pair in zip(own.split(), rival.split(), strict=True) for card in pair]
    tossed = [str(number) for number in range(3, 12) for _ in range(2)]
    position = Round("golf12", cards=[*dealt, "12", *tossed, *then.split()], standing=standing)
    for move in ("flip 1", "flip 2") * 2:
        position.play(move)
    for slot in range(3, 12):
        for move in ("stock", "toss", f"flip {slot}") * 2:
            position.play(move)
    return position


@pytest.mark.parametrize(
    ("standing", "move"),
    [(None, "swap 12"), ([80, 20], "swap 12"), ([95, 20], "swap 3"), ([60, 70], "swap 12")],
)
def test_a_card_does_not_end_a_match_that_it_would_lose_nor_fill_a_column_that_has_left(standing, move):
    """The first column has left, and going out would leave a count of 9."""
    position = twelve_cards("7 0 3 1 7 1 0 0 7 2 1 9", "4 5 6 8 5 6 8 4 6 8 4 5", "1", standing)
    lost = {"ends_match": True, "match_lead": "0 or less"}
    card = Card("golf12").with_lists({"knock": [{"lead": "1+"}], "wait": [lost]})
    words = card_words(card, position.rules, 2)
    position.play("stock")
    assert words.scene(position).startswith("On your turn 10 your rows are [0 3 1], [1 0 0] and [2 1 ?].")
    assert words.move(position) == move
    assert ("the match would end" in words.says(position)) == (move != "swap 12")


def test_a_map_begins_with_the_first_turn_on_which_one_can_go_out():
    words = card_words(blank_card(PRESETS["golf12"]), PRESETS["golf12"], 2)
    edited = card_words(painted(words, [Square((), words.first_turn, 3, True)]), words.rule_set, 2)
    assert edited.bars == {"Turns 1–10": ["3"], "Turn 11 on": ["never"]}
