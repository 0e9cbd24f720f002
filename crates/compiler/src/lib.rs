//! Compiles a Gymnasium file to tapes: code that plays many episodes side by side. A tape has no
//! branches, apart from loops that run until every lane has left them.
//!
//! The file is data, and is never given to Python. It passes through these modules in order:
//!
//! 1. `syntax` parses it.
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
mod syntax;
mod task;
mod templates;
mod trace;
mod trim;

use codegen::assemble;
use diagnostics::{Lines, Located};
use heap::Value;
use task::keys_for;
use trace::{FUEL, Mode, NEEDS_WINDOW, Stop, Traced, Tracer, WINDOWS};
use trim::{Coverage, are_equivalent, code_hash};

#[cfg(test)]
mod tests;

use evotab_tape::program::{Answer, Class, Outline, Program, Request};
use ruff_python_ast::{ModModule, Stmt};
use ruff_python_parser::Parsed;

const MOST_PROBLEMS: usize = 50;
/// All compilations that check a trimmed file share this fuel. Each also pays the fixed cost.
const TRIMMING_FUEL: usize = 8 * FUEL;
const FIXED_COST: usize = FUEL / 40;
const UNTRIMMED: &str = "evotab could not tell which parts of this file training needs, so a link would hold all of it. \
    Take out what training does not use, such as the script and the drawing code.";

/// An answer, before its file is trimmed.
#[derive(Default)]
struct Compiled {
    answer: Answer,
    parsed: Option<Parsed<ModModule>>,
    program: Option<(Program, Coverage)>,
    was_strict: bool,
    fuel_used: usize,
}

impl Compiled {
    fn argument_keys(&self) -> impl Iterator<Item = &String> {
        self.answer.outline.iter().flat_map(|it| &it.arguments).map(|it| &it.key)
    }
}

