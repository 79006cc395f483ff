"""A model of a person playing Scat at a kitchen table."""

from sim.core.moves import DRAWN, KNOCK, STOCK, TAKE
from sim.games.decisions import built_in
from sim.games.dice import NERVE, SLIPS, SURE_MARGIN, any_of, dares, roll, slips_up
from sim.games.scat.scoring import BEST_SCORE
from sim.games.scat.view import ScatView
from sim.games.turns_and_rivals import own_turns
from sim.jit.values import byte, pick, short

EVEN_CHANCE = 27  # the score on which it knocks half the time on its first turn; half a point less each turn


@built_in(nerve=NERVE, slips=SLIPS)
def casual(view: ScatView, nerve: int, slips: int) -> int:
    """A model of a person: likelier to knock on a better score and a later turn, as if it held `nerve` points
    more. It draws or discards at random `slips` times in 100.
    """
    dice = roll(view.random)
    margin = short(2 * short(view.score + nerve - EVEN_CHANCE) + own_turns(view))
    knocks = view.can_knock & dares(dice, pick(view.score_with_top == BEST_SCORE, -SURE_MARGIN, margin))
    draw = pick(slips_up(dice, slips), any_of(dice, 2), pick(view.top_helps, TAKE, STOCK))
    return pick(knocks, KNOCK, draw)


casual.rare_moves = True


@casual.discard
def _discard(view: ScatView, nerve: int, slips: int) -> int:
    dice, choices = roll(view.random), byte(DRAWN + (view.scores_after[DRAWN] >= 0))
    return pick(slips_up(dice, slips), any_of(dice, choices), view.best_discard)
