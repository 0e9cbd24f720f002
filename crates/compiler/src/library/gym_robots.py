"""Gymnasium's v5 robots, under its own names for their attributes, for a file to subclass.

A subclass may override any method, so each class calls the same methods in the same order as the
real one. What the classes share beyond those methods is in functions, since a further method
could clash with one of the subclass's.
"""

import numpy as np
from _core import Any
from gymnasium.envs.mujoco.mujoco_env import MujocoEnv
from gymnasium.spaces import Box
from gymnasium.utils import EzPickle

_MODES = ["human", "rgb_array", "depth_array", "rgbd_tuple"]


def _camera(body: Any, distance: Any, height: Any) -> Any:
    return {"trackbodyid": body, "distance": distance, "lookat": np.array([0.0, 0.0, height])}


_FAR_CAMERA = {"distance": 4.0}
_HOPPER_CAMERA = {**_camera(2, 3.0, 1.15), "elevation": -20.0}
_WALKER_CAMERA = {**_camera(2, 4.0, 1.15), "elevation": -20.0}
_HUMANOID_CAMERA = {**_camera(1, 4.0, 2.0), "elevation": -20.0}
_STANDUP_CAMERA = {**_camera(1, 4.0, 0.8925), "elevation": -20.0}
_REACHER_CAMERA = {"trackbodyid": 0}
_PENDULUM_CAMERA = {"trackbodyid": 0, "distance": 2.04}


def _unbounded(size: Any) -> Any:
    return Box(-np.inf, np.inf, (size,), np.float64)


def _load(
    env: Any, file: Any, frame_skip: Any, camera: Any, kwargs: Any, space: Any = None
) -> None:
    MujocoEnv.__init__(env, file, frame_skip, space, default_camera_config=camera, **kwargs)
    env.metadata = {"render_modes": list(_MODES), "render_fps": int(np.round(1.0 / env.dt))}


def _lay_out(env: Any, places: Any, extras: Any) -> None:
    """Sizes an observation that may leave out the first `places` numbers of `qpos`."""
    skipped = places * env._exclude_current_positions_from_observation
    sizes = {"qpos": env.data.qpos.size - skipped, "qvel": env.data.qvel.size, **extras}
    env.observation_space = _unbounded(sum(sizes.values()))
    env.observation_structure = {"skipped_qpos": skipped, **sizes}


def _pose(env: Any, places: Any) -> Any:
    return env.data.qpos[places if env._exclude_current_positions_from_observation else 0 :]


def _restart(env: Any, normal_speeds: Any) -> Any:
    scale, random = env._reset_noise_scale, env.np_random
    qpos = env.init_qpos + random.uniform(-scale, scale, env.model.nq)
    if normal_speeds:
        noise = scale * random.standard_normal(env.model.nv)
    else:
        noise = random.uniform(-scale, scale, env.model.nv)
    env.set_state(qpos, env.init_qvel + noise)
    return env._get_obs()


def _show(env: Any) -> None:
    if env.render_mode == "human":
        env.render()


def _run(env: Any, action: Any, locate: Any) -> Any:
    """Takes a step that pays for the speed of a point, whose x, or x and y, `locate` gives."""
    before = locate()
    env.do_simulation(action, env.frame_skip)
    velocity = (locate() - before) / env.dt
    observation = env._get_obs()
    reward, terms = env._get_rew(velocity[0], action)
    speeds = {"x_velocity": velocity[0]}
    if len(velocity) == 2:
        speeds["y_velocity"] = velocity[1]
    return observation, reward, {**speeds, **terms}


def _fell(env: Any) -> Any:
    return not env.is_healthy and env._terminate_when_unhealthy


def _place(env: Any) -> Any:
    return {"x_position": env.data.qpos[0], "y_position": env.data.qpos[1]}


def _distance(env: Any) -> Any:
    return {"distance_from_origin": np.linalg.norm(env.data.qpos[:2])}


def _rise(env: Any, at: Any) -> Any:
    return {"z_distance_from_origin": env.data.qpos[at] - env.init_qpos[at]}


def _tendons(env: Any) -> Any:
    return {"tendon_length": env.data.ten_length, "tendon_velocity": env.data.ten_velocity}


def _squares(values: Any) -> Any:
    return np.sum(np.square(values))


def _impact(env: Any, weight: Any, bounds: Any) -> Any:
    low, high = bounds
    return np.clip(weight * _squares(env.data.cfrc_ext), low, high)


