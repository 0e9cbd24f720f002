"""Compare compiled tasks on MJCF models with the same files in CPython and the real MuJoCo."""

import json
import runpy
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import gymnasium
import numpy as np

ROOT = Path(__file__).parents[2]
EVOTAB = Path(sys.argv[1]).resolve()
INSTALLED = Path(gymnasium.__file__).parent / "envs" / "mujoco"
TEMPLATES = ROOT / "crates" / "compiler" / "src" / "templates" / "robots"
UNTRAINED = "algo=random&population=4&iterations=1&policy=mlp&init=lecun&validation=1&test=1&seed=1"
MODEL = """<mujoco>
  <option timestep="0.005"/>
  <worldbody>
    <geom name="floor" type="plane" size="5 5 1"/>
    <body name="target" mocap="true" pos="1 0 0.5"><geom size="0.02" contype="0" conaffinity="0"/></body>
    <body name="trunk" pos="0 0 0.0995">
      <freejoint name="root"/>
      <geom name="hull" type="box" size="0.2 0.15 0.1"/>
      <site name="imu" pos="0.05 0 0" euler="0 0 30"/>
      <site name="sole" type="box" size="0.25 0.2 0.12"/>
      <body name="arm" pos="0 0 0.2">
        <joint name="lift" axis="0 1 0" range="-60 60" damping="0.1"/>
        <geom name="rod" type="capsule" fromto="0 0 0 0.1 0 0.3" size="0.02"/>
        <body name="hand" pos="0.1 0 0.3">
          <joint name="wrist" type="ball" damping="0.05"/>
          <geom type="ellipsoid" pos="0.05 0 0" size="0.05 0.03 0.02"/>
          <site name="tip" pos="0.1 0 0"/>
          <site name="down" zaxis="1 0.2 -1"/><site name="up" zaxis="-0.3 0.1 -1"/>
          <site name="back" pos="0.1 0 0" zaxis="-1 0 -1"/>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <position name="servo" joint="lift" kp="5" ctrlrange="-1 1"/>
    <motor site="tip" gear="0 0 1 0 0 0" ctrlrange="-1 1"/>
  </actuator>
  <sensor>
    <gyro name="gyro" site="imu"/><accelerometer name="feel" site="imu"/><velocimeter site="tip"/>
    <touch name="touch" site="sole"/><jointpos joint="lift"/><jointvel joint="lift"/>
    <framepos objtype="site" objname="tip" reftype="body" refname="target"/>
    <rangefinder site="down"/><rangefinder site="up"/><rangefinder site="back"/><rangefinder site="tip" cutoff="0.5"/>
    <framequat objtype="body" objname="hand"/>
  </sensor>
  <keyframe><key name="bent" qpos="0 0 0.0995 1 0 0 0 0.4 1 0 0 0" ctrl="0.4 0"/></keyframe>
</mujoco>"""
TASK = """
import copy
from pathlib import Path
import gymnasium as gym, mujoco, numpy as np
from gymnasium.envs.mujoco import MujocoEnv
from scipy.spatial.transform import Rotation
class Task(MujocoEnv):
    def __init__(self):
        super().__init__(str(Path(__file__).parent / "robot.xml"), 2, None)
        self.kept = self.data.site("tip").xpos
    def reset_model(self):
        m, d = self.model, self.data
{reset}
        return self.look()
    def look(self):
        m, d = self.model, self.data
        seen = [{seen}]
        return np.concatenate([np.ravel(it) for it in seen]).astype(float)
    def step(self, action):
        m, d = self.model, self.data
{step}
        return self.look(), float(d.qpos[7]), False, False, {{}}
"""
START, STEP = (
    "self.set_state(self.init_qpos, self.init_qvel + 0.1)",
    "self.do_simulation(action, 2)",
)
STATE = "d.qpos, d.qvel"
# Each has the lines of its reset and of its step, and what it observes.
CASES = {
    "stale frames": (
        START,
        STEP,
        "d.xpos, d.xquat, d.xmat, d.site_xpos, d.geom_xmat, d.cvel, d.time",
    ),
    "fresh frames": (
        START,
        f"{STEP}; mujoco.mj_forward(m, d)",
        "d.xpos, d.cvel, d.qacc, d.sensordata",
    ),
    "no forward pass at the start": ("d.qpos[7] = 0.3", STEP, "d.xpos, d.sensordata"),
    "sensors": (
        START,
        STEP,
        "d.sensordata, d.sensor('gyro').data, d.actuator_force, d.subtree_com",
    ),
    "names": (
        START,
        STEP,
        "d.body('hand').xpos, d.joint('wrist').qvel, d.geom('rod').xpos, self.kept",
    ),
    "ids": (
        START,
        STEP,
        (
            "d.xpos[mujoco.mj_name2id(m, mujoco.mjtObj.mjOBJ_BODY, 'arm')], m.geom('rod').id, self.dt, "
            "[int(it) for it in (mujoco.mjtObj.mjOBJ_ACTUATOR, mujoco.mjtObj.mjOBJ_SENSOR)], "
            "[int(it) for it in (mujoco.mjtObj.mjOBJ_KEY, mujoco.mjtObj.mjOBJ_EQUALITY)]"
        ),
    ),
    "a keyframe": ("mujoco.mj_resetDataKeyframe(m, d, m.key('bent').id)", STEP, f"{STATE}, d.ctrl"),
    "contact forces": (START, STEP, "d.cfrc_ext, d.ncon, sum(it.dist for it in d.contact)"),
    "a loop over contacts": (
        f"{START}; self.load = 0",
        f"""{STEP}; self.load, force = 0, np.zeros(6)
for at in range(d.ncon):
    if m.geom("hull").id in (d.contact[at].geom1, d.contact[at].geom2):
        mujoco.mj_contactForce(m, d, at, force)
        self.load += force[0]""",
        "self.load",
    ),
    "writes to the model": (
        (
            "m.body_mass[3], m.geom_friction[:, 0], m.dof_damping[6] = 2, 0.3, 1\n"
            f"m.actuator_gear[1, 2], m.opt.gravity[0] = 3, 2; {START}"
        ),
        STEP,
        STATE,
    ),
    "targets and pushes": (
        START,
        f"d.mocap_pos[0, 1], d.xfrc_applied[2, 0], d.qfrc_applied[6] = action[0], 30, 1; {STEP}",
        f"{STATE}, d.sensordata",
    ),
    "a control for each time step": (
        START,
        "for _ in range(3):\n    d.ctrl[:] = action - d.qpos[7]\n    mujoco.mj_step(m, d)",
        STATE,
    ),
    "a step in two halves": (
        START,
        "mujoco.mj_step1(m, d); d.ctrl[:] = action * d.site_xpos[2, 2]; mujoco.mj_step2(m, d)",
        f"{STATE}, d.time, d.xpos",
    ),
    "the first half of a step": (
        START,
        "mujoco.mj_step2(m, d); d.ctrl[:] = action; mujoco.mj_step1(m, d)",
        "d.sensordata, d.qfrc_bias, d.ncon, d.actuator_length, d.actuator_force",
    ),
    "frames alone": (
        START,
        f"{STEP}; mujoco.mj_kinematics(m, d)",
        "d.xpos, d.subtree_com, d.sensordata",
    ),
    "a look ahead on a copy": (
        f"{START}; self.ahead = np.zeros(m.nv)",
        f"trial = copy.copy(copy.deepcopy(d)); mujoco.mj_step(m, trial, 2); self.ahead = trial.qvel; {STEP}",
        f"{STATE}, self.ahead",
    ),
    "a Jacobian": (
        f"{START}; self.moves, self.turns = np.zeros((2, 3, m.nv))",
        f"{STEP}; mujoco.mj_jacSite(m, d, self.moves, self.turns, m.site('tip').id)",
        "self.moves, self.turns",
    ),
    "SciPy's rotations": (
        START,
        STEP,
        (
            "(turn := Rotation.from_quat(d.xquat[4], scalar_first=True)).as_matrix(), turn.as_quat(), "
            "turn.as_euler('xyz'), turn.as_euler('ZYX', degrees=True), turn.inv().apply(d.qvel[:3]), "
            "(turn * Rotation.from_euler('zx', d.qpos[7:9])).as_rotvec(), turn.as_euler('zxz'), "
            "Rotation.from_matrix(d.xmat[3].reshape(3, 3)).magnitude(), "
            "Rotation.from_rotvec(d.qvel[3:6]).as_quat()"
        ),
    ),
}
STOOD_IN = "Hopper Walker2d HalfCheetah Swimmer InvertedPendulum Ant Humanoid HumanoidStandup"
SUBCLASS = """
import mujoco, numpy as np
from {module} import {name}
class Task({name}):
    def __init__(self):
        super().__init__(reset_noise_scale=0)
    def _get_obs(self):
        m, d = self.model, self.data
        ids = [mujoco.mj_name2id(m, kind, name) for kind, name in {names}]
        own = [ids, m.geom_friction, m.body_mass, m.dof_damping, m.jnt_range, d.xipos, d.xpos[1]]
        return np.concatenate([super()._get_obs(), *map(np.ravel, own)])
"""


