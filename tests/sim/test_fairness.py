"""A seed decides everything, and favours nobody."""

import numpy as np
import pytest
from scipy.stats import chisquare

import lab
from sim import plays
from sim.core.errors import IllegalMove
from sim.core.moves import STOCK, TAKE
from sim.engine.dealing import DEALING_VERSION
from sim.play.open_block import OpenBlock
from sim.play.round import Round
from sim.play.sampling import sample
from sim.play.schedule import Schedule
from sim.rules import PRESETS
from sim.strategies.roster import find_strategy
from tests.reference.table import deck
from tests.sim.redeal import redeal

TABLES = [("scat", 2, False), ("scat", 3, True), ("golf4", 4, False), ("golf6-flip", 2, True)]
RIVALS = {1: ("2C", "3C", "4C"), 2: ("QS", "JS", "5D")}
ENTRANTS = ["random", "threshold:21", "threshold:25", "threshold:10"]


@pytest.mark.parametrize(("preset", "players", "matches"), TABLES)
def test_the_block_size_does_not_matter(preset, players, matches):
    entrants = [find_strategy(preset, spec, players) for spec in ENTRANTS]
    schedule = Schedule(PRESETS[preset], entrants, players, seed=3, matches=matches)
    whole = schedule.play(0, 150)
    assert all(schedule.play(0, 150, lanes=lanes) == whole for lanes in (1, 7, 64))
    assert schedule.play(0, 2500) == whole + schedule.play(150, 2350, lanes=1000)


@pytest.mark.parametrize(("preset", "players", "matches"), TABLES)
def test_the_number_of_threads_does_not_matter(preset, players, matches, monkeypatch):
    monkeypatch.setattr("lab.tournaments.workers.Workers._chunk", lambda self, left, slots: 300 // slots)
    size = {"matches" if matches else "rounds": 3000}
    one, three = (
        lab.tournament(preset, ENTRANTS, players=players, seed=3, threads=threads, **size)
        for threads in (1, 3)
    )
    assert one.tally == three.tally
    assert one.standings.equals(three.standings)


def dealt_cards(seed, blocks=1):
    """The 37 cards that start each six-player round of Six-card Golf, in the order they were dealt."""
    dealt = []
    for start in range(0, 2048 * blocks, 2048):
        block = OpenBlock(PRESETS["golf6"], 6, seed, np.arange(start, start + 2048))
        hands = block.row("hand").transpose(0, 2, 1).reshape(block.lanes, -1)
        dealt.append(np.column_stack([hands, block.row("top")]))
    return np.concatenate(dealt).astype(int)


def assert_uniform(cells, tests):
    assert 1e-4 / tests < chisquare(cells).pvalue < 1 - 1e-4 / tests


def test_deals_are_uniform():
    cards = dealt_cards(seed=1, blocks=50)
    assert (np.diff(np.sort(cards), axis=1) > 0).all()
    for place in cards.T:
        assert_uniform(np.bincount(place, minlength=54), tests=37)
    for first, second in zip(cards.T, cards.T[1:], strict=False):
        pairs = np.bincount(54 * first + second, minlength=54 * 54).reshape(54, 54)
        assert_uniform(pairs[~np.eye(54, dtype=bool)], tests=36)
    assert_uniform(np.bincount(54 * cards[:-1, 0] + cards[1:, 0], minlength=54 * 54), tests=1)


def test_neighbouring_seeds_share_no_deal():
    seeds = [0, 1, 2, 3, 2**32, 2**32 + 1, 2**63, 2**64 - 1]
    cards = np.concatenate([dealt_cards(seed) for seed in seeds])
    assert len(np.unique(cards, axis=0)) == len(cards)
    assert_uniform(
        np.bincount(54 * dealt_cards(1, 20)[:, 0] + dealt_cards(2, 20)[:, 0], minlength=54 * 54), 1
    )


@pytest.mark.parametrize("preset", ["scat", "golf4"])
def test_after_a_redeal_the_true_next_card_is_no_likelier_than_another(preset):
    played, drawn = Round(preset, seed=1), []
    for seed in range(500):
        other = redeal(played, 0, seed)
        other.play("stock")
        drawn.append(other.drawn)
    unseen = set(deck()) - {played.top, *played.hands[0][2 * (preset == "golf4") :]}
    assert_uniform([drawn.count(card) for card in sorted(unseen)], tests=2)


def test_rounds_that_look_alike_have_the_same_redeals():
    one, other = (Round("scat", cards=f"AH {a} KH {b} 9C {c} 4S", seed=n) for n, (a, b, c) in RIVALS.items())
    redeals = [redeal(played, 0, 5) for played in (one, other)]
    for played in redeals:
        played.play("stock")
    assert redeals[0].hands == redeals[1].hands
    assert redeals[0].drawn == redeals[1].drawn


def test_the_cards_of_a_seed_change_only_with_the_dealing_version():
    """Stored runs and saved matches depend on this."""
    dealt = " ".join(Round("scat", seed=1, deal=2**40).cards)
    assert (DEALING_VERSION, dealt) == (1, "6D 4C KS 10C AD 3C AS")


@pytest.mark.parametrize("preset", ["scat", "golf4", "golf6"])
def test_coin_flips_do_not_change_the_deals(preset):
    flipping, steady = (sample(preset, [spec] * 2, 100, seed=4) for spec in ("random", "threshold:20"))
    for one, other in zip(flipping, steady, strict=True):
        both = min(len(one["cards"]), len(other["cards"]), 52)
        assert one["cards"][:both] == other["cards"][:both]


@pytest.mark.parametrize(("preset", "players", "matches"), TABLES)
def test_a_deterministic_strategy_has_no_edge_over_itself(preset, players, matches):
    size = {"matches" if matches else "rounds": 2000}
    result = lab.tournament(preset, ["threshold:22"] * players, players=players, seed=2, **size)
    assert result.standings["mean"].nunique() == 1
    assert (result.pairs.win_edge == 0).all()
    # Where players drop out, each pair shares different rounds, so its edge is zero only on average.
    if not (preset == "scat" and matches and players > 2):
        assert (result.pairs.edge == 0).all()


@plays("scat")
def always_take(view):
    return TAKE


@plays("scat")
def cheat(view):
    return STOCK if view.turn < 3 else 6


def test_two_strategies_that_always_take_reach_the_turn_limit():
    """Only a 31 among the seven cards that they pass around can end a round sooner."""
    result = lab.tournament("scat", [always_take, always_take], rounds=1000, seed=1)
    endings = result.endings.set_index("ending")["count"]
    assert result.turn_limit_rounds == result.to_json()["turn_limit_rounds"] == endings["turn_limit"] > 900
    assert endings["turn_limit"] + endings["thirty_one"] == 1000


def test_an_illegal_move_names_the_strategy_the_position_and_the_deal():
    with pytest.raises(IllegalMove, match=r"deal \d+ of seed 1, cheat chose .* On turn 3 seat 0 holds"):
        lab.tournament("scat", [cheat, "threshold:31"], rounds=1000, seed=1)
