"""What a sweep found, in figures, DataFrames and one sentence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from lab.sweeps import summary, words
from lab.sweeps.replies import Replies, play_replies
from lab.sweeps.surveys import play_across, play_knocks
from lab.sweeps.trials import Plan, Progress
from lab.sweeps.tuning import CONFIRMATION_FACTOR, Tuning
from lab.tournaments.intervals import Estimate
from sim.rules import Rules


@dataclass(frozen=True, eq=False, repr=False)
class SweepResult:
    """The result of `lab.sweep`. A *value* is the edge over the rivals, or with matches the share won.

    `replies`, `knocks` and `across` play further rounds each time they are called.
    """

    tuning: Tuning

    @property
    def plan(self) -> Plan:
        return self.tuning.plan

    @property
    def rules(self) -> Rules:
        return self.plan.rules

    @property
    def seed(self) -> int:
        return self.plan.seed

    @property
    def against(self) -> str | list[str]:
        """A name where one was given, and otherwise a list."""
        return words.named_rivals(self.plan).to_json()

    @property
    def unit(self) -> str:
        """What a value counts: "lives", "points" or "matches"."""
        return self.plan.unit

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
        return self.tuning.notices

    @property
    def curve(self) -> pd.DataFrame:
        """A row for each candidate: the swept parameters, strategy, value, low, high, best and contender."""
        return self.tuning.curve

    @property
    def sentence(self) -> str:
        """The answer, for someone who will read nothing else."""
        return words.sentence(self.tuning)

    @property
    def outcome(self) -> str:
        return words.outcome(self.tuning)

    @property
    def verdict(self) -> str:
        """Whether the fresh deals bore the winner out against the runner-up."""
        return words.verdict(self.tuning)

    def verdict_naming(self, name: Callable[[str], str]) -> str:
        return words.verdict(self.tuning, name)

    def replies(self, progress: Progress | None = None) -> Replies:
        """Values near the winner against each other, with best replies and the equilibrium mix."""
        return play_replies(self.tuning, progress)

    def knocks(self, progress: Progress | None = None) -> pd.DataFrame:
        """How often the candidates' knocks held against the rivals, by turn and score."""
        return play_knocks(self.tuning, progress)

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
        return summary.answer_first(self.tuning).to_html()


def _value(estimate: Estimate) -> dict[str, Any]:
    return {"value": estimate.value, "ci": [estimate.low, estimate.high]}
