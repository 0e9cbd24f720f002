//! The matrix games that have names.

use super::{Config, MatrixGame};
use crate::env::{EnvEntry, Family};
use crate::settings::defaults;

/// `$payoffs` run through the cells row by row, with the row player's number first.
macro_rules! game {
    ($name:ident, $id:literal, $title:literal, $method:literal, $payoffs:literal, $actions:expr, $summary:literal) => {
        pub const $name: EnvEntry = EnvEntry {
            id: $id,
            title: $title,
            summary: $summary,
            family: Family::Matrix,
            settings: defaults!(Config, payoffs = $payoffs),
            method: $method,
            preset: "policy=linear&bias=none&init=lecun&team=joint&population=32&sigma=0.1\
                     &lr=0.05&validation=1&test=1&floor=-100",
            make: |values| Ok(MatrixGame::made(values, &$actions)),
        };
    };
}

game!(
    CYCLING,
    "Cycling",
    "Cycling",
    "pr2-q",
    "0x3x3x2x1x0x2x1",
    [],
    "Each player's best reply keeps moving, so learners that follow it chase each other in circles."
);

game!(
    MATCHING_PENNIES,
    "MatchingPennies",
    "Matching pennies",
    "pr2-q",
    "1x-1x-1x1x-1x1x1x-1",
    ["heads", "tails"],
    "One player wins if two coins match, and the other if they differ."
);

game!(
    ZERO_SUM,
    "ZeroSumMatrix",
    "Uneven duel",
    "pr2-q",
    "5x-5x2x-2x-1x1x6x-6",
    [],
    "One player's gain is the other's loss, and the best play is an uneven mix."
);

game!(
    PRISONERS_DILEMMA,
    "PrisonersDilemma",
    "Prisoner's dilemma",
    "gradient-ascent",
    "3x3x1x4x4x1x2x2",
    ["quiet", "tell"],
    "Telling on the other always pays, yet both do better if both keep quiet."
);

game!(
    STAG_HUNT,
    "StagHunt",
    "Stag hunt",
    "gradient-ascent",
    "4x4x1x3x3x1x2x2",
    ["stag", "hare"],
    "The stag feeds both but takes both to catch. A hare is safe."
);

game!(
    CHICKEN,
    "Chicken",
    "Chicken",
    "gradient-ascent",
    "3x3x2x4x4x2x1x1",
    ["swerve", "dare"],
    "Each driver wants the other to swerve, and a crash is worst for both."
);

game!(
    HARMONY,
    "Harmony",
    "Harmony",
    "gradient-ascent",
    "4x4x3x2x2x3x1x1",
    [],
    "What is best for each is best for both."
);

game!(
    COORDINATION,
    "Coordination",
    "Coordination",
    "gradient-ascent",
    "1x1x-1x-1x-1x-1x-1x-1",
    [],
    "Only one pair of actions pays, and both share the reward."
);

game!(
    PREFERENCE,
    "Preference",
    "Preference",
    "gradient-ascent",
    "2x1x0x0x0x0x1x2",
    [],
    "Both want to meet, but each prefers another place."
);

game!(
    CLIMBING,
    "Climbing",
    "Climbing",
    "es",
    "11x11x-30x-30x0x0x-30x-30x7x7x6x6x0x0x0x0x5x5",
    [],
    "The best shared reward lies beside two heavy fines, which scare learners away from it."
);

game!(
    PENALTY,
    "Penalty",
    "Penalty",
    "pr2-q",
    "10x10x0x0x0x0x0x0x2x2x0x0x0x0x0x0x10x10",
    [],
    "Two pairs of actions are equally best, and the players must settle on the same one."
);