/// Runs the pipeline once. It fills in as much of the answer as it gets to, and gives the errors.
fn attempt<'a>(
    tracer: &mut Tracer<'a>,
    statements: &'a [Stmt],
    request: &Request,
    Compiled { answer, program, .. }: &mut Compiled,
) -> Traced<Vec<Located>> {
    let lines = Lines::of(&request.source);
    tracer.load_file(statements)?;
    let (classes, heap) = (tracer.candidates(), &tracer.heap);
    let names: Vec<String> = classes.iter().map(|&it| heap[heap[it].name].to_string()).collect();
    let class = |((key, name), &class)| Class { key, name, is_wrapper: heap.is_wrapper(class) };
    answer.classes = keys_for(&names).into_iter().zip(names).zip(&classes).map(class).collect();
    let chosen = match tracer.choose(&classes, &answer.classes, request) {
        Ok(chosen) => chosen,
        Err(problem) => {
            // If there is no class, the likelier cause is that one could not be defined.
            let defined = statements.iter().filter_map(Stmt::as_class_def_stmt);
            let defined = defined.filter(|_| classes.is_empty());
            let values: Vec<Value> =
                defined.map(|it| tracer.heap.named(tracer.file, &it.name)).collect();
            tracer.propagate_poison(&values)?;
            answer.problems.push(problem);
            return Ok(Vec::new());
        }
    };
    // A wrapper may go round the file's own environment, and that is the one which is registered.
    let class = classes[chosen];
    let inner = classes.iter().copied().find(|&it| !tracer.heap.is_wrapper(it));
    let inner = inner.filter(|_| tracer.heap.is_wrapper(class) && request.base.is_none());
    let registration = tracer.registration(inner.unwrap_or(class), &request.id);
    let parameters = tracer.parameters(class, registration.filter(|_| inner.is_none()));
    let arguments: Vec<_> = parameters.iter().map(|it| it.argument.clone()).collect();
    let ids = tracer.rival_ids(inner.unwrap_or(class));
    let outline =
        answer.outline.insert(Outline { class: chosen, arguments: arguments.clone(), ids });
    outline.arguments.iter_mut().for_each(|it| it.line = lines.line(it.line));
    let Some(texts) = &request.arguments else { return Ok(Vec::new()) };

    let values = tracer.arguments(&parameters, texts, &request.source)?;
    let env = tracer.make(class, values, inner, registration)?;
    let mut episode = tracer.episode(class, env, request.orders_by_space)?;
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
    let coverage = tracer.finish_coverage(&[class, inner.unwrap_or(class)], &assembled);
    if !request.makes_new_objects {
        tracer.check_persistent_state(&episode);
    }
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
        let mut tracer = Tracer::new(request, Mode { window, ..mode }, *fuel);
        let mut compiled = Compiled::default();
        let outcome = attempt(&mut tracer, statements, request, &mut compiled);
        let Tracer { graph, diagnostics, budget, mode, .. } = tracer;
        let is_too_large = matches!(outcome, Err(Stop::Limit(_))) || diagnostics.is_too_large;
        let errors = outcome.unwrap_or_else(|stop| match stop {
            Stop::Poison(poison) => diagnostics.causes_behind(&graph, &[poison.id]),
            Stop::Unreachable if !diagnostics.errors.is_empty() => diagnostics.errors,
            _ => vec![diagnostics.explain(stop)],
        });
        (compiled.was_strict, compiled.fuel_used) = (mode.was_strict, *fuel - budget.fuel);
        *fuel = budget.fuel;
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
fn with_either_api(statements: &[Stmt], request: &Request, is_strict: bool) -> Compiled {
    let (mut fuel, mode) = (FUEL, Mode { is_strict, ..Mode::default() });
    let first = with_any_window(statements, request, mode, &mut fuel);
    let wraps = request.arguments.is_some() && request.base.is_some();
    (wraps && first.program.is_none() && fuel > 0)
        .then(|| with_any_window(statements, request, Mode { is_old_gym: true, ..mode }, &mut fuel))
        .filter(|it| it.program.is_some())
        .unwrap_or(first)
}

/// Earlier releases ignored some code that they could not compile. A file that compiles only in
/// that way still gets a program, so that its stored policies play, but it may not be trained.
fn untrimmed(request: &Request) -> Compiled {
    let parsed = match syntax::parsed(&request.source) {
        Ok(parsed) => parsed,
        Err(error) => {
            let problems = Lines::of(&request.source).problems(vec![error]);
            return Compiled {
                answer: Answer { problems, ..Answer::default() },
                ..Compiled::default()
            };
        }
    };
    let mut compiled = with_either_api(&parsed.syntax().body, request, request.arguments.is_some());
    if compiled.program.is_none() && compiled.was_strict {
        let mut lenient = with_either_api(&parsed.syntax().body, request, false);
        if let Some((program, _)) = &mut lenient.program {
            program.objections = compiled.answer.problems;
            compiled = lenient;
        }
    }
    Compiled { parsed: Some(parsed), ..compiled }
}

/// Gives the trimmed source, and the keys of the arguments that it no longer has. It trims until
/// nothing changes, so that the source in a link gives the same link again.
fn trimmed(request: &Request, whole: &Compiled) -> Option<(String, Vec<String>)> {
    let (mut fuel, mut text, mut shorter) = (TRIMMING_FUEL, request.source.clone(), None);
    while let Compiled { parsed: Some(parsed), program: Some((program, coverage)), .. } =
        shorter.as_ref().unwrap_or(whole)
    {
        let mut compile = |text: &str| {
            fuel = fuel.checked_sub(FIXED_COST).ok_or(())?;
            let own = untrimmed(&Request { source: text.to_owned(), ..request.clone() });
            fuel = fuel.saturating_sub(own.fuel_used);
            // The settings that remain must keep their keys.
            let keeps_keys =
                own.argument_keys().all(|key| whole.argument_keys().any(|it| it == key));
            let is_same = own.program.as_ref().is_some_and(|it| are_equivalent(&it.0, program));
            Ok((keeps_keys && is_same).then_some(own))
        };
        match trim::trimmed(&text, parsed, (program, coverage), &mut compile) {
            Ok(Some((less, own))) => (text, shorter) = (less, Some(own)),
            Err(()) if shorter.is_none() => return None,
            _ => break,
        }
    }
    let kept = shorter.as_ref().unwrap_or(whole);
    let unused = whole.argument_keys().filter(|&key| kept.argument_keys().all(|it| it != key));
    Some((text.trim_end().to_owned(), unused.cloned().collect()))
}

/// Answers a request. The tracer recurses deeply, so the thread needs a stack of 32 MiB.
pub fn compile(request: &Request) -> Answer {
    if let Some(task) = &request.template {
        return Answer { template: templates::text_of(task).to_owned(), ..Answer::default() };
    }
    let whole = untrimmed(request);
    let trimmed = trimmed(request, &whole);
    let Some((mut program, _)) = whole.program else { return whole.answer };
    if trimmed.is_none() && program.objections.is_empty() {
        program.objections.push(UNTRIMMED.into());
    }
    (program.trimmed_source, program.unused) = trimmed.unwrap_or((request.source.clone(), vec![]));
    program.code_hash = code_hash(&program.trimmed_source);
    Answer { program: Some(program.into()), ..whole.answer }
}
