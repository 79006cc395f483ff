"""The card table in Chromium."""

import json

import pytest
from playwright.sync_api import expect

from lab.studies import shipped_studies
from sim.play import records
from tests.lab.dashboard.play.players import Person, meet
from tests.lab.dashboard.serving import running
from tests.lab.play.pages import cards_in

STORED = "knock-lab.1."
COMPILING_MILLISECONDS = 300_000
DAMAGED_STORAGE = (
    f"for (const name of ['token', 'table', 'scores', 'sound']) localStorage['{STORED}' + name] = '[{{'"
)
NO_STORAGE = f"""Storage.prototype.setItem = Storage.prototype.getItem = (key) => {{
  if (key.startsWith("{STORED}")) throw new Error("denied");
  return null;
}}"""
OWN_STRATEGY = """
import sim

@sim.plays("golf")
def shaky(view):
    return {move}
"""


def my_turn(person):
    """Escape waits for the player's turn like any key, so it hurries the computer and does nothing else."""
    return not person.press("Escape").shows(".showdown")


def test_a_whole_scat_match_by_mouse(person):
    person.start("scat")
    drawn = person.click("Draw stock").hand()
    assert len(drawn) == 4
    card, discard = person.find("pick:1"), person.button("Discard card")
    for clear in (card, person.button("Cancel choice")):
        card.click()
        expect(card).to_have_attribute("aria-pressed", "true")
        clear.click()
        expect(discard).to_be_disabled()
        assert person.hand() == drawn
    card.click()
    assert person.click("Discard card").hand() == [drawn[0], *drawn[2:]]
    while not person.shows(".showdown .match"):
        if not my_turn(person):
            if not person.shows(".showdown .match"):
                person.click("Next round")
        elif person.button("Knock").is_enabled():
            person.click("Knock")
        else:
            person.click("Draw stock").find("pick:3").click()
            person.click("Discard card")
    table = person.truth()
    expect(person.find("showdown")).to_contain_text(f"{table.names[table.match.winners[0]]} won the match!")

    with person.page.expect_download() as download:
        person.click("Download round")
    record = json.loads(download.value.path().read_text())
    assert records.replay(record).result() == table.match.round.result()
    person.click("Menu").find("record-file").set_input_files(download.value.path())
    expect(person.root.get_by_role("heading", name="Scat replay")).to_be_visible()
    assert not person.click("Deal").shows(".showdown")


def assert_scorecard_is_true(person, rounds=9):
    game = person.truth().match
    assert (game.over, len(game.rounds)) == (True, rounds)
    totals = person.root.locator(".scorecard tfoot td").all_inner_texts()
    assert [int(total.replace("−", "-")) for total in totals] == game.standing_after
    expect(person.find("showdown")).to_contain_text("the match!")


@pytest.mark.exhaustive
def test_a_whole_four_card_match_by_touch_on_a_phone(new_person):
    person = new_person(width=390, height=800, has_touch=True, is_mobile=True).start("golf4")

    def tap(target):
        target.tap()
        return person.settle()

    assert [card == "back" for card in person.hand()] == [True, True, False, False]
    tap(person.button("Hide them and play"))
    tap(person.find("stock"))
    assert tap(person.find("pick:0")).hand() == ["back"] * 4
    remembered = tap(person.root.get_by_role("switch", name="Memory aid")).hand()
    hand = person.truth().match.round.hands[0]
    assert remembered == [hand[0], "back", *hand[2:]]
    assert person.root.evaluate("root => root.scrollWidth <= root.clientWidth")
    while not person.shows(".showdown .match"):
        if person.shows("[data-do=proceed]"):
            tap(person.find("proceed:"))
        elif not my_turn(person):
            continue
        elif person.button("Knock").is_enabled():
            tap(person.button("Knock"))
        else:
            tap(person.find("stock"))
            tap(person.find("pile"))
    assert_scorecard_is_true(person)


def test_a_whole_six_card_match_typed_far_ahead(person):
    person.start("golf6", rounds=4)
    script = ["flip 1", "flip 2", "stock", "swap 3", "stock", "swap 4", "stock", "swap 5", "stock", "swap 6"]
    for number in range(4):
        person.press(*"n" * bool(number), *"12s3s4s5s6")
    assert_scorecard_is_true(person, rounds=4)
    for seats, played in person.truth().match.rounds:
        seat = seats.index(0)
        made = [move for mover, move in zip(played.movers, played.moves, strict=True) if mover == seat]
        # The computer needs four turns to go out, so it can cut short only the last.
        assert made in (script, script[:-2])


def test_studies_are_solved_by_keyboard_alone_and_the_score_is_kept(person):
    def tab_to(label):
        for _ in range(60):
            if person.button(label).evaluate("button => button.matches(':focus')"):
                return person.press("Enter")
            person.page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {label}")

    def solve(study):
        while not person.shows(".showdown"):
            move = study.hint(person.truth().attempt).move
            if move.startswith("discard"):
                person.press(*["ArrowRight"] * (person.hand().index(move.split()[1]) + 1), "Space", "p")
            else:
                person.press({"take": "d"}.get(move, move[0]))
            my_turn(person)

    first, second = shipped_studies()[:2]
    person.open()
    tab_to("Scat studies")
    expect(person.find("study:2")).to_be_disabled()
    tab_to(first.title)
    opening = person.hand()
    assert person.press("s", "u", "d", "Control+z").hand() == opening
    assert "There is no hint" in person.press("g").root.locator(".notice").inner_text()
    person.press("h", "g")
    my_turn(person)
    solve(first)
    expect(person.find("showdown")).to_contain_text("Solved!")
    expect(person.press("Enter").root.get_by_role("heading", name=second.title)).to_be_visible()
    solve(second)

    person.page.reload()
    person.settle().click("Studies")
    expect(person.find("study:1")).to_contain_text("Best: 1 turn, 1 hint, 2 undos")
    expect(person.find("study:3")).to_be_enabled()
    expect(person.find("study:4")).to_be_disabled()


