"""Values the moves at the end of a log by trying each one on the same sampled deals."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lab.advice.by_kind import RivalKind, by_kind
from lab.advice.deals import Deals, card_scores, deals_for
from lab.advice.dominance import dominators
from lab.advice.estimates import Chance, Floats, MoveValue, ScoreShare, Showdown, chance_of, estimate_of
from lab.advice.game_advice import positions_of
from lab.advice.match_chances import match_chances
from lab.advice.query import GROUPS, Query
from lab.advice.reason import Course, reason_for, upside
from lab.advice.result import Advice
from lab.tournaments.workers import side_by_side
from sim.core.moves import BY_THIRTY_ONE, FLIP, KNOCK, NO_MOVE, NOBODY, PLACE, Move
from sim.jit.lanes import LANES
from sim.play.log import Standing
from sim.play.open_block import OpenBlock, Outcome
from sim.play.position import Position
from sim.rules import Rules
from sim.strategies.strategy import Player

MOST_SHARES = 7  # More moves than this get no fewer deals each, and so take longer.


class _Trials(NamedTuple):
    """Every legal move played out on the same deals. Arrays are by group, then by move."""

    deals: Deals
    position: Position
    moves: list[Move]
    samples: int
    exact: NDArray[np.bool_]
    """By move."""
    same_as: dict[Move, Move]
    values: Floats
    own_costs: Floats
    course: Course
    endings: Floats
    """First by ahead, level and behind."""
    matches: Floats | None
    kinds: tuple[RivalKind, ...]


class _Part(NamedTuple):
    """One block of trials. Its lanes run over moves, then deals."""

    outcome: Outcome
    members: dict[int, NDArray[np.uint8]]
    """For each seat that has a mix, the member in each deal."""


def answer(query: Query, against: str | list[str]) -> Advice:
    """Values come from play for the round alone. All else comes from play for the match, if there is one."""
    log, game = query.log, positions_of(query.log.rules)
    for_round = _try_all(replace(query, log=replace(log, standing=None)))
    trials = _try_all(query) if log.standing else for_round
    position, legal, values, matches = trials.position, trials.moves, for_round.values, trials.matches
    same_as = trials.same_as
    # Samples that all agree do not prove certainty: the rule of three bounds what they may have missed.
    unseen = 3 / trials.samples
    distinct = {move: numbers for move, numbers in position.whole_moves().items() if move not in same_as}
    dominating = dominators(log, trials.deals.blocks[0], distinct)
    better = [list(map(legal.index, dominating[same_as.get(move, move)])) for move in legal]
    ending, usual_move = list(map(position.ends_round, legal)), game.plain_move(position)
    plain = legal.index(same_as.get(usual_move, usual_move))
    # Where the plain move would go out, no way of holding back is an odd one.
    usual = [index for index in range(len(legal)) if ending[index] or ending[plain] or index == plain]
    order, moves = _ranked(for_round, matches, better, usual, unseen), []
    best = order[0]
    for index in order:
        first = legal.index(same_as.get(legal[index], legal[index]))
        gap = unseen * (first != best)
        chances = (chance_of(part[:, index], unseen * (not trials.exact[index])) for part in trials.endings)
        moves.append(
            MoveValue(
                legal[index],
                *estimate_of(values[:, index], unseen * (not for_round.exact[index])),
                bool(for_round.exact[index]),
                *estimate_of(values[:, best] - values[:, index], gap),
                Showdown(*chances) if ending[index] else None,
                None if matches is None else chance_of(matches[:, index], unseen),
                None if matches is None else estimate_of(matches[:, best] - matches[:, index], gap)[1],
                next((legal[other] for other in order if other in better[index]), None),
                same_as.get(legal[index]),
                words=position.words_for(legal[index]),
                own_cost=float(for_round.own_costs[:, index].mean()),
                upside=None if first in usual else upside(trials.course, index, plain, position),
            )
        )
    notices = [*(player.notice for player in query.seats), *trials.deals.notices]
    return Advice(
        tuple(moves),
        reason_for(moves, position),
        log.rules.cost_unit,
        game.score(position),
        _rival_scores(query, trials.deals.blocks),
        against,
        trials.samples,
        query.seed,
        " ".join(dict.fromkeys(filter(None, notices))) or None,
        game.deciding_rival,
        trials.kinds,
    )


def chance_at_deal(rules: Rules, standing: Standing, seat: int, seats: Sequence[Player], seed: int) -> Chance:
    """A seat's chance of winning the match before the cards of a round are dealt."""
    lives, left = standing
    outcome = OpenBlock(rules, len(lives), seed, LANES, standing=lives, rounds_left=left).play_out(seats)
    chances = match_chances(rules, outcome, seat, left, seats, seed, thorough=True)
    return chance_of(chances.mean(axis=1), 3 / LANES)


def _ranked(
    for_round: _Trials, matches: Floats | None, better: list[list[int]], usual: list[int], unseen: float
) -> list[int]:
    """Each place goes to the most merit among the moves that none left dominates or beats in the match.

    An odd move comes first only if it is clearly better than the `usual` ones.
    """
    values, sign = for_round.values, 1 if for_round.deals.blocks[0].game.high_scores_win else -1
    merits = list(zip(values.mean(axis=0), sign * for_round.course.own_score.mean(axis=0), strict=True))

    def beats(one: int, other: int, by: Floats | None) -> bool:
        return by is not None and estimate_of(by[:, one] - by[:, other], unseen)[1][0] > 0

    left, order = list(range(len(merits))), list[int]()
    while left:
        sound = [move for move in left if set(better[move]).isdisjoint(left)]
        unbeaten = [move for move in sound if not any(beats(other, move, matches) for other in sound)]
        most = max(unbeaten, key=merits.__getitem__)
        close = [move for move in usual if not order and move in unbeaten and not beats(most, move, values)]
        order.append(max(close or [most], key=merits.__getitem__))
        left.remove(order[-1])
    return order


