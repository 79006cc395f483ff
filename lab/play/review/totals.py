"""The advisor's answers added up: the chart, the losses by kind, and play against cards."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import hypot
from typing import Any, NamedTuple

from lab.advice.estimates import Chance
from lab.advice.words import span_words
from lab.play.review.decision import ChanceAtDeal, ReviewTask
from lab.play.review.grading import HOW_GRADED, Judgement, caveats, ending_mistakes, judge, order_for
from lab.play.review.own_rounds import Moment, OwnPlay, OwnRound
from lab.play.screen.words import percent
from sim.core.amounts import counted
from sim.games.game import Game
from sim.games.registry import game_of

IN_WINS = (
    "Chances are added up as wins: a move that gives up 3% costs 0.03 of a win. "
    "Luck can hand a chance back, so the moves of one match can give up more than a whole win."
)


@dataclass(frozen=True, eq=False)
class Choice:
    """The move that was made at a moment."""

    own: OwnRound
    moment: Moment
    judgement: Judgement

    @property
    def game(self) -> Game:
        return game_of(self.own.played.rules)

    @property
    def words(self) -> str:
        return order_for(self.game, self.judgement.chosen)

    @property
    def kind(self) -> str:
        """The heading that its cost is summed under."""
        ends, should = bool(self.judgement.chosen.showdown), bool(self.judgement.advice.best.showdown)
        return ending_mistakes(self.game)[should] if ends != should else self.moment.phase.capitalize()

    @property
    def chance(self) -> Chance:
        """Of winning the match, with the best move."""
        assert self.judgement.advice.best.match_chance
        return self.judgement.advice.best.match_chance


class ValuedRound(NamedTuple):
    own: OwnRound
    before: Chance
    choices: list[Choice]
    after: Chance


def valued_rounds(play: OwnPlay, answers: Mapping[ReviewTask, Any], first: int = 0) -> Iterator[ValuedRound]:
    """From the round with the index `first`, for as far as the answers go."""
    for own, after in list(zip(play.rounds, play.endings(), strict=True))[first:]:
        moves, moments = own.played.moves, own.moments()
        wanted = [own.before, *(each.decision for each in moments), after]
        if any(isinstance(each, ReviewTask) and each not in answers for each in wanted):
            return
        choices = [
            Choice(own, moment, judge(answers[moment.decision], moves[moment.made]))
            for moment in moments
            if moment.made < len(moves)
        ]
        last = choices[-1].judgement.chosen.match_chance if choices else None
        end = answers[after] if isinstance(after, ChanceAtDeal) else after or last or answers[own.before]
        yield ValuedRound(own, answers[own.before], choices, end)


def choices_in(rounds: Iterable[ValuedRound]) -> list[Choice]:
    return [choice for each in rounds for choice in each.choices]


def costliest(rounds: Iterable[ValuedRound], count: int) -> list[Choice]:
    errors = [choice for choice in choices_in(rounds) if choice.judgement.is_error]
    return sorted(errors, key=lambda choice: -choice.judgement.cost)[:count]


def notes(rounds: Sequence[ValuedRound]) -> list[str]:
    """How moves are graded, whom the rivals were taken for as each match began, and the advisor's notices."""
    found, opening = [HOW_GRADED], True
    for own, _, choices, _ in rounds:
        opening |= own.opens_match
        for advice in (choice.judgement.advice for choice in choices):
            found += (
                caveats(own.played.rules, advice, own.played.players) if opening else [advice.notice or ""]
            )
            opening = False
    return list(dict.fromkeys(filter(None, found)))


def _total(choices: Iterable[Choice]) -> tuple[float, float]:
    """The sum of the costs, and its margin. Those of one round share their samples, and may err together."""
    rounds = [
        [each.judgement for each in alike] for _, alike in groupby(choices, lambda each: each.own.number)
    ]
    cost = sum(each.cost for alike in rounds for each in alike)
    return cost, hypot(*(sum(each.margin for each in alike) for alike in rounds))


def _margin(chance: Chance) -> float:
    return max(chance.value - chance.ci[0], chance.ci[1] - chance.value)


