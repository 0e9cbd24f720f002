//! Pictures as lists of shapes in an environment's own units. The page chooses the colours.

use evotab_math::elementary::sin_cos;
use serde::Serialize;
use std::borrow::Cow;
use std::f32::consts::TAU;

#[cfg_attr(target_arch = "wasm32", tsify::declare)]
pub type Spot = [f32; 2];

/// What a shape stands for.
#[derive(Clone, Copy, Debug, Serialize, PartialEq)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Paint {
    Ground,
    Wall,
    Guide,
    Goal,
    /// The part of the figure that matters most, and the one that ghosts show.
    Body,
    /// A limb on the far side of the body.
    Far,
    /// A part of a solid figure. It has the body's colour, but no hand takes hold of it.
    Limb,
    /// A translucent white and a translucent black, which shade what is under them.
    Light,
    Shadow,
    /// The background, as a rim or a gap.
    Paper,
    /// A body on the other side of a game.
    Rival,
    Support,
    Joint,
    Force,
    Sensor,
    /// What a perturbation does.
    Push,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "shape", rename_all = "kebab-case")]
pub enum Shape {
    /// A line has round ends. A width of zero is a hairline at any scale.
    Line {
        points: Vec<Spot>,
        width: f32,
        paint: Paint,
    },
    Polygon {
        points: Vec<Spot>,
        paint: Paint,
    },
    Disc {
        centre: Spot,
        radius: f32,
        paint: Paint,
    },
    Label {
        at: Spot,
        text: Cow<'static, str>,
        paint: Paint,
    },
    /// A rectangle that is tinted by a share from 0 to 1.
    Shade {
        x: [f32; 2],
        y: [f32; 2],
        share: f32,
        paint: Paint,
    },
    /// A quantity over a rectangle. It lies under everything else.
    Surface {
        x: [f32; 2],
        y: [f32; 2],
        /// They lie on a square grid that includes the edges, row by row from the bottom.
        values: Vec<f32>,
        paint: Paint,
    },
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Scene {
    /// The left and right edges of what must be in view.
    pub x: [f32; 2],
    /// The bottom and top edges; reversed where y grows downwards.
    pub y: [f32; 2],
    pub shapes: Vec<Shape>,
}

pub fn line(from: Spot, to: Spot, width: f32, paint: Paint) -> Shape {
    Shape::Line { points: vec![from, to], width, paint }
}

pub(crate) fn disc(centre: Spot, radius: f32, paint: Paint) -> Shape {
    Shape::Disc { centre, radius, paint }
}

pub fn label(at: Spot, text: impl Into<Cow<'static, str>>, paint: Paint) -> Shape {
    Shape::Label { at, text: text.into(), paint }
}

pub(crate) fn rectangle([left, right]: [f32; 2], [low, high]: [f32; 2], paint: Paint) -> Shape {
    Shape::Polygon { points: vec![[left, low], [right, low], [right, high], [left, high]], paint }
}

/// The spot at this distance from another, at an angle from the x axis towards the y axis.
pub fn towards([x, y]: Spot, angle: f32, distance: f32) -> Spot {
    let (sin, cos) = sin_cos(angle);
    [x + distance * cos, y + distance * sin]
}

/// A closed line of this many sides round a spot.
pub(crate) fn ring(centre: Spot, radius: f32, sides: u8, width: f32, paint: Paint) -> Shape {
    let corner = |step: u8| towards(centre, f32::from(step) * TAU / f32::from(sides), radius);
    Shape::Line { points: (0..=sides).map(corner).collect(), width, paint }
}

/// A path that ends in an arrowhead; nothing if it is too short to show a direction.
pub(crate) fn pointed(points: Vec<Spot>, width: f32, paint: Paint) -> Vec<Shape> {
    let [.., before, end] = points[..] else { return Vec::new() };
    if libm::hypotf(end[0] - points[0][0], end[1] - points[0][1]) < width {
        return Vec::new();
    }
    let angle = libm::atan2f(end[1] - before[1], end[0] - before[0]);
    let head = [0.0, 2.1, -2.1].map(|turn| towards(end, angle + turn, 2.2 * width)).to_vec();
    vec![Shape::Line { points, width, paint }, Shape::Polygon { points: head, paint }]
}

pub fn arrow(from: Spot, by: Spot, width: f32) -> Vec<Shape> {
    pointed(vec![from, [from[0] + by[0], from[1] + by[1]]], width, Paint::Force)
}

/// An arrow round a joint, for a torque between -1 and 1.
pub(crate) fn twist(joint: Spot, radius: f32, torque: f32, width: f32) -> Vec<Shape> {
    let spot =
        |step: u8| towards(joint, 1.57 + torque * 3.4 * (f32::from(step) / 16.0 - 0.5), radius);
    pointed((0..=16).map(spot).collect(), width, Paint::Force)
}

/// An action as a fraction of its bound, which may be zero.
pub fn effort(action: f32, bound: f32) -> f32 {
    if bound > 0.0 { action / bound } else { 0.0 }
}

/// The spot that a figure's body is known by: its tip, or its centre.
pub(crate) fn body_spot(figure: &[Shape]) -> Option<Spot> {
    figure.iter().rev().find_map(|shape| match shape {
        Shape::Line { points, paint: Paint::Body, .. }
        | Shape::Polygon { points, paint: Paint::Body } => points.last().copied(),
        Shape::Disc { centre, paint: Paint::Body, .. } => Some(*centre),
        _ => None,
    })
}

impl Shape {
    /// Whether it belongs to a figure's silhouette, which is all that a ghost shows.
    pub(crate) fn is_in_a_ghost(&self) -> bool {
        let (Self::Line { paint, .. } | Self::Polygon { paint, .. } | Self::Disc { paint, .. }) =
            self
        else {
            return false;
        };
        matches!(paint, Paint::Body | Paint::Far | Paint::Limb | Paint::Rival)
    }

    /// Moves the shape to where a camera at this spot sees it.
    pub(crate) fn seen_from(mut self, camera: Spot) -> Self {
        let spots = match &mut self {
            Self::Line { points, .. } | Self::Polygon { points, .. } => &mut points[..],
            Self::Disc { centre: spot, .. } | Self::Label { at: spot, .. } => {
                std::slice::from_mut(spot)
            }
            Self::Shade { .. } | Self::Surface { .. } => &mut [],
        };
        spots.iter_mut().for_each(|spot| *spot = [spot[0] - camera[0], spot[1] - camera[1]]);
        self
    }
}

impl Scene {
    /// A length that looks the same in every scene.
    pub fn hand(&self) -> f32 {
        (self.x[1] - self.x[0] + (self.y[1] - self.y[0]).abs()) / 24.0
    }

    /// An arrow that strikes this spot, in the direction of `drift`.
    pub(crate) fn push_at(&self, spot: Spot, drift: Spot) -> Vec<Shape> {
        let angle = libm::atan2f(drift[1], drift[0]);
        let ends = [-1.4, -0.4].map(|reach| towards(spot, angle, reach * self.hand()));
        pointed(ends.to_vec(), 0.1 * self.hand(), Paint::Push)
    }

    /// A ring round this spot, with a word beside it.
    pub(crate) fn mark_at(&self, spot: Spot, word: &'static str) -> Vec<Shape> {
        let ring = ring(spot, 0.4 * self.hand(), 24, 0.06 * self.hand(), Paint::Push);
        let beside = towards(spot, 0.0, 1.3 * self.hand());
        vec![ring, label(beside, word, Paint::Push)]
    }
}
