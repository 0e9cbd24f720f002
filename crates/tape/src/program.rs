//! What the compiler is asked, and what it answers. In a browser they cross between two modules.

use super::code::Code;
use evotab_text::error::Diagnostic;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A project's code may have this many bytes.
pub const LONGEST_CODE: usize = 2_000_000;
/// This counts its data too. A tab has less memory, and holds a project in several forms.
pub const LONGEST_SOURCE: usize =
    if cfg!(target_arch = "wasm32") { 12_000_000 } else { 64_000_000 };

/// An episode may have this many steps.
pub const LONGEST_HORIZON: u32 = 1_000_000;

/// Which of the ids that a file registers for its class is the task.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum RegisteredId {
    /// All of the class's ids must make the same task.
    #[default]
    Only,
    First,
    Named(String),
}

/// Which of a file's functions makes its environment, with the wrappers round it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Maker {
    #[default]
    None,
    /// The file's only such function, if it has one and no class is chosen.
    Any,
    Named(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// One file, or a whole project as [`crate::project`] writes it.
    pub source: Arc<str>,
    pub class: Option<String>,
    pub maker: Maker,
    pub base: Option<Base>,
    pub id: RegisteredId,
    /// The key and the value of each argument. If this is `None`, only the outline is made.
    pub arguments: Option<Vec<(String, String)>>,
    /// The keys of the arguments to vary, if they were chosen.
    pub vary: Vec<String>,
    /// Whether the tapes compute in `f64`, and not in `f32`.
    pub is_double: bool,
    /// Whether the user has said that each episode starts from a new object.
    pub makes_new_objects: bool,
    /// Whether a dictionary of observations has the order of its space, and not that of `reset`.
    pub orders_by_space: bool,
    /// Asks only which files the project lacks, so that no program is made.
    pub is_survey: bool,
    /// Asks only for the text of this task's template. If it is the path of a model in `source`, it
    /// asks for a first task for that model, which borrows the rules of the robot that `class` may name.
    pub template: Option<String>,
}

/// The built-in task that a wrapper goes round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Base {
    pub id: String,
    /// The size of the task's state. Its last `notes` numbers are records, which no push changes.
    pub state: usize,
    pub notes: usize,
    pub observations: usize,
    pub actions: ActionSpace,
    pub horizon: u32,
    pub step_seconds: f32,
    pub settings: Vec<(String, f64)>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Answer {
    /// The file's classes that could be the task.
    pub classes: Vec<Class>,
    /// The keys of the file's functions that make an environment inside wrappers.
    pub makers: Vec<String>,
    pub problems: Vec<Diagnostic>,
    /// Whether the problem is that a file is no valid Python.
    pub is_malformed: bool,
    /// The paths that the code looked for, and that the request lacks. They may hold `..`.
    pub wanted: Vec<String>,
    pub outline: Option<Outline>,
    pub program: Option<Arc<Program>>,
    pub template: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Class {
    pub key: String,
    pub name: String,
    pub is_wrapper: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outline {
    /// The name of the task's class, or of the function that makes it.
    pub name: String,
    pub arguments: Vec<Argument>,
    /// The class's registered ids, if they make different tasks.
    pub ids: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ArgumentKind {
    Whole,
    Real,
    Switch,
    /// `none`, a number, numbers joined by `x`, or a text.
    Word,
}

/// An argument of `__init__`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Argument {
    /// The key of its setting is this with `arg-` in front.
    pub key: String,
    pub name: String,
    pub file: String,
    pub line: u32,
    pub kind: ArgumentKind,
    pub default: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ActionSpace {
    Discrete(usize),
    Box(Vec<[f32; 2]>),
    Unbounded(usize),
    /// The lowest value and the count of each. The policy has an output for each value.
    Choices(Vec<(i32, usize)>),
}

/// The form in which the file's own `step` takes an action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ActionForm {
    Number,
    Tuple,
    Array(Vec<usize>),
    /// A `Box` of integers, to which the policy's numbers are rounded.
    Wholes(Vec<usize>),
}

/// A run of numbers in the flattened observation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ObservationPart {
    /// The keys and indices that lead to it, each as Python spells it.
    pub path: Vec<String>,
    /// The lowest value and the count of a `Discrete` one, which has a number for each value.
    pub one_hot: Option<(i32, usize)>,
}

/// What the file's spaces declare, beyond what the policy needs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Declared {
    /// The shape of each part of the observation.
    pub shapes: Vec<Vec<usize>>,
    /// NumPy's name for the type of an action's numbers.
    pub dtype: String,
    /// The lowest and the highest value of each number of a `Box`.
    pub bounds: Vec<[f64; 2]>,
}

