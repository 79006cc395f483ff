"""How the cases of a Golf rule card become a move.

Where cards lie face up, `knock` and `wait` say when the last face-down card may be covered or turned up.
"""

from dataclasses import replace
from typing import Any

from sim.core.moves import DRAW, FLIP, KNOCK, NOBODY, PASS, PLACE, STOCK, TAKE, TOSS
from sim.games.card_language import LARGEST, CardLanguage, CaseList
from sim.games.card_sheet import KNOCK_LIST, PREFERENCES, WAIT_LIST, Sheet, fits_unless, mark_fits
from sim.games.golf.layouts import MIDDLE_LAYOUT as SLOTS
from sim.games.golf.layouts import SMALL_LAYOUT
from sim.games.golf.strategies.card_facts import (
    AS_IT_IS,
    ENDING,
    LAST_COVERED,
    NEW_CARD,
    OFFER,
    SLOT,
    TABLE,
    note,
)
from sim.games.golf.strategies.simple import TAKE_GAIN, threshold
from sim.games.golf.view import GolfView
from sim.games.rules import Rules
from sim.jit.lanes import each_lane
from sim.jit.marks import inlined
from sim.jit.values import byte, each, item, most, pick, position, short

TAKE_LIST, HURRY_LIST, AVOID_LIST, PLACE_LIST, FLIP_LIST = range(2, 7)
# The rows of marks. The first two have a row for `wait` after them, and the last two a row for each slot.
ENDS, ENDS_COVERED, TAKEN, HURRIED, AVOIDED, PLACED = 0, 2, 4, 5, 6, 6 + SLOTS

SLOT_CHOICES = {
    "gain": "where it lowers your count most",
    "highest": "over the highest card, and then as gain",
    "unseen": "over an unseen card if one fits, and then as gain",
    "low column": "in a column with nothing seen, or else beside the lowest card",
    "high column": "in a column with nothing seen, or else beside the highest card",
}
BY_GAIN, HIGHEST, UNSEEN_FIRST, LOW_COLUMN, HIGH_COLUMN, SEEN_FIRST = range(6)
NEW_COLUMN = 64  # above the points of any card
NO_SLOT = -(2**15)

_SLOT_FACTS = len(SLOT.names)
_UNSEEN, _OLD, _GAIN, _PAIRS, _PARTNER, _PARTNER_UNSEEN = map(
    SLOT.row, ("unseen", "old", "gain", "pairs", "partner", "partner_unseen")
)
_HIDDEN, _KNOCKED = TABLE.row("hidden"), TABLE.row("knocked")
_TOP_GAIN, _TOP_KEPT, _TOP_PAIRS = map(OFFER.row, ("gain", "kept", "pairs"))
_COUNT, _ENDING_FACTS = ENDING.row("count"), len(ENDING.names)


@inlined
def _of_slot(slot: int, row: int, sheet: Sheet, lane: int) -> int:
    return sheet.facts[row + slot * _SLOT_FACTS, lane]


@inlined
def _appeal(slot: int, marks: tuple[int, ...], preference: int, sheet: Sheet, lane: int) -> int:
    """Of the slots that fit the first case that any does, the one with the most appeal is chosen."""
    unseen, partner = _of_slot(slot, _UNSEEN, sheet, lane), _of_slot(slot, _PARTNER, sheet, lane)
    new_column = _of_slot(slot, _PARTNER_UNSEEN, sheet, lane) != 0
    by_preference = (
        byte(0),
        _of_slot(slot, _OLD, sheet, lane),
        unseen,
        pick(new_column, NEW_COLUMN, byte(-partner)),
        pick(new_column, NEW_COLUMN, partner),
        byte(-unseen),
    )
    by_column = (preference == LOW_COLUMN) | (preference == HIGH_COLUMN)
    gain = pick(by_column, 0, _of_slot(slot, _GAIN, sheet, lane))
    appeal = short(256 * item(by_preference, preference) + gain)
    return pick(item(marks, slot) == most(marks), appeal, NO_SLOT)


