"""Scat studies: open-table puzzles with an exact opponent and exact hints."""

from lab.studies.course import shipped_studies
from lab.studies.generator import new_study
from lab.studies.study import Hint, Study

__all__ = ["Hint", "Study", "new_study", "shipped_studies"]
