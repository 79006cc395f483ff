import json

import pytest

from lab.house_rules import in_words
from lab.play.seats import checked_name
from lab.play.server import club as clubs
from lab.play.tables.room import PATIENCE_SECONDS
from sim.core.errors import InputError
from sim.rules import load_rules
from tests.lab.play.pages import Page, cards_in, rig

DEAL = "AH 2C KH 7D 9C 8D 4S 3D 5S 6S"


def create(club, rules="scat", players=2):
    return Page(club, rules, players).do("create_room", name="Ann", opponent="easy")


def meet(club, rules="scat", players=2):
    host = create(club, rules, players)
    guest = Page(club, room=host.screen["room"]["code"]).do("join", name="Bo")
    host.do("begin")
    return host, guest.do("look")


def seen_by(played, seat):
    """The cards that a seat has had in sight, worked out from the record alone."""
    size, players, game = played.rules.hand_size, played.players, played.rules.game
    dealt = played.cards[: size * players]
    hands = [dealt[each::players] for each in range(players)]
    stock, pile = played.cards[size * players + 1 :], [played.cards[size * players]]
    seen = {*pile, *{"scat": hands[seat], "golf4": hands[seat][2:], "golf6": []}[game]}
    for mover, move in zip(played.movers, played.moves, strict=True):
        action, _, detail = move.partition(" ")
        if action in ("stock", "take"):
            held = stock.pop(0) if action == "stock" else pile.pop()
            seen |= {held} if mover == seat else set()
        elif action == "flip":
            seen.add(hands[mover][int(detail) - 1])
        elif action == "swap":
            pile.append(hands[mover][int(detail) - 1])
            hands[mover][int(detail) - 1] = held
            seen |= {held} if game == "golf6" else set()
        elif action in ("toss", "discard"):
            pile.append(detail or held)
        seen.update(pile)
    return seen


@pytest.mark.parametrize("preset", ["scat", "golf4", "golf6", "golf6-flip"])
def test_no_browser_is_sent_a_card_it_has_not_seen_nor_the_seed(club, chance, preset, monkeypatch):
    monkeypatch.setattr("lab.play.tables.match_table.secret_seed", lambda: 987654321987654321)
    host, guest = meet(club, preset, 3)
    guest.memory_aid = True
    stranger, game, checked = Page(club, room=host.screen["at"]), host.truth.match, 0
    while len(game.rounds) < 3 and not game.over:
        for player, page in enumerate([host, guest]):
            page.do("look").go_on(chance)
            sent = json.dumps(page.reply)
            assert not any(
                secret in sent for secret in ["987654321987", host.token, guest.token, *host.truth.holders]
            )
            if not game.round.over and player in game.seats:
                assert cards_in(page.reply) <= seen_by(game.round, game.seats.index(player))
                checked += 1
        assert cards_in(stranger.do("look").reply) == set()
    assert checked > 10


def test_empty_seats_go_to_bots_and_latecomers_find_the_room_full(club):
    host, guest = meet(club, players=3)
    assert [seat["name"] for seat in guest.board["seats"]] == ["Bo", "Computer", "Ann"]
    late = Page(club, room=host.screen["at"])
    assert late.send("join", name="Cy") == "Every seat in this room is taken."
    assert late.send("move", move="stock", step=host.table["step"]) == "You have no seat at this table."
    assert late.send("hint") == "You have no seat at this table."


def test_a_seat_belongs_to_its_token_even_after_a_restart_of_the_server(new_club, tmp_path):
    host, guest = meet(new_club())
    again = Page(new_club(), token=guest.token, room=host.screen["at"])
    assert again.table == guest.table
    assert not any(guest.token.encode() in path.read_bytes() for path in tmp_path.iterdir())


def test_out_of_turn_stale_and_repeated_moves_are_refused(club):
    host, guest = meet(club, "golf6")
    assert guest.send("move", move="flip 1") == "It is not your turn."
    second_tab = Page(club, token=host.token, room=host.screen["at"])
    host.play("flip 1")
    assert second_tab.send("move", move="flip 2") == "The game had moved on, so that was not played."
    assert host.send("move", move="flip 1") == "'flip 1' is not a legal move now."
    assert guest.do("look").board["moves"] == 1


