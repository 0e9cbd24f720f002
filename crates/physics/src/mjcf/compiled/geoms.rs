//! Geoms and sites.

use super::Reader;
use super::frames::Placement;
use super::masses::{Mass, equivalent_box, of_primitive};
use crate::fields::{Field, Per};
use crate::geometry::Vec3;
use crate::mj_model::GeomType;
use crate::mjcf::contacts::geom_params;
use crate::mjcf::element::Element;
use crate::mjcf::limits::compiled::{MOST_GEOMS, MOST_PAIRS};
use crate::refusal::Result;
use evotab_math::stats::larger;

const GREY: [f64; 4] = [0.5, 0.5, 0.5, 1.0];

fn kind_of(element: &Element) -> Result<GeomType> {
    Ok(GeomType::ALL[element.index("type", GeomType::WORDS, GeomType::Sphere as usize)?])
}

fn is_round(kind: GeomType) -> bool {
    matches!(kind, GeomType::Capsule | GeomType::Cylinder)
}

/// The size of the primitive that MuJoCo fits to a mesh with this equivalent box.
fn fitted(kind: GeomType, [a, b, c]: Vec3) -> Vec3 {
    match kind {
        GeomType::Sphere => [(a + b + c) / 3.0, 0.0, 0.0],
        GeomType::Capsule => [(a + b) / 2.0, larger(c - (a + b) / 4.0, 0.0), 0.0],
        GeomType::Cylinder => [(a + b) / 2.0, c, 0.0],
        _ => [a, b, c],
    }
}

impl<'a> Reader<'a> {
    /// Gives its mass, if it has one that counts.
    pub(super) fn add_geom(
        &mut self,
        element: Element<'a>,
        (body, frame): (usize, &Placement),
        is_weighed: bool,
    ) -> Result<Option<Mass>> {
        self.add_named(Per::Geom, &element, MOST_GEOMS)?;
        let (kind, group) = (kind_of(&element)?, element.number("group", 0.0)?);
        let (local, mut size) =
            Placement::with_size(&element, &self.options, [0.0; 3], is_round(kind))?;
        let density = element.amount("density", 1000.0)?;
        let weighs = is_weighed
            && self.options.weighed_groups.contains(&group)
            && element.amount("mass", density)? > 0.0;
        let (mut place, mut data, mut of_mesh) = (frame.compose(&local), -1.0, None);
        let mut of_field = None;
        if kind == GeomType::HeightField {
            let index = self.assets.find(&element, "hfield")?;
            let [x, y, top, base] = self.model.height_fields[index].size;
            (data, size) = (index as f64, [x, y, 0.25 * top + 0.5 * base]);
            of_field = Some([x, y, larger(top, base)]);
        } else if kind == GeomType::Mesh || element.text("mesh").is_some() {
            let index = self.assets.find(&element, "mesh")?;
            let solid = self.assets.meshes[index].solid.clone().ok();
            // Scenery moves nothing, so it may lack its file even if it weighs.
            if kind != GeomType::Mesh || weighs && (solid.is_some() || self.model.moves(body)) {
                self.require_mesh(index);
            }
            size = [0.01; 3];
            if let Some(solid) = solid {
                place = place.compose(&solid.frame);
                let scale = element.amount("fitscale", 1.0)?;
                size = fitted(kind, equivalent_box(solid.moments)).map(|it| it * scale);
                if kind == GeomType::Mesh {
                    let furthest = |axis: usize| {
                        solid.hull.vertices.iter().map(|it| it[axis].abs()).fold(0.0, larger)
                    };
                    (size, of_mesh) =
                        ([0, 1, 2].map(furthest), Some((solid.volume, solid.moments)));
                }
            }
            data = if kind == GeomType::Mesh { index as f64 } else { -1.0 };
        }
        let used = [0, 0, 1, 2, 3, 2, 3, 0][kind as usize];
        if size[..used].iter().any(|it| *it <= 0.0) {
            return Err(element.bad("size", "but its sizes must be above zero"));
        }
        if kind <= GeomType::HeightField && self.model.moves(body) {
            return Err(element.bad("type", "which only a body without joints may have"));
        }
        let (params, priority) = geom_params(&element)?;
        for (field, row) in [
            (Field::GeomType, &[f64::from(kind as u8)][..]),
            (Field::GeomBodyid, &[body as f64]),
            (Field::GeomDataid, &[data]),
            (Field::GeomRbound, &[kind.reach(of_field.unwrap_or(size))]),
            (Field::GeomSize, &size),
            (Field::GeomPos, &place.pos),
            (Field::GeomQuat, &place.quat),
            (Field::GeomContype, &[element.amount("contype", 1.0)?]),
            (Field::GeomConaffinity, &[element.amount("conaffinity", 1.0)?]),
            (Field::GeomCondim, &[params.condim.into()]),
            (Field::GeomPriority, &[priority]),
            (Field::GeomFriction, &params.friction),
            (Field::GeomSolref, &params.solver.solref),
            (Field::GeomSolimp, &params.solver.solimp),
            (Field::GeomMargin, &[params.solver.margin]),
            (Field::GeomGap, &[element.amount("gap", 0.0)?]),
            (Field::GeomGroup, &[group]),
            (Field::GeomRgba, &element.numbers("rgba", GREY)?),
        ] {
            self.model.push(field, row);
        }
        let (volume, moments) = of_mesh.unwrap_or(of_primitive(kind, size));
        // A missing mesh is refused by name, and should not also be blamed for moving no mass.
        let (volume, moments) = if kind == GeomType::Mesh && volume == 0.0 && self.model.moves(body)
        {
            (1e-3, [1e-3; 3])
        } else {
            (volume, moments)
        };
        let mass = element.amount("mass", density * volume)?;
        self.geoms.push(element);
        let counts = weighs && mass > 1e-14 && volume > 0.0;
        Ok(counts.then(|| Mass { mass, frame: place, moments: moments.map(|it| it * mass) }))
    }

