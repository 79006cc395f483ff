"""A mix at the table: who is drawn, that they stay, and that each plays as it would alone."""

import pickle

import numpy as np
import pytest

import lab
import sim
from sim.play.open_block import OpenBlock
from sim.play.schedule import Schedule
from sim.strategies.mixes.mix import mix_of

SCAT = sim.load_rules("scat")
# A score of 0 knocks at once and one of 31 never does, so a first move gives the member away.
AT_ONCE, NEVER = "threshold:0", "threshold:31"


def opening_knocks(player, seed=1, seat=0):
    block = OpenBlock(SCAT, 2, seed, 2048)
    for _ in range(2 * seat):
        block.play(sim.find_strategy(SCAT, NEVER))
    return block.choose(player) == sim.KNOCK, block.moving


def test_members_are_drawn_by_weight_and_afresh_for_each_seat_and_seed():
    player = sim.mix(SCAT, {AT_ONCE: 7, NEVER: 3})
    (first, _), (other_seed, _), (second, moving) = (
        opening_knocks(player),
        opening_knocks(player, seed=2),
        opening_knocks(player, seat=1),
    )
    assert first.mean() == pytest.approx(0.7, abs=0.04)
    assert (first & other_seed).mean() == pytest.approx(0.49, abs=0.04)
    assert (first & second)[moving].mean() == pytest.approx(0.49, abs=0.04)
    assert (first == opening_knocks(player)[0]).all()


@pytest.mark.parametrize(("preset", "players"), [("scat", 2), ("scat", 5), ("golf4", 3), ("golf6-flip", 2)])
def test_each_member_of_stranger_moves_as_it_would_alone(preset, players):
    rules = sim.load_rules(preset)
    stranger = sim.find_strategy(rules, "stranger", players)
    block = OpenBlock(rules, players, 3, 2048, standing=np.arange(players) % 3)
    drawn = set()
    while not block.over and block.turn < 9:
        together, members = block.choices(stranger, 2), block.members(block.seat, stranger)
        for number, (member, _) in enumerate(stranger.members):
            lanes = block.moving & (members == number)
            assert (together[:, lanes] == block.choices(member, 2)[:, lanes]).all(), member.label
        drawn |= set(members.tolist())
        block.play(stranger)
        block.compact()
    assert len(drawn) == len(stranger.members)


@pytest.mark.parametrize("matches", [False, True])
def test_a_mix_of_one_gives_that_ones_tally(matches):
    def tally(spec):
        entrants = [sim.find_strategy(SCAT, each, 3) for each in (spec, "casual", "lookahead")]
        return Schedule(SCAT, entrants, 3, 5, matches).play(0, 300)

    assert tally("mix:casual:2,watch=2@3") == tally("casual:2,watch=2")


def test_a_seat_keeps_its_member_as_the_table_shrinks_and_the_engine_agrees():
    player, rival = (
        sim.mix(SCAT, {"threshold:19": 1, "threshold:29": 1}, 4),
        sim.find_strategy(SCAT, "rising"),
    )
    schedule, wins, kinds = Schedule(SCAT, [player, rival, player, rival], 4, 8, True), np.zeros(4), set()
    for number in range(4):
        for rotation in range(4):
            match, seating = sim.Match(SCAT, 4, seed=8, match=number), schedule.seating(0, number, rotation)
            kept = {}
            while not match.over:
                played = match.next_round() if match.round.over else match.round
                if not played.over:
                    person, member = match.seats[played.seat], played.member(player.bounds)
                    assert kept.setdefault(person, member) == member
                    played.play(schedule.entrants[seating[person]].move(played))
            wins[[seating[person] for person in match.winners]] += 1 / len(match.winners)
            kinds |= set(kept.values())
    tally = schedule.play(0, 4)
    assert kinds == {0, 1}
    assert (tally.sums[4:8] / tally.win_unit).tolist() == wins.tolist()


