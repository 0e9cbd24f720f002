//! The softness of the contacts of each pair of geoms, and of each equality.

use super::Planner;
use crate::constraint::Softness;
use crate::fields::Field;
use crate::mj_model::{EqualityType, GeomPair};
use crate::mjcf::mixed;
use crate::model::ContactParams;

#[derive(Clone, Copy)]
pub(in crate::general) enum Friction {
    /// The larger of these two geoms' coefficients.
    OfGeoms([usize; 2]),
    OfPair(usize),
}

pub(in crate::general) struct Pair {
    pub geoms: [usize; 2],
    pub condim: usize,
    pub friction: Friction,
    pub softness: Softness,
    /// Contacts are listed up to this distance, which is the margin and the gap together.
    pub range: f32,
}

impl Planner<'_> {
    fn invweight(&self, bodies: [usize; 2], turns: bool) -> f64 {
        bodies
            .iter()
            .map(|body| self.model[Field::BodyInvweight0][2 * body + usize::from(turns)])
            .sum()
    }

    pub(super) fn pair(&self, GeomPair { geoms, explicit }: GeomPair) -> Pair {
        let model = self.model;
        let of_geom = |geom: usize| {
            let solver = self.params(
                [Field::GeomSolref, Field::GeomSolimp],
                geom,
                model[Field::GeomMargin][geom],
            );
            let condim = model.id(Field::GeomCondim, geom) as u8;
            (ContactParams { condim, friction: [0.0; 3], solver }, model[Field::GeomPriority][geom])
        };
        let (condim, solver, gap, friction) = if let Some(pair) = explicit {
            let solver = self.params(
                [Field::PairSolref, Field::PairSolimp],
                pair,
                model[Field::PairMargin][pair],
            );
            (
                model.id(Field::PairDim, pair),
                solver,
                model[Field::PairGap][pair],
                Friction::OfPair(pair),
            )
        } else {
            let [first, second] = geoms.map(of_geom);
            let counted =
                [geoms[usize::from(first.1 < second.1)], geoms[usize::from(first.1 <= second.1)]];
            let (own, gap) =
                (mixed(first, second), geoms.iter().map(|&it| model[Field::GeomGap][it]).sum());
            (own.condim.into(), own.solver, gap, Friction::OfGeoms(counted))
        };
        let invweight = self.invweight(geoms.map(|it| model.id(Field::GeomBodyid, it)), false);
        let softness = Softness::new(&solver, invweight, &self.opt);
        Pair {
            geoms,
            condim: condim.clamp(1, 6),
            friction,
            softness,
            range: (solver.margin + gap) as f32,
        }
    }

    pub(super) fn equality(&self, index: usize) -> [Softness; 2] {
        let model = self.model;
        let objects = [Field::EqObj1id, Field::EqObj2id].map(|it| model[it][index]);
        let of_joint =
            |joint: &f64| model[Field::DofInvweight0][model.id(Field::JntDofadr, *joint as usize)];
        let invweight = |turns| match EqualityType::ALL[model.id(Field::EqType, index)] {
            EqualityType::Joint => objects.iter().filter(|it| **it >= 0.0).map(of_joint).sum(),
            EqualityType::Tendon => objects
                .iter()
                .filter(|it| **it >= 0.0)
                .map(|&it| model.tendons[it as usize].invweight)
                .sum(),
            _ => self.invweight(objects.map(|it| it as usize), turns),
        };
        let params = self.params([Field::EqSolref, Field::EqSolimp], index, 0.0);
        [false, true].map(|turns| Softness::new(&params, invweight(turns), &self.opt))
    }
}
