"""`knocklab studies`."""

from pathlib import Path
from typing import Annotated

from lab.cli.common import JsonOption, SeedOption, notice, option, print_json, print_table
from lab.tournaments.setup import seed_or_fresh
from sim.core.errors import InputError
from sim.core.files import check_writable


def command(
    turns: Annotated[int | None, option("N", "Make one new study that is won in N turns, 1 to 4.")] = None,
    out: Annotated[Path | None, option("FILE", "Generate a whole course of ten and store it here.")] = None,
    seed: SeedOption = None,
    json: JsonOption = False,
) -> None:
    """List the ten Scat studies, or generate new ones."""
    from lab.studies import course, new_study

    if turns is not None and out is not None:
        raise InputError("--turns makes one study and --out a course of ten. Give only one of them.")
    if turns is None and out is None:
        if seed is not None:
            raise InputError("The shipped studies need no --seed. Add --turns N for a new study.")
        studies = course.shipped_studies()
    else:
        if out is not None:
            check_writable(out, course.COURSE)
        seed = seed_or_fresh(seed)
        studies = course.make_course(seed) if turns is None else (new_study(turns, seed),)
        if out is not None:
            course.write_course(studies, seed, out)
        notice(f"Seed {seed}.")
    if json:
        print_json([study.to_json() for study in studies])
        return
    print_table(
        ["", "Title", "Turns", "Decisions", "Lesson"],
        [
            [number, study.title, study.budget, study.decisions, study.lesson]
            for number, study in enumerate(studies, 1)
        ],
        right=["", "Turns", "Decisions"],
    )
