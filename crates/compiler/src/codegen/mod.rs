//! The back end. It turns a traced episode into a program, or lists every line that prevents that.
//!
//! `state.rs` decides which nodes are the episode's state, `emit.rs` selects instructions for the
//! live nodes, and `registers.rs` allocates their registers. No Python is interpreted here.

mod emit;
mod induction;
mod registers;
mod state;

use crate::diagnostics::{Diagnostics, Lines, Located, located};
use crate::graph::{Def, Graph, poisoned};
use crate::task::{Episode, MOST_SCALED, TimeLimit};
use emit::emit;
use evotab_tape::code::{Code, Op, Tape};
use evotab_tape::program::{Argument, ArgumentKind, Program, Quantity, Request, are_alike};
use evotab_text::error::Diagnostic;
use induction::correct_induction_variables;
use rustc_hash::FxHashMap;
use state::TapePlan;

const MOST_STATE: usize = 4096;
const MOST_INSTRUCTIONS: usize = 100_000;

/// For each argument, whether a multiple of it makes sense, and the two arguments to vary.
fn variation(
    graph: &Graph,
    plan: &TapePlan,
    arguments: &[Argument],
    request: &Request,
) -> Result<(Vec<bool>, Vec<usize>), Located> {
    let used = plan.live.iter().fold(0, |all, &it| all | graph[it].factors);
    let has = |mask: u32, index: usize| index < MOST_SCALED && mask >> index & 1 == 1;
    let is_free = |index: usize| has(used & !graph.specialised, index);
    let is_real = |index: usize| arguments[index].kind == ArgumentKind::Real;
    let is_scalable = |it| is_free(it) || is_real(it) && has(used | graph.specialised, it);
    let mut free: Vec<usize> =
        (0..arguments.len()).filter(|&it| is_free(it) && request.base.is_none()).collect();
    free.sort_by_key(|&it| !is_real(it));
    let index_of = |key: &String| {
        free.iter().copied().find(|&it| are_alike(&arguments[it].key, key)).ok_or_else(|| {
            let keys: Vec<&str> = free.iter().map(|&it| &*arguments[it].key).collect();
            let keys = if keys.is_empty() { "none".to_owned() } else { keys.join(", ") };
            let message = format!("vary cannot have {key}. It takes numbers that are not 0 and decide no size or branch: {keys}.");
            located(arguments.first().map_or(0, |it| it.line), Diagnostic::from(message).about("vary"))
        })
    };
    let asked: Vec<usize> = request.vary.iter().map(index_of).collect::<Result<_, _>>()?;
    let mut chosen = if asked.is_empty() { free } else { asked };
    chosen.dedup();
    chosen.truncate(2);
    chosen.sort_unstable();
    Ok(((0..arguments.len()).map(is_scalable).collect(), chosen))
}

/// Fails if live code is poisoned or too large. A poisoned `draw` is only left out, with a warning.
fn checked_plan(
    graph: &mut Graph,
    diagnostics: &mut Diagnostics,
    episode: &mut Episode,
    request: &Request,
) -> Result<TapePlan, Vec<Located>> {
    let regions = [&episode.reset, &episode.step, &episode.behaviour.0, &episode.drawing.0];
    let is_poisoned = poisoned(graph, &regions);
    if episode.drawing.0.outputs.iter().any(|it| is_poisoned[it.0 as usize]) {
        let causes = diagnostics.causes_behind(graph, &episode.drawing.0.outputs);
        let first = causes.into_iter().map(|it| (it.at, it.what.message)).min();
        let warning = |(at, why)| located(at, format!("draw is not shown. {why}"));
        diagnostics.warnings.extend(first.map(warning));
        episode.drawing = Default::default();
    }
    let plan = TapePlan::new(graph, episode, is_poisoned, request.base.as_ref());
    let mut errors = diagnostics.causes_among(graph, &plan.live);
    errors.extend(diagnostics.causes_behind(graph, &diagnostics.live_poison));
    errors.extend(diagnostics.errors.clone());
    let count = plan.live.iter().filter(|&&it| graph[it].known.is_none()).count();
    let state = ("numbers of state", plan.state.len(), MOST_STATE);
    for (what, size, most) in [state, ("operations", count, MOST_INSTRUCTIONS)] {
        let message = format!("This task takes {size} {what}, and the limit is {most}.");
        diagnostics.is_too_large |= size > most;
        errors.extend((size > most).then_some(located(diagnostics.at, message)));
    }
    if errors.is_empty() { Ok(plan) } else { Err(errors) }
}

