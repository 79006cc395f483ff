"""The head of the When to knock tab: the knock map and the rule card."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import pandas as pd
import streamlit as st

from lab.advice.advisor import PLAYS_ON
from lab.advice.games import knocks_of
from lab.advice.maps import KnockMap, knock_map
from lab.charts.advice import knock_map_chart
from lab.dashboard import address, jobs, roster
from lab.dashboard.chart_display import show_chart
from lab.dashboard.command_line import command_line, show_command
from lab.dashboard.guard import plain
from lab.dashboard.jobs import Job
from lab.dashboard.settings import Settings
from lab.dashboard.strategy_picker import pick_in_address
from lab.rule_cards.finding import rule_card
from lab.tournaments.setup import seat_name
from sim.core.paths import data_folder
from sim.games.registry import game_of
from sim.rules import PRESETS

ANY = "any"
_EFFORTS = {1: "Quick", 5: "Finer", 25: "Finest"}


@dataclass(frozen=True)
class Question:
    settings: Settings
    against: str
    lives: tuple[int, ...] | None
    effort: int

    def answer(self, job: Job[KnockMap]) -> KnockMap:
        settings = self.settings
        return knock_map(
            settings.rules,
            roster.find(settings.rules, self.against, settings.players),
            players=settings.players,
            lives=self.lives,
            effort=self.effort,
            seed=settings.seed,
            progress=job.report,
        )

    def command(self, filters: dict[str, Any]) -> str:
        lives = self.lives and ",".join(map(str, self.lives))
        flags: dict[str, Any] = {"against": self.against, "lives": lives, **filters, "effort": self.effort}
        return command_line("map", self.settings, [], **{k: v for k, v in flags.items() if v is not None})


SHIPPED_QUESTION = Question(Settings(PRESETS["scat"]), PLAYS_ON, None, max(_EFFORTS))


@cache
def shipped_map() -> KnockMap:
    """The answer to the tab's first question, which would otherwise wait for `expert` to compile."""
    settings, tally = SHIPPED_QUESTION.settings, pd.read_parquet(data_folder() / "first-map.parquet")
    return KnockMap(settings.rules, settings.players, PLAYS_ON, None, settings.seed, tally)


def render(settings: Settings) -> None:
    answer = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        against = pick_in_address("Rival", "map_against", PLAYS_ON, settings)
        filters, lives = _filters(settings), _lives(settings)
        finest = Question(settings, against, lives, max(_EFFORTS))
        usual = finest.effort if finest == SHIPPED_QUESTION else min(_EFFORTS)
        effort = st.selectbox(
            "Detail",
            list(_EFFORTS),
            format_func=_EFFORTS.__getitem__,
            width=110,
            **address.one_of("map_effort", list(_EFFORTS), usual).widget(),
        )
    question = Question(settings, against, lives, effort)
    chart, card = st.columns([3, 2], gap="large")
    with card:
        _show_card(settings)
    with chart:
        shipped = question == SHIPPED_QUESTION
        doing = "Trying both choices in each position"
        found = shipped_map() if shipped else jobs.result_of("knock-map", question, question.answer, doing)
        if found is None:
            return
        if found.notice:
            st.info(plain(found.notice))
        cells = found.cells(**filters)
        if cells.empty:
            st.info("Too few positions pass these filters. Loosen them, or choose more detail.")
            return
        answer.markdown(f"#### {plain(found.sentence(**filters))}", anchors=False)
        show_chart(
            knock_map_chart(cells, found.break_even(**filters), found.unit, settings.rules.game),
            cells,
            "knock-map",
        )
        origin = " This map is shipped with Knock Lab; any other is played when you ask for it." * shipped
        st.caption(f"{cells['positions'].sum():,} positions, with expert playing on for you.{origin}")
        show_command(question.command(filters))


def _choice(
    label: str, name: str, names: dict[int, str], unfiltered: str = "Any", usual: int | None = None
) -> int | None:
    """A list to choose from, headed by an entry for no choice."""
    options: dict[int | str, str] = dict([(ANY, unfiltered), *names.items()])
    setting = address.one_of(name, list(options), usual)
    chosen = st.selectbox(
        label, list(options), format_func=options.__getitem__, width=150, **setting.widget()
    )
    return chosen if isinstance(chosen, int) else None


def _filters(settings: Settings) -> dict[str, Any]:
    rules, players = settings.rules, settings.players
    clues, measures, face_up = knocks_of(rules).clues, knocks_of(rules).measures, game_of(rules).face_up
    counts = {
        clue: f"{clue} card{'s' * (clue != 1)}" if clue < clues[-1] else f"{clue} or more" for clue in clues
    }
    filters: dict[str, Any] = {
        "seat": _choice("Your seat", "map_seat", {seat: seat_name(seat, players) for seat in range(players)}),
        "clue": _choice(
            "Rival has face down" if face_up else "Rival has picked up",
            "map_down" if face_up else "map_picked",
            counts,
            # What the rival shows matters so much that a map of all cases is a blur.
            usual=clues[1] if face_up else clues[0],
        ),
    }
    if len(measures) > 1:
        by = address.one_of("map_by", measures, measures[-1])  # as on the rule cards
        filters["by"] = st.selectbox("By your", measures, width=110, **by.widget())
    return filters


def _lives(settings: Settings) -> tuple[int, ...] | None:
    rules = settings.rules
    if game_of(rules).standing_name != "lives":
        return None
    possible = range(rules.starting_standing, rules.standing_range[0] - 1, -1)
    counts = {lives: str(lives) if lives else "On the county" for lives in possible}
    own = _choice("Your lives", "map_lives", counts, "A single round")
    if own is None:
        return None
    setting = address.one_of("map_rival_lives", list(counts))
    theirs = st.selectbox(
        "Rival's lives", list(counts), format_func=counts.__getitem__, width=150, **setting.widget()
    )
    return (own, *[theirs] * (settings.players - 1))


def _show_card(settings: Settings) -> None:
    card = rule_card(settings.rules, settings.players)
    with st.container(border=True):
        st.markdown("##### The rule card", anchors=False)
        st.markdown(f"**{card.heading}**")
        bars = pd.DataFrame.from_dict(card.bars, orient="index", columns=list(card.steps))
        st.table(bars.map("**{}**".format).rename_axis(card.clue))
        st.markdown("\n".join(f"1. {plain(rule)}" for rule in card.rules))
        for line in (card.worth, *card.notices):
            st.caption(plain(line))
        st.download_button(
            "Download to print",
            card.page(),
            file_name=f"{settings.rules.preset}-rule-card.html",
            mime="text/html",
            on_click="ignore",
            icon=":material/print:",
        )