def _earnings(env: Any, x_velocity: Any, action: Any) -> Any:
    """Gives what a robot that can fall earns for its speed and health, and pays for its effort."""
    return env._forward_reward_weight * x_velocity, env.healthy_reward, env.control_cost(action)


def mass_center(model: Any, data: Any) -> Any:
    moments = np.sum(model.body_mass[:, np.newaxis] * data.xipos, axis=0)
    return moments[:2] / np.sum(model.body_mass)


class _Robot(MujocoEnv, EzPickle):
    metadata = {"render_modes": list(_MODES)}

    def reset_model(self) -> Any:
        return _restart(self, normal_speeds=False)


class _Runner(_Robot):
    """A robot that is paid for its speed along x."""

    def __init__(self, forward: Any, effort: Any, noise: Any, exclude: Any) -> None:
        self._forward_reward_weight, self._ctrl_cost_weight = forward, effort
        self._reset_noise_scale = noise
        self._exclude_current_positions_from_observation = exclude

    def control_cost(self, action: Any) -> Any:
        return self._ctrl_cost_weight * _squares(action)

    def _get_rew(self, x_velocity: Any, action: Any) -> Any:
        forward, effort = self._forward_reward_weight * x_velocity, self.control_cost(action)
        return forward - effort, {"reward_forward": forward, "reward_ctrl": -effort}


class HalfCheetahEnv(_Runner):
    def __init__(
        self,
        xml_file: Any = "half_cheetah.xml",
        frame_skip: Any = 5,
        default_camera_config: Any = _FAR_CAMERA,
        forward_reward_weight: Any = 1.0,
        ctrl_cost_weight: Any = 0.1,
        reset_noise_scale: Any = 0.1,
        exclude_current_positions_from_observation: Any = True,
        **kwargs: Any,
    ) -> None:
        exclude = exclude_current_positions_from_observation
        _Runner.__init__(self, forward_reward_weight, ctrl_cost_weight, reset_noise_scale, exclude)
        _load(self, xml_file, frame_skip, default_camera_config, kwargs)
        _lay_out(self, 1, {})

    def _get_obs(self) -> Any:
        return np.concatenate([_pose(self, 1), self.data.qvel])

    def _get_reset_info(self) -> Any:
        return {"x_position": self.data.qpos[0]}

    def reset_model(self) -> Any:
        return _restart(self, normal_speeds=True)

    def step(self, action: Any) -> Any:
        observation, reward, info = _run(self, action, lambda: self.data.qpos[:1].copy())
        _show(self)
        return observation, reward, False, False, {"x_position": self.data.qpos[0], **info}


class SwimmerEnv(_Runner):
    def __init__(
        self,
        xml_file: Any = "swimmer.xml",
        frame_skip: Any = 4,
        default_camera_config: Any = None,
        forward_reward_weight: Any = 1.0,
        ctrl_cost_weight: Any = 1e-4,
        reset_noise_scale: Any = 0.1,
        exclude_current_positions_from_observation: Any = True,
        **kwargs: Any,
    ) -> None:
        exclude = exclude_current_positions_from_observation
        _Runner.__init__(self, forward_reward_weight, ctrl_cost_weight, reset_noise_scale, exclude)
        _load(self, xml_file, frame_skip, default_camera_config, kwargs)
        _lay_out(self, 2, {})

    def _get_obs(self) -> Any:
        return np.concatenate([_pose(self, 2), self.data.qvel])

    def _get_reset_info(self) -> Any:
        return {**_place(self), **_distance(self)}

    def step(self, action: Any) -> Any:
        observation, reward, info = _run(self, action, lambda: self.data.qpos[:2].copy())
        _show(self)
        return observation, reward, False, False, {**_place(self), **_distance(self), **info}


class _Faller(_Runner):
    """A runner that is also paid for every step in which it has not fallen."""

    @property
    def healthy_reward(self) -> Any:
        return self.is_healthy * self._healthy_reward


def _keep_health(env: Any, reward: Any, terminate: Any, heights: Any) -> None:
    env._healthy_reward, env._terminate_when_unhealthy = reward, terminate
    env._healthy_z_range = heights


def _between(values: Any, bounds: Any) -> Any:
    low, high = bounds
    return np.logical_and(low < values, values < high)


def _stands(env: Any) -> Any:
    height, angle = env.data.qpos[1:3]
    return _between(height, env._healthy_z_range) and _between(angle, env._healthy_angle_range)


def _planar_place(env: Any) -> Any:
    return {"x_position": env.data.qpos[0], **_rise(env, 1)}