/// The `line` of each argument must still be its offset in the file.
pub fn assemble(
    graph: &mut Graph,
    diagnostics: &mut Diagnostics,
    episode: &mut Episode,
    (arguments, limit): (&[Argument], TimeLimit),
    request: &Request,
) -> Result<Program, Vec<Located>> {
    if !graph.is_double {
        // A user may lengthen an episode that the file's own code does not end.
        let ends_itself = limit.is_own && episode.registration.is_none();
        let steps = if ends_itself { limit.steps } else { limit.steps.max(10_000) };
        correct_induction_variables(graph, &mut episode.phis, steps as usize);
    }
    let plan = checked_plan(graph, diagnostics, episode, request)?;
    let (scalable, varied) = variation(graph, &plan, arguments, request).map_err(|it| vec![it])?;
    let (spaces, lines, mut sites) = (&episode.spaces, Lines::of(&request.source), Vec::new());
    let mut code = |varied: &[usize]| {
        let code = emit(graph, &plan, spaces.action_size(), varied);
        renumber_sites(code, &diagnostics.sites, &mut sites, &lines)
    };
    let (code, varied) = (code(&[]), (!varied.is_empty()).then(|| (code(&varied), varied)));

    let named = |index: usize, id, of: &str| graph.name_of(id).unwrap_or(format!("{of}[{index}]"));
    let observations = spaces.observations.iter().cloned().zip(&plan.observe.outputs).enumerate();
    let observations = observations.map(|(index, (own, &id))| Quantity {
        name: if own.name.is_empty() { named(index, id, "obs") } else { own.name },
        ..own
    });
    let steps = |tape: &Tape| {
        tape.instructions.iter().filter(|it| matches!(it.op, Op::BaseStep | Op::Loop)).count()
    };
    let is_in_step = (steps(&code.reset), steps(&code.step)) == (0, 1)
        && plan.step.outputs.get(3).is_some_and(|&it| matches!(graph[it].def, Def::Result(..)));
    let threshold = episode.registration.and_then(|it| graph[it.threshold.as_num()?.id].known);
    Ok(Program {
        pushed: (0..plan.pushed).map(|index| named(index, plan.state[index], "state")).collect(),
        observations: observations.collect(),
        parts: spaces.parts.clone(),
        actions: spaces.actions.clone(),
        action_form: spaces.action_form.clone(),
        declared: episode.declared.clone(),
        behaviour: episode.behaviour.1.clone(),
        drawing: episode.drawing.1.clone(),
        robot: None,
        horizon: limit.steps,
        has_own_limit: limit.is_own,
        unclear_limit: lines.problems(limit.unclear.into_iter().collect()).pop(),
        is_reordered: spaces.is_reordered,
        changes_only_reward: is_in_step && plan.sees_as_base && !episode.changes_base,
        reward_threshold: threshold.filter(|it| it.is_finite()),
        step_seconds: episode.step_seconds.map(|it| it as f32),
        cautions: lines.problems(diagnostics.warnings.clone()),
        objections: Vec::new(),
        trimmed_source: String::new(),
        code_hash: 0,
        unused: Vec::new(),
        code,
        varied,
        scalable,
        is_in_step,
        sees_as_base: plan.sees_as_base,
        sites,
    })
}

/// Most checks are dead, so only the messages of those in the code are `kept` in the program.
fn renumber_sites(
    mut code: Code,
    all: &[Located],
    kept: &mut Vec<Diagnostic>,
    lines: &Lines,
) -> Code {
    let mut numbers = FxHashMap::default();
    let tapes = [&mut code.reset, &mut code.step, &mut code.describe, &mut code.draw];
    let tapes = tapes.into_iter().chain(code.fused.as_mut().map(|it| &mut it.tape));
    for instruction in tapes.flat_map(|it| &mut it.instructions) {
        let site = match instruction.op {
            Op::Check => &mut instruction.operands[1],
            Op::CheckWhole | Op::Again => &mut instruction.operands[2],
            _ => continue,
        };
        let Located { at, what } = &all[*site as usize];
        *site = *numbers.entry((lines.line(*at), &what.message)).or_insert_with(|| {
            kept.push(lines.placed(located(*at, what.clone())));
            kept.len() as u32 - 1
        });
    }
    code
}
