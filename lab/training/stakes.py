"""What a round is worth to each seat: its edge, or in a match its effect on the chance of winning that."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammainc, gammaln

from sim.games.scat.rules import ScatRules
from sim.play.block import Outcome
from sim.rules import Rules

MOST_LIVES = 10
GOLF_UNIT = 10.0  # points that count as much as a life, so that both games learn at the same rates
GOLF_SPREAD = 7.0  # the logistic scale of one round's difference in points: a standard deviation of about 12
FINAL_SPREAD = 0.3  # with no round left, a lead of a point all but settles it
LEAST_SLOPE = 0.1  # as a share of an even match's, so that a lost cause does not shout


def unit_of(rules: Rules) -> float:
    return 1.0 if isinstance(rules, ScatRules) else GOLF_UNIT


def some_standings(
    rules: Rules, players: int, lanes: int, random: np.random.Generator
) -> tuple[NDArray[np.int64], int]:
    """Lives or totals from all over a match, by lane and seat, and the rounds left."""
    if isinstance(rules, ScatRules):
        return random.integers(int(not rules.county), rules.lives + 1, (lanes, players)), 0
    # The last round differs most from a round alone.
    left = 0 if random.random() < 0.4 else int(random.integers(rules.rounds))
    spread = GOLF_SPREAD * (rules.rounds - 1 - left) ** 0.5
    return np.rint(random.normal(0, spread, (lanes, players))).astype(np.int64), left


@cache
def _lifetimes() -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """By losses to go and by time: the chance of being out by then, and of going out then."""
    step = 0.5
    times, losses = np.arange(step / 2, 24, step), np.arange(1, MOST_LIVES + 1)[:, None]
    going = np.exp((losses - 1) * np.log(times) - times - gammaln(losses)) * step
    return np.vstack([np.ones_like(times), gammainc(losses, times)]), np.vstack([0 * times, going])


def scat_chances(losses_to_go: NDArray[np.int64]) -> NDArray[np.float64]:
    """Each seat's chance of being the last in, if every life lost is as likely to be anyone's."""
    distinct, where = np.unique(
        losses_to_go.clip(0) @ 16 ** np.arange(losses_to_go.shape[1]), return_inverse=True
    )
    losses = distinct[:, None] >> 4 * np.arange(losses_to_go.shape[1]) & 15
    out, going = (table[losses] for table in _lifetimes())
    chances = (going / out * out.prod(axis=1, keepdims=True)).sum(axis=2)
    return np.asarray(chances / np.maximum(chances.sum(axis=1, keepdims=True), 1e-30))[where]


def golf_chances(totals: NDArray[np.int64], rounds_to_play: int) -> NDArray[np.float64]:
    spread = GOLF_SPREAD * rounds_to_play**0.5 or FINAL_SPREAD
    odds = np.exp((totals.min(axis=1, keepdims=True) - totals) / spread)
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def rewards(
    rules: Rules, outcome: Outcome, standing: NDArray[np.int64] | None, rounds_left: int
) -> NDArray[np.float32]:
    """By lane and seat. A change in chances is scaled to the size of an edge, which alters no best move."""
    players = outcome.costs.shape[1]
    if standing is None:
        edges = np.column_stack([outcome.edges(seat) for seat in range(players)])
        return (edges / unit_of(rules)).astype(np.float32)
    after = outcome.standing_after.astype(np.int64)
    if isinstance(rules, ScatRules):
        spare = int(rules.county)
        before, later = scat_chances(standing + spare), scat_chances(after + spare)
        one_less = [standing + spare - (np.arange(players) == seat) for seat in range(players)]
        slope = before - np.column_stack([scat_chances(less)[:, seat] for seat, less in enumerate(one_less)])
        slope = np.maximum(slope, LEAST_SLOPE / players**2)
    else:
        before, later = golf_chances(standing, rounds_left + 1), golf_chances(after, rounds_left)
        even = np.maximum(before * (1 - before), 3 * LEAST_SLOPE * (players - 1) / players**2)
        slope = even * GOLF_UNIT / (GOLF_SPREAD * (rounds_left + 1) ** 0.5)
    return np.asarray((later - before) / slope, np.float32)
