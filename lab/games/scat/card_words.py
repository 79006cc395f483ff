"""A Scat card in words."""

from collections.abc import Sequence

from lab.rule_cards.knock_table import Column, Ranges
from lab.rule_cards.phrases import Clause, cards, figure, the_card
from lab.rule_cards.words import CardWords
from sim.core.cards import card_name, with_symbol
from sim.core.moves import Move
from sim.games.scat.rules import ScatRules
from sim.games.scat.scoring import BEST_SCORE
from sim.games.turns_and_rivals import own_turns
from sim.play.round import Round
from sim.play.words import capital
from sim.strategies.cards.card import Card, Case, Span

ACE_POINTS = 11
LOWEST_SCORE = 2
TOP = "the top discard"
ALL_THREE = 3
MAKES_31 = ("leaves", Span(BEST_SCORE, BEST_SCORE))
_IN_WORDS = dict(
    zip(b"23456789", ("two", "three", "four", "five", "six", "seven", "eight", "nine"), strict=True)
)
_SHORT_HEADS = {
    "only ": "",
    " players are": "",
    "your rival": "rival",
    "lives left": "lives",
}


class Words(CardWords):
    rule_set: ScatRules
    heading, clue_name = "Knock with these scores", "rival_took"

    def __init__(self, card: Card, rules: ScatRules, players: int) -> None:
        super().__init__(card, rules, players)
        self.least_gain = rules.three_of_a_kind % 1 or 1
        if not rules.first_turn_knock:
            self.table.squares[..., 0, :] = False

    def ranges(self, name: str) -> Ranges:
        rules = self.rule_set
        lowest = max(LOWEST_SCORE, rules.min_knock * (name in ("knock", "wait")))
        lives = Span(rules.standing_range[0], rules.lives)
        return {
            "score": Span(lowest, BEST_SCORE - self.least_gain),
            "players": Span(2, self.players),
            "lives": lives,
            "rival_lives": lives,
        }

    def _lives(self, span: Span, have: str, are: str) -> str:
        if span.high == 0:
            return f"{are} on the county"
        if span.low == 1 and span.high >= self.rule_set.lives and self.rule_set.county:
            return f"{have} lives left"
        count = self.amount("knock", "lives", span, "fewer")
        return f"{have} {count} {'life' if count == '1' else 'lives'}"

    def _rival_lives(self, span: Span, crowd: bool) -> Clause:
        whose = "the rival with the fewest lives"
        if span.high >= self.rule_set.lives or span.low <= self.rule_set.standing_range[0]:
            whose = "every rival" if span.high >= self.rule_set.lives else "a rival"
        return Clause(whose if crowd else "your rival", self._lives(span, "has", "is"))

    def clause(self, name: str, fact: str, span: Span) -> Clause:
        words, holds = self.amount(name, fact, span), span.low > 0
        counted = self.amount(name, fact, span, "fewer")
        card = {"keep": "it", "take": "it", "leave": "it"}.get(name, TOP)
        match fact:
            case "turn":
                return self.turn_clause(span)
            case "score":
                return Clause("you", f"{'already have' if name in ('keep', 'leave') else 'have'} {words}")
            case "players":
                return Clause(
                    f"{'only ' * (span.high == 2)}{counted.translate(_IN_WORDS)} players", "are left"
                )
            case "lives":
                return Clause("you", self._lives(span, "have", "are"))
            case "rival_lives":
                return self._rival_lives(span, self.players > 2)
            case "rival_took":
                whose = "the rival with the most pick-ups" if self.players > 2 else "your rival"
                return Clause(whose, f"holds {cards(counted)} from the pile")
            case "suited":
                count = (
                    "fewer than three"
                    if span == (1, 2)
                    else "all three"
                    if span.low == ALL_THREE
                    else counted
                )
                return Clause("you", f"have {count} cards that go together")
            case "stock":
                return Clause("the stock", f"has {cards(counted)}")
            case "knocked":
                return Clause(self.rival if holds else "nobody", "has knocked")
            case "top" | "card":
                return Clause(card, "is an ace" if span.low == ACE_POINTS else f"is worth {words}")
            case "gain" if span.high == 0:
                return Clause(card, "would not raise your score")
            case "gain":
                return Clause(card, "would raise your score" + f" by {words}" * (not self._any_gain(span)))
            case "new_score":
                return Clause(card, f"would make your score {words}")
            case "rival_suit":
                return Clause(card, f"is {'in a' if holds else 'in no'} suit that {self.next} is collecting")
            case "leaves":
                return Clause("throwing it", f"would leave you {words}")
        return Clause("your best discard", f"would leave you {words}")

    def _any_gain(self, span: Span) -> bool:
        return 0 < span.low <= self.least_gain and span.high == BEST_SCORE

    def clauses(self, name: str, case: Case) -> list[Clause]:
        """What is said of the card comes first. A gain and a new score make one clause."""
        spans = dict(case.conditions)
        said = {fact: self.clause(name, fact, span) for fact, span in spans.items()}
        if "new_score" in said and "gain" in said and self._any_gain(spans["gain"]):
            subject = said.pop("gain").subject
            raised = self.amount(name, "new_score", spans["new_score"])
            said["new_score"] = Clause(subject, f"would raise your score to {raised}")
        if spans.get("players") == (2, 2):
            if "rival_lives" in said:
                said["rival_lives"] = self._rival_lives(spans["rival_lives"], crowd=False)
            said = {
                fact: Clause(one, rest.replace(self.next, "your rival")) for fact, (one, rest) in said.items()
            }
        first = ("top", "card", "rival_suit", "gain", "new_score", "leaves", "best")
        return [
            said[fact] for fact in (*first, *(fact for fact in said if fact not in first)) if fact in said
        ]

    def column_words(self, columns: Sequence[Column]) -> tuple[str, tuple[str, ...]]:
        def head(column: Column) -> str:
            words = ", ".join(" ".join(clause) for clause in self.clauses("knock", Case(column)))
            for long, short in _SHORT_HEADS.items():
                words = words.replace(long, short)
            return capital(words) or "Your score"

        return "", tuple(map(head, columns))

    @property
    def rules(self) -> list[str]:
        discarding = "Discard the card that leaves your best score. If several do, throw the lowest."
        keeping = [
            f"{'And' if place else 'But'} {self._keeping(case)}."
            for place, case in enumerate(case for case in self.cases("keep") if case.conditions)
        ]
        return [
            *self.knock_rules("Knock when your score is in the table"),
            self._taking(),
            discarding,
            *keeping,
        ]

    def _keeping(self, case: Case) -> str:
        rest = Case(tuple(each for each in case.conditions if each != MAKES_31))
        if rest == case or not dict(rest.conditions).keys().isdisjoint(("card", "rival_suit")):
            return f"do not throw a card{self.if_any('keep', [case])}"
        return f"do not make 31{self.if_any('keep', [rest])}"

    def _taking(self) -> str:
        take, leave = self.cases("take"), self.cases("leave")
        if not take or Case(()) in leave:
            return "Never take the top discard: draw from the stock."
        taking = (
            f"Take the top discard{when}"
            if (when := self.if_any("take", take))
            else "Always take the top discard"
        )
        leaving = f" But leave it{self.if_any('leave', leave)}." if leave else ""
        return f"{taking}.{leaving}" + " If you do not take it, draw." * bool(when or leaving)

    @property
    def notes(self) -> list[str]:
        rules, said = self.rule_set, " ".join([*self.rules, *self.steps])
        found = ["Count only your own turns."]
        highest = self.possible("knock", "score").high
        if any(bands and bands[-1].high < highest for cells in self.rows.values() for bands in cells):
            trap = "your knock would cost a rival only one life, and they lose two if they knock and fail"
            why = trap if rules.failed_knock_lives > 1 else "it is seldom beaten, and may yet make 31"
            found.append(f"Do not knock with a hand above the table's scores, because {why}.")
        if any(MAKES_31 in case.conditions for case in self.cases("keep")) and rules.failed_knock_lives > 1:
            found.append(
                "The card passes up 31 because that would cost your rival only one life, and "
                "they lose two if they knock and fail."
            )
        if "on the county" in said:
            found.append("On the county means with no lives left.")
        if "is collecting" in said:
            found.append("Players are collecting the suits of the cards that they have picked up and kept.")
        if "go together" in said:
            alike = ", or three of a kind" * bool(rules.three_of_a_kind)
            found.append(f"Cards go together if they are of one suit{alike}.")
        found.append("The lowest card goes by rank, from 2 up to the ace, and then by suit: ♣ ♦ ♥ ♠.")
        if self.cases("keep"):
            found.append("If the rules forbid every discard, throw the one that leaves your best score.")
        return found

    def threshold(self, limit: int) -> str:
        return "never knock" if limit >= BEST_SCORE else f"knock on {limit} or more"

    def scene(self, position: Round) -> str:
        view, hand = position.view(), " ".join(map(with_symbol, position.hands[position.seat]))
        return (
            f"On your turn {own_turns(view) + 1} you hold {hand}, and {the_card(position.top)} tops the pile."
        )

    def reason(self, position: Round, move: Move) -> str:
        if move.card is not None:
            return self._why_discard(position, card_name(move.card))
        facts, top = self.facts(position, "take"), the_card(position.top)
        if move == "knock":
            return f"Knock: you have {figure(facts['score'])}, and {self.why_end(position)}."
        if move == "take":
            draw = f"Take {top}: {self.fitting(position, 'take')}."
        else:
            left = self.fitting(position, "take") and self.fitting(position, "leave")
            adds = f"{top} adds {'too little' if facts['gain'] else 'nothing'} to your score"
            why = f"leave {top}, as {left}" if left else adds
            draw = f"{'Draw' if move == 'stock' else 'Keep your hand'}: {why}."
        if position.view().can_knock:
            draw += f" Do not knock with {figure(facts['score'])}: {self.why_wait(position)}."
        return draw

    def _why_discard(self, position: Round, thrown: str) -> str:
        held = [*position.hands[position.seat], str(position.drawn)]
        facts, best = self.facts(position, "keep", held.index(thrown)), position.view().best_discard
        if facts["leaves"] == facts["best"]:
            return f"Discard {the_card(thrown)}: that leaves your best score, {figure(facts['leaves'])}."
        kept = f"Keep {the_card(held[best])}, as {self.fitting(position, 'keep', best)}."
        return f"Discard {the_card(thrown)}, which leaves {figure(facts['leaves'])}. {kept}"
