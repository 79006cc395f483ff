"""Keeps a strategy that was written for four or six cards from being misread on a larger layout.

There the number of TOSS is a slot, columns may hold three cards, and ranks may stand for other cards.
"""

from types import FunctionType

from sim.core.errors import InputError
from sim.core.moves import DRAW, TOSS
from sim.games.rules import Rules
from sim.strategies.strategy import Strategy
from sim.strategies.users.snapshot import Snapshot, parts_of
from sim.strategies.users.views import features

KNOWS_LAYOUTS = {"toss", "rows", "columns"}
BY_SLOT_OR_RANK = {"layout", "points", "changes", "best_slot", "top", "drawn", "unseen", "rank_points"}
BY_SLOT_OR_RANK |= {"rival_layouts", "rival_points", "rival_given_up", "getattr", "_asdict"}


def check_layout(strategy: Strategy, rules: Rules, *, is_named: bool) -> None:
    """Refuse the game unless the strategy `is_named` for it, reads its layout, or cannot depend on that."""
    if rules.move_count <= TOSS + 1:
        return
    code = Snapshot.of(list(map(parts_of, strategy.functions.values())))
    if _uses_the_small_toss(code):
        raise InputError(
            f"{strategy.name} uses TOSS or PASS, which is {TOSS}, but in {rules.game_title} that number is a "
            "slot. Return view.toss for both, which is right in every game."
        )
    if not (is_named or code.names & KNOWS_LAYOUTS or _only_draws_by_totals(strategy, code)):
        raise InputError(
            f"{strategy.name} may have been written for four or six cards, and {rules.game_title} numbers "
            "its slots, ranks and moves differently. If it is meant for this game too, name the game in its "
            f'decorator, as in @plays("{rules.game}") or a list of games, and toss or pass with view.toss.'
        )


def _uses_the_small_toss(code: Snapshot) -> bool:
    """A file may have its own constant of that name."""
    scopes = [function.__globals__ for function in code.functions]
    for name in code.names & {"TOSS", "PASS"}:
        if TOSS in ([scope[name] for scope in scopes if name in scope] or [TOSS]):
            return True
    return False


def _only_draws_by_totals(strategy: Strategy, code: Snapshot) -> bool:
    only_draws = strategy.functions.keys() == {DRAW} and isinstance(strategy.functions[DRAW], FunctionType)
    # What a model or a search makes of the view cannot be read from its code.
    opaque = strategy.in_blocks or strategy.needs_history or not code.portable
    by_slot = features in code.library_functions or code.names & BY_SLOT_OR_RANK
    return only_draws and not opaque and not by_slot
