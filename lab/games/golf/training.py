"""Training for Golf: what a point is worth in a match, and the luck of the cards that nobody saw."""

from collections.abc import Iterator

import numpy as np

from lab.training.game_training import LEAST_SLOPE, Floats, GameTraining, MatchSoFar, Whole
from sim.core.cards import RANK_NAMES
from sim.engine.dealing import SECOND_DECK
from sim.games.golf.rules import GolfRules
from sim.games.golf.scoring import UNKNOWN
from sim.games.golf.table_features import BONUS_POINTS, JACK, JOKER, QUEEN, USUAL_POINTS
from sim.games.registry import game_of
from sim.play.open_block import OpenBlock, Outcome

SPREAD = 7.0  # the logistic scale of one round's difference in points: a standard deviation of about 12
FINAL_SPREAD = 0.3  # with no round left, a lead of a point all but settles it
SHOWDOWNS = 8


class Training(GameTraining):
    usual_rounds, usual_reply_rounds, unit = 12_000_000, 1_200_000, 10.0

    def __init__(self, rules: GolfRules) -> None:
        self.rules = rules
        if game_of(rules).face_up:
            self.usual_rounds, self.usual_reply_rounds = 9_000_000, 600_000
            self.usual_exploit_rounds, self.hidden = 2_000_000, (128, 64)

    def some_standings(self, players: int, lanes: int, random: np.random.Generator) -> tuple[Whole, int]:
        # The last round differs most from a round alone.
        left = 0 if random.random() < 0.4 else int(random.integers(self.rules.rounds))
        spread = SPREAD * (self.rules.rounds - 1 - left) ** 0.5
        return np.rint(random.normal(0, spread, (lanes, players))).astype(np.int64), left

    def stakes(self, match: MatchSoFar, after: Whole) -> tuple[Floats, Floats]:
        (standing, rounds_left, costs), players = match, after.shape[1]
        before, later = (
            golf_chances(standing, rounds_left + 1, costs),
            golf_chances(after, rounds_left, costs),
        )
        slope, least = before * (1 - before), 3 * LEAST_SLOPE * (players - 1) / players**2
        scale = np.maximum(slope, least) * self.unit / (SPREAD * (rounds_left + 1) ** 0.5)
        return (later - before) / scale, slope / least

    def some_points(self, share: float, random: np.random.Generator) -> dict[str, int]:
        points = {
            rank: random.choice(usual) for rank, usual in USUAL_POINTS.items() if random.random() < share
        }
        if random.random() < share:
            points[JACK] = points[QUEEN] = random.choice([10, 20])
        if random.random() < share / 2:
            bonus = BONUS_POINTS[0] if random.random() < 0.5 else random.choice(BONUS_POINTS)
            points[int(random.integers(JOKER))] = bonus
        return {RANK_NAMES[rank]: int(value) for rank, value in points.items()}

    def showdowns(self, block: OpenBlock, random: np.random.Generator) -> Iterator[Outcome]:
        """Dealing the face-down cards again makes a reward far less noisy, and leaves its mean as it was."""
        if not block.game.face_up:  # Four cards end with few that nobody saw.
            yield block.outcome()
            return
        # After a reshuffle the stock's cards are known not to be those face down.
        unseen = (block.row("known") == UNKNOWN) & (block.cards_gone <= self.rules.deck_size)[:, None, None]
        lanes, seats, slots = np.nonzero(unseen)
        hands, stock = block.row("hand").copy(), np.unpackbits(block.row("stock"), axis=1, bitorder="little")
        deck = np.broadcast_to((np.arange(stock.shape[1]) % SECOND_DECK).astype(np.int8), stock.shape)
        cards = np.hstack([deck, hands.reshape(block.lanes, -1)])
        pool = np.hstack([stock, unseen.reshape(block.lanes, -1)])
        shuffled = np.take_along_axis(
            cards, np.argsort(random.random(pool.shape, np.float32) - 2 * pool), axis=1
        )
        sizes, needed = pool.sum(axis=1).astype(np.intp)[lanes], unseen.sum(axis=(1, 2))[lanes]
        places = np.arange(len(lanes)) - np.searchsorted(lanes, lanes)
        for showdown in range(SHOWDOWNS):
            hands[lanes, seats, slots] = shuffled[lanes, (places + showdown * needed) % sizes]
            block.row("hand")[:] = hands
            yield block.outcome()


def golf_chances(totals: Whole, rounds_to_play: int, usual_costs: Floats) -> Floats:
    expected = totals + rounds_to_play * usual_costs
    spread = SPREAD * rounds_to_play**0.5 or FINAL_SPREAD
    odds = np.exp((expected.min(axis=1, keepdims=True) - expected) / spread)
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
