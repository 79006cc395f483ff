"""Cards and moves as they are said at the table. The words name only the cards that the event names."""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from sim.core.amounts import listed
from sim.core.cards import card_name, with_symbol
from sim.play.log import HIDDEN, Event, Log

ENDING_WORDS = {
    "knock": "a knock",
    "thirty_one": "a hand of 31",
    "stock": "an empty stock",
    "all_up": "going out",
    "turn_limit": "the turn limit",
}


class Phrase(NamedTuple):
    """One move, such as "take the 4♠", "taking the 4♠" and "took the 4♠"."""

    order: str
    noun: str
    past: str


def card_words(card: int, unseen: str = "a card") -> str:
    return unseen if card == HIDDEN else name_in_words(card_name(card))


def name_in_words(name: str) -> str:
    return "a joker" if name == "JK" else f"the {with_symbol(name)}"


def capital(words: str) -> str:
    return words[:1].upper() + words[1:]


@lru_cache(maxsize=4096)  # The table tells a whole round again at each click.
def phrase(event: Event, *, knocked: bool = False) -> Phrase:
    """`knocked` says that somebody has, after which `end` only keeps the hand."""
    card, slot = "" if event.card == HIDDEN else card_words(event.card), f"slot {(event.slot or 0) + 1}"
    match event.verb:
        case "stock":
            verb, rest = "draw drawing drew", f"{card} from the {'reshuffled ' * event.reshuffled}stock"
        case "take":
            verb, rest = "take taking took", card or "the discard"
        case "knock":
            verb, rest = "knock knocking knocked", ""
        case "end":
            verb, rest = ("keep keeping kept", "the hand") if knocked else ("end ending ended", "the round")
        case "discard" | "toss":
            verb, rest = "discard discarding discarded", card_words(event.thrown, "the drawn card")
        case "swap":
            old = card_words(event.thrown, "the unseen card")
            verb, rest = "swap swapping swapped", f"out {old} in {slot}" + f" for {card}" * bool(card)
        case "flip":
            verb, rest = "turn turning turned", f"up {card} in {slot}" if card else f"up {slot}"
        case _:
            verb, rest = "turn turning turned", "up nothing"
    rest += ", which cleared its column" * bool(event.cleared)
    return Phrase(*(f"{form} {rest.strip()}".rstrip() for form in verb.split()))


def turns_in_words(log: Log) -> list[tuple[int, str]]:
    """The seat and the telling of each turn so far, such as "took the 4♠ and discarded the 2♣"."""
    knocked = log.knocked
    return [
        (seat, listed([phrase(event, knocked=knocked).past for event in events]))
        for seat, events in groupby(log.events, lambda event: event.seat)
    ]
