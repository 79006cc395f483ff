"""A rule card on the page, and as files to keep."""

import streamlit as st

from lab.dashboard import jobs
from lab.dashboard.chart_display import show_table
from lab.dashboard.download import offer_download
from lab.dashboard.guard import plain
from lab.dashboard.jobs import Job
from lab.dashboard.settings import Settings
from lab.rule_cards.card import RuleCard
from lab.rule_cards.finding import ready_card, rule_card
from lab.rule_cards.page import card_page
from sim.strategies.cards.files import card_toml


def card_for(settings: Settings, slot: str) -> RuleCard | None:
    """The page's seed plays no part, so that a table has one card wherever it is asked for."""
    rules, players = settings.rules, settings.players

    def make(job: Job[RuleCard]) -> RuleCard:
        return rule_card(rules, players, against=settings.rivals, progress=job.report)

    doing = "Making the card for your table, which is kept for next time"
    return ready_card(rules, players, against=settings.rivals) or jobs.result_of(
        slot, (rules, players, settings.against), make, doing
    )


def show_card(title: str, card: RuleCard) -> None:
    st.markdown(f"##### {title}", anchors=False)
    st.caption(plain(card.made_for))
    show_knock_table(card, "bars")
    st.markdown("\n".join(f"1. {plain(rule)}" for rule in card.rules))
    st.markdown(f"**Example.** {plain(card.example)}")
    st.caption(plain(" ".join([*card.notes, *card.notices])))


def show_knock_table(card: RuleCard, name: str) -> None:
    headings = ["Your turn", card.heading]
    if len(card.steps) > 1:
        st.markdown(f"**{plain(card.heading)}**" + f", by the {plain(card.clue.lower())}:" * bool(card.clue))
        headings = ["Your turn", *card.steps]
    show_table(headings, [[turns, *bars] for turns, bars in card.bars.items()], name)


def offer_card_files(card: RuleCard, worth: str, name: str) -> None:
    """The printed page says that the card is `worth` this."""
    stem = f"{card.rule_set.preset}-{name}"
    offer_download("Download to print", card_page(card.to_json() | {"worth": worth}), f"{stem}.html", "print")
    offer_download("Save as a file", card_toml(card.card), f"{stem}.toml")
