"""Which card comes next. It depends only on the seed, the deal's number and how many cards went before.

The stock is a set, held as one bit a card. A draw takes the card at a random place in it, so nothing is
shuffled ahead and cards that are never drawn cost nothing.
"""

from sim.cards import JOKER
from sim.engine.lanes import each_lane
from sim.engine.table import STOCK_ROWS, Table
from sim.engine.values import bits, byte, compiled, count_bits, each, inlined, pick, single, wide, word
from sim.moves import DRAW, NO_CARD, STOCK

# Stored runs and matches hold this number. A change to the cards that a seed gives needs a new one.
DEALING_VERSION = 1

ROWS = tuple(range(STOCK_ROWS))
CARDS_A_ROW = 8
PLACE_BITS = 26  # times a stock of up to 56, this still fits 32 bits
COIN_BITS = 24  # what a 32-bit float holds exactly
FIRST_COIN = 1 << 20  # cards count from 0, so coin flips never meet their numbers


@inlined
def _scramble(value: int) -> int:
    """The finaliser of SplitMix64."""
    value = wide((value ^ value >> wide(30)) * wide(0xBF58476D1CE4E5B9))
    value = wide((value ^ value >> wide(27)) * wide(0x94D049BB133111EB))
    return value ^ value >> wide(31)


@inlined
def _random_word(table: Table, counter: int, lane: int) -> int:
    """Number `counter` of the lane's deal. Only its high bits are well mixed."""
    value = word(table.key_low[lane] ^ word(counter * 0x9E3779B9))
    value = word(word(value ^ value >> 16) * 0x21F0AAAD)
    value = word(word((value ^ value >> 15) + table.key_high[lane]) * 0x735A2D97)
    return word(word(value ^ value >> 15) * 0x846CA68B)


@inlined
def coin_counter(table: Table) -> int:
    """A number that no other decision of this deal has, in any of its replays."""
    moment = ((table.turn * 16 + table.seat) * 4 + table.decision) * 4 + table.flips_left
    return int((table.rotation + 1) * FIRST_COIN + moment)


@inlined
def coin(table: Table, counter: int, lane: int) -> float:
    """A strategy's random number, from 0 up to 1."""
    return single(word(_random_word(table, counter, lane) >> 32 - COIN_BITS)) * single(0.5**COIN_BITS)


@inlined
def _set_key(table: Table, seed: int, lane: int) -> None:
    stream = _scramble(wide(seed + table.round_number[lane]))
    key = _scramble(wide(stream + table.deal[lane] * wide(0x9E3779B97F4A7C15)))
    table.key_low[lane] = word(key)
    table.key_high[lane] = word(key >> wide(32))


@compiled
def set_keys(table: Table) -> None:
    """Give each lane the key of its deal."""
    each_lane(_set_key, table.count, table, _scramble(wide(table.seed + wide(1))))


@inlined
def _full_row(row: int, deck_size: int) -> int:
    return bits((1 << min(deck_size - row * CARDS_A_ROW, CARDS_A_ROW)) - 1)


@inlined
def _fill_row(row: int, table: Table, deck_size: int, lane: int) -> None:
    table.stock[row, lane] = _full_row(row, deck_size)


@inlined
def fill_stock(table: Table, deck_size: int, lane: int) -> None:
    """Put the whole deck in the stock."""
    each(_fill_row, ROWS, table, deck_size, lane)
    table.stock_size[lane] = deck_size


@inlined
def bit_of(card: int) -> int:
    """The card's bit within its row of a set."""
    return bits(1 << (card & CARDS_A_ROW - 1))


@inlined
def _choose_place(table: Table, lane: int) -> None:
    fraction = word(_random_word(table, table.dealt[lane], lane) >> 32 - PLACE_BITS)
    table.place[lane] = word(fraction * word(bits(table.stock_size[lane]))) >> PLACE_BITS


@compiled
def _follow_script(table: Table) -> None:
    """Where a lane's script names the next card and the stock holds it, aim the draw at that card."""
    for lane in range(table.width):
        if table.dealt[lane] >= table.scripted:
            continue
        card = table.script[table.origin[lane], table.dealt[lane]]
        if card == NO_CARD:
            continue
        # The jokers are alike and come last, so JOKER stands for the first one left.
        place = count_bits(table.stock[card // CARDS_A_ROW, lane] & bit_of(min(card, JOKER)) - 1)
        for row in range(card // CARDS_A_ROW):
            place += count_bits(table.stock[row, lane])
        table.place[lane] = min(place, table.stock_size[lane] - 1)


@compiled
def aim_draws(table: Table) -> None:
    """Choose the place of each lane's next card."""
    each_lane(_choose_place, table.width, table)
    if table.scripted:
        _follow_script(table)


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
def _remove(row: int, table: Table, first_of_row: int, bit: int, lane: int) -> None:
    table.stock[row, lane] ^= pick(first_of_row == byte(row * CARDS_A_ROW), bit, 0)


@inlined
def draw_card(table: Table, wanted: bool, lane: int) -> int:
    """The card at the lane's place, which leaves the stock if it is `wanted`."""
    aim = table.place[lane]
    cards, place, first_of_row, passed = table.stock[0, lane], aim, byte(0), byte(0)
    for row in range(1, STOCK_ROWS):
        passed = byte(passed + count_bits(table.stock[row - 1, lane]))
        reached = aim >= passed
        cards = pick(reached, table.stock[row, lane], cards)
        place = pick(reached, byte(aim - passed), place)
        first_of_row = pick(reached, byte(row * CARDS_A_ROW), first_of_row)
    cards, place, card = _halve(cards, place, first_of_row, 4)
    cards, place, card = _halve(cards, place, card, 2)
    cards, place, card = _halve(cards, place, card, 1)
    each(_remove, ROWS, table, first_of_row, pick(wanted, bit_of(card), 0), lane)
    table.stock_size[lane] = byte(table.stock_size[lane] - wanted)
    table.dealt[lane] = bits(table.dealt[lane] + wanted)
    return card


@inlined
def _deal_to(table: Table, seat: int, slot: int, lane: int) -> None:
    table.hand[seat, slot, lane] = draw_card(table, True, lane)


@inlined
def _start_pile(table: Table, lane: int) -> None:
    table.top[lane] = draw_card(table, True, lane)


@compiled
def deal_cards(table: Table) -> None:
    """Deal the hands a card at a time from seat 0, then start the pile."""
    for slot in range(table.hand_size):
        for seat in range(table.players):
            aim_draws(table)
            each_lane(_deal_to, table.width, table, seat, slot)
    aim_draws(table)
    each_lane(_start_pile, table.width, table)


@compiled
def reshuffle(table: Table) -> None:
    """Where the mover wants a card from an empty stock, make a new one of the pile but for its top card."""
    first_stock = table.deck_size - table.players * table.hand_size - 1
    if table.turn <= first_stock:
        return
    for lane in range(table.width):
        if table.stock_size[lane] == 0 and table.phase[lane] == DRAW and table.move[lane] == STOCK:
            fill_stock(table, table.deck_size, lane)
            table.stock[table.top[lane] // CARDS_A_ROW, lane] ^= bit_of(table.top[lane])
            for seat in range(table.players):
                for slot in range(table.hand_size):
                    card = table.hand[seat, slot, lane]
                    table.stock[card // CARDS_A_ROW, lane] ^= bit_of(card)
            table.stock_size[lane] = first_stock
