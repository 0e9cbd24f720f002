//! Alias analysis for loops. Mutable objects are copied at a loop's header, which can split one
//! Python object into several. The slots that may be one location form an alias set.

use super::layout::Flattened;
use crate::heap::{Heap, Slot};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// A member is one of the header's copies, by its index, or a slot from before the loop.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum AliasMember {
    Copy(usize),
    Outer(Slot),
}

impl AliasMember {
    pub fn is_among(self, header: &BTreeSet<usize>) -> bool {
        matches!(self, Self::Copy(index) if header.contains(&index))
    }

    pub fn slot(self, header: &Flattened) -> Slot {
        match self {
            Self::Copy(index) => header.slots[index][0],
            Self::Outer(slot) => slot,
        }
    }
}

impl Heap<'_> {
    /// Extends the `known` sets by the slots that were copied from one source.
    pub fn find_alias_sets(
        &self,
        entry: &Flattened,
        exit: Option<&Flattened>,
        header: &Flattened,
        known: &[Vec<AliasMember>],
        start_time: u32,
    ) -> Vec<Vec<AliasMember>> {
        let mut groups: BTreeSet<Vec<AliasMember>> = known.iter().cloned().collect();
        for flat in [Some(entry), exit].into_iter().flatten() {
            let mut copies: BTreeMap<Slot, BTreeSet<AliasMember>> = BTreeMap::new();
            for (copy, sources) in flat.slots.iter().enumerate() {
                for &source in sources {
                    let own = copies.entry(source).or_default();
                    own.insert(AliasMember::Copy(copy));
                    let is_outer = self[source].created.time < start_time;
                    own.extend(is_outer.then_some(AliasMember::Outer(source)));
                }
            }
            // If two slots may alias, so may their copies.
            let passed_on = |group: &Vec<AliasMember>| -> BTreeSet<AliasMember> {
                let outer = group.iter().filter(|it| matches!(it, AliasMember::Outer(_)));
                let copied = group.iter().filter_map(|it| copies.get(&it.slot(header)));
                copied.flatten().chain(outer).copied().collect()
            };
            let all = known.iter().map(passed_on).chain(copies.values().cloned());
            let has_copy =
                |group: &BTreeSet<AliasMember>| matches!(group.first(), Some(AliasMember::Copy(_)));
            groups
                .extend(all.filter(|group| group.len() > 1 && has_copy(group)).map(Vec::from_iter));
        }
        groups.into_iter().collect()
    }

    pub fn add_alias_sets(
        &mut self,
        groups: &[Vec<AliasMember>],
        header: &Flattened,
        distinct: &BTreeSet<usize>,
    ) {
        for group in groups {
            self.bytes += 80 * group.len();
            let slots = |keeps: &dyn Fn(&&AliasMember) -> bool| -> Rc<[Slot]> {
                group.iter().filter(keeps).map(|member| member.slot(header)).collect()
            };
            let (all, of_copies) =
                (slots(&|_| true), slots(&|it| matches!(it, AliasMember::Copy(_))));
            let others = slots(&|it| !it.is_among(distinct));
            for member in group {
                let affected = match member {
                    AliasMember::Outer(_) => &of_copies,
                    _ if member.is_among(distinct) => &others,
                    _ => &all,
                };
                self.alias_sets.entry(member.slot(header)).or_default().push(affected.clone());
            }
        }
    }
}
