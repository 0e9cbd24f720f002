//! The picture of a two-player game: the first player's strategy across, and the second's up.

use crate::render::scene::{Paint, Scene, Shape, Spot, disc, label, pointed, ring, towards};
use crate::space::Axis;

const SURFACE_SIDE: u8 = 61;
const ARROWS_A_SIDE: u8 = 8;

pub(super) struct Square<'a> {
    pub axes: [Axis; 2],
    pub rewards: &'a dyn Fn(Spot) -> [f32; 2],
}

impl Square<'_> {
    fn size(&self) -> f32 {
        self.axes[0].high - self.axes[0].low
    }

    /// The spot at these shares of the two axes.
    pub(super) fn at(&self, shares: Spot) -> Spot {
        [0, 1].map(|axis| self.axes[axis].low + shares[axis] * self.size())
    }

    /// `ticks` are each a share of both axes, and its name.
    pub(super) fn scene(&self, ticks: &[(f32, String)], common: bool) -> Scene {
        let share = |step: u8| f32::from(step) / f32::from(SURFACE_SIDE - 1);
        let grid =
            (0..SURFACE_SIDE).flat_map(|y| (0..SURFACE_SIDE).map(move |x| [x, y].map(share)));
        let values = grid.map(|shares| (self.rewards)(self.at(shares))[0]).collect();
        let [x, y] = self.axes.each_ref().map(|axis| [axis.low, axis.high]);
        let key = if common { "green: more reward" } else { "green: more for agent 1" };
        let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [0.0, 0.0]];
        let points = corners.map(|shares| self.at(shares)).to_vec();
        let mut shapes = vec![
            Shape::Surface { x, y, values, paint: Paint::Goal },
            Shape::Line { points, width: 0.0, paint: Paint::Wall },
            label(self.at([0.5, -0.14]), "agent 1", Paint::Support),
            label(self.at([-0.12, 1.08]), "agent 2", Paint::Support),
        ];
        for (share, name) in ticks {
            let aside = -0.04 - 0.014 * name.chars().count() as f32;
            shapes.push(label(self.at([*share, -0.06]), name.clone(), Paint::Wall));
            shapes.push(label(self.at([aside, *share]), name.clone(), Paint::Wall));
        }
        shapes.push(label(self.at([0.65, 1.08]), key, Paint::Goal));
        let ([left, bottom], [right, top]) = (self.at([-0.3, -0.19]), self.at([1.2, 1.13]));
        Scene { x: [left, right], y: [bottom, top], shapes }
    }

    /// Which way the two would move if each climbed its own reward.
    pub(super) fn arrows(&self) -> Vec<Shape> {
        let share = |step: u8| (f32::from(step) + 0.5) / f32::from(ARROWS_A_SIDE);
        let grid =
            (0..ARROWS_A_SIDE).flat_map(|y| (0..ARROWS_A_SIDE).map(move |x| [x, y].map(share)));
        let arrow = |shares: Spot| {
            let slope = |agent: usize| {
                let nudged = |by: f32| {
                    let mut moved = shares;
                    moved[agent] += by;
                    (self.rewards)(self.at(moved))[agent]
                };
                nudged(0.01) - nudged(-0.01)
            };
            let (across, up) = (slope(0), slope(1));
            let reach = if across == 0.0 && up == 0.0 { 0.0 } else { 0.022 * self.size() };
            let end = |reach| towards(self.at(shares), libm::atan2f(up, across), reach);
            pointed(vec![end(-reach), end(reach)], 0.0045 * self.size(), Paint::Wall)
        };
        grid.flat_map(arrow).collect()
    }

    /// A ring round a spot that matters.
    pub(super) fn ring(&self, centre: Spot) -> Shape {
        ring(centre, 0.04 * self.size(), 24, 0.007 * self.size(), Paint::Support)
    }
}

/// The two players' strategies, in a square with this axis.
pub(super) fn marker(at: Spot, axis: &Axis) -> Vec<Shape> {
    let size = axis.high - axis.low;
    vec![disc(at, 0.031 * size, Paint::Joint), disc(at, 0.023 * size, Paint::Body)]
}
