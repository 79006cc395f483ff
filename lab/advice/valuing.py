"""Values the moves at the end of a story by trying each one on the same sampled deals."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lab.advice.dominance import dominators
from lab.advice.game_advice import positions_of
from lab.advice.match_chances import match_chances
from lab.advice.question import GROUPS, STUDENTS_T, Pairs, Question, seated
from lab.advice.reason import reason_for
from lab.advice.result import Advice, Chance, Interval, MoveValue, ScoreShare, Showdown
from lab.advice.trying import Move, card_scores, ends_round, whole_moves
from lab.tournaments.workers import side_by_side
from sim.core.moves import BY_THIRTY_ONE, FLIP, KNOCK, NO_MOVE, PLACE
from sim.games.registry import game_of
from sim.jit.lanes import LANES
from sim.play.open_block import OpenBlock, Outcome
from sim.play.particle_filter import Belief, Filter, NoDeal, Standing
from sim.play.story import Story
from sim.rules import Rules
from sim.strategies.strategy import Player

SPARE_FILTERS = 16
MUCH_UNEXPLAINED = 0.25

Floats = NDArray[np.float64]


class _Trials(NamedTuple):
    """Every legal move played out on the same deals. Arrays are by group, then by move."""

    beliefs: list[Belief]
    legal: dict[Move, str]
    samples: int
    exact: NDArray[np.bool_]
    """By move, as is `knocks`."""
    knocks: NDArray[np.bool_]
    values: Floats
    own_scores: Floats
    endings: Floats
    """First by ahead, level and behind."""
    matches: Floats | None


def answer(question: Question) -> Advice:
    """Values come from play for the round alone. All else comes from play for the match, if there is one."""
    story = question.story
    for_round = _try_all(replace(question, standing=None))
    trials = _try_all(question) if question.standing else for_round
    block, numbers = trials.beliefs[0].block, list(trials.legal)
    values, matches, names = for_round.values, trials.matches, list(trials.legal.values())
    # Samples that all agree do not prove certainty: the rule of three bounds what they may have missed.
    unseen = 3 / trials.samples
    better = [
        [numbers.index(other) for other in others] for others in dominators(story, block, numbers).values()
    ]
    sign = 1 if block.game.high_scores_win else -1
    merits = list(zip(values.mean(axis=0), sign * for_round.own_scores.mean(axis=0), strict=True))
    order, moves = _ranked(merits, matches, better, unseen), []
    for index in order:
        gap = unseen * (index != order[0])
        chances = (_chance(part[:, index], unseen * (not trials.exact[index])) for part in trials.endings)
        moves.append(
            MoveValue(
                names[index],
                *_estimate(values[:, index], unseen * (not for_round.exact[index])),
                bool(for_round.exact[index]),
                *_estimate(values[:, order[0]] - values[:, index], gap),
                Showdown(*chances) if trials.knocks[index] else None,
                None if matches is None else _chance(matches[:, index], unseen),
                None if matches is None else _estimate(matches[:, order[0]] - matches[:, index], gap)[1],
                next((names[other] for other in order if other in better[index]), None),
            )
        )
    position, unit = block.round(0), story.rules.cost_unit
    return Advice(
        tuple(moves),
        reason_for(moves, position, unit),
        unit,
        positions_of(story.rules).score(position),
        _rival_scores(trials.beliefs, story),
        question.pairs[story.players][1].label,
        trials.samples,
        question.seed,
        _notice(question, trials.beliefs),
        positions_of(story.rules).deciding_rival,
    )


def chance_at_deal(rules: Rules, standing: Standing, seat: int, pairs: Pairs, seed: int) -> Chance:
    """A seat's chance of winning the match before the cards of a round are dealt."""
    lives, left = standing
    block = OpenBlock(rules, len(lives), seed, LANES, standing=lives, rounds_left=left)
    outcome = block.play_out(seated(pairs, len(lives), seat))
    chances, which = match_chances(rules, outcome, seat, left, pairs, seed, thorough=True)
    return _chance(np.take_along_axis(chances, which.reshape(GROUPS, -1), axis=1).mean(axis=1), 3 / LANES)


