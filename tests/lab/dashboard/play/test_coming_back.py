"""Finding one's games again in Chromium: on another port, in another tab, and after Back."""

import pytest
from playwright.sync_api import expect

from lab.studies import shipped_studies
from tests.lab.dashboard.play.players import Person, meet
from tests.lab.dashboard.serving import running


def solve_first_study(person):
    person.click("Scat studies").read().find("study:1").click()
    while not person.settle().shows(".showdown"):
        person.make(shipped_studies()[0].hint(person.truth().attempt).move).press("Escape")


def test_games_and_scores_are_found_on_another_port_and_name_with_empty_storage(new_page, tmp_path):
    with running(tmp_path) as server:
        first = Person(new_page(reduced_motion="reduce"), server).start("golf6").press("1")
        hand = first.hand()
        solve_first_study(first.click("Menu"))
        first.click("Menu")
    with running(tmp_path) as server:
        proxied = Person(new_page(extra_http_headers={"X-Forwarded-For": "192.0.2.1"}), server).open()
        expect(proxied.button("Scat studies")).to_contain_text("0 of 10 solved")
        assert not proxied.shows(".saved")

        again = Person(new_page(reduced_motion="reduce"), server)
        again.visit(f"http://localhost:{server.port}/?tab=play")
        expect(again.button("Scat studies")).to_contain_text("1 of 10 solved")
        expect(again.root.locator(".saved .way")).to_have_count(1)
        assert again.click("Round 1 of 9").hand() == hand

        again.click("Menu").click("All saved games (2)").click("Delete Six-card Golf").click("Keep it")
        again.read().click("Delete Six-card Golf").read().click("Yes, delete")
        expect(again.root.locator(".saved-row")).to_contain_text([shipped_studies()[0].title])
        assert not again.shows(".saved .way")


@pytest.mark.exhaustive
def test_a_room_in_a_second_tab_leaves_the_first_at_its_match(new_person, server):
    host, guest = new_person(), new_person()
    hand = guest.start("golf6").press("1").hand()
    second = Person(guest.page.context.new_page(), server)
    meet(host, second)
    second.click("Menu").click("Play Scat")
    guest.page.reload()
    assert guest.settle().hand() == hand


def test_a_room_has_its_rules_at_the_top_and_follows_back_and_forward(new_person):
    host, guest = new_person(), new_person()
    host.open("rules=golf6&rounds=4").click("Friends online").find("own-name").fill("Ann")
    expect(host.find("rules")).to_contain_text("Six-card Golf. House rule")
    host.find("game").select_option("scat")
    expect(host.find("rules")).to_contain_text("Scat, by the usual rules. Your house rules are for Six-card")
    host.find("game").select_option("golf6")
    guest.visit(host.click("Create room").find("room-link").input_value())
    rules = guest.find("rules").inner_text()
    assert rules.startswith("Six-card Golf. House rule")
    for person in (host, guest):
        top = person.page.locator(".st-key-masthead")
        expect(top).to_contain_text(rules.replace(":", ":\u2060"))
        expect(top).not_to_contain_text("Scat")

    for _ in range(3):
        host.page.go_back()
        expect(host.find("lobby")).to_be_visible()
        expect(host.page.get_by_role("button", name="House rules").first).to_be_visible()
        host.page.go_forward()
        expect(host.find("room-link")).to_be_visible()


def test_a_player_whose_seat_is_given_away_is_told_even_with_help_open(new_person):
    host, guest = new_person(), new_person()
    meet(host, guest, "rules=golf6")
    guest.click("Help")
    host.press("1", "2").edit("state = json_set(state, '$.waiting_since', 0), revision = revision + 1")
    host.click("Give Bo").read().click("Yes, give it away")
    expect(guest.root.get_by_role("alert")).to_contain_text("gave your seat to the computer")


@pytest.mark.exhaustive
def test_a_card_keeps_still_under_a_pointer_on_its_bottom_edge(person):
    card = person.start("golf6").find("pick:1")
    box = card.bounding_box()
    for nudge in range(6):
        person.page.mouse.move(box["x"] + box["width"] / 2 + nudge, box["y"] + box["height"] - 1)
        assert card.bounding_box()["y"] == box["y"] - 3
