"""What a sweep found, in figures, DataFrames and one sentence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from lab.sweeps.axes import is_threshold
from lab.sweeps.replies import Replies, play_replies
from lab.sweeps.surveys import play_across, play_knocks
from lab.sweeps.trials import Plan, Progress
from lab.sweeps.tuning import CONFIRMATION_FACTOR, Tuning
from lab.tournaments.intervals import Estimate
from lab.tournaments.summary import figure
from sim.games.registry import game_of
from sim.rules import Rules

_HARDLY_EVER = 0.02


@dataclass(frozen=True, eq=False, repr=False)
class SweepResult:
    """The result of `lab.sweep`. A *value* is the edge over the rivals, or with matches the share won.

    `replies`, `knocks` and `across` play further rounds each time they are called.
    """

    plan: Plan
    tuning: Tuning

    @property
    def rules(self) -> Rules:
        return self.plan.rules

    @property
    def seed(self) -> int:
        return self.plan.seed

    @property
    def against(self) -> str:
        rival = self.tuning.rival
        # A threshold means nothing to a reader without its number.
        return rival.with_arguments(rival.arguments).label if is_threshold(rival) else rival.label

    @property
    def unit(self) -> str:
        """What a value counts: "lives", "points" or "matches"."""
        if self.plan.by_matches:
            return "matches"
        return self.rules.cost_unit

    @property
    def winner(self) -> str:
        """The best strategy found, as a tournament would name it."""
        return self.tuning.label(self.tuning.best)

    @property
    def best(self) -> dict[str, int]:
        """The winner's parameters."""
        return {axis.name: value for axis, value in zip(self.tuning.axes, self.tuning.best, strict=True)}

    @property
    def confirmed(self) -> Estimate:
        """The winner's value on fresh deals. Quote this one: the search's own is flattered by selection."""
        return self.tuning.confirmed

    @property
    def notices(self) -> list[str]:
        tuning = self.tuning
        notices = [tuning.player.notice, tuning.rival.notice, *(axis.notice for axis in tuning.axes)]
        return list(dict.fromkeys(filter(None, notices)))

    @cached_property
    def curve(self) -> pd.DataFrame:
        """A row for each candidate: the swept parameters, strategy, value, low, high, best and contender."""
        tuning = self.tuning
        rows = [
            (
                *(point[place] for place in tuning.swept.values()),
                tuning.label(point),
                *tuning.trials[point].estimate[:3],
                point == tuning.best,
                point in tuning.contenders,
            )
            for point in sorted(tuning.trials)
        ]
        fixed = ["strategy", "value", "low", "high", "best", "contender"]
        # A user's parameter may well be called `low` or `value`.
        return pd.DataFrame(rows, columns=[name + "_" * (name in fixed) for name in tuning.swept] + fixed)

    @property
    def sentence(self) -> str:
        """The answer, for someone who will read nothing else."""
        rivals = (
            self.against if self.plan.players == 2 else f"{self.plan.players - 1} players of {self.against}"
        )
        first, *others = self.tuning.trials.values()
        settings = ", ".join(f"{name} = {self.best[name]}" for name in self.tuning.swept)
        if is_threshold(self.tuning.player):
            advice = f"the best fixed rule is {self._rule()}"
        elif others and all((trial.groups == first.groups).all() for trial in others):
            advice = f"every setting tried did just as well as {settings}"
        else:
            advice = f"the best setting found is {settings}"
        return f"Against {rivals}, {advice}: on fresh deals that {self.outcome}."

    def _rule(self) -> str:
        """The winning threshold as a rule that a player can follow."""
        (limit,), (lowest, highest) = self.tuning.best, self.rules.score_range
        game = game_of(self.rules)
        if game.high_scores_win:
            never, always, when = limit >= highest, limit <= lowest, f"your hand scores {limit} or more"
        else:
            never, always = limit < lowest, limit >= highest
            reckoning = "you reckon" if game.end_measure == "estimate" else "it leaves"
            when = f"{reckoning} your layout at {limit} points or fewer"
        if self.tuning.knock_share < _HARDLY_EVER and (never or self.plan.sets >= 1 / _HARDLY_EVER):
            return f"to wait for a rival to {game.end_verb} (threshold {limit})"
        moment = f"at the first chance (threshold {limit})" if always else f"as soon as {when}"
        return f"to {game.end_verb} {moment}"

    @property
    def outcome(self) -> str:
        """How the winner did on the fresh deals, such as "breaks even"."""
        found = self.confirmed
        if self.plan.by_matches:
            return f"wins {figure(found, scale=100, unit='%')} of matches"
        if found.low == found.high == 0:
            return "breaks even"
        if found.low <= 0 <= found.high:
            return f"about breaks even, at {figure(found, sign='+')} {self.unit} a round"
        if found.value > 0:
            return f"gains {figure(found)} {self.unit} a round"
        return f"still loses by {figure(-found)} {self.unit} a round"

    @property
    def verdict(self) -> str:
        """Whether the fresh deals bore the winner out against the runner-up."""
        return self.verdict_naming(str)

    def verdict_naming(self, name: Callable[[str], str]) -> str:
        lead = self.tuning.lead
        if lead is None:
            return "There was only one candidate."
        winner, second = (name(self.tuning.label(point)) for point in list(self.tuning.trials)[:2])
        if self.plan.by_matches:
            gap = f"{figure(lead, scale=100, sign='+')} percentage points"
        else:
            gap = f"{figure(lead, sign='+')} {self.unit} a round"
        if lead.low > 0:
            return f"The fresh deals confirm that {winner} does better than the runner-up, {second} ({gap})."
        if lead.high < 0:
            return f"On the fresh deals {winner} fell behind the runner-up, {second} ({gap}); play more."
        return f"The fresh deals cannot tell {winner} from the runner-up, {second} ({gap})."

    def replies(self, progress: Progress | None = None) -> Replies:
        """Values near the winner against each other, with best replies and the equilibrium mix."""
        return play_replies(self.plan, self.tuning, progress)

    def knocks(self, progress: Progress | None = None) -> pd.DataFrame:
        """How often the candidates' knocks held against the rivals, by turn and score."""
        return play_knocks(self.plan, self.tuning, progress)

    def across(
        self, what: str, settings: Sequence[Any] | None = None, progress: Progress | None = None
    ) -> pd.DataFrame:
        """The sweep again for each number of "players", or for each setting of the option named."""
        return play_across(self.plan, what, settings, progress)

    def to_json(self) -> dict[str, Any]:
        """What `knocklab sweep --json` prints."""
        plan, tuning = self.plan, self.tuning
        names = [axis.name for axis in tuning.axes]
        return {
            "rules": self.rules.to_json(),
            "players": plan.players,
            "against": self.against,
            "seed": plan.seed,
            "measure": "win_rate" if plan.by_matches else "edge",
            "rounds": tuning.rounds,
            "seconds": tuning.seconds,
            "sentence": self.sentence,
            "winner": self.winner,
            "best": self.best,
            "confirmation": {
                "seed": plan.other_seed("confirm"),
                "matches" if plan.by_matches else "rounds": CONFIRMATION_FACTOR * plan.sets * plan.players,
                **_value(self.confirmed),
                "lead_over_runner_up": tuning.lead and _value(tuning.lead),
            },
            "curve": [
                {
                    "strategy": tuning.label(point),
                    "parameters": dict(zip(names, point, strict=True)),
                    **_value(tuning.trials[point].estimate),
                    "contender": point in tuning.contenders,
                }
                for point in sorted(tuning.trials)
            ],
            "notices": self.notices,
        }

    def __repr__(self) -> str:
        return "\n".join([self.sentence, self.verdict, *self.notices])

    def _repr_html_(self) -> str:
        from lab.sweeps.summary import answer_first

        return answer_first(self).to_html()


def _value(estimate: Estimate) -> dict[str, Any]:
    return {"value": estimate.value, "ci": [estimate.low, estimate.high]}
