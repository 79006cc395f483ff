"""The part of the Scores tab that asks what a starting hand is worth, and how much is luck."""

import pandas as pd
import streamlit as st

from lab.charts.questions import luck_chart, starting_hands_chart
from lab.dashboard import jobs, roster
from lab.dashboard.chart_display import show_chart
from lab.dashboard.guard import plain
from lab.dashboard.jobs import Job
from lab.dashboard.settings import Settings
from lab.dashboard.strategy_picker import pick_in_address
from lab.questions.batches import USUAL_PLAYER
from lab.questions.luck import Luck, luck
from lab.questions.starting_hands import starting_hands


def render(settings: Settings) -> None:
    rules, players, seed = settings.rules, settings.players, settings.seed
    st.subheader("How much is luck?", anchor=False)
    with st.container(horizontal=True):
        spec = pick_in_address("You play as", "plays", USUAL_PLAYER, settings)
    st.caption(plain(f"You face {settings.rivals_in_words}. Choose others under Rivals, at the top."))
    plays, rivals = roster.find(rules, spec, players), settings.rivals

    def measure(job: Job[Luck]) -> Luck:
        return luck(rules, players, plays=plays, against=rivals, seed=seed, progress=job.report)

    def deal(job: Job[pd.DataFrame]) -> pd.DataFrame:
        return starting_hands(rules, players, plays=plays, against=rivals, seed=seed, progress=job.report)

    left, right = st.columns(2, gap="medium")
    with left:
        if not (found := jobs.result_of("luck", (settings, spec), measure, "Playing matches")):
            return
        chances = found.chances()
        show_chart(luck_chart(chances), chances, "luck", found.skill_sentence)
        for notice in found.table.notices:
            st.caption(plain(notice))
    with right:
        if (hands := jobs.result_of("hands", (settings, spec), deal, "Playing starting hands")) is None:
            return
        if len(hands) > 1:
            show_chart(starting_hands_chart(hands, rules), hands, "starting-hands", found.deal_sentence)
        else:
            st.markdown(plain(f"Under these rules every start looks the same to you. {found.deal_sentence}"))
