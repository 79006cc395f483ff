"""What an agent sees in either kind of environment: `sim.features`, then a flag for each kind of decision."""

from typing import Any

import numpy as np
from gymnasium import spaces

from sim.core.moves import FLIP
from sim.rules import Rules
from sim.strategies.users.views import feature_names

LARGEST_NUMBER = 2**15  # no field of a view is wider than 16 bits
DECISION_FLAGS = np.eye(FLIP + 1, dtype=np.float32)
"""By decision: draw, discard or swap, flip."""


def observation_space(rules: Rules) -> "spaces.Box[Any]":
    size = len(feature_names(rules)) + len(DECISION_FLAGS)
    return spaces.Box(-LARGEST_NUMBER, LARGEST_NUMBER, (size,), np.float32)
