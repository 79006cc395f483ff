"""A Golf card in words."""

import re
from itertools import groupby

from lab.games.golf.card_clauses import FALSE, TRUE, Clauses
from lab.games.golf.scoring_words import how_to_count, penalty_rule
from lab.rule_cards.phrases import all_of, figure, joined, the_card
from sim.core.amounts import listed
from sim.core.cards import with_symbol
from sim.core.moves import Move
from sim.games.golf.layouts import MIDDLE_LAYOUT
from sim.games.golf.strategies.card_facts import AS_IT_IS, LAST_COVERED, SLOT
from sim.games.golf.strategies.simple import threshold
from sim.play.notation import NO_CARD_LEFT
from sim.play.round import Round
from sim.play.words import capital
from sim.strategies.cards.card import Case

LATEST_EXAMPLE = 7  # turns, after which any will do


def _of_slot(case: Case) -> Case:
    return Case(tuple(each for each in case.conditions if each[0] in SLOT.names), case.prefer)


def _of_card(case: Case) -> Case:
    return Case(tuple(each for each in case.conditions if each[0] not in SLOT.names))


class Words(Clauses):
    @property
    def rules(self) -> list[str]:
        """In the order in which a player needs them. Nothing later overrides one."""
        if self.face_up:
            first = " first" * self.rule_set.last_turn
            opening = f"Go out{first} only if your count would then be in the table"
        else:
            opening = "Knock when your count is in the table"
        found = [" ".join(self.knock_rules(opening)), self._taking(), self._hurrying(), *self._placing()]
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
        new_pair = spans.get("pairs") == TRUE and spans.get("paired") == FALSE and not self.sets
        if spans.get("lone") == TRUE:
            kinds.append("lone")
            del spans["lone"]
        if "paired" in spans and not self.sets:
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
            of_old += [self.clause(name, "paired", spans.pop("paired")).rest] if "paired" in spans else []
            if "old_wanted" in spans:
                of_old.append(
                    " ".join(self.clause(name, "old_wanted", spans.pop("old_wanted"))).removesuffix(
                        " the old card"
                    )
                )
        rest = sorted(spans.items(), key=lambda each: each[0] != "joins")  # which is the point of its rule
        where = all_of(clauses) if (clauses := self.clauses(name, Case(tuple(rest)))) else ""
        where = where.replace("make a pair", "make a new pair") if new_pair else where
        which = joined([f"that {each}" for each in of_old], "and") + "," * bool(of_old and where)
        parts = [over, which, where and f"where {where}"]
        return " ".join(filter(None, parts)) or "in any slot"

    def _choosing(self, case: Case, unseen: bool) -> str:
        if case.prefer == "unseen":
            return f" Choose {'a' if self.face_up else 'an'} {self.unseen} card if you can."
        if case.prefer not in ("low column", "high column"):
            return ""
        way = "lowest" if case.prefer == "low column" else "highest"
        if self.sets:
            shows = "nothing" if unseen else "no other card"
            highest = "highest card" if unseen else "highest other card"
            return (
                f" Choose the first in a column that shows {shows}, or else in one whose {highest} is {way}."
            )
        other = "with nothing showing" if unseen and self.face_up else f"whose other card is {self.unseen}"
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
            {("kept", TRUE), ("pairs", TRUE), ("joins", TRUE)}.isdisjoint(case.conditions)
            for case in self.cases("take")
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

    def _terms(self) -> list[str]:
        """What the words mean that this card uses."""
        rank, target = self.rank, self.rule_set.target
        meanings = {
            r"\bset\b": "A set is three alike that match in this way.",
            "could (not )?pair": (
                f"A player could pair a card if they show its {rank} in a column that is not yet a pair."
            ),
            "need": f"A player needs a card if one of their columns shows just two of its {rank}.",
            "join its": f"A card joins its {rank} if it replaces a different card in a column that has one.",
            "lone": f"A lone card is face down, or the only one of its {rank} that its column shows.",
            "Lead over|your lead": f"Your lead is how far your count would be below {self.whose}.",
            f"Lead over|{self.whose}": penalty_rule(self.rule_set),
            "match would|your total|in the match": "Each total includes that player's count.",
            "match would": f"The match would end if one came to {target} or more.",
        }
        said = " ".join([*self.rules, self.clue])
        return [meaning for term, meaning in meanings.items() if meaning and re.search(term, said)]

    @property
    def notes(self) -> list[str]:
        rules, a_card = self.rule_set, f"{'a' if self.face_up else 'an'} {self.unseen} card"
        values, *pairs = how_to_count(rules)
        found = [f"{values} Count {figure(rules.mean_card)} for {a_card}.", " ".join(filter(None, pairs))]
        found += self._terms()
        if any(
            ("unseen", TRUE) in case.conditions and not _of_card(case).conditions
            for case in self.cases("place")
        ):
            found.append(
                f"Even a high card covers {a_card}, since one that you know can be paired or replaced."
            )
        if self.face_up:
            passing = ", and do not turn it up" * (rules.flip_after_toss and bool(rules.flip_optional))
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

    def is_example(self, before: Round, move: Move, after: Round) -> bool:
        """A larger layout takes long to play out, and where a card goes needs an example more."""
        if self.rule_set.hand_size <= MIDDLE_LAYOUT:
            return super().is_example(before, move, after)
        facts = self.facts(before, "place", move.slot or 0) if move.verb == "swap" else {}
        late = before.drawn and before.turns > LATEST_EXAMPLE * self.players
        return bool(facts.get("pairs") or facts.get("joins") or late)

    def scene(self, position: Round) -> str:
        known = zip(position.hands[position.seat], position.known[position.seat], strict=True)
        shown = [
            ("joker" if card == "JK" else with_symbol(card)) if seen else "?"
            for card, seen in known
            if card != NO_CARD_LEFT
        ]
        width = len(shown) // self.rule_set.layout.rows
        layout = listed(
            [f"[{' '.join(shown[first : first + width])}]" for first in range(0, len(shown), width)]
        )
        found = f"On your turn {self.facts(position, 'take')['turn']:g} your rows are {layout}"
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
            return f"that makes a {'set' if self.sets else 'pair'}"
        if self.sets and facts["joins"]:
            return "that makes two alike in the column"
        if facts["gain"] > 0:
            return f"that lowers your count to {figure(facts['count'] - facts['gain'])}"
        return self.fitting(position, "place", slot) or "that lowers your count"
