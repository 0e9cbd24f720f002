//! What an experiment is made of.

use evotab_core::method::paper::Paper;
use evotab_core::spec::LinkKind;

/// One experiment, which is run on several robots.
pub struct Design {
    pub name: &'static str,
    pub title: &'static str,
    pub paper: &'static Paper,
    pub kind: LinkKind,
    /// What all its robots have.
    pub settings: &'static str,
    /// Where the full size has more checkpoints than the quick one.
    pub full_checkpoints: Option<u32>,
    /// Unless this arm reaches the task's target, no claim counts as tested.
    pub baseline: usize,
    pub claims: &'static [PaperClaim],
    pub departures: &'static str,
    pub robots: &'static [Robot],
}

pub struct Robot {
    /// The end of the study's name.
    pub name: &'static str,
    pub settings: &'static str,
    /// The seeds and the budget: for a tab, and for a cluster.
    pub sizes: [(u32, u32); 2],
    /// The paper's count of episodes, where a claim has one.
    pub episodes: u32,
    /// A budget on which the baseline arm has been seen to miss the task's target; otherwise 0.
    pub too_little: u32,
}

/// What each seed of an arm comes to. More is better.
#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Score,
    /// Minus the training episodes at the first checkpoint that reached the threshold.
    Haste,
    /// 1 if the members include a forward and a backward runner, and else 0.
    BothWays,
    /// The mean return over the grid of worlds.
    Grid,
    /// The mean return under the family of perturbations with this index.
    Scan(usize),
}

/// Numbers that are no shares are arms.
#[derive(Clone, Copy)]
pub enum Test {
    Beats(Measure, usize, usize),
    /// The first keeps the second's score.
    Keeps(usize, usize),
    /// So does the worst of all other arms.
    AllKeep(usize),
    /// Its median is within twice the paper's episodes.
    IsAsQuick(usize),
    /// At least this share of its seeds reach the threshold.
    Succeeds(usize, f64),
    /// In most seeds, its map's best gait beats its champion after damage.
    Recovers(usize),
}

pub struct PaperClaim {
    pub says: &'static str,
    pub test: Test,
}
