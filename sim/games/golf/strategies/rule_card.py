"""How the cases of a Golf rule card become a move.

Where cards lie face up, `knock` and `wait` say when the last face-down card may be covered or turned up.
"""

from dataclasses import replace
from typing import Any

from sim.core.moves import DRAW, FLIP, KNOCK, NOBODY, PLACE, STOCK, TAKE
from sim.games.card_language import LARGEST, CardLanguage, CaseList
from sim.games.card_sheet import KNOCK_LIST, PREFERENCES, WAIT_LIST, Sheet, fits_unless, mark_fits
from sim.games.golf.layouts import Layout, shape_of
from sim.games.golf.rules import GolfRules
from sim.games.golf.strategies.card_facts import (
    AS_IT_IS,
    ENDING,
    FIRST_FREE_ROW,
    LAST_COVERED,
    NEW_CARD,
    OFFER,
    SLOT,
    TABLE,
    has_left,
    note,
    note_slot,
    of_slot,
)
from sim.games.golf.strategies.simple import TAKE_GAIN, threshold
from sim.games.golf.view import GolfView
from sim.games.rules import Rules
from sim.jit.lanes import each_lane
from sim.jit.marks import inlined
from sim.jit.values import byte, item, pick

TAKE_LIST, HURRY_LIST, AVOID_LIST, PLACE_LIST, FLIP_LIST = range(2, 7)
# The rows of marks. The first two have a row for `wait` after them, and the last two serve each slot in turn.
ENDS, ENDS_COVERED, TAKEN, HURRIED, AVOIDED, PLACED = 0, 2, 4, 5, 6, 7
# What speaks for the best slot so far, from what matters most.
BEST_MARK, BEST_APPEAL, BEST_GAIN = range(FIRST_FREE_ROW, FIRST_FREE_ROW + 3)

SLOT_CHOICES = {
    "gain": "where it lowers your count most",
    "highest": "over the highest card, and then as gain",
    "unseen": "over an unseen card if one fits, and then as gain",
    "low column": "in a column with nothing seen, or else beside the lowest card",
    "high column": "in a column with nothing seen, or else beside the highest card",
}
BY_GAIN, HIGHEST, UNSEEN_FIRST, LOW_COLUMN, HIGH_COLUMN, SEEN_FIRST = range(6)
NEW_COLUMN = 64  # above the points of any card
NO_SLOT = -1  # as a mark, which is 0 for a slot that fits no case

_UNSEEN, _OLD, _GAIN, _PAIRS, _JOINS, _PARTNER, _PARTNER_UNSEEN = map(
    SLOT.row, ("unseen", "old", "gain", "pairs", "joins", "partner", "partner_unseen")
)
_HIDDEN, _KNOCKED = TABLE.row("hidden"), TABLE.row("knocked")
_TOP_GAIN, _TOP_KEPT, _TOP_PAIRS, _TOP_JOINS = map(OFFER.row, ("gain", "kept", "pairs", "joins"))
_COUNT, _ENDING_FACTS = ENDING.row("count"), len(ENDING.names)


@inlined
def _forget_slots(sheet: Sheet, lane: int) -> None:
    sheet.facts[BEST_MARK, lane] = NO_SLOT
    sheet.facts[_TOP_GAIN, lane] = -LARGEST


