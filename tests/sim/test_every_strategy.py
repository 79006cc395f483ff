"""The contract of a strategy. A new built-in one is tested here without being listed."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim.core.errors import InputError
from sim.games.registry import game_of
from sim.play.round import Round
from sim.play.sampling import sample
from sim.play.schedule import Schedule
from sim.rules import PRESETS, load_rules
from sim.strategies.roster import built_in, find_strategy
from sim.strategies.strategy import BuiltIn
from tests import reference
from tests.sim.positions import without_coin
from tests.sim.redeal import redeal
from tests.sim.variants import VARIANTS
from tests.sweeps import exhaustive, exhaustive_if

SEED = 11
TABLES = [("scat", 2), ("scat", 4), ("golf4", 2), ("golf4", 3), ("golf6", 2), ("golf6-flip", 3)]
TABLES += [
    ({"preset": "scat", "knocker_needs": "highest", "discard_taken": True}, 3),
    ({"preset": "golf4", "decks": 2, "pairs": "anywhere", "pair_once": True, "failed_knock": "worst"}, 3),
    ({"preset": "golf6-flip", "decks": 2, "flip_optional": True, "flip_as_turn": True, "four_alike": -9}, 2),
]
each_strategy = pytest.mark.parametrize(
    ("preset", "players", "name"),
    exhaustive_if(
        lambda preset, players, name: name in ("hasty", "patient"),  # they have the members of `stranger`
        [(preset, players, name) for preset, players in TABLES for name in built_in(preset)],
    ),
)


@each_strategy
def test_it_moves_the_same_compiled_and_uncompiled(preset, players, name):
    player = find_strategy(preset, name, players)
    for deal, record in enumerate(sample(preset, [player] * players, 4, SEED)):
        played = Round(preset, players, seed=SEED, deal=deal)
        while not played.over:
            played.play(player.move(played))
        assert played.record() | {"context": record["context"]} == record


@each_strategy
def test_redealing_the_hidden_cards_changes_neither_its_view_nor_its_move(preset, players, name):
    player = find_strategy(preset, name, players)
    played = Round(preset, players, seed=SEED + 1)
    hands_changed = False
    while not played.over:
        other = redeal(played, played.seat, seed=len(played.moves))
        move = player.move(played)
        assert without_coin(other.view()) == without_coin(played.view())
        for key in ("key_low", "key_high", "seed"):  # the same coin, and the same member of a mix
            setattr(other._state, key, getattr(played._state, key))
        assert player.move(other) == move
        hands_changed |= other.hands != played.hands
        played.play(move)
    assert hands_changed


@each_strategy
def test_nothing_carries_over_between_rounds(preset, players, name):
    player = find_strategy(preset, name, players)
    used = Schedule(load_rules(preset), [player] * players, players, SEED)
    fresh = pickle.loads(pickle.dumps(used))
    earlier = used.play(0, 40)
    assert used.play(40, 10) == fresh.play(40, 10)
    assert earlier + fresh.play(40, 10) == used.play(0, 50)


@each_strategy
def test_it_plays_the_same_when_the_engine_keeps_history_and_checks_moves(preset, players, name, monkeypatch):
    def tally():
        entrants = [find_strategy(preset, name, players)] * players
        return Schedule(load_rules(preset), entrants, players, SEED).play(0, 300)

    as_usual = tally()
    monkeypatch.setattr(BuiltIn, "can_play_bare", lambda strategy, game: False)
    assert tally() == as_usual


@pytest.mark.parametrize("preset", ["scat", "golf4", "golf6"])
def test_only_strategies_that_ignore_their_rivals_play_bare(preset):
    game = game_of(load_rules(preset))
    bare = {name: find_strategy(preset, name).strategy.can_play_bare(game) for name in built_in(preset)}
    assert bare["threshold"]
    assert not bare["lookahead"]
    assert not bare["expert"]


@pytest.mark.parametrize("name", list(built_in("scat")))
@pytest.mark.parametrize("game", ["scat", "golf4", *exhaustive("golf6", "golf8", "golf9", "golf12")])
def test_it_plays_legally_under_every_option(game, name):
    for variant in VARIANTS:
        if load_rules(variant).game == game and name in built_in(variant):
            for record in sample(variant, [name] * 3, 3, SEED):
                assert reference.replay(record).result() == record["result"]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("treshold:21", "Did you mean 'threshold'"),
        ("threshold:32", "from 0 to 31"),
        ("threshold:2.5", "whole number"),
        ("threshold:20,21", "takes only"),
        ("random:3", "no parameters"),
        ("", "Unknown strategy"),
    ],
)
def test_a_bad_strategy_is_explained(spec, message):
    with pytest.raises(InputError, match=message):
        find_strategy("scat", spec)


@given(st.sampled_from(list(PRESETS)), st.data())
def test_parameters_are_read_in_order_or_by_name(preset, data):
    strategy = data.draw(st.sampled_from(list(built_in(preset).values())))
    given = {each.name: data.draw(st.integers(each.low, each.high)) for each in strategy.parameters}
    in_order = f"{strategy.name}:{','.join(map(str, given.values()))}"
    by_name = f" {strategy.name.upper()} : " + " , ".join(
        f"{name} = {given[name]}" for name in reversed(given)
    )
    players = [find_strategy(preset, spec) for spec in (in_order, by_name)]
    assert players[0].arguments[: len(given)] == players[1].arguments[: len(given)] == tuple(given.values())
    assert players[0].label == players[1].label


@given(
    st.sampled_from(["", "threshold:", "random:", "threshold:2"]),
    st.text(max_size=8) | st.text("12,=:- ", max_size=5),
)
def test_any_text_is_a_strategy_or_an_input_error(start, rest):
    try:
        player = find_strategy("golf4", start + rest)
    except InputError:
        return
    assert find_strategy("golf4", player.label).arguments == player.arguments
