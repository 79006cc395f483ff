"""What the player to move knows in Scat. A field that a strategy never reads is never worked out."""

from typing import NamedTuple

from sim.core.cards import JOKER
from sim.core.moves import DRAW, DRAWN, NO_CARD
from sim.engine.dealing import CARDS_A_ROW, bit_of, coin
from sim.engine.ranks_and_suits import SUITS
from sim.engine.state import SEATS
from sim.engine.turns import rival_in_seat, rival_seat
from sim.engine.unseen import unseen_rows
from sim.games.scat.scoring import hand_halves
from sim.games.scat.state import SLOTS, Moment, ScatState, hand_of
from sim.games.scat.step import can_knock
from sim.jit.marks import inlined
from sim.jit.values import byte, each, item, least, most, pick, position, short

RIVALS = tuple(range(SEATS - 1))
CARDS = tuple(range(JOKER))
DISCARDS = (*SLOTS, DRAWN)
FORBIDDEN = -2  # in half points, so -1 in the view


class ScatView(NamedTuple):
    """A card is 4 * rank + suit, or NO_CARD. Rivals count from 0 in order of play; absent ones are blank."""

    turn: int
    """Counts everyone's turns, from 1."""
    seat: int
    players: int
    stock_size: int
    can_knock: bool
    knocker: int
    """The rival who has knocked, which makes this turn the last, or NOBODY."""
    hand: tuple[int, int, int]
    score: int
    half_point: bool
    """Whether the hand is worth half a point more than `score`."""
    top: int
    """The top discard; NO_CARD once taken."""
    score_with_top: int
    """The best score that keeps the top discard. It means something only at the draw."""
    top_helps: bool
    """Whether keeping the top discard would raise the score, if only by a half."""
    drawn: int
    """The card drawn or taken; NO_CARD at the draw."""
    taken: bool
    scores_after: tuple[int, ...]
    """The score left by discarding each slot, then DRAWN; -1 where that is not legal."""
    best_discard: int
    """The slot, or DRAWN, that leaves the highest score; among equals, that of the lowest card."""
    unseen: tuple[bool, ...]
    """For each card, whether it may be in the stock or a rival's hand, for all the player knows."""
    rival_cards: tuple[tuple[int, ...], ...]
    """The cards that each rival took from the pile and still holds, highest first, then NO_CARD."""
    rival_takes: tuple[int, ...]
    """How often each rival has taken the top discard."""
    rival_spurned: tuple[tuple[int, ...], ...]
    """By rival and suit, the most points on a card that they discarded or passed over for the stock."""
    in_match: bool
    lives: int
    """Before this round. Outside a match, what a match would start with."""
    rival_lives: tuple[int, ...]
    county: bool
    three_of_a_kind: int
    """What three of a kind scores, in half points; 0 for nothing special."""
    failed_knock_lives: int
    tied_knock_lives: int
    min_knock: int
    reshuffles: bool
    random: float
    """From 0 up to 1, fresh for each decision."""
    # Fields from here on have a default, which keeps them out of `sim.features`.
    knocker_needs_highest: bool = False
    """Whether a knocker whom any rival outscores loses a life."""
    discard_taken: bool = False
    tied_lowest_safe: bool = False
    """Whether nobody loses a life for sharing the lowest score."""


@inlined
def halves_after(hand: tuple[int, int, int], card: int, three_of_a_kind: int) -> tuple[int, int, int]:
    """Twice the score with `card` in place of each slot."""
    first, second, third = hand
    return (
        hand_halves(card, second, third, three_of_a_kind),
        hand_halves(card, first, third, three_of_a_kind),
        hand_halves(card, first, second, three_of_a_kind),
    )


@inlined
def _whole(halves: int) -> int:
    return byte(halves >> 1)


@inlined
def _card_if_best(slot: int, cards: tuple[int, ...], halves: tuple[int, ...]) -> int:
    return pick(item(halves, slot) == most(halves), item(cards, slot), JOKER)


@inlined
def _held(slot: int, rival: int, picked_up: bool, state: ScatState, now: Moment, lane: int) -> int:
    seat = rival_seat(rival, now)
    was_picked_up = byte(state.picked_up[seat, lane] & 1 << slot) != 0
    return pick(
        (rival + 1 < now.players) & (was_picked_up == picked_up), state.hand[seat, slot, lane], NO_CARD
    )


