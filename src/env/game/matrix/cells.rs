//! The picture of a game of three or more actions, in which a mix is no spot on a line.

use super::MatrixGame;
use crate::digits::typeset;
use crate::render::scene::{Paint, Shape, label, line};

impl MatrixGame {
    /// The table, with each cell's payoffs and a word in those that are equilibria.
    pub(super) fn cells(&self) -> Vec<Shape> {
        let (size, equilibria) = (self.payoffs.size, self.sought.pure_equilibria());
        let rules = (1..size).map(|edge| edge as f32 / size as f32).flat_map(|at| {
            [
                line([at, 0.0], [at, 1.0], 0.0, Paint::Wall),
                line([0.0, at], [1.0, at], 0.0, Paint::Wall),
            ]
        });
        let mut shapes: Vec<Shape> = rules.collect();
        for [row, column] in (0..size * size).map(|place| [place / size, place % size]) {
            let [first, second] = self.sought.cell(row, column);
            let text = if self.sought.is_common() {
                first.to_string()
            } else {
                format!("{first}, {second}")
            };
            let at = |up: f32| [self.place(row), self.place(column) + up];
            shapes.push(label(at(0.03), typeset(&text), Paint::Support));
            if equilibria.contains(&[row, column]) {
                shapes.push(label(at(-0.05), "stable", Paint::Support));
            }
        }
        shapes
    }

    /// Each cell shaded by how often it is played, and each agent's probabilities beside them.
    pub(super) fn played(&self, mixes: [&[f32]; 2]) -> Vec<Shape> {
        let size = self.payoffs.size;
        let span = |action| [-0.5, 0.5].map(|side| self.place(action) + side / size as f32);
        let shade = |place: usize| {
            let [row, column] = [place / size, place % size];
            let share = mixes[0][row] * mixes[1][column];
            Shape::Shade { x: span(row), y: span(column), share, paint: Paint::Body }
        };
        let chances = (0..size).flat_map(|action| {
            let places = [[self.place(action), 1.06], [1.09, self.place(action)]];
            [0, 1].map(|agent| {
                label(places[agent], format!("{:.0}%", 100.0 * mixes[agent][action]), Paint::Body)
            })
        });
        (0..size * size).map(shade).chain(chances).collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::render::scene::Shape;
    use crate::spec::Spec;

    #[test]
    fn a_mix_of_the_outer_actions_does_not_show_as_the_middle_one() {
        let spec: Spec =
            "env=Harmony&payoffs=0x0x-1x1x1x-1x1x-1x0x0x-1x1x-1x1x1x-1x0x0".parse().unwrap();
        let state = spec.task.step_from(&[], &[0.5, 0.0, 0.5, 0.25, 0.0, 0.75]).next_state;
        let figure = spec.render().figure(&crate::render::Moment::still(&state));
        let (mut shares, mut texts) = (Vec::new(), Vec::new());
        for shape in figure {
            match shape {
                Shape::Shade { share, .. } => shares.push(share),
                Shape::Label { text, .. } => texts.push(text),
                other => panic!("{other:?}"),
            }
        }
        assert_eq!(shares, [0.125, 0.0, 0.375, 0.0, 0.0, 0.0, 0.125, 0.0, 0.375]);
        assert_eq!(texts, ["50%", "25%", "0%", "0%", "50%", "75%"]);
        assert!(!spec.has_map());
    }
}
