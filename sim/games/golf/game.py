"""Four-card and Six-card Golf, put together."""

from collections.abc import Sequence
from dataclasses import replace

from sim.core.moves import DRAW, FLIP, PASS, PLACE, TOSS
from sim.games.game import Game
from sim.games.golf import features, six_card_features, step, view
from sim.games.golf.finer_features import finer_features
from sim.games.golf.rules import FourCardRules, GolfRules, SixCardRules
from sim.games.golf.scoring import UNKNOWN
from sim.games.golf.state import (
    FourCardState,
    FullFourCardState,
    FullSixCardState,
    GolfState,
    SixCardState,
    moment,
)
from sim.games.golf.strategies import casual, defaults, lookahead, rising, rule_card, simple
from sim.games.golf.table_features import table_features, unusual_rules


def _move_words(rules: GolfRules, decision: int, move: int, cards: Sequence[int], stock_size: int) -> str:
    if decision == DRAW:
        return ("stock", "take", "knock", "flip")[move]
    if decision == FLIP:
        return "pass" if move == PASS else f"flip {move + 1}"
    return "toss" if move == TOSS else f"swap {move + 1}"


def _is_known(state: GolfState, seat: int, slot: int) -> bool:
    return state.known[seat, slot, 0] != UNKNOWN


def _is_picked_up(state: GolfState, seat: int, slot: int) -> bool:
    return bool(state.picked_up[seat, 0] >> slot & 1)


FOUR_CARD_GOLF = Game(
    rules=FourCardRules,
    family="golf",
    state=FourCardState,
    full_state=FullFourCardState,
    deal=step.deal,
    advance=step.advance,
    showdown=step.showdown,
    moment=moment,
    is_legal=step.is_legal,
    see=view.see,
    history_fields=(
        "unseen",
        "rival_layouts",
        "rival_points",
        "rival_given_up",
        "rival_unknown",
        "rival_estimates",
    ),
    is_known=_is_known,
    is_shown=_is_picked_up,
    look_again=step.look_again,
    decisions={DRAW: "draw", PLACE: "swap"},
    move_words=_move_words,
    verbs={"stock": "", "take": "", "knock": "", "toss": "", "swap": "slot"},
    strategies=(
        simple.random,
        simple.threshold,
        rising.rising,
        lookahead.lookahead,
        rule_card.card,
        casual.casual,
    ),
    defaults={PLACE: defaults.swap, FLIP: defaults.flip},
    features={"usual": features.features, "every_rank": features.every_rank_features},
    finer_features=finer_features,
    table_features=table_features,
    unusual_rules=unusual_rules,
    hand_rows=2,
    end_measure="estimate",
    usual_entrants=("threshold", "card", "lookahead", "expert"),
    penalty_option="failed_knock_points",
)
SIX_CARD_GOLF = replace(
    FOUR_CARD_GOLF,
    rules=SixCardRules,
    state=SixCardState,
    full_state=FullSixCardState,
    is_shown=_is_known,
    decisions={DRAW: "draw", PLACE: "swap", FLIP: "flip"},
    verbs={"stock": "", "take": "", "toss": "", "swap": "slot", "flip": "slot", "pass": ""},
    features={"usual": six_card_features.features, "every_rank": six_card_features.every_rank_features},
    face_up=True,
    end_verb="go out",
    end_gerund="going out",
    end_past="went out",
    end_measure="score",
    usual_entrants=("threshold:5", "card", "lookahead", "expert"),
)
