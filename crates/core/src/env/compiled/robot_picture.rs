//! A user's robot on the stage, in perspective, with its scenery and its targets.

use super::picture::Picture;
use crate::render::handles::Handles;
use crate::render::perspective::camera::Camera;
use crate::render::perspective::{figure, floor, solids};
use crate::render::scene::{Paint, Scene, Shape, Spot};
use crate::render::{Moment, Render};
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::random::{EpisodeRng, Key, Purpose};
use evotab_math::stats::{larger, smaller};
use evotab_math::{Mask, Wide};
use evotab_physics::fields::{Field, Per, Slot};
use evotab_physics::general::{Call, Plan, Simulation};
use evotab_physics::geometry::{Pose, Vec3, add_scaled, cross, norm, normalized, scaled, sub};
use evotab_physics::mesh::{HeightField, Hull};
use evotab_physics::mj_model::{GeomType, JointType, MjModel};
use evotab_physics::spatial::PlacedCapsule;
use std::sync::{Arc, Mutex, PoisonError};

/// The floor's tiles have one of these widths, in metres.
const TILES: [f64; 9] = [0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0];
/// The camera is this many times as far away as it sees above its target.
const DISTANCE: f32 = 5.4;
/// A height field is drawn with at most this many cells each way.
const CELLS: usize = 20;

/// A geom, or a site that marks a place.
struct Part {
    /// Its place among all geoms, followed by all sites.
    frame: usize,
    kind: GeomType,
    size: Vec3,
    hull: Option<Hull>,
    paint: Paint,
    /// Whether it is in one place in all episodes.
    is_scenery: bool,
}

/// What the camera takes in, in metres.
#[derive(Default)]
struct View {
    target: Vec3,
    reach: f64,
    tile: f64,
    /// The height of the floor, or else of what stands for it.
    floor: f64,
}

pub(super) struct RobotPicture {
    picture: Picture,
    plan: Arc<Plan>,
    /// It gives the frames of all geoms and sites, and then the position of the robot's root.
    call: Call,
    simulation: Mutex<Simulation>,
    parts: Vec<Part>,
    /// Whether the robot can leave, so that the camera goes with it.
    is_followed: bool,
    /// The frames as the first episode starts, in which the scenery stays.
    still: Vec<Pose>,
    view: View,
    orbit: Mutex<[f32; 2]>,
}

fn parts_of(model: &MjModel) -> Vec<Part> {
    let geoms = model.count(Per::Geom);
    let body = |geom| model.id(Field::GeomBodyid, geom);
    let is_given =
        |&geom: &usize| model.geom_type(geom) != GeomType::Mesh || model.hull_of(geom).is_some();
    let is_opaque = |geom: &usize| {
        model[Field::GeomRgba][4 * geom + 3] > 0.0 && model[Field::GeomGroup][*geom] < 3.0
    };
    // MuJoCo hides the later groups, which usually hold the shapes for collisions. They stand in for
    // the looks of a body whose meshes were not given.
    let has_looks = |own| (0..geoms).filter(is_given).filter(is_opaque).any(|it| body(it) == own);
    let is_shown =
        |geom: &usize| is_opaque(geom) || model.moves(body(*geom)) && !has_looks(body(*geom));
    let part = |frame, kind, size, mesh, paint| Part {
        frame,
        kind,
        size,
        hull: solids::faceted(kind, size, mesh),
        paint,
        is_scenery: false,
    };
    let of_geom = |geom: usize| {
        let is_touched =
            model[Field::GeomContype][geom] + model[Field::GeomConaffinity][geom] > 0.0;
        let is_mocap = model[Field::BodyMocapid][model.id(Field::BodyWeldid, body(geom))] >= 0.0;
        let kind = model.geom_type(geom);
        let paint = match model.moves(body(geom)) {
            true => Paint::Limb,
            false if is_mocap || !is_touched && kind == GeomType::Sphere => Paint::Goal,
            false => Paint::Wall,
        };
        part(
            geom,
            kind,
            model.row(Field::GeomSize, geom),
            model.hull_of(geom).map(|it| &**it),
            paint,
        )
    };
    let is_mark = |&site: &usize| {
        !model.moves(model.id(Field::SiteBodyid, site))
            && model[Field::SiteRgba][4 * site + 3] > 0.0
    };
    let of_site = |site: usize| {
        part(
            geoms + site,
            GeomType::ALL[model.id(Field::SiteType, site)],
            model.row(Field::SiteSize, site),
            None,
            Paint::Goal,
        )
    };
    let marks = (0..model.count(Per::Site)).filter(is_mark).map(of_site);
    (0..geoms).filter(is_given).filter(is_shown).map(of_geom).chain(marks).collect()
}

