"""Four-card and Six-card Golf at the card table."""

from collections.abc import Sequence
from typing import Any

from lab.play.history import History
from lab.play.match_history import MatchHistory
from lab.play.presenter import Look, Sight
from lab.play.words import counted, figure, listed
from sim.core.cards import RANK_NAMES, parse_card
from sim.games.golf.rules import GolfRules
from sim.games.golf.scoring import slot_points
from sim.games.registry import game_of
from sim.play.round import Round, score

_RANK_WORDS = {"A": "ace", "J": "jack", "Q": "queen", "K": "king", "JK": "joker"}
_FOUR_CARDS = Look(
    "Four cards face down. Remember them, and score low.",
    [None, None, "KS", "JK"],
    ["9C 9D KS 4H", "9C 4H KS 9D", "5C 5D 5H 5S"],
    columns=2,
    peek=(2, 3),
)
_SIX_CARDS = Look(
    "Pair your columns and score low before anyone goes out.",
    ["7D", None, "KC", "7S", "AH", None],
    ["7D KC QH 7S AH 2C", "8C 8D 3S 4H 6C 3D"],
    columns=3,
)


def look(rules: GolfRules) -> Look:
    return _SIX_CARDS if game_of(rules).face_up else _FOUR_CARDS


def how_to_play(rules: GolfRules) -> list[str]:
    turn = [
        "On your turn, draw from the stock or take the top discard. Then pick one of your cards to replace; "
        "it goes on the pile, and you may not look at it first.",
        "Or discard the card you drew."
        + ("" if rules.toss_taken else " One taken from the pile has to be kept.")
        + (" You then turn up a face-down card." if rules.flip_after_toss else ""),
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


def how_to_score(rules: GolfRules) -> list[str]:
    special = [
        f"{_RANK_WORDS.get(rank, rank)} = {figure(points)}"
        for rank, points in zip(RANK_NAMES, rules.points, strict=True)
        if rank != str(points) and (rank != "JK" or rules.jokers)
    ]
    where = (
        "side by side or one above the other" if rules.pairs == "rows_and_columns" else "in the same column"
    )
    kept = (
        " Cards below zero keep their value."
        if rules.negative_pairs == "kept"
        else " That goes for minus cards too."
    )
    return [
        f"Points: {', '.join(special)}. Any other card counts its number.",
        "Pairs count for nothing special."
        if rules.pairs == "none"
        else f"Two cards of one rank {where} are a pair, and both score 0.{kept}",
        "" if rules.four_alike is None else f"Four of one rank score {figure(rules.four_alike)} together.",
        f"Ending the round costs {rules.failed_knock_points} more if somebody else scores less."
        if rules.failed_knock_points
        else "",
        f"The lowest total after {counted(rules.rounds, 'round')} wins the match.",
    ]


def _marks(rules: GolfRules, cards: Sequence[str]) -> list[dict[str, Any]]:
    """Each card with its points, and whether it is paired. Four alike have no points of their own."""
    ranks, pairing = tuple(parse_card(card) // 4 for card in cards), rules.pairing
    if rules.four_alike is not None and len(set(ranks)) == 1:
        return [{"card": card, "paired": True} for card in cards]
    alone = tuple(rules.points[rank] for rank in ranks)
    return [
        {
            "card": card,
            "points": int(slot_points(slot, ranks, alone, pairing)),
            # Were every card worth 1, the paired ones would be those that score nothing.
            "paired": not slot_points(slot, ranks, (1,) * len(cards), pairing),
        }
        for slot, card in enumerate(cards)
    ]


def worked_score(rules: GolfRules, cards: Sequence[str]) -> str:
    total = figure(score(rules, cards))
    points = [figure(marks["points"]) for marks in _marks(rules, cards) if "points" in marks]
    return f"{' + '.join(points)} = {total}" if points else f"{total} for four alike"


def hand(rules: GolfRules, history: History, seat: int, sight: Sight) -> dict[str, Any]:
    played, held = history.round, history.hands[seat]
    if played.over:
        return {"cards": _marks(rules, held), "score": played.result()["scores"][seat]}
    known = {slot for slot, seen in enumerate(played.known[seat]) if seen}
    face_up: set[int] = set()
    remembered: set[int] = set()
    if game_of(rules).face_up:
        face_up = known
    elif sight.all_open:
        remembered = known
    elif seat == sight.seat:
        face_up = set(look(rules).peek) if sight.peeking else set()
        remembered = known - face_up if sight.memory_aid else set()
    elif sight.memory_aid:
        remembered = {slot for slot, shown in enumerate(played.shown[seat]) if shown}
    cards = [
        {"card": card, "remembered": slot in remembered} if slot in face_up | remembered else {"card": None}
        for slot, card in enumerate(held)
    ]
    return {"cards": cards}


def headline(played: Round, names: Sequence[str]) -> str:
    scores = played.result()["scores"]
    winners = [name for name, total in zip(names, scores, strict=True) if total == min(scores)]
    return (
        f"{listed(winners)} {'shared' if len(winners) > 1 else 'won'} the round with {figure(min(scores))}."
    )


def ending(played: Round, names: Sequence[str]) -> str:
    deed = "knocked" if played.result()["ending"] == "knock" else "turned up all six cards"
    return f"{names[played.knocker or 0]} {deed}."


def verdict(rules: GolfRules, played: Round, seat: int) -> dict[str, Any]:
    marks, cards = _marks(rules, played.hands[seat]), score(rules, played.hands[seat])
    paired = sum(each["paired"] for each in marks)
    why = f"with {paired} cards paired." if paired else "with no pair."
    if any("points" not in each for each in marks):
        why = "with four alike."
    if penalty := played.result()["scores"][seat] - cards:
        why += f" That is {figure(cards)} for the cards and {figure(penalty)} for ending the round"
        why += " and being beaten."
    return {"why": why, "lost": False}


def scorecard(rules: GolfRules, match: MatchHistory) -> dict[str, Any]:
    scored = [(seats, each.round.result()["scores"]) for seats, each in match.rounds if each.round.over]
    players = [
        {"total": total, "points": [scores[seats.index(player)] for seats, scores in scored]}
        for player, total in enumerate(match.standing_after)
    ]
    return {"players": players, "rounds": rules.rounds, "current": match.number - 1}
