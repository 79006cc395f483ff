"""How each game of Golf is offered and explained at the card table."""

from collections import Counter
from dataclasses import replace

from lab.play.screen.presenter import Look
from sim.core.amounts import counted, signed
from sim.games.golf.rules import GolfRules

_CLOSE_CALL = 0.5, 6
_LOOKS = {
    "golf4": Look(
        "Four cards face down. Remember them, and score low.",
        [None, None, "KS", "JK"],
        ["9C 9D KS 4H", "9C 4H KS 9D", "7C 7D 7H 2S", "5C 5D 5H 5S"],
        close_call=(0.3, 3),
        peek=(2, 3),
    ),
    "golf6": Look(
        "Pair your columns and score low before anyone goes out.",
        ["7D", None, "KC", "7S", "AH", None],
        ["7D KC QH 7S AH 2C", "8C 8D 3S 4H 6C 3D"],
        _CLOSE_CALL,
    ),
    "golf8": Look(
        "Numbered cards. Pair your columns, best of all with one number.",
        ["8", None, "-5", "8", "8", "3", None, None],
        ["9 4 0 -5 9 1 4 -5", "6 2 6 11 6 0 6 3"],
        _CLOSE_CALL,
    ),
    "golf9": Look(
        "Three rows of three. It takes three alike to score 0.",
        ["9D", None, "KC", "9S", "AH", None, "9H", None, None],
        ["9D KC 4H 9S AH 4C 9H 2C 7D", "5C 5D 5S 3H KD AC 8S 3C KH"],
        _CLOSE_CALL,
    ),
    "golf12": Look(
        "Numbered cards. Clear columns of three alike, and score low.",
        ["12", None, "-2", None, "12", "0", None, "5", None, None, "3", None],
        ["12 4 -2 0 12 4 1 3 12 7 0 -1"],
        close_call=(1, 20),  # Going out and failing doubles a score.
    ),
}


def look(rules: GolfRules) -> Look:
    usual = _LOOKS[rules.game]
    alike = ["5C 9H 5D 5H 4C 5S"] * (rules.layout.face_up and rules.four_alike is not None)
    may_pass = rules.flip_after_toss and bool(rules.flip_optional)
    return replace(usual, examples=[*usual.examples, *alike], may_pass=may_pass)


def how_to_play(rules: GolfRules) -> list[str]:
    passing = {False: ".", True: ", or pass.", "last": ". If it is your last one, you may pass instead."}
    turn = [
        _deck(rules),
        "On your turn, draw from the stock or take the top discard. Then pick one of your cards to replace; "
        "it goes on the pile, and you may not look at it first.",
        "Or discard the card you drew."
        + f" You then turn up a face-down card{passing[rules.flip_optional]}" * rules.flip_after_toss
        + ("" if rules.toss_taken else " A card taken from the pile has to be kept."),
        "Instead of drawing, you may turn up one face-down card as your whole turn. You can go out that way."
        * rules.flip_as_turn,
    ]
    if not rules.layout.face_up:
        return [
            "You have four cards, face down, and want them to total as little as possible.",
            "You see the two nearest once, at the start. New cards go in face down, so remember them, "
            "or switch on Memory aid.",
            *turn,
            "When you think you are lowest, knock instead of drawing. The others get one more turn each.",
        ]
    return [
        f"You have {rules.layout.rows} rows of {rules.layout.columns} cards, face down, "
        "and want them to total as little as possible.",
        f"Start by turning up {counted(rules.opening_flips, 'card')}." if rules.opening_flips else "",
        *turn,
        "A column of three alike goes onto the pile as soon as it is face up, and its slots stay empty."
        * rules.columns_leave,
        "New cards go in face up. You go out by having none left face down, and then "
        + ("the others get one more turn each." if rules.last_turn else "the round stops at once."),
    ]


def _deck(rules: GolfRules) -> str:
    deck = rules.deck
    if not deck.numbered:
        return "Two decks are shuffled together, so the same card can come twice." * (rules.decks > 1)
    copies = {number: count for number, count in zip(rules.points, deck.rank_copies, strict=True) if count}
    ((usual, _),) = Counter(copies.values()).most_common(1)
    others = [number for number, count in copies.items() if count == usual]
    unusual = (
        f"{count} copies of the {signed(number)}" for number, count in copies.items() if count != usual
    )
    return (
        f"The deck has {deck.size} cards: {', '.join(unusual)}, and {usual} of each of the other numbers, "
        f"which run from {signed(others[0])} to {others[-1]}."
    )
