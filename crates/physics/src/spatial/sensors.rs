//! What Gymnasium reads from MuJoCo after a step. Its arrays that start with `c` are in the world's
//! axes, about the whole robot's centre of mass.

use super::data::Data;
use super::model::Model;
use crate::algebra::Spatial;
use crate::geometry::{Vec3, add, add_scaled, cross, scaled, sub};
use crate::rigid::splat;
use crate::simulation::{BodyOutputs, Part};
use evotab_math::Wide;

/// Adding zero turns −0 into +0. The sign of a zero is all that a lane's neighbours can change.
#[inline(always)]
pub(super) fn store<L: Part>(own: &[L], all: &mut [Wide], index: usize) {
    for (&own, all) in own.iter().zip(all) {
        (own + 0.0).store(all, index);
    }
}

#[inline(always)]
fn centre_of_mass<L: Part>(model: &Model, data: &Data<L>) -> Vec3<L> {
    let (mut total, mut moment) = (L::splat(0.0), [L::splat(0.0); 3]);
    for (link, state) in model.links.iter().zip(&data.links) {
        if let Some(own) = &link.mass {
            let mass = data.multipliers[own.multiplier] * own.mass;
            moment = add_scaled(moment, mass, state.frame.transform(splat(own.centre)));
            total = total + mass;
        }
    }
    scaled(moment, L::splat(1.0) / total)
}

/// Fills the part of `all` that has this index.
#[inline(always)]
pub(super) fn sense<L: Part>(model: &Model, data: &Data<L>, all: &mut BodyOutputs, index: usize) {
    let centre = centre_of_mass(model, data);
    let [seen, new] = [&data.state.root, &data.start.root];
    let lag = [seen[0] - new[0], seen[1] - new[1], seen[2] - new[2]];
    store(&add(centre, lag), &mut all.xpos[model.bodies.len()], index);
    for (at, body) in model.bodies.iter().enumerate() {
        let link = &data.links[body.link];
        store(&add(link.frame.transform(splat(body.pos)), lag), &mut all.xpos[at], index);
        let mut mass = body.mass.placed(&link.frame, &data.multipliers);
        mass.centre = sub(mass.centre, centre);
        let (inertia, [x, y, z]) = mass.about_origin();
        store(&inertia.0, &mut all.cinert[at], index);
        store(&[x, y, z, mass.mass], &mut all.cinert[at][6..], index);
        store(&Spatial::new(link.vel.angular(), link.vel.at(centre)).0, &mut all.cvel[at], index);
        store(&Spatial::<L>::zero().0, &mut all.cfrc_ext[at], index);
    }
    store(&data.qfrc_actuator[1..], &mut all.qfrc_actuator, index);

    for &(link, sphere) in &*data.floor.touching {
        let contact = &data.floor.all[sphere];
        let force =
            Spatial::force_at(sub(contact.pos, centre), contact.force(&data.link_acc[link]));
        add_force(&mut all.cfrc_ext[model.spheres[sphere].body], force, index);
    }
    for row in data.pairs.rows() {
        let whole = row.wrench.times(row.efc_force);
        let force =
            Spatial::new(sub(whole.angular(), cross(centre, whole.linear())), whole.linear())
                .masked(data.pairs.activities[row.slot].in_margin);
        let [first, second] = model.pairs[row.slot / 2].capsules;
        let opposite = Spatial::zero().minus(&force);
        add_force(&mut all.cfrc_ext[model.capsules[first].body], opposite, index);
        add_force(&mut all.cfrc_ext[model.capsules[second].body], force, index);
    }
}

#[inline(always)]
fn add_force<L: Part>(all: &mut [Wide; 6], force: Spatial<L>, index: usize) {
    for (all, own) in all.iter_mut().zip(force.0) {
        (L::load(all, index) + own).store(all, index);
    }
}
