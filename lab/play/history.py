"""A round together with what happened in it, move by move."""

from dataclasses import dataclass

from sim.play.round import Round


@dataclass(frozen=True)
class Deed:
    """One move. `card` is the card that was drawn, placed or turned, which may be a secret.

    `position` is the card's place in the hand, and `thrown` the card that went on the pile.
    """

    seat: int
    action: str
    card: str | None = None
    position: int | None = None
    thrown: str | None = None
    reshuffled: bool = False


def is_blind(position: Round) -> bool:
    return position.phase == "flip" and "pass" not in position.legal_moves()


class History:
    """Plays moves on a fresh `Round`, which judges them, and notes what the players saw."""

    def __init__(self, fresh: Round) -> None:
        self.round = fresh
        self._start = fresh.copy()
        self.deeds: list[Deed] = []
        self.blind: set[int] = set()
        """The moves, counted from 0, that only chose among face-down cards."""
        # A hand keeps its order on the screen, and a card drawn into it joins on the right.
        self.hands = [list(hand) for hand in fresh.hands]

    def play(self, move: str) -> None:
        played = self.round
        seat, held, stock = played.seat, played.drawn, played.stock_size
        blind = is_blind(played)
        played.play(move)
        if blind:
            self.blind.add(len(self.deeds))
        action, _, detail = played.moves[-1].partition(" ")
        hand = self.hands[seat]
        if action in ("stock", "take"):
            deed = Deed(seat, action, played.drawn, reshuffled=action == "stock" and not stock)
            if played.phase == "discard" and played.drawn:
                hand.append(played.drawn)
        elif action == "discard":
            deed = Deed(seat, action, position=hand.index(detail), thrown=detail)
            hand.remove(detail)
        elif action == "swap" and held:
            slot = int(detail) - 1
            deed = Deed(seat, action, held, slot, thrown=hand[slot])
            hand[slot] = held
        elif action == "flip":
            deed = Deed(seat, action, hand[int(detail) - 1], int(detail) - 1)
        else:
            deed = Deed(seat, action, thrown=held)
        self.deeds.append(deed)

    def before(self, count: int) -> "History":
        """A new history that stops after the first `count` moves."""
        earlier = History(self._start.copy())
        for move in self.round.moves[:count]:
            earlier.play(move)
        return earlier
