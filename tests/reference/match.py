"""A match: who sits where, and what the rounds' costs add up to."""

from tests.reference.rules import read_rules


class Match:
    def __init__(self, rules, players):
        self.rules = read_rules(rules)
        self.scat = self.rules["game"] == "scat"
        self.players = players
        self.standing = [self.rules["lives"] if self.scat else 0] * players
        self.still_in = list(range(players))
        self.dealer = players - 1
        self.rounds = 0

    def seats(self):
        """The players who are still in, from the dealer's left."""
        around = [(self.dealer + step) % self.players for step in range(1, self.players + 1)]
        return [player for player in around if player in self.still_in]

    def add_round(self, costs, knocker=None):
        seats = self.seats()
        for player, cost in zip(seats, costs, strict=True):
            self.standing[player] += -cost if self.scat else cost
        if self.scat:
            fewest = 0 if self.rules["county"] else 1
            survivors = [player for player in self.still_in if self.standing[player] >= fewest]
            if survivors:
                self.still_in = survivors
            else:
                for player in self.still_in:
                    self.standing[player] = fewest
        self.dealer = self.seats()[0]
        if knocker is not None and self.rules.get("next_leader") == "finisher":
            self.dealer = seats[knocker - 1]
        self.rounds += 1

    def over(self):
        if self.scat:
            return len(self.still_in) == 1
        if self.rules["target"]:
            return max(self.standing) >= self.rules["target"] or self.rounds == 99
        return self.rounds == self.rules["rounds"]

    def winners(self):
        if self.scat:
            return self.still_in
        return [player for player in self.still_in if self.standing[player] == min(self.standing)]
