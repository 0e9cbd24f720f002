//! The module `_mujoco`: loading a robot's model, and calling the physics.
//!
//! `model` and `data` hold ordinary arrays, so views and writes behave as they do in MuJoCo. A call of
//! the physics is a pure function. It takes the numbers in those arrays that differ from the model's
//! own, and its results are written back. Whatever the task does not read is then dead, and costs nothing.

mod call;

use crate::diagnostics::located;
use crate::graph::Id;
use crate::heap::{Kind, Num, Origin, Table, Value};
use crate::library::MODULES;
use crate::project::ROOT;
use crate::project::gymnasium_models::{STAND_INS, StandIn, is_edited_copy};
use crate::trace::containers::Elements;
use crate::trace::{Stop, Traced, Tracer};
use evotab_physics::fields::{About, FIELDS, Field, Per, Role};
use evotab_physics::mj_model::{GeomType, MjModel, Object, Sensor};
use evotab_physics::mjcf::compiled;
use evotab_physics::mjcf::includes::Absence;
use evotab_tape::program::Robot;
use evotab_text::error::{Diagnostic, quoted};
use rustc_hash::FxHashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

/// The arrays that the library itself reads, whatever the task's code says.
const ALWAYS: &str = "qpos qvel act ctrl mocap_pos mocap_quat opt_timestep actuator_ctrlrange key_time \
                      key_qpos key_qvel key_act key_ctrl key_mpos key_mquat";
/// The arrays that the library reads if the code has one of the words before them.
const IMPLIED: [(&str, &str); 9] = [
    ("mj_step2", "opt_integrator"),
    (
        "mj_jac mj_jacBody mj_jacBodyCom mj_jacGeom mj_jacSite",
        "xanchor xaxis xmat xpos xipos geom_xpos site_xpos",
    ),
    ("sensor", "sensordata"),
    ("get_body_com", "xpos"),
    ("contact ncon", "ncon"),
    ("geom1 geom2", "contact_geom"),
    ("mj_contactForce", "contact_force ncon"),
    ("mj_getTotalmass", "body_mass"),
    (
        "mj_objectVelocity",
        "cvel subtree_com xpos xmat xipos ximat geom_xpos geom_xmat site_xpos site_xmat",
    ),
];
const KINDS: [(&str, Per); 9] = [
    ("body", Per::Body),
    ("joint", Per::Joint),
    ("geom", Per::Geom),
    ("site", Per::Site),
    ("actuator", Per::Actuator),
    ("sensor", Per::Sensor),
    ("key", Per::Key),
    ("pair", Per::Pair),
    ("equality", Per::Equality),
];

pub struct LoadedRobot {
    model: Rc<MjModel>,
    pub stored: Robot,
    /// The project's files that are only for looks, by their indices.
    pub looks: Vec<usize>,
    /// A model has thousands of numbers, so Python gets only the arrays that the code could name.
    named: Vec<&'static About>,
    /// The arrays of the model and of the data that was made last, which the picture shows.
    shown: Option<[Table; 2]>,
    /// If the model stands in for one of Gymnasium's, this has the poison for the numbers that differ.
    stand_in: Option<(&'static StandIn, Value)>,
    /// The poison for the frame of a mesh whose file was not given.
    without_mesh: Value,
}

type Intrinsic = for<'a> fn(&mut Tracer<'a>, &[Value]) -> Traced;

