"""What a Golf rule card can ask about. A slot is told by its own card and by the others in its column.

`note` writes down what the view shows. `note_slot` then works out the facts of one slot from those rows, in a
loop that is the same for every slot, so a larger layout takes little longer to compile.
"""

from typing import Annotated, NamedTuple

from sim.core.moves import EMPTY, NO_CARD, NOBODY, TURN_LIMIT
from sim.games.card_language import LARGEST, Fact, group_of
from sim.games.card_sheet import Sheet, write_facts
from sim.games.golf.layouts import LAYOUTS, SMALL_LAYOUT, shape_of
from sim.games.golf.rules import GolfRules
from sim.games.golf.scoring import UNKNOWN, completing_rank
from sim.games.golf.view import GolfView
from sim.games.turns_and_rivals import least_rival, own_turns
from sim.jit.arithmetic import clamp, zipped
from sim.jit.lanes import each_lane
from sim.jit.marks import inlined
from sim.jit.values import byte, each, indices, item, least, most, pick, position, short, total

AS_IT_IS, LAST_COVERED = range(2)  # the layouts on which a player may end the round
LOWEST_CARD, HIGHEST_CARD = -10, 25
MOST_SLOTS = max(layout.slots for layout in LAYOUTS.values())


def _points(meaning: str) -> Fact:
    return Fact(meaning, LOWEST_CARD, HIGHEST_CARD)


def _count(meaning: str) -> Fact:
    return Fact(meaning, -LARGEST, LARGEST)


