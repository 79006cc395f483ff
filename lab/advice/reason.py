"""The advice in one sentence."""

from collections.abc import Sequence

from lab.advice.result import MoveValue
from sim.golf.scoring import UNKNOWN
from sim.moves import TOSS
from sim.round import Round
from sim.scat.view import ScatView


def reason_for(moves: Sequence[MoveValue], position: Round, unit: str) -> str:
    """The best move, a fact about it, and how it compares with the next best."""
    best = moves[0]
    order = _words(best.move, position)[0]
    opening = order[0].upper() + order[1:]
    if len(moves) == 1:
        return f"{opening}: it is the only legal move."
    second = moves[1]
    other = _words(second.move, position)[1]
    if best.match_chance and second.match_chance and second.match_behind_ci and second.match_behind_ci[0] > 0:
        chances = f"{best.match_chance.value:.1%} of the time, against {second.match_chance.value:.1%}"
        comparison = f"you win the match {chances} by {other}"
    elif second.behind_ci[0] > 0:
        comparison = (
            f"it is worth {second.behind:.{3 if second.behind < 0.01 else 2}f} {unit} more than {other}"
        )
    else:
        return f"{opening}: {_fact(moves, position)}, though {other} is about as good."
    return f"{opening}: {_fact(moves, position)}, and {comparison}."


def _words(move: str, position: Round) -> tuple[str, str]:
    """A move as an order, and as a noun."""
    word, _, target = move.partition(" ")
    order, noun, rest = {
        "knock": ("knock", "knocking", ""),
        "end": ("end", "ending", "the round" if position.knocker is None else "your turn"),
        "stock": ("draw", "drawing", "from the stock"),
        "take": ("take", "taking", f"the {position.top}"),
        "discard": ("discard", "discarding", f"the {target}"),
        "toss": ("toss", "tossing", f"the {position.drawn}"),
        "swap": ("swap", "swapping", f"into slot {target}"),
        "flip": ("turn", "turning", f"up slot {target}"),
    }[word]
    return f"{order} {rest}".strip(), f"{noun} {rest}".strip()


def _fact(moves: Sequence[MoveValue], position: Round) -> str:
    best, view = moves[0], position.view()
    number = next(number for number, words in position.numbered_moves().items() if words == best.move)
    now = view.score if isinstance(view, ScatView) else view.estimate
    if best.showdown:
        held = f"your {now}" if best.move == "knock" and isinstance(view, ScatView) else "your layout"
        going_out = "" if best.move == "knock" else "that goes out, "
        wins, loses = best.showdown.win.value, best.showdown.lose.value
        return f"{going_out}{held} wins {wins:.0%} of showdowns and loses {loses:.0%}"
    if isinstance(view, ScatView):
        if position.phase == "discard":
            return f"that leaves you {view.scores_after[number]}"
        if best.move == "take":
            return _change("score", now, view.score_with_top)
        helps = view.top_helps
    else:
        if position.phase == "flip":
            return "every face-down card is equally unknown, so only its neighbours matter"
        if position.phase == "swap" and number != TOSS:
            blind = "it replaces a card that you have not seen and " if view.layout[number] == UNKNOWN else ""
            return blind + _change("estimate", now, now + view.changes[number])[3 * bool(blind) :]
        if best.move == "take":
            return "in its best slot " + _change("estimate", now, now + view.best_change)
        helps = view.best_change < 0
    for entry in moves:
        if entry.showdown and (entry is moves[1] or entry.move == "knock"):
            ending = "a knock" if entry.move == "knock" else "going out"
            return f"{ending} now would lose {entry.showdown.lose.value:.0%} of showdowns"
    card = position.drawn or position.top
    return f"the {card} {'adds too little' if helps else 'does not improve your cards'}"


def _change(measure: str, before: int, after: int) -> str:
    if before == after:
        return f"it keeps your {measure} at {before}"
    return f"it {'raises' if after > before else 'lowers'} your {measure} from {before} to {after}"
