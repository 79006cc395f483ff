"""The built-in strategies in a card player's words. Users' strategies keep the names that they were given."""

import re
from collections.abc import Iterable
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
        points = f"{abs(step) // 2 or ''}{'½' * (step % 2)}"
        return f"{rule}, then {points} {'higher' if game.high_scores_win == (step > 0) else 'lower'} a turn"
    if game.high_scores_win:
        return f"Never {game.end_verb}" if number >= rules.score_range[1] else rule
    return f"{rule} or less"


def full_name(rules: Rules, label: str) -> str:
    """The plain name, and then the code name: "Knock on 25 (threshold:25)"."""
    name = plain_name(rules, label)
    return label if name == label else f"{name} ({label})"


def name_parts(name: str) -> tuple[str, ...]:
    """The plain name and the code name in "Knock on 25 (threshold:25)", or else the name alone."""
    both = re.fullmatch(r"(.+) \((\S+)\)", name)
    return both.groups() if both else (name,)


def shortened(full_names: Iterable[str]) -> dict[str, str]:
    """Each name without its code name, unless only that tells it from another of them."""
    short = {name: name_parts(name)[0] for name in full_names}
    return {name: plain if [*short.values()].count(plain) == 1 else name for name, plain in short.items()}


def plain_names(rules: Rules, labels: Iterable[str]) -> dict[str, str]:
    """A name for each label, as plain as it can be with no two alike."""
    full = {label: full_name(rules, label) for label in labels}
    short = shortened(full.values())
    return {label: short[name] for label, name in full.items()}


def description(rules: Rules, name: str, strategy: Strategy) -> str:
    if name in _KINDS:
        return _KINDS[name][1].format(verb=game_of(rules).end_verb)
    return strategy.description.replace("`", "")


def parameter_name(rules: Rules, name: str, parameter: str) -> str:
    verb = game_of(rules).end_verb
    words = _PARAMETERS.get(parameter) if name in _KINDS else None
    return (words or parameter.replace("_", " ").capitalize()).format(verb=verb, Verb=verb.capitalize())
