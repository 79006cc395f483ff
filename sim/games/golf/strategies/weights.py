"""The weights of `lookahead` for each layout. Costs are in eighths of a point, and shares in sixteenths."""

from typing import NamedTuple

from sim.games.golf.layouts import Layout, by_slots
from sim.games.golf.view import GolfView
from sim.jit.marks import inlined
from sim.jit.values import pick


class Weights(NamedTuple):
    """`python -m tools.fit_lookahead` fits them."""

    ending: int
    """The cost of knocking or going out with no lead, on the first turn."""
    ending_by_turn: int
    ending_by_horizon: int
    ending_by_player: int
    """The further cost for each player beyond two, up to a table of four."""
    lead_share: int
    """Of a lead, what ending the round keeps that playing on would lose."""
    reveal: int
    """The cost of using up an unknown slot."""
    new_column: int
    """The further cost if its column partner is unknown too."""
    closing_share: int
    """Of a known partner's points, the further cost if the two do not pair."""
    reopening: int
    """The cost of spending a card on a known slot whose partner is unknown."""
    hurry_share: int
    """Of a lead, what comes off the cost of turning a card up."""
    shed_share: int
    """Of a card's points above FAIR_CARD, what later turns will shed."""
    take: int
    """The cost of taking the discard."""
    gift_share: int = 0
    """Of a gift to the next player, what counts against it at a table of two."""
    reveal_by_horizon: int = 0
    reveal_by_unknown: int = 0
    shed_by_horizon: int = 0
    flip: int = -19
    """The cost of turning a card up after a toss."""
    flip_by_unknown: int = -4
    flip_out: int = -10
    """Its cost beyond that of `ending`, where it is the last card."""
    flip_turn: int = 4
    """Its further cost as a whole turn; the next is for the last card."""
    flip_turn_out: int = 10
    passing: int = 3
    """The cost of declining it."""
    double_share: int = 8
    """Of its own score, what it stakes on ending the round where failing doubles that."""
    worst_share: int = 9
    """Of the gap to the highest rival, what it stakes where failing gives it their score."""
    worst_by_player: int = 21
    """What each player beyond two adds to that gap."""
    failing_share: int = 10
    """Of knocks with no lead, those that fail. The next is how many fewer do for each 16 points of lead."""
    failing_by_lead: int = 16
    match_end: int = 80
    """What it is worth to end the round where that wins a match at its target, and not where it loses."""
    two_share: int = 0
    """Of a card's points, what it is worth to have two of it in a column of three."""
    two_by_horizon: int = 0


FOUR_CARDS = Weights(
    ending=21,
    ending_by_turn=-2,
    ending_by_horizon=0,
    ending_by_player=2,
    lead_share=6,
    reveal=-24,
    new_column=-6,
    closing_share=0,
    reopening=0,
    hurry_share=-2,
    shed_share=13,
    take=2,
    double_share=80,
    worst_share=29,
    worst_by_player=35,
)
SIX_CARDS = Weights(
    ending=-7,
    ending_by_turn=-7,
    ending_by_horizon=21,
    ending_by_player=-6,
    lead_share=2,
    reveal=1,
    new_column=-13,
    closing_share=5,
    reopening=8,
    hurry_share=1,
    shed_share=-1,
    take=0,
    gift_share=14,
    reveal_by_horizon=-6,
    shed_by_horizon=5,
    flip_turn=8,
    flip_turn_out=14,
)
SIX_WITH_FLIPS = Weights(
    ending=76,
    ending_by_turn=-3,
    ending_by_horizon=-6,
    ending_by_player=-8,
    lead_share=7,
    reveal=6,
    new_column=-7,
    closing_share=4,
    reopening=8,
    hurry_share=0,
    shed_share=8,
    take=2,
    gift_share=14,
    reveal_by_horizon=-3,
    reveal_by_unknown=-1,
    shed_by_horizon=1,
)
EIGHT_CARDS = SIX_WITH_FLIPS._replace(
    ending=87, ending_by_player=-4, reveal=11, new_column=-9, shed_share=9, gift_share=12, flip_out=-14
)
NINE_CARDS = SIX_WITH_FLIPS._replace(
    ending=104,
    ending_by_horizon=3,
    ending_by_player=-3,
    reveal=14,
    closing_share=8,
    reopening=3,
    take=-2,
    gift_share=22,
    two_share=8,
)
TWELVE_CARDS = Weights(
    ending=172,
    ending_by_turn=-3,
    ending_by_horizon=-2,
    ending_by_player=-20,
    lead_share=8,
    reveal=8,
    new_column=-3,
    closing_share=2,
    reopening=-19,
    hurry_share=1,
    shed_share=6,
    take=-11,
    gift_share=8,
    reveal_by_horizon=-4,
    reveal_by_unknown=-1,
    shed_by_horizon=1,
    flip=-12,
    flip_out=2,
    double_share=5,
    failing_by_lead=9,
    two_share=8,
)


def _fitted(layout: Layout) -> tuple[Weights, Weights]:
    """Without flips after a toss or a last turn, and with them. A further layout borrows the nearest."""
    fitted = {
        4: (FOUR_CARDS, FOUR_CARDS),
        6: (SIX_CARDS, SIX_WITH_FLIPS),
        8: (EIGHT_CARDS, EIGHT_CARDS),
        9: (NINE_CARDS, NINE_CARDS),
        12: (TWELVE_CARDS, TWELVE_CARDS),
    }
    return fitted[min(fitted, key=lambda slots: abs(slots - layout.slots))]


_BY_SLOTS = by_slots(_fitted)


@inlined
def weights_for(view: GolfView) -> tuple[Weights, Weights]:
    """For playing on, and for ending the round."""
    plain, with_flips = _BY_SLOTS[len(view.layout)]
    return pick(view.flip_after_toss, with_flips, plain), pick(view.last_turn, with_flips, plain)
