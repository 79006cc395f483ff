"""The printed Golf rule cards, as a strategy."""

from sim.arithmetic import clamp, quotient
from sim.card_settings import STAGES, card_arguments
from sim.engine.values import byte, each, indices, inlined, item, least, most, pick, position, short, total
from sim.golf.scoring import SMALL_LAYOUT, UNKNOWN
from sim.golf.simple import NEVER
from sim.golf.view import GolfView
from sim.moves import KNOCK, NOBODY, STOCK, TAKE, TOSS
from sim.strategy import Parameter, strategy

MOST_PICKED_UP = 2
MOST_FACE_DOWN = 3
# Nobody can go out early with six cards, so there the second stage starts late and each lasts two turns.
SECOND_STAGE_OF_SIX = 6
TURNS_A_STAGE_OF_SIX = 2


@inlined
def stage_of(own_turn: int, six_cards: bool) -> int:
    """Which of a card's bars holds on a player's own turn, counted from 1."""
    of_six = quotient(own_turn - SECOND_STAGE_OF_SIX + TURNS_A_STAGE_OF_SIX, TURNS_A_STAGE_OF_SIX)
    return clamp(pick(six_cards, of_six, short(own_turn - 1)), short(0), short(len(STAGES) - 1))


@inlined
def _is_shown(rank: int) -> bool:
    return rank >= 0


@inlined
def _shown(layout: tuple[int, ...]) -> int:
    return total(each(_is_shown, layout))


@inlined
def _unless_absent(rival: int, estimates: tuple[int, ...], players: int) -> int:
    return short(item(estimates, pick(rival + 1 < players, rival, 0)))


@inlined
def _limit(view: GolfView, bars: tuple[int, ...], shift: int, by_lead: int) -> int:
    """The highest estimate on which to knock or go out."""
    six_cards = len(view.layout) > SMALL_LAYOUT
    shown = most(each(_shown, view.rival_layouts))
    face_down = min(byte(len(view.layout) - shown), byte(MOST_FACE_DOWN))
    clue = pick(six_cards, byte(face_down - 1), min(shown, byte(MOST_PICKED_UP)))
    bar = short(item(bars, stage_of(quotient(view.turn - 1, view.players) + 1, six_cards)) + shift * clue)
    best_rival = least(
        each(_unless_absent, indices(view.rival_estimates), view.rival_estimates, view.players)
    )
    return pick(by_lead != 0, short(best_rival - bar), bar)


@inlined
def _unless_face_down(slot: int, layout: tuple[int, ...], changes: tuple[int, ...]) -> int:
    return pick(item(layout, slot) == UNKNOWN, NEVER, item(changes, slot))


@inlined
def _choice(view: GolfView, limit: int) -> tuple[int, int]:
    """The slot for the card on offer and its change, passing over a slot that would go out too early."""
    waiting = each(_unless_face_down, indices(view.layout), view.layout, view.changes)
    last_card = (len(view.layout) > SMALL_LAYOUT) & (view.unknown == 1) & (view.knocker == NOBODY)
    # Where a toss turns up the last card, the only way to wait is a swap, which must do no harm.
    can_wait = (not view.flip_after_toss) | (least(waiting) <= 0)
    waits = last_card & can_wait & (short(view.estimate + view.best_change) > limit)
    change = pick(waits, least(waiting), view.best_change)
    # A swap that changes nothing is worth making when it is the only way to wait.
    needed = waits & view.flip_after_toss
    return pick(waits, position(waiting, least(waiting)), view.best_slot), pick(
        needed, min(change, byte(-1)), change
    )


@strategy(
    "golf",
    name="card",
    **dict.fromkeys(STAGES, Parameter(10, -60, 150)),
    shift=Parameter(0, -12, 12),
    take=Parameter(3, 1, 25),
    by_lead=Parameter(0, 0, 1),
)
def card(
    view: GolfView,
    first: int,
    second: int,
    third: int,
    fourth: int,
    later: int,
    shift: int,
    take: int,
    by_lead: int,
) -> int:
    """Follows the rule card: an estimate, or a lead, to knock or go out on at each stage, moved by `shift`
    for what the rivals show. Takes the top discard if it gains `take` or more.
    """
    limit = _limit(
        view, (short(first), short(second), short(third), short(fourth), short(later)), shift, by_lead
    )
    takes = _choice(view, limit)[1] <= -take
    return pick(view.can_knock & (view.estimate <= limit), KNOCK, pick(takes, TAKE, STOCK))


@card.swap
def _swap(
    view: GolfView,
    first: int,
    second: int,
    third: int,
    fourth: int,
    later: int,
    shift: int,
    take: int,
    by_lead: int,
) -> int:
    limit = _limit(
        view, (short(first), short(second), short(third), short(fourth), short(later)), shift, by_lead
    )
    slot, change = _choice(view, limit)
    return pick((change >= 0) & view.can_toss, TOSS, slot)


card.tuned = card_arguments("golf")