impl RobotPicture {
    /// `slots` are those whose numbers the picture's tape gives.
    pub(super) fn new(picture: Picture, plan: Arc<Plan>, slots: &[u32]) -> Self {
        let model = &plan.model;
        let frames = [
            (Per::Geom, Field::GeomXpos, Field::GeomXmat),
            (Per::Site, Field::SiteXpos, Field::SiteXmat),
        ];
        let row = |field, row: usize, columns: usize| {
            (0..columns).map(move |at| Slot::new(field, row * columns + at))
        };
        let of_kind = |(per, pos, mat)| {
            (0..model.count(per)).flat_map(move |at| row(pos, at, 3).chain(row(mat, at, 9)))
        };
        let first = model.root_joint().unwrap_or(0);
        let root = model.id(Field::JntBodyid, first);
        let outputs = frames
            .into_iter()
            .flat_map(of_kind)
            .chain(row(Field::Xpos, root, 3))
            .chain(row(Field::Xmat, root, 9));
        let can_leave = |joint| {
            matches!(model.joint_type(joint), JointType::Free | JointType::Slide)
                && model[Field::JntLimited][joint] == 0.0
        };
        let mut own = Self {
            call: Call::new(
                &plan,
                0,
                slots.iter().map(|&it| Slot(it)).collect(),
                outputs.collect(),
            ),
            simulation: Mutex::new(Simulation::new(plan.clone())),
            parts: parts_of(model),
            is_followed: can_leave(first),
            still: Vec::new(),
            view: View::default(),
            orbit: Mutex::default(),
            picture,
            plan,
        };
        let starts = own.starts();
        (own.view, own.still) = (own.view_of(&starts), starts[0].clone());
        for Part { frame, paint, is_scenery, .. } in &mut own.parts {
            *is_scenery = *paint == Paint::Wall
                && starts.iter().all(|it| it[*frame].pos == starts[0][*frame].pos);
        }
        own
    }

    /// The frames in each of the first `count` lanes. The last is the root's.
    fn frames(&self, numbers: &[Wide], count: usize) -> Vec<Vec<Pose>> {
        let frames = self.plan.model.count(Per::Geom) + self.plan.model.count(Per::Site) + 1;
        let mut all = vec![Wide::splat(0.0); 12 * frames];
        self.simulation.lock().unwrap_or_else(PoisonError::into_inner).run(
            &self.call,
            numbers,
            Mask::first(count),
            &mut all,
        );
        let pose = |own: &[Wide; 12], lane| {
            let [x, y, z, rows @ ..] = own.map(|it| f64::from(it.lane(lane)));
            Pose {
                pos: [x, y, z],
                rotation: [0, 1, 2].map(|axis| [rows[axis], rows[3 + axis], rows[6 + axis]]),
            }
        };
        (0..count)
            .map(|lane| all.as_chunks().0.iter().map(|own| pose(own, lane)).collect())
            .collect()
    }

    fn starts(&self) -> Vec<Vec<Pose>> {
        let mut env = self.picture.env.lock().unwrap_or_else(PoisonError::into_inner);
        env.reset(
            Mask::splat(u32::MAX),
            &EpisodeRng::new(Key::new(0, Purpose::Probes), Mask::from_fn(|lane| lane as u32)),
        );
        self.frames(&env.draw()[1..], Wide::WIDTH)
    }