def test_members_set_by_hand_follow_their_lanes():
    player, never = sim.mix(SCAT, {AT_ONCE: 1, NEVER: 1}), sim.find_strategy(SCAT, NEVER)
    block = OpenBlock(SCAT, 2, 1, 600)
    wanted = np.arange(600) % 3 == 0
    block.members(1, player)[:] = ~wanted
    chosen = np.arange(0, 600, 2)
    twin = block.select(chosen).copy()
    twin.reseed(4)
    outcome = twin.play_out([never, player])
    assert not (outcome.knockers == 1)[~wanted[chosen]].any()
    assert (outcome.knockers == 1)[wanted[chosen] & (outcome.turns > 1)].all()


def test_another_mix_in_the_same_seat_draws_its_own_members():
    block = OpenBlock(SCAT, 2, 1, 2048)
    block.choose(sim.mix(SCAT, {AT_ONCE: 9, NEVER: 1}))
    moves = block.choose(sim.mix(SCAT, {AT_ONCE: 1, NEVER: 9}))
    assert (moves == sim.KNOCK).mean() == pytest.approx(0.1, abs=0.03)


def test_copies_of_one_lane_draw_fresh_members_once_reseeded():
    block = OpenBlock(SCAT, 2, 1, 1).select(np.zeros(2048))
    block.reseed(1)
    assert block.members(0, sim.mix(SCAT, {AT_ONCE: 1, NEVER: 3})).mean() == pytest.approx(0.75, abs=0.04)


def by_view(view):
    return sim.KNOCK if view.can_knock and view.score >= 22 else sim.TAKE if view.top_helps else sim.STOCK


IN_PYTHON = {
    "views": sim.plays("scat", compiled=False)(by_view),
    "blocks": sim.plays_blocks("scat")(
        lambda views, legal: np.where(views.can_knock & (views.score >= 22), sim.KNOCK, views.top_helps)
    ),
    "rounds": sim.plays_rounds("scat")(lambda seen: by_view(seen.view) if seen.history is not None else -1),
}


@pytest.mark.parametrize("weight", [1, 12], ids=["set aside", "in place"])
@pytest.mark.parametrize("kind", IN_PYTHON)
def test_a_users_strategy_plays_in_a_mix_as_the_same_logic_built_in(kind, weight):
    def tally(member):
        entrants = [sim.mix(SCAT, {member: weight, "casual": 8}), sim.find_strategy(SCAT, "rising")]
        return Schedule(SCAT, entrants, 2, 2, True).play(0, 60)

    assert tally(IN_PYTHON[kind]) == tally("threshold:22")


def test_a_members_error_names_that_member():
    @sim.plays("scat", compiled=False)
    def broken(view):
        return 1 // 0

    with pytest.raises(sim.IllegalMove, match="broken raised ZeroDivisionError"):
        lab.tournament(SCAT, [sim.mix(SCAT, {"casual": 20, broken: 1}), "casual"], rounds=400, seed=1)


def test_it_travels_to_another_process_with_its_members():
    entrants = [sim.mix(SCAT, {IN_PYTHON["views"]: 1, "hasty": 3}), sim.find_strategy(SCAT, "casual")]
    schedule = Schedule(SCAT, entrants, 2, 1)
    here = schedule.play(0, 200)
    assert pickle.loads(pickle.dumps(schedule)).play(0, 200) == here


def test_nested_mixes_are_opened_and_repeats_are_joined():
    one, two, three = (sim.find_strategy(SCAT, f"threshold:{limit}") for limit in (21, 22, 23))
    nested = mix_of([(mix_of([(one, 1), (two, 3)]), 2), (one, 1), (three, 1), (two, 0)])
    assert nested.members == ((one, 0.375), (two, 0.375), (three, 0.25))
    assert one.members == ((one, 1),)
    assert nested.label == "mix:threshold:21@1.5+threshold:22@1.5+threshold:23@1"
    assert sim.find_strategy(SCAT, nested.label).identity == nested.identity
