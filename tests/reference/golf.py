"""Four-card and Six-card Golf. Slots count from 1."""

import math
from fractions import Fraction
from itertools import combinations

from tests.reference.table import Table, deck, rank_of

NEIGHBOURS = {
    (4, "anywhere"): [(1, 2), (3, 4), (1, 3), (2, 4), (1, 4), (2, 3)],
    (4, "rows_and_columns"): [(1, 2), (3, 4), (1, 3), (2, 4)],
    (4, "columns"): [(1, 3), (2, 4)],
    (4, "none"): [],
    (6, "columns"): [(1, 4), (2, 5), (3, 6)],
    (6, "none"): [],
}


def mean_card(rules):
    points = [rules["points"][rank_of(card)] for card in deck(rules["jokers"], rules["decks"])]
    return math.floor(Fraction(sum(points), len(points)) + Fraction(1, 2))


def score(rules, layout, unknown=None):
    """A card that is None pairs with nothing and counts as `unknown`."""
    ranks = {slot: card and rank_of(card) for slot, card in enumerate(layout, 1)}
    paired = set()
    for one, other in NEIGHBOURS[len(layout), rules["pairs"]]:
        if ranks[one] == ranks[other] and not (rules.get("pair_once") and paired & {one, other}):
            paired |= {one, other}
    total = 0
    for one, other in combinations(NEIGHBOURS[len(layout), "columns"], 2):
        four = [ranks[slot] for slot in one + other]
        if rules["four_alike"] != "off" and four[0] and len(set(four)) == 1:
            total, ranks = (
                rules["four_alike"],
                {slot: ranks[slot] for slot in ranks if slot not in one + other},
            )
            break
    for slot, rank in ranks.items():
        if rank is None:
            total += unknown
        elif slot not in paired or (rules["negative_pairs"] == "kept" and rules["points"][rank] < 0):
            total += rules["points"][rank]
    return total


class GolfRound(Table):
    def __init__(self, rules, players, cards):
        self.six = rules["game"] == "golf6"
        super().__init__(rules, players, cards, hand_size=6 if self.six else 4)
        self.slots = range(1, 7 if self.six else 5)
        self.mean_card = mean_card(rules)
        # The slots whose card the owner knows. With six cards, those are the ones face up.
        self.known = [set() if self.six else {3, 4} for _ in range(players)]
        self.opening = [seat for seat in range(players) for _ in range(rules.get("opening_flips", 0))]
        self.must_flip = False

    def unknown_slots(self):
        return [slot for slot in self.slots if slot not in self.known[self.seat]]

    def legal_moves(self):
        if self.ending:
            return []
        flips = [f"flip {slot}" for slot in self.unknown_slots()]
        if self.opening or self.must_flip:
            return flips + (["pass"] if self.must_flip and self.rules["flip_optional"] else [])
        if self.drawn:
            may_toss = not self.taken or self.rules["toss_taken"]
            return [f"swap {slot}" for slot in self.slots] + (["toss"] if may_toss else [])
        if self.six:
            return ["stock", "take"] + (flips if self.rules["flip_as_turn"] else [])
        return ["stock", "take"] + (["knock"] if self.knocker is None else [])

    def play(self, move):
        assert move in self.legal_moves(), f"{move} is not one of {self.legal_moves()}"
        verb, *slot = move.split()
        if slot:
            self.known[self.seat].add(int(slot[0]))
        if self.opening:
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
        self.turns += 1
        if self.six and self.knocker is None and not self.unknown_slots():
            self.knocker = self.seat
            if not self.rules["last_turn"]:
                self.ending = "all_up"
                return
        self.pass_turn("all_up" if self.six else "knock")

    def scores(self):
        return [score(self.rules, layout) for layout in self.hands]

    def costs(self):
        scores = self.scores()
        if self.knocker is not None and min(scores) < scores[self.knocker]:
            own = scores[self.knocker]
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
        candidates = [(self.estimate(card, slot), slot) for slot in self.slots]
        if self.six and self.knocker is None:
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
