"""Training for Golf: what a point is worth in a match, and the luck of the cards that nobody saw."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lab.training.game_training import LEAST_SLOPE, Floats, GameTraining, MatchSoFar, Whole
from sim.core.cards import NUMBERED, RANK_NAMES
from sim.engine.dealing import SECOND_DECK
from sim.games.golf.layouts import MIDDLE_LAYOUT
from sim.games.golf.match_features import usual_cost
from sim.games.golf.rules import GolfRules
from sim.games.golf.scoring import UNKNOWN
from sim.games.golf.table_features import BONUS_POINTS, JACK, JOKER, QUEEN, USUAL_POINTS
from sim.games.registry import game_of
from sim.play.open_block import OpenBlock, Outcome

# The logistic scale of one round's difference in points, by slots. 7 is a standard deviation of about 12.
SPREADS = {4: 7.0, 6: 7.0, 8: 8.0, 9: 8.0, 12: 12.0}
FINAL_SPREAD = 0.3  # with no round left, a lead of a point all but settles it
LEAD_WORTH = 0.8  # a low guess at the points that it saves to play first in a round
SHOWDOWNS = 8
LAST_ROUND_SHARE = 0.4  # The last round differs most from a round alone.
OTHER_MATCH_SHARE, TARGETS = 0.3, (0, 50, 100, 200)


class Training(GameTraining):
    usual_rounds, usual_reply_rounds, unit = 12_000_000, 1_200_000, 10.0

    def __init__(self, rules: GolfRules) -> None:
        self.rules, self.spread = rules, SPREADS[rules.hand_size]
        self.usual_cost = usual_cost(rules.hand_size, rules.mean_card)
        if rules.hand_size > MIDDLE_LAYOUT:
            self.usual_rounds, self.usual_reply_rounds = 1_000_000, 200_000
            self.usual_exploit_rounds, self.hidden = 400_000, (64, 48)
            self.blocks_for_any_table, self.lanes_for_any_table, self.preset_share = 6, 384, 0.3
        elif game_of(rules).face_up:
            self.usual_rounds, self.usual_reply_rounds = 9_000_000, 600_000
            self.usual_exploit_rounds, self.hidden = 2_000_000, (128, 64)

    def some_standings(self, players: int, lanes: int, random: np.random.Generator) -> tuple[Whole, int]:
        if target := self.rules.target:
            near = np.where(random.random((lanes, 1)) < LAST_ROUND_SHARE, 1.5 * self.usual_cost, target)
            highest = target - 1 - random.random((lanes, 1)) * np.minimum(near, target - 1)
            totals = random.normal(0, self.spread * (highest / self.usual_cost) ** 0.5, (lanes, players))
            totals += highest - totals.max(axis=1, keepdims=True)
            return np.rint(totals).astype(np.int64), self.rules.rounds_after(0)
        left = 0 if random.random() < LAST_ROUND_SHARE else int(random.integers(self.rules.rounds))
        spread = self.spread * (self.rules.rounds - 1 - left) ** 0.5
        return np.rint(random.normal(0, spread, (lanes, players))).astype(np.int64), left

    def _rounds_to_play(self, totals: Whole, most: int) -> Floats:
        """By lane, as a column. In a match to a target it is a guess."""
        if not self.rules.target:
            return np.full((len(totals), 1), float(most))
        margin = self.rules.target - totals.max(axis=1, keepdims=True)
        return np.where(margin > 0, np.clip(0.5 + margin / self.usual_cost, 1, most), 0)

    def stakes(self, match: MatchSoFar, outcome: Outcome) -> tuple[Floats, Floats]:
        (standing, rounds_left, costs), after = match, outcome.standing_after.astype(np.int64)
        to_play, later_to_play = (
            self._rounds_to_play(standing, rounds_left + 1),
            self._rounds_to_play(after, rounds_left),
        )
        players = after.shape[1]
        leads = (
            self.rules.finisher_leads & (later_to_play > 0) & (outcome.knockers[:, None] == range(players))
        )
        before = golf_chances(standing, to_play, costs, self.spread)
        later = golf_chances(after - LEAD_WORTH * leads, later_to_play, costs, self.spread)
        slope, least = before * (1 - before), 3 * LEAST_SLOPE * (players - 1) / players**2
        scale = np.maximum(slope, least) * self.unit / (self.spread * to_play**0.5)
        return (later - before) / scale, slope / least

    def harder_options(self, random: np.random.Generator) -> dict[str, Any]:
        """Other kinds of match."""
        others = {
            "target": int(random.choice(TARGETS)),
            "next_leader": str(random.choice(["left", "finisher"])),
        }
        return {name: value for name, value in others.items() if random.random() < OTHER_MATCH_SHARE}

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
        hands, (faces, stock) = block.row("hand").copy(), _stock_of(block)
        deck = np.broadcast_to(faces.astype(np.int8), stock.shape)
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


def _stock_of(block: OpenBlock) -> tuple[Whole, NDArray[np.uint8]]:
    """Cards, and by lane whether the stock holds each."""
    rows = block.row("stock")
    if not block.rules.deck.numbered:
        held = np.unpackbits(rows, axis=1, bitorder="little")
        return np.arange(held.shape[1]) % SECOND_DECK, held
    faces = np.array(block.rules.deck.faces)
    copies, earlier = np.diff(rows, axis=1, prepend=0), np.arange(len(faces)) - np.searchsorted(faces, faces)
    return faces, (earlier < copies[:, faces - NUMBERED]).view(np.uint8)


def golf_chances(
    totals: NDArray[Any], rounds_to_play: Floats | int, usual_costs: Floats, spread: float
) -> Floats:
    expected = totals + rounds_to_play * usual_costs
    spreads = np.maximum(spread * np.sqrt(rounds_to_play), FINAL_SPREAD)
    odds = np.exp((expected.min(axis=1, keepdims=True) - expected) / spreads)
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
