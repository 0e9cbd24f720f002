//! Trains a class's runs again, a slice at a time, and marks each.

use super::roster::{Entry, Roster};
use super::rules::{GRACE, read_link};
use super::{Assignment, Mark, Status};
use crate::compare::result::Checkpoint;
use evotab_core::fingerprint::Fingerprint;
use evotab_core::rollout::Budget;
use evotab_core::run::Run;
use evotab_core::spec::{Claim, Spec, Stake};
use evotab_math::parallel::Threads;
use evotab_text::error::Cause;
use std::collections::BTreeMap;

enum Trained {
    Whole { fingerprint: Fingerprint, score: Option<f64>, used: u64 },
    FarOverBudget,
    TooLarge(String),
}

struct Submission {
    name: String,
    handed_in: String,
    /// The run with its settings as text, or else what is wrong with the link.
    run: Result<(Spec, String), (Status, String)>,
}

pub struct Marking {
    pub assignment: Assignment,
    submissions: Vec<Submission>,
    /// By the runs' settings, so that a duplicate is not trained twice.
    trained: BTreeMap<String, Trained>,
    /// The submissions before this one are marked.
    next: usize,
    run: Option<Run>,
    threads: Threads,
}

impl Submission {
    fn new(Entry { name, answer, link }: Entry) -> Self {
        let handed_in = link.clone().map(|link| link.unwrap_or(answer)).unwrap_or_default();
        let run = match link.map(|link| read_link(&link?)) {
            None => Err((Status::Missing, String::new())),
            Some(Err(error)) if error.cause == Cause::CutLink => {
                Err((Status::Cut, "Ask for it again.".to_owned()))
            }
            Some(Err(error)) => {
                let text = error.diagnostics.first().map(ToString::to_string).unwrap_or_default();
                let cause = text.split_inclusive(". ").next().unwrap_or_default();
                let is_outdated = error.cause == Cause::Outdated;
                let status = if is_outdated { Status::Outdated } else { Status::Unreadable };
                Err((status, cause.trim_end().to_owned()))
            }
            Some(Ok(spec)) => {
                let (claim, settings) = (spec.claim, spec.to_string());
                Ok((spec.alone().claiming(claim), settings))
            }
        };
        Self { name, handed_in, run }
    }
}

impl Marking {
    pub fn new(assignment: Assignment, roster: Roster, threads: usize) -> Self {
        Self {
            assignment,
            submissions: roster.entries.into_iter().map(Submission::new).collect(),
            trained: BTreeMap::new(),
            next: 0,
            run: None,
            threads: Threads::new(threads),
        }
    }

    /// The rows that are marked, and all rows.
    pub fn progress(&self) -> (usize, usize) {
        (self.next, self.submissions.len())
    }

    /// Works for a moment, and says whether every row is marked.
    pub fn advance(&mut self) -> bool {
        let Self { assignment, submissions, trained, next, run, threads } = self;
        let Some(submission) = submissions.get(*next) else { return true };
        if let Ok((spec, settings)) = &submission.run
            && !trained.contains_key(settings)
        {
            let Some(result) = train(assignment, spec, run, threads) else { return false };
            trained.insert(settings.clone(), result);
            *run = None;
        }
        *next += 1;
        *next == submissions.len()
    }

    fn mark(&self, index: usize) -> Mark {
        let (Submission { name, handed_in, run }, rules) =
            (&self.submissions[index], &self.assignment);
        let (name, handed_in) = (name.clone(), handed_in.clone());
        let mut mark = Mark { row: index + 1, name, handed_in, ..Mark::default() };
        let (spec, settings) = match run {
            Ok(run) => run,
            Err((status, note)) => return Mark { status: *status, note: note.clone(), ..mark },
        };
        mark.rules_broken = rules.broken_by(spec);
        mark.link = Some(match spec.claim {
            Claim::Fingerprint(claimed) => spec.link(spec.iterations(), claimed),
            Claim::None | Claim::Edited => settings.clone(),
        });
        let Some(trained) = self.trained.get(settings) else { return mark };
        mark.status = match (spec.claim, trained) {
            (Claim::None, _) => Status::Typed,
            (Claim::Edited, _) => Status::Edited,
            (Claim::Fingerprint(claimed), Trained::Whole { fingerprint, .. }) => {
                if claimed == *fingerprint { Status::Reproduced } else { Status::Differs }
            }
            _ => Status::Unchecked,
        };
        match *trained {
            Trained::TooLarge(ref why) => mark.note.clone_from(why),
            Trained::FarOverBudget => mark.rules_broken.push("over twice the budget".to_owned()),
            Trained::Whole { score, used, .. } => {
                let meets = |target| score.is_some_and(|score| score >= target);
                (mark.score, mark.used) = (score, Some(used));
                mark.target_met = rules.target().map(meets);
                mark.rules_broken
                    .extend(rules.is_over_budget(used).then(|| "over the budget".to_owned()));
                mark.note.extend(score.is_none().then_some("A test episode diverged."));
            }
        }
        if mark.status == Status::Differs
            && let Some(why) = spec.correction(Stake::Training)
        {
            (mark.status, mark.note) = (Status::Outdated, why);
        }
        if mark.note.is_empty() && rules.is_own_run(spec) {
            mark.note.push_str("It is the very run that was handed out.");
        }
        mark.reproduced = mark.status == Status::Reproduced;
        mark.passed =
            mark.reproduced && mark.target_met != Some(false) && mark.rules_broken.is_empty();
        mark
    }

    /// What two rows share if they are one run. A title or more test episodes do not disguise it.
    fn identity(&self, submission: &Submission) -> Option<String> {
        let (_, settings) = submission.run.as_ref().ok()?;
        Some(match self.trained.get(settings) {
            Some(Trained::Whole { fingerprint, .. }) => fingerprint.to_string(),
            _ => settings.clone(),
        })
    }

    pub fn marks(&self) -> Vec<Mark> {
        let mut marks: Vec<Mark> = (0..self.submissions.len()).map(|at| self.mark(at)).collect();
        let mut groups = BTreeMap::<String, Vec<usize>>::new();
        for (row, submission) in (1..).zip(&self.submissions) {
            if let Some(identity) = self.identity(submission) {
                groups.entry(identity).or_default().push(row);
            }
        }
        for rows in groups.values() {
            for &row in rows {
                marks[row - 1].duplicates = rows.iter().copied().filter(|it| *it != row).collect();
            }
        }
        marks
    }
}

/// One slice of the run in this slot. None while there is more to do.
fn train(
    rules: &Assignment,
    spec: &Spec,
    slot: &mut Option<Run>,
    threads: &Threads,
) -> Option<Trained> {
    if let Some(why) = slot.is_none().then(|| rules.why_too_large(spec)).flatten() {
        return Some(Trained::TooLarge(why));
    }
    let run = slot.get_or_insert_with(|| Run::forgetful(spec.clone()));
    threads.run(|| run.work(u32::MAX, &mut Budget::slice()));
    let used = Checkpoint::of(run, None).used(rules.unit());
    if rules.is_over_budget(used.div_ceil(GRACE)) {
        return Some(Trained::FarOverBudget);
    }
    Some(Trained::Whole { fingerprint: run.fingerprint, score: run.evaluation()?.score, used })
}
