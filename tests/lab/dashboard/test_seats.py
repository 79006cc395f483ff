"""Who sits in each seat: said once, kept in the link, and never a file on the server."""

import json
import shlex

import pytest
from playwright.sync_api import expect

from lab.dashboard import roster
from lab.strategy_names import named, plain_name
from sim.core.errors import InputError
from sim.rules import PRESETS
from sim.strategies.mixes.mix import mix_of
from tests.lab.dashboard.pages import address, button, choose, settle, words
from tests.lab.dashboard.serving import PATIENCE

ANN = "Aunt_Ann=mix:threshold:21@0.7+threshold:25@0.3"


def opened(app):
    app.session_state["rivals"] = True
    return app.run()


def seated(app):
    return [box.value for box in opened(app).selectbox if box.key.startswith("rival-")]


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ({}, ["stranger"] * 3),
        ({"rivals": "hasty"}, ["hasty"] * 3),
        ({"rivals": "hasty expert"}, ["hasty", "expert", "stranger"]),
        ({"rivals": ANN}, [ANN, "stranger", "stranger"]),
        ({"advice_against": "expert"}, ["expert"] * 3),
        ({"rivals": "good"}, ["lookahead"] * 3),
    ],
)
def test_a_link_fills_the_seats(open_app, link, expected):
    app = open_app(tab="play", players=4, **link)
    assert seated(app) == expected
    assert not app.warning


def test_a_choice_goes_to_the_link_and_leaves_the_tournament_alone(open_app):
    app = opened(open_app())
    settle(app.selectbox(key="rival-0").select("patient").run())
    assert address(app) == {"rivals": "patient"}
    assert "shipped with Knock Lab" in words(app)


def test_a_change_to_one_number_of_a_rival_keeps_the_others(open_app):
    app = opened(open_app(tab="play", rivals="casual:-3,4,watch=2"))
    assert [box.label for box in app.number_input] == [
        "Extra boldness",
        "Slips in 100 moves",
        "Watches its rivals",
    ]
    assert address(app.number_input[1].set_value(9).run())["rivals"] == "casual:-3,9,watch=2"


def test_a_large_mix_fits_a_link_and_one_that_was_cut_short_is_refused(open_app):
    members = roster.find(PRESETS["scat"], "hasty").members
    spec = f"Ann={mix_of(members).spec}"
    app = opened(open_app(tab="play", players=3, rivals=spec))
    link = address(app.selectbox(key="rival-1").select("expert").run())
    assert len(link["rivals"]) < len(spec) / 3
    assert seated(open_app(**link)) == [spec, "expert"]
    assert "“rivals”" in open_app(**link | {"rivals": link["rivals"][:-40]}).warning[0].value


@pytest.mark.parametrize("member", ["{}.py:cautious", "{}.py", "{}.toml", "{}.npz", "card:{}.toml"])
def test_a_visitors_mix_names_no_file(tmp_path, member):
    (tmp_path / "trap.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    (tmp_path / "trap.toml").write_text("[mix]\nthreshold = 1")
    member, rules = member.format(tmp_path / "trap"), PRESETS["scat"]
    with pytest.raises(InputError):
        roster.find(rules, f"Ann=mix:{member}@1")
    with pytest.raises(InputError):
        roster.from_file(rules, f"[mix]\n{json.dumps(member)} = 1".encode())
    assert not (tmp_path / "ran").exists()


def test_a_card_file_takes_a_seat_under_its_name_and_is_saved_as_it_plays():
    rules, text = PRESETS["scat"], b'game = "scat"\nknock = [{ turn = "3+", score = "26+" }]'
    spec = named("Bo's rule", roster.from_file(rules, text).spec)
    assert plain_name(rules, roster.checked(rules, spec)) == "Bo's rule"
    assert roster.from_file(rules, roster.file_of(rules, spec).encode()).card == roster.find(rules, spec).card
    with pytest.raises(InputError, match="for scat"):
        roster.from_file(PRESETS["golf4"], text)


def test_the_rivals_enter_a_tournament_that_the_command_line_repeats(open_app, knocklab):
    app = open_app(rivals=ANN, strategies="random", count=200)
    for label in ("Add your rivals", "Run"):
        app.session_state["adding"] = True
        found = button(app.run(), label)
        app.session_state["adding"] = True
        found.click().run()
    assert "“Aunt Ann” comes first" in words(settle(app))
    again = json.loads(knocklab(*shlex.split(app.code[0].value)[1:], "--json").stdout)
    shown = app.session_state["jobs"]["tournament"].result.result
    assert [row["mean"] for row in again["standings"]] == list(shown.standings["mean"])


def test_the_advisor_goes_by_each_seat(open_app, knocklab):
    position = {"scat_hand": "AH KH 9C", "scat_top": "4S", "scat_turn": 4}
    app = settle(open_app(tab="advisor", players=3, rivals=f"{ANN} threshold:28", **position))
    assert "Aunt Ann and “Knock on 28” made those of your rivals" in words(app)
    again = json.loads(knocklab(*shlex.split(app.code[0].value)[1:], "--json").stdout)
    assert again["against"] == [ANN.partition("=")[2], "threshold:28"]
    assert (
        again["moves"]
        == json.loads(json.dumps(app.session_state["jobs"]["advice"].result.to_json()))["moves"]
    )


def test_another_game_sets_ones_own_players_aside_and_offers_to_undo(open_app):
    link = {"tab": "play", "players": "3", "rivals": f"hasty {ANN}"}
    app = open_app(**link)
    app.selectbox(key="setting-rules").select("golf4").run()
    assert address(app)["rivals"] == "hasty stranger"
    assert "Aunt Ann" in words(app)
    assert address(button(app, "Undo").click().run()) == link


def test_choose_load_and_save_on_a_phone(visit):
    def upload(name, contents):
        file = {"name": name, "mimeType": "text/plain", "buffer": contents}
        page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(file)

    page = visit("tab=play&players=3", width=390)
    page.get_by_role("button", name="Rivals").click()
    choose(page, "On your left", "Hasty player")
    page.wait_for_url("**rivals=hasty+stranger**")
    upload("bad.toml", b'[mix]\n"other.toml" = 1')
    expect(page.get_by_test_id("stAlert")).to_contain_text("bad.toml", timeout=PATIENCE)
    upload("*Bo* <b>.toml", b'game = "scat"\n[mix]\n"threshold:21" = 3\nrandom = 1')
    page.get_by_text("“*Bo* <b>” is now on your right.").wait_for()
    with page.expect_download() as started:
        page.get_by_role("link", name="Save “*Bo* <b>”").click()
    saved = roster.from_file(PRESETS["scat"], started.value.path().read_bytes())
    assert [(each.label, weight) for each, weight in saved.members] == [
        ("threshold:21", 0.75),
        ("random", 0.25),
    ]
    assert page.get_by_test_id("stPopoverBody").evaluate("panel => panel.scrollWidth <= panel.clientWidth")
    page.wait_for_url("**mix**")
    page.reload()
    page.get_by_text("You face a hasty player and *Bo* <b>.").wait_for()
