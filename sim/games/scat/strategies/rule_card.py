"""The printed Scat rule card, as a strategy. `lab.games.scat.card_words` puts them into words."""

from sim.core.moves import KNOCK, NOBODY, STOCK, TAKE
from sim.engine.ranks_and_suits import suit_of
from sim.games.decisions import Parameter, built_in
from sim.games.scat.scoring import BEST_SCORE, card_points, suit_total
from sim.games.scat.strategies import earlier_card
from sim.games.scat.view import DISCARDS, ScatView
from sim.games.turns_and_rivals import own_turns
from sim.jit.marks import inlined
from sim.jit.values import byte, each, item, most, pick, position, short

NEVER = BEST_SCORE  # as a bar, since 31 ends the round by itself
NO_CARD_IS = 12  # as the points from which a rule holds
BEST_OF_TWO = 21
ROWS = 5
IN_A_CROWD, ALWAYS = 1, 2  # when `all_three` holds
TIES = 64  # more than there are cards, so a card's number only breaks ties


@inlined
def in_rivals_suit(card: int, view: ScatView) -> bool:
    """Whether the next player holds a card of its suit from the pile."""
    return suit_total(suit_of(card), view.rival_cards[0]) > 0


@inlined
def all_three_count(view: ScatView) -> bool:
    first, second, third = each(suit_of, view.hand)
    return ((first == second) & (first == third)) | (view.score > BEST_OF_TWO)


@inlined
def on_last_life(view: ScatView) -> bool:
    return view.lives == byte(not view.county)


def _score(default: int) -> Parameter:
    return Parameter(default, 0, BEST_SCORE)


def _points(default: int) -> Parameter:
    return Parameter(default, 2, NO_CARD_IS)


@built_in(
    name="card",
    guard=_points(10),
    **{f"duel{turn}": _score(bar) for turn, bar in enumerate((22, 22, 23, 25, 28), 1)},
    duel_top=_score(28),
    duel_take=_score(24),
    **{f"crowd{turn}": _score(bar) for turn, bar in enumerate((18, 19, 21, 23, 27), 1)},
    crowd_top=_score(25),
    crowd_take=_score(20),
    high_card=_points(7),
    high_take=_score(15),
    all_three=Parameter(IN_A_CROWD, 0, ALWAYS),
    wary=_points(9),
    wary_suit=Parameter(1, 0, 1),
    last_life=Parameter(0, -10, 10),
)
def card(
    view: ScatView,
    guard: int,
    duel1: int,
    duel2: int,
    duel3: int,
    duel4: int,
    duel5: int,
    duel_top: int,
    duel_take: int,
    crowd1: int,
    crowd2: int,
    crowd3: int,
    crowd4: int,
    crowd5: int,
    crowd_top: int,
    crowd_take: int,
    high_card: int,
    high_take: int,
    all_three: int,
    wary: int,
    wary_suit: int,
    last_life: int,
) -> int:
    """Follows the printed rule card for the table: a band of scores to knock on for each turn, and a few
    rules for drawing and discarding.
    """
    crowd, row = view.players > 2, min(own_turns(view), short(ROWS - 1))
    bar = item(
        pick(crowd, (crowd1, crowd2, crowd3, crowd4, crowd5), (duel1, duel2, duel3, duel4, duel5)), row
    )
    top = pick(row == ROWS - 1, short(BEST_SCORE - 1), pick(crowd, crowd_top, duel_top))
    lowest = short(bar + pick(on_last_life(view), last_life, 0))
    in_band = (bar <= top) & (view.score >= lowest) & (view.score <= top)
    can_grow = (all_three >= pick(crowd, IN_A_CROWD, ALWAYS)) & (not all_three_count(view))
    tempting = (card_points(view.top) >= wary) | ((wary_suit != 0) & in_rivals_suit(view.top, view))
    knocks = view.can_knock & in_band & (not (can_grow | tempting | view.top_helps))
    enough = view.score_with_top >= pick(crowd, crowd_take, duel_take)
    high = (card_points(view.top) >= high_card) & (view.score_with_top >= high_take)
    return pick(knocks, KNOCK, pick(view.top_helps & (enough | high), TAKE, STOCK))


@inlined
def _worth_of_throwing(slot: int, view: ScatView, guard: int) -> int:
    thrown, left = item((*view.hand, view.drawn), slot), item(view.scores_after, slot)
    guarded = (card_points(thrown) >= guard) & in_rivals_suit(thrown, view) & (left < BEST_SCORE)
    worth = short(TIES * pick(guarded, byte(left - BEST_SCORE), left) - thrown)
    return pick(left < 0, short(-2 * TIES * BEST_SCORE), worth)


@card.discard
def _discard(view: ScatView, guard: int) -> int:
    guarding = (view.players == 2) & (view.knocker == NOBODY)
    worths = each(_worth_of_throwing, DISCARDS, view, pick(guarding, byte(guard), byte(NO_CARD_IS)))
    return position(worths, most(worths))


card.earlier = earlier_card.card
