"""Who sits in the other seats, for every tab. The address holds them, so a link seats the same rivals."""

from collections.abc import Sequence

import streamlit as st

from lab.dashboard import address, roster
from lab.dashboard.address import Setting
from lab.strategy_names import filled, is_written_out, name_and_spec, named
from sim.rules import Rules
from sim.strategies.rivals import USUAL_RIVAL
from sim.strategies.strategy import Player

PARAMETER = "rivals"
# Links that were saved from release 0.1.0 give the Advisor a rival of its own, and call `lookahead` good.
_IN_OLD_LINKS = "advice_against"


def _setting(rules: Rules) -> Setting[tuple[str, ...]]:
    def parse(text: str) -> tuple[str, ...]:
        specs = ["lookahead"] if text == "good" else text.split()
        if not specs:
            raise ValueError("no rivals")
        return tuple(roster.checked(rules, spec) for spec in specs[: rules.max_players - 1])

    return Setting(PARAMETER, (USUAL_RIVAL,), parse, " ".join)


def read(rules: Rules, players: int) -> tuple[str, ...]:
    """A spec for each rival, in order of play from the visitor's left."""
    if _IN_OLD_LINKS in (held := address.parameters()):
        held[PARAMETER] = held.pop(_IN_OLD_LINKS)
    given = _setting(rules).read()
    for spec in given:
        remember(rules, spec)
    return filled(given, players - 1)


def write(rules: Rules, specs: Sequence[str]) -> None:
    address.leave_the_link()
    _setting(rules).write(as_given(specs) if not is_written_out(specs[0]) else tuple(specs))


def as_given(specs: Sequence[str]) -> tuple[str, ...]:
    """As `--against` takes them: one, if it stands for them all."""
    return tuple(specs[:1] if len(set(specs)) == 1 else specs)


def seat(rules: Rules, players: int, spec: str, place: int | None = None) -> int:
    """Give a rival the `place`, from 0 at the visitor's left, and return that.

    By default it is their namesake's, or else the first stranger's, or else the first.
    """
    specs = list(read(rules, players))
    if place is None:
        name = name_and_spec(spec)[0]
        namesakes = [at for at, each in enumerate(specs) if name and name_and_spec(each)[0] == name]
        place = [*namesakes, *(at for at, each in enumerate(specs) if each == USUAL_RIVAL), 0][0]
    specs[place] = spec
    write(rules, specs)
    return place


def leave_game(old: Rules, new: Rules) -> list[str]:
    """Unseat the rivals that mean nothing in a new game, such as a number to knock on, and return them."""
    given = _setting(old).read() if old.game != new.game else ()
    if gone := [spec for spec in given if spec not in roster.offered(new)]:
        _setting(new).write(tuple(USUAL_RIVAL if spec in gone else spec for spec in given))
    return gone


def offer(rules: Rules, name: str, player: Player) -> str:
    """Put a mix or a card, such as one learned from games, on this visitor's lists. Returns its spec."""
    spec = roster.checked(rules, named(name, player.spec))
    _own(rules)[name_and_spec(spec)[0] or spec] = spec
    return spec


def remember(rules: Rules, spec: str) -> str:
    """Keep a card or mix from the address on the lists, unless a newer one has its name."""
    if is_written_out(spec):
        _own(rules).setdefault(name_and_spec(spec)[0] or spec, spec)
    return spec


def own_players(rules: Rules) -> list[str]:
    """The cards and mixes that this visitor has brought for this game, the latest of each name."""
    return list(_own(rules).values())


def _own(rules: Rules) -> dict[str, str]:
    own: dict[str, str] = st.session_state.setdefault(f"own-players-{rules.game}", {})
    return own
