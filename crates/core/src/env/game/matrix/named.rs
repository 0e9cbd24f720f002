//! The matrix games that have names. Their payoffs run through the cells row by row, with the row
//! player's number first.

use super::{Config, MatrixGame};
use crate::env::{EnvEntry, Family};
use crate::settings::defaults;

pub const HARMONY: EnvEntry = EnvEntry {
    id: "Harmony",
    title: "Harmony",
    summary: "What is best for each is best for both.",
    settings: defaults!(Config, payoffs = "4x4x3x2x2x3x1x1"),
    method: "gradient-ascent",
    make: |values| Ok(MatrixGame::made(values, &[])),
    family: Family::Matrix,
    preset: "policy=linear&bias=none&init=lecun&team=joint&population=32&sigma=0.1\
             &lr=0.05&validation=1&test=1&floor=-100",
};

pub const CYCLING: EnvEntry = EnvEntry {
    id: "Cycling",
    title: "Cycling",
    summary: "Each player's best reply keeps moving, so learners that follow it chase each other in circles.",
    settings: defaults!(Config, payoffs = "0x3x3x2x1x0x2x1"),
    method: "pr2-q",
    ..HARMONY
};

pub const MATCHING_PENNIES: EnvEntry = EnvEntry {
    id: "MatchingPennies",
    title: "Matching pennies",
    summary: "One player wins if two coins match, and the other if they differ.",
    settings: defaults!(Config, payoffs = "1x-1x-1x1x-1x1x1x-1"),
    method: "pr2-q",
    make: |values| Ok(MatrixGame::made(values, &["heads", "tails"])),
    ..HARMONY
};

pub const ZERO_SUM: EnvEntry = EnvEntry {
    id: "ZeroSumMatrix",
    title: "Uneven duel",
    summary: "One player's gain is the other's loss, and the best play is an uneven mix.",
    settings: defaults!(Config, payoffs = "5x-5x2x-2x-1x1x6x-6"),
    method: "pr2-q",
    ..HARMONY
};

pub const PRISONERS_DILEMMA: EnvEntry = EnvEntry {
    id: "PrisonersDilemma",
    title: "Prisoner's dilemma",
    summary: "Telling on the other always pays, yet both do better if both keep quiet.",
    settings: defaults!(Config, payoffs = "3x3x1x4x4x1x2x2"),
    make: |values| Ok(MatrixGame::made(values, &["quiet", "tell"])),
    ..HARMONY
};

pub const STAG_HUNT: EnvEntry = EnvEntry {
    id: "StagHunt",
    title: "Stag hunt",
    summary: "The stag feeds both but takes both to catch. A hare is safe.",
    settings: defaults!(Config, payoffs = "4x4x1x3x3x1x2x2"),
    make: |values| Ok(MatrixGame::made(values, &["stag", "hare"])),
    ..HARMONY
};

pub const CHICKEN: EnvEntry = EnvEntry {
    id: "Chicken",
    title: "Chicken",
    summary: "Each driver wants the other to swerve, and a crash is worst for both.",
    settings: defaults!(Config, payoffs = "3x3x2x4x4x2x1x1"),
    make: |values| Ok(MatrixGame::made(values, &["swerve", "dare"])),
    ..HARMONY
};

pub const COORDINATION: EnvEntry = EnvEntry {
    id: "Coordination",
    title: "Coordination",
    summary: "Only one pair of actions pays, and both share the reward.",
    settings: defaults!(Config, payoffs = "1x1x-1x-1x-1x-1x-1x-1"),
    ..HARMONY
};

pub const PREFERENCE: EnvEntry = EnvEntry {
    id: "Preference",
    title: "Preference",
    summary: "Both want to meet, but each prefers another place.",
    settings: defaults!(Config, payoffs = "2x1x0x0x0x0x1x2"),
    ..HARMONY
};

pub const CLIMBING: EnvEntry = EnvEntry {
    id: "Climbing",
    title: "Climbing",
    summary: "The best shared reward lies beside two heavy fines, which scare learners away from it.",
    settings: defaults!(Config, payoffs = "11x11x-30x-30x0x0x-30x-30x7x7x6x6x0x0x0x0x5x5"),
    method: "es",
    ..HARMONY
};

pub const PENALTY: EnvEntry = EnvEntry {
    id: "Penalty",
    title: "Penalty",
    summary: "Two pairs of actions are equally best, and the players must settle on the same one.",
    settings: defaults!(Config, payoffs = "10x10x0x0x0x0x0x0x2x2x0x0x0x0x0x0x10x10"),
    method: "pr2-q",
    ..HARMONY
};
