"""A round as one seat may see it. No card reaches a browser during a round except through here."""

from collections.abc import Sequence
from typing import Any

from lab.play.history import History
from lab.play.screen import telling
from lab.play.screen.presenter import Sight, presenter
from lab.play.screen.words import sentence
from sim.games.registry import game_of

_RECENT_DEEDS = 24
_LOGGED_TURNS = 40


def board(history: History, names: Sequence[str], sight: Sight) -> dict[str, Any]:
    """The cards, the legal moves and the story so far. `names` are by seat."""
    played, rules = history.round, history.round.rules
    game, look, told = game_of(rules), presenter(rules).look(rules), telling.turns(history)
    last = {seat: sentence(words) for seat, words in told}
    # The log would do the remembering that such a game is about.
    forgetful = look.peek and not (sight.memory_aid or sight.all_open or played.over)
    logged = told[-(len(names) if forgetful else _LOGGED_TURNS) :]
    first = sight.seat or 0
    may_move = sight.may_move and sight.seat == played.seat
    return {
        "game": rules.game,
        "columns": look.columns,
        "draws_to_hand": "discard" in game.verbs,
        "from_memory": bool(look.peek),
        "may_knock": "knock" in game.verbs,
        "may_end": look.may_end,
        "may_pass": look.may_pass,
        "seats": [
            _seat(history, seat, sight) | {"name": names[seat], "last": last.get(seat, "")}
            for seat in [*range(first, len(names)), *range(first)]
        ],
        "stock": played.stock_size,
        "top": played.top,
        "held": _held(history, sight),
        "legal": played.legal_moves() if may_move else [],
        "moves": len(history.deeds),
        "recent": _recent(history, names, sight, 2 * len(names) if forgetful else _RECENT_DEEDS),
        "log": [f"{names[seat]} {words}." for seat, words in logged],
    }


def _held(history: History, sight: Sight) -> dict[str, Any] | None:
    played = history.round
    if played.phase != "swap":
        return None
    visible = played.taken or sight.all_open or sight.seat == played.seat
    return {"card": played.drawn if visible else None, "taken": played.taken}


def _recent(history: History, names: Sequence[str], sight: Sight, count: int) -> list[dict[str, Any]]:
    """The last moves singly, for the page to animate and announce."""
    recent = []
    for number, deed in list(enumerate(history.deeds, 1))[-count:]:
        secret_place = deed.action == "discard" and deed.seat != sight.seat and not sight.all_open
        recent.append(
            {
                "number": number,
                "seat": deed.seat,
                "action": deed.action,
                "position": None if secret_place else deed.position,
                "text": f"{names[deed.seat]} {telling.in_full(deed, history)}.",
            }
        )
    return recent


def _seat(history: History, seat: int, sight: Sight) -> dict[str, Any]:
    played = history.round
    return {
        "seat": seat,
        "player": seat,
        "near": seat == sight.seat,
        "own": seat == sight.seat and sight.may_move and not played.over,
        "to_move": not played.over and seat == played.seat,
        "ended": seat == played.knocker and game_of(played.rules).end_past.capitalize(),
        "score": None,
    } | presenter(played.rules).hand(played.rules, history, seat, sight)


def prompt(history: History, names: Sequence[str], sight: Sight) -> str:
    """What the one who is looking should do now."""
    played = history.round
    if played.over:
        return ""
    if sight.peeking:
        return "Remember your two near cards. You see them only once."
    if sight.seat != played.seat:
        return f"Waiting for {names[played.seat]}…"
    legal = played.legal_moves()
    if played.phase == "discard":
        return "Select a card, then discard it."
    if played.phase == "flip":
        return "Pick a face-down card to turn up" + (", or pass." if "pass" in legal else ".")
    if played.phase == "swap":
        return "Pick the card to replace" + (", or discard the one you drew." if "toss" in legal else ".")
    may_flip = any(move.startswith("flip") for move in legal)
    if played.knocker is not None:
        keep = " End round keeps your hand." if "end" in legal else ""
        keep += " Draw, or pick a face-down card to turn up." if may_flip else ""
        return f"{names[played.knocker]} {game_of(played.rules).end_past}: this is your last turn.{keep}"
    if "end" in legal:
        return (
            "The stock is empty: take the discard"
            + (", knock" if "knock" in legal else "")
            + " or end the round."
        )
    if may_flip:
        return "Your turn: draw a card, or pick a face-down card to turn up."
    return "Your turn: draw a card" + (" or knock." if "knock" in legal else ".")
