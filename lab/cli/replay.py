"""`knocklab replay`: check records move by move and print their results."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Annotated

import typer

from lab.cli import common
from sim.formats import text
from sim.play.notation import UNSEEN
from sim.play.records import Record, replay
from sim.play.round import Round
from sim.play.whose import load_records
from sim.play.words import ENDING_WORDS, turns_in_words


def command(
    file: Annotated[
        str,
        typer.Argument(metavar="FILE", help="One record, JSON Lines of records, or - for standard input."),
    ],
    as_json: common.JsonOption = False,
) -> None:
    """Check records move by move and print their results."""
    rounds = _replayed(file)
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


def _replayed(file: str) -> Iterator[tuple[Record, Round]]:
    for place, record in load_records(file):
        with text.located(place):
            played = replay(record)
        yield record, played


def _state(played: Round) -> str:
    ending = played.result()["ending"]
    turns = f"after {played.turns} turn{'' if played.turns == 1 else 's'}"
    if (
        ending is None
        and played.phase == "discard"
        and UNSEEN in (*played.hands[played.seat], played.cards[-1])
    ):
        return f"Not over {turns}: seat {played.seat} is to discard."
    if ending is None:
        return f"Not over {turns}: seat {played.seat} may play {', '.join(played.legal_moves())}."
    return f"Ended by {ENDING_WORDS[ending]} {turns}."


def _outcome(played: Round) -> dict[str, list[object]]:
    """The figures by seat of a round that is over, under their headings."""
    result = played.result() if played.over else {}
    by_seat = {
        key: [UNSEEN if each is None else each for each in value]
        for key, value in result.items()
        if isinstance(value, list)
    }
    return {key.replace("scores", "score").replace("_", " ").capitalize(): by_seat[key] for key in by_seat}


def _summary(played: Round) -> str:
    figures = [f"{heading}: {', '.join(map(str, seats))}." for heading, seats in _outcome(played).items()]
    return " ".join([_state(played), *figures])


def _show_in_full(record: Record, played: Round) -> None:
    given = record.context.get("names") or record.context.get("strategies") or [None] * record.players
    seats = [f"{seat} ({name})" if name else str(seat) for seat, name in enumerate(given)]
    common.print_table(
        ["Seat", "Moves"],
        [(seats[seat], words) for seat, words in turns_in_words(played.log)],
        title=f"{record.rules}, {record.players} players",
    )
    common.say(f"\n{_state(played)}\n")
    outcome = _outcome(played)
    hands = [" ".join(hand) for hand in played.hands]
    common.print_table(
        ["Seat", "Cards", *outcome], zip(seats, hands, *outcome.values(), strict=True), right=outcome
    )
