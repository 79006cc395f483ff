"""What a column, or a row that can match, holds and promises. All is in points, and a flag counts FLAG."""

from typing import NamedTuple

from sim.core.moves import EMPTY
from sim.games.golf.scoring import UNKNOWN
from sim.jit.arithmetic import product
from sim.jit.marks import inlined
from sim.jit.values import byte, each, least, most, pick, total

FLAG = 4
EVEN_CHANCE = 8  # of a rank with as many cards left as most have
MATCHED_KIN = 4
DEAR_FROM = (0, 4, 8)
FAIR = 5
BEYOND = 20  # any card's value


class Card(NamedTuple):
    rank: int
    """Below zero if it can match nothing."""
    value: int
    """0 unless it lies face up and counts."""
    chance: int
    """Of drawing its rank, from 0 to twice EVEN_CHANCE."""
    kin: int
    """The cards of its rank in other columns, where a matched column counts MATCHED_KIN."""


@inlined
def flag_if(test: bool) -> int:
    return pick(test, FLAG, 0)


@inlined
def _only_if(value: int, test: bool) -> int:
    return pick(test, byte(value), 0)


@inlined
def _alike(one: Card, other: Card) -> bool:
    return (one.rank >= 0) & (one.rank == other.rank)


@inlined
def _is_hidden(card: Card) -> bool:
    return card.rank == UNKNOWN


@inlined
def _above(card: Card, bar: int) -> int:
    return max(byte(card.value - bar), byte(0))


@inlined
def _all_above(bar: int, cards: tuple[Card, ...]) -> int:
    return total(each(_above, cards, bar))


@inlined
def _by_chance(points: int, card: Card) -> int:
    """These points, weighted by the chance of drawing the card's rank."""
    return byte(product(points, card.chance) >> 3)


@inlined
def _prospect(card: Card) -> int:
    return _by_chance(_above(card, 0), card)


@inlined
def _value_or(card: Card, hidden: int) -> int:
    return pick(_is_hidden(card), byte(hidden), card.value)


@inlined
def _make_up(cards: tuple[Card, ...], matched: bool) -> tuple[int, ...]:
    """Eight traits: how much of a column is face down, and how dear the rest is."""
    hidden, is_open = total(each(_is_hidden, cards)), (not matched) & (cards[0].rank != EMPTY)
    mixed = is_open & (hidden < len(cards) - 1)
    return (
        byte(FLAG * hidden),
        flag_if(hidden == len(cards)),
        flag_if(is_open & (hidden == 0)),
        _only_if(least(each(_value_or, cards, BEYOND)), mixed),
        _only_if(most(each(_value_or, cards, -BEYOND)), is_open & (hidden == 1)),
        *each(_only_if, each(_all_above, DEAR_FROM, cards), is_open),
    )


@inlined
def matching_three(first: Card, second: Card, third: Card) -> tuple[int, ...]:
    """Nine traits: how near a line of three is to matching, and what that would save."""
    cards, front, back = (first, second, third), _alike(first, second), _alike(second, third)
    ends = _alike(first, third)
    pair, singles = (front | back | ends) & (not (front & back)), not (front | back | ends)
    paired, odd = pick(back, second, first), pick(front, third, pick(ends, second, first))
    prospects = byte(total(each(_prospect, cards)) >> 1)
    return (
        flag_if(pair),
        _only_if(paired.value, pair),
        _only_if(_above(paired, FAIR), pair),
        _only_if(paired.chance >> 1, pair),
        _only_if(_prospect(paired), pair),
        _only_if(_prospect(paired), pair & _is_hidden(odd)),
        _only_if(_by_chance(odd.value, paired), pair),
        _only_if(prospects, singles),
        _only_if(prospects * total(each(_is_hidden, cards)), singles),
    )


@inlined
def column_of_three(first: Card, second: Card, third: Card) -> tuple[tuple[int, ...], tuple[int, ...]]:
    matched = _alike(first, second) & _alike(second, third)
    return _make_up((first, second, third), matched), matching_three(first, second, third)


@inlined
def _towards_bonus(card: Card) -> int:
    return _only_if(card.chance >> 1, card.kin >= MATCHED_KIN)


@inlined
def _with_single_kin(card: Card) -> int:
    return _only_if(card.chance >> 1, card.kin & (MATCHED_KIN - 1) != 0)


@inlined
def column_of_two(first: Card, second: Card) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Its second nine traits tell what matching would save, and how near that is to a bonus."""
    cards, matched = (first, second), _alike(first, second)
    half, shown = _is_hidden(first) != _is_hidden(second), pick(_is_hidden(first), second, first)
    return _make_up(cards, matched), (
        _only_if(_above(shown, FAIR), half),
        _only_if(shown.chance >> 1, half),
        _only_if(_prospect(shown), half),
        _only_if(total(each(_prospect, cards)), not matched),
        _only_if(_towards_bonus(shown), half),
        _only_if(total(each(_towards_bonus, cards)), not matched),
        _only_if(total(each(_with_single_kin, cards)), not matched),
        _only_if(first.chance >> 1, matched),
        _only_if(_with_single_kin(first), matched),
    )
