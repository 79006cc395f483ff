"""`knocklab train`."""

import time
from typing import Annotated

import typer

from lab.cli import common, playing
from lab.cli.common import option
from lab.cli.rivals import against_option, read_rivals

MEASURED_ROUNDS = 1_000_000


def command(
    rules: common.RulesArgument,
    out: Annotated[str | None, option("FILE", "A new .npz file. By default PRESET-PLAYERS.npz.")] = None,
    players: common.PlayersOption = 2,
    against: Annotated[list[str] | None, against_option("it plays itself")] = None,
    rounds: Annotated[
        str | None,
        option("N", "The rounds to train on. By default ten minutes' worth, or with --against one minute's."),
    ] = None,
    start: Annotated[
        str | None, option("FILE", "A policy to go on from, or none. By default expert's.")
    ] = None,
    any_table: Annotated[
        bool, typer.Option("--any-table", help="Learn all house rules and numbers of players at once.")
    ] = False,
    threads: playing.ThreadsOption = None,
    settings: common.SetOption = None,
    seed: Annotated[int, option("S", "Decides all of training.", min=0, max=common.MAX_SEED)] = 1,
    uncompiled: common.UncompiledOption = False,
    as_json: common.JsonOption = False,
) -> None:
    """Train a policy like expert's, by self-play or to win matches against your rivals.

    The file that it writes is a strategy for any command. A run that is stopped resumes from its checkpoint.
    """
    from lab.advice.words import span_words
    from lab.counts import parse_count
    from lab.training.measuring import match_share
    from lab.training.train import train

    chosen = common.read_rules(rules, settings)
    name = f"{chosen.game}-any" if any_table else f"{chosen.preset}-{chosen.check_players(players)}"
    rivals = read_rivals(chosen, against, players, uncompiled) if against else None
    for notice in rivals.notices if rivals else ():
        common.notice(notice)
    out, started = out or f"{name}{'-reply' * bool(rivals)}.npz", time.perf_counter()
    try:
        with common.progress_bar("Rounds") as report:
            path = train(
                chosen,
                out,
                players=players,
                rounds=rounds,
                seed=seed,
                start=start,
                progress=report,
                any_table=any_table,
                threads=threads,
                against=rivals,
            )
    except KeyboardInterrupt:
        common.notice("Stopped. Run the same command again to resume from the last checkpoint.")
        raise typer.Exit(playing.INTERRUPTED) from None
    seconds = time.perf_counter() - started
    table = f"any table of {chosen.game}" if any_table else f"{chosen} with {players} players"
    lines = [f"Trained {out} for {table} in {seconds:.0f} s."]
    found = {"policy": out, "seconds": seconds, "rules": chosen.to_json(), "players": players, "seed": seed}
    if rivals:
        size = min(parse_count(rounds or MEASURED_ROUNDS), MEASURED_ROUNDS)
        found["against"] = rivals.to_json()
        for key, strategy, opening in (
            ("match_share", str(path), f"On fresh deals against {rivals.label} it wins"),
            ("expert_share", "expert", "On the same deals expert wins"),
        ):
            share = match_share(strategy, chosen, rivals, seed, size, threads)
            found |= {key: share.value, f"{key}_ci": [share.low, share.high]}
            interval = span_words(100 * share.low, 100 * share.high, 1)
            lines.append(f"{opening} {share.value:.1%} of matches (95% interval {interval}).")
    if as_json:
        common.print_json(found)
    else:
        for line in (*lines, "Name that file wherever a command takes a strategy."):
            common.say(line)
