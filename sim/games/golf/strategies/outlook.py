"""How `lookahead` reads a Golf table: where it stands, and what ending the round would cost.

Costs are in eighths of a point, and lower is better. Weights called shares are in sixteenths.
"""

from typing import NamedTuple

from sim.core.moves import NOBODY
from sim.games.golf.scoring import BLANK, SECRET, PairRules, completing_rank, mates_total, slot_points
from sim.games.golf.strategies.match_end import match_end
from sim.games.golf.strategies.simple import on_last_card
from sim.games.golf.strategies.weights import Weights
from sim.games.golf.view import RIVALS, GolfView, unseen_count
from sim.games.turns_and_rivals import least_rival, own_turns
from sim.jit.arithmetic import clamp, quotient, sixteenths, zipped
from sim.jit.marks import inlined
from sim.jit.values import byte, each, indices, item, most, pick, short, total

POINT = 8
FAR = 8000  # beyond any cost
FAIR_CARD = 5  # only the points above this are likely to be shed later
ORDINARY_GAIN = 4  # a discard is a gift only if it saves the next player more
# A card that a rival keeps in secret is taken to fall by this share of the mean card in each of these turns.
SECRET_SHARE, SECRET_TURNS = 2, 6
# The horizon is how long the round may last: the fewest unknown cards that any rival has, up to this many
# or half the layout.
HORIZON = 3
LONGEST_LEAD = 20 * POINT
LARGEST_STAKE = 40  # in points, so that its cost stays within 16 bits


class Outlook(NamedTuple):
    """What all the choices of one turn share."""

    pairing: PairRules
    last_card: bool
    """Whether turning up one more card goes out."""
    ending: int
    lead_share: int
    reveal: int
    new_column: int
    closing_share: int
    reopening: int
    two_share: int
    toss: int
    """With the flip that may follow."""
    passes: bool
    flip_turn: int
    take: int
    shed_share: int
    gift_share: int
    wanted: tuple[tuple[int, int], ...]
    """By the next player's slot, the rank that would match its column and the points that this would save."""
    worst: int
    """The next player's highest card."""


@inlined
def _product(pair: tuple[int, int]) -> int:
    return short(pair[0] * pair[1])


@inlined
def _is_secret(rank: int) -> bool:
    return rank == SECRET


@inlined
def _likely(rival: tuple[int, tuple[int, ...], int, int], players: int, unseen: int, secret: int) -> int:
    """A rival's likely score, given what an unseen and a secret card cost beyond the view's guess."""
    number, layout, estimate, unknown = rival
    likely = short(POINT * estimate + unseen * unknown + secret * total(each(_is_secret, layout)))
    return pick(number + 1 < players, likely, 0)


@inlined
def _want(slot: int, layout: tuple[int, ...], points: tuple[int, ...], pairs: bool) -> tuple[int, int]:
    rank = completing_rank(slot, layout)
    unmatched = pairs & (rank >= 0) & (rank != item(layout, slot))
    return pick(unmatched, rank, BLANK), byte(item(points, slot) + mates_total(slot, points))


@inlined
def _leads(view: GolfView, unseen: int, turns: int) -> tuple[int, int, int]:
    """Over the rivals' mean likely score, over the lowest, and over the highest."""
    mean = max(short(unseen + POINT * view.guess), short(0))
    secret = short(unseen - sixteenths(mean, short(SECRET_SHARE * min(turns, short(SECRET_TURNS)))))
    rivals = zipped(RIVALS, view.rival_layouts, view.rival_estimates, view.rival_unknown)
    likely = each(_likely, rivals, view.players, unseen, secret)
    own = short(POINT * view.estimate + unseen * view.unknown)
    lowest = least_rival(likely, view.players)
    return (
        short(quotient(total(likely), short(view.players - 1)) - own),
        short(lowest - own),
        short(most(likely) - own),
    )


@inlined
def read_table(view: GolfView, margin: int, patience: int, weights: tuple[Weights, Weights]) -> Outlook:
    play, end = weights
    unseen_points = short(POINT * total(each(_product, zipped(view.unseen, view.rank_points))))
    unseen = short(quotient(unseen_points, unseen_count(view)) - POINT * view.guess)
    turns = own_turns(view)
    lead, least_lead, most_lead = _leads(view, unseen, turns)
    horizon = min(
        short(least_rival(view.rival_unknown, view.players)), short(max(HORIZON, len(view.layout) // 2))
    )

    failing = clamp(
        short(end.failing_share - sixteenths(short(least_lead >> 3), short(end.failing_by_lead))), 0, 16
    )
    doubled = sixteenths(
        short(POINT * clamp(view.estimate, short(0), short(LARGEST_STAKE))), short(end.double_share)
    )
    gap = sixteenths(clamp(most_lead, short(0), short(POINT * LARGEST_STAKE)), short(end.worst_share))
    worst = pick(view.players > 2, short(gap + end.worst_by_player * (view.players - 2)), 0)
    stake = short(pick(view.failed_knock_doubles, doubled, 0) + pick(view.failed_knock_worst, worst, 0))
    ending = short(
        end.ending
        + POINT * margin
        + end.ending_by_turn * turns
        + end.ending_by_horizon * horizon
        + end.ending_by_player * min(view.players - 2, 2)
        + sixteenths(short(POINT * view.failed_knock_points + stake), failing)
        - sixteenths(lead, short(end.lead_share))
        - end.match_end * match_end(view)
    )
    goes_on = view.knocker == NOBODY
    last_card = on_last_card(view)
    midway, may_pair = goes_on & (not last_card), goes_on & view.column_pairs
    delay = short(patience - sixteenths(clamp(lead, -LONGEST_LEAD, LONGEST_LEAD), short(play.hurry_share)))
    reveal = short(
        delay + play.reveal + play.reveal_by_horizon * horizon + play.reveal_by_unknown * view.unknown
    )
    flip = pick(midway, short(delay + play.flip + play.flip_by_unknown * view.unknown), 0)
    flip = pick(last_card, short(ending + play.flip_out), flip)
    passes = view.flip_optional & (flip > short(play.passing))
    pairing = PairRules(
        view.column_pairs,
        view.row_pairs,
        view.negative_pairs_kept,
        view.four_alike,
        view.diagonal_pairs,
        view.pair_once,
        view.column_bonus,
    )
    layout, points = view.rival_layouts[0], view.rival_points[0]
    return Outlook(
        pairing=pairing,
        last_card=last_card,
        ending=ending,
        lead_share=short(end.lead_share),
        reveal=short(pick(midway, reveal, 0) - unseen),
        new_column=pick(may_pair, short(play.new_column), 0),
        closing_share=pick(may_pair, short(play.closing_share), 0),
        reopening=pick(may_pair, short(play.reopening), 0),
        two_share=pick(may_pair, short(play.two_share + play.two_by_horizon * horizon), 0),
        toss=pick(view.flip_after_toss, pick(passes, short(play.passing), flip), 0),
        passes=passes,
        flip_turn=short(flip + pick(last_card, short(play.flip_turn_out), short(play.flip_turn))),
        take=pick(goes_on, short(play.take), 0),
        shed_share=pick(goes_on, short(play.shed_share + play.shed_by_horizon * horizon), 0),
        gift_share=pick(view.knocker != 0, quotient(short(play.gift_share), short(view.players - 1)), 0),
        wanted=each(_want, indices(layout), layout, points, view.column_pairs),
        worst=most(each(slot_points, indices(layout), layout, points, pairing)),
    )