/// A quantity, with its range if the file gives one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quantity {
    pub name: String,
    pub range: Option<[f32; 2]>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Figure {
    /// A line has this many points, and then its width.
    Line(usize),
    Polygon(usize),
    /// A circle has its centre and its radius.
    Circle,
    /// A text has its position. If it has no words, the number to show follows.
    Text(Option<String>),
    /// A view has its left, bottom, right and top edges.
    View,
    /// A robot has a number for each of these places in MuJoCo's arrays, such as all of `qpos`.
    Robot(Vec<u32>),
}

/// The MJCF model that a task loads.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Robot {
    /// The path and the text of its own file.
    pub main: (String, String),
    /// The same for each other file that it opened, after the path by which it asked for that file.
    pub files: Vec<(String, (String, String))>,
    /// A hash that is the same for models that move alike.
    pub essence: u64,
}

/// One of the shapes of `draw`. Its tape gives whether it is shown, and then its numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drawn {
    pub figure: Figure,
    pub paint: String,
    pub is_still: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Program {
    pub code: Code,
    /// The code in which the varied arguments' factors are inputs, and those arguments' indices.
    pub varied: Option<(Code, Vec<usize>)>,
    /// For each argument, whether a multiple of it makes sense.
    pub scalable: Vec<bool>,
    /// The names of the state's first parts, which a push may change.
    pub pushed: Vec<String>,
    pub observations: Vec<Quantity>,
    pub parts: Vec<ObservationPart>,
    pub actions: ActionSpace,
    pub action_form: ActionForm,
    pub declared: Option<Declared>,
    /// This is empty if the file has no `behaviour`.
    pub behaviour: Vec<Quantity>,
    pub drawing: Vec<Drawn>,
    pub robot: Option<Robot>,
    /// This comes from `register` or the file's own count of steps, or else it is a default.
    pub horizon: u32,
    pub has_own_limit: bool,
    /// Why the user must set the horizon, if the file states a limit that cannot be taken.
    pub unclear_limit: Option<Diagnostic>,
    /// Whether `reset` gives the observation's keys in another order than its space has them.
    pub is_reordered: bool,
    /// Whether it is a wrapper that leaves all else of its task as it is.
    pub changes_only_reward: bool,
    pub reward_threshold: Option<f64>,
    pub step_seconds: Option<f32>,
    /// Whether the wrapped task steps exactly once in each of the wrapper's steps, and never else.
    pub is_in_step: bool,
    /// Whether it gives the wrapped task's observation as it is.
    pub sees_as_base: bool,
    /// The message for each check of the tapes, by the check's site.
    pub sites: Vec<Diagnostic>,
    pub cautions: Vec<Diagnostic>,
    /// The reasons why the program may be played but not trained.
    pub objections: Vec<Diagnostic>,
    /// The source without what training does not need. `code_hash` hashes it without its comments.
    pub trimmed_source: String,
    pub code_hash: u64,
    /// The keys of the arguments that the trimmed source no longer has.
    pub unused: Vec<String>,
}

/// Names match regardless of case, `_` and `-`.
pub fn are_alike(a: &str, b: &str) -> bool {
    let letters = |name: &str| name.replace(['_', '-'], "").to_lowercase();
    letters(a) == letters(b)
}
