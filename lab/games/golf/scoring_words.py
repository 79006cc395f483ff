"""How Golf is scored, in the words of the table's Help and of a rule card."""

from sim.core.amounts import counted, signed
from sim.core.cards import RANK_NAMES
from sim.games.golf.rules import GolfRules
from sim.games.registry import game_of

_RANK_WORDS = {"A": "ace", "J": "jack", "Q": "queen", "K": "king", "JK": "joker"}
_PAIRS = {
    "anywhere": "anywhere in your layout, diagonals too,",
    "rows_and_columns": "side by side or one above the other",
    "columns": "in the same column",
}
_FAILED_KNOCKS = {
    "add": "",
    "double": "your score is doubled (unless it is 0 or less)",
    "worst": "your score becomes the highest at the table",
}


def how_to_score(rules: GolfRules) -> list[str]:
    special = [
        f"{_RANK_WORDS.get(rank, rank)} = {signed(points)}"
        for rank, points in zip(RANK_NAMES, rules.points, strict=True)
        if rank != str(points) and (rank != "JK" or rules.jokers)
    ]
    kept = (
        " Cards below zero keep their value."
        if rules.negative_pairs == "kept"
        else " That goes for minus cards too."
    )
    once = " A card is in one pair at most, so of three alike one still counts." if rules.pair_once else ""
    alike = "Four of one rank"
    if game_of(rules).face_up:
        alike = "Two whole columns of one rank, side by side or not,"
    third = " A third such column is an ordinary one." if game_of(rules).face_up and rules.decks > 1 else ""
    added = (
        f"{counted(rules.failed_knock_points, 'point is', 'points are')} added"
        if rules.failed_knock_points
        else ""
    )
    penalty = ", and then ".join(filter(None, [_FAILED_KNOCKS[rules.failed_knock], added]))
    return [
        f"Points: {', '.join(special)}. Any other card counts its number.",
        "Pairs count for nothing special."
        if rules.pairs == "none"
        else f"Two cards of one rank {_PAIRS[rules.pairs]} are a pair, and both score 0.{kept}{once}",
        "" if rules.four_alike is None else f"{alike} score {signed(rules.four_alike)} together.{third}",
        penalty and f"If you {game_of(rules).end_verb} and somebody else scores less, {penalty}.",
        f"The lowest total after {counted(rules.rounds, 'round')} wins the match.",
    ]
