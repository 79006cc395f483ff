"""Golf's rule cards."""

from lab.rule_cards.games import CardRules, Settings
from sim.games.golf.rules import GolfRules
from sim.games.golf.strategies.outlook import FAIR_CARD
from sim.games.golf.strategies.rule_card import card, stage_of
from sim.games.registry import game_of


class Cards(CardRules):
    steps, digits = ("nothing", "1 card", "2 or more"), 2
    # With four cards too little is known of a rival to deny them.
    habits: tuple[str, ...] = ("take", "cover")

    def __init__(self, rules: GolfRules) -> None:
        self.rules, self.six_cards = rules, game_of(rules).face_up
        if self.six_cards:
            self.clue, self.steps = "Rival has face down", ("1 card", "2 cards", "3 or more")
            self.habits = ("take", "deny", "cover", "wait")

    def stage(self, turn: int) -> int:
        return stage_of(turn, self.six_cards)

    def bar(self, turn: int, usual: int, shifted: int) -> int | None:
        return shifted if card.parameters[0].low < usual < card.parameters[0].high else None

    def words(self, settings: Settings) -> tuple[str, list[str], list[str]]:
        counting = (
            f"Your count is your score with {self.rules.mean_card} for each card that you have not seen."
        )
        if settings["by_lead"]:
            counting += " Your lead is your rival's count less yours; below zero, you are behind."
        waiting = "Keep your last card face down unless the swap that covers it meets the bar."
        playing = [
            " ".join(["A swap is worth what it takes off your count.", *self._habits(settings)]),
            f"Take the top discard if it is worth {settings['take']} or more. Make the swap that is worth "
            "most, or toss if that is worth as much.",
        ]
        playing += ["Turn up a card in a new column, or else in your highest card's."] * self.six_cards
        if self.rules.flip_after_toss and self.rules.flip_optional:
            waiting += " After a toss, turn it up only if you meet the bar already."
            playing.append("After a toss, pass only to keep your last card face down.")
        if self.rules.flip_as_turn:
            playing.append("Always draw: never spend a turn on only turning up a card.")
        measure = "lead or more" if settings["by_lead"] else "count or less"
        return measure, [counting, waiting] if self.six_cards else [counting], playing

    def _habits(self, settings: Settings) -> list[str]:
        habits = []
        if cover := settings["cover"]:
            exception = f", unless its column shows a card above {FAIR_CARD}" * self.six_cards
            habits.append(
                f"{'Add' if cover > 0 else 'Subtract'} {abs(cover)} if it covers an unseen card{exception}."
            )
        if settings["wait"]:
            habits.append(
                f"Subtract {settings['wait']} if it replaces a card whose partner is still face down."
            )
        if settings["deny"]:
            times = ("", "twice ", "three times ")[settings["deny"] - 1]
            habits.append(f"If the card thrown would pair one of your rival's, subtract {times}its points.")
        if habits and (self.rules.last_turn or not self.six_cards):
            habits.append("On a last turn, add and subtract nothing.")
        return habits
