"""Asks questions of the games: tournaments, sweeps, advice and play."""

from typing import TYPE_CHECKING

from sim.lazy import importer as _importer

if TYPE_CHECKING:
    from lab.advice.advisor import advise as advise
    from lab.advice.advisor import advise_round as advise_round
    from lab.advice.maps import KnockMap as KnockMap
    from lab.advice.maps import knock_map as knock_map
    from lab.advice.result import Advice as Advice
    from lab.runs.experiments import ExperimentResult as ExperimentResult
    from lab.runs.experiments import open_experiment as open_experiment
    from lab.runs.experiments import run_experiment as run_experiment
    from lab.runs.report import write_report as write_report
    from lab.runs.round_robin import tournament as tournament
    from lab.runs.store import open_run as open_run
    from lab.sweeps.result import SweepResult as SweepResult
    from lab.sweeps.sweep import sweep as sweep
    from lab.tournaments.duels import DuelResult as DuelResult
    from lab.tournaments.duels import duel as duel
    from lab.tournaments.result import TournamentResult as TournamentResult
    from lab.training.exploiting import ExploitResult as ExploitResult
    from lab.training.exploiting import exploit as exploit
    from lab.training.self_play import train as train
    from lab.zoo import pettingzoo_env as pettingzoo_env
    from sim.errors import InputError as InputError

_HOMES = {
    "Advice": "lab.advice.result",
    "KnockMap": "lab.advice.maps",
    "advise": "lab.advice.advisor",
    "advise_round": "lab.advice.advisor",
    "knock_map": "lab.advice.maps",
    "pettingzoo_env": "lab.zoo",
    "DuelResult": "lab.tournaments.duels",
    "ExperimentResult": "lab.runs.experiments",
    "SweepResult": "lab.sweeps.result",
    "TournamentResult": "lab.tournaments.result",
    "duel": "lab.tournaments.duels",
    "open_experiment": "lab.runs.experiments",
    "open_run": "lab.runs.store",
    "run_experiment": "lab.runs.experiments",
    "sweep": "lab.sweeps.sweep",
    "tournament": "lab.runs.round_robin",
    "write_report": "lab.runs.report",
    "ExploitResult": "lab.training.exploiting",
    "exploit": "lab.training.exploiting",
    "train": "lab.training.self_play",
    "InputError": "sim.errors",
}

__all__ = sorted(_HOMES)

if not TYPE_CHECKING:  # Hidden from type checkers, which would otherwise accept any name.
    __getattr__ = _importer(__name__, _HOMES)

    def __dir__() -> list[str]:
        return __all__
