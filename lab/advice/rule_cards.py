"""Boils a knock map down to a rule card, and measures what the card gives up."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from lab.advice.maps import KnockMap, band_edge, knock_map, measures_of
from lab.tournaments.round_robin import tournament
from sim.card_settings import FORMAT, STAGES, shipped_cards
from sim.errors import InputError
from sim.golf.rule_card import stage_of
from sim.rules import Rules, load_rules

SHIFTS = range(-12, 13)
SHORTLIST = 6
TAKES = range(1, 9)
MAP_EFFORT = 2
TUNING_ROUNDS = 40_000
CONFIRMING_ROUNDS = 400_000


@dataclass(frozen=True)
class RuleCard:
    """The `arguments` of the strategy `card`, and the edge of `expert` over it in two-player rounds."""

    rules: Rules
    arguments: tuple[int, ...]
    gives_up: float
    ci: tuple[float, float]
    rounds: int
    seed: int

    @property
    def strategy(self) -> str:
        return _spec(self.arguments)


def shipped_card(preset: str) -> RuleCard:
    stored = shipped_cards()[preset]
    pairs: dict[str, Any] = {name: tuple(stored[name]) for name in ("arguments", "ci")}
    return RuleCard(load_rules(preset), **stored | pairs)


def store_card(card: RuleCard, path: Path) -> None:
    """Put a preset's card in a file of cards, keeping the others."""
    if card.rules.changes():
        raise InputError("A file of rule cards holds presets only. Leave out the house rules, or --store.")
    try:
        cards = json.loads(path.read_text(encoding="utf-8"))["cards"] if path.exists() else {}
        cards[card.rules.preset] = {name: value for name, value in asdict(card).items() if name != "rules"}
        lines = ",\n".join(f"{json.dumps(preset)}: {json.dumps(cards[preset])}" for preset in sorted(cards))
        path.write_text(f'{{"format": {FORMAT}, "cards": {{\n{lines}\n}}}}\n', encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is not a file of rule cards, so it was left as it is.") from None


def derive_card(
    rules: Rules, seed: int, *, scale: float = 1, progress: Callable[[float], None] | None = None
) -> RuleCard:
    """The bars come from the knock map against `expert`, and trials choose among the best fits.

    Trials also choose the rule for taking. The map, the trials and the final measurement each have their own
    deals. `scale` multiplies their sizes.
    """
    found = knock_map(rules, effort=max(1, round(MAP_EFFORT * scale)), seed=seed, progress=progress)
    fits = [(by, *fit) for by in measures_of(rules) for fit in fit_bars(found, by)[:SHORTLIST]]

    def with_take(fit: tuple[str, list[int], int], take: int) -> tuple[int, ...]:
        by, bars, shift = fit
        return *bars, shift, take, *([] if rules.game == "scat" else [int(by == "lead")])

    def against_expert(arguments: tuple[int, ...], rounds: int, offset: int) -> pd.Series:
        count, deals = max(2, int(rounds * scale)), (seed + offset) % 2**64
        return tournament(rules, ["expert", _spec(arguments)], rounds=count, seed=deals).pairs.iloc[0]

    def loss(arguments: tuple[int, ...]) -> float:
        return float(against_expert(arguments, TUNING_ROUNDS, 1)["edge"])

    take = min(TAKES, key=lambda take: loss(with_take(fits[0], take)))
    best = min((with_take(fit, take) for fit in fits), key=loss)
    final = against_expert(best, CONFIRMING_ROUNDS, 2)
    edge, low, high = (round(float(final[name]), 4) for name in ("edge", "low", "high"))
    return RuleCard(rules, best, edge, (low, high), int(final["rounds"]), seed)


def fit_bars(found: KnockMap, by: str) -> list[tuple[list[int], int]]:
    """For each shift by step of the clue, each stage's break-even bar. Those that gain most come first."""
    tally, six_cards = found.tally, found.rules.game == "golf6"
    stages = tally["turn"].map({turn: stage_of(turn, six_cards) for turn in tally["turn"].unique().tolist()})
    steps = tally["clue"] - six_cards
    rising = found.higher_is_better(by)
    low, high = (0, 31) if found.rules.game == "scat" else (-60, 150)

    def fit(shift: int) -> tuple[float, list[int], int]:
        gained, bars = 0.0, dict[int, int]()
        for stage, part in tally.groupby(stages):
            measure = (part[by] - shift * steps[part.index]).clip(low, high)
            gains = part["gain"].groupby(measure).sum().sort_index(ascending=not rising)
            edge, most = band_edge(gains.to_numpy())
            bars[int(str(stage))] = int(gains.index[edge]) if most > 0 else high if rising else low
            gained += max(float(most), 0)
        # A stage at which the choice never came up borrows the bar of the nearest that did.
        return (
            gained,
            [bars[min(bars, key=lambda seen: abs(seen - stage))] for stage in range(len(STAGES))],
            shift,
        )

    fits = [fit(shift) for shift in sorted(SHIFTS, key=abs)]
    return [found[1:] for found in sorted(fits, key=lambda found: -found[0])]


def _spec(arguments: tuple[int, ...]) -> str:
    return "card:" + ",".join(map(str, arguments))
