//! Plays a random program on its tapes, and compares that with what CPython made of it.
//!
//! It reads the machine's registers, since observations and rewards leave them as `f32`.

use evotab_math::Mask;
use evotab_math::lanes::Bits;
use evotab_math::random::{EpisodeRng, Key, Purpose};
use evotab_tape::code::{Code, Tape};
use evotab_tape::double::Double;
use evotab_tape::machine::Machine;
use evotab_tape::program::{Program, Request};
use evotab_tape::register::Register;
use evotab_text::error::Diagnostic;
use serde::Deserialize;

/// Of a longer episode, only these first steps and the last are recorded.
const FIRST_STEPS: usize = 4;
const TOLERANCE: f64 = 1e-12;

/// A line of `scripts/fixtures/record_programs.py`.
#[derive(Clone, Deserialize)]
pub(super) struct Recorded {
    pub seed: u32,
    pub source: String,
    /// The library's names that it was made to try.
    pub calls: Vec<String>,
    /// They are taken in turn, through both episodes.
    pub actions: Vec<Vec<f64>>,
    pub most_steps: u32,
    /// As Python spells them, since JSON has no NaN.
    pub values: Vec<String>,
    pub slack: Vec<f64>,
    /// The exception that ended the recording.
    pub raised: Option<String>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Finding {
    Agrees,
    /// Both raise.
    Raises,
    Refused(String),
    Disagrees(String),
}

struct Player<'a> {
    program: &'a Program,
    machine: Machine<Double>,
    values: Vec<f64>,
}

impl Player<'_> {
    fn run(&mut self, tape: fn(&Code) -> &Tape, live: u32) -> Result<Vec<f64>, Diagnostic> {
        let (code, machine) = (&self.program.code, &mut self.machine);
        let rng = EpisodeRng::new(Key::new(0, Purpose::Rollout), Mask::splat(0));
        machine.run(code, tape(code), &rng, Mask::splat(live), &mut |_, _, _| ());
        let read = |&register: &u32| machine.registers[register as usize].number(0);
        match machine.failure {
            Some(site) => Err(self.program.sites[site as usize].clone()),
            None => Ok(tape(code).outputs.iter().map(read).collect()),
        }
    }

    fn put(&mut self, first: usize, numbers: &[f64]) {
        for (register, &number) in self.machine.registers[first..].iter_mut().zip(numbers) {
            *register = Double::from_lanes(&|_| number);
        }
    }

    fn observe(&mut self) -> Result<(), Diagnostic> {
        self.run(|code| &code.observe, 0).map(|seen| self.values.extend(seen))
    }

    fn play_twice(&mut self, recorded: &Recorded) -> Result<(), Diagnostic> {
        let mut actions = recorded.actions.iter().cycle();
        for _ in 0..2 {
            let state = self.run(|code| &code.reset, u32::MAX)?;
            self.put(0, &state);
            self.observe()?;
            // An episode that the default time limit cuts short lacks its last numbers.
            let (mut earned, steps) = (0.0, recorded.most_steps.min(self.program.horizon));
            for (step, action) in (1..=steps).zip(&mut actions) {
                self.put(self.program.code.state, action);
                let outputs = self.run(|code| &code.step, u32::MAX)?;
                self.put(0, &outputs[3..]);
                earned += outputs[0];
                let ends = outputs[1] != 0.0 || outputs[2] != 0.0;
                if ends || step as usize <= FIRST_STEPS {
                    self.observe()?;
                    self.values.extend([step.into(), earned, outputs[1], outputs[2]]);
                }
                if ends {
                    break;
                }
            }
        }
        Ok(())
    }
}

/// Whether it says that Python raises.
fn is_exception(problem: &Diagnostic) -> bool {
    let word = |it: &str| it.trim_end_matches('.').to_owned();
    let mut words = problem.message.split(": ").map(word).filter(|it| !it.contains(' '));
    words.any(|it| it.ends_with("Error") || it == "StopIteration")
}

impl Recorded {
    fn compiled(&self) -> Result<Program, Vec<Diagnostic>> {
        let source = self.source.as_str().into();
        let mut request =
            Request { source, is_double: true, orders_by_space: true, ..Request::default() };
        let outlined = crate::untrimmed(&request).answer;
        let arguments = outlined.outline.ok_or(outlined.problems)?.arguments;
        request.arguments =
            Some(arguments.into_iter().filter_map(|it| Some((it.key, it.default?))).collect());
        let compiled = crate::untrimmed(&request);
        let (program, _) = compiled.program.ok_or(compiled.answer.problems)?;
        if program.objections.is_empty() { Ok(program) } else { Err(program.objections) }
    }

    fn first_difference(&self, found: &[f64]) -> Option<String> {
        let differs = |(place, found): (usize, &f64)| {
            let wanted: f64 = self.values.get(place)?.parse().unwrap();
            let room = 4.0 * self.slack[place] + TOLERANCE * (1.0 + wanted.abs());
            let is_near = wanted.is_finite() && (found - wanted).abs() <= room;
            let agrees = is_near || *found == wanted || found.is_nan() && wanted.is_nan();
            (!agrees).then(|| format!("number {place} is {found}, and {wanted} in CPython"))
        };
        found.iter().enumerate().find_map(differs)
    }

    pub(super) fn finding(&self) -> Finding {
        let (found, stop) = match self.compiled() {
            Ok(program) => {
                let machine = Machine::new(&program.code);
                let mut player = Player { program: &program, machine, values: Vec::new() };
                let stop = player.play_twice(self).err();
                (player.values, stop)
            }
            Err(problems) => (Vec::new(), problems.into_iter().next()),
        };
        if let Some(difference) = self.first_difference(&found) {
            return Finding::Disagrees(difference);
        }
        match (stop, &self.raised) {
            (None, None) if found.len() == self.values.len() => Finding::Agrees,
            (None, None) => Finding::Disagrees("an episode has another length".to_owned()),
            (Some(_), None) if found.len() > self.values.len() => {
                Finding::Disagrees("it goes on for longer".to_owned())
            }
            (Some(problem), None) if is_exception(&problem) => {
                Finding::Disagrees(format!("CPython does not raise at {problem}"))
            }
            (Some(problem), _) if found.len() <= self.values.len() => {
                if is_exception(&problem) {
                    Finding::Raises
                } else {
                    Finding::Refused(problem.to_string())
                }
            }
            (_, raised) => Finding::Disagrees(format!(
                "CPython raises {}",
                raised.as_deref().unwrap_or_default()
            )),
        }
    }
}
