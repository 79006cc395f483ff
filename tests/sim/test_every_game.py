"""The contract of a game. The three keep it, and so does a fourth that only the tests know."""

import json
import pickle
import re
from pathlib import Path

import numpy as np
import pytest

import lab
import sim
from lab.house_rules import in_words
from sim.games.registry import GAMES, PRESETS, register
from sim.play.open_block import OpenBlock
from sim.play.records import replay
from sim.play.sampling import sample
from sim.play.schedule import Schedule
from sim.play.words import turns_in_words
from tests.sim.low_two import LOW_TWO
from tests.sim.positions import without_coin
from tests.sim.redeal import redeal
from tests.sweeps import exhaustive_if, is_eight_or_nine

each_game = pytest.mark.parametrize("game", [*GAMES.values(), LOW_TWO], ids=lambda game: game.name)


@pytest.fixture(autouse=True)
def _with_a_fourth_game():
    register(LOW_TWO)
    yield
    del GAMES[LOW_TWO.name], PRESETS[LOW_TWO.name]


def play_out(played, player):
    while not played.over:
        played.play(player.move(played))
    return played


@each_game
def test_a_round_is_the_same_compiled_in_plain_python_and_from_its_record(game):
    rules = sim.load_rules(game.name)
    for players in (2, rules.max_players):
        player = sim.find_strategy(rules, "threshold", players)
        for deal, record in enumerate(sample(rules, [player] * players, 5, seed=1)):
            played = play_out(sim.Round(rules, players, seed=1, deal=deal), player)
            assert played.record() == replay(json.loads(json.dumps(record))).record()
            assert {move.verb for move in played.moves} <= game.verbs | {"end"}


@pytest.mark.parametrize(
    "game",
    [*exhaustive_if(lambda game: is_eight_or_nine(game.name), GAMES.values()), LOW_TWO],
    ids=lambda game: game.name,
)
def test_a_block_shows_the_views_and_moves_of_its_rounds(game):
    rules = sim.load_rules(game.name)
    block, player = OpenBlock(rules, 3, 2, 4), sim.find_strategy(rules, "threshold", 3)
    while not block.over:
        rounds = [block.position(lane) for lane in np.flatnonzero(block.moving)]
        assert sim.features(block.views()).tolist() == [sim.features(one.view()).tolist() for one in rounds]
        legal = [np.flatnonzero(row).tolist() for row in block.legal()[block.moving]]
        assert legal == [list(one.numbered_moves()) for one in rounds]
        block.play(player)


@each_game
def test_a_view_holds_nothing_that_its_seat_cannot_know(game):
    played, player = sim.Round(game.name, 3, seed=3), sim.find_strategy(game.name, "threshold", 3)
    while not played.over:
        assert without_coin(redeal(played, played.seat, len(played.moves)).view()) == without_coin(
            played.view()
        )
        played.play(player.move(played))


@each_game
def test_scores_and_costs_keep_to_their_ranges(game):
    rules = sim.load_rules(game.name)
    outcome = OpenBlock(rules, 2, 4, 2048).play_out([sim.find_strategy(rules, "threshold")] * 2)
    for values, (low, high) in ((outcome.scores, rules.score_range), (outcome.costs, rules.cost_range)):
        assert low <= values.min() < values.max() <= high


@each_game
def test_a_match_is_the_same_in_a_schedule_and_in_plain_python(game):
    rules = sim.load_rules(game.name)
    player = sim.find_strategy(rules, "threshold")
    match, costs = sim.Match(rules, seed=5), np.zeros(2, int)
    while not match.over:
        played = play_out(match.next_round() if match.round.over else match.round, player)
        costs[match.seats] += played.costs
    schedule = pickle.loads(pickle.dumps(Schedule(rules, [player] * 2, 2, 5, matches=True)))
    tally = schedule.play(0, 1)
    wins = [tally.win_unit * (seat in match.winners) // len(match.winners) for seat in range(2)]
    assert (tally.seat_sums // 2).tolist() == [*costs, *wins]


def test_the_fourth_game_plays_a_tournament(knocklab, tmp_path):
    @sim.plays("low2")
    def hasty(view):
        return sim.KNOCK if view.can_knock else sim.STOCK

    result = lab.tournament("low2", [hasty, "threshold"], rounds=4000, seed=1, out=tmp_path)
    assert result.standings.strategy.tolist() == ["threshold", "hasty"]
    assert result.pairs.significant.all()
    assert lab.open_run(tmp_path).tally == result.tally
    ran = knocklab("tournament", "low2", "threshold:3", "threshold:9", "--matches", 100, "--set", "rounds=2")
    assert (ran.exit_code, "threshold:9" in ran.stdout) == (0, True)


def test_the_fourth_game_has_words_and_imagined_deals_from_its_events_alone():
    played = sim.Round("low2", cards="AH 2C KH 7D 4S 3D 5S")
    for move in ("stock", "discard AH", "take", "discard 7D"):
        played.play(move)
    assert turns_in_words(played.log.as_seen_by(1)) == [
        (0, "drew from the stock and discarded the A♥"),
        (1, "took the A♥ and discarded the 7♦"),
    ]
    for against in (None, "threshold"):
        deals = played.seen().imagine(64, 1, against=against)
        assert (deals.features() == sim.features(played.view())).all()
        assert (deals._block.row("hand")[:, 1] == sim.card_number("AH")).any(axis=1).all()


@pytest.mark.parametrize(
    "call",
    [
        lambda: lab.advise("low2", "AH 2C", "4S"),
        lambda: sim.find_strategy("low2", "expert"),
        lambda: sim.find_strategy("low2", "stranger"),
        lambda: lab.knock_map("low2"),
        lambda: lab.rule_card("low2"),
        lambda: lab.exact_dealt_scores("low2"),
        lambda: lab.train("low2", "low2.npz", start="none"),
        lambda: lab.train("low2", "low2.npz", against="threshold"),
        lambda: lab.exploit("low2", "threshold", matches=100),
    ],
)
def test_a_part_of_lab_that_lacks_the_game_says_so(call):
    with pytest.raises(lab.InputError, match=r"There is no .* for Low Two"):
        call()


def test_the_fourth_games_option_is_put_into_words_by_its_declaration():
    assert in_words(sim.load_rules("low2", {"rounds": 1})) == "Low Two. House rule: a match is 1 round."


def test_in_sim_only_the_registry_and_the_games_own_folders_name_a_game():
    package = Path(sim.__file__).parent
    test = re.compile(
        r"""(==|!=|\bin|get\(|\[)\s*\(?["'](scat|golf[46]?)["']|\b(Scat|Golf)(Rules|View|State)\b"""
    )
    naming = {path.parent.name for path in package.rglob("*.py") if test.search(path.read_text("utf-8"))}
    assert naming == {"scat", "golf", "strategies"}
    assert not any(test.search(path.read_text("utf-8")) for path in (package / "strategies").rglob("*.py"))
