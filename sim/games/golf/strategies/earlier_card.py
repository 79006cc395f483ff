"""The first release's form of the Golf cards, which the `card:` strings written for it still play."""

from typing import NamedTuple

from sim.core.moves import KNOCK, NOBODY, PASS, STOCK, TAKE, TOSS
from sim.games.decisions import Parameter, built_in
from sim.games.golf.scoring import SMALL_LAYOUT, UNKNOWN, partner, slot_points
from sim.games.golf.strategies.lookahead import best_flip
from sim.games.golf.strategies.outlook import FAIR_CARD, FAR
from sim.games.golf.view import GolfView
from sim.games.shipped_cards import STAGES
from sim.games.turns_and_rivals import least_rival, own_turns
from sim.jit.arithmetic import clamp, quotient
from sim.jit.marks import inlined
from sim.jit.values import byte, each, indices, item, most, pick, position, short, total

MOST_PICKED_UP = 2
MOST_FACE_DOWN = 3
# Nobody can go out early with six cards, so there the second stage starts late and each lasts two turns.
SECOND_STAGE_OF_SIX = 6
TURNS_A_STAGE_OF_SIX = 2


class Habits(NamedTuple):
    """What a swap is worth beyond the points that it sheds."""

    cover: int
    wait: int
    deny: int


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
def _limit(view: GolfView, bars: tuple[int, ...], shift: int, by_lead: int) -> int:
    """The highest estimate on which to knock or go out."""
    six_cards = len(view.layout) > SMALL_LAYOUT
    shown = most(each(_shown, view.rival_layouts))
    face_down = min(byte(len(view.layout) - shown), byte(MOST_FACE_DOWN))
    clue = pick(six_cards, byte(face_down - 1), min(shown, byte(MOST_PICKED_UP)))
    bar = short(item(each(short, bars), stage_of(own_turns(view) + 1, six_cards)) + shift * clue)
    return pick(by_lead != 0, short(least_rival(view.rival_estimates, view.players) - bar), bar)


@inlined
def _paired_by(slot: int, rank: int, view: GolfView) -> int:
    layout = view.rival_layouts[0]
    matches = (rank >= 0) & (item(layout, slot) == rank)
    return pick(matches, slot_points(slot, layout, view.rival_points[0], view), 0)


@inlined
def _gift(rank: int, view: GolfView, habits: Habits) -> int:
    """The cost of throwing a card that pairs one of the next player's."""
    paired = max(most(each(_paired_by, indices(view.layout), rank, view)), byte(0))
    return pick(view.knocker == NOBODY, short(habits.deny * paired), 0)


@inlined
def _holds_back(view: GolfView, change: int, limit: int) -> bool:
    """Whether turning up a card would go out short of the bar."""
    last_card = (len(view.layout) > SMALL_LAYOUT) & (view.unknown == 1) & (view.knocker == NOBODY)
    return last_card & (short(view.estimate + change) > limit)


@inlined
def _swap_worth(slot: int, view: GolfView, limit: int, habits: Habits) -> int:
    rank, change = item(view.layout, slot), item(view.changes, slot)
    six_cards, partner_unseen = len(view.layout) > SMALL_LAYOUT, partner(slot, view.layout) == UNKNOWN
    below_high_card = six_cards & (not partner_unseen) & (partner(slot, view.points) > FAIR_CARD)
    if_seen = pick(partner_unseen, short(-habits.wait), 0)
    habit = pick(rank == UNKNOWN, pick(below_high_card, 0, habits.cover), if_seen)
    worth = short(pick(view.knocker == NOBODY, habit, 0) - change - _gift(rank, view, habits))
    return pick((rank == UNKNOWN) & _holds_back(view, change, limit), short(-FAR), worth)


@built_in(
    name="card",
    **dict.fromkeys(STAGES, Parameter(10, -60, 150)),
    shift=Parameter(0, -12, 12),
    take=Parameter(3, 1, 25),
    deny=Parameter(0, 0, 3),
    cover=Parameter(0, -12, 12),
    wait=Parameter(0, 0, 25),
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
    deny: int,
    cover: int,
    wait: int,
    by_lead: int,
) -> int:
    """Follows the rule card: an estimate, or a lead, to knock or go out on at each stage, moved by `shift`
    for what the rivals show. Takes the top discard if its best swap is worth `take` or more.
    """
    limit = _limit(view, (first, second, third, fourth, later), shift, by_lead)
    habits = Habits(short(cover), short(wait), short(deny))
    takes = most(each(_swap_worth, indices(view.layout), view, limit, habits)) >= short(take)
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
    deny: int,
    cover: int,
    wait: int,
    by_lead: int,
) -> int:
    limit = _limit(view, (first, second, third, fourth, later), shift, by_lead)
    habits = Habits(short(cover), short(wait), short(deny))
    worths = each(_swap_worth, indices(view.layout), view, limit, habits)
    must_flip = view.flip_after_toss & (not view.flip_optional)
    may_toss = view.can_toss & (not (must_flip & _holds_back(view, byte(0), limit)))
    tosses = may_toss & (most(worths) <= short(-_gift(view.drawn, view, habits)))
    return pick(tosses, TOSS, position(worths, most(worths)))


@card.flip
def _flip(
    view: GolfView,
    first: int,
    second: int,
    third: int,
    fourth: int,
    later: int,
    shift: int,
    take: int,
    deny: int,
    cover: int,
    wait: int,
    by_lead: int,
) -> int:
    limit = _limit(view, (first, second, third, fourth, later), shift, by_lead)
    return pick(view.can_pass & _holds_back(view, byte(0), limit), PASS, best_flip(view))


card.tuned = {
    "golf4": (7, 7, 7, 7, 7, -3, 9, 0, 6, 0, 0),
    "golf6": (-16, -16, -16, -16, -16, 12, 6, 1, 2, 11, 1),
    "golf6-classic": (-9, -9, -9, -9, -9, 9, 5, 1, 3, 3, 1),
    "golf6-flip": (-1, -1, -1, -1, -1, -1, 5, 1, 0, 4, 1),
}
