"""A player who has only a card's table and sentences, and the cards in view. It never sees the card's data.

It refuses a sentence that it does not know, and a condition that mixes "and" with "or".
"""

import math
import re
from types import SimpleNamespace

from tests.reference import golf, scat
from tests.reference.rules import read_rules
from tests.reference.table import RANKS, rank_of

NUMBERS = ["two", "three", "four", "five", "six", "seven", "eight", "nine"]
NUMBER = r"-?[\d.]+"
AMOUNT = rf"({NUMBER}(?: or (?:more|less|fewer|later|earlier)|(?: to |–){NUMBER})?)"
MATCH, RANK = "(?:pair|make a set with)", "(?:rank|number)"
NEXT = "(?:your rival|the next player)"
SUBJECT = (
    r"(the top discard|throwing it|it|your best discard|your count|your rival|you|a rival|every rival|nobody"
    r"|the next player|the rules below|the column's cards|the match|your total"
    r"|your lead in the match|your lead|(?:only )?\d(?: or more)? players) "
)


def plain(text):
    text = text.replace("−", "-").replace("½", ".5").replace("no cards", "0 cards").replace("none", "0")
    text = text.replace("at most 1 card", "1 or fewer cards")
    return re.sub(
        rf"\b({'|'.join(NUMBERS)})\b(?! cards)", lambda found: str(NUMBERS.index(found[1]) + 2), text
    )


def within(value, amount):
    ends = [float(number) for number in re.findall(NUMBER, amount)]
    low = -math.inf if amount.endswith(("less", "fewer", "earlier")) else ends[0]
    return low <= value <= (math.inf if amount.endswith(("more", "later")) else ends[-1])


def alike(card, cards):
    return sum(bool(card and other) and rank_of(card) == rank_of(other) for other in cards)


def first_best(choices, key):
    return max(choices, key=key) if choices else None


class Reader:
    def __init__(self, words, rules):
        self.rules, self.words = read_rules(rules), words
        self.sentences = [plain(each) for rule in words.rules for each in re.split(r"(?<=\.) ", rule)]
        self.notes = plain(" ".join(words.notes))
        for sentence in self.sentences:
            assert any(re.fullmatch(pattern, sentence) for pattern in self.SENTENCES), sentence

    def said(self, pattern):
        return [found for sentence in self.sentences if (found := re.fullmatch(pattern, sentence))]

    def holds(self, text, card=None, slot=None):
        """Such as "a or b, or if c and d", where "it" is the `card`."""
        return text is None or True in [self._case(case, card, slot) for case in text.split(", or if ")]

    def _case(self, text, card, slot):
        truths, links, subject = [], set(), None
        while text:
            if found := re.match(SUBJECT, text):
                subject, text = found[1], text[found.end() :]
            meanings = self.meanings(subject, card, slot)
            matches = [
                found for words in meanings if (found := re.match(rf"{words}(,? and |,? or |, |$)", text))
            ]
            assert matches, f"not understood: {subject} {text}"
            found = max(matches, key=lambda each: each.end())
            *amounts, link = found.groups()
            truths.append(meanings[found.re.pattern.rpartition("(,? and")[0]](*amounts))
            links |= {link.strip(", ")} - {""}
            text = text[found.end() :]
        assert len(links) < 2, "and with or"
        return any(truths) if "or" in links else all(truths)

    def in_table(self, score):
        (column,) = [
            place for place, head in enumerate(self.words.steps) if self.is_column(plain(head.lower()))
        ]
        rows = {
            re.sub(r"Any turn", "1 on", label).replace(" on", " or more"): cells
            for label, cells in self.words.bars.items()
        }
        (cell,) = [plain(cells[column]) for label, cells in rows.items() if within(self.turn, label)]
        return cell.startswith("any") or any(within(score, band) for band in re.findall(AMOUNT, cell))

    def may_end(self, score, card=None):
        waits = self.said(r"But do not (?:knock|go out) if (.*)\.")
        never = self.said(r"Never (knock|go out first)\.")
        beyond = self.said(r".* in the table, or if (.*)\.")
        allowed = self.in_table(score) or any(self.holds(each[1], card) for each in beyond)
        return not never and allowed and not any(self.holds(wait[1], card) for wait in waits)

    def takes(self, top):
        wanted = self.said(r"(?:Always take the top discard|Take the top discard if (.*))\.")
        left = self.said(r"But leave it if (.*)\.")
        return any(self.holds(each[1], top) for each in wanted) and not any(
            self.holds(each[1], top) for each in left
        )

    def move(self, position, standing):
        legal = position.legal_moves()
        begun = position.turns + ("take" in legal)
        self.position, self.standing = position, standing
        self.turn = max(begun - 1, 0) // position.players + 1
        self.after = [(position.seat + step) % position.players for step in range(1, position.players)]
        return self.decide(position, legal)


