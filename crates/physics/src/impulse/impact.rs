//! When a moving body first comes close to a piece of ground, by conservative advancement.

use super::plane::{Body, Frame, Rotation, Vec2};
use super::polygon::{Polygon, most_against};
use super::tolerances::LINEAR_SLOP;
use evotab_math::lanes::Lanes;

/// An impact is when the shapes, without their skins, are this far apart, to within the tolerance.
const TARGET: f32 = LINEAR_SLOP;
const TOLERANCE: f32 = 0.25 * LINEAR_SLOP;
/// No search takes more rounds than this.
const ROUNDS: usize = 20;

/// A body's even motion from one pose to another, as time goes from 0 to 1.
pub struct Sweep {
    pub from: Body,
    pub to: Body,
    /// The frames of those two.
    pub ends: [Frame; 2],
}

impl Sweep {
    pub fn new(from: Body, to: Body) -> Self {
        Self { from, to, ends: [from.frame(), to.frame()] }
    }

    /// The body at this time, with the velocity that it has at the end.
    #[inline]
    pub fn at(&self, time: f32) -> Body {
        let Self { from, to, .. } = self;
        let centre = from.centre + (to.centre - from.centre) * time;
        Body { centre, angle: from.angle + (to.angle - from.angle) * time, ..*to }
    }

    #[inline]
    fn frame(&self, time: f32) -> Frame {
        match time {
            0.0 => self.ends[0],
            1.0 => self.ends[1],
            _ => {
                Frame { centre: self.at(time).centre, rotation: Rotation::new(self.at(time).angle) }
            }
        }
    }
}

/// A line between the shapes, which is fixed to one of them and faces the other.
#[derive(Clone, Copy)]
struct Divide {
    point: Vec2,
    normal: Vec2,
    is_on_body: bool,
}

impl Divide {
    /// The line in the frame of the shape that it faces.
    #[inline]
    fn seen_by_other(&self, frame: Frame) -> (Vec2, Vec2) {
        match self.is_on_body {
            true => (frame.to_world(self.point), frame.rotation.turn(self.normal)),
            false => (frame.to_local(self.point), frame.rotation.turn_back(self.normal)),
        }
    }

    #[inline]
    fn distance(&self, corner: Vec2, frame: Frame) -> f32 {
        let (point, normal) = self.seen_by_other(frame);
        normal.dot(corner - point)
    }
}

/// The distance between the shapes and the line that shows it, unless they overlap.
fn closest(piece: &Polygon, shape: &Polygon, frame: Frame) -> Option<(f32, Divide)> {
    let body = shape.placed(frame);
    let ((ground_face, ground_gap), (body_face, body_gap)) =
        (piece.widest_gap(&body), body.widest_gap(piece));
    if ground_gap <= 0.0 && body_gap <= 0.0 {
        return None;
    }
    // The nearest corner to the face with the widest gap is either in front of that face, or else
    // two corners are nearest to each other.
    let is_on_body = body_gap > ground_gap;
    let (owner, face, other) =
        if is_on_body { (&body, body_face, piece) } else { (piece, ground_face, &body) };
    let corner = other.corners()[most_against(other.corners(), owner.normals()[face])];
    let (start, end) = (owner.corners()[face], owner.corners()[owner.after(face)]);
    if (end - start).dot(corner - start) >= 0.0 && (end - start).dot(corner - end) <= 0.0 {
        let own = if is_on_body { shape } else { piece };
        let divide = Divide { point: own.corners()[face], normal: own.normals()[face], is_on_body };
        return Some((ground_gap.at_least(body_gap), divide));
    }
    let (mut least, mut point, mut apart) = (f32::MAX, Vec2::default(), Vec2::default());
    for &of_ground in piece.corners() {
        for &of_body in body.corners() {
            let between = of_body - of_ground;
            if between.dot(between) < least {
                (least, point, apart) = (between.dot(between), of_ground, between);
            }
        }
    }
    Some((least.sqrt(), Divide { point, normal: apart.unit(), is_on_body: false }))
}

/// The time at which a distance falls to the target, between two pairs of a time and a distance.
fn root(distance: impl Fn(f32) -> f32, mut early: (f32, f32), mut late: (f32, f32)) -> f32 {
    for round in 0..ROUNDS {
        // Halving is sure and the secant is quick, so they take turns.
        let share = if round % 2 == 0 { 0.5 } else { (TARGET - early.1) / (late.1 - early.1) };
        let time = early.0 + share * (late.0 - early.0);
        let found = distance(time);
        if (found - TARGET).abs() < TOLERANCE {
            return time;
        }
        *(if found > TARGET { &mut early } else { &mut late }) = (time, found);
    }
    late.0
}

/// Whether the body starts and ends well in front of one face of the piece, as a resting body does.
#[inline]
fn stays_clear(piece: &Polygon, shape: &Polygon, sweep: &Sweep) -> bool {
    piece.corners().iter().zip(piece.normals()).rev().any(|(&point, &normal)| {
        sweep.ends.iter().all(|frame| {
            let clearance =
                shape.clearance(frame.to_local(point), frame.rotation.turn_back(normal));
            clearance > TARGET + TOLERANCE
        })
    })
}

/// There is no impact for shapes that already overlap, which are left to the solver.
pub fn time_of_impact(piece: &Polygon, shape: &Polygon, sweep: &Sweep) -> Option<f32> {
    if stays_clear(piece, shape, sweep) {
        return None;
    }
    let mut early = 0.0;
    for _ in 0..ROUNDS {
        let (distance, divide) = closest(piece, shape, sweep.frame(early))?;
        if distance < TARGET + TOLERANCE {
            return Some(early);
        }
        let corners = if divide.is_on_body { piece.corners() } else { shape.corners() };
        let mut late = 1.0;
        for _ in 0..ROUNDS {
            let (point, normal) = divide.seen_by_other(sweep.frame(late));
            let corner = corners[most_against(corners, normal)];
            let at_late = normal.dot(corner - point);
            if at_late > TARGET + TOLERANCE {
                return None;
            }
            if at_late > TARGET - TOLERANCE {
                early = late;
                break;
            }
            let distance = |time: f32| divide.distance(corner, sweep.frame(time));
            let at_early = distance(early);
            if at_early <= TARGET + TOLERANCE {
                return (at_early >= TARGET - TOLERANCE).then_some(early);
            }
            late = root(distance, (early, at_early), (late, at_late));
        }
    }
    None
}