    /// Takes in all that moves or marks a target, as episodes start.
    fn view_of(&self, starts: &[Vec<Pose>]) -> View {
        let is_level =
            |it: &&Part| it.kind == GeomType::Plane && starts[0][it.frame].rotation[2][2] > 0.99;
        let floor = self.parts.iter().find(is_level).map(|it| starts[0][it.frame].pos[2]);
        let [mut low, mut high] = [[f64::INFINITY; 3], [f64::NEG_INFINITY; 3]];
        for frames in starts {
            let [x, y, _] =
                frames.last().filter(|_| self.is_followed).map_or([0.0; 3], |it| it.pos);
            let counts = |it: &&Part| {
                it.paint == Paint::Limb || it.paint == Paint::Goal && !self.is_followed
            };
            for part in self.parts.iter().filter(counts) {
                let (centre, reach) =
                    (sub(frames[part.frame].pos, [x, y, 0.0]), part.kind.reach(part.size));
                low = [0, 1, 2].map(|axis| smaller(low[axis], centre[axis] - reach));
                high = [0, 1, 2].map(|axis| larger(high[axis], centre[axis] + reach));
            }
        }
        if !norm(sub(high, low)).is_finite() {
            (low, high) = ([-0.5, -0.5, 0.0], [0.5, 0.5, 1.0]);
        }
        low[2] = floor
            .filter(|it| low[2] - it < 2.0 * norm(sub(high, low)))
            .map_or(low[2], |it| smaller(it, low[2]));
        let [x, y, z] = sub(high, low);
        // A robot that can leave is seen from further away if it has obstacles or a target. One that flies
        // is already seen together with the floor.
        let is_obstacle =
            |it: &Part| it.paint == Paint::Goal || it.paint == Paint::Wall && it.hull.is_some();
        let room =
            if self.is_followed && z < 3.0 * larger(x, y) && self.parts.iter().any(is_obstacle) {
                1.9
            } else {
                0.72
            };
        let reach = larger(room * larger(z, 0.85 * larger(x, y)), 0.02);
        let tile = TILES.into_iter().find(|it| *it > 0.45 * reach).unwrap_or(reach);
        View {
            target: add_scaled(low, 0.5, sub(high, low)),
            reach,
            tile,
            floor: floor.unwrap_or(low[2] - 0.3 * reach),
        }
    }

    fn placed(&self, point: Vec3) -> Vec3 {
        scaled(sub(point, [0.0, 0.0, self.view.floor]), 1.0 / self.view.tile)
    }

    fn at(&self, moment: &Moment) -> Vec<Pose> {
        let between =
            |[before, after]: &[f32; 2]| Wide::splat(before + moment.fraction * (after - before));
        let numbers: Vec<Wide> = self.picture.drawn(moment)[1..].iter().map(between).collect();
        self.frames(&numbers, 1).swap_remove(0)
    }

    fn followed(&self, frames: &[Pose]) -> Spot {
        let [x, y, _] = self.placed(
            frames.last().filter(|_| self.is_followed).map_or(self.view.target, |it| it.pos),
        );
        [x as f32, y as f32]
    }

    fn camera_over(&self, [x, y]: Spot) -> Camera {
        let orbit = self.orbit.lock().map(|it| *it).unwrap_or_default();
        Camera::new(
            [x, y, self.placed(self.view.target)[2] as f32],
            DISTANCE * self.scene().y[1],
            orbit,
        )
    }

    /// A capsule that is the part, or else is near enough to it to cast its shadow.
    fn capsule(&self, part: &Part, pose: &Pose) -> PlacedCapsule {
        let [a, b, _] = part.size;
        let (axis, half, radius) = match part.kind {
            GeomType::Sphere => (2, 0.0, a),
            GeomType::Capsule => (2, b, a),
            GeomType::Cylinder => (2, larger(b - a, 0.0), a),
            _ => {
                let mut order = [0, 1, 2];
                order.sort_by(|&a, &b| part.size[a].total_cmp(&part.size[b]));
                (order[2], part.size[order[2]] - part.size[order[1]], part.size[order[1]])
            }
        };
        let end = |along| {
            self.placed(add_scaled(pose.pos, along, pose.rotation[axis])).map(|it| it as f32)
        };
        PlacedCapsule {
            link: 0,
            ends: [end(half), end(-half)],
            radius: (radius / self.view.tile) as f32,
        }
    }

