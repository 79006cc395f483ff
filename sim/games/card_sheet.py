"""The working sheet on which a kernel plays any rule card: its cases as numbers, and a row for each fact.

Each condition is one vector loop over a row, so a card is data and an edit compiles nothing.
"""

from collections import defaultdict
from typing import Any

from sim.jit.lanes import ROW, each_lane
from sim.jit.marks import compiled, inlined
from sim.jit.structs import Row, Rows, Struct, array
from sim.jit.values import byte, each, indices, item, pick

MOST_LISTS = 8
MOST_CASES = 200
MOST_CONDITIONS = 800
MOST_RANKED_CASES = 15  # in a list whose order matters, as a mark must fit in a byte
PREFERENCES = 8
FACT_ROWS = 224
MARK_ROWS = 8
KNOCK_LIST, WAIT_LIST = range(2)
FACT_ROW, STRIDE, LOW, HIGH = range(4)  # the columns of `conditions`


class Sheet(Struct):
    """A case's mark is above zero. In a ranked list, earlier cases have higher marks."""

    first_case: Row = array("i2", MOST_LISTS + 1)  # by list
    first_condition: Row = array("i2", MOST_CASES + 1)  # by case, like the next
    case_mark: Row = array("i1", MOST_CASES)
    conditions: Rows = array("i2", MOST_CONDITIONS, HIGH + 1)

    facts: Rows = array("i1", FACT_ROWS, ROW)
    marks: Rows = array("i1", MARK_ROWS, ROW)
    fits: Row = array("i1", ROW)
    slot: Row = array("i1", ROW)  # the one that the cases chose
    ends_on: Row = array("i1", ROW)  # the score that the knock table was asked about, for the move made

    def __init__(self, program: dict[str, Any]) -> None:
        """One lane, for plain Python."""
        vars(self).update({name: defaultdict[Any, int](int) for name in self.fields()} | program)


@inlined
def _write_fact(index: int, facts: tuple[int, ...], sheet: Sheet, start: int, lane: int) -> None:
    sheet.facts[start + index, lane] = item(facts, index)


@inlined
def write_facts(facts: Any, sheet: Sheet, start: int, option: int, lane: int) -> None:
    """A named tuple of facts, for one option of the group that begins in row `start`."""
    each(_write_fact, indices(facts), each(_as_byte, facts), sheet, start + option * len(facts), lane)


@inlined
def _as_byte(value: int) -> int:
    return byte(value)


@inlined
def _unmark(sheet: Sheet, target: int, lane: int) -> None:
    sheet.marks[target, lane] = 0


@inlined
def _begin_case(sheet: Sheet, lane: int) -> None:
    sheet.fits[lane] = 1


@inlined
def _narrow(sheet: Sheet, row: int, low: int, high: int, lane: int) -> None:
    value = sheet.facts[row, lane]
    sheet.fits[lane] = pick((value >= low) & (value <= high), sheet.fits[lane], 0)


@inlined
def _mark(sheet: Sheet, target: int, mark: int, lane: int) -> None:
    sheet.marks[target, lane] = max(sheet.marks[target, lane], pick(sheet.fits[lane] != 0, mark, 0))


@compiled
def mark_fits(sheet: Sheet, which: int, option: int, target: int, lanes: int) -> None:
    """Fill a row of `marks` with that of the first case in a list that fits this option, or else with 0."""
    each_lane(_unmark, lanes, sheet, target)
    for case in range(sheet.first_case[which], sheet.first_case[which + 1]):
        each_lane(_begin_case, lanes, sheet)
        for condition in range(sheet.first_condition[case], sheet.first_condition[case + 1]):
            row = sheet.conditions[condition, FACT_ROW] + option * sheet.conditions[condition, STRIDE]
            low, high = byte(sheet.conditions[condition, LOW]), byte(sheet.conditions[condition, HIGH])
            each_lane(_narrow, lanes, sheet, row, low, high)
        each_lane(_mark, lanes, sheet, target, sheet.case_mark[case])


@inlined
def fits_unless(sheet: Sheet, row: int, lane: int) -> bool:
    """Whether a row of `marks` has one, and the next row, which is that of its exceptions, has none."""
    return (sheet.marks[row, lane] != 0) & (sheet.marks[row + 1, lane] == 0)
