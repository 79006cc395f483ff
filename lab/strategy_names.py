"""The built-in strategies in a card player's words. Users' strategies keep the names that they were given."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from sim.core.errors import InputError, unknown
from sim.games.registry import game_of
from sim.rules import Rules
from sim.strategies.mixes import notation
from sim.strategies.rivals import USUAL_RIVAL
from sim.strategies.roster import find_strategy, player_of
from sim.strategies.strategy import Player, Strategy

Spec = TypeVar("Spec")

# By code name: the name, and how it plays. {verb} is the game's word for ending a round.
_KINDS = {
    "stranger": (
        "Stranger",
        "Could be anyone: quick or slow to {verb}, careful or not, now and then strong.",
    ),
    "hasty": ("Hasty player", "Most likely someone who will {verb} early, on a middling hand."),
    "patient": ("Patient player", "Most likely someone who waits for a good hand before they {verb}."),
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
    "pace": "Bolder each turn",
    "firmness": "Sticks to its number",
    "appetite": "Eager for the pile",
    "watch": "Watches its rivals",
    "curiosity": "Covers unseen cards",
}
_LABEL = re.compile(r"(?P<spec>(?P<name>[a-z]+)(?::[-\w,=]+)?)")
_WRITTEN_OUT = re.compile(r"(?:(?P<name>[^\s:=#@]+)=)?(?P<spec>(?P<kind>card|mix):\S+)")
_LONGEST_NAME = 30
_COUNTS = ("a", "two", "three", "four", "five", "six", "seven", "eight")


def is_written_out(spec: str) -> bool:
    """Whether it holds a whole card or mix, perhaps with a name in front: `Ann=mix:hasty@1+expert@2`."""
    return bool(_WRITTEN_OUT.fullmatch(spec))


def named(name: str, spec: str) -> str:
    """A card or a mix with a name in front, as the dashboard keeps a visitor's own."""
    kept = "_".join(re.sub(r"[:=#@]", " ", "".join(filter(str.isprintable, name))).split())
    return f"{kept[:_LONGEST_NAME]}={spec}" if kept and is_written_out(spec) else spec


def name_and_spec(spec: str) -> tuple[str, str]:
    """Any name in front, and the rest, which any command accepts."""
    parts = _WRITTEN_OUT.fullmatch(spec)
    return ((parts["name"] or "")[:_LONGEST_NAME].replace("_", " "), parts["spec"]) if parts else ("", spec)


def name_among(offered: Mapping[str, Strategy], spec: str) -> str:
    """The offered name that `spec` starts with."""
    for name in (spec, spec.rpartition(":")[0]):
        if name in offered:
            return name
    raise unknown("strategy", spec, offered)


def find_among(offered: Mapping[str, Strategy], rules: Rules, spec: str, players: int) -> Player:
    """The player for an offered name with any parameters, or for a card or mix that is written out.

    It never opens a file, so anyone may have written the name.
    """
    name, spec = name_and_spec(spec)
    if notation.is_mix_name(spec):
        found = notation.mix_named(spec, partial(find_among, offered, rules, players=players))
    else:
        kind = name_among(offered, spec)
        found = player_of(offered[kind], rules, players, kind, spec[len(kind) + 1 :])
    return replace(found, label=named(name, found.spec)) if name else found


def filled(specs: Sequence[Spec], seats: int) -> tuple[Spec | str, ...]:
    """A single kind fills the seats. A visitor's own player is one person, who is joined by strangers."""
    filler = specs[0] if len(specs) == 1 and not is_written_out(str(specs[0])) else USUAL_RIVAL
    return (*specs, *[filler] * seats)[:seats]


def kind_name(name: str, *, plainly: bool = False) -> str:
    """A strategy's name before any numbers are chosen. Unless `plainly`, the code name comes second."""
    if parts := _WRITTEN_OUT.fullmatch(name):
        return name_and_spec(name)[0] or f"A {parts['kind']} of your own"
    if name not in _KINDS:
        return name
    return _KINDS[name][0] if plainly else f"{_KINDS[name][0]} ({name})"


def plain_name(rules: Rules, label: str) -> str:
    """Such as "Knock on 25" for `threshold:25`."""
    spec, _, copy = label.partition("#")
    parts = _LABEL.fullmatch(spec)
    if is_written_out(spec):
        name = kind_name(spec)
    elif parts and parts["name"] in _KINDS:
        name = _KINDS[parts["name"]][0]
        if parts["name"] in ("threshold", "rising"):
            with suppress(InputError):  # A stored run may hold a user's function of that name.
                name = _number_rule(rules, *find_strategy(rules, spec).arguments)
    else:
        return label
    return f"{name}, no. {copy}" if copy else name


def rivals_in_words(rules: Rules, specs: Iterable[str]) -> str:
    """Such as "a hasty player, Ann and two strangers"."""
    groups = []
    for spec, count in Counter(specs).items():
        name = plain_name(rules, spec)
        if spec in _KINDS and name.endswith(("player", "Stranger")):
            article = "an" if count == 1 and name[0] in "AEIOU" else _COUNTS[count - 1]
            groups.append(f"{article} {name.lower()}{'s' * (count > 1)}")
        else:
            name = name if name_and_spec(spec)[0] else f"“{name}”"
            groups.append(name if count == 1 else f"{_COUNTS[count - 1]} who play like {name}")
    *others, last = groups
    return f"{', '.join(others)} and {last}" if others else last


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
    if parts := _WRITTEN_OUT.fullmatch(label):  # which is too long to show, so a mark stands for it
        return f"{name} ({parts['kind']}·{zlib.crc32(parts['spec'].encode()) % 4096:03x})"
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
