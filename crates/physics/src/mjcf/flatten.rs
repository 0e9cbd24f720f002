//! From a tree in three dimensions to the engine's model in its plane.

use super::actuators::bounds;
use super::contacts::{self, Solution};
use super::element::Element;
use super::geoms::{Form, Geom};
use super::options::Options;
use super::plane::Plane;
use super::refusal::Result;
use super::space::{UNTURNED, Vector, dot, plus};
use super::tree::{self, Body, Tree};
use super::weights::InverseMasses;
use crate::model::{Actuator, Capsule, Drag, Integrator, Joint, Limit, Link, Model, Pair, Sphere};
use crate::xy::Xy;
use std::f64::consts::PI;

struct Flattening<'a> {
    tree: &'a Tree<'a>,
    options: &'a Options<'a>,
    plane: Plane,
    /// Each frame's, in the world.
    origins: Vec<Vector>,
    inverse_masses: InverseMasses,
}

pub(super) fn model(
    root: &Element,
    tree: &Tree,
    options: &Options,
    actuators: Vec<Actuator>,
) -> Result<Model> {
    if options.integrator == Integrator::ImplicitFast && options.has_fluid() {
        return Err(options.element.bad("integrator", "but a fluid needs Euler or RK4"));
    }
    let plane = Plane::of(tree)?;
    let hinges = tree.joints.iter().filter_map(|joint| Some(joint.hinge?.0));
    let first = hinges.clone().next().unwrap_or(tree.bodies[tree.joints[0].body].inertia.pose.at);
    let origins = [first].into_iter().chain(hinges).collect();
    let flat = Flattening {
        tree,
        options,
        plane,
        origins,
        inverse_masses: InverseMasses::of(tree, &plane)?,
    };
    let moving = || tree.bodies.iter().filter(|body| body.weld != 0);
    let in_fluid = moving().filter(|body| options.has_fluid() && body.inertia.mass > 0.0);
    let mut model = Model {
        timestep: options.timestep as f32,
        integrator: options.integrator,
        gravity: plane.flat(options.gravity),
        origin: plane.flat(first),
        has_floor: false,
        slides: tree.joints[..tree.slides()].iter().map(|joint| plane.flat(joint.axis)).collect(),
        links: (0..flat.origins.len()).map(|frame| flat.link(frame)).collect(),
        joints: tree
            .joints
            .iter()
            .enumerate()
            .map(|(index, joint)| flat.joint(index, joint))
            .collect::<Result<_>>()?,
        actuators,
        drags: in_fluid.map(|body| flat.drag(body)).collect(),
        capsules: tree.geoms.iter().filter_map(|geom| flat.capsule(geom)).collect(),
        spheres: Vec::new(),
        pairs: Vec::new(),
        world_axes: UNTURNED.map(|axis| plane.axes.map(|own| dot(own, axis) as f32)),
    };
    flat.add_contacts(&contacts::touching(root, tree)?, &mut model)?;
    Ok(model)
}

