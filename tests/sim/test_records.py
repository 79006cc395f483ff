import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sim
from sim.core.errors import IllegalMove, InputError
from sim.play.records import parse_record, read_move, read_records, replay
from sim.play.round import Round
from sim.rules import PRESETS
from tests.sim.positions import Both

RESULT = {"scores": [19, 23], "lives_lost": [2, 0], "ending": "knock", "turns": 2}
RECORD = {
    "format": 1,
    "rules": "scat",
    "players": 2,
    "cards": ["KS", "4H", "9S", "QD", "2C", "8D", "5D"],
    "moves": ["knock", "take", "discard 4H"],
    "result": RESULT,
}
LINE = json.dumps(RECORD)


def results(content):
    return [replay(record).result() for _, record in read_records(content)]


def test_the_records_of_the_first_release_still_open():
    """Never regenerate this file: it stands for the ones that people have kept."""
    content = (Path(__file__).parent.parent / "fixtures" / "records-format-1.jsonl").read_text()
    assert results(content) == [json.loads(line)["result"] for line in content.splitlines()]


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(json.dumps(RECORD, indent=2).replace("\n", "\r\n").encode("utf-8-sig"), id="notepad"),
        pytest.param(LINE.encode("utf-16"), id="powershell"),
        pytest.param(f"\n\n  {LINE.upper()} \n\n", id="upper case"),
        pytest.param(LINE.lower(), id="lower case"),
        pytest.param(f"[{LINE}]", id="list"),
        pytest.param(json.dumps(json.loads(LINE, parse_int=str)), id="quoted numbers"),
        pytest.param(json.dumps(json.loads(LINE, parse_int=float)), id="decimal points"),
        pytest.param(json.dumps(RECORD | {"cards": "K♠ 4♥ 9♠ Q♦ 2♣ 8♦ 5♦"}), id="cards as text"),
        pytest.param(json.dumps(RECORD | {"moves": [" Knock", "take ", "discard  4♡"]}), id="typed moves"),
        pytest.param(
            json.dumps(RECORD | {"context": {"names": ["Zoë", "=1"]}}, ensure_ascii=False).encode("cp1252"),
            id="code page",
        ),
    ],
)
def test_a_record_means_the_same_however_it_is_saved(content):
    assert results(content) == [RESULT]


def test_a_round_that_is_not_over_has_no_ending():
    assert (
        replay(RECORD | {"moves": ["knock", "take"], "result": {"ending": None}}).result()["ending"] is None
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2, "novelty": 1}, "format 2.*Upgrade"),
        ({"move": []}, "Unknown key 'move'. Did you mean 'moves'"),
        ({"rules": "golf"}, "Unknown preset 'golf'"),
        ({"players": 10}, "2 to 9 players"),
        ({"cards": ["KS", "4H", "KS"]}, "card 3: KS is repeated"),
        ({"cards": [*RECORD["cards"], "3C", "KS"]}, "card 9: KS is repeated"),
        ({"cards": ["KS", "1H"]}, "card 2: '1H' is not a card"),
        ({"cards": ["KS", "JK"]}, "card 2: .*no jokers"),
        ({"cards": ["KS"]}, "card"),
        ({"moves": ["stock"]}, "move 1: .*card"),
        ({"moves": ["knok"]}, "move 1: Unknown move 'knok'. Did you mean 'knock'"),
        ({"moves": ["take", "swap 0"]}, "move 2: The slot must be"),
        ({"moves": "knock"}, "moves must be a list"),
        ({"moves": ["take"] * 1001}, "limit of 1000"),
        ({"moves": [*RECORD["moves"], "stock"]}, "move 4: .*over"),
        ({"result": RESULT | {"scores": [19, 22]}}, r"gives scores as \[19, 22\].* \[19, 23\]"),
        ({"result": RESULT | {"ending": None}}, "gives ending as null"),
        ({"result": {"winner": 1}}, "result: Unknown key 'winner'"),
        ({"context": {"lives": [3]}}, "context: lives needs an entry for each"),
        ({"context": {"totals": [3, 3]}}, "context: Unknown key 'totals'"),
    ],
)
def test_a_broken_record_is_refused_with_the_cause(change, message):
    with pytest.raises(InputError, match=message):
        replay(RECORD | change)


def test_an_illegal_move_is_refused_with_what_was_legal():
    with pytest.raises(IllegalMove, match=r"move 3: .*discard 5D") as refusal:
        replay(RECORD | {"moves": ["knock", "take", "discard 5D"]})
    assert all(f"discard {card}" in str(refusal.value) for card in ("4H", "QD", "8D"))


@pytest.mark.parametrize("card", ["2C", "top"])
def test_a_reshuffle_cannot_bring_a_card_from_a_hand_or_the_top_of_the_pile(card):
    game = Both("golf4", ("2C 3C 4C 5C", "6D 7D 8D 9D"), "JK JK").throw_away(45)
    record = game.round.record()
    record["cards"] = [*game.cards, game.round.top if card == "top" else card]
    with pytest.raises(InputError, match=r"move 91: Card 55 cannot be"):
        replay(record | {"moves": [*record["moves"], "stock"], "result": None})


def test_a_deck_that_is_never_reshuffled_has_no_53rd_card():
    cards = Both("scat", ("2C 3C 4C", "2D 3D 4D")).cards
    with pytest.raises(InputError, match="card 53"):
        replay({"rules": "scat", "cards": [*cards, "2C"], "moves": []})


def test_the_line_of_a_broken_record_is_given():
    with pytest.raises(InputError, match=r"^line 4: The record has no 'rules'"):
        results(f"{LINE}\n\n{LINE}\n{{}}\n")


@given(st.sampled_from(list(PRESETS)), st.integers(2, 6), st.integers(0, 2**64 - 1), st.data())
def test_any_round_survives_being_recorded(preset, players, seed, data):
    played = Round(PRESETS[preset], players, seed=seed)
    for choice in data.draw(st.lists(st.integers(0, 41), max_size=20)):
        if legal := played.legal_moves():
            played.play(legal[choice % len(legal)])
    [(_, record)] = read_records(json.dumps(played.record()))
    assert replay(record).record() == played.record()


WORDS = st.sampled_from(
    [*RECORD, *RESULT, "scat", "preset", "points", "golf4", "AH", "take", "lives", "names"]
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=6,
)


@given(st.sampled_from([*RECORD, "context"]), JSON)
def test_any_value_in_a_record_is_read_or_refused(key, value):
    try:
        record = parse_record(RECORD | {key: value})
        played = replay(record)
    except InputError:
        return
    assert tuple(played.moves) == record.moves


@given(
    st.text()
    | st.tuples(st.sampled_from(["discard", "Swap ", "flip", "end"]), st.text(max_size=3)).map("".join)
)
def test_any_text_is_a_move_or_refused(text):
    try:
        move = read_move(text)
    except InputError:
        return
    assert read_move(move) == move


def test_a_round_takes_the_numbers_of_moves_and_refuses_others():
    played = Round("scat", cards="AH 2C KH 7D 9C 8D 4S 3D")
    for wrong in (sim.DRAWN, -1, True, 0.0, None):
        with pytest.raises(sim.IllegalMove, match=r"Legal: stock \(0\), take \(1\), knock \(2\)"):
            played.play(wrong)
    for move in (sim.KNOCK, sim.STOCK, sim.DRAWN):
        played.play(move)
    assert played.moves == ["knock", "stock", "discard 3D"]


def test_a_round_says_that_it_needs_a_seed_or_cards():
    with pytest.raises(sim.InputError, match="needs a seed or its cards"):
        Round("scat")
