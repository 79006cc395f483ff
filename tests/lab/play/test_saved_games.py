import json
import sqlite3
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import pytest

from lab.play.server import club as clubs
from lab.play.server.store import SCHEMA_VERSION, Store, StoreError
from sim.rules import load_rules
from tests.lab.play.pages import Page

FIXTURES = Path(__file__).parents[2] / "fixtures"
RELEASED_TOKEN = "0123456789abcdef" * 2


@pytest.fixture
def edit(tmp_path):
    def run(statement, *values):
        with closing(sqlite3.connect(tmp_path / "games.sqlite")) as database, database:
            return database.execute(statement, values).fetchall()

    return run


def start(club, rules="scat", **options):
    return Page(club, rules, **options).do("start", opponent="easy")


def finish(club, chance, **options):
    return start(club, load_rules("golf4", {"rounds": 1}), **options).finish_round(chance)


def restore(folder, fixture):
    with closing(sqlite3.connect(folder / "games.sqlite")) as database:
        database.executescript((FIXTURES / fixture).read_text(encoding="utf-8"))


def codes(page, shelf=None):
    return [each["table"] for each in page.saved if shelf in (None, each["shelf"])]


@pytest.mark.parametrize("rules", ["scat", "golf4", "golf6"])
def test_a_match_resumes_on_a_new_server_with_the_same_cards_to_come(new_club, chance, rules):
    page = start(new_club(), rules).finish_round(chance).do("next_round")
    page.go_on(chance)
    again = Page(new_club(), token=page.token, table=page.screen["at"])
    assert again.table == page.table
    rounds = [each.truth.match.round.copy() for each in (page, again)]
    for played in rounds:
        while not played.over and played.turns < 8:
            played.play(next(move for move in played.legal_moves() if move not in ("take", "knock")))
    assert rounds[0].cards == rounds[1].cards


def test_the_match_saved_by_the_first_release_opens_and_plays_on(tmp_path, new_club, chance):
    restore(tmp_path, "saved-match-1.sql")
    page = Page(new_club(), token=RELEASED_TOKEN)
    page.do("resume", table=page.screen["lobby"]["saved"][0]["table"])
    assert page.table["subtitle"] == "Round 3 · 2 players · easy computer"
    assert [player["lives"] for player in page.table["scorecard"]["players"]] == [2, 1]
    assert [card["card"] for card in page.board["seats"][0]["cards"]] == ["QS", "JS", "5S", "5H"]
    assert page.finish_round(chance).table["showdown"]


def test_a_drill_and_a_loaded_match_of_the_release_open_as_they_were_left(tmp_path, new_club, monkeypatch):
    monkeypatch.setattr("lab.play.background.Background.want", lambda *_: None)
    restore(tmp_path, "saved-drill-1.sql")
    page = Page(new_club(), token="ab" * 16)
    loaded, drill = (each["table"] for each in sorted(page.saved, key=lambda each: each["kind"] == "drill"))
    table = page.do("resume", table=drill).table
    assert table["verdict"]["headline"] == "No. The best move is to knock."
    assert (table["drill"]["waiting"], table["drill"]["rivals"]) == (1, "casual players")
    table = page.do("resume", table=loaded).table
    assert (table["subtitle"], table["prompt"]) == ("Round 2 of 5", "After move 3 of 15")
    assert [
        (seat["name"], " ".join(each["card"] for each in seat["cards"])) for seat in page.board["seats"]
    ] == [
        ("You", "7C 6S 2C"),
        ("Bot 1", "QH 7H AS"),
        ("Bot 2", "10C 5C KS KH"),
    ]
    assert page.do("previous_round").do("previous_round").table["showdown"]["match"] == "Bot 2 won the match!"


def test_stored_cards_outrank_a_seed_that_now_deals_differently(new_club, edit, chance):
    page = start(new_club()).finish_round(chance).do("next_round")
    state = json.loads(edit("SELECT state FROM tables")[0][0])
    state["match"]["seed"] += 1000
    edit("UPDATE tables SET state = ?", json.dumps(state))
    assert Page(new_club(), token=page.token, table=page.screen["at"]).table == page.table


