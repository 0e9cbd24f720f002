//! The command line when it is run twice, interrupted or killed.

use crate::common::{EVOTAB, evotab, fails, succeeds, text, train_into};
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

const SMALL: &str = "env=CartPole&population=4&test=2&iterations=2";
const ENDLESS: &str = "env=CartPole&population=4&test=2&iterations=1e7";
const BUSY: &str = "Another evotab is writing";

/// Killed when the test ends, however it does.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

impl Running {
    fn new(arguments: &[&str]) -> Self {
        let mut command = Command::new(EVOTAB);
        Self(
            command
                .args(arguments)
                .args(["--threads", "1"])
                .stdout(Stdio::null())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap(),
        )
    }

    fn until(mut self, has_happened: impl Fn() -> bool) -> Self {
        while !has_happened() {
            assert!(self.0.try_wait().unwrap().is_none(), "it ended by itself");
            std::thread::sleep(Duration::from_millis(5));
        }
        self
    }

    fn messages(&mut self) -> impl Iterator<Item = String> + use<> {
        BufReader::new(self.0.stderr.take().unwrap()).lines().map(Result::unwrap)
    }

    #[cfg(unix)]
    fn interrupt(&self) {
        Command::new("sh").args(["-c", &format!("kill -INT {}", self.0.id())]).status().unwrap();
    }
}

fn hidden_files(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name().into_string());
    names.flatten().filter(|name| name.starts_with('.')).collect()
}

fn resumed_for_ever(file: &Path) -> Running {
    let before = fs::read(file).unwrap();
    Running::new(&["resume", text(file), "--iterations", "10000000"])
        .until(|| fs::read(file).unwrap() != before)
}

#[test]
fn a_folder_has_one_writer() {
    let folder = tempfile::tempdir().unwrap();
    let out = text(folder.path());
    let first = Running::new(&["train", ENDLESS, "--out", out])
        .until(|| folder.path().join("run.evotab").exists());
    fails(&["train", SMALL, "--out", out, "--force"], 2, BUSY);
    fails(&["resume", out], 2, BUSY);
    fails(&["compare", SMALL, "--out", out], 2, BUSY);
    drop(first);
    succeeds(&["train", SMALL, "--out", out, "--force"]);

    let copy = folder.path().join("copy.evotab");
    fs::copy(folder.path().join("run.evotab"), &copy).unwrap();
    let _first = resumed_for_ever(&copy);
    fails(&["resume", text(&copy)], 2, BUSY);
    succeeds(&["resume", out]);
}

#[test]
fn a_study_has_its_folder_to_itself_but_its_parts_share_one() {
    let folder = tempfile::tempdir().unwrap();
    let study = ["compare", ENDLESS, "--out", text(folder.path())];
    let with = |more: &[&'static str]| [&study, more].concat();
    let _part = Running::new(&with(&["--only", "a-1"]))
        .until(|| folder.path().join("comparison.txt").exists());
    fails(&study, 2, BUSY);
    succeeds(&with(&["--jobs"]));
    fails(&study, 2, BUSY);
}

#[test]
#[cfg(unix)]
fn a_second_ctrl_c_ends_an_update_that_cannot_be_broken_off() {
    let slow = "env=MazeHard&algo=ns-ga&population=16384&embedding=actions&probes=200\
                &archive=20000&horizon=5";
    let folder = tempfile::tempdir().unwrap();
    let mut run = Running::new(&["train", slow, "--out", text(folder.path())])
        .until(|| folder.path().join("run.evotab").exists());
    let mut messages = run.messages();
    // Into the update, which takes many seconds.
    std::thread::sleep(Duration::from_secs(2));
    run.interrupt();
    assert!(messages.any(|line| line.contains("Ctrl-C again")));
    run.interrupt();
    assert!(messages.any(|line| line.contains("What was saved last is kept")));
    assert_eq!(run.0.wait().unwrap().code(), Some(1));
    succeeds(&["export", text(folder.path()), "--format", "csv"]);
}

#[test]
#[cfg(unix)]
fn an_interrupted_resume_says_that_the_results_are_stale() {
    let (folder, _) = train_into(SMALL);
    let mut run = resumed_for_ever(&folder.path().join("run.evotab"));
    run.interrupt();
    assert!(run.messages().any(|line| line.contains("are stale")));
}

#[test]
fn what_a_kill_left_is_cleared_away() {
    let (folder, _) = train_into(SMALL);
    for name in [".run.evotab.aZ3k9Q", ".policy.json.0bTT1x", ".run.evotab.backup", ".evotab-lock"]
    {
        fs::write(folder.path().join(name), "").unwrap();
    }
    succeeds(&["resume", text(folder.path()), "--iterations", "3"]);
    assert_eq!(hidden_files(folder.path()), [".run.evotab.backup"]);
}

#[test]
fn hours_of_work_and_a_study_too_large_for_a_tab_are_warned_of() {
    let slow = "env=Pendulum&population=16384&episodes=1024&horizon=10000&hidden=64x64";
    for command in ["train", "compare"] {
        let mut run = Running::new(&[command, slow]);
        let warnings: Vec<String> = run.messages().take(2).collect();
        assert!(warnings[0].contains("will not open on the page"), "{warnings:?}");
        assert!(warnings[1].contains("and one iteration"), "{warnings:?}");
    }
    assert_eq!(evotab(&["train", SMALL]).2, "");
}

#[test]
#[cfg(target_os = "linux")]
fn saving_and_loading_many_parents_stays_within_the_estimate() {
    let spec = "env=Pendulum&algo=ga&population=256&top=1&policy=mlp&hidden=256x256&horizon=1\
                &episodes=1&validation=1&test=1&iterations=4";
    let folder = tempfile::tempdir().unwrap();
    let out = text(folder.path());
    for arguments in [["train", spec, "--out", out], ["resume", out, "--iterations", "8"]] {
        let mut run = Running::new(&arguments);
        let mut messages = run.messages();
        let number_after = |text: &str, word: &str| -> Option<u64> {
            text.split_once(word)?.1.split_whitespace().next()?.parse().ok()
        };
        let estimate = messages.find_map(|line| number_after(&line, "needs about")).unwrap();
        let mut peak = 0;
        while run.0.try_wait().unwrap().is_none() {
            let status = fs::read_to_string(format!("/proc/{}/status", run.0.id()));
            peak =
                peak.max(number_after(&status.unwrap_or_default(), "VmHWM:").unwrap_or(0) / 1024);
            std::thread::sleep(Duration::from_millis(2));
        }
        assert!((estimate / 2..estimate).contains(&peak), "{peak} MiB of {estimate}");
    }
}