@inlined
def _hidden_cards(rival: int, state: ScatState, now: Moment, lane: int) -> tuple[int, ...]:
    return each(_held, SLOTS, rival, False, state, now, lane)


@inlined
def _known_cards(rival: int, state: ScatState, now: Moment, lane: int) -> tuple[int, ...]:
    """Sorted, as their slots would tell which of the hidden cards have been replaced."""
    cards = each(_held, SLOTS, rival, True, state, now, lane)
    highest, lowest = most(cards), least(cards)
    return highest, byte(cards[0] ^ cards[1] ^ cards[2] ^ highest ^ lowest), lowest


@inlined
def _is_in(card: int, rows: tuple[int, ...]) -> bool:
    return byte(item(rows, card // CARDS_A_ROW) & bit_of(card)) != 0


@inlined
def _takes(rival: int, state: ScatState, now: Moment, lane: int) -> int:
    return pick(rival + 1 < now.players, state.takes[rival_seat(rival, now), lane], 0)


@inlined
def _spurned_in(suit: int, rival: int, state: ScatState, now: Moment, lane: int) -> int:
    return pick(rival + 1 < now.players, state.spurned[rival_seat(rival, now), suit, lane], 0)


@inlined
def _spurned(rival: int, state: ScatState, now: Moment, lane: int) -> tuple[int, ...]:
    return each(_spurned_in, SUITS, rival, state, now, lane)


@inlined
def _lives(seat: int, state: ScatState, now: Moment, lane: int) -> int:
    return pick(now.in_match, byte(state.standing[seat, lane]), now.rules.lives)


@inlined
def _rival_lives(rival: int, state: ScatState, now: Moment, lane: int) -> int:
    return pick(rival + 1 < now.players, _lives(rival_seat(rival, now), state, now, lane), 0)


@inlined
def see(state: ScatState, now: Moment, decision: int, lane: int) -> ScatView:
    hand, halves, top = hand_of(state, now.seat, lane), state.halves[now.seat, lane], state.top[lane]
    at_draw = decision == DRAW
    drawn, taken = pick(at_draw, NO_CARD, state.drawn[lane]), (not at_draw) & (state.taken[lane] != 0)
    swaps = halves_after(hand, pick(at_draw, top, drawn), now.rules.three_of_a_kind)
    with_top = pick(at_draw, most(swaps), halves)
    after, cards = (
        (*swaps, pick((taken & (not now.rules.discard_taken)) | at_draw, FORBIDDEN, halves)),
        (*hand, drawn),
    )
    candidates = each(_card_if_best, DISCARDS, cards, after)
    return ScatView(
        turn=short(now.turn),
        seat=byte(now.seat),
        players=byte(now.players),
        stock_size=state.stock_size[lane],
        can_knock=at_draw & can_knock(state, now, lane),
        knocker=rival_in_seat(state.knocker[lane], now),
        hand=hand,
        score=_whole(halves),
        half_point=byte(halves & 1) != 0,
        top=top,
        score_with_top=_whole(with_top),
        top_helps=with_top > halves,
        drawn=drawn,
        taken=taken,
        scores_after=each(_whole, after),
        best_discard=position(candidates, least(candidates)),
        unseen=each(_is_in, CARDS, unseen_rows(state, each(_hidden_cards, RIVALS, state, now, lane), lane)),
        rival_cards=each(_known_cards, RIVALS, state, now, lane),
        rival_takes=each(_takes, RIVALS, state, now, lane),
        rival_spurned=each(_spurned, RIVALS, state, now, lane),
        in_match=now.in_match,
        lives=_lives(now.seat, state, now, lane),
        rival_lives=each(_rival_lives, RIVALS, state, now, lane),
        county=now.rules.county,
        three_of_a_kind=now.rules.three_of_a_kind,
        failed_knock_lives=now.rules.failed_knock_lives,
        tied_knock_lives=byte(now.rules.tied_knocker_loses),
        min_knock=now.rules.min_knock,
        reshuffles=now.rules.empty_stock_reshuffle,
        random=coin(state, now.coin, lane),
        knocker_needs_highest=now.rules.knocker_needs_highest,
        discard_taken=now.rules.discard_taken,
        tied_lowest_safe=now.rules.tied_lowest_safe,
    )
