"""`knocklab replay`: check records move by move and print their results."""

import sys
from collections.abc import Iterator
from itertools import chain, groupby, islice
from typing import TYPE_CHECKING, Annotated

import typer

from lab.cli import common
from sim.formats import text
from sim.play import records

if TYPE_CHECKING:
    from sim.play.round import Round

_ENDINGS = {
    "knock": "a knock",
    "thirty_one": "thirty-one",
    "stock": "an empty stock",
    "all_up": "going out",
    "turn_limit": "the turn limit",
}


def command(
    file: Annotated[
        str,
        typer.Argument(metavar="FILE", help="One record, JSON Lines of records, or - for standard input."),
    ],
    as_json: common.JsonOption = False,
) -> None:
    """Check records move by move and print their results."""
    source = "standard input" if file == "-" else file
    if file == "-":
        with text.located(source):
            content = text.read_stream(sys.stdin.buffer, text.MAX_JSON_BYTES)
    else:
        content = text.read_text(file, text.MAX_JSON_BYTES)
    with text.located(source):
        rounds = _replayed(content)
        if as_json:
            for _, played in rounds:
                common.print_json(played.result())
            return
        first_two = list(islice(rounds, 2))
        if len(first_two) == 1:
            _show_in_full(*first_two[0])
            return
        for number, (_, played) in enumerate(chain(first_two, rounds), 1):
            common.say(f"Round {number}: {_summary(played)}")


def _replayed(content: str) -> Iterator[tuple[records.Record, "Round"]]:
    for place, record in records.read_records(content):
        with text.located(place):
            played = records.replay(record)
        yield record, played


def _state(played: "Round") -> str:
    ending = played.result()["ending"]
    turns = f"after {played.turns} turn{'' if played.turns == 1 else 's'}"
    if ending is None:
        return f"Not over {turns}: seat {played.seat} may play {', '.join(played.legal_moves())}."
    return f"Ended by {_ENDINGS[ending]} {turns}."


def _outcome(played: "Round") -> dict[str, list[float]]:
    """The figures by seat of a round that is over, under their headings."""
    result = played.result() if played.over else {}
    by_seat = {key: value for key, value in result.items() if isinstance(value, list)}
    return {key.replace("scores", "score").replace("_", " ").capitalize(): by_seat[key] for key in by_seat}


def _summary(played: "Round") -> str:
    figures = [f"{heading}: {', '.join(map(str, seats))}." for heading, seats in _outcome(played).items()]
    return " ".join([_state(played), *figures])


def _show_in_full(record: records.Record, played: "Round") -> None:
    given = record.context.get("names") or record.context.get("strategies") or [None] * record.players
    seats = [f"{seat} ({name})" if name else str(seat) for seat, name in enumerate(given)]
    by_mover = groupby(zip(played.movers, played.moves, strict=True), key=lambda pair: pair[0])
    common.print_table(
        ["Seat", "Moves"],
        [(seats[seat], ", ".join(move for _, move in moves)) for seat, moves in by_mover],
        title=f"{record.rules}, {record.players} players",
    )
    common.say(f"\n{_state(played)}\n")
    outcome = _outcome(played)
    hands = [" ".join(hand) for hand in played.hands]
    common.print_table(
        ["Seat", "Cards", *outcome], zip(seats, hands, *outcome.values(), strict=True), right=outcome
    )
