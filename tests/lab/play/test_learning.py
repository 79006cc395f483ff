from dataclasses import replace

import pytest

from lab.play.server import learning
from sim.play.log import HIDDEN
from sim.strategies.roster import find_strategy
from tests.lab.play.pages import Page, rig
from tests.lab.play.test_review import DEAL, load, played_match
from tests.lab.play.test_rooms import meet


@pytest.fixture
def taught(monkeypatch):
    """The rounds that each player was learned from, by name."""
    found, learn_from = {}, learning.learn_from

    def noting(rounds, name):
        found[name] = rounds
        return learn_from(rounds, name)

    monkeypatch.setattr(learning, "learn_from", noting)
    return found


def test_loaded_matches_are_learned_from_once_and_only_by_what_was_shown(club, taught):
    match = played_match({"preset": "scat", "lives": 6}, 2, "threshold:26")
    records = [match.record(index, ["You", "Ann"], [None] * 2) for index in range(match.number)]
    page, seated = load(load(Page(club), records), records), []
    page.lobby = replace(page.lobby, seat=lambda *learned: seated.append(learned) or "Seated.")
    you, ann = page.do("learn").wait().screen["learned"]["players"]
    assert (you["name"], ann["name"], ann["rounds"]) == ("You", "Ann", f"{match.number} rounds")
    for log, seat in taught["Ann"]:
        assert log.seat == 1 - seat
        assert {event.card for event in log.events if (event.seat, event.verb) == (seat, "stock")} <= {HIDDEN}
    assert page.send("seat_learned", player=1) == "Seated."
    ((name, spec),) = seated
    assert (name, "[mix]" in ann["file"]) == ("Ann", True)
    assert len(find_strategy("scat", spec).members) > 1
    assert Page(club).do("learn").wait().screen["learned"]["players"] == []


def test_a_round_in_play_is_left_out_and_too_little_fills_no_seat(club, taught):
    page = rig(Page(club).do("start", opponent="easy"), DEAL).play("take", "discard 2C").do("next_round")
    players = page.do("learn").wait().screen["learned"]["players"]
    assert [(each["name"], each["rounds"], each["file"]) for each in players] == [
        ("You", "1 round", None),
        ("Easy computer", "1 round", None),
    ]
    assert "Too little is known" in page.send("seat_learned", player=0)
    learned = Page(club, "golf4", token=page.token).do("learn").wait().screen["learned"]
    assert (learned["players"], learned["elsewhere"]) == ([], ["Scat"])


def test_in_a_room_a_guest_learns_of_the_host_without_the_hosts_cards(club, taught):
    host, guest = meet(club, "golf4")
    rig(host, "2C 3C 4C 5C QC 7C JC 9C KD 10D").play("knock")
    guest.lobby = host.lobby
    guest.do("look").play("stock", "swap 3").do("learn").wait()
    assert list(taught) == ["You", "Ann"]
    ((log, seat),) = taught["Ann"]
    assert (seat, log.seat, set(log.dealt[:-1:2])) == (0, 1, {HIDDEN})
