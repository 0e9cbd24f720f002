//! The picture of a game of three or more actions, in which a mix is no spot on a line. It is the
//! payoff table as it is written: agent 1 picks the row, and agent 2 the column.

use super::MatrixGame;
use crate::render::scene::{Paint, Scene, Shape, Spot, label, line};
use evotab_text::digits::typeset;

impl MatrixGame {
    /// The middle of a cell, in a table whose sides run from 0 to 1.
    fn middle(&self, row: usize, column: usize) -> Spot {
        [1.0 - self.place(column), self.place(row)]
    }

    /// The table, with each cell's payoffs and a word in those that are equilibria.
    pub(super) fn table_scene(&self) -> Scene {
        let (size, equilibria) = (self.payoffs.size, self.sought.pure_equilibria());
        let rules = (0..=size).map(|edge| edge as f32 / size as f32).flat_map(|at| {
            [
                line([at, 0.0], [at, 1.0], 0.0, Paint::Wall),
                line([0.0, at], [1.0, at], 0.0, Paint::Wall),
            ]
        });
        let mut shapes: Vec<Shape> = rules.collect();
        shapes.push(label([-0.34, 0.5], "agent 1", Paint::Support));
        shapes.push(label([0.5, 1.16], "agent 2", Paint::Support));
        for (action, &name) in self.names.iter().enumerate() {
            let [x, y] = self.middle(action, action);
            shapes.extend([[-0.07, y], [x, 1.06]].map(|at| label(at, name, Paint::Wall)));
        }
        for [row, column] in (0..size * size).map(|place| [place / size, place % size]) {
            let [first, second] = self.sought.cell(row, column);
            let text = if self.sought.is_common() {
                first.to_string()
            } else {
                format!("{first}, {second}")
            };
            let [x, y] = self.middle(row, column);
            shapes.push(label([x, y + 0.03], typeset(&text), Paint::Support));
            if equilibria.contains(&[row, column]) {
                shapes.push(label([x, y - 0.05], "stable", Paint::Support));
            }
        }
        Scene { x: [-0.55, 1.3], y: [-0.14, 1.23], shapes }
    }

    /// Each cell shaded by how often it is played. The probability of a row stands at its right
    /// end, and that of a column below it.
    pub(super) fn played(&self, mixes: [&[f32]; 2]) -> Vec<Shape> {
        let size = self.payoffs.size;
        let span = |middle: f32| [-0.5, 0.5].map(|side| middle + side / size as f32);
        let shade = |place: usize| {
            let [row, column] = [place / size, place % size];
            let [x, y] = self.middle(row, column).map(span);
            Shape::Shade { x, y, share: mixes[0][row] * mixes[1][column], paint: Paint::Body }
        };
        let chances = (0..size).flat_map(|action| {
            let [x, y] = self.middle(action, action);
            let places = [[1.14, y], [x, -0.07]];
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

    #[test]
    fn agent_1_has_the_rows_and_agent_2_the_columns_as_in_the_setting() {
        let spec: Spec = "env=Harmony&payoffs=1x0x2x0x3x0x4x0x5x0x6x0x7x0x8x0x9x0".parse().unwrap();
        let state = spec.task.step_from(&[], &[1.0, 0.0, 0.0, 0.25, 0.0, 0.75]).next_state;
        let mut shapes = spec.render().scene().shapes;
        shapes.extend(spec.render().figure(&crate::render::Moment::still(&state)));
        let place = |wanted: &str| {
            let found = shapes.iter().find_map(|shape| match shape {
                Shape::Label { at, text, .. } if text == wanted => Some(*at),
                _ => None,
            });
            found.unwrap()
        };
        // The row from the top and the column from the left, which may lie outside the table.
        let cell = |text: &str| {
            let [x, y] = place(text);
            [1.0 - y, x].map(|share| (3.0 * share).floor().clamp(-1.0, 3.0) as i32)
        };
        for payoff in 0..9 {
            assert_eq!(cell(&format!("{}, 0", payoff + 1)), [payoff / 3, payoff % 3]);
        }
        assert_eq!([cell("agent 1"), cell("100%")], [[1, -1], [0, 3]]);
        assert_eq!([cell("agent 2"), cell("25%"), cell("75%")], [[-1, 1], [3, 0], [3, 2]]);
    }
}
