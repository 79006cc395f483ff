"""House rules in a player's words. Each family of games has a module with `QUESTIONS`, by option."""

from dataclasses import replace
from typing import Any

from lab.house_rules.question import Question, signed
from lab.per_game import module_for
from sim.core.cards import RANK_NAMES
from sim.core.errors import InputError
from sim.rules import PRESETS, Rules

_RANKS = "twos threes fours fives sixes sevens eights nines tens jacks queens kings aces jokers"
RANK_WORDS = dict(zip(RANK_NAMES, _RANKS.split(), strict=True))


def questions(rules: Rules) -> dict[str, Question]:
    """Those that matter under these rules, in the order to ask them, with the answers that the game has."""
    worded: dict[str, Question] = module_for("house_rules", rules, "wording of the house rules").QUESTIONS
    asked = {}
    for name, question in worded.items():
        if name in rules.options and question.applies(rules):
            answers = {
                value: answer for value, answer in question.answers.items() if _takes(rules, name, value)
            }
            asked[name] = replace(question, answers=answers)
    return asked


def _takes(rules: Rules, name: str, value: object) -> bool:
    try:
        rules.options[name].read(value, None)
    except InputError:
        return False
    return True


def ranks_in_deck(rules: Rules) -> list[str]:
    return [rank for rank in RANK_NAMES if rank != "JK" or rules.jokers]


def clauses(rules: Rules, unlike: Rules | None = None) -> list[str]:
    """Each rule that an option decides; or only those that differ in `unlike`, other rules of that game."""
    found = []
    for name, question in questions(rules).items():
        now: Any = rules.spelled(name)
        other = unlike.spelled(name) if unlike else {}
        if not question.answers:
            ranks = [rank for rank in ranks_in_deck(rules) if now[rank] != other.get(rank)]
            found += [f"{RANK_WORDS[rank]} score {signed(now[rank])}" for rank in ranks]
        elif now != other:
            found.append(question.answers[now].rule)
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
    try:
        house = "; ".join(house_clauses(rules)) if rules.changes() else ""
    except InputError:  # A new game has tournaments before its options are worded.
        return f"{rules}, {players} players"
    return f"{rules.title}, {players} players" + f" ({house})" * bool(house)
