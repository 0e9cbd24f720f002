//! Finds `qacc`, as the minimum of the convex cost that `planar/solver.rs` states, by Newton's method.
//!
//! An iteration replaces each row's cost by the quadratic that it has at the present guess, and goes to
//! the minimum of the sum. A row on one joint or one link adds only to that one's cost, so
//! `articulated.rs` finds the minimum in linear time, and `coupling.rs` adds the other rows. A lane is
//! done once the rows really give the forces that the quadratics predicted. Otherwise, since dry
//! friction and cones can make whole steps go round in circles, it searches along the step.
//!
//! A call starts from a `qacc` of zero, and each later pass from the pass before. A lane that is done is
//! left as it is, and a row adds zeros in the lanes that lack it. So no lane depends on its
//! neighbours, except for the sign of a zero.

use super::articulated::Tree;
use super::cone::Hessian;
use super::coupling::{Coupling, Couplings};
use super::data::Data;
use super::plan::{Links, Plan};
use super::rows::{Cone, Line, Place, Row, Rows};
use crate::algebra::LinkCost;
use crate::fields::Field;
use evotab_math::lanes::{Bits, Lanes};

/// A lane that has still not settled keeps its last answer.
const MOST_ITERATIONS: u32 = 30;
/// These first iterations take the whole step, which is nearly always the quicker way.
const WHOLE_STEPS: u32 = 2;
/// Dry friction sticks only within a narrow band, which bisection may need this many to find.
const SEARCH_ITERATIONS: u32 = 16;
/// A search ends where the cost's slope has fallen to this share of what it was.
const FLAT_ENOUGH: f32 = 0.1;
/// The square of the error in the forces, as a share of the square of the forces. A looser one lets a
/// hard landing hide a wrong force of dry friction.
const TOLERANCE: f32 = 1e-11;
/// The square of the share of aref that is lost to rounding.
const ROUNDING: f32 = 1e-12;

#[inline(always)]
fn add_term<L: Lanes>(
    (tree, rigid): (&mut Tree<L>, &[LinkCost<L>]),
    couplings: &mut Couplings<L>,
    place: Place,
    line: &Line<L>,
    [weight, push]: [L; 2],
) {
    match place {
        Place::Joint(link) => {
            let ([inertia, force], entry) = (tree.joints[link], line.wrench.0[0]);
            tree.joints[link] = [inertia + weight, force + entry * (weight * line.aref + push)];
        }
        _ if !weight.above(L::splat(0.0)).any() => {}
        Place::Link(link) => {
            tree.add_row((rigid, link), &line.wrench, [weight, weight * line.aref])
        }
        _ => couplings.all.push(Coupling { place, line: *line, weight }),
    }
}

/// A cone's residuals at this share of the step, and their changes over the whole step.
#[inline(always)]
fn of_cone<L: Lanes>(rows: &[Row<L>], share: L) -> [[L; 6]; 2] {
    let [mut residual, mut change] = [[L::splat(0.0); 6]; 2];
    for (at, row) in rows.iter().enumerate().take(6) {
        (residual[at], change[at]) = (row.residual + share * row.change, row.change);
    }
    [residual, change]
}

#[inline(always)]
fn rows_of<'a, L>(all: &'a [Row<L>], cone: &Cone<L>) -> &'a [Row<L>] {
    &all[cone.first..][..cone.count]
}

