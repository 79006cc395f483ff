"""Fit the shipped rule cards: python -m tools.rule_cards [--figures] [PRESET/PLAYERS ...]"""

import argparse

from lab.rule_cards.card import RuleCard
from lab.rule_cards.files import store_card
from lab.rule_cards.finding import rule_card
from lab.rule_cards.fitting import fit_card
from lab.rule_cards.worth import compile_ahead, measure_card
from sim.core.paths import data_folder
from sim.rules import PRESETS
from sim.strategies.cards.shipped import FILE_NAME
from sim.strategies.rivals import USUAL_RIVAL, find_rivals

SEED = 0
# The dashboard opens on the first with a fine map, and the others have few positions for their many turns.
SCALES = {"scat/2": 3, "golf6/4": 2, "golf6-flip/4": 2, "golf6-flip/6": 2}


def main() -> None:
    every = [f"{name}/{size}" for name, rules in PRESETS.items() for size in range(2, rules.most_players + 1)]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=every)
    parser.add_argument("--figures", action="store_true", help="keep each card, and only measure it again")
    given = parser.parse_args()
    for table in given.tables:
        preset, players = table.split("/")
        rules = PRESETS[preset]
        rivals = find_rivals(rules, USUAL_RIVAL, int(players))
        compile_ahead(rules, rivals)
        if given.figures:
            card = rule_card(rules, int(players)).card
        else:
            card = fit_card(rules, rivals, SEED, lambda done: None, SCALES.get(table, 1))
        fitted = RuleCard.from_stored(measure_card(rules, card, rivals, SEED))
        store_card(fitted, data_folder() / FILE_NAME)
        print(table, fitted.worth, flush=True)


if __name__ == "__main__":
    main()
