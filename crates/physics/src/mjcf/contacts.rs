//! Which geoms can touch, and how softly.

use super::element::Element;
use super::geoms::{Geom, GeomType};
use super::tree::Tree;
use crate::constraint::SolverParams;
use crate::model::{ContactParams, Model};
use crate::refusal::Result;
use evotab_math::stats::{larger, smaller};
use std::array::from_fn;

/// A joint's keys end in `limit`.
pub(super) fn solver_params(element: &Element, ending: &str) -> Result<SolverParams> {
    let key = format!("solref{ending}");
    let solref = element.numbers(&key, [0.02, 1.0])?;
    if (solref[0] > 0.0) != (solref[1] > 0.0) {
        return Err(element.bad(&key, "but needs two numbers above zero, or none"));
    }
    let solimp = element.numbers(&format!("solimp{ending}"), [0.9, 0.95, 0.001, 0.5, 2.0])?;
    Ok(SolverParams { solref, solimp, margin: element.number("margin", 0.0)? })
}

/// A geom's own parameters, and its priority.
pub(super) fn geom_params(element: &Element) -> Result<(ContactParams, f64)> {
    let params = ContactParams {
        solver: solver_params(element, "")?,
        condim: element.choice("condim", &["3", "1", "4", "6"])?.as_bytes()[0] - b'0',
        friction: element.numbers("friction", [1.0, 0.005, 0.0001])?,
    };
    Ok((params, element.number("priority", 0.0)?))
}

/// Mixes two geoms' parameters as MuJoCo does.
fn contact_params(first: &Geom, second: &Geom) -> Result<ContactParams> {
    Ok(mixed(geom_params(&first.element)?, geom_params(&second.element)?))
}

/// Takes the parameters and the priority of each geom.
pub(crate) fn mixed(
    (a, priority_a): (ContactParams, f64),
    (b, priority_b): (ContactParams, f64),
) -> ContactParams {
    let margin = a.solver.margin + b.solver.margin;
    if priority_a != priority_b {
        let higher = if priority_a > priority_b { a } else { b };
        return ContactParams { solver: SolverParams { margin, ..higher.solver }, ..higher };
    }
    let are_times = a.solver.solref[0] > 0.0 && b.solver.solref[0] > 0.0;
    let mix = if are_times { f64::midpoint } else { smaller };
    let solref = from_fn(|at| mix(a.solver.solref[at], b.solver.solref[at]));
    let solimp = from_fn(|at| f64::midpoint(a.solver.solimp[at], b.solver.solimp[at]));
    ContactParams {
        condim: a.condim.max(b.condim),
        friction: from_fn(|at| larger(a.friction[at], b.friction[at])),
        solver: SolverParams { solref, solimp, margin },
    }
}

/// Gives a model its geoms, its floor and its contacts.
pub(super) fn add_to(model: &mut Model, root: &Element, tree: &Tree) -> Result<()> {
    let (mut indices, mut floor) = (Vec::new(), None);
    for geom in &tree.geoms {
        let moving = geom.capsule().filter(|it| tree.bodies[it.body].weld != 0);
        indices.push(moving.is_some().then_some(model.geoms.len()));
        model.geoms.extend(moving);
    }
    let index_in_model = |index: usize| {
        let geom = &tree.geoms[index];
        indices[index].ok_or_else(|| match geom.kind {
            GeomType::Capsule { .. } => geom
                .element
                .refusal("is fixed to the world and can be touched, which only a floor may be"),
            _ => geom.wrong_type(),
        })
    };
    for [a, b] in touching(root, tree)? {
        let [a, b] = if tree.geoms[b].kind == GeomType::Plane { [b, a] } else { [a, b] };
        let first = &tree.geoms[a];
        let (params, second) = (contact_params(first, &tree.geoms[b])?, index_in_model(b)?);
        if first.kind != GeomType::Plane {
            model.pairs.push(([index_in_model(a)?, second], params));
            continue;
        }
        let is_tilted = first.pose.rotation[2][2] < 1.0 - 1e-9;
        if is_tilted || tree.bodies[first.body].weld != 0 || *floor.get_or_insert(a) != a {
            return Err(first.wrong_type());
        }
        model.floor = Some(first.pose.pos[2]);
        model.floor_contacts.push((second, params));
    }
    Ok(())
}

/// The pairs of geoms that can touch, by their places in the tree.
pub(super) fn touching(root: &Element, tree: &Tree) -> Result<Vec<[usize; 2]>> {
    let mut excluded = Vec::new();
    for section in root.children_named("contact") {
        for element in section.children_named("exclude") {
            let body = |key| {
                let named = element.text(key).and_then(|name| {
                    tree.bodies.iter().position(|body| body.name.as_deref() == Some(name))
                });
                named.ok_or_else(|| element.bad(key, "but no body has that name"))
            };
            excluded.push([body("body1")?, body("body2")?]);
        }
    }
    let weld = |body: usize| tree.bodies[body].weld;
    let is_kept_from = |a: usize, b: usize| {
        let is_child = weld(b) != 0 && weld(tree.bodies[weld(a)].parent) == weld(b);
        weld(a) == weld(b) || is_child || excluded.contains(&[a, b])
    };
    let all =
        (0..tree.geoms.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
    let can_touch = |pair: &[usize; 2]| {
        let [a, b] = pair.map(|index| &tree.geoms[index]);
        a.has_affinity_for(b) && !is_kept_from(a.body, b.body) && !is_kept_from(b.body, a.body)
    };
    Ok(all.filter(can_touch).collect())
}
