"""`knocklab bench`."""

import math
from dataclasses import asdict
from typing import Annotated, Any

import typer

from lab.cli import common, playing
from sim.core.errors import InputError

GAMES = ["scat", "golf4", "golf6"]


def command(
    presets: Annotated[
        list[str] | None, typer.Argument(metavar="[RULES]...", help="By default scat, golf4 and golf6.")
    ] = None,
    strategies: Annotated[
        list[str] | None,
        typer.Option("--strategy", metavar="STRATEGY", help="Also time this one. May be repeated."),
    ] = None,
    seconds: Annotated[
        float, typer.Option("--seconds", metavar="S", min=0.01, max=600, help="For each line.")
    ] = 2,
    widths: Annotated[
        bool, typer.Option("--widths", help="Also list each loop's vector width, which compiles it afresh.")
    ] = False,
    threads: playing.ThreadsOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Measure how fast this computer plays.

    Each line is `threshold` against `threshold` on one thread with all tallies, unless it says otherwise.
    """
    from lab.benchmark.rates import Rate, measure, measure_dealing, works
    from lab.benchmark.widths import loop_widths
    from lab.tournaments.workers import count_threads
    from sim.jit.processor import vector_lanes

    if math.isnan(seconds):
        raise InputError("--seconds must be a number.")
    chosen = [common.read_rules(spec) for spec in presets or GAMES]
    plans = [(rules, list(works(rules, count_threads(threads), strategies or []))) for rules in chosen]
    rows: list[dict[str, Any]] = []
    with common.progress_bar("Measuring") as report:
        for rules, plan in plans:
            rates: dict[str, Rate] = {}
            for work in plan:
                report(len(rows) + len(rates), sum(len(plan) + 1 for _, plan in plans))
                rates[work.name] = measure(work, seconds)
            rates["dealing alone"] = measure_dealing(rules, seconds)
            for name, rate in rates.items():
                share = rate.turns_per_second / rates["rounds"].turns_per_second
                rows.append({"rules": str(rules), "work": name, **asdict(rate), "relative_turns": share})
    kernels = {
        kernel.name: kernel for _, plan in plans for work in plan for kernel in work.schedule.kernels()
    }
    loops = {name: loop_widths(kernel) for name, kernel in kernels.items()} if widths else {}
    if as_json:
        common.print_json({"rates": rows, "vector_lanes": vector_lanes(), "widths": loops})
        return
    _print_rates(rows)
    common.say(f"\nA vector holds {vector_lanes()} lanes here.")
    for kernel, found in loops.items():
        common.say(
            f"{kernel}: " + (", ".join(f"{name} {width}" for name, width in found.items()) or "no lane loop")
        )


def _print_rates(rows: list[dict[str, Any]]) -> None:
    headings = ["Rules", "Work", "Rounds a second", "Range of five runs", "Turns a second, relative"]
    cells = [
        (
            row["rules"],
            row["work"],
            f"{row['rounds_per_second']:,.0f}",
            f"{row['low']:,.0f} to {row['high']:,.0f}",
            f"{row['relative_turns']:.2f}" if row["turns_per_round"] else "",
        )
        for row in rows
    ]
    common.print_table(headings, cells, right=headings[2:])