class _PlanarEnv(_Faller):
    """The hopper and the walker, which differ only in their defaults and in what is healthy."""

    def _get_obs(self) -> Any:
        return np.concatenate([_pose(self, 1), np.clip(self.data.qvel, -10, 10)])

    def _get_rew(self, x_velocity: Any, action: Any) -> Any:
        forward, health, effort = _earnings(self, x_velocity, action)
        terms = {"reward_forward": forward, "reward_ctrl": -effort, "reward_survive": health}
        return forward + health - effort, terms

    def _get_reset_info(self) -> Any:
        return _planar_place(self)

    def step(self, action: Any) -> Any:
        observation, reward, info = _run(self, action, lambda: self.data.qpos[:1].copy())
        fell = _fell(self)
        _show(self)
        return observation, reward, fell, False, {**_planar_place(self), **info}


class HopperEnv(_PlanarEnv):
    def __init__(
        self,
        xml_file: Any = "hopper.xml",
        frame_skip: Any = 4,
        default_camera_config: Any = _HOPPER_CAMERA,
        forward_reward_weight: Any = 1.0,
        ctrl_cost_weight: Any = 1e-3,
        healthy_reward: Any = 1.0,
        terminate_when_unhealthy: Any = True,
        healthy_state_range: Any = (-100.0, 100.0),
        healthy_z_range: Any = (0.7, np.inf),
        healthy_angle_range: Any = (-0.2, 0.2),
        reset_noise_scale: Any = 5e-3,
        exclude_current_positions_from_observation: Any = True,
        **kwargs: Any,
    ) -> None:
        exclude = exclude_current_positions_from_observation
        _Runner.__init__(self, forward_reward_weight, ctrl_cost_weight, reset_noise_scale, exclude)
        _keep_health(self, healthy_reward, terminate_when_unhealthy, healthy_z_range)
        self._healthy_state_range = healthy_state_range
        self._healthy_angle_range = healthy_angle_range
        _load(self, xml_file, frame_skip, default_camera_config, kwargs)
        _lay_out(self, 1, {})

    @property
    def is_healthy(self) -> Any:
        bounded = np.all(_between(self.state_vector()[2:], self._healthy_state_range))
        return bool(bounded and _stands(self))


class Walker2dEnv(_PlanarEnv):
    def __init__(
        self,
        xml_file: Any = "walker2d_v5.xml",
        frame_skip: Any = 4,
        default_camera_config: Any = _WALKER_CAMERA,
        forward_reward_weight: Any = 1.0,
        ctrl_cost_weight: Any = 1e-3,
        healthy_reward: Any = 1.0,
        terminate_when_unhealthy: Any = True,
        healthy_z_range: Any = (0.8, 2.0),
        healthy_angle_range: Any = (-1.0, 1.0),
        reset_noise_scale: Any = 5e-3,
        exclude_current_positions_from_observation: Any = True,
        **kwargs: Any,
    ) -> None:
        exclude = exclude_current_positions_from_observation
        _Runner.__init__(self, forward_reward_weight, ctrl_cost_weight, reset_noise_scale, exclude)
        _keep_health(self, healthy_reward, terminate_when_unhealthy, healthy_z_range)
        self._healthy_angle_range = healthy_angle_range
        _load(self, xml_file, frame_skip, default_camera_config, kwargs)
        _lay_out(self, 1, {})

    @property
    def is_healthy(self) -> Any:
        return _stands(self)


class _Spatial(_Faller):
    """The ant and the humanoid, which also pay for their contacts."""

    def _get_rew(self, x_velocity: Any, action: Any) -> Any:
        forward, health, effort = _earnings(self, x_velocity, action)
        contact = self.contact_cost
        terms = {"reward_forward": forward, "reward_ctrl": -effort, "reward_contact": -contact}
        return forward + health - (effort + contact), {**terms, "reward_survive": health}


