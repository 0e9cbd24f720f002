//! The forces of the active contacts between two links.
//!
//! Such a row does not fit the inward pass, but it needs no whole mass matrix either. Let H be the
//! matrix that the pass has factored, and a the acceleration without these rows. Their forces f solve
//!
//! ```text
//! (J H⁻¹ Jᵀ + 1 / D) f = aref − J a
//! ```
//!
//! Each row goes once up its two chains of hinges, through the pass's factors. After that, an entry
//! of J H⁻¹ Jᵀ is a weighted dot product of two rows. In a lane where a row is not active, it is a
//! row of the identity with nothing on its right, so it adds exact zeros to the others.

use super::articulated::{HingeFactor, RootFactor};
use super::data::{Data, PerLink, each_link};
use super::kinematics::LinkState;
use super::model::Model;
use super::pairs::PairRow;
use crate::algebra::Spatial;
use evotab_math::lanes::{Bits, Lanes};

/// Takes a row through the inward pass, as if its wrench were the only force.
#[inline(always)]
fn send_inward<L: Lanes>(
    model: &Model,
    row: &mut PairRow<L>,
    active: L::Bits,
    (links, factors, root): (&PerLink<LinkState<L>>, &PerLink<HingeFactor<L>>, &RootFactor<L>),
) {
    for link in each_link(row.chains) {
        row.at_hinges[link] = L::splat(0.0);
    }
    let (wrench, mut at_root) = (row.wrench.masked(active), Spatial::zero());
    for (mut link, mut force) in
        [(row.links[0], Spatial::zero().minus(&wrench)), (row.links[1], wrench)]
    {
        while link > 0 {
            let torque = links[link].axis.dot(&force);
            row.at_hinges[link] = row.at_hinges[link] + torque;
            force = force.minus(&factors[link].column.times(torque));
            link = model.links[link].parent;
        }
        at_root = at_root.plus(&force);
    }
    row.at_root = root.reduced(at_root);
}

/// Finds each row's `efc_force`, and adds it to the forces that the outward pass starts from.
#[inline(always)]
pub(super) fn add<L: Lanes>(model: &Model, data: &mut Data<L>) {
    let Data { pairs, links, factors, root_factor, qacc, .. } = data;
    let (rows, activities, active, matrix) = pairs.parts();
    active.clear();
    for (index, row) in rows.iter_mut().enumerate() {
        row.efc_force = L::splat(0.0);
        if activities[row.slot].active[0].any() {
            active.push(index);
        }
    }
    let count = active.len();
    if matrix.len() < count * count {
        matrix.resize(count * count, L::splat(0.0));
    }

    for (column, &index) in active.iter().enumerate() {
        let lanes = activities[rows[index].slot].active[0];
        send_inward(model, &mut rows[index], lanes, (links, factors, root_factor));
        let row = &rows[index];
        let at_root = root_factor.over_pivots(row.at_root);
        for (above, &other) in active[..=column].iter().enumerate() {
            let (other, mut sum) = (&rows[other], at_root.dot(&rows[other].at_root));
            for link in each_link(row.chains & other.chains) {
                sum = sum + row.at_hinges[link] * factors[link].inverse * other.at_hinges[link];
            }
            matrix[above * count + column] = sum;
        }
        let (one, diagonal) = (L::splat(1.0), &mut matrix[column * count + column]);
        *diagonal = *diagonal + one / L::select(lanes, row.efc_d, one);
        let mut unforced = at_root.dot(&qacc.root);
        for link in each_link(row.chains) {
            unforced = unforced + row.at_hinges[link] * qacc.hinges[link];
        }
        rows[index].efc_force = (row.efc_aref - unforced).masked(lanes);
    }

    for pivot in 0..count {
        let inverse = L::splat(1.0) / matrix[pivot * count + pivot];
        matrix[pivot * count + pivot] = inverse;
        for below in pivot + 1..count {
            let share = matrix[pivot * count + below] * inverse;
            let force = rows[active[below]].efc_force - share * rows[active[pivot]].efc_force;
            rows[active[below]].efc_force = force;
            for column in below..count {
                let at = below * count + column;
                matrix[at] = matrix[at] - share * matrix[pivot * count + column];
            }
        }
    }

    for pivot in (0..count).rev() {
        let mut force = rows[active[pivot]].efc_force;
        for column in pivot + 1..count {
            force = force - matrix[pivot * count + column] * rows[active[column]].efc_force;
        }
        let row = &mut rows[active[pivot]];
        row.efc_force = force * matrix[pivot * count + pivot];
        qacc.root = qacc.root.plus(&row.at_root.times(row.efc_force));
        for link in each_link(row.chains) {
            let added = row.at_hinges[link] * factors[link].inverse * row.efc_force;
            qacc.hinges[link] = qacc.hinges[link] + added;
        }
    }
}
