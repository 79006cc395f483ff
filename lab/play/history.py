"""A round together with what happened in it, move by move."""

from dataclasses import dataclass

from sim.play.round import Round


@dataclass(frozen=True)
class Step:
    """One move. `card` is the card that was drawn, placed or turned, which may be a secret.

    `position` is the slot, or the place in a Scat hand, and `thrown` the card that went on the pile.
    """

    seat: int
    action: str
    card: str | None = None
    position: int | None = None
    thrown: str | None = None
    reshuffled: bool = False


class History:
    """Plays moves on a fresh `Round`, which judges them, and notes what the players saw."""

    def __init__(self, fresh: Round) -> None:
        self.round = fresh
        self._start = fresh.copy()
        self.steps: list[Step] = []
        # In Scat a hand keeps its order on the screen, and a new card joins on the right.
        self.hands = [list(hand) for hand in fresh.hands]

    def play(self, move: str) -> None:
        played = self.round
        seat, held, stock = played.seat, played.drawn, played.stock_size
        played.play(move)
        action, _, detail = played.moves[-1].partition(" ")
        hand, game = self.hands[seat], played.rules.game
        if action in ("stock", "take"):
            step = Step(seat, action, played.drawn, reshuffled=action == "stock" and not stock)
            if game == "scat" and played.drawn:
                hand.append(played.drawn)
        elif action == "discard":
            step = Step(seat, action, position=hand.index(detail), thrown=detail)
            hand.remove(detail)
        elif action == "swap" and held:
            slot = int(detail) - 1
            step = Step(seat, action, held, slot, thrown=hand[slot])
            hand[slot] = held
        elif action == "flip":
            step = Step(seat, action, hand[int(detail) - 1], int(detail) - 1)
        else:
            step = Step(seat, action, thrown=held)
        self.steps.append(step)

    def before(self, count: int) -> "History":
        """A new history that stops after the first `count` moves."""
        earlier = History(self._start.copy())
        for move in self.round.moves[:count]:
            earlier.play(move)
        return earlier

    def decisions(self, seat: int) -> list[tuple[Round, str]]:
        """Each position in which `seat` had a choice, with the move that it made."""
        position, found = self._start.copy(), []
        for move in self.round.moves:
            if position.seat == seat and len(position.legal_moves()) > 1:
                found.append((position.copy(), move))
            position.play(move)
        return found
