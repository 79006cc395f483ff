"""A round and a match as HTML, with every card in view. Styles are inline, as notebooks drop any others."""

from collections.abc import Sequence
from html import escape

from sim.core.cards import NUMBERS, with_symbol
from sim.games.registry import game_of
from sim.play.notation import NO_CARD_LEFT
from sim.play.position import Position
from sim.play.words import ENDING_WORDS, name_in_words

_FELT = (
    "background:#14603f;color:#fff;border-radius:12px;padding:16px;display:flex;flex-wrap:wrap;"
    "gap:12px 24px;align-items:flex-start;font:14px/1.4 sans-serif"
)
_CARD = (
    "width:48px;height:66px;border-radius:6px;box-sizing:border-box;display:flex;align-items:center;"
    "justify-content:center;text-align:center;font:600 21px/1.1 sans-serif;"
)
_FACE, _UNSEEN = "#fff", "#c6d0dc repeating-linear-gradient(45deg,#c6d0dc 0 4px,#e3e8ee 4px 8px)"
_BACK = "background:#27477a;border:3px solid #fff;font-size:16px"


def _number(value: float) -> str:
    return f"{value:g}".replace("-", "−")


def _numbered_face(number: int) -> str:
    """As at the card table: water stands higher on a card that costs more, and a minus card is gold."""
    level = f"{round(90 * number / max(NUMBERS))}%"
    return "#f5cb5c" if number < 0 else f"{_FACE} linear-gradient(0deg,#a5d0f0 {level},{_FACE} {level})"


def _card(card: str | None, unseen: bool = False) -> str:
    if card is None or card == NO_CARD_LEFT:
        label = ' role="img" aria-label="an empty slot"' * (card is not None)
        return f'<div{label} style="{_CARD}border:2px dashed #fff6"></div>'
    if card[-1].isdigit():
        text, face = with_symbol(card), _numbered_face(int(card))
    else:
        text, face = "JK<br>★" if card == "JK" else f"{card[:-1]}<br>{with_symbol(card)[-1]}\ufe0e", _FACE
    label = name_in_words(card) + ", not seen by its owner" * unseen
    look = f"color:{'#c01c28' if card[-1] in 'DH' else '#1a1a1a'};background:{_UNSEEN if unseen else face}"
    return f'<div role="img" aria-label="{label}" style="{_CARD}{look}">{text}</div>'


def _place(name: str, cards: Sequence[str], rows: int = 1, mover: bool = False) -> str:
    size = len(cards) // rows
    lines = "".join(
        f'<div style="display:flex;gap:6px;margin-top:6px">{"".join(cards[first : first + size])}</div>'
        for first in range(0, len(cards), size)
    )
    frame = f"padding:8px;border-radius:10px;border:2px solid {'#ffd76a' if mover else 'transparent'}"
    return f'<div style="{frame};overflow-wrap:anywhere">{name}{lines}</div>'


def picture(played: Position, names: Sequence[str] = ()) -> str:
    """The cards, with the mover's framed. `names` are by seat."""
    game, scores, known = game_of(played.rules), played.result()["scores"], played.known
    places = [
        _place("Stock<br>&nbsp;", [f'<div style="{_CARD}{_BACK}">{played.stock_size}</div>']),
        _place("Pile<br>&nbsp;", [_card(played.top)]),
        _place("Drawn<br>&nbsp;", [_card(played.drawn)]),
    ]
    for seat, hand in enumerate(played.hands):
        name, about = (names[seat], f"Seat {seat}, score") if names else (f"Seat {seat}", "Score")
        ended = f", {game.end_past}" * (played.knocker == seat)
        cards = [_card(card, not (seen or played.over)) for card, seen in zip(hand, known[seat], strict=True)]
        label = f"<b>{escape(name)}</b><br>{about} {_number(scores[seat])}{ended}"
        places.append(_place(label, cards, game.hand_rows, not played.over and played.seat == seat))
    return f'<div style="{_FELT}">{"".join(places)}</div>'


def round_html(played: Position, names: Sequence[str] = ()) -> str:
    """The picture, under a line on where the round stands."""
    if played.over:
        costs = (game_of(played.rules).cost_name or played.rules.cost_unit).replace("_", " ").capitalize()
        stage = f"Ended on turn {played.turns}" if played.turns else "Ended at the deal"
        stage += f" by {ENDING_WORDS[played.result()['ending']]}. "
        stage += f"{costs} by seat: {', '.join(map(_number, played.costs))}."
    else:
        turn = played.turn
        stage = f"Turn {turn}" if turn else "Before the first turn"
        stage += f": seat {played.seat} is to move ({', '.join(played.legal_moves())})."
        stage += " A striped card has not been seen by its owner." * (not all(map(all, played.known)))
    return f"<div><p><b>{escape(played.rules.title)}.</b> {stage}</p>{picture(played, names)}</div>"


def match_html(
    played: Position, seats: Sequence[int], scorecard: Sequence[tuple[list[int], list[int]]], stage: str
) -> str:
    """Each player's lives or total after each round, and then the round in play."""
    names = [f"Player {player}" for player in range(len(scorecard[0][0]))]
    head = "".join(f"<th>{each}</th>" for each in ("After round", *names))
    body = ""
    for number, (standing, still_in) in enumerate(scorecard):
        cells = [_number(value) if player in still_in else "out" for player, value in enumerate(standing)]
        body += f"<tr>{''.join(f'<td>{cell}</td>' for cell in (number or 'Start', *cells))}</tr>"
    title = f"<b>{game_of(played.rules).standing_name.capitalize()} in the match</b>, {stage}"
    title += f". It is played to {played.rules.target} points." * bool(played.rules.target)
    table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    return f"<div><p>{title}</p>{table}{round_html(played, [names[player] for player in seats])}</div>"
