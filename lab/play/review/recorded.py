"""Who played in a match that was read from records."""

from unicodedata import normalize

from lab.play.seats import LONGEST_NAME, checked_name
from lab.tournaments.setup import unnumbered
from sim.core.errors import InputError
from sim.play.recorded_matches import RecordedMatch


def names_in(match: RecordedMatch) -> list[str]:
    """By player, and no two alike."""
    context, names = match.records[0].context, list[str]()
    for seat, name in enumerate(context.get("names") or context.get("strategies") or [""] * match.players):
        try:
            names.append(checked_name(normalize("NFC", name or "")[:LONGEST_NAME], names))
        except InputError:
            names.append(f"Seat {seat + 1}")
    return names


def strategies_in(match: RecordedMatch) -> list[str | None]:
    """By player. A person has none."""
    given = match.records[0].context.get("strategies") or [None] * match.players
    return [name and unnumbered(name) for name in given]