def evotab(*arguments):
    return subprocess.check_output([EVOTAB, *map(str, arguments)], text=True)


def rollout(spec, folder):
    evotab("train", f"{spec}&{UNTRAINED}", "--out", folder / "run", "--force")
    return [json.loads(line) for line in evotab("rollout", folder / "run").splitlines()]


def assert_near(found, wanted, what):
    np.testing.assert_allclose(found, wanted, rtol=3e-3, atol=3e-3, err_msg=what)


def check_steps(what, source, folder, horizon=6):
    """The task has no luck, so CPython plays the same episode from the same actions."""
    (folder / "task.py").write_text(source)
    steps = rollout(f"env={folder / 'task.py'}&class=Task&horizon={horizon}", folder)
    env = runpy.run_path(folder / "task.py")["Task"]()
    observation = env.reset()[0]
    assert len(steps) > 1, what
    for step in steps:
        assert_near(step["obs"], observation, f"{what}, step {step['t']}")
        observation, reward, *_ = env.step(np.float32(step["action"]))
        assert_near(step["reward"], reward, f"{what}, reward {step['t']}")


def check_cases(folder):
    (folder / "robot.xml").write_text(MODEL)
    for what, (*lines, seen) in CASES.items():
        reset, step = (textwrap.indent(it, " " * 8) for it in lines)
        check_steps(what, TASK.format(reset=reset, step=step, seen=seen), folder)


