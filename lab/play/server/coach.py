"""The advisor at one page's service: hints, the review, and positions for the drill."""

from typing import Any

from lab.play.background import Background, Failure, Task
from lab.play.drill.puzzles import Fitting, Supply, card_says
from lab.play.review.decision import Decision, Valued
from lab.play.review.grading import round_cost
from lab.play.review.lesson import Lesson
from lab.play.screen.words import counted, with_symbols
from lab.play.server.open_review import Review, caveats
from lab.play.tables.drill_table import DrillTable
from lab.play.tables.match_table import MatchTable
from lab.play.tables.table import Event, Table, Visitor
from sim.core.errors import InputError
from sim.formats import parsing
from sim.rules import Rules

_PUZZLES_IN_LOBBY, _PUZZLES_IN_DRILL = 2, 8
_HURRIED = 4  # A match's last decisions, which a busy server may not have come to.


class Coach:
    def __init__(self, background: Background) -> None:
        self._background, self.puzzles = background, Supply(background)
        self.leave_table()

    def leave_table(self) -> None:
        self._hint: tuple[int, Decision] | None = None  # with the table's step
        self._lessons: list[Lesson] = []
        self._reviews: dict[int, Review] = {}  # by lesson
        self._pupil: int | None = None
        self._records: list[dict[str, Any]] = []
        self.awaits_puzzle = False
        self._background.want(self, ())

    @property
    def reviewing(self) -> bool:
        return self._pupil is not None

    def prepare_drill(self, rules: Rules, players: int) -> None:
        """From the first screen, so that the drill can begin at once."""
        if self._background.ahead:
            self._background.want(self, self.puzzles.searches(rules, players, _PUZZLES_IN_LOBBY))

    def act(self, table: Table, visitor: Visitor, event: Event) -> bool:
        """False if the event is the table's own business."""
        kind = event.get("type")
        if kind == "review":
            self._open_review(table, visitor, event)
        elif kind == "close_review":
            self._pupil = None
        elif kind == "try_again":
            self._background.forget_failures()
            self.puzzles.fruitless = 0
        elif self._pupil is not None:
            self._reviews[self._pupil].act(event)
        elif kind == "hint" and isinstance(table, MatchTable):
            decision = table.decision(visitor)
            if isinstance(self._background.answer(decision), Failure):
                self._background.forget_failures()
                self._hint = None
            if self._hint != (table.step, decision):
                self._hint = table.step, decision
                self._background.hurry(decision)
        else:
            return False
        return True

    def _open_review(self, table: Table, visitor: Visitor, event: Event) -> None:
        if not self.reviewing:
            if not table.may_review(visitor):
                raise InputError("There is nothing to review until a round of a match is over.")
            if (lessons := table.lessons(visitor)) != self._lessons:
                self._lessons, self._reviews, self._records = lessons, {}, table.records()
            self._background.forget_failures()
        pupil = parsing.whole_number(event.get("pupil", 0), "The player", 0, len(self._lessons) - 1)
        if pupil not in self._reviews:
            self._reviews[pupil] = Review(self._lessons[pupil])
            if self._background.ahead:
                for task in reversed(self._reviews[pupil].missing[-_HURRIED:]):
                    self._background.hurry(task)
        self._pupil = pupil

    def screen(self, table: Table, visitor: Visitor) -> dict[str, Any]:
        """What the page shows at this table. `working` says that there is more to come."""
        if self.reviewing and not table.may_review(visitor):
            self._pupil = None  # The host has dealt again, and the others will be waiting.
        if self._pupil is not None:
            return self._review_screen(table, self._pupil)
        if isinstance(table, DrillTable):
            return self._drill_screen(table, visitor)
        shown = table.screen(visitor)
        shown["reviewable"] = table.may_review(visitor)
        if self._hint and self._hint[0] == table.step and shown["board"]["legal"]:
            shown["hint"] = _hint_screen(self._background.answer(self._hint[1]))
        tasks: list[Task[Any]] = []
        if self._background.ahead and isinstance(table, MatchTable):
            tasks += (task for lesson in table.lessons(visitor) for task in lesson.tasks_so_far())
        self._background.want(self, tasks)
        return {"table": shown, "working": "pending" in (shown.get("hint") or ())}

    def _review_screen(self, table: Table, pupil: int) -> dict[str, Any]:
        review = self._reviews[pupil]
        review.collect(self._background)
        self._background.want(self, review.missing if review.working else ())
        if review.at_moment:
            return {"table": review.moment()}
        about = {
            "subtitle": f"{table.heading[0]} · {counted(len(self._lessons[pupil].legs), 'round')}",
            "pupils": [lesson.name for lesson in self._lessons],
            "pupil": pupil,
            "records": [] if review.missing else self._records,
        }
        return {"match_review": review.overview() | about, "working": review.working}

    def _drill_screen(self, table: DrillTable, visitor: Visitor) -> dict[str, Any]:
        searches = self.puzzles.searches(*table.terms, _PUZZLES_IN_DRILL)
        self._background.want(self, [*searches, Fitting(*table.terms)])
        self.awaits_puzzle = table.puzzle is None
        if table.puzzle:
            shown = table.screen(visitor)
            if not shown["verdict"]:
                return {"table": shown}
            card = self.puzzles.card(*table.terms)
            shown["verdict"]["lines"].append(card_says(card, table.position, table.puzzle.ends))
            return {"table": shown, "working": card is None}
        title, subtitle = table.heading
        trouble = self.puzzles.trouble
        return {"dealing": {"title": title, "subtitle": subtitle, "trouble": trouble}, "working": not trouble}


def _hint_screen(found: Valued | Failure | None) -> dict[str, Any]:
    if found is None:
        return {"heading": "Hint:", "text": "Weighing your moves…", "pending": True, "move": None}
    if isinstance(found, Failure):
        return {"heading": "No hint:", "text": f"The advisor failed. {found.cause} Ask again.", "move": None}
    advice, notes = found.advice, ["Only advice: it uses what you can know, so it cannot see what is coming."]
    if len(advice.moves) > 1:
        second = advice.moves[1]
        # A move can rank lower for the match's sake although it is ahead in the round.
        if second.behind_in_match or second.behind_ci[1] < 0:
            lead = f"{found.judgements[second.move].amount} in the chance of winning the match"
        else:
            lead = f"{round_cost(advice, second)} in this round"
        notes.append(f"Lead over the next best move, with its 95% interval: {lead}.")
    note = " ".join([*notes, *caveats([advice])])
    return {"heading": "Advice:", "text": with_symbols(advice.reason), "note": note, "move": advice.best.move}