/// Poison in any argument propagates.
pub const MUJOCO_INTRINSICS: &[(&str, Intrinsic)] = &[
    // Takes a path, or else `None` and the model's text.
    ("load", |t, given| t.load_robot(given[0], given[1])),
    // Gives the names of the arrays of the model, or else of the data.
    ("fields", |t, given| {
        let of_model = given[0] == Tracer::bool(true);
        let is_models =
            |it: &&About| !matches!(it.role, Role::State(_) | Role::Input(_) | Role::Output(_));
        let named = t.named_fields().into_iter().filter(|it| is_models(it) == of_model);
        let names = named.map(|it| t.heap.string(it.name)).collect();
        Ok(t.heap.tuple(names))
    }),
    // Gives a new array, as it is in the model's file or after `mj_resetData`.
    ("usual", |t, given| {
        let (model, name) = (t.robots_model()?, t.str_of(given[0])?);
        let Some(field) = Field::named(&name) else { return Ok(Value::None) };
        let numbers: Vec<Id> = model[field].iter().map(|&it| t.graph.constant(it)).collect();
        t.array_for(&model, field, &numbers)
    }),
    // Gives the names of all bodies, or of all of another kind.
    ("names", |t, given| {
        let (model, kind) = (t.robots_model()?, t.str_of(given[0])?);
        let all = KINDS.iter().filter(|it| *it.0 == *kind).flat_map(|it| model.names(it.1));
        let names = all.map(|it| t.heap.string(it)).collect();
        Ok(t.heap.tuple(names))
    }),
    // Says whether MuJoCo works out `cfrc_ext` unasked, which it does for some sensors.
    ("senses_forces", |t, _| {
        use evotab_physics::mj_model::Quantity::{AngAcc, Force, LinAcc, Torque};
        let needs = |it: &Sensor| {
            matches!(
                it,
                Sensor::Frame(LinAcc | AngAcc, ..) | Sensor::Local(LinAcc | Force | Torque, _)
            )
        };
        Ok(Tracer::bool(t.robots_model()?.sensors.iter().any(needs)))
    }),
    // Gives the last so many items of a list, where the episode decides how many.
    ("last", |t, given| {
        let (items, count) = (t.items(given[0])?, t.node_of(given[1])?);
        Ok(Value::Tuple(t.heap.sequence(items, Some(count), false)))
    }),
    ("show", |t, given| {
        if let (Some(robot), &[Value::Object(model), Value::Object(data)]) = (&mut t.robot, given) {
            robot.shown = Some([model, data]);
        }
        Ok(Value::None)
    }),
    // Takes the model, the data, a count of steps and the name of MuJoCo's function. Gives pairs of a name and an array.
    ("simulate", |t, given| t.simulate(given)),
];

fn named_fields<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<&'static About> {
    let words = texts
        .chain([ALWAYS])
        .flat_map(|it| it.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
    let mut words: FxHashSet<&str> = words.collect();
    for (causes, fields) in IMPLIED {
        if causes.split(' ').any(|it| words.contains(it)) {
            words.extend(fields.split(' '));
        }
    }
    // `model.geom("floor").friction` names `geom_friction`.
    let is_named_in_parts = |(kind, rest)| {
        let is_of_joint = ["jnt", "dof", "qpos"].contains(&kind) && words.contains("joint");
        words.contains(rest) && (is_of_joint || words.contains(kind))
    };
    let is_named = |it: &&About| {
        it.role == Role::Structure
            || words.contains(it.name)
            || it.name.split_once('_').is_some_and(is_named_in_parts)
    };
    FIELDS.iter().filter(is_named).collect()
}

