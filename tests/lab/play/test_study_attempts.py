import pytest

from lab.studies import shipped_studies
from tests.lab.play.pages import Page, cards_in


def attempt(club, number):
    return Page(club).do("study", study=number)


def win_turn(page):
    """Play the solver's turn without spending a hint, and let the computer answer."""
    table = page.truth
    while page.board["legal"]:
        page.play(table.study.hint(table.attempt).move)
    return page.do("advance")


def spoil(page):
    """Play on until no winning plan is left, with the player to move."""
    table = page.truth
    for draw in ("stock", "take"):
        drawn = table.attempt.copy()
        drawn.play(draw)
        if table.study.hint(drawn) is None:
            return page.play(draw)
    raise AssertionError("Both draws win here.")


@pytest.mark.parametrize("number", [1, 5, 10])
def test_a_study_is_solved_in_its_budget(club, number):
    page, budget = attempt(club, number), shipped_studies()[number - 1].budget
    while not page.table["showdown"]:
        assert not page.table["study"]["solved"]
        win_turn(page)
    assert page.table["study"]["solved"]
    assert page.table["study"]["score"] == [budget, 0, 0]
    assert page.table["study"]["following"] == (number + 1 if number < 10 else None)


def test_both_hands_and_the_whole_stock_are_in_view_next_card_first(club):
    page = attempt(club, 3)
    stock = page.board["open_stock"]
    assert len(stock) == page.board["stock"]
    assert all(card["card"] for seat in page.board["seats"] for card in seat["cards"])
    assert len(cards_in(page.board)) >= len(stock) + 7
    assert page.play("stock").board["seats"][0]["cards"][3]["card"] == stock[0]


def test_there_are_two_hints_and_undo_gives_none_back(club):
    page = attempt(club, 10)
    for left in (1, 0):
        assert page.do("hint").do("hint").table["study"]["hints_left"] == left
        while page.table["hint"]:
            page.play(page.table["hint"]["move"])
        page.do("advance")
    assert page.send("hint") == "You have used both hints of this attempt."
    assert page.do("undo").table["study"]["score"] == [1, 2, 1]
    assert page.do("restart").table["study"]["score"] == [0, 0, 0]


def test_a_hint_with_no_winning_plan_suggests_undo_and_is_free(club):
    page = spoil(attempt(club, 10)).do("hint")
    assert "Undo" in page.table["hint"]["text"]
    assert (page.table["hint"]["move"], page.table["study"]["hints_left"]) == (None, 2)
    assert page.do("undo").table["hint"] is None


def test_undo_returns_to_the_start_of_the_players_turn(club):
    page = attempt(club, 10)
    opening = page.board
    assert page.send("undo") == "There is nothing to undo."
    second_turn = win_turn(page).board
    assert page.play("stock").do("undo").board == second_turn
    assert win_turn(page).do("undo").board == second_turn
    assert page.do("undo").board == opening


def test_a_failed_attempt_takes_no_more_moves_but_can_be_undone(club):
    page = attempt(club, 10).play("knock").do("advance")
    assert page.table["study"]["failed"]
    assert page.send("move", move="stock") == "This attempt is over."
    assert not page.do("undo").table["study"]["failed"]


def test_an_attempt_resumes_with_its_hints_spent(new_club):
    page = attempt(new_club(), 10).do("hint")
    page.play(page.table["hint"]["move"])
    again = Page(new_club(), token=page.token, table=page.screen["at"])
    assert again.table == page.table
    assert again.table["study"]["hints_left"] == 1


def test_a_new_study_has_the_length_asked_for(club, monkeypatch):
    monkeypatch.setattr("lab.play.server.visit.secret_seed", lambda: 3)
    page = Page(club).do("generate", turns=2).wait()
    assert (page.table["study"]["number"], page.table["study"]["budget"]) == (None, 2)
    assert win_turn(win_turn(page)).table["study"]["solved"]
