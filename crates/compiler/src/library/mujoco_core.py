"""MuJoCo's model and data, and the functions that simulate them."""

from os import fspath

import _core
import _mujoco
import mujoco.viewer as _looks
import numpy as np
from _core import Any
from mujoco import _names
from mujoco._jacobians import *
from mujoco._math import *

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
    if name in ("time", "ncon"):
        own[name] = value
    elif name not in own or not _core.is_numpy(own[name]):
        # An object that code has changed in an unknown way is refused for that code alone.
        if not _core.is_poison(owner._is_intact):
            _core.error(f"{spelled} cannot be set.")
    elif isinstance(own[name], np.ndarray):
        own[name][...] = value
    else:
        own[name] = value


class _Option:
    def __init__(self, model: Any) -> None:
        vars(self)["_model"] = model

    def __getattr__(self, name: Any) -> Any:
        if "opt_" + name not in vars(self._model):
            return _names.lacking("model.opt", name)
        found = vars(self._model)["opt_" + name]
        return found.item() if _core.is_numpy(found) and found.shape == () else found

    def __setattr__(self, name: Any, value: Any) -> None:
        if name in _OF_THE_SOLVER:
            _core.warn(
                f"model.opt.{name} has no effect, since contacts are always solved to convergence. The policy may score differently in MuJoCo."
            )
        else:
            _assign(self._model, "opt_" + name, value, "model.opt." + name)


class _Struct(_names.Named):
    def __copy__(self) -> Any:
        made = _core.new_object(type(self))
        for name, value in vars(self).items():
            vars(made)[name] = value.copy() if isinstance(value, np.ndarray) else value
        if isinstance(made, MjData):
            vars(made)["contact"] = _Contacts(made)
        else:
            vars(made)["opt"] = _Option(made)
        return made


class MjModel(_Struct):
    def __init__(self) -> None:
        own = vars(self)
        for name in _mujoco.fields(True):
            own[name] = _mujoco.usual(name)
        for kind, name in _names.COUNTS.items():
            own[name] = len(_mujoco.names(kind))
        for name, field in (("nq", "qpos"), ("nv", "qvel"), ("na", "act"), ("nmocap", "mocap_pos")):
            own[name] = len(_mujoco.usual(field))
        own["_is_intact"] = True
        own["nsensordata"], own["opt"] = int(np.sum(self.sensor_dim)), _Option(self)

    @staticmethod
    def from_xml_path(filename: Any) -> Any:
        return _mujoco.load(fspath(filename), None) or MjModel()

    @staticmethod
    def from_xml_string(xml: Any) -> Any:
        return _mujoco.load(None, xml) or MjModel()

    def __getattr__(self, name: Any) -> Any:
        return (
            _looks.of_the_model
            if name.split("_")[0] in _OF_LOOKS
            else _names.lacking("model", name)
        )

    def __setattr__(self, name: Any, value: Any) -> None:
        _assign(self, name, value, "model." + name)

    def _view(self, kind: Any, key: Any) -> Any:
        return _names.View(self, self, kind, key)


class _Contact:
    def __init__(self, data: Any, index: Any) -> None:
        self._data, self._index = data, index

    def __getattr__(self, name: Any) -> Any:
        if name in ("geom1", "geom2"):
            return self._data.contact_geom[:, int(name == "geom2")][self._index]
        own = vars(self._data)
        return (
            own["contact_" + name][self._index]
            if "contact_" + name in own
            else _names.lacking("A contact", name)
        )


class _Contacts:
    def __init__(self, data: Any) -> None:
        self._data = data

    def __len__(self) -> Any:
        return self._data.ncon

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return _Contact(self._data, index)
        start, stop, step = _core.bounds(index)
        if start or step not in (None, 1):
            return _core.unsupported("A slice of data.contact must take all up to some place.")
        count, most = self._data.ncon, _names.MOST_CONTACTS
        count = count if stop is None else min(stop, count)
        return _mujoco.last([_Contact(self._data, at + count - most) for at in range(most)], count)

    def __iter__(self) -> Any:
        return self[:]

    def __getattr__(self, name: Any) -> Any:
        return getattr(_Contact(self._data, slice(self._data.ncon)), name, _core.missing())


