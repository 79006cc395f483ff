"""What a range of sets came to, as whole numbers that add up exactly, in any order."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.core.errors import InputError
from sim.core.moves import ENDINGS
from sim.engine.job import GROUPS, LAST_KNOCK_TURN, LONGEST_MATCH, TURN_CELLS
from sim.games.registry import game_of
from sim.rules import Rules

Counts = NDArray[np.int64]

_SCALES = ("win_unit", "lowest_score", "score_step", "lowest_total")


@dataclass(frozen=True, eq=False)
class Tally:
    """With S entrants and n seats. A set is one deal, or one match, at every table in every rotation.

    Sums and products are of each set's totals. The last axis of every count is the group.
    """

    win_unit: int
    """Wins are counted in parts of this, so that ties split exactly."""
    lowest_score: int
    score_step: float
    """Cell c of `scores` and `dealt` is `lowest_score + c * score_step`. In `knocks` the step is 1."""
    lowest_total: int
    group_sets: Counts
    sums: Counts
    """[3S]: each entrant's cost, then wins, then rounds played."""
    products: NDArray[Any]
    seat_sums: Counts
    """[2n]: each seat's cost, then wins. In matches, by the seat of the first round."""
    seat_products: NDArray[Any]
    pair_sums: Counts
    """[i, j, 3] for i < j, where both played: j's cost less i's, i's wins less j's, rounds."""
    pair_products: NDArray[Any]
    pair_groups: Counts
    scores: Counts
    """[entrant, seat, knocked or went out, cell]"""
    dealt: Counts
    """[seat, cell], once for each deal; in matches, of the first round."""
    lengths: Counts
    """[ending, turns]"""
    knocks: Counts
    """[entrant, turn up to LAST_KNOCK_TURN, cell of the score or estimate, held]"""
    match_lengths: Counts
    match_totals: Counts
    """[entrant, total - lowest_total], where the lowest total wins."""

    @classmethod
    def empty(cls, rules: Rules, entrants: int, players: int, matches: bool) -> "Tally":
        lowest, highest = rules.score_range
        step = game_of(rules).score_step
        rounds = rules.rounds_in_match if matches else 0
        most = rules.target - 1 + highest if rules.target else highest * rounds
        cells = round((highest - lowest) / step) + 1
        shapes = {
            "group_sets": (GROUPS,),
            "sums": (3 * entrants,),
            "products": (3 * entrants, 3 * entrants),
            "seat_sums": (2 * players,),
            "seat_products": (2 * players, 2 * players),
            "pair_sums": (entrants, entrants, 3),
            "pair_products": (entrants, entrants, 3, 3),
            "pair_groups": (entrants, entrants, 3, GROUPS),
            "scores": (entrants, players, 2, cells, GROUPS),
            "dealt": (players, cells, GROUPS),
            "lengths": (len(ENDINGS), TURN_CELLS, GROUPS),
            "knocks": (entrants, LAST_KNOCK_TURN + 1, highest - lowest + 1, 2, GROUPS),
            "match_lengths": (LONGEST_MATCH + 1 if matches else 0, GROUPS),
            "match_totals": (entrants, most - lowest * rounds + 1 if rounds else 0, GROUPS),
        }
        arrays = {name: np.zeros(shape, np.int64) for name, shape in shapes.items()}
        return cls(math.lcm(*range(1, players + 1)), lowest, step, lowest * rounds, **arrays)

    @property
    def sets(self) -> int:
        return int(self.group_sets.sum())

    def counts(self) -> dict[str, NDArray[Any]]:
        return {field.name: getattr(self, field.name) for field in fields(self) if field.name not in _SCALES}

    def __add__(self, other: "Tally") -> "Tally":
        added: dict[str, Any] = {name: mine + getattr(other, name) for name, mine in self.counts().items()}
        for name in ("products", "seat_products", "pair_products"):
            mine, theirs = getattr(self, name), getattr(other, name)
            if int(np.abs(mine).max()) + int(np.abs(theirs).max()) >= 2**63:
                added[name] = mine.astype(object) + theirs.astype(object)
        return replace(self, **added)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tally) and all(
            np.array_equal(getattr(self, field.name), getattr(other, field.name)) for field in fields(self)
        )

    def to_arrays(self) -> dict[str, Counts]:
        """Every field as int64. Products too large for that have their high part in `NAME_high`."""
        scales = {name: getattr(self, name) for name in _SCALES if name != "score_step"}
        scales["cells_a_point"] = round(1 / self.score_step)
        arrays = {name: np.array(value, np.int64) for name, value in scales.items()}
        for name, array in self.counts().items():
            if array.dtype == object:
                arrays[f"{name}_high"], array = (array >> 62).astype(np.int64), array & 2**62 - 1
            arrays[name] = array.astype(np.int64, copy=False)
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "Tally":
        found: dict[str, Any] = {}
        try:
            cells = int(arrays["cells_a_point"])
            for name in (field.name for field in fields(cls) if field.name != "score_step"):
                found[name] = int(arrays[name]) if name in _SCALES else np.asarray(arrays[name], np.int64)
                if f"{name}_high" in arrays:
                    found[name] = found[name] + (np.asarray(arrays[f"{name}_high"]).astype(object) << 62)
        except KeyError as error:
            raise InputError(f"The tally has no {error}.") from None
        return cls(score_step=1 / cells if cells > 1 else 1, **found)
