"""The When to knock tab: the rule card for the table in force, and below it the reasons."""

from dataclasses import replace

import streamlit as st

from lab.dashboard import address, jobs
from lab.dashboard.chart_display import show_table
from lab.dashboard.command_line import command_line, show_command
from lab.dashboard.guard import guard, plain
from lab.dashboard.jobs import Job
from lab.dashboard.settings import Settings
from lab.dashboard.when_to_knock import further_sweeps, knock_map, threshold_curve
from lab.rule_cards.card import RuleCard
from lab.rule_cards.finding import ready_card, rule_card

RIVALS = ("stranger", "hasty", "patient")
_ABOUT_RIVALS = "Hasty rivals end a round early, and patient ones late. A stranger could be either."


def render(settings: Settings) -> None:
    rivals = address.one_of("card_rivals", list(RIVALS))
    st.segmented_control(
        "Your rivals are",
        list(RIVALS),
        format_func=str.capitalize,
        required=True,
        help=_ABOUT_RIVALS,
        **rivals.widget(lambda: address.forget("against", "map_against")),
    )
    with st.container():
        card = _card_for(settings, rivals.read())
        if card is None:
            return
        st.markdown(f"#### {plain(card.headline)}", anchors=False)
        st.markdown(plain(card.worth))
    left, right = st.columns([5, 6], gap="large")
    with left:
        _show_card(card, settings, rivals.read())
    with right, guard("the knock map"):
        knock_map.render(settings, card)
    with st.container(), guard("the threshold curve"):
        threshold_curve.render(settings, card)
    further_sweeps.render(settings, card.against)


def _card_for(settings: Settings, rivals: str) -> RuleCard | None:
    """The page's seed plays no part, so that a table has one card wherever it is asked for."""
    rules, players = settings.rules, settings.players

    def make(job: Job[RuleCard]) -> RuleCard:
        return rule_card(rules, players, against=rivals, progress=job.report)

    doing = "Making the card for your table, which is kept for next time"
    return ready_card(rules, players, against=rivals) or jobs.result_of(
        "card", (rules, players, rivals), make, doing
    )


def _show_card(card: RuleCard, settings: Settings, rivals: str) -> None:
    with st.container(border=True, key="rule-card"):
        st.markdown("##### Your rule card", anchors=False)
        st.caption(plain(card.made_for))
        headings = ["Your turn", card.heading]
        if len(card.steps) > 1:
            st.markdown(f"**{plain(card.heading)}**")
            headings = [card.clue, *card.steps]
        show_table(headings, [[turns, *bars] for turns, bars in card.bars.items()], "bars")
        st.markdown("\n".join(f"1. {plain(rule)}" for rule in card.rules))
        st.markdown(f"**Example.** {plain(card.example)}")
        for notice in card.notices:
            st.caption(plain(notice))
        with st.container(horizontal=True, vertical_alignment="center"):
            st.download_button(
                "Download to print",
                card.page(),
                file_name=f"{settings.rules.preset}-rule-card.html",
                mime="text/html",
                on_click="ignore",
                icon=":material/print:",
            )
            show_command(command_line("card", replace(settings, seed=card.seed), [], against=rivals))
