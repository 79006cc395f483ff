"""What a Golf rule card can ask about. A slot is told by its own card and by the other in its column."""

from typing import Annotated, NamedTuple

from sim.core.moves import DRAW, NOBODY, TURN_LIMIT
from sim.games.card_language import LARGEST, Fact, group_of
from sim.games.card_sheet import Sheet, write_facts
from sim.games.golf.layouts import MIDDLE_LAYOUT as SLOTS
from sim.games.golf.layouts import SMALL_LAYOUT
from sim.games.golf.rules import GolfRules
from sim.games.golf.scoring import UNKNOWN, partner
from sim.games.golf.view import GolfView
from sim.games.turns_and_rivals import least_rival, own_turns
from sim.jit.arithmetic import clamp
from sim.jit.marks import inlined
from sim.jit.values import byte, each, indices, item, most, pick, position, short, total

AS_IT_IS, LAST_COVERED = range(2)  # the layouts on which a player may end the round
LOWEST_CARD, HIGHEST_CARD = -10, 25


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


class Offer(NamedTuple):
    top: Annotated[int, _points("the top discard's points")]
    gain: Annotated[int, _count("the most that the top discard could lower your count")]
    kept: Annotated[bool, Fact("whether the rules for placing would keep it")]
    pairs: Annotated[bool, Fact("whether they would put it in a pair")]


class NewCard(NamedTuple):
    card: Annotated[int, _points("the new card's points")]
    wanted: Annotated[bool, Fact("whether the next player could pair the new card")]


class Slot(NamedTuple):
    unseen: Annotated[bool, Fact("whether you have not seen the card in the slot")]
    old: Annotated[int, _points("the points of the card in the slot")]
    paired: Annotated[bool, Fact("whether that card is in a pair")]
    old_wanted: Annotated[bool, Fact("whether the next player could pair that card")]
    lower: Annotated[bool, Fact("whether the new card is worth less than that card")]
    pairs: Annotated[bool, Fact("whether the new card would make a pair there")]
    gain: Annotated[int, _count("how much the new card would lower your count there")]
    partner: Annotated[int, _points("the points of the other card in the slot's column")]
    partner_unseen: Annotated[bool, Fact("whether you have not seen that other card")]
    column: Annotated[int, _count("the points of the column's cards, added up")]


TABLE = group_of(Table)
ENDING = group_of(Ending, TABLE.end, 2)
OFFER = group_of(Offer, ENDING.end)
NEW_CARD = group_of(NewCard, OFFER.end)
SLOT = group_of(Slot, NEW_CARD.end, SLOTS)
_ENDING_ROW, _TOP_ROW, _NEW_CARD_ROW, _SLOT_ROW = ENDING.start, OFFER.row("top"), NEW_CARD.start, SLOT.start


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
def _pairs_in(slot: int, rank: int, view: GolfView) -> bool:
    in_column = view.column_pairs & (partner(slot, view.layout) == rank)
    if len(view.layout) > SMALL_LAYOUT:
        return in_column & (rank >= 0)
    beside, across = item(view.layout, slot ^ 1) == rank, item(view.layout, slot ^ 3) == rank
    return (in_column | (view.row_pairs & beside) | (view.diagonal_pairs & across)) & (rank >= 0)


@inlined
def _lone_rank(slot: int, layout: tuple[int, ...]) -> int:
    rank = item(layout, slot)
    return pick(partner(slot, layout) == rank, UNKNOWN, rank)


@inlined
def _is_rank(one: int, rank: int) -> bool:
    return one == rank


@inlined
def _is_wanted(rank: int, view: GolfView) -> bool:
    """Whether the next player shows it in a column that is not a pair."""
    lone = each(_lone_rank, indices(view.layout), view.rival_layouts[0])
    return view.column_pairs & (rank >= 0) & (most(each(_is_rank, lone, rank)) != 0)


@inlined
def _note_slot(slot: int, view: GolfView, rank: int, points: int, sheet: Sheet, lane: int) -> None:
    own, worth, other = item(view.layout, slot), item(view.points, slot), partner(slot, view.points)
    facts = Slot(
        unseen=own == UNKNOWN,
        old=worth,
        paired=_pairs_in(slot, own, view),
        old_wanted=(len(view.layout) > SMALL_LAYOUT) & _is_wanted(own, view),
        lower=points < worth,
        pairs=_pairs_in(slot, rank, view),
        gain=byte(-item(view.changes, slot)),
        partner=other,
        partner_unseen=partner(slot, view.layout) == UNKNOWN,
        column=byte(worth + other),
    )
    write_facts(facts, sheet, _SLOT_ROW, slot, lane)


@inlined
def _note_ending(way: int, count: int, view: GolfView, sheet: Sheet, lane: int) -> None:
    lead = short(least_rival(view.rival_estimates, view.players) - count)
    write_facts(Ending(_in_a_byte(count), _in_a_byte(lead)), sheet, _ENDING_ROW, way, lane)


@inlined
def note(view: GolfView, sheet: Sheet, decision: int, lane: int) -> None:
    """At the draw the new card is the top discard, as taking it depends on where it would go."""
    shown = most(each(_shown, view.rival_layouts))
    table = Table(
        turn=max(byte(own_turns(view) + 1), byte(1)),
        count=_in_a_byte(view.estimate),
        players=view.players,
        hidden=view.unknown,
        rival_took=shown,
        rival_hidden=byte(len(view.layout) - shown),
        knocked=view.knocker != NOBODY,
    )
    write_facts(table, sheet, 0, 0, lane)
    _note_ending(AS_IT_IS, view.estimate, view, sheet, lane)
    covered = short(view.estimate + item(view.changes, position(view.layout, UNKNOWN)))
    _note_ending(LAST_COVERED, covered, view, sheet, lane)
    rank = pick(decision == DRAW, view.top, view.drawn)
    points = pick(decision == DRAW, view.top_points, view.drawn_points)
    sheet.facts[_TOP_ROW, lane] = points
    write_facts(NewCard(points, _is_wanted(rank, view)), sheet, _NEW_CARD_ROW, 0, lane)
    each(_note_slot, indices(view.layout), view, rank, points, sheet, lane)
