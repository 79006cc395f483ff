"""A position as HTML, with every card in view."""

from html import escape

from lab.play.presenter import presenter
from lab.play.words import card_words, figure
from sim.core.cards import with_symbol
from sim.games.registry import game_of
from sim.play.round import Round

_STYLE = """<style>
.example { background: #14603f; color: #fff; border-radius: 12px; padding: 16px; display: flex;
  flex-wrap: wrap; gap: 12px 24px; align-items: flex-start; }
.example section { padding: 8px; border: 2px solid transparent; border-radius: 10px; }
.example section.mover { border-color: #ffd76a; }
.example .name { font-size: 14px; margin-bottom: 6px; overflow-wrap: anywhere; }
.example .cards { display: grid; gap: 6px; }
.example .card { width: 48px; height: 66px; border-radius: 6px; background: #fff; color: #1a1a1a;
  display: flex; flex-direction: column; align-items: center; justify-content: center;
  font: 600 21px/1.1 sans-serif; box-shadow: 0 1px 3px #0006; box-sizing: border-box; }
.example .red { color: #c01c28; }
.example .unseen { background: repeating-linear-gradient(45deg, #c6d0dc 0 4px, #e3e8ee 4px 8px); }
.example .back { background: #27477a; color: #fff; border: 3px solid #fff; font-size: 16px; }
.example .empty { background: none; border: 2px dashed #fff6; box-shadow: none; }
</style>"""


def _card(card: str | None, unseen: bool = False) -> str:
    if card is None:
        return '<div class="card empty"></div>'
    rank, suit = ("JK", "★") if card == "JK" else (card[:-1], with_symbol(card)[-1] + "\ufe0e")
    classes = "card" + " red" * (card[-1] in "DH") + " unseen" * unseen
    label = card_words(card) + ", not seen by its owner" * unseen
    return (
        f'<div class="{classes}" role="img" aria-label="{label}"><span>{rank}</span><span>{suit}</span></div>'
    )


def _place(name: str, cards: str, columns: int = 1, mover: bool = False) -> str:
    return (
        f'<section class="{"mover" * mover}"><div class="name">{name}</div>'
        f'<div class="cards" style="grid-template-columns: repeat({columns}, 48px)">{cards}</div></section>'
    )


def picture(position: Round, names: list[str]) -> str:
    rules, scores = position.rules, position.result()["scores"]
    places = [
        _place("Stock<br>&nbsp;", f'<div class="card back">{position.stock_size}</div>'),
        _place("Pile<br>&nbsp;", _card(position.top)),
        _place("Drawn<br>&nbsp;", _card(position.drawn)),
    ]
    for seat, hand in enumerate(position.hands):
        unseen = [not (known or position.over) for known in position.known[seat]]
        ended = f", {game_of(rules).end_past}" if position.knocker == seat else ""
        places.append(
            _place(
                f"<b>{escape(names[seat])}</b><br>Seat {seat}, score {figure(scores[seat])}{ended}",
                "".join(map(_card, hand, unseen)),
                columns=presenter(rules).look(rules).columns,
                mover=not position.over and position.seat == seat,
            )
        )
    return f'{_STYLE}<div class="example">{"".join(places)}</div>'
