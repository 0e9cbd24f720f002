//! The golden links give their fingerprints on any number of threads. The browser tests train
//! the same links.

use evotab::{Run, Spec};

const LINKS: &str = include_str!("../fixtures/golden_links.txt");

#[test]
fn golden_links_give_their_fingerprints_on_1_2_and_7_threads() {
    for link in LINKS.lines() {
        let results =
            [1, 2, 7].map(|threads| Run::new(link.parse::<Spec>().unwrap(), threads).finish());
        for summary in &results {
            assert_eq!(
                summary.link, link,
                "A golden link changed. If the numerics changed on purpose, see docs/same-bits.md; \
                 otherwise look for a sum whose order varies, or a std maths function."
            );
            assert_eq!(summary.mean_return, results[0].mean_return);
        }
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
