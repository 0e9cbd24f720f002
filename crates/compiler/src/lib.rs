//! Compiles a Gymnasium file to tapes: code that plays many episodes side by side. A tape has no
//! branches, apart from loops that run until every lane has left them.
//!
//! The file is data, and is never given to Python. It passes through these modules in order:
//!
//! 1. `syntax` parses it, with the other files of its `project`.
//! 2. `task` finds its environment, and has `trace` interpret `__init__`, `reset` and `step`.
//!    Python's objects live on the `heap`, and the arithmetic that remains goes into the `graph`.
//! 3. `codegen` turns the live part of the graph into tapes.
//! 4. `trim` cuts from the source what training does not need, since a link carries the source.
//!
//! # One function in each form
//!
//! ```python
//! class Slider(gym.Env):
//!     action_space = gym.spaces.Discrete(2)
//!
//!     def reset(self, seed=None, options=None):
//!         self.x = 0.0
//!         return self.x, {}
//!
//!     def step(self, action):
//!         self.x += action * (1 / 4)
//!         if self.x > 2:
//!             self.x = 0.0
//!         return self.x, self.x, False, False, {"unused": open("log.txt")}
//! ```
//!
//! In the graph of `step`, `1 / 4` has been folded and the `if` has become a select. `self.x` is a
//! phi, which is 0 at first and then the last step's `v5`. `open` gave poison, which is dead. The
//! outputs are the reward, `terminated`, `truncated` and the observation.
//!
//! ```graph
//! v0 = Action(0)
//! v1 = Mul(v0, 0.25)
//! v2 = Phi(0, v5)
//! v3 = Add(v2, v1)
//! v4 = Less(2, v3)
//! v5 = Select(v4, 0, v3)
//! outputs: v5, 0, 0, v5
//! ```
//!
//! On the tape, the phi is the state in `r0`, and the action is in `r2`. After the reward and the
//! flags, the outputs are the next state, whose `r1` is only room for the behaviour descriptor.
//!
//! ```tape
//! constants: r5 = 0, r6 = 0.25, r7 = 2
//! r8 = MulAdd(r2, r6, r0)
//! r9 = Less(r7, r8)
//! r9 = Select(r9, r5, r8)
//! outputs: r9, r5, r5, r9, r1
//! ```

mod codegen;
mod diagnostics;
mod graph;
mod heap;
mod library;
mod project;
mod syntax;
mod task;
mod templates;
mod trace;
mod trim;

use codegen::assemble;
use diagnostics::{Lines, Located, with_remedies, with_render_hint};
use heap::{Table, Value};
use project::Place;
use task::{UNUSED_ARGUMENTS, keys_for};
use trace::{FUEL, Mode, NEEDS_WINDOW, Stop, Traced, Tracer, WINDOWS};
use trim::{Coverage, are_equivalent, code_hash, without_unread_data};

#[cfg(test)]
mod tests;

use evotab_tape::program::{Answer, Class, Outline, Program, Request, are_alike};
use evotab_text::error::Diagnostic;
use ruff_python_ast::{ModModule, Stmt, StmtClassDef};
use ruff_python_parser::Parsed;

const MOST_PROBLEMS: usize = 50;
/// Each module that is first imported inside a function costs one more attempt.
const MOST_LATE_IMPORTS: usize = 16;
/// All compilations that check a trimmed file share this fuel. Each also pays the fixed cost.
const TRIMMING_FUEL: usize = 8 * FUEL;
const FIXED_COST: usize = FUEL / 40;
const UNTRIMMED: &str = "evotab could not tell which parts of this file training needs, so a link would hold all of it. \
    Take out what training does not use, such as the script and the drawing code.";

const UNREAD_DATA: &str = "evotab could not leave out the data that training does not read, so a link or a \
    report holds all columns of the project's tables. Take out any that are private.";

/// An answer, before its file is trimmed.
#[derive(Default)]
struct Compiled {
    answer: Answer,
    parsed: Option<Parsed<ModModule>>,
    program: Option<(Program, Coverage)>,
    /// What the attempt has found out about other modes.
    mode: Mode,
    fuel_used: usize,
}

impl Compiled {
    fn argument_keys(&self) -> impl Iterator<Item = &String> {
        self.answer.outline.iter().flat_map(|it| &it.arguments).map(|it| &it.key)
    }
}

