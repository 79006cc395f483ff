"""A model of a person playing Scat at a kitchen table."""

from sim.core.moves import DRAWN, KNOCK, NOBODY, STOCK, TAKE
from sim.games.decisions import built_in
from sim.games.dice import (
    APPETITE,
    FIRMNESS,
    NERVE,
    PACE,
    SLIPS,
    SURE_MARGIN,
    WATCH,
    any_of,
    dares,
    drift,
    roll,
    slips_up,
)
from sim.games.scat.scoring import BEST_SCORE, card_points, collected_suit, points_in
from sim.games.scat.view import ScatView
from sim.games.turns_and_rivals import least_rival, own_turns
from sim.jit.arithmetic import product, zipped
from sim.jit.marks import inlined
from sim.jit.values import byte, each, least, most, pick, position, short

EVEN_CHANCE = 27  # the score on which it knocks half the time on its first turn; half a point less each turn
MOST_DRIFT = 12  # in half points
USUAL_TAKES, MOST_TAKES = 1, 3  # from the pile: what worries it not at all, and what worries it most
ABOVE_AN_ACE = 12
POINT = 32  # of its score, when it weighs a discard


@inlined
def _margin(view: ScatView, nerve: int, pace: int, watch: int) -> int:
    """By how many half points its hand is better than the one on which it would knock half the time."""
    turns, takes = own_turns(view), min(least_rival(view.rival_takes, view.players), byte(MOST_TAKES))
    habits = short(drift(pace, turns, MOST_DRIFT) + product(watch, short(USUAL_TAKES - takes)))
    return short(2 * short(view.score + nerve - EVEN_CHANCE) + turns + habits)


@inlined
def _wants_top(view: ScatView, appetite: int) -> bool:
    """On a last turn, or for 31, any gain will do."""
    gain, points = byte(view.score_with_top - view.score), card_points(view.top)
    is_enough = (appetite >= 0) | (gain > byte(-appetite)) | (view.score_with_top == BEST_SCORE)
    is_high = (points >= byte(ABOVE_AN_ACE - appetite)) & (points > least(each(card_points, view.hand)))
    fancies = (appetite > 0) & is_high & (gain >= 0) & (view.knocker == NOBODY) & (not view.half_point)
    return (view.top_helps & (is_enough | (view.knocker != NOBODY))) | fancies


@built_in(nerve=NERVE, slips=SLIPS, pace=PACE, firmness=FIRMNESS, appetite=APPETITE, watch=WATCH)
def casual(
    view: ScatView, nerve: int, slips: int, pace: int, firmness: int, appetite: int, watch: int
) -> int:
    """A model of a person: likelier to knock on a better score and a later turn, as if it held `nerve` points
    more. It draws or discards at random `slips` times in 100.
    """
    dice = roll(view.random)
    margin = pick(view.score_with_top == BEST_SCORE, -SURE_MARGIN, _margin(view, nerve, pace, watch))
    draw = pick(slips_up(dice, slips), any_of(dice, 2), pick(_wants_top(view, appetite), TAKE, STOCK))
    return pick(view.can_knock & dares(dice, margin, firmness), KNOCK, draw)


casual.rare_moves = True
casual.people = {
    "scat": {
        "nerve": (-5, -3, -2, -2, -1, -1, 0, 0, 1, 2, 3, 4, 6, 9),
        "slips": (1, 1, 1, 1, 2, 2, 2, 4, 4, 8, 16),
        "pace": (-8, -7, -6, -5, -4, -3, -2, -1, -1, -1, 0),
        "firmness": (0, 1, 3, 5, 7),
        "appetite": (-4, -2, 0, 0, 0, 0, 1, 2),
        "watch": (0, 0, 2, 4),
    }
}


@inlined
def _worth_of_throwing(choice: tuple[int, int], wanted: int, watch: int) -> int:
    card, score = choice
    fed = product(short(2 * watch), short(points_in(card, wanted)))
    return pick(score < 0, short(-POINT * BEST_SCORE), short(POINT * score - fed - card_points(card)))


@casual.discard
def _discard(
    view: ScatView, nerve: int, slips: int, pace: int, firmness: int, appetite: int, watch: int
) -> int:
    dice, choices = roll(view.random), byte(DRAWN + (view.scores_after[DRAWN] >= 0))
    throws = zipped((*view.hand, view.drawn), view.scores_after)
    worths = each(_worth_of_throwing, throws, collected_suit(view.rival_cards[0]), watch)
    is_wary = (watch > 0) & (view.knocker == NOBODY) & (most(view.scores_after) < BEST_SCORE - 1)
    meant = pick(is_wary, position(worths, most(worths)), view.best_discard)
    return pick(slips_up(dice, slips), any_of(dice, choices), meant)