def _try_all(query: Query) -> _Trials:
    log, seat, game, deals = query.log, query.seat, positions_of(query.log.rules), deals_for(query)
    position = deals.blocks[0].position(0)
    legal, same_as = position.whole_moves(), game.same_moves(position)
    distinct = [move for move in legal if move not in same_as]
    places = [distinct.index(same_as.get(move, move)) for move in legal]
    wanted = query.samples or game.rollouts * 2 // log.players // min(len(distinct), MOST_SHARES)

    def try_group(group: int) -> list[_Part]:
        numbers = [legal[move] for move in distinct]
        return _try_moves(query, deals.blocks[group], numbers, -(-wanted // GROUPS), group)

    tried = list(side_by_side(try_group, range(GROUPS)))
    parts = [part for group in tried for part in group]
    outcome = Outcome.joined([part.outcome for part in parts])

    def by_group(values: NDArray[Any]) -> Floats:
        means = values.reshape(GROUPS, len(tried[0]), len(distinct), -1).mean(axis=(1, 3))
        return np.asarray(means.take(places, axis=1))

    values, exact, ends = by_group(outcome.edges(seat)), np.zeros(len(legal), bool), _endings(query, outcome)
    endings = np.stack([by_group(part) for part in ends])
    if query.exact and "knock" in legal and (counted := game.exact_knock(query)):
        # A matrix product would wake BLAS's threads, which take longer than the sums.
        exact[KNOCK], values[:, KNOCK] = True, (counted[0].edges(seat) * counted[1]).sum()
        endings[:, :, KNOCK] = (_endings(query, counted[0]) * counted[1]).sum(axis=1, keepdims=True)
    matches, kinds = None, list[RivalKind]()
    if log.standing:
        left = log.standing.rounds_left
        by_lane = match_chances(log.rules, outcome, seat, left, query.seats, query.seed, query.thorough)
        matches, by_move = by_group(by_lane), np.hstack(list(by_lane.reshape(len(parts), len(distinct), -1)))
        members = {each: np.concatenate([part.members[each] for part in parts]) for each in parts[0].members}
        kinds += by_kind(query.rivals, members, list(legal), by_move[places])
    lured = (outcome.knockers != seat) & (outcome.knockers != NOBODY) & ends[0]
    scores = outcome.scores[:, seat], _deciding_score(query, outcome.scores)
    course = Course(*map(by_group, (*scores, lured, outcome.turns)))
    samples = len(outcome.turns) // len(distinct)
    costs = by_group(outcome.costs[:, seat])
    return _Trials(
        deals,
        position,
        list(legal),
        samples,
        exact,
        same_as,
        values,
        costs,
        course,
        endings,
        matches,
        tuple(kinds),
    )


def _try_moves(
    query: Query, block: OpenBlock, moves: list[tuple[int, ...]], deals: int, group: int
) -> list[_Part]:
    parts = -(-deals // (LANES // len(moves)))
    each, own = -(-deals // parts), query.seats[block.seat]
    chosen = np.resize(np.random.default_rng([query.seed, group, 1]).permutation(block.lanes), (parts, each))
    mixes, found = {seat: rival for seat, rival in query.rivals.items() if len(rival.members) > 1}, []
    for part, lanes in enumerate(chosen):
        trial = block.select(np.tile(lanes, len(moves)))
        trial.reseed([query.seed, group, 2, part], np.tile(np.arange(each), len(moves)))
        members = {seat: trial.members(seat, mix)[:each].copy() for seat, mix in mixes.items()}
        trial.play(np.repeat([move[0] for move in moves], each))
        if slots := {move: move[1] for move in moves if len(move) > 1}:
            _flip(trial, np.repeat([slots.get(move, NO_MOVE) for move in moves], each), own)
        if (trial.seat, trial.decision) == (block.seat, PLACE) and not trial.over:
            positions_of(block.rules).finish_turn(trial, own)
        found.append(_Part(trial.play_out(query.seats), members))
    return found


def _flip(block: OpenBlock, slots: NDArray[Any], player: Player) -> None:
    """Turn up these slots. The player finishes the turn in the lanes that drew a card, which have NO_MOVE."""
    if block.decision != FLIP:
        block.play(player)
    block.play(np.where(slots == NO_MOVE, block.choose(player), slots))


def _deciding_score(query: Query, scores: Floats) -> Floats:
    better = np.maximum if positions_of(query.log.rules).deciding_rival == "highest" else np.minimum
    return np.asarray(better.reduce([scores[:, seat] for seat in query.rivals]))


def _endings(query: Query, outcome: Outcome) -> NDArray[np.bool_]:
    """Rows for ahead of the deciding rival, level and behind."""
    lead = outcome.scores[:, query.seat] - _deciding_score(query, outcome.scores)
    lead = np.where(outcome.endings == BY_THIRTY_ONE, -1, lead if query.log.game.high_scores_win else -lead)
    return np.array([lead > 0, lead == 0, lead < 0])


def _rival_scores(query: Query, blocks: Sequence[OpenBlock]) -> tuple[ScoreShare, ...]:
    scores = np.array([_deciding_score(query, card_scores(block)) for block in blocks])
    chances = {
        float(score): chance_of((scores == score).mean(axis=1), 3 / scores.size)
        for score in np.unique(scores)
    }
    return tuple(ScoreShare(score, chance.value, *chance.ci) for score, chance in chances.items())