impl Flattening<'_> {
    fn local(&self, frame: usize, place: Vector) -> Xy<f32> {
        self.plane.flat(plus(place, -1.0, self.origins[frame]))
    }

    fn link(&self, frame: usize) -> Link {
        let bodies = self.tree.bodies.iter().filter(|body| body.weld != 0 && body.frame == frame);
        let (mut mass, mut moment, mut inertia) = (0.0, [0.0; 3], 0.0);
        for own in bodies.clone().map(|body| &body.inertia) {
            let arm = plus(own.pose.at, -1.0, self.origins[frame]);
            let [x, y, _] = self.plane.axes.map(|axis| dot(axis, arm));
            (mass, moment) = (mass + own.mass, plus(moment, own.mass, arm));
            inertia += own.about(self.plane.normal()) + own.mass * (x * x + y * y);
        }
        let hinge = frame.checked_sub(1).map(|index| &self.tree.joints[self.tree.slides() + index]);
        let parent = hinge.and_then(|joint| joint.hinge).map_or(0, |(_, parent)| parent);
        Link {
            names: bodies.filter_map(|body| body.name).map(str::to_owned).collect(),
            parent,
            anchor: self.local(parent, self.origins[frame]),
            sign: hinge.map_or(1.0, |joint| dot(joint.axis, self.plane.normal()).signum() as f32),
            mass: mass as f32,
            centre: if mass > 0.0 {
                self.plane.flat(moment.map(|part| part / mass))
            } else {
                Xy::default()
            },
            inertia: inertia as f32,
        }
    }

    fn joint(
        &self,
        index: usize,
        tree::Joint { element, hinge, .. }: &tree::Joint,
    ) -> Result<Joint> {
        let unit = if hinge.is_some() { self.options.radians } else { 1.0 };
        let limit = |range: [f64; 2]| {
            let (solution, range) =
                (Solution::read(element, "limit")?, range.map(|end| end * unit));
            if 2.0 * solution.margin > range[1] - range[0] {
                return Err(element.bad("margin", "which is over half its range"));
            }
            let softness = solution.softness(self.inverse_masses.joints[index], self.options);
            Ok(Limit { range: bounds(range), softness })
        };
        Ok(Joint {
            name: element.name().map_or_else(|| format!("joint {}", index + 1), str::to_owned),
            rest: (element.number("ref", 0.0)? * unit) as f32,
            armature: element.amount("armature", 0.0)? as f32,
            damping: element.amount("damping", 0.0)? as f32,
            stiffness: element.number("stiffness", 0.0)? as f32,
            spring_rest: (element.number("springref", 0.0)? * unit) as f32,
            limit: element.range("range", "limited")?.map(limit).transpose()?,
            lock: Solution::NEARLY_RIGID.softness(self.inverse_masses.joints[index], self.options),
        })
    }

    fn drag(&self, Body { frame, inertia, .. }: &Body) -> Drag {
        let Options { density, viscosity, .. } = *self.options;
        let sides = inertia.box_sides();
        let diameter = sides.iter().sum::<f64>() / 3.0;
        let (mut faces, mut quadratic_spin) = (Vec::new(), 0.0);
        for (index, axis) in inertia.pose.turn.into_iter().enumerate() {
            let [own, a, b] = [0, 1, 2].map(|step| sides[(index + step) % 3]);
            let upright = dot(axis, self.plane.normal()).abs();
            quadratic_spin += density * own * (a * a * a * a + b * b * b * b) / 64.0
                * upright
                * upright
                * upright;
            if upright < 1.0 - 1e-12 {
                faces.push((self.plane.flat(axis), (density * a * b / 2.0) as f32));
            }
        }
        Drag {
            frame: *frame,
            centre: self.local(*frame, inertia.pose.at),
            viscous: (3.0 * PI * diameter * viscosity) as f32,
            faces,
            viscous_spin: (PI * diameter * diameter * diameter * viscosity) as f32,
            quadratic_spin: quadratic_spin as f32,
        }
    }

    /// None unless it is a sphere or a capsule that moves.
    fn capsule(&self, geom: &Geom) -> Option<Capsule> {
        let Form::Capsule { radius, half_length } = geom.form else { return None };
        let (body, half) =
            (&self.tree.bodies[geom.body], geom.pose.turn[2].map(|part| part * half_length));
        (body.weld != 0).then(|| Capsule {
            frame: body.frame,
            centre: self.local(body.frame, geom.pose.at),
            half: self.plane.flat(half),
            depths: [geom.pose.at, half].map(|vector| dot(vector, self.plane.normal()) as f32),
            radius: radius as f32,
        })
    }

    fn moving_capsule(&self, geom: &Geom) -> Result<Capsule> {
        self.capsule(geom).ok_or_else(|| match geom.form {
            Form::Capsule { .. } => geom
                .element
                .refusal("is fixed to the world and can be touched, which only a floor may be"),
            _ => geom.wrong_form(),
        })
    }

    fn add_contacts(&self, touching: &[[usize; 2]], model: &mut Model) -> Result<()> {
        let (geoms, mut floor) = (&self.tree.geoms, None);
        let place = |geom: usize| geoms[..geom].iter().filter_map(|it| self.capsule(it)).count();
        for &(mut pair) in touching {
            if geoms[pair[1]].form == Form::Plane {
                pair.reverse();
            }
            let [first, second] = pair.map(|index| &geoms[index]);
            let inverse_mass =
                self.inverse_masses.bodies[first.body] + self.inverse_masses.bodies[second.body];
            let (contact, capsule) = (
                contacts::contact([first, second], inverse_mass, self.options)?,
                self.moving_capsule(second)?,
            );
            if first.form != Form::Plane {
                let extent = |it: &Capsule| it.half.dot(it.half).sqrt() + it.radius;
                let reach = 1.001 * (extent(&self.moving_capsule(first)?) + extent(&capsule))
                    + contact.softness.margin.abs();
                model.pairs.push(Pair { capsules: pair.map(place), reach: reach * reach, contact });
                continue;
            }
            if first.pose.turn[2][2] < 1.0 - 1e-9
                || self.tree.bodies[first.body].weld != 0
                || *floor.get_or_insert(pair[0]) != pair[0]
            {
                return Err(first.wrong_form());
            }
            if self.plane.is_level() {
                let lowest = capsule.depths[0]
                    - capsule.depths[1].abs()
                    - capsule.radius
                    - first.pose.at[2] as f32;
                if lowest < contact.softness.margin - 1e-6 {
                    return Err(second.element.refusal(
                        "moves level with the floor and rubs on it, which is not supported",
                    ));
                }
                continue;
            }
            if capsule.depths[1].abs() > 1e-6 && capsule.half.x.abs() > 1e-6 && contact.condim > 1 {
                return Err(second.element.refusal(
                    "leans out of the plane, where its friction on the floor is not supported",
                ));
            }
            let Capsule { frame, centre, half, radius, .. } = capsule;
            let ends =
                if matches!(second.form, Form::Capsule { half_length: 0.0, .. }) { 1 } else { 2 };
            let sphere = |centre| Sphere { frame, centre, radius, contact: contact.clone() };
            model.spheres.extend([centre + half, centre - half].map(sphere).into_iter().take(ends));
        }
        if let Some(floor) = floor.filter(|_| !self.plane.is_level()) {
            model.origin.y = (self.origins[0][2] - geoms[floor].pose.at[2]) as f32;
            model.has_floor = true;
        }
        Ok(())
    }
}
