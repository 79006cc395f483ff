"""The course of ten studies that ships in data/."""

import json
from functools import cache
from pathlib import Path

from lab.studies.generator import LADDER, course_study
from lab.studies.study import Study
from sim.core.files import opening_with, write_file
from sim.core.paths import data_folder
from sim.formats.parsing import check_format

FORMAT = 1
SHIPPED_SEED = 31
COURSE = opening_with("file of studies", rb'\{\s*"format": \d+,\s*"seed": \d+,\s*"studies": \[')


@cache
def shipped_studies() -> tuple[Study, ...]:
    """The ten studies, easiest first."""
    return read_course(data_folder() / "studies.json")


def make_course(seed: int = SHIPPED_SEED) -> tuple[Study, ...]:
    """Ten studies on the shipped ladder of lengths, themes and decisions."""
    return tuple(course_study(number, seed) for number in range(1, len(LADDER) + 1))


def read_course(path: Path) -> tuple[Study, ...]:
    stored = json.loads(path.read_text(encoding="utf-8"))
    check_format(stored["format"], FORMAT, "file of studies")
    return tuple(Study.from_json(study) for study in stored["studies"])


def write_course(studies: tuple[Study, ...], seed: int, path: Path) -> None:
    lines = ",\n".join(json.dumps(study.to_json()) for study in studies)
    write_file(path, f'{{"format": {FORMAT}, "seed": {seed}, "studies": [\n{lines}\n]}}\n', COURSE)
