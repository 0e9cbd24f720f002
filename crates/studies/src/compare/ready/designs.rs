//! The experiments. Settings that are not the papers' were tuned on seeds from 1000 up.

use super::Measure::{BothWays, Directions, Grid, Haste, Scan, Score};
use super::Test::{AllKeep, Beats, IsAsQuick, Keeps, Recovers, Succeeds};
use super::{Design, Robot};
use crate::compare::references::{CULLY, MANDLEKAR};
use evotab_core::method::diversity::dvd::DVD;
use evotab_core::method::evolution::ars::ARS;
use evotab_core::spec::LinkKind::{Comparison, Robustness};

const fn robot(name: &'static str, settings: &'static str, sizes: [(u32, u32); 2]) -> Robot {
    Robot { name, settings, sizes, episodes: 0, too_little: 0 }
}

const ARS_SWIMMER: &str = "env=Swimmer-v5&population=6&lr=0.1&sigma=0.2&top=0.5";
const ARS_HOPPER: &str = "env=Hopper-v5&population=16&lr=0.01&sigma=0.025&top=0.5&trained-bonus=0";
const ARS_CHEETAH: &str = "env=HalfCheetah-v5&population=64&lr=0.02&sigma=0.03&top=0.125";
const ARS_WALKER: &str =
    "env=Walker2d-v5&population=80&lr=0.03&sigma=0.025&top=0.75&trained-bonus=0";
const ARS_ANT: &str = "env=Ant-v5&population=120&lr=0.015&sigma=0.025&top=0.333&trained-bonus=0";
const ARS_HUMANOID: &str =
    "env=Humanoid-v5&population=700&lr=0.02&sigma=0.0075&top=0.657&trained-bonus=0";

const ARS_VARIANTS: Design = Design {
    name: "ars",
    title: "ARS: does each augmentation pay?",
    paper: &ARS.papers[0],
    kind: Comparison,
    settings: "algo=ars&unit=episodes&checkpoints=40&validation=8&test=16&bias=none&sigma-decay=0&lr-decay=0\
               &a.filter=off&a.top=1&a.label=-.561&b.filter=off&b.label=-.561-.2dt\
               &c.filter=on&c.top=1&c.label=-.562&d.filter=on&d.label=-.562-.2dt",
    full_checkpoints: Some(100),
    baseline: 3,
    claims: &[
        (
            "With a linear policy, V2-t reaches the threshold in about {episodes} episodes.",
            IsAsQuick(3),
        ),
        ("Normalising the observations gets there sooner.", Beats(Haste, 3, 1)),
        ("Using only the best directions gets there sooner.", Beats(Haste, 3, 2)),
    ],
    departures: "The tasks are v5 and not v1. All four variants have one learning rate and one noise, \
                 where the paper tunes each; on Swimmer they are our own. Episodes are counted only at the checkpoints.",
    robots: &[
        Robot { episodes: 1973, ..robot("hopper", ARS_HOPPER, [(5, 8000), (100, 48_000)]) },
        Robot { episodes: 1707, ..robot("cheetah", ARS_CHEETAH, [(5, 8000), (100, 40_000)]) },
        Robot { episodes: 427, ..robot("swimmer", ARS_SWIMMER, [(10, 1200), (100, 3000)]) },
        Robot {
            episodes: 24_000,
            too_little: 24_000,
            ..robot("walker", ARS_WALKER, [(5, 48_000), (100, 400_000)])
        },
        Robot { episodes: 20_800, ..robot("ant", ARS_ANT, [(5, 21_000), (100, 200_000)]) },
        Robot {
            episodes: 142_600,
            ..robot("humanoid", ARS_HUMANOID, [(5, 150_000), (100, 1_000_000)])
        },
    ],
};

const ARS_SEEDS: Design = Design {
    name: "seeds",
    title: "ARS: how much is luck?",
    settings: "a.algo=ars&a.label=-.562-.2dt&unit=episodes&checkpoints=10&validation=8&test=16&bias=none&sigma-decay=0&lr-decay=0",
    full_checkpoints: None,
    baseline: 0,
    claims: &[("Seeds differ widely, but at least 70% of them train well.", Succeeds(0, 0.7))],
    departures: "The tasks are v5 and not v1. Every robot runs V2-t, where for its 100 seeds the paper \
                 runs V1 on Swimmer and V2 on HalfCheetah. Swimmer has our own settings. Training \
                 well means reaching the paper's threshold within the budget.",
    robots: &[
        robot("hopper", ARS_HOPPER, [(30, 8000), (100, 8000)]),
        robot("cheetah", ARS_CHEETAH, [(25, 8000), (100, 8000)]),
        robot("swimmer", ARS_SWIMMER, [(100, 600), (100, 10_000)]),
        robot("ant", ARS_ANT, [(10, 21_000), (100, 100_000)]),
        robot("humanoid", ARS_HUMANOID, [(5, 150_000), (100, 500_000)]),
    ],
    ..ARS_VARIANTS
};

