"""A strategy for four or six cards is never misread on a larger layout."""

import numpy as np
import pytest

import sim
from sim import PASS, STOCK, TAKE, TOSS, InputError, Round, find_strategy, plays, plays_blocks, plays_rounds
from sim.core.paths import data_folder

LARGER = ["golf8", "golf9", "golf12"]


def by_totals(view):
    return TAKE if view.best_change <= -3 else STOCK


def by_slot(view):
    return TAKE if view.top == view.layout[3] else STOCK


def through_a_helper(view):
    return by_slot(view)


def by_features(view):
    return int(sim.features(view)[20] > 0)


def by_shape(view):
    return TAKE if view.top == view.layout[view.columns] else STOCK


def with_decision(games, word, function):
    strategy = plays(games)(by_totals)
    getattr(strategy, word)(function)
    return strategy


def play(rules, strategy):
    played, player = Round(rules, seed=1), find_strategy(rules, strategy)
    while played.turns < 4:
        played.play(player.move(played))
    return played.moves


@pytest.mark.parametrize("rules", LARGER)
@pytest.mark.parametrize(
    "strategy",
    [
        by_slot,
        plays("golf")(through_a_helper),
        plays("golf")(by_features),
        with_decision("golf", "swap", lambda view: 6),
        plays_blocks("golf")(lambda views, legal: legal.argmax(axis=1)),
        plays_rounds("golf")(lambda seen: seen.legal[0]),
    ],
)
def test_one_that_may_count_on_six_cards_is_refused_and_still_plays_six(strategy, rules):
    with pytest.raises(InputError, match=f'four or six cards.*"{rules}"'):
        find_strategy(rules, strategy)
    find_strategy("golf6", strategy)


@pytest.mark.parametrize("games", ["golf", "golf12"])
@pytest.mark.parametrize(
    ("word", "function"),
    [
        ("swap", lambda view: TOSS),
        ("swap", lambda view: sim.TOSS + 0 * view.rows),
        ("flip", lambda view: PASS),
    ],
)
def test_toss_and_pass_are_refused_where_they_are_a_slot(games, word, function):
    with pytest.raises(InputError, match=r"that number is a slot\. Return view\.toss"):
        find_strategy("golf12", with_decision(games, word, function))


@pytest.mark.parametrize("rules", LARGER)
@pytest.mark.parametrize("strategy", [by_totals, by_shape, plays(["golf6", *LARGER])(by_slot)])
def test_one_that_names_the_game_or_fits_any_layout_plays(strategy, rules):
    assert "stock" in play(rules, strategy)


@pytest.mark.parametrize("rules", ["golf4", "golf6", *LARGER])
def test_the_views_toss_is_a_toss_in_every_game(rules):
    tosser = with_decision("golf", "swap", lambda view: view.toss if view.can_toss else view.best_slot)
    assert "toss" in play(rules, tosser)


def test_a_file_may_have_its_own_toss(tmp_path):
    file = tmp_path / "mine.py"
    draw = "import sim\nTOSS = 12\n@sim.plays('golf12')\ndef mine(view):\n    return sim.STOCK\n"
    file.write_text(f"{draw}@mine.swap\ndef swap(view):\n    return TOSS\n")
    assert "toss" in play("golf12", str(file))


def test_a_player_a_card_or_a_policy_for_six_cards_cannot_take_a_seat_with_twelve(tmp_path):
    (tmp_path / "card.toml").write_text('game = "golf6"\nknock = []')
    policy = data_folder() / "policies" / "golf6-2.npz"
    for made in plays("golf")(by_slot), str(tmp_path / "card.toml"), str(policy):
        for spec in made, find_strategy("golf6", made):
            with pytest.raises(InputError, match=r"golf6|Six-card|four or six cards"):
                find_strategy("golf12", spec)


def test_a_model_that_names_the_game_gets_all_its_moves():
    last_legal = plays_blocks("golf12")(lambda views, legal: np.zeros(len(legal), int))
    last_legal.swap(lambda views, legal: legal.shape[1] - 1 - legal[:, ::-1].argmax(axis=1))
    assert "toss" in play("golf12", last_legal)


@pytest.mark.parametrize("games", [[], ["golf6", 7], ["golf6", "golf7"], by_totals])
def test_a_wrong_list_of_games_is_refused(games):
    with pytest.raises(InputError, match="game"):
        plays(games)
