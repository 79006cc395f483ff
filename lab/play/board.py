"""A round as one seat may see it. No card reaches a browser during a round except through here."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from lab.play import telling
from lab.play.history import History
from lab.play.scoring import best_suit, card_marks
from lab.play.words import card_words, sentence
from sim.games.scat.rules import ScatRules

NEAR_SLOTS = (2, 3)
_RECENT_STEPS = 24
_LOGGED_TURNS = 40


@dataclass(frozen=True)
class Sight:
    """Who is looking. With no `seat` they see what a bystander would.

    `peeking` and `memory_aid` matter in Four-card Golf; `open_table` is for studies and replays.
    """

    seat: int | None
    may_move: bool = False
    peeking: bool = False
    memory_aid: bool = False
    open_table: bool = False


def board(history: History, names: Sequence[str], sight: Sight) -> dict[str, Any]:
    """The cards, the legal moves and the story so far. `names` are by seat."""
    played, rules = history.round, history.round.rules
    told = telling.turns(history.steps)
    last = {seat: sentence(words) for seat, words in told}
    # The log would do the remembering that Four-card Golf is about.
    forgetful = rules.game == "golf4" and not (sight.memory_aid or sight.open_table or played.over)
    logged = told[-(len(names) if forgetful else _LOGGED_TURNS) :]
    first = sight.seat or 0
    return {
        "game": rules.game,
        "seats": [
            _seat(history, seat, sight) | {"name": names[seat], "last": last.get(seat, "")}
            for seat in [*range(first, len(names)), *range(first)]
        ],
        "stock": played.stock_size,
        "top": played.top,
        "held": _held(history, sight),
        "legal": played.legal_moves()
        if sight.may_move and sight.seat == played.seat and not played.over
        else [],
        "may_end": isinstance(rules, ScatRules) and rules.empty_stock == "showdown",
        "moves": len(history.steps),
        "recent": _recent(history, names, sight, 2 * len(names) if forgetful else _RECENT_STEPS),
        "log": [f"{names[seat]} {words}." for seat, words in logged],
    }


def _held(history: History, sight: Sight) -> dict[str, Any] | None:
    played = history.round
    if played.drawn is None or played.rules.game == "scat":
        return None
    visible = played.taken or sight.open_table or sight.seat == played.seat
    return {"card": played.drawn if visible else None, "taken": played.taken}


def _recent(history: History, names: Sequence[str], sight: Sight, count: int) -> list[dict[str, Any]]:
    """The last moves singly, for the page to animate and announce."""
    recent = []
    for number, step in list(enumerate(history.steps, 1))[-count:]:
        secret_place = step.action == "discard" and step.seat != sight.seat and not sight.open_table
        words = telling.tell([step], history.steps)
        if step.action == "swap" and history.round.rules.game == "golf6":
            words += f" for {card_words(step.card)}"
        recent.append(
            {
                "number": number,
                "seat": step.seat,
                "action": step.action,
                "position": None if secret_place else step.position,
                "text": f"{names[step.seat]} {words}.",
            }
        )
    return recent


def _seat(history: History, seat: int, sight: Sight) -> dict[str, Any]:
    played, rules, hand = history.round, history.round.rules, history.hands[seat]
    cards = _scat_cards(history, seat, sight) if rules.game == "scat" else _golf_cards(history, seat, sight)
    total: float | None = None
    suit = None
    if isinstance(rules, ScatRules) and all(card["card"] for card in cards):
        # With four cards in hand, the best that a legal discard can leave.
        kept = [
            three for three in combinations(hand, 3) if len(hand) == 3 or not played.taken or hand[3] in three
        ]
        total, suit = max((best_suit(rules, three) for three in kept), key=lambda found: found[0])
    if played.over:
        total = played.result()["scores"][seat]
        cards = [{"card": card} | marks for card, marks in zip(hand, card_marks(rules, hand), strict=True)]
    return {
        "seat": seat,
        "player": seat,
        "near": seat == sight.seat,
        "own": seat == sight.seat and sight.may_move and not played.over,
        "to_move": not played.over and seat == played.seat,
        "knocked": seat == played.knocker,
        "cards": cards,
        "score": total,
        "suit": suit,
    }


def _scat_cards(history: History, seat: int, sight: Sight) -> list[dict[str, Any]]:
    played = history.round
    visible = sight.open_table or played.over or seat == sight.seat
    cards: list[dict[str, Any]] = [{"card": card if visible else None} for card in history.hands[seat]]
    if len(cards) > played.rules.hand_size:
        cards[-1] |= {"card": played.drawn, "taken": True} if played.taken else {"drawn": visible}
    return cards


def _golf_cards(history: History, seat: int, sight: Sight) -> list[dict[str, Any]]:
    played, hand = history.round, history.hands[seat]
    known = {slot for slot, seen in enumerate(played.known[seat]) if seen}
    face_up: set[int] = set()
    remembered: set[int] = set()
    if played.rules.game == "golf6":
        face_up = known
    elif sight.open_table:
        remembered = known
    elif seat == sight.seat:
        face_up = set(NEAR_SLOTS) if sight.peeking else set()
        remembered = known - face_up if sight.memory_aid else set()
    elif sight.memory_aid:
        remembered = {slot for slot, shown in enumerate(played.shown[seat]) if shown}
    return [
        {"card": card, "remembered": slot in remembered} if slot in face_up | remembered else {"card": None}
        for slot, card in enumerate(hand)
    ]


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
        return "Pick a face-down card to turn up."
    if played.phase == "swap":
        return "Pick the card to replace" + (", or discard the one you drew." if "toss" in legal else ".")
    if played.knocker is not None:
        deed = "went out" if played.rules.game == "golf6" else "knocked"
        keep = " End round keeps your hand." if "end" in legal else ""
        return f"{names[played.knocker]} {deed}: this is your last turn.{keep}"
    if "end" in legal:
        return (
            "The stock is empty: take the discard"
            + (", knock" if "knock" in legal else "")
            + " or end the round."
        )
    return "Your turn: draw a card" + (" or knock." if "knock" in legal else ".")
