"""Text boxes for cards, and a deck to fill them from by clicking."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from lab.advice.describing import FROM_STOCK, read_cards
from lab.dashboard import address
from lab.dashboard.address import Setting
from sim.core.cards import JOKER, JOKER_RANK, RANK_NAMES, SUIT_SYMBOLS, card_name
from sim.core.errors import InputError
from sim.play.story import HIDDEN
from sim.rules import Rules

_TARGET = "picker-target"
_SIGNS = {HIDDEN: "?", FROM_STOCK: "-"}
_STYLE = """<style>
[class*="st-key-suit-"] { display: grid !important; grid-template-columns: repeat(13, 1fr);
  gap: 3px !important }
[class*="st-key-suit-"] > div { width: auto !important; min-width: 0 }
[class*="st-key-suit-"] button { width: 100%; padding: 0; min-height: 2.5rem; border-radius: 5px;
  background: #fff; color: #1a1a1a }
[class*="st-key-suit-"] button p { white-space: nowrap; font-size: .85rem; font-weight: 600 }
.st-key-suit-1 button, .st-key-suit-2 button { color: #c4161c }
[class*="st-key-suit-"] button:disabled { opacity: .25 }
@media (max-width: 560px) { [class*="st-key-suit-"] { grid-template-columns: repeat(7, 1fr) } }
</style>"""


@dataclass(frozen=True)
class Box:
    """A box for `size` cards, or for any number. `blanks` are the signs that may stand in it, `?` and `-`."""

    label: str
    setting: Setting[str]
    size: int | None = None
    blanks: str = ""
    help: str | None = None

    def cards(self) -> list[int]:
        """What the box holds, or nothing if that cannot be read."""
        try:
            return read_cards(self.setting.read(), self.label, self.blanks)
        except InputError:
            return []

    def hold(self, cards: Sequence[int]) -> None:
        self.setting.write(" ".join(_SIGNS.get(card) or card_name(card) for card in cards))


def text_setting(name: str, default: str = "") -> Setting[str]:
    return Setting(name, default, str)


def typed_in(setting: Setting[Any]) -> dict[str, Any]:
    """`setting.widget()` for a text or number box.

    The browser loads those boxes late, and misses a value that was set once if the page has rerun by then.
    So the value also goes as the default, in every run in which Streamlit allows that.
    """
    key, value = f"setting-{setting.name}", setting.read()
    settled = key in st.session_state and st.session_state[key] == value
    return setting.widget() | ({"value": value} if settled else {})


def show_box(box: Box) -> None:
    st.text_input(box.label, help=box.help, max_chars=200, autocomplete="off", **typed_in(box.setting))


def show_deck(boxes: Sequence[Box], rules: Rules) -> None:
    """A click adds a card to the chosen box, or starts a full one afresh. Filling a box chooses the next."""
    labels = [box.label for box in boxes]
    if st.session_state.get(_TARGET) not in labels:
        address.hold(_TARGET, labels[0])
    st.html(_STYLE)
    place = labels.index(str(st.pills("Click cards to fill", labels, key=_TARGET, required=True)))
    box = boxes[place]
    kept = [] if len(box.cards()) == box.size else box.cards()

    def add(card: int) -> None:
        box.hold([*kept, card])
        if len(kept) + 1 == box.size and place + 1 < len(boxes):
            st.session_state[_TARGET] = labels[place + 1]

    with st.container(gap="xsmall"):
        for suit, symbol in enumerate(SUIT_SYMBOLS):
            with st.container(key=f"suit-{suit}"):
                for rank in range(JOKER_RANK):
                    card = 4 * rank + suit
                    label, used_up = RANK_NAMES[rank] + symbol, kept.count(card) >= rules.decks
                    st.button(label, key=f"pick-{card}", on_click=add, args=(card,), disabled=used_up)
    extras = {
        "Joker": (JOKER, rules.jokers > 0),
        "Unknown": (HIDDEN, "?" in box.blanks),
        "From the stock": (FROM_STOCK, "-" in box.blanks),
    }
    with st.container(horizontal=True, gap="xsmall"):
        for label, (card, offered) in extras.items():
            if offered:
                st.button(label, on_click=add, args=(card,))
        st.button("Remove last", on_click=box.hold, args=(box.cards()[:-1],), disabled=not box.cards())
        st.button("Clear", on_click=box.hold, args=([],), disabled=not box.setting.read())
