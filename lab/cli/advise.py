"""`knocklab advise`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from lab.cli import common
from lab.cli.common import option
from lab.cli.rivals import AgainstOption, read_rivals
from sim.core.errors import InputError
from sim.formats import text
from sim.play import records
from sim.rules import Rules

if TYPE_CHECKING:
    from lab.advice import Advice
    from sim.play.round import Round


def command(
    rules: common.RulesArgument,
    hand: Annotated[
        str | None,
        option(
            "CARDS",
            "Your cards. In Golf, row by row, with ? for one unseen: '? ? 5H KS'. A slot that has left is x.",
        ),
    ] = None,
    top: Annotated[str | None, option("CARD", "The top discard.")] = None,
    turn: Annotated[
        int | None, option("N", "The turn of the round, counting everyone's. By default 1.")
    ] = None,
    against: AgainstOption = None,
    players: Annotated[int | None, option("N", "Seats at the table; 2 by default.")] = None,
    drawn: Annotated[
        str | None,
        option("CARD", "A card that you have drawn and must place; give `top` if you took the top discard."),
    ] = None,
    took: Annotated[
        str | None,
        option(
            "CARDS",
            "What the player before you took, up to their latest draw; - is the stock. "
            "For several rivals, put / between their lists, ending with that player.",
        ),
    ] = None,
    threw: Annotated[
        str | None, option("CARDS", "What they threw, up to their latest discard; ? is one forgotten.")
    ] = None,
    i_took: Annotated[
        str | None, option("CARDS", "What you took on your earlier turns, as for --took.")
    ] = None,
    i_threw: Annotated[str | None, option("CARDS", "What you threw on them, as for --threw.")] = None,
    knocked: Annotated[
        bool, typer.Option("--knocked", help="The player before you has just knocked.")
    ] = False,
    knocked_ago: Annotated[
        int | None, option("N", "An earlier rival knocked, this many turns ago.", min=1)
    ] = None,
    rival: Annotated[
        list[str] | None,
        option("CARDS", "Face-up Golf: a rival's layout. Repeat it, going round to your left."),
    ] = None,
    discards: Annotated[
        str | None,
        option(
            "CARDS", "Face-up Golf: the cards under the top discard. A long list is taken for all of them."
        ),
    ] = None,
    tossed: Annotated[
        bool,
        typer.Option(
            "--tossed", help="Face-up Golf: you have just tossed the top discard, and a flip follows."
        ),
    ] = False,
    lives: Annotated[
        str | None, option("N,N", "Scat: lives, yours first. Adds each move's chance of winning the match.")
    ] = None,
    totals: Annotated[
        str | None, option("N,N", "Golf: totals, yours first. Adds each move's chance of winning the match.")
    ] = None,
    rounds_left: Annotated[
        int | None, option("N", "With --totals: the rounds after this one, unless a target ends the match.")
    ] = None,
    record: Annotated[
        str | None,
        option("FILE", "The moves so far, as the last record of a file, in place of the flags above."),
    ] = None,
    samples: Annotated[str | None, option("N", "Deals to try each move on.")] = None,
    seed: Annotated[int, option("S", "Decides the samples.", min=0, max=common.MAX_SEED)] = 0,
    settings: common.SetOption = None,
    uncompiled: common.UncompiledOption = False,
    as_json: common.JsonOption = False,
) -> None:
    """Value every legal move in a position."""
    from lab import advice
    from lab.counts import parse_count

    rule_set = common.read_rules(rules, settings)
    position: dict[str, Any] = {"hand": hand, "top": top, "turn": turn, "players": players, "drawn": drawn}
    position |= {"took": took, "threw": threw, "knocked": knocked_ago or knocked or None, "rivals": rival}
    position |= {"i_took": i_took, "i_threw": i_threw, "discards": discards}
    position |= {"tossed": tossed or None, "lives": lives, "totals": totals, "rounds_left": rounds_left}
    position = {name: value for name, value in position.items() if value is not None}
    if record and position:
        raise InputError("A record says everything about the position. Leave out the flags that describe it.")
    if not record and (hand is None or top is None):
        raise InputError("Give your cards with --hand and the top discard with --top, or a --record.")
    played = _read_round(record, rule_set) if record else None
    seats = played.players if played else rule_set.check_players(position.get("players", 2))
    rivals = read_rivals(rule_set, against, seats, uncompiled)
    deals = None if samples is None else parse_count(samples, "samples")
    if played:
        found = advice.advise_round(played, rivals, for_match=bool(played.standing), samples=deals, seed=seed)
    else:
        found = advice.advise(rule_set, **position, against=rivals, samples=deals, seed=seed)
    if found.notice:
        common.notice(found.notice)
    if as_json:
        common.print_json(found.to_json())
    else:
        _show(found, seats)


def _read_round(path: str, rules: Rules) -> "Round":
    content = text.read_text(path, text.MAX_JSON_BYTES)
    with text.located(path):
        every = [record for _, record in records.read_records(content)]
        if every[-1].rules != rules:
            raise InputError(
                f"This round was played under {every[-1].rules}, not {rules}. Name the same rules."
            )
        return records.replay_in_match(every)


def _show(advice: "Advice", players: int) -> None:
    from lab.advice.words import move_table, remarks

    common.say(advice.reason)
    common.say()
    headings, rows = move_table(advice.moves, advice.unit)
    common.print_table(headings, rows, right=headings[1:])
    for sentence in remarks(advice.moves):
        common.say(f"\n{sentence}")
    shares = sorted(advice.rival_scores)
    mean = sum(share.score * share.share for share in shares)
    whose = (
        "The rival's cards score" if players == 2 else f"The {advice.deciding_rival} of the rivals' scores is"
    )
    common.say(f"\n{whose} {mean:.1f} on average:")
    width = 1 + int(shares[-1].score - shares[0].score) // 16
    bins: dict[int, float] = {}
    for share in shares:
        start = int(share.score // width * width)
        bins[start] = bins.get(start, 0) + share.share
    for start, part in bins.items():
        if part >= 0.005:
            label = str(start) if width == 1 else f"{start} to {start + width - 1}"
            common.say(f"{label:>10} {part:4.0%} {'#' * round(40 * part / max(bins.values()))}")
    common.say(f"\n{advice.basis}. Intervals are 95%.")
