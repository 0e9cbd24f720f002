"""Gymnasium's base class for a task on MuJoCo."""

import _core
import gymnasium as gym
import mujoco
import numpy as np
from _core import Any
from gymnasium.envs.mujoco.mujoco_rendering import MujocoRenderer

DEFAULT_SIZE = 480


class MujocoEnv(gym.Env):
    def __init__(
        self,
        model_path: Any,
        frame_skip: Any,
        observation_space: Any,
        render_mode: Any = None,
        width: Any = DEFAULT_SIZE,
        height: Any = DEFAULT_SIZE,
        camera_id: Any = None,
        camera_name: Any = None,
        default_camera_config: Any = None,
        max_geom: Any = 1000,
        visual_options: Any = None,
    ) -> None:
        self.fullpath = model_path if model_path[0] in "./~" else "<assets>/" + model_path
        self.width, self.height = width, height
        self.model, self.data = self._initialize_simulation()
        self.init_qpos, self.init_qvel = self.data.qpos.copy(), self.data.qvel.copy()
        self.frame_skip = frame_skip
        if observation_space is not None:
            self.observation_space = observation_space
        self._set_action_space()
        self.render_mode, self.camera_name, self.camera_id = render_mode, camera_name, camera_id
        self.mujoco_renderer = MujocoRenderer

    def _initialize_simulation(self) -> Any:
        model = mujoco.MjModel.from_xml_path(self.fullpath)
        return model, mujoco.MjData(model)

    def _set_action_space(self) -> Any:
        low, high = self.model.actuator_ctrlrange.astype(np.float32).T
        self.action_space = gym.spaces.Box(low, high, dtype=np.float32)
        return self.action_space

    @property
    def dt(self) -> Any:
        return self.model.opt.timestep * self.frame_skip

    def reset(self, *, seed: Any = None, options: Any = None) -> Any:
        super().reset(seed=seed)
        mujoco.mj_resetData(self.model, self.data)
        return self.reset_model(), self._get_reset_info()

    def reset_model(self) -> Any:
        raise NotImplementedError("the task needs a reset_model")

    def _get_reset_info(self) -> Any:
        return {}

    def set_state(self, qpos: Any, qvel: Any) -> None:
        if np.shape(qpos) != (self.model.nq,) or np.shape(qvel) != (self.model.nv,):
            raise AssertionError(
                "set_state takes as many numbers as the model's qpos and qvel have"
            )
        self.data.qpos, self.data.qvel = np.copy(qpos), np.copy(qvel)
        mujoco.mj_forward(self.model, self.data)

    def do_simulation(self, ctrl: Any, n_frames: Any) -> None:
        if np.shape(ctrl) != (self.model.nu,):
            raise ValueError("do_simulation takes a number for each of the model's actuators")
        space = self.action_space
        if isinstance(space, gym.spaces.Box) and np.any(space.low == space.high):
            _core.warn(
                "An action's two bounds are equal. Give each actuator a ctrlrange, or set action_space."
            )
        self._step_mujoco_simulation(ctrl, n_frames)

    def _step_mujoco_simulation(self, ctrl: Any, n_frames: Any) -> None:
        self.data.ctrl = ctrl
        mujoco.mj_step(self.model, self.data, n_frames)
        mujoco.mj_rnePostConstraint(self.model, self.data)

    def get_body_com(self, body_name: Any) -> Any:
        return self.data.body(body_name).xpos

    def state_vector(self) -> Any:
        return np.concatenate([self.data.qpos, self.data.qvel])


def __getattr__(name: Any) -> Any:
    if not name.endswith("Env"):
        return _core.missing()
    from gymnasium.envs.mujoco import _robots

    return getattr(_robots, name)
