//! A hinge as a constraint: a point that two bodies share, a motor and a limit.

use super::model::{Hinge, MAX_BODIES, Model};
use super::plane::{Body, Mobility, Rotation, Vec2};
use super::tolerances::{ANGULAR_SLOP, MAX_ANGULAR_CORRECTION};
use evotab_math::lanes::{Bits, Lanes};

/// A motor turns its hinge at this speed, as far as this torque allows.
#[derive(Clone, Copy)]
pub struct Motor<L> {
    pub speed: L,
    pub max_torque: L,
}

/// A symmetric matrix.
#[derive(Clone, Copy)]
struct Matrix<L> {
    xx: L,
    xy: L,
    yy: L,
}

impl<L: Lanes> Matrix<L> {
    /// The mass of the shared point: the impulse that changes the bodies' relative velocity by one.
    #[inline(always)]
    fn of_point([a, b]: [Vec2<L>; 2], [of_a, of_b]: [Mobility<L>; 2]) -> Self {
        let (linear, turn_a, turn_b) =
            (of_a.linear + of_b.linear, a * of_a.angular, b * of_b.angular);
        let xx = linear + turn_a.y * a.y + turn_b.y * b.y;
        let yy = linear + turn_a.x * a.x + turn_b.x * b.x;
        let xy = turn_a.x * a.y + turn_b.x * b.y;
        let scale = L::splat(1.0) / (xx * yy - xy * xy);
        Self { xx: yy * scale, xy: xy * scale, yy: xx * scale }
    }

    #[inline(always)]
    fn times(&self, Vec2 { x, y }: Vec2<L>) -> Vec2<L> {
        Vec2::new(self.xx * x + self.xy * y, self.xy * x + self.yy * y)
    }
}

pub struct Joint<L> {
    bodies: [usize; 2],
    mobilities: [Mobility<L>; 2],
    /// From each body's centre to the joint, in the body's frame and in the world's.
    anchors: [Vec2<L>; 2],
    arms: [Vec2<L>; 2],
    point_mass: Matrix<L>,
    motor_mass: L,
    motor_speed: L,
    motor_range: [L; 2],
    /// It is 1 at the lower limit, -1 at the upper one and 0 between them.
    side: L,
    /// The angle of that limit.
    stop: L,
    has_limits: bool,
    limit_mass: L,
    limit_range: [L; 2],
    /// The impulse at the point that keeps it together under a unit impulse of the limit, negated.
    limit_reaction: Vec2<L>,
    /// The impulses so far: the point's along x and y, the motor's and the limit's.
    pub impulses: [L; 4],
}

type Bodies<L> = [Body<L>; MAX_BODIES];

impl<L: Lanes> Joint<L> {
    #[inline(always)]
    pub fn new(model: &Model, hinge: &Hinge, bodies: &Bodies<L>, motor: Motor<L>) -> Self {
        let ([a, b], [[ax, ay], [bx, by]]) = (hinge.bodies, hinge.anchors);
        let (shape_a, shape_b) = (&model.shapes[a], &model.shapes[b]);
        let (of_a, of_b) = (Mobility::splat(shape_a.mobility), Mobility::splat(shape_b.mobility));
        let anchors = [
            Vec2::splat(Vec2::new(ax, ay) - shape_a.centre),
            Vec2::splat(Vec2::new(bx, by) - shape_b.centre),
        ];
        let arms = arms(anchors, bodies[a].angle, bodies[b].angle);
        let point_mass = Matrix::of_point(arms, [of_a, of_b]);
        let swing = -(arms[0] * of_a.angular + arms[1] * of_b.angular).clockwise();
        let limit_reaction = point_mass.times(swing);

        let (one, angular) = (L::splat(1.0), of_a.angular + of_b.angular);
        let (lower, upper) = (L::splat(hinge.limits[0]), L::splat(hinge.limits[1]));
        let angle = bodies[b].angle - bodies[a].angle;
        let (is_low, is_high) = (angle.not_above(lower), angle.not_below(upper));
        let most = motor.max_torque * model.step_seconds;
        Self {
            bodies: [a, b],
            mobilities: [of_a, of_b],
            anchors,
            arms,
            point_mass,
            motor_mass: one / angular,
            motor_speed: motor.speed,
            motor_range: [-most, most],
            side: one.masked(is_low) - one.masked(is_high),
            stop: L::select(is_low, lower, upper),
            has_limits: (is_low | is_high).any(),
            limit_mass: one / (angular - swing.dot(limit_reaction)),
            limit_range: [L::splat(f32::MIN).masked(is_high), L::splat(f32::MAX).masked(is_low)],
            limit_reaction,
            impulses: [L::splat(0.0); 4],
        }
    }

