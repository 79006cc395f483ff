"""The advisor at one page's service: hints, the review, and positions for the drill."""

from typing import Any

from lab.advice.result import Advice
from lab.play.background import Background, Failure, Task
from lab.play.drill.puzzles import CardOpinion, Supply
from lab.play.review.decision import Decision
from lab.play.review.grading import caveats, judge, round_cost
from lab.play.review.own_rounds import OwnPlay
from lab.play.server.open_review import OpenReview
from lab.play.tables.drill_table import DrillTable
from lab.play.tables.match_table import MatchTable
from lab.play.tables.opponents import Opponents
from lab.play.tables.table import Bookmark, PageEvent, Table, Visitor
from sim.core.amounts import counted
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
        self._plays: list[OwnPlay] = []
        self._reviews: dict[int, OpenReview] = {}  # by play
        self._open: int | None = None
        self._records: list[dict[str, Any]] = []
        self._arriving, self.awaits_puzzle = True, False
        self._background.want(self, ())

    @property
    def reviewing(self) -> bool:
        return self._open is not None

    def prepare_drill(self, rules: Rules, players: int, opponents: Opponents) -> None:
        """From the first screen, so that the drill can begin at once."""
        if self._background.ahead:
            rivals = opponents.company(rules).filled(players - 1)
            self._background.want(self, self.puzzles.searches(rules, rivals, _PUZZLES_IN_LOBBY))

    def act(self, table: Table, visitor: Visitor, event: PageEvent) -> bool:
        """False if the event is the table's own business."""
        kind = event.get("type")
        if kind == "review":
            self._background.forget_failures()
            self._open_review(table, visitor, event.get("player", 0))
        elif kind == "close_review":
            self._close_review(table, visitor)
        elif kind == "try_again":
            self._background.forget_failures()
            self.puzzles.fruitless = 0
        elif self._open is not None:
            self._reviews[self._open].act(event)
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

    def _open_review(self, table: Table, visitor: Visitor, player: object) -> None:
        if not table.may_review(visitor):
            raise InputError("There is nothing to review until a round of a match is over.")
        if (plays := table.own_play(visitor)) != self._plays:
            self._plays, self._reviews, self._records = plays, {}, table.records()
        index = parsing.whole_number(player, "The player", 0, len(plays) - 1)
        bookmark = table.bookmarks.setdefault((visitor.holder, plays[index].name), Bookmark())
        if index not in self._reviews:
            self._reviews[index] = OpenReview(plays[index], bookmark)
            if self._background.ahead:
                for task in reversed(self._reviews[index].missing[-_HURRIED:]):
                    self._background.hurry(task)
        self._close_review(table, visitor)
        self._open, bookmark.is_open = index, True

    def _close_review(self, table: Table, visitor: Visitor) -> None:
        self._open = None
        for (holder, _), bookmark in table.bookmarks.items():
            bookmark.is_open &= holder != visitor.holder

    def _left_open(self, table: Table, visitor: Visitor) -> int | None:
        """The review that this person was reading when they last left the table."""
        for index, play in enumerate(table.own_play(visitor) if table.bookmarks else ()):
            if table.bookmarks.get((visitor.holder, play.name), Bookmark()).is_open:
                return index
        return None

    def screen(self, table: Table, visitor: Visitor) -> dict[str, Any]:
        """What the page shows at this table. `working` says that there is more to come."""
        index, self._arriving = self._left_open(table, visitor) if self._arriving else self._open, False
        if index is not None and table.may_review(visitor):
            if self._open is None or table.own_play(visitor) != self._plays:  # as when the seats change
                self._open_review(table, visitor, index)
            return self._review_screen(table, index)
        if index is not None:
            self._close_review(table, visitor)  # The host has dealt again, and the others will be waiting.
        if isinstance(table, DrillTable):
            return self._drill_screen(table, visitor)
        shown = table.screen(visitor)
        shown["reviewable"] = table.may_review(visitor)
        if self._hint and self._hint[0] == table.step and shown["board"]["legal"]:
            shown["hint"] = _hint_screen(self._hint[1], self._background.answer(self._hint[1]))
        tasks: list[Task[Any]] = []
        if self._background.ahead and isinstance(table, MatchTable):
            tasks += (task for play in table.own_play(visitor) for task in play.tasks())
        self._background.want_after_click(self, tasks)
        return {"table": shown, "working": "pending" in (shown.get("hint") or ())}

    def _review_screen(self, table: Table, index: int) -> dict[str, Any]:
        review = self._reviews[index]
        review.collect(self._background)
        self._background.want(self, review.missing if review.working else ())
        if choice := review.at_moment:
            return {"table": review.moment(choice)}
        about = {
            "subtitle": f"{table.heading[0]} · {counted(len(self._plays[index].rounds), 'round')}",
            "players": [play.name for play in self._plays],
            "player": index,
            "records": [] if review.missing else self._records,
        }
        return {"match_review": review.overview() | about, "working": review.working}

    def _drill_screen(self, table: DrillTable, visitor: Visitor) -> dict[str, Any]:
        rules, players = table.terms
        rivals = visitor.opponents.company(rules).filled(players - 1)
        searches = self.puzzles.searches(rules, rivals, _PUZZLES_IN_DRILL)
        self.awaits_puzzle = table.puzzle is None
        if puzzle := table.puzzle:
            opinion = CardOpinion(rules, rivals, tuple(puzzle.cards), tuple(puzzle.moves), puzzle.ends)
            self._background.want(self, [opinion, *searches] if opinion.is_quick else [*searches, opinion])
            shown, said = table.screen(visitor), self._background.answer(opinion)
            if not shown["verdict"]:
                return {"table": shown}
            if isinstance(said, Failure):
                said = f"The rule card for this table could not be made. {said.cause}"
            shown["verdict"]["lines"].append(said or "The rule card for this table is being made…")
            return {"table": shown, "working": said is None}
        self._background.want(self, searches)
        title, subtitle = table.heading
        trouble = self.puzzles.trouble
        return {"dealing": {"title": title, "subtitle": subtitle, "trouble": trouble}, "working": not trouble}


def _hint_screen(decision: Decision, advice: Advice | Failure | None) -> dict[str, Any]:
    if advice is None:
        return {"heading": "Hint:", "text": "Weighing your moves…", "pending": True, "move": None}
    if isinstance(advice, Failure):
        return {"heading": "No hint:", "text": f"The advisor failed. {advice.cause} Ask again.", "move": None}
    notes = ["This is only advice. It uses what you can know, and cannot see the hidden cards."]
    if len(advice.moves) > 1:
        second = advice.moves[1]
        # A move can rank lower for the match's sake although it is ahead in the round.
        if second.behind_in_match or second.behind_ci[1] < 0:
            lead = f"{judge(advice, second.move).amount} in the chance of winning the match"
        else:
            lead = f"{round_cost(advice, second)} in this round"
        notes.append(f"Lead over the next best move, with its 95% interval: {lead}.")
    note = " ".join([*notes, *caveats(decision.log.rules, advice, decision.log.players)])
    return {"heading": "Advice:", "text": advice.reason, "note": note, "move": advice.best.move}
