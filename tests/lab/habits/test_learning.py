"""`learn`: that it finds a player's habits, and says when it cannot."""

import json

import pytest

import lab
import sim
from lab.habits.learning import learn_from
from sim.play.records import replay
from sim.play.sampling import sample
from tests.benchmarks.learning import gains, watched


def records(preset, rival, rounds=40):
    return list(sample(preset, [rival, "casual"], rounds, 1))


@pytest.mark.parametrize(
    ("preset", "rival", "said"),
    [
        ("scat", "threshold:19", "Ends the round earlier than most, usually on 2"),
        ("scat", "threshold:31", "Ends the round later than most"),
        ("scat", "casual:0,0,appetite=-6", "Takes from the pile less often than most"),
        ("scat", "random", "Often makes moves that few others would"),
        ("golf4", "casual:0,0,curiosity=10", "over an unseen one more often than most"),
        ("golf6", "casual:-10", "Ends the round later than most"),
        ("golf6", "expert", "strong player"),
    ],
)
def test_it_names_a_plain_habit(preset, rival, said):
    learned = lab.learn(records(preset, rival), seat=0)
    assert (learned.rounds, learned.is_enough) == (40, True)
    assert said in " ".join(learned.habits)


@pytest.mark.parametrize(
    ("preset", "rival"), [("scat", "threshold:22"), ("golf4", "rising"), ("golf6", "casual")]
)
def test_forty_rounds_seen_from_another_seat_predict_later_moves_better_than_stranger(preset, rival):
    logs = watched(preset, rival, 2, 70, 5)
    found = gains(learn_from([(log, 0) for log in logs[:40]], "Ann"), logs[40:])
    assert found.mean() > 2 * found.std() / len(found) ** 0.5


def test_it_says_when_there_is_too_little_to_go_on():
    learned = lab.learn(records("scat", "threshold:19", 2), "threshold:19")
    assert not learned.is_enough
    assert learned.habits[0].startswith("There is too little to go on")
    assert max(learned.mix, key=learned.mix.get) == "stranger"


def test_records_with_unseen_cards_tell_the_same_habit():
    noted = []
    for record in records("scat", "threshold:19"):
        cards = replay(record).log.as_seen_by(1).cards
        names = ["?" if card < 0 else sim.card_name(card) for card in cards]
        noted.append(record | {"cards": names, "result": None})
    assert lab.learn(noted, seat=0).habits[0].startswith("Ends the round earlier than most")


def test_a_seat_is_followed_through_a_match():
    match, rounds = sim.Match("golf4", seed=2), []
    players = [sim.find_strategy("golf4", name) for name in ("threshold:20", "threshold:-9")]
    while not match.over:
        played = match.next_round() if match.round.over else match.round
        played.play(players[match.seats[played.seat]].move(played))
        if played.over:
            context = {"round": match.number, "totals": played.standing, "rounds_left": played.rounds_left}
            rounds.append((played.record(), context, [("Ann", "Bo")[player] for player in match.seats]))
    by_seat = lab.learn([record | {"context": context} for record, context, _ in rounds], seat=0)
    named = lab.learn(
        [record | {"context": context | {"names": names}} for record, context, names in rounds], "ann"
    )
    assert by_seat.mix == named.mix


def test_the_command_writes_a_mix_that_takes_a_seat(knocklab, tmp_path):
    source, out = tmp_path / "rounds.jsonl", tmp_path / "ann.toml"
    source.write_text("\n".join(map(json.dumps, records("scat", "threshold:19", 20))))
    found = json.loads(knocklab("learn", source, "--name", "Ann", "--seat", 0, "--out", out, "--json").stdout)
    assert (found["rounds"], sum(found["mix"].values())) == (20, pytest.approx(1))
    assert f"# {found['habits'][0]}" in out.read_text()
    learned = lab.learn(source, seat=0)
    assert sim.find_strategy("scat", str(out)).identity == learned.identity
    assert sim.find_strategy("scat", found["strategy"]).identity == learned.identity
    assert lab.tournament("scat", [learned, "casual"], rounds=100, seed=1).labels[0] == "seat 0"


@pytest.mark.parametrize(
    ("presets", "asked", "message"),
    [
        (["scat"], {}, "by name .* or by seat"),
        (["scat"], {"name": "casaul"}, "Did you mean 'casual'"),
        (["scat"], {"seat": 2}, "from 0 to 1"),
        (["scat", "golf4"], {"name": "casual"}, "rounds of one game"),
        ([], {"seat": 0}, "no record"),
    ],
)
def test_a_question_that_cannot_be_answered_is_explained(presets, asked, message):
    with pytest.raises(lab.InputError, match=message):
        lab.learn([records(preset, "random", 1) for preset in presets], **asked)
