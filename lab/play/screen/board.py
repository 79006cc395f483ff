"""A round as one seat may see it. No card reaches a browser during a round except through here."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lab.play.screen.presenter import Sight, presenter, shape, slots_in_order
from lab.play.screen.words import sentence
from sim.core.cards import card_name
from sim.games.registry import game_of
from sim.play.log import HIDDEN, Log
from sim.play.round import Round
from sim.play.words import phrase, turns_in_words

_RECENT_MOVES = 24
_LOGGED_TURNS = 40


def board(played: Round, names: Sequence[str], sight: Sight) -> dict[str, Any]:
    """The cards, the legal moves and the story so far. `names` are by seat."""
    rules, log = played.rules, played.log
    game, look, public = game_of(rules), presenter(rules).look(rules), _for_onlookers(log)
    told = turns_in_words(public)
    last = {seat: sentence(words) for seat, words in told}
    # The log would do the remembering that such a game is about.
    forgetful = look.peek and not (sight.memory_aid or sight.all_open or played.over)
    logged = told[-(len(names) if forgetful else _LOGGED_TURNS) :]
    first = sight.seat or 0
    may_move = sight.may_move and sight.seat == played.seat
    return {
        "game": rules.game,
        "shape": shape(rules),
        "draws_to_hand": "discard" in game.verbs,
        "from_memory": bool(look.peek),
        "may_knock": "knock" in game.verbs,
        "may_end": look.may_end,
        "may_pass": look.may_pass,
        "seats": [
            _seat(played, seat, sight) | {"name": names[seat], "last": last.get(seat, "")}
            for seat in [*range(first, len(names)), *range(first)]
        ],
        "stock": played.stock_size,
        "top": next(map(_name, reversed(log.pile)), None),
        "held": _held(played, sight),
        "legal": played.legal_moves() if may_move else [],
        "moves": len(log.events),
        "recent": _recent(log, public, names, sight, 2 * len(names) if forgetful else _RECENT_MOVES),
        "log": [f"{names[seat]} {words}." for seat, words in logged],
    }


def _for_onlookers(log: Log) -> Log:
    """A card from the stock is not named until it is placed, even where it is sure to be shown."""
    public = replace(log, earlier=()).as_seen_by(None)
    events = (each._replace(card=HIDDEN) if each.verb == "stock" else each for each in public.events)
    return replace(public, events=tuple(events))


def _name(card: int) -> str | None:
    return None if card == HIDDEN else card_name(card)


def _held(played: Round, sight: Sight) -> dict[str, Any] | None:
    if played.phase != "swap":
        return None
    visible = played.taken or sight.all_open or sight.seat == played.seat
    return {"card": _name(played.log.events[-1].card) if visible else None, "taken": played.taken}


def _recent(log: Log, public: Log, names: Sequence[str], sight: Sight, count: int) -> list[dict[str, Any]]:
    """The last moves singly, for the page to animate and announce."""
    recent, knocked, columns = [], log.knocked, shape(log.rules)["columns"]
    for index, event in list(enumerate(public.events))[-count:]:
        place = log.events[index].slot
        if event.verb == "discard" and place is not None:
            in_view = event.seat == sight.seat or sight.all_open
            place = slots_in_order(log, event.seat, index).index(place) if in_view else None
        recent.append(
            {
                "number": index + 1,
                "seat": event.seat,
                "action": event.verb,
                "position": place,
                "cleared": [
                    {"position": row * columns + (place or 0) % columns, "card": card_name(card)}
                    for row, card in enumerate(event.cleared)
                ],
                "text": f"{names[event.seat]} {phrase(event, knocked=knocked).past}.",
            }
        )
    return recent


def _seat(played: Round, seat: int, sight: Sight) -> dict[str, Any]:
    return {
        "seat": seat,
        "player": seat,
        "near": seat == sight.seat,
        "own": seat == sight.seat and sight.may_move and not played.over,
        "to_move": not played.over and seat == played.seat,
        "ended": seat == played.knocker and game_of(played.rules).end_past.capitalize(),
        "score": None,
    } | presenter(played.rules).hand(played.rules, played, seat, sight)


def prompt(played: Round, names: Sequence[str], sight: Sight) -> str:
    """What the one who is looking should do now."""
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
    may_flip = any(move.verb == "flip" for move in legal)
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
