"""Fits the weights of `lookahead` by play, and prints them to be copied into its module.

    python -m tools.fit_lookahead RULES [--set OPTION=VALUE] [--only WEIGHT...] [--players 2 4]

From today's weights it moves one at a time, for as long as that raises the mean edge over `lookahead` and
`threshold` at these tables. The gain is then measured on other deals.
"""

import argparse
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lab.cli.common import read_rules
from sim import Round, find_strategy
from sim.core.moves import DRAW, FLIP, PLACE
from sim.games.game import Game
from sim.games.golf.strategies import lookahead as golf
from sim.games.golf.strategies import outlook
from sim.games.golf.strategies.weights import Weights, weights_for
from sim.games.registry import game_of
from sim.games.scat.strategies import lookahead as scat
from sim.jit.kernels import Kernel
from sim.jit.lanes import LANES
from sim.jit.marks import inlined
from sim.jit.values import byte
from sim.play.open_block import OpenBlock
from sim.rules import Rules
from sim.strategies.choosing import choosing_loop
from sim.strategies.strategy import Player

MARGIN, PROMISE = (parameter.default for parameter in scat.lookahead.parameters)
FITTING_SEED, FRESH_SEED = 1, 2


Decide = Callable[..., Any]


def in_scat(decide: Decide) -> Decide:
    return inlined(lambda view, weights: decide(view, MARGIN, PROMISE, scat.Weights(*weights)))


def in_golf(decide: Decide) -> Decide:
    @inlined
    def decide_by(view: Any, numbers: Any) -> Any:
        weights = Weights(*numbers)
        return decide(view, outlook.read_table(view, 0, 0, (weights, weights)))

    return decide_by


def loop_with_weights(game: Game, count: int) -> Callable[..., None]:
    """`lookahead`, with its weights as parameters, so that trying others compiles nothing."""
    see = game.see
    if game.family == "scat":
        functions = {DRAW: in_scat(scat.draw_by), PLACE: in_scat(scat.place_by)}
    else:
        functions = {DRAW: in_golf(golf.draw_by), PLACE: in_golf(golf.place_by), FLIP: in_golf(golf.flip_by)}

    def chooser(decision: int, decide: Decide) -> Callable[..., None]:
        @inlined
        def choose(state: Any, now: Any, weights: Any, lane: int) -> None:
            state.move[lane] = byte(decide(see(state, now, decision, lane), weights))

        return choose

    choosers = {decision: chooser(decision, functions[decision]) for decision in game.decisions}
    return choosing_loop(game, choosers, dict.fromkeys(choosers, range(count)))


@cache
def kernel_with_weights(game: Game, count: int) -> Kernel:
    return Kernel("lookahead", [game.state, np.int64], loop_with_weights, game, count)


class Candidate(Player):
    def kernel(self) -> Kernel:
        return kernel_with_weights(self.game, len(self.arguments))


def todays_weights(rules: Rules) -> Any:
    """In Golf, those for playing on, but for the ones that only ending the round reads."""
    if game_of(rules).family == "scat":
        return scat.WEIGHTS
    play, end = weights_for(Round(rules, seed=0).view())
    for_ending = [
        name
        for name in end._fields
        if name.startswith(("end", "lead", "double", "worst", "failing", "match"))
    ]
    return play._replace(**{name: getattr(end, name) for name in for_ending})


def edges(rules: Rules, weights: Any, sizes: Sequence[int], blocks: int, seed: int) -> NDArray[np.float64]:
    """For each deal, the mean edge over every seat, rival and size of table."""
    found = []
    for players in sizes:
        rivals = [find_strategy(rules, name, players) for name in ("lookahead", "threshold")]
        own = Candidate("candidate", rivals[0].strategy, tuple(weights), game_of(rules))
        dealt = [OpenBlock(rules, players, seed, np.arange(LANES) + LANES * block) for block in range(blocks)]
        for rival in rivals:
            seatings = [
                [own if other == seat else rival for other in range(players)] for seat in range(players)
            ]
            by_seat = [
                [one.play_out(seats).edges(seat) for one in dealt] for seat, seats in enumerate(seatings)
            ]
            found.append(np.mean(by_seat, axis=0).ravel())
    return np.asarray(np.mean(found, axis=0))


def fit(weights: Any, names: Sequence[str], score: Callable[[Any], float]) -> Any:
    best = score(weights)
    for step in (16, 4, 1):
        for name in names:
            for change in (step, -step):
                while (
                    found := score(tried := weights._replace(**{name: getattr(weights, name) + change}))
                ) > best:
                    weights, best = tried, found
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules")
    parser.add_argument("--set", action="append", default=[])
    parser.add_argument("--only", nargs="+")
    parser.add_argument("--players", nargs="+", type=int, default=[2, 4])
    parser.add_argument("--blocks", type=int, default=16, help=f"of {LANES} deals, for each trial")
    given = parser.parse_args()
    rules = read_rules(given.rules, given.set)
    today = todays_weights(rules)

    def play(weights: Any, seed: int) -> NDArray[np.float64]:
        return edges(rules, weights, given.players, given.blocks, seed)

    fitted = fit(today, given.only or today._fields, lambda weights: play(weights, FITTING_SEED).mean())
    gains = play(fitted, FRESH_SEED) - play(today, FRESH_SEED)
    print({name: value for name, value in fitted._asdict().items() if value != getattr(today, name)})
    print(
        f"On fresh deals they gain {gains.mean():.4f} ± {1.96 * gains.std() / len(gains) ** 0.5:.4f} a round."
    )


if __name__ == "__main__":
    main()
