"""Turns of phrase that the cards of all games share."""

from collections.abc import Sequence

from sim.core.cards import with_symbol


def any_of(phrases: Sequence[str]) -> str:
    return " or ".join(phrases) if len(phrases) < 3 else f"{', '.join(phrases[:-1])}, or {phrases[-1]}"


def the_card(name: str | None) -> str:
    return "the joker" if name == "JK" else f"the {with_symbol(str(name))}"


def figure(number: int) -> str:
    return str(number).replace("-", "−")
