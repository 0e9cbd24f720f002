//! The task that a robot's model gets when it comes without one. It depends on the robot's kind of root.

use evotab_physics::fields::{Field, Per};
use evotab_physics::mj_model::{JointType, MjModel};
use evotab_physics::mjcf::compiled::outline;
use evotab_physics::mjcf::includes::Absence;
use evotab_tape::project::{files, normalised};

/// A policy acts about this often.
const STEP_SECONDS: f64 = 0.02;
const FREE_ROOT: &str = include_str!("robots/free_root.py");

/// The template for this model, and the values of its constants.
fn chosen(model: &MjModel) -> Option<(&'static str, [(&'static str, usize); 4])> {
    let first = model.root_joint()?;
    let root = model.id(Field::JntBodyid, first);
    let is_track = |&joint: &usize| {
        model.joint_type(joint) == JointType::Slide
            && model[Field::JntLimited][joint] == 0.0
            && model[Field::JntAxis][3 * joint + 2].abs() < 0.9
    };
    let slide = (first..model[Field::JntBodyid].len())
        .take_while(|&it| model.id(Field::JntBodyid, it) == root)
        .find(is_track);
    let trees = &model[Field::BodyRootid];
    let tip = (0..model.count(Per::Body)).rfind(|&it| trees.get(it) == trees.get(root))?;
    let template = match (model.joint_type(first), slide) {
        (JointType::Free, _) => FREE_ROOT,
        (_, Some(_)) => include_str!("robots/sliding_root.py"),
        _ => include_str!("robots/fixed_root.py"),
    };
    let frame_skip = (STEP_SECONDS / model[Field::Timestep][0] + 0.5).clamp(1.0, 100.0) as usize;
    Some((
        template,
        [("FRAME_SKIP", frame_skip), ("ROOT", root), ("SLIDE", slide.unwrap_or(0)), ("TIP", tip)],
    ))
}

/// The Python for the model at `path` in this project. With a `base` such as `Hopper-v5`, it borrows
/// that robot's rules.
pub fn first_task(source: &str, path: &str, base: Option<&str>) -> String {
    let all = files(source);
    let mut open = |asked: &str| {
        let found = all.iter().find(|it| Some(it.path) == normalised(asked).as_deref());
        found.map(|it| (it.path.to_owned(), it.text.to_owned())).ok_or(Absence::Missing)
    };
    let model = open(path).ok().and_then(|(path, text)| outline(&path, &text, &mut open));
    // A model that cannot be read is refused when any of the tasks loads it.
    let (template, constants) =
        model.as_ref().and_then(chosen).unwrap_or((FREE_ROOT, [("ROOT", 1); 4]));
    let line = |line: &str| match constants.iter().find(|it| line.split(" = ").next() == Some(it.0))
    {
        Some((name, value)) => format!("{name} = {value}\n"),
        None => format!("{line}\n"),
    };
    let text = match base.map(|it| it.trim_end_matches("-v5")) {
        None => template.lines().map(line).collect(),
        Some(name) => include_str!("robots/borrowed_rules.py")
            .replace("ant_v5", &format!("{}_v5", name.to_lowercase().replace("half", "half_")))
            .replace("AntEnv", &format!("{name}Env")),
    };
    text.replace("robot.xml", &path.replace('\\', r"\\").replace('"', r#"\""#))
}
