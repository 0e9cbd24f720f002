"""How a point on a body moves: its Jacobians and its velocity, from the frames in `data`."""

import numpy as _np
from _core import Any as _Any

_FREE, _BALL, _SLIDE = 0, 1, 2


def mj_jac(m: _Any, d: _Any, jacp: _Any, jacr: _Any, point: _Any, body: _Any) -> None:
    moves, turns = _np.zeros((3, m.nv)), _np.zeros((3, m.nv))
    while body > 0:
        for joint in range(m.body_jntadr[body], m.body_jntadr[body] + m.body_jntnum[body]):
            kind, dof = m.jnt_type[joint], m.jnt_dofadr[joint]
            if kind == _SLIDE:
                moves[:, dof] = d.xaxis[joint]
                continue
            if kind == _FREE:
                moves[:, dof : dof + 3], dof = _np.eye(3), dof + 3
            axes = d.xmat[body].reshape(3, 3).T if kind <= _BALL else [d.xaxis[joint]]
            for at, axis in enumerate(axes):
                turns[:, dof + at] = axis
                moves[:, dof + at] = _np.cross(axis, point - d.xanchor[joint])
        body = m.body_parentid[body]
    for result, own in ((jacp, moves), (jacr, turns)):
        if result is not None:
            result[...] = own


def mj_jacBody(m: _Any, d: _Any, jacp: _Any, jacr: _Any, body: _Any) -> None:
    mj_jac(m, d, jacp, jacr, d.xpos[body], body)


def mj_jacBodyCom(m: _Any, d: _Any, jacp: _Any, jacr: _Any, body: _Any) -> None:
    mj_jac(m, d, jacp, jacr, d.xipos[body], body)


def mj_jacGeom(m: _Any, d: _Any, jacp: _Any, jacr: _Any, geom: _Any) -> None:
    mj_jac(m, d, jacp, jacr, d.geom_xpos[geom], m.geom_bodyid[geom])


def mj_jacSite(m: _Any, d: _Any, jacp: _Any, jacr: _Any, site: _Any) -> None:
    mj_jac(m, d, jacp, jacr, d.site_xpos[site], m.site_bodyid[site])


def mj_objectVelocity(
    m: _Any, d: _Any, objtype: _Any, objid: _Any, res: _Any, flg_local: _Any
) -> None:
    prefix = {1: "xi", 2: "x", 5: "geom_x", 6: "site_x"}[objtype]
    body = objid if objtype <= 2 else getattr(m, prefix[:5] + "bodyid")[objid]
    spin, arm = d.cvel[body, :3], getattr(d, prefix + "pos")[objid]
    velocity = d.cvel[body, 3:] + _np.cross(spin, arm - d.subtree_com[m.body_rootid[body]])
    if flg_local:
        axes = getattr(d, prefix + "mat")[objid].reshape(3, 3)
        spin, velocity = spin @ axes, velocity @ axes
    res[:3], res[3:] = spin, velocity
