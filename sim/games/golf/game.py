"""Four-card and Six-card Golf, put together."""

from dataclasses import replace

from sim.core.moves import DRAW, FLIP, PLACE
from sim.games.game import Game
from sim.games.golf import features, six_card_features, step, view
from sim.games.golf.finer_features import finer_features
from sim.games.golf.rules import FourCardRules, SixCardRules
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


def _is_known(state: GolfState, seat: int, slot: int) -> bool:
    return state.known[seat, slot, 0] != UNKNOWN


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
    events={DRAW: ("stock", "take", "knock"), PLACE: (*("swap",) * 4, None, None, "toss")},
    strategies=(
        simple.random,
        simple.threshold,
        rising.rising,
        lookahead.lookahead,
        casual.casual,
    ),
    defaults={PLACE: defaults.swap, FLIP: defaults.flip},
    card_language=rule_card.FACE_DOWN_LANGUAGE,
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
    events={
        DRAW: ("stock", "take", None, "flip"),
        PLACE: (*("swap",) * 6, "toss"),
        FLIP: (*("flip",) * 6, "pass"),
    },
    features={"usual": six_card_features.features, "every_rank": six_card_features.every_rank_features},
    card_language=rule_card.FACE_UP_LANGUAGE,
    face_up=True,
    end_verb="go out",
    end_gerund="going out",
    end_past="went out",
    end_measure="score",
    usual_entrants=("threshold:5", "card", "lookahead", "expert"),
)
