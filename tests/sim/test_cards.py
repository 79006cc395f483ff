import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sim
from sim.core.cards import JOKER, card_name, parse_card, parse_cards
from sim.core.decks import Packs
from sim.core.errors import InputError

SUIT_SPELLINGS = {"C": "Cc♣♧", "D": "Dd♦♢", "H": "Hh♥♡❤", "S": "Ss♠♤"}


def names(text):
    return [card_name(card) for card in parse_cards(text)]


@pytest.mark.parametrize(
    "text",
    [
        "AH KH 10C",
        "ah,kh,tc",
        "A♥ K♥ 10♣",
        "AhKhTc",
        "♥A ♥K ♣10",
        "♥\ufe0fA♥K ♣ 10",
        "HA KH c10",
        "AH KH / 10C",
        "Ace of hearts, K of Hearts, ten clubs",
        "🂱🂾🃚",
        "A♡ K♡ 10♧",
        "A♥\ufe0f K❤\ufe0f 10♣\ufe0f",
        " AH\u00a0KH\u300010C\t\n",
        "A ♥, K ♥; 10 ♣",
        "\uff21\uff28 KH\u200b 10c",
        ["ah", " K♥", "TC"],
    ],
)
def test_spellings_are_read_alike(text):
    assert names(text) == ["AH", "KH", "10C"]


def test_a_joker_is_not_a_jack_and_a_king():
    assert names("joker JK 🃏 jkKH JHKH") == ["JK", "JK", "JK", "JK", "KH", "JH", "KH"]


def test_cards_are_numbered_by_rank_then_suit():
    assert parse_cards("2C 2D 2H 2S 3C AS JK") == [0, 1, 2, 3, 4, 51, 52]
    assert card_name(55) == "JK"


@pytest.mark.parametrize(
    ("text", "word"),
    [("AH 1H", "1H"), ("AH KX 2C", "KX"), ("AHK", "AHK"), ("11S", "11S"), ("♥AK", "HAK"), ("🂬", "KNIGHT")],
)
def test_a_bad_card_is_named(text, word):
    with pytest.raises(InputError, match=f"'{word}' is not a card"):
        parse_cards(text)


@pytest.mark.parametrize("text", ["", "AH KH", 7, None])
def test_one_card_means_exactly_one(text):
    with pytest.raises(InputError):
        parse_card(text)


def test_a_deck_has_each_card_once_and_only_its_jokers():
    assert Packs(1, 2).check(parse_cards("JK 2C JK")) == [52, 0, 53]
    with pytest.raises(InputError, match="AH is repeated"):
        Packs(1, 2).check(parse_cards("AH 2C ah"))
    with pytest.raises(InputError, match="only one joker"):
        Packs(1, 1).check(parse_cards("JK JK"))
    with pytest.raises(InputError, match="no jokers"):
        Packs(1, 0).check([JOKER])


@st.composite
def typed_cards(draw):
    card = draw(st.integers(0, JOKER))
    name = card_name(card)
    if card == JOKER:
        return card, draw(st.sampled_from(["JK", "jk", "Joker", "🃏"]))
    rank = draw(st.sampled_from(["10", "T", "t"] if name[:-1] == "10" else [name[0], name[0].lower()]))
    suit = draw(st.sampled_from(SUIT_SPELLINGS[name[-1]])) + draw(st.sampled_from(["", "\ufe0f"]))
    return card, rank + suit + draw(st.sampled_from(["", " ", ",", ", ", "\u00a0", "\u2009", "\r\n"]))


@given(st.lists(typed_cards(), max_size=8))
def test_any_mix_of_spellings_gives_the_same_cards(typed):
    assert parse_cards("".join(text for _, text in typed)) == [card for card, _ in typed]


@given(st.text() | st.text("0129TJQKACDHS♥ ,"))
def test_any_text_is_cards_or_an_input_error(text):
    try:
        cards = parse_cards(text)
    except InputError:
        return
    assert parse_cards(" ".join(map(card_name, cards))) == cards


def test_numbers_and_names_convert_both_ways():
    assert [sim.card_number(sim.card_name(card)) for card in np.arange(53)] == list(range(53))
    assert (sim.card_number("a♥"), sim.card_name(32)) == (50, "10C")
    for convert, wrong in [(sim.card_name, sim.NO_CARD), (sim.card_name, "AH"), (sim.card_number, 50)]:
        with pytest.raises(InputError, match="card"):
            convert(wrong)
