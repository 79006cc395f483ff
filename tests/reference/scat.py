"""Scat."""

from tests.reference.table import SUITS, Table, deck, rank_of

VALUES = {"A": 11, "K": 10, "Q": 10, "J": 10} | {str(number): number for number in range(2, 11)}


def score(rules, hand):
    best = max(sum(VALUES[rank_of(card)] for card in hand if card[-1] == suit) for suit in SUITS)
    if len({rank_of(card) for card in hand}) == 1:
        return max(best, rules["three_of_a_kind"])
    return best


class ScatRound(Table):
    def __init__(self, rules, players, cards):
        super().__init__(rules, players, cards, hand_size=3)
        if 31 in self.scores():
            self.ending = "thirty_one"

    def scores(self):
        return [score(self.rules, hand) for hand in self.hands]

    def may_knock(self):
        own_first_turn = self.turns < self.players
        return (
            self.knocker is None
            and score(self.rules, self.hands[self.seat]) >= self.rules["min_knock"]
            and (self.rules["first_turn_knock"] or not own_first_turn)
        )

    def legal_moves(self):
        if self.ending:
            return []
        if self.drawn:
            cards = self.hands[self.seat] + (
                [] if self.taken and not self.rules["discard_taken"] else [self.drawn]
            )
            return [f"discard {card}" for card in cards]
        can_draw = self.stock or self.rules["empty_stock"] == "reshuffle"
        return ["stock" if can_draw else "end", "take"] + (["knock"] if self.may_knock() else [])

    def play(self, move):
        assert move in self.legal_moves(), f"{move} is not one of {self.legal_moves()}"
        if move in ("stock", "take"):
            self.pick_up(move)
            return
        self.turns += 1
        hand = self.hands[self.seat]
        if move == "knock":
            self.knocker = self.seat
        elif move == "end":
            if self.knocker is None:
                self.ending = "stock"
        else:
            card = move.split()[1]
            hand.append(self.drawn)
            hand.remove(card)
            self.pile.append(card)
            self.drawn = None
            if score(self.rules, hand) == 31:
                self.ending = "thirty_one"
        if not self.ending:
            self.pass_turn("knock")

    def costs(self):
        scores = self.scores()
        if self.ending == "thirty_one":
            return [0 if each == 31 else 1 for each in scores]
        lost = [1 if each == min(scores) else 0 for each in scores]
        if sum(lost) > 1 and self.rules["tied_lowest"] == "safe":
            lost = [0] * len(scores)
        if self.ending == "knock" and lost[self.knocker]:
            if sum(lost) == 1:
                lost[self.knocker] = self.rules["failed_knock_lives"]
            elif self.rules["tied_knocker"] == "safe":
                lost[self.knocker] = 0
        if (
            self.ending == "knock"
            and self.rules["knocker_needs"] == "highest"
            and max(scores) > scores[self.knocker]
        ):
            lost[self.knocker] = max(lost[self.knocker], 1)
        return lost

    def result(self):
        return {
            "scores": self.scores(),
            "lives_lost": self.costs(),
            "ending": self.ending,
            "turns": self.turns,
        }

    def threshold_move(self, threshold):
        hand = self.hands[self.seat]

        def score_without(card, cards):
            return score(self.rules, [each for each in cards if each != card])

        if self.drawn:
            allowed = sorted((move.split()[1] for move in self.legal_moves()), key=deck().index)
            return "discard " + max(allowed, key=lambda card: score_without(card, [*hand, self.drawn]))
        now = score(self.rules, hand)
        if self.may_knock() and now >= threshold:
            return "knock"
        if any(score_without(card, [*hand, self.pile[-1]]) > now for card in hand):
            return "take"
        return "stock" if "stock" in self.legal_moves() else "end"
