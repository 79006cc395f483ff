"""Which card comes next. It depends only on the seed, the deal's number and how many cards went before.

A draw takes the card at a random place in the stock, so nothing is shuffled ahead and cards that are never
drawn cost nothing. A stock from packs of 52 is a set, held as one bit a card. A stock of numbered cards has
a row for each rank, which counts the cards of that rank and below.
"""

from collections.abc import Iterable
from functools import cache
from itertools import accumulate

from sim.core.cards import JOKER, NUMBERED, NUMBERS
from sim.core.decks import Deck
from sim.core.moves import DRAW, EMPTY, NO_CARD, STOCK
from sim.engine.state import DECK_ROWS, State
from sim.jit.lanes import each_lane
from sim.jit.marks import compiled, inlined
from sim.jit.values import bits, byte, count_bits, each, indices, pick, signed, single, total, wide, word

# Stored runs and matches hold this number. A change to the cards that a seed gives needs a new one.
DEALING_VERSION = 1

CARDS_A_ROW = 8
SECOND_DECK = DECK_ROWS * CARDS_A_ROW  # a card's twin has the bit this far on
PLACE_BITS = 26  # times a stock of up to 56, this still fits 32 bits; a larger deck takes one or two less
COIN_BITS = 24  # what a 32-bit float holds exactly
FIRST_COIN = 1 << 20  # cards count from 0, so coin flips never meet their numbers


@inlined
def _scramble(value: int) -> int:
    """The finaliser of SplitMix64."""
    value = wide((value ^ value >> wide(30)) * wide(0xBF58476D1CE4E5B9))
    value = wide((value ^ value >> wide(27)) * wide(0x94D049BB133111EB))
    return value ^ value >> wide(31)


@inlined
def _random_word(state: State, counter: int, lane: int) -> int:
    """Number `counter` of the lane's deal. Only its high bits are well mixed."""
    value = word(state.key_low[lane] ^ word(counter * 0x9E3779B9))
    value = word(word(value ^ value >> 16) * 0x21F0AAAD)
    value = word(word((value ^ value >> 15) + state.key_high[lane]) * 0x735A2D97)
    return word(word(value ^ value >> 15) * 0x846CA68B)


@inlined
def coin_counter(state: State) -> int:
    """A number that no other decision of this deal has, in any of its replays."""
    moment = ((state.turn * 16 + state.seat) * 4 + state.decision) * 4 + state.flips_left
    return int((state.rotation + 1) * FIRST_COIN + moment)


@inlined
def coin(state: State, counter: int, lane: int) -> float:
    """A strategy's random number, from 0 up to 1."""
    counter = word(counter + state.match_rotation[lane] * FIRST_COIN)
    return single(word(_random_word(state, counter, lane) >> 32 - COIN_BITS)) * single(0.5**COIN_BITS)


@inlined
def _set_key(state: State, seed: int, lane: int) -> None:
    stream = _scramble(wide(seed + state.round_number[lane]))
    key = _scramble(wide(stream + state.deal[lane] * wide(0x9E3779B97F4A7C15)))
    state.key_low[lane] = word(key)
    state.key_high[lane] = word(key >> wide(32))


@compiled
def set_keys(state: State) -> None:
    """Give each lane the key of its deal."""
    each_lane(_set_key, state.count, state, _scramble(wide(state.seed + wide(1))))


@inlined
def lot(state: State, seat: int, lane: int) -> int:
    """A number of 32 bits that a player keeps for a whole match. It picks their member of a mix."""
    first_seat = signed(seat + state.to_first_seat[seat]) - signed(state.match_rotation[lane])
    first_seat = pick(first_seat < 0, first_seat + state.first_players, first_seat)
    stream = _scramble(wide(_scramble(wide(state.seed + wide(2))) + wide(first_seat)))
    deal = state.deal[state.origin[lane]]
    return word(_scramble(wide(stream + deal * wide(0x9E3779B97F4A7C15))) >> wide(32))


@inlined
def is_numbered(state: State) -> bool:
    """Settled when a kernel is compiled, so a game pays nothing for the other kind of stock."""
    return len(state.ranks) == len(NUMBERS)


@inlined
def _has_two_decks(state: State) -> bool:
    return (len(state.stock_rows) == 2 * DECK_ROWS) & (state.deck_size > SECOND_DECK)


