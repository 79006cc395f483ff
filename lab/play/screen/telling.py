"""Moves told in words. They name only cards that everyone saw, unless all are open."""

from collections.abc import Sequence
from itertools import groupby

from lab.play.history import Deed, History
from lab.play.screen.words import card_words, listed
from sim.games.registry import game_of


def _briefly(deed: Deed, history: History) -> str:
    match deed.action:
        case "stock":
            return "drew from the reshuffled stock" if deed.reshuffled else "drew from the stock"
        case "take":
            return f"took {card_words(deed.card)}"
        case "discard" | "toss":
            return f"discarded {card_words(deed.thrown)}"
        case "swap":
            return f"swapped out {card_words(deed.thrown)} (card {(deed.position or 0) + 1})"
        case "flip":
            return f"turned up {card_words(deed.card)}"
        case "pass":
            return "turned up nothing"
        case "knock":
            return "knocked"
    return "kept the hand" if "knock" in history.round.moves else "ended the round"


def in_full(deed: Deed, history: History, *, all_open: bool = False) -> str:
    """One move, without the player's name: "swapped out the 9♦ (card 2) for the 4♠"."""
    words = _briefly(deed, history)
    if deed.action == "swap" and (all_open or game_of(history.round.rules).face_up):
        return f"{words} for {card_words(deed.card)}"
    return words.replace("drew", f"drew {card_words(deed.card)}") if all_open else words


def _turn(deeds: Sequence[Deed], history: History) -> str:
    if all(deed.action == "flip" for deed in deeds):
        return f"turned up {listed([card_words(deed.card) for deed in deeds])}"
    return listed([_briefly(deed, history) for deed in deeds])


def turns(history: History) -> list[tuple[int, str]]:
    """The seat and the telling of each turn so far: "took the 4♠ and discarded the 2♣"."""
    runs = groupby(history.deeds, key=lambda deed: deed.seat)
    return [(seat, _turn(list(run), history)) for seat, run in runs]
