//! Compiles a Gymnasium file to tapes. docs/compiler.md says how.
//!
//! The file is data: it is traced here, and never given to Python.

mod aliases;
mod arrays;
mod assemble;
mod attributes;
mod branches;
mod calls;
mod clocks;
mod comprehensions;
mod cycles;
mod dicts;
mod emit;
mod episode;
mod exceptions;
mod expressions;
mod graph;
mod heap;
mod horizon;
mod indexing;
mod intervals;
mod intrinsics;
mod lasting;
mod layout;
mod library;
mod liveness;
mod loops;
mod merging;
mod modules;
mod names;
mod notes;
mod numbers;
mod operators;
mod outline;
mod registration;
mod script;
mod seeded;
mod sequences;
mod slices;
mod spaces;
mod state;
mod statements;
mod syntax;
mod task_intrinsics;
mod templates;
mod top_level;
mod tracer;
mod trim;
mod value;

use assemble::Lines;
use evotab_tape::program::{Answer, Class, Outline, Problem, Program, Request};
use notes::Reach;
use ruff_python_ast::{ModModule, Stmt};
use ruff_python_parser::Parsed;
use tracer::{Complaint, FUEL, Reading, Stop, Traced, Tracer};
use value::Value;

const MOST_PROBLEMS: usize = 50;
/// For the compilations that check a trimmed file. Each is also charged for its fixed costs.
const TRIMMING_FUEL: usize = 8 * FUEL;
const FIXED_COST: usize = FUEL / 40;

/// An answer, before its file is trimmed.
#[derive(Default)]
struct Compiled {
    answer: Answer,
    parsed: Option<Parsed<ModModule>>,
    program: Option<(Program, Reach)>,
    /// Whether a lenient reading would have gone otherwise.
    was_strict: bool,
    /// The fuel that it took.
    cost: usize,
}

impl Compiled {
    /// Those of the task's arguments.
    fn keys(&self) -> impl Iterator<Item = &String> {
        self.answer.outline.iter().flat_map(|it| &it.arguments).map(|it| &it.key)
    }
}

fn attempt<'a>(
    tracer: &mut Tracer<'a>,
    parsed: &'a Parsed<ModModule>,
    request: &Request,
    Compiled { answer, program, .. }: &mut Compiled,
) -> Traced<Vec<Complaint>> {
    let (lines, statements) = (Lines::of(&request.source), &parsed.syntax().body);
    let module = tracer.load_file(statements)?;
    let classes = tracer.candidates(module);
    let names: Vec<String> =
        classes.iter().map(|&it| tracer.heap[tracer.heap[it].name].to_string()).collect();
    let class = |((key, name), &class)| Class { key, name, is_wrapper: tracer.is_wrapper(class) };
    answer.classes =
        outline::keys_for(&names).into_iter().zip(names).zip(&classes).map(class).collect();
    let place = match tracer.choose(&classes, &answer.classes, request) {
        Ok(place) => place,
        Err(message) => {
            // A class that could not be defined is the likelier cause.
            let names = statements
                .iter()
                .filter_map(Stmt::as_class_def_stmt)
                .filter(|_| classes.is_empty());
            let values: Vec<Value> = names.map(|it| tracer.heap.word(&it.name)).collect();
            let values: Vec<Value> =
                values.into_iter().map(|name| tracer.heap.get(module, name)).collect();
            tracer.require_known(&values)?;
            answer.problems.push(Problem { line: 0, message });
            return Ok(Vec::new());
        }
    };
    // A wrapper may go round the file's own environment, and that is the one which is registered.
    let class = classes[place];
    let inner = classes.iter().copied().find(|&it| !tracer.is_wrapper(it));
    let inner = inner.filter(|_| tracer.is_wrapper(class) && request.base.is_none());
    let registration = tracer.registration(inner.unwrap_or(class), &request.id);
    let parameters = tracer.parameters(class, registration.filter(|_| inner.is_none()));
    let mut arguments: Vec<_> = parameters.iter().map(|it| it.argument.clone()).collect();
    arguments.iter_mut().for_each(|it| it.line = lines.line(it.line));
    let ids = tracer.rival_ids(inner.unwrap_or(class));
    answer.outline = Some(Outline { class: place, arguments, ids });
    let Some(texts) = &request.arguments else { return Ok(Vec::new()) };

    let arguments = tracer.arguments(&parameters, texts, &request.source)?;
    let env = tracer.make(class, arguments, inner, registration)?;
    let mut episode = tracer.episode(class, env, request.orders_by_space)?;
    episode.registration = registration.filter(|_| inner.is_none());
    tracer.move_to_method(class, "reset");
    let mut own = match tracer.assemble(&mut episode, &parameters, request, &lines) {
        Ok(own) => own,
        Err(complaints) => return Ok(complaints),
    };
    let reach = tracer.finished_reach([Some(class), inner], &own);
    if !request.makes_new_objects {
        tracer.object_to_lasting_state(&episode, module);
    }
    own.objections = lines.problems(tracer.objections.clone());
    *program = Some((own, reach));
    Ok(Vec::new())
}