class ScatReader(Reader):
    SENTENCES = (
        r"Knock when your score is in the table\.|Never knock\.|But do not knock if .*",
        r"Take the top discard if .*|But leave it if .*|If you do not take it, draw\.",
        r"Discard the card that leaves your best score\.|If several do, throw the lowest\.",
        r"(But|And) do not (throw a card|make 31) if .*",
    )

    def left_by(self, card):
        held = [*self.hand, self.position.drawn]
        return scat.score(self.rules, [one for one in held if one != card])

    def meanings(self, subject, card, slot):
        position, score = self.position, scat.score(self.rules, self.hand)
        if "players" in subject:
            return {"are left": lambda: within(position.players, subject.removesuffix(" players"))}
        if subject in ("your best discard", "throwing it"):
            left = self.left_by(card) if subject == "throwing it" else max(map(self.left_by, self.throws))
            return {f"would leave you {AMOUNT}": lambda amount: within(left, amount)}
        if subject in ("it", "the top discard"):
            shown = zip(position.hands[self.after[0]], position.shown[self.after[0]], strict=True)
            suits = {one[-1] for one, is_shown in shown if is_shown}
            kept = max(scat.score(self.rules, [card, *set(self.hand) - {out}]) for out in self.hand)
            return {
                "is an ace": lambda: rank_of(card) == "A",
                f"is worth {AMOUNT}": lambda amount: within(scat.VALUES[rank_of(card)], amount),
                f"is in a suit that {NEXT} is collecting": lambda: card[-1] in suits,
                "would raise your score": lambda: kept > score,
                f"would raise your score by {AMOUNT}": lambda amount: within(kept - score, amount),
                f"would raise your score to {AMOUNT}": lambda amount: kept > score and within(kept, amount),
                f"would make your score {AMOUNT}": lambda amount: within(kept, amount),
            }
        lives = [self.standing[seat] for seat in ([position.seat] if subject == "you" else self.after)]
        some = all if subject == "every rival" else any
        alike = len({rank_of(one) for one in self.hand}) == 1 and "of a kind" in self.notes
        together = alike or len({one[-1] for one in self.hand}) == 1
        return {
            f"(?:already )?have {AMOUNT}": lambda amount: within(score, amount),
            "have fewer than three cards that go together": lambda: not together,
            "(?:is |are )?on the county": lambda: some(each == 0 for each in lives),
            "ha(?:s|ve) lives(?: left)?": lambda: some(each > 0 for each in lives),
            f"ha(?:s|ve) {AMOUNT} li(?:fe|ves)": lambda amount: some(within(each, amount) for each in lives),
            "has knocked": lambda: (position.knocker is None) == (subject == "nobody"),
        }

    def is_column(self, head):
        head = re.sub(r"(^|, )rival", r"\1your rival", head)
        return head == "your score" or self.holds(re.sub(r"(\d|more) left", r"\1 players are left", head))

    def decide(self, position, legal):
        self.hand = list(position.hands[position.seat])
        if not position.drawn:
            if "knock" in legal and self.may_end(scat.score(self.rules, self.hand), position.top):
                return "knock"
            return "take" if self.takes(position.top) else legal[0]
        self.throws = [move.split()[1] for move in legal]

        def forbidden(card):
            rules = self.said(r"(?:But|And) do not (throw a card|make 31) if (.*)\.")
            return any(
                self.holds(rule[2], card) and (rule[1] != "make 31" or self.left_by(card) == 31)
                for rule in rules
            )

        allowed = [card for card in self.throws if not forbidden(card)]
        assert allowed or "If the rules forbid every discard" in self.notes
        lowest_first = sorted(allowed or self.throws, key=lambda card: (RANKS.index(rank_of(card)), card[-1]))
        return f"discard {first_best(lowest_first, self.left_by)}"