@inlined
def _best_slot(
    marks: tuple[int, ...], preference: int, slots: tuple[int, ...], sheet: Sheet, lane: int
) -> int:
    appeals = each(_appeal, slots, marks, preference, sheet, lane)
    return position(appeals, most(appeals))


@inlined
def _goes_out_too_soon(slot: int, slots: tuple[int, ...], sheet: Sheet, lane: int) -> bool:
    last_card = (sheet.facts[_HIDDEN, lane] == 1) & (sheet.facts[_KNOCKED, lane] == 0)
    goes_out = (len(slots) > SMALL_LAYOUT) & last_card & (_of_slot(slot, _UNSEEN, sheet, lane) != 0)
    return goes_out & (not fits_unless(sheet, ENDS_COVERED, lane))


@inlined
def _placing_mark(slot: int, slots: tuple[int, ...], sheet: Sheet, lane: int) -> int:
    by_cases = pick(sheet.marks[AVOIDED + slot, lane] != 0, 0, sheet.marks[PLACED + slot, lane])
    by_count = pick(_of_slot(slot, _GAIN, sheet, lane) > 0, byte(PREFERENCES + BY_GAIN), 0)
    mark = pick(sheet.marks[HURRIED, lane] != 0, by_count, by_cases)
    return pick(_goes_out_too_soon(slot, slots, sheet, lane), 0, mark)


@inlined
def _open_gain(slot: int, slots: tuple[int, ...], sheet: Sheet, lane: int) -> int:
    return pick(_goes_out_too_soon(slot, slots, sheet, lane), -LARGEST, _of_slot(slot, _GAIN, sheet, lane))


@inlined
def _place(sheet: Sheet, slots: tuple[int, ...], lane: int) -> None:
    """Where no case fits and the card cannot be tossed, it goes over the seen card where it costs least."""
    marks = each(_placing_mark, slots, slots, sheet, lane)
    kept = most(marks) != 0
    slot = _best_slot(marks, pick(kept, byte(most(marks) & PREFERENCES - 1), SEEN_FIRST), slots, sheet, lane)
    sheet.slot[lane] = slot
    sheet.facts[_TOP_KEPT, lane] = kept
    sheet.facts[_TOP_PAIRS, lane] = pick(kept, item(each(_of_slot, slots, _PAIRS, sheet, lane), slot), 0)
    sheet.facts[_TOP_GAIN, lane] = most(each(_open_gain, slots, slots, sheet, lane))


@inlined
def _flipping_mark(slot: int, sheet: Sheet, lane: int) -> int:
    return pick(_of_slot(slot, _UNSEEN, sheet, lane) != 0, sheet.marks[PLACED + slot, lane], -1)


@inlined
def _flip(sheet: Sheet, slots: tuple[int, ...], lane: int) -> None:
    """Where no case fits, the first face-down card is turned up."""
    marks = each(_flipping_mark, slots, sheet, lane)
    by_cases = _best_slot(marks, byte(LOW_COLUMN + (most(marks) & PREFERENCES - 1)), slots, sheet, lane)
    sheet.slot[lane] = pick(most(marks) > 0, by_cases, position(marks, 0))


@inlined
def _mark_ending(sheet: Sheet, way: int, row: int, lanes: int) -> None:
    mark_fits(sheet, KNOCK_LIST, way, row, lanes)
    mark_fits(sheet, WAIT_LIST, way, row + 1, lanes)


@inlined
def _judge(sheet: Sheet, decision: int, slots: tuple[int, ...], lanes: int) -> None:
    face_up = len(slots) > SMALL_LAYOUT
    if decision == FLIP:
        for slot in slots:
            mark_fits(sheet, FLIP_LIST, slot, PLACED + slot, lanes)
        each_lane(_flip, lanes, sheet, slots)
    else:
        if face_up:
            _mark_ending(sheet, LAST_COVERED, ENDS_COVERED, lanes)
        mark_fits(sheet, HURRY_LIST, 0, HURRIED, lanes)
        for slot in slots:
            mark_fits(sheet, AVOID_LIST, slot, AVOIDED + slot, lanes)
            mark_fits(sheet, PLACE_LIST, slot, PLACED + slot, lanes)
        each_lane(_place, lanes, sheet, slots)
    if decision == DRAW:
        mark_fits(sheet, TAKE_LIST, 0, TAKEN, lanes)
    if face_up != (decision == DRAW):
        _mark_ending(sheet, AS_IT_IS, ENDS, lanes)