class MjData(_Struct):
    def __new__(cls, model: Any) -> Any:
        return model if _core.is_poison(model) else _core.new_object(cls)

    def __init__(self, model: Any) -> None:
        own = vars(self)
        own["_is_intact"] = True
        own["model"], own["contact"], own["time"] = model, _Contacts(self), 0.0
        for name in _mujoco.fields(False):
            own[name] = _mujoco.usual(name)
        own["_prepared"] = np.full(model.nq + model.nv, np.inf)
        # The solver starts each call afresh, so this changes nothing.
        own["qacc_warmstart"] = np.zeros(model.nv)
        if "cfrc_ext" in own:
            own["_next_cfrc_ext"] = _mujoco.usual("cfrc_ext")
        _mujoco.show(model, self)

    def __getattr__(self, name: Any) -> Any:
        return _names.lacking("data", name)

    def __setattr__(self, name: Any, value: Any) -> None:
        _assign(self, name, value, "data." + name)

    def _view(self, kind: Any, key: Any) -> Any:
        return _names.View(self, self.model, kind, key)


def _simulate(model: Any, data: Any, nstep: Any, function: Any) -> None:
    results = _mujoco.simulate(model, data, nstep, function)
    if _core.is_poison(results):
        for name in _mujoco.fields(False):
            _assign(data, name, results, name)
        return
    for name, value in results:
        if name == "ncon":
            why = f"data.contact lists at most {_names.MOST_CONTACTS} contacts, and there are more."
            value = _core.unless(int(value), value > _names.MOST_CONTACTS, None, why)
        _assign(data, "_next_cfrc_ext" if name == "cfrc_ext" else name, value, name)
    if function in ("mj_step1", "mj_forward"):
        data._prepared = np.concatenate([data.qpos, data.qvel])
    if function in ("mj_step", "mj_forward") and _mujoco.senses_forces():
        mj_rnePostConstraint(model, data)


def mj_step(m: Any, d: Any, nstep: Any = 1) -> None:
    if nstep > 0:
        _simulate(m, d, nstep, "mj_step")
    # MuJoCo adds the steps one by one, and a task may compare the sum with a limit.
    for _ in range(nstep):
        d.time += m.opt.timestep


def mj_step1(m: Any, d: Any) -> None:
    _simulate(m, d, 0, "mj_step1")


def mj_step2(m: Any, d: Any) -> None:
    if m.opt.integrator == mjtIntegrator.mjINT_RK4:
        _core.error("mj_step2 would replace this model's RK4 with Euler's method. Call mj_step.")
    has_moved = np.any(np.abs(np.concatenate([d.qpos, d.qvel]) - d._prepared) > 0)
    why = "mj_step2 needs mj_step1 or mj_forward after the last change of qpos or qvel."
    d.qvel[0] = _core.unless(d.qvel[0], has_moved, None, why)
    mj_step(m, d)


def mj_forward(m: Any, d: Any) -> None:
    _simulate(m, d, 0, "mj_forward")


def mj_kinematics(m: Any, d: Any) -> None:
    _simulate(m, d, 0, "mj_kinematics")


def mj_comPos(m: Any, d: Any) -> None:
    _simulate(m, d, 0, "mj_comPos")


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
    d.time, d._prepared = 0.0, np.inf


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
    if name and name not in names:
        _core.warn(f"The model has no {_KINDS[type]} named {name}, so mj_name2id gives -1.")
    return names.index(name) if name and name in names else -1


def mj_id2name(m: Any, type: Any, id: Any) -> Any:
    names = [it or None for it in _names_of(type)]
    return names[id] if 0 <= id < len(names) else None


def mj_getTotalmass(m: Any) -> Any:
    return float(np.sum(m.body_mass))


def mj_contactForce(m: Any, d: Any, id: Any, result: Any) -> None:
    result[:] = d.contact_force[id] if 0 <= id < d.ncon else np.zeros(6)
