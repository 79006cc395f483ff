"""What the rule cards are worth on fresh deals, and how far each agrees with a fresh map.

    uv run python -m tests.benchmarks.rule_cards [presets] [house] [rivals] [--game GAME] [--beside FILE]

`--beside` names a file of cards, such as an earlier release's, to play against the same strangers.
"""

import argparse
import time

import numpy as np

import lab
from lab.rule_cards.files import stored_cards
from lab.rule_cards.finding import card_rivals, fresh_card
from lab.rule_cards.trials import Matches
from lab.training.tables import some_table
from sim.rules import PRESETS
from sim.strategies.cards.card import Card

SEED = 20261226
GAMES = ("scat", "golf4", "golf6", "golf8", "golf9", "golf12")
SURVEY_TURNS, FINAL_TURNS, FINALISTS = 150_000, 2_000_000, 3
BEYOND_CHANCE = 2  # margins of a square; among 400 squares, luck gives one such in about five maps
RIVALS = [
    *([name] for name in ("hasty", "patient", "casual", "casual:4,10", "threshold:28")),
    ["hasty", "patient", "stranger", "stranger"],
]


def tables(parts):
    if "presets" in parts:
        yield from ((rules, players, ["stranger"]) for rules in PRESETS.values() for players in (2, 3, 4, 6))
    for game in GAMES if "house" in parts else ():
        random = np.random.default_rng([SEED, GAMES.index(game)])
        drawn = (some_table(PRESETS[game], random) for _ in range(100))
        yield from [(rules, players, ["stranger"]) for rules, players, *_ in drawn if rules.changes()][:5]
    if "rivals" in parts:
        yield from ((PRESETS["scat"], len(rivals) + 1, rivals) for rivals in RIVALS)


def shown(estimate, sign=""):
    return f"{100 * estimate.value:{sign}.1f} ± {50 * (estimate.high - estimate.low):.1f}"


def extreme(rules, share):
    """The limit for which `share(limit, turns)` is highest, and that share on other deals."""
    left = range(max(rules.min_knock, 10), 32) if rules.game == "scat" else [-60, *range(-4, 40, 3), 150]
    for turns, kept in ((SURVEY_TURNS, FINALISTS), (4 * SURVEY_TURNS, 1)):
        left = sorted(left, key=lambda limit, turns=turns: share(limit, turns)[0])[-kept:]
    return f"{shown(share(left[0], FINAL_TURNS)[1])} ({left[0]})"


def measure(rules, players, against, earlier):
    started, rivals = time.process_time(), card_rivals(rules, players, against)
    shipped = against == ["stranger"] and not rules.changes()
    card = lab.rule_card(rules, players) if shipped else fresh_card(rules, players, against=rivals, seed=0)
    seconds, matches = time.process_time() - started, Matches(rules, rivals, card.card, 2 * FINAL_TURNS, SEED)
    own = matches.play(card.card)
    if against == ["stranger"]:
        others = [
            one.card
            for one in earlier
            if (one.rule_set, one.players, one.against) == (rules, players, "casual")
        ]
    else:
        others = [lab.rule_card(rules, players).card]

    def against_threshold(limit, turns):
        table = card_rivals(rules, players, f"threshold:{limit}")
        share = Matches(rules, table, card.card, turns, SEED + turns).play(card.card).estimate
        return -share.value, share

    def as_threshold(limit, turns):
        case = {"score": f"{limit}+"} if rules.game == "scat" else {"count": f"{limit} or less"}
        fixed = Card(rules.game).with_cases("knock", [case])
        share = Matches(rules, rivals, fixed, turns, SEED + turns).play(fixed).estimate
        return share.value, share

    found = lab.card_map(card, seed=SEED)
    contrary = found.against_the_card()
    firm = contrary["value"].abs() > BEYOND_CHANCE * (contrary["high"] - contrary["value"])
    row = [
        *(str(rules), str(players), rivals.label, shown(own.estimate)),
        " ".join(shown(own.lead_over(matches.play(other)), "+") for other in others),
        *(extreme(rules, as_threshold), extreme(rules, against_threshold)),
        f"{len(contrary)} ({firm.sum()}) of {len(found.all_cells())}",
        "" if shipped else f"{seconds:.0f}",
    ]
    print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["presets", "house", "rivals"])
    parser.add_argument("--game", action="append")
    parser.add_argument("--beside", type=stored_cards, default=[])
    given = parser.parse_args()
    print(
        "| Rules | Players | Against | The card | Over the card for strangers, or the earlier one "
        "| Best threshold | The card at its worst threshold | Squares against it (beyond chance) "
        "| Seconds of CPU to fit |"
    )
    for rules, players, against in tables(given.parts):
        if rules.game in (given.game or GAMES):
            measure(rules, players, against, given.beside)
