"""What kind of player sits in a seat: the members of a mix, weighted by how well they explain its moves."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from sim.core.moves import DRAW, FLIP, JUST_FLIP
from sim.jit.lanes import LANES
from sim.play.belief.sampler import Weights, any_deals, slip_of
from sim.play.belief.script import number_of, same_moves, with_open_slots
from sim.play.log import HIDDEN, EarlierRound, Log
from sim.play.open_block import OpenBlock
from sim.strategies.mixes.mix import mix_of
from sim.strategies.strategy import Player

TOSSES = 32  # for the chance of one member's move on one deal
DOUBT = 0.05  # The share that stays as it was, however much is seen: people change, and no member is them.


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
    """The mix, under its own label, once the `support` of some rounds has been counted."""
    members, before = zip(*player.members, strict=True)
    if len(members) == 1 or not (rounds := list(evidence)):
        return player
    scores = np.log(before) + np.log(rounds).sum(axis=0)
    after = np.exp(scores - scores.max())
    weights = (1 - DOUBT) * after / after.sum() + DOUBT * np.array(before)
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


@lru_cache(maxsize=4096)  # Every decision of a match asks about the rounds before it.
def _support(log: Log, sitters: tuple[_Sitter, ...]) -> dict[int, Weights]:
    """Deals are drawn to fit the log, and then every member is asked about each move of each deal."""
    rivals = {each.seat: each.player for each in sitters}
    members = max(len(player.members) for player in rivals.values())
    hidden = not log.game.face_up and bool(with_open_slots(log) or any(HIDDEN in hand for hand in log.hands))
    block, deals = any_deals(log, rivals if hidden else {}, [0], LANES if hidden else 1), LANES // members
    logs = list(block.diary.logs(block.state, np.unique(np.arange(deals) * block.lanes // deals)))
    # Lanes run over copies, deals and members. Each copy tosses its own coins.
    shape = (min(deals // len(logs), TOSSES), len(logs), members)
    _, deal, member = np.indices(shape).reshape(3, -1)
    by_seat, left = log.standing or (None, 0)
    cards = np.array([each.cards for each in logs], np.int8)[deal]
    block = OpenBlock(log.rules, log.players, 0, len(deal), cards=cards, standing=by_seat, rounds_left=left)
    scores = {seat: np.zeros(shape[1:]) for seat, player in rivals.items() if len(player.members) > 1}
    for seat in scores:
        block.members(seat, rivals[seat])[:] = member % len(rivals[seat].members)
    for index, event in enumerate(log.events):
        if event.decision == FLIP and block.decision == DRAW:
            block.play(JUST_FLIP)
        moves = np.array([number_of(each, each.events[index]) for each in logs], np.int8)[deal]
        if event.seat in scores and block.turn:
            chosen = block.choices(rivals[event.seat], -(-TOSSES // shape[0]))
            agrees = same_moves(log, index, chosen, moves).reshape(-1, *shape[1:])
            scores[event.seat] += np.log(agrees.mean(axis=0) + slip_of(rivals[event.seat]))
        block.play(moves)
    found = {seat: np.ones(1) for seat in rivals}
    for seat, score in scores.items():
        before = np.array([weight for _, weight in rivals[seat].members])
        chances = np.exp(score - score.max(axis=1, keepdims=True))[:, : len(before)] + 1e-300
        found[seat] = (chances / (chances * before).sum(axis=1, keepdims=True)).mean(axis=0)
    return found
