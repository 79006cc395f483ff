"""The advice in full, in a card player's words."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from lab.advice import Advice
from lab.advice.advisor import PLAYS_ON
from lab.advice.estimates import MoveValue
from lab.advice.game_advice import positions_of
from lab.advice.words import chance_words, move_table, span_words
from lab.charts.advice import moves_chart, rival_chart
from lab.dashboard.advisor.position import Position
from lab.dashboard.chart_display import show_chart
from lab.dashboard.guard import plain
from lab.strategy_names import rivals_in_words
from sim.play.words import capital


def show_advice(advice: Advice, position: Position) -> None:
    st.markdown(f"#### Best move: {plain(advice.best.words.noun)}", anchors=False)
    if further := advice.reason.partition(". ")[2]:  # Its first sentence stays in view beside the cards.
        st.markdown(plain(further))
    if position.from_a_game and not position.recorded:
        st.info("The moves in this link do not fit this table, so the advice goes by the cards laid out.")
    if advice.notice:
        st.info(plain(advice.notice))
    distinct = tuple(entry for entry in advice.moves if not entry.same_as)
    names = pd.Index([_name(advice, entry) for entry in distinct], name="Move")
    table = pd.DataFrame({"Against the best": [_verdict(advice, entry) for entry in distinct]}, names)
    if chances := [chance_words(entry.match_chance) for entry in distinct if entry.match_chance]:
        table["Wins the match"] = chances
    st.table(table.map(plain))
    if chances and not all(entry.behind_in_match for entry in distinct[1:]):
        st.markdown("Where the chances of winning the match are too close to tell apart, this round decides.")
    for entry in distinct:
        if entry.showdown:
            win, tie, lose = map(chance_words, vars(entry.showdown).values())
            ending = "Knocking" if entry.move == "knock" else f"Going out by {entry.words.noun}"
            st.markdown(plain(f"{ending} wins {win} of showdowns, ties {tie} and loses {lose}."))
    st.caption(plain(_method(advice, position)))
    scores = pd.DataFrame(advice.rival_scores)
    figure = rival_chart(scores, advice.score, position.players - 1, advice.deciding_rival)
    show_chart(figure, scores, "rival-scores")
    with st.expander("What each move is worth, in figures"):
        moves = replace(advice, moves=distinct).to_frame()
        show_chart(moves_chart(moves.assign(move=names), advice.unit), moves, "moves")
        headings, rows = move_table(distinct, advice.unit)
        st.table(pd.DataFrame([row[1:4] for row in rows], names, headings[1:4]).map(plain))


def _name(advice: Advice, entry: MoveValue) -> str:
    """A move, with the other slots in which it would do the same."""
    slots = [str((other.move.slot or 0) + 1) for other in advice.moves if other.same_as == entry.move]
    return capital(entry.words.order) + f" (or in slot {' or '.join(slots)})" * bool(slots)


def _verdict(advice: Advice, entry: MoveValue) -> str:
    if entry is advice.best:
        return "The best"
    if entry.match_behind_ci and entry.behind_in_match:
        low, high = (100 * end for end in entry.match_behind_ci)
        return _amount((low + high) / 2, low, high, 1, "fewer wins in 100 matches")
    if entry.behind_in_round:
        return f"Costs {_amount(entry.behind, *entry.behind_ci, 2, advice.unit)}"
    return "Can never do better" if entry.dominated_by else "Too close to call"


def _amount(value: float, low: float, high: float, digits: int, unit: str) -> str:
    digits += round(value, digits) == 0
    return f"{value:.{digits}f} {unit} ({span_words(low, high, digits)})"


def _method(advice: Advice, position: Position) -> str:
    names = [advice.against] * (position.players - 1) if isinstance(advice.against, str) else advice.against
    rival = rivals_in_words(position.rules, names)
    sentences = [
        f"Each move was played out on the same {advice.samples:,} deals of the cards that you cannot see.",
        "The expert made all later moves, yours and your rivals'."
        if advice.against == PLAYS_ON
        else f"The expert made your later moves, and {rival} made those of your rivals.",
        "In brackets is the range that the true figure very likely lies in.",
    ]
    if any(entry.behind_in_round and not entry.behind_in_match for entry in advice.moves):
        sentences.append(
            "A move's cost is how far it sets you back against your rivals, on average. A cost "
            f"of 0.25 adds up to 25 {advice.unit} in 100 such rounds."
        )
    if positions_of(position.rules).blanks:
        sentences.append("Your estimate is your score with each unseen card counted as an average one.")
    if position.recorded:
        sentences.append("Every move that you saw in this round counts, until you change the table.")
    return " ".join(sentences)
