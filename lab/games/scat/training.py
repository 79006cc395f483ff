"""Training for Scat: what a life is worth in a match."""

from functools import lru_cache

import numpy as np
from scipy.special import gammainc

from lab.training.game_training import LEAST_SLOPE, Floats, GameTraining, MatchSoFar, Whole
from sim.games.scat.rules import MOST_LIVES, ScatRules
from sim.play.open_block import Outcome

HIGH_BAR_SHARE = 0.12  # of tables, at which so few hands may knock that the game is quite another
SLOWEST_PACE = 0.15
_TIMES = np.append(0, np.geomspace(0.1, 160, 40))  # in which the seat that loses most loses one life


class Training(GameTraining):
    usual_rounds, usual_reply_rounds = 16_000_000, 2_000_000

    def __init__(self, rules: ScatRules) -> None:
        self.rules = rules

    def some_standings(self, players: int, lanes: int, random: np.random.Generator) -> tuple[Whole, int]:
        return random.integers(int(not self.rules.county), self.rules.lives + 1, (lanes, players)), 0

    def harder_options(self, random: np.random.Generator) -> dict[str, int]:
        return {"min_knock": int(random.integers(25, 31))} if random.random() < HIGH_BAR_SHARE else {}

    def stakes(self, match: MatchSoFar, outcome: Outcome) -> tuple[Floats, Floats]:
        after = outcome.standing_after.astype(np.int64)
        spare, players, costs = int(self.rules.county), after.shape[1], match.usual_costs
        to_go = match.standing + spare
        before, later = scat_chances(to_go, costs), scat_chances(after + spare, costs)
        one_less = [scat_chances(to_go - (np.arange(players) == seat), costs) for seat in range(players)]
        slope = before - np.column_stack([chances[:, seat] for seat, chances in enumerate(one_less)])
        least = LEAST_SLOPE / players**2
        return (later - before) / np.maximum(slope, least), slope / least


@lru_cache(maxsize=256)
def _lifetimes(pace: float) -> tuple[Floats, Floats]:
    """By losses to go and by span of time: the chance of being out by its middle, and of going out in it."""
    out = gammainc(np.arange(1, MOST_LIVES + 2)[:, None], pace * _TIMES)
    out = np.vstack([np.ones_like(_TIMES), out])
    return (out[:, 1:] + out[:, :-1]) / 2, np.diff(out)


def scat_chances(losses_to_go: Whole, usual_costs: Floats) -> Floats:
    """Each seat's chance of being the last in, if it loses lives at random, at the pace of its usual cost."""
    seats = np.arange(losses_to_go.shape[1])
    distinct, where = np.unique(losses_to_go.clip(0) @ 16**seats, return_inverse=True)
    paces = np.maximum(usual_costs / max(usual_costs.max(), 1e-9), SLOWEST_PACE).tolist()
    by_seat = np.array([_lifetimes(pace) for pace in paces])
    out, going = (by_seat[seats, part, distinct[:, None] >> 4 * seats & 15] for part in range(2))
    chances = (going / out * out.prod(axis=1, keepdims=True)).sum(axis=2)
    return np.asarray(chances / np.maximum(chances.sum(axis=1, keepdims=True), 1e-30))[where]
