//! What never changes about a figure: its bodies' shapes and masses, and its joints.

use super::plane::{Body, Mobility, Rotation, Vec2};
use super::polygon::Polygon;
use evotab_math::lanes::Lanes;

pub(super) const MAX_BODIES: usize = 5;

/// A body's polygon and what follows from it.
pub struct Shape {
    /// Its corners are measured from the centre of mass.
    pub(super) polygon: Polygon,
    /// The centre of mass, measured from the origin that the corners were given in.
    pub(super) centre: Vec2,
    pub(super) mobility: Mobility,
    /// The coefficient of friction between this body and the ground.
    pub(super) friction: f32,
}

impl Shape {
    /// Takes up to six corners of a convex polygon, anticlockwise.
    pub fn new(corners: &[[f32; 2]], density: f32, friction: f32) -> Self {
        let corners: Vec<_> = corners.iter().map(|&[x, y]| Vec2::new(x, y)).collect();
        let (mut area, mut moment, mut second_moment) = (0.0, Vec2::default(), 0.0);
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let triangle = 0.5 * from.cross(to);
            area += triangle;
            moment = moment + (from + to) * (triangle / 3.0);
            second_moment += triangle / 6.0 * (from.dot(from) + from.dot(to) + to.dot(to));
        }
        let centre = moment * (1.0 / area);
        let inertia = density * (second_moment - area * centre.dot(centre));
        let mobility = Mobility { linear: 1.0 / (density * area), angular: 1.0 / inertia };
        let centred: Vec<_> = corners.iter().map(|&corner| corner - centre).collect();
        Self { polygon: Polygon::new(&centred), centre, mobility, friction }
    }

    pub fn rectangle([x, y]: [f32; 2], density: f32, friction: f32) -> Self {
        Self::new(&[[-x, -y], [x, -y], [x, y], [-x, y]], density, friction)
    }

    /// A body of this shape at rest, with its origin at this place.
    pub fn at<L: Lanes>(&self, origin: Vec2, angle: f32) -> Body<L> {
        let centre = origin + Rotation::new(angle).turn(self.centre);
        Body::from_numbers([centre.x, centre.y, angle, 0.0, 0.0, 0.0].map(L::splat))
    }

    /// Where the body's origin is, which is what Box2D calls its position.
    #[inline]
    pub fn origin<L: Lanes>(&self, body: &Body<L>) -> Vec2<L> {
        body.centre - Rotation::new(body.angle).turn(Vec2::splat(self.centre))
    }

    /// Where the body's corners are.
    pub fn outline(&self, body: &Body) -> impl Iterator<Item = Vec2> {
        let frame = body.frame();
        self.polygon.corners().iter().map(move |&corner| frame.to_world(corner))
    }

    /// Applies an impulse at a point of the world.
    #[inline]
    pub fn strike<L: Lanes>(&self, body: &mut Body<L>, impulse: Vec2<L>, point: Vec2<L>) {
        body.velocity = body.velocity + impulse * L::splat(self.mobility.linear);
        self.twist(body, (point - body.centre).cross(impulse));
    }

    /// Applies an angular impulse.
    #[inline]
    pub fn twist<L: Lanes>(&self, body: &mut Body<L>, impulse: L) {
        body.spin = body.spin + impulse * self.mobility.angular;
    }
}

/// A revolute joint with a motor and limits. Its angle is the second body's less the first's.
pub struct Hinge {
    pub bodies: [usize; 2],
    /// Where the joint is on each body, measured from that body's origin.
    pub anchors: [[f32; 2]; 2],
    pub limits: [f32; 2],
}

pub struct Model {
    /// There are at most five.
    pub shapes: Vec<Shape>,
    /// Each round solves them in this order.
    pub hinges: Vec<Hinge>,
    pub step_seconds: f32,
    /// The most rounds that a step spends on velocities, and on positions.
    pub velocity_rounds: u32,
    pub position_rounds: u32,
}