fn traced(
    parsed: &Parsed<ModModule>,
    request: &Request,
    reading: Reading,
    fuel: &mut usize,
) -> Compiled {
    // Most lists that grow are only a history, so their items are kept only if they prove to be read.
    let traced = |window, fuel: &mut usize| {
        let (mut tracer, mut compiled) =
            (Tracer::new(request, reading, window, *fuel), Compiled::default());
        let outcome = attempt(&mut tracer, parsed, request, &mut compiled);
        let is_too_large = matches!(outcome, Err(Stop::Limit(_))) || tracer.is_too_large;
        let complaints = outcome.unwrap_or_else(|stop| match stop {
            Stop::Unknown(unknown) => tracer.problems_behind(vec![unknown.id]),
            Stop::Dead if !tracer.refusals.is_empty() => tracer.refusals.clone(),
            _ => vec![tracer.complaint_of(stop)],
        });
        (compiled.was_strict, compiled.cost, *fuel) =
            (tracer.was_strict, *fuel - tracer.fuel, tracer.fuel);
        let problems = Lines::of(&request.source).problems(complaints);
        compiled.answer.problems.extend(problems.into_iter().take(MOST_PROBLEMS));
        (compiled, is_too_large)
    };
    let (mut compiled, mut is_too_large) = traced(0, fuel);
    if compiled.answer.problems.iter().any(|it| it.message.ends_with(sequences::NEEDS_WINDOW)) {
        for window in layout::WINDOWS {
            (compiled, is_too_large) = traced(window, &mut (*fuel / 2));
            if !is_too_large {
                break;
            }
        }
    }
    *fuel *= usize::from(!is_too_large);
    compiled
}

/// A wrapper is tried on Gymnasium's `step` of five values, and then on Gym's of four.
fn with_either_api(parsed: &Parsed<ModModule>, request: &Request, is_strict: bool) -> Compiled {
    let mut fuel = FUEL;
    let first = traced(parsed, request, Reading { is_strict, is_old: false }, &mut fuel);
    let may_be_old = first.program.is_none()
        && fuel > 0
        && request.arguments.is_some()
        && request.base.is_some();
    may_be_old
        .then(|| traced(parsed, request, Reading { is_strict, is_old: true }, &mut fuel))
        .filter(|it| it.program.is_some())
        .unwrap_or(first)
}

/// Earlier releases passed over some of what they could not follow. A file that compiles only in
/// that way still gets its program, for the policies that were stored with it, but with objections.
fn compiled(parsed: &Parsed<ModModule>, request: &Request) -> Compiled {
    let strict = with_either_api(parsed, request, request.arguments.is_some());
    if strict.program.is_some() || !strict.was_strict {
        return strict;
    }
    let mut lenient = with_either_api(parsed, request, false);
    let Some((program, _)) = &mut lenient.program else { return strict };
    program.objections = strict.answer.problems;
    lenient
}

fn compiled_text(request: &Request) -> Compiled {
    match syntax::parsed(&request.source) {
        Ok(parsed) => {
            let compiled = compiled(&parsed, request);
            Compiled { parsed: Some(parsed), ..compiled }
        }
        Err(complaint) => {
            let problems = Lines::of(&request.source).problems(vec![complaint]);
            Compiled { answer: Answer { problems, ..Answer::default() }, ..Compiled::default() }
        }
    }
}

/// It trims again until nothing changes, so that a link's source gives the same link. It gives the
/// keys of the arguments that are gone too.
fn trimmed(request: &Request, whole: &Compiled) -> Option<(String, Vec<String>)> {
    let (mut fuel, mut text, mut shorter) = (TRIMMING_FUEL, request.source.clone(), None);
    while let Compiled { parsed: Some(parsed), program: Some((program, reach)), .. } =
        shorter.as_ref().unwrap_or(whole)
    {
        let mut compile = |text: &str| {
            fuel = fuel.checked_sub(FIXED_COST).ok_or(())?;
            let own = compiled_text(&Request { source: text.to_owned(), ..request.clone() });
            fuel = fuel.saturating_sub(own.cost);
            // The settings that remain must keep their keys.
            let keeps_keys = own.keys().all(|key| whole.keys().any(|it| it == key));
            let is_alike = own.program.as_ref().is_some_and(|it| trim::are_alike(&it.0, program));
            Ok((keeps_keys && is_alike).then_some(own))
        };
        match trim::trimmed(&text, parsed, (program, reach), &mut compile) {
            Ok(Some((less, own))) => (text, shorter) = (less, Some(own)),
            Err(()) if shorter.is_none() => return None,
            _ => break,
        }
    }
    let is_unused =
        |key: &&String| shorter.as_ref().is_some_and(|it| it.keys().all(|kept| kept != *key));
    Some((text.trim_end().to_owned(), whole.keys().filter(is_unused).cloned().collect()))
}

/// Without the trimming, which takes most of the time.
pub fn untrimmed(request: &Request) -> Answer {
    let Compiled { answer, program, .. } = compiled_text(request);
    Answer { program: program.map(|it| it.0.into()), ..answer }
}

/// It recurses deeply, so it needs a stack of 32 MiB.
pub fn compile(request: &Request) -> Answer {
    if let Some(task) = &request.template {
        return Answer { template: templates::text_of(task).to_owned(), ..Answer::default() };
    }
    let mut whole = compiled_text(request);
    let (reached, unused) = trimmed(request, &whole).unwrap_or_else(|| {
        let message = "evotab could not tell which parts of this file training needs, so a link would hold all of it. \
                       Take out what training does not use, such as the script and the drawing code.";
        whole.program.iter_mut().filter(|it| it.0.objections.is_empty()).for_each(|it| it.0.objections.push(Problem { line: 0, message: message.to_owned() }));
        (request.source.clone(), Vec::new())
    });
    let complete = |(program, _)| {
        Program { essence: trim::essence(&reached), reached, unused, ..program }.into()
    };
    Answer { program: whole.program.map(complete), ..whole.answer }
}
