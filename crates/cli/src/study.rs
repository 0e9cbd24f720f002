//! Carrying out a comparison or a robustness study, whole or in parts, and verifying one.

use super::options::RunOptions;
use super::reporting::{CliResult, Failure, fail, note, print_json, refuse, require_claim, warn};
use super::study_options::StudyOptions;
use super::{progress, study_folder};
use evotab_core::experiment::memory;
use evotab_core::run::clock::system_time;
use evotab_math::stats::larger;
use evotab_session::native::blame;
use evotab_session::study::advance;
use evotab_session::verification::Verification;
use evotab_studies::compare::findings::Findings;
use evotab_studies::compare::study::Study;
use evotab_studies::compare::{Comparison, Job};
use evotab_text::error::quoted;
use evotab_text::words::{listed_up_to, shell_word};
use std::io::Write;
use std::path::{Path, PathBuf};

/// Trains until none of the runs that `wanted` gives is left.
fn train(
    study: &mut Study,
    folder: Option<&Path>,
    threads: usize,
    wanted: impl Fn(&Study) -> Vec<Job>,
) -> CliResult {
    let comparison = &study.comparison;
    let iterations = comparison.arms.iter().map(|arm| arm.spec.with_run(0, 1).most_seconds());
    let left = wanted(study).len() as f64 / comparison.runs() as f64;
    progress::warn_of_time(comparison.cost().1 * left, iterations.fold(0.0, larger), threads);
    let bar = progress::bar(study.comparison.runs() as u64, "runs");
    bar.set_position(study.finished() as u64);
    bar.reset_eta();
    if folder.is_some() {
        progress::catch_interrupts();
    }
    while let jobs @ [_, ..] = &wanted(study)[..] {
        if progress::interrupted() {
            let (finished, runs) = (study.finished(), study.comparison.runs());
            return fail(format!(
                "Interrupted with {finished} of {runs} runs kept. The same command goes on from there."
            ));
        }
        for job in advance(study, jobs)? {
            folder.map(|folder| study_folder::save_result(folder, study, job)).transpose()?;
            bar.inc(1);
        }
    }
    bar.finish_and_clear();
    Ok(())
}

fn print_jobs(
    study: &Study,
    folder: &Path,
    threads: Option<u16>,
    out: &mut dyn Write,
) -> CliResult {
    study.comparison.check_trainable()?;
    let program = std::env::args_os().next().unwrap_or_else(|| "evotab".into());
    let (program, settings) = (program.to_string_lossy(), study.comparison.in_full());
    for job in study.missing() {
        let (job, threads) = (job.to_string(), threads.unwrap_or(1).to_string());
        let place = folder.join("jobs").join(&job);
        let place = place.to_string_lossy();
        let start = [&program, study.comparison.kind.command(), &settings];
        let flags = ["--only", &job, "--threads", &threads, "--force", "--out", &place];
        let words = start.into_iter().chain(flags);
        writeln!(out, "{}", words.map(shell_word).collect::<Vec<_>>().join(" "))?;
    }
    Ok(())
}

fn merge(study: &mut Study, folder: Option<&Path>, others: &[PathBuf]) -> CliResult {
    for other in others {
        std::fs::metadata(other).map_err(|error| blame(other, error))?;
        if study_folder::gather(other, study) == 0 {
            warn(format!("{} holds no finished run.", other.display()));
        }
    }
    if let Some(folder) = folder {
        for job in study.jobs() {
            study_folder::save_result(folder, study, job)?;
        }
    }
    let missing = study.missing();
    let names = listed_up_to(40, &missing);
    let why = match missing.first() {
        None => return Ok(()),
        Some(job) if study.comparison.fresh_seeds().contains(&job.seed) => {
            "The winner is known, and its runs on fresh seeds are missing"
        }
        Some(_) => "These runs are missing",
    };
    fail(format!("{why}: {names}. --jobs prints their commands."))
}

fn report(
    study: &Study,
    findings: &Findings,
    link: Option<&str>,
    json: bool,
    out: &mut dyn Write,
) -> CliResult {
    findings.cautions.iter().for_each(|caution| note(format_args!("note: {caution}")));
    if json {
        return study.arm_records(findings, link).iter().try_for_each(|arm| print_json(arm, out));
    }
    for table in study.comparison.differences_table().into_iter().chain(study.all_tables(findings))
    {
        writeln!(out, "{}", table.aligned())?;
    }
    let conclusion = findings.conclusion.as_deref().unwrap_or_default();
    writeln!(out, "Brackets hold 95% intervals. {conclusion}\n")?;
    for paragraph in study.comparison.verdicts_in_words(&findings.verdicts) {
        writeln!(out, "{paragraph}\n")?;
    }
    writeln!(out, "fingerprint  {}", study.fingerprint().unwrap_or_default())?;
    let link = link.unwrap_or("none: only saved runs of one seed and length make one");
    Ok(writeln!(out, "link         {link}")?)
}