impl Tracer<'_> {
    fn robots_model(&mut self) -> Traced<Rc<MjModel>> {
        match &self.robot {
            Some(robot) => Ok(robot.model.clone()),
            None => self.refuse("No model has been loaded."),
        }
    }

    fn named_fields(&self) -> Vec<&'static About> {
        self.robot.as_ref().map(|it| it.named.clone()).unwrap_or_default()
    }

    /// Gives the path of the model's own file, and its text.
    fn models_file(&mut self, path: Value, text: Value) -> Traced<(String, String)> {
        if path == Value::None {
            return Ok(("the model's text".into(), self.str_of(text)?.to_string()));
        }
        let path = self.str_of(path)?;
        // Gymnasium's base class looks for a bare name in the folder `assets` beside its own robots.
        let (path, is_bare) =
            path.strip_prefix("<assets>/").map_or((&*path, false), |it| (it, true));
        let found = self.project.open_robots_file(path).or_else(|| {
            self.project.open_robots_file(&format!("assets/{path}")).filter(|_| is_bare)
        });
        let shown = path.strip_prefix(ROOT).map_or(path, |it| it.trim_start_matches('/'));
        let advice = if is_bare {
            " If it is one of Gymnasium's own, copy it from the folder gymnasium/envs/mujoco/assets."
        } else {
            ""
        };
        match found {
            Some(Ok((_, file))) if is_bare && is_edited_copy(path, file.text) => self.refuse(format!(
                "Gymnasium takes the bare name {path} for its own model, but the project's {} is another. To train \
                 yours, write \"./{}\" in its place, or pass that as xml_file.", file.path, file.path
            )),
            Some(Ok((_, file))) => Ok((format!("{ROOT}/{}", file.path), file.text.to_owned())),
            Some(Err(why)) => self.refuse(why),
            None if let Some(own) = STAND_INS.iter().find(|it| is_bare && it.file == path) => Ok((own.file.into(), own.text())),
            None => self.refuse(format!("The project has no file {shown}. Put it in the project's folder, or drop it on the page too.{advice}")),
        }
    }

    fn load_robot(&mut self, path: Value, text: Value) -> Traced {
        let own = self.models_file(path, text)?;
        match &self.robot {
            Some(robot) if robot.stored.main == own => return Ok(Value::None),
            Some(_) => return self.refuse("A task may load only one model."),
            None => {}
        }
        let (mut files, mut indices) = (Vec::new(), Vec::new());
        let mut open = |asked: &str| {
            let (index, file) = self
                .project
                .open_robots_file(asked)
                .ok_or(Absence::Missing)?
                .map_err(Absence::Unreadable)?;
            let path = format!("{ROOT}/{}", file.path);
            files.push((asked.to_owned(), (path.clone(), file.text.to_owned())));
            indices.push((index, path.clone()));
            Ok((path, file.text.to_owned()))
        };
        let compiled::Compiled { mut model, assets, .. } =
            compiled::read(&own.0, &own.1, &mut open).map_err(|refusals| {
                for (file, refusal) in refusals {
                    let (line, message) =
                        (refusal.line.unwrap_or(1), refusal.why.replace(&format!("{ROOT}/"), ""));
                    let what = match file.strip_prefix(ROOT) {
                        Some(file) => Diagnostic {
                            file: file[1..].to_owned(),
                            ..Diagnostic::at(line, message)
                        },
                        None => format!("In line {line} of {file}: {message}").into(),
                    };
                    self.diagnostics.errors.push(located(self.diagnostics.at, what));
                }
                Stop::Unreachable
            })?;
        let stand_in = STAND_INS.iter().find(|it| it.file == own.0).map(|it| {
            it.rename(&mut model);
            (it, Value::Poison(self.poison(it.way_on(), true)))
        });
        let why = "The task reads the place or the size of a mesh's geom, which depend on the mesh. Add the mesh's file.";
        let without_mesh = Value::Poison(self.poison(why, true));
        let is_for_looks = |path: &String| {
            assets.iter().any(|it| it.0 == *path) && !assets.contains(&(path.clone(), true))
        };
        let mut hasher = DefaultHasher::new();
        model.essence().hash(&mut hasher);
        let robots = MODULES.iter().filter(|it| {
            it.names[0].ends_with("._robots") && self.modules.contains_key(it.names[0])
        });
        self.robot = Some(LoadedRobot {
            model: model.into(),
            stored: Robot { main: own, files, essence: hasher.finish() },
            looks: indices.iter().filter(|it| is_for_looks(&it.1)).map(|it| it.0).collect(),
            named: named_fields(self.project.code_texts().chain(robots.map(|it| it.source))),
            shown: None,
            stand_in,
            without_mesh,
        });
        Ok(Value::None)
    }

    /// The poison for a number whose value in MuJoCo is not known.
    fn unknown(&self, field: Field, at: usize) -> Option<Value> {
        let LoadedRobot { model, stand_in, without_mesh, .. } = self.robot.as_ref()?;
        let lacks_mesh =
            |geom| model.geom_type(geom) == GeomType::Mesh && model.hull_of(geom).is_none();
        let is_placed_by_mesh =
            |object| matches!(object, Some(Object::Geom(geom)) if lacks_mesh(geom));
        let needs_mesh = match field {
            Field::GeomPos
            | Field::GeomQuat
            | Field::GeomSize
            | Field::GeomRbound
            | Field::GeomXpos
            | Field::GeomXmat => lacks_mesh(at / field.about().columns.max(1)),
            Field::Sensordata => {
                matches!(model.sensors[model.sensor_at(at)], Sensor::Frame(_, own, other) if is_placed_by_mesh(Some(own)) || is_placed_by_mesh(other))
            }
            _ => false,
        };
        let unlike = stand_in.filter(|it| it.0.is_unlike(field, at)).map(|it| it.1);
        unlike.or(needs_mesh.then_some(*without_mesh))
    }

    fn array_for(&mut self, model: &MjModel, field: Field, numbers: &[Id]) -> Traced {
        let kind = if field.about().is_whole { Kind::Int } else { Kind::Float };
        let mut values: Vec<Value> =
            numbers.iter().map(|&id| Value::Num(Num { id, kind, origin: Origin::NumPy })).collect();
        for (at, value) in values.iter_mut().enumerate().filter(|_| field == Field::Sensordata) {
            if let Sensor::Unsupported = model.sensors[model.sensor_at(at)] {
                let name = quoted(&model.names(Per::Sensor)[model.sensor_at(at)]);
                *value = Value::Poison(self.poison(
                    format!("The task reads the sensor {name}, whose kind is not supported."),
                    true,
                ));
            }
        }
        for (at, value) in values.iter_mut().enumerate() {
            *value = self.unknown(field, at).unwrap_or(*value);
        }
        self.spend(values.len())?;
        self.new_array(Elements { shape: model.shape(field), values, kind })
    }
}
