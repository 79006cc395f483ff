"""Golf, with any layout. Slots count from 1, row by row."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations

from tests.reference.table import Table, deck_of, rank_of

COLUMNS = {
    4: [(1, 3), (2, 4)],
    6: [(1, 4), (2, 5), (3, 6)],
    8: [(1, 5), (2, 6), (3, 7), (4, 8)],
    9: [(1, 4, 7), (2, 5, 8), (3, 6, 9)],
    12: [(1, 5, 9), (2, 6, 10), (3, 7, 11), (4, 8, 12)],
}
ROWS = {4: [(1, 2), (3, 4)], 9: [(1, 2, 3), (4, 5, 6), (7, 8, 9)]}
DIAGONALS = [(1, 4), (2, 3)]
BONUS = {1: 0, 2: -10, 3: -15, 4: -20}
GONE = "x"


def lines(rules, size):
    """Those in which cards can match."""
    if rules["pairs"] in ("none", "columns"):
        return COLUMNS[size] if rules["pairs"] == "columns" else []
    return ROWS[size] + COLUMNS[size] + (DIAGONALS if rules["pairs"] == "anywhere" else [])


def points(rules, rank):
    return int(rank) if "numbers" in rules else rules["points"][rank]


def mean_card(rules):
    every = [points(rules, rank_of(card)) for card in deck_of(rules)]
    return math.floor(Fraction(sum(every), len(every)) + Fraction(1, 2))


def matches(line, ranks):
    return ranks[line[0]] not in (None, GONE) and all(ranks[slot] == ranks[line[0]] for slot in line)


def score(rules, layout, unknown=None):
    """A card that is None pairs with nothing and counts as `unknown`."""
    ranks = {slot: card and rank_of(card) for slot, card in enumerate(layout, 1)}
    paired, matched = set(), Counter()
    for line in lines(rules, len(layout)):
        if matches(line, ranks) and not (rules.get("pair_once") and paired & set(line)):
            paired |= set(line)
            matched[ranks[line[0]]] += 1
    total = sum(BONUS[count] for count in matched.values()) if rules.get("column_bonus") else 0
    for one, other in combinations(COLUMNS[len(layout)], 2):
        if rules.get("four_alike", "off") != "off" and matches(one + other, ranks):
            total, ranks = rules["four_alike"], ranks | dict.fromkeys(one + other, GONE)
            break
    keeps_minus = rules["negative_pairs"] == "kept" and not rules.get("sets_leave")
    for slot, rank in ranks.items():
        if rank is None:
            total += unknown
        elif rank != GONE and (slot not in paired or (keeps_minus and points(rules, rank) < 0)):
            total += points(rules, rank)
    return total


class GolfRound(Table):
    def __init__(self, rules, players, cards):
        size = int(rules["game"].removeprefix("golf"))
        self.face_up = size > 4
        super().__init__(rules, players, cards, hand_size=size)
        self.slots = range(1, size + 1)
        self.mean_card = mean_card(rules)
        # The slots whose card the owner knows. With six cards or more, those are the ones face up.
        self.known = [set() if self.face_up else {3, 4} for _ in range(players)]
        self.opening = [seat for seat in range(players) for _ in range(rules.get("opening_flips", 0))]
        self.must_flip = False

    def held_slots(self):
        return [slot for slot in self.slots if self.hands[self.seat][slot - 1] != GONE]

    def may_pass(self):
        optional = self.rules["flip_optional"]
        return self.must_flip and (len(self.unknown_slots()) == 1 if optional == "last" else optional)

    def clear_columns(self):
        hand = self.hands[self.seat]
        shown = {
            slot: rank_of(hand[slot - 1]) if slot in self.known[self.seat] else None for slot in self.slots
        }
        for column in lines(self.rules, len(hand)) if self.rules.get("sets_leave") else []:
            if matches(column, shown):
                for slot in column:
                    self.pile.append(hand[slot - 1])
                    hand[slot - 1] = GONE

    def unknown_slots(self):
        return [slot for slot in self.slots if slot not in self.known[self.seat]]

    def legal_moves(self):
        if self.ending:
            return []
        flips = [f"flip {slot}" for slot in self.unknown_slots()]
        if self.opening or self.must_flip:
            return flips + (["pass"] if self.may_pass() else [])
        if self.drawn:
            may_toss = not self.taken or self.rules["toss_taken"]
            return [f"swap {slot}" for slot in self.held_slots()] + (["toss"] if may_toss else [])
        if self.face_up:
            return ["stock", "take"] + (flips if self.rules["flip_as_turn"] else [])
        return ["stock", "take"] + (["knock"] if self.knocker is None else [])

    def play(self, move):
        assert move in self.legal_moves(), f"{move} is not one of {self.legal_moves()}"
        verb, *slot = move.split()
        if slot:
            self.known[self.seat].add(int(slot[0]))
        if self.opening:
            self.clear_columns()
            self.opening.pop(0)
            self.seat = self.opening[0] if self.opening else 0
            return
        if verb in ("stock", "take"):
            self.pick_up(verb)
            return
        if verb == "knock":
            self.knocker = self.seat
        elif verb == "swap":
            layout = self.hands[self.seat]
            self.pile.append(layout[int(slot[0]) - 1])
            layout[int(slot[0]) - 1] = self.drawn
        elif verb == "toss":
            self.pile.append(self.drawn)
        self.drawn = None
        self.must_flip = verb == "toss" and self.rules.get("flip_after_toss", False)
        if not self.must_flip:
            self.finish_turn()

    def finish_turn(self):
        self.clear_columns()
        self.turns += 1
        if self.face_up and self.knocker is None and not self.unknown_slots():
            self.knocker = self.seat
            if not self.rules["last_turn"]:
                self.ending = "all_up"
                return
        self.pass_turn("all_up" if self.face_up else "knock")

    def scores(self):
        return [score(self.rules, layout) for layout in self.hands]

    def costs(self):
        scores = self.scores()
        if self.knocker is None:
            return scores
        own, best_rival = scores[self.knocker], min(scores[: self.knocker] + scores[self.knocker + 1 :])
        if best_rival < own or (best_rival == own and self.rules["failed_knock_tie"] == "fails"):
            raised = {"add": own, "double": 2 * own if own > 0 else own, "worst": max(scores)}
            scores[self.knocker] = raised[self.rules["failed_knock"]] + self.rules["failed_knock_points"]
        return scores

    def result(self):
        return {"scores": self.costs(), "ending": self.ending, "turns": self.turns}

    def estimate(self, card=None, into=None):
        """Of the mover's layout, if `card` were in the slot `into`."""
        hand, known = self.hands[self.seat], self.known[self.seat]
        layout = [card if slot == into else hand[slot - 1] if slot in known else None for slot in self.slots]
        return score(self.rules, layout, self.mean_card)

    def best_slot(self, card, threshold):
        """The estimate with the card in its best slot, and that slot."""
        candidates = [(self.estimate(card, slot), slot) for slot in self.held_slots()]
        if self.face_up and self.knocker is None:
            candidates = [
                (estimate, slot)
                for estimate, slot in candidates
                if self.unknown_slots() != [slot] or estimate <= threshold
            ]
        return min(candidates)

    def threshold_move(self, threshold):
        if self.opening or self.must_flip:
            return f"flip {self.unknown_slots()[0]}"
        now = self.estimate()
        if self.drawn:
            estimate, slot = self.best_slot(self.drawn, threshold)
            return f"swap {slot}" if estimate < now else "toss"
        if "knock" in self.legal_moves() and now <= threshold:
            return "knock"
        return "take" if self.best_slot(self.pile[-1], threshold)[0] <= now - 3 else "stock"