@inlined
def _consider(slot: int, mark: int, preference: int, sheet: Sheet, lane: int) -> bool:
    """Whether it is the best slot so far: by the first case that it fits, and then by its preference."""
    unseen, partner = of_slot(slot, _UNSEEN, sheet, lane), of_slot(slot, _PARTNER, sheet, lane)
    new_column = of_slot(slot, _PARTNER_UNSEEN, sheet, lane) != 0
    by_preference = (
        byte(0),
        of_slot(slot, _OLD, sheet, lane),
        unseen,
        pick(new_column, NEW_COLUMN, byte(-partner)),
        pick(new_column, NEW_COLUMN, partner),
        byte(-unseen),
    )
    by_column = (preference == LOW_COLUMN) | (preference == HIGH_COLUMN)
    appeal, gain = item(by_preference, preference), pick(by_column, 0, of_slot(slot, _GAIN, sheet, lane))
    best_mark, best_appeal = sheet.facts[BEST_MARK, lane], sheet.facts[BEST_APPEAL, lane]
    best_gain = sheet.facts[BEST_GAIN, lane]
    preferred = (appeal > best_appeal) | ((appeal == best_appeal) & (gain > best_gain))
    better = (mark > best_mark) | ((mark == best_mark) & preferred)
    sheet.facts[BEST_MARK, lane] = max(mark, best_mark)
    sheet.facts[BEST_APPEAL, lane] = pick(better, appeal, best_appeal)
    sheet.facts[BEST_GAIN, lane] = pick(better, gain, best_gain)
    sheet.slot[lane] = pick(better, byte(slot), sheet.slot[lane])
    return better


@inlined
def _consider_placing(slot: int, face_up: bool, sheet: Sheet, lane: int) -> None:
    """Where no case fits and the card cannot be tossed, it goes over the seen card where it costs least."""
    gain, gone = of_slot(slot, _GAIN, sheet, lane), has_left(slot, sheet, lane)
    last_card = (sheet.facts[_HIDDEN, lane] == 1) & (sheet.facts[_KNOCKED, lane] == 0)
    goes_out = face_up & last_card & (of_slot(slot, _UNSEEN, sheet, lane) != 0)
    barred = gone | (goes_out & (not fits_unless(sheet, ENDS_COVERED, lane)))
    by_cases = pick(sheet.marks[AVOIDED, lane] != 0, 0, sheet.marks[PLACED, lane])
    by_count = pick(gain > 0, byte(PREFERENCES + BY_GAIN), 0)
    mark = pick(barred, 0, pick(sheet.marks[HURRIED, lane] != 0, by_count, by_cases))
    preference = pick(mark > 0, byte(mark & PREFERENCES - 1), SEEN_FIRST)
    better = _consider(slot, pick(gone, NO_SLOT, mark), preference, sheet, lane)
    pairs = pick(mark > 0, of_slot(slot, _PAIRS, sheet, lane), 0)
    sheet.facts[_TOP_PAIRS, lane] = pick(better, pairs, sheet.facts[_TOP_PAIRS, lane])
    joins = pick(mark > 0, of_slot(slot, _JOINS, sheet, lane), 0)
    sheet.facts[_TOP_JOINS, lane] = pick(better, joins, sheet.facts[_TOP_JOINS, lane])
    sheet.facts[_TOP_KEPT, lane] = sheet.facts[BEST_MARK, lane] > 0
    sheet.facts[_TOP_GAIN, lane] = max(sheet.facts[_TOP_GAIN, lane], pick(barred, -LARGEST, gain))


@inlined
def _consider_flipping(slot: int, sheet: Sheet, lane: int) -> None:
    """Where no case fits, the first face-down card is turned up."""
    mark = pick(of_slot(slot, _UNSEEN, sheet, lane) != 0, sheet.marks[PLACED, lane], NO_SLOT)
    later = (mark == 0) & (sheet.facts[BEST_MARK, lane] == 0)
    _consider(slot, pick(later, NO_SLOT, mark), byte(LOW_COLUMN + (mark & PREFERENCES - 1)), sheet, lane)


@inlined
def _mark_ending(sheet: Sheet, way: int, row: int, lanes: int) -> None:
    mark_fits(sheet, KNOCK_LIST, way, row, lanes)
    mark_fits(sheet, WAIT_LIST, way, row + 1, lanes)


