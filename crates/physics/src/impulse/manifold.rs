//! Where a body touches a piece of ground: a face of one, and up to two points of the other.

use super::plane::{Frame, Vec2};
use super::polygon::{Polygon, most_against};
use super::tolerances::SKINS;
use evotab_math::lanes::Lanes;

/// Whatever belongs to the body is in the body's frame, so that it follows a correction.
#[derive(Clone, Copy, Default)]
pub struct Manifold<L = f32> {
    /// How many points there are, from 0 to 2.
    pub count: L,
    /// It is 1 where the face is the body's, and 0 where it is the ground's.
    pub is_on_body: L,
    pub normal: Vec2<L>,
    /// A point of the face.
    pub anchor: Vec2<L>,
    pub points: [Vec2<L>; 2],
}

/// One of a manifold's points, for a body in some frame.
pub struct Located<L> {
    /// From the body's centre to the point.
    pub arm: Vec2<L>,
    /// It points from the ground to the body.
    pub normal: Vec2<L>,
    /// From the face to the point, without their skins.
    pub offset: Vec2<L>,
    pub distance: L,
}

impl<L: Lanes> Manifold<L> {
    #[inline(always)]
    pub fn numbers(&self) -> [L; 10] {
        let Self { count, is_on_body, normal, anchor, points: [a, b] } = *self;
        [count, is_on_body, normal.x, normal.y, anchor.x, anchor.y, a.x, a.y, b.x, b.y]
    }

    #[inline(always)]
    pub fn from_numbers([count, is_on_body, nx, ny, x, y, ax, ay, bx, by]: [L; 10]) -> Self {
        let points = [Vec2::new(ax, ay), Vec2::new(bx, by)];
        Self { count, is_on_body, normal: Vec2::new(nx, ny), anchor: Vec2::new(x, y), points }
    }

    #[inline(always)]
    pub fn has(&self, point: usize) -> L::Bits {
        self.count.above(L::splat(point as f32))
    }

    #[inline(always)]
    pub fn locate(&self, point: usize, frame: Frame<L>) -> Located<L> {
        let (is_on_body, point) = (self.is_on_body.above(L::splat(0.0)), self.points[point]);
        let of_body = frame.rotation.turn(Vec2::select(is_on_body, self.anchor, point));
        let of_ground = Vec2::select(is_on_body, point, self.anchor) - frame.centre;
        let outward = Vec2::select(is_on_body, frame.rotation.turn(self.normal), self.normal);
        let normal = Vec2::select(is_on_body, -outward, outward);
        let distance = normal.dot(of_body - of_ground);
        let arm = Vec2::select(is_on_body, of_ground, of_body);
        Located { arm, normal, offset: outward * distance, distance }
    }
}

/// An end of the face that lies against the manifold's own, and a name by which the next step knows it.
#[derive(Clone, Copy)]
struct End {
    point: Vec2,
    name: u16,
}

/// Keeps what lies no further than `limit` along a direction. A new end gets `mark` in its name.
#[inline(always)]
fn clip([a, b]: [End; 2], direction: Vec2, limit: f32, mark: u16) -> Option<[End; 2]> {
    let (over_a, over_b) = (direction.dot(a.point) - limit, direction.dot(b.point) - limit);
    if over_a <= 0.0 && over_b <= 0.0 {
        return Some([a, b]);
    }
    (over_a * over_b < 0.0).then(|| {
        let point = a.point + (b.point - a.point) * (over_a / (over_a - over_b));
        [if over_a < 0.0 { a } else { b }, End { point, name: a.name & 7 | mark }]
    })
}

/// The manifold and its points' names, if the body's polygon in this frame touches the piece.
pub fn collide(piece: &Polygon, shape: &Polygon, frame: Frame) -> Option<(Manifold, [u16; 2])> {
    let body = shape.placed(frame);
    let (ground_face, ground_gap) = if piece.is_edge() {
        // An edge has no inside, so it pushes a body towards the side that its centre is on.
        let start = piece.corners()[0];
        let face = usize::from(piece.normals()[0].dot(frame.centre - start) < 0.0);
        (face, body.clearance(start, piece.normals()[face]))
    } else {
        piece.widest_gap(&body)
    };
    if ground_gap > SKINS {
        return None;
    }
    let (body_face, body_gap) = body.widest_gap(piece);
    if body_gap > SKINS {
        return None;
    }
    // The ground's face wins a near tie, so that the choice does not flicker.
    let is_on_body = body_gap > 0.98 * ground_gap + 0.001;
    let (owner, face, other) =
        if is_on_body { (&body, body_face, piece) } else { (piece, ground_face, &body) };
    let (normal, next) = (owner.normals()[face], owner.after(face));
    let (start, along) = (owner.corners()[face], -normal.clockwise());

    let first = if other.is_edge() { 0 } else { most_against(other.normals(), normal) };
    let mark = |corner: usize, is_cut: bool| {
        (corner as u16) << 3 | u16::from(is_cut) << 6 | u16::from(is_on_body) << 7
    };
    let ends = [first, other.after(first)].map(|corner| End {
        point: other.corners()[corner] - start,
        // Box2D gives both ends of an edge one name.
        name: mark(face, false) | if other.is_edge() { 0 } else { corner as u16 },
    });
    let overhang = if piece.is_edge() { 0.0 } else { SKINS };
    let length = along.dot(owner.corners()[next] - start);
    let ends = clip(ends, -along, overhang, mark(face, true))?;
    let ends = clip(ends, along, length + overhang, mark(next, true))?;

    let (mut manifold, mut names) =
        (Manifold { normal, anchor: start, ..Manifold::default() }, [0; 2]);
    if is_on_body {
        manifold.is_on_body = 1.0;
        (manifold.normal, manifold.anchor) = (shape.normals()[face], shape.corners()[face]);
    }
    for (index, end) in ends.iter().filter(|end| normal.dot(end.point) <= SKINS).enumerate() {
        let point = start + end.point;
        manifold.points[index] = if is_on_body { point } else { frame.to_local(point) };
        manifold.count += 1.0;
        names[index] = end.name;
    }
    (manifold.count > 0.0).then_some((manifold, names))
}