def losses_by_kind(rounds: Sequence[ValuedRound]) -> list[dict[str, Any]]:
    """The wins given up by every kind of error that the game has, by lesser moves, and in all."""
    choices = [each for each in choices_in(rounds) if each.judgement.grade != "best"]
    errors: dict[str, list[Choice]] = {}
    for game in (game_of(each.own.played.rules) for each in rounds):
        phases = [phase.capitalize() for phase in game.decisions.values() if phase != "flip"]
        errors |= {kind: [] for kind in (*ending_mistakes(game), *phases)}
    for choice in choices:
        if choice.judgement.is_error:
            errors.setdefault(choice.kind, []).append(choice)
    lesser = [each for each in choices if not each.judgement.is_error]
    rows = []
    for kind, alike in (errors | {"Fine or ungraded": lesser, "In all": choices}).items():
        cost, margin = _total(alike)
        words = f"{cost:z.2f} ({span_words(cost - margin, cost + margin, 2)})".replace("-", "−")
        rows.append({"kind": kind, "count": len(alike), "cost": cost, "words": words if alike else ""})
    return rows


def play_and_cards(rounds: Sequence[ValuedRound]) -> dict[str, Any]:
    """The way from the wins expected at first to the last. All that own moves do not explain is luck."""
    starts = [each.before for each in rounds if each.own.opens_match]
    following = [each.own.opens_match for each in rounds[1:]] + [True]
    ends = [each.after for each, closes in zip(rounds, following, strict=True) if closes]
    matches, (cost, play_margin) = len(starts), _total(choices_in(rounds))
    # Rounded first, so that the figures shown add up.
    start, end = (round(sum(each.value for each in part), 2) for part in (starts, ends))
    start_margin, end_margin = (hypot(*map(_margin, part)) for part in (starts, ends))
    play = -round(cost, 2)
    luck, luck_margin = end - start - play, hypot(start_margin + play_margin, end_margin)

    def step(label: str, value: float, margin: float, sign: str = "") -> dict[str, str]:
        within = f"± {max(margin, 0.01):.2f}" if margin else ""
        return {"label": label, "value": f"{value:{sign}z.2f}".replace("-", "−"), "margin": within}

    if abs(luck) + abs(play) < 0.015:
        weighed = "Neither the play nor the cards made much difference."
    elif abs(luck) - luck_margin > abs(play) + play_margin:
        weighed = f"The cards {'helped' if luck > 0 else 'hurt'}, and counted for more than the play."
    elif abs(luck) + luck_margin < abs(play) - play_margin:
        weighed = "The play counted for more than the cards."
    else:
        weighed = "It is too close to say whether the play or the cards counted for more."
    settled = matches == 1 and not end_margin
    outcome = ("Won. " if end == 1 else "A shared win. " if end else "Lost. ") if settled else ""
    unit = f"out of {counted(matches, 'match', 'matches')}" + " or lone rounds" * (matches > 1)
    return {
        "steps": [
            step("At the start", start, start_margin),
            step("The play", play, play_margin, "+"),
            step("The cards", luck, luck_margin, "+"),
            step("At the end" if end_margin else "The result", end, end_margin),
        ],
        "text": f"{outcome}{weighed} The figures are wins, {unit}.",
    }


def chart(rounds: Sequence[ValuedRound], ranked: Sequence[Choice]) -> dict[str, Any]:
    """A line for each match, with a step along for each decision. An error drops straight down."""
    lines: list[list[list[float]]] = []
    spans, errors, place = [], [], 0

    def add(chance: Chance, less: float = 0) -> None:
        lines[-1].append([place, *(round(max(each - less, 0), 3) for each in (chance.value, *chance.ci))])

    for own, before, choices, after in rounds:
        start = place
        if own.opens_match:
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
                        "round": own.number,
                        "move": choice.moment.made,
                        "rank": ranked.index(choice) + 1 if choice in ranked else None,
                        "label": f"Round {own.number}, a {judged.grade}: {choice.words}, {judged.amount}",
                    }
                )
        place += 1
        add(after)
        spans.append({"round": own.number, "from": start, "to": place, "after": percent(after.value)})
    return {"lines": lines, "rounds": spans, "errors": errors, "length": place}
