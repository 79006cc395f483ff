"""The Scat strategy that counts cards, looks one draw ahead and reads its rivals.

Values are in sixteenths of a point. The weights were tuned in play against `rising` and against itself.
"""

from typing import NamedTuple

from sim.arithmetic import clamp, quotient, sixteenths, zipped
from sim.engine.values import byte, each, inlined, item, least, most, pick, position, short, total
from sim.moves import KNOCK, NO_CARD, NOBODY, STOCK, TAKE
from sim.scat.scoring import card_points, rank_of, suit_of
from sim.scat.step import SUITS
from sim.scat.view import RIVALS, ScatView, halves_after
from sim.strategy import Parameter, strategy

POINT = 16
POINTS_BY_RANK = (2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 11)
THIRTY_ONE = 31
FAR = 8000  # beyond any value

Hand = tuple[int, int, int]


class Weights(NamedTuple):
    margin: int = 0
    promise: int = 24
    opening: int = 310
    early: int = 24
    late: int = 8
    knee: int = 3
    one: int = 200
    two: int = 130
    three: int = 20
    took: int = 16
    spurn: int = 0
    gift: int = 4
    feed: int = 4
    stock: int = 16
    crowd: int = 60
    own: int = 0
    doubt: int = 5
    knocker: int = 0
    penalty: int = 24
    feedany: int = 0


class Count(NamedTuple):
    """The cards that the player cannot place."""

    by_suit: tuple[tuple[bool, ...], ...]
    by_rank: tuple[int, ...]
    cards: int


@inlined
def _total(values: tuple[int, ...]) -> int:
    return total(values)


@inlined
def _count(unseen: tuple[bool, ...]) -> Count:
    by_suit = (unseen[0::4], unseen[1::4], unseen[2::4], unseen[3::4])
    by_rank = each(_total, zipped(by_suit[0], by_suit[1], by_suit[2], by_suit[3]))
    return Count(by_suit, by_rank, total(by_rank))


@inlined
def _points_in(card: int, suit: int) -> int:
    return pick((card != NO_CARD) & (suit_of(card) == byte(suit)), card_points(card), 0)


@inlined
def _suit_total(suit: int, hand: Hand) -> int:
    return total(each(_points_in, hand, suit))


@inlined
def _excess(card: tuple[bool, int], needed: int) -> int:
    unseen, points = card
    return pick(unseen, max(byte(points - needed), byte(0)), 0)


@inlined
def _suit_excess(suit: tuple[int, tuple[bool, ...]], hand: Hand, level: int) -> int:
    held = each(_points_in, hand, suit[0])
    needed = byte(level - total(held) + least(held))
    return short(total(each(_excess, zipped(suit[1], POINTS_BY_RANK), needed)))


@inlined
def _hope(hand: Hand, level: int, count: Count, three_of_a_kind: int) -> int:
    """By how much one card from the stock lifts the hand above `level`, on average."""
    first, second, third = each(rank_of, hand)
    pair = pick(second == third, second, first)
    has_pair = (first == second) | (first == third) | (second == third)
    thirds = pick(has_pair, item(count.by_rank, pair), 0)
    from_three = short(thirds * max(byte((three_of_a_kind >> 1) - level), byte(0)))
    from_suits = total(each(_suit_excess, zipped(SUITS, count.by_suit), hand, level))
    return quotient(POINT * (from_suits + from_three), count.cards)


@inlined
def _collects(cards: tuple[int, ...]) -> tuple[int, int]:
    """The suit of which a rival has picked up most, or NO_CARD, and those cards' points."""
    totals = each(_suit_total, SUITS, cards)
    return pick(cards[0] == NO_CARD, NO_CARD, position(totals, most(totals))), most(totals)


@inlined
def _is_of(card: int, suit: int) -> bool:
    return (card != NO_CARD) & (suit_of(card) == suit)


@inlined
def _likely(rival: tuple[int, tuple[int, ...], tuple[int, ...]], now: tuple[int, ...], w: Weights) -> int:
    """A rival's likely score after one more turn."""
    (number, cards, spurned), (turn, players, knocker) = rival, now
    turns = quotient(turn - 1 + number, players)
    usual = short(w.opening + w.early * min(turns, short(w.knee)) + w.late * min(turns, short(12)))
    usual = short(usual + sixteenths(total(spurned), w.spurn))
    suit, points = _collects(cards)
    shown = total(each(_is_of, cards, suit))
    seen = short(POINT * points + item((short(0), short(w.one), short(w.two), short(w.three)), shown))
    likely = pick(shown == len(cards), seen, max(short(usual + pick(shown > 0, short(w.took), 0)), seen))
    likely = short(likely + pick(knocker == byte(number), short(w.knocker), 0))
    return pick(number + 1 < players, min(likely, short(POINT * (THIRTY_ONE - 1))), FAR)


