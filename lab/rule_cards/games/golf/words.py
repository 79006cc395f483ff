"""A Golf card in words. `sim.games.golf.strategies.rule_card` plays the same rules."""

from lab.rule_cards.games import Settings, Wording
from lab.rule_cards.games.golf.fit import BARS, points_in_deck
from lab.rule_cards.phrases import any_of, figure, the_card
from sim.core.cards import with_symbol
from sim.games.golf.rules import GolfRules
from sim.games.golf.strategies import rule_card
from sim.games.golf.strategies.rule_card import NO_SWAP_SAVES, REASON, Placing
from sim.games.golf.view import GolfView
from sim.games.registry import game_of
from sim.games.turns_and_rivals import own_turns
from sim.play.round import Round

LATE_TURN = 30


def _saves(points: int) -> str:
    return "lowers your count" if points == 1 else f"saves {points} points or more"


class Words(Wording):
    def __init__(self, rules: GolfRules, players: int, settings: Settings) -> None:
        self.rule_set, self.settings, self.points = rules, settings, points_in_deck(rules)
        self.six_cards, self.verb = game_of(rules).face_up, game_of(rules).end_verb
        self.rival, self.next = ("a rival", "the next player") if players > 2 else ("your rival",) * 2
        self.hidden = "face-down" if self.six_cards else "unseen"
        self.a_hidden = "a face-down card" if self.six_cards else "an unseen card"
        self.heading = f"{self.verb.capitalize()} on this count or less"
        if self.six_cards:
            self.clue = "Fewest face down at any rival" if players > 2 else "Rival has face down"
            self.steps: tuple[str, ...] = ("1 card", "2 cards", "3 or more")
        else:
            self.clue = (
                "Most that any rival holds from the pile" if players > 2 else "Rival holds from the pile"
            )
            self.steps = ("nothing", "1 card", "2 or more")
        if not settings["step"]:
            self.steps = ("any number",)

    def _limits(self, turn: int) -> list[int]:
        bar = self.settings[BARS[rule_card.row_of(turn - 1, self.six_cards)]]
        return [bar + self.settings["step"] * column for column in range(len(self.steps))]

    def cells(self, turn: int) -> list[str]:
        return [figure(limit) for limit in self._limits(turn)]

    def headline(self) -> str:
        first, last = self._limits(1), self._limits(LATE_TURN)
        # A round starts in the column of a rival who has shown least.
        usual, other = (-1, 0) if self.six_cards else (0, -1)
        found = f"{self.verb.capitalize()} on a count of {figure(first[usual])} or less"
        if first != last:
            settles = next(turn for turn in range(LATE_TURN, 0, -1) if self._limits(turn) != last) + 1
            found += f" at first, and of {figure(last[usual])} or less from your turn {settles} on"
        if first[usual] != first[other]:
            way = "lower" if first[other] < first[usual] else "higher"
            sign = "turns up cards" if self.six_cards else "takes cards from the pile"
            found += f"; the limit is {way} as {self.rival} {sign}"
        return f"{found}."

    def rules(self) -> list[str]:
        found = [self._ending(), self._taking(), self._keeping(), self._covering()]
        found += [self._never(), " ".join(filter(None, [self._flipping(), self._hurrying()]))]
        return [rule for rule in found if rule]

    def _ending(self) -> str:
        rules = self.rule_set
        counting = f"Count your hand, with {figure(rules.mean_card)} for each {self.hidden} card."
        if not self.six_cards:
            return f"{counting} Knock when the count is within the table."
        found = f"{counting} Go out first only if your count is then within the table."
        if rules.flip_after_toss and not rules.flip_optional:
            found += " To stay in, make the cheapest face-up swap rather than toss."
        return found

    def _worth_at_most(self, points: int) -> str:
        return f"worth {figure(max(one for one in self.points if one <= points))} or less"

    def _taking(self) -> str:
        low, signs = self.settings["low_card"], ["makes a pair"] * (self.rule_set.pairs != "none")
        if low >= self.points[-1]:
            return "Take the top discard if the rules below would keep it. Otherwise draw."
        signs += [f"is {self._worth_at_most(low)}"] if low >= self.points[0] else []
        if not signs:
            return "Always draw from the stock."
        return (
            f"Take the top discard if it {any_of(signs)}, and the rules below would keep it. Otherwise draw."
        )

    def _keeping(self) -> str:
        found, saves = [], self.settings["swap_saves"]
        if self.rule_set.pairs != "none":
            where = "" if self.six_cards else ", over an unseen card if you can"
            found.append(f"Pair your new card if that {_saves(self.settings['pair_saves'])}{where}.")
        if saves < NO_SWAP_SAVES:
            opening = "If not, swap it" if found else "Swap your new card"
            found.append(f"{opening} for your worst {self._seen()} card if that {_saves(saves)}.")
        return " ".join(found)

    def _seen(self) -> str:
        return "face-up" if self.six_cards else "known"

    def _covering(self) -> str:
        cover, steps = self.settings["cover_with"], []
        if cover >= self.points[0]:
            which = "it" if cover >= self.points[-1] else f"a card {self._worth_at_most(cover)}"
            which = "your new card" if which == "it" and not self._keeping() else which
            where = ": in a new column, or else in your lowest card's" * self.six_cards
            steps.append(f"put {which} over {self.a_hidden}{where}")
        if self.settings["tidy"]:
            steps.append(f"swap it for your worst {self._seen()} card if that lowers your count, or toss it")
        else:
            steps.append("toss it")
        found = ". Failing that, ".join(steps) + "."
        return f"Otherwise {found}" if self._keeping() else found[0].upper() + found[1:]

    def _never(self) -> str:
        rules, guard, found = self.rule_set, self.settings["guard"], []
        if rules.pairs != "none" and self.points[0] < 0 and rules.negative_pairs == "zero":
            found.append("Never pair cards worth less than 0.")
        if self.six_cards and rules.pairs != "none" and guard <= self.points[-1]:
            lowest = min(points for points in self.points if points >= guard)
            which = "a card" + f" worth {figure(lowest)} or more" * (lowest > self.points[0])
            found.append(
                f"Except to make a pair, do not discard {which} that {self.next} could pair: "
                "keep it, over a face-down card if you drew it."
            )
        return " ".join(found)

    def _flipping(self) -> str:
        rules = self.rule_set
        if not (rules.opening_flips or rules.flip_after_toss):
            return ""
        return "Turn up cards in a new column, or else in your highest card's."

    def _hurrying(self) -> str:
        if hurry := self.settings["hurry"] * self.six_cards:
            cards = ("one card", "two cards", "three cards")[hurry - 1]
            when = f"Once {self.rival} is down to {cards} face down"
        elif self.rule_set.last_turn or not self.six_cards:
            when = f"Once {self.rival} has {'gone out' if self.six_cards else 'knocked'}"
        else:
            return ""
        return f"{when}, just put each card where it lowers your count most, or toss it."

    def scene(self, position: Round) -> str:
        view: GolfView = position.view()
        known = zip(position.hands[position.seat], position.known[position.seat], strict=True)
        cards = [("joker" if card == "JK" else with_symbol(card)) if seen else "?" for card, seen in known]
        far, near = " ".join(cards[: len(cards) // 2]), " ".join(cards[len(cards) // 2 :])
        found = f"On your turn {own_turns(view) + 1} your rows are {far} and {near}"
        if self.settings["step"]:
            step = self.steps[rule_card.column_of(view)]
            found += f", and {self.rival} " + (
                f"has {step} face down" if self.six_cards else f"holds {step} from the pile"
            )
        return found + (f". You pick up {the_card(position.drawn)}." if position.drawn else ".")

    def reason(self, position: Round, move: str) -> str:
        view: GolfView = position.view()
        limit = rule_card.limit_of(view, tuple(self.settings[bar] for bar in BARS), self.settings["step"])
        word, _, slot = move.partition(" ")
        count = view.estimate + (view.changes[int(slot) - 1] if word == "swap" else 0)
        ends = f"your count is {figure(count)}, and the card's limit here is {figure(limit)}"
        if word == "knock":
            return f"Knock: {ends}."
        if word in ("take", "stock"):
            top = the_card(position.top)
            if word == "stock":
                draw = f"Draw: {top} is not worth taking."
            else:
                low = view.top_points <= self.settings["low_card"]
                draw = f"Take {top}: it {'is low' if low else 'makes a pair'}."
            return draw + f" Do not knock: {ends}." * view.can_knock
        last_card = self.six_cards and view.unknown == 1 and position.knocker is None
        if word == "pass":
            return f"Turn up nothing: {ends}."
        if word == "flip":
            why = ends if last_card else "choose a new column, or else your highest card's"
            return f"Turn up card {slot}{' and go out' * last_card}: {why}."
        if word == "toss":
            within = "no rule keeps it" + f" without going out above {figure(limit)}" * last_card
            return f"Toss {the_card(position.drawn)}: {within}."
        place, opening = int(slot) - 1, f"Put {the_card(position.drawn)} in place of card {slot}"
        if last_card and not position.known[position.seat][place]:
            return f"{opening} and go out: {ends.replace('count is', 'count is then')}."
        placing = Placing(limit, *(self.settings[name] for name in Placing._fields[1:]))
        saves = f"that lowers your count to {figure(count)}"
        low = view.drawn_points <= placing.cover_with
        rule = {
            rule_card.PAIR: "that makes a pair",
            rule_card.BIG_SWAP: saves,
            rule_card.COVER: f"it is good enough to cover {self.a_hidden}"
            if low
            else f"{self.next} could pair it",
            rule_card.SMALL_SWAP: saves,
        }.get(rule_card.merit(place, view.drawn, view.drawn_points, view, placing) // REASON)
        return (
            f"{opening}: {rule or ('a toss would make you go out' if view.can_toss else 'that costs least')}."
        )
