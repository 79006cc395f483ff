"""The Advisor tab: describe a position and have every move valued."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from lab.advice import Advice, advise, prepare
from lab.advice.advisor import PLAYS_ON
from lab.advice.words import move_table, showdown_sentences
from lab.charts.advice import moves_chart, rival_chart
from lab.dashboard import address, jobs, roster
from lab.dashboard.card_picker import Box, show_box, show_deck, text_setting, typed_in
from lab.dashboard.commands import command_line
from lab.dashboard.display import show_chart
from lab.dashboard.guard import plain
from lab.dashboard.jobs import Job
from lab.dashboard.settings import Settings
from lab.dashboard.strategy_picker import pick_in_address
from sim.core.errors import InputError
from sim.core.moves import TURN_LIMIT
from sim.games.scat.rules import ScatRules
from sim.strategies.strategy import Player

# The first position shown: a hand, the top discard, and the player's own turn.
_EXAMPLES = {
    "scat": ("AH KH 9C", "4S", 1),
    "golf4": ("? ? 2H KS", "4S", 1),
    "golf6": ("KH 2C 3D ? 2D ?", "4S", 5),
}
_RIVAL_EXAMPLES = (
    "5H 6H ? 5D ? 9C",
    "7H 8H ? 7D ? AC",
    "JH 10H ? JD ? KC",
    "6C 3H ? 6D ? AD",
    "8C 4H ? 8D ? AS",
)


def ready_rival(settings: Settings, against: str, job: Job[Any]) -> Player:
    """The rivals' player, with all that it and `expert` need compiled away from the page."""
    rules, rival = settings.rules, roster.find(settings.rules, against, settings.players)
    prepare(rules, rival)
    return rival


@dataclass(frozen=True)
class Question:
    settings: Settings
    against: str
    position: tuple[tuple[str, Any], ...]

    def answer(self, job: Job[Advice | str]) -> Advice | str:
        """The advice, or the reason why the position is impossible."""
        settings, rival = self.settings, ready_rival(self.settings, self.against, job)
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
    rules, (hand, top, _) = settings.rules, _EXAMPLES[settings.rules.game]

    def box(name: str, label: str, default: str = "", **more: Any) -> Box:
        return Box(label, text_setting(f"{rules.game}_{name}", default), **more)

    if isinstance(rules, ScatRules):
        boxes = {"hand": box("hand", "Your hand", hand, size=rules.hand_size)}
    else:
        slots = "Slot by slot, the far row first, with ? for a card that you have not seen."
        boxes = {"hand": box("hand", "Your layout", hand, size=rules.hand_size, blanks="?", help=slots)}
    boxes["top"] = box("top", "Top discard", top, size=1)
    if rules.game == "golf6":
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
    show_deck(list(boxes.values()), rules.jokers > 0)
    position: dict[str, Any] = {name: box.setting.read() for name, box in boxes.items()}
    position = {
        name: text for name, text in position.items() if text or name not in ("took", "threw", "drawn")
    }
    if rules.game == "golf6":
        position["rivals"] = tuple(position.pop(f"rival{number}") for number in range(1, settings.players))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        usual = (_EXAMPLES[rules.game][2] - 1) * settings.players + 1
        turn = address.whole_number(f"{rules.game}_turn", usual, 1, TURN_LIMIT)
        counts = "Count every player's turns, from 1."
        position["turn"] = st.number_input("Turn", 1, TURN_LIMIT, help=counts, width=130, **typed_in(turn))
        against = pick_in_address("Rivals play like", "advice_against", PLAYS_ON, settings)
        knocked = address.one_of("knocked", [False, True])
        if rules.game != "golf6" and st.checkbox("Rival just knocked", **knocked.widget()):
            position["knocked"] = True
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = "lives" if isinstance(rules, ScatRules) else "totals"
        standing = st.text_input(
            f"{name.capitalize()}, yours first",
            placeholder="such as " + " ".join(["3" if name == "lives" else "20"] * settings.players),
            help="Optional. Go round to your left. It adds each move's chance of winning the match.",
            max_chars=60,
            width=200,
            **typed_in(text_setting(f"advice_{name}")),
        )
        if standing:
            position[name] = standing
        if standing and not isinstance(rules, ScatRules):
            left = address.one_of("rounds_left", range(rules.rounds))
            position["rounds_left"] = st.selectbox(
                "Rounds after this", range(rules.rounds), width=150, **left.widget()
            )
    return Question(settings, against, tuple(position.items()))


def _show(advice: Advice, question: Question) -> None:
    st.markdown(f"#### {plain(advice.reason)}", anchors=False)
    if advice.notice:
        st.info(plain(advice.notice))
    headings, rows = move_table(advice)
    st.table(pd.DataFrame([list(map(plain, row)) for row in rows], columns=headings).set_index("Move"))
    for sentence in showdown_sentences(advice):
        st.markdown(plain(sentence))
    moves, scores = advice.to_frame(), pd.DataFrame(advice.rival_scores)
    show_chart(rival_chart(scores, advice.score, question.settings.players - 1), scores, "rival-scores")
    show_chart(moves_chart(moves, advice.unit), moves, "moves")
    st.caption(f"Each move was tried on the same {advice.samples:,} deals, with expert playing on for you.")
    st.code(question.command(), language="bash", wrap_lines=True)
