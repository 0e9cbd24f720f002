"""MuJoCo's model and data, and the functions that simulate them."""

import _core
import _mujoco
import mujoco.viewer as _looks
import numpy as np
from _core import Any
from mujoco import _names
from mujoco._math import *  # noqa: F403

_POSITION, _VELOCITY, _FORCE = 0, 1, 2
# These options only steer MuJoCo's solver, and ours always converges.
_OF_THE_SOLVER = ("iterations", "ls_iterations", "tolerance", "ls_tolerance", "solver", "jacobian")
_OF_LOOKS = ("vis", "stat", "cam", "light", "mat", "tex")


class mjtObj:
    mjOBJ_UNKNOWN, mjOBJ_BODY, mjOBJ_XBODY, mjOBJ_JOINT, mjOBJ_DOF = 0, 1, 2, 3, 4
    mjOBJ_GEOM, mjOBJ_SITE, mjOBJ_CAMERA, mjOBJ_PAIR, mjOBJ_EQUALITY = 5, 6, 7, 15, 17
    mjOBJ_ACTUATOR, mjOBJ_SENSOR, mjOBJ_KEY = 19, 20, 24


class mjtJoint:
    mjJNT_FREE, mjJNT_BALL, mjJNT_SLIDE, mjJNT_HINGE = 0, 1, 2, 3


class mjtGeom:
    mjGEOM_PLANE, mjGEOM_HFIELD, mjGEOM_SPHERE, mjGEOM_CAPSULE = 0, 1, 2, 3
    mjGEOM_ELLIPSOID, mjGEOM_CYLINDER, mjGEOM_BOX, mjGEOM_MESH = 4, 5, 6, 7


class mjtIntegrator:
    mjINT_EULER, mjINT_RK4, mjINT_IMPLICIT, mjINT_IMPLICITFAST = 0, 1, 2, 3


class mjtCone:
    mjCONE_PYRAMIDAL, mjCONE_ELLIPTIC = 0, 1


_KINDS = {
    1: "body",
    2: "body",
    3: "joint",
    5: "geom",
    6: "site",
    15: "pair",
    17: "equality",
    19: "actuator",
    20: "sensor",
    24: "key",
}


def _assign(owner: Any, name: Any, value: Any, spelled: Any) -> None:
    """An array keeps its place, so that views of it see the change."""
    own = vars(owner)
    if name not in own:
        _core.error(f"{spelled} cannot be set.")
    elif isinstance(own[name], np.ndarray):
        own[name][...] = value
    else:
        own[name] = value


class _Option:
    def __init__(self, model: Any) -> None:
        vars(self)["_model"] = model

    def __getattr__(self, name: Any) -> Any:
        found = vars(self._model).get("opt_" + name, _core.missing())
        return found.item() if _core.is_numpy(found) and found.shape == () else found

    def __setattr__(self, name: Any, value: Any) -> None:
        if name not in _OF_THE_SOLVER:
            _assign(self._model, "opt_" + name, value, "model.opt." + name)


class MjModel(_names.Named):
    def __init__(self) -> None:
        own = vars(self)
        for name in _mujoco.fields(True):
            own[name] = _mujoco.usual(name)
        for kind, name in _names.COUNTS.items():
            own[name] = len(_mujoco.names(kind))
        for name, field in (("nq", "qpos"), ("nv", "qvel"), ("na", "act"), ("nmocap", "mocap_pos")):
            own[name] = len(_mujoco.usual(field))
        own["nsensordata"], own["opt"] = int(np.sum(self.sensor_dim)), _Option(self)

    @staticmethod
    def from_xml_path(filename: Any) -> Any:
        _mujoco.load(filename.__fspath__() if hasattr(filename, "__fspath__") else filename, None)
        return MjModel()

    @staticmethod
    def from_xml_string(xml: Any) -> Any:
        _mujoco.load(None, xml)
        return MjModel()

    def __getattr__(self, name: Any) -> Any:
        return _looks.of_the_model if name.split("_")[0] in _OF_LOOKS else _core.missing()

    def __setattr__(self, name: Any, value: Any) -> None:
        _assign(self, name, value, "model." + name)

    def _view(self, kind: Any, key: Any) -> Any:
        return _names.View(self, self, kind, key)


class _Contact:
    def __init__(self, data: Any, index: Any) -> None:
        self._data, self._index = data, index

    def __getattr__(self, name: Any) -> Any:
        if name in ("geom1", "geom2"):
            return int(self._data.contact_geom[self._index, int(name == "geom2")])
        own = vars(self._data)
        return own["contact_" + name][self._index] if "contact_" + name in own else _core.missing()


class _Contacts:
    def __init__(self, data: Any) -> None:
        self._data = data

    def __len__(self) -> Any:
        return self._data.ncon

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return _Contact(self._data, index)
        first, end = index.start or 0, _names.MOST_CONTACTS if index.stop is None else index.stop
        places = range(first, _names.MOST_CONTACTS, index.step or 1)
        return [_Contact(self._data, at) for at in places if at < min(end, self._data.ncon)]

    def __iter__(self) -> Any:
        return iter(self[:])

    def __getattr__(self, name: Any) -> Any:
        return _core.missing() if name[0] == "_" else np.array([getattr(it, name) for it in self])