class Table(NamedTuple):
    turn: Annotated[int, Fact("which of your own turns this is", 1, TURN_LIMIT // 2)]
    count: Annotated[int, _count("what your layout counts, with the mean card for each unseen one")]  # type: ignore[assignment]
    players: Annotated[int, Fact("how many are playing", 2, GolfRules.max_players)]
    hidden: Annotated[int, Fact("how many of your cards you have not seen", 0, LARGEST)]
    rival_took: Annotated[int, Fact("the most cards that a rival has picked up and kept", 0, SMALL_LAYOUT)]
    rival_hidden: Annotated[int, Fact("the fewest cards that a rival has face down", 0, LARGEST)]
    knocked: Annotated[bool, Fact("whether a rival has knocked or gone out")]


class Ending(NamedTuple):
    count: Annotated[int, _count("what your layout counts as you end the round")]  # type: ignore[assignment]
    lead: Annotated[int, _count("how far that is below the lowest count that a rival shows")]
    ends_match: Annotated[bool, Fact("whether the counts would take a total to the match's target")]
    match_lead: Annotated[int, _count("your lead, with each player's total added to their count")]


class Offer(NamedTuple):
    top: Annotated[int, _points("the top discard's points")]
    gain: Annotated[int, _count("the most that the top discard could lower your count")]
    kept: Annotated[bool, Fact("whether the rules for placing would keep it")]
    pairs: Annotated[bool, Fact("whether they would put it in a pair, or a line of three alike")]
    joins: Annotated[bool, Fact("whether they would have it join its rank")]


class NewCard(NamedTuple):
    card: Annotated[int, _points("the new card's points")]
    wanted: Annotated[bool, Fact("whether the new card would complete a column of the next player's")]
    have_pair: Annotated[bool, Fact("whether you already have a whole column of its rank")]


class Slot(NamedTuple):
    unseen: Annotated[bool, Fact("whether you have not seen the card in the slot")]
    old: Annotated[int, _points("the points of the card in the slot")]
    paired: Annotated[bool, Fact("whether that card is in a pair, or a line of three alike")]
    old_wanted: Annotated[bool, Fact("whether that card would complete a column of the next player's")]
    lower: Annotated[bool, Fact("whether the new card is worth less than that card")]
    pairs: Annotated[bool, Fact("whether the new card would make a pair there, or a line of three alike")]
    gain: Annotated[int, _count("how much the new card would lower your count there")]
    partner: Annotated[int, _points("the points of the column's other card, or of the highest that shows")]
    partner_unseen: Annotated[bool, Fact("whether you have seen no other card of the column")]
    column: Annotated[int, _count("the points of the column's cards, added up")]
    joins: Annotated[bool, Fact("whether the new card would join its rank there, in place of another")]
    lone: Annotated[bool, Fact("whether the column shows no other card of the old card's rank")]


TABLE = group_of(Table)
ENDING = group_of(Ending, TABLE.end, 2)
OFFER = group_of(Offer, ENDING.end)
NEW_CARD = group_of(NewCard, OFFER.end)
SLOT = group_of(Slot, NEW_CARD.end, MOST_SLOTS)
_ENDING_ROW, _TOP_ROW, _NEW_CARD_ROW, _SLOT_ROW = ENDING.start, OFFER.row("top"), NEW_CARD.start, SLOT.start
_SLOT_FACTS, _OLD, _GAIN, _NEW_POINTS = (
    len(SLOT.names),
    SLOT.row("old"),
    SLOT.row("gain"),
    NEW_CARD.row("card"),
)
# No case asks about these rows. The last two are the first of one for each slot.
_NEW_RANK, _COLUMN_PAIRS, _ROW_PAIRS, _DIAGONAL_PAIRS, _RANKS = range(SLOT.end, SLOT.end + 5)
_WANTED_RANKS = _RANKS + MOST_SLOTS
FIRST_FREE_ROW = _WANTED_RANKS + MOST_SLOTS


@inlined
def of_slot(slot: int, row: int, sheet: Sheet, lane: int) -> int:
    """`row` holds the fact for the first slot."""
    return sheet.facts[row + slot * _SLOT_FACTS, lane]


@inlined
def _rank_in(slot: int, sheet: Sheet, lane: int) -> int:
    return sheet.facts[_RANKS + slot, lane]


@inlined
def has_left(slot: int, sheet: Sheet, lane: int) -> bool:
    return _rank_in(slot, sheet, lane) == EMPTY


@inlined
def _in_a_byte(count: int) -> int:
    return byte(clamp(short(count), short(-LARGEST), short(LARGEST)))


@inlined
def _is_shown(rank: int) -> bool:
    return rank >= 0


@inlined
def _shown(layout: tuple[int, ...]) -> int:
    return total(each(_is_shown, layout))


@inlined
def _is_rank(one: int, rank: int) -> bool:
    return one == rank


@inlined
def _any_is(ranks: tuple[int, ...], rank: int) -> bool:
    return (rank >= 0) & (most(each(_is_rank, ranks, rank)) != 0)


@inlined
def _all_are(ranks: tuple[int, ...], rank: int) -> bool:
    return (rank >= 0) & (least(each(_is_rank, ranks, rank)) != 0)


@inlined
def _missing_rank(slot: int, layout: tuple[int, ...], pairs: bool) -> int:
    """The rank that would make the column match, if it does not yet."""
    rank = completing_rank(slot, layout)
    return pick(pairs & (rank != item(layout, slot)), rank, UNKNOWN)


@inlined
def _matched_rank(slot: int, layout: tuple[int, ...]) -> int:
    return pick(completing_rank(slot, layout) == item(layout, slot), item(layout, slot), UNKNOWN)


@inlined
def _added(pair: tuple[int, ...], sign: int) -> int:
    return short(sign * (pair[0] + pair[1]))


@inlined
def _note_ending(way: int, count: int, view: GolfView, sheet: Sheet, lane: int) -> None:
    rivals, own_total = zipped(view.rival_totals, view.rival_estimates), short(view.total + count)
    highest = max(own_total, short(-least_rival(each(_added, rivals, -1), view.players)))
    facts = Ending(
        count=_in_a_byte(count),
        lead=_in_a_byte(least_rival(view.rival_estimates, view.players) - count),
        ends_match=view.in_match & (view.target > 0) & (highest >= view.target),
        match_lead=_in_a_byte(least_rival(each(_added, rivals, 1), view.players) - own_total),
    )
    write_facts(facts, sheet, _ENDING_ROW, way, lane)


@inlined
def _copy_slot(slot: int, view: GolfView, wanted: tuple[int, ...], sheet: Sheet, lane: int) -> None:
    sheet.facts[_RANKS + slot, lane] = item(view.layout, slot)
    sheet.facts[_WANTED_RANKS + slot, lane] = item(wanted, slot)
    sheet.facts[_OLD + slot * _SLOT_FACTS, lane] = item(view.points, slot)
    sheet.facts[_GAIN + slot * _SLOT_FACTS, lane] = byte(-item(view.changes, slot))


@inlined
def note(view: GolfView, sheet: Sheet, decision: int, lane: int) -> None:
    """Until a card is drawn the new card is the top discard, as taking it depends on where it would go."""
    slots, face_up = indices(view.layout), shape_of(view.layout).face_up
    table = Table(
        turn=max(byte(own_turns(view) + 1), byte(1)),
        count=_in_a_byte(view.estimate),
        players=view.players,
        hidden=view.unknown,
        rival_took=pick(face_up, byte(0), most(each(_shown, view.rival_layouts))),
        rival_hidden=pick(face_up, least_rival(view.rival_unknown, view.players), byte(0)),
        knocked=view.knocker != NOBODY,
    )
    write_facts(table, sheet, 0, 0, lane)
    _note_ending(AS_IT_IS, view.estimate, view, sheet, lane)
    if face_up:
        covered = short(view.estimate + item(view.changes, position(view.layout, UNKNOWN)))
        _note_ending(LAST_COVERED, covered, view, sheet, lane)
    rank = pick(view.drawn == NO_CARD, view.top, view.drawn)
    points = pick(view.drawn == NO_CARD, view.top_points, view.drawn_points)
    wanted = each(_missing_rank, slots, view.rival_layouts[0], face_up & view.column_pairs)
    have_pair = view.column_pairs & _any_is(each(_matched_rank, slots, view.layout), rank)
    write_facts(NewCard(points, _any_is(wanted, rank), have_pair), sheet, _NEW_CARD_ROW, 0, lane)
    sheet.facts[_TOP_ROW, lane], sheet.facts[_NEW_RANK, lane] = points, rank
    sheet.facts[_COLUMN_PAIRS, lane] = view.column_pairs
    sheet.facts[_ROW_PAIRS, lane] = view.row_pairs
    sheet.facts[_DIAGONAL_PAIRS, lane] = view.diagonal_pairs
    each(_copy_slot, slots, view, wanted, sheet, lane)


class _Around(NamedTuple):
    """The slots on either side of one, going round. In a line of two they are the same."""

    column: tuple[int, int]
    row: tuple[int, int]
    across: int


@inlined
def _pairs(rank: int, around: _Around, slots: tuple[int, ...], sheet: Sheet, lane: int) -> bool:
    in_column = _all_are(each(_rank_in, around.column, sheet, lane), rank)
    in_row = shape_of(slots).row_pairs & _all_are(each(_rank_in, around.row, sheet, lane), rank)
    across = (len(slots) == SMALL_LAYOUT) & (rank >= 0) & (_rank_in(around.across, sheet, lane) == rank)
    return (
        (in_column & (sheet.facts[_COLUMN_PAIRS, lane] != 0))
        | (in_row & (sheet.facts[_ROW_PAIRS, lane] != 0))
        | (across & (sheet.facts[_DIAGONAL_PAIRS, lane] != 0))
    )


@inlined
def _if_shown(pair: tuple[int, ...]) -> int:
    rank, points = pair
    return pick(rank >= 0, points, byte(LOWEST_CARD))


@inlined
def _wanted_rank(slot: int, sheet: Sheet, lane: int) -> int:
    return sheet.facts[_WANTED_RANKS + slot, lane]


@inlined
def _note_slot(slot: int, around: _Around, slots: tuple[int, ...], sheet: Sheet, lane: int) -> None:
    own, new = _rank_in(slot, sheet, lane), sheet.facts[_NEW_RANK, lane]
    ranks, points = (
        each(_rank_in, around.column, sheet, lane),
        each(of_slot, around.column, _OLD, sheet, lane),
    )
    worth, none_seen = of_slot(slot, _OLD, sheet, lane), most(ranks) < 0
    facts = Slot(
        unseen=own == UNKNOWN,
        old=worth,
        paired=_pairs(own, around, slots, sheet, lane),
        old_wanted=shape_of(slots).face_up & _any_is(each(_wanted_rank, slots, sheet, lane), own),
        lower=sheet.facts[_NEW_POINTS, lane] < worth,
        pairs=_pairs(new, around, slots, sheet, lane),
        gain=of_slot(slot, _GAIN, sheet, lane),
        partner=pick(none_seen, points[0], most(each(_if_shown, zipped(ranks, points)))),
        partner_unseen=none_seen,
        column=byte(worth + points[0] + pick(shape_of(slots).rows > 2, points[1], 0)),
        joins=_any_is(ranks, new) & (own != new),
        lone=not _any_is(ranks, own),
    )
    write_facts(facts, sheet, _SLOT_ROW, slot, lane)


@inlined
def note_slot(slot: int, slots: tuple[int, ...], sheet: Sheet, lanes: int) -> None:
    size, width = len(slots), shape_of(slots).columns
    first = slot - slot % width
    column = (slot + width) % size, (slot - width) % size
    row = first + (slot + 1) % width, first + (slot - 1) % width
    each_lane(_note_slot, lanes, slot, _Around(column, row, size - 1 - slot), slots, sheet)
