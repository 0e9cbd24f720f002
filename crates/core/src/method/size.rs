//! What a method will need, known before anything is allocated.

use super::search::Embedding;

/// The sizes of the problem that a method is set.
#[derive(Clone, Copy, Debug, Default)]
pub struct Workload {
    /// The weights that it searches.
    pub parameters: u64,
    /// This and the next two are the sizes of one agent's policy.
    pub inputs: u64,
    pub hidden_units: u64,
    pub outputs: u64,
    pub horizon: u64,
    pub episodes: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub members: u64,
    /// The candidates of one iteration, over all members.
    pub candidates: u64,
    /// What the method keeps beyond a few vectors for each member.
    pub stored_bytes: u64,
    /// Multiplications in an update, beyond a few for each candidate's weights.
    pub update_cost: u64,
    pub most_parameters: u64,
    pub most_observations: usize,
    /// What the outcome must hold beyond returns. With an embedding come the behaviours.
    pub embedding: Option<Embedding>,
}

impl Size {
    pub(super) const ONE_POLICY: Self = Self {
        members: 1,
        candidates: 1,
        stored_bytes: 0,
        update_cost: 0,
        most_parameters: 100_000,
        most_observations: usize::MAX,
        embedding: None,
    };

    /// Roughly the multiplications that an iteration takes besides playing episodes.
    pub(crate) fn overhead(&self, parameters: u64) -> u64 {
        const LOGGING: u64 = 20_000;
        const FOR_EACH_WEIGHT: u64 = 100;
        LOGGING + FOR_EACH_WEIGHT * self.candidates * parameters + self.update_cost
    }

    pub(super) fn of_population(candidates: usize) -> Self {
        Self { candidates: candidates as u64, ..Self::ONE_POLICY }
    }
}
