"""Gymnasium's classic tasks, under its own names for their attributes, for a file to subclass.

The equations are those of Barto, Sutton and Anderson (1983), Moore (1990) and Sutton (1996).
"""

import math

import gymnasium as gym
import numpy as np
from _core import Any
from gymnasium.spaces import Box, Discrete

_MODES = ["human", "rgb_array"]


class _Classic(gym.Env):
    state: Any = None
    screen = clock = None
    isopen, screen_width, screen_height = True, 600, 400

    def _observed(self) -> Any:
        return np.array(self.state, np.float32)

    def _start(self, seed: Any, options: Any, bounds: Any, size: Any = None) -> Any:
        gym.Env.reset(self, seed)
        return self.np_random.uniform(*gym.maybe_parse_reset_bounds(options, *bounds), size)


class CartPoleEnv(_Classic):
    metadata = {"render_modes": _MODES, "render_fps": 50}

    def __init__(self, sutton_barto_reward: Any = False, render_mode: Any = None) -> None:
        self._sutton_barto_reward, self.render_mode = sutton_barto_reward, render_mode
        self.gravity, self.force_mag, self.tau = 9.8, 10.0, 0.02
        self.masscart, self.masspole, self.length = 1.0, 0.1, 0.5
        self.total_mass, self.polemass_length = 1.1, 0.05
        self.x_threshold, self.theta_threshold_radians = 2.4, 12 * 2 * math.pi / 360
        self.kinematics_integrator, self.steps_beyond_terminated = "euler", None
        high = np.array([4.8, np.inf, 2 * self.theta_threshold_radians, np.inf])
        self.action_space, self.observation_space = Discrete(2), Box(-high, high)

    def reset(self, *, seed: Any = None, options: Any = None) -> Any:
        self.state = self._start(seed, options, (-0.05, 0.05), 4)
        self.steps_beyond_terminated = None
        return self._observed(), {}

    def step(self: Any, action: Any) -> Any:
        assert self.action_space.contains(action), "CartPole has no such action"
        x, speed, angle, spin = self.state
        cos, sin, push = np.cos(angle), np.sin(angle), self.force_mag * (1 if action == 1 else -1)
        shared = (push + self.polemass_length * (spin * spin) * sin) / self.total_mass
        inertia = self.length * (4.0 / 3.0 - self.masspole * (cos * cos) / self.total_mass)
        turning = (self.gravity * sin - cos * shared) / inertia
        speeding = shared - self.polemass_length * turning * cos / self.total_mass
        new_speed, new_spin = speed + self.tau * speeding, spin + self.tau * turning
        if self.kinematics_integrator != "euler":
            speed, spin = new_speed, new_spin
        x, angle = x + self.tau * speed, angle + self.tau * spin
        self.state = np.array((x, new_speed, angle, new_spin), np.float64)
        fell = bool(abs(x) > self.x_threshold or abs(angle) > self.theta_threshold_radians)
        earlier = self.steps_beyond_terminated
        if fell:
            self.steps_beyond_terminated = 0 if earlier is None else earlier + 1
        if self._sutton_barto_reward:
            return self._observed(), -1.0 if fell else 0.0, fell, False, {}
        return self._observed(), 0.0 if fell and earlier is not None else 1.0, fell, False, {}


def angle_normalize(x: Any) -> Any:
    return (x + np.pi) % (2 * np.pi) - np.pi


DEFAULT_X, DEFAULT_Y = np.pi, 1.0


class PendulumEnv(_Classic):
    metadata = {"render_modes": _MODES, "render_fps": 30}

    def __init__(self, render_mode: Any = None, g: Any = 10.0) -> None:
        self.render_mode, self.g, self.m, self.l = render_mode, g, 1.0, 1.0
        self.max_speed, self.max_torque, self.dt, self.screen_dim = 8, 2.0, 0.05, 500
        high = np.array([1.0, 1.0, 8.0])
        self.action_space, self.observation_space = Box(-2.0, 2.0, (1,)), Box(-high, high)

    def _get_obs(self) -> Any:
        angle, spin = self.state
        return np.array([np.cos(angle), np.sin(angle), spin], np.float32)

    def reset(self, *, seed: Any = None, options: Any = None) -> Any:
        given = options or {}
        widest = np.array([given.get("x_init", DEFAULT_X), given.get("y_init", DEFAULT_Y)])
        self.state, self.last_u = self._start(seed, None, (-widest, widest)), None
        return self._get_obs(), {}

    def step(self, u: Any) -> Any:
        angle, spin = self.state
        torque = self.last_u = np.clip(u, -self.max_torque, self.max_torque)[0]
        cost = angle_normalize(angle) ** 2 + 0.1 * spin**2 + 0.001 * torque**2
        pull = 3 * self.g / (2 * self.l) * np.sin(angle) + 3.0 / (self.m * self.l**2) * torque
        spin = np.clip(spin + pull * self.dt, -self.max_speed, self.max_speed)
        self.state = np.array([angle + spin * self.dt, spin])
        return self._get_obs(), -cost, False, False, {}


class _Car(_Classic):
    metadata = {"render_modes": _MODES, "render_fps": 30}
    goal_position: Any

    def __init__(self, render_mode: Any, goal_velocity: Any) -> None:
        self.render_mode, self.goal_velocity = render_mode, goal_velocity
        self.min_position, self.max_position, self.max_speed = -1.2, 0.6, 0.07
        self.observation_space = Box(np.array([-1.2, -0.07]), np.array([0.6, 0.07]))

    def _height(self, xs: Any) -> Any:
        return np.sin(3 * xs) * 0.45 + 0.55

    def _placed(self, seed: Any, options: Any) -> Any:
        self.state = np.array([self._start(seed, options, (-0.6, -0.4)), 0])
        return self._observed(), {}

    def _driven(self, gain: Any) -> Any:
        """Gives the next state, and whether it is at the goal."""
        speed = np.clip(self.state[1] + gain, -self.max_speed, self.max_speed)
        place = np.clip(self.state[0] + speed, self.min_position, self.max_position)
        speed = 0 * speed if place == self.min_position and speed < 0 else speed
        return (place, speed), bool(place >= self.goal_position and speed >= self.goal_velocity)


