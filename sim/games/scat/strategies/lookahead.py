"""The Scat strategy that counts cards, looks one draw ahead and reads its rivals.

Values are in sixteenths of a point.
"""

from typing import NamedTuple

from sim.core.cards import ACE
from sim.core.moves import KNOCK, NO_CARD, NOBODY, STOCK, TAKE
from sim.engine.ranks_and_suits import SUITS, card_of, rank_of
from sim.games.decisions import Parameter, built_in
from sim.games.scat.scoring import BEST_SCORE, card_points, collected_suit, points_in
from sim.games.scat.view import RIVALS, ScatView, halves_after
from sim.jit.arithmetic import clamp, quotient, sixteenths, zipped
from sim.jit.marks import inlined
from sim.jit.values import byte, each, item, least, most, pick, position, short, total

POINT = 16
POINTS_BY_RANK = tuple(card_points(card_of(rank, 0)) for rank in range(ACE + 1))
HIGHEST_BAR = 30 * POINT
FAR = 8000  # beyond any value
GONE = -128  # below any points

USUAL_TURNS = 6  # after these, a rival's usual score rises no further
DOUBT = 5  # in points either way, about the score to beat on a last turn


class Weights(NamedTuple):
    """`python -m tools.fit_lookahead` fits them. Those called shares are in sixteenths."""

    # A rival's likely score after one more turn.
    usual: int = 294
    usual_by_turn: int = 7
    spurned_share: int = 6  # of each point that they have passed over
    has_taken: int = 22
    has_knocked: int = 78
    beside_one: int = 170  # on top of the one card of their suit that they have picked up
    beside_two: int = 163
    beside_three: int = 50
    crowd: int = 68  # how far the lowest of very many rivals falls short of what is likely for one
    # What each point of a card on the pile costs, and what more if the next player collects its suit.
    thrown: int = 4
    thrown_in_suit: int = 5
    left: int = 6  # there by a knock
    left_in_suit: int = 27
    # What raises the bar for a knock.
    passed_gain: int = 31  # for each point that the top discard would add
    hope_share: int = 7  # of what the stock would add
    second_life: int = 24
    stock_share: int = 8  # of a draw's mean gain: what it is worth beyond the hand's promise
    # House rules.
    beat_all: int = 208  # what raises the bar where a knock must beat several rivals
    idle_tie: int = 16  # what raises the bar where a tie with the knocker costs a rival nothing
    standing_pat: int = 4  # with less than this to hope for from the stock, it takes a card to throw it back


WEIGHTS = Weights()
Hand = tuple[int, int, int]


class Count(NamedTuple):
    """The cards that the player cannot place."""

    by_suit: tuple[tuple[int, ...], ...]  # each card's points, or GONE
    by_rank: tuple[int, ...]
    cards: int
    three_of_a_kind: int


@inlined
def _points_to_come(card: tuple[bool, int]) -> int:
    unseen, points = card
    return pick(unseen, byte(points), GONE)


@inlined
def _suit_to_come(unseen: tuple[bool, ...]) -> tuple[int, ...]:
    return each(_points_to_come, zipped(unseen, POINTS_BY_RANK))


@inlined
def _count(unseen: tuple[bool, ...], three_of_a_kind: int) -> Count:
    clubs, diamonds, hearts, spades = by_suit = (unseen[0::4], unseen[1::4], unseen[2::4], unseen[3::4])
    by_rank = each(total, zipped(clubs, diamonds, hearts, spades))
    return Count(each(_suit_to_come, by_suit), by_rank, short(total(by_rank)), byte(three_of_a_kind >> 1))


@inlined
def _at_least(points: int, needed: int) -> int:
    return max(points, needed)


@inlined
def _suit_excess(suit: tuple[int, tuple[int, ...]], hand: Hand, level: int) -> int:
    """By how much the cards to come exceed what the suit needs, summed."""
    held = each(points_in, hand, byte(suit[0]))
    needed = byte(level - total(held) + least(held))
    return short(byte(total(each(_at_least, suit[1], needed)) - len(suit[1]) * needed))


@inlined
def _hope(hand: Hand, level: int, count: Count) -> int:
    """By how much one card from the stock lifts the hand above `level`, on average."""
    first, second, third = each(rank_of, hand)
    has_pair = (first == second) | (first == third) | (second == third)
    thirds = pick(has_pair, item(count.by_rank, pick(second == third, second, first)), 0)
    from_three = short(thirds * max(byte(count.three_of_a_kind - level), byte(0)))
    from_suits = total(each(_suit_excess, zipped(SUITS, count.by_suit), hand, level))
    return quotient(short(POINT * (from_suits + from_three)), count.cards)


