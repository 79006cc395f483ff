"""A player who has only a card's table and sentences, and the cards in view. It never sees the strategy.

Each reader refuses a sentence that it does not know, and gives every move that the words allow.
"""

import re

from tests.reference import golf, scat
from tests.reference.rules import read_rules
from tests.reference.table import RANKS, rank_of

NUMBER = r"(-?\d+)"
RIVAL, NEXT = "(?:your|a) rival", "(?:your rival|the next player)"
NAMES = "twos threes fours fives sixes sevens eights nines tens jacks queens kings aces jokers"
RANK_CALLED = dict(zip(NAMES.split(), [*RANKS, "JK"], strict=True))


def best(choices, key):
    return [choice for choice in choices if key(choice) == max(map(key, choices))]


class Reader:
    def __init__(self, card, rules):
        self.card, self.rules = card, read_rules(rules)
        self.unread = " ".join(card["rules"]).replace("−", "-")

    def read(self, pattern):
        """The first words that fit, which are then struck out."""
        found = re.search(pattern, self.unread)
        if found:
            self.unread = self.unread[: found.start()] + " " * len(found[0]) + self.unread[found.end() :]
        return found

    def finish(self):
        assert not self.unread.strip(), f"not understood: {self.unread.strip()}"

    def cell(self, position, column):
        begun = position.turns + ("stock" in position.legal_moves() or "end" in position.legal_moves())
        turn = max(begun - 1, 0) // position.players + 1
        for label, cells in self.card["bars"].items():
            ends = [int(number) for number in re.findall(r"\d+", label)] or [1]
            if ends[0] <= turn and (turn <= ends[-1] or label.endswith((" on", "Any turn"))):
                return cells[column].replace("−", "-")
        raise AssertionError(f"the table has no row for turn {turn}")


def least_points(words):
    return 11 if "ace" in words else int(re.search(r"\d+", words)[0])


class ScatReader(Reader):
    HIGH = r"(an ace|(?:a card )?worth \d+ or more)"

    def __init__(self, card, rules):
        super().__init__(card, rules)
        read = self.read
        assert read(r"Knock when your score is in the table\. Count only your own turns\.")
        self.three = read(
            r"(You|With three or more left, you) need three cards of one suit( or of a kind)?\."
        )
        self.wait = read(
            rf"But do not knock if the top discard would raise your score(?:,? (?:or )?is {self.HIGH})?"
            rf"(,? or is in a suit that {NEXT} has picked up and kept)?\."
        )
        self.take = read(
            r"Take the top discard if it raises your score to (\d+) or more(?: \((\d+) with two left\))?"
            rf"(?:, or if it is {self.HIGH} and raises your score(?: to (\d+) or more)?)?\. If not, draw\."
        )
        assert read(r"Discard the card that leaves your best score\. If several do, throw the lowest\.")
        self.guard = read(
            rf"But (?:with two left, )?do not throw {self.HIGH} in a suit that your rival has picked up and "
            r"kept, unless that leaves you 31 or they have knocked\."
        )
        self.last = read(
            r"When you are on (the county \(no lives left\)|your last life), each range in the table "
            r"starts (\d+) (lower|higher)(?:, but not below \d+)?\."
        )
        self.finish()

    def moves(self, position, lives):
        hand, following = position.hands[position.seat], (position.seat + 1) % position.players
        held = zip(position.hands[following], position.shown[following], strict=True)
        suits = {card[-1] for card, shown in held if shown}
        if position.drawn:
            return self.discards(position, [*hand, position.drawn], suits)
        top, two_left = position.top, position.players == 2
        score, points = scat.score(self.rules, hand), scat.VALUES[rank_of(top)]
        raised = max(self.score_without([*hand, top], card) for card in hand)
        waits = raised > score or (self.wait[1] and points >= least_points(self.wait[1]))
        waits = waits or (self.wait[2] and top[-1] in suits)
        if self.three and not (two_left and self.three[1] != "You"):
            alike = self.three[2] and len({rank_of(card) for card in hand}) == 1
            waits = waits or not (alike or len({card[-1] for card in hand}) == 1)
        if "knock" in position.legal_moves() and not waits and self.in_table(position, int(score), lives):
            return {"knock"}
        enough = raised >= int((two_left and self.take[2]) or self.take[1])
        high = self.take[3] and points >= least_points(self.take[3]) and raised >= int(self.take[4] or 0)
        return {"take"} if raised > score and (enough or high) else {"stock", "end"}

    def score_without(self, cards, thrown):
        return scat.score(self.rules, [card for card in cards if card != thrown])

    def in_table(self, position, score, lives):
        cell = self.cell(position, -1 if position.players == 2 else 0)
        if cell == "never":
            return False
        ends = [int(number) for number in re.findall(r"\d+", cell)]
        low, high = ends[0], 31 if "more" in cell else ends[-1]
        if self.last and lives == (0 if "county" in self.last[1] else 1):
            low += int(self.last[2]) * (1 if self.last[3] == "higher" else -1)
        return low <= score <= high

    def discards(self, position, cards, suits):
        def kept(card):
            guarding = self.guard and position.players == 2 and position.knocker is None
            high = guarding and scat.VALUES[rank_of(card)] >= least_points(self.guard[1])
            return bool(high and card[-1] in suits and self.score_without(cards, card) < 31)

        choices = best([move.split()[1] for move in position.legal_moves()], lambda card: not kept(card))
        choices = best(choices, lambda card: self.score_without(cards, card))
        return {f"discard {card}" for card in best(choices, lambda card: -RANKS.index(rank_of(card)))}