def test_a_move_sent_again_to_a_restarted_server_is_not_played_twice(new_club):
    page = start(new_club(), "golf6")
    event = {"type": "move", "move": "flip 1", "number": 9, "step": page.table["step"]}
    page.transmit(event)
    page.visit = Page(new_club()).visit
    page.transmit(event)
    assert (page.board["moves"], page.reply["acknowledged"]) == (1, 9)


def test_two_servers_on_one_file_see_each_others_moves(new_club):
    first = start(new_club(), "golf6")
    second = Page(new_club(), token=first.token, table=first.screen["at"]).play("flip 1")
    assert first.do("look").table == second.table


def test_another_browser_cannot_open_a_match(club):
    stranger = Page(club, table=start(club).screen["at"])
    assert stranger.screen["lobby"]["saved"] == []
    assert stranger.reply["notice"]["text"] == "That game belongs to another browser."


@pytest.mark.parametrize(
    ("state", "message"),
    [("{", "damaged"), ('{"format": 1}', "damaged"), ('{"format": 2}', "Upgrade Knock Lab")],
)
def test_an_unreadable_game_is_left_alone_and_play_goes_on(new_club, edit, state, message):
    page = start(new_club())
    edit("UPDATE tables SET state = ?", state)
    again = Page(new_club(), token=page.token, table=page.screen["at"])
    assert message in again.reply["notice"]["text"]
    assert again.do("start", opponent="easy").table
    assert (state,) in edit("SELECT state FROM tables")
    again.do("delete", table=page.screen["at"])
    assert (state,) not in edit("SELECT state FROM tables")


def test_a_move_that_cannot_be_saved_is_not_played(club, edit):
    page = start(club, "golf6")
    edit("CREATE TRIGGER full_disk BEFORE UPDATE ON tables BEGIN SELECT RAISE(ABORT, 'disk full'); END")
    assert "disk full" in page.send("move", move="flip 1")
    assert page.board["moves"] == 0
    edit("DROP TRIGGER full_disk")
    assert page.play("flip 1").board["moves"] == 1


def test_a_newer_schema_is_refused(tmp_path, edit):
    edit(f"PRAGMA user_version = {SCHEMA_VERSION + 1}")
    with pytest.raises(StoreError, match="Upgrade Knock Lab"):
        Store(tmp_path / "games.sqlite")


