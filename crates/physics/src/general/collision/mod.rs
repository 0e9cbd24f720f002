//! Finds the contacts. `ground.rs` takes the geoms on planes and height fields, and `pairs.rs` the rest.

mod by_lane;
mod ground;
mod pairs;

use super::data::{Data, Placed, filled};
use super::plan::{Attachment, Geom, Plan};
use super::rows::Pool;
use crate::fields::Field;
use crate::geometry::{Vec3, add_scaled, cross, dot, sub};
use crate::mj_model::{GeomType, Object};
use crate::narrow::Touch;
use crate::quaternion::{Quat, split};
use evotab_math::lanes::{Bits, Lanes};

/// One contact of a pair of geoms, in the lanes that have it.
#[derive(Clone, Copy)]
pub(super) struct Contact<L: Lanes> {
    pub pair: usize,
    pub lanes: L::Bits,
    pub dist: L,
    pub pos: Vec3<L>,
    /// The normal, which points from the first geom to the second, and the two tangents.
    pub frame: [Vec3<L>; 3],
    /// Where its rows start and end.
    pub rows: [usize; 2],
}

#[derive(Clone, Copy)]
struct GeomState<L> {
    centre: Vec3<L>,
    /// They are worked out only when they are needed.
    axes: [Vec3<L>; 3],
    has_axes: bool,
    /// Its body's quaternion when it was last placed.
    quat: Quat<L>,
    /// No point of it has moved further since the pass before.
    moved: L,
}

pub(super) struct Collisions<L: Lanes> {
    geoms: Box<[GeomState<L>]>,
    /// For each pair off the ground, a distance that it is at least beyond its range, and the direction
    /// that last kept it apart.
    clearances: Box<[L]>,
    directions: Box<[Vec3<L>]>,
    /// Room for each lane's contacts of one pair.
    touches: Box<[Vec<Touch>]>,
    pub contacts: Pool<Contact<L>>,
}

impl<L: Lanes> Collisions<L> {
    pub(super) fn new(plan: &Plan) -> Self {
        let (zero, Placed { frame, quat }) = (L::splat(0.0), Placed::world());
        let geom =
            GeomState { centre: frame.pos, axes: frame.axes, has_axes: false, quat, moved: zero };
        let pairs = plan.pairs.len() - plan.ground_pairs;
        Self {
            geoms: filled(plan.geoms.len(), geom),
            clearances: filled(pairs, zero),
            directions: filled(pairs, frame.axes[2]),
            touches: filled(L::WIDTH, Vec::new()),
            contacts: Pool::default(),
        }
    }

    /// Adds a contact in those of the lanes where it is in range. Its first tangent is as near to
    /// `along` as can be, or else MuJoCo's usual one.
    #[inline(always)]
    fn add(
        &mut self,
        plan: &Plan,
        (pair, lanes): (usize, L::Bits),
        (dist, pos, normal): (L, Vec3<L>, Vec3<L>),
        along: Option<Vec3<L>>,
    ) {
        let lanes = lanes & dist.not_above(L::splat(plan.pairs[pair].range));
        if !lanes.any() {
            return;
        }
        let (one, is_across_y) = (L::splat(1.0), normal[1].magnitude().below(L::splat(0.5)));
        let usual = [L::splat(0.0), one.masked(is_across_y), one.masked(!is_across_y)];
        let mut tangent = add_scaled(usual, -dot(usual, normal), normal);
        if let Some(along) = along {
            let own = add_scaled(along, -dot(along, normal), normal);
            let is_usable = dot(own, own).above(L::splat(1e-12));
            for at in 0..3 {
                tangent[at] = L::select(is_usable, own[at], tangent[at]);
            }
        }
        let tangent = split(tangent).0;
        self.contacts.push(Contact {
            pair,
            lanes,
            dist,
            pos,
            frame: [normal, tangent, cross(normal, tangent)],
            rows: [0; 2],
        });
    }
}

/// How far a geom reaches from its centre along a unit vector. For a mesh, that is its box's reach.
#[inline(always)]
fn extent<L: Lanes>(geom: &Geom, axes: &[Vec3<L>; 3], direction: Vec3<L>) -> L {
    let ([x, y, z], [a, b, c]) = (crate::geometry::unrotate(axes, direction), geom.size);
    match geom.kind {
        GeomType::Sphere | GeomType::Capsule => z.magnitude() * b + a,
        GeomType::Cylinder => z.magnitude() * b + (x * x + y * y).sqrt() * a,
        GeomType::Ellipsoid => split([x * a, y * b, z * c]).1,
        _ => x.magnitude() * a + y.magnitude() * b + z.magnitude() * c,
    }
}

impl<L: Lanes> Data<L> {
    #[inline(always)]
    fn geom_axes(&mut self, plan: &Plan, geom: usize) -> [Vec3<L>; 3] {
        if !self.collisions.geoms[geom].has_axes {
            let axes = self.place_of(plan, Object::Geom(geom)).0.frame.axes;
            (self.collisions.geoms[geom].axes, self.collisions.geoms[geom].has_axes) = (axes, true);
        }
        self.collisions.geoms[geom].axes
    }
}

#[inline(always)]
fn place_geoms<L: Lanes>(plan: &Plan, data: &mut Data<L>) {
    for &index in &plan.touching {
        let geom = &plan.geoms[index];
        if geom.link == 0 && !data.is_first_pass {
            data.collisions.geoms[index].moved = L::splat(0.0);
            continue;
        }
        let body = &data.bodies[geom.body];
        let centre = match geom.attachment {
            Attachment::AtBody => body.frame.pos,
            Attachment::AtMass => body.frame.transform(data.arrays.row(Field::BodyIpos, geom.body)),
            _ => body.frame.transform(data.arrays.row(Field::GeomPos, index)),
        };
        let own = &mut data.collisions.geoms[index];
        if plan.pairs.len() > plan.ground_pairs {
            let ([a, b, c, d], [w, x, y, z]) = (own.quat, body.quat);
            let (shift, turn) = (sub(centre, own.centre), sub([x, y, z], [b, c, d]));
            // A point turns by at most twice the change in the quaternion. The rest outweighs rounding.
            own.moved = dot(shift, shift).sqrt()
                + (dot(turn, turn) + (w - a) * (w - a)).sqrt() * (2.0 * geom.reach)
                + 1e-6;
            own.quat = body.quat;
        }
        (own.centre, own.has_axes) = (centre, false);
    }
}

#[inline(always)]
pub(super) fn collide<L: Lanes>(plan: &Plan, data: &mut Data<L>) {
    data.collisions.contacts.clear();
    out_of_line!({
        place_geoms(plan, data);
        ground::collide(plan, data);
    });
    out_of_line!(pairs::collide(plan, data));
}
