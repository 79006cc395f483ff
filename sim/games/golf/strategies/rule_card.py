"""The printed Golf rule cards, as a strategy. `lab.games.golf.card_words` puts them into words."""

from typing import NamedTuple

from sim.core.moves import KNOCK, NOBODY, PASS, STOCK, TAKE, TOSS
from sim.games.decisions import Parameter, built_in
from sim.games.golf.scoring import SMALL_LAYOUT, UNKNOWN, partner
from sim.games.golf.strategies import earlier_card
from sim.games.golf.strategies.lookahead import best_flip
from sim.games.golf.view import GolfView
from sim.games.turns_and_rivals import own_turns
from sim.jit.arithmetic import clamp
from sim.jit.marks import inlined
from sim.jit.values import byte, each, indices, item, most, pick, position, short, total

MOST_PICKED_UP = 2
MOST_FACE_DOWN = 3
ROWS = 4
NO_CARD_IS = 26  # as the points from which a rule holds

# Why a card goes in a slot. The best reason wins, and what a slot has beyond its reason only breaks ties.
PAIR, BIG_SWAP, COVER, SMALL_SWAP, LAST_RESORT, BARRED = 4, 3, 2, 1, -1, -2
REASON = 4096
PREFERRED = 1024
SAVINGS = 64  # more than half of what a swap can save, which so only breaks ties between equal cards


class Placing(NamedTuple):
    """The card's numbers for where to put a card."""

    limit: int
    pair_from: int
    swap_with: int
    swap_for: int
    cover_with: int
    tidy: int
    guard: int
    hurry: int


@inlined
def row_of(turns: int, six_cards: bool) -> int:
    """After this many own turns. Going out takes time, so with six cards the rows begin on 1, 6, 8 and 10."""
    return clamp(pick(six_cards, short(turns - 3 >> 1), short(turns)), short(0), short(ROWS - 1))


@inlined
def _is_shown(rank: int) -> bool:
    return rank >= 0


@inlined
def _shown(layout: tuple[int, ...]) -> int:
    return total(each(_is_shown, layout))


@inlined
def _fewest_hidden(view: GolfView) -> int:
    return byte(len(view.layout) - most(each(_shown, view.rival_layouts)))


@inlined
def column_of(view: GolfView) -> int:
    """By the most cards that a rival holds from the pile, or with six cards the fewest face down."""
    hidden = _fewest_hidden(view)
    if len(view.layout) > SMALL_LAYOUT:
        return byte(clamp(hidden, byte(1), byte(MOST_FACE_DOWN)) - 1)
    return min(byte(SMALL_LAYOUT - hidden), byte(MOST_PICKED_UP))


@inlined
def limit_of(view: GolfView, bars: tuple[int, ...], step: int) -> int:
    """The highest count on which to knock or go out."""
    return short(
        item(bars, row_of(own_turns(view), len(view.layout) > SMALL_LAYOUT)) + step * column_of(view)
    )


@inlined
def holds_back(view: GolfView, change: int, limit: int) -> bool:
    """Whether turning up a card would go out above the limit."""
    last_card = (len(view.layout) > SMALL_LAYOUT) & (view.unknown == 1) & (view.knocker == NOBODY)
    return last_card & (short(view.estimate + change) > limit)


@inlined
def _pairs_in(slot: int, rank: int, view: GolfView) -> bool:
    in_column = view.column_pairs & (partner(slot, view.layout) == rank)
    if len(view.layout) > SMALL_LAYOUT:
        return in_column
    beside, across = item(view.layout, slot ^ 1) == rank, item(view.layout, slot ^ 3) == rank
    return in_column | (view.row_pairs & beside) | (view.diagonal_pairs & across)


@inlined
def _is_lone(slot: int, rank: int, layout: tuple[int, ...]) -> bool:
    return (item(layout, slot) == rank) & (partner(slot, layout) != rank)


@inlined
def is_guarded(rank: int, view: GolfView, guard: int) -> bool:
    """Whether the next player could pair it. With four cards too few of theirs show."""
    wanted = most(each(_is_lone, indices(view.layout), rank, view.rival_layouts[0])) != 0
    return (len(view.layout) > SMALL_LAYOUT) & view.column_pairs & (rank >= 0) & (guard != 0) & wanted


@inlined
def hurries(view: GolfView, hurry: int) -> bool:
    """Whether the round is so near its end that only the count matters."""
    return (view.knocker != NOBODY) | ((len(view.layout) > SMALL_LAYOUT) & (_fewest_hidden(view) <= hurry))


