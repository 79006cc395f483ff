"""The built-in strategies in a card player's words. Users' strategies keep the names that they were given."""

import re
from contextlib import suppress

from sim.core.errors import InputError
from sim.games.registry import game_of
from sim.rules import Rules
from sim.strategies.roster import find_strategy
from sim.strategies.strategy import Strategy

# By code name: the name, and how it plays. {verb} is the game's word for ending a round.
_KINDS = {
    "random": ("Random moves", "Makes any legal move, all with the same chance."),
    "threshold": ("One fixed number", "Will {verb} as soon as its hand is as good as one fixed number."),
    "rising": ("A moving number", "Asks more of its hand with every turn before it will {verb}."),
    "lookahead": ("Good player", "Counts the cards, watches its rivals, and weighs each draw."),
    "card": ("Rule card", "Does exactly what a rule card says, like the one under When to knock."),
    "casual": ("Casual player", "A model of a person: goes by feel, and now and then makes a slip."),
    "expert": ("Expert player", "Learned by playing itself. Reads its rivals, and plays to win the match."),
}
_PARAMETERS = {
    "limit": "{Verb} on",
    "start": "At first, {verb} on",
    "step": "Half points stricter a turn",
    "margin": "Extra caution",
    "promise": "Faith in the next draw",
    "patience": "Extra patience",
    "nerve": "Extra boldness",
    "slips": "Slips in 100 moves",
}
_LABEL = re.compile(r"(?P<spec>(?P<name>[a-z]+)(?::[-\d,]+)?)(?:#(?P<copy>\d+))?")


def kind_name(name: str) -> str:
    """A strategy's name before any numbers are chosen for it, with the code name second."""
    return f"{_KINDS[name][0]} ({name})" if name in _KINDS else name


def plain_name(rules: Rules, label: str) -> str:
    """Such as "Knock on 25" for `threshold:25`."""
    parts = _LABEL.fullmatch(label)
    if not parts or parts["name"] not in _KINDS:
        return label
    name = _KINDS[parts["name"]][0]
    if parts["name"] in ("threshold", "rising"):
        with suppress(InputError):  # A stored run may hold a user's function of that name.
            name = _number_rule(rules, *find_strategy(rules, parts["spec"]).arguments)
    return f"{name}, no. {parts['copy']}" if parts["copy"] else name


def _number_rule(rules: Rules, number: int, step: int = 0) -> str:
    game = game_of(rules)
    rule = f"{game.end_verb.capitalize()} on {rules.allowed_bar(number)}".replace("-", "−")
    if step:
        return f"{rule}, then {'higher' if game.high_scores_win == (step > 0) else 'lower'}"
    if game.high_scores_win:
        return f"Never {game.end_verb}" if number >= rules.score_range[1] else rule
    return f"{rule} or less"


def full_name(rules: Rules, label: str) -> str:
    """The plain name, and then the code name: "Knock on 25 (threshold:25)"."""
    name = plain_name(rules, label)
    return label if name == label else f"{name} ({label})"


def description(rules: Rules, name: str, strategy: Strategy) -> str:
    if name in _KINDS:
        return _KINDS[name][1].format(verb=game_of(rules).end_verb)
    return strategy.description.replace("`", "")


def parameter_name(rules: Rules, name: str, parameter: str) -> str:
    verb = game_of(rules).end_verb
    words = _PARAMETERS.get(parameter) if name in _KINDS else None
    return (words or parameter.replace("_", " ").capitalize()).format(verb=verb, Verb=verb.capitalize())
