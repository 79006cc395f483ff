"""A position that is put to a player on the card table, in a review or in the drill."""

from collections.abc import Sequence
from typing import Any

from lab.play.screen.board import board
from lab.play.screen.guide import guide
from lab.play.screen.presenter import Sight
from lab.play.screen.words import figure, named_card
from sim.core.amounts import listed
from sim.games.registry import game_of
from sim.play.notation import NO_CARD_LEFT
from sim.play.round import Round


def puzzle_screen(position: Round, names: Sequence[str], *, answered: bool) -> dict[str, Any]:
    """The player did not follow this round just now, so the table remembers for them what they had seen."""
    shown = board(position, names, Sight(position.seat, may_move=not answered, memory_aid=True))
    return {
        "board": shown,
        "guide": guide(position.rules),
        "showdown": None,
        "computer_pause": None,
        "rivals_told": _rivals_in_words(shown),
    }


def _rivals_in_words(shown: dict[str, Any]) -> str:
    """For a screen reader, which has not been told the moves that led here."""
    no_face = None, NO_CARD_LEFT
    held = {
        seat["name"]: [named_card(each["card"]) for each in seat["cards"] if each["card"] not in no_face]
        for seat in shown["seats"][1:]
    }
    return " ".join(f"{name} holds {listed(cards)}." for name, cards in held.items() if cards)


def standing_in_words(position: Round, names: Sequence[str]) -> str:
    standing = zip(names, position.standing or (), strict=True)
    words = game_of(position.rules).standing_name.capitalize() + ": "
    words += ", ".join(f"{name} ({figure(number)})" for name, number in standing) + "."
    if position.rules.target:
        return f"{words} The match ends at {position.rules.target}."
    if not position.rules.set_rounds:
        return words
    left = position.rounds_left
    return f"{words} Rounds after this one: {left}." if left else f"{words} This is the last round."
