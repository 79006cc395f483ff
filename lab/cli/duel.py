"""`knocklab duel`."""

from typing import Annotated

import typer

from lab.cli import common, playing
from sim.core.errors import InputError


def command(
    names: Annotated[
        list[str],
        typer.Argument(
            metavar="[RULES] A B", help="A preset or rule file (by default scat), and two strategies."
        ),
    ],
    margin: Annotated[
        str | None,
        typer.Option(
            "--margin",
            metavar="X",
            help="An edge too small to matter. By default 0.005 lives, 0.05 points, or 0.005 of the matches.",
        ),
    ] = None,
    alpha: Annotated[
        str, typer.Option("--alpha", metavar="P", help="The chance of a wrong verdict that you accept.")
    ] = "0.05",
    rounds: Annotated[
        str | None, typer.Option("--rounds", metavar="N", help="The most rounds to play.")
    ] = None,
    matches: Annotated[
        str | None,
        typer.Option("--matches", metavar="N", help="Compare the matches won, and play at most N."),
    ] = None,
    settings: common.SetOption = None,
    seed: common.SeedOption = None,
    threads: playing.ThreadsOption = None,
    scheduler: playing.SchedulerOption = None,
    uncompiled: common.UncompiledOption = False,
    as_json: common.JsonOption = False,
) -> None:
    """Play two strategies until their difference is settled.

    It ends when one is shown to be better, or the difference to be under the margin. The interval is valid
    whenever play stops, also after Ctrl+C.
    """
    from lab.tournaments.duels import plan_duel, play_duel
    from lab.tournaments.entry import make_schedule
    from sim.rules import PRESETS

    if len(names) not in (2, 3) or (len(names) == 2 and names[0].lower() in PRESETS):
        raise InputError("A duel takes two strategies, as in: knocklab duel scat threshold:25 rising")
    if rounds is not None and matches is not None:
        raise InputError("Give rounds or matches, not both.")
    rules = common.read_rules(names[0] if len(names) == 3 else "scat", settings)
    schedule = make_schedule(rules, names[-2:], 2, seed, matches is not None, compiled=not uncompiled)
    goal = plan_duel(schedule, margin, alpha, rounds if matches is None else matches)
    with common.progress_bar("Playing rounds") as report:
        result = play_duel(
            schedule,
            goal,
            threads=threads,
            scheduler=scheduler,
            progress=lambda so_far: report(so_far.tournament.rounds, None),
        )
    if as_json:
        common.print_json(result.to_json())
    else:
        common.print_rich(result.summary())
    playing.finish(result.partial, None)
