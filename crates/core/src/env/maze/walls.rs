//! Geometry against line segments: rays, collisions and whether there is a way through.

use evotab_math::lanes::{Bits, Lanes};

/// The robot's radius, and the distance from the goal at which it has arrived.
pub(super) const RADIUS: f32 = 8.0;
pub(super) const ARRIVAL: f32 = 5.0;
/// How far a ray reaches.
pub(super) const SIGHT: f32 = 100.0;

#[derive(Clone)]
pub(super) struct Wall {
    pub from: [f32; 2],
    span: [f32; 2],
    /// Zero for a wall without length, which then acts as a post.
    per_squared_length: f32,
}

impl Wall {
    pub(super) fn new(ends: [usize; 4]) -> Self {
        let [x, y, to_x, to_y] = ends.map(|value| value as f32);
        let span = [to_x - x, to_y - y];
        let squared = span[0] * span[0] + span[1] * span[1];
        let per_squared_length = if squared > 0.0 { 1.0 / squared } else { 0.0 };
        Self { from: [x, y], span, per_squared_length }
    }

    pub(super) fn to(&self) -> [f32; 2] {
        [self.from[0] + self.span[0], self.from[1] + self.span[1]]
    }
}

/// What the six rays see, from left to right and then behind, as shares of [`SIGHT`].
///
/// It works with nearness, one over the range, which takes one division for each wall and is
/// zero for a miss. A wall in line with the robot gives NaN, which `at_least` passes over.
#[inline(always)]
pub(super) fn ranges<L: Lanes>(walls: &[Wall], [x, y]: [L; 2], [cos, sin]: [L; 2]) -> [L; 6] {
    let zero = L::splat(0.0);
    let [mut left, mut half_left, mut ahead, mut half_right, mut right, mut behind] = [zero; 6];
    for wall in walls {
        let (gap_x, gap_y) = (L::splat(wall.from[0]) - x, L::splat(wall.from[1]) - y);
        let per_offset = L::splat(1.0) / (gap_x * wall.span[1] - gap_y * wall.span[0]);
        // The cross products of a ray with the wall, and of the wall's start with the ray. The
        // ray's line meets the wall where the second lies between zero and the first.
        let nearness = |slant: L, side: L| {
            (slant * per_offset).masked((side * (side - slant)).not_above(zero))
        };
        let (slant_ahead, side_ahead) =
            (cos * wall.span[1] - sin * wall.span[0], gap_x * sin - gap_y * cos);
        let (slant_left, side_left) =
            (sin * wall.span[1] + cos * wall.span[0], gap_x * -cos - gap_y * sin);
        let (along, across) = (nearness(slant_ahead, side_ahead), nearness(slant_left, side_left));
        (ahead, behind) = (ahead.at_least(along), behind.at_most(along));
        (left, right) = (left.at_least(across), right.at_most(across));
        half_left = half_left.at_least(nearness(slant_ahead + slant_left, side_ahead + side_left));
        half_right =
            half_right.at_least(nearness(slant_ahead - slant_left, side_ahead - side_left));
    }
    let faintest = L::splat(1.0 / SIGHT);
    let share = |nearness: L| faintest / nearness.at_least(faintest);
    // The diagonal rays are sums of two unit vectors.
    let diagonal = |nearness: L| share(nearness * std::f32::consts::FRAC_1_SQRT_2);
    [
        share(left),
        diagonal(half_left),
        share(ahead),
        diagonal(half_right),
        share(-right),
        share(-behind),
    ]
}

/// The lanes whose spot is nearer than `distance` to a wall.
#[inline(always)]
pub(super) fn within<L: Lanes>(walls: &[Wall], [x, y]: [L; 2], distance: f32) -> L::Bits {
    let mut nearest = L::splat(f32::MAX);
    for wall in walls {
        let (gap_x, gap_y) = (x - wall.from[0], y - wall.from[1]);
        let place = (gap_x * wall.span[0] + gap_y * wall.span[1]) * wall.per_squared_length;
        let place = place.at_least(L::splat(0.0)).at_most(L::splat(1.0));
        let (off_x, off_y) = (gap_x - place * wall.span[0], gap_y - place * wall.span[1]);
        nearest = nearest.at_most(off_x * off_x + off_y * off_y);
    }
    nearest.below(L::splat(distance * distance))
}

/// False only if the robot certainly cannot reach the goal. It floods a grid with a slimmer
/// robot, so that the grid's coarseness never closes a real gap.
pub(super) fn may_connect(walls: &[Wall], start: [f32; 2], goal: [f32; 2], size: [f32; 2]) -> bool {
    const CELL: f32 = 2.0;
    const SLACK: f32 = 1.5;
    let [columns, rows] = size.map(|extent| (extent / CELL) as usize + 1);
    let mut visited = vec![false; columns * rows];
    let mut open = vec![start.map(|value| (value / CELL + 0.5) as usize)];
    while let Some([column, row]) = open.pop() {
        if column >= columns
            || row >= rows
            || std::mem::replace(&mut visited[row * columns + column], true)
        {
            continue;
        }
        let [x, y] = [column as f32 * CELL, row as f32 * CELL];
        if within(walls, [x, y], RADIUS - SLACK).any() {
            continue;
        }
        if libm::hypotf(x - goal[0], y - goal[1]) < ARRIVAL + SLACK {
            return true;
        }
        open.extend([[column + 1, row], [column.wrapping_sub(1), row]]);
        open.extend([[column, row + 1], [column, row.wrapping_sub(1)]]);
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rays_stop_at_the_nearest_wall_on_either_side() {
        let ends =
            [[40, 0, 40, 20], [30, 0, 30, 20], [20, 11, 20, 30], [0, 10, 5, 10], [5, 0, 5, 20]];
        let obs = ranges(&ends.map(Wall::new), [10.0_f32, 10.0], [1.0, 0.0]);
        let expected = [1.0, 1.0, 0.2, 0.141_421, 1.0, 0.05];
        assert!(
            obs.iter().zip(expected).all(|(obs, expected)| (obs - expected).abs() < 1e-6),
            "{obs:?}"
        );
        assert_eq!(ranges(&[Wall::new([9, 9, 9, 9])], [0.0, 9.0], [1.0, 0.0]), [1.0; 6]);
    }

    #[test]
    fn distance_is_to_the_segment_and_not_its_line() {
        let wall = [Wall::new([0, 0, 10, 0])];
        assert!(within(&wall, [5.0, 7.9], 8.0).any());
        assert!(!within(&wall, [16.0, 6.0], 8.0).any());
    }

    #[test]
    fn a_gap_that_fits_the_robot_connects_and_a_narrow_one_does_not() {
        let connects = |gap: usize| {
            let walls = [[50, 0, 50, 41], [50, 41 + gap, 50, 100]].map(Wall::new);
            may_connect(&walls, [20.0, 20.0], [80.0, 20.0], [100.0, 100.0])
        };
        assert!(connects(16) && !connects(12));
    }
}