class AntEnv(_Spatial):
    def __init__(
        self,
        xml_file: Any = "ant.xml",
        frame_skip: Any = 5,
        default_camera_config: Any = _FAR_CAMERA,
        forward_reward_weight: Any = 1,
        ctrl_cost_weight: Any = 0.5,
        contact_cost_weight: Any = 5e-4,
        healthy_reward: Any = 1.0,
        main_body: Any = 1,
        terminate_when_unhealthy: Any = True,
        healthy_z_range: Any = (0.2, 1.0),
        contact_force_range: Any = (-1.0, 1.0),
        reset_noise_scale: Any = 0.1,
        exclude_current_positions_from_observation: Any = True,
        include_cfrc_ext_in_observation: Any = True,
        **kwargs: Any,
    ) -> None:
        exclude = exclude_current_positions_from_observation
        _Runner.__init__(self, forward_reward_weight, ctrl_cost_weight, reset_noise_scale, exclude)
        _keep_health(self, healthy_reward, terminate_when_unhealthy, healthy_z_range)
        self._contact_cost_weight, self._main_body = contact_cost_weight, main_body
        self._contact_force_range = contact_force_range
        self._include_cfrc_ext_in_observation = include_cfrc_ext_in_observation
        _load(self, xml_file, frame_skip, default_camera_config, kwargs)
        forces = self.data.cfrc_ext[1:].size * include_cfrc_ext_in_observation
        _lay_out(self, 2, {"cfrc_ext": forces})

    @property
    def contact_forces(self) -> Any:
        low, high = self._contact_force_range
        return np.clip(self.data.cfrc_ext, low, high)

    @property
    def contact_cost(self) -> Any:
        return self._contact_cost_weight * _squares(self.contact_forces)

    @property
    def is_healthy(self) -> Any:
        state = self.state_vector()
        low, high = self._healthy_z_range
        return np.all(np.isfinite(state)) and low <= state[2] <= high

    def _get_obs(self) -> Any:
        parts = [_pose(self, 2), self.data.qvel]
        if self._include_cfrc_ext_in_observation:
            parts.append(np.ravel(self.contact_forces[1:]))
        return np.concatenate(parts)

    def _get_reset_info(self) -> Any:
        return {**_place(self), **_distance(self)}

    def reset_model(self) -> Any:
        return _restart(self, normal_speeds=True)

    def step(self, action: Any) -> Any:
        observation, reward, info = _run(
            self, action, lambda: self.data.body(self._main_body).xpos[:2].copy()
        )
        fell = _fell(self)
        _show(self)
        return observation, reward, fell, False, {**_place(self), **_distance(self), **info}


def _keep_senses(env: Any, cinert: Any, cvel: Any, qfrc_actuator: Any, cfrc_ext: Any) -> None:
    env._include_cinert_in_observation, env._include_cvel_in_observation = cinert, cvel
    env._include_qfrc_actuator_in_observation = qfrc_actuator
    env._include_cfrc_ext_in_observation = cfrc_ext


def _senses(env: Any) -> Any:
    """Gives each optional part of a humanoid's observation, and whether it is included."""
    return [
        ("cinert", env.data.cinert[1:], env._include_cinert_in_observation),
        ("cvel", env.data.cvel[1:], env._include_cvel_in_observation),
        ("qfrc_actuator", env.data.qfrc_actuator[6:], env._include_qfrc_actuator_in_observation),
        ("cfrc_ext", env.data.cfrc_ext[1:], env._include_cfrc_ext_in_observation),
    ]


def _lay_out_humanoid(env: Any) -> None:
    sizes = {name: part.size * included for name, part, included in _senses(env)}
    _lay_out(env, 2, {**sizes, "ten_length": 0, "ten_velocity": 0})


def _observe_humanoid(env: Any) -> Any:
    # Gymnasium leaves a part out unless its flag is `True` itself, so a 1 does not count.
    parts = [np.ravel(part) for _, part, included in _senses(env) if included is True]
    return np.concatenate([_pose(env, 2), env.data.qvel, *parts])


def _humanoid_place(env: Any) -> Any:
    return {**_place(env), **_tendons(env), **_distance(env)}