/// Gives the task's class or maker with its name, and the file's own environment if the class is a
/// wrapper round that.
fn chosen_task(
    tracer: &mut Tracer,
    request: &Request,
    answer: &mut Answer,
) -> Result<(String, Value, Option<Table>), Diagnostic> {
    let (classes, makers, heap) = (tracer.candidates(), tracer.makers(), &tracer.heap);
    let names: Vec<String> = classes.iter().map(|&it| heap[heap[it].name].to_string()).collect();
    let class = |((key, name), &class)| Class { key, name, is_wrapper: heap.is_wrapper(class) };
    answer.classes = keys_for(&names).into_iter().zip(names).zip(&classes).map(class).collect();
    answer.makers = keys_for(&makers.iter().map(|it| it.0.clone()).collect::<Vec<_>>());
    if let Some(chosen) = tracer.choose_maker(&makers, &answer.makers, request)? {
        tracer.diagnostics.warnings.retain(|it| it.what.message != UNUSED_ARGUMENTS);
        return Ok((makers[chosen].0.clone(), makers[chosen].1, None));
    }
    let chosen = tracer.choose(&classes, &answer.classes, request)?;
    let inner = classes.iter().copied().find(|&it| !tracer.heap.is_wrapper(it));
    let inner = inner.filter(|_| tracer.heap.is_wrapper(classes[chosen]) && request.base.is_none());
    Ok((answer.classes[chosen].name.clone(), Value::Class(classes[chosen]), inner))
}

/// Runs the pipeline once. It fills in as much of the answer as it gets to, and gives the errors.
fn attempt(
    tracer: &mut Tracer,
    late_imports: &[Place],
    request: &Request,
    Compiled { answer, program, .. }: &mut Compiled,
) -> Traced<Vec<Located>> {
    let lines = Lines::of(&request.source);
    tracer.load_project(late_imports)?;
    let (name, task, inner) = match chosen_task(tracer, request, answer) {
        Ok(chosen) => chosen,
        Err(problem) => {
            // If there is no class, the likelier cause is that one, or its base, could not be defined.
            let defined = tracer.project.main().1.iter().filter_map(Stmt::as_class_def_stmt);
            let cause = |it: &StmtClassDef| match tracer.heap.named(tracer.file, &it.name) {
                Value::Class(class) => tracer.heap.get(class, Value::Unbound),
                other => other,
            };
            let values: Vec<Value> =
                defined.filter(|_| answer.classes.is_empty()).map(cause).collect();
            tracer.propagate_poison(&values)?;
            answer.problems.push(problem);
            return Ok(Vec::new());
        }
    };
    // If a wrapper goes round the file's own environment, that is the one which is registered.
    let registered = inner.or(if let Value::Class(class) = task { Some(class) } else { None });
    let registration = registered.and_then(|it| tracer.registration(it, &request.id));
    let written = tracer.written_arguments(task)?;
    let parameters = tracer.parameters(task, registration.filter(|_| inner.is_none()), &written);
    let arguments: Vec<_> = parameters.iter().map(|it| it.argument.clone()).collect();
    let ids = registered.map(|it| tracer.rival_ids(it)).unwrap_or_default();
    let made = [name.clone()]
        .into_iter()
        .chain(inner.map(|it| tracer.heap[tracer.heap[it].name].to_string()));
    let made: Vec<String> = made.collect();
    for own in
        &mut answer.outline.insert(Outline { name, arguments: arguments.clone(), ids }).arguments
    {
        let (file, line) = lines.line(own.line);
        (own.file, own.line) = (file.to_owned(), line);
    }
    let Some(texts) = &request.arguments else { return Ok(Vec::new()) };

    let mut values = tracer.arguments(&parameters, texts, &request.source)?;
    values.named.splice(..0, written);
    let env = tracer.make(task, values, inner, registration)?;
    let class = tracer.class_of(env)?;
    let mut episode = tracer.episode(class, env, request.orders_by_space)?;
    if request.is_survey {
        return Ok(Vec::new());
    }
    episode.registration = registration.filter(|_| inner.is_none());
    tracer.move_to_method(class, "reset");
    let limit = tracer.time_limit(&episode);
    tracer.check_fixed_draws(&episode, request.makes_new_objects);
    let Tracer { graph, diagnostics, .. } = tracer;
    let mut assembled =
        match assemble(graph, diagnostics, &mut episode, (&arguments, limit), request) {
            Ok(assembled) => assembled,
            Err(errors) => return Ok(errors),
        };
    let coverage = tracer.finish_coverage(made, &assembled);
    if !request.makes_new_objects {
        tracer.check_persistent_state(&episode);
    }
    assembled.robot = tracer.robot.as_ref().map(|it| it.stored.clone());
    assembled.objections = lines.problems(tracer.diagnostics.objections.clone());
    *program = Some((assembled, coverage));
    Ok(Vec::new())
}

