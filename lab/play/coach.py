"""Hints and the coach's report, valued in the background from what the player knew."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

from lab.play.table import Lesson, log
from lab.play.words import card_words, move_words, sentence, with_symbols
from sim.core.errors import InputError
from sim.play.round import Round
from sim.strategies.roster import built_in

if TYPE_CHECKING:
    from lab.advice.result import Advice, MoveValue

Adviser = Callable[[Round, str | None], "Advice"]
PEOPLE = "casual"
_WORKERS = ThreadPoolExecutor(2, thread_name_prefix="advice")


def ask_advisor(position: Round, rival: str | None) -> "Advice":
    """With no `rival` strategy they are people, taken for `casual`. A user's own is taken for `expert`."""
    from lab import advice  # Slow to import, and a game can begin without it.

    against = PEOPLE if rival is None else rival if rival in built_in(position.rules) else "expert"
    return advice.advise_round(position, against, for_match=position.standing is not None)


class Valuing:
    """Positions being valued one after another. `found` grows as the answers come."""

    def __init__(self, positions: Sequence[Round], rival: str | None, adviser: Adviser) -> None:
        self.found: list[Advice] = []
        self.failure: str | None = None
        self._positions, self._rival, self._adviser = positions, rival, adviser
        self._stopped = threading.Event()
        _WORKERS.submit(self._value_next)

    @property
    def pending(self) -> bool:
        return self.failure is None and len(self.found) < len(self._positions)

    def _value_next(self) -> None:
        if self._stopped.is_set() or not self.pending:
            return
        try:
            self.found.append(self._adviser(self._positions[len(self.found)], self._rival))
        except Exception as error:
            log.exception("The advisor failed")
            self.failure = (
                str(error) if isinstance(error, InputError) else "The server’s log has the details."
            )
        # To the back of the line, so that somebody's hint need not wait for a whole report.
        _WORKERS.submit(self._value_next)

    def stop(self) -> None:
        self._stopped.set()


class Hint(Valuing):
    def __init__(self, position: Round, rival: str | None, adviser: Adviser) -> None:
        super().__init__([position.copy()], rival, adviser)

    def screen(self) -> dict[str, Any]:
        if self.pending:
            return {"heading": "Hint:", "text": "Weighing your moves…", "pending": True, "move": None}
        if self.failure:
            return {
                "heading": "No hint:",
                "text": f"The advisor failed. {self.failure} Ask again.",
                "move": None,
            }
        advice = self.found[0]
        note = "Only advice: it uses what you can know, so it cannot see what is coming."
        if len(advice.moves) > 1:
            note += f" Lead over the next best move, with its 95% interval: {_gap(advice, advice.moves[1])}."
        return {
            "heading": "Advice:",
            "text": with_symbols(advice.reason),
            "note": " ".join([note, *_caveats([advice])]),
            "move": advice.best.move,
        }


class Report(Valuing):
    """Each decision against the best move that the advisor finds for it."""

    def __init__(self, lesson: Lesson, adviser: Adviser) -> None:
        self._pupils = lesson.pupils
        found = [decision for seat in lesson.pupils for decision in lesson.history.decisions(seat)]
        self._decisions = sorted(found, key=lambda decision: len(decision[0].moves))
        super().__init__([position for position, _ in self._decisions], lesson.against, adviser)

    def screen(self) -> dict[str, Any]:
        found = list(self.found)
        rows = [
            self._row(position, move, advice)
            for (position, move), advice in zip(self._decisions, found, strict=False)
        ]
        if self.failure:
            summary = f"The advisor failed. {self.failure}"
        elif len(found) < len(self._decisions):
            summary = f"Valuing decision {len(found) + 1} of {len(self._decisions)}…"
        elif costly := [row for row in rows if row["grade"] == "costly"]:
            worst = max(costly, key=lambda row: row["cost"])
            worst["grade"] = "costliest"
            summary = f"Costliest decision · {worst['turn']}: {worst['played']}. {worst['verdict']}"
        else:
            summary = (
                "No decision was clearly worse than the best." if rows else "There was no decision to make."
            )
        note = (
            "Each move is judged by what could be known at the time, not by how the cards fell. "
            "A cost is the chance of winning the match that a move gave up or, where that is too close to "
            "call, its edge in this round. Intervals are 95%."
        )
        return {
            "summary": summary,
            "rows": rows,
            "failed": bool(self.failure),
            "note": " ".join([note, *_caveats(found)]),
        }

    def _row(self, position: Round, move: str, advice: "Advice") -> dict[str, Any]:
        chosen = advice.value_of(move)
        amount, better = _gap(advice, chosen), move_words(advice.best.move)
        if chosen is advice.best:
            grade, verdict = "best", "The best move."
        elif chosen.behind_in_match or chosen.behind_in_round:
            grade, verdict = "costly", f"Better to {better}; your move cost {amount}."
        elif chosen.dominated_by:
            grade = "costly"
            verdict = f"Better to {move_words(chosen.dominated_by)}, which is never worse and may do better."
        elif chosen.behind == 0 and chosen.match_chance == advice.best.match_chance:
            grade, verdict = "best", f"As good as “{better}”."
        else:
            grade, verdict = "close", f"Too close to call: the lead of “{better}” is {amount}."
        who = f"{self._pupils[position.seat]} · " if len(self._pupils) > 1 else ""
        return {
            "turn": who + _own_turn(position),
            "cards": _known_cards(position),
            "seen": _situation(position),
            "played": move_words(move),
            "verdict": verdict,
            "grade": grade,
            "cost": [_match_cost(advice, chosen), chosen.behind],
        }


def _caveats(found: Sequence["Advice"]) -> list[str]:
    model = f"It takes your rivals to play like {PEOPLE}, a rough model of a person."
    caveats = [model for advice in found if advice.against == PEOPLE]
    return list(dict.fromkeys([*caveats, *(advice.notice for advice in found if advice.notice)]))


def _match_cost(advice: "Advice", chosen: "MoveValue") -> float:
    """The chance of winning the match that a move gives up, or 0 where that is too close to call."""
    best, own = advice.best.match_chance, chosen.match_chance
    return best.value - own.value if best and own and chosen.behind_in_match else 0.0


def _gap(advice: "Advice", chosen: "MoveValue") -> str:
    """How far a move is behind the best, in the match if that separates them, and how sure that is."""
    from lab.advice.words import span_words

    # A move can rank lower for the match's sake although it is ahead in the round.
    if chosen.match_behind_ci and (chosen.behind_in_match or chosen.behind_ci[1] < 0):
        low, high = (100 * end for end in chosen.match_behind_ci)
        digits = 1 if abs(low + high) >= 1 else 2
        amount = f"{(low + high) / 2:z.{digits}f} wins in 100 matches ({span_words(low, high, digits)})"
    else:
        digits = 2 if abs(chosen.behind) >= 0.01 else 3
        span = span_words(*chosen.behind_ci, digits)
        amount = f"{chosen.behind:z.{digits}f} {advice.unit} in this round ({span})"
    return amount.replace("-", "−")


def _own_turn(position: Round) -> str:
    turn = (position.turns + (position.phase == "draw") - 1) // position.players + 1
    return f"Turn {turn}" if turn else "Opening"


def _known_cards(position: Round) -> list[str | None]:
    hand = position.hands[position.seat]
    return [card if known else None for card, known in zip(hand, position.known[position.seat], strict=True)]


def _situation(position: Round) -> str:
    if position.drawn:
        return sentence(f"{'took' if position.taken else 'drew'} {card_words(position.drawn)}")
    return sentence(f"the top discard was {card_words(position.top)}")