def _ranked(
    merits: Sequence[tuple[float, float]], matches: Floats | None, better: list[list[int]], unseen: float
) -> list[int]:
    """Each place goes to the most merit among the moves that none left dominates or beats in the match."""

    def beats(one: int, other: int) -> bool:
        return matches is not None and _estimate(matches[:, one] - matches[:, other], unseen)[1][0] > 0

    left, order = list(range(len(merits))), []
    while left:
        sound = [move for move in left if set(better[move]).isdisjoint(left)]
        unbeaten = [move for move in sound if not any(beats(other, move) for other in sound)]
        order.append(max(unbeaten, key=merits.__getitem__))
        left.remove(order[-1])
    return order


def _try_all(question: Question) -> _Trials:
    story, seat, game = question.story, question.story.seat, positions_of(question.story.rules)
    beliefs = _beliefs(question)
    position = beliefs[0].block.round(0)
    legal = whole_moves(position)
    wanted = question.samples or game.rollouts * 2 // story.players // len(legal)

    def try_group(group: int) -> list[Outcome]:
        return _try_moves(question, beliefs[group].block, list(legal), -(-wanted // GROUPS), group)

    tried = list(side_by_side(try_group, range(GROUPS)))
    outcome = Outcome.joined([part for parts in tried for part in parts])

    def by_group(values: NDArray[Any]) -> Floats:
        return np.asarray(values.reshape(GROUPS, len(tried[0]), len(legal), -1).mean(axis=(1, 3)))

    values, exact = by_group(outcome.edges(seat)), np.zeros(len(legal), bool)
    endings = np.stack([by_group(part) for part in _endings(story, outcome)])
    countable = question.exact and legal.get((KNOCK,)) == "knock"
    if countable and (counted := game.exact_knock(question)):
        # A matrix product would wake BLAS's threads, which take longer than the sums.
        exact[KNOCK], values[:, KNOCK] = True, (counted[0].edges(seat) * counted[1]).sum()
        endings[:, :, KNOCK] = (_endings(story, counted[0]) * counted[1]).sum(axis=1, keepdims=True)
    matches = None
    if question.standing:
        left, thorough = question.standing.rounds_left, question.thorough
        chances, which = match_chances(
            story.rules, outcome, seat, left, question.pairs, question.seed, thorough
        )
        matches = by_group(np.take_along_axis(chances, which.reshape(GROUPS, -1), axis=1))
    samples, own_scores = len(outcome.turns) // len(legal), by_group(outcome.scores[:, seat])
    knocks = np.array([ends_round(position, move) for move in legal.values()])
    return _Trials(beliefs, legal, samples, exact, knocks, values, own_scores, endings, matches)


def _beliefs(question: Question) -> list[Belief]:
    """Deals for each group. A filter that runs out of lanes is replaced, unless too many do."""
    story, seats, standing, found = question.story, question.seats, question.standing, []
    if question.exact and (exact := positions_of(story.rules).exact_beliefs(question)):
        return exact
    # A lane is lost where a rival's move is evidence, or where a hand can end the round by itself.
    lossy = any(step.judged for step in story.steps) or not positions_of(story.rules).blanks
    lanes = LANES if lossy else LANES // 2
    # A story that outlasts the stock is slow to fail, and a simpler one can take its place.
    long = sum(step.phase == "draw" for step in story.steps) > story.first_stock
    would_keep = positions_of(story.rules).would_keep(story)
    for attempt in range(GROUPS + SPARE_FILTERS):
        try:
            found.append(Filter(story, seats, standing, lanes, [question.seed, attempt], would_keep).run())
        except NoDeal:
            if attempt + 1 - len(found) > (1 if long and not found else SPARE_FILTERS):
                raise
        if len(found) == GROUPS:
            break
    return found


def _try_moves(
    question: Question, block: OpenBlock, moves: list[Move], deals: int, group: int
) -> list[Outcome]:
    """Outcomes whose lanes run over moves, then deals."""
    parts = -(-deals // (LANES // len(moves)))
    each = -(-deals // parts)
    chosen = np.resize(
        np.random.default_rng([question.seed, group, 1]).permutation(block.lanes), (parts, each)
    )
    outcomes = []
    for part, lanes in enumerate(chosen):
        trial = block.select(np.tile(lanes, len(moves)))
        trial.reseed([question.seed, group, 2, part], np.tile(np.arange(each), len(moves)))
        trial.play(np.repeat([move[0] for move in moves], each))
        if slots := {move: move[1] for move in moves if len(move) > 1}:
            _flip(
                trial,
                np.repeat([slots.get(move, NO_MOVE) for move in moves], each),
                question.seats[block.seat],
            )
        if (trial.seat, trial.decision) == (block.seat, PLACE) and not trial.over:
            positions_of(block.rules).finish_turn(trial, question.seats[block.seat])
        outcomes.append(trial.play_out(question.seats))
    return outcomes


def _flip(block: OpenBlock, slots: NDArray[Any], player: Player) -> None:
    """Turn up these slots. The player finishes the turn in the lanes that drew a card, which have NO_MOVE."""
    if block.decision != FLIP:
        block.play(player)
    block.play(np.where(slots == NO_MOVE, block.choose(player), slots))


def _deciding_score(story: Story, scores: Floats) -> Floats:
    rivals, highest = (
        np.delete(scores, story.seat, axis=1),
        positions_of(story.rules).deciding_rival == "highest",
    )
    return np.asarray(rivals.max(axis=1) if highest else rivals.min(axis=1))


def _endings(story: Story, outcome: Outcome) -> NDArray[np.bool_]:
    """Rows for ahead of the deciding rival, level and behind."""
    lead = outcome.scores[:, story.seat] - _deciding_score(story, outcome.scores)
    lead = np.where(
        outcome.endings == BY_THIRTY_ONE, -1, lead if game_of(story.rules).high_scores_win else -lead
    )
    return np.array([lead > 0, lead == 0, lead < 0])


def _estimate(groups: Floats, least_margin: float) -> tuple[float, Interval]:
    alike = bool((groups == groups[0]).all())
    mean = float(groups[0] if alike else groups.mean())
    margin = max(0.0 if alike else STUDENTS_T * float(groups.std(ddof=1)) / GROUPS**0.5, least_margin)
    return mean, (mean - margin, mean + margin)


def _chance(groups: Floats, least_margin: float) -> Chance:
    mean, (low, high) = _estimate(groups, least_margin)
    return Chance(mean, (max(low, 0.0), min(high, 1.0)))


def _rival_scores(beliefs: list[Belief], story: Story) -> tuple[ScoreShare, ...]:
    scores = np.array([_deciding_score(story, card_scores(belief.block)) for belief in beliefs])
    chances = {
        float(score): _chance((scores == score).mean(axis=1), 3 / scores.size) for score in np.unique(scores)
    }
    return tuple(ScoreShare(score, chance.value, *chance.ci) for score, chance in chances.items())


def _notice(question: Question, beliefs: list[Belief]) -> str | None:
    pair = question.pairs[question.story.players]
    notices = [notice for notice in (*(player.notice for player in pair), question.story.notice) if notice]
    if np.mean([belief.unexplained for belief in beliefs]) > MUCH_UNEXPLAINED:
        notices.append(
            f"A rival made a move that {pair[1].label} would hardly ever make, so their cards are "
            "harder to guess than the intervals say."
        )
    return " ".join(dict.fromkeys(notices)) or None
