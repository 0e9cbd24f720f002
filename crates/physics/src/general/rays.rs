//! Where a ray meets a shape, for the sensors of touch and of range.

use super::data::Data;
use super::plan::{Plan, narrowed};
use crate::fields::{Field, Per};
use crate::geometry::{Vec3, add, add_scaled, dot, sub, unrotate};
use crate::mj_model::{GeomType, Object};
use crate::rigid::splat;
use evotab_math::lanes::Lanes;

/// The part of a ray that is inside a shape, as multiples of its direction.
pub(super) struct Span<L>([L; 2]);

impl<L: Lanes> Span<L> {
    #[inline(always)]
    fn ahead() -> Self {
        Self([L::splat(0.0), L::splat(f32::MAX)])
    }

    /// Keeps the part that is within a distance of 1 from the origin.
    #[inline(always)]
    fn within_unit(self, start: Vec3<L>, way: Vec3<L>) -> Self {
        let square = dot(way, way).at_least(L::splat(1e-20));
        let nearest = -dot(start, way) / square;
        let passing = add_scaled(start, nearest, way);
        let room = (L::splat(1.0) - dot(passing, passing)) / square;
        let half = L::select(room.below(L::splat(0.0)), L::splat(-1.0), room.magnitude().sqrt());
        Self([self.0[0].at_least(nearest - half), self.0[1].at_most(nearest + half)])
    }

    /// Keeps the part inside an ellipsoid. A scale of zero makes that endless along an axis.
    #[inline(always)]
    fn within(self, [start, way]: [Vec3<L>; 2], [a, b, c]: Vec3<f32>) -> Self {
        self.within_unit(
            [start[0] * a, start[1] * b, start[2] * c],
            [way[0] * a, way[1] * b, way[2] * c],
        )
    }

    /// For two parts of one convex shape.
    #[inline(always)]
    fn joined(self, other: Self) -> Self {
        let (has_own, has_other) = (self.is_some(), other.is_some());
        let both = [self.0[0].at_most(other.0[0]), self.0[1].at_least(other.0[1])];
        let end =
            |at: usize| L::select(has_own, L::select(has_other, both[at], self.0[at]), other.0[at]);
        Self([end(0), end(1)])
    }

    #[inline(always)]
    pub fn is_some(&self) -> L::Bits {
        self.0[0].not_above(self.0[1])
    }
}

/// The part of a ray that is inside a solid. The ray is a start and a direction, in the solid's frame.
#[inline(always)]
pub(super) fn inside<L: Lanes>(kind: GeomType, [a, b, c]: Vec3<f32>, ray: [Vec3<L>; 2]) -> Span<L> {
    let [x, y, z] = [1.0 / a, 1.0 / b, 1.0 / c];
    let cylinder = Span::ahead().within(ray, [x, x, 0.0]).within(ray, [0.0, 0.0, y]);
    match kind {
        GeomType::Sphere => Span::ahead().within(ray, [x; 3]),
        GeomType::Ellipsoid => Span::ahead().within(ray, [x, y, z]),
        GeomType::Cylinder => cylinder,
        GeomType::Capsule => cylinder
            .joined(Span::ahead().within([add(ray[0], splat([0.0, 0.0, b])), ray[1]], [x; 3]))
            .joined(Span::ahead().within([sub(ray[0], splat([0.0, 0.0, b])), ray[1]], [x; 3])),
        _ => Span::ahead()
            .within(ray, [x, 0.0, 0.0])
            .within(ray, [0.0, y, 0.0])
            .within(ray, [0.0, 0.0, z]),
    }
}

/// How far a ray goes to a geom's surface, and the lanes in which it gets there.
#[inline(always)]
fn distance<L: Lanes>(kind: GeomType, size: Vec3<f32>, ray: [Vec3<L>; 2]) -> (L, L::Bits) {
    let ([start, way], zero) = (ray, L::splat(0.0));
    if kind != GeomType::Plane {
        let span = inside(kind, size, ray);
        return (L::select(span.0[0].above(zero), span.0[0], span.0[1]), span.is_some());
    }
    // As in MuJoCo, a ray meets only the front of a plane, and only the part that is drawn.
    let far = -start[2] / way[2].at_most(L::splat(-1e-15));
    let mut hits = way[2].below(L::splat(-1e-15)) & far.not_below(zero);
    for axis in (0..2).filter(|&axis| size[axis] > 0.0) {
        hits = hits & (start[axis] + far * way[axis]).magnitude().not_above(L::splat(size[axis]));
    }
    (far, hits)
}

impl<L: Lanes> Data<L> {
    /// The distance along a site's z axis to the nearest visible geom of another body, or else −1.
    #[inline(always)]
    pub(super) fn range(&self, plan: &Plan, site: usize) -> L {
        let (model, (own, body)) = (&plan.model, self.place_of(plan, Object::Site(site)));
        let mut nearest = L::splat(f32::MAX);
        for geom in
            (0..model.count(Per::Geom)).filter(|&it| model[Field::GeomRgba][4 * it + 3] > 0.0)
        {
            let (other, others_body) = self.place_of(plan, Object::Geom(geom));
            if others_body != body {
                let (axes, start) = (&other.frame.axes, sub(own.frame.pos, other.frame.pos));
                let ray = [unrotate(axes, start), unrotate(axes, own.frame.axes[2])];
                let (far, hits) = distance(
                    model.geom_type(geom),
                    narrowed(model.row(Field::GeomSize, geom)),
                    ray,
                );
                nearest = L::select(hits & far.below(nearest), far, nearest);
            }
        }
        L::select(nearest.below(L::splat(f32::MAX)), nearest, L::splat(-1.0))
    }
}
