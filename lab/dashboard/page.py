"""The page: its set-up, the shared settings and the tabs."""

from dataclasses import replace

import streamlit as st

from lab.dashboard import (
    address,
    advisor,
    house_rule_comparison,
    play,
    roster,
    scores,
    tournament,
    warm_up,
    when_to_knock,
)
from lab.dashboard.guard import guard, plain
from lab.dashboard.masthead import choose_settings
from lab.dashboard.settings import Settings

TABS = {
    "Tournament": tournament,
    "When to knock": when_to_knock,
    "Scores": scores,
    "Advisor": advisor,
    "Play": play,
}
_TAB = replace(address.one_of("tab", list(TABS)), spell_default=True)
_STYLE = """<style>
[data-testid="stMainBlockContainer"] { max-width: 1240px; padding: 1.25rem min(2.5rem, 4vw) 4rem; }
[data-testid="stHeader"] { background: none; pointer-events: none; }
[data-testid="stHeader"] * { pointer-events: none; }
[data-testid="stHeader"] button { pointer-events: auto; }
.st-key-masthead h1 { font-size: 1.9rem; padding: 0 0 .25rem; white-space: nowrap; }
[class*="st-key-chart-"] h5 { padding: .5rem 0 .75rem; }
[data-testid="stButtonGroup"] button { min-height: 2.5rem; }
.st-key-draft-strategies { min-width: min(100%, 24rem); }
.st-key-draft-strategies div { max-height: none; }
/* With the focus this box would take a line, and on giving it up move Run from under the finger. */
.st-key-draft-strategies input { position: absolute; }
/* The dark theme's green is light enough to read as text, and so too light under white text. */
[data-testid="stMultiSelect"] [data-tag],
[data-testid^="stBaseButton-primary"]:enabled { background-color: #0B7A55; }
/* Streamlit's greys have too little contrast. */
[data-testid="stCaptionContainer"] { opacity: .8; }
.main-svg :is(.xtick, .ytick, .g-xtitle, .g-ytitle, .legend, .colorbar) text {
  fill: currentColor !important;
}
[class*="st-key-table-"] table { width: 100%; overflow-wrap: normal; word-break: normal; }
.st-key-table-standings td:first-child { overflow-wrap: anywhere; }
[class*="st-key-table-"] :is(th, td, tr) { border-inline: none; }
.st-key-card-files { row-gap: 0; }
[class*="st-key-table-bars"] td + td { font-size: 1.25rem; font-weight: 600; }
[class*="st-key-table-bars"] { overflow-x: auto; }
[class*="st-key-table-bars"] table:has(td:nth-child(4)) :is(th, td) {
  padding-inline: .3rem; font-size: .9rem;
}
[data-testid="stTable"] td:first-child *, [data-testid="stMarkdownContainer"] :is(h4, h5),
[data-testid="stCaptionContainer"] { overflow-wrap: anywhere; }
[data-testid="stTable"] td:first-child { min-width: 7.5rem; }
[class*="st-key-question-"] [role="radiogroup"] label { padding-block: .3rem; }
[data-testid="stMarkdownContainer"] a[download] {
  display: inline-block; padding-block: .45rem; color: inherit; font-size: .875rem; text-decoration: none;
}
[data-testid="stMarkdownContainer"] a[download]:hover { text-decoration: underline; }
/* It would give the server's limit on uploads, and that of these files is lower. */
[class*="st-key-upload-"] [data-testid="stFileUploaderDropzoneInstructions"] { display: none; }
@media (max-width: 480px) {
  [role="tablist"] { gap: .7rem; }
  [role="tab"] p, [class*="st-key-table-"] table { font-size: .85rem; }
  [class*="st-key-table-"] table :is(th, td) { padding-inline: .3rem; }
  [data-testid="stMarkdownContainer"] h4 { font-size: 1.2rem; }
}
</style>"""


def main() -> None:
    st.set_page_config(page_title="Knock Lab", page_icon="♣️", layout="wide")
    # Widgets' callbacks run outside every guard.
    st.set_option("client.showErrorDetails", "none")
    st.html(_STYLE)
    with address.followed(), guard("the page"):
        if "room" in address.parameters() and "tab" not in address.parameters():
            _TAB.write("Play")
        room = play.room_rules() if _TAB.read() == "Play" else None
        settings = choose_settings(room)
        notices = st.container()
        for problem in roster.problems():
            notices.warning(plain(problem))
        with st.container():
            if not room:
                house_rule_comparison.render(settings)
        _show_tabs(settings)
        warm_up.start(settings.rules, settings.players)
        if names := address.rejected():
            listed = ", ".join(f"“{name.replace('_', ' ')}”" for name in names)
            notices.warning(
                f"This link had a value that cannot be used for {listed}, so the default is shown."
            )


def _show_tabs(settings: Settings) -> None:
    for tab, (label, module) in zip(st.tabs(list(TABS), **_TAB.widget()), TABS.items(), strict=True):
        if tab.open:
            with tab, guard(f"the {label} tab"):
                module.render(settings)