/// Puts in `trial` the minimum of the quadratics at the present guess.
#[inline(always)]
fn newton_step<L: Lanes>(plan: &Plan, data: &mut Data<L>) {
    let Data { tree, couplings, rows, links, trial, rigid, arrays, qfrc, .. } = data;
    let zero = L::splat(0.0);
    out_of_line!({
        for dof in 0..plan.links.len() - 1 {
            tree.joints[dof + 1] = [arrays[Field::DofArmature][dof], qfrc[dof + 1]];
        }
        couplings.all.clear();
        for row in rows.single.iter() {
            let (force, is_free) = row.response(row.residual);
            add_term(
                (tree, rigid),
                couplings,
                row.place,
                &row.line,
                [row.weight.masked(is_free), force.masked(!is_free)],
            );
        }
        for cone in rows.cones.iter() {
            let own = rows_of(&rows.of_cones, cone);
            let hessian = Hessian::at(cone, own[0].weight, &of_cone(own, zero)[0]);
            let slip = hessian.slip_line(own);
            for (at, row) in own.iter().enumerate() {
                let (line, weight) = hessian.term(at, &row.line, &slip);
                add_term((tree, rigid), couplings, row.place, &line, [weight, zero]);
            }
        }
    });
    tree.inward(plan, (links, rigid), Links::MAX);
    if !couplings.all.is_empty() {
        out_of_line!(couplings.solve(plan, links, tree));
    }
    tree.outward(plan, links, trial);
}

struct Verdict<L> {
    /// By how much the errors in the forces exceed what is tolerated.
    excess: L,
    work: L,
}

impl<L: Lanes> Verdict<L> {
    #[inline(always)]
    fn compare(&mut self, row: &Row<L>, predicted: L, force: L) {
        let (error, rounding) = (predicted - force, row.weight * row.line.aref);
        let own = error * error - (force * force * TOLERANCE + rounding * rounding * ROUNDING);
        self.excess = self.excess + own / row.weight.at_least(L::splat(1e-30));
        self.work = self.work + predicted * row.change;
    }
}

/// Notes how the step changes each residual. It gives the lanes in which the step ends at the minimum,
/// and the work that the predicted forces do over the step.
#[inline(always)]
fn judge<L: Lanes>(data: &mut Data<L>) -> (L::Bits, L) {
    let (Rows { single, of_cones, cones, .. }, zero) = (&mut data.rows, L::splat(0.0));
    let mut verdict = Verdict { excess: zero, work: zero };
    for row in single.iter_mut() {
        let residual = row.line.residual(row.place, &data.trial);
        let (before, is_free) = row.response(row.residual);
        row.change = residual - row.residual;
        verdict.compare(
            row,
            L::select(is_free, -row.weight * residual, before),
            row.response(residual).0,
        );
    }
    for row in of_cones.iter_mut() {
        row.change = row.line.residual(row.place, &data.trial) - row.residual;
    }
    for cone in cones.iter() {
        let own = rows_of(of_cones, cone);
        let [before, after] = [of_cone(own, zero)[0], of_cone(own, L::splat(1.0))[0]];
        let predicted = Hessian::at(cone, own[0].weight, &before).times(&after);
        let force = Hessian::at(cone, own[0].weight, &after).times(&after);
        for (at, row) in own.iter().enumerate() {
            verdict.compare(row, -predicted[at], -force[at]);
        }
    }
    (!verdict.excess.above(zero), verdict.work)
}

/// The rows' part of the cost's first and second derivatives, at this share of the step.
#[inline(always)]
fn derivatives<L: Lanes>(rows: &Rows<L>, share: L) -> [L; 2] {
    let [mut slope, mut curvature] = [L::splat(0.0); 2];
    for row in rows.single.iter() {
        let (force, is_free) = row.response(row.residual + share * row.change);
        slope = slope - force * row.change;
        curvature = curvature + (row.weight * row.change * row.change).masked(is_free);
    }
    for cone in rows.cones.iter() {
        let own = rows_of(&rows.of_cones, cone);
        let [residual, change] = of_cone(own, share);
        let product = Hessian::at(cone, own[0].weight, &residual).times(&change);
        for at in 0..cone.count {
            (slope, curvature) =
                (slope + product[at] * residual[at], curvature + product[at] * change[at]);
        }
    }
    [slope, curvature]
}

