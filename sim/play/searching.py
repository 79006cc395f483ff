"""The decorator for strategies that get all that their seat has seen."""

from collections.abc import Callable, Sequence
from typing import Any

from sim.games.decisions import Parameter
from sim.play.seen import Seen
from sim.strategies.users.strategies import UsersStrategy, games_of


def plays_rounds(
    game: str | Sequence[str], /, *, name: str = "", **parameters: Parameter
) -> Callable[[Any], UsersStrategy]:
    """As `plays`, for plain Python that looks back or searches ahead.

    Each function takes what `Round.seen()` gives, and returns one of its `legal` moves.
    """
    games = games_of(game)
    return lambda draw: UsersStrategy(draw, games, parameters, name, seen_as=Seen)