class GolfReader(Reader):
    PUT = (
        r"(?:Put your new card|Otherwise put it|(?:At other times, n|N)ever put your new card)"
        r"(?: over (an?|your highest) ((?:lone |unpaired |known |face-up |unseen |face-down )*)card)?"
        r"(?: that (.*?))?(?:,? where (.*?))?(?:, if (.*))?\."
    )
    HURRY = r"If (.*), just put your new card where it lowers your count most, or else toss it\."
    COLUMN = (
        r".*[Cc]hoose the first (?:column with nothing showing, or else the first whose other card"
        r"|in a column that shows nothing, or else in one whose highest card) is (\w+)\."
    )
    STUCK = (
        "If a toss would put you out too soon, put your new card over the face-up card where it costs least."
    )
    SENTENCES = (
        r"Knock when your count is in the table(, or if .*)?\.",
        r"Go out( first)? only if your count would then be in the table(, or if .*)?\.",
        r"Never (knock|go out first)\.|But do not (knock|go out) if .*",
        r"Take the top discard if .*|If not, draw\.|Never take the top discard: draw from the stock\.",
        r"Choose an unseen card if you can\.|(Failing that, toss it|(Otherwise t|T)oss your new card)\.",
        *(PUT, HURRY, COLUMN),
    )

    def __init__(self, words, rules):
        super().__init__(words, rules)
        self.guess = int(re.search(rf"Count ({NUMBER}) for", self.notes)[1])
        named = {"ace": "A", "jack": "J", "queen": "Q", "king": "K", "joker": "JK"}
        self.values = {
            named.get(rank, rank): int(points) for rank, points in re.findall(r"(\w+) = (-?\d+)", self.notes)
        }

    def worth(self, card):
        return (
            self.guess
            if card is None
            else self.values[rank]
            if (rank := rank_of(card)) in self.values
            else int(rank)
        )

    def count(self, card=None, slot=None, layout=None):
        layout = [card if place == slot else old for place, old in enumerate(layout or self.layout)]
        return golf.score(self.rules, layout, self.guess)

    def others(self, slot, lines, layout=None):
        """For each of these lines through the slot, its other cards."""
        layout = layout or self.layout
        return [[layout[one - 1] for one in line if one != slot + 1] for line in lines if slot + 1 in line]

    def column(self, slot, layout=None):
        return self.others(slot, golf.COLUMNS[len(self.layout)], layout)[0]

    def pairs(self, card, slot):
        lines = self.others(slot, golf.lines(self.rules, len(self.layout)))
        return any(alike(card, line) == len(line) for line in lines)

    def joins(self, card, slot):
        assert "replaces a different card in a column that has one" in self.notes
        return alike(card, self.column(slot)) > 0 and not alike(card, [self.layout[slot]])

    def wanted(self, card):
        columns = [[self.rivals[0][slot - 1] for slot in line] for line in golf.COLUMNS[len(self.layout)]]
        return any(alike(card, column) == len(column) - 1 for column in columns)

    def lead(self, totals=None):
        own, *rivals = self.counts(totals)
        return min(rivals) - own

    def counts(self, totals):
        counts = [self.ending_count, *(self.count(layout=layout) for layout in self.rivals)]
        seats = [self.position.seat, *self.after]
        return [count + (totals[seat] if totals else 0) for count, seat in zip(counts, seats, strict=True)]

    def meanings(self, subject, card, slot):
        if subject == "the rules below":
            place = self.place(card)
            return {
                "would keep it": lambda: place is not None,
                f"would {MATCH} it": lambda: place is not None and self.pairs(card, place),
                f"would have it join its {RANK}": lambda: place is not None and self.joins(card, place),
            }
        if subject == "the column's cards":
            points = sum(map(self.worth, [self.layout[slot], *self.column(slot)]))
            return {f"add up to {AMOUNT}": lambda amount: within(points, amount)}
        if subject == "the match":
            target = int(re.search(r"would end if one came to (\d+) or more", self.notes)[1])
            return {"would end": lambda: max(self.counts(self.standing)) >= target}
        if subject in ("your count", "your total", "your lead", "your lead in the match"):
            above = -self.lead(None if subject in ("your count", "your lead") else self.standing)
            whose = "(?:your|the best) rival's"
            return {
                f"would be {AMOUNT} above {whose}": lambda amount: within(above, amount),
                f"would be {AMOUNT} below {whose}": lambda amount: within(-above, amount),
                f"would not be below {whose}": lambda: above >= 0,
                f"would not be {AMOUNT} below {whose}": lambda amount: not within(-above, amount),
                f"would be below {whose}": lambda: above < 0,
                f"would be {AMOUNT}": lambda amount: within(-above, amount),
            }
        if subject == "it":
            gain = max(
                self.count() - self.count(card, one)
                for one in ([slot] if slot is not None else self.open(card))
            )
            return {
                f"is worth {AMOUNT}": lambda amount: within(self.worth(card), amount),
                "is not a minus card": lambda: self.worth(card) >= 0,
                "would lower your count": lambda: gain > 0,
                f"would lower your count by {AMOUNT}": lambda amount: within(gain, amount),
                "would not raise your count": lambda: gain >= 0,
                r"would not raise your count by more than (\d+)": lambda most: -gain <= int(most),
                f"would join its {RANK}": lambda: self.joins(card, slot),
                "would make a (?:pair|set)": lambda: self.pairs(card, slot),
                "would make no pair": lambda: not self.pairs(card, slot),
                "would make a new pair": lambda: (
                    self.pairs(card, slot) and not self.pairs(self.layout[slot], slot)
                ),
            }
        return {
            "has (?:knocked|gone out)": lambda: self.position.knocker is not None,
            f"has {AMOUNT} cards? face down": lambda amount: any(
                within(one.count(None), amount) for one in self.rivals
            ),
            "(?:could pair|needs) it": lambda: self.wanted(card),
            f"already have a pair of its {RANK}": lambda: any(
                alike(card, [old]) and self.pairs(old, slot) for slot, old in enumerate(self.layout)
            ),
        }

    def is_column(self, head):
        if "Lead" in self.words.clue:
            return within(self.lead(), head)
        hidden = min(layout.count(None) for layout in self.rivals)
        return head == "your count" or within(hidden if "face down" in self.words.clue else 4 - hidden, head)

    def may_end(self, score, card=None):
        self.ending_count = score
        return super().may_end(score, card)

    def may_go_out(self, count):
        last_card = len(self.layout) > 4 and self.layout.count(None) == 1 and self.position.knocker is None
        return not last_card or self.may_end(count)

    def open(self, card):
        return [
            slot
            for slot, old in enumerate(self.layout)
            if old != golf.GONE and (old or self.may_go_out(self.count(card, slot)))
        ]

    def fits(self, rule, card, slot):
        old, kinds = self.layout[slot], (rule[2] or "").split()
        tests = {
            "unpaired": not self.pairs(old, slot),
            "lone": not alike(old, self.column(slot)),
            "known": old,
            "face-up": old,
            "unseen": not old,
            "face-down": not old,
        }
        if not all(tests[kind] for kind in kinds):
            return False
        for clause in re.split(",? and that |, that ", rule[3]) if rule[3] else ():
            if clause == "is worth more than it":
                holds = self.worth(old) > self.worth(card)
            else:
                holds = (
                    not self.wanted(old)
                    if re.fullmatch(f"{NEXT} (could not pair|does not need)", clause)
                    else self.holds(f"it {clause}", old, slot)
                )
            if not holds:
                return False
        return self.holds(rule[4], card, slot) and self.holds(rule[5], card, slot)

    def by_column(self, slots, sentence):
        sign = -1 if re.fullmatch(self.COLUMN, sentence)[1] == "lowest" else 1

        def appeal(slot):
            shown = [self.worth(card) for card in self.column(slot) if card]
            return sign * max(shown) if shown else math.inf

        return first_best(slots, appeal)

    def place(self, card):
        slots = sorted(self.open(card), key=lambda slot: self.count(card, slot))
        if any(self.holds(rule[1]) for rule in self.said(self.HURRY)):
            return slots[0] if self.count(card, slots[0]) < self.count() else None
        for sentence, following in zip(self.sentences, [*self.sentences[1:], ""], strict=True):
            if not (rule := re.fullmatch(self.PUT, sentence)):
                continue
            fitting = [slot for slot in slots if self.fits(rule, card, slot)]
            if "ever put" in sentence:
                slots = [slot for slot in slots if slot not in fitting]
            elif fitting and following.startswith("Choose the first"):
                return self.by_column(sorted(fitting), following)
            elif fitting and following.startswith("Choose an unseen"):
                return first_best(fitting, lambda slot: not self.layout[slot])
            elif fitting:
                return first_best(
                    fitting, lambda slot: rule[1] == "your highest" and self.worth(self.layout[slot])
                )
        return None

    def decide(self, position, legal):
        def in_view(seat, mask):
            return [
                card if seen else None for card, seen in zip(position.hands[seat], mask[seat], strict=True)
            ]

        self.layout = in_view(position.seat, position.known)
        self.rivals = [in_view(seat, position.shown) for seat in self.after]
        if "take" in legal:
            return (
                "knock"
                if "knock" in legal and self.may_end(self.count())
                else "take"
                if self.takes(position.top)
                else "stock"
            )
        stays_in = not self.may_go_out(self.count())
        if position.drawn:
            slot = self.place(position.drawn)
            if slot is None and stays_in and self.STUCK in self.notes:
                shown = [slot for slot, card in enumerate(self.layout) if card not in (None, golf.GONE)]
                slot = first_best(shown, lambda slot: -self.count(position.drawn, slot))
            return "toss" if slot is None else f"swap {slot + 1}"
        if stays_in and "pass" in legal:
            assert "do not turn it up" in self.notes
            return "pass"
        hidden = [slot for slot, card in enumerate(self.layout) if not card]
        if rules := self.said(r"To turn up a card, .*"):
            return f"flip {self.by_column(hidden, rules[0][0]) + 1}"
        assert "turn up the first face-down card" in self.notes
        return f"flip {hidden[0] + 1}"


def reader_of(words, variant, **changed):
    """`changed` replaces some of what the card says."""
    said = {name: getattr(words, name) for name in ("rules", "notes", "bars", "steps", "clue")} | changed
    return (ScatReader if words.card.game == "scat" else GolfReader)(SimpleNamespace(**said), variant)
