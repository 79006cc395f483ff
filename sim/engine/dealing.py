"""Which card comes next. It depends only on the seed, the deal's number and how many cards went before.

The stock is a set, held as one bit a card. A draw takes the card at a random place in it, so nothing is
shuffled ahead and cards that are never drawn cost nothing.
"""

from sim.core.cards import DECK, JOKER
from sim.core.moves import DRAW, NO_CARD, STOCK
from sim.engine.state import DECK_ROWS, State
from sim.jit.lanes import each_lane
from sim.jit.marks import compiled, inlined
from sim.jit.values import bits, byte, count_bits, each, indices, pick, signed, single, wide, word

# Stored runs and matches hold this number. A change to the cards that a seed gives needs a new one.
DEALING_VERSION = 1

CARDS_A_ROW = 8
SECOND_DECK = DECK_ROWS * CARDS_A_ROW  # a card's twin has the bit this far on
PLACE_BITS = 26  # times a stock of up to 56, this still fits 32 bits; two decks take one bit less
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
def _has_two_decks(state: State) -> bool:
    """The first test is settled when a kernel is compiled, so a game with room for one deck pays nothing."""
    return (len(state.stock_rows) > DECK_ROWS) & (state.deck_size > SECOND_DECK)


@inlined
def _full_row(row: int, deck_size: int) -> int:
    second = DECK * (deck_size > SECOND_DECK)
    cards = pick(row < DECK_ROWS, deck_size - second, second) - row % DECK_ROWS * CARDS_A_ROW
    return bits((1 << min(max(cards, 0), CARDS_A_ROW)) - 1)


@inlined
def _fill_row(row: int, state: State, deck_size: int, lane: int) -> None:
    state.stock[row, lane] = _full_row(row, deck_size)


@inlined
def fill_stock(state: State, deck_size: int, lane: int) -> None:
    """Put the whole deck in the stock."""
    each(_fill_row, indices(state.stock_rows), state, deck_size, lane)
    state.stock_size[lane] = deck_size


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
def _take_out(state: State, card: int, lane: int) -> None:
    bit = _bit_in_stock(state, card, lane)
    state.stock[bit // CARDS_A_ROW, lane] ^= bit_of(bit)


def stock_of(state: State) -> list[int]:
    """The cards in the stock of a state of one lane."""
    places = range(len(state.stock_rows) * CARDS_A_ROW)
    return [bit % SECOND_DECK for bit in places if _holds(state, bit, 0)]


def restock(state: State, cards: list[int]) -> None:
    """Make these cards the stock of a state of one lane."""
    for row in range(len(state.stock_rows)):
        state.stock[row, 0] = 0
    for card in cards:
        bit = card + SECOND_DECK * _holds(state, card, 0)
        state.stock[bit // CARDS_A_ROW, 0] |= bit_of(bit)


@inlined
def _choose_place(state: State, place_bits: int, lane: int) -> None:
    fraction = word(_random_word(state, state.dealt[lane], lane) >> 32 - place_bits)
    state.place[lane] = word(fraction * word(bits(state.stock_size[lane]))) >> place_bits


@compiled
def _follow_script(state: State) -> None:
    """Where a lane's script names the next card and the stock holds it, aim the draw at that card."""
    for lane in range(state.width):
        if state.dealt[lane] >= state.scripted:
            continue
        card = state.script[state.origin[lane], state.dealt[lane]]
        if card == NO_CARD:
            continue
        # The jokers are alike and come last, so JOKER stands for the first one left.
        bit = JOKER if card >= JOKER else _bit_in_stock(state, card, lane)
        place = count_bits(state.stock[bit // CARDS_A_ROW, lane] & bit_of(bit) - 1)
        for row in range(bit // CARDS_A_ROW):
            place += count_bits(state.stock[row, lane])
        state.place[lane] = min(place, state.stock_size[lane] - 1)


@compiled
def aim_draws(state: State) -> None:
    """Choose the place of each lane's next card."""
    each_lane(_choose_place, state.width, state, PLACE_BITS - _has_two_decks(state))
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
def _remove(row: int, state: State, first_of_row: int, bit: int, lane: int) -> None:
    state.stock[row, lane] ^= pick(first_of_row == byte(row * CARDS_A_ROW), bit, 0)


@inlined
def draw_card(state: State, wanted: bool, lane: int) -> int:
    """The card at the lane's place, which leaves the stock if it is `wanted`."""
    aim = state.place[lane]
    cards, place, first_of_row, passed = state.stock[0, lane], aim, byte(0), byte(0)
    for row in range(1, len(state.stock_rows)):
        passed = byte(passed + count_bits(state.stock[row - 1, lane]))
        reached = aim >= passed
        cards = pick(reached, state.stock[row, lane], cards)
        place = pick(reached, byte(aim - passed), place)
        first_of_row = pick(reached, byte(row * CARDS_A_ROW), first_of_row)
    cards, place, card = _halve(cards, place, first_of_row, 4)
    cards, place, card = _halve(cards, place, card, 2)
    cards, place, card = _halve(cards, place, card, 1)
    each(_remove, indices(state.stock_rows), state, first_of_row, pick(wanted, bit_of(card), 0), lane)
    state.stock_size[lane] = byte(state.stock_size[lane] - wanted)
    state.dealt[lane] = bits(state.dealt[lane] + wanted)
    return pick((len(state.stock_rows) > DECK_ROWS) & (card >= SECOND_DECK), byte(card - SECOND_DECK), card)


@inlined
def _deal_to(state: State, seat: int, slot: int, lane: int) -> None:
    state.hand[seat, slot, lane] = draw_card(state, True, lane)


@inlined
def _start_pile(state: State, lane: int) -> None:
    state.top[lane] = draw_card(state, True, lane)


@compiled
def deal_cards(state: State) -> None:
    """Deal the hands a card at a time from seat 0, then start the pile."""
    for slot in range(len(state.slots)):
        for seat in range(state.players):
            aim_draws(state)
            each_lane(_deal_to, state.width, state, seat, slot)
    aim_draws(state)
    each_lane(_start_pile, state.width, state)


@compiled
def reshuffle(state: State) -> None:
    """Where the mover wants a card from an empty stock, make a new one of the pile but for its top card."""
    first_stock = state.deck_size - state.players * len(state.slots) - 1
    if state.turn <= first_stock:
        return
    for lane in range(state.width):
        if state.stock_size[lane] == 0 and state.phase[lane] == DRAW and state.move[lane] == STOCK:
            fill_stock(state, state.deck_size, lane)
            _take_out(state, state.top[lane], lane)
            for seat in range(state.players):
                for slot in range(len(state.slots)):
                    _take_out(state, state.hand[seat, slot, lane], lane)
            state.stock_size[lane] = first_stock
