"""A match on one device: one person against computers, or friends who pass it round."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any, Self

from lab.play.review.decision import Decision
from lab.play.saved_match import SavedMatch, secret_seed
from lab.play.screen.presenter import Sight, presenter
from lab.play.screen.words import table_terms
from lab.play.seats import Sitter
from lab.play.tables.opponents import LEVELS, strategy_name
from lab.play.tables.table import OwnMatch, PageEvent, Stage, Table, Visitor, add_scorecard, check_move
from lab.strategy_names import is_written_out, kind_name
from sim.core.errors import InputError
from sim.games.registry import game_of
from sim.play.round import Round
from sim.rules import Rules, rules_from_json
from sim.strategies.strategy import Player

COMPUTER_PAUSE = 0.55
"""Seconds before each of the computer's moves, so that a person can follow them."""


class MatchTable(Table):
    def __init__(self, kind: str, rules: Rules, sitters: list[Sitter], opponent: str) -> None:
        super().__init__()
        self.kind, self.rules, self.sitters, self.opponent = kind, rules, sitters, opponent
        self.match = SavedMatch(rules, len(sitters), seed=secret_seed())
        self.deal, self._presenter = 0, presenter(rules)
        self.peeked: set[int] = set()
        self._at_device: tuple[object, int] | None = None
        self._computer: Player | None = None

    @property
    def holders(self) -> list[str]:
        return [sitter.holder for sitter in self.sitters if sitter.holder]

    @property
    def names(self) -> list[str]:
        return [sitter.name for sitter in self.sitters]

    @property
    def heading(self) -> tuple[str, str]:
        of = f" of {self.rules.set_rounds}" if self.rules.set_rounds else ""
        of += f" · to {self.rules.target} points" * bool(self.rules.target)
        parts = ["Match over" if self.match.over else f"Round {self.match.number}{of}"]
        parts.append(table_terms(self.rules, len(self.sitters)))
        if any(sitter.holder is None for sitter in self.sitters):
            own = is_written_out(self.opponent)
            parts.append(f"computer as {kind_name(self.opponent)}" if own else f"{self.opponent} computer")
        return self.rules.title, " · ".join(parts)

    @property
    def stage(self) -> Stage:
        if self.match.over:
            return "over"
        return "playing" if self.match.number > 1 or self.match.round.moves else "spare"

    def state(self) -> dict[str, Any]:
        return {
            "rules": self.rules.to_json(),
            "sitters": [asdict(sitter) for sitter in self.sitters],
            "opponent": self.opponent,
            "deal": self.deal,
            "peeked": sorted(self.peeked),
            "match": self.match.to_json(),
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        sitters = [Sitter(**sitter) for sitter in saved["sitters"]]
        table = cls(saved["kind"], rules_from_json(saved["rules"]), sitters, saved["opponent"])
        table.match = SavedMatch.from_json(table.rules, len(sitters), saved["match"])
        table.step, table.deal, table.peeked = saved["step"], saved["deal"], set(saved["peeked"])
        return table

    def actions(self) -> Mapping[str, Callable[[Visitor, PageEvent], None]]:
        return {
            "move": self._move,
            "advance": self._advance,
            "stand_in": self._stand_in,
            "hide": self._hide,
            "reveal": self._reveal,
            "next_round": self._next_round,
            "new_match": self._new_match,
            "restart": self._restart,
        }

    def _own_players(self, visitor: Visitor) -> list[int]:
        return [player for player, sitter in enumerate(self.sitters) if sitter.holder == visitor.holder]

    def _looking(self, visitor: Visitor) -> int | None:
        """The player whose cards this visitor sees. On a shared device, whoever has it in their hands."""
        own = [player for player in self._own_players(visitor) if player in self.match.seats]
        if len(own) < 2:
            return own[0] if own else None
        mover = self.match.mover
        holding = self._at_device[1] if self._at_device and self._at_device[0] is visitor.sitting else None
        # Where cards lie face up, nothing is known to their owner alone.
        if mover is None or game_of(self.rules).face_up:
            return mover if mover in own else holding
        return mover if mover == holding else None

    def _peeking(self, player: int | None) -> bool:
        waiting = player is not None and player not in self.peeked and not self.match.round.over
        return waiting and bool(self._presenter.look(self.rules).peek)

    def _computer_to_move(self) -> bool:
        return self.match.mover is not None and self.sitters[self.match.mover].holder is None

    def position(self, visitor: Visitor) -> Round:
        """The round, if it is this visitor's move."""
        if self.match.mover is None:
            raise InputError("The round is over.")
        if self.match.mover != self._looking(visitor):
            raise InputError("It is not your turn.")
        return self.match.round

    def _move(self, visitor: Visitor, event: PageEvent) -> None:
        self.check_fresh(event)
        player = self.match.seats[self.position(visitor).seat]
        self.match.round.play(check_move(self.match.round, event))
        self.peeked.add(player)
        self._at_device = visitor.sitting, player
        self.step += 1

    def _advance(self, visitor: Visitor, event: PageEvent) -> None:
        """One move of the computer's, or in a hurry all that are due. Any page at the table may ask."""

        def play() -> None:
            while self._computer_to_move():
                if self._computer is None:
                    self._computer = visitor.opponents.player(self.rules, self.opponent, len(self.sitters))
                self.match.round.play(self._computer.move(self.match.round))
                self.step += 1
                if not event.get("hurry"):
                    break

        if event.get("step") == self.step:
            if self.failure:
                self._computer = None  # Its file may have been mended.
            self.let_computer(play)

    def _stand_in(self, visitor: Visitor, event: PageEvent) -> None:
        if self.failure:
            self.opponent, self._computer, self.failure = "easy", None, None

    def _hide(self, visitor: Visitor, event: PageEvent) -> None:
        if (player := self._looking(visitor)) is not None:
            self.peeked.add(player)

    def _reveal(self, visitor: Visitor, event: PageEvent) -> None:
        self.check_fresh(event)
        if self.match.mover is not None and self.match.mover in self._own_players(visitor):
            self._at_device = visitor.sitting, self.match.mover

    def _check_between_rounds(self, event: PageEvent) -> None:
        self.check_fresh(event)
        if not self.match.round.over or self.match.over:
            raise InputError("There is no next round to deal now.")

    def _next_round(self, visitor: Visitor, event: PageEvent) -> None:
        self._check_between_rounds(event)
        self.match.next_round()
        self._dealt()

    def _new_match(self, visitor: Visitor, event: PageEvent) -> None:
        if not event.get("confirmed"):
            # Another tab may have begun a match since this one showed the end of the last.
            self.check_fresh(event)
        self._replace_match(SavedMatch(self.rules, len(self.sitters), seed=secret_seed()))

    def _restart(self, visitor: Visitor, event: PageEvent) -> None:
        self._replace_match(self.match.again())

    def _replace_match(self, match: SavedMatch) -> None:
        if self.stage != "spare":
            self._set_match_aside()
        self.match = match
        self.bookmarks.clear()
        self._own_rounds.clear()
        self._dealt()

    def _set_match_aside(self) -> None:
        self.set_aside.append(self.from_json(self.to_json()))

    def _dealt(self) -> None:
        self.step += 1
        self.deal += 1
        self.peeked.clear()
        self._at_device = self.failure = None

    @property
    def _strategies(self) -> list[str | None]:
        """By player. There is none where a person has played."""
        computer = strategy_name(self.opponent)
        return [None if each.holder or each.took_over else computer for each in self.sitters]

    def matches(self, visitor: Visitor) -> list[OwnMatch]:
        return [OwnMatch(self.match, self.names, self._strategies, self._own_players(visitor))]

    def may_review(self, visitor: Visitor) -> bool:
        return self.match.round.over or set(self._own_players(visitor)).isdisjoint(self.match.seats)

    def decision(self, visitor: Visitor) -> Decision:
        """The one that this visitor has to make now."""
        played = self.position(visitor)
        name = self.names[self.match.seats[played.seat]]
        return next(rounds[-1] for whose, rounds in self.own_play(visitor) if whose == name).decision(played)

    def records(self) -> list[dict[str, Any]]:
        """Of the finished rounds."""
        return [self._record(index) for index, (_, each) in enumerate(self.match.rounds) if each.over]

    def _record(self, index: int) -> dict[str, Any]:
        return self.match.record(index, self.names, self._strategies)

    def screen(self, visitor: Visitor) -> dict[str, Any]:
        match, player = self.match, self._looking(visitor)
        seat = None if player is None else match.seats.index(player)
        aided = visitor.memory_aid and bool(self._presenter.look(self.rules).peek)
        sight = Sight(seat, may_move=True, peeking=self._peeking(player), memory_aid=aided)
        screen = self.round_screen(match.round, [self.names[each] for each in match.seats], sight)
        add_scorecard(screen, match, self.names)
        screen |= {"deal": self.deal, "can_restart": True, "remark": self._remark(visitor)}
        if match.round.over:
            self._add_ending(screen, visitor)
        elif sight.peeking:
            screen["next"] = {"event": "hide", "label": "Hide them and play"}
        elif player is None and match.mover is not None and match.mover in self._own_players(visitor):
            name = self.names[match.mover]
            screen |= {"curtain": name, "prompt": "", "next": {"event": "reveal", "label": f"I am {name}"}}
        elif self.failure and self.opponent not in LEVELS:
            screen["problem"]["mends"].append({"label": "Switch to the easy computer", "event": "stand_in"})
        elif self._computer_to_move() and not self.failure:
            # A big table has many moves to sit through.
            screen["computer_pause"] = COMPUTER_PAUSE if len(match.seats) < 5 else COMPUTER_PAUSE / 2
        return screen

    def _remark(self, visitor: Visitor) -> str | None:
        """A level's notice shows from the deal on. A user's file waits for its move, as it may not load."""
        if self._computer is None and self.opponent in LEVELS and len(self.holders) < len(self.sitters):
            self._computer = visitor.opponents.player(self.rules, self.opponent, len(self.sitters))
        return self._computer.notice if self._computer else None

    def _add_ending(self, screen: dict[str, Any], visitor: Visitor) -> None:
        match, showdown, own = self.match, screen["showdown"], self._own_players(visitor)
        screen["record"] = self._record(match.number - 1)
        if match.over:
            showdown["mood"] = "win" if set(own) & set(match.winners) else "lose"
        else:
            screen["next"] = {"event": "next_round", "label": "Next round"}
            if not set(own) & set(match.still_in):
                screen["prompt"] = "You are out of this match, but you can watch the rest."