    fn terrain(&self, camera: &Camera, field: &HeightField, pose: &Pose) -> Vec<figure::Drawn> {
        let lines = |points: usize| {
            (0..points - 1).step_by(points.div_ceil(CELLS)).chain([points - 1]).collect::<Vec<_>>()
        };
        let (columns, rows) = (lines(field.elevations.columns), lines(field.elevations.rows()));
        let cell = |(x, y): (&[usize], &[usize])| {
            let corners = [[0, 0], [1, 0], [1, 1], [0, 1]]
                .map(|[i, j]| self.placed(pose.transform(field.point(x[i], y[j]))));
            let (normal, mut shapes) = (
                normalized(cross(sub(corners[2], corners[0]), sub(corners[3], corners[1])))?,
                Vec::new(),
            );
            solids::face(
                camera,
                &corners,
                normal,
                if (x[0] / columns[1] + y[0] / rows[1]) % 2 == 0 {
                    Paint::Ground
                } else {
                    Paint::Paper
                },
                &mut shapes,
            );
            Some(figure::Drawn {
                scale: camera.see(corners[0].map(|it| it as f32))?.scale - 1e3,
                shapes,
            })
        };
        columns
            .windows(2)
            .flat_map(|x| rows.windows(2).map(move |y| (x, y)))
            .filter_map(cell)
            .collect()
    }

    fn drawn(
        &self,
        camera: &Camera,
        frames: &[Pose],
        is_wanted: impl Fn(&Part) -> bool,
    ) -> Vec<Shape> {
        let (model, mut all) = (&self.plan.model, Vec::new());
        for part in self.parts.iter().filter(|it| is_wanted(it)) {
            let pose = &frames[part.frame];
            match (&part.hull, part.kind) {
                (Some(hull), _) => {
                    all.push(solids::solid(camera, (hull, pose), &|it| self.placed(it), part.paint))
                }
                (_, GeomType::HeightField) => all.extend(self.terrain(
                    camera,
                    &model.height_fields[model.id(Field::GeomDataid, part.frame)],
                    pose,
                )),
                (_, GeomType::Sphere | GeomType::Capsule) => {
                    all.extend(figure::capsule(camera, &self.capsule(part, pose), &[], part.paint))
                }
                _ => {}
            }
        }
        figure::in_order(all)
    }
}

impl Render for RobotPicture {
    fn scene(&self) -> Scene {
        let reach = (self.view.reach / self.view.tile) as f32;
        Scene { x: [-1.3 * reach, 1.3 * reach], y: [-reach, reach], shapes: Vec::new() }
    }

    fn figure(&self, moment: &Moment) -> Vec<Shape> {
        let frames = self.at(moment);
        let followed = moment.camera.unwrap_or(self.followed(&frames));
        let (camera, limbs) =
            (self.camera_over(followed), self.parts.iter().filter(|it| it.paint == Paint::Limb));
        let casting: Vec<_> = limbs.map(|it| self.capsule(it, &frames[it.frame])).collect();
        let shapes = [figure::shadow(&camera, &casting)].into_iter().chain(self.drawn(
            &camera,
            &frames,
            |it| !it.is_scenery,
        ));
        shapes.map(|shape| shape.seen_from(followed.map(|it| -it))).collect()
    }

    fn camera(&self, moment: &Moment) -> Option<Spot> {
        Some(self.followed(&self.at(moment)))
    }

    fn can_orbit(&self) -> bool {
        true
    }

    fn orbit(&self, angles: [f32; 2]) {
        self.orbit.lock().into_iter().for_each(|mut own| *own = angles);
    }

    fn surroundings(&self, followed: Spot, _: &[u32]) -> Vec<Shape> {
        let camera = self.camera_over(followed);
        let floor = floor::shapes(&camera, &self.scene(), self.view.tile as f32);
        floor.into_iter().chain(self.drawn(&camera, &self.still, |it| it.is_scenery)).collect()
    }

    fn handles(&self) -> Option<Handles> {
        self.picture.handles()
    }
}
