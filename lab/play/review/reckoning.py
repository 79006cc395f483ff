"""A lesson's answers added up: the chart, the losses by kind, and play against cards."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import hypot
from typing import Any, NamedTuple

from lab.advice.estimates import Chance
from lab.play.review.decision import Decision, Prospect, Valued
from lab.play.review.grading import Judgement, ending_mistakes
from lab.play.review.lesson import Leg
from lab.play.screen.words import counted, percent, percent_within
from sim.games.registry import game_of


@dataclass(frozen=True, eq=False)
class Choice:
    """A move that was made after `count` others in its round."""

    leg: Leg
    count: int
    valued: Valued

    @property
    def judgement(self) -> Judgement:
        return self.valued.judgements[self.leg.history.round.moves[self.count]]

    @property
    def chance(self) -> Chance:
        """Of winning the match, with the best move."""
        assert self.valued.advice.best.match_chance
        return self.valued.advice.best.match_chance


class Reckoned(NamedTuple):
    leg: Leg
    before: Chance
    choices: list[Choice]
    after: Chance


class Plan:
    """What has to be known about a round."""

    def __init__(self, leg: Leg) -> None:
        self._leg, self._before, self._decisions, self._after = (
            leg,
            leg.before(),
            leg.decisions(),
            leg.after(),
        )
        self.tasks: list[Decision | Prospect] = [self._before, *self._decisions]
        self.tasks += [self._after] if isinstance(self._after, Prospect) else []

    def reckon(self, answers: Mapping[Decision | Prospect, Any]) -> Reckoned:
        choices = [Choice(self._leg, len(each.moves), answers[each]) for each in self._decisions]
        before, after = answers[self._before], self._after
        if after is None and choices:
            last = choices[-1]
            after = last.valued.advice.value_of(last.leg.history.round.moves[last.count]).match_chance
        return Reckoned(
            self._leg, before, choices, answers[after] if isinstance(after, Prospect) else after or before
        )


def _total(choices: Iterable[Choice]) -> tuple[float, float]:
    """The sum of the costs, and its margin. Those of one round share their samples, and may err together."""
    rounds = [
        [each.judgement for each in alike] for _, alike in groupby(choices, lambda each: each.leg.number)
    ]
    cost = sum(each.cost for alike in rounds for each in alike)
    return cost, hypot(*(sum(each.margin for each in alike) for alike in rounds))


def _margin(chance: Chance) -> float:
    return max(chance.value - chance.ci[0], chance.ci[1] - chance.value)


def losses_by_kind(rounds: Sequence[Reckoned]) -> list[dict[str, Any]]:
    """Every kind that the game has, what was too small to grade, and the sum of all."""
    choices = [choice for each in rounds for choice in each.choices]
    errors: dict[str, list[Choice]] = {}
    for played in (each.leg.history.round for each in rounds):
        phases = [phase.capitalize() for phase in game_of(played.rules).decisions.values() if phase != "flip"]
        errors |= {kind: [] for kind in (*ending_mistakes(played), *phases)}
    for choice in choices:
        if choice.judgement.is_error:
            errors.setdefault(choice.judgement.kind, []).append(choice)
    lesser = [each for each in choices if not each.judgement.is_error and each.judgement.grade != "best"]
    parts = errors | {
        "Fine or ungraded": lesser,
        "In all": [each for each in choices if each.judgement.grade != "best"],
    }
    rows = []
    for kind, alike in parts.items():
        cost, margin = _total(alike)
        words = percent_within(cost, cost - margin, cost + margin) if alike else ""
        rows.append({"kind": kind, "count": len(alike), "cost": cost, "words": words})
    return rows


def play_and_cards(rounds: Sequence[Reckoned]) -> dict[str, Any]:
    """The way from the first chance to the last. All that the player's own moves do not explain is luck."""
    starts = [each.before for each in rounds if each.leg.opens]
    following = [each.leg.opens for each in rounds[1:]] + [True]
    ends = [each.after for each, closes in zip(rounds, following, strict=True) if closes]
    matches, (cost, cost_margin) = len(starts), _total(choice for each in rounds for choice in each.choices)
    # Rounded first, so that the figures shown add up.
    start, end = (round(sum(each.value for each in part) / matches, 3) for part in (starts, ends))
    start_margin, end_margin = (hypot(*map(_margin, part)) / matches for part in (starts, ends))
    play, play_margin = -round(cost / matches, 3), cost_margin / matches
    luck, luck_margin = end - start - play, hypot(start_margin + play_margin, end_margin)

    def step(label: str, value: float, margin: float, sign: str = "") -> dict[str, str]:
        within = f"± {100 * max(margin, 0.001):.1f}" if margin else ""
        return {"label": label, "value": percent(value, sign), "margin": within}

    settled = matches == 1 and not end_margin
    if abs(luck) + abs(play) < 0.01:
        weighed = "Neither the play nor the cards made much difference."
    elif abs(luck) - luck_margin > abs(play) + play_margin:
        weighed = f"The cards {'helped' if luck > 0 else 'hurt'}, and counted for more than the play."
    elif abs(luck) + luck_margin < abs(play) - play_margin:
        weighed = "The play counted for more than the cards."
    else:
        weighed = "It is too close to say whether the play or the cards counted for more."
    outcome = ("Won. " if end == 1 else "A shared win. " if end else "Lost. ") if settled else ""
    mean = f" The figures are the mean of {counted(matches, 'match', 'matches')} or lone rounds." * (
        matches > 1
    )
    return {
        "steps": [
            step("At the start", start, start_margin),
            step("The play", play, play_margin, "+"),
            step("The cards", luck, luck_margin, "+"),
            step("The result" if settled else "At the end", end, end_margin),
        ],
        "text": outcome + weighed + mean,
    }


def chart(rounds: Sequence[Reckoned], costliest: Sequence[Choice]) -> dict[str, Any]:
    """A line for each match, with a step along for each decision. An error drops straight down."""
    lines: list[list[list[float]]] = []
    spans, errors, place = [], [], 0

    def add(chance: Chance, less: float = 0) -> None:
        lines[-1].append([place, *(round(max(each - less, 0), 3) for each in (chance.value, *chance.ci))])

    for leg, before, choices, after in rounds:
        start = place
        if leg.opens:
            lines.append([])
            add(before)
        for choice in choices:
            place += 1
            add(choice.chance)
            if (judged := choice.judgement).is_error:
                add(choice.chance, judged.cost)
                errors.append(
                    {
                        "place": place,
                        "from": lines[-1][-2][1],
                        "to": lines[-1][-1][1],
                        "grade": judged.grade,
                        "round": leg.number,
                        "move": choice.count,
                        "rank": costliest.index(choice) + 1 if choice in costliest else None,
                        "label": f"Round {leg.number}, a {judged.grade}: {judged.words}, {judged.amount}",
                    }
                )
        place += 1
        add(after)
        spans.append({"round": leg.number, "from": start, "to": place, "after": percent(after.value)})
    return {"lines": lines, "rounds": spans, "errors": errors, "length": place}