@inlined
def _choose(view: GolfView, sheet: Sheet, decision: int, lane: int) -> int:
    face_up, ends = len(view.layout) > SMALL_LAYOUT, fits_unless(sheet, ENDS, lane)
    kept = (decision != FLIP) & (sheet.facts[_TOP_KEPT, lane] != 0)
    covers = face_up & ((decision == DRAW) | kept)
    sheet.ends_on[lane] = pick(covers, sheet.facts[_COUNT + _ENDING_FACTS, lane], sheet.facts[_COUNT, lane])
    if decision == DRAW:
        return byte(pick(view.can_knock & ends, KNOCK, pick(sheet.marks[TAKEN, lane] != 0, TAKE, STOCK)))
    stays_in = face_up & (view.unknown == 1) & (view.knocker == NOBODY) & (not ends)
    if decision == PLACE:
        toss_goes_out = stays_in & view.flip_after_toss & (not view.flip_optional)
        return pick(view.can_toss & (not (kept | toss_goes_out)), TOSS, sheet.slot[lane])
    return pick(view.can_pass & stays_in, PASS, sheet.slot[lane])


def _as_threshold(rules: Rules) -> dict[str, list[dict[str, Any]]]:
    (limit,) = threshold.tuned.get(rules.preset, [threshold.parameters[0].default])
    return {
        "knock": [{"count": f"{limit} or less"}],
        "take": [{"gain": f"{TAKE_GAIN}+"}],
        "place": [{"gain": "1+"}],
    }


def _lists(face_up: bool) -> dict[str, CaseList]:
    absent = ["rival_took"] if face_up else ["rival_hidden", "wanted", "old_wanted"]
    ending = CaseList(
        "", [TABLE, ENDING, *[OFFER] * (not face_up)], [*absent, "knocked", *["hidden"] * face_up]
    )
    verb, slots = "go out" if face_up else "knock", [TABLE, NEW_CARD, SLOT]
    of_the_column = ("partner", "partner_unseen")
    flips = CaseList(
        "Turn up a card by the first of these cases that a face-down slot fits, or else the first one.",
        [TABLE, SLOT],
        [*absent, *(name for name in SLOT.names if name not in of_the_column)],
        {name: SLOT_CHOICES[name] for name in ("low column", "high column")},
    )
    return {
        "knock": replace(
            ending, meaning=f"{verb.capitalize()}{' only' * face_up} if any of these cases fits."
        ),
        "wait": replace(ending, meaning=f"But do not {verb} if any of these fits."),
        "take": CaseList(
            "Take the top discard if any of these fits. Otherwise draw.", [TABLE, OFFER], absent
        ),
        "hurry": CaseList(
            "If any of these fits, ignore avoid and place: just lower your count most, or toss.",
            [TABLE],
            absent,
        ),
        "avoid": CaseList("Never put the new card in a slot that fits any of these.", slots, absent),
        "place": CaseList(
            "Put the new card by the first of these cases that any slot fits. If none does, toss it.",
            slots,
            absent,
            SLOT_CHOICES,
        ),
    } | ({"flip": flips} if face_up else {})


FACE_DOWN_LANGUAGE = CardLanguage(
    lists=_lists(face_up=False),
    fact_names=(
        *("turn", "count", "players", "hidden", "rival_took", "rival_hidden", "knocked", "lead", "top"),
        *("card", "wanted", "unseen", "old", "paired", "old_wanted", "lower", "pairs", "gain", "kept"),
        *("partner", "partner_unseen", "column"),
    ),
    note=note,
    judge=_judge,
    choose=_choose,
    as_threshold=_as_threshold,
    score_name="count",
    column_names=("rival_took",),
)
FACE_UP_LANGUAGE = replace(FACE_DOWN_LANGUAGE, lists=_lists(face_up=True), column_names=("rival_hidden",))