/// Most lists that grow are only a log, so the first attempt keeps none of their items. If one
/// proves to be read, further attempts keep the largest window of items that fits the limits.
fn with_any_window(
    statements: &[Stmt],
    request: &Request,
    mode: Mode,
    fuel: &mut usize,
) -> Compiled {
    let with_window = |window, fuel: &mut usize| {
        let mut late: Vec<Place> = Vec::new();
        let (tracer, mut compiled, outcome) = loop {
            let mut tracer = Tracer::new(request, statements, Mode { window, ..mode }, *fuel);
            let mut compiled = Compiled::default();
            let outcome = attempt(&mut tracer, &late, request, &mut compiled);
            if tracer.project.late_imports.is_empty() || late.len() == MOST_LATE_IMPORTS {
                break (tracer, compiled, outcome);
            }
            late.push(tracer.project.late_imports.swap_remove(0));
        };
        let Tracer { graph, diagnostics, budget, mode, project, .. } = tracer;
        compiled.answer.wanted = project.wanted;
        let is_too_large = matches!(outcome, Err(Stop::Limit(_))) || diagnostics.is_too_large;
        let errors = outcome.unwrap_or_else(|stop| match stop {
            Stop::Poison(poison) => diagnostics.causes_behind(&graph, &[poison.id]),
            Stop::Unreachable if !diagnostics.errors.is_empty() => diagnostics.errors,
            _ => vec![diagnostics.explain(stop)],
        });
        (compiled.mode, compiled.fuel_used) = (mode, *fuel - budget.fuel);
        *fuel = budget.fuel;
        let errors = errors.into_iter().map(|it| with_render_hint(it, &request.source)).collect();
        let problems = Lines::of(&request.source).problems(errors);
        compiled.answer.problems.extend(problems.into_iter().take(MOST_PROBLEMS));
        (compiled, is_too_large)
    };
    let (mut compiled, mut is_too_large) = with_window(0, fuel);
    if compiled.answer.problems.iter().any(|it| it.message.ends_with(NEEDS_WINDOW)) {
        for window in WINDOWS {
            (compiled, is_too_large) = with_window(window, &mut (*fuel / 2));
            if !is_too_large {
                break;
            }
        }
    }
    *fuel *= usize::from(!is_too_large);
    compiled
}

/// A wrapper is tried on Gymnasium's `step` of five values, and then on Gym's of four.
fn with_either_api(statements: &[Stmt], request: &Request, mode: Mode) -> Compiled {
    let mut fuel = FUEL;
    let first = with_any_window(statements, request, mode, &mut fuel);
    let wraps = request.arguments.is_some() && request.base.is_some();
    (wraps && first.program.is_none() && fuel > 0 && !request.is_survey)
        .then(|| with_any_window(statements, request, Mode { is_old_gym: true, ..mode }, &mut fuel))
        .filter(|it| it.program.is_some())
        .unwrap_or(first)
}

