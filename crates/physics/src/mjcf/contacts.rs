//! Which geoms can touch, and how softly.

use super::element::Element;
use super::geoms::Geom;
use super::options::Options;
use super::refusal::Result;
use super::tree::Tree;
use crate::model::{Contact, Softness};
use evotab_math::stats::{larger, smaller};
use std::array::from_fn;

/// MuJoCo's `solref`, `solimp` and margin.
#[derive(Clone, Copy)]
pub(super) struct Solution {
    reference: [f64; 2],
    impedance: [f64; 5],
    pub margin: f64,
}

impl Solution {
    pub(super) const NEARLY_RIGID: Self =
        Self { reference: [0.02, 1.0], impedance: [0.99, 0.99, 0.001, 0.5, 2.0], margin: 0.0 };

    /// A joint's keys end in `limit`.
    pub(super) fn read(element: &Element, ending: &str) -> Result<Self> {
        let key = format!("solref{ending}");
        let reference = element.numbers(&key, [0.02, 1.0])?;
        if (reference[0] > 0.0) != (reference[1] > 0.0) {
            return Err(element.bad(&key, "but needs two numbers above zero, or none"));
        }
        let impedance =
            element.numbers(&format!("solimp{ending}"), [0.9, 0.95, 0.001, 0.5, 2.0])?;
        Ok(Self { reference, impedance, margin: element.number("margin", 0.0)? })
    }

    /// For a constraint whose acceleration under a unit force is `inverse_mass`.
    pub(super) fn softness(&self, inverse_mass: f64, options: &Options) -> Softness {
        let [least, most, width, midpoint, power] = self.impedance;
        let [least, most, midpoint] =
            [least, most, midpoint].map(|share| share.clamp(0.0001, 0.9999));
        let (power, is_flat) = (larger(power, 1.0), width <= 1e-15);
        let (stiffness, damping) = match self.reference {
            [time, ratio] if time > 0.0 => {
                let time = most * larger(time, 2.0 * options.timestep);
                (1.0 / (time * ratio * time * ratio), 2.0 / time)
            }
            [stiffness, damping] => (-stiffness / (most * most), -damping / most),
        };
        Softness {
            margin: self.margin as f32,
            stiffness: stiffness as f32,
            damping: damping as f32,
            least: if is_flat { 0.5 * (least + most) } else { least } as f32,
            gain: if is_flat { 0.0 } else { most - least } as f32,
            per_width: if is_flat { 0.0 } else { 1.0 / width } as f32,
            midpoint: midpoint as f32,
            power: power as f32,
            halves: [midpoint, 1.0 - midpoint].map(|share| libm::pow(share, 1.0 - power) as f32),
            mass: (1.0 / larger(inverse_mass, 1e-15)) as f32,
        }
    }
}

struct Surface {
    solution: Solution,
    condim: u8,
    friction: [f64; 3],
    priority: f64,
}

impl Surface {
    fn of(Geom { element, .. }: &Geom) -> Result<Self> {
        Ok(Self {
            solution: Solution::read(element, "")?,
            condim: element.choice("condim", &["3", "1", "4", "6"])?.as_bytes()[0] - b'0',
            friction: element.numbers("friction", [1.0, 0.005, 0.0001])?,
            priority: element.number("priority", 0.0)?,
        })
    }

    fn meeting(self, other: Self) -> Self {
        let (a, b) = (self.solution, other.solution);
        let margin = a.margin + b.margin;
        if self.priority != other.priority {
            let first = if self.priority > other.priority { self } else { other };
            return Self { solution: Solution { margin, ..first.solution }, ..first };
        }
        let mixed = f64::midpoint;
        let are_times = a.reference[0] > 0.0 && b.reference[0] > 0.0;
        let joined = |a, b| if are_times { mixed(a, b) } else { smaller(a, b) };
        let solution = Solution {
            reference: from_fn(|index| joined(a.reference[index], b.reference[index])),
            impedance: from_fn(|index| mixed(a.impedance[index], b.impedance[index])),
            margin,
        };
        let friction = from_fn(|index| larger(self.friction[index], other.friction[index]));
        Self { solution, condim: self.condim.max(other.condim), friction, ..self }
    }
}

/// `inverse_mass` is the sum of the two bodies'.
pub(super) fn contact([a, b]: [&Geom; 2], inverse_mass: f64, options: &Options) -> Result<Contact> {
    let Surface { solution, condim, friction, .. } = Surface::of(a)?.meeting(Surface::of(b)?);
    let inverse_mass = inverse_mass / if condim == 1 { 1.0 } else { options.impratio };
    let friction = friction.map(|friction| larger(friction, 1e-5) as f32);
    Ok(Contact { condim, friction, softness: solution.softness(inverse_mass, options) })
}

/// The pairs of geoms that can touch, by their places in the tree.
pub(super) fn touching(root: &Element, tree: &Tree) -> Result<Vec<[usize; 2]>> {
    let mut excluded = Vec::new();
    for section in root.children_named("contact") {
        for element in section.children_named("exclude") {
            let body = |key| {
                let named = element
                    .text(key)
                    .and_then(|name| tree.bodies.iter().position(|body| body.name == Some(name)));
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
