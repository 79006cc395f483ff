"""`knocklab learn`: how somebody plays, from records of their rounds."""

from pathlib import Path
from typing import Annotated

from lab.cli import common
from lab.cli.records import NameOption, RecordsArgument, SeatOption


def command(
    records: RecordsArgument,
    name: NameOption = None,
    seat: SeatOption = None,
    out: Annotated[
        Path | None, common.option("FILE.toml", "Save the mix. Its file is then a strategy.")
    ] = None,
    as_json: common.JsonOption = False,
) -> None:
    """Learn how somebody plays, as a few sentences and a mix that can take their seat."""
    from lab.habits.learning import learn
    from sim.strategies.mixes.notation import check_mix_path

    if out:
        check_mix_path(out)
    with common.progress_bar("Learning") as bar:
        learned = learn(records, name, seat=seat, progress=lambda done: bar(round(100 * done), 100))
    if out:
        learned.save(out)
    if as_json:
        common.print_json(learned.to_json())
        return
    common.say(learned)
    seating = f"use --against {out}" if out else "save this with --out FILE.toml, and use that with --against"
    common.say(f"\nTo get advice against them, {seating}.")