def test_two_browsers_share_a_room_and_neither_is_sent_the_others_cards(new_person):
    ann, bo, markup = new_person(), new_person(), "<img src=x id=pwn>"
    link = meet(ann, bo, "rules=golf4&jokers=0", ("Ann", markup))
    assert ann.page.evaluate(f"localStorage['{STORED}token']").strip('"') not in link
    expect(ann.root.locator(".across .name")).to_have_text(markup)
    assert not ann.shows("img")
    dealt = ann.truth().match.round.hands
    assert [ann.hand()[2:], bo.hand()[2:]] == [hand[2:] for hand in dealt]

    expect(bo.press("s").root.locator(".notice")).to_have_text("It is not your turn.")
    ann.press("s", "1")
    expect(bo.root.locator(".across .last")).to_contain_text("Drew from the stock and swapped out")
    bo.page.reload()
    assert bo.settle().hand() == ["back"] * 4
    bo.press("s", "2")
    expect(ann.button("Knock")).to_be_enabled()

    game = ann.truth().match
    first_top, *drawn = game.round.cards[8:]
    public = {first_top, dealt[0][0], dealt[1][1]}
    for seat, person in enumerate((ann, bo)):
        assert set().union(*map(cards_in, person.sent_screens())) == public | {*dealt[seat][2:], drawn[seat]}
        assert str(game.to_json()["seed"]).encode() not in b"".join(person.frames)

    ann.press("k")
    expect(bo.root.locator(".prompt")).to_contain_text("last turn")
    bo.press("s", "p", "n")
    ann.click("Next round")
    expect(bo.root.locator(".title")).to_contain_text("Round 2")


def test_friends_pass_one_device_whose_storage_is_damaged(person):
    person.page.add_init_script(DAMAGED_STORAGE)
    person.open("rules=golf4").click("Friends on this device").find("friend-1").fill("Sid")
    person.read().click("Start match")
    assert not person.shows(".hand")
    person.click("I am Player 1").press("s", "p")
    expect(person.find("curtain")).to_contain_text("Pass the device to Sid")
    assert person.press("Enter").hand()[2:] == person.truth().match.round.hands[1][2:]


def test_dialogs_hints_and_the_review_in_a_browser_without_storage(person):
    person.page.add_init_script(NO_STORAGE)
    dealt = person.start("golf4").deal_again().hand()
    # Enter is for the game, not for the button that the mouse last pressed.
    assert person.press("Enter").hand() == ["back"] * 4
    assert person.click("Restart").click("Yes, restart").hand() == dealt
    for name, text in (("Help", "Follow the hint"), ("Scoring", "Four of one rank")):
        expect(person.click(name).root.get_by_role("dialog")).to_contain_text(text)
        assert person.press("s", "Escape").hand() == dealt
    person.press("s").click("Restart").click("Keep playing")
    assert person.truth().match.round.moves == ["stock"]
    # What a screen reader is told.
    expect(person.root.locator("[role=log]")).to_contain_text("You drew from the stock. You hold the")
    assert person.page.evaluate("window.knockLabAudio instanceof AudioContext")

    person.page.set_default_timeout(COMPILING_MILLISECONDS)
    assert len(person.press("h", "g").truth().match.round.moves) >= 2
    person.press("k", "s", "p", "Escape").click("Review")
    expect(person.root.locator(".decisions li").nth(2)).to_be_visible(timeout=COMPILING_MILLISECONDS)


def test_a_table_that_fails_to_load_offers_retry(person):
    person.page.add_init_script(
        "const create = document.createElement; window.broken = true;"
        "document.createElement = function (tag) {"
        " if (window.broken && tag === 'dialog') throw new Error('no dialogs');"
        " return create.call(this, tag); }"
    )
    person.page.goto(f"{person.server.url}/?tab=play")
    expect(person.page.get_by_text("The table did not load.")).to_be_visible(timeout=60_000)
    person.page.evaluate("window.broken = false")
    person.page.get_by_role("button", name="Retry").click()
    expect(person.settle().find("start:scat")).to_be_visible()


def test_a_match_outlives_a_failing_strategy_a_killed_server_a_reload_and_another_tab(new_page, tmp_path):
    strategy = tmp_path / "mine.py"
    strategy.write_text(OWN_STRATEGY.format(move="sim.KNOCK"))  # Not a move in Six-card Golf.
    with running(tmp_path, "--strategies", strategy) as server:
        person = Person(new_page(reduced_motion="reduce"), server).open("rules=golf6")
        person.root.get_by_label("Another strategy").select_option("mine.py:shaky")
        person.click("Play Six-card Golf").press("1").root.get_by_role("switch", name="Sound").click()
        server.kill()
        person.page.keyboard.press("2")
        server.start()
        hand = person.settle().hand()
        assert [card != "back" for card in hand] == [True, True, False, False, False, False]

        expect(person.press("s", "p", "Escape").find("problem")).to_contain_text("could not move")
        strategy.write_text(OWN_STRATEGY.format(move="sim.STOCK"))
        expect(person.click("Retry").press("Escape").button("Draw stock")).to_be_enabled()

        moves = person.truth().match.round.moves
        person.page.reload()
        assert person.settle().hand() == hand
        expect(person.root.get_by_role("switch", name="Sound")).not_to_be_checked()
        person.page.get_by_role("tab", name="Tournament").click()
        person.root.wait_for(state="detached")
        person.page.keyboard.press("s")
        person.page.get_by_role("tab", name="Play").click()
        assert person.settle().truth().match.round.moves == moves