class MjData(_names.Named):
    def __init__(self, model: Any) -> None:
        own = vars(self)
        own["model"], own["contact"], own["time"] = model, _Contacts(self), 0.0
        for name in _mujoco.fields(False):
            own[name] = _mujoco.usual(name)
        # The solver starts each call afresh, so this changes nothing.
        own["qacc_warmstart"] = np.zeros(model.nv)
        if "cfrc_ext" in own:
            own["_next_cfrc_ext"] = _mujoco.usual("cfrc_ext")
        _mujoco.show(model, self)

    def __setattr__(self, name: Any, value: Any) -> None:
        _assign(self, name, value, "data." + name)

    def _view(self, kind: Any, key: Any) -> Any:
        return _names.View(self, self.model, kind, key)


def _simulate(model: Any, data: Any, nstep: Any, stage: Any) -> None:
    results = _mujoco.simulate(model, data, nstep, stage)
    if _core.is_poison(results):
        for name in _mujoco.fields(False):
            _assign(data, name, results, name)
        return
    for name, value in results:
        if name == "ncon":
            why = f"data.contact lists at most {_names.MOST_CONTACTS} contacts, and there are more."
            value = _core.unless(int(value), value > _names.MOST_CONTACTS, None, why)
        _assign(data, "_next_cfrc_ext" if name == "cfrc_ext" else name, value, name)
    if stage == _FORCE and _mujoco.senses_forces():
        mj_rnePostConstraint(model, data)


def mj_step(m: Any, d: Any, nstep: Any = 1) -> None:
    if nstep > 0:
        _simulate(m, d, nstep, _FORCE)
    # MuJoCo adds the steps one by one, and a task may compare the sum with a limit.
    for _ in range(nstep):
        d.time += m.opt.timestep


def mj_forward(m: Any, d: Any) -> None:
    _simulate(m, d, 0, _FORCE)


def mj_kinematics(m: Any, d: Any) -> None:
    _simulate(m, d, 0, _POSITION)


mj_comPos = mj_kinematics


def mj_rnePostConstraint(m: Any, d: Any) -> None:
    if "cfrc_ext" in vars(d):
        d.cfrc_ext = d._next_cfrc_ext


def mj_resetData(m: Any, d: Any) -> None:
    for name in _mujoco.fields(False):
        _assign(d, name, _mujoco.usual(name), name)
    if "cfrc_ext" in vars(d):
        d._next_cfrc_ext = 0
    for body in range(m.nbody):
        if m.body_mocapid[body] >= 0 and "body_pos" in vars(m):
            d.mocap_pos[m.body_mocapid[body]] = m.body_pos[body]
        if m.body_mocapid[body] >= 0 and "body_quat" in vars(m):
            d.mocap_quat[m.body_mocapid[body]] = m.body_quat[body]
    d.time = 0.0


def mj_resetDataKeyframe(m: Any, d: Any, key: Any) -> None:
    mj_resetData(m, d)
    if 0 <= key < m.nkey:
        d.time, d.qpos, d.qvel = float(m.key_time[key]), m.key_qpos[key], m.key_qvel[key]
        d.act, d.ctrl = m.key_act[key], m.key_ctrl[key]
        d.mocap_pos = m.key_mpos[key].reshape(m.nmocap, 3)
        d.mocap_quat = m.key_mquat[key].reshape(m.nmocap, 4)


def _names_of(kind: Any) -> Any:
    if kind not in _KINDS:
        return _core.unsupported(f"Only these kinds have names here: {', '.join(_names.COUNTS)}.")
    return _mujoco.names(_KINDS[kind])


def mj_name2id(m: Any, type: Any, name: Any) -> Any:
    names = _names_of(type)
    return names.index(name) if name and name in names else -1


def mj_id2name(m: Any, type: Any, id: Any) -> Any:
    names = [it or None for it in _names_of(type)]
    return names[id] if 0 <= id < len(names) else None


def mj_getTotalmass(m: Any) -> Any:
    return float(np.sum(m.body_mass))


def mj_contactForce(m: Any, d: Any, id: Any, result: Any) -> None:
    result[:] = d.contact_force[id] if 0 <= id < d.ncon else np.zeros(6)


def mj_objectVelocity(m: Any, d: Any, objtype: Any, objid: Any, res: Any, flg_local: Any) -> None:
    prefix = {1: "xi", 2: "x", 5: "geom_x", 6: "site_x"}[objtype]
    body = objid if objtype <= 2 else getattr(m, prefix[:5] + "bodyid")[objid]
    spin, arm = d.cvel[body, :3], getattr(d, prefix + "pos")[objid]
    velocity = d.cvel[body, 3:] + np.cross(spin, arm - d.subtree_com[m.body_rootid[body]])
    if flg_local:
        axes = getattr(d, prefix + "mat")[objid].reshape(3, 3)
        spin, velocity = spin @ axes, velocity @ axes
    res[:3], res[3:] = spin, velocity
