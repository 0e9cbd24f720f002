//! The module `_task`: what the library needs to know of the episode, and of the file as a whole.

use super::seeded::{Family, SeededGenerators};
use super::{DATA_INTRINSICS, INTRINSICS, MUJOCO_INTRINSICS};
use crate::graph::{Def, Id};
use crate::heap::{Kind, Num, Value};
use crate::task::Registration;
use crate::trace::{Traced, Tracer};
use evotab_tape::code::Op;

/// A seed that is drawn from this many values is as good as no seed.
const MANY_SEEDS: f64 = 9_999.0;

const ENTROPY: [&str; 6] = ["time.", "datetime.", "os.urandom", "os.getpid", "secrets.", "uuid."];

/// A random number, and where the file asks for it.
pub struct RandomDraw {
    pub id: Id,
    pub at: u32,
    pub called: Option<std::rc::Rc<str>>,
    /// Whether a seed makes it the same in every episode.
    pub is_seeded: bool,
}

#[derive(Default)]
pub struct Randomness {
    /// How many uniform and how many normal numbers the current tape has drawn.
    pub counts: [u32; 2],
    pub draws: Vec<RandomDraw>,
    seeded: SeededGenerators,
}

type Intrinsic = for<'a> fn(&mut Tracer<'a>, &[Value]) -> Traced;

/// These take their arguments as they are, even poison.
pub const TASK_INTRINSICS: &[(&str, Intrinsic)] = &[
    // The era says whether the file is being set up or played. A generator that was seeded during
    // the set-up runs on through the episodes, and so gives each of them other numbers.
    ("era", |t, _| Ok(Tracer::bool(t.is_in_episode))),
    ("is_fixed_seed", |t, given| Ok(Tracer::bool(t.is_fixed_seed(given[0])))),
    ("uniform", |t, given| Ok(t.random_number(Op::Uniform, given[0]))),
    ("normal", |t, given| Ok(t.random_number(Op::Normal, given[0]))),
    ("seeded", |t, given| t.seeded_position(given[0], given[1])),
    ("is_exact", |t, given| {
        let is_same_era = given[0] == Tracer::bool(t.is_in_episode);
        Ok(Tracer::bool(is_same_era && t.known_natural(given[1]).is_some()))
    }),
    ("exactly", |t, given| t.exact_numbers([given[0], given[1], given[2], given[3]])),
    ("register", |t, given| {
        if let (&[id, entry_point, limit, threshold, kwargs, wrappers], false) =
            (given, t.is_in_episode)
        {
            let at = t.diagnostics.at;
            t.register(Registration { at, id, entry_point, limit, threshold, kwargs, wrappers });
        }
        Ok(Value::None)
    }),
    // Gives the entry point, the time limit and the arguments that the file registers as this id.
    ("registered", |t, given| {
        let found = t.registry.registrations.iter().find(|it| it.id == given[0]).copied();
        let Some(own) = found.filter(|it| it.wrappers == Value::None) else {
            return Ok(Value::None);
        };
        t.coverage.needed_at.insert(own.at);
        let parts = vec![t.registered_class(own), own.limit, own.kwargs];
        Ok(t.heap.tuple(parts))
    }),
    ("poison_part", |t, given| {
        let poison = t.str_of(given[1]).map(|why| t.poison(&*why, false))?;
        t.heap.may_alias(poison, given[0]);
        Ok(Value::Poison(poison))
    }),
    // A wrapper keeps its task's reward threshold only if both give the very same nodes.
    ("compare_with_base", |t, given| {
        let [own, base] = [given[0], given[1]].map(|it| t.nodes_of(it));
        let unrounded =
            |all: Vec<Id>| all.into_iter().map(|it| t.graph.unrounded(it)).collect::<Vec<_>>();
        t.changes_base |= unrounded(own?) != unrounded(base?);
        Ok(Value::None)
    }),
];

