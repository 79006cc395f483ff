"""The Scat strategies that remember nothing."""

from sim.core.moves import DRAWN, KNOCK
from sim.games.decisions import Parameter, built_in
from sim.games.scat.strategies.defaults import knock_or_draw
from sim.games.scat.view import ScatView
from sim.jit.values import byte, single


@built_in()
def random(view: ScatView) -> int:
    """Makes any legal move with equal chance."""
    return byte(view.random * single(byte(KNOCK + view.can_knock)))


@random.discard
def _discard_any(view: ScatView) -> int:
    return byte(view.random * single(byte(DRAWN + (view.scores_after[DRAWN] >= 0))))


@built_in(limit=Parameter(25, 0, 31))
def threshold(view: ScatView, limit: int) -> int:
    """Knocks on a score of `limit` or more. Takes the top discard if it raises the score."""
    return knock_or_draw(view, view.score >= limit)
