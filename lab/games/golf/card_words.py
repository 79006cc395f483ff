"""A Golf card in words. `sim.games.golf.strategies.rule_card` plays the same rules."""

from lab.games.golf.card_fit import ANY_COUNT, BARS, points_in_deck
from lab.house_rules import RANK_WORDS
from lab.rule_cards.game_cards import Settings, Wording
from lab.rule_cards.phrases import any_of, figure, the_card
from sim.core.cards import with_symbol
from sim.core.moves import FLIP
from sim.games.golf.rules import GolfRules
from sim.games.golf.scoring import UNKNOWN
from sim.games.golf.strategies import rule_card
from sim.games.golf.strategies.rule_card import REASON, Placing
from sim.games.golf.view import GolfView
from sim.games.registry import game_of
from sim.games.turns_and_rivals import own_turns
from sim.play.round import Round

LATE_TURN = 30
MOST_PLACING_RULES = 3
LONGEST_LIST = 3  # of ranks, beyond which their points say it sooner


class Words(Wording):
    steps: tuple[str, ...]

    def __init__(self, rules: GolfRules, players: int, settings: Settings) -> None:
        self.rule_set, self.settings, self.points = rules, settings, points_in_deck(rules)
        self.six_cards, self.verb = game_of(rules).face_up, game_of(rules).end_verb
        self.rival, self.next = ("a rival", "the next player") if players > 2 else ("your rival",) * 2
        self.a_hidden = "a face-down card" if self.six_cards else "an unseen card"
        self.pairs = rules.pairs != "none"
        self.guards = bool(self.six_cards and self.pairs and settings["guard"])
        self.heading = f"{self.verb.capitalize()} on this count or less"
        if not settings["step"]:
            self.clue, self.steps = "", ("Your count",)
        elif self.six_cards:
            self.clue = f"{'Fewest cards that a' if players > 2 else 'Cards that your'} rival has face down"
            self.steps = ("1", "2", "3 or more")
        else:
            self.clue = (
                f"{'Most cards that a' if players > 2 else 'Cards that your'} rival holds from the pile"
            )
            self.steps = ("none", "1", "2 or more")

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
            way = "falls" if first[other] < first[usual] else "rises"
            sign = "turns up their last cards" if self.six_cards else "takes cards from the pile"
            found += f". The limit {way} as {self.rival} {sign}"
        return f"{found}."

    def rules(self) -> list[str]:
        """Those for the new card come in the order in which a player tries them."""
        swapping, covering = self._swapping(), self._covering()
        steps = [self._pairing(), *((covering, swapping) if self.settings["tidy"] else (swapping, covering))]
        placing = [
            f"Otherwise {step}" if place else step[0].upper() + step[1:].replace(" it", " your new card", 1)
            for place, step in enumerate(filter(None, steps))
        ]
        if len(placing) < MOST_PLACING_RULES:
            placing.append("Otherwise toss it." if placing else "Toss your new card.")
        else:
            placing[-1] += " If not, toss it."
        if self.six_cards:
            holder = next((place for place, rule in enumerate(placing) if self.a_hidden in rule), -1)
            placing[holder] += self._columns(bool(covering))
        return [rule for rule in (self._ending(), self._taking(), *placing, self._hurrying()) if rule]

    def _ending(self) -> str:
        rules = self.rule_set
        counts = f"Count {figure(rules.mean_card)} for {self.a_hidden}."
        if not self.six_cards:
            return f"Knock when your hand counts no more than the table says. {counts}"
        found = (
            f"Go out{' first' * rules.last_turn} only if your hand then counts no more than the table says."
        )
        stays_in = " If a toss would put you out too soon, make the cheapest face-up swap."
        return f"{found} {counts}" + stays_in * (rules.flip_after_toss and not rules.flip_optional)

    def _at_most(self, points: int) -> str:
        return f"worth {figure(max(one for one in self.points if one <= points))} or less"

    def _taking(self) -> str:
        low, signs = self.settings["low_card"], ["makes a pair"] * self.pairs
        if low >= self.points[-1]:
            return "Take the top discard if the rules below would keep it. If not, draw."
        signs += [f"is {self._at_most(low)}"] if low >= self.points[0] else []
        if not signs:
            return "Always draw from the stock."
        return f"Take the top discard if it {any_of(signs)}, and the rules below would keep it. If not, draw."

    def _pairing(self) -> str:
        if not self.pairs:
            return ""
        if self.six_cards and self.settings["pair_from"] > 1:
            found = f"pair it if that clears a column that counts {self.settings['pair_from']} or more."
        else:
            where = "" if self.six_cards else ", over an unseen card if you can"
            found = f"pair it if that lowers your count{where}."
        rules = self.rule_set
        worths = list(zip(RANK_WORDS.values(), rules.points, strict=True))[: None if rules.jokers else -1]
        negative = [rank for rank, points in worths if points < 0]
        if not negative or rules.negative_pairs == "kept":
            return found
        ranks = any_of(negative) if len(negative) <= LONGEST_LIST else "cards worth less than 0"
        return f"{found} Never pair {ranks}."

    def _swapping(self) -> str:
        seen, safe = "face-up" if self.six_cards else "known", f" that {self.next} cannot pair" * self.guards
        found = f"swap it for your highest {'unpaired ' * self.pairs}{seen} card{safe}"
        if self.settings["tidy"]:
            return f"{found}, if that is higher."
        high = [points for points in self.points if points >= self.settings["swap_for"]]
        if not high:
            return ""
        low = self.settings["swap_with"]
        limits = ["lower"] * (low >= high[0]) + [self._at_most(low)] * (low < self.points[-1])
        return (
            f"{found}, if that is worth {figure(high[0])} or more and the new one is {' and '.join(limits)}."
        )

    def _covering(self) -> str:
        cover = self.settings["cover_with"]
        signs = [f"it is {self._at_most(cover)}"] if cover >= self.points[0] else []
        signs += [f"{self.next} could pair it"] * self.guards
        when = f" if {any_of(signs)}" if cover < self.points[-1] else ", if you have one"
        return f"put it over {self.a_hidden}{when}." if signs else ""

    def _columns(self, covers: bool) -> str:
        """Which face-down card to cover or turn up. The opening flips never run out of fresh columns."""
        flips = self.rule_set.flip_after_toss
        if not (acts := ["cover"] * covers + ["turn up"] * (flips or self.rule_set.opening_flips > 1)):
            return ""
        later = ["cover in your lowest-scoring column"] * covers
        later += ["turn up in your highest" + "-scoring column" * (not covers)] * flips
        first = f" {any_of(acts).capitalize()} in a column with nothing showing"
        return f"{first}; failing that, {' and '.join(later)}." if later else f"{first}."

    def _hurrying(self) -> str:
        if hurry := self.settings["hurry"] * self.six_cards:
            cards = ("one face-down card", "two face-down cards", "three face-down cards")[hurry - 1]
            when = f"Once {self.rival} is down to {cards}"
        elif self.rule_set.last_turn or not self.six_cards:
            when = f"Once {self.rival} has {'gone out' if self.six_cards else 'knocked'}"
        else:
            return ""
        return f"{when}, just put your new card where it lowers your count most, or toss it."

    def threshold(self, limit: int) -> str:
        ends = {ANY_COUNT[0]: f"never {self.verb}", ANY_COUNT[-1]: f"{self.verb} on any count"}
        return ends.get(limit, f"{self.verb} on {figure(limit)} or less")

    def scene(self, position: Round) -> str:
        view: GolfView = position.view()
        known = zip(position.hands[position.seat], position.known[position.seat], strict=True)
        cards = [("joker" if card == "JK" else with_symbol(card)) if seen else "?" for card, seen in known]
        far, near = " ".join(cards[: len(cards) // 2]), " ".join(cards[len(cards) // 2 :])
        found = f"On your turn {own_turns(view) + 1} your rows are [{far}] and [{near}]"
        if self.settings["step"]:
            step = self.steps[rule_card.column_of(view)]
            held = {"none": "no cards", "1": "1 card"}.get(step, f"{step} cards")
            shows = f"has {held} face down" if self.six_cards else f"holds {held} from the pile"
            found += f", and {self.rival} {shows}"
        if position.drawn:
            return f"{found}. You pick up {the_card(position.drawn)}."
        return f"{found}." + " You have tossed a card." * (position.decision == FLIP)

    def reason(self, position: Round, move: str) -> str:
        view: GolfView = position.view()
        limit = rule_card.limit_of(view, tuple(self.settings[bar] for bar in BARS), self.settings["step"])
        word, _, slot = move.partition(" ")
        count = view.estimate + (view.changes[int(slot) - 1] if word == "swap" else 0)
        then = "then " * (word == "swap")
        ends = f"your hand {then}counts {figure(count)}, and the table says {figure(limit)}"
        last_card = self.six_cards and view.unknown == 1 and position.knocker is None
        if word == "knock":
            return f"Knock: {ends}."
        if word in ("take", "stock"):
            return self._why_draw(position, word) + f" Do not knock: {ends}." * view.can_knock
        if word == "pass":
            return f"Turn up nothing: {ends}."
        if word == "flip":
            why = ends if last_card else "pick a column with nothing showing, or else your highest-scoring"
            return f"Turn up card {slot}{' and go out' * last_card}: {why}."
        if word == "toss":
            too_high = last_card and view.estimate + view.changes[view.layout.index(UNKNOWN)] > limit
            within = f" without going out above {figure(limit)}" * too_high
            return f"Toss {the_card(position.drawn)}: no rule keeps it{within}."
        place = int(slot) - 1
        seen = position.known[position.seat][place]
        old = the_card(position.hands[position.seat][place]) if seen else f"card {slot}"
        if last_card and not seen:
            return f"Put {the_card(position.drawn)} over your last face-down card and go out: {ends}."
        return f"Put {the_card(position.drawn)} in place of {old}: {self._why_there(view, place, limit)}."

    def _why_draw(self, position: Round, move: str) -> str:
        if move == "stock":
            return f"Draw: {the_card(position.top)} is not worth taking."
        low = position.view().top_points <= self.settings["low_card"]
        return f"Take {the_card(position.top)}: it {'is low' if low else 'makes a pair'}."

    def _why_there(self, view: GolfView, slot: int, limit: int) -> str:
        placing = Placing(limit, *(self.settings[name] for name in Placing._fields[1:]))
        reason = rule_card.merit(slot, view.drawn, view.drawn_points, view, placing) // REASON
        if reason == rule_card.PAIR:
            return "that makes a pair"
        if reason == rule_card.COVER:
            low = view.drawn_points <= placing.cover_with
            return f"it is good enough to cover {self.a_hidden}" if low else f"{self.next} could pair it"
        if reason > 0:
            return f"that lowers your count to {figure(view.estimate + view.changes[slot])}"
        return "a toss would put you out too soon" if view.can_toss else "that costs least"