@inlined
def _to_beat(view: ScatView, w: Weights) -> int:
    """The likely lowest score among the rivals. The more there are, the further one will fall short."""
    rivals = zipped(RIVALS, view.rival_cards, view.rival_spurned)
    lowest = least(each(_likely, rivals, (view.turn, short(view.players), short(view.knocker)), w))
    return short(lowest - quotient(2 * w.crowd * (view.players - 2), view.players))


@inlined
def _gift(card: int, wanted_suit: int) -> int:
    return pick(_is_of(card, wanted_suit), card_points(card), 0)


@inlined
def _keeping(
    choice: tuple[Hand, int, int], count: Count, wanted: int, promise: int, three_of_a_kind: int, w: Weights
) -> int:
    """The value of keeping a hand and throwing a card."""
    hand, thrown, score = choice
    later = sixteenths(_hope(hand, score, count, three_of_a_kind), promise)
    value = short(POINT * score + later - w.feed * _gift(thrown, wanted) - w.feedany * card_points(thrown))
    return pick(score < 0, -FAR, pick(score == THIRTY_ONE, FAR, value))


@inlined
def _values(view: ScatView, card: int, scores: tuple[int, ...], count: Count, w: Weights) -> tuple[int, ...]:
    """The value of each discard, with `card` as the fourth."""
    first, second, third = view.hand
    hands = ((card, second, third), (first, card, third), (first, second, card), view.hand)
    next_plays = view.knocker != 0
    wanted = pick(next_plays, _collects(view.rival_cards[0])[0], NO_CARD)
    promise = pick(view.knocker == NOBODY, short(w.promise), 0)
    choices = zipped(hands, (first, second, third, card), scores)
    return each(_keeping, choices, count, wanted, promise, view.three_of_a_kind, w)


@inlined
def draw_with(view: ScatView, w: Weights) -> int:
    count, to_beat, alike = _count(view.unseen), _to_beat(view, w), view.three_of_a_kind
    hope = _hope(view.hand, view.score, count, alike)
    a, b, c = halves_after(view.hand, view.top, alike)
    values = _values(view, view.top, (byte(a >> 1), byte(b >> 1), byte(c >> 1), byte(-1)), count, w)
    takes = most(values) > short(POINT * view.score + sixteenths(hope, w.promise + w.stock))

    low = max(byte((to_beat >> 4) - w.doubt), view.score)
    high = max(byte((to_beat >> 4) + w.doubt), byte(view.score + 1))
    from_stock = short(_hope(view.hand, low, count, alike) - _hope(view.hand, high, count, alike))
    from_top = short(POINT * (clamp(view.score_with_top, low, high) - low))
    takes = pick(view.knocker == NOBODY, takes, view.top_helps & (from_top >= from_stock))

    gift = short(w.gift * _gift(view.top, _collects(view.rival_cards[0])[0]))
    bar = short(
        to_beat + 8 * w.margin + gift + sixteenths(hope, w.own) + w.penalty * (view.failed_knock_lives - 2)
    )
    bar = min(bar, short(POINT * (THIRTY_ONE - 1)))
    knocks = view.can_knock & (short(POINT * view.score) >= bar) & (view.score_with_top < THIRTY_ONE)
    return pick(knocks, KNOCK, pick(takes, TAKE, STOCK))


@inlined
def discard_with(view: ScatView, w: Weights) -> int:
    values = _values(view, view.drawn, view.scores_after, _count(view.unseen), w)
    return position(values, most(values))


REST = tuple(Weights())[2:]


@strategy("scat", margin=Parameter(0, -20, 20), promise=Parameter(24, 0, 64))
def lookahead(view: ScatView, margin: int, promise: int) -> int:
    """Counts the cards, looks one draw ahead, and knocks when it leads the rivals' likely scores."""
    return draw_with(view, Weights(margin, promise, *REST))


@lookahead.discard
def _discard(view: ScatView, margin: int, promise: int) -> int:
    return discard_with(view, Weights(margin, promise, *REST))