/// The share of the step at which the cost is least, by Newton's method within a shrinking bracket.
/// It is the whole step in the lanes that are `done`.
#[inline(always)]
fn search<L: Lanes>(plan: &Plan, data: &Data<L>, work: L, mut done: L::Bits) -> L {
    let (zero, one) = (L::splat(0.0), L::splat(1.0));
    let mut inertia = zero;
    for (index, link) in plan.links.iter().enumerate().skip(1) {
        let change = data.trial.qacc[index] - data.motion.qacc[index];
        inertia = inertia + data.arrays[Field::DofArmature][index - 1] * change * change;
        if !link.is_bare {
            let change = data.trial.links[index].minus(&data.motion.links[index]);
            inertia = inertia + data.rigid[index].inertia_times(&change).dot(&change);
        }
    }
    let (mut low, mut high, mut share) = (zero, one, one);
    let flat = (derivatives(&data.rows, zero)[0] + work - inertia).magnitude() * FLAT_ENOUGH;
    for _ in 0..SEARCH_ITERATIONS {
        let [slope, curvature] = derivatives(&data.rows, share);
        let slope = slope + work + (share - 1.0) * inertia;
        let is_past = slope.above(zero);
        (low, high) = (L::select(is_past, low, share), L::select(is_past, share, high));
        done = done | !slope.magnitude().above(flat) | low.not_below(high);
        if !(!done).any() {
            break;
        }
        let next = share - slope / (curvature + inertia);
        let next = L::select(next.above(low) & next.below(high), next, (low + high) * 0.5);
        share = L::select(done, share, next);
    }
    share
}

/// Moves the present guess by this share of the step, in the lanes that are not done.
#[inline(always)]
fn advance<L: Lanes>(plan: &Plan, data: &mut Data<L>, share: L, done: L::Bits) {
    let is_whole = share.not_below(L::splat(1.0));
    if !(done | !is_whole).any() {
        std::mem::swap(&mut data.motion, &mut data.trial);
    } else {
        let trial = &data.trial.qacc;
        data.motion.spread(
            plan,
            &data.links,
            #[inline(always)]
            |link, own, _| {
                L::select(
                    done,
                    own,
                    L::select(is_whole, trial[link], own + share * (trial[link] - own)),
                )
            },
        );
    }
    measure(data);
}

#[inline(always)]
fn measure<L: Lanes>(data: &mut Data<L>) {
    for rows in [&mut data.rows.single, &mut data.rows.of_cones] {
        for row in rows.iter_mut() {
            (row.residual, row.change) =
                (row.line.residual(row.place, &data.motion), L::splat(0.0));
        }
    }
}

#[inline(always)]
pub(super) fn solve<L: Lanes>(plan: &Plan, data: &mut Data<L>) {
    let has_rows = !data.rows.single.is_empty() || !data.rows.cones.is_empty();
    if has_rows {
        let keeps = if data.is_first_pass { L::Bits::splat(0) } else { data.live };
        out_of_line!({
            data.motion.spread(
                plan,
                &data.links,
                #[inline(always)]
                |_, own, _| own.masked(keeps),
            );
            measure(data);
        });
    }
    let mut done = L::Bits::splat(0);
    for iteration in 0..MOST_ITERATIONS {
        newton_step(plan, data);
        if !has_rows {
            return std::mem::swap(&mut data.motion, &mut data.trial);
        }
        let (is_right, work) = out_of_line!(judge(data));
        let mut share = L::splat(1.0);
        if iteration >= WHOLE_STEPS && (!is_right & !done).any() {
            share = out_of_line!(search(plan, data, work, done | is_right));
        }
        out_of_line!(advance(plan, data, share, done));
        done = done | is_right;
        if !(!done).any() {
            return;
        }
    }
}

/// Fills in each row's force, for the outputs.
#[inline(always)]
pub(super) fn find_forces<L: Lanes>(rows: &mut Rows<L>) {
    for row in rows.single.iter_mut() {
        row.force = row.response(row.residual).0;
    }
    for cone in rows.cones.iter() {
        let own = &mut rows.of_cones[cone.first..][..cone.count];
        let [residual, _] = of_cone(own, L::splat(0.0));
        let opposite = Hessian::at(cone, own[0].weight, &residual).times(&residual);
        for (row, opposite) in own.iter_mut().zip(opposite) {
            row.force = -opposite;
        }
    }
}
