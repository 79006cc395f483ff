"""A Golf card in words."""

from collections.abc import Sequence
from itertools import groupby

from lab.games.golf.card_fit import points_in_deck
from lab.games.golf.scoring_words import how_to_score
from lab.rule_cards.knock_table import Column, Ranges
from lab.rule_cards.phrases import Clause, all_of, cards, figure, joined, the_card
from lab.rule_cards.words import CardWords
from sim.core.cards import with_symbol
from sim.core.moves import Move
from sim.games.card_language import LARGEST
from sim.games.golf.rules import GolfRules
from sim.games.golf.strategies.card_facts import AS_IT_IS, LAST_COVERED, SLOT
from sim.games.golf.strategies.simple import threshold
from sim.games.registry import game_of
from sim.play.round import Round
from sim.play.words import capital
from sim.strategies.cards.card import Card, Case, Span

TRUE, FALSE = Span(1, 1), Span(0, 0)
ON_PAIRS = 3  # the sentences of `how_to_score` that a count depends on


def _of_slot(case: Case) -> Case:
    return Case(tuple(each for each in case.conditions if each[0] in SLOT.names), case.prefer)


def _of_card(case: Case) -> Case:
    return Case(tuple(each for each in case.conditions if each[0] not in SLOT.names))


class Words(CardWords):
    rule_set: GolfRules

    def __init__(self, card: Card, rules: GolfRules, players: int) -> None:
        super().__init__(card, rules, players)
        self.face_up, self.points = game_of(rules).face_up, points_in_deck(rules)
        self.seen, self.unseen = ("face-up", "face-down") if self.face_up else ("known", "unseen")
        self.heading = f"{self.verb.capitalize()} with these counts"
        self.clue_name = "rival_hidden" if self.face_up else "rival_took"

    def ranges(self, name: str) -> Ranges:
        rules, points = self.rule_set, Span(self.points[0], self.points[-1])
        goes_on = name not in ("knock", "wait") and (rules.last_turn or not self.face_up)
        pairing = ("pairs", "paired", "wanted", "old_wanted") * (rules.pairs == "none")
        return {
            "count": Span(max(rules.score_range[0], -LARGEST), min(rules.score_range[1], LARGEST)),
            "players": Span(self.players, self.players),
            "hidden": Span(self.face_up, rules.hand_size),
            "rival_hidden": Span(not goes_on, rules.hand_size),
            "knocked": Span(0, goes_on),
            **dict.fromkeys(("top", "card", "old", "partner"), points),
            **dict.fromkeys(pairing, FALSE),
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
        return "would lower your count" + f" by {self.amount('take', 'gain', span)}" * (span != (1, LARGEST))

    def clause(self, name: str, fact: str, span: Span) -> Clause:
        words, holds = self.amount(name, fact, span), span.low > 0
        counted, could = cards(self.amount(name, fact, span, "fewer")), "could" if holds else "could not"
        card = "the top discard" if name in ("knock", "wait") else "it"
        match fact:
            case "turn":
                return self.turn_clause(span)
            case "count":
                return Clause("your count", f"is {words}")
            case "players":
                return Clause(f"{words} players", "are at the table")
            case "lead":
                return self._lead(span)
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
                return Clause("the rules below", f"would {'' if holds else 'not '}pair {card}")
            case "pairs":
                return Clause("it", f"would make {'a' if holds else 'no'} pair")
            case "wanted":
                return Clause(self.next, f"{could} pair it")
            case "old_wanted":
                return Clause(self.next, f"{could} pair the old card")
            case "unseen":
                return Clause("the old card", f"is {self.unseen if holds else self.seen}")
            case "old":
                return Clause("the old card", self._worth(span))
            case "paired":
                return Clause("the old card", f"is {'paired' if holds else 'unpaired'}")
            case "lower":
                return Clause("the old card", f"is worth {'more' if holds else 'no more'} than the new one")
            case "partner":
                return Clause("the column's other card", self._worth(span))
            case "partner_unseen":
                return Clause("the column's other card", f"is {self.unseen if holds else self.seen}")
        return Clause("the column's cards", f"add up to {words}")

    def _lead(self, span: Span) -> Clause:
        whose = "your rival's" if self.players == 2 else "the best rival's"
        if span.low == -LARGEST and span.high < 0:
            return Clause("your count", f"would be {figure(-span.high)} or more above {whose}")
        if span == (-LARGEST, 0):
            return Clause("your count", f"would not be below {whose}")
        return Clause("your count", f"would be {self.amount('knock', 'lead', span)} below {whose}")

    def _rival_shows(self, name: str, fact: str, span: Span) -> Clause:
        counted, can = cards(self.amount(name, fact, span, "fewer")), self.possible(name, fact)
        said = f"has {counted} face down" if self.face_up else f"holds {counted} from the pile"
        any_will_do = span.low <= can.low if self.face_up else span.high >= can.high
        foremost = "the rival nearest to going out" if self.face_up else "the rival with the most pick-ups"
        return Clause(self.rival if any_will_do or self.players == 2 else foremost, said)

    def column_words(self, columns: Sequence[Column]) -> tuple[str, tuple[str, ...]]:
        if len(columns) == 1:
            return "", ("Your count",)
        heads = [self.amount("knock", fact, span, "fewer") for ((fact, span),) in columns]
        most, what = ("Fewest", "has face down") if self.face_up else ("Most", "holds from the pile")
        clue = f"{f'{most} cards that a' if self.players > 2 else 'Cards that your'} rival {what}"
        return clue, tuple("none" if head == "0" else head for head in heads)

    @property
    def rules(self) -> list[str]:
        """In the order in which a player needs them. Nothing later overrides one."""
        if self.face_up:
            first = " first" * self.rule_set.last_turn
            opening = f"Go out{first} only if your count would then be in the table"
        else:
            opening = "Knock when your count is in the table"
        found = [*self.knock_rules(opening), self._taking(), self._hurrying(), *self._placing()]
        return [rule for rule in (*found, *self._flipping()) if rule]

    def _taking(self) -> str:
        if not (cases := self.cases("take")):
            return "Never take the top discard: draw from the stock."
        when = self.if_any("take", cases)
        return f"Take the top discard{when}. If not, draw." if when else "Always take the top discard."

    def _hurrying(self) -> str:
        if not (cases := self.cases("hurry")):
            return ""
        when = self.if_any("hurry", cases)
        rule = "just put your new card where it lowers your count most, or else toss it"
        return capital(f"{when.strip()}, {rule}." if when else f"always {rule}.")

    def _where(self, name: str, case: Case) -> str:
        """Such as "over your highest unpaired card where ...". The case has only conditions on the slot."""
        spans, kinds = dict(case.conditions), []
        new_pair = spans.get("pairs") == TRUE and spans.get("paired") == FALSE
        if "paired" in spans:
            kinds += ["paired" if spans.pop("paired") == TRUE else "unpaired"][new_pair:]
        if "unseen" in spans:
            kinds.append(self.unseen if spans.pop("unseen") == TRUE else self.seen)
        noun = " ".join([*kinds, "card"])
        if case.prefer == "highest":
            over = f"over your highest {noun}"
        else:
            over = f"over {'an' if noun.startswith('un') else 'a'} {noun}" * bool(kinds)
        of_old = []
        if over:
            of_old += [self._worth(spans.pop("old"))] if "old" in spans else []
            of_old += (
                [f"is worth {'more' if spans.pop('lower') == TRUE else 'no more'} than it"]
                if "lower" in spans
                else []
            )
            if "old_wanted" in spans:
                of_old.append(
                    " ".join(self.clause(name, "old_wanted", spans.pop("old_wanted"))).removesuffix(
                        " the old card"
                    )
                )
        where = all_of(clauses) if (clauses := self.clauses(name, Case(tuple(spans.items())))) else ""
        where = where.replace("make a pair", "make a new pair") if new_pair else where
        parts = [over, joined([f"that {each}" for each in of_old], "and"), where and f"where {where}"]
        return " ".join(filter(None, parts)) or "in any slot"

    def _choosing(self, case: Case, unseen: bool) -> str:
        if case.prefer == "unseen":
            return f" Choose {'a' if self.face_up else 'an'} {self.unseen} card if you can."
        if case.prefer not in ("low column", "high column"):
            return ""
        other = "with nothing showing" if unseen and self.face_up else f"whose other card is {self.unseen}"
        way = "lowest" if case.prefer == "low column" else "highest"
        return f" Choose the first column {other}, or else the first whose other card is {way}."

    def _placing(self) -> list[str]:
        if Case(()) in self.cases("hurry"):
            return []
        found, later = [], bool(self.cases("hurry"))
        for case in self.cases("avoid"):
            when = self.if_any("avoid", [_of_card(case)])
            rule = f"never put your new card {self._where('avoid', _of_slot(case))}{',' * bool(when)}{when}."
            found.append(f"At other times, {rule}" if later else capital(rule))
        for place, (slot, cases) in enumerate(groupby(self.cases("place"), _of_slot)):
            when = self.if_any("place", list(map(_of_card, cases)))
            opening = "Otherwise put it" if place or (later and not found) else "Put your new card"
            choosing = self._choosing(slot, ("unseen", TRUE) in slot.conditions)
            found.append(f"{opening} {self._where('place', slot)}{',' * bool(when)}{when}.{choosing}")
        if not self.cases("place"):
            return [*found, f"{'Otherwise toss' if later else 'Toss'} your new card."]
        return [*found[:-1], f"{found[-1]} Failing that, toss it."]

    def _stuck(self) -> str:
        """What to do with a card that no rule keeps, where it cannot be tossed."""
        rules = self.rule_set
        takes_any = any(
            {("kept", TRUE), ("pairs", TRUE)}.isdisjoint(case.conditions) for case in self.cases("take")
        )
        reasons = ["you may not toss it"] * (takes_any and not rules.toss_taken)
        reasons += ["a toss would put you out too soon"] * (rules.flip_after_toss and not rules.flip_optional)
        where = f"over the {self.seen} card where it costs least"
        return f"If {joined(reasons, 'or')}, put your new card {where}." if reasons else ""

    def _flipping(self) -> list[str]:
        if not self.face_up or not (self.rule_set.flip_after_toss or self.rule_set.opening_flips):
            return []
        found: list[str] = []
        for place, case in enumerate(self.cases("flip")):
            where = f" where {all_of(self.clauses('flip', case))}" if case.conditions else ""
            choosing = self._choosing(case, True)
            if not where:
                return [
                    *found,
                    f"{'Otherwise' if place else 'To turn up a card,'} {choosing.strip().lower()}",
                ]
            opening = "Otherwise" if place else "When you turn up a card,"
            found.append(f"{opening} turn up one{where}.{choosing}")
        return found

    @property
    def notes(self) -> list[str]:
        rules, a_card = self.rule_set, f"{'a' if self.face_up else 'an'} {self.unseen} card"
        values, *pairs = how_to_score(rules)[:ON_PAIRS]
        found = [f"{values} Count {figure(rules.mean_card)} for {a_card}.", " ".join(filter(None, pairs))]
        if "could pair" in (said := " ".join(self.rules)) or "could not pair" in said:
            found.append(
                "A player could pair a card if they show its rank in a column that is not yet a pair."
            )
        if any(
            ("unseen", TRUE) in case.conditions and not _of_card(case).conditions
            for case in self.cases("place")
        ):
            found.append(
                f"Even a high card covers {a_card}, since one that you know can be paired or replaced."
            )
        if self.face_up:
            passing = ", and do not turn it up" * (rules.flip_after_toss and rules.flip_optional)
            found.append(f"While you may not go out, no rule covers your last face-down card{passing}.")
        found += filter(None, [self._stuck()])
        turning = " With no rule for it, turn up the first face-down card." * (
            bool(rules.opening_flips or rules.flip_after_toss)
            and all(case.conditions for case in self.cases("flip"))
        )
        found.append(
            "If a rule leaves several slots, choose the one that lowers your count most, and then the first. "
            f"Slots run from the left, far row first.{turning} Count only your own turns."
        )
        return found

    def threshold(self, limit: int) -> str:
        (declared,) = threshold.parameters
        ends = {declared.low: f"never {self.verb}", declared.high: f"{self.verb} on any count"}
        return ends.get(limit, f"{self.verb} on {figure(limit)} or less")

    def scene(self, position: Round) -> str:
        known = zip(position.hands[position.seat], position.known[position.seat], strict=True)
        shown = [("joker" if card == "JK" else with_symbol(card)) if seen else "?" for card, seen in known]
        far, near = " ".join(shown[: len(shown) // 2]), " ".join(shown[len(shown) // 2 :])
        found = f"On your turn {self.facts(position, 'take')['turn']:g} your rows are [{far}] and [{near}]"
        if position.drawn:
            return f"{found}. You pick up {the_card(position.drawn)}."
        return f"{found}, and {the_card(position.top)} tops the pile."

    def _ending(self, position: Round, way: int, ends: bool) -> str:
        count, then = self.facts(position, "knock", way)["count"], "would then count" if way else "counts"
        why = f"and {self.why_end(position, way)}" if ends else f"but {self.why_wait(position, way)}"
        return f"your hand {then} {figure(count)}, {why}"

    def reason(self, position: Round, move: Move) -> str:
        view, word, slot = position.view(), move.verb, move.slot or 0
        last_card = self.face_up and view.unknown == 1 and position.knocker is None
        if word == "knock":
            return f"Knock: {self._ending(position, AS_IT_IS, True)}."
        if word in ("take", "stock"):
            waits = f" Do not knock: {self._ending(position, AS_IT_IS, False)}." if view.can_knock else ""
            why = self.fitting(position, "take")
            top = the_card(position.top)
            return (f"Take {top}: {why}." if why else f"Draw: {top} is not worth taking.") + waits
        if word == "pass":
            return f"Turn up nothing: {self._ending(position, AS_IT_IS, False)}."
        if word == "flip":
            return f"Turn up card {slot + 1}{' and go out' * last_card}."
        new = the_card(position.drawn)
        if last_card and word == "swap" and not position.known[position.seat][slot]:
            why = self._ending(position, LAST_COVERED, True)
            return f"Put {new} over your last face-down card and go out: {why}."
        stays = last_card and not (
            self.fitting(position, "knock", LAST_COVERED) and not self.fitting(position, "wait", LAST_COVERED)
        )
        waits = f" Do not go out: {self._ending(position, LAST_COVERED, False)}." if stays else ""
        if word == "toss":
            return f"Toss {new}: no rule keeps it.{waits}"
        seen = position.known[position.seat][slot]
        old = the_card(position.hands[position.seat][slot]) if seen else f"card {slot + 1}"
        return f"Put {new} in place of {old}: {self._why_there(position, slot)}.{waits}"

    def _why_there(self, position: Round, slot: int) -> str:
        facts = self.facts(position, "place", slot)
        if not self.facts(position, "take")["kept"]:
            return "a toss would put you out too soon" if position.view().can_toss else "that costs least"
        if facts["pairs"] and not facts["paired"]:
            return "that makes a pair"
        if facts["gain"] > 0:
            return f"that lowers your count to {figure(facts['count'] - facts['gain'])}"
        return self.fitting(position, "place", slot) or "that lowers your count"
