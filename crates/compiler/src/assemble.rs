//! From a traced episode to a program, or to every line that stands in its way.

use super::clocks;
use super::emit::emit;
use super::episode::Episode;
use super::graph::{Form, Id};
use super::horizon::{Counted, USUAL_HORIZON};
use super::liveness::{Needs, tainted};
use super::outline::{MOST_SCALED, Parameter};
use super::state::Plan;
use super::tracer::{Complaint, Phase, Stop, Tracer};
use super::value::Value;
use evotab_tape::code::{Code, Op};
use evotab_tape::program::{ArgumentKind, Problem, Program, Quantity, Request, are_alike};

const MOST_STATE: usize = 4096;
const MOST_INSTRUCTIONS: usize = 100_000;

/// Finds the line of a place in a text.
pub(super) struct Lines(Vec<u32>);

impl Lines {
    pub(super) fn of(source: &str) -> Self {
        Self(source.match_indices('\n').map(|it| it.0 as u32).collect())
    }

    pub(super) fn line(&self, at: u32) -> u32 {
        self.0.partition_point(|&end| end < at) as u32 + 1
    }

    /// In the file's order, and each once.
    pub(super) fn problems(&self, complaints: Vec<Complaint>) -> Vec<Problem> {
        let mut all: Vec<_> = complaints
            .into_iter()
            .map(|it| Problem { line: self.line(it.at), message: it.message })
            .collect();
        all.sort_by(|a, b| (a.line, &a.message).cmp(&(b.line, &b.message)));
        all.dedup();
        all
    }
}

