//! Random programs must give what CPython recorded for them, or be refused.

use super::recorded::{Finding, Recorded};
use rayon::prelude::*;
use std::path::Path;

/// The compiler recurses deeply.
const STACK: usize = 64 << 20;

fn recorded(path: &Path) -> Vec<Recorded> {
    std::fs::read_to_string(path)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn sample() -> Vec<Recorded> {
    recorded(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/programs.jsonl"))
}

fn findings(programs: &[Recorded]) -> Vec<Finding> {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK).build().unwrap();
    pool.install(|| programs.par_iter().map(Recorded::finding).collect())
}

/// Gives how many were refused.
fn check_programs(programs: &[Recorded]) -> usize {
    let (mut raise, mut refused, mut wrong) = (0, 0, Vec::new());
    for (program, finding) in programs.iter().zip(findings(programs)) {
        match finding {
            Finding::Agrees => {}
            Finding::Raises => raise += 1,
            Finding::Refused(cause) => {
                refused += 1;
                println!("Seed {} is refused. {cause}", program.seed);
            }
            Finding::Disagrees(how) => wrong.push(format!("Seed {}: {how}", program.seed)),
        }
    }
    let slack = programs.iter().flat_map(|it| &it.slack);
    let loose = slack.clone().filter(|it| **it > 1e-4).count() as f64 / slack.count() as f64;
    println!(
        "{} programs: {} disagree, {refused} are refused, and {raise} raise as in CPython. \
         {:.2}% of values lie on the edge of a branch.",
        programs.len(),
        wrong.len(),
        100.0 * loose
    );
    assert!(wrong.is_empty(), "these disagree with CPython:\n{}", wrong.join("\n"));
    refused
}

#[test]
fn random_programs_step_as_in_cpython() {
    let draws = |name: &String| name.contains("random.") || name.starts_with("Generator.");
    // These use a fixed seed, whose numbers the compiler may refuse to make.
    let (seeded, others): (Vec<_>, Vec<_>) =
        sample().into_iter().partition(|it| it.calls.iter().any(draws));
    let refused = check_programs(&others);
    assert!(4 * refused < others.len(), "{refused} are refused");
    check_programs(&seeded);
}

#[test]
fn an_error_in_the_tenth_digit_is_a_disagreement() {
    let is_double = |it: &Recorded| it.source.contains("TABLE") && !it.source.contains("float32");
    let program = sample().into_iter().find(is_double).unwrap();
    let source = program.source.replace("TABLE - 0.9", "TABLE - 0.9000000001");
    let found = findings(&[program.clone(), Recorded { source, ..program }]);
    assert!(matches!(found[..], [Finding::Agrees, Finding::Disagrees(_)]), "{found:?}");
}

/// Another test sees to it that the manual's table lists the whole library.
#[test]
fn every_function_of_the_library_has_a_generated_call() {
    let called: Vec<String> = sample().into_iter().flat_map(|it| it.calls).collect();
    let manual = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/own-tasks.md");
    let manual = std::fs::read_to_string(manual).unwrap();
    let table = manual.lines().skip_while(|it| *it != "| From | Names |").skip(2);
    let mut names = Vec::new();
    for line in table.take_while(|it| it.starts_with('|')) {
        let (row, listed) = (line.split('`').nth(1).unwrap(), line.split('|').nth(2).unwrap());
        names.extend(listed.split(',').map(|name| format!("{row}.{}", name.trim())));
    }
    // Environments and wrappers are compared with Gymnasium's by `check_own_tasks.py`.
    names.retain(|name| !name.starts_with("gymnasium.") || name.starts_with("gymnasium.spaces."));
    assert!(names.contains(&"numpy.argmax".to_owned()));
    names.retain(|name| !called.contains(name));
    assert!(names.is_empty(), "run scripts/fixtures/record_programs.py again, for {names:?}");
}

#[test]
#[ignore = "needs CPython's steps: npm run bench -- programs"]
fn live_programs_agree() {
    check_programs(&recorded(std::env::var_os("EVOTAB_RECORDINGS").unwrap().as_ref()));
}
