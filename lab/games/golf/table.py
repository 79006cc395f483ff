"""Four-card and Six-card Golf at the card table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

from lab.games.golf.scoring_words import how_to_score as how_to_score
from lab.play.screen.presenter import Look, Sight
from lab.play.screen.words import figure, named_card
from sim.core.amounts import counted, listed
from sim.core.cards import parse_card
from sim.games.golf.rules import GolfRules
from sim.games.golf.scoring import slot_points, wide_change
from sim.games.registry import game_of
from sim.play.match import MatchSoFar
from sim.play.notation import UNSEEN
from sim.play.round import Round, score

_FOUR_CARDS = Look(
    "Four cards face down. Remember them, and score low.",
    [None, None, "KS", "JK"],
    ["9C 9D KS 4H", "9C 4H KS 9D", "7C 7D 7H 2S", "5C 5D 5H 5S"],
    columns=2,
    close_call=(0.3, 3),
    peek=(2, 3),
)
_SIX_CARDS = Look(
    "Pair your columns and score low before anyone goes out.",
    ["7D", None, "KC", "7S", "AH", None],
    ["7D KC QH 7S AH 2C", "8C 8D 3S 4H 6C 3D"],
    columns=3,
    close_call=(0.5, 6),
)


def look(rules: GolfRules) -> Look:
    if not game_of(rules).face_up:
        return _FOUR_CARDS
    alike = [] if rules.four_alike is None else ["5C 9H 5D 5H 4C 5S"]
    return replace(_SIX_CARDS, examples=[*_SIX_CARDS.examples, *alike], may_pass=_may_pass(rules))


def _may_pass(rules: GolfRules) -> bool:
    return rules.flip_after_toss and rules.flip_optional


def how_to_play(rules: GolfRules) -> list[str]:
    flip = " You then turn up a face-down card" + (", or pass." if _may_pass(rules) else ".")
    turn = [
        "Two decks are shuffled together, so the same card can come twice." if rules.decks > 1 else "",
        "On your turn, draw from the stock or take the top discard. Then pick one of your cards to replace; "
        "it goes on the pile, and you may not look at it first.",
        "Or discard the card you drew."
        + (flip if rules.flip_after_toss else "")
        + ("" if rules.toss_taken else " A card taken from the pile has to be kept."),
        "Instead of drawing, you may turn up one face-down card as your whole turn. You can go out that way."
        if rules.flip_as_turn
        else "",
    ]
    if not game_of(rules).face_up:
        return [
            "You have four cards, face down, and want them to total as little as possible.",
            "You see the two nearest once, at the start. New cards go in face down, so remember them, "
            "or switch on Memory aid.",
            *turn,
            "When you think you are lowest, knock instead of drawing. The others get one more turn each.",
        ]
    return [
        "You have six cards, face down, and want them to total as little as possible.",
        f"Start by turning up {counted(rules.opening_flips, 'card')}." if rules.opening_flips else "",
        *turn,
        "New cards go in face up. When all six of somebody’s cards are up, "
        + ("the others get one more turn each." if rules.last_turn else "the round stops there and then."),
    ]


def _ranks(cards: Sequence[str]) -> tuple[int, ...]:
    return tuple(parse_card(card) // 4 for card in cards)


def _four_alike(rules: GolfRules, ranks: Sequence[int]) -> list[int]:
    """The slots of the first two whole columns of one rank, where those have a score of their own."""
    width = len(ranks) // 2
    for left, right in combinations(range(width), 2):
        slots = [left, right, left + width, right + width]
        if rules.four_alike is not None and len({ranks[slot] for slot in slots}) == 1:
            return slots
    return []


def _marks(rules: GolfRules, cards: Sequence[str]) -> list[dict[str, Any]]:
    """Each card with its points, and whether it is paired. Four alike have no points of their own."""
    ranks, pairing = _ranks(cards), rules.pairing
    alone = tuple(rules.points[rank] for rank in ranks)
    alike = _four_alike(rules, ranks)
    return [
        {"card": card, "alike": True}
        if slot in alike
        else {
            "card": card,
            "points": int(slot_points(slot, ranks, alone, pairing)),
            # Were every card worth 1, the paired ones would be those that score nothing.
            "paired": not slot_points(slot, ranks, (1,) * len(cards), pairing),
        }
        for slot, card in enumerate(cards)
    ]


def worked_score(rules: GolfRules, cards: Sequence[str]) -> str:
    points = [figure(marks["points"]) for marks in _marks(rules, cards) if "points" in marks]
    if len(points) < len(cards):
        points.insert(0, f"{figure(rules.four_alike or 0)} for four alike")
    return f"{' + '.join(points)} = {figure(score(rules, cards))}" if points[1:] else points[0]


def hand(rules: GolfRules, played: Round, seat: int, sight: Sight) -> dict[str, Any]:
    held = played.hands[seat]
    if played.over and UNSEEN not in held:
        return {"cards": _marks(rules, held), "score": played.result()["scores"][seat]}
    known = {slot for slot, seen in enumerate(played.known[seat]) if seen}
    face_up: set[int] = set()
    remembered: set[int] = set()
    if played.over:
        face_up = set(range(len(held)))
    elif game_of(rules).face_up:
        face_up = known
    elif sight.all_open:
        remembered = known
    elif seat == sight.seat:
        face_up = set(look(rules).peek) if sight.peeking else set()
        remembered = known - face_up if sight.memory_aid else set()
    elif sight.memory_aid:
        remembered = {slot for slot, shown in enumerate(played.shown[seat]) if shown}
    in_view = {slot for slot in face_up | remembered if held[slot] != UNSEEN}
    cards = [
        {"card": card, "remembered": slot in remembered} if slot in in_view else {"card": None}
        for slot, card in enumerate(held)
    ]
    return {"cards": cards}


def outlook(rules: GolfRules, position: Round) -> str:
    """What the mover has, and what a draw from the stock may bring."""
    view = position.view()
    held = f"Your cards come to {figure(view.estimate)}"
    if view.unknown:
        held += f", counting {'each' if view.unknown > 1 else 'the'} unseen one as {figure(view.guess)}"
    if position.drawn and view.unknown == 1:
        out = view.estimate + view.changes[position.known[position.seat].index(False)]
        return f"{held}; going out with {named_card(position.drawn)} makes it {figure(out)}."
    slots = range(rules.hand_size)
    lowering = sum(
        copies
        for rank, (copies, worth) in enumerate(zip(view.unseen, view.rank_points, strict=True))
        if any(wide_change(slot, rank, worth, view.layout, view.points, view) < 0 for slot in slots)
    )
    stock = f"the {sum(view.unseen)} cards that may be in the stock"
    return f"{held}. Of {stock}, {lowering or 'none'} would lower that."


def headline(played: Round, names: Sequence[str]) -> str:
    scores = played.result()["scores"]
    winners = [name for name, total in zip(names, scores, strict=True) if total == min(scores)]
    return (
        f"{listed(winners)} {'shared' if len(winners) > 1 else 'won'} the round with {figure(min(scores))}."
    )


def ending(played: Round, names: Sequence[str]) -> str:
    return f"{names[played.knocker or 0]} {game_of(played.rules).end_past}."


def verdict(rules: GolfRules, played: Round, seat: int) -> dict[str, Any]:
    marks = _marks(rules, played.hands[seat])
    paired = sum(each.get("paired", False) for each in marks)
    why = f"with {paired} cards paired." if paired else "with no pair."
    if rules.pair_once and paired and 3 in Counter(_ranks(played.hands[seat])).values():
        why += " The third of that rank still counts."
    if any("alike" in each for each in marks):
        why = f"with four alike, worth {figure(rules.four_alike or 0)}."
    return {"why": why + _penalty(rules, played, seat), "lost": False}


def _penalty(rules: GolfRules, played: Round, seat: int) -> str:
    """Why a seat's score is not that of its cards; nothing if it is."""
    cards, total = score(rules, played.hands[seat]), played.result()["scores"][seat]
    if total == cards:
        return ""
    changed = total - rules.failed_knock_points
    change = "doubled to" if rules.failed_knock == "double" else "raised to the table’s highest of"
    steps = [f"{change} {figure(changed)}"] if changed != cards else []
    steps += [f"plus {rules.failed_knock_points}"] if rules.failed_knock_points else []
    why = f"{game_of(rules).end_gerund} and being beaten"
    return f" That is {figure(cards)} for the cards, {', '.join(steps)} for {why}."


def scorecard(rules: GolfRules, match: MatchSoFar) -> dict[str, Any]:
    """A loaded match may begin in any round, and None stands for a score that it does not tell."""
    scored = [(seats, played.result()["scores"]) for seats, played in match.rounds if played.over]
    current = max(rules.rounds - match.round.rounds_left, match.number) - 1
    untold = [None] * (current + 1 - match.number)
    players = [
        {"total": total, "points": untold + [scores[seats.index(player)] for seats, scores in scored]}
        for player, total in enumerate(match.standing_after)
    ]
    return {"players": players, "rounds": max(rules.rounds, current + 1), "current": current}
