"""A Scat card in words. `sim.games.scat.strategies.rule_card` plays the same rules."""

from lab.games.scat.card_fit import HIGHEST_KNOCK, bars_of
from lab.rule_cards.game_cards import Settings, Wording
from lab.rule_cards.phrases import any_of, the_card
from sim.core.cards import with_symbol
from sim.games.scat.rules import ScatRules
from sim.games.scat.scoring import card_points
from sim.games.scat.strategies import rule_card
from sim.games.scat.strategies.rule_card import ALWAYS, BEST_OF_TWO, IN_A_CROWD, NO_CARD_IS, ROWS
from sim.games.scat.view import ScatView
from sim.games.turns_and_rivals import own_turns
from sim.play.round import Round

ACE_POINTS = NO_CARD_IS - 1


def _from_points(points: int) -> str:
    return "an ace" if points == ACE_POINTS else f"worth {points} or more"


def _span(band: range, dash: str = " to ") -> str:
    if len(band) == 1:
        return str(band[0])
    return f"{band[0]} or more" if band[-1] == HIGHEST_KNOCK else f"{band[0]}{dash}{band[-1]}"


def _turns(first: int, last: int) -> str:
    if first == 1:
        return f"first {('turn', 'two turns', 'three turns', 'four turns')[last - 1]}"
    return (
        f"turn {first}" if first == last else f"turns {first} {'and' if last == first + 1 else 'to'} {last}"
    )


