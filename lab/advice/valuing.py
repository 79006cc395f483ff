"""Values the moves at the end of a story by trying each one on the same sampled deals."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lab.advice.belief import Belief, NoDeal, Standing, believe
from lab.advice.first_knock import can_be_enumerated, first_knock, join
from lab.advice.outlook import match_chances
from lab.advice.reason import reason_for
from lab.advice.result import Advice, Chance, Interval, MoveValue, ScoreShare, Showdown
from lab.advice.scat_hands import can_be_inferred, infer_hands
from lab.advice.story import Story
from lab.tournaments.workers import side_by_side
from sim.block import Block, Outcome
from sim.engine.lanes import LANES
from sim.moves import BY_THIRTY_ONE, KNOCK
from sim.scat.view import ScatView
from sim.strategy import Player

# Lanes of one filter share ancestors, so intervals come from the scatter between independent filters.
GROUPS = 16
STUDENTS_T = 2.1314  # for a 95% interval with GROUPS - 1 degrees of freedom
SPARE_FILTERS = 16
# The rounds that one answer plays out at a table of two, over all its moves.
ROLLOUTS = {"scat": 32 * LANES, "golf4": 32 * LANES, "golf6": 16 * LANES}
MUCH_UNEXPLAINED = 0.25

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Question:
    """`tables` has, by size of table, the strategy that plays on for the mover and that of the rivals."""

    story: Story
    tables: dict[int, tuple[Player, Player]]
    standing: Standing | None = None
    for_match: bool = False
    samples: int | None = None
    seed: int = 0
    exact: bool = True
    """Whether to enumerate where that is possible. Tests turn it off to check the sampling."""

    @property
    def seats(self) -> list[Player]:
        pair = self.tables[self.story.players]
        return [pair[seat != self.story.seat] for seat in range(self.story.players)]


def answer(question: Question) -> Advice:
    story, seat = question.story, question.story.seat
    beliefs = _beliefs(question)
    position = beliefs[0].block.round(0)
    legal = position.numbered_moves()
    if not legal:
        raise NoDeal("The round is over, so there is no move to make.")
    wanted = question.samples or ROLLOUTS[story.rules.game] * 2 // story.players // len(legal)

    def try_group(group: int) -> tuple[list[Outcome], NDArray[np.bool_]]:
        return _try_moves(question, beliefs[group].block, list(legal), -(-wanted // GROUPS), group)

    tried = list(side_by_side(try_group, range(GROUPS)))
    outcome = join([part for parts, _ in tried for part in parts])
    shape = (GROUPS, len(tried[0][0]), len(legal), -1)
    samples = len(outcome.turns) // len(legal)

    def by_group(values: NDArray[Any]) -> Floats:
        return np.asarray(values.reshape(shape).mean(axis=(1, 3)))

    values = by_group(outcome.edges(seat))
    endings = np.stack([by_group(part) for part in _endings(story, outcome)])
    exact = None
    if question.exact and can_be_enumerated(story) and KNOCK in legal:
        exact = first_knock(story, question.seats[1], question.standing)
    if exact:
        values[:, KNOCK] = exact[0].edges(seat) @ exact[1]
        endings[:, :, KNOCK] = (_endings(story, exact[0]) @ exact[1])[:, None]
    matches = None
    if question.for_match and question.standing:
        table, which = match_chances(
            story.rules, outcome, seat, question.standing.rounds_left, question.tables, GROUPS, question.seed
        )
        matches = by_group(np.take_along_axis(table, which.reshape(GROUPS, -1), axis=1))

    order = np.lexsort([-values.mean(axis=0), *([] if matches is None else [-matches.mean(axis=0)])])
    moves = []
    for index in order:
        known = bool(exact) and index == KNOCK
        # Samples that all agree do not prove certainty: the rule of three bounds what they may have missed.
        least = 0.0 if known else 3 / samples
        showdown = Showdown(*(_chance(part[:, index], least) for part in endings))
        moves.append(
            MoveValue(
                list(legal.values())[index],
                *_estimate(values[:, index], least),
                bool(known),
                *_estimate(values[:, order[0]] - values[:, index]),
                showdown if tried[0][1][index] else None,
                None if matches is None else _chance(matches[:, index], 3 / samples),
                None if matches is None else _estimate(matches[:, order[0]] - matches[:, index])[1],
            )
        )
    view = position.view()
    unit = story.rules.cost_unit
    return Advice(
        tuple(moves),
        reason_for(moves, position, unit),
        unit,
        view.score + view.half_point / 2 if isinstance(view, ScatView) else view.estimate,
        _rival_scores(beliefs, seat),
        question.tables[story.players][1].label,
        samples,
        question.seed,
        _notice(question, beliefs),
    )


def _beliefs(question: Question) -> list[Belief]:
    """Deals for each group. A filter that runs out of lanes is replaced, unless too many do."""
    story, found = question.story, []
    if question.exact and can_be_inferred(story):
        inferred = infer_hands(story, question.seats, question.standing, GROUPS, question.seed)
        if inferred:
            return inferred
    evidence = any(step.judged for step in story.steps)
    lanes = LANES if evidence or story.rules.game == "scat" else LANES // 2
    for attempt in range(GROUPS + SPARE_FILTERS):
        try:
            found.append(believe(story, question.seats, question.standing, lanes, [question.seed, attempt]))
        except NoDeal:
            if attempt + 1 - len(found) > SPARE_FILTERS:
                raise
        if len(found) == GROUPS:
            break
    return found


def _try_moves(
    question: Question, block: Block, moves: list[int], deals: int, group: int
) -> tuple[list[Outcome], NDArray[np.bool_]]:
    """Outcomes whose lanes run over moves, then deals; and which moves are a knock or go out."""
    parts = -(-deals // (LANES // len(moves)))
    each = -(-deals // parts)
    chosen = np.resize(
        np.random.default_rng([question.seed, group, 1]).permutation(block.lanes), (parts, each)
    )
    outcomes = []
    for part, lanes in enumerate(chosen):
        trial = block.select(np.tile(lanes, len(moves)))
        trial.reseed([question.seed, group, 2, part], np.tile(np.arange(each), len(moves)))
        trial.play(np.repeat(moves, each))
        knocks = trial.row("knocker")[::each] == question.story.seat
        outcomes.append(trial.play_out(question.seats))
    return outcomes, knocks


def _endings(story: Story, outcome: Outcome) -> NDArray[np.bool_]:
    """Rows for ahead, level and behind. In both games it is the lowest rival score that decides."""
    lead = outcome.scores[:, story.seat] - np.delete(outcome.scores, story.seat, axis=1).min(axis=1)
    lead = np.where(outcome.endings == BY_THIRTY_ONE, -1, lead) if story.rules.game == "scat" else -lead
    return np.array([lead > 0, lead == 0, lead < 0])


def _estimate(groups: Floats, least_reach: float = 0.0) -> tuple[float, Interval]:
    alike = bool((groups == groups[0]).all())
    mean = float(groups[0] if alike else groups.mean())
    reach = max(0.0 if alike else STUDENTS_T * float(groups.std(ddof=1)) / GROUPS**0.5, least_reach)
    return mean, (mean - reach, mean + reach)


def _chance(groups: Floats, least_reach: float = 0.0) -> Chance:
    mean, (low, high) = _estimate(groups, least_reach)
    return Chance(mean, (max(low, 0.0), min(high, 1.0)))


def _rival_scores(beliefs: list[Belief], seat: int) -> tuple[ScoreShare, ...]:
    lowest = np.array(
        [np.delete(belief.block.outcome().scores, seat, axis=1).min(axis=1) for belief in beliefs]
    )
    chances = {float(score): _chance((lowest == score).mean(axis=1)) for score in np.unique(lowest)}
    return tuple(ScoreShare(score, chance.value, *chance.ci) for score, chance in chances.items())


def _notice(question: Question, beliefs: list[Belief]) -> str | None:
    pair = question.tables[question.story.players]
    notices = [player.notice for player in pair if player.notice]
    if np.mean([belief.unexplained for belief in beliefs]) > MUCH_UNEXPLAINED:
        notices.append(
            f"A rival made a move that {pair[1].label} would hardly ever make, so their cards are "
            "harder to guess than the intervals say."
        )
    return " ".join(dict.fromkeys(notices)) or None
