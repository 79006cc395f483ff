"""A round so far, as one seat knows it. It holds no card that the seat has not seen."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import compress
from typing import Protocol

from sim.core.cards import JOKER, parse_card
from sim.games.registry import game_of
from sim.rules import Rules

# What stands in for a card that the story does not name.
HIDDEN = -1
CAST_OFF = -2  # One that its holder went on to throw away, and so probably a poor one.
RELUCTANCE = 0.05  # how much less often that is a card that the holder would keep


@dataclass(frozen=True)
class Step:
    """One move.

    Without a `move` it is whichever puts `throws` on the pile, or failing that the strategy's own choice.
    `card` is what a draw from the stock brings. `judged` says that the move is evidence about hidden cards.
    Every game's places are spelled `swap SLOT`, or `toss` for the card just drawn. A flip that is a whole
    turn has no draw before it.
    """

    seat: int
    phase: str
    move: str | None = None
    card: int = HIDDEN
    throws: int | None = None
    judged: bool = False


@dataclass(frozen=True)
class Story:
    """`dealt` is the hands in the order of the deal, then the first card of the pile.

    `kept` names cards that rivals must not throw at a step that leaves the choice to them. `skipped` turns
    went before the first step and left no trace. `notice` says what the story leaves out, if anything.
    """

    rules: Rules
    players: int
    seat: int
    dealt: tuple[int, ...]
    steps: tuple[Step, ...]
    kept: frozenset[int] = frozenset()
    skipped: int = 0
    notice: str | None = None

    @property
    def first_stock(self) -> int:
        """The cards that the deal leaves."""
        return self.rules.deck_size - len(self.dealt)


class Played(Protocol):
    """What a story needs of a `Round`."""

    rules: Rules
    players: int
    moves: list[str]
    movers: list[int]

    @property
    def seat(self) -> int: ...
    @property
    def cards(self) -> list[str]: ...


def story_of(played: Played) -> Story:
    """What the seat to move has seen of a round."""
    cards, moves = list(map(parse_card, played.cards)), zip(played.movers, played.moves, strict=True)
    return tell_story(played.rules, played.players, played.seat, cards, moves)


@lru_cache(maxsize=64)
def _looked_at(rules: Rules) -> list[bool]:
    """By slot, whether a player sees the card at the deal."""
    game = game_of(rules)
    state = game.state(game.numbers(rules, 2, 0))
    game.deal(state)
    return [game.is_known(state, 0, slot) for slot in range(rules.hand_size)]


def tell_story(
    rules: Rules, players: int, me: int, cards: Sequence[int], moves: Iterable[tuple[int, str]]
) -> Story:
    """What seat `me` has seen, of the cards that have left the deck and the moves with their seats."""
    size, secret = rules.hand_size, not game_of(rules).face_up

    # Cards are followed by their place in the order of the deck.
    hands = [list(range(seat, players * size, players)) for seat in range(players)]
    top = drawn = last_dealt = players * size
    seen = {top, *compress(hands[me], _looked_at(rules))}
    told: list[tuple[Step, int | None]] = []
    for seat, move in moves:
        word, _, target = move.partition(" ")
        judged = secret and seat != me
        if word == "discard":
            told.append((Step(seat, "place", throws=parse_card(target), judged=judged), None))
            continue
        phase = {"flip": "flip", "pass": "flip", "swap": "place", "toss": "place"}.get(word, "draw")
        if word == "stock":
            drawn = last_dealt = last_dealt + 1
            if seat == me or not secret:
                seen.add(drawn)
        elif word == "take":
            drawn = top
        elif word == "flip":
            seen.add(hands[seat][int(target) - 1])
        elif phase == "place":
            top = drawn
            if word == "swap":
                top, hands[seat][int(target) - 1] = hands[seat][int(target) - 1], drawn
            seen.add(top)
        told.append((Step(seat, phase, move, judged=judged), drawn if word == "stock" else None))

    def name(place: int | None) -> int:
        return min(cards[place], JOKER) if place is not None and place in seen else HIDDEN

    steps = [Step(s.seat, s.phase, s.move, name(place), s.throws, s.judged) for s, place in told]
    return Story(rules, players, me, tuple(map(name, range(players * size + 1))), tuple(steps))


def without_reading(story: Story, choose: Callable[[list[int]], int] | None = None) -> Story:
    """The story with the rivals' moves spelled out in the plainest way, and only a knock taken as evidence.

    Deals that fit it are easy to find, however many rivals there are and however they played. Where a discard
    may have been the card just drawn or one that was held, it was the one drawn, unless `choose` picks.
    """
    # Cards are followed by their place in this list.
    cards, dealt = [*story.dealt, *(step.card for step in story.steps)], len(story.dealt)
    hands = [list(range(seat, dealt - 1, story.players)) for seat in range(story.players)]
    top = drawn = dealt - 1
    # Stocks are numbered from 0. A card that is buried in the pile can only come back from the next.
    stock_at, stock_of, draws = dict.fromkeys(range(dealt), 0), dict[int, int](), 0
    moves = []
    for place, step in enumerate(story.steps, dealt):
        move, hand = step.move, hands[step.seat]
        if step.phase == "draw":
            move = move or "stock"
            drawn = place if move == "stock" else top
            if move == "stock":
                stock_at[place] = draws // story.first_stock
                stock_of[cards[top]], draws = stock_at[place] + 1, draws + 1
        elif step.phase == "place":
            if move is None:
                held, wanted = [drawn, *hand], step.throws
                unnamed = [at for at in held if cards[at] < 0]
                if wanted is None:
                    top = [*unnamed, *hand][0]
                else:
                    twins = story.rules.decks > 1
                    # A taken card may have to be kept, so one like it that is thrown at once is its twin.
                    if drawn == top and (story.rules.jokers > 1 if wanted == JOKER else twins):
                        held = hand
                    fitting = [at for at in held if cards[at] == wanted][:1] or [
                        at for at in unnamed if twins or stock_at[at] == stock_of.get(wanted, 0)
                    ]
                    if not fitting:
                        return story
                    top = choose(fitting) if choose else fitting[0]
                    cards[top] = wanted
                move = "toss" if top == drawn else f"swap {hand.index(top) + 1}"
            top = drawn
            if move != "toss":
                top, hand[int(move[-1]) - 1] = hand[int(move[-1]) - 1], drawn
        moves.append(move)
    steps = [
        Step(step.seat, step.phase, move, card, judged=step.judged and move == "knock")
        for step, move, card in zip(story.steps, moves, cards[dealt:], strict=True)
    ]
    notice = "No deal explains the rivals' draws and discards, so this advice reads nothing into them."
    notice = f"{story.notice or ''} {notice}".strip()
    return replace(story, dealt=tuple(cards[:dealt]), steps=tuple(steps), notice=notice)
