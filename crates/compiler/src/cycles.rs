//! Code that is repeated, as `step` is: it is traced again until all that it changes is carried.

use super::graph::{Form, Id, ONE, ZERO};
use super::layout::{Laid, Layout, Outset};
use super::tracer::{Mark, Stop, Traced, Tracer};
use super::value::{Slot, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

const PATIENT_PASSES: usize = 8;
const MOST_PASSES: usize = 200;
const HELD_TWICE: &str = "A list that grows holds one array, list or object twice, and it is changed in \
                          place. Give each item its own, with .copy().";

pub(super) struct Cycle {
    /// The first node of the last pass.
    pub first: Id,
    pub carried: Vec<Id>,
    /// The start of a round.
    pub start: Mark,
    /// What the body gave, if any lane reaches its end. The heap is then as it left it.
    pub value: Option<Value>,
}

/// A slot of a home by its number, or an older one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Member {
    Home(usize),
    Older(Slot),
}

/// How much had been noted before the first pass.
struct Notes {
    watches: usize,
    loops: usize,
    refusals: usize,
    needed: usize,
    draws: [u32; 2],
    exits: Vec<usize>,
}

impl<'a> Tracer<'a> {
    fn notes(&self) -> Notes {
        let exits = self.targets.iter().map(|target| target.exits.len()).collect();
        Notes {
            watches: self.watches.len(),
            loops: self.loops.len(),
            refusals: self.refusals.len(),
            needed: self.needed.len(),
            draws: self.draws,
            exits,
        }
    }

    fn forget_since(&mut self, notes: &Notes) {
        self.watches.truncate(notes.watches);
        self.loops.truncate(notes.loops);
        self.refusals.truncate(notes.refusals);
        self.needed.truncate(notes.needed);
        self.draws = notes.draws;
        self.targets
            .iter_mut()
            .zip(&notes.exits)
            .for_each(|(target, &kept)| target.exits.truncate(kept));
    }

