//! Reading the `.evotab` file: a whole run between two iterations. docs/files.md has the format.

use super::best::{BestPolicy, BestTracker};
use super::clock::{self, Clock};
use super::history::History;
use super::learner::{Gain, Learned, MOST_COUNTED};
use super::staged::LastFrame;
use super::timeline::Timeline;
use super::{Phase, Run};
use crate::fingerprint::Fingerprint;
use crate::method::Elite;
use crate::method::persist::decode;
use crate::policy::Policy;
use crate::spec::Spec;
use evotab_text::error::{Error, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;
use xxhash_rust::xxh64::xxh64;

/// The line break and the end-of-file mark show a transfer that took the file for text.
pub const MAGIC: &[u8] = b"evotab\n\x1a";
const VERSION: u32 = 1;

/// What `saving.rs` writes.
#[derive(Deserialize)]
struct Contents<'a> {
    iteration: u32,
    steps: u64,
    episodes: u64,
    fingerprint: u64,
    seconds: f64,
    #[serde(borrow)]
    learned: Learned<'a>,
    #[serde(rename = "keeper")]
    tracker: BestTracker,
    /// An iteration that is complete but for its validation.
    unvalidated: Option<Gain>,
    history: History,
    timeline: Timeline,
    #[serde(rename = "glimpse")]
    last_frame: Option<LastFrame>,
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("This .evotab file is damaged: {cause}."))
}

pub fn header() -> Vec<u8> {
    [MAGIC, &VERSION.to_le_bytes()].concat()
}

/// The part between the header and the checksum.
fn payload(file: &[u8]) -> Result<&[u8]> {
    let rest = file
        .strip_prefix(MAGIC)
        .ok_or_else(|| Error::new("This is not an .evotab file: it does not start like one."))?;
    let cut = || damaged("it was cut short or changed, and its checksum does not match");
    let (version, rest) = rest.split_first_chunk().ok_or_else(cut)?;
    let (payload, checksum) = rest.split_last_chunk().ok_or_else(cut)?;
    if xxh64(&file[..file.len() - checksum.len()], 0) != u64::from_le_bytes(*checksum) {
        return Err(cut());
    }
    match u32::from_le_bytes(*version) {
        ..=VERSION => Ok(payload),
        newer => Err(Error::newer(".evotab file", newer, VERSION)),
    }
}

/// A file's settings, without building its learner.
pub fn spec_of(file: &[u8]) -> Result<Spec> {
    #[derive(Deserialize)]
    struct Saved {
        link: String,
        iteration: u32,
        unvalidated: Option<IgnoredAny>,
    }
    let Saved { link, iteration, unvalidated } = decode(payload(file)?).map_err(damaged)?;
    let spec = Spec::in_file(&link)?.saved();
    match (spec.check_trainable(), iteration.saturating_add(unvalidated.is_some().into())) {
        (Ok(()), _) => Ok(spec),
        (Err(refusal), 0) => Err(refusal),
        // A run that may not go on ends where it stands.
        (Err(_), reached) => Ok(spec.with_run(spec.seed(), reached.min(spec.iterations()))),
    }
}

impl Run {
    /// Goes on from an `.evotab` file, on this many threads. A run on your own
    /// [`Env`](crate::env::own::Env) cannot be loaded, since the file does not hold your code.
    pub fn load(file: &[u8], threads: usize) -> Result<Self> {
        Self::load_with_clock(file, threads, clock::system_time)
    }

    pub fn load_with_clock(file: &[u8], threads: usize, now: fn() -> f64) -> Result<Self> {
        let spec = spec_of(file)?;
        let contents: Contents = decode(payload(file)?).map_err(damaged)?;
        let mut run = Self::with_clock(spec, threads, now);
        run.learner.restore(&run.spec, contents.learned).map_err(damaged)?;
        if let Some(gain) = contents.unvalidated {
            run.validate(gain);
        }
        let run = Self {
            iteration: contents.iteration,
            steps: contents.steps,
            episodes: contents.episodes,
            fingerprint: Fingerprint(contents.fingerprint),
            clock: Clock::new(now, contents.seconds),
            tracker: contents.tracker,
            history: contents.history,
            timeline: contents.timeline,
            saved_frame: contents.last_frame,
            ..run
        };
        run.misfit()
            .map_or(Ok(run), |part| Err(damaged(format_args!("its {part} not fit its settings"))))
    }

