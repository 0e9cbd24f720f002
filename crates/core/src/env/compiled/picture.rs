//! The picture that a file's `draw` gives.

use super::lanes::Compiled;
use super::probe::{Probe, axis};
use crate::render::handles::Handles;
use crate::render::scene::{Paint, Scene, Shape, disc, label};
use crate::render::{Moment, Render};
use evotab_math::Wide;
use evotab_math::lanes::Lanes;
use evotab_tape::program::{Drawn, Figure, Program};
use std::sync::{Arc, Mutex, PoisonError};

pub(super) struct Picture {
    pub program: Arc<Program>,
    pub probe: Arc<Probe>,
    pub env: Mutex<Box<dyn Compiled>>,
    pub actions: Vec<String>,
}

fn size(figure: &Figure) -> usize {
    match figure {
        Figure::Line(points) => 2 * points + 1,
        Figure::Polygon(points) => 2 * points,
        Figure::Text(Some(_)) => 2,
        Figure::Circle | Figure::Text(None) => 3,
        Figure::View => 4,
        Figure::Robot(slots) => slots.len(),
    }
}

fn paint(name: &str) -> Paint {
    use Paint::*;
    let named = [
        ("far", Far),
        ("goal", Goal),
        ("ground", Ground),
        ("wall", Wall),
        ("guide", Guide),
        ("support", Support),
        ("joint", Joint),
        ("force", Force),
        ("rival", Rival),
        ("sensor", Sensor),
        ("paper", Paper),
    ];
    named.into_iter().find(|it| it.0 == name).map_or(Body, |it| it.1)
}

fn shape(drawn: &Drawn, numbers: &[f32]) -> Option<Shape> {
    let (points, paint, last) = (numbers.as_chunks::<2>().0, paint(&drawn.paint), *numbers.last()?);
    let shape = match &drawn.figure {
        Figure::Line(_) => Shape::Line { points: points.to_vec(), width: last, paint },
        Figure::Polygon(_) => Shape::Polygon { points: points.to_vec(), paint },
        Figure::Circle => disc(points[0], last.abs(), paint),
        Figure::Text(words) => label(
            points[0],
            words.clone().unwrap_or_else(|| evotab_text::digits::significant(last.into())),
            paint,
        ),
        Figure::View | Figure::Robot(_) => return None,
    };
    numbers.iter().all(|it| it.is_finite()).then_some(shape)
}

impl Picture {
    /// Each number of the drawing, before the step and after it.
    pub(super) fn drawn(&self, moment: &Moment) -> Vec<[f32; 2]> {
        let mut env = self.env.lock().unwrap_or_else(PoisonError::into_inner);
        for (own, (&before, &after)) in
            env.state_mut().iter_mut().zip(moment.before.iter().zip(moment.after))
        {
            *own = Wide::splat(after);
            own.set_lane(0, before);
        }
        env.draw().iter().map(|it| [it.lane(0), it.lane(1)]).collect()
    }

    /// Gives each shape with its run of these numbers, whose first says whether it is shown.
    fn parts<'a, T>(&'a self, mut all: &'a [T]) -> impl Iterator<Item = (&'a Drawn, &'a [T])> {
        self.program
            .drawing
            .iter()
            .map_while(move |drawn| Some((drawn, all.split_off(..1 + size(&drawn.figure))?)))
    }

    /// Gives the file's own view, or else one round all that random actions reach.
    fn view(&self) -> [[f32; 2]; 2] {
        let mut sides = [[f32::INFINITY, f32::NEG_INFINITY]; 2];
        for (drawn, ranges) in self.parts(&self.probe.drawn).map(|(drawn, all)| (drawn, &all[1..]))
        {
            if let (Figure::View, [left, bottom, right, top]) = (&drawn.figure, ranges)
                && left[0] < right[1]
                && (top[1] - bottom[0]).abs() > 0.0
            {
                return [[left[0], right[1]], [bottom[0], top[1]]];
            }
            let radius = if drawn.figure == Figure::Circle { ranges[2][1] } else { 0.0 };
            for (side, [low, high]) in
                [0, 1].into_iter().cycle().zip(&ranges[..ranges.len() / 2 * 2])
            {
                sides[side] =
                    [sides[side][0].at_most(low - radius), sides[side][1].at_least(high + radius)];
            }
        }
        let margin = 0.06 * (sides[0][1] - sides[0][0]).at_least(sides[1][1] - sides[1][0]);
        if margin > 0.0 && margin.is_finite() {
            sides.map(|[low, high]| [low - margin, high + margin])
        } else {
            [[-1.0, 1.0]; 2]
        }
    }
}

impl Render for Picture {
    fn is_blank(&self) -> bool {
        self.program.drawing.is_empty()
    }

    fn scene(&self) -> Scene {
        let ([x, y], values) =
            (self.view(), self.probe.drawn.iter().map(|range| range[0]).collect::<Vec<_>>());
        let still = self.parts(&values).take_while(|it| it.0.is_still).filter(|it| it.1[0] != 0.0);
        Scene { x, y, shapes: still.filter_map(|(drawn, own)| shape(drawn, &own[1..])).collect() }
    }

    fn figure(&self, moment: &Moment) -> Vec<Shape> {
        let both = self.drawn(moment);
        // Points glide from step to step. A state's own numbers might be counts or flags, which cannot.
        let between = |(drawn, own): (&Drawn, &[[f32; 2]])| {
            let fraction = if own[0][0] == own[0][1] { moment.fraction } else { own[0][1] };
            let numbers: Vec<f32> = own[1..]
                .iter()
                .map(|[before, after]| before + fraction * (after - before))
                .collect();
            shape(drawn, &numbers).filter(|_| own[0][usize::from(moment.fraction >= 0.5)] != 0.0)
        };
        self.parts(&both).skip_while(|it| it.0.is_still).filter_map(between).collect()
    }

    /// These only serve to look into the policy, since nobody can tell what a key or a drag should do.
    fn handles(&self) -> Option<Handles> {
        let state: Vec<_> = self
            .program
            .pushed
            .iter()
            .zip(&self.probe.state)
            .map(|(name, &range)| axis(name, range))
            .collect();
        let plane = [0, 1.min(state.len().checked_sub(1)?)];
        Some(Handles {
            state,
            plane,
            actions: self.actions.clone(),
            keys: "",
            vertical: false,
            grips: Vec::new(),
            steer: |_, _, _| Vec::new(),
        })
    }
}