def test_a_file_that_is_not_a_database_is_refused_and_kept(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("my notes " * 100)
    with pytest.raises(StoreError, match="KNOCKLAB_GAMES") as refusal:
        Store(path)
    assert path.name not in str(refusal.value)
    assert path.read_text() == "my notes " * 100


def test_where_nothing_can_be_written_games_are_played_in_memory(tmp_path):
    (tmp_path / "home").write_text("Not a folder.")
    page = start(clubs.Club(Store(tmp_path / "home" / "games.sqlite")), "golf6").play("flip 1")
    assert page.screen["unsaved"]
    assert tmp_path.name not in json.dumps(page.reply)


@pytest.mark.parametrize("killed", [False, True])
def test_a_read_only_file_still_shows_its_games_and_is_left_alone(new_club, edit, monkeypatch, killed):
    page = start(club := new_club(), "golf6").play("flip 1")
    assert not page.screen["unsaved"]
    if not killed:
        club.store.close()
    monkeypatch.setattr(Path, "touch", Mock(side_effect=PermissionError))
    again = Page(new_club(), token=page.token, table=page.screen["at"]).play("flip 2")
    assert (again.board["moves"], again.screen["unsaved"]) == (2, True)
    assert edit("SELECT revision FROM tables") == [(2,)]


def test_only_games_without_a_move_make_way_for_newer_ones(club, clock, chance):
    page = finish(club, chance)
    finished = page.screen["at"]
    running = page.do("start", game="golf6", opponent="easy").play("flip 1").screen["at"]
    empty = [page.do("start", opponent="easy").screen["at"] for _ in range(clubs.MOST_SPARE_EACH + 1)]
    clock.now += 3650 * clubs.DAY
    assert codes(page, "open") == [running, *reversed(empty[1:])]
    assert codes(page, "past") == [finished]


@pytest.mark.parametrize("event", ["new_match", "restart"])
def test_the_match_that_a_new_one_replaces_is_kept(club, chance, event):
    page = finish(club, chance)
    ended = page.table
    page.do(event).do(event)
    (past,) = codes(page, "past")
    assert page.do("resume", table=past).table == ended


def test_only_its_owner_deletes_a_game(club, edit):
    page = start(club, "golf6").play("flip 1")
    code, other_tab = page.screen["at"], Page(club, token=page.token, table=page.screen["at"])
    Page(club).do("delete", table=code)
    assert codes(page) == [code]
    assert codes(page.do("delete", table=code)) == []
    assert "not here" in other_tab.send("move", move="flip 2")
    assert edit("SELECT * FROM tables") == edit("SELECT * FROM holders") == []


def test_a_full_server_refuses_new_games_and_drops_only_old_empty_ones(club, clock, monkeypatch):
    monkeypatch.setattr(clubs, "MOST_GAMES", 2)
    page, _ = start(club, "golf6").play("flip 1"), start(club)
    assert "all the games it can hold" in Page(club).send("start", opponent="easy")
    assert "all the games it can hold" in page.send("new_match")
    clock.now += clubs.SPARE_LIFE
    assert start(club).table
    assert page.play("flip 2").board["moves"] == 2


def test_a_hosts_expiry_is_announced_and_spares_the_hosts_own_games(club, clock):
    club.keep_days = 30
    visitor, host = (start(club, "golf6", own=own).play("flip 1") for own in (False, True))
    clock.now += 29 * clubs.DAY
    assert (len(visitor.saved), visitor.screen["lobby"]["keep_days"]) == (1, 30)
    clock.now += 2 * clubs.DAY
    assert (len(visitor.saved), len(host.saved), "keep_days" in host.screen["lobby"]) == (0, 1, False)


def test_all_that_the_release_saved_is_sorted_kept_and_found_from_a_new_browser(tmp_path, new_club, clock):
    restore(tmp_path, "saved-games-1.sql")
    clock.now += 3650 * clubs.DAY
    Page(new_club(), token=RELEASED_TOKEN, own=True)
    page = Page(new_club(), own=True)
    saved = page.saved
    assert [(each["shelf"], each["title"]) for each in saved] == [
        ("open", "Six-card Golf room"),
        ("past", "Four-card Golf replay"),
        ("open", "Six-card Golf"),
        ("past", "Four-card Golf"),
        ("solved", "Enough is enough"),
        ("open", "Six-card Golf"),
    ]
    for each in saved[1:]:
        assert page.do("resume", table=each["table"]).table["subtitle"] == each["subtitle"]
    assert page.do("resume", table=saved[0]["table"]).do("join", player=0).board["moves"] == 1


def test_released_games_whose_token_is_lost_can_be_claimed_only_by_the_own_user(tmp_path, new_club):
    restore(tmp_path, "saved-games-1.sql")
    own = start(club := new_club(), own=True).do("menu")
    assert own.screen["lobby"]["unclaimed"] == 6
    assert Page(club).send("claim") == "You are not at a table."
    lobby = own.do("claim").screen["lobby"]
    assert (len(lobby["saved"]), lobby["unclaimed"]) == (7, 0)
    # The token may have been a friend's, who keeps those games and gains none.
    assert len(Page(club, token=RELEASED_TOKEN).saved) == 6


def test_games_and_scores_follow_the_computers_own_user_and_nobody_else(new_club):
    first = start(new_club(), "golf6", own=True).play("flip 1")
    first.about["progress"] = scores = {"scores": {"1": [1, 0, 0]}}
    code = first.do("look").screen["at"]
    second = Page(club := new_club(), own=True)
    assert (codes(second), scores in second.reply["progress"]) == ([code], True)
    assert second.do("resume", table=code).play("flip 2").board["moves"] == 2

    visitor, framed = Page(club), Page(club, own=True, framed=True)
    for page in (visitor, framed):
        assert (codes(page), page.reply["progress"]) == ([], [])
        assert page.send("resume", table=code) == "That game belongs to another browser."
    start(club)
    assert codes(second) == [code]