def test_two_pages_asking_for_the_bots_move_get_one_move(club):
    host, guest = meet(club, "golf6", 3)
    host.play("flip 1", "flip 2")
    guest.do("look").play("flip 1", "flip 2")
    host.do("look").do("advance")
    assert guest.do("advance").board["moves"] == 5


def test_the_next_round_waits_for_everyone(club):
    host, guest = meet(club)
    rig(host, DEAL).play("knock")
    guest.do("look").play("stock", "discard 2C").do("next_round")
    assert guest.table["prompt"] == "Waiting for Ann…"
    assert host.do("look").table["showdown"]
    assert host.do("next_round").table["showdown"] is None


def test_only_the_host_starts_or_restarts(club):
    host, guest = meet(club)
    assert guest.send("restart") == guest.send("new_match") == "Only the host can do that."
    assert (host.table["can_restart"], guest.table["can_restart"]) == (True, False)


def test_whoever_leaves_is_replaced_by_a_bot_and_an_empty_room_closes(club):
    host, guest = meet(club)
    host.do("quit")
    assert guest.do("look").table["computer_pause"] is not None
    assert guest.table["can_restart"]
    guest.do("quit")
    assert club.store.count() == 0


def test_a_newcomer_does_not_take_over_as_host(club):
    host = create(club, players=3)
    guest = Page(club, room=host.screen["at"]).do("join", name="Bo")
    host.do("quit")
    assert not Page(club, room=guest.screen["at"]).do("join", name="Cy").screen["room"]["host"]
    assert guest.do("look").screen["room"]["host"]


def test_an_absent_player_can_be_replaced_only_after_a_while(club, clock):
    host, guest = meet(club)
    rig(host, DEAL)
    assert "long enough" in guest.send("replace", player=0)
    clock.now += PATIENCE_SECONDS
    assert guest.do("look").table["absent"] == [{"player": 0, "name": "Ann"}]
    assert "long enough" in host.send("replace", player=1)
    assert guest.do("replace", player=0).do("advance").board["moves"] == 1
    assert host.do("look").screen["room"]["replaced"]
    assert not Page(club, room=guest.room).screen["room"]["replaced"]
    assert [each["table"] for each in host.saved] == [guest.room]
    assert host.do("delete", table=guest.room).saved == []
    guest.do("restart")
    assert host.saved == []


def after_a_round(club, rules="scat"):
    host, guest = meet(club, rules)
    rig(host, DEAL).play("knock")
    guest.do("look").play("stock", "discard 2C")
    return host.do("look"), guest


def test_a_room_with_a_move_is_kept_and_then_counts_against_no_limit(club, clock, monkeypatch):
    monkeypatch.setattr(clubs, "MOST_ROOMS", 1)
    host, _ = after_a_round(club)
    clock.now += 3650 * clubs.DAY
    assert "room" in create(club).screen
    assert host.do("look").table["showdown"]


@pytest.mark.parametrize("event", ["new_match", "restart", "quit", "replace"])
def test_finished_rounds_outlast_the_match_and_the_seat(club, clock, event):
    host, guest = after_a_round(club)
    moves = host.table["record"]["moves"]
    host.do("next_round")
    clock.now += PATIENCE_SECONDS
    (guest if event == "quit" else host).do(event, player=1)
    (past,) = [each["table"] for each in guest.saved if each["shelf"] == "past"]
    replay = guest.do("resume", table=past).truth
    assert ([each["moves"] for each in replay.rounds], replay.names[replay.seat]) == ([moves], "Bo")


def test_a_finished_match_that_one_player_deletes_stays_as_it_was_for_the_other(club):
    host, guest = after_a_round(club, load_rules("scat", {"lives": 1, "county": False}))
    ending = host.table["showdown"]
    assert ending["match"]
    assert guest.do("menu").do("delete", table=host.room).saved == []
    assert host.do("look").table["showdown"] == ending
    assert host.do("new_match").truth.names == ["Ann", "Computer"]


