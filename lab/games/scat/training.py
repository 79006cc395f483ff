"""Training for Scat: what a life is worth in a match."""

from functools import cache

import numpy as np
from scipy.special import gammainc, gammaln

from lab.training.game_training import LEAST_SLOPE, Floats, GameTraining, Whole
from sim.games.scat.rules import MOST_LIVES, ScatRules

HIGH_BAR_SHARE = 0.12  # of tables, at which so few hands may knock that the game is quite another


class Training(GameTraining):
    usual_rounds = 16_000_000

    def __init__(self, rules: ScatRules) -> None:
        self.rules = rules

    def some_standings(self, players: int, lanes: int, random: np.random.Generator) -> tuple[Whole, int]:
        return random.integers(int(not self.rules.county), self.rules.lives + 1, (lanes, players)), 0

    def harder_options(self, random: np.random.Generator) -> dict[str, int]:
        return {"min_knock": int(random.integers(25, 31))} if random.random() < HIGH_BAR_SHARE else {}

    def stakes(self, standing: Whole, after: Whole, rounds_left: int) -> tuple[Floats, Floats]:
        spare, players = int(self.rules.county), standing.shape[1]
        before, later = scat_chances(standing + spare), scat_chances(after + spare)
        one_less = [standing + spare - (np.arange(players) == seat) for seat in range(players)]
        slope = before - np.column_stack([scat_chances(less)[:, seat] for seat, less in enumerate(one_less)])
        least = LEAST_SLOPE / players**2
        return (later - before) / np.maximum(slope, least), slope / least


@cache
def _lifetimes() -> tuple[Floats, Floats]:
    """By losses to go and by time: the chance of being out by then, and of going out then."""
    step = 0.5
    times, losses = np.arange(step / 2, 24, step), np.arange(1, MOST_LIVES + 2)[:, None]
    going = np.exp((losses - 1) * np.log(times) - times - gammaln(losses)) * step
    return np.vstack([np.ones_like(times), gammainc(losses, times)]), np.vstack([0 * times, going])


def scat_chances(losses_to_go: Whole) -> Floats:
    """Each seat's chance of being the last in, if every life lost is as likely to be anyone's."""
    seats = np.arange(losses_to_go.shape[1])
    distinct, where = np.unique(losses_to_go.clip(0) @ 16**seats, return_inverse=True)
    out, going = (by_losses[distinct[:, None] >> 4 * seats & 15] for by_losses in _lifetimes())
    chances = (going / out * out.prod(axis=1, keepdims=True)).sum(axis=2)
    return np.asarray(chances / np.maximum(chances.sum(axis=1, keepdims=True), 1e-30))[where]
