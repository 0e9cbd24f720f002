//! The sentences for a model whose contacts may not be the ones that MuJoCo chooses.

use super::Reader;
use crate::mj_model::GeomPair;
use crate::mj_model::GeomType::{self, Box, Capsule, Cylinder, HeightField, Plane, Sphere};

const CONVEX: &str = "Where a mesh, a cylinder or an ellipsoid meets another solid, MuJoCo finds the \
    contacts only approximately. A few steps with such contacts differ from MuJoCo's, most of all \
    where the solids overlap deeply.";
const LEGACY: &str = "The model turns off the flag nativeccd. Contacts of meshes, cylinders and \
    ellipsoids are found here as if it were on, so the policy may score differently in MuJoCo.";
const TERRAIN: &str = "Where a geom lies across several triangles of a height field, MuJoCo may keep \
    other contacts at their seams, so some steps differ slightly from MuJoCo's.";

/// Whether MuJoCo has no formula for these two shapes, and searches for their contacts.
fn is_searched(kinds: &[GeomType; 2]) -> bool {
    !matches!(
        kinds,
        [Plane | HeightField, _]
            | [Sphere | Capsule | Box, Sphere | Capsule | Box]
            | [Sphere, Cylinder]
    )
}

impl Reader<'_> {
    pub(super) fn note_colliders(&mut self, pairs: &[GeomPair]) {
        let kinds = || pairs.iter().map(|it| it.geoms.map(|geom| self.model.geom_type(geom)));
        let (has_convex, has_terrain) =
            (kinds().any(|it| is_searched(&it)), kinds().any(|it| it[0] == HeightField));
        let flags = self.listed("option");
        let is_legacy = flags.iter().rev().find_map(|it| it.text("nativeccd")) == Some("disable");
        let sentences = [
            (has_convex, CONVEX),
            (has_terrain, TERRAIN),
            (is_legacy && (has_convex || has_terrain), LEGACY),
        ];
        self.model.departures.extend(sentences.iter().filter(|it| it.0).map(|it| it.1.to_owned()));
    }
}
