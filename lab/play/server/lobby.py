"""The first screen's choices, and the tables that they lead to."""

import base64
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from lab.house_rules import clauses, in_words
from lab.play.screen.presenter import presenter, shape
from lab.play.screen.words import table_terms
from lab.play.seats import Sitter, checked_name, seat_computers
from lab.play.server.store import Listed
from lab.play.tables.drill_table import DrillTable, drill_title, score_key
from lab.play.tables.match_table import MatchTable
from lab.play.tables.opponents import Opponents
from lab.play.tables.replay_table import ReplayTable
from lab.play.tables.room import Room
from lab.play.tables.study_table import StudyTable
from lab.play.tables.table import PageEvent
from lab.studies import shipped_studies
from sim.core.errors import InputError, unknown
from sim.formats import parsing
from sim.games.registry import GAMES
from sim.rules import PRESETS, Rules

_LONGEST_UPLOAD = 1_400_000  # 1 MB in base 64


@dataclass(frozen=True)
class Lobby:
    """The chosen `rules` hold for their own game; the other games are offered with their usual rules."""

    rules: Rules
    players: int = 2
    opponents: Opponents = field(default_factory=Opponents)
    seat: Callable[[str, str], str] = lambda name, spec: "There are no seats to fill here."
    """Seats a learned player, given their name and their mix, and says where."""

    @property
    def label(self) -> str:
        return f"{self.rules.title} ({table_terms(self.rules, self.players)})"

    def changes_since(self, before: "Lobby") -> str:
        """What is new in the rules and the size of the table: "there are no jokers; 4 players"."""
        if self.rules.preset == before.rules.preset:
            changed = clauses(self.rules, unlike=before.rules)
        else:
            changed = [self.rules.title, *clauses(self.rules, unlike=PRESETS[self.rules.game])]
        return "; ".join(changed + [f"{self.players} players"] * (self.players != before.players))

    def _terms(self, event: PageEvent) -> tuple[Rules, int]:
        game = event.get("game", self.rules.game)
        if not isinstance(game, str) or game not in GAMES:
            raise unknown("game", game, GAMES)
        rules = self.rules if game == self.rules.game else PRESETS[game]
        presenter(rules)  # Refuses a game that cannot be shown.
        return rules, rules.check_players(event.get("players", min(self.players, rules.most_players)))

    def _rules_in_words(self, rules: Rules) -> str:
        if rules == self.rules or not self.rules.changes():
            return in_words(rules)
        return (
            f"{in_words(rules)} Your house rules are for {self.rules.title}. "
            f"To set some for {rules.title}, choose it at the top of the page."
        )

    def screen(self) -> dict[str, Any]:
        games = []
        for game in GAMES:
            try:
                rules, players = self._terms({"game": game})
            except InputError:
                continue
            look = presenter(rules).look(rules)
            games.append(
                {
                    "game": game,
                    "shape": shape(rules),
                    "title": rules.title,
                    "aim": look.aim,
                    "sample": look.sample,
                    "terms": table_terms(rules, players),
                    "rules": self._rules_in_words(rules),
                    "chosen": game == self.rules.game,
                    "max_players": rules.most_players,
                }
            )
        drill = {
            "title": drill_title(self.rules),
            "terms": self.label,
            "key": score_key(self.rules, self.players),
        }
        return {"games": games, "players": self.players, "drill": drill}

    def start(self, holder: str, event: PageEvent) -> MatchTable:
        rules, players = self._terms(event)
        sitters = [Sitter("You", holder), *(Sitter() for _ in range(players - 1))]
        seat_computers(sitters)
        return MatchTable("solo", rules, sitters, self.opponents.checked(rules, event.get("opponent")))

    def share_device(self, holder: str, event: PageEvent) -> MatchTable:
        rules, players = self._terms(event)
        names = event.get("names")
        if (
            not isinstance(names, list)
            or len(names) != players
            or not all(isinstance(each, str) for each in names)
        ):
            raise InputError(f"Give {players} names, leaving the computer’s blank.")
        sitters: list[Sitter] = []
        for name in names:
            others = [sitter.name for sitter in sitters]
            sitters.append(Sitter(checked_name(name, others), holder) if name.strip() else Sitter())
        if not any(sitter.holder for sitter in sitters):
            raise InputError("Give at least one name.")
        seat_computers(sitters)
        return MatchTable("device", rules, sitters, self.opponents.checked(rules, event.get("opponent")))

    def create_room(self, holder: str, event: PageEvent) -> Room:
        rules, players = self._terms(event)
        sitters = [Sitter(checked_name(event.get("name")), holder), *(Sitter() for _ in range(players - 1))]
        return Room("room", rules, sitters, self.opponents.checked(rules, event.get("opponent")))

    def study(self, holder: str, event: PageEvent) -> StudyTable:
        number = parsing.whole_number(event.get("study"), "The study", 1, len(shipped_studies()))
        return StudyTable(holder, shipped_studies()[number - 1], number)

    def drill(self, holder: str, event: PageEvent) -> DrillTable:
        return DrillTable(holder, *self._terms({}))

    def load(self, holder: str, event: PageEvent) -> ReplayTable:
        encoded = event.get("text")
        if not isinstance(encoded, str) or len(encoded) > _LONGEST_UPLOAD:
            raise InputError("A file of records can be 1 MB at most.")
        try:
            data = base64.b64decode(encoded, validate=True)
        except ValueError:
            raise InputError("That file did not arrive whole. Choose it again.") from None
        return ReplayTable.from_file(holder, data)


def saved_games(held: list[Listed]) -> list[dict[str, Any]]:
    """Matches with a move come first and spare tables last. Otherwise the order stays, latest first."""
    ranked = sorted(held, key=lambda each: (each.stage == "spare", each.kind in ("study", "drill")))
    return [
        {
            "table": each.code,
            "title": each.title,
            "subtitle": each.subtitle,
            "kind": each.kind,
            "touched": each.touched,
            "shelf": "open" if each.stage != "over" else "solved" if each.kind == "study" else "past",
        }
        for each in ranked
    ]
