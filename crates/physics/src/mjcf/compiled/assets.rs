//! Meshes and height fields. A mesh's file is needed only if the mesh weighs or can be touched.

use super::Reader;
use super::frames::Placement;
use super::masses::principal;
use crate::geometry::{IDENTITY, Rotation, Vec3, compose, dot, rotate, scaled, sub, unrotate};
use crate::mesh::{Digest, Elevations, HeightField, Hull, MOST_POINTS, Weighing};
use crate::mjcf::element::Element;
use crate::mjcf::includes::{Absence, Joined, Open, beside};
use crate::mjcf::limits::compiled::MOST_GEOMS;
use crate::mjcf::tree::check_room;
use crate::quaternion::{self, UNTURNED, exactly_unit};
use crate::refusal::{Refusal, Result};
use std::array::from_fn;
use std::sync::Arc;

/// MuJoCo moves a mesh to its centre of mass and its principal axes, and its geoms the other way.
#[derive(Clone)]
pub(super) struct Solid {
    pub frame: Placement,
    pub volume: f64,
    /// They are for each kilogram.
    pub moments: Vec3,
    pub hull: Arc<Hull>,
}

pub(super) struct Mesh<'a> {
    name: &'a str,
    pub element: Element<'a>,
    pub solid: Result<Solid>,
    path: Option<String>,
    pub is_needed: bool,
}

pub(super) struct Assets<'a> {
    joined: &'a Joined,
    pub meshes: Vec<Mesh<'a>>,
    height_fields: Vec<(&'a str, Option<String>)>,
}

impl<'a> Assets<'a> {
    pub fn of(joined: &'a Joined) -> Self {
        Self { joined, meshes: Vec::new(), height_fields: Vec::new() }
    }

    pub fn opened(self) -> Vec<(String, bool)> {
        let meshes = self.meshes.into_iter().filter_map(|it| Some((it.path?, it.is_needed)));
        meshes.chain(self.height_fields.into_iter().filter_map(|it| Some((it.1?, true)))).collect()
    }

    /// The index of the mesh or the height field that this attribute of a geom names.
    pub fn find(&self, geom: &Element, key: &str) -> Result<usize> {
        let name = geom.text(key).ok_or_else(|| geom.refusal(&format!("needs {key}")))?;
        let found = match key {
            "mesh" => self.meshes.iter().position(|it| it.name == name),
            _ => self.height_fields.iter().position(|it| it.0 == name),
        };
        found.ok_or_else(|| geom.bad(key, &format!("but no <{key}> has that name")))
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

fn name_of<'a>(asset: &Element<'a>) -> &'a str {
    let file = file_name(asset.text("file").unwrap_or_default());
    asset.name().unwrap_or(file.rsplit_once('.').map_or(file, |it| it.0))
}

fn solid(element: &Element, digest: &Digest) -> Result<Solid> {
    let weighing = match element.choice("inertia", &["legacy", "exact", "convex"])? {
        "legacy" => Weighing::Legacy,
        "exact" => Weighing::Exact,
        _ => Weighing::Convex,
    };
    let (scale, origin) = (element.all("scale", [1.0; 3])?, element.all("refpos", [0.0; 3])?);
    let turn = quaternion::axes(exactly_unit(element.all("refquat", UNTURNED)?), 1.0);
    let linear: Rotation = from_fn(|column| from_fn(|row| scale[row] * turn[row][column]));
    let placed = |point| rotate(&linear, sub(point, origin));
    let (own, stretch) = (digest.moments[weighing as usize], scale[0] * scale[1] * scale[2]);
    let transposed = from_fn(|column| from_fn(|row| linear[row][column]));
    let spread = compose(&linear, &compose(&own.spread, &transposed));
    let trace = spread[0][0] + spread[1][1] + spread[2][2];
    let tensor =
        from_fn(|axis| scaled(sub(scaled(IDENTITY[axis], trace), spread[axis]), 1.0 / own.volume));
    let ((quat, moments), volume) = (principal(tensor), own.volume * stretch.abs());
    let frame = Placement { pos: placed(own.centre), quat };
    let axes = frame.pose().rotation;
    let vertices: Vec<_> =
        digest.vertices.iter().map(|&it| unrotate(&axes, sub(placed(it), frame.pos))).collect();
    let is_sound =
        volume > 1e-15 && moments[2] > 0.0 && vertices.iter().all(|&it| dot(it, it) < 1e18);
    if !is_sound {
        return Err(element.refusal("has no volume, or its faces point inwards"));
    }
    let mut polygons = digest.polygons.clone();
    polygons.iter_mut().filter(|_| stretch < 0.0).for_each(|it| it.reverse());
    Ok(Solid { frame, volume, moments, hull: Arc::new(Hull::new(vertices, polygons)) })
}