class HumanoidEnv(_Spatial):
    def __init__(
        self,
        xml_file: Any = "humanoid.xml",
        frame_skip: Any = 5,
        default_camera_config: Any = _HUMANOID_CAMERA,
        forward_reward_weight: Any = 1.25,
        ctrl_cost_weight: Any = 0.1,
        contact_cost_weight: Any = 5e-7,
        contact_cost_range: Any = (-np.inf, 10.0),
        healthy_reward: Any = 5.0,
        terminate_when_unhealthy: Any = True,
        healthy_z_range: Any = (1.0, 2.0),
        reset_noise_scale: Any = 1e-2,
        exclude_current_positions_from_observation: Any = True,
        include_cinert_in_observation: Any = True,
        include_cvel_in_observation: Any = True,
        include_qfrc_actuator_in_observation: Any = True,
        include_cfrc_ext_in_observation: Any = True,
        **kwargs: Any,
    ) -> None:
        exclude = exclude_current_positions_from_observation
        _Runner.__init__(self, forward_reward_weight, ctrl_cost_weight, reset_noise_scale, exclude)
        _keep_health(self, healthy_reward, terminate_when_unhealthy, healthy_z_range)
        self._contact_cost_weight = contact_cost_weight
        self._contact_cost_range = contact_cost_range
        _keep_senses(
            self,
            include_cinert_in_observation,
            include_cvel_in_observation,
            include_qfrc_actuator_in_observation,
            include_cfrc_ext_in_observation,
        )
        _load(self, xml_file, frame_skip, default_camera_config, kwargs)
        _lay_out_humanoid(self)

    def control_cost(self, action: Any) -> Any:
        # Gymnasium charges for the controls that MuJoCo holds, whatever action it is given here.
        return _Runner.control_cost(self, self.data.ctrl)

    @property
    def contact_cost(self) -> Any:
        return _impact(self, self._contact_cost_weight, self._contact_cost_range)

    @property
    def is_healthy(self) -> Any:
        return _between(self.data.qpos[2], self._healthy_z_range)

    def _get_obs(self) -> Any:
        return _observe_humanoid(self)

    def _get_rew(self, x_velocity: Any, action: Any) -> Any:
        reward, terms = _Spatial._get_rew(self, x_velocity, action)
        # The humanoid lists its health first, which matters to a file that unpacks the values.
        return reward, {"reward_survive": terms["reward_survive"], **terms}

    def _get_reset_info(self) -> Any:
        return _humanoid_place(self)

    def step(self, action: Any) -> Any:
        observation, reward, info = _run(self, action, lambda: mass_center(self.model, self.data))
        fell = _fell(self)
        _show(self)
        return observation, reward, fell, False, {**_humanoid_place(self), **info}


def _standup_place(env: Any) -> Any:
    return {**_place(env), **_rise(env, 2), **_tendons(env)}


class HumanoidStandupEnv(_Robot):
    def __init__(
        self,
        xml_file: Any = "humanoidstandup.xml",
        frame_skip: Any = 5,
        default_camera_config: Any = _STANDUP_CAMERA,
        uph_cost_weight: Any = 1,
        ctrl_cost_weight: Any = 0.1,
        impact_cost_weight: Any = 5e-7,
        impact_cost_range: Any = (-np.inf, 10.0),
        reset_noise_scale: Any = 1e-2,
        exclude_current_positions_from_observation: Any = True,
        include_cinert_in_observation: Any = True,
        include_cvel_in_observation: Any = True,
        include_qfrc_actuator_in_observation: Any = True,
        include_cfrc_ext_in_observation: Any = True,
        **kwargs: Any,
    ) -> None:
        self._uph_cost_weight, self._ctrl_cost_weight = uph_cost_weight, ctrl_cost_weight
        self._impact_cost_weight, self._impact_cost_range = impact_cost_weight, impact_cost_range
        self._reset_noise_scale = reset_noise_scale
        self._exclude_current_positions_from_observation = (
            exclude_current_positions_from_observation
        )
        _keep_senses(
            self,
            include_cinert_in_observation,
            include_cvel_in_observation,
            include_qfrc_actuator_in_observation,
            include_cfrc_ext_in_observation,
        )
        _load(self, xml_file, frame_skip, default_camera_config, kwargs)
        _lay_out_humanoid(self)

    def _get_obs(self) -> Any:
        return _observe_humanoid(self)

    def _get_rew(self, pos_after: Any, action: Any) -> Any:
        # Gymnasium stores `uph_cost_weight` and never applies it, so it has no effect here either.
        height = pos_after / self.model.opt.timestep
        effort = self._ctrl_cost_weight * _squares(self.data.ctrl)
        impact = _impact(self, self._impact_cost_weight, self._impact_cost_range)
        terms = {"reward_linup": height, "reward_quadctrl": -effort, "reward_impact": -impact}
        return height - effort - impact + 1, terms

    def _get_reset_info(self) -> Any:
        return _standup_place(self)

    def step(self, action: Any) -> Any:
        self.do_simulation(action, self.frame_skip)
        reward, terms = self._get_rew(self.data.qpos[2], action)
        info = {**_standup_place(self), **terms}
        _show(self)
        return self._get_obs(), reward, False, False, info


def _miss(env: Any) -> Any:
    return env.get_body_com("fingertip") - env.get_body_com("target")


