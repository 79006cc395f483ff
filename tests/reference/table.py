"""What all the games share: the deck, the deal, the pile and the order of turns."""

RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
SUITS = ["C", "D", "H", "S"]
TURN_LIMIT = 200


def deck(jokers=0, decks=1):
    """From lowest to highest: by rank, then by suit."""
    return [rank + suit for rank in RANKS for suit in SUITS] * decks + ["JK"] * jokers


def deck_of(rules):
    if "numbers" in rules:
        return [str(number) for number, copies in rules["numbers"].items() for _ in range(copies)]
    return deck(rules["jokers"], rules.get("decks", 1))


def rank_of(card):
    return card[:-1] if card[-1] in SUITS else card


class Table:
    def __init__(self, rules, players, cards, hand_size):
        self.rules = rules
        self.players = players
        self.script = list(cards)
        self.stock = deck_of(rules)  # Which cards it holds; the script gives their order.
        self.pile = []
        self.reshuffles = 0
        self.hands = [[] for _ in range(players)]
        for _ in range(hand_size):
            for hand in self.hands:
                hand.append(self.draw())
        self.pile.append(self.draw())
        self.seat = 0
        self.turns = 0
        self.drawn = None
        self.taken = False
        self.knocker = None  # Or the player who went out.
        self.ending = None

    def draw(self):
        if not self.stock:
            self.stock, self.pile = self.pile[:-1], self.pile[-1:]
            self.reshuffles += 1
        card = self.script.pop(0)
        assert card in self.stock, f"{card} is not in the stock"
        self.stock.remove(card)
        return card

    def pick_up(self, move):
        self.taken = move == "take"
        self.drawn = self.pile.pop() if self.taken else self.draw()

    def pass_turn(self, ending_after_last_turns):
        self.seat = (self.seat + 1) % self.players
        if self.seat == self.knocker:
            self.ending = ending_after_last_turns
        elif self.knocker is None and self.turns == TURN_LIMIT:
            self.ending = "turn_limit"
