from dataclasses import replace
from functools import cache, partial
from itertools import product

import numpy as np
from numpy.typing import NDArray

from sim.core.cards import RANK_NAMES, SUIT_NAMES
from sim.games.golf.layouts import SMALL_LAYOUT
from sim.games.golf.rules import GolfRules

_RANKS = range(len(RANK_NAMES))


def ways(rules: GolfRules) -> dict[float, int]:
    scores = _layout_scores(rules).ravel()
    lowest = int(scores.min())
    counted = np.bincount(scores - lowest, _layout_ways(rules).ravel())
    return {lowest + cell: int(count) for cell, count in enumerate(counted) if count}


def _layout_ways(rules: GolfRules) -> NDArray[np.int32]:
    """With an axis for each slot's rank, the number of ways to deal those ranks."""
    in_deck = np.array([len(SUIT_NAMES) * rules.decks] * (len(_RANKS) - 1) + [rules.jokers], dtype=np.int16)
    slots = np.ix_(*[_RANKS] * rules.hand_size)
    ways = np.ones((), dtype=np.int32)
    for slot, ranks in enumerate(slots):
        left = in_deck[ranks] - sum((ranks == earlier).astype(np.int16) for earlier in slots[:slot])
        ways = ways * left.clip(0)
    return ways


def _score(rules: GolfRules, ranks: tuple[int, ...]) -> int:
    return int(rules.score([len(SUIT_NAMES) * rank for rank in ranks]))


def _layout_scores(rules: GolfRules) -> NDArray[np.int16]:
    score = cache(partial(_score, rules))
    if rules.hand_size == SMALL_LAYOUT:
        # A layout scores as its mirror images do, so only one of each four is worked out.
        mirrored = (
            min((a, b, c, d), (b, a, d, c), (c, d, a, b), (d, c, b, a))
            for a, b, c, d in product(_RANKS, repeat=4)
        )
        return np.array([score(ranks) for ranks in mirrored], dtype=np.int16)
    # With six cards only columns pair, so a layout scores the sum of its columns unless two are alike.
    plain = replace(rules, four_alike=None)
    column = np.array(
        [[_score(plain, (top,) * 3 + (bottom,) * 3) // 3 for bottom in _RANKS] for top in _RANKS], np.int16
    )
    slots = np.ix_(*[_RANKS] * rules.hand_size)
    scores = np.asarray(sum(column[slots[place], slots[place + 3]] for place in range(3)))
    for same in _RANKS if rules.four_alike is not None else ():
        by_third = [[score((same, same, top, same, same, bottom)) for bottom in _RANKS] for top in _RANKS]
        for third in range(3):
            row = [slice(None) if place == third else same for place in range(3)]
            scores[(*row, *row)] = by_third
    return scores
