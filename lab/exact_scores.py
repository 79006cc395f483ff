"""The chance of each score at the deal, found by counting every possible hand in the game's own module."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Protocol

import numpy as np
import pandas as pd

from lab.per_game import module_for
from sim.rules import Rules, RulesSpec, load_rules


class HandCounter(Protocol):
    def ways(self, rules: Any) -> Mapping[float, float]: ...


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
def _ways(rules: Rules) -> list[tuple[float, float]]:
    counter: HandCounter = module_for("exact_scores", rules, "count of dealt scores")
    return sorted(counter.ways(rules).items())
