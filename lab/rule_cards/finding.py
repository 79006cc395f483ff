"""`lab.rule_card`: the card for a table, which is shipped, was kept from last time, or is fitted now."""

import gzip
import hashlib
import json
import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import lab
import sim
from lab.rule_cards.card import RuleCard
from lab.rule_cards.files import card_of_numbers, stored_cards
from lab.rule_cards.game_cards import recipe_of
from sim.core.errors import InputError, quoted
from sim.core.files import OWN_FILE, write_file
from sim.core.paths import cache_folder, data_folder
from sim.play.position import check_seed
from sim.rules import Rules, RulesSpec, load_rules
from sim.strategies.cards.card import Card
from sim.strategies.cards.files import load_card
from sim.strategies.cards.names import NUMBERS, PREFIX, card_named
from sim.strategies.cards.shipped import shipped_entry
from sim.strategies.rivals import USUAL_RIVAL, Against, Rivals, find_rivals
from sim.strategies.roster import find_strategy

Progress = Callable[[float], object]
CardSpec = Card | str | os.PathLike[str]
FITTING_SHARE = 0.9  # of the wait; the rest measures the card
THOROUGH = 4  # times the trials of the dashboard, where a tried card is to be printed


def rule_card(
    rules: RulesSpec,
    players: int = 2,
    *,
    against: Against = USUAL_RIVAL,
    card: CardSpec | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> RuleCard:
    """The card for a table whose other seats play as `against`: one strategy for them all, or one for each.

    One that is not shipped is fitted, which takes some seconds, and kept in the cache. `progress` is told the
    fraction done. With a `card`, such as a file, that one is tried at this table beside the lab's.
    """
    rules = load_rules(rules)
    own = None if card is None else read_card(rules, card_rivals(rules, players, against), card)
    fitted = ready_card(rules, players, against, seed) or fresh_card(
        rules, players, against=against, seed=seed, progress=progress
    )
    return tried_card(fitted, own) if own else fitted


def card_rivals(rules: RulesSpec, players: int, against: Against, *, compiled: bool = True) -> Rivals:
    """As `find_rivals`, where `good` stands for `lookahead`."""
    rules = load_rules(rules)
    recipe_of(rules, rules.check_players(players))  # which refuses a game that has no cards
    if isinstance(against, str | list | tuple):
        named = [against] if isinstance(against, str) else against
        against = ["lookahead" if str(one).strip().lower() == "good" else one for one in named]
    return find_rivals(rules, against, players, compiled=compiled)


def ready_card(
    rules: RulesSpec, players: int = 2, against: Against = USUAL_RIVAL, seed: int = 0
) -> RuleCard | None:
    """What `rule_card` gives, if that needs no fit."""
    rules = load_rules(rules)
    shipped = not rules.changes() and shipped_entry(rules.preset, rules.check_players(players))
    shipped = shipped and shipped["seed"] == check_seed(seed) and shipped
    if shipped and against == USUAL_RIVAL:  # Finding its members would take longer than all the rest.
        return RuleCard.from_stored(shipped)
    rivals = card_rivals(rules, players, against)
    named = {"against": rivals.to_json()}
    if (
        shipped
        and rivals.alike
        and rivals.given[0].identity == find_strategy(rules, USUAL_RIVAL, players).identity
    ):
        return RuleCard.from_stored(shipped | named, rivals)
    with suppress(OSError, EOFError, ValueError, zlib.error):  # gzip's checksum tells of any damage
        kept = gzip.decompress(_kept(rules, rivals, check_seed(seed)).read_bytes())
        return RuleCard.from_stored(json.loads(kept) | named, rivals)
    return None


def fresh_card(
    rules: RulesSpec, players: int, *, against: Against, seed: int, progress: Progress | None = None
) -> RuleCard:
    """Fitted now, whatever is shipped or kept."""
    from lab.rule_cards.fitting import fit_card  # These take longer to import than a ready card to show.
    from lab.rule_cards.worth import compile_ahead, measure_card

    rules, rivals, seed = load_rules(rules), card_rivals(rules, players, against), check_seed(seed)
    report = progress or (lambda done: None)
    compile_ahead(rules, rivals)
    card = fit_card(rules, rivals, seed, lambda done: report(FITTING_SHARE * done))
    stored, path = measure_card(rules, card, rivals, seed), _kept(rules, rivals, seed)
    report(1)
    with suppress(OSError, InputError):  # with no room or no permission, the next run fits it again
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(path, gzip.compress(json.dumps(stored).encode()), OWN_FILE)
    return RuleCard.from_stored(stored, rivals)


def tried_card(fitted: RuleCard, card: Card) -> RuleCard:
    """Its share of matches is from the deals that the lab's card and its own best change played too."""
    from lab.rule_cards.trying import try_card
    from lab.rule_cards.worth import measure_card

    tried = try_card(fitted, card, THOROUGH)
    stored = measure_card(fitted.rule_set, tried.card, fitted.rivals, fitted.seed)
    stored |= {name: getattr(tried, name) for name in ("match_share", "match_share_ci", "matches")}
    found = RuleCard.from_stored(stored, fitted.rivals)
    return replace(found, comparison=tried.comparison, best_change=tried.best_change)


def read_card(rules: Rules, rivals: Rivals, spec: CardSpec) -> Card:
    """From a card's file or name, or from the entry for this table in a file of cards."""
    players = rivals.count + 1
    if isinstance(spec, Card):
        return spec.filled(rules)
    text = os.fspath(spec).strip()
    if text.lower().endswith(".json"):
        entries = [one for one in stored_cards(text) if (one.rule_set, one.players) == (rules, players)]
        entries = [one for one in entries if len(entries) == 1 or one.against == rivals.to_json()]
        if not entries:
            raise InputError(
                f"{text} has no card for these rules and {players} players against {rivals.label}."
            )
        return entries[0].card.filled(rules)
    if not text.startswith(PREFIX):
        return load_card(text).filled(rules)
    if not NUMBERS.fullmatch(numbers := text.removeprefix(PREFIX)):
        return card_named(text).filled(rules)
    try:
        return card_of_numbers(rules, players, [int(number) for number in numbers.split(",")]).filled(rules)
    except ValueError:
        raise InputError(
            f"{quoted(text)} does not have all the numbers that `knocklab card` printed for a card."
        ) from None


@cache
def _sources() -> bytes:
    """A hash of the code that plays and fits, and of the policies."""
    own = Path(lab.__file__).parent
    paths = [*Path(sim.__file__).parent.rglob("*.py"), *(data_folder() / "policies").rglob("*.npz")]
    paths += [
        path for part in ("rule_cards/*.py", "advice/*.py", "games/*/card_*.py") for path in own.glob(part)
    ]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(paths))).digest()


def _kept(rules: Rules, rivals: Rivals, seed: int) -> Path:
    """Named by all that decides a card."""
    table = json.dumps([rules.to_json(), [seat.identity for seat in rivals.seats], seed])
    return (
        cache_folder() / "cards" / f"{hashlib.sha256(table.encode() + _sources()).hexdigest()[:32]}.json.gz"
    )
