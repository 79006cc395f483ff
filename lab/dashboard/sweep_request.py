"""A sweep of one parameter against the rivals in the seats, as the page asks for it."""

from dataclasses import dataclass
from typing import Any

from lab.dashboard import address, roster
from lab.dashboard.command_line import command_line
from lab.dashboard.jobs import Job
from lab.dashboard.settings import Settings
from lab.sweeps.result import SweepResult
from lab.sweeps.sweep import sweep, usual_rounds
from sim.rules import Rules

ROUNDS_TO_A_MATCH = 10
SCALES = [0.1, 1, 10]
SIZE = address.one_of("sweep_size", SCALES, 1)


def usual_count(rules: Rules, unit: str) -> int:
    return usual_rounds(rules) // (ROUNDS_TO_A_MATCH if unit == "matches" else 1)


@dataclass(frozen=True)
class SweepRequest:
    settings: Settings
    strategy: str
    parameter: str
    unit: str
    count: int

    def answer(self, job: Job[Any]) -> SweepResult:
        rules, players, matches = self.settings.rules, self.settings.players, self.unit == "matches"
        return sweep(
            rules,
            roster.find(rules, self.strategy, players),
            against=self.settings.rivals,
            over={self.parameter: None},
            players=players,
            rounds=None if matches else self.count,
            matches=self.count if matches else None,
            seed=self.settings.seed,
            progress=job.report,
        )

    def command(self) -> str:
        flags = {"over": self.parameter, "against": self.settings.against, self.unit: self.count}
        return command_line("sweep", self.settings, [self.strategy], **flags)
