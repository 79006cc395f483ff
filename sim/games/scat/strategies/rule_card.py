"""What a Scat rule card can ask about, and how its cases become a move."""

from typing import Annotated, Any, NamedTuple

from sim.core.moves import DRAW, KNOCK, NO_CARD, NOBODY, STOCK, TAKE, TURN_LIMIT
from sim.engine.ranks_and_suits import suit_of
from sim.games.card_language import CardLanguage, CaseList, Fact, group_of
from sim.games.card_sheet import KNOCK_LIST, WAIT_LIST, Sheet, fits_unless, mark_fits, write_facts
from sim.games.scat.rules import MOST_LIVES, ScatRules
from sim.games.scat.scoring import BEST_SCORE, card_points, suit_total
from sim.games.scat.strategies.simple import threshold
from sim.games.scat.view import DISCARDS, ScatView, halves_after
from sim.games.turns_and_rivals import least_rival, own_turns
from sim.jit.marks import inlined
from sim.jit.values import byte, each, item, most, pick, position, short, total

BEST_OF_TWO = 21
TIES = 64  # more than there are cards or half points, so a card's number only breaks ties
TAKE_LIST, LEAVE_LIST, KEEP_LIST = range(2, 5)
KEPT = (
    KEEP_LIST  # the first of the rows of marks for the four cards; each other list has the row of its number
)


def _score(meaning: str) -> Fact:
    return Fact(meaning, 0, BEST_SCORE, parts=2)


