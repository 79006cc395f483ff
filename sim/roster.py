"""Finds the strategy that a name such as `threshold:25` stands for."""

from importlib import import_module

from sim import values
from sim.errors import InputError, quoted, unknown
from sim.rules import Rules, RulesSpec, ScatRules, load_rules
from sim.strategy import Player, Strategy

# Each built-in strategy, with its module in both sim.scat and sim.golf.
_MODULES = {
    "random": "simple",
    "threshold": "simple",
    "rising": "rising",
    "lookahead": "lookahead",
}


def _built_in(rules: Rules, name: str) -> Strategy:
    family = "scat" if isinstance(rules, ScatRules) else "golf"
    found: Strategy = getattr(import_module(f"sim.{family}.{_MODULES[name]}"), name)
    return found.for_rules(rules)


def built_in(rules: RulesSpec) -> dict[str, Strategy]:
    """The built-in strategies for these rules, by name."""
    rules = load_rules(rules)
    return {name: _built_in(rules, name) for name in _MODULES}


def read_arguments(found: Strategy, text: str) -> list[int]:
    """Read `20,2` or `start=20`. Parameters left out keep their defaults."""
    parameters = {parameter.name: parameter for parameter in found.parameters}
    parts = [part.strip() for part in text.split(",")] if text.strip() else []
    if len(parts) > len(parameters):
        takes = f"takes only {', '.join(parameters)}" if parameters else "takes no parameters"
        raise InputError(f"{found.name} {takes}, but was given {quoted(text)}.")
    given: dict[str, int] = {}
    for positional, part in zip(parameters, parts, strict=False):
        name, _, value = (piece.strip() for piece in part.rpartition("="))
        name = next((known for known in parameters if known.lower() == name.lower()), name) or positional
        if name not in parameters:
            raise unknown(f"parameter of {found.name}", name, parameters)
        if name in given:
            raise InputError(f"The {name} of {found.name} is given twice in {quoted(text)}.")
        low, high = parameters[name].low, parameters[name].high
        given[name] = values.whole_number(value, f"The {name} of {found.name}", low, high)
    return [given.get(name, parameter.default) for name, parameter in parameters.items()]


def player_of(found: Strategy, rules: Rules, players: int, name: str, text: str = "") -> Player:
    """A strategy with the arguments in `text`, labelled with them if any are given."""
    arguments = read_arguments(found, text)
    label = f"{name}:{','.join(map(str, arguments))}" if text.strip() else name
    return found.player(rules, players, arguments, label)


def find_strategy(rules: RulesSpec, spec: str | Strategy | Player, players: int = 2) -> Player:
    """The player for `name` or `name:parameters`, at a table of this size."""
    rules = load_rules(rules)
    if isinstance(spec, Player):
        spec.strategy.for_rules(rules)
        return spec
    if isinstance(spec, Strategy):
        return player_of(spec.for_rules(rules), rules, players, spec.name)
    if not isinstance(spec, str):
        raise InputError(f"A strategy is a name such as 'threshold:25', not {quoted(spec)}.")
    name, _, text = spec.partition(":")
    name = name.strip().lower()
    if name not in _MODULES:
        raise unknown("strategy", name, _MODULES)
    return player_of(_built_in(rules, name), rules, players, name, text)