def test_on_ones_own_computer_two_browsers_take_two_seats_and_a_third_reclaims_one(club):
    host = Page(club, "golf6", own=True).do("create_room", name="Ann", opponent="easy")
    Page(club, room=host.room, own=True).do("join", name="Bo")
    host.do("begin")
    visitor, third = Page(club, room=host.room), Page(club, room=host.room, own=True)
    assert visitor.send("join", player=0) == "That seat belongs to somebody else."
    assert (visitor.screen["room"]["reclaimable"], third.screen["room"]["reclaimable"]) == ([], [0, 1])
    assert third.do("join", player=0).play("flip 1").board["moves"] == 1


def test_the_rules_are_told_before_a_room_is_made_and_at_its_door(club):
    rules = load_rules("golf6", {"rounds": 4})
    games = {game["game"]: game["rules"] for game in Page(club, rules).screen["lobby"]["games"]}
    assert games["golf6"] == in_words(rules)
    assert games["scat"].startswith("Scat, by the usual rules. Your house rules are for Six-card Golf.")
    host = create(club, rules)
    guest = Page(club, room=host.room)
    assert guest.screen["room"]["rules"] == in_words(rules)


def test_rooms_without_a_move_expire_and_their_number_is_capped(club, clock, monkeypatch):
    monkeypatch.setattr(clubs, "MOST_ROOMS", 2)
    first, _ = create(club), create(club)
    assert "all the rooms it can hold" in Page(club).send("create_room", name="Cy", opponent="easy")
    clock.now += clubs.SPARE_LIFE + 1
    assert "A room closes if a day goes by" in first.send("look")
    assert "lobby" in first.screen
    assert "room" in create(club).screen


def test_one_browser_cannot_fill_the_server_with_rooms(club):
    page = Page(club)
    notices = [
        page.send("create_room", name="Ann", opponent="easy") for _ in range(clubs.MOST_ROOMS_EACH + 1)
    ]
    assert notices == [None] * clubs.MOST_ROOMS_EACH + [
        "You are already in 5 rooms. Leave one of them first."
    ]


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("  Ann \n Lee ", "Ann Lee"),
        ("<b>'; DROP--", "<b>'; DROP--"),
        ("\u202eAnn\x00", "Ann"),
        ("Zoe\u0308", "Zoë"),
    ],
)
def test_names_stay_plain_text(new_club, typed, kept):
    host = Page(new_club()).do("create_room", name=typed, opponent="easy")
    assert Page(new_club(), room=host.screen["at"]).screen["room"]["seats"][0]["name"] == kept


INVISIBLE = (
    "\u200b\u200d\u3164\u115f\u1160\uffa0\u2800\u034f\u17b4\u180b\ufe0f\U000e0100\U0001d159\u2065\u3000"
)


@pytest.mark.parametrize("name", ["김", "李", "ß", "7", "?", "❤️", "👩\u200d🚀", "\U0001fae8", "नमस्ते"])
def test_names_in_any_script_are_kept(name):
    assert checked_name(name, ["Ann"]) == name


@pytest.mark.parametrize(
    "name",
    [
        *("", "x" * 21, None, "ANN", "\uff21nn", "\u0301", "\ue000", INVISIBLE),
        *INVISIBLE,
        *(f"A{unseen}nn{unseen}" for unseen in INVISIBLE),
    ],
)
def test_blank_long_and_taken_names_are_refused(name):
    with pytest.raises(InputError, match="name"):
        checked_name(name, ["Ann"])


def test_a_seat_that_the_computer_took_over_is_not_recorded_as_the_computers(club, chance):
    host, guest = meet(club, "golf4")
    rig(host, "2C 3C 4C 5C QC 7C JC 9C KD 10D").play("knock")
    guest.do("look").do("quit")
    assert host.do("look").finish_round(chance).table["record"]["context"]["strategies"] == [None, None]
    assert host.do("new_match").finish_round(chance).table["record"]["context"]["strategies"][1]