const DVD_RIVALS: Design = Design {
    name: "dvd",
    title: "DvD: does diversity do harm where none is needed?",
    paper: &DVD.papers[0],
    kind: Comparison,
    settings: "members=3&checkpoints=10&validation=8&test=16&leader=mixed&embedding=actions\
               &a.algo=dvd&a.lambda=0&a.label=-.45-.53\
               &b.algo=dvd&b.lambda=0.5&b.bandit=paper&b.label=-.44v-.44\
               &c.algo=nsr-es&c.label=-.4e-.53-.52-.2d-.45-.53\
               &d.algo=dvd&d.lambda=0.5&d.label=-.44v-.44-.2c-fixed-lambda",
    full_checkpoints: None,
    baseline: 0,
    claims: &[
        ("On a task with one solution, DvD does about as well as ES.", Keeps(1, 0)),
        ("NSR-ES, which always seeks novelty, does worse than DvD.", Beats(Score, 1, 2)),
        ("Letting a bandit choose lambda is better than fixing it.", Beats(Score, 1, 3)),
    ],
    departures: "There are three linear policies, with our presets' population, noise and learning rate, \
                 and not five networks. ES is DvD with a lambda of 0.",
    robots: &[
        robot("swimmer", "env=Swimmer-v5", [(5, 6_000_000), (20, 100_000_000)]),
        robot("cheetah", "env=HalfCheetah-v5", [(5, 15_000_000), (20, 200_000_000)]),
        Robot {
            too_little: 10_000_000,
            ..robot("walker", "env=Walker2d-v5", [(5, 10_000_000), (20, 2_000_000_000)])
        },
    ],
};

const DVD_KERNELS: Design = Design {
    name: "kernels",
    title: "DvD: does the kernel matter?",
    settings: "algo=dvd&members=3&checkpoints=10&validation=8&test=16&leader=mixed&lambda=0.5&bandit=paper\
               &a.kernel=rbf&b.kernel=exponential&c.kernel=linear&d.kernel=rational-quadratic\
               &e.kernel=matern-3-2&f.kernel=matern-5-2",
    claims: &[("Every kernel does about as well as the squared exponential, rbf.", AllKeep(0))],
    departures: "There are three linear policies, with our presets' population, noise and learning rate, \
                 and not five networks.",

    ..DVD_RIVALS
};

const DVD_TWO_WAYS: Design = Design {
    name: "two-way",
    title: "DvD: one population, two directions",
    settings: "direction=either&algo=dvd&members=3&checkpoints=10&validation=8&test=16\
               &leader=mixed&a.lambda=0&a.label=-.45-.53&b.lambda=0.5&b.bandit=paper&b.label=-.44v-.44",
    claims: &[(
        "With diversity, three members hold both a forward and a backward runner more often.",
        Beats(BothWays, 1, 0),
    )],
    departures: "The policies are linear, with our presets' population, noise and learning rate. \
                 A runner averages 2 m/s in its last episode.",
    robots: &[robot("cheetah", "env=HalfCheetah-v5", [(10, 10_000_000), (100, 100_000_000)])],
    ..DVD_RIVALS
};

const DVD_FOUR_WAYS: Design = Design {
    name: "four-way",
    title: "DvD: one population, four directions",
    settings: "direction=four-way&algo=dvd&members=4&checkpoints=10&validation=8&test=16\
               &leader=mixed&a.lambda=0&a.label=-.45-.53&b.lambda=0.5&b.bandit=paper&b.label=-.44v-.44",
    claims: &[(
        "With diversity, the members run in more of the four directions.",
        Beats(Directions, 1, 0),
    )],
    departures: "There are four linear policies, with our presets' population, noise and learning \
                 rate, and not ten networks. A member counts for a direction if it averages 1 m/s \
                 that way in its last episode.",
    robots: &[Robot {
        too_little: 15_000_000,
        ..robot("ant", "env=Ant-v5", [(5, 15_000_000), (20, 400_000_000)])
    }],
    ..DVD_RIVALS
};

