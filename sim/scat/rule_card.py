"""The printed Scat rule card, as a strategy."""

from sim.arithmetic import quotient
from sim.card_settings import STAGES, card_arguments
from sim.engine.values import byte, each, inlined, item, most, pick, short
from sim.moves import KNOCK, NO_CARD, STOCK, TAKE
from sim.scat.view import ScatView
from sim.strategy import Parameter, strategy


@inlined
def _picked_up(cards: tuple[int, ...]) -> int:
    """How many cards from the pile a rival holds, counting no further than two."""
    return byte(byte(cards[0] != NO_CARD) + byte(cards[1] != NO_CARD))


@strategy(
    "scat",
    name="card",
    **dict.fromkeys(STAGES, Parameter(24, 0, 31)),
    shift=Parameter(0, -12, 12),
    take=Parameter(1, 1, 11),
)
def card(
    view: ScatView, first: int, second: int, third: int, fourth: int, later: int, shift: int, take: int
) -> int:
    """Follows the rule card: a score to knock on for each turn, moved by `shift` for each card that a rival
    has picked up. Takes the top discard if it gains `take` or more, or raises the score to that bar.
    """
    bars = (short(first), short(second), short(third), short(fourth), short(later))
    stage = min(quotient(view.turn - 1, view.players), short(len(bars) - 1))
    bar = short(item(bars, stage) + shift * most(each(_picked_up, view.rival_cards)))
    reaches_bar = view.top_helps & (view.score_with_top >= bar)
    takes = (byte(view.score_with_top - view.score) >= take) | reaches_bar
    return pick(view.can_knock & (view.score >= bar), KNOCK, pick(takes, TAKE, STOCK))


card.tuned = card_arguments("scat")
