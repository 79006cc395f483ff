"""The review of a player's records, for Python and the command line."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from lab.play.review import totals
from lab.play.review.grading import ERRORS, UNGRADED, order_for
from lab.play.review.own_rounds import OwnPlay, OwnRound, own_rounds
from lab.play.review.recorded import names_in, strategies_in, writers_seat
from lab.play.review.rivals import Company
from lab.play.review.totals import Choice, ValuedRound
from lab.tournaments.summary import Listing, Summary
from sim.core.amounts import counted, listed
from sim.play.recorded_matches import matches_in
from sim.play.whose import Records, load_records, seats_of
from sim.strategies.rivals import Against, find_rivals

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = ("round", "turn", "move", "best", "cost", "ci", "grade")
_MOST_LISTED = 20


@dataclass(frozen=True, repr=False)
class Review:
    """Every decision of one player, with the chance of winning the match that it gave up."""

    name: str
    _rounds: list[ValuedRound]

    @property
    def decisions(self) -> list[dict[str, Any]]:
        """Each has its `round` among the records, `turn`, `move`, `best`, `cost`, `ci` and `grade`."""
        return [dict(zip(_COLUMNS, _row(each), strict=True)) for each in totals.choices_in(self._rounds)]

    @property
    def grades(self) -> dict[str, int]:
        """How many decisions got each."""
        counts = Counter(decision["grade"] for decision in self.decisions)
        return {grade: counts[grade] for grade in ("fine", UNGRADED, *reversed(ERRORS))}

    def to_json(self) -> dict[str, Any]:
        head = {"name": self.name, "rounds": len(self._rounds), "grades": self.grades}
        return head | {"decisions": self.decisions, "notes": totals.notes(self._rounds)}

    def to_frame(self) -> "pd.DataFrame":
        """A row for each decision."""
        import pandas as pd

        rows = [(*row[:5], *row[5], row[6]) for row in map(_row, totals.choices_in(self._rounds))]
        return pd.DataFrame(rows, columns=[*_COLUMNS[:5], "low", "high", "grade"])

    def summary(self) -> Summary:
        choices, result = totals.choices_in(self._rounds), totals.play_and_cards(self._rounds)
        errors = [choice for choice in choices if choice.judgement.is_error]
        costliest = totals.costliest(self._rounds, _MOST_LISTED)
        grades = [
            counted(count, grade, "" if grade in ERRORS else grade) for grade, count in self.grades.items()
        ]
        kinds = [
            [row["kind"], str(row["count"]), row["words"]] for row in totals.losses_by_kind(self._rounds)
        ]
        steps = [f"{step['value']} {step['margin']}".strip() for step in result["steps"]]
        return Summary(
            f"Review of {self.name}: {counted(len(self._rounds), 'round')}",
            [
                f"{counted(len(choices), 'decision')}: {listed(grades)}.",
                Listing(
                    "The errors" if len(costliest) == len(errors) else f"The {_MOST_LISTED} costliest errors",
                    ["Round", "Turn", "Move", "Best", "Grade", "Chance given up"],
                    [_told(choice) for choice in errors if choice in costliest],
                    names=5,
                )
                if errors
                else "No decision was clearly an error.",
                Listing("Losses by kind", ["Kind", "Moves", "Wins given up"], kinds, names=1),
                Listing("Play or cards?", [step["label"] for step in result["steps"]], [steps], names=0),
                result["text"],
                totals.IN_WINS,
                *totals.notes(self._rounds),
            ],
        )

    def __repr__(self) -> str:
        return self.summary().to_text()

    def _repr_html_(self) -> str:
        return self.summary().to_html()


def _row(choice: Choice) -> tuple[Any, ...]:
    judged = choice.judgement
    moves = str(judged.chosen.move), str(judged.advice.best.move)
    grade = "fine" if judged.grade == "best" else judged.grade
    return choice.own.number, choice.moment.turn, *moves, judged.cost, list(judged.ci), grade


def _told(choice: Choice) -> list[str]:
    judged, place = choice.judgement, [str(choice.own.number), str(choice.moment.turn)]
    return [*place, choice.words, order_for(choice.game, judged.advice.best), judged.grade, judged.amount]


def review(
    records: Records,
    name: str | None = None,
    *,
    seat: int | None = None,
    against: Against | None = None,
    progress: Callable[[float], object] | None = None,
) -> Review:
    """Grade one player's moves in a file of records, or in a list of records or rounds.

    `seat` serves for records without names, and is that of a match's first round. With neither, the player
    is whoever wrote the first record. A rival is taken for the built-in strategy that the record names, or
    else for a stranger, unless `against` says who they are.
    `progress` is told the fraction done.
    """
    loaded = load_records(records)
    matches, rounds = matches_in(loaded), list[OwnRound]()
    if name is None and seat is None:
        seat = writers_seat(matches[0].rounds[0].round, names_in(matches[0]))
        if given := loaded[0][1].context.get("names"):
            name, seat = (
                (given[seat], None) if given[seat] and given.count(given[seat]) == 1 else (None, seat)
            )
    seats = seats_of([record for _, record in loaded], name, seat)
    for match, first in zip(matches, accumulate((each.number for each in matches), initial=0), strict=False):
        if (player := seats[first]) is None:
            continue
        names, rivals, strategies = names_in(match), Company(), strategies_in(match)
        if against is not None:
            rivals = Company(find_rivals(match.rules, against, match.players).seats)
            strategies = [None] * match.players
        rounds += own_rounds(match, player, names, rivals.around(player, names, strategies), first + 1)
    play, answers = OwnPlay(rounds[0].names[rounds[0].seat], rounds), {}
    tasks = dict.fromkeys(play.tasks())
    for task in tasks:
        answers[task] = task.work()
        if progress:
            progress(len(answers) / len(tasks))
    return Review(play.name, list(totals.valued_rounds(play, answers)))
