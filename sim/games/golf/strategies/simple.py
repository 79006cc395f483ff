"""The Golf strategies that remember nothing but their own cards."""

from sim.core.moves import JUST_FLIP, KNOCK, NOBODY, PASS, STOCK, TAKE, TOSS
from sim.games.decisions import Parameter, built_in
from sim.games.golf.scoring import SMALL_LAYOUT, UNKNOWN
from sim.games.golf.view import GolfView
from sim.jit.marks import inlined
from sim.jit.values import byte, each, indices, item, least, pick, position, short, single, total

TAKE_GAIN = 3
NEVER = 127  # a change worse than any that a card can make


@built_in()
def random(view: GolfView) -> int:
    """Makes any legal move with equal chance."""
    chosen = byte(view.random * single(byte(KNOCK + view.can_knock + pick(view.can_flip, view.unknown, 0))))
    return pick(view.can_flip & (chosen > TAKE), JUST_FLIP, chosen)


@random.swap
def _swap_any(view: GolfView) -> int:
    chosen = byte(view.random * single(byte(len(view.layout) + view.can_toss)))
    return pick(chosen == len(view.layout), TOSS, chosen)


@inlined
def _is_unknown_up_to(slot: int, layout: tuple[int, ...], last: int) -> bool:
    return (slot <= last) & (item(layout, slot) == UNKNOWN)


@inlined
def _unknown_up_to(last: int, layout: tuple[int, ...]) -> int:
    return total(each(_is_unknown_up_to, indices(layout), layout, last))


@random.flip
def _flip_any(view: GolfView) -> int:
    wanted = byte(byte(view.random * single(byte(view.unknown + view.can_pass))) + 1)
    slot = position(each(_unknown_up_to, indices(view.layout), view.layout), wanted)
    return pick(view.can_pass & (wanted > view.unknown), PASS, slot)


@inlined
def _unless_too_early(slot: int, layout: tuple[int, ...], changes: tuple[int, ...], room: int) -> int:
    change = item(changes, slot)
    return pick((item(layout, slot) == UNKNOWN) & (change > room), NEVER, change)


@inlined
def _changes_within(view: GolfView, limit: int) -> tuple[int, ...]:
    """The view's changes, without a swap that would go out on an estimate above `limit`."""
    would_go_out = (len(view.layout) > SMALL_LAYOUT) & (view.unknown == 1) & (view.knocker == NOBODY)
    room = byte(max(min(short(limit - view.estimate), short(NEVER)), short(-NEVER)))
    return each(
        _unless_too_early, indices(view.layout), view.layout, view.changes, pick(would_go_out, room, NEVER)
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
    return pick((least(changes) >= 0) & view.can_toss, TOSS, position(changes, least(changes)))


@built_in(limit=Parameter(24, -60, 150))
def threshold(view: GolfView, limit: int) -> int:
    """Knocks or goes out on an estimate of `limit` or less. Takes the top discard if it gains 3 or more."""
    return draw_within(view, limit)


threshold.tuned = {"golf4": (2,), "golf6-classic": (18,), "golf6-flip": (18,)}


@threshold.swap
def _swap_if_lower(view: GolfView, limit: int) -> int:
    return swap_within(view, limit)