impl Tracer<'_> {
    /// The intrinsics are numbered in the order `_core`, `_task`, `_data` and `_mujoco`.
    pub fn call_intrinsic(&mut self, index: u16, given: &[Value]) -> Traced {
        match usize::from(index).checked_sub(INTRINSICS.len()) {
            Some(own) if own < TASK_INTRINSICS.len() => TASK_INTRINSICS[own].1(self, given),
            Some(own) => {
                self.propagate_poison(given)?;
                let given: Vec<Value> = given.iter().map(|&it| self.narrowed(it)).collect();
                let mut others = DATA_INTRINSICS.iter().chain(MUJOCO_INTRINSICS);
                others
                    .nth(own - TASK_INTRINSICS.len())
                    .map_or(Ok(Value::None), |it| it.1(self, &given))
            }
            None => self.intrinsic(index, given),
        }
    }

    fn is_fixed_seed(&mut self, seed: Value) -> bool {
        self.heap.alternatives(seed).into_iter().any(|(_, seed)| match seed {
            Value::None => false,
            Value::Poison(poison) => {
                let causes = self.diagnostics.causes_behind(&self.graph, &[poison.id]);
                // Poison from an earlier episode has no message. The draws depend on it, though no
                // node shows that.
                self.diagnostics.live_poison.extend(
                    causes.iter().any(|it| it.what.message.is_empty()).then_some(poison.id),
                );
                !causes
                    .iter()
                    .any(|it| ENTROPY.iter().any(|source| it.what.message.starts_with(source)))
            }
            // Only a draw has bounds that are finite and wide. A count of steps has none.
            Value::Num(Num { id, .. }) => {
                let seeds = self.graph.interval(id, 8);
                !(MANY_SEEDS..f64::INFINITY).contains(&(seeds.high - seeds.low))
            }
            _ => true,
        })
    }

    /// A call that is not traced may draw from the global generators, and so lose their positions.
    pub fn lose_track_of_seeds(&mut self) -> Traced<()> {
        for module in ["random", "numpy.random"] {
            if self.modules.contains_key(module) {
                let lose_track = self.library(module, "_lose_track")?;
                self.call_with(lose_track, &[])?;
            }
        }
        Ok(())
    }

    fn known_natural(&mut self, value: Value) -> Option<u64> {
        let Value::Num(Num { id, kind, .. }) = value else { return None };
        self.graph.specialise(id).filter(|it| kind.is_integer() && *it >= 0.0).map(|it| it as u64)
    }

    /// Gives `None` unless the seed is a known integer.
    fn seeded_position(&mut self, family: Value, seed: Value) -> Traced {
        let family = match &*self.str_of(family)? {
            "Random" => Family::Python,
            "RandomState" => Family::RandomState,
            _ => Family::Generator,
        };
        let Some(seed) = self.known_natural(seed) else { return Ok(Value::None) };
        self.heap.bytes += 5000;
        let position = self.random.seeded.start(family, seed);
        Ok(self.int(position as f64))
    }

    /// Gives the next `many` numbers that Python's generator would give, and the position after
    /// them. Integers lie below `count`. It gives `None` if `count` is dynamic or too large.
    fn exact_numbers(&mut self, [position, kind, count, many]: [Value; 4]) -> Traced {
        let (kind, count) =
            (self.str_of(kind)?, self.known_natural(count).and_then(|it| u32::try_from(it).ok()));
        let (Some(position), Some(count @ 1..)) = (self.known_natural(position), count) else {
            return Ok(Value::None);
        };
        if self.is_in_episode {
            self.diagnostics.warn(
                "A fixed seed makes these numbers the same in every episode, as it does in Python.",
            );
        }
        let many = self.known_integer(many, "The number of draws")? as usize;
        self.spend(many)?;
        let (values, next) = self.random.seeded.draw(position as usize, many, |own| match &*kind {
            "uniform" => own.uniform(),
            "normal" => own.normal(),
            "place" => own.place(count).into(),
            _ => own.below(count).into(),
        });
        let is_real = ["uniform", "normal"].contains(&&*kind);
        let number = |it| if is_real { self.float(it) } else { self.int(it) };
        let values = values.into_iter().map(number).collect();
        let both = vec![self.heap.tuple(values), self.int(next as f64)];
        Ok(self.heap.tuple(both))
    }

    /// `seeded_in` is the era in which its generator got a fixed seed, or `None`.
    fn random_number(&mut self, op: Op, seeded_in: Value) -> Value {
        let count = &mut self.random.counts[usize::from(op == Op::Normal)];
        *count += 1;
        let id = self.graph.add(Def::Random(op, *count - 1), None, false);
        let is_seeded = self.heap.alternatives(seeded_in).iter().any(|it| match it.1 {
            Value::Num(era) => {
                self.graph[era.id].known != Some(u8::from(!self.is_in_episode).into())
            }
            _ => false,
        });
        let (at, called) = (self.diagnostics.at, self.diagnostics.called.clone());
        self.random.draws.push(RandomDraw { id, at, called, is_seeded });
        Num::python(id, Kind::Float)
    }
}