    /// The part of a loaded run that has another shape than its settings give. A checksum does
    /// not rule that out, since another program may have written the file.
    fn misfit(&self) -> Option<&'static str> {
        let (spec, members) = (&self.spec, self.spec.members() as usize);
        let fits = |policy: &Policy| spec.fits(policy);
        let kept = &self.tracker.kept;
        let archive = self.learner.method().map_or(&[][..], |method| method.archive());
        let is_sound = |it: &Elite| fits(&it.policy) && it.member < members && it.iteration > 0;
        let waiting = match &self.phase {
            Phase::Validating(waiting) => waiting.0.steps.max(waiting.0.episodes),
            _ => 0,
        };
        let counted = self.steps.max(self.episodes).max(self.tracker.steps).max(waiting);
        let goal = spec.iterations();
        let are_members = |all: &[Policy]| all.len() == members && all.iter().all(fits);
        let has_all_kept = kept.len() == members || kept.is_empty() && self.tracker.validated == 0;
        let is_kept = |(member, it): (usize, &BestPolicy)| it.member == member && fits(&it.policy);
        let parts = [
            (
                "counters do",
                self.iteration <= goal && self.reached() <= goal && counted < MOST_COUNTED,
            ),
            ("history does", self.history.is_regular()),
            ("timeline does", self.timeline.all(are_members)),
            ("best policies do", has_all_kept && kept.iter().enumerate().all(is_kept)),
            ("skipped policies do", self.tracker.skipped.all(are_members)),
            ("archive does", archive.iter().flatten().all(is_sound)),
            ("last candidates do", self.saved_frame.as_ref().is_none_or(|it| it.fits(spec))),
        ];
        parts.into_iter().find(|(_, fits)| !fits).map(|(part, _)| part)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rollout::Budget;
    use crate::run::tests::of_whole_episodes;
    use evotab_math::random::{Draw, Key, Purpose};

    #[test]
    fn saving_and_loading_in_any_phase_changes_nothing_for_any_method() {
        let extras = [
            "dvd&bandit=release",
            "nsra-es&stepping=mixed&embedding=actions&archive=7&patience=1",
            "es&lr-decay=0.1",
            "ars&perturb=process&attack=adversarial&stages=2&stage-length=3&worst=0.5&worst-after=4",
            "trpo&std-from=state&perturb=dynamics&probability=0&worst=0.5",
        ];
        for algo in of_whole_episodes().map(|method| method.id).chain(extras) {
            let small = "hidden=3&episodes=2&horizon=20&validation=1&test=40&iterations=12";
            let spec: Spec = format!("env=Pendulum&{}&{small}", crate::run::tests::small(algo, 16))
                .parse()
                .unwrap();
            let (mut unbroken, mut broken) = (Run::new(spec.clone(), 1), Run::new(spec, 1));
            let validating = |run: &Run| matches!(run.phase, Phase::Validating(_));
            let mut mid_validation = false;
            for iteration in 1..=12 {
                broken.work(iteration, &mut Budget::of(1));
                broken = Run::load(&broken.save(), 1).unwrap();
                while broken.iteration < iteration && !validating(&broken) {
                    broken.work(iteration, &mut Budget::of(1));
                }
                mid_validation |= validating(&broken);
                broken = Run::load(&broken.save(), 1).unwrap();
                broken.work(iteration, &mut Budget::slice());
            }
            let (expected, found) = (unbroken.finish(), broken.finish());
            assert!(mid_validation, "{algo}");
            assert_eq!(
                (found.link, found.mean_return),
                (expected.link, expected.mean_return),
                "{algo}"
            );
            assert_eq!(broken.best_policy(), unbroken.best_policy());
            assert_eq!(broken.policies_at_or_before(7), unbroken.policies_at_or_before(7));
            assert_eq!(
                format!("{:?}", broken.behaviour_map()),
                format!("{:?}", unbroken.behaviour_map())
            );
            for column in unbroken.history.columns.iter().filter(|name| *name != "seconds") {
                assert_eq!(
                    broken.history.column(column),
                    unbroken.history.column(column),
                    "{algo}: {column}"
                );
            }
        }
    }

