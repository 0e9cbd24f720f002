//! The golden links give their fingerprints on any number of threads. The browser tests train
//! the same links.

use evotab::{Run, Summary};

const LINKS: &str = include_str!("../fixtures/golden_links.txt");

const CHANGED: &str = "A golden link changed. If the numerics changed on purpose, see \
    docs/same-bits.md; otherwise look for a sum whose order varies, or a std maths function.";

fn trained(link: &str, threads: usize) -> Summary {
    let summary = Run::new(link.parse().unwrap(), threads).finish();
    assert_eq!(summary.link, link, "{CHANGED}");
    summary
}

#[test]
fn each_golden_link_gives_its_fingerprint() {
    for (link, threads) in LINKS.lines().zip([2, 7, 1].into_iter().cycle()) {
        trained(link, threads);
    }
}

/// The fingerprint covers training alone, so the test episodes need a check of their own.
#[test]
fn the_test_return_is_the_same_on_1_2_and_7_threads() {
    for link in LINKS.lines().step_by(5) {
        let [one, two, seven] = [1, 2, 7].map(|threads| trained(link, threads).mean_return);
        assert_eq!([two, seven], [one; 2], "{link}");
    }
}

#[test]
fn every_environment_and_method_has_a_golden_link() {
    let listing =
        std::process::Command::new(env!("CARGO_BIN_EXE_evotab")).arg("list").output().unwrap();
    let listing = String::from_utf8(listing.stdout).unwrap();
    let names: Vec<_> = listing
        .lines()
        .filter(|line| line.starts_with("env=") || line.starts_with("algo="))
        .collect();
    assert!(names.len() > 20);
    for name in names {
        assert!(LINKS.contains(&format!("&{name}&")), "add a link with {name} to golden_links.txt");
    }
}
