"""A move judged by the chance of winning the match that it gave up."""

from dataclasses import dataclass
from math import ceil

from lab.advice.by_kind import RivalKind
from lab.advice.estimates import MoveValue
from lab.advice.reason import reason_for
from lab.advice.result import Advice
from lab.advice.words import span_words
from lab.play.screen.words import percent, percent_within
from lab.strategy_names import rivals_in_words
from sim.core.amounts import listed
from sim.core.moves import Move
from sim.games.game import Game
from sim.games.registry import game_of
from sim.play.round import Round
from sim.play.words import capital
from sim.rules import Rules

ERRORS = {"blunder": 0.05, "mistake": 0.02, "slip": 0.005}
"""The least that each grade of error surely cost."""
UNGRADED = "ungraded"
PLAUSIBLE = 0.02  # the chance from which a kind of rival has a say in a grade
HOW_GRADED = (
    "A move's cost is how much it lowered your chance of winning the match, so 3% is three wins in "
    "100 matches. Each move is judged by what could be known at the time, and comes with a 95% "
    "interval. An error is graded by the low end of that interval: "
    + listed([f"a {grade} from {limit:.1%}".replace(".0", "") for grade, limit in reversed(ERRORS.items())])
    + ". It must also cost that much against each kind of player that a rival may well be. "
    f"A move is fine if the whole interval lies under {ERRORS['slip']:.1%}, and otherwise ungraded. "
    "Blind choices, of which card to turn up, are left out."
)


@dataclass(frozen=True)
class Judgement:
    """`cost` is the chance given up, within `margin`. An `excuse` is a kind of rival that eased the grade."""

    advice: Advice
    chosen: MoveValue
    grade: str
    cost: float = 0
    margin: float = 0
    excuse: RivalKind | None = None

    @property
    def is_error(self) -> bool:
        return self.grade in ERRORS

    @property
    def ci(self) -> tuple[float, float]:
        return round(self.cost - self.margin, 3), round(self.cost + self.margin, 3)

    @property
    def amount(self) -> str:
        return percent_within(self.cost, *self.ci)


def grade_of(low: float, high: float) -> str:
    """The grade of a cost with this interval. One that may lie on either side of a slip's limit gets none."""
    fine = "fine" if high < ERRORS["slip"] else UNGRADED
    return next((grade for grade, limit in ERRORS.items() if low >= limit), fine)


def judge(advice: Advice, move: Move) -> Judgement:
    best, chosen = advice.best, advice.value_of(move)
    level = chosen.behind == 0 and chosen.match_chance == best.match_chance and not chosen.dominated_by
    if chosen is best or level:
        return Judgement(advice, chosen, "best")
    cost, margin = _cost(best, chosen)
    low, high = round(cost - margin, 3), round(cost + margin, 3)
    kinds = [kind for kind in advice.by_kind if kind.share >= PLAUSIBLE]
    mildest = min(kinds, key=lambda kind: _cost_against(kind, move), default=None)
    grade = grade_of(min(low, _cost_against(mildest, move)) if mildest else low, high)
    return Judgement(advice, chosen, grade, cost, margin, None if grade == grade_of(low, high) else mildest)


def _cost(best: MoveValue, chosen: MoveValue) -> tuple[float, float]:
    """With its margin, in the tenths of a per cent that are shown, so that figures and grades agree."""
    assert best.match_chance
    assert chosen.match_chance
    assert chosen.match_behind_ci
    cost = round(round(best.match_chance.value, 3) - round(chosen.match_chance.value, 3), 3)
    return cost, ceil(1000 * max(abs(end - cost) for end in chosen.match_behind_ci)) / 1000


def _cost_against(kind: RivalKind, move: Move) -> float:
    return round(max(kind.chances.values()) - kind.chances[move], 3)


def order_for(game: Game, entry: MoveValue) -> str:
    """A move as an instruction, which says so if it goes out."""
    return entry.words.order + f" and {game.end_verb}" * (bool(entry.showdown) and entry.move.verb != "knock")


def verdict(judged: Judgement, position: Round, names: tuple[str, ...]) -> str:
    advice, chosen, game = judged.advice, judged.chosen, game_of(position.rules)
    better = order_for(game, advice.best)
    if judged.grade == "best":
        return "The best move." if chosen is advice.best else f"Just as good as to {better}."
    excuse = ""
    if kind := judged.excuse:
        cost = _cost_against(kind, chosen.move)
        amount = f"only about {percent(cost)}" if judged.is_error else "next to nothing"
        who = rivals_in_words(position.rules, [kind.name])
        excuse = f" But {names[kind.seat]} may be {who}, and then your move gives up {amount}."
    if judged.is_error:
        why = reason_for([advice.best, chosen], position).partition(": ")[2]
        return f"The best move was to {better}. {capital(why)}{excuse}"
    if excuse:
        return f"The advisor would {better}, which is {judged.amount} better on average.{excuse}"
    weight = "next to nothing" if judged.grade == "fine" else "too close to grade"
    words = f"The advisor would {better}. The difference, {judged.amount}, is {weight}."
    words += f" That move looks odd, but {advice.best.upside}." * bool(advice.best.upside)
    if chosen.behind_in_round:
        return f"{words} In this round alone your move cost {round_cost(advice, chosen)}."
    if chosen.dominated_by:
        safer = order_for(game, advice.value_of(chosen.dominated_by))
        return f"{words} Yet to {safer} is never worse, and may do better."
    return words


def round_cost(advice: Advice, chosen: MoveValue) -> str:
    """How far a move is behind the best in the round: "0.12 lives (0.09 to 0.15)"."""
    digits = 2 if abs(chosen.behind) >= 0.01 else 3
    words = f"{chosen.behind:z.{digits}f} {advice.unit} ({span_words(*chosen.behind_ci, digits)})"
    return words.replace("-", "−")


def ending_mistakes(game: Game) -> tuple[str, str]:
    """The names for ending the round too early, and for failing to."""
    missed = "Missed a knock" if "knock" in game.verbs else f"Missed {game.end_gerund}"
    return f"{game.end_past.capitalize()} too early", missed


def rivals_of(advice: Advice, players: int) -> list[str]:
    """Their names, from the left."""
    return [advice.against] * (players - 1) if isinstance(advice.against, str) else advice.against


def caveats(rules: Rules, advice: Advice, players: int) -> list[str]:
    """Whom the advisor took the rivals for, and any notice of its own."""
    whom = f"your rival{'s' * (players > 2)} for {rivals_in_words(rules, rivals_of(advice, players))}"
    learning = ", and learns from the match so far what kind of player that is" * bool(advice.by_kind)
    return list(filter(None, [f"The advisor takes {whom}{learning}.", advice.notice]))
