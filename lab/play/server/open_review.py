"""A match review as one page has it open: the figures, and a second try at the costliest moments."""

from collections import Counter
from typing import Any

from lab.advice.links import advisor_link
from lab.play.background import Background, Failure
from lab.play.review import totals
from lab.play.review.decision import ReviewTask
from lab.play.review.grading import ERRORS, UNGRADED, judge, order_for, rivals_of, verdict
from lab.play.review.own_rounds import OwnPlay, OwnRound
from lab.play.review.totals import Choice, ValuedRound
from lab.play.screen.board import prompt
from lab.play.screen.presenter import Sight, shape
from lab.play.screen.puzzle_screen import puzzle_screen, standing_in_words
from lab.play.screen.words import named_card, sentence
from lab.play.tables.table import Bookmark, PageEvent, check_move
from sim.core.amounts import counted
from sim.core.errors import InputError
from sim.core.moves import Move
from sim.formats import parsing
from sim.games.registry import game_of
from sim.play.round import Round

MOMENTS = 3
_LUCK = (
    "“At the start” is the chance that the expert would have had in your seat. “The play” is "
    "what your moves gave up. “The cards” is all the luck: the deals, the draws, and rivals who "
    "did better or worse than expected."
)


class OpenReview:
    """The better move at one of the costliest moments is not sent until it has been tried or asked for."""

    def __init__(self, play: OwnPlay, bookmark: Bookmark) -> None:
        self._play, self._bookmark = play, bookmark
        if bookmark.rounds != len(play.rounds):
            bookmark.rounds, bookmark.round, bookmark.moment = len(play.rounds), None, None
        self._answers: dict[ReviewTask, Any] = {}
        self.missing = list(dict.fromkeys(play.tasks()))
        self._failure: Failure | None = None
        self._rounds: list[ValuedRound] = []
        self._costliest: list[Choice] = []
        self._positions: dict[OwnRound, list[Round]] = {}

    @property
    def working(self) -> bool:
        return bool(self.missing) and not self._failure

    @property
    def at_moment(self) -> Choice | None:
        return next((each for each in self._costliest if _place(each) == self._bookmark.moment), None)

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
        self._rounds += totals.valued_rounds(self._play, self._answers, len(self._rounds))
        if not self.missing:
            self._costliest = totals.costliest(self._rounds, MOMENTS)

    def act(self, event: PageEvent) -> None:
        bookmark, choice = self._bookmark, self.at_moment
        match event.get("type"):
            case "overview":
                bookmark.moment = None
            case "review_round":
                bookmark.round = parsing.whole_number(event.get("round"), "The round", 1, 10_000)
            case "moment" if self._costliest:
                number = parsing.whole_number(event.get("moment"), "The moment", 1, len(self._costliest))
                bookmark.moment = _place(self._costliest[number - 1])
            case "next_moment" if choice:
                bookmark.moment = _place((self._costliest * 2)[self._costliest.index(choice) + 1])
            case "move" if choice and _place(choice) not in bookmark.tries:
                bookmark.tries[_place(choice)] = check_move(self._position(choice), event)
            case "give_up" if choice:
                bookmark.tries.setdefault(_place(choice), None)
            case _:
                raise InputError("That cannot be done in a review.")

    def _position(self, choice: Choice) -> Round:
        if choice.own not in self._positions:
            self._positions[choice.own] = list(choice.own.played.positions())
        return self._positions[choice.own][choice.moment.made]

    def overview(self) -> dict[str, Any]:
        shown: dict[str, Any] = {
            "chart": totals.chart(self._rounds, self._costliest),
            "done": len(self._answers),
            "left": len(self.missing),
            "failure": self._failure and f"The advisor failed. {self._failure.cause}",
        }
        if self.missing:
            return shown
        choices, numbers = totals.choices_in(self._rounds), [own.number for own in self._play.rounds]
        number = self._bookmark.round if self._bookmark.round in numbers else numbers[-1]
        grades = Counter(choice.judgement.grade for choice in choices)
        return shown | {
            "result": totals.play_and_cards(self._rounds) | {"note": _LUCK},
            "kinds": totals.losses_by_kind(self._rounds),
            "kinds_note": totals.IN_WINS,
            "grades": [[grade, grades[grade]] for grade in ("best", "fine", *reversed(ERRORS), UNGRADED)],
            "decided": counted(len(choices), "decision"),
            "moments": list(map(self._row, self._costliest)),
            "round": number,
            "decisions": [self._row(choice) for choice in choices if choice.own.number == number],
            "notes": totals.notes(self._rounds),
        }

    def _row(self, choice: Choice) -> dict[str, Any]:
        judged, position = choice.judgement, self._position(choice)
        moment = self._costliest.index(choice) + 1 if choice in self._costliest else None
        hidden = moment and _place(choice) not in self._bookmark.tries
        hand = zip(position.hands[position.seat], position.known[position.seat], strict=True)
        return {
            "shape": shape(position.rules),
            "round": choice.own.number,
            "move": choice.moment.made,
            "turn": choice.moment.turn,
            "cards": [card if known else None for card, known in hand],
            "offered": position.drawn or position.top,
            "source": "Taken" if position.taken else "Drawn" if position.drawn else "Pile",
            "seen": _situation(position, choice.own.names),
            "played": choice.words,
            "grade": judged.grade,
            "cost": judged.amount if judged.is_error else None,
            "verdict": None if hidden else verdict(judged, position, choice.own.names),
            "moment": moment,
            "link": _link(choice, position),
        }

    def moment(self, choice: Choice) -> dict[str, Any]:
        """The table as it stood."""
        index, position, tries = self._costliest.index(choice), self._position(choice), self._bookmark.tries
        names, last, answered = choice.own.names, choice is self._costliest[-1], _place(choice) in tries
        onward = ("overview", "Back to the review") if last else ("next_moment", "Next moment")
        how = "" if position.phase == "draw" else prompt(position, names, Sight(position.seat))
        then = f"At the time you chose to {choice.words}."
        return puzzle_screen(position, names, answered=answered) | {
            "kind": "moment",
            # Below zero, so that a move meant for here is stale at the real table.
            "step": -1 - 2 * index - answered,
            "deal": -1 - index,
            "title": f"Costly moment {index + 1} of {len(self._costliest)}",
            "subtitle": f"{position.rules.title} · round {choice.own.number} · turn {choice.moment.turn}",
            "setting": f"{standing_in_words(position, names)} {_situation(position, names)} {then}",
            "prompt": "" if answered else f"Choose again. {how}".strip(),
            "next": {"event": onward[0], "label": onward[1]} if answered else None,
            "verdict": _second_verdict(choice, position, tries[_place(choice)]) if answered else None,
        }


