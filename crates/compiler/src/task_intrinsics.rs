//! The module `_task`: what the library needs to know of the episode, and of the file as a whole.

use super::graph::{Form, Id};
use super::intrinsics::INTRINSICS;
use super::notes::{Draw, Registration};
use super::seeded::Family;
use super::tracer::{Traced, Tracer};
use super::value::{Kind, Num, Value};
use evotab_tape::code::Op;

/// A seed that the episode draws from so many is as good as none.
const MANY_SEEDS: f64 = 9_999.0;

const ENTROPY: [&str; 6] = ["time.", "datetime.", "os.urandom", "os.getpid", "secrets.", "uuid."];

type Intrinsic = for<'a> fn(&mut Tracer<'a>, &[Value]) -> Traced;

/// Each takes anything, unknown values too.
pub(super) const TASK_INTRINSICS: &[(&str, Intrinsic)] = &[
    // Whether the file is being set up or played. A generator that was seeded in the one goes on
    // through the episodes of the other, and so gives each of them other numbers.
    ("era", |t, _| Ok(Tracer::bool(t.is_playing))),
    ("is_fixed_seed", |t, given| Ok(Tracer::bool(t.is_fixed_seed(given[0])))),
    ("uniform", |t, given| Ok(t.random_number(Op::Uniform, given[0]))),
    ("normal", |t, given| Ok(t.random_number(Op::Normal, given[0]))),
    ("seeded", |t, given| t.seeded_position(given[0], given[1])),
    ("is_exact", |t, given| {
        Ok(Tracer::bool(
            given[0] == Tracer::bool(t.is_playing) && t.fixed_whole(given[1]).is_some(),
        ))
    }),
    ("exactly", |t, given| t.exact_numbers([given[0], given[1], given[2], given[3]])),
    ("register", |t, given| {
        if let (&[id, entry_point, limit, threshold, kwargs, wrappers], false) =
            (given, t.is_playing)
        {
            t.register(Registration {
                at: t.at,
                id,
                entry_point,
                limit,
                threshold,
                kwargs,
                wrappers,
            });
        }
        Ok(Value::None)
    }),
    ("unknown_part", |t, given| {
        let unknown = t.words(given[1]).map(|why| t.unknown(&*why, false))?;
        t.may_be(unknown, given[0]);
        Ok(Value::Unknown(unknown))
    }),
    // A wrapper keeps its task's target only if both are always the very same numbers.
    ("compare_with_base", |t, given| {
        let [own, base] = [given[0], given[1]].map(|it| t.terms(it));
        let unrounded =
            |all: Vec<Id>| all.into_iter().map(|it| t.graph.unrounded(it)).collect::<Vec<_>>();
        t.changes_base |= unrounded(own?) != unrounded(base?);
        Ok(Value::None)
    }),
];

impl Tracer<'_> {
    /// Those of `_task` are numbered after those of `_core`.
    pub(super) fn call_intrinsic(&mut self, index: u16, given: &[Value]) -> Traced {
        match usize::from(index).checked_sub(INTRINSICS.len()) {
            Some(own) => TASK_INTRINSICS[own].1(self, given),
            None => self.intrinsic(index, given),
        }
    }

    fn is_fixed_seed(&mut self, seed: Value) -> bool {
        self.alternatives(seed).into_iter().any(|(_, seed)| match seed {
            Value::None => false,
            Value::Unknown(unknown) => {
                let causes = self.problems_behind(vec![unknown.id]);
                // What an earlier episode left has no message. The numbers depend on it, though no node shows that.
                self.needed
                    .extend(causes.iter().any(|it| it.message.is_empty()).then_some(unknown.id));
                !causes.iter().any(|it| ENTROPY.iter().any(|source| it.message.starts_with(source)))
            }
            // Only a draw has bounds that are finite and wide. A count of steps has none.
            Value::Num(Num { id, .. }) => {
                let seeds = self.graph.interval(id, 8);
                !(MANY_SEEDS..f64::INFINITY).contains(&(seeds.high - seeds.low))
            }
            _ => true,
        })
    }

    /// For a call that is not followed, and may draw from the generators that modules share.
    pub(super) fn lose_track_of_seeds(&mut self) -> Traced<()> {
        for module in ["random", "numpy.random"] {
            if self.modules.contains_key(module) {
                let lose_track = self.library(module, "_lose_track")?;
                self.call_with(lose_track, &[])?;
            }
        }
        Ok(())
    }

    fn fixed_whole(&mut self, value: Value) -> Option<u64> {
        let Value::Num(Num { id, kind, .. }) = value else { return None };
        self.pin(id).filter(|it| kind.is_whole() && *it >= 0.0).map(|it| it as u64)
    }

    /// `None`, unless the seed is a whole number that is known.
    fn seeded_position(&mut self, family: Value, seed: Value) -> Traced {
        let family = match &*self.words(family)? {
            "Random" => Family::Python,
            "RandomState" => Family::RandomState,
            _ => Family::Generator,
        };
        let Some(seed) = self.fixed_whole(seed) else { return Ok(Value::None) };
        self.heap.bytes += 5000;
        let position = self.seeded.start(family, seed);
        Ok(self.int(position as f64))
    }

    /// So `many` of Python's own next numbers of this kind, and the position after them. Whole ones
    /// lie below `count`. If that is not known, or is too large, it gives `None`.
    fn exact_numbers(&mut self, [position, kind, count, many]: [Value; 4]) -> Traced {
        let (kind, count) =
            (self.words(kind)?, self.fixed_whole(count).and_then(|it| u32::try_from(it).ok()));
        let (Some(position), Some(count @ 1..)) = (self.fixed_whole(position), count) else {
            return Ok(Value::None);
        };
        if self.is_playing {
            self.caution(
                "A fixed seed makes these numbers the same in every episode, as it does in Python.",
            );
        }
        let many = self.known_whole(many, "The number of draws")? as usize;
        self.spend(many)?;
        let (values, next) = self.seeded.draw(position as usize, many, |own| match &*kind {
            "uniform" => own.uniform(),
            "normal" => own.normal(),
            "place" => own.place(count).into(),
            _ => own.below(count).into(),
        });
        let is_real = ["uniform", "normal"].contains(&&*kind);
        let values = values
            .into_iter()
            .map(|it| if is_real { self.float(it) } else { self.int(it) })
            .collect();
        let both = vec![self.heap.tuple(values), self.int(next as f64)];
        Ok(self.heap.tuple(both))
    }

    /// `seeded_in` is the era in which its generator got a fixed seed, or `None`.
    fn random_number(&mut self, op: Op, seeded_in: Value) -> Value {
        let count = &mut self.draws[usize::from(op == Op::Normal)];
        *count += 1;
        let id = self.graph.add(Form::Draw(op, *count - 1), None, false);
        let is_seeded = self.alternatives(seeded_in).iter().any(|it| match it.1 {
            Value::Num(era) => self.graph[era.id].known != Some(u8::from(!self.is_playing).into()),
            _ => false,
        });
        self.drawn.push(Draw { id, at: self.at, called: self.called, is_seeded });
        Num::python(id, Kind::Float)
    }
}
