"""House rules on the page."""

import pytest
from playwright.sync_api import expect

from sim import load_rules
from tests.lab.dashboard.pages import address, button, choose, words
from tests.lab.dashboard.serving import PATIENCE


def test_another_game_keeps_the_rules_that_it_has_and_names_the_rest(open_app):
    link = {"tab": "play", "rules": "golf6", "jokers": "0", "last_turn": "true", "points": "K:5"}
    app = open_app(**link)
    for preset in ("golf6-flip", "golf6"):
        assert not app.selectbox(key="setting-rules").select(preset).run().info
    assert address(app) == link
    app.selectbox(key="setting-rules").select("golf4").run()
    assert "Four-card Golf. House rules: there are no jokers; kings score 5." in words(app)
    assert "no longer holds: the others get a last turn after someone goes out." in words(app)
    assert address(button(app, "Undo").click().run()) == link
    assert not app.info


def test_going_back_to_the_usual_rules_can_be_undone(open_app):
    link = {"tab": "play", "lives": "5", "min_knock": "21"}
    app = open_app(**link)
    app.session_state["house-rules"] = True
    reset = button(app.run(), "Back to the usual rules")
    app.session_state["house-rules"] = True
    assert address(reset.click().run()) == {"tab": "play"}
    assert "These house rules no longer hold" in words(app)
    assert address(button(app, "Undo").click().run()) == link


def test_answer_download_and_load_on_a_phone(visit, tmp_path):
    def see(text):
        page.get_by_text(text).wait_for()

    def upload(contents):
        file = {"name": "*ours*.toml", "mimeType": "text/plain", "buffer": contents}
        page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(file)

    page = visit("tab=play&rules=golf4", width=390)
    page.get_by_role("button", name="House rules", exact=True).click()
    page.get_by_role("tab", name="Scoring").click()
    see("matched cards with minus points")
    page.get_by_text("Nowhere: every card counts").click()
    page.get_by_text("matched cards with minus points").wait_for(state="detached")
    choose(page, "Kings", "−2")
    see("kings score −2; matching cards never pair.")
    with page.expect_download() as started:
        page.get_by_role("link", name="Download these rules").click()
    started.value.save_as(tmp_path / "ours.toml")
    assert load_rules(tmp_path / "ours.toml") == load_rules("golf4", {"pairs": "none", "points.K": -2})

    upload(b'preset = "scat"\nlives = 99')
    see("*ours*.toml")
    expect(page.get_by_test_id("stAlert")).to_contain_text("lives must be", timeout=PATIENCE)
    upload(b'preset = "scat"\nlives = 5')
    see("each player starts with 5 lives.")
    see("no longer hold")
    upload((tmp_path / "ours.toml").read_bytes())
    see("kings score −2; matching cards never pair.")
    page.wait_for_url(lambda url: "pairs=none" in url and "lives" not in url)
    assert page.get_by_test_id("stPopoverBody").evaluate("panel => panel.scrollWidth <= panel.clientWidth")


@pytest.mark.parametrize(
    ("link", "suggested", "rules"),
    [
        ({"rules": "golf4", "players": 4}, False, "by the usual rules"),
        ({"rules": "golf6", "players": 5}, True, "by the usual rules"),
        ({"rules": "golf6", "players": 5, "decks": 2}, False, "you play with 2 decks"),
    ],
)
def test_two_decks_are_suggested_from_five_golf_players(open_app, link, suggested, rules):
    page = words(open_app(tab="play", **link))
    assert ("usually plays with two decks" in page, rules in page) == (suggested, True)


def with_panel(app):
    app.session_state["house-rules"] = True
    return app.run()


def test_a_target_is_typed_and_takes_the_place_of_the_rounds(open_app):
    def asks_rounds():
        return "How many rounds make a match?" in [box.label.replace("\\", "") for box in app.selectbox]

    app = with_panel(open_app(tab="play", rules="golf6"))
    assert asks_rounds()
    app.number_input(key="number-target").set_value(5)
    assert "from 10 to 500" in with_panel(app).toast[0].value
    app.number_input(key="number-target").set_value(75)
    assert (address(with_panel(app))["target"], asks_rounds()) == ("75", False)
    app.number_input(key="number-target").set_value(None)
    assert ("target" in address(with_panel(app)), asks_rounds()) == (False, True)


def test_matching_rows_end_the_rule_that_columns_leave_and_one_pack_seats_five(open_app):
    app = with_panel(open_app(tab="play", rules="golf9", sets_leave="true", players=6))
    app.radio(key="setting-pairs").set_value("rows_and_columns")
    assert "a matched column goes onto the pile" in with_panel(app).toast[0].value
    app.radio(key="setting-decks").set_value(1)
    wanted = {"tab": "play", "rules": "golf9", "pairs": "rows_and_columns", "decks": "1", "players": "5"}
    assert address(with_panel(app)) == wanted