@inlined
def _because(reason: int, tie_break: int) -> int:
    return short(REASON * reason + REASON // 2 + tie_break)


@inlined
def _column_order(slot: int, view: GolfView) -> int:
    """Among face-down slots: a column with nothing showing comes first, and then the lowest card's."""
    return pick(partner(slot, view.layout) == UNKNOWN, short(PREFERRED), short(-partner(slot, view.points)))


@inlined
def merit(slot: int, rank: int, points: int, view: GolfView, placing: Placing) -> int:
    """Of putting a card in a slot. Above zero, the card has a reason to."""
    own, worth, saves = item(view.layout, slot), item(view.points, slot), short(-item(view.changes, slot))
    six_cards, hidden, pairs = len(view.layout) > SMALL_LAYOUT, own == UNKNOWN, _pairs_in(slot, rank, view)
    spoils = pairs & (points < 0) & (not view.negative_pairs_kept)
    stays = hidden | spoils | _pairs_in(slot, own, view) | is_guarded(own, view, placing.guard)
    swaps, highest = (not stays) & (worth > points), short(SAVINGS * worth + (saves >> 1))
    covers = hidden & (not spoils) & ((points <= placing.cover_with) | is_guarded(rank, view, placing.guard))
    high_column = (own != rank) & (short(worth + partner(slot, view.points)) >= placing.pair_from)
    pays = pick(six_cards & (placing.pair_from > 1), high_column, saves > 0)

    unwanted = _because(pick(hidden, BARRED, LAST_RESORT), saves)
    found = pick(swaps & (placing.tidy != 0), _because(SMALL_SWAP, highest), unwanted)
    found = pick(covers, _because(COVER, pick(six_cards, _column_order(slot, view), saves)), found)
    big = swaps & (points <= placing.swap_with) & (worth >= placing.swap_for)
    found = pick(big, _because(BIG_SWAP, highest), found)
    pairing = _because(PAIR, short(saves + pick(hidden & (not six_cards), short(PREFERRED), 0)))
    found = pick(pairs & (not spoils) & pays, pairing, found)
    found = pick(hurries(view, placing.hurry), pick(saves > 0, _because(SMALL_SWAP, saves), unwanted), found)
    return pick(hidden & holds_back(view, short(-saves), placing.limit), unwanted, found)


def _points(default: int) -> Parameter:
    return Parameter(default, -11, NO_CARD_IS)


@built_in(
    name="card",
    **{f"bar{row + 1}": Parameter(8 - row, -60, 150) for row in range(ROWS)},
    step=Parameter(0, -30, 30),
    pair_from=Parameter(1, 1, 2 * NO_CARD_IS),
    swap_with=_points(2),
    swap_for=_points(NO_CARD_IS),
    cover_with=_points(10),
    tidy=Parameter(1, 0, 1),
    guard=Parameter(0, 0, 1),
    hurry=Parameter(0, 0, MOST_FACE_DOWN),
    low_card=_points(2),
)
def card(
    view: GolfView,
    bar1: int,
    bar2: int,
    bar3: int,
    bar4: int,
    step: int,
    pair_from: int,
    swap_with: int,
    swap_for: int,
    cover_with: int,
    tidy: int,
    guard: int,
    hurry: int,
    low_card: int,
) -> int:
    """Follows the printed rule card for the table: a count to knock or go out on for each turn, and a few
    rules for drawing and placing.
    """
    limit = limit_of(view, (bar1, bar2, bar3, bar4), step)
    placing = Placing(limit, pair_from, swap_with, swap_for, cover_with, tidy, guard, hurry)
    merits = each(merit, indices(view.layout), view.top, view.top_points, view, placing)
    pairs = item(each(_pairs_in, indices(view.layout), view.top, view), position(merits, most(merits)))
    takes = (most(merits) > 0) & (pairs | (view.top_points <= low_card))
    return pick(view.can_knock & (view.estimate <= limit), KNOCK, pick(takes, TAKE, STOCK))


@card.swap
def _swap(
    view: GolfView,
    bar1: int,
    bar2: int,
    bar3: int,
    bar4: int,
    step: int,
    pair_from: int,
    swap_with: int,
    swap_for: int,
    cover_with: int,
    tidy: int,
    guard: int,
    hurry: int,
) -> int:
    limit = limit_of(view, (bar1, bar2, bar3, bar4), step)
    placing = Placing(limit, pair_from, swap_with, swap_for, cover_with, tidy, guard, hurry)
    merits = each(merit, indices(view.layout), view.drawn, view.drawn_points, view, placing)
    toss_goes_out = view.flip_after_toss & (not view.flip_optional) & holds_back(view, short(0), limit)
    tosses = view.can_toss & (most(merits) < 0) & (not toss_goes_out)
    return pick(tosses, TOSS, position(merits, most(merits)))


@card.flip
def _flip(view: GolfView, bar1: int, bar2: int, bar3: int, bar4: int, step: int) -> int:
    passes = view.can_pass & holds_back(view, short(0), limit_of(view, (bar1, bar2, bar3, bar4), step))
    return pick(passes, PASS, best_flip(view))


card.earlier = earlier_card.card
