//! Which learner an agent is.

use super::replay::Pool;
use crate::settings::config::{Choice, Field, Holds};
use crate::settings::{Value, choice};

choice! {
    pub enum AgentKind {
        Ddpg = "ddpg",
        Maddpg = "maddpg",
        DdpgOm = "ddpg-om",
        Masql = "masql",
        Pr2Ac = "pr2-ac",
        Pr2Q = "pr2-q",
        Ascent = "gradient-ascent",
    }
}

impl AgentKind {
    /// Whether it has networks, which learn from replay. The others keep a small table.
    pub(crate) fn replays(self) -> bool {
        !matches!(self, Self::Pr2Q | Self::Ascent)
    }

    pub(super) fn pool(self) -> Pool {
        match self {
            Self::Ddpg => Pool::Own,
            Self::Maddpg => Pool::Central,
            _ => Pool::Joint,
        }
    }
}

/// A further agent's learner. None is the first agent's.
#[derive(Clone, Copy, Debug)]
pub struct Partner(pub Option<AgentKind>);

impl Field for Partner {
    const HOLDS: Holds = Holds::Choice(&{
        let mut options = ["same"; AgentKind::IDS.len() + 1];
        options.split_at_mut(1).1.copy_from_slice(AgentKind::IDS);
        options
    });

    fn read(value: Option<&Value>) -> Self {
        Self(if let Some(Value::Choice(id)) = value { AgentKind::with_id(id) } else { None })
    }
}