    /// Applies the last step's impulses, which are usually close to this step's.
    #[inline(always)]
    pub fn warm_start(&mut self, bodies: &mut Bodies<L>, [x, y, motor, limit]: [L; 4]) {
        let limit = limit.at_least(self.limit_range[0]).at_most(self.limit_range[1]);
        self.impulses = [x, y, motor, limit];
        let ([a, b], [of_a, of_b], impulse) = (self.bodies, self.mobilities, Vec2::new(x, y));
        bodies[a].velocity = bodies[a].velocity - impulse * of_a.linear;
        bodies[b].velocity = bodies[b].velocity + impulse * of_b.linear;
        bodies[a].spin =
            bodies[a].spin - of_a.angular * (self.arms[0].cross(impulse) + motor + limit);
        bodies[b].spin =
            bodies[b].spin + of_b.angular * (self.arms[1].cross(impulse) + motor + limit);
    }

    /// The spin by which the motor's impulse has changed the hinge since that impulse was `earlier`.
    #[inline(always)]
    pub fn motor_change(&self, earlier: L) -> L {
        (self.impulses[2] - earlier).magnitude() / self.motor_mass
    }

    #[inline(always)]
    pub fn solve_velocity(&mut self, bodies: &mut Bodies<L>) {
        let ([a, b], [of_a, of_b], [arm_a, arm_b]) = (self.bodies, &self.mobilities, &self.arms);
        let (mut spin_a, mut spin_b) = (bodies[a].spin, bodies[b].spin);
        let [x, y, motor, limit] = &mut self.impulses;

        let wanted = *motor + self.motor_mass * (self.motor_speed + spin_a - spin_b);
        let allowed = wanted.at_least(self.motor_range[0]).at_most(self.motor_range[1]);
        let change = allowed - std::mem::replace(motor, allowed);
        (spin_a, spin_b) = (spin_a - of_a.angular * change, spin_b + of_b.angular * change);

        let apart = bodies[a].velocity - bodies[b].velocity;
        let slip = Vec2::new(
            apart.x - spin_a * arm_a.y + spin_b * arm_b.y,
            apart.y + spin_a * arm_a.x - spin_b * arm_b.x,
        );
        let mut impulse = self.point_mass.times(slip);
        if self.has_limits {
            // The limit is solved together with the point, which would otherwise undo most of it.
            let wanted =
                *limit + self.limit_mass * (spin_a - spin_b - self.limit_reaction.dot(slip));
            let allowed = wanted.at_least(self.limit_range[0]).at_most(self.limit_range[1]);
            let change = allowed - std::mem::replace(limit, allowed);
            impulse = impulse - self.limit_reaction * change;
            (spin_a, spin_b) = (spin_a - of_a.angular * change, spin_b + of_b.angular * change);
        }
        (*x, *y) = (*x + impulse.x, *y + impulse.y);
        bodies[a].velocity = bodies[a].velocity - impulse * of_a.linear;
        bodies[a].spin = spin_a - of_a.angular * arm_a.cross(impulse);
        bodies[b].velocity = bodies[b].velocity + impulse * of_b.linear;
        bodies[b].spin = spin_b + of_b.angular * arm_b.cross(impulse);
    }

    /// Moves the bodies back together in these lanes. It returns the square of the gap that it
    /// found, and the angle by which the limit was passed.
    #[inline(always)]
    pub fn solve_position(&self, bodies: &mut Bodies<L>, lanes: L::Bits) -> [L; 2] {
        let ([a, b], [of_a, of_b]) = (self.bodies, self.mobilities);
        let (mut angle_a, mut angle_b) = (bodies[a].angle, bodies[b].angle);
        let excess = self.side * (self.stop - (angle_b - angle_a));
        if self.has_limits {
            let turn = (excess - ANGULAR_SLOP).at_least(L::splat(0.0));
            let turn = turn.at_most(L::splat(MAX_ANGULAR_CORRECTION)).masked(lanes);
            let impulse = turn * self.side * self.motor_mass;
            (angle_a, angle_b) =
                (angle_a - of_a.angular * impulse, angle_b + of_b.angular * impulse);
        }
        let arms = arms(self.anchors, angle_a, angle_b);
        let gap = (bodies[a].centre - bodies[b].centre) + (arms[0] - arms[1]);
        let impulse = Matrix::of_point(arms, self.mobilities).times(gap);
        let impulse = Vec2::new(impulse.x.masked(lanes), impulse.y.masked(lanes));
        bodies[a].centre = bodies[a].centre - impulse * of_a.linear;
        bodies[a].angle = angle_a - of_a.angular * arms[0].cross(impulse);
        bodies[b].centre = bodies[b].centre + impulse * of_b.linear;
        bodies[b].angle = angle_b + of_b.angular * arms[1].cross(impulse);
        [gap.dot(gap), excess]
    }
}

#[inline(always)]
fn arms<L: Lanes>([a, b]: [Vec2<L>; 2], angle_a: L, angle_b: L) -> [Vec2<L>; 2] {
    [Rotation::new(angle_a).turn(a), Rotation::new(angle_b).turn(b)]
}
