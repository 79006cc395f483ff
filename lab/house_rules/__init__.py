"""House rules in a player's words, from the questions and answers that each option declares."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, get_args

from sim.core.cards import RANK_NAMES
from sim.games.options import Group, Option
from sim.rules import PRESETS, Rules

_RANKS = "twos threes fours fives sixes sevens eights nines tens jacks queens kings aces jokers"
RANK_WORDS = dict(zip(RANK_NAMES, _RANKS.split(), strict=True))


def questions(rules: Rules) -> dict[str, Option]:
    """The options that matter under these rules, in the order to ask about them."""
    by_group = sorted(rules.options.values(), key=lambda option: get_args(Group).index(option.group))
    return {option.name: option for option in by_group if option.applies(rules)}


def ruled_out(usual: Rules, answers: Mapping[str, Any]) -> list[str]:
    """The options whose answers clash with the rest, and whose questions the rest have done away with."""
    rules = replace(usual, **answers)
    unasked = [name for name in rules.options if name not in questions(rules)] if rules.clash() else []
    return [name for name in unasked if not replace(rules, **{name: rules.options[name].default}).clash()]


def ranks_in_deck(rules: Rules) -> list[str]:
    return [rank for rank in RANK_NAMES if rank != "JK" or rules.jokers]


def clauses(rules: Rules, unlike: Rules | None = None) -> list[str]:
    """Each rule that an option decides; or only those that differ in `unlike`, other rules of that game."""
    found = []
    for name, option in questions(rules).items():
        now: Any = rules.spelled(name)
        other = unlike.spelled(name) if unlike else {}
        if option.kind == "points":
            ranks = [rank for rank in ranks_in_deck(rules) if now[rank] != other.get(rank)]
            found += [f"{RANK_WORDS[rank]} {option.answers[now[rank]].rule}" for rank in ranks]
        elif now != other:
            found.append(option.answers[now].rule)
    return found


def house_clauses(rules: Rules) -> list[str]:
    return clauses(rules, unlike=PRESETS[rules.preset])


def in_words(rules: Rules) -> str:
    """The rules in force, as sentences: the game, what sets its variant apart, and any house rules."""
    house = house_clauses(rules)
    variant = [clause for clause in clauses(rules, unlike=PRESETS[rules.game]) if clause not in house]
    if not house and not variant:
        return f"{rules.title}, by the usual rules."
    game = f"{rules.title}: {'; '.join(variant)}." if variant else f"{rules.title}."
    return game + f" House rule{'s' * (len(house) > 1)}: {'; '.join(house)}." * bool(house)


def table_in_words(rules: Rules, players: int) -> str:
    """For a title, such as "Scat, 4 players (a knock needs at least 25 points)"."""
    house = "; ".join(house_clauses(rules))
    return f"{rules.title}, {players} players" + f" ({house})" * bool(house)
