//! The p-beauty contest of Nagel, "Unraveling in guessing games" (1995).

use super::{Game, Goal, Measure, REWARD, Reward, Rules, blind};
use crate::env::{EnvEntry, Family};
use crate::render::scene::{Paint, Scene, Shape, disc, label, line};
use crate::render::{Moment, Render};
use crate::settings::{Setting, choice, config};
use crate::space::{Actions, Axis};
use evotab_math::Wide;
use evotab_math::lanes::Lanes;
use evotab_math::stats::sum;

choice! {
    enum Scoring {
        Distance = "distance",
        Root = "root",
        Square = "square",
        Closest = "closest",
    }
}

config! {
    struct Contest {
        players: usize = Setting::whole("Players", 2, 10).default("2").help("How many guess."),
        p: f32 = Setting::real("Share", 0.0, 10.0)
            .default("0.7")
            .help("The aim is this times the mean of all guesses, one's own included."),
        scoring: Scoring = Setting::choice("Scoring")
            .help("Each loses its miss, its root or its square; or the closest guesses share 1."),
        reward: Reward = REWARD,
    }
}

pub(crate) const BEAUTY_CONTEST: EnvEntry = EnvEntry {
    id: "BeautyContest",
    title: "Beauty contest",
    summary: "Everyone guesses a number from 0 to 100, aiming at a share of the mean guess.",
    family: Family::Crowd,
    settings: Contest::SETTINGS,
    method: "maddpg",
    preset: "policy=linear&bias=none&init=lecun&population=32&sigma=0.1&lr=0.05\
                &validation=1&test=1&floor=-100",
    make: |values| {
        let contest = Contest::read(values);
        let reward = contest.reward;
        Ok(contest.environment(reward, 1))
    },
};

const HIGHEST: f32 = 100.0;
/// The height of the picture's rows together.
const TALL: f32 = 50.0;

impl Contest {
    fn mean<L: Lanes>(&self, guesses: &[L]) -> L {
        sum(guesses.iter().copied()) / self.players as f32
    }

    fn row(&self, player: usize) -> f32 {
        TALL * (1.0 - (player as f32 + 0.5) / self.players as f32)
    }
}

impl Game for Contest {
    fn rules(&self) -> Rules {
        Rules {
            observations: blind(self.players),
            teams: vec![1; self.players],
            actions: Actions::within(1.0, 1),
            state: self.players,
            one_shot: true,
            measure: Measure {
                name: "distance from an equilibrium",
                title: "How far off they are",
                summed: false,
            },
            goal: Goal::Measure(5.0),
        }
    }

    fn step(&self, guesses: &mut [Wide], actions: &[Wide], rewards: &mut [Wide]) -> Wide {
        for (guess, &action) in guesses.iter_mut().zip(actions) {
            *guess = (action + 1.0) * (HIGHEST / 2.0);
        }
        let mean = self.mean(guesses);
        let misses = || guesses.iter().map(|&guess| (guess - mean * self.p).magnitude());
        let least = misses().fold(Wide::splat(f32::MAX), Wide::at_most);
        let wins = |miss: Wide| Wide::splat(1.0).masked(miss.not_above(least));
        for (reward, miss) in rewards.iter_mut().zip(misses()) {
            *reward = match self.scoring {
                Scoring::Root => -miss.sqrt(),
                Scoring::Square => -miss * miss,
                Scoring::Closest => wins(miss) / sum(misses().map(wins)),
                Scoring::Distance => -miss,
            };
        }
        // All guessing 0 is an equilibrium; above 1 all guessing 100 too; at 1, any agreement.
        match self.p {
            ..1.0 => mean,
            1.0 => sum(misses()) / self.players as f32,
            _ => mean.at_most(-mean + HIGHEST),
        }
    }

    fn axes(&self) -> [Axis; 2] {
        ["agent 1's guess", "mean of the others"].map(|name| Axis::new(name, 0.0, HIGHEST))
    }

    fn behaviour(&self, guesses: &[f32]) -> [f32; 2] {
        [guesses[0], sum(guesses[1..].iter().copied()) / (self.players - 1) as f32]
    }
}

impl Render for Contest {
    fn scene(&self) -> Scene {
        let rows = (0..self.players).flat_map(|player| {
            let y = self.row(player);
            let name = label([-10.0, y], format!("agent {}", player + 1), Paint::Wall);
            [line([0.0, y], [HIGHEST, y], 0.5, Paint::Guide), name]
        });
        let ticks =
            [0_u8, 25, 50, 75, 100].map(|at| label([at.into(), -4.0], at.to_string(), Paint::Wall));
        let shapes = rows.chain(ticks).collect();
        Scene { x: [-20.0, HIGHEST + 8.0], y: [-8.0, TALL + 9.0], shapes }
    }

    fn figure(&self, &Moment { after: guesses, .. }: &Moment) -> Vec<Shape> {
        let aim = self.p * self.mean(guesses);
        let x = aim.at_most(HIGHEST);
        let mut shapes = vec![
            line([x, 0.0], [x, TALL + 1.0], 0.5, Paint::Goal),
            label([x, TALL + 5.0], format!("aim {aim:.1}"), Paint::Goal),
        ];
        let guess = |player: usize| disc([guesses[player], self.row(player)], 2.0, Paint::Body);
        shapes.extend((0..self.players).map(guess));
        shapes
    }
}
