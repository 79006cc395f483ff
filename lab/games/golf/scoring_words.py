"""How Golf is scored, in the words of the table's Help and of a rule card."""

from itertools import accumulate

from sim.core.amounts import counted, signed
from sim.games.golf.rules import GolfRules
from sim.games.golf.scoring import COLUMN_BONUSES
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


def how_to_count(rules: GolfRules) -> list[str]:
    """What a layout scores. The cards' values come first, and a sentence that does not apply is empty."""
    return [_values(rules), _matches(rules), bonus_rule(rules)]


def how_to_score(rules: GolfRules) -> list[str]:
    return [*how_to_count(rules), penalty_rule(rules), match_rule(rules), leader_rule(rules)]


def _values(rules: GolfRules) -> str:
    if rules.deck.numbered:
        return "Every card counts its number."
    special = [
        f"{_RANK_WORDS.get(rank, rank)} = {signed(points)}"
        for rank, points in zip(rules.deck.rank_names, rules.points, strict=True)
        if rank != str(points) and (rank != "JK" or rules.jokers)
    ]
    return f"Points: {', '.join(special)}. Any other card counts its number."


def _matches(rules: GolfRules) -> str:
    if rules.pairs == "none":
        return f"{'Pairs' if rules.layout.rows == 2 else 'Three alike'} count for nothing special."
    kind = "number" if rules.deck.numbered else "rank"
    kept = " That goes for minus cards too."
    if rules.pairing.negative_pairs_kept:
        kept = " Cards below zero keep their value."
    if rules.layout.rows == 2:
        once = " A card is in one pair at most, so of three alike one still counts." * rules.pair_once
        return f"Two cards of one {kind} {_PAIRS[rules.pairs]} are a pair, and both score 0.{kept}{once}"
    line = "a row or a column" if rules.pairs == "rows_and_columns" else "a column"
    leave = " As soon as all three are face up, they go onto the pile." * rules.columns_leave
    return f"Three cards of one {kind} in {line} all score 0.{kept}{leave} Two alike count as usual."


def bonus_rule(rules: GolfRules) -> str:
    if rules.pairing.column_bonus:
        _, two, three, four = map(signed, accumulate(COLUMN_BONUSES))
        return (
            f"Two paired columns of one number earn a bonus of {two}, wherever they stand. "
            f"Three earn {three}, and four {four}."
        )
    if rules.four_alike is None:
        return ""
    face_up = rules.layout.face_up
    alike = "Two whole columns of one rank, side by side or not," if face_up else "Four of one rank"
    third = " A third such column is an ordinary one." * (face_up and rules.decks > 1)
    return f"{alike} score {signed(rules.four_alike)} together.{third}"


def penalty_rule(rules: GolfRules) -> str:
    """Empty where a failed knock costs nothing."""
    added = f"{counted(rules.failed_knock_points, 'point is', 'points are')} added"
    steps = filter(None, [_FAILED_KNOCKS[rules.failed_knock], added * bool(rules.failed_knock_points)])
    less = "the same or less" if rules.failed_knock_tie == "fails" else "less"
    penalty = ", and then ".join(steps)
    return penalty and f"If you {game_of(rules).end_verb} and somebody else scores {less}, {penalty}."


def match_rule(rules: GolfRules) -> str:
    if rules.target:
        return f"The match ends once a round takes somebody to {rules.target} or more. The lowest total wins."
    return f"The lowest total after {counted(rules.rounds, 'round')} wins the match."


def leader_rule(rules: GolfRules) -> str:
    return f"If you {game_of(rules).end_verb}, you lead the next round." * rules.finisher_leads
