"""One seat among rivals as a Gymnasium environment, alone or as a vector."""

import secrets
from functools import partial
from typing import Any

import numpy as np
from gymnasium import Env, spaces
from gymnasium.envs.registration import EnvSpec
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from lab.zoo.episodes import Episodes, Step
from lab.zoo.observations import observation_space
from sim.core.errors import IllegalMove, InputError, quoted
from sim.formats.parsing import whole_number
from sim.play.position import check_seed
from sim.rules import Rules
from sim.strategies.rivals import Rivals

MOST_ROWS = 65_536

Observations = NDArray[np.float32]
Info = dict[str, Any]


def _step(episodes: Episodes | None, actions: ArrayLike, space: spaces.Space[Any]) -> tuple[Episodes, Step]:
    if episodes is None:
        raise InputError("No episode is under way. Call reset() first.")
    given, moves = np.asarray(actions), episodes.legal.shape[1]
    if given.shape != space.shape:
        raise InputError(f"Actions have the shape {space.shape} here, not {given.shape}.")
    if given.dtype.kind not in "iu" or given.min() < 0 or given.max() >= moves:
        raise IllegalMove(f"An action is a whole number from 0 to {moves - 1}, not {quoted(actions)}.")
    return episodes, episodes.step(given.reshape(-1))


class OneSeat(Env[Observations, np.int64]):
    """Gymnasium asks that every action be accepted, so the first legal move replaces one that is not."""

    def __init__(self, rules: Rules, rivals: Rivals, matches: bool) -> None:
        self._table = rules, rivals, matches
        self.observation_space, self.action_space = (
            observation_space(rules),
            spaces.Discrete(rules.move_count),
        )
        self.spec = EnvSpec(f"KnockLab/{rules.preset}-v1", partial(OneSeat, rules, rivals, matches))
        self._episodes = Episodes(*self._table, 1, secrets.randbits(64))
        self._under_way = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observations, Info]:
        """Play the seed's deals in order, each from the next seat."""
        if seed is None:
            self._episodes.next_episode()
        else:
            self._episodes = Episodes(*self._table, 1, check_seed(seed))
            super().reset(seed=int(seed))
        self._under_way = True
        return self._seen(replaced=False)

    def step(self, action: Any) -> tuple[Observations, float, bool, bool, Info]:
        _, step = _step(self._episodes if self._under_way else None, action, self.action_space)
        self._under_way = not step.ended[0]
        observation, info = self._seen(bool(step.replaced[0]))
        return observation, float(step.rewards[0]), bool(step.ended[0]), False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask under the name that masked learners look for."""
        return np.array(self._episodes.legal[0], np.bool_)

    def _seen(self, replaced: bool) -> tuple[Observations, Info]:
        episodes = self._episodes
        info = {"action_mask": episodes.legal[0].copy(), "moving": bool(episodes.moving[0])}
        return episodes.observations[0].copy(), info | {"replaced": replaced}


class ManySeats(VectorEnv[Observations, NDArray[np.int64], NDArray[Any]]):
    """`count` of `OneSeat`. A row starts its next episode by itself, and may first have to wait."""

    def __init__(self, rules: Rules, rivals: Rivals, matches: bool, count: int) -> None:
        self._table, self.num_envs = (rules, rivals, matches), whole_number(count, "count", 1, MOST_ROWS)
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space = observation_space(rules)
        self.single_action_space = spaces.Discrete(rules.move_count)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._episodes: Episodes | None = None

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observations, Info]:
        """Start every row afresh. Without a seed the deals are new, and follow from the last seed given."""
        if options:
            raise InputError("reset() takes no options here, as a row starts its next episode by itself.")
        if seed is None:
            seed = int(self.np_random.integers(2**63))
        else:
            super().reset(seed=check_seed(seed))
        self._episodes = Episodes(*self._table, self.num_envs, int(seed))
        return self._seen(self._episodes, np.zeros(self.num_envs, np.bool_))

    def step(self, actions: ArrayLike) -> tuple[Observations, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        episodes, step = _step(self._episodes, actions, self.action_space)
        observations, info = self._seen(episodes, step.replaced)
        return observations, step.rewards, step.ended, np.zeros_like(step.ended), info

    def _seen(self, episodes: Episodes, replaced: NDArray[np.bool_]) -> tuple[Observations, Info]:
        info = {"action_mask": episodes.legal.copy(), "moving": episodes.moving.copy(), "replaced": replaced}
        # Gymnasium's wrappers learn from these which rows have each key.
        info |= {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}
        return episodes.observations.copy(), info
