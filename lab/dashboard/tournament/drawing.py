"""A moment of a round as HTML, with every card in view, and each move in words."""

from html import escape
from typing import TYPE_CHECKING

from sim.core.cards import with_symbol

if TYPE_CHECKING:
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


def spoken(card: str) -> str:
    return "a joker" if card == "JK" else with_symbol(card)


def _card(card: str | None, unseen: bool = False) -> str:
    if card is None:
        return '<div class="card empty"></div>'
    rank, suit = ("JK", "★") if card == "JK" else (card[:-1], with_symbol(card)[-1] + "\ufe0e")
    classes = "card" + " red" * (card[-1] in "DH") + " unseen" * unseen
    label = spoken(card) + ", not seen by its owner" * unseen
    return (
        f'<div class="{classes}" role="img" aria-label="{label}"><span>{rank}</span><span>{suit}</span></div>'
    )


def _place(name: str, cards: str, columns: int = 1, mover: bool = False) -> str:
    return (
        f'<section class="{"mover" * mover}"><div class="name">{name}</div>'
        f'<div class="cards" style="grid-template-columns: repeat({columns}, 48px)">{cards}</div></section>'
    )


def draw_table(moment: "Round", names: list[str]) -> str:
    golf, scores = moment.rules.game != "scat", moment.result()["scores"]
    places = [
        _place("Stock<br>&nbsp;", f'<div class="card back">{moment.stock_size}</div>'),
        _place("Pile<br>&nbsp;", _card(moment.top)),
        _place("Drawn<br>&nbsp;", _card(moment.drawn)),
    ]
    for seat, hand in enumerate(moment.hands):
        unseen = [golf and not moment.over and not moment.known[seat][slot] for slot in range(len(hand))]
        ended = ", ended it" if moment.knocker == seat else ""
        places.append(
            _place(
                f"<b>{escape(names[seat])}</b><br>Seat {seat}, score {scores[seat]:g}{ended}",
                "".join(map(_card, hand, unseen)),
                columns=len(hand) // 2 if golf else len(hand),
                mover=not moment.over and moment.seat == seat,
            )
        )
    return f'{_STYLE}<div class="example">{"".join(places)}</div>'


def tell_move(before: "Round", after: "Round", names: list[str]) -> str:
    verb, _, what = after.moves[-1].partition(" ")
    drawn = spoken(after.drawn or before.drawn or "JK")
    slot = spoken(before.hands[before.seat][int(what) - 1]) if what.isdigit() else ""
    deed = {
        "stock": f"draws {drawn} from the stock",
        "take": f"takes {drawn} from the pile",
        "discard": f"discards {spoken(what) if verb == 'discard' else ''}",
        "swap": f"puts {drawn} in slot {what} and throws away {slot}",
        "toss": f"throws {drawn} away",
        "flip": f"turns up {slot} in slot {what}",
        "knock": "knocks",
        "end": "finds the stock empty and does not draw",
    }[verb]
    return f"Seat {before.seat} ({names[before.seat]}) {deed}."


def tell_result(finished: "Round") -> str:
    from lab.play.showdown import penalty_words

    result = finished.result()
    if "lives_lost" not in result:
        return " ".join(
            f"Seat {seat} scores {points}. {penalty_words(finished, seat)}".strip()
            for seat, points in enumerate(result["scores"])
        )
    losses = [
        f"Seat {seat} loses {'a life' if lost == 1 else 'two lives'} with {result['scores'][seat]:g}."
        for seat, lost in enumerate(result["lives_lost"])
        if lost
    ]
    return " ".join(losses) or "Nobody loses a life."