fn finish(
    study: &Study,
    folder: Option<&Path>,
    has_link: bool,
    options: &RunOptions,
    out: &mut dyn Write,
) -> CliResult<Findings> {
    let link = study.link().filter(|_| has_link).map(|link| options.whole_link(&link));
    let (findings, link) = (study.findings(), link.as_deref());
    let saved = folder.map(|folder| {
        study_folder::save_export(folder, study.comparison.kind, &study.bundle(&findings, link))
    });
    saved.unwrap_or(Ok(())).and(report(study, &findings, link, options.json, out))?;
    Ok(findings)
}

/// A study with no finite score has failed, as a run that diverged has.
fn require_a_score(findings: Findings) -> CliResult {
    let has_score = findings.rows.iter().any(|row| row.iqm.is_some())
        || findings.profiles.iter().any(|profile| profile.nominal.is_some());
    if has_score { Ok(()) } else { fail("Every run diverged.") }
}

pub(super) fn start(comparison: Comparison, options: &RunOptions) -> Study {
    progress::warn_of_memory(comparison.room(memory::MOST_TAB_THREADS as usize, memory::TAB).1);
    Study::new(comparison, options.threads(), system_time)
}

/// `source` is the study's own folder, if it was named by that.
pub(super) fn carry_out(
    mut study: Study,
    source: Option<&Path>,
    options: &StudyOptions,
    out: &mut dyn Write,
) -> CliResult {
    let folder = options.out.as_deref().or(source);
    let only = options.only.as_deref().map(|name| {
        let unknown = format!("This study has no run {}. --jobs lists them.", quoted(name));
        study.comparison.job(name).ok_or(Failure::BadInput(unknown))
    });
    let only = only.transpose()?;
    let is_part = only.is_some() || options.jobs;
    let _lock = folder.map(|folder| study_folder::lock(folder, is_part)).transpose()?;
    if let Some(folder) = folder {
        study_folder::prepare(folder, &study.comparison, options.force, true)?;
        study_folder::gather(folder, &mut study);
    }
    if let Some(source) = source.filter(|source| Some(*source) != folder) {
        study_folder::gather(source, &mut study);
    }
    if let Some(warning) = study.comparison.forewarning().filter(|_| only.is_none()) {
        warn(warning);
    }
    if options.jobs {
        let Some(folder) = folder else {
            return refuse("--jobs needs --out, for the runs' files.");
        };
        return print_jobs(&study, folder, options.run.threads, out);
    }
    if let Some(job) = only {
        return train(&mut study, folder, options.run.threads(), |study| {
            Vec::from_iter(study.result(job).is_none().then_some(job))
        });
    }
    if let Some(others) = &options.merge {
        merge(&mut study, folder, others)?;
    } else if study.finished() > 0 {
        let (finished, runs) = (study.finished(), study.comparison.runs());
        note(format_args!("{finished} of {runs} runs are already finished."));
    }
    train(&mut study, folder, options.run.threads(), Study::missing)?;
    if let Some(difference) = Verification::of_study(&study).difference {
        warn(difference);
    }
    finish(&study, folder, true, &options.run, out).and_then(require_a_score)
}

/// For agents that the study's link would not train.
pub(super) fn test_as_given(
    mut study: Study,
    options: &StudyOptions,
    out: &mut dyn Write,
) -> CliResult {
    let folder = options.out.as_deref();
    let _lock = folder.map(|folder| study_folder::lock(folder, false)).transpose()?;
    if let Some(folder) = folder {
        study_folder::prepare(folder, &study.comparison, options.force, false)?;
    }
    train(&mut study, None, options.run.threads(), Study::missing)?;
    finish(&study, folder, false, &options.run, out).and_then(require_a_score)
}

pub(super) fn verify(link: &str, options: &RunOptions, out: &mut dyn Write) -> CliResult {
    let comparison: Comparison = link.parse()?;
    require_claim(comparison.claim, comparison.kind.command())?;
    let mut study = start(comparison, options);
    train(&mut study, None, options.threads(), Study::missing)?;
    if let Some(difference) = Verification::of_study(&study).difference {
        return fail(difference);
    }
    if !options.json {
        writeln!(out, "Verified: the study was reproduced bit for bit.\n")?;
    }
    finish(&study, None, true, options, out).map(drop)
}
