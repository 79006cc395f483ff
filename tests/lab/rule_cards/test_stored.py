"""What release 0.1.0 stored of its cards still opens. It wrote these fixtures, and the digests."""

import hashlib
import json
import shutil
from pathlib import Path

import lab
from lab.rule_cards.files import stored_cards
from lab.rule_cards.finding import card_rivals, read_card

FIXTURES = Path(__file__).parents[2] / "fixtures"
RELEASED = FIXTURES / "rule-cards-format-2.json"
DIGESTS = {
    ("golf4", 3): "6a113847ecf5",
    ("golf6", 2): "6fb128da4615",
    ("golf6-classic", 6): "5077d3972550",
    ("golf6-flip", 2): "4c9b62ff1c09",
    ("scat", 2): "049df7e8bb86",
    ("scat", 6): "3b93b643e2a5",
}


def digest(card):
    entrants = [card.strategy, *["threshold"] * (card.players - 1)]
    arrays = lab.tournament(
        card.rule_set, entrants, players=card.players, matches=600, seed=3
    ).tally.to_arrays()
    return hashlib.sha256(
        b"".join(arrays[name].astype("<i8").tobytes() for name in ("sums", "scores"))
    ).hexdigest()[:12]


def test_the_cards_of_format_2_play_the_same_matches():
    assert {(card.rule_set.preset, card.players): digest(card) for card in stored_cards(RELEASED)} == DIGESTS


def test_an_entry_can_be_tried_by_its_file_or_by_its_numbers():
    entries = json.loads(RELEASED.read_text())["tables"]
    for entry, card in zip(entries, stored_cards(RELEASED), strict=True):
        rivals = card_rivals(card.rule_set, card.players, "stranger")
        for spec in (RELEASED, "card:" + ",".join(map(str, entry["arguments"]))):
            assert read_card(card.rule_set, rivals, spec) == card.words.card


def test_storing_keeps_all_that_a_released_file_held(knocklab, tmp_path):
    for name in ("rule-cards-format-1.json", RELEASED.name):
        path, released = shutil.copy(FIXTURES / name, tmp_path), json.loads((FIXTURES / name).read_text())
        for players in (2, 3, 2):
            assert knocklab("card", "scat", "--players", players, "--store", path).exit_code == 0
        stored, before = json.loads(Path(path).read_text()), released.get("tables", [])
        assert (stored["format"], stored["cards"], len(stored["tables"])) == (
            3,
            released["cards"],
            len(before) + 2,
        )
        assert all(any(entry.items() <= kept.items() for kept in stored["tables"]) for entry in before)
        assert lab.rule_card("scat", 3) in stored_cards(path)


def test_a_run_of_numbered_cards_opens(tmp_path):
    run = lab.open_run(FIXTURES / "stored-run-of-numbered-cards")
    assert sorted(label.count(",") for label in run.standings["strategy"]) == [0, 7, 20]
    lab.write_report(FIXTURES / "stored-run-of-numbered-cards", tmp_path / "report.html")
    assert "card:21,21,26" in (tmp_path / "report.html").read_text(encoding="utf-8")