class MountainCarEnv(_Car):
    def __init__(self, render_mode: Any = None, goal_velocity: Any = 0) -> None:
        _Car.__init__(self, render_mode, goal_velocity)
        self.goal_position, self.force, self.gravity = 0.5, 0.001, 0.0025
        self.low, self.high = self.observation_space.low.copy(), self.observation_space.high.copy()
        self.action_space = Discrete(3)

    def reset(self, *, seed: Any = None, options: Any = None) -> Any:
        return self._placed(seed, options)

    def step(self, action: Any) -> Any:
        assert self.action_space.contains(action), "MountainCar has no such action"
        slope = math.cos(3 * self.state[0])
        self.state, arrived = self._driven((action - 1) * self.force - slope * self.gravity)
        return self._observed(), -1.0, arrived, False, {}


class Continuous_MountainCarEnv(_Car):
    def __init__(self, render_mode: Any = None, goal_velocity: Any = 0) -> None:
        _Car.__init__(self, render_mode, goal_velocity)
        self.goal_position, self.power, self.min_action, self.max_action = 0.45, 0.0015, -1.0, 1.0
        self.low_state = self.observation_space.low.copy()
        self.high_state = self.observation_space.high.copy()
        self.action_space = Box(-1.0, 1.0, (1,))

    def reset(self, *, seed: Any = None, options: Any = None) -> Any:
        return self._placed(seed, options)

    def step(self, action: Any) -> Any:
        push = min(max(action[0], self.min_action), self.max_action)
        state, arrived = self._driven(push * self.power - 0.0025 * math.cos(3 * self.state[0]))
        self.state = np.array(state, np.float32)
        return self.state, 100.0 * arrived - float(action[0]) ** 2 * 0.1, arrived, False, {}


class AcrobotEnv(_Classic):
    metadata = {"render_modes": _MODES, "render_fps": 15}
    dt, torque_noise_max, book_or_nips, actions_num = 0.2, 0.0, "book", 3
    LINK_LENGTH_1 = LINK_LENGTH_2 = LINK_MASS_1 = LINK_MASS_2 = LINK_MOI = 1.0
    LINK_COM_POS_1 = LINK_COM_POS_2 = 0.5
    MAX_VEL_1, MAX_VEL_2 = 4 * math.pi, 9 * math.pi
    AVAIL_TORQUE = [-1.0, 0.0, 1]

    def __init__(self, render_mode: Any = None) -> None:
        self.render_mode, high = render_mode, np.array([1, 1, 1, 1, self.MAX_VEL_1, self.MAX_VEL_2])
        self.action_space, self.observation_space = Discrete(3), Box(-high, high)

    def _get_ob(self) -> Any:
        turned = [of(angle) for angle in self.state[:2] for of in (np.cos, np.sin)]
        return np.array([*turned, *self.state[2:]], np.float32)

    def _terminal(self) -> Any:
        return bool(-np.cos(self.state[0]) - np.cos(self.state[1] + self.state[0]) > 1.0)

    def _dsdt(self, s_augmented: Any) -> Any:
        upper, lower, upper_spin, lower_spin, torque = s_augmented
        m1, m2, arm, moment = self.LINK_MASS_1, self.LINK_MASS_2, self.LINK_LENGTH_1, self.LINK_MOI
        c1, c2 = self.LINK_COM_POS_1, self.LINK_COM_POS_2
        aligned, bent = m2 * arm * c2 * np.cos(lower), m2 * arm * c2 * np.sin(lower)
        outer = m2 * c2**2 + moment
        whole, coupled = m1 * c1**2 + moment + m2 * arm**2 + outer + 2 * aligned, outer + aligned
        lower_load = m2 * c2 * 9.8 * np.sin(upper + lower)
        load = (m1 * c1 + m2 * arm) * 9.8 * np.sin(upper) + lower_load
        load -= bent * lower_spin * (lower_spin + 2 * upper_spin)
        driving = torque + coupled / whole * load - lower_load
        driving -= 0.0 if self.book_or_nips == "nips" else bent * upper_spin**2
        lower_gain = driving / (outer - coupled**2 / whole)
        return upper_spin, lower_spin, -(coupled * lower_gain + load) / whole, lower_gain, 0.0

    def reset(self, *, seed: Any = None, options: Any = None) -> Any:
        self.state = self._start(seed, options, (-0.1, 0.1), 4).astype(np.float32)
        return self._get_ob(), {}

    def step(self, a: Any) -> Any:
        torque = self.AVAIL_TORQUE[a]
        if self.torque_noise_max > 0:
            torque += self.np_random.uniform(-self.torque_noise_max, self.torque_noise_max)
        start = np.append(self.state, torque)
        slopes = [np.array(self._dsdt(start))]
        for share in (0.5, 0.5, 1.0):
            slopes.append(np.array(self._dsdt(start + share * self.dt * slopes[-1])))
        end = start + self.dt / 6 * (slopes[0] + 2 * slopes[1] + 2 * slopes[2] + slopes[3])
        limits = np.array([self.MAX_VEL_1, self.MAX_VEL_2])
        self.state = np.append(angle_normalize(end[:2]), np.clip(end[2:4], -limits, limits))
        is_up = self._terminal()
        return self._get_ob(), 0.0 if is_up else -1.0, is_up, False, {}
