"""Plays Scat and Golf: cards, rules, records and the engine."""

from typing import TYPE_CHECKING

from sim.lazy import importer as _importer

if TYPE_CHECKING:
    from sim.errors import IllegalMove as IllegalMove
    from sim.errors import InputError as InputError
    from sim.golf.scoring import SECRET as SECRET
    from sim.golf.scoring import UNKNOWN as UNKNOWN
    from sim.golf.view import GolfView as GolfView
    from sim.match import Match as Match
    from sim.moves import DRAWN as DRAWN
    from sim.moves import KNOCK as KNOCK
    from sim.moves import NO_CARD as NO_CARD
    from sim.moves import NOBODY as NOBODY
    from sim.moves import STOCK as STOCK
    from sim.moves import TAKE as TAKE
    from sim.moves import TOSS as TOSS
    from sim.own.cards import card_points as card_points
    from sim.own.cards import rank_of as rank_of
    from sim.own.cards import suit_of as suit_of
    from sim.own.strategies import plays as plays
    from sim.own.strategies import plays_blocks as plays_blocks
    from sim.own.views import features as features
    from sim.roster import find_strategy as find_strategy
    from sim.round import Round as Round
    from sim.round import score as score
    from sim.rules import load_rules as load_rules
    from sim.scat.view import ScatView as ScatView
    from sim.strategy import Parameter as Parameter

_HOMES = {
    "IllegalMove": "sim.errors",
    "InputError": "sim.errors",
    "load_rules": "sim.rules",
    "Match": "sim.match",
    "Round": "sim.round",
    "score": "sim.round",
    "DRAWN": "sim.moves",
    "KNOCK": "sim.moves",
    "NO_CARD": "sim.moves",
    "NOBODY": "sim.moves",
    "STOCK": "sim.moves",
    "TAKE": "sim.moves",
    "TOSS": "sim.moves",
    "SECRET": "sim.golf.scoring",
    "UNKNOWN": "sim.golf.scoring",
    "GolfView": "sim.golf.view",
    "ScatView": "sim.scat.view",
    "Parameter": "sim.strategy",
    "plays": "sim.own.strategies",
    "plays_blocks": "sim.own.strategies",
    "card_points": "sim.own.cards",
    "rank_of": "sim.own.cards",
    "suit_of": "sim.own.cards",
    "features": "sim.own.views",
    "find_strategy": "sim.roster",
}

__all__ = sorted(_HOMES)

if not TYPE_CHECKING:  # Hidden from type checkers, which would otherwise accept any name.
    __getattr__ = _importer(__name__, _HOMES)

    def __dir__() -> list[str]:
        return __all__