impl Reader<'_> {
    /// Gives the path and the text of an asset's file. As MuJoCo does, it looks from the model's own
    /// file, and then from the included file that names the asset.
    fn open_asset(&self, asset: &Element, open: Open) -> Result<(String, String)> {
        let mut name = asset.text("file").unwrap_or_default();
        if self.compiler.switch("strippath")? {
            name = file_name(name);
        }
        let folder = self.compiler.text("meshdir").or(self.compiler.text("assetdir"));
        let within = beside(
            &folder.filter(|it| !it.is_empty()).map_or(String::new(), |it| format!("{it}/")),
            name,
        );
        let joined = self.assets.joined;
        let own = joined.placed(Refusal { line: Some(asset.source().line), why: String::new() }).0;
        let (first, second) = (beside(&joined.files[0], &within), beside(&own, name));
        let found = open(&first).or_else(|absence| match absence {
            Absence::Missing if own != joined.files[0] => open(&second),
            other => Err(other),
        });
        found.map_err(|absence| match absence {
            Absence::Missing => asset.bad(
                "file",
                &format!("but the project has no {within}. The physics needs it, so put it there, or drop the whole folder on the page"),
            ),
            Absence::Unreadable(why) => asset.bad("file", &format!("which cannot be used. {}", why.trim_end_matches('.'))),
        })
    }

    fn digest(&self, mesh: &Element, path: &mut Option<String>, open: Open) -> Result<Digest> {
        if mesh.text("file").is_some() {
            let (found, text) = self.open_asset(mesh, open)?;
            *path = Some(found);
            return Digest::read(&text).ok_or_else(|| mesh.bad("file", "which is no mesh"));
        }
        let faces: Vec<usize> = mesh.list("face")?.iter().map(|&it| it as usize).collect();
        Digest::of(mesh.list("vertex")?.as_chunks().0.to_vec(), faces.as_chunks().0)
            .map_err(|why| mesh.refusal(&why))
    }

    fn elevations(&self, field: &Element, open: Open) -> Result<(Elevations, Option<String>)> {
        if field.text("file").is_some() {
            let (path, text) = self.open_asset(field, open)?;
            let read = Elevations::read(&text)
                .ok_or_else(|| field.bad("file", "which is no height field"))?;
            return Ok((read, Some(path)));
        }
        let (rows, columns) = (field.amount("nrow", 0.0)?, field.amount("ncol", 0.0)?);
        let mut heights: Vec<f32> = field.list("elevation")?.iter().map(|&it| it as f32).collect();
        if rows * columns > MOST_POINTS as f64 {
            return Err(
                field.refusal(&format!("has over {MOST_POINTS} points, which is the limit"))
            );
        }
        if heights.is_empty() {
            heights.resize((rows * columns) as usize, 0.0);
        }
        if heights.len() as f64 != rows * columns {
            return Err(field.refusal("needs nrow times ncol numbers in its elevation"));
        }
        Ok((
            Elevations::from_top(columns as usize, &heights).map_err(|why| field.refusal(&why))?,
            None,
        ))
    }

    pub(super) fn read_assets(&mut self, open: Open) -> Result<()> {
        for asset in self.listed("asset") {
            if asset.tag() == "mesh" {
                check_room(&asset, self.assets.meshes.len(), MOST_GEOMS, "meshes")?;
                let (element, mut path) = (self.defaults.apply(&asset, None)?, None);
                let solid =
                    self.digest(&element, &mut path, open).and_then(|it| solid(&element, &it));
                self.model.meshes.push(solid.as_ref().ok().map(|it| it.hull.clone()));
                self.assets.meshes.push(Mesh {
                    name: name_of(&asset),
                    element,
                    solid,
                    path,
                    is_needed: false,
                });
            } else if asset.tag() == "hfield" {
                check_room(&asset, self.assets.height_fields.len(), 16, "height fields")?;
                let (size, (elevations, path)) =
                    (asset.all("size", [0.0; 4])?, self.elevations(&asset, open)?);
                if size.iter().any(|it| *it <= 0.0) {
                    return Err(asset.bad("size", "but its four sizes must be above zero"));
                }
                self.model.height_fields.push(HeightField::new(size, elevations));
                self.assets.height_fields.push((name_of(&asset), path));
            }
        }
        Ok(())
    }

    /// Notes that the physics depends on this mesh, and refuses the model if it lacks the mesh.
    pub(super) fn require_mesh(&mut self, index: usize) {
        let mesh = &mut self.assets.meshes[index];
        mesh.is_needed = true;
        self.refusals.extend(mesh.solid.clone().err());
    }
}