    pub(super) fn add_site(
        &mut self,
        element: &Element,
        (body, frame): (usize, &Placement),
    ) -> Result<()> {
        self.add_other(Per::Site, element)?;
        let kind = kind_of(element)?;
        if !(GeomType::Sphere..=GeomType::Box).contains(&kind) {
            return Err(element.bad("type", "which is not supported for a site"));
        }
        let (local, size) =
            Placement::with_size(element, &self.options, [0.005; 3], is_round(kind))?;
        let place = frame.compose(&local);
        self.model.push(Field::SiteType, &[f64::from(kind as u8)]);
        self.model.push(Field::SiteBodyid, &[body as f64]);
        self.model.push(Field::SiteSize, &size);
        self.model.push(Field::SitePos, &place.pos);
        self.model.push(Field::SiteQuat, &place.quat);
        self.model.push(Field::SiteRgba, &element.numbers("rgba", GREY)?);
        Ok(())
    }

    /// Requires the meshes that can be touched, and notes the pairs whose contacts may not be MuJoCo's.
    pub(super) fn check_collisions(&mut self) -> Result<()> {
        let pairs = self.model.geom_pairs();
        if pairs.len() > MOST_PAIRS {
            return Err(self.root.refusal(&format!(
                "has {} pairs of geoms that can touch, and the limit is {MOST_PAIRS}. Keep some apart with contype and conaffinity",
                pairs.len()
            )));
        }
        self.note_colliders(&pairs);
        let mut touching: Vec<usize> = pairs.iter().flat_map(|it| it.geoms).collect();
        touching.sort_unstable();
        touching.dedup();
        touching.retain(|&geom| self.model.geom_type(geom) == GeomType::Mesh);
        for geom in touching {
            let index = self.model.id(Field::GeomDataid, geom);
            self.require_mesh(index);
            let (mesh, corners) = (
                &self.assets.meshes[index].element,
                self.model.hull_of(geom).map_or(0, |it| it.vertices.len()),
            );
            if (0.0..corners as f64).contains(&mesh.number("maxhullvert", -1.0)?) {
                self.refusals.push(
                    mesh.bad(
                        "maxhullvert",
                        "but a hull is never cut short. Take the attribute out",
                    ),
                );
            }
        }
        Ok(())
    }
}
