"""Records of rounds as the vector engine plays them."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from sim.core.moves import ENDINGS
from sim.games.registry import game_of
from sim.jit.kernels import prepare
from sim.jit.lanes import LANES
from sim.play.lineup import kernels_of
from sim.play.notation import record_of, result_of
from sim.play.open_block import OpenBlock
from sim.rules import RulesSpec, load_rules
from sim.strategies.roster import find_strategy
from sim.strategies.strategy import Player, Strategy


def sample(
    rules: RulesSpec, strategies: Sequence[str | Strategy | Player], rounds: int, seed: int, first: int = 0
) -> Iterator[dict[str, Any]]:
    """The records of `rounds` deals from number `first`, with the strategies seated as listed."""
    rules = load_rules(rules)
    players = rules.check_players(len(strategies))
    seats = [find_strategy(rules, spec, players) for spec in strategies]
    prepare(kernels_of(game_of(rules), seats))
    for start in range(first, first + rounds, LANES):
        deals = np.arange(start, min(start + LANES, first + rounds), dtype=np.uint64)
        for deal, record in zip(
            deals.tolist(), play_records(OpenBlock(rules, players, seed, deals), seats), strict=True
        ):
            yield record | {
                "context": {"strategies": [seat.label for seat in seats], "seed": seed, "deal": deal}
            }


def play_records(block: OpenBlock, seats: Sequence[Player]) -> Iterator[dict[str, Any]]:
    """Play a freshly dealt block to the end, and give each lane's record."""
    rules = block.rules
    while not block.over:
        block.play(seats[block.seat])
    outcome = block.outcome()
    scores, costs = outcome.scores.tolist(), outcome.costs.tolist()
    for lane, log in enumerate(block.logs.read(block.state, np.arange(block.lanes))):
        ending, turns = ENDINGS[outcome.endings[lane]], int(outcome.turns[lane])
        yield record_of(log, result_of(rules, scores[lane], costs[lane], ending, turns))
