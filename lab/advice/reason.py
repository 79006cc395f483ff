"""The advice in one sentence."""

from collections.abc import Sequence

from lab.advice.game_advice import positions_of
from lab.advice.result import Chance, MoveValue
from sim.play.round import Round

RISKY = 0.25  # a knock that loses fewer showdowns than this is not turned down for its risk
SMALL_GAIN = 2


def reason_for(moves: Sequence[MoveValue], position: Round, unit: str) -> str:
    """The best move, a fact that speaks for it if there is one, and how it compares with the next best."""
    best = moves[0]
    order, this = _words(best.move, position)
    opening = order[0].upper() + order[1:]
    if len(moves) == 1:
        return f"{opening}: it is the only legal move."
    second = moves[1]
    other, fact = _words(second.move, position)[1], _fact(best, second, position)
    this = this if fact else "that"
    if best.match_chance and second.match_chance and second.behind_in_match:
        higher, lower = _told_apart(100 * best.match_chance.value, 100 * second.match_chance.value, 1)
        comparison = f"{this} wins the match {higher}% of the time, against {lower}% for {other}"
    elif second.behind_in_round:
        gain, when = _told_apart(second.behind, 0, 2)[0], " in this round" * bool(best.match_chance)
        comparison = f"on average {this} is {gain} {unit} better{when} than {other}"
    elif second.dominated_by:
        comparison = f"{other} can never do better"
    else:
        return f"{opening}{f': {fact}' if fact else ''}, though {other} is about as good."
    return f"{opening}: {f'{fact}, and ' if fact else ''}{comparison}."


def _told_apart(first: float, second: float, digits: int) -> tuple[str, str]:
    """Two different numbers, with as many digits as it takes to show that."""
    while round(first, digits) == round(second, digits):
        digits += 1
    return f"{first:.{digits}f}", f"{second:.{digits}f}"


def _words(move: str, position: Round) -> tuple[str, str]:
    return move_words(move, position.top, position.drawn, position.knocker is not None)


def move_words(move: str, top: str | None, drawn: str | None, knocked: bool) -> tuple[str, str]:
    """A move as an order, and as a noun."""
    word, _, target = move.partition(" ")
    order, noun, rest = {
        "knock": ("knock", "knocking", ""),
        "end": ("end", "ending", "your turn" if knocked else "the round"),
        "stock": ("draw", "drawing", "from the stock"),
        "take": ("take", "taking", f"the {top}"),
        "discard": ("discard", "discarding", f"the {target}"),
        "toss": ("toss", "tossing", f"the {drawn}"),
        "swap": ("swap", "swapping", f"into slot {target}"),
        "flip": ("turn", "turning", f"up slot {target}"),
        "pass": ("turn", "turning", "up no card"),
    }[word]
    return f"{order} {rest}".strip(), f"{noun} {rest}".strip()


def share_words(chance: Chance) -> str:
    """Only what is certain is called 0% or 100%."""
    words = f"{chance.value:.0%}"
    certain = chance.ci[0] == chance.ci[1] and chance.value in (0, 1)
    return words if certain else {"0%": "under 1%", "100%": "over 99%"}.get(words, words)


def _fact(best: MoveValue, second: MoveValue, position: Round) -> str | None:
    """Something that the player can check, and that favours `best` over `second`."""
    game = positions_of(position.rules)
    stakes = f" ({words})" if (words := game.stakes(position.players)) else ""
    if best.showdown and not second.showdown:
        if best.showdown.win.value <= best.showdown.lose.value:
            return None
        held = "your layout" if game.blanks else f"your {game.score(position):g}"
        going_out = "" if best.move == "knock" else "that goes out, "
        wins, loses = share_words(best.showdown.win), share_words(best.showdown.lose)
        return f"{going_out}{held} wins {wins} of showdowns and loses {loses}{stakes}"
    if second.showdown and not best.showdown and second.showdown.lose.value >= RISKY:
        ending = "a knock" if second.move == "knock" else "going out"
        return f"{ending} now would lose {share_words(second.showdown.lose)} of showdowns{stakes}"
    gain, card = game.fact(position, best.move, second.move), position.drawn or position.top
    if gain is None or isinstance(gain, str):
        return gain
    if gain <= 0:
        return f"the {card} does not improve your cards"
    return f"the {card} would improve your cards by only {gain:g}" if gain <= SMALL_GAIN else None