class GolfReader(Reader):
    IT, HIDDEN = "(?:Otherwise |)(?i:{}) (?:it|your new card)", "(?:a face-down|an unseen) card"

    def __init__(self, card, rules):
        super().__init__(card, rules)
        read, it = self.read, self.IT.format
        assert read(
            r"(Knock when your hand|Go out( first)? only if your hand then) "
            r"counts no more than the table says\."
        )
        self.guess = int(read(rf"Count {NUMBER} for {self.HIDDEN}\.")[1])
        self.stays_in = read(r"If a toss would put you out too soon, make the cheapest face-up swap\.")
        self.take = read(
            rf"Take the top discard if (it( makes a pair)?(?: or)?(?: is worth {NUMBER} or less)?, and )?"
            r"the rules below would keep it\. If not, draw\."
        )
        assert self.take or read(r"Always draw from the stock\.")
        pair = read(
            rf"{it('pair')} if that (?:lowers your count(, over an unseen card if you can)?"
            rf"|clears a column that counts {NUMBER} or more)\."
        )
        swap = read(
            rf"{it('swap')} for your highest (?:unpaired )?(?:face-up|known) card"
            rf"( that {NEXT} cannot pair)?, "
            rf"if that is (?:higher|worth {NUMBER} or more and the new one is (?:lower)?(?: and )?"
            rf"(?:worth {NUMBER} or less)?)\."
        )
        cover = read(
            rf"{it('put')} over {self.HIDDEN}( if (?:it is worth {NUMBER} or less)?(?: or )?"
            rf"({NEXT} could pair it)?)?(?:, if you have one)?\."
        )
        steps = [(pair, self.pairing), (swap, self.swapping), (cover, self.covering)]
        self.steps = sorted((step for step in steps if step[0]), key=lambda step: step[0].start())
        assert read(r"(Otherwise toss it|If not, toss it|Toss your new card)\.")
        self.never = read(r"Never pair ([a-z, ]+0?)\.")
        self.columns = read(
            r"(Cover|Turn up|Cover or turn up) in a column with nothing showing(?:; failing that, )?"
            r"(cover in your lowest-scoring column)?(?: and )?"
            r"(turn up in your highest(?:-scoring column)?)?\."
        )
        self.hurry = read(
            rf"Once {RIVAL} (?:has knocked|has gone out|is down to (one|two|three) face-down cards?), "
            r"just put your new card where it lowers your count most, or toss it\."
        )
        self.finish()

    def moves(self, position, lives):
        def in_view(seat, mask):
            return [
                card if seen else None for card, seen in zip(position.hands[seat], mask[seat], strict=True)
            ]

        self.layout, legal = in_view(position.seat, position.known), position.legal_moves()
        self.slots, self.six = range(len(self.layout)), len(self.layout) == 6
        after = [(position.seat + step) % position.players for step in range(1, position.players)]
        self.rivals = [in_view(seat, position.shown) for seat in after]
        self.hidden = min(layout.count(None) for layout in self.rivals)
        column = min(max(self.hidden, 1), 3) - 1 if self.six else min(4 - self.hidden, 2)
        self.limit = int(self.cell(position, column if self.card["clue"] else 0))
        self.ended = position.knocker is not None
        self.last_card = self.six and self.layout.count(None) == 1 and not self.ended
        too_soon = self.last_card and self.count() > self.limit
        if position.drawn:
            slots = self.places(position.drawn)
            if not slots and too_soon and self.stays_in:
                shown = [slot for slot in self.slots if self.layout[slot]]
                slots = best(shown, lambda slot: -self.count(position.drawn, slot))
            return {f"swap {slot + 1}" for slot in slots} or {"toss"}
        if "stock" not in legal:
            return {"pass"} if too_soon and "pass" in legal else self.flips()
        if "knock" in legal and self.count() <= self.limit:
            return {"knock"}
        return {self.draw(position.top, slot) for slot in self.places(position.top)} or {"stock"}

    def draw(self, top, slot):
        if not self.take:
            return "stock"
        pairs = self.take[2] and self.pairs(top, slot, self.layout)
        low = self.take[3] and self.points(top) <= int(self.take[3])
        return "take" if pairs or low or not self.take[1] else "stock"

    def points(self, card):
        return self.rules["points"][rank_of(card)] if card else self.guess

    def count(self, card=None, into=None):
        layout = [card if slot == into else own for slot, own in enumerate(self.layout)]
        return golf.score(self.rules, layout, self.guess)

    def pairs(self, card, slot, layout):
        neighbours = [
            sum(two) - slot - 2
            for two in golf.NEIGHBOURS[len(layout), self.rules["pairs"]]
            if slot + 1 in two
        ]
        return any(layout[other] and rank_of(layout[other]) == rank_of(card) for other in neighbours)

    def next_could_pair(self, card):
        layout = self.rivals[0]
        alike = [slot for slot in self.slots if layout[slot] and rank_of(layout[slot]) == rank_of(card)]
        return any(not self.pairs(card, slot, layout) for slot in alike)

    def never_pairs(self, card):
        if not self.never or "less than 0" in self.never[1]:
            return self.never and self.points(card) < 0
        return rank_of(card) in [RANK_CALLED[name] for name in re.split(r",? or |, ", self.never[1])]

    def places(self, card):
        """The slots in which the rules would keep a card."""
        slots = [
            slot
            for slot in self.slots
            if self.layout[slot] or not self.last_card or self.count(card, slot) <= self.limit
        ]
        down_to = self.hurry and self.hurry[1] and ["one", "two", "three"].index(self.hurry[1]) + 1
        if self.hurry and (self.ended or (down_to and self.hidden <= down_to)):
            lower = [slot for slot in slots if self.count(card, slot) < self.count()]
            return best(lower, lambda slot: -self.count(card, slot))
        slots = [
            slot for slot in slots if not (self.never_pairs(card) and self.pairs(card, slot, self.layout))
        ]
        return next(filter(None, (step(words, card, slots) for words, step in self.steps)), [])

    def pairing(self, words, card, slots):
        slots = [slot for slot in slots if self.pairs(card, slot, self.layout)]
        if words[2]:
            columns = {slot: (self.layout[slot], self.layout[slot - 3]) for slot in slots}
            return [
                slot
                for slot, (own, other) in columns.items()
                if not (own and rank_of(own) == rank_of(other))
                and self.points(own) + self.points(other) >= int(words[2])
            ]
        slots = [slot for slot in slots if self.count(card, slot) < self.count()]
        return best(slots, lambda slot: bool(words[1] and not self.layout[slot]))

    def swapping(self, words, card, slots):
        own = self.layout
        slots = [slot for slot in slots if own[slot] and not self.pairs(own[slot], slot, own)]
        slots = [slot for slot in slots if not (words[1] and self.next_could_pair(own[slot]))]
        return [
            slot
            for slot in best(slots, lambda slot: self.points(own[slot]))
            if self.points(card) < self.points(own[slot]) >= int(words[2] or -99)
            and self.points(card) <= int(words[3] or 99)
        ]

    def covering(self, words, card, slots):
        low = words[2] and self.points(card) <= int(words[2])
        if words[1] and not (low or (words[3] and self.next_could_pair(card))):
            return []
        return self.by_column([slot for slot in slots if not self.layout[slot]], "cover", -1, 2)

    def flips(self):
        hidden = [slot for slot in self.slots if not self.layout[slot]]
        return {f"flip {slot + 1}" for slot in self.by_column(hidden, "turn up", 1, 3)}

    def by_column(self, slots, act, sign, clause):
        if not self.columns or act not in self.columns[1].lower():
            return slots
        slots = best(slots, lambda slot: not self.layout[slot - 3])
        return best(
            slots, lambda slot: sign * self.points(self.layout[slot - 3]) if self.columns[clause] else 0
        )


READERS = {"scat": ScatReader, "golf4": GolfReader, "golf6": GolfReader}