@inlined
def _likely(
    rival: tuple[int, tuple[int, ...], tuple[int, ...]],
    turn: int,
    players: int,
    knocker: int,
    weights: Weights,
) -> int:
    number, cards, spurned = rival
    turns = min(quotient(short(turn - 1 + number), short(players)), short(USUAL_TURNS))
    usual = short(
        weights.usual
        + weights.usual_by_turn * turns
        + sixteenths(short(total(spurned)), short(weights.spurned_share))
    )
    first, second, third = in_suit = each(points_in, cards, collected_suit(cards))
    shown = total((first > 0, second > 0, third > 0))
    beside = item(
        (short(0), short(weights.beside_one), short(weights.beside_two), short(weights.beside_three)), shown
    )
    seen = short(POINT * total(in_suit) + beside)
    likely = pick(shown == len(cards), seen, max(short(usual + pick(shown > 0, weights.has_taken, 0)), seen))
    likely = short(likely + pick(knocker == byte(number), weights.has_knocked, 0))
    return pick(number + 1 < players, min(likely, short(HIGHEST_BAR)), FAR)


@inlined
def _keeping(choice: tuple[Hand, int, int], count: Count, wanted: int, promise: int, weights: Weights) -> int:
    """The value of keeping a hand with this score, and throwing this card."""
    hand, score, thrown = choice
    later = sixteenths(_hope(hand, score, count), promise)
    value = short(
        POINT * score
        + later
        - weights.thrown * card_points(thrown)
        - weights.thrown_in_suit * points_in(thrown, wanted)
    )
    return pick(score < 0, short(-FAR), pick(score == BEST_SCORE, FAR, value))


@inlined
def _swaps(hand: Hand, card: int) -> tuple[Hand, Hand, Hand]:
    first, second, third = hand
    return (card, second, third), (first, card, third), (first, second, card)


@inlined
def draw_by(view: ScatView, margin: int, promise: int, weights: Weights) -> int:
    count, wanted = _count(view.unseen, view.three_of_a_kind), collected_suit(view.rival_cards[0])
    rivals = zipped(RIVALS, view.rival_cards, view.rival_spurned)
    lowest = least(each(_likely, rivals, view.turn, view.players, view.knocker, weights))
    to_beat = short(lowest - quotient(short(weights.crowd * (view.players - 2)), short(view.players)))

    # On a last turn only the points near the score to beat are worth anything.
    goes_on = view.knocker == NOBODY
    low = pick(goes_on, view.score, max(byte((to_beat >> 4) - DOUBT), view.score))
    high = max(byte((to_beat >> 4) + DOUBT), byte(view.score + 1))
    hope = _hope(view.hand, low, count)
    from_top = short(POINT * (clamp(view.score_with_top, low, high) - low))
    takes_last = view.top_helps & (from_top >= short(hope - _hope(view.hand, high, count)))

    first, second, third = halves_after(view.hand, view.top, view.three_of_a_kind)
    scores = (byte(first >> 1), byte(second >> 1), byte(third >> 1))
    taking = most(
        each(
            _keeping, zipped(_swaps(view.hand, view.top), scores, view.hand), count, wanted, promise, weights
        )
    )
    takes = taking > short(POINT * view.score + sixteenths(hope, short(promise + weights.stock_share)))

    # Taking a card to throw it back keeps the hand, turns up no card for a rival, and does not end the round.
    stock_ends = (view.stock_size == 0) & (not view.reshuffles) & (short(POINT * view.score) < to_beat)
    harmless = points_in(view.top, wanted) == 0
    takes |= view.discard_taken & (stock_ends | (harmless & (hope < weights.standing_pat)))

    left = weights.left * card_points(view.top) + weights.left_in_suit * points_in(view.top, wanted)
    passed = weights.passed_gain * max(byte(view.score_with_top - view.score), byte(0)) + sixteenths(
        hope, short(weights.hope_share)
    )
    bar = short(
        to_beat + POINT * margin + left + passed + weights.second_life * (view.failed_knock_lives - 2)
    )
    bar = short(bar + pick(view.knocker_needs_highest & (view.players > 2), short(weights.beat_all), 0))
    bar = short(bar + pick(view.tied_lowest_safe, short(weights.idle_tie), 0))
    knocks = (short(POINT * view.score) >= min(bar, short(HIGHEST_BAR))) & (view.score_with_top < BEST_SCORE)
    return pick(view.can_knock & knocks, KNOCK, pick(pick(goes_on, takes, takes_last), TAKE, STOCK))


@inlined
def place_by(view: ScatView, margin: int, promise: int, weights: Weights) -> int:
    count = _count(view.unseen, view.three_of_a_kind)
    wanted = pick(view.knocker == 0, NO_CARD, collected_suit(view.rival_cards[0]))
    hands, cards = (*_swaps(view.hand, view.drawn), view.hand), (*view.hand, view.drawn)
    promise = pick(view.knocker == NOBODY, promise, 0)
    values = each(_keeping, zipped(hands, view.scores_after, cards), count, wanted, promise, weights)
    return position(values, most(values))


@built_in(margin=Parameter(0, -10, 10), promise=Parameter(24, 0, 48))
def lookahead(view: ScatView, margin: int, promise: int) -> int:
    """Counts the cards, looks one draw ahead, and knocks when it leads the rivals' likely scores."""
    return draw_by(view, margin, promise, WEIGHTS)


@lookahead.discard
def _discard(view: ScatView, margin: int, promise: int) -> int:
    return place_by(view, margin, promise, WEIGHTS)
