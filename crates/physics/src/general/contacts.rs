//! The rows of contacts: the edges of a friction pyramid, or the axes of an elliptic cone.

use super::collision::Contact;
use super::data::{Arrays, Data};
use super::plan::{Friction, Plan};
use super::rows::{Between, Cone, Line, Row};
use crate::fields::Field;
use evotab_math::lanes::{Bits, Lanes};

/// The coefficients along the two tangents, about the normal, and about the two tangents.
#[inline(always)]
fn coefficients<L: Lanes>(arrays: &Arrays<L>, friction: Friction) -> [L; 5] {
    let mut all = match friction {
        Friction::OfPair(pair) => arrays.row(Field::PairFriction, pair),
        Friction::OfGeoms([first, second]) => {
            let ([a, b, c], [d, e, f]) =
                (arrays.row(Field::GeomFriction, first), arrays.row(Field::GeomFriction, second));
            [a.at_least(d), a.at_least(d), b.at_least(e), c.at_least(f), c.at_least(f)]
        }
    };
    for own in &mut all {
        *own = own.at_least(L::splat(1e-5));
    }
    all
}

#[inline(always)]
pub(super) fn add_rows<L: Lanes>(plan: &Plan, data: &mut Data<L>) {
    let Data { collisions, rows, links, arrays, .. } = data;
    let (zero, one) = (L::splat(0.0), L::splat(1.0));
    for contact in collisions.contacts.iter_mut() {
        let (Contact { dist, pos, frame, .. }, pair) = (*contact, &plan.pairs[contact.pair]);
        let (softness, is_cone) = (&pair.softness, plan.is_elliptic && pair.condim > 1);
        let (own, lanes) = (
            if is_cone { &mut rows.of_cones } else { &mut rows.single },
            contact.lanes & dist.below(L::splat(softness.margin)),
        );
        contact.rows = [own.len(); 2];
        if !lanes.any() {
            continue;
        }
        let between = Between::new(
            [plan.geoms[pair.geoms[0]].link, plan.geoms[pair.geoms[1]].link],
            [pos; 2],
            links,
        );
        let friction = coefficients(arrays, pair.friction);
        let (square, per_impratio) = (friction[0] * friction[0], 1.0 / plan.opt.impratio as f32);
        let softening = match pair.condim {
            1 => one,
            _ if is_cone => square * per_impratio,
            _ => (square + square) * (square + 1.0) * per_impratio,
        };
        let ((weight, spring), mut normal) = (
            softness.row(dist - softness.margin, softening),
            between.pushing(frame[0], softness.b),
        );
        normal.aref = normal.aref + spring;
        // A cone's rows are scaled so that the cone is round, and all have one weight.
        let nothing = Line::at_joints([zero; 2], zero);
        if is_cone {
            let mu = softening.sqrt();
            rows.cones.push(Cone { first: own.len(), count: pair.condim, mu });
            own.push(Row::pushing(between.place, nothing.plus(mu, &normal), weight, lanes));
        } else if pair.condim == 1 {
            own.push(Row::pushing(between.place, normal, weight, lanes));
        }
        for at in 1..pair.condim {
            let line = if at < 3 {
                between.pushing(frame[at], softness.b)
            } else {
                between.turning(frame[at - 3], softness.b)
            };
            if is_cone {
                own.push(Row::pushing(
                    between.place,
                    nothing.plus(friction[at - 1], &line),
                    weight,
                    lanes,
                ));
            } else {
                own.push(Row::pushing(
                    between.place,
                    normal.plus(friction[at - 1], &line),
                    weight,
                    lanes,
                ));
                own.push(Row::pushing(
                    between.place,
                    normal.plus(-friction[at - 1], &line),
                    weight,
                    lanes,
                ));
            }
        }
        contact.rows[1] = own.len();
    }
}
