"""A Scat view as the expert's network takes it. Suits have no names, only relations to the cards held."""

from typing import Any

from sim.core.cards import ACE
from sim.core.moves import DRAW, DRAWN, KNOCK, NO_CARD, NOBODY, STOCK, TAKE
from sim.engine.ranks_and_suits import SUITS, card_of, rank_of, suit_of
from sim.games.network_inputs import NO_OUTPUT, flag, own_turn_of, sorted_indices, within
from sim.games.scat.scoring import card_points, hand_halves, suit_total
from sim.games.scat.view import DISCARDS, ScatView, halves_after
from sim.games.turns_and_rivals import least_rival
from sim.jit.arithmetic import quotient
from sim.jit.marks import inlined
from sim.jit.values import byte, each, item, least, most, pick, position, short, total

HIGH_RANKS = tuple(range(6, ACE + 1))  # the eight and up
WIDEST_LEAD = 3  # in lives, in a match that is still open
SCORE_STEPS = (12, 16, 20, 23, 26)


@inlined
def _step(start: int, score: int) -> int:
    return byte(4 * within(score - start, 0, 4))


@inlined
def _score_features(halves: int) -> Any:
    return byte(halves - 36), each(_step, SCORE_STEPS, byte(halves >> 1))


@inlined
def _is_of_suit(card: int, suit: int) -> bool:
    return (card != NO_CARD) & (suit_of(card) == suit)


@inlined
def _is_of_rank(card: int, rank: int) -> bool:
    return rank_of(card) == rank


@inlined
def is_unseen(rank: int, suit: int, unseen: tuple[bool, ...]) -> bool:
    return item(unseen, card_of(rank, suit))


@inlined
def _high_unseen(suit: int, unseen: tuple[bool, ...]) -> int:
    return total(each(is_unseen, HIGH_RANKS, suit, unseen))


@inlined
def _ace_unseen(suit: int, unseen: tuple[bool, ...]) -> int:
    return flag(is_unseen(ACE, suit, unseen))


@inlined
def _card_features(
    slot: int, cards: tuple[int, ...], after: tuple[int, ...], by_suit: Any, bonus: bool
) -> Any:
    known, spurned, high, ace = by_suit
    card = item(cards, slot)
    suit = suit_of(card)
    return (
        byte(3 * card_points(card) - 18),
        flag(slot == DRAWN),
        within(most(after) - item(after, slot), 0, 24),
        byte(suit_total(suit, cards) - 14),
        byte(10 * total(each(_is_of_suit, cards, suit)) - 20),
        item(known, suit),
        byte(2 * item(spurned, suit)),
        byte(4 * item(high, suit) - 20),
        item(ace, suit),
        pick(bonus, byte(8 * total(each(_is_of_rank, cards, rank_of(card))) - 8), 0),
    )


@inlined
def _known_best(cards: tuple[int, ...]) -> int:
    return most(each(suit_total, SUITS, cards))


@inlined
def _extremes(values: tuple[int, ...], players: int) -> tuple[int, int]:
    """The least and the most among the rivals at the table."""
    return least_rival(values, players), most(values)


@inlined
def _total_of(values: tuple[int, ...]) -> int:
    return total(values)


@inlined
def _rival_features(view: ScatView, by_suit: Any) -> Any:
    """Most is told of the next rival, who is offered the discard."""
    known, spurned, high, _ = by_suit
    suit, bests = position(known, most(known)), each(_known_best, view.rival_cards)
    collects = most(known) > 0
    return (
        most(known),
        byte(8 * total(each(_is_of_suit, view.rival_cards[0], suit))),
        byte(total(known) - most(known)),
        within(6 * view.rival_takes[0], 0, 36),
        pick(collects, byte(2 * item(spurned, suit)), 0),
        pick(collects, byte(4 * item(high, suit) - 20), 0),
        byte(2 * least(spurned)),
        byte(total(spurned) >> 1),
        _extremes(bests, view.players),
        quotient(total(each(short, bests)), view.players - 1),
        byte(_extremes(each(_total_of, view.rival_spurned), view.players)[1] >> 1),
        pick(view.knocker == NOBODY, 0, item(bests, view.knocker)),
    )


@inlined
def _match_features(view: ScatView) -> Any:
    """A match that is as good as decided looks like a single round, which keeps the round well played."""
    fewest, most_lives = _extremes(view.rival_lives, view.players)
    spare, rival_spare = byte(view.lives - (not view.county)), byte(fewest - (not view.county))
    lead = byte(view.lives - most_lives)
    is_open = view.in_match & (lead <= WIDEST_LEAD) & (lead >= -WIDEST_LEAD)
    return (
        flag(is_open),
        flag(is_open & (spare == 0)),
        flag(is_open & (spare == 1)),
        flag(is_open & (rival_spare == 0)),
        flag(is_open & (rival_spare == 1)),
        pick(is_open, byte(6 * lead), 0),
    )


@inlined
def _discard_key(slot: int, cards: tuple[int, ...], after: tuple[int, ...]) -> int:
    return short(item(cards, slot) - 64 * item(after, slot))


@inlined
def features(view: ScatView, decision: int) -> Any:
    """The move behind each output, or NO_OUTPUT where it is not legal; then the network's inputs."""
    at_draw, own_turn = decision == DRAW, own_turn_of(view)
    offered = pick(at_draw, view.top, view.drawn)
    cards, held = (*view.hand, offered), hand_halves(*view.hand, view.three_of_a_kind)
    swaps = halves_after(view.hand, offered, view.three_of_a_kind)
    must_keep = view.taken & (not view.discard_taken)
    after = (*swaps, pick(must_keep, 0, held))
    order = sorted_indices(each(_discard_key, DISCARDS, cards, after))
    high, ace = each(_high_unseen, SUITS, view.unseen), each(_ace_unseen, SUITS, view.unseen)
    by_suit = each(suit_total, SUITS, view.rival_cards[0]), view.rival_spurned[0], high, ace
    moves = (
        pick(at_draw, STOCK, order[0]),
        pick(at_draw, TAKE, order[1]),
        pick(at_draw, pick(view.can_knock, KNOCK, NO_OUTPUT), order[2]),
        pick(at_draw | must_keep, NO_OUTPUT, order[3]),  # such a card sorts last
        byte(NO_OUTPUT),
        byte(NO_OUTPUT),
        byte(NO_OUTPUT),
    )
    moment = (
        flag(at_draw),
        flag(view.taken),
        flag(view.knocker != NOBODY),
        byte(8 * max(view.knocker, byte(0))),
        flag(own_turn == 0),
        flag(own_turn == 1),
        flag(own_turn == 2),
        byte(4 * min(own_turn, byte(8)) - 12),
        byte(20 - (view.stock_size >> 1)),
        byte(4 * within(6 - view.stock_size, 0, 6)),
        quotient(16 * view.seat, view.players - 1),
        byte(6 * (view.players - 2)),
    )
    scores = (
        _score_features(pick(at_draw, held, most(after))),
        _score_features(most(swaps)),
        within(2 * (most(swaps) - held), -16, 32),
    )
    by_card = each(_card_features, order, cards, after, by_suit, view.three_of_a_kind > 0)
    return moves, (
        moment,
        scores,
        by_card,
        _rival_features(view, by_suit),
        _match_features(view),
    )