    fn small_file(spec: &str) -> Vec<u8> {
        let mut run = Run::new(
            format!("{spec}&horizon=3&iterations=2&validation=1&test=1").parse().unwrap(),
            1,
        );
        run.finish();
        run.save()
    }

    #[test]
    fn a_newer_or_foreign_file_says_so() {
        let newer = sealed([MAGIC, &2_u32.to_le_bytes(), b"anything"].concat());
        assert!(Run::load(&newer, 1).err().unwrap().to_string().contains("newer release"));
        assert!(Run::load(b"{}", 1).err().unwrap().to_string().contains("not an .evotab file"));
    }

    fn sealed(mut contents: Vec<u8>) -> Vec<u8> {
        contents.extend(xxh64(&contents, 0).to_le_bytes());
        contents
    }

    /// Changes one byte by a little, replaces it, or removes it. Methods index by their whole
    /// numbers, which are few of the bytes, so half of the changes go to a small one after a name.
    fn mutated(bytes: &[u8], draws: &mut impl Draw) -> Vec<u8> {
        let is_count =
            |&at: &usize| bytes[at] < 16 && bytes[at - 2..at].iter().all(u8::is_ascii_lowercase);
        let counts: Vec<usize> = (MAGIC.len()..bytes.len()).filter(is_count).collect();
        let places = [draws.index(bytes.len()), counts[draws.index(counts.len())]];
        let (mut bytes, place) = (bytes.to_vec(), places[draws.index(2)]);
        match draws.index(4) {
            0 => bytes[place] = bytes[place].wrapping_add(1),
            1 => bytes[place] = bytes[place].wrapping_sub(1),
            2 => bytes[place] ^= 1 + draws.index(255) as u8,
            _ => _ = bytes.remove(place),
        }
        bytes
    }

    #[test]
    fn a_changed_or_cut_file_fails_its_checksum() {
        let (file, mut draws) =
            (small_file("env=CartPole&population=2"), Key::new(1, Purpose::Test).stream(0));
        assert!(Run::load(&file, 1).is_ok());
        for _ in 0..200 {
            assert!(Run::load(&mutated(&file, &mut draws), 1).is_err());
            assert!(Run::load(&file[..draws.index(file.len())], 1).is_err());
        }
    }

    #[test]
    fn a_changed_file_with_a_right_checksum_is_refused_or_goes_on_soundly() {
        let pendulum = "env=Pendulum&policy=linear&episodes=1";
        let (mut loaded, mut misfits) = (0, 0);
        for spec in [
            format!("{pendulum}&algo=cma-es&population=4"),
            format!("{pendulum}&algo=nsra-es&population=2&members=2&embedding=actions&probes=2"),
            format!("{pendulum}&algo=dvd&population=2&members=2&probes=2&bandit=release"),
            format!("{pendulum}&algo=map-elites&population=2&cells=2"),
            format!("{pendulum}&algo=ppo&n-steps=4&critic=1&n-epochs=1"),
            format!("{pendulum}&algo=trpo&batch=4"),
            "env=Cycling&algo=ga&population=4&policy=linear&episodes=1".to_owned(),
            "env=Cycling&algo=ddpg&agent-2=pr2-q&hidden=1&critic=1&epoch=2&warm-up=0&min-pool=1"
                .to_owned(),
        ] {
            let (file, mut draws) = (small_file(&spec), Key::new(1, Purpose::Test).stream(0));
            for _ in 0..300 {
                match Run::load(&sealed(mutated(&file[..file.len() - 8], &mut draws)), 1) {
                    Ok(mut run) => {
                        loaded += 1;
                        _ = run.set_iterations(run.iteration + 1);
                        run.advance();
                        Run::load(&run.save(), 1).unwrap();
                    }
                    Err(why) => {
                        misfits += usize::from(why.to_string().contains("fit its settings"))
                    }
                }
            }
        }
        assert!(loaded > 100 && misfits > 10, "{loaded} loaded, and {misfits} did not fit");
    }
}
