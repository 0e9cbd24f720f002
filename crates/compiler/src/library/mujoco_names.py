"""MuJoCo's access by name, such as `data.body("torso").xpos`. Each attribute is a view of an array."""

import _core
import _mujoco
from _core import Any

MOST_CONTACTS = 64
COUNTS = {
    "body": "nbody",
    "joint": "njnt",
    "geom": "ngeom",
    "site": "nsite",
    "actuator": "nu",
    "sensor": "nsensor",
    "key": "nkey",
    "pair": "npair",
    "equality": "neq",
}
_PREFIXES = {"joint": "jnt_", "equality": "eq_"}
# These arrays of the data have a row for each of a kind, though their names do not start with it.
_PLAIN: Any = {
    "body": "xpos xquat xmat xipos ximat cvel cinert cfrc_ext subtree_com xfrc_applied",
    "joint": "xanchor xaxis",
    "actuator": "ctrl",
}
_BY_QPOS = ("qpos", "qpos0", "qpos_spring")
_BY_DOF = ("qvel", "qacc", "qfrc_applied", "qfrc_actuator", "qfrc_constraint", "qfrc_bias")


def lacking(owner: Any, name: Any) -> Any:
    """MuJoCo may have this attribute, so `hasattr` must not deny it."""
    why = f"{owner}.{name} is not supported, or else the code never spells out its whole name."
    return _core.missing() if name[0] == "_" else _core.unsupported(why)


class View:
    def __init__(self, owner: Any, model: Any, kind: Any, key: Any) -> None:
        names = _mujoco.names(kind)
        if isinstance(key, str):
            if not key or key not in names:
                known = ", ".join([it for it in names if it])
                _core.lacks_key(f"The model has no {kind} named {key}. It has: {known}")
            key = names.index(key)
        vars(self).update(_owner=owner, _model=model, _kind=kind, id=int(key), name=names[key])

    def __getattr__(self, name: Any) -> Any:
        arrays, model, kind, at = vars(self._owner), self._model, self._kind, self.id
        if kind == "sensor" and name == "data" and "sensordata" in arrays:
            first = model.sensor_adr[at]
            return arrays["sensordata"][first : first + model.sensor_dim[at]]
        if kind == "joint" and name in _BY_QPOS and name in arrays:
            first = model.jnt_qposadr[at]
            return arrays[name][first : first + (7, 4, 1, 1)[model.jnt_type[at]]]
        of_dofs = name if name in _BY_DOF else "dof_" + name
        field = (
            name if name in _PLAIN.get(kind, "").split() else _PREFIXES.get(kind, kind + "_") + name
        )
        if field in arrays:
            return arrays[field][at] if arrays[field].ndim > 1 else arrays[field][at : at + 1]
        if kind == "joint" and of_dofs in arrays:
            first = model.jnt_dofadr[at]
            return arrays[of_dofs][first : first + (6, 3, 1, 1)[model.jnt_type[at]]]
        return lacking(kind, name)

    def __setattr__(self, name: Any, value: Any) -> None:
        getattr(self, name)[...] = value


def _access(kind: Any) -> Any:
    def _function(self: Any, id: Any = None, name: Any = None) -> Any:
        return self._view(kind, name if id is None else id)

    return _function


class Named:
    body, geom, site, sensor = _access("body"), _access("geom"), _access("site"), _access("sensor")
    actuator, pair = _access("actuator"), _access("pair")
    joint = jnt = _access("joint")
    key = keyframe = _access("key")
    eq = equality = _access("equality")