    /// Traces it for its value alone, and leaves nothing behind.
    pub(super) fn aside<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (notes, mark) = (self.notes(), self.mark());
        let outcome = work(self);
        self.go_back(mark);
        self.forget_since(&notes);
        outcome
    }

    fn lay_out(&mut self, roots: &BTreeMap<Slot, Layout>) -> Traced<Laid> {
        let mut laid = Laid::default();
        for (&slot, layout) in roots {
            self.flatten(layout, &[(ONE, self.heap[slot].value)], &mut laid)?;
        }
        Ok(laid)
    }

    fn widen_all(&mut self, roots: &mut BTreeMap<Slot, Layout>, outset: Outset) -> Traced<()> {
        roots.iter_mut().try_for_each(|(&slot, layout)| {
            let limit = self.heap.limit_of(slot);
            self.widen(layout, self.heap[slot].value, outset, 0, limit)
        })
    }

    pub(super) fn cycle(&mut self, body: &mut dyn FnMut(&mut Self) -> Traced) -> Traced<Cycle> {
        let (notes, before, at) = (self.notes(), self.mark(), self.at);
        let mut outset = Outset { time: before.now.time, node: self.graph.end(), is_hasty: false };
        let (mut roots, mut tangles) = (BTreeMap::new(), Vec::new());
        let mut apart = BTreeSet::new();
        for pass in 0..MOST_PASSES {
            let entry = self.lay_out(&roots)?;
            let (first, mut homes) = (self.graph.end(), Laid::default());
            for (&slot, layout) in &roots {
                let value = self.instantiate(layout, &mut homes)?;
                self.heap.write(slot, value);
            }
            self.tangle(&tangles, &homes, &apart);
            let start = self.mark();
            let outcome = body(self);
            let value = self.settle(outcome)?;
            self.at = at;

            let (mut wider, written) = (roots.clone(), self.heap.changes_since(start.journal));
            outset.is_hasty = pass >= PATIENT_PASSES;
            let mut exit = None;
            if value.is_some() {
                let older = written.iter().filter(|it| self.heap[it.0].birth.time < outset.time);
                older.for_each(|it| _ = wider.entry(it.0).or_default());
                self.widen_all(&mut wider, outset)?;
                exit = (wider == roots).then(|| self.lay_out(&roots)).transpose()?;
            }
            if wider == roots {
                // The items of a list are told apart as it runs, unless they begin as one.
                let starts_apart = self.doubles(&entry)?.is_empty();
                apart = entry.listed.keys().copied().filter(|_| starts_apart).collect();
                let mut found = self.aliases(&entry, exit.as_ref(), &homes, &tangles, outset);
                found.retain(|group| !group.iter().all(|it| it.is_among(&apart)));
                let is_written = |member: &Member| {
                    written.binary_search_by_key(&member.slot(&homes), |it| it.0).is_ok()
                };
                if found == tangles || !found.iter().flatten().any(is_written) && tangles.is_empty()
                {
                    if found != tangles {
                        self.tangle(&found, &homes, &apart);
                    }
                    if let Some(exit) = &exit
                        && apart.iter().any(|&home| is_written(&Member::Home(home)))
                    {
                        for (length, is_double) in self.doubles(exit)? {
                            self.watch(is_double, Some(length), HELD_TWICE);
                        }
                    }
                    self.connect(&homes, &entry, exit.as_ref());
                    return Ok(Cycle { first, carried: homes.numbers, start, value });
                }
                tangles = found;
            }
            self.go_back(before);
            self.forget_since(&notes);
            // Twice, since a tuple that becomes a window forgets its items.
            (0..2).try_for_each(|_| self.widen_all(&mut wider, outset))?;
            if wider != roots {
                (roots, tangles) = (wider, Vec::new());
            }
        }
        Err(Stop::Limit(
            "What is kept from one step or round to the next never settles into one form.",
        ))
    }

    fn connect(&mut self, homes: &Laid, entry: &Laid, exit: Option<&Laid>) {
        for (index, &id) in homes.numbers.iter().enumerate() {
            if let Form::Carried(place) = self.graph[id].form {
                let carried = &mut self.graph.carried[place as usize];
                carried.first = entry.numbers[index];
                carried.next = exit.map_or(id, |exit| exit.numbers[index]);
            }
        }
    }

    /// The groups of slots that Python might have as one, and that copying has made several.
    fn aliases(
        &self,
        entry: &Laid,
        exit: Option<&Laid>,
        homes: &Laid,
        known: &[Vec<Member>],
        outset: Outset,
    ) -> Vec<Vec<Member>> {
        let mut groups: BTreeSet<Vec<Member>> = known.iter().cloned().collect();
        for laid in [Some(entry), exit].into_iter().flatten() {
            let mut copies: BTreeMap<Slot, BTreeSet<Member>> = BTreeMap::new();
            for (home, sources) in laid.slots.iter().enumerate() {
                for &source in sources {
                    let own = copies.entry(source).or_default();
                    own.insert(Member::Home(home));
                    own.extend(
                        (self.heap[source].birth.time < outset.time)
                            .then_some(Member::Older(source)),
                    );
                }
            }
            // Copies of what may be one may be one too.
            let passed_on = |group: &Vec<Member>| -> BTreeSet<Member> {
                let older = group.iter().filter(|it| matches!(it, Member::Older(_)));
                group
                    .iter()
                    .filter_map(|it| copies.get(&it.slot(homes)))
                    .flatten()
                    .chain(older)
                    .copied()
                    .collect()
            };
            let all = known.iter().map(passed_on).chain(copies.values().cloned());
            let has_home =
                |group: &BTreeSet<Member>| matches!(group.first(), Some(Member::Home(_)));
            groups
                .extend(all.filter(|group| group.len() > 1 && has_home(group)).map(Vec::from_iter));
        }
        groups.into_iter().collect()
    }

    /// Whether an item of a list whose length changes is there twice, with the list's length.
    fn doubles(&mut self, laid: &Laid) -> Traced<BTreeSet<(Id, Id)>> {
        let (mut taken, mut doubles) = (BTreeMap::new(), BTreeMap::new());
        for (&home, (length, guards)) in &laid.listed {
            self.spend(guards.len())?;
            for (&source, &guard) in laid.slots[home].iter().zip(guards) {
                let [before, twice] = taken.entry(source).or_insert([ZERO; 2]);
                let again = self.graph.and(*before, guard);
                (*before, *twice) = (self.graph.or(*before, guard), self.graph.or(*twice, again));
                doubles.insert(source, (*length, *twice));
            }
        }
        Ok(doubles.into_values().filter(|it| it.1 != ZERO).collect())
    }

    fn tangle(&mut self, groups: &[Vec<Member>], homes: &Laid, apart: &BTreeSet<usize>) {
        for group in groups {
            self.heap.bytes += 80 * group.len();
            let slots = |keeps: &dyn Fn(&&Member) -> bool| -> Rc<[Slot]> {
                group.iter().filter(keeps).map(|member| member.slot(homes)).collect()
            };
            let (all, of_homes) = (slots(&|_| true), slots(&|it| matches!(it, Member::Home(_))));
            let others = slots(&|it| !it.is_among(apart));
            for member in group {
                let affected = match member {
                    Member::Older(_) => &of_homes,
                    _ if member.is_among(apart) => &others,
                    _ => &all,
                };
                self.tangles.entry(member.slot(homes)).or_default().push(affected.clone());
            }
        }
    }
}

impl Member {
    fn is_among(self, homes: &BTreeSet<usize>) -> bool {
        matches!(self, Self::Home(index) if homes.contains(&index))
    }

    fn slot(self, homes: &Laid) -> Slot {
        match self {
            Self::Home(index) => homes.slots[index][0],
            Self::Older(slot) => slot,
        }
    }
}
