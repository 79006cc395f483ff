"""The first release's form of the Scat card, which the `card:` strings written for it still play."""

from sim.core.moves import KNOCK, NO_CARD, NOBODY, STOCK, TAKE
from sim.games.decisions import Parameter, built_in
from sim.games.scat.scoring import BEST_SCORE, collected_suit, points_in
from sim.games.scat.strategies.lookahead import FAR
from sim.games.scat.view import DISCARDS, ScatView
from sim.games.shipped_cards import STAGES
from sim.games.turns_and_rivals import own_turns
from sim.jit.marks import inlined
from sim.jit.values import byte, each, item, most, pick, position, short

HIGH_CARD = 7  # the least that is worth keeping from a rival
TIES = 64  # more than there are cards, so a card's number only breaks ties


@inlined
def _has_picked_up(cards: tuple[int, ...]) -> bool:
    return cards[0] != NO_CARD


@built_in(
    name="card",
    **dict.fromkeys(STAGES, Parameter(24, 0, BEST_SCORE)),
    shift=Parameter(0, -12, 12),
    take=Parameter(1, 1, 11),
    deny=Parameter(0, 0, 11),
)
def card(
    view: ScatView, first: int, second: int, third: int, fourth: int, later: int, shift: int, take: int
) -> int:
    """Follows the rule card: a score to knock on for each turn, moved by `shift` once a rival has picked up.
    Takes the top discard if it gains `take`, and gives up `deny` points to keep a high card from a rival.
    """
    bars = each(short, (first, second, third, fourth, later))
    usual = item(bars, min(own_turns(view), short(len(bars) - 1)))
    shifted = min(short(usual + shift), max(usual, short(BEST_SCORE - 1)))
    bar = pick(most(each(_has_picked_up, view.rival_cards)) != 0, shifted, usual)
    reaches_bar = view.top_helps & (view.score_with_top >= bar)
    takes = (byte(view.score_with_top - view.score) >= take) | reaches_bar
    knocks = view.can_knock & (view.score >= bar) & (view.score_with_top < BEST_SCORE)
    return pick(knocks, KNOCK, pick(takes, TAKE, STOCK))


@inlined
def _worth_of_throwing(slot: int, view: ScatView, wanted: int, deny: int) -> int:
    thrown, left = item((*view.hand, view.drawn), slot), item(view.scores_after, slot)
    worth = short(TIES * (left - pick(points_in(thrown, wanted) >= HIGH_CARD, deny, 0)) - thrown)
    return pick(left < 0, short(-FAR), pick(left == BEST_SCORE, FAR, worth))


@card.discard
def _discard(
    view: ScatView,
    first: int,
    second: int,
    third: int,
    fourth: int,
    later: int,
    shift: int,
    take: int,
    deny: int,
) -> int:
    wanted = pick(view.knocker == NOBODY, collected_suit(view.rival_cards[0]), NO_CARD)
    worths = each(_worth_of_throwing, DISCARDS, view, wanted, byte(deny))
    return position(worths, most(worths))


card.tuned = {"scat": (21, 21, 21, 21, 21, 6, 8, 9)}