/// Earlier releases ignored some code that they could not compile. A file that compiles only in
/// that way still gets a program, so that its stored policies play, but it may not be trained.
fn untrimmed(request: &Request) -> Compiled {
    let parsed = match syntax::parsed_project(&request.source) {
        Ok(parsed) => parsed,
        Err(error) => {
            let problems = Lines::of(&request.source).problems(vec![error]);
            return Compiled {
                answer: Answer { problems, is_malformed: true, ..Answer::default() },
                ..Compiled::default()
            };
        }
    };
    let statements = &parsed.syntax().body;
    let mode = Mode { is_strict: request.arguments.is_some(), ..Mode::default() };
    let mut compiled = with_either_api(statements, request, mode);
    if compiled.program.is_none() && compiled.mode.met_filling && !request.is_survey {
        let by_item = with_either_api(statements, request, Mode { fills_by_item: true, ..mode });
        compiled = if by_item.program.is_some() { by_item } else { compiled };
    }
    if compiled.program.is_none() && compiled.mode.was_strict && !request.is_survey {
        let mut lenient = with_either_api(statements, request, Mode::default());
        if let Some((program, _)) = &mut lenient.program {
            program.objections = compiled.answer.problems;
            compiled = lenient;
        }
    }
    let Answer { makers, outline, problems, .. } = &mut compiled.answer;
    if let Some(own) =
        outline.as_ref().filter(|it| makers.iter().any(|key| are_alike(key, &it.name)))
        && !problems.is_empty()
    {
        let message =
            format!("The task is what {} makes. Set maker=none to train the bare class.", own.name);
        problems.push(with_remedies(&message, "maker", &["none"]));
    }
    Compiled { parsed: Some(parsed), ..compiled }
}

/// Gives the trimmed source, the keys of the arguments that it no longer has, and whether it still
/// has unread data. It trims until nothing changes, so that a link's source gives that link again.
fn trimmed(request: &Request, whole: &Compiled) -> Option<(String, Vec<String>, bool)> {
    let (mut fuel, mut text, mut shorter) = (TRIMMING_FUEL, request.source.to_string(), None);
    let mut is_stuck = false;
    while let Compiled { parsed: Some(parsed), program: Some((program, coverage)), .. } =
        shorter.as_ref().unwrap_or(whole)
    {
        let mut compile = |text: &str| {
            fuel = fuel.checked_sub(FIXED_COST).ok_or(())?;
            let own = untrimmed(&Request { source: text.into(), ..request.clone() });
            fuel = fuel.saturating_sub(own.fuel_used);
            // The settings that remain must keep their keys.
            let keeps_keys =
                own.argument_keys().all(|key| whole.argument_keys().any(|it| it == key));
            let is_same = own.program.as_ref().is_some_and(|it| are_equivalent(&it.0, program));
            Ok((keeps_keys && is_same).then_some(own))
        };
        let mut found = trim::trimmed(&text, parsed, (program, coverage), &mut compile);
        // The data is cut last, since less code may read less of it. An array's shape may be needed
        // though its numbers are not, and then the second text is tried.
        for keeps_arrays in [false, true] {
            let less = matches!(found, Ok(None))
                .then(|| without_unread_data(&text, coverage, keeps_arrays));
            if let Some(less) = less.filter(|it| it.trim_end() != text.trim_end()) {
                found = compile(&less).map(|own| Some((less, own?)));
                is_stuck = !matches!(found, Ok(Some(_)));
            }
        }
        match found {
            Ok(Some((less, own))) => (text, shorter) = (less, Some(own)),
            Err(()) if shorter.is_none() => return None,
            _ => break,
        }
    }
    let kept = shorter.as_ref().unwrap_or(whole);
    let unused = whole.argument_keys().filter(|&key| kept.argument_keys().all(|it| it != key));
    let coverage = &kept.program.as_ref()?.1;
    let has_unread =
        is_stuck && without_unread_data(&text, coverage, true).trim_end() != text.trim_end();
    Some((text.trim_end().to_owned(), unused.cloned().collect(), has_unread))
}

/// Answers a request. The tracer recurses deeply, so the thread needs a stack of 32 MiB.
pub fn compile(request: &Request) -> Answer {
    if let Some(task) = &request.template {
        let template = match evotab_tape::project::is_model(task) {
            true => templates::first_task(&request.source, task, request.class.as_deref()),
            false => templates::text_of(task),
        };
        return Answer { template, ..Answer::default() };
    }
    let whole = untrimmed(request);
    let trimmed = trimmed(request, &whole);
    let Some((mut program, _)) = whole.program else { return whole.answer };
    if trimmed.is_none() && program.objections.is_empty() {
        program.objections.push(UNTRIMMED.into());
    }
    let (source, unused, has_unread) =
        trimmed.unwrap_or_else(|| (request.source.to_string(), vec![], false));
    (program.trimmed_source, program.unused) = (source, unused);
    program.cautions.extend(has_unread.then(|| UNREAD_DATA.into()));
    program.code_hash = code_hash(&program.trimmed_source);
    Answer { program: Some(program.into()), ..whole.answer }
}
