"""The When to knock tab: the rule card for the table in force and its reasons, or a card of one's own."""

from dataclasses import replace

import streamlit as st

from lab.dashboard import address
from lab.dashboard.command_line import command_line, show_command
from lab.dashboard.guard import guard, plain
from lab.dashboard.settings import OWN_CARD, Settings
from lab.dashboard.when_to_knock import knock_map, own_card, threshold_curve
from lab.dashboard.when_to_knock.card_display import card_for, offer_card_files, show_card
from lab.rule_cards.card import RuleCard

_VIEWS = {"lab": "The lab's card", "own": "Try your own rule"}


def render(settings: Settings) -> None:
    # A link that holds a card opens on it.
    usual = "own" if OWN_CARD in address.parameters() else "lab"
    view = replace(address.one_of("show", list(_VIEWS), usual), spell_default=True)
    st.segmented_control(
        "Which card",
        list(_VIEWS),
        format_func=_VIEWS.__getitem__,
        required=True,
        label_visibility="collapsed",
        **view.widget(),
    )
    with st.container():
        if (card := card_for(settings, "card")) is None:
            return
    with st.container():
        if view.read() == "own":
            own_card.render(settings, card)
        else:
            _show_labs_card(settings, card)
    with st.container(), guard("the threshold curve"):
        threshold_curve.render(settings, card)


def _show_labs_card(settings: Settings, card: RuleCard) -> None:
    st.markdown(f"#### {plain(card.headline)}", anchors=False)
    st.markdown(plain(card.worth))
    left, right = st.columns([5, 6], gap="large")
    with left, st.container(border=True, key="rule-card"):
        show_card("The card for your table", card)
        with st.container(horizontal=True, vertical_alignment="center", key="card-files"):
            offer_card_files(card, card.worth, "rule-card")
            show_command(
                command_line("card", replace(settings, seed=card.seed), [], against=settings.against)
            )
    with right, guard("the knock map"):
        knock_map.render(settings, card)