class ReacherEnv(_Robot):
    def __init__(
        self,
        xml_file: Any = "reacher.xml",
        frame_skip: Any = 2,
        default_camera_config: Any = _REACHER_CAMERA,
        reward_dist_weight: Any = 1,
        reward_control_weight: Any = 1,
        **kwargs: Any,
    ) -> None:
        self._reward_dist_weight = reward_dist_weight
        self._reward_control_weight = reward_control_weight
        _load(self, xml_file, frame_skip, default_camera_config, kwargs, _unbounded(10))

    def _get_obs(self) -> Any:
        angles, target, spins = self.data.qpos[:2], self.data.qpos[2:], self.data.qvel[:2]
        return np.concatenate([np.cos(angles), np.sin(angles), target, spins, _miss(self)[:2]])

    def _get_rew(self, action: Any) -> Any:
        distance = self._reward_dist_weight * np.linalg.norm(_miss(self))
        effort = self._reward_control_weight * _squares(action)
        return -distance - effort, {"reward_dist": -distance, "reward_ctrl": -effort}

    def reset_model(self) -> Any:
        qpos = self.init_qpos + self.np_random.uniform(-0.1, 0.1, self.model.nq)
        self.goal = self.np_random.uniform(-0.2, 0.2, 2)
        while np.linalg.norm(self.goal) >= 0.2:
            self.goal = self.np_random.uniform(-0.2, 0.2, 2)
        qvel = self.init_qvel + self.np_random.uniform(-0.005, 0.005, self.model.nv)
        qpos[-2:], qvel[-2:] = self.goal, 0
        self.set_state(qpos, qvel)
        return self._get_obs()

    def step(self, action: Any) -> Any:
        self.do_simulation(action, self.frame_skip)
        observation = self._get_obs()
        reward, terms = self._get_rew(action)
        _show(self)
        return observation, reward, False, False, terms


class InvertedPendulumEnv(_Robot):
    def __init__(
        self,
        xml_file: Any = "inverted_pendulum.xml",
        frame_skip: Any = 2,
        default_camera_config: Any = _PENDULUM_CAMERA,
        reset_noise_scale: Any = 0.01,
        **kwargs: Any,
    ) -> None:
        self._reset_noise_scale = reset_noise_scale
        _load(self, xml_file, frame_skip, default_camera_config, kwargs, _unbounded(4))
        self.observation_structure = {"qpos": self.data.qpos.size, "qvel": self.data.qvel.size}

    def _get_obs(self) -> Any:
        return np.concatenate([self.data.qpos, self.data.qvel])

    def step(self, action: Any) -> Any:
        self.do_simulation(action, self.frame_skip)
        observation = self._get_obs()
        stands = bool(np.all(np.isfinite(observation)) and abs(observation[1]) <= 0.2)
        _show(self)
        return observation, int(stands), not stands, False, {"reward_survive": int(stands)}


class InvertedDoublePendulumEnv(_Robot):
    def __init__(
        self,
        xml_file: Any = "inverted_double_pendulum.xml",
        frame_skip: Any = 5,
        default_camera_config: Any = None,
        healthy_reward: Any = 10.0,
        reset_noise_scale: Any = 0.1,
        **kwargs: Any,
    ) -> None:
        self._healthy_reward, self._reset_noise_scale = healthy_reward, reset_noise_scale
        _load(self, xml_file, frame_skip, default_camera_config, kwargs, _unbounded(9))

    def _get_obs(self) -> Any:
        cart, angles = self.data.qpos[:1], self.data.qpos[1:]
        clipped = np.clip(np.concatenate([self.data.qvel, self.data.qfrc_constraint[:1]]), -10, 10)
        return np.concatenate([cart, np.sin(angles), np.cos(angles), clipped])

    def _get_rew(self, x: Any, y: Any, terminated: Any) -> Any:
        lower, upper = self.data.qvel[1:3]
        health = self._healthy_reward * int(not terminated)
        distance, spin = 0.01 * x**2 + (y - 2) ** 2, 1e-3 * lower**2 + 5e-3 * upper**2
        terms = {"reward_survive": health, "distance_penalty": -distance, "velocity_penalty": -spin}
        return health - distance - spin, terms

    def reset_model(self) -> Any:
        return _restart(self, normal_speeds=True)

    def step(self, action: Any) -> Any:
        self.do_simulation(action, self.frame_skip)
        x, _, height = self.data.site_xpos[0]
        observation, fell = self._get_obs(), bool(height <= 1)
        reward, terms = self._get_rew(x, height, fell)
        _show(self)
        return observation, reward, fell, False, terms