def _rows_holding(cards: Iterable[int], numbered: bool) -> list[int]:
    if numbered:
        return list(accumulate(map(list(cards).count, range(NUMBERED, NUMBERED + len(NUMBERS)))))
    held = 0
    for card in cards:
        held |= 1 << card + SECOND_DECK * (held >> card & 1)
    return list(held.to_bytes(len(NUMBERS), "little"))


@cache
def full_stock(deck: Deck) -> list[int]:
    """The state's field of that name."""
    return _rows_holding(deck.check(deck.faces), deck.numbered)


@inlined
def _fill_row(state: State, row: int, cards: int, lane: int) -> None:
    state.stock[row, lane] = cards


@inlined
def fill_stocks(state: State, lanes: int) -> None:
    for row in range(len(state.stock_rows)):
        each_lane(_fill_row, lanes, state, row, state.full_stock[row])


@inlined
def bit_of(card: int) -> int:
    """The card's bit within its row of a set."""
    return bits(1 << (card & CARDS_A_ROW - 1))


@inlined
def _holds(state: State, bit: int, lane: int) -> bool:
    return state.stock[bit // CARDS_A_ROW, lane] & bit_of(bit) != 0


@inlined
def _bit_in_stock(state: State, card: int, lane: int) -> int:
    """The card's own, unless the stock holds only its twin."""
    only_twin = _has_two_decks(state) and not _holds(state, card, lane)
    return card + SECOND_DECK * only_twin


@inlined
def _below(state: State, rank: int, lane: int) -> int:
    """How many numbered cards in the stock have a lower rank."""
    return pick(rank > 0, state.stock[max(rank - 1, 0), lane], bits(0))


@inlined
def in_stock(state: State, rank: int, lane: int) -> int:
    """How many cards of a rank. A row of bits holds two ranks, of four cards each."""
    if is_numbered(state):
        return byte(state.stock[rank, lane] - _below(state, rank, lane))
    row, suits = rank // 2, 0xF << 4 * (rank % 2)
    twins = count_bits(state.stock[DECK_ROWS + row, lane] & suits) if len(state.stock_rows) > DECK_ROWS else 0
    return byte(count_bits(state.stock[row, lane] & suits) + twins)


@inlined
def _take_out(state: State, card: int, lane: int) -> None:
    if is_numbered(state):
        for rank in range(card - NUMBERED, len(NUMBERS)):
            state.stock[rank, lane] -= 1
    else:
        bit = _bit_in_stock(state, card, lane)
        state.stock[bit // CARDS_A_ROW, lane] ^= bit_of(bit)
    state.stock_size[lane] -= 1


def stock_of(state: State) -> list[int]:
    """The cards in the stock of a state of one lane."""
    if is_numbered(state):
        return [NUMBERED + rank for rank in range(len(NUMBERS)) for _ in range(in_stock(state, rank, 0))]
    places = range(len(state.stock_rows) * CARDS_A_ROW)
    return [bit % SECOND_DECK for bit in places if _holds(state, bit, 0)]


def restock(state: State, cards: list[int]) -> None:
    """Make these cards the stock of a state of one lane."""
    for row, held in enumerate(_rows_holding(cards, is_numbered(state))[: len(state.stock_rows)]):
        state.stock[row, 0] = held


def cards_gone(state: State) -> int:
    """How many have left the deck in a state of one lane."""
    return state.cards_dealt + state.draws[0]


@inlined
def _choose_place(state: State, cards_dealt: int, place_bits: int, lane: int) -> None:
    fraction = word(_random_word(state, word(cards_dealt + state.draws[lane]), lane) >> 32 - place_bits)
    state.place[lane] = word(fraction * word(bits(state.stock_size[lane]))) >> place_bits


@compiled
def _follow_script(state: State) -> None:
    """Where a lane's script names the next card and the stock holds it, aim the draw at that card."""
    for lane in range(state.width):
        gone = state.cards_dealt + signed(state.draws[lane])
        card = state.script[state.origin[lane], gone]
        if gone >= state.scripted or card == NO_CARD:
            continue
        if is_numbered(state):
            place = signed(_below(state, card - NUMBERED, lane))
        else:
            # The jokers are alike and come last, so JOKER stands for the first one left.
            bit = JOKER if card >= JOKER else _bit_in_stock(state, card, lane)
            place = count_bits(state.stock[bit // CARDS_A_ROW, lane] & bit_of(bit) - 1)
            for row in range(bit // CARDS_A_ROW):
                place += count_bits(state.stock[row, lane])
        state.place[lane] = min(place, signed(state.stock_size[lane]) - 1)


@compiled
def aim_draws(state: State) -> None:
    """Choose the place of each lane's next card."""
    fewer_bits = pick(is_numbered(state), 2, signed(_has_two_decks(state)))
    each_lane(_choose_place, state.width, state, word(state.cards_dealt), PLACE_BITS - fewer_bits)
    if state.scripted:
        _follow_script(state)


@inlined
def _halve(cards: int, place: int, card: int, size: int) -> tuple[int, int, int]:
    """Go on with the lower `size` bits of `cards`, or with those above them if `place` lies there."""
    lower = count_bits(cards & (1 << size) - 1)
    above = place >= lower
    return (
        pick(above, bits(cards >> size), cards),
        pick(above, byte(place - lower), place),
        pick(above, byte(card + size), card),
    )


@inlined
def _remove(row: int, state: State, chosen: int, bit: int, lane: int) -> None:
    state.stock[row, lane] ^= pick(chosen == byte(row), bit, 0)


@inlined
def _draw_from_bits(state: State, wanted: bool, lane: int) -> int:
    cards, place, beyond, chosen = state.stock[0, lane], state.place[lane], state.place[lane], byte(0)
    for row in range(1, len(state.stock_rows)):
        beyond = byte(beyond - count_bits(state.stock[row - 1, lane]))
        cards = pick(beyond >= 0, state.stock[row, lane], cards)
        place = byte(min(bits(place), bits(beyond)))  # Below zero, `beyond` wraps to a large number.
        chosen = byte(chosen + byte(beyond >= 0))
    cards, place, card = _halve(cards, place, byte(chosen * CARDS_A_ROW), 4)
    cards, place, card = _halve(cards, place, card, 2)
    cards, place, card = _halve(cards, place, card, 1)
    each(_remove, indices(state.stock_rows), state, chosen, pick(wanted, bit_of(card), 0), lane)
    return pick((len(state.stock_rows) > DECK_ROWS) & (card >= SECOND_DECK), byte(card - SECOND_DECK), card)


@inlined
def _is_passed(rank: int, state: State, place: int, taken: int, lane: int) -> bool:
    """Whether the place lies beyond this rank. If not, its count loses the card."""
    count = state.stock[rank, lane]
    state.stock[rank, lane] = bits(count - pick(place < count, taken, 0))
    return place >= count


@inlined
def _next_card(state: State, wanted: bool, lane: int) -> int:
    state.stock_size[lane] = bits(state.stock_size[lane] - wanted)
    if is_numbered(state):
        place, taken = bits(state.place[lane]), byte(wanted)
        return byte(NUMBERED + total(each(_is_passed, indices(state.stock_rows), state, place, taken, lane)))
    return _draw_from_bits(state, wanted, lane)


@inlined
def draw_card(state: State, wanted: bool, lane: int) -> int:
    """The card at the lane's place, which leaves the stock if it is `wanted`."""
    state.draws[lane] = bits(state.draws[lane] + wanted)
    return _next_card(state, wanted, lane)


@inlined
def _deal_to(state: State, seat: int, slot: int, lane: int) -> None:
    state.hand[seat, slot, lane] = _next_card(state, True, lane)


@inlined
def _start_pile(state: State, lane: int) -> None:
    state.top[lane] = _next_card(state, True, lane)


@compiled
def deal_cards(state: State) -> None:
    """Deal the hands a card at a time from seat 0, then start the pile."""
    for slot in range(len(state.slots)):
        for seat in range(state.players):
            aim_draws(state)
            each_lane(_deal_to, state.width, state, seat, slot)
            state.cards_dealt += 1
    aim_draws(state)
    each_lane(_start_pile, state.width, state)
    state.cards_dealt += 1


@compiled
def reshuffle(state: State) -> bool:
    """Where the mover wants a card from an empty stock, make a new one of the pile but for its top card.

    Returns whether any lane did.
    """
    found = False
    for lane in range(state.width if state.turn > state.deck_size - state.cards_dealt else 0):
        if state.stock_size[lane] == 0 and state.phase[lane] == DRAW and state.move[lane] == STOCK:
            found, state.stock_size[lane] = True, state.deck_size
            for row in range(len(state.stock_rows)):
                state.stock[row, lane] = state.full_stock[row]
            _take_out(state, state.top[lane], lane)
            for seat in range(state.players):
                for slot in range(len(state.slots)):
                    if state.hand[seat, slot, lane] != EMPTY:
                        _take_out(state, state.hand[seat, slot, lane], lane)
    return found
