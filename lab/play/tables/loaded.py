"""Finds the matches in a file of records, and follows each player from seat to seat."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from unicodedata import normalize

from lab.play.history import History
from lab.play.review.decision import PEOPLE, expected_of
from lab.play.review.lesson import Leg, Sequel, sequel
from lab.play.tables.seats import LONGEST_NAME, checked_name
from sim.core.errors import InputError
from sim.games.registry import game_of
from sim.play.log import Standing
from sim.play.records import Record, replay


@dataclass(frozen=True)
class Loaded:
    """A round with a standing. `names` are by seat, as they were when its match began."""

    record: Record
    history: History
    names: list[str]
    opens: bool

    def leg(self, name: str, number: int) -> Leg:
        seat, strategies = self.names.index(name), self.record.context.get("strategies") or [None]
        rivals = {each for other, each in enumerate(strategies) if other != seat}
        strategy = rivals.pop() if len(rivals) == 1 else None
        rival = expected_of(self.record.rules, strategy) if strategy else PEOPLE
        return Leg(self.history, self.names, seat, rival, number, self.opens)


def history_of(record: Record) -> History:
    history = History(replay(replace(record, moves=(), result=None)))
    for move in record.moves:
        history.play(move)
    return history


def names_in(record: Record) -> list[str]:
    names: list[str] = []
    given = record.context.get("names") or record.context.get("strategies") or [""] * record.players
    for seat, name in enumerate(given):
        try:
            names.append(checked_name(normalize("NFC", name or "")[:LONGEST_NAME], names))
        except InputError:
            names.append(f"Seat {seat + 1}")
    return names


def load_rounds(records: Iterable[Record]) -> list[Loaded]:
    loaded: list[Loaded] = []
    for record in records:
        following = _sequel_in(record, loaded[-1]) if loaded else None
        standing = following.standing if following else _standing_in(record)
        context = {game_of(record.rules).standing_name: standing.by_seat, "rounds_left": standing.rounds_left}
        names = [loaded[-1].names[seat] for seat in following.seats] if following else names_in(record)
        loaded.append(Loaded(record, history_of(replace(record, context=context)), names, not following))
    return loaded


def _sequel_in(record: Record, last: Loaded) -> Sequel | None:
    """The sequel of the last round, if the record has names or a standing, and they are that round's."""
    following = sequel(last.history.round)
    if not following or (record.rules, record.players) != (last.record.rules, len(following.seats)):
        return None
    names = last.record.context.get("names")
    expected = {
        "names": names and [names[seat] for seat in following.seats],
        game_of(record.rules).standing_name: list(following.standing.by_seat),
    }
    agreed = [record.context[key] == value for key, value in expected.items() if key in record.context]
    return following if agreed and all(agreed) else None


def _standing_in(record: Record) -> Standing:
    """A round that does not say otherwise is the first of a match."""
    rules, context = record.rules, record.context
    by_seat = context.get(game_of(rules).standing_name, [rules.starting_standing] * record.players)
    left = context.get("rounds_left", max(rules.rounds_in_match - max(context.get("round", 1), 1), 0))
    return Standing(tuple(by_seat), left if rules.rounds_in_match else 0)