const DVD_WALL: Design = Design {
    name: "wall",
    title: "NSRA-ES and DvD: does diversity lead round a wall?",
    settings: "checkpoints=10&validation=8&test=16&a.algo=es&b.algo=nsra-es\
               &c.algo=dvd&c.members=3&c.lambda=0.5&c.bandit=paper&c.leader=mixed",
    baseline: 1,
    claims: &[
        (
            "Where the reward leads into a trap, NSRA-ES does better than ES, as Conti et al. (2018) found.",
            Beats(Score, 1, 0),
        ),
        ("DvD does better than ES too.", Beats(Score, 2, 0)),
    ],
    departures: "The walls, the reward and the ant's observations are our own. The policies are linear. \
                 NSRA-ES has one of them and DvD three, where the papers have five networks.",
    robots: &[robot("ant", "env=AntWall", [(5, 12_000_000), (20, 200_000_000)])],
    ..DVD_RIVALS
};

const ARPL: Design = Design {
    name: "arpl",
    title: "ARPL: does an adversary train a sturdier policy?",
    paper: &MANDLEKAR,
    kind: Robustness,
    settings: "figure-width=170&test-perturb=process&test-attack=adversarial&test-strength=0.01\
               &test-probability=0.1&test-levels=3&test-episodes=8&validation=8&test=16\
               &stages=5&stage-length=20&a.label=nominal\
               &b.label=adversarial-process&b.perturb=process&b.attack=adversarial&b.strength=0.01\
               &c.label=random-dynamics&c.perturb=dynamics&c.parameters=shown&c.probability=0.5\
               &d.label=adversarial-dynamics&d.perturb=dynamics&d.attack=adversarial&d.strength=0.2\
               &d.parameters=shown&d.probability=0.5",
    full_checkpoints: None,
    baseline: 0,
    claims: &[
        (
            "Training against an adversary's pushes makes a policy resist them.",
            Beats(Scan(0), 1, 0),
        ),
        (
            "Training against an adversary's dynamics makes it work in more of the grid.",
            Beats(Grid, 3, 0),
        ),
        ("The adversary does that better than random dynamics.", Beats(Grid, 3, 2)),
    ],
    departures: "Each robot has its usual method, and the pendulum a small network with TRPO. Pushes \
                 have one size for every policy. The nominal policy does not see the parameters. \
                 All seeds count, where the paper shows the best of 15.",
    robots: &[
        robot("hopper", "env=Hopper-v5&algo=ars&top=0.5", [(5, 5_000_000), (15, 50_000_000)]),
        robot(
            "pendulum",
            "env=InvertedPendulum-v5&algo=trpo&filter=off&test-strength=0.05&b.strength=0.05",
            [(5, 1_000_000), (15, 10_000_000)],
        ),
        robot(
            "cheetah",
            "env=HalfCheetah-v5&algo=ars&stage-length=10&sigma=0.03&lr=0.02&sigma-decay=0&lr-decay=0.001",
            [(5, 8_000_000), (15, 100_000_000)],
        ),
        Robot {
            too_little: 2_000_000,
            ..robot("walker", "env=Walker2d-v5&algo=ppo", [(5, 4_000_000), (15, 50_000_000)])
        },
    ],
};

/// From nothing, a map of Ant's gaits holds only ways of standing still. So the maps grow from the
/// best policy of `env=Ant-v5&algo=ars&seed=1000&iterations=260&validation=8`.
const ANT_GAITS: &str =
    concat!("env=Ant-v5&test-damage=locked&start-policy=", include_str!("ant_runner.txt"));

const GAITS: Design = Design {
    name: "damage",
    title: "Gaits and damage: does a map of gaits outlast a champion?",
    paper: &CULLY,
    kind: Robustness,
    settings: "test-perturb=none&grid=off&test-damage=both&test-episodes=8&validation=8&test=16\
               &a.algo=cma-mae&b.algo=map-elites",
    full_checkpoints: None,
    baseline: 0,
    claims: &[
        (
            "After damage, a gait from the map of MAP-Elites beats the one that was best before.",
            Recovers(1),
        ),
        ("The same goes for the map of CMA-MAE, a later method.", Recovers(0)),
    ],
    departures: "The robot is simulated, and its gaits are linear policies. Every gait \
                 is tried on the damaged robot, where the paper tries about ten by Bayesian optimisation. \
                 Ant's maps all start from one trained runner.",
    robots: &[
        robot("cheetah", "env=HalfCheetah-v5", [(5, 15_000_000), (20, 200_000_000)]),
        Robot {
            too_little: 5_000_000,
            ..robot("walker", "env=Walker2d-v5", [(5, 5_000_000), (20, 1_000_000_000)])
        },
        robot("ant", ANT_GAITS, [(6, 6_000_000), (20, 200_000_000)]),
    ],
};

pub const DESIGNS: &[Design] = &[
    ARS_VARIANTS,
    ARS_SEEDS,
    DVD_RIVALS,
    DVD_KERNELS,
    DVD_TWO_WAYS,
    DVD_FOUR_WAYS,
    DVD_WALL,
    ARPL,
    GAITS,
];
