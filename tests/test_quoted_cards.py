"""The manual quotes the shipped cards word for word, and the README's finding is true."""

import re

import pytest

import lab
from tests.test_docs import ROOT, read

README, FINDINGS = read(ROOT / "README.md"), read(ROOT / "docs" / "findings.md")
MATCHES = 4000


def table_under(heading, page):
    """The rows of the table whose header has these words."""
    lines = re.search(rf"^\|[^\n]*{heading}.*\n.*\n((?:\|.*\n)+)", page, re.MULTILINE)[1].splitlines()
    return [line.strip("| ").split(" | ") for line in lines]


def test_the_findings_quote_all_of_the_card():
    """`tests/lab/rule_cards/test_words.py` holds that the strategy plays these words and nothing else."""
    card = lab.rule_card("scat")
    assert table_under("Knock with", FINDINGS) == [[turns, *cells] for turns, cells in card.bars.items()]
    assert re.findall(r"^\d\. (.*)", FINDINGS.replace("\n   ", " "), re.MULTILINE) == card.rules


def share_against(rival):
    entrants = [lab.rule_card("scat").strategy, rival]
    standings = lab.tournament("scat", entrants, matches=MATCHES, seed=7).standings
    return standings.set_index("strategy").loc[entrants[0]]


def test_the_readmes_rule_beats_every_fixed_threshold():
    assert [limit for limit in range(32) if share_against(f"threshold:{limit}").win_low <= 0.5] == []


def test_the_readmes_rule_wins_as_often_as_it_says():
    said = re.search(r"wins (\d+) matches in 100 against a stranger", " ".join(README.split()))
    assert int(said[1]) == round(100 * lab.rule_card("scat").match_share)
    assert share_against("stranger").win_rate == pytest.approx(int(said[1]) / 100, abs=0.025)


def cell(card, turn):
    rows = [(int(re.search(r"\d+|$", turns)[0] or 1), cells[0]) for turns, cells in card.bars.items()]
    return [cell for first, cell in rows if first <= turn][-1]


def test_the_readme_quotes_the_cards_scores():
    early, late = re.search(
        r"with (\d+) or more on your first two.*fifth turn wait for (\d+)", README
    ).groups()
    quoted = [cell(lab.rule_card("scat"), turn) for turn in (1, 2, 5, 8)]
    assert quoted == [f"{score} or more" for score in (early, early, late, late)]


def test_the_findings_quote_the_cards_for_larger_tables():
    cards = [lab.rule_card("scat", players) for players in (4, 6)]
    quoted = [row[1:] for row in table_under("4 players", FINDINGS)]
    assert quoted == [[cell(card, turn) for card in cards] for turn in range(1, 8)]


def test_the_findings_quote_the_cards_for_larger_layouts():
    card = lab.rule_card("golf12")
    quoted = [tuple(row) for row in table_under("Your lead", FINDINGS)]
    assert quoted == list(zip(card.steps, card.bars["Any turn"], strict=True))
    said = re.search(r"these cards win (.*?)\. Each figure", " ".join(FINDINGS.split()))[1]
    cards = [lab.rule_card(f"golf{size}", players) for players in (2, 4) for size in (8, 9, 12)]
    shares = [int(share) for share in re.findall(r"\b\d\d\b", said)]
    assert shares == pytest.approx([100 * card.match_share for card in cards], abs=1)
