//! Every environment and method, in the order in which they are offered. Each folder registers its own.

use crate::env::{self, EnvEntry};
use crate::method::{MethodEntry, agents, diversity, evolution, gradient};

macro_rules! concatenated {
    ($($list:expr),+) => {
        &const {
            let lists = [$($list),+];
            let (mut all, mut list, mut filled) = ([lists[0][0]; 0 $(+ $list.len())+], 0, 0);
            while list < lists.len() {
                let own = all.split_at_mut(filled).1.split_at_mut(lists[list].len()).0;
                own.copy_from_slice(lists[list]);
                (list, filled) = (list + 1, filled + own.len());
            }
            all
        }
    };
}

pub(crate) const ENVIRONMENTS: &[&EnvEntry] = concatenated!(env::ENTRIES, env::game::ENTRIES);

pub(crate) const METHODS: &[&MethodEntry] =
    concatenated!(evolution::ENTRIES, diversity::ENTRIES, gradient::ENTRIES, agents::ENTRIES);
