"""Who sits where. The order around the table changes with the deal, so nobody always follows one rival."""

from functools import cache
from itertools import permutations

MOST_PLAYERS_FOR_EVERY_ORDER = 5


@cache
def orders(players: int) -> tuple[tuple[int, ...], ...]:
    """Orders around a round table in which everyone follows everyone else equally often.

    Small tables use all of them. Larger ones use Walecki's zigzag, turned to every start and run both ways.
    """
    if players <= MOST_PLAYERS_FOR_EVERY_ORDER:
        return tuple((0, *rest) for rest in permutations(range(1, players)))
    ring = players - 1
    zigzag = [(step + 1) // 2 * (1 if step % 2 else -1) for step in range(ring)]
    paths = [[1 + (start + offset) % ring for offset in zigzag] for start in range(ring)]
    return tuple((0, *way) for path in paths for way in (path, path[::-1]))
