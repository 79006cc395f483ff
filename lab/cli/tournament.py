"""`knocklab tournament`."""

from typing import Annotated

import typer

from lab.cli import common, playing


def command(
    rules: common.RulesArgument,
    strategies: common.StrategiesArgument,
    players: common.PlayersOption = 2,
    rounds: Annotated[
        str | None, typer.Option("--rounds", metavar="N", help="Rounds for each table. By default 1M.")
    ] = None,
    matches: Annotated[
        str | None, typer.Option("--matches", metavar="N", help="Whole matches for each table instead.")
    ] = None,
    precision: Annotated[
        str | None,
        typer.Option(
            "--precision",
            metavar="X",
            help="Play until the intervals are within ±X. --rounds or --matches is then the most to play.",
        ),
    ] = None,
    settings: common.SetOption = None,
    seed: common.SeedOption = None,
    threads: playing.ThreadsOption = None,
    scheduler: playing.SchedulerOption = None,
    out: playing.OutOption = None,
    rows: Annotated[
        list[str] | None,
        typer.Option(
            "--rows",
            metavar="KIND",
            help="With --out, also store a row for each round or each decision: give `rounds` or "
            "`decisions`.",
        ),
    ] = None,
    uncompiled: common.UncompiledOption = False,
    as_json: common.JsonOption = False,
) -> None:
    """Rank strategies in a round robin, with intervals.

    Every combination of them plays the same deals from every seat. Ctrl+C prints the results so far.
    """
    from lab.runs.round_robin import plan_tournament, play_tournament

    loaded = common.read_rules(rules, settings)
    schedule, size = plan_tournament(
        loaded, strategies, players, rounds, matches, precision, seed, out, not uncompiled
    )
    per_set = schedule.players * len(schedule.tables)
    with common.progress_bar("Playing matches" if schedule.matches else "Playing rounds") as report:
        result = play_tournament(
            schedule,
            size,
            threads=threads,
            scheduler=scheduler,
            out=out,
            rows=rows or (),
            progress=lambda so_far: report(so_far.sets * per_set, so_far.planned_sets * per_set),
            rows_progress=lambda done, total: report(done * per_set, total * per_set),
        )
    if as_json:
        common.print_json(result.to_json())
    else:
        from lab.tournaments.summary import summarise

        common.print_rich(summarise(result))
    if size.precision and not result.partial and result.comparisons.widest_reach() > size.precision:
        common.notice(
            f"Play stopped at the limit, before it reached a precision of {size.precision:g}. "
            "Raise the limit to play on."
        )
    playing.finish(result.partial, out)
