"""The parameters and the chance in `casual`'s play, which are the same in every game."""

from typing import NamedTuple

from sim.engine.dealing import COIN_BITS
from sim.games.decisions import Parameter
from sim.jit.arithmetic import clamp, product, sixteenths
from sim.jit.marks import inlined
from sim.jit.values import bits, byte, short, single, word

NERVE = Parameter(0, -10, 10)
SLIPS = Parameter(4, 0, 50)
PACE = Parameter(0, -8, 8, habit=True)
FIRMNESS = Parameter(0, 0, 7, habit=True)
APPETITE = Parameter(0, -6, 2, habit=True)
WATCH = Parameter(0, 0, 4, habit=True)
SIDES = 256
SIDES_A_PERCENT = 41  # in sixteenths
SURE_MARGIN = 16
# Of SIDES. No hand is so poor that it never ends the round, nor so good that it always does.
LEAST_DARING, MOST_DARING = 1, 248


class Dice(NamedTuple):
    """Three independent numbers below SIDES."""

    daring: int
    slip: int
    choice: int


@inlined
def roll(random: float) -> Dice:
    coin = word(random * single(1 << COIN_BITS))  # type: ignore[arg-type]  # compiled, `int` has 64 bits
    return Dice(short(bits(coin >> 16)), short(bits(coin >> 8)), short(bits(coin)))


@inlined
def drift(pace: int, turns: int, limit: int) -> int:
    """The half points by which its `pace` has made it bolder. At the limit it stops, so that rounds end."""
    return clamp(product(pace, turns), short(-limit), short(limit))


@inlined
def dares(dice: Dice, margin: int, firmness: int) -> bool:
    """The chance is a half at a margin of 0, and follows an S of two parabolas to SURE_MARGIN either side."""
    near = clamp(product(short(margin), short(firmness + 1)), short(-SURE_MARGIN), short(SURE_MARGIN))
    rise = short(product(near, short(2 * SURE_MARGIN - max(near, short(-near)))) >> 1)
    return dice.daring < clamp(short(SIDES // 2 + rise), short(LEAST_DARING), short(MOST_DARING))


@inlined
def slips_up(dice: Dice, percent: int) -> bool:
    return dice.slip < sixteenths(percent, SIDES_A_PERCENT)


@inlined
def forgets(dice: Dice, percent: int) -> bool:
    """As often as `slips_up`, but never together with it."""
    return short(SIDES - 1 - dice.slip) < sixteenths(percent, SIDES_A_PERCENT)


@inlined
def any_of(dice: Dice, count: int) -> int:
    """A number below `count`."""
    return byte(product(dice.choice, short(count)) >> 8)
