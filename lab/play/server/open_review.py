"""A match review as one page has it open: the figures, and a second try at the costliest moments."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from lab.advice.result import Advice
from lab.play.background import Background, Failure
from lab.play.history import History
from lab.play.review import reckoning
from lab.play.review.decision import PEOPLE, Decision, Prospect
from lab.play.review.grading import ERRORS, UNGRADED
from lab.play.review.lesson import Lesson
from lab.play.review.reckoning import Choice, Plan, Reckoned
from lab.play.screen.board import prompt
from lab.play.screen.presenter import Sight
from lab.play.screen.puzzle_screen import puzzle_screen, standing_in_words
from lab.play.screen.words import card_words, counted, listed, sentence
from lab.play.tables.table import Event, check_move
from sim.core.errors import InputError
from sim.formats import parsing
from sim.games.registry import game_of

MOMENTS = 3
_LIMITS = (
    "A cost is the chance of winning the match that a move gave up: 3% is three wins in 100 matches. "
    "Each move is judged by what could be known at the time, and comes with a 95% interval. "
    "An error is graded by the low end of that: "
    + listed([f"a {grade} from {limit:.1%}".replace(".0", "") for grade, limit in reversed(ERRORS.items())])
    + f". A move is fine if the whole interval lies under {ERRORS['slip']:.1%}, and ungraded if it "
    "lies on both sides. Blind choices, of which card to turn up, are left out."
)
_LUCK = (
    "The start is the chance that the expert would have had in your seat, and the play is what your moves "
    "gave up. The cards are all the rest: deals, draws, and rivals who did better or worse than expected."
)


def caveats(found: Iterable[Advice]) -> list[str]:
    model = "The advisor takes your rivals for casual players, a rough model of people."
    notes = (note for advice in found for note in (model * (advice.against == PEOPLE), advice.notice))
    return list(dict.fromkeys(filter(None, notes)))


class Review:
    """The better move at one of the costliest moments is not sent until it has been tried or asked for."""

    def __init__(self, lesson: Lesson) -> None:
        self._plans = list(map(Plan, lesson.legs))
        self._answers: dict[Decision | Prospect, Any] = {}
        self.missing = list(dict.fromkeys(task for plan in self._plans for task in plan.tasks))
        self._failure: Failure | None = None
        self._rounds: list[Reckoned] = []
        self._costliest: list[Choice] = []
        self._tries: dict[int, str | None] = {}  # by moment; None where the answer was asked for
        self._moment: tuple[int, History] | None = None
        self._round = lesson.legs[-1].number

    @property
    def working(self) -> bool:
        return bool(self.missing) and not self._failure

    @property
    def at_moment(self) -> bool:
        return self._moment is not None

    def collect(self, background: Background) -> None:
        """Take in the answers that have come."""
        if not self.missing:
            return
        self._failure = None
        for task in self.missing:
            if isinstance(found := background.answer(task), Failure):
                self._failure = found
            elif found:
                self._answers[task] = found
        self.missing = [task for task in self.missing if task not in self._answers]
        for plan in self._plans[len(self._rounds) :]:
            if not all(task in self._answers for task in plan.tasks):
                return
            self._rounds.append(plan.reckon(self._answers))
        errors = [choice for choice in self._choices() if choice.judgement.is_error]
        self._costliest = sorted(errors, key=lambda choice: -choice.judgement.cost)[:MOMENTS]

    def _choices(self) -> list[Choice]:
        return [choice for each in self._rounds for choice in each.choices]

    def act(self, event: Event) -> None:
        match event.get("type"), self._moment:
            case "overview", _:
                self._moment = None
            case "review_round", _:
                self._round = parsing.whole_number(event.get("round"), "The round", 1, 10_000)
            case "moment", _ if self._costliest:
                index = parsing.whole_number(event.get("moment"), "The moment", 1, len(self._costliest)) - 1
                self._open(index)
            case "next_moment", (index, _):
                self._open((index + 1) % len(self._costliest))
            case "move", (index, history) if index not in self._tries:
                self._tries[index] = check_move(history, event)
            case "give_up", (index, _):
                self._tries.setdefault(index, None)
            case _:
                raise InputError("That cannot be done in a review.")

    def _open(self, index: int) -> None:
        choice = self._costliest[index]
        self._moment = index, choice.leg.history.before(choice.count)

    def overview(self) -> dict[str, Any]:
        shown: dict[str, Any] = {
            "chart": reckoning.chart(self._rounds, self._costliest),
            "done": len(self._answers),
            "left": len(self.missing),
            "failure": self._failure and f"The advisor failed. {self._failure.cause}",
        }
        if self.missing:
            return shown
        choices = self._choices()
        grades = Counter(choice.judgement.grade for choice in choices)
        return shown | {
            "result": reckoning.play_and_cards(self._rounds) | {"note": _LUCK},
            "kinds": reckoning.losses_by_kind(self._rounds),
            "grades": [[grade, grades[grade]] for grade in ("best", "fine", *reversed(ERRORS), UNGRADED)],
            "decided": counted(len(choices), "decision"),
            "moments": list(map(self._row, self._costliest)),
            "round": self._round,
            "decisions": [self._row(choice) for choice in choices if choice.leg.number == self._round],
            "notes": [_LIMITS, *caveats(choice.valued.advice for choice in choices)],
        }

    def _row(self, choice: Choice) -> dict[str, Any]:
        valued, judged = choice.valued, choice.judgement
        moment = self._costliest.index(choice) if choice in self._costliest else None
        hidden = moment is not None and moment not in self._tries
        return {
            "game": choice.leg.history.round.rules.game,
            "round": choice.leg.number,
            "move": choice.count,
            "turn": valued.turn,
            "cards": valued.cards,
            "offered": valued.offered,
            "source": {"top": "Pile", "drew": "Drawn", "took": "Taken"}[valued.source],
            "seen": _situation(choice),
            "played": judged.words,
            "grade": judged.grade,
            "cost": judged.amount if judged.is_error else None,
            "verdict": None if hidden else judged.verdict,
            "moment": None if moment is None else moment + 1,
            "link": valued.link,
        }

    def moment(self) -> dict[str, Any]:
        """The table as it stood."""
        assert self._moment
        index, history = self._moment
        choice, position, answered = self._costliest[index], history.round, index in self._tries
        names, last = choice.leg.names, index + 1 == len(self._costliest)
        onward = ("overview", "Back to the review") if last else ("next_moment", "Next moment")
        how = "" if position.phase == "draw" else prompt(history, names, Sight(position.seat))
        then = f"At the time you chose to {choice.judgement.words}."
        return puzzle_screen(history, names, answered=answered) | {
            "kind": "moment",
            # Below zero, so that a move meant for here is stale at the real table.
            "step": -1 - 2 * index - answered,
            "deal": -1 - index,
            "title": f"Costly moment {index + 1} of {len(self._costliest)}",
            "subtitle": f"{position.rules.title} · round {choice.leg.number} · turn {choice.valued.turn}",
            "setting": f"{standing_in_words(position, names)} {_situation(choice)} {then}",
            "prompt": "" if answered else f"Choose again. {how}".strip(),
            "next": {"event": onward[0], "label": onward[1]} if answered else None,
            "verdict": _second_verdict(choice, self._tries[index]) if answered else None,
        }


def _situation(choice: Choice) -> str:
    valued, rules = choice.valued, choice.leg.history.round.rules
    card = card_words(valued.offered)
    offer = f"the top discard was {card}" if valued.source == "top" else f"you {valued.source} {card}"
    if valued.knocker is None:
        return sentence(offer)
    ended = f"{choice.leg.names[valued.knocker]} {game_of(rules).end_past}"
    return f"{ended}, so this was your last turn. {sentence(offer)}"


def _second_verdict(choice: Choice, move: str | None) -> dict[str, Any]:
    first, judgements = choice.judgement, choice.valued.judgements
    best, _, why = first.verdict.partition(". ")
    lines = [first.verdict, f"Your move at the time was a {first.grade}: it gave up {first.amount}."]
    if move is None:
        right, headline, lines[0] = None, f"{best}.", why
    elif (second := judgements[move]) is first:
        right, headline = False, "That is the same move again."
    elif second.is_error:
        right, headline = False, f"To {second.words} is a {second.grade}: it gives up {second.amount}."
    elif second.grade == "best":
        right, headline = True, f"Yes: {second.words}."
        lines[0] = why if move == choice.valued.advice.best.move else first.verdict
    else:
        right, headline = second.cost < first.cost or None, f"To {second.words} is no clear error."
        lines.insert(0, second.verdict)
    return {"right": right, "headline": headline, "lines": lines, "link": choice.valued.link}
