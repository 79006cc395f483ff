"""The matches in a run of records. A record that follows no other begins one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sim.formats import text
from sim.games.registry import game_of
from sim.play.match import MatchSoFar, SeatedRound
from sim.play.records import Record, replay, seats_before
from sim.play.round import Round


class RecordedMatch(MatchSoFar):
    """`records` has one for each of its `rounds`. If the first gives no standing, all start level."""

    def __init__(self, first: Record) -> None:
        rules, number = first.rules, max(first.context.get("round", 1), 1)
        played = _replay_from(
            first, [rules.starting_standing] * first.players, rules.rounds_in_match - number
        )
        super().__init__([SeatedRound(list(range(first.players)), played)])
        self.records = [first]

    def go_on(self, record: Record) -> "RecordedMatch":
        """This match with the record as its next round, or else the match that the record begins."""
        last = self.round
        seats = None if self.over else seats_before(record, self.records[-1], last)
        if not seats:
            return RecordedMatch(record)
        follows = last.scored and sorted(seats) == sorted(last.next_seats())
        if follows or (game_of(self.rules).standing_name in record.context and self._may_go_on_with(seats)):
            standing = [last.match_after()[seat][0] for seat in seats]
            self.add(_replay_from(record, standing, last.rounds_left - 1), seats)
            self.records.append(record)
            return self
        # The score is lost, but the players are the same.
        fresh = RecordedMatch(record)
        fresh.round.follow(last, seats)
        return fresh

    def _may_go_on_with(self, seats: Sequence[int]) -> bool:
        """Nobody leaves a match that has a set number of rounds."""
        return self.round.over and (len(seats) == self.players or not self.rules.rounds_in_match)


def matches_in(records: Iterable[tuple[str, Record]]) -> list[RecordedMatch]:
    """Each record comes with its place, for a message."""
    matches: list[RecordedMatch] = []
    for place, record in records:
        with text.located(place):
            match = matches[-1].go_on(record) if matches else RecordedMatch(record)
        if match not in matches[-1:]:
            matches.append(match)
    return matches


def _replay_from(record: Record, standing: Sequence[int], rounds_left: int) -> Round:
    """What the record says outranks these two."""
    otherwise = {game_of(record.rules).standing_name: standing, "rounds_left": max(rounds_left, 0)}
    return replay(replace(record, context=otherwise | record.context))
