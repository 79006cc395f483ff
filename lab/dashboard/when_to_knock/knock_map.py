"""The knock map, as the reason for the card: its region is framed, and its own player plays on."""

from dataclasses import dataclass, replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lab.advice.advisor import PLAYS_ON
from lab.advice.game_advice import knocks_of, positions_of
from lab.advice.maps import KnockMap
from lab.charts.advice import FRAMED, knock_map_chart
from lab.dashboard import address, jobs, roster
from lab.dashboard.chart_display import show_chart
from lab.dashboard.command_line import command_line, show_command
from lab.dashboard.guard import plain
from lab.dashboard.jobs import Job
from lab.dashboard.settings import Settings
from lab.dashboard.strategy_picker import pick_in_address
from lab.rule_cards.card import RuleCard
from lab.rule_cards.maps import card_map, shipped_map
from lab.strategy_names import plain_name
from lab.tournaments.setup import seat_name
from sim.games.registry import game_of
from sim.rules import PRESETS

ANY = "any"
FIRST = Settings(PRESETS["scat"])
FINEST = 25
_EFFORTS = {1: "Quick", 5: "Finer", FINEST: "Finest"}
_IN_THE_FOLD = {"map_against", "map_seat", "map_by", "map_lives", "map_effort"}


@dataclass(frozen=True)
class Question:
    """With no `against`, the rivals are the mix that the card was made for."""

    settings: Settings
    card: RuleCard
    expert: bool = False
    against: str | None = None
    lives: tuple[int, ...] | None = None
    effort: int = FINEST

    def answer(self, job: Job[KnockMap]) -> KnockMap:
        rules, players = self.settings.rules, self.settings.players
        return card_map(
            self.card,
            roster.find(rules, self.against, players) if self.against else None,
            plays_on=PLAYS_ON if self.expert else None,
            lives=self.lives,
            effort=self.effort,
            seed=self.settings.seed,
            progress=job.report,
        )

    def command(self, filters: dict[str, Any]) -> str:
        flags = {
            "card": self.card.against,
            "against": self.against,
            "plays-on": PLAYS_ON if self.expert else None,
            "lives": self.lives and ",".join(map(str, self.lives)),
            **filters,
            "effort": self.effort,
        }
        given = {name: value for name, value in flags.items() if value is not None}
        return command_line("map", self.settings, [], **given)

    @property
    def rivals(self) -> str:
        if self.against:
            return f"“{plain_name(self.settings.rules, self.against)}”"
        return f"{self.card.against} rivals"


def _is_shipped(question: Question) -> bool:
    return question == Question(FIRST, question.card) and shipped_map(question.card) is not None


def render(settings: Settings, card: RuleCard) -> None:
    drawn, switches = st.container(), st.container(horizontal=True, vertical_alignment="bottom")
    linked = st.session_state.setdefault("map-linked", bool(_IN_THE_FOLD & address.parameters().keys()))
    fold = st.expander("This map in words, and other maps", expanded=linked)
    with switches:
        filters: dict[str, Any] = {"clue": _clue(settings)}
        expert = st.toggle(
            "The expert plays on for you", **address.one_of("map_expert", [False, True]).widget()
        )
    words = fold.container()
    against = _one_rival(fold, settings, card)
    with fold.container(horizontal=True, vertical_alignment="bottom"):
        filters |= _filters(settings)
        question = Question(settings, card, expert, against, _lives(settings))
        effort = address.one_of("map_effort", list(_EFFORTS), FINEST if _is_shipped(question) else 1)
        chosen = effort.select("Detail", list(_EFFORTS), format_func=_EFFORTS.get, width=110)
    question = replace(question, effort=chosen)
    with drawn:
        doing, shipped = "Trying both choices in each position", _is_shipped(question)
        found = (
            shipped_map(card) if shipped else jobs.result_of("knock-map", question, question.answer, doing)
        )
        if found is None:
            return
        _show_map(question, found, filters)
    sentence = replace(found, against=question.rivals).sentence(**filters).replace("an estimate", "a count")
    words.markdown(
        plain(f"{sentence} That is only what this map is sure of. The card is the rule to play by.")
    )
    origin = " This map is shipped with Knock Lab; any other is played when you ask for it." * shipped
    words.caption(f"From {found.positions:,} positions.{origin}")
    with fold:
        show_command(question.command(filters))


def _show_map(question: Question, found: KnockMap, filters: dict[str, Any]) -> None:
    if found.notice:
        st.info(plain(found.notice))
    cells, game = found.cells(**filters), game_of(found.rules)
    if cells.empty:
        st.info("Too few positions are like this. Loosen the choices below, or choose more detail.")
        return
    chart = knock_map_chart(cells, None, found.unit, found.rules.game)
    framed = cells["outlined"] > FRAMED
    case = "" if filters["clue"] is None else f" while {found.clue_words(filters['clue'])}"
    frame = f"The frame is where the card's table says to {game.end_verb}{case}."
    if not framed.any():
        frame = f"The card's table never says to {game.end_verb} here{case}."
    chart.layout.meta |= {
        "title": f"Why: {game.end_verb}, or play on {'as the expert' if question.expert else 'by the card'}?",
        "note": f"{chart.layout.meta['note']} {frame}",
    }
    if filters.get("by", "score") == "score" and positions_of(found.rules).blanks:
        chart.update_yaxes(title="Your count")
    show_chart(chart, cells, "knock-map")
    remarks = [f"Played against {question.rivals}."]
    if question.expert:
        remarks.append("The expert makes more of a further turn than the card, and so has more to wait for.")
    elif (cells[framed]["high"] < 0).any():
        remarks.append(
            "Where a framed square is orange, waiting would gain against these rivals. The card gives that "
            "up to stay short, and to hold against patient rivals too."
        )
    elif (cells[~framed]["low"] > 0).any():
        remarks.append("The card passes up some blue squares, as it is short, and made for whole matches.")
    st.caption(plain(" ".join(remarks)))


def _one_rival(fold: DeltaGenerator, settings: Settings, card: RuleCard) -> str | None:
    def switched(alone: bool) -> None:
        address.forget("map_against")
        if alone:
            address.parameters()["map_against"] = card.against

    alone = "map_against" in address.parameters()
    fold.toggle("Against one kind of rival alone", **address.tie("map-alone", alone, switched))
    if not alone:
        return None
    with fold.container(horizontal=True, vertical_alignment="bottom"):
        return pick_in_address("Rivals", "map_against", "", settings)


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


def _clue(settings: Settings) -> int | None:
    game, face_up = knocks_of(settings.rules), game_of(settings.rules).face_up
    counts = {clue: f"{clue} card{'s' * (clue != 1)}" for clue in game.clues}
    return _choice(
        "A rival has face down" if face_up else "A rival has picked up",
        "map_down" if face_up else "map_picked",
        counts | {game.clues[-1]: f"{game.clues[-1]} or more"},
        usual=game.usual_clue,
    )


def _filters(settings: Settings) -> dict[str, Any]:
    players, measures = settings.players, knocks_of(settings.rules).measures
    seats = {seat: seat_name(seat, players) for seat in range(players)}
    filters: dict[str, Any] = {"seat": _choice("Your seat", "map_seat", seats)}
    if len(measures) > 1:
        filters["by"] = address.one_of("map_by", measures).select("By your", measures, width=110)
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
