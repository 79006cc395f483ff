"""The Advisor tab: describe a position and have every move valued."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from lab.advice import Advice, advise
from lab.advice.advisor import PLAYS_ON
from lab.advice.games import positions_of
from lab.advice.words import move_table, remarks
from lab.charts.advice import moves_chart, rival_chart
from lab.dashboard import address, jobs, roster
from lab.dashboard.card_picker import Box, show_box, show_deck, text_setting, typed_in
from lab.dashboard.chart_display import show_chart
from lab.dashboard.command_line import command_line
from lab.dashboard.guard import plain
from lab.dashboard.jobs import Job
from lab.dashboard.settings import Settings
from lab.dashboard.strategy_picker import pick_in_address
from sim.core.errors import InputError
from sim.core.moves import TURN_LIMIT
from sim.games.registry import game_of

_RIVAL_EXAMPLES = (
    "5H 6H ? 5D ? 9C",
    "7H 8H ? 7D ? AC",
    "JH 10H ? JD ? KC",
    "6C 3H ? 6D ? AD",
    "8C 4H ? 8D ? AS",
)


@dataclass(frozen=True)
class Question:
    settings: Settings
    against: str
    position: tuple[tuple[str, Any], ...]

    def answer(self, job: Job[Advice | str]) -> Advice | str:
        """The advice, or the reason why the position is impossible."""
        settings = self.settings
        rival = roster.find(settings.rules, self.against, settings.players)
        try:
            return advise(
                settings.rules,
                **dict(self.position),
                against=rival,
                players=settings.players,
                seed=settings.seed,
            )
        except InputError as error:
            return str(error)

    def command(self) -> str:
        flags = {name.replace("_", "-"): value for name, value in self.position}
        rivals = [word for layout in flags.pop("rivals", ()) for word in ("--rival", layout)]
        return command_line("advise", self.settings, rivals, **flags, against=self.against)


def render(settings: Settings) -> None:
    asking, answering = st.columns(2, gap="large")
    with asking:
        question = _ask(settings)
    with answering:
        found = jobs.result_of("advice", question, question.answer, "Valuing the moves")
        if isinstance(found, str):
            st.warning(plain(found))
        elif found:
            _show(found, question)


def _boxes(settings: Settings) -> dict[str, Box]:
    rules, game = settings.rules, positions_of(settings.rules)

    def box(name: str, label: str, default: str = "", **more: Any) -> Box:
        return Box(label, text_setting(f"{rules.game}_{name}", default), **more)

    slots = "Slot by slot, the far row first, with ? for a card that you have not seen."
    label, hint = ("Your layout", slots) if game.blanks else ("Your hand", None)
    boxes = {"hand": box("hand", label, game.example[0], size=rules.hand_size, blanks=game.blanks, help=hint)}
    boxes["top"] = box("top", "Top discard", "4S", size=1)
    if game_of(rules).face_up:
        for number, example in enumerate(_RIVAL_EXAMPLES[: settings.players - 1], 1):
            label = "Rival's layout" if settings.players == 2 else f"Rival {number} from your left"
            boxes[f"rival{number}"] = box(f"rival{number}", label, example, size=rules.hand_size, blanks="?")
    else:
        took = "By the player before you, up to their latest draw. Put - for each draw from the stock since."
        threw = "By the player before you, oldest first, with ? for one forgotten. List them all if you can."
        boxes["took"] = box("took", "Rival took", blanks="?-", help=took)
        boxes["threw"] = box("threw", "Rival threw", blanks="?", help=threw)
    drawn = "Only if you have drawn already. Name the top discard if you took that."
    return boxes | {"drawn": box("drawn", "You drew", size=1, help=drawn)}


def _ask(settings: Settings) -> Question:
    rules, boxes = settings.rules, _boxes(settings)
    with st.container(horizontal=True):
        for box in boxes.values():
            with st.container(width=110 if box.size == 1 else 170):
                show_box(box)
    show_deck(list(boxes.values()), rules)
    position: dict[str, Any] = {name: box.setting.read() for name, box in boxes.items()}
    position = {
        name: text for name, text in position.items() if text or name not in ("took", "threw", "drawn")
    }
    if game_of(rules).face_up:
        position["rivals"] = tuple(position.pop(f"rival{number}") for number in range(1, settings.players))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        usual = (positions_of(rules).example[1] - 1) * settings.players + 1
        turn = address.whole_number(f"{rules.game}_turn", usual, 1, TURN_LIMIT)
        counts = "Count every player's turns, from 1."
        position["turn"] = st.number_input("Turn", 1, TURN_LIMIT, help=counts, width=130, **typed_in(turn))
        against = pick_in_address("Rivals play like", "advice_against", PLAYS_ON, settings)
        knocked = address.one_of("knocked", [False, True])
        if "knock" in game_of(rules).verbs and st.checkbox("Rival just knocked", **knocked.widget()):
            position["knocked"] = True
        tossed = address.one_of("tossed", [False, True])
        if positions_of(rules).flips_after_toss and st.checkbox("You just tossed the top", **tossed.widget()):
            position["tossed"] = True
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = game_of(rules).standing_name
        standing = st.text_input(
            f"{name.capitalize()}, yours first",
            placeholder="such as " + " ".join([str(rules.starting_standing or 20)] * settings.players),
            help="Optional. Go round to your left. It adds each move's chance of winning the match.",
            max_chars=60,
            width=200,
            **typed_in(text_setting(f"advice_{name}")),
        )
        if standing:
            position[name] = standing
        if standing and (later := range(rules.rounds_in_match)):
            left = address.one_of("rounds_left", later)
            position["rounds_left"] = st.selectbox("Rounds after this", later, width=150, **left.widget())
    return Question(settings, against, tuple(position.items()))


def _show(advice: Advice, question: Question) -> None:
    st.markdown(f"#### {plain(advice.reason)}", anchors=False)
    if advice.notice:
        st.info(plain(advice.notice))
    headings, rows = move_table(advice)
    st.table(pd.DataFrame([list(map(plain, row)) for row in rows], columns=headings).set_index("Move"))
    for sentence in remarks(advice):
        st.markdown(plain(sentence))
    moves, scores = advice.to_frame(), pd.DataFrame(advice.rival_scores)
    rivals = question.settings.players - 1
    show_chart(rival_chart(scores, advice.score, rivals, advice.deciding_rival), scores, "rival-scores")
    show_chart(moves_chart(moves, advice.unit), moves, "moves")
    st.caption(f"Each move was tried on the same {advice.samples:,} deals, with expert playing on for you.")
    st.code(question.command(), language="bash", wrap_lines=True)
