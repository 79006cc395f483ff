import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from lab.play.server import club as clubs
from lab.play.server.store import SCHEMA_VERSION, Store, StoreError
from tests.lab.play.pages import Page

SAVED_MATCH = Path(__file__).parents[2] / "fixtures" / "saved-match-1.sql"


@pytest.fixture
def edit(tmp_path):
    def run(statement, *values):
        with closing(sqlite3.connect(tmp_path / "games.sqlite")) as database, database:
            return database.execute(statement, values).fetchall()

    return run


def start(club, rules="scat"):
    return Page(club, rules).do("start", opponent="easy")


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
    with closing(sqlite3.connect(tmp_path / "games.sqlite")) as database:
        database.executescript(SAVED_MATCH.read_text(encoding="utf-8"))
    page = Page(new_club(), token="0123456789abcdef" * 2)
    page.do("resume", table=page.screen["lobby"]["saved"][0]["table"])
    assert page.table["subtitle"] == "Round 3 · 2 players · easy computer"
    assert [player["lives"] for player in page.table["scorecard"]["players"]] == [2, 1]
    assert [card["card"] for card in page.board["seats"][0]["cards"]] == ["QS", "JS", "5S", "5H"]
    assert page.finish_round(chance).table["showdown"]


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
    with pytest.raises(StoreError, match="KNOCKLAB_GAMES"):
        Store(path)
    assert path.read_text() == "my notes " * 100


def test_a_browser_keeps_its_latest_matches_and_studies_do_not_push_them_out(club):
    page = Page(club)
    codes = [page.do("start", opponent="easy").screen["at"] for _ in range(clubs.MOST_OF_A_KIND_EACH + 1)]
    page.do("study", study=1)
    assert [code for code in codes if club.store.stamp(code)] == codes[1:]


def test_a_match_under_way_is_never_pushed_out_by_newer_games(club):
    page = start(club, "golf6").play("flip 1")
    running = page.screen["at"]
    for _ in range(clubs.MOST_OF_A_KIND_EACH + 1):
        page.do("start", opponent="easy")
    saved = [each["table"] for each in page.do("menu").screen["lobby"]["saved"]]
    assert (len(saved), saved[-1]) == (clubs.MOST_OF_A_KIND_EACH + 1, running)