class Words(Wording):
    steps: tuple[str, ...]
    heading = "Knock on these scores"

    def __init__(self, rules: ScatRules, players: int, settings: Settings) -> None:
        self.rule_set, self.settings, self.crowd = rules, settings, players > 2
        self.columns = ("crowd", "duel") if self.crowd else ("duel",)
        self.clue, self.steps = ("Players left", ("3 or more", "2")) if self.crowd else ("", ("Your score",))
        self.rival = "the next player" if self.crowd else "your rival"

    def _band(self, column: str, turn: int, shift: int = 0) -> range:
        bar = self.settings[bars_of(column)[min(turn, ROWS) - 1]]
        top = self.settings[f"{column}_top"] if turn < ROWS else HIGHEST_KNOCK
        if bar > top or (turn == 1 and not self.rule_set.first_turn_knock):
            return range(0)
        return range(max(bar + shift, self.rule_set.min_knock), top + 1)

    def cells(self, turn: int) -> list[str]:
        bands = (self._band(column, turn) for column in self.columns)
        return [_span(band, "–") if band else "never" for band in bands]

    def headline(self) -> str:
        bands = {turn: self._band(self.columns[0], turn) for turn in range(1, ROWS + 1)}
        opening = "While three or more are in, knock" if self.crowd else "Knock"
        if not (turns := [turn for turn, band in bands.items() if band]):
            return f"{opening} on no score: let a rival knock and fail."
        first = turns[0]
        until = next((turn - 1 for turn in range(first, ROWS + 1) if bands[turn] != bands[first]), None)
        if until is None:
            when = f" from your turn {first} on" * (first > 1)
        else:
            when = f" on your {_turns(first, until)}"
            later = {band for turn, band in bands.items() if turn > until}
            if len(later) == 1:
                when += f" and {f'on {_span(bands[ROWS])}' if bands[ROWS] else 'never'} after that"
            elif all(not band or band[0] >= bands[first][0] for band in later):
                when += " and on fewer hands later"
            else:
                when += " and on other scores later"
        return f"{opening} on {_span(bands[first])}{when}, unless the card's rules say to wait."

    def rules(self) -> list[str]:
        found = [self._knocking(), self._waiting(), self._taking(), *self._discarding()]
        if shift := self.settings["last_life"]:
            way = f"{abs(shift)} lower" if shift < 0 else f"{shift} higher"
            allowed = f", but not below {self.rule_set.min_knock}" * (shift < 0 < self.rule_set.min_knock)
            last = "on the county (no lives left)" if self.rule_set.county else "on your last life"
            found.append(f"When you are {last}, each range in the table starts {way}{allowed}.")
        return found

    def _knocking(self) -> str:
        rule = "Knock when your score is in the table. Count only your own turns."
        shift, needed = min(self.settings["last_life"], 0), self.settings["all_three"]
        bands = {
            column: [self._band(column, turn + 1, shift) for turn in range(ROWS)] for column in self.columns
        }
        low = [column for column in bands if any(band and band[0] <= BEST_OF_TWO for band in bands[column])]
        held = [column for column in low if needed >= (ALWAYS if column == "duel" else IN_A_CROWD)]
        if not held:
            return rule
        kind = " or of a kind" * bool(self.rule_set.three_of_a_kind)
        who = "You" if needed == ALWAYS else "With three or more left, you"
        return f"{rule} {who} need three cards of one suit{kind}."

    def _waiting(self) -> str:
        signs = ["would raise your score"]
        if self.settings["wary"] < NO_CARD_IS:
            signs.append(f"is {_from_points(self.settings['wary'])}")
        if self.settings["wary_suit"]:
            signs.append(f"is in a suit that {self.rival} has picked up and kept")
        return f"But do not knock if the top discard {any_of(signs)}."

    def _taking(self) -> str:
        first, last = (self.settings[f"{column}_take"] for column in (self.columns[0], "duel"))
        rule = f"Take the top discard if it raises your score to {first} or more"
        rule += f" ({last} with two left)" * (last != first)
        high, enough = self.settings["high_card"], self.settings["high_take"]
        if high < NO_CARD_IS and enough < max(first, last):
            rule += f", or if it is {_from_points(high)} and raises your score"
            rule += f" to {enough} or more" * (enough > high)
        return f"{rule}. If not, draw."

    def _discarding(self) -> list[str]:
        found = ["Discard the card that leaves your best score. If several do, throw the lowest."]
        if (guard := self.settings["guard"]) < NO_CARD_IS:
            high = "an ace" if guard == ACE_POINTS else f"a card {_from_points(guard)}"
            found.append(
                f"But {'with two left, ' * self.crowd}do not throw {high} in a suit that your rival has "
                "picked up and kept, unless that leaves you 31 or they have knocked."
            )
        return found

    def threshold(self, limit: int) -> str:
        return "never knock" if limit > HIGHEST_KNOCK else f"knock on {limit} or more"

    def scene(self, position: Round) -> str:
        view, hand = position.view(), " ".join(map(with_symbol, position.hands[position.seat]))
        return (
            f"On your turn {own_turns(view) + 1} you hold {hand}, and {the_card(position.top)} tops the pile."
        )

    def reason(self, position: Round, move: str) -> str:
        view: ScatView = position.view()
        if position.drawn:
            left = view.scores_after[[*position.hands[position.seat], position.drawn].index(move.split()[1])]
            why = f"that leaves your best score, {left}"
            if left < max(view.scores_after):
                why = "keep high cards of your rival's suit, though it costs you points"
            return f"Discard {the_card(move.split()[1])}: {why}."
        column, turn = "crowd" if view.players > 2 else "duel", own_turns(view) + 1
        band = self._band(column, turn, self.settings["last_life"] * rule_card.on_last_life(view))
        if move == "knock":
            return f"Knock: you have {view.score}, and on turn {turn} the card knocks on {_span(band)}."
        top = the_card(position.top)
        if move == "take":
            draw = f"Take {top}: it raises your score to {view.score_with_top}."
        else:
            helps = "too little" if view.top_helps else "nothing"
            draw = f"{'Draw' if move == 'stock' else 'Keep your hand'}: {top} adds {helps} to your score."
        return draw + f" Do not knock, as {self._why_wait(view, band, turn)}." * view.can_knock

    def _why_wait(self, view: ScatView, band: range, turn: int) -> str:
        if view.score not in band:
            return f"on turn {turn} the card " + (f"knocks on {_span(band)}" if band else "never does")
        if view.top_helps:
            return "the top discard would raise your score"
        if card_points(view.top) >= self.settings["wary"]:
            return f"the top discard is {_from_points(self.settings['wary'])}"
        if self.settings["wary_suit"] and rule_card.in_rivals_suit(view.top, view):
            return f"the top discard is in a suit that {self.rival} has picked up"
        return "your three cards are not of one suit"
