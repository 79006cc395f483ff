"""`knocklab sweep`."""

from typing import Annotated, Any

import typer

from lab.cli import common, playing
from lab.cli.rivals import against_option
from sim.core.errors import InputError, quoted


def command(
    rules: common.RulesArgument,
    strategy: Annotated[
        str, typer.Argument(metavar="[STRATEGY]", help="The one to tune, such as rising or mine.py:cautious.")
    ] = "threshold",
    against: Annotated[list[str] | None, against_option("lookahead")] = None,
    over: Annotated[
        list[str] | None,
        typer.Option(
            "--over",
            metavar="NAME[=VALUES]",
            help="Tune only this parameter, over 18..28, 10..40:5 or 20,22,25 if given. May be repeated.",
        ),
    ] = None,
    players: common.PlayersOption = 2,
    rounds: Annotated[
        str | None, typer.Option("--rounds", metavar="N", help="Rounds for each candidate.")
    ] = None,
    matches: Annotated[
        str | None,
        typer.Option(
            "--matches", metavar="N", help="Judge by matches won, and play this many for each candidate."
        ),
    ] = None,
    replies: Annotated[
        bool, typer.Option("--replies", help="Also play the values against each other, for the equilibrium.")
    ] = False,
    knocks: Annotated[bool, typer.Option("--knocks", help="Also count how often knocks succeed.")] = False,
    across: Annotated[
        list[str] | None,
        typer.Option(
            "--across",
            metavar="WHAT",
            help="Also sweep for each number of `players`, or each setting of a rule.",
        ),
    ] = None,
    settings: common.SetOption = None,
    seed: common.SeedOption = None,
    threads: playing.ThreadsOption = None,
    uncompiled: common.UncompiledOption = False,
    as_json: common.JsonOption = False,
) -> None:
    """Find a strategy's best parameters, such as when to knock.

    Every candidate plays the same deals, and the winner is played again on fresh ones.
    """
    from lab.sweeps import summary, surveys
    from lab.sweeps.result import SweepResult
    from lab.sweeps.sweep import USUAL_RIVAL, plan_sweep
    from lab.sweeps.tuning import tune

    loaded = common.read_rules(rules, settings)
    rivals, asked = against or USUAL_RIVAL, _read_over(over)
    plan = plan_sweep(
        loaded, strategy, rivals, asked, players, rounds, matches, seed, threads, not uncompiled
    )
    # Mistakes in the further questions should not wait for the sweep.
    varied = [surveys.check_surveyable(plan, what) for what in across or ()]
    if replies:
        plan.only_parameter()
    with common.progress_bar("Sweeping") as bar:

        def report(fraction: float) -> None:
            bar(round(100 * fraction), 100)

        result = SweepResult(tune(plan, report))
        grid = result.replies(report) if replies else None
        held = result.knocks(report) if knocks else None
        trends = {what: result.across(what, progress=report) for what in varied}
    if not as_json:
        common.print_rich(summary.summarise(result.tuning, grid, held, trends))
        return
    found: dict[str, Any] = result.to_json()
    if grid:
        found |= {"replies": grid.grid.to_dict("records"), "equilibrium": grid.equilibrium.to_dict("records")}
    if held is not None:
        found["knocks"] = held.to_dict("records")
    if trends:
        found["across"] = {what: frame.to_dict("records") for what, frame in trends.items()}
    common.print_json(found)


def _read_over(flags: list[str] | None) -> dict[str, str | None] | None:
    over: dict[str, str | None] = {}
    for flag in flags or ():
        name, equals, values = flag.partition("=")
        if name.strip() in over:
            raise InputError(f"--over gives {quoted(name)} twice. List all its values in one.")
        over[name.strip()] = values if equals else None
    return over or None
