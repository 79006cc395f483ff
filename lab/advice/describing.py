"""Reads a position as a player at a real table describes it."""

from collections.abc import Iterable, Sequence
from typing import Any

from lab.advice.game_advice import TooEarly, positions_of
from lab.advice.typed_position import FROM_STOCK, Recalled, TypedPosition
from sim.core.cards import JOKER, card_name
from sim.core.errors import InputError
from sim.core.moves import EMPTY, TURN_LIMIT
from sim.formats.parsing import whole_number, word
from sim.formats.text import located
from sim.games.registry import game_of
from sim.play.log import HIDDEN, Log
from sim.play.notation import NO_CARD_LEFT, UNSEEN, cards_in, check_columns
from sim.rules import Rules

CardText = str | Sequence[str]

BETWEEN_RIVALS = "/"
TOOK_TOP = "top"
"""As the drawn card, it leaves no doubt that this was the top discard and not its twin."""
GONE = NO_CARD_LEFT
_BLANKS = {UNSEEN: HIDDEN, "-": FROM_STOCK, GONE: EMPTY}
_SIGNS = {card: sign for sign, card in _BLANKS.items()}


def read_cards(rules: Rules, text: CardText, what: str, blanks: str = "") -> list[int]:
    """Cards, among which the signs in `blanks` may stand.

    Those are `?` for a card unknown, `-` for a draw from the stock, and `x` for a slot whose column has left.
    """
    with located(what):
        return cards_in(rules, text, {sign: _BLANKS[sign] for sign in blanks})


def spell_cards(cards: Iterable[int]) -> str:
    return " ".join(_SIGNS.get(card) or card_name(card) for card in cards)


def describe(
    rules: Rules,
    hand: CardText,
    top: str,
    turn: int,
    players: int = 2,
    drawn: str | None = None,
    took: CardText | None = None,
    threw: CardText | None = None,
    knocked: int = False,
    rivals: Sequence[CardText] | str = (),
    tossed: bool = False,
    i_took: CardText | None = None,
    i_threw: CardText | None = None,
    discards: CardText | None = None,
) -> Log:
    """The log of a typed position, or an InputError that says why the position cannot be."""
    knocked = whole_number(int(knocked or 0), "The number of turns since the knock", 0, players - 1)
    last_turns = players - 1 if positions_of(rules).last_turns_after_going_out else knocked
    turn = whole_number(turn, "turn", 1, TURN_LIMIT + last_turns)
    me = (turn - 1) % players
    hands = _hands(rules, players, me, hand, [rivals] if isinstance(rivals, str) else rivals)
    top_card = _one_card(rules, top, "the top discard")
    said_top = str(drawn).strip().lower() == TOOK_TOP
    drawn_card = (
        top_card if said_top else None if drawn is None else _one_card(rules, drawn, "the drawn card")
    )
    took_top = said_top or drawn_card == top_card < JOKER  # Jokers and numbered cards have too many twins.
    recalled = _recalled(rules, players, took, threw)
    own_takes = None if i_took is None else read_cards(rules, i_took, "what you took", "?-")
    recalled[players] = Recalled(own_takes, read_cards(rules, i_threw or "", "what you threw", "?"))
    buried = read_cards(rules, discards or "", "the discards")
    if buried:
        _check_discards(rules, recalled)

    on_table = [card for cards in hands.values() for card in cards if card >= 0] + [top_card, *buried]
    if drawn_card is not None and not took_top:
        on_table.append(drawn_card)
    rules.deck.check(on_table)
    thrower = 2 if knocked == 1 else 1
    if tossed:
        _check_toss(rules, drawn_card)
    elif turn > thrower and recalled[thrower].throws[-1:] != [top_card]:
        recalled[thrower].throws.append(top_card)
    position = (hands, top_card, drawn_card, took_top, tossed, knocked, recalled, buried)
    return TypedPosition(rules, players, turn, *position).log()


def earliest_turn(rules: Rules, players: int, **position: Any) -> int:
    """The first turn that leaves time for all that a description tells. It takes `describe`'s arguments."""
    first = 1
    if knocked := position.get("knocked"):
        first += knocked + players * (not positions_of(rules).first_turn_knock)
    for turn in range(first, TURN_LIMIT):
        try:
            describe(rules, turn=turn, players=players, **position)
        except TooEarly:
            continue
        except InputError:
            pass  # No later turn would mend that.
        return turn
    return TURN_LIMIT


def _recalled(
    rules: Rules, players: int, took: CardText | None, threw: CardText | None
) -> dict[int, Recalled]:
    """Each text may tell of several rivals, in the order of play and ending with the player before you."""

    def by_rival(text: CardText | None, verb: str, blanks: str) -> dict[int, list[int]]:
        if text is None:
            return {}
        parts = word(text if isinstance(text, str) else " ".join(map(str, text))).split(BETWEEN_RIVALS)
        if len(parts) >= players:
            raise InputError(f"You have told what {len(parts)} rivals {verb}, at a table of {players}.")
        lists = [read_cards(rules, part, f"what the rival {verb}", blanks) for part in reversed(parts)]
        return {ago: cards for ago, cards in enumerate(lists, 1) if cards or len(lists) == 1}

    takes, throws = by_rival(took, "took", "?-"), by_rival(threw, "threw", "?")
    return {ago: Recalled(takes.get(ago), throws.get(ago, [])) for ago in range(1, players)}


def _one_card(rules: Rules, text: str, what: str) -> int:
    cards = read_cards(rules, text, what)
    if len(cards) != 1:
        raise InputError(f"Give one card as {what}, not {len(cards)}.")
    return cards[0]


def _hands(
    rules: Rules, players: int, me: int, hand: CardText, rivals: Sequence[CardText]
) -> dict[int, list[int]]:
    """The cards of each seat whose turns need no guessing: the player's, and all that lie face up."""
    if rivals and not game_of(rules).face_up:
        raise InputError("A rival's cards are hidden in this game. Give what they took and threw instead.")
    if len(rivals) != players - 1 and game_of(rules).face_up:
        raise InputError(
            f"Give the layout of each rival ({players - 1}), starting on your left, "
            f"such as '{positions_of(rules).example}'."
        )
    hands, blanks = {}, positions_of(rules).blanks
    for place, text in enumerate([hand, *rivals]):
        what = "a rival's layout" if place else "your hand"
        cards = hands[(me + place) % players] = read_cards(rules, text, what, blanks + GONE * bool(blanks))
        if len(cards) != rules.hand_size:
            how = ", in the order of the slots and with ? for each one unseen" * bool(blanks)
            how += f" and {GONE} for each one that has left" * (GONE in blanks)
            raise InputError(f"Give {rules.hand_size} cards as {what}{how}, not {len(cards)}.")
        with located(what):
            check_columns(rules, cards)
    return hands


def _check_discards(rules: Rules, recalled: dict[int, Recalled]) -> None:
    if not game_of(rules).face_up:
        raise InputError("In this game it matters who threw a card. Give what each player threw instead.")
    if any(each.throws for each in recalled.values()):
        raise InputError("Give either the discards or what each player threw, so that no card counts twice.")


def _check_toss(rules: Rules, drawn: int | None) -> None:
    if not positions_of(rules).flips_after_toss:
        raise InputError("Under these rules a toss ends your turn, so there is no move to make after it.")
    if drawn is not None:
        raise InputError("The card that you tossed is the top discard. Leave out the drawn card.")
