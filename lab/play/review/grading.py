"""A move judged by the chance of winning the match that it gave up."""

from dataclasses import dataclass
from math import ceil

from lab.advice.estimates import MoveValue
from lab.advice.reason import reason_for
from lab.advice.result import Advice
from lab.advice.words import span_words
from lab.play.screen.words import card_words, move_words, percent_within, with_symbols
from sim.core.moves import Move
from sim.games.registry import game_of
from sim.play.round import Round

ERRORS = {"blunder": 0.05, "mistake": 0.02, "slip": 0.005}
"""The least that each grade of error surely cost: the low end of its interval."""
UNGRADED = "ungraded"


@dataclass(frozen=True)
class Judgement:
    """`cost` is the chance given up, within `margin`. `kind` is the heading that it is summed under."""

    words: str
    grade: str
    kind: str
    cost: float
    margin: float
    verdict: str

    @property
    def is_error(self) -> bool:
        return self.grade in ERRORS

    @property
    def amount(self) -> str:
        return percent_within(self.cost, self.cost - self.margin, self.cost + self.margin)


def grade_of(low: float, high: float) -> str:
    """The grade of a cost with this interval. One that may lie on either side of a slip's limit gets none."""
    fine = "fine" if high < ERRORS["slip"] else UNGRADED
    return next((grade for grade, limit in ERRORS.items() if low >= limit), fine)


def judge(position: Round, advice: Advice, chosen: MoveValue) -> Judgement:
    best, words = advice.best, move_at(position, chosen.move)
    better, kind = move_at(position, best.move), _kind(position, chosen.move, best.move)
    if chosen is best:
        return Judgement(words, "best", kind, 0, 0, "The best move.")
    cost, margin = _cost(best, chosen)
    low, high = round(cost - margin, 3), round(cost + margin, 3)
    grade = grade_of(low, high)
    if grade in ERRORS:
        why = with_symbols(reason_for([best, chosen], position).partition(": ")[2])
        verdict = f"The best move was to {better}. {why[:1].upper()}{why[1:]}"
    elif chosen.behind == 0 and chosen.match_chance == best.match_chance and not chosen.dominated_by:
        return Judgement(words, "best", kind, 0, 0, f"Just as good as to {better}.")
    else:
        weight = "next to nothing" if grade == "fine" else "too close to grade"
        verdict = (
            f"The advisor would {better}. The difference, {percent_within(cost, low, high)}, is {weight}."
        )
        if chosen.behind_in_round:
            verdict += f" In this round alone your move cost {round_cost(advice, chosen)}."
        elif chosen.dominated_by:
            verdict += f" Yet to {move_at(position, chosen.dominated_by)} is never worse, and may do better."
    return Judgement(words, grade, kind, cost, margin, verdict)


def _cost(best: MoveValue, chosen: MoveValue) -> tuple[float, float]:
    """With its margin, in the tenths of a per cent that are shown, so that figures and grades agree."""
    assert best.match_chance
    assert chosen.match_chance
    assert chosen.match_behind_ci
    cost = round(round(best.match_chance.value, 3) - round(chosen.match_chance.value, 3), 3)
    return cost, ceil(1000 * max(abs(end - cost) for end in chosen.match_behind_ci)) / 1000


def round_cost(advice: Advice, chosen: MoveValue) -> str:
    """How far a move is behind the best in the round: "0.12 lives (0.09 to 0.15)"."""
    digits = 2 if abs(chosen.behind) >= 0.01 else 3
    return f"{chosen.behind:z.{digits}f} {advice.unit} ({span_words(*chosen.behind_ci, digits)})".replace(
        "-", "−"
    )


def ending_mistakes(position: Round) -> tuple[str, str]:
    """The names for ending the round too early, and for failing to."""
    game = game_of(position.rules)
    missed = "Missed a knock" if "knock" in game.verbs else f"Missed {game.end_gerund}"
    return f"{game.end_past.capitalize()} too early", missed


def _kind(position: Round, move: Move, best: Move) -> str:
    ends, should = position.ends_round(move), position.ends_round(best)
    return ending_mistakes(position)[should] if ends != should else position.phase.capitalize()


def move_at(position: Round, move: Move) -> str:
    """A move as an instruction, with the cards that it concerns as far as the mover knows them."""
    action, _, slot = move.partition(" ")
    words = move_words(move)
    if action == "take":
        words = f"take {card_words(position.top)}"
    elif action == "toss":
        words = f"discard {card_words(position.drawn)}"
    elif action == "swap":
        seat, place = position.seat, int(slot) - 1
        old = card_words(position.hands[seat][place]) if position.known[seat][place] else "the unseen card"
        words = f"swap {card_words(position.drawn)} for {old} in slot {slot}"
    elif action == "flip":
        words = f"turn up slot {slot}"
    elif action == "end" and position.knocker is not None:
        words = "keep your hand"
    goes_out = action != "knock" and position.ends_round(move)
    return words + f" and {game_of(position.rules).end_verb}" * goes_out
