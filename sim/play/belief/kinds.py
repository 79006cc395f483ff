"""What kind of player sits in a seat: the members of a mix, weighted by how well they explain its moves."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from sim.core.moves import DRAW, FLIP, JUST_FLIP
from sim.jit.lanes import LANES
from sim.play.belief.sampler import Weights, any_deals, slip_of
from sim.play.belief.script import Cards, number_of, same_moves, with_open_slots
from sim.play.log import HIDDEN, EarlierRound, Event, Log
from sim.play.open_block import OpenBlock
from sim.strategies.mixes.mix import mix_of
from sim.strategies.strategy import Player

TOSSES = 32  # for the chance of one member's move on one deal
PRIOR_ROUNDS = 0.5  # The mix as it was counts for as much as this many rounds.
MOST_PASSES = 10  # More would fit the weights to the luck of the rounds.


def rivals_in(log: Log, rivals: Mapping[int, Player]) -> dict[int, Player]:
    """The rivals by seat, each mix weighted by what the sampler of this round's cards cannot tell of it.

    That is the match's earlier rounds and, where cards lie face up and need no inferring, this round too.
    """
    rounds = list(log.earlier)
    if log.game.face_up and log.events and all(event.verb for event in log.events):
        rounds.append(EarlierRound(replace(log, earlier=()), tuple(range(log.players))))
    found = [(support(each, {then[seat]: rivals[seat] for seat in rivals}), then) for each, then in rounds]
    return {seat: judged_by(rivals[seat], (by[then[seat]] for by, then in found)) for seat in rivals}


def judged_by(player: Player, evidence: Iterable[Weights]) -> Player:
    """The mix, under its own label, once the `support` of some rounds has been counted.

    Each round is shared among the members that explain it. Nobody is quite like any one member, so this
    predicts later rounds much better than to look for the one who explains them all.
    """
    members, before = zip(*player.members, strict=True)
    if len(members) == 1 or not (rounds := list(evidence)):
        return player
    weights = prior = np.array(before)
    for _ in range(min(len(rounds), MOST_PASSES)):
        shares = np.array(rounds) * weights
        weights = (shares / shares.sum(axis=1, keepdims=True)).sum(axis=0) + PRIOR_ROUNDS * prior
    return mix_of(zip(members, weights.tolist(), strict=True), player.label)


def support(log: Log, rivals: Mapping[int, Player]) -> dict[int, Weights]:
    """By seat and member, how many times likelier that member makes the seat's moves than its whole mix does.

    The log must tell every move. It may hide any cards, and its round need not be over.
    """
    if all(len(player.members) == 1 for player in rivals.values()):
        return {seat: np.ones(1) for seat in rivals}
    return _support(log, tuple(_Sitter(seat, player.identity, player) for seat, player in rivals.items()))


@dataclass(frozen=True)
class _Sitter:
    seat: int
    identity: str
    player: Player = field(compare=False)


class Replay:
    """A logged round played again in a block, so that every member of each mix can be asked about its moves.

    Lanes run over copies, deals that fit the log, and members: that is `shape`. Each tosses its own coins.
    """

    def __init__(self, log: Log, rivals: Mapping[int, Player]) -> None:
        members = max(len(player.members) for player in rivals.values())
        hidden = not log.game.face_up and bool(
            with_open_slots(log) or any(HIDDEN in hand for hand in log.hands)
        )
        block, deals = any_deals(log, rivals if hidden else {}, [0], LANES if hidden else 1), LANES // members
        self._logs = list(block.logs.read(block.state, np.unique(np.arange(deals) * block.lanes // deals)))
        self.log, self.shape = log, (min(deals // len(self._logs), TOSSES), len(self._logs), members)
        _, self._deal, member = np.indices(self.shape).reshape(3, -1)
        by_seat, left = log.standing or (None, 0)
        cards = np.array([each.cards for each in self._logs], np.int8)[self._deal]
        self.block = OpenBlock(
            log.rules, log.players, 0, len(cards), cards=cards, standing=by_seat, rounds_left=left
        )
        for seat, player in rivals.items():
            self.block.members(seat, player)[:] = member % len(player.members)

    def __iter__(self) -> Iterator[tuple[int, Event, Cards]]:
        """Each event's number, the event and its move by lane, while the block stands just before it."""
        for index, event in enumerate(self.log.events):
            if event.decision == FLIP and self.block.decision == DRAW:
                self.block.play(JUST_FLIP)
            moves = np.array([number_of(each, each.events[index]) for each in self._logs], np.int8)[
                self._deal
            ]
            yield index, event, moves
            self.block.play(moves)


@lru_cache(maxsize=4096)  # Every decision of a match asks about the rounds before it.
def _support(log: Log, sitters: tuple[_Sitter, ...]) -> dict[int, Weights]:
    rivals = {each.seat: each.player for each in sitters}
    replay = Replay(log, rivals)
    copies, *shape = replay.shape
    scores = {seat: np.zeros(shape) for seat, player in rivals.items() if len(player.members) > 1}
    for index, event, moves in replay:
        if event.seat in scores and replay.block.turn:
            chosen = replay.block.choices(rivals[event.seat], -(-TOSSES // copies))
            agrees = same_moves(log, index, chosen, moves).reshape(-1, *shape)
            scores[event.seat] += np.log(agrees.mean(axis=0) + slip_of(rivals[event.seat]))
    found = {seat: np.ones(1) for seat in rivals}
    for seat, score in scores.items():
        before = np.array([weight for _, weight in rivals[seat].members])
        chances = np.exp(score - score.max(axis=1, keepdims=True))[:, : len(before)] + 1e-300
        found[seat] = (chances / (chances * before).sum(axis=1, keepdims=True)).mean(axis=0)
    return found