impl Tracer<'_> {
    /// Why tracing stopped, if not at something unknown.
    pub(super) fn complaint_of(&mut self, stop: Stop) -> Complaint {
        match (stop, self.sites.last()) {
            (Stop::Limit(message), _) => Complaint { at: self.at, message: message.to_owned() },
            (_, Some(site)) => site.clone(),
            _ => Complaint { at: self.at, message: "This never returns.".to_owned() },
        }
    }

    fn problems_among(&self, nodes: impl IntoIterator<Item = Id>) -> Vec<Complaint> {
        let problem = |id| {
            if let Form::Unknown(own) = self.graph[id].form {
                Some(self.problems[own as usize].clone())
            } else {
                None
            }
        };
        nodes.into_iter().filter_map(problem).collect()
    }

    pub(super) fn problems_behind(&self, outputs: Vec<Id>) -> Vec<Complaint> {
        self.problems_among(
            Needs::of(&self.graph, &Phase { outputs, ..Phase::default() }, &[])
                .found(&mut |_| None)
                .nodes,
        )
    }

    fn name_of(&self, id: Id) -> Option<String> {
        let id = self.graph.unrounded(id);
        let own =
            self.graph.carried_by(id).into_iter().flat_map(|it| [it.first, it.next]).chain([id]);
        let label = own.filter_map(|it| self.labels.get(&it)).max_by_key(|it| it.0);
        let of = |word: &str, op| {
            Some(format!(
                "{word} {}",
                self.name_of(
                    self.graph
                        .applied(op, id)
                        .filter(|it| self.graph.carried_by(it[0]).is_some())?[0]
                )?
            ))
        };
        let label = label.map(|it| self.heap[it.1].trim_start_matches('_').replace('_', " "));
        of("cos", Op::Cos).or_else(|| of("sin", Op::Sin)).or(label)
    }

    /// The file's time limit, or else ours, and whether it is the file's. If the file states one that
    /// cannot be taken, the user must choose, and is told so.
    fn horizon(&mut self, episode: &Episode) -> (u32, bool, Option<Complaint>) {
        let registered = episode.registration.and_then(|it| self.steps_in(it.limit));
        let of_base = self.base.and_then(|base| {
            let is_its = |id| self.spelled(id).is_none_or(|it| are_alike(&it, &base.id));
            let other = self.script_limits.iter().find(|it| it.id.is_none_or(is_its) && self.steps_in(it.steps) != Some(base.horizon))?;
            let message = format!("The script gives the task another time limit than its usual {} steps. Set horizon to the limit that you want.", base.horizon);
            Some(Complaint { at: other.at, message })
        });
        let ours = match (episode.counted(&self.graph, registered), registered) {
            (Counted::AtMost(steps), _) | (_, Some(steps)) => return (steps, true, of_base),
            (Counted::Soonest(steps), _) => (2 * steps).max(USUAL_HORIZON),
            (Counted::Nothing, _) => USUAL_HORIZON,
        };
        let is_its =
            |id| !matches!(id, Value::Text(_)) || self.registrations.iter().any(|it| it.id == id);
        let in_script =
            self.script_limits.iter().filter(|it| it.id.is_none_or(is_its) && self.base.is_none());
        let registered =
            episode.registration.filter(|it| it.limit != Value::None).map(|it| (it.at, it.limit));
        let stated: Vec<_> = registered
            .into_iter()
            .chain(in_script.map(|it| (it.at, it.steps)))
            .map(|it| (it.0, self.steps_in(it.1)))
            .collect();
        let Some(&(at, first)) = stated.first() else { return (ours, false, of_base) };
        let (at, cause) = match (stated.iter().find(|it| it.1.is_none() || it.1 != first), first) {
            (None, Some(steps)) => {
                self.reach.needed_at.insert(at);
                return (steps, true, None);
            }
            (Some(&(at, Some(_))), _) => (at, "The file gives its task several time limits"),
            (other, _) => (
                other.map_or(at, |it| it.0),
                "This time limit cannot be worked out, or is over 1,000,000 steps",
            ),
        };
        let message = format!(
            "{cause}. Set horizon to the number of steps that an episode may last, or give register that number as max_episode_steps."
        );
        (ours, false, Some(Complaint { at, message }))
    }

    /// Those that may be multiplied, and the two that are.
    fn variation(
        &self,
        parameters: &[Parameter],
        plan: &Plan,
        wanted: &[String],
    ) -> Result<(Vec<bool>, Vec<usize>), Complaint> {
        let used = plan.live.iter().fold(0, |all, &it| all | self.graph[it].factors);
        let has = |mask: u32, index: usize| index < MOST_SCALED && mask >> index & 1 == 1;
        let is_real = |index: usize| parameters[index].argument.kind == ArgumentKind::Real;
        let all = 0..parameters.len();
        let scalable = all
            .clone()
            .map(|it| has(used & !self.pinned, it) || is_real(it) && has(used | self.pinned, it))
            .collect();
        let mut free: Vec<usize> =
            all.filter(|&it| has(used & !self.pinned, it) && self.base.is_none()).collect();
        free.sort_by_key(|&it| !is_real(it));
        let place = |key: &String| {
            free.iter().copied().find(|&it| are_alike(&parameters[it].argument.key, key)).ok_or_else(|| {
                let keys: Vec<&str> = free.iter().map(|&it| &*parameters[it].argument.key).collect();
                let keys = if keys.is_empty() { "none".to_owned() } else { keys.join(", ") };
                let message = format!("vary cannot have {key}. It takes numbers that are not 0 and decide no size or branch: {keys}.");
                Complaint { at: parameters.first().map_or(0, |it| it.argument.line), message }
            })
        };
        let mut chosen = if wanted.is_empty() {
            free.clone()
        } else {
            wanted.iter().map(place).collect::<Result<_, _>>()?
        };
        chosen.dedup();
        chosen.truncate(2);
        chosen.sort_unstable();
        Ok((scalable, chosen))
    }

    pub(super) fn assemble(
        &mut self,
        episode: &mut Episode,
        parameters: &[Parameter],
        request: &Request,
        lines: &Lines,
    ) -> Result<Program, Vec<Complaint>> {
        let (horizon, has_own_limit, unclear) = self.horizon(episode);
        self.object_to_fixed_draws(episode, request.makes_new_objects);
        if !self.graph.is_double {
            // A user may lengthen an episode that the file does not end.
            let ticks = if has_own_limit && episode.registration.is_none() {
                horizon
            } else {
                horizon.max(10_000)
            };
            self.pinned |= clocks::correct(&mut self.graph, &mut episode.carried, ticks as usize);
        }
        let phases = [&episode.reset, &episode.step, &episode.behaviour.0, &episode.drawing.0];
        let mut is_tainted =
            tainted(&self.graph, &phases.iter().flat_map(|it| &it.loops).collect::<Vec<_>>());
        if episode.drawing.0.outputs.iter().any(|it| is_tainted[it.0 as usize]) {
            let (phase, _) = std::mem::take(&mut episode.drawing);
            for Complaint { at, message } in self
                .problems_behind(phase.outputs)
                .into_iter()
                .min_by_key(|it| (it.at, it.message.clone()))
                .into_iter()
            {
                self.cautions
                    .push(Complaint { at, message: format!("draw is not shown. {message}") });
            }
        }
        let plan = Plan::new(&mut self.graph, episode, &mut is_tainted, self.base);
        let mut problems = [
            self.problems_among(plan.live.iter().copied()),
            self.problems_behind(self.needed.clone()),
            self.refusals.clone(),
        ]
        .concat();
        let count = plan.live.iter().filter(|&&it| self.graph[it].known.is_none()).count();
        for (what, size, most) in [
            ("numbers of state", plan.state.len(), MOST_STATE),
            ("operations", count, MOST_INSTRUCTIONS),
        ] {
            let message = format!("This task takes {size} {what}, and the limit is {most}.");
            self.is_too_large |= size > most;
            problems.extend((size > most).then_some(Complaint { at: self.at, message }));
        }
        if !problems.is_empty() {
            return Err(problems);
        }
        let (scalable, varied) =
            self.variation(parameters, &plan, &request.vary).map_err(|it| vec![it])?;
        let (action, mut sites) = (episode.spaces.action_size(), Vec::new());
        let mut code = |varied: &[usize]| {
            self.with_own_sites(
                emit(&self.graph, &plan, &is_tainted, action, varied),
                &mut sites,
                lines,
            )
        };
        let (code, varied) = (code(&[]), (!varied.is_empty()).then(|| (code(&varied), varied)));

        let named = |index, id, otherwise: &str| {
            self.name_of(id).unwrap_or_else(|| format!("{otherwise}[{index}]"))
        };
        let observations =
            episode.spaces.observations.iter().cloned().zip(&plan.observe.outputs).enumerate();
        let observations = observations.map(|(index, (own, &id))| Quantity {
            name: if own.name.is_empty() { named(index, id, "obs") } else { own.name },
            ..own
        });
        let steps = |phase: &evotab_tape::code::Tape| {
            phase.instructions.iter().filter(|it| matches!(it.op, Op::BaseStep | Op::Loop)).count()
        };
        let reward_threshold = match episode.registration.map(|it| it.threshold) {
            Some(Value::Num(num)) => self.graph[num.id].known,
            _ => None,
        };
        let is_in_step = (steps(&code.reset), steps(&code.step)) == (0, 1)
            && plan
                .step
                .outputs
                .get(3)
                .is_some_and(|&it| matches!(self.graph[it].form, Form::Result(..)));
        Ok(Program {
            pushed: plan.state[..plan.pushed]
                .iter()
                .enumerate()
                .map(|(index, &id)| named(index, id, "state"))
                .collect(),
            observations: observations.collect(),
            parts: episode.spaces.parts.clone(),
            actions: episode.spaces.actions.clone(),
            action_form: episode.spaces.action_form.clone(),
            behaviour: episode.behaviour.1.clone(),
            drawing: episode.drawing.1.clone(),
            horizon,
            has_own_limit,
            unclear_limit: lines.problems(unclear.into_iter().collect()).pop(),
            is_reordered: episode.spaces.is_reordered,
            changes_only_reward: is_in_step && plan.sees_as_base && !self.changes_base,
            reward_threshold: reward_threshold.filter(|it| it.is_finite()),
            step_seconds: episode.step_seconds.map(|it| it as f32),
            cautions: lines.problems(self.cautions.clone()),
            objections: Vec::new(),
            reached: String::new(),
            essence: 0,
            unused: Vec::new(),
            code,
            varied,
            scalable,
            is_in_step,
            sees_as_base: plan.sees_as_base,
            sites,
        })
    }

    /// With its sites numbered among those that are kept.
    fn with_own_sites(&self, mut code: Code, sites: &mut Vec<Problem>, lines: &Lines) -> Code {
        let mut numbers = rustc_hash::FxHashMap::default();
        for own in [&mut code.reset, &mut code.step, &mut code.describe, &mut code.draw]
            .into_iter()
            .chain(code.fused.as_mut().map(|it| &mut it.tape))
            .flat_map(|it| &mut it.instructions)
        {
            let site = match own.op {
                Op::Check => &mut own.operands[1],
                Op::CheckWhole | Op::Again => &mut own.operands[2],
                _ => continue,
            };
            let Complaint { at, message } = &self.sites[*site as usize];
            *site = *numbers.entry((lines.line(*at), message)).or_insert_with_key(
                |&(line, message)| {
                    sites.push(Problem { line, message: message.clone() });
                    sites.len() as u32 - 1
                },
            );
        }
        code
    }
}
