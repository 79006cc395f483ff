"""The chance of each score at the deal, found by counting every possible hand."""

from collections import Counter
from functools import cache, lru_cache
from itertools import combinations, product

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sim.core.cards import JOKER, RANK_NAMES, SUIT_NAMES
from sim.games.golf.rules import GolfRules
from sim.games.golf.scoring import SMALL_LAYOUT, layout_score
from sim.games.scat.rules import ScatRules
from sim.games.scat.scoring import hand_halves
from sim.rules import Rules, RulesSpec, load_rules

_RANKS = range(len(RANK_NAMES))


def exact_dealt_scores(rules: RulesSpec) -> pd.DataFrame:
    """Each `dealt_score` that can occur, its `exact` chance and `exact_cumulative`, the chance of no more."""
    scores, ways = map(np.array, zip(*_ways(load_rules(rules)), strict=True))
    if (scores % 1 == 0).all():
        scores = scores.astype(np.int64)
    total = ways.sum()
    return pd.DataFrame(
        {"dealt_score": scores, "exact": ways / total, "exact_cumulative": ways.cumsum() / total}
    )


def with_exact(dealt_scores: pd.DataFrame, rules: Rules) -> pd.DataFrame:
    """A tournament's `dealt_scores`, with the exact chances beside the simulated ones."""
    exact = exact_dealt_scores(rules).set_index("dealt_score").reindex(dealt_scores["dealt_score"])
    return dealt_scores.join(exact.set_axis(dealt_scores.index))


@lru_cache(maxsize=32)
def _ways(rules: Rules) -> list[tuple[float, int]]:
    if isinstance(rules, ScatRules):
        bonus = int(2 * rules.three_of_a_kind)
        return sorted(
            Counter(hand_halves(*hand, bonus) / 2 for hand in combinations(range(JOKER), 3)).items()
        )
    scores = _layout_scores(rules).ravel()
    lowest = int(scores.min())
    counted = np.bincount(scores - lowest, _layout_ways(rules).ravel())
    return [(lowest + cell, int(ways)) for cell, ways in enumerate(counted) if ways]


def _layout_ways(rules: GolfRules) -> NDArray[np.int16]:
    """With an axis for each slot's rank, the number of ways to deal those ranks."""
    in_deck = np.array([len(SUIT_NAMES)] * (len(_RANKS) - 1) + [rules.jokers], dtype=np.int16)
    slots = np.ix_(*[_RANKS] * rules.hand_size)
    ways = np.ones((), dtype=np.int16)
    for slot, ranks in enumerate(slots):
        left = in_deck[ranks] - sum((ranks == earlier).astype(np.int16) for earlier in slots[:slot])
        ways = ways * left.clip(0)
    return ways


def _layout_scores(rules: GolfRules) -> NDArray[np.int16]:
    pairing = rules.pairing

    @cache
    def score(ranks: tuple[int, ...]) -> int:
        return layout_score(ranks, tuple(rules.points[rank] for rank in ranks), pairing)

    if rules.hand_size == SMALL_LAYOUT:
        # A layout scores as its mirror images do, so only one of each four is worked out.
        mirrored = (
            min((a, b, c, d), (b, a, d, c), (c, d, a, b), (d, c, b, a))
            for a, b, c, d in product(_RANKS, repeat=4)
        )
        return np.array([score(ranks) for ranks in mirrored], dtype=np.int16)
    # With six cards only columns pair, so a layout scores the sum of its columns.
    column = np.array(
        [[score((top,) * 3 + (bottom,) * 3) // 3 for bottom in _RANKS] for top in _RANKS], dtype=np.int16
    )
    slots = np.ix_(*[_RANKS] * rules.hand_size)
    return np.asarray(sum(column[slots[place], slots[place + 3]] for place in range(3)))
