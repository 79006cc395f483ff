"""`knocklab train`."""

import time
from typing import Annotated

import typer

from lab.cli import common, playing
from lab.cli.common import option


def command(
    rules: common.RulesArgument,
    out: Annotated[str | None, option("FILE", "A new .npz file. By default PRESET-PLAYERS.npz.")] = None,
    players: common.PlayersOption = 2,
    rounds: Annotated[str | None, option("N", "Of self-play. By default, about ten minutes' worth.")] = None,
    start: Annotated[
        str | None, option("FILE", "A policy to go on from, or none. By default expert's.")
    ] = None,
    any_table: Annotated[
        bool, typer.Option("--any-table", help="Learn all house rules and sizes at once.")
    ] = False,
    threads: playing.ThreadsOption = None,
    settings: common.SetOption = None,
    seed: Annotated[int, option("S", "Decides all of training.", min=0, max=common.MAX_SEED)] = 1,
    as_json: common.JsonOption = False,
) -> None:
    """Train a policy like expert's by self-play.

    The file that it writes is a strategy for any command. A run that is stopped resumes from its checkpoint.
    """
    from lab.training.learning import plan_kernels
    from lab.training.self_play import train
    from sim.jit.kernels import prepare

    chosen = common.read_rules(rules, settings)
    name = f"{chosen.game}-any" if any_table else f"{chosen.preset}-{chosen.check_players(players)}"
    out, started = out or f"{name}.npz", time.perf_counter()
    prepare(plan_kernels(chosen, None))
    try:
        with common.progress_bar("Self-play rounds") as report:
            train(
                chosen,
                out,
                players=players,
                rounds=rounds,
                seed=seed,
                start=start,
                progress=report,
                any_table=any_table,
                threads=threads,
            )
    except KeyboardInterrupt:
        common.notice("Stopped. Run the same command again to resume from the last checkpoint.")
        raise typer.Exit(playing.INTERRUPTED) from None
    seconds = time.perf_counter() - started
    if as_json:
        about = {"rules": chosen.to_json(), "players": players, "seed": seed}
        common.print_json({"policy": out, "seconds": seconds} | about)
    else:
        table = f"any table of {chosen.game}" if any_table else f"{chosen} with {players} players"
        common.say(f"Trained {out} for {table} in {seconds:.0f} s.")
        common.say("Name that file wherever a command takes a strategy.")
