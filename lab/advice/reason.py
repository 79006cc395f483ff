"""The advice in a sentence or two, with reasons that a player can check."""

from collections.abc import Sequence
from typing import NamedTuple

from lab.advice.estimates import Chance, Floats, MoveValue, estimate_of
from lab.advice.game_advice import positions_of
from sim.core.cards import card_number
from sim.games.registry import game_of
from sim.play.position import Position
from sim.play.words import capital, card_words

RISKY = 0.25  # a knock that loses fewer showdowns than this is not turned down for its risk
SMALL_GAIN = 2
FEW_TURNS = 0.1
POINTS_A_LURE = 10  # what a rival's failed knock is about worth, to compare it with a change of score


class Course(NamedTuple):
    """How the round goes on after each move. Each is a mean, by group and move."""

    own_score: Floats
    rival_score: Floats
    lured: Floats
    """How often a rival ends the round and the mover comes out ahead."""
    turns: Floats


def upside(course: Course, move: int, plain: int, position: Position) -> str | None:
    """What a move clearly gains over the plain one, in the way that the round goes on."""
    game, rival = game_of(position.rules), "the rival" if position.players == 2 else "the rival to beat"
    sign, found = 1 if game.high_scores_win else -1, []
    for name, scale in (("own_score", sign), ("rival_score", -sign), ("lured", POINTS_A_LURE)):
        means = getattr(course, name)
        gain, (low, _) = estimate_of(scale * (means[:, move] - means[:, plain]), 0.05)
        found.append((gain * (low > 0), name, means[:, move].mean(), means[:, plain].mean()))
    gain, name, after, otherwise = max(found)
    if not gain:
        return None
    if name == "lured":
        more, fewer = _told_apart(100 * after, 100 * otherwise, 0)
        return f"a rival is likelier to {game.end_verb} into a better hand ({more}% of rounds, not {fewer}%)"
    score, instead = (each.replace("-", "−") for each in _told_apart(after, otherwise, 1))
    finish = "you finish" if name == "own_score" else f"{rival} finishes"
    longer, (low, high) = estimate_of(course.turns[:, move] - course.turns[:, plain], FEW_TURNS)
    pace = f"the round tends to end {'later' if longer > 0 else 'sooner'} after it, and " * (low * high > 0)
    return f"{pace}{finish} on {score} on average, not {instead}"


def reason_for(moves: Sequence[MoveValue], position: Position) -> str:
    """The best move, a fact that speaks for it, how it compares with the next, and why not to knock."""
    best, opening = moves[0], capital(moves[0].words.order)
    if len(moves) == 1:
        return f"{opening}: it is the only legal move."
    if not (others := [each for each in moves[1:] if each.same_as != best.move]):
        return f"{opening}: any other slot comes to the same."
    second, fact = others[0], _fact(best, others[0], position)
    other = second.words.noun
    # A fact about another move leaves it unclear what "that" is.
    this = "that" if not fact or fact.startswith(("that ", "it ", "in ")) else best.words.noun
    if gap := _gap(best, second, position):
        gap = gap.format(this=this, other=other)
        parts = f"{fact}. {capital(gap)}" if fact and ", " in fact else f"{fact}, and {gap}" if fact else gap
        reason = f"{opening}: {parts}."
    else:
        reason = f"{opening}{f': {fact}' if fact else ''}, though {other} is about as good."
    return f"{reason} {_why_not_end(best, others[1:], position)}".strip()


def _gap(best: MoveValue, other: MoveValue, position: Position) -> str | None:
    """How far one move is ahead of another, if it clearly is."""
    if best.match_chance and other.match_chance and other.behind_in_match:
        higher, lower = _told_apart(100 * best.match_chance.value, 100 * other.match_chance.value, 1)
        return f"{{this}} wins the match {higher}% of the time, against {lower}% for {{other}}"
    if other.behind_in_round:
        gain, when = _told_apart(other.behind, 0, 2)[0], " in this round" * bool(best.match_chance)
        return f"on average {{this}} is {gain} {position.rules.cost_unit} better{when} than {{other}}"
    return "{other} can never do better" if other.dominated_by else None


def _why_not_end(best: MoveValue, others: Sequence[MoveValue], position: Position) -> str:
    """Said where the best move is an odd one, or where ending the round is tempting."""
    ending = next((each for each in others if each.showdown), None)
    if best.showdown or not ending or not ending.showdown or not (gap := _gap(best, ending, position)):
        return ""
    if not best.upside and ending.showdown.win.value < ending.showdown.lose.value:
        return ""
    name, loses = _ending_words(ending), share_words(ending.showdown.lose)
    gap = gap.format(this="playing on", other=game_of(position.rules).end_gerund)
    return capital(f"{name} now would lose {loses} of showdowns, and {gap}.")


def _ending_words(entry: MoveValue) -> str:
    return "a knock" if entry.move == "knock" else "going out"


def _told_apart(first: float, second: float, digits: int) -> tuple[str, str]:
    """Two different numbers, with as many digits as it takes to show that."""
    while round(first, digits) == round(second, digits):
        digits += 1
    return f"{first:.{digits}f}", f"{second:.{digits}f}"


def share_words(chance: Chance) -> str:
    """Only what is certain is called 0% or 100%."""
    words = f"{chance.value:.0%}"
    certain = chance.ci[0] == chance.ci[1] and chance.value in (0, 1)
    return words if certain else {"0%": "under 1%", "100%": "over 99%"}.get(words, words)


def _fact(best: MoveValue, second: MoveValue, position: Position) -> str | None:
    """Something that the player can check, and that favours `best` over `second`."""
    game = positions_of(position.rules)
    stakes = f" ({words})" if (words := game.stakes(position.players)) else ""
    if best.showdown and not second.showdown:
        if best.showdown.win.value <= best.showdown.lose.value:
            return None
        held = "your layout" if game.blanks else f"your {game.score(position):g}"
        going_out = "" if best.move == "knock" else "that goes out, "
        wins, loses = share_words(best.showdown.win), share_words(best.showdown.lose)
        return f"{going_out}{held} wins {wins} of showdowns and loses {loses}{stakes}"
    risk = None
    if second.showdown and not best.showdown and second.showdown.lose.value >= RISKY:
        risk = (
            f"{_ending_words(second)} now would lose {share_words(second.showdown.lose)} of showdowns{stakes}"
        )
    gain = game.fact(position, best.move, second.move)
    if best.upside and not isinstance(gain, str):
        return "; ".join(filter(None, [f"it looks no better now, but {best.upside}", risk]))
    if risk:
        return risk
    if gain is None or isinstance(gain, str):
        return gain
    card = card_words(card_number(str(position.drawn or position.top)))
    if gain <= 0:
        return f"{card} does not improve your cards"
    return f"{card} would improve your cards by only {gain:g}" if gain <= SMALL_GAIN else None
