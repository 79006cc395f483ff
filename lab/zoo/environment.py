"""Agents take turns at a round or a match, which the engine's own steps play."""

import secrets
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from lab.zoo.observations import DECISION_FLAGS, observation_space
from sim.core.errors import IllegalMove, InputError, quoted, unknown
from sim.play.match import Match
from sim.play.position import check_seed
from sim.play.round import Round
from sim.rules import RulesSpec, load_rules
from sim.strategies.users.views import features

RENDER_MODES = ["ansi", "human"]

Observation = dict[str, NDArray[Any]]


def _observed(played: Round) -> NDArray[np.float32]:
    return np.append(features(played.view()), DECISION_FLAGS[played.decision])


class CardTable(AECEnv):  # type: ignore[misc]
    """Actions are the numbers that strategies return. A waiting agent keeps its last observation."""

    def __init__(self, rules: RulesSpec, players: int, matches: bool, render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, *RENDER_MODES):
            raise unknown("render mode", render_mode, RENDER_MODES)
        self.rules, self.matches, self.render_mode = load_rules(rules), matches, render_mode
        name = f"knock_lab_{self.rules.game}_v1"
        self.metadata = {"name": name, "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.possible_agents = [f"player_{number}" for number in range(self.rules.check_players(players))]
        self._shape = observation_space(self.rules).shape
        self.action_spaces = {agent: spaces.Discrete(self.rules.move_count) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=observation_space(self.rules),
                action_mask=spaces.Box(0, 1, (self.rules.move_count,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.agents: list[str] = []
        self._seed, self._next_deal = secrets.randbits(64), 0

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[Any]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Play the seed's deals in order, passing over any that is over before anyone can move."""
        if seed is not None:
            self._seed, self._next_deal = check_seed(seed), 0
        self._deal()
        while self._round.over:
            self._deal()
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._seen = {agent: np.zeros(self._shape, np.float32) for agent in self.agents}
        self._turn_to_mover()

    def _deal(self) -> None:
        players, number = len(self.possible_agents), self._next_deal
        self._next_deal += 1
        self._match = Match(self.rules, players, seed=self._seed, match=number) if self.matches else None
        self._round = (
            self._match.round if self._match else Round(self.rules, players, seed=self._seed, deal=number)
        )
        self._pass_finished_rounds()

    def _pass_finished_rounds(self) -> None:
        while self._match and self._round.over and not self._match.over:
            self._round = self._match.next_round()

    def _turn_to_mover(self) -> None:
        seat = self._round.seat
        self.agent_selection = self.possible_agents[self._match.seats[seat] if self._match else seat]
        self._seen[self.agent_selection] = _observed(self._round)

    def observe(self, agent: str) -> Observation:
        legal = list(self._round.numbered_moves()) if agent == self.agent_selection else []
        mask = np.isin(np.arange(self.rules.move_count), legal).astype(np.int8)
        return {"observation": self._seen[agent].copy(), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if not self.agents:
            raise InputError("No episode is under way. Call reset() first.")
        if self._round.over:
            self._was_dead_step(action)
            return
        legal = self._round.numbered_moves()
        if action is None or np.ndim(action) or int(action) != action or int(action) not in legal:
            raise IllegalMove(f"Action {quoted(action)} is not legal. {self._round.position()}")
        self._round.play(legal[int(action)])
        self._pass_finished_rounds()
        if self._round.over:
            self.rewards = dict(zip(self.agents, self._final_rewards(), strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        else:
            self._turn_to_mover()
        if self.render_mode == "human":
            self.render()

    def _final_rewards(self) -> list[float]:
        """Each player's share of a match's win, or edge in a round."""
        if self._match:
            winners = self._match.winners
            return [(player in winners) / len(winners) for player in range(self._match.players)]
        costs = self._round.costs
        return [float((sum(costs) - cost) / (len(costs) - 1) - cost) for cost in costs]

    def render(self) -> str | None:
        """The mover's position, or the result."""
        text = f"Over: {self._round.result()}" if self._round.over else self._round.position()
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """Nothing is held open."""
