"""`lab.rule_card`: the card for a table, which is shipped, was kept from last time, or is fitted now."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import sim
from lab.rule_cards.card import RIVALS, RuleCard
from lab.rule_cards.game_cards import fitting_of
from sim.core.errors import InputError
from sim.core.files import OWN_FILE, write_file
from sim.core.paths import cache_folder, data_folder
from sim.games.shipped_cards import USUAL_RIVAL, shipped_card
from sim.play.position import check_seed
from sim.rules import Rules, RulesSpec, load_rules
from sim.strategies.roster import StrategySpec, built_in, find_strategy
from sim.strategies.strategy import Player

__all__ = ["RIVALS", "fresh_card", "ready_card", "rule_card"]

Progress = Callable[[float], object]
Table = tuple[Rules, int, Player, int]
PILOT_SETS = 64


def rule_card(
    rules: RulesSpec,
    players: int = 2,
    *,
    against: StrategySpec = USUAL_RIVAL,
    seed: int = 0,
    progress: Progress | None = None,
) -> RuleCard:
    """The card for a table whose other seats play as `against`: `casual`, `good`, `expert` or any strategy.

    One that is not shipped is fitted, which takes some seconds, and kept in the cache. `progress` is told the
    fraction done.
    """
    table = _table(rules, players, against, seed)
    return _ready(*table) or _fitted(*table, progress)


def ready_card(
    rules: RulesSpec, players: int = 2, against: StrategySpec = USUAL_RIVAL, seed: int = 0
) -> RuleCard | None:
    """What `rule_card` gives, if that needs no fit."""
    return _ready(*_table(rules, players, against, seed))


def fresh_card(
    rules: RulesSpec, players: int, *, against: StrategySpec, seed: int, progress: Progress | None = None
) -> RuleCard:
    """Fitted now, whatever is shipped or kept."""
    return _fitted(*_table(rules, players, against, seed), progress)


def _table(rules: RulesSpec, players: int, against: StrategySpec, seed: int) -> Table:
    rules = load_rules(rules)
    players = rules.check_players(players)
    fitting_of(rules, players)  # which refuses a game that has no cards
    rival = RIVALS.get(against.strip().lower(), against) if isinstance(against, str) else against
    return rules, players, find_strategy(rules, rival, players), check_seed(seed)


def _ready(rules: Rules, players: int, rival: Player, seed: int) -> RuleCard | None:
    shipped = _is_built_in(rival) and not rules.changes() and shipped_card(rules.preset, players, rival.label)
    if shipped and shipped["seed"] == seed:
        return RuleCard.from_stored(shipped)
    path = _kept(rules, players, rival, seed)
    with suppress(OSError, EOFError, ValueError, zlib.error):  # gzip's checksum tells of any damage
        return RuleCard.from_stored(json.loads(gzip.decompress(path.read_bytes())))
    return None


def _fitted(rules: Rules, players: int, rival: Player, seed: int, progress: Progress | None) -> RuleCard:
    from lab.rule_cards.fitting import fit_card  # This takes longer to import than a ready card to show.

    stored = fit_card(rules, players, rival, seed, progress or (lambda done: None))
    path = _kept(rules, players, rival, seed)
    with suppress(OSError, InputError):  # with no room or no permission, the next run fits it again
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(path, gzip.compress(json.dumps(stored).encode()), OWN_FILE)
    return RuleCard.from_stored(stored)


def _is_built_in(rival: Player) -> bool:
    """The expert has a hash too, that of its policy."""
    if rival.label == "expert":
        return rival.strategy.draw is built_in(rival.game.name)["expert"].draw
    return rival.source_hash is None


def _kept(rules: Rules, players: int, rival: Player, seed: int) -> Path:
    """Named by all that decides a card: the table, the code that plays and fits, and the policies."""
    here = Path(__file__).parent
    sources = [
        *Path(sim.__file__).parent.rglob("*.py"),
        *here.rglob("*.py"),
        *(data_folder() / "policies").rglob("*.npz"),
    ]
    table = [rules.to_json(), players, rival.label, rival.arguments, rival.source_hash, seed]
    if not _is_built_in(rival):  # Its code may read a model, which its hash does not cover.
        from sim.play.schedule import Schedule

        table.append(
            Schedule(rules, [rival] * players, players, 0).play(0, PILOT_SETS).seat_products.tolist()
        )
    digest = hashlib.sha256(json.dumps(table).encode())
    for source in sorted(sources):
        digest.update(source.read_bytes())
    return cache_folder() / "cards" / f"{digest.hexdigest()[:32]}.json.gz"
