"""The conditions of a Golf card in words, and the heads of its table."""

from collections.abc import Sequence

from lab.games.golf.card_fit import points_in_deck
from lab.rule_cards.knock_table import Column, Ranges
from lab.rule_cards.phrases import Clause, cards, figure
from lab.rule_cards.words import CardWords
from sim.games.card_language import LARGEST
from sim.games.golf.layouts import MIDDLE_LAYOUT
from sim.games.golf.rules import GolfRules
from sim.games.registry import game_of
from sim.strategies.cards.card import Card, Span

TRUE, FALSE = Span(1, 1), Span(0, 0)


class Clauses(CardWords):
    rule_set: GolfRules

    def __init__(self, card: Card, rules: GolfRules, players: int) -> None:
        super().__init__(card, rules, players)
        self.face_up, self.points = game_of(rules).face_up, points_in_deck(rules)
        self.seen, self.unseen = ("face-up", "face-down") if self.face_up else ("known", "unseen")
        self.heading = f"{self.verb.capitalize()} with these counts"
        self.clue_name = "rival_hidden" if self.face_up else "rival_took"
        self.first_turn = rules.hand_size - rules.opening_flips if self.face_up else 1
        self.most_turns += max(rules.hand_size - MIDDLE_LAYOUT, 0)
        self.sets = rules.layout.rows > 2
        """Whether it takes more than a pair to match."""
        self.rank = "number" if rules.deck.numbered else "rank"
        self.whose = "your rival's" if players == 2 else "the best rival's"

    def ranges(self, name: str) -> Ranges:
        rules, points = self.rule_set, Span(self.points[0], self.points[-1])
        goes_on = name not in ("knock", "wait") and (rules.last_turn or not self.face_up)
        pairing = ("pairs", "paired", "wanted", "old_wanted", "have_pair") * (rules.pairs == "none")
        never = (
            *pairing,
            *("paired", "have_pair") * rules.columns_leave,
            *("ends_match",) * (not rules.target),
        )
        return {
            "count": Span(max(rules.score_range[0], -LARGEST), min(rules.score_range[1], LARGEST)),
            "players": Span(self.players, self.players),
            "hidden": Span(self.face_up, rules.hand_size),
            "rival_hidden": Span(not goes_on, rules.hand_size),
            "knocked": Span(0, goes_on),
            **dict.fromkeys(("top", "card", "old", "partner"), points),
            **dict.fromkeys(never, FALSE),
        }

    def _worth(self, span: Span) -> str:
        """With the values that cards really have."""
        within = [points for points in self.points if span.holds(points)]
        if span.low == 0 and span.high >= self.points[-1]:
            return "is not a minus card"
        return f"is worth {self.amount('take', 'top', Span(within[0], within[-1]) if within else span)}"

    def _lowers(self, span: Span) -> str:
        if span.high == 0 and span.low == -LARGEST:
            return "would not lower your count"
        if span.low <= 0 and span.high == LARGEST:
            return "would not raise your count" + f" by more than {-span.low}" * (span.low < 0)
        return "would lower your count" + f" by {self.amount('take', 'gain', span)}" * (span != (1, LARGEST))

    def clause(self, name: str, fact: str, span: Span) -> Clause:
        words, holds = self.amount(name, fact, span), span.low > 0
        counted, could = cards(self.amount(name, fact, span, "fewer")), "could" if holds else "could not"
        card = "the top discard" if name in ("knock", "wait") else "it"
        match_with = "make a set with" if self.sets else "pair"
        match fact:
            case "turn":
                return self.turn_clause(span)
            case "count":
                return Clause("your count", f"is {words}")
            case "players":
                return Clause(f"{words} players", "are at the table")
            case "lead":
                return self._lead(span, "your count", "your lead")
            case "match_lead":
                return self._lead(span, "your total", "your lead in the match")
            case "ends_match":
                return Clause("the match", f"would {'end' if holds else 'go on'}")
            case "hidden":
                return Clause("you", f"have {counted} {'face down' if self.face_up else 'unseen'}")
            case "rival_took" | "rival_hidden":
                return self._rival_shows(name, fact, span)
            case "knocked":
                return Clause(
                    self.rival if holds else "nobody", f"has {'gone out' if self.face_up else 'knocked'}"
                )
            case "top" | "card":
                return Clause(card, self._worth(span))
            case "gain":
                return Clause(card, self._lowers(span))
            case "kept":
                return Clause("the rules below", f"would {'keep' if holds else 'not keep'} {card}")
            case "pairs" if name in ("knock", "wait", "take"):
                return Clause("the rules below", f"would {'' if holds else 'not '}{match_with} {card}")
            case "pairs":
                return Clause("it", f"would make {'a' if holds else 'no'} {'set' if self.sets else 'pair'}")
            case "joins" if name == "take":
                return Clause(
                    "the rules below", f"would {'' if holds else 'not '}have it join its {self.rank}"
                )
            case "joins":
                return Clause("it", f"would {'' if holds else 'not '}join its {self.rank}")
            case "have_pair":
                some = f"{'already have a' if holds else 'have no'} {'set' if self.sets else 'pair'}"
                return Clause("you", f"{some} of its {self.rank}")
            case "wanted" | "old_wanted" if self.sets:
                which = "it" if fact == "wanted" else "the old card"
                return Clause(self.next, f"{'needs' if holds else 'does not need'} {which}")
            case "wanted":
                return Clause(self.next, f"{could} pair it")
            case "old_wanted":
                return Clause(self.next, f"{could} pair the old card")
        return self._of_the_slot(fact, span, words)

    def _of_the_slot(self, fact: str, span: Span, words: str) -> Clause:
        holds = span.low > 0
        match fact:
            case "unseen":
                return Clause("the old card", f"is {self.unseen if holds else self.seen}")
            case "old":
                return Clause("the old card", self._worth(span))
            case "paired" if self.sets:
                return Clause("the old card", f"is in {'a' if holds else 'no'} set")
            case "lone":
                return Clause("the old card", f"is {'' if holds else 'not '}a lone card")
            case "paired":
                return Clause("the old card", f"is {'paired' if holds else 'unpaired'}")
            case "lower":
                return Clause("the old card", f"is worth {'more' if holds else 'no more'} than the new one")
            case "partner" if self.sets:
                return Clause("the column's highest other card", self._worth(span))
            case "partner_unseen" if self.sets:
                return Clause("the column", f"shows {'no other' if holds else 'another'} card")
            case "partner":
                return Clause("the column's other card", self._worth(span))
            case "partner_unseen":
                return Clause("the column's other card", f"is {self.unseen if holds else self.seen}")
        return Clause("the column's cards", f"add up to {words}")

    def _lead(self, span: Span, points: str, lead: str) -> Clause:
        """As a player says it: by the `points` where that is plain, and else as a `lead`."""
        if span.low == -LARGEST and span.high < 0:
            return Clause(points, f"would be {figure(-span.high)} or more above {self.whose}")
        if span.low == -LARGEST:
            margin = f"{figure(span.high + 1)} or more " * (span.high > 0)
            return Clause(points, f"would not be {margin}below {self.whose}")
        if span == (1, LARGEST):
            return Clause(points, f"would be below {self.whose}")
        words = self.amount("knock", "lead", span)
        if span.low > 0:
            return Clause(points, f"would be {words} below {self.whose}")
        return Clause(lead, f"would be {words}")

    def _rival_shows(self, name: str, fact: str, span: Span) -> Clause:
        counted, can = cards(self.amount(name, fact, span, "fewer")), self.possible(name, fact)
        said = f"has {counted} face down" if self.face_up else f"holds {counted} from the pile"
        any_will_do = span.low <= can.low if self.face_up else span.high >= can.high
        foremost = "the rival nearest to going out" if self.face_up else "the rival with the most pick-ups"
        return Clause(self.rival if any_will_do or self.players == 2 else foremost, said)

    def column_words(self, columns: Sequence[Column]) -> tuple[str, tuple[str, ...]]:
        if len(columns) == 1:
            return "", ("Your count",)
        if self.language.column_names == ("lead",):
            clue = "Lead over " + self.whose.removesuffix("'s")
            return clue, tuple(self.amount("knock", *each) for (each,) in columns)
        heads = [self.amount("knock", fact, span, "fewer") for ((fact, span),) in columns]
        most, what = ("Fewest", "has face down") if self.face_up else ("Most", "holds from the pile")
        clue = f"{f'{most} cards that a' if self.players > 2 else 'Cards that your'} rival {what}"
        return clue, tuple("none" if head == "0" else head for head in heads)
