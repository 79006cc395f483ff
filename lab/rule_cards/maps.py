"""The knock map that explains a card's table of scores."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from lab.advice.maps import KnockMap, knock_map
from lab.rule_cards.card import RuleCard
from sim.strategies.roster import StrategySpec as Rival

CONDITION = "where no other rule of the card says to wait"


def card_map(
    card: RuleCard, against: Rival | None = None, *, plays_on: Rival | None = None, **more: Any
) -> KnockMap:
    """A `knock_map` of the positions that the card leaves to its table, with its knocks outlined.

    By default the card plays on, and the rivals are the mix that it was fitted against. Against any one of
    those alone, another table of scores may do better.
    """
    mix = defaultdict[Rival, float](float, {card.against: 1})
    for limit, weight in card.thresholds:
        mix[f"threshold:{limit}"] += weight
    found = knock_map(
        card.rule_set,
        against or mix,
        players=card.players,
        plays_on=plays_on or card.strategy,
        outline=card.strategy,
        among=card.on_any_score,
        **more,
    )
    return replace(found, condition=CONDITION)
