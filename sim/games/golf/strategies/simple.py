"""The Golf strategies that remember nothing but their own cards."""

from sim.core.moves import EMPTY, JUST_FLIP, KNOCK, NOBODY, STOCK, TAKE
from sim.games.decisions import Parameter, built_in
from sim.games.golf.layouts import shape_of
from sim.games.golf.scoring import UNKNOWN, is_unknown
from sim.games.golf.view import NEVER, GolfView
from sim.jit.marks import inlined
from sim.jit.values import byte, each, indices, item, least, pick, position, short, single, total

TAKE_GAIN = 3


@inlined
def _is_marked_up_to(slot: int, marks: tuple[bool, ...], last: int) -> bool:
    return (slot <= last) & bool(item(marks, slot))


@inlined
def _marked_up_to(last: int, marks: tuple[bool, ...]) -> int:
    return total(each(_is_marked_up_to, indices(marks), marks, last))


@inlined
def _marked_slot(marks: tuple[bool, ...], number: int) -> int:
    """The slot that has so many marked ones before it."""
    return position(each(_marked_up_to, indices(marks), marks), byte(number + 1))


@inlined
def _is_held(rank: int) -> bool:
    return rank != EMPTY


@inlined
def cards_held(view: GolfView) -> int:
    return pick(view.sets_leave, total(each(_is_held, view.layout)), byte(len(view.layout)))


@inlined
def swap_numbered(view: GolfView, number: int) -> int:
    """Counts the slots that hold a card from 0, and then the toss."""
    slot = pick(view.sets_leave, _marked_slot(each(_is_held, view.layout), number), number)
    return pick(number == cards_held(view), view.toss, slot)


@inlined
def on_last_card(view: GolfView) -> bool:
    """Whether turning up a card would go out."""
    return shape_of(view.layout).face_up & (view.unknown == 1) & (view.knocker == NOBODY)


@built_in()
def random(view: GolfView) -> int:
    """Makes any legal move with equal chance."""
    chosen = byte(view.random * single(byte(KNOCK + view.can_knock + pick(view.can_flip, view.unknown, 0))))
    return pick(view.can_flip & (chosen > TAKE), JUST_FLIP, chosen)


@random.swap
def _swap_any(view: GolfView) -> int:
    return swap_numbered(view, byte(view.random * single(byte(cards_held(view) + view.can_toss))))


@random.flip
def _flip_any(view: GolfView) -> int:
    number = byte(view.random * single(byte(view.unknown + view.can_pass)))
    slot = _marked_slot(each(is_unknown, view.layout), number)
    return pick(view.can_pass & (number == view.unknown), view.toss, slot)


@inlined
def _unless_too_early(slot: int, layout: tuple[int, ...], changes: tuple[int, ...], room: int) -> int:
    change = item(changes, slot)
    return pick((item(layout, slot) == UNKNOWN) & (change > room), NEVER, change)


@inlined
def _changes_within(view: GolfView, limit: int) -> tuple[int, ...]:
    """The view's changes, without a swap that would go out on an estimate above `limit`."""
    room = byte(max(min(short(limit - view.estimate), short(NEVER)), short(-NEVER)))
    return each(
        _unless_too_early,
        indices(view.layout),
        view.layout,
        view.changes,
        pick(on_last_card(view), room, NEVER),
    )


@inlined
def draw_within(view: GolfView, limit: int) -> int:
    """The draw of `threshold`, for any strategy that has its own way to set the limit."""
    takes = least(_changes_within(view, limit)) <= -TAKE_GAIN
    return pick(view.can_knock & (view.estimate <= limit), KNOCK, pick(takes, TAKE, STOCK))


@inlined
def swap_within(view: GolfView, limit: int) -> int:
    """The swap of `threshold`."""
    changes = _changes_within(view, limit)
    return pick((least(changes) >= 0) & view.can_toss, view.toss, position(changes, least(changes)))


@built_in(limit=Parameter(24, -60, 150))
def threshold(view: GolfView, limit: int) -> int:
    """Knocks or goes out on an estimate of `limit` or less. Takes the top discard if it gains 3 or more."""
    return draw_within(view, limit)


threshold.tuned = {"golf4": (2,), "golf6-classic": (18,), "golf6-flip": (18,), "golf12": (10,)}


@threshold.swap
def _swap_if_lower(view: GolfView, limit: int) -> int:
    return swap_within(view, limit)
