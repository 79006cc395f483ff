"""`knocklab review`."""

from typing import Annotated

from lab.cli import common
from lab.cli.records import NameOption, RecordsArgument, SeatOption
from lab.cli.rivals import against_option


def command(
    records: RecordsArgument,
    name: NameOption = None,
    seat: SeatOption = None,
    against: Annotated[
        list[str] | None, against_option("the built-in strategy that the record names, or else stranger")
    ] = None,
    as_json: common.JsonOption = False,
) -> None:
    """Grade one player's moves in records."""
    from lab.play.review.report import review

    with common.progress_bar("Valuing the positions") as bar:
        found = review(
            records, name, seat=seat, against=against or None, progress=lambda done: bar(int(100 * done), 100)
        )
    if as_json:
        common.print_json(found.to_json())
    else:
        common.print_rich(found.summary())