class Table(NamedTuple):
    turn: Annotated[int, Fact("which of your own turns this is", 1, TURN_LIMIT // 2)]
    score: Annotated[int, _score("the score of your three cards")]
    players: Annotated[int, Fact("how many players are left", 2, ScatRules.max_players)]
    lives: Annotated[int, Fact("your lives; 0 is on the county", 0, MOST_LIVES)]
    rival_lives: Annotated[int, Fact("the fewest lives that a rival has", 0, MOST_LIVES)]
    rival_took: Annotated[int, Fact("the most cards that a rival has picked up and kept", 0, 3)]
    suited: Annotated[
        int, Fact("the most cards that you hold of one suit; 3 for a scoring three of a kind", 1, 3)
    ]
    stock: Annotated[int, Fact("how many cards the stock has", 0, 52)]
    knocked: Annotated[bool, Fact("whether a rival has knocked")]


class Offer(NamedTuple):
    top: Annotated[int, Fact("the top discard's points", 2, 11)]
    gain: Annotated[int, _score("how much keeping the top discard would raise your score")]
    new_score: Annotated[int, _score("your best score if you kept the top discard")]
    rival_suit: Annotated[bool, Fact("whether the next player has picked up and kept a card of its suit")]


class Throw(NamedTuple):
    card: Annotated[int, Fact("the points of the card that you might throw", 2, 11)]
    leaves: Annotated[int, _score("the score that throwing it leaves")]
    best: Annotated[int, _score("the best score that any discard leaves")]
    rival_suit: Annotated[bool, Fact("whether the next player has picked up and kept a card of its suit")]


TABLE = group_of(Table)
OFFER = group_of(Offer, TABLE.end)
THROW = group_of(Throw, OFFER.end, len(DISCARDS))
_OFFER_ROW, _THROW_ROW = OFFER.start, THROW.start


@inlined
def _in_rivals_suit(card: int, view: ScatView) -> bool:
    return suit_total(suit_of(card), view.rival_cards[0]) > 0


@inlined
def _is_card(card: int) -> bool:
    return card != NO_CARD


@inlined
def _count(cards: tuple[int, ...]) -> int:
    return total(each(_is_card, cards))


@inlined
def _halves(view: ScatView) -> int:
    return byte(2 * view.score + view.half_point)


@inlined
def _table(view: ScatView) -> Table:
    first, second, third = each(suit_of, view.hand)
    pairs = total((first == second, first == third, second == third))
    return Table(
        turn=byte(own_turns(view) + 1),
        score=_halves(view),
        players=view.players,
        lives=view.lives,
        rival_lives=least_rival(view.rival_lives, view.players),
        rival_took=most(each(_count, view.rival_cards)),
        suited=pick(view.score > BEST_OF_TWO, byte(3), min(byte(pairs + 1), byte(3))),
        stock=view.stock_size,
        knocked=view.knocker != NOBODY,
    )


@inlined
def _left(slot: int, view: ScatView) -> int:
    """In half points, and below zero where the discard is not legal."""
    halves = item((*halves_after(view.hand, view.drawn, view.three_of_a_kind), _halves(view)), slot)
    return pick(item(view.scores_after, slot) < 0, byte(-1), halves)


@inlined
def _note_throw(slot: int, view: ScatView, left: tuple[int, ...], sheet: Sheet, lane: int) -> None:
    card = item((*view.hand, view.drawn), slot)
    facts = Throw(card_points(card), item(left, slot), most(left), _in_rivals_suit(card, view))
    write_facts(facts, sheet, _THROW_ROW, slot, lane)


@inlined
def _note(view: ScatView, sheet: Sheet, decision: int, lane: int) -> None:
    write_facts(_table(view), sheet, 0, 0, lane)
    if decision == DRAW:
        with_top = most(halves_after(view.hand, view.top, view.three_of_a_kind))
        gain = max(byte(with_top - _halves(view)), byte(0))
        offer = Offer(card_points(view.top), gain, with_top, _in_rivals_suit(view.top, view))
        write_facts(offer, sheet, _OFFER_ROW, 0, lane)
        sheet.ends_on[lane] = _halves(view)
    else:
        each(_note_throw, DISCARDS, view, each(_left, DISCARDS, view), sheet, lane)


@inlined
def _judge(sheet: Sheet, decision: int, slots: tuple[int, ...], lanes: int) -> None:
    if decision == DRAW:
        for which in (KNOCK_LIST, WAIT_LIST, TAKE_LIST, LEAVE_LIST):
            mark_fits(sheet, which, 0, which, lanes)
    else:
        for slot in DISCARDS:
            mark_fits(sheet, KEEP_LIST, slot, KEPT + slot, lanes)


@inlined
def _worth_of_throwing(slot: int, view: ScatView, sheet: Sheet, lane: int) -> int:
    left = _left(slot, view)
    rank = pick(sheet.marks[KEPT + slot, lane] != 0, byte(left - TIES), left)
    return pick(left < 0, short(-2 * TIES * TIES), short(TIES * rank - item((*view.hand, view.drawn), slot)))


@inlined
def _choose(view: ScatView, sheet: Sheet, decision: int, lane: int) -> int:
    if decision == DRAW:
        draw = pick(fits_unless(sheet, TAKE_LIST, lane), TAKE, STOCK)
        return byte(pick(view.can_knock & fits_unless(sheet, KNOCK_LIST, lane), KNOCK, draw))
    worths = each(_worth_of_throwing, DISCARDS, view, sheet, lane)
    return position(worths, most(worths))


def _as_threshold(rules: Any) -> dict[str, list[dict[str, Any]]]:
    gain = "0.5+" if rules.three_of_a_kind % 1 else "1+"
    return {"knock": [{"score": f"{threshold.parameters[0].default}+"}], "take": [{"gain": gain}]}


LANGUAGE = CardLanguage(
    lists={
        "knock": CaseList("Knock if any of these cases fits.", [TABLE, OFFER], ["knocked"]),
        "wait": CaseList("But do not knock if any of these fits.", [TABLE, OFFER], ["knocked"]),
        "take": CaseList("Take the top discard if any of these fits. Otherwise draw.", [TABLE, OFFER]),
        "leave": CaseList("But leave the top discard if any of these fits.", [TABLE, OFFER]),
        "keep": CaseList(
            "Discard to leave your best score, but keep a card that fits any of these, unless all do.",
            [TABLE, THROW],
        ),
    },
    fact_names=(
        *("turn", "score", "players", "lives", "rival_lives", "rival_took", "suited", "stock", "knocked"),
        *("top", "gain", "new_score", "rival_suit", "card", "leaves", "best"),
    ),
    note=_note,
    judge=_judge,
    choose=_choose,
    as_threshold=_as_threshold,
    score_name="score",
    column_names=("players", "rival_lives", "lives"),
)