@inlined
def _judge(sheet: Sheet, decision: int, slots: tuple[int, ...], lanes: int) -> None:
    face_up = shape_of(slots).face_up
    if decision != FLIP:
        if face_up:
            _mark_ending(sheet, LAST_COVERED, ENDS_COVERED, lanes)
        mark_fits(sheet, HURRY_LIST, 0, HURRIED, lanes)
    each_lane(_forget_slots, lanes, sheet)
    for slot in range(len(slots)):
        note_slot(slot, slots, sheet, lanes)
        if decision == FLIP:
            mark_fits(sheet, FLIP_LIST, slot, PLACED, lanes)
            each_lane(_consider_flipping, lanes, slot, sheet)
        else:
            mark_fits(sheet, AVOID_LIST, slot, AVOIDED, lanes)
            mark_fits(sheet, PLACE_LIST, slot, PLACED, lanes)
            each_lane(_consider_placing, lanes, slot, face_up, sheet)
    if decision == DRAW:
        mark_fits(sheet, TAKE_LIST, 0, TAKEN, lanes)
    if face_up != (decision == DRAW):
        _mark_ending(sheet, AS_IT_IS, ENDS, lanes)


@inlined
def _choose(view: GolfView, sheet: Sheet, decision: int, lane: int) -> int:
    face_up, ends = shape_of(view.layout).face_up, fits_unless(sheet, ENDS, lane)
    kept = (decision != FLIP) & (sheet.facts[_TOP_KEPT, lane] != 0)
    covers = face_up & ((decision == DRAW) | kept)
    sheet.ends_on[lane] = pick(covers, sheet.facts[_COUNT + _ENDING_FACTS, lane], sheet.facts[_COUNT, lane])
    if decision == DRAW:
        return byte(pick(view.can_knock & ends, KNOCK, pick(sheet.marks[TAKEN, lane] != 0, TAKE, STOCK)))
    stays_in = face_up & (view.unknown == 1) & (view.knocker == NOBODY) & (not ends)
    if decision == PLACE:
        toss_goes_out = stays_in & view.flip_after_toss & (not view.flip_optional)
        return pick(view.can_toss & (not (kept | toss_goes_out)), view.toss, sheet.slot[lane])
    return pick(view.can_pass & stays_in, view.toss, sheet.slot[lane])


def _as_threshold(rules: Rules) -> dict[str, list[dict[str, Any]]]:
    (limit,) = threshold.tuned.get(rules.preset, [threshold.parameters[0].default])
    return {
        "knock": [{"count": f"{limit} or less"}],
        "take": [{"gain": f"{TAKE_GAIN}+"}],
        "place": [{"gain": "1+"}],
    }


def _lists(layout: Layout) -> dict[str, CaseList]:
    face_up = layout.face_up
    absent = ["rival_took"] if face_up else ["rival_hidden", "wanted", "old_wanted", "have_pair"]
    absent += ["joins", "lone"] * (layout.rows == 2)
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
            "Take the top discard if any of these fits. Otherwise draw.",
            [TABLE, OFFER, NEW_CARD],
            [*absent, "card", "wanted"],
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


def language_for(preset: GolfRules) -> CardLanguage:
    """A table's columns go by the lead in a game that punishes a failure, or else by what rivals show."""
    shown = "rival_hidden" if preset.layout.face_up else "rival_took"
    return CardLanguage(
        lists=_lists(preset.layout),
        fact_names=(
            *("turn", "count", "players", "hidden", "rival_took", "rival_hidden", "knocked", "lead", "top"),
            *("card", "wanted", "unseen", "old", "paired", "old_wanted", "lower", "pairs", "gain", "kept"),
            *("partner", "partner_unseen", "column"),
            *("ends_match", "match_lead", "have_pair", "joins", "lone"),
        ),
        note=note,
        judge=_judge,
        choose=_choose,
        as_threshold=_as_threshold,
        score_name="count",
        column_names=(shown if preset.failed_knock == "add" else "lead",),
        notes_alike=True,
    )