def check_stand_in(robot, folder):
    env = gymnasium.make(f"{robot}-v5").unwrapped
    model, cls = env.model, type(env)
    kinds = {1: (model.body, model.nbody), 3: (model.joint, model.njnt)}
    kinds |= {5: (model.geom, model.ngeom), 19: (model.actuator, model.nu)}
    names = [(kind, own(at).name) for kind, (own, count) in kinds.items() for at in range(count)]
    source = SUBCLASS.format(module=cls.__module__, name=cls.__name__, names=names)
    # Its observation is longer than the base class declares.
    source = source.replace("scale=0)", "scale=0)\n        del self.observation_space")
    check_steps(robot, source, folder, horizon=3)


def check_installed_file(robot, folder):
    """Gymnasium's own file is put in the built-in's states, and given its actions."""
    steps, name = rollout(f"env={robot}-v5&horizon=30", folder), robot.lower()
    env = gymnasium.make(f"{robot}-v5").unwrapped
    assert "source=" in evotab("list", f"env={INSTALLED / name}_v5.py")
    (folder / f"{name}.xml").write_text(Path(env.fullpath).read_text())
    nq, nv = env.model.nq, env.model.nv
    states = [it["state"] for it in steps]
    if robot == "Reacher":
        # The built-in keeps its target apart from its joints.
        states = [[*it["state"][:2], *it["obs"][4:6], *it["obs"][6:8], 0, 0] for it in steps]
    (folder / "replay.py").write_text(f"""{(INSTALLED / f"{name}_v5.py").read_text()}
class Replay({robot}Env):
    def reset_model(self):
        self.count = 0
        return self._get_obs()
    def step(self, action):
        state = np.array({states})[self.count]
        self.set_state(state[:{nq}], state[{nq}:{nq + nv}])
        self.count += 1
        seen, reward, *_ = super().step(np.array({[it["action"] for it in steps]})[self.count - 1])
        return seen, reward, False, False, {{}}
""")
    replayed = rollout(f"env={folder / 'replay.py'}&class=Replay&horizon={len(steps)}", folder)
    errors = [
        np.max(np.abs(np.subtract(own["obs"], theirs["obs"])))
        for own, theirs in zip(replayed[1:], steps[1:], strict=True)
    ]
    print(f"{robot}: {len(errors)} steps within {max(errors):.1e} of the built-in's")
    assert max(errors) < 1e-3
    (folder / f"{name}.xml").unlink()


def check_export(path, settings, folder):
    names = set(gymnasium.registry)
    runpy.run_path(path)
    (name,) = set(gymnasium.registry) - names
    spec = f"env={path}&{settings}&seed=1&test=100"
    reported = json.loads(evotab("train", spec, "--json", "--out", folder / "run", "--force"))
    evotab("export", folder / "run", "--out", folder / "policy.py", "--force")
    act, env = runpy.run_path(folder / "policy.py")["act"], gymnasium.make(name)
    returns = []
    for seed in range(30):
        (obs, _), total, over = env.reset(seed=seed), 0.0, False
        while not over:
            obs, reward, terminated, truncated, _ = env.step(act(obs))
            total, over = total + reward, terminated or truncated
        returns.append(total)
    del gymnasium.registry[name]
    mean, error = np.mean(returns), np.std(returns, ddof=1) * np.sqrt(1 / 30 + 1 / 100)
    print(f"{path.stem}: {mean:.2f} ± {error:.2f} in MuJoCo, reported {reported['return']:.2f}")
    assert abs(mean - reported["return"]) <= 3.5 * error + 0.01 * abs(mean)


def check_first_task(model, folder):
    (folder / "first.xml").write_text(model)
    (folder / "first.py").write_text(evotab("task", folder / "first.xml"))
    check_export(folder / "first.py", "algo=ars&population=8&iterations=2", folder)


with tempfile.TemporaryDirectory() as temporary:
    scratch = Path(temporary)
    check_cases(scratch)
    for each in STOOD_IN.split():
        check_stand_in(each, scratch)
    for each in ("Ant", "Hopper", "Reacher"):
        check_installed_file(each, scratch)
    for each in ("quadruped", "arm", "quadrotor", "balancer"):
        check_export(TEMPLATES / f"{each}.py", "algo=ars&population=32&iterations=10", scratch)
    check_first_task((TEMPLATES / "arm.xml").read_text(), scratch)
    check_first_task((TEMPLATES / "balancer.xml").read_text(), scratch)
