"""Who played in a match that was read from records."""

from unicodedata import normalize

from lab.play.seats import LONGEST_NAME, checked_name
from lab.tournaments.setup import unnumbered
from sim.core.errors import InputError
from sim.play.log import HIDDEN
from sim.play.recorded_matches import RecordedMatch
from sim.play.round import Round


def names_in(match: RecordedMatch) -> list[str]:
    """By player, and no two alike."""
    context, names = match.records[0].context, list[str]()
    for seat, name in enumerate(context.get("names") or context.get("strategies") or [""] * match.players):
        try:
            names.append(checked_name(normalize("NFC", name or "")[:LONGEST_NAME], names))
        except InputError:
            names.append(f"Seat {seat}")
    return names


def strategies_in(match: RecordedMatch) -> list[str | None]:
    """By player. A person has none."""
    given = match.records[0].context.get("strategies") or [None] * match.players
    return [name and unnumbered(name) for name in given]


def writers_seat(played: Round, names: list[str]) -> int:
    """That of the player called You, or else the first of those with the fewest cards that are `?`."""
    unseen = [played.log.dealt[seat : -1 : played.players].count(HIDDEN) for seat in range(played.players)]
    return names.index("You") if "You" in names else unseen.index(min(unseen))
