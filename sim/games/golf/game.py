"""The games of Golf, put together from their layouts."""

from dataclasses import replace

from sim.core.moves import DRAW, FLIP, PLACE, Verb
from sim.games.game import Game
from sim.games.golf import features, six_card_features, step, view, wide_features
from sim.games.golf.finer_features import finer_features
from sim.games.golf.layouts import MIDDLE_LAYOUT
from sim.games.golf.presets import GOLF_RULES
from sim.games.golf.rules import GolfRules
from sim.games.golf.scoring import UNKNOWN
from sim.games.golf.state import STATES, GolfState, moment
from sim.games.golf.strategies import casual, defaults, lookahead, rising, rule_card, simple
from sim.games.golf.table_features import table_features, unusual_rules


def _is_known(state: GolfState, seat: int, slot: int) -> bool:
    return state.known[seat, slot, 0] != UNKNOWN


def _golf(rules: type[GolfRules]) -> Game:
    """A game whose own preset needs the full state has no other, so all its tables share their kernels."""
    preset, slots = rules.of_preset(rules.game), rules.hand_size
    swaps: list[Verb | None] = ["swap" if number < slots else None for number in range(preset.move_count - 1)]
    flips: list[Verb | None] = ["flip"] * slots
    face_down = Game(
        rules=rules,
        family="golf",
        state=STATES[rules.game, preset.need_full_state],
        full_state=STATES[rules.game, True],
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
        events={DRAW: ("stock", "take", "knock"), PLACE: (*swaps, "toss")},
        strategies=(simple.random, simple.threshold, rising.rising, lookahead.lookahead, casual.casual),
        defaults={PLACE: defaults.swap, FLIP: defaults.flip},
        card_language=rule_card.language_for(preset),
        features={"usual": features.features, "every_rank": features.every_rank_features},
        finer_features=finer_features,
        table_features=table_features,
        unusual_rules=unusual_rules,
        hand_rows=rules.layout.rows,
        end_measure="estimate",
        usual_entrants=("threshold", "card", "lookahead", "expert"),
        penalty_option="failed_knock_points",
    )
    if not rules.layout.face_up:
        return face_down
    of_six_cards = {"usual": six_card_features.features, "every_rank": six_card_features.every_rank_features}
    return replace(
        face_down,
        events={DRAW: ("stock", "take", None, "flip"), PLACE: (*swaps, "toss"), FLIP: (*flips, "pass")},
        features=of_six_cards if slots == MIDDLE_LAYOUT else {"usual": wide_features.features},
        face_up=True,
        end_verb="go out",
        end_gerund="going out",
        end_past="went out",
        end_measure="score",
        usual_entrants=(
            "threshold:5" if slots == MIDDLE_LAYOUT else "threshold",
            "card",
            "lookahead",
            "expert",
        ),
    )


GOLF_GAMES = [_golf(rules) for rules in GOLF_RULES]
