"""Scat, put together."""

from sim.core.moves import DRAW, PLACE
from sim.games.game import Game
from sim.games.scat import state, step, view
from sim.games.scat.features import features
from sim.games.scat.finer_features import finer_features
from sim.games.scat.rules import ScatRules
from sim.games.scat.strategies import casual, defaults, lookahead, rising, rule_card, simple
from sim.games.scat.table_features import table_features

SCAT = Game(
    rules=ScatRules,
    family="scat",
    state=state.ScatState,
    deal=step.deal,
    advance=step.advance,
    showdown=step.showdown,
    moment=state.moment,
    is_legal=step.is_legal,
    see=view.see,
    history_fields=("unseen", "rival_cards", "rival_takes", "rival_spurned"),
    events={DRAW: ("stock", "take", "knock"), PLACE: ("discard",) * 4},
    strategies=(
        simple.random,
        simple.threshold,
        rising.rising,
        lookahead.lookahead,
        casual.casual,
    ),
    defaults={PLACE: defaults.discard},
    card_language=rule_card.LANGUAGE,
    features={"usual": features},
    finer_features=finer_features,
    table_features=table_features,
    standing_name="lives",
    cost_name="lives_lost",
    score_step=0.5,
    high_scores_win=True,
    also_called=" (31)",
    usual_entrants=("threshold:21", "threshold:25", "card", "lookahead", "expert"),
    penalty_option="failed_knock_lives",
)