def _place(choice: Choice) -> tuple[int, int]:
    return choice.own.number, choice.moment.made


def _link(choice: Choice, position: Round) -> str:
    return advisor_link(position, rivals_of(choice.judgement.advice, position.players), choice.own.number)


def _situation(position: Round, names: tuple[str, ...]) -> str:
    offer = "you took" if position.taken else "you drew" if position.drawn else "the top discard was"
    said = sentence(f"{offer} {named_card(position.drawn or position.top)}")
    if position.knocker is None or position.knocker == position.seat:
        return said
    return f"{names[position.knocker]} {game_of(position.rules).end_past}, so this was your last turn. {said}"


def _second_verdict(choice: Choice, position: Round, move: Move | None) -> dict[str, Any]:
    first, names = choice.judgement, choice.own.names
    lines = [
        verdict(first, position, names),
        f"Your move at the time was a {first.grade}: it gave up {first.amount}.",
    ]
    best, _, why = lines[0].partition(". ")
    second = judge(first.advice, move or first.chosen.move)
    words = order_for(choice.game, second.chosen)
    if move is None:
        right, headline, lines[0] = None, f"{best}.", why
    elif second.chosen is first.chosen:
        right, headline = False, "That is the same move again."
    elif second.is_error:
        right, headline = False, f"To {words} is a {second.grade}: it gives up {second.amount}."
    elif second.grade == "best":
        right, headline = True, f"Yes: {words}."
        lines[0] = why if second.chosen is first.advice.best else lines[0]
    else:
        right, headline = second.cost < first.cost or None, f"To {words} is no clear error."
        lines.insert(0, verdict(second, position, names))
    return {"right": right, "headline": headline, "lines": lines, "link": _link(choice, position)}
