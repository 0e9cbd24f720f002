//! These learners' entries in the registry.

use super::AgentKind;
use super::settings::AgentsConfig;
use crate::method::paper::{ICLR, NEURIPS, Paper, Venue};
use crate::method::{Learning, MethodEntry, Rule, Size};
use crate::settings::config::Choice;

const fn papers(kind: AgentKind) -> &'static [Paper] {
    match kind {
        AgentKind::Ddpg => &[Paper {
            authors: "Lillicrap, Timothy P. and Hunt, Jonathan J. and Pritzel, Alexander and Heess, Nicolas and Erez, Tom and Tassa, Yuval and Silver, David and Wierstra, Daan",
            year: 2016,
            title: "Continuous Control with Deep Reinforcement Learning",
            venue: ICLR,
            doi: "10.48550/arXiv.1509.02971",
        }],
        AgentKind::Maddpg => &[Paper {
            authors: "Lowe, Ryan and Wu, Yi and Tamar, Aviv and Harb, Jean and Abbeel, Pieter and Mordatch, Igor",
            year: 2017,
            title: "Multi-Agent Actor-Critic for Mixed Cooperative-Competitive Environments",
            venue: NEURIPS,
            doi: "10.48550/arXiv.1706.02275",
        }],
        AgentKind::Masql => &[Paper {
            authors: "Wei, Ermo and Wicke, Drew and Freelan, David and Luke, Sean",
            year: 2018,
            title: "Multiagent Soft Q-Learning",
            venue: Venue::Arxiv("1804.09817"),
            doi: "10.48550/arXiv.1804.09817",
        }],
        AgentKind::DdpgOm | AgentKind::Pr2Ac | AgentKind::Pr2Q => &[Paper {
            authors: "Wen, Ying and Yang, Yaodong and Luo, Rui and Wang, Jun and Pan, Wei",
            year: 2019,
            title: "Probabilistic Recursive Reasoning for Multi-Agent Reinforcement Learning",
            venue: ICLR,
            doi: "10.48550/arXiv.1901.09207",
        }],
        AgentKind::Ascent => &[Paper {
            authors: "Singh, Satinder and Kearns, Michael and Mansour, Yishay",
            year: 2000,
            title: "Nash Convergence of Gradient Dynamics in General-Sum Games",
            venue: Venue::Conference("Conference on Uncertainty in Artificial Intelligence"),
            doi: "10.48550/arXiv.1301.3892",
        }],
    }
}

const fn entry(
    kind: AgentKind,
    title: &'static str,
    summary: &'static str,
    rule: Rule,
) -> MethodEntry {
    MethodEntry {
        id: AgentKind::IDS[kind as usize],
        title,
        summary,
        rule,
        papers: papers(kind),
        settings: AgentsConfig::SETTINGS,
        presets: &[],
        control: None,
        size: |_, _| Size::ONE_POLICY,
        learning: Learning::Agents(kind),
    }
}

pub(crate) const DDPG: MethodEntry = entry(
    AgentKind::Ddpg,
    "DDPG",
    "Not evolution: each agent learns what its actions are worth, and moves them uphill. It ignores any others.",
    &[
        (
            "Q(s, a) → r + `discount` · Q′(s′, μ′(s′))",
            "The critic learns from `batch` replayed steps, at the rate `critic-lr`.",
        ),
        ("θ ← θ + `lr` · ∇ Q(s, μ(s))", "The policy μ moves its action uphill."),
        ("Q′, μ′ follow by `target-rate`", "Slow copies keep the TD target steady."),
    ],
);

pub(crate) const MADDPG: MethodEntry = entry(
    AgentKind::Maddpg,
    "MADDPG",
    "Like DDPG, but in training each agent's critic is told what everyone saw and did.",
    &[
        (
            "Q(S, a, b) → r + `discount` · Q′(S′, a′, b′)",
            "S is all that anyone sees, and b the others' actions. The critic learns from `batch` replayed steps, at the rate `critic-lr`.",
        ),
        ("θ ← θ + `lr` · ∇ Q(S, μ(s), b)", "The policy μ moves its action uphill."),
    ],
);

pub(crate) const DDPG_OM: MethodEntry = entry(
    AgentKind::DdpgOm,
    "DDPG with opponent model",
    "Like DDPG, but each agent values the joint action, and learns to predict the others' part.",
    &[
        ("m(s) → b", "A model learns to predict the others' actions b."),
        (
            "Q(s, a, b) → r + `discount` · Q′(s′, μ′(s′), m(s′))",
            "The critic learns from `batch` replayed steps, at the rate `critic-lr`.",
        ),
        ("θ ← θ + `lr` · ∇ Q(s, μ(s), b)", "The policy μ moves its action uphill."),
    ],
);

pub(crate) const MASQL: MethodEntry = entry(
    AgentKind::Masql,
    "Soft Q-learning (MASQL)",
    "Each agent draws a whole joint action, the better ones more often, and plays its own part of it.",
    &[
        (
            "Q(s, a, b) → r + `discount` · soft max Q′(s′, ·, ·)",
            "b is the others' actions. The critic learns from `batch` replayed steps, at the rate `critic-lr`.",
        ),
        (
            "π(a, b | s) → exp(Q / `temperature`), scaled",
            "The policy learns to draw joint actions, and plays a.",
        ),
    ],
);

pub(crate) const PR2_AC: MethodEntry = entry(
    AgentKind::Pr2Ac,
    "Recursive reasoning (PR2-AC)",
    "Each agent imagines how the others would answer its action, and chooses it with that in mind.",
    &[
        (
            "Q(s, a, b) → r + `discount` · soft max Q′(s′, a′, ·)",
            "b is the others' actions. The critic learns from `batch` replayed steps, at the rate `critic-lr`.",
        ),
        (
            "ρ(b | s, a) → exp(Q / `temperature`), scaled",
            "A model learns how the others would best answer a.",
        ),
        (
            "θ ← θ + `lr` · ∇ soft mean of Q(s, μ(s), b), b ∼ ρ",
            "The policy climbs with those answers in mind.",
        ),
    ],
);

pub(crate) const PR2_Q: MethodEntry = entry(
    AgentKind::Pr2Q,
    "Recursive reasoning (PR2-Q)",
    "Each agent counts how the other has answered each of its actions, and leans to those that paid.",
    &[
        (
            "Q(a, b) → r,  ρ(b | a) = count(a, b) / count(a)",
            "Remember what each pair paid, and how the other answered.",
        ),
        (
            "π(a) ∝ exp(Σ ρ(b | a) · Q(a, b) / `temperature`)",
            "Lean to the actions whose usual answer pays.",
        ),
    ],
);

pub(crate) const GRADIENT_ASCENT: MethodEntry = entry(
    AgentKind::Ascent,
    "Gradient ascent",
    "Each agent shifts its mix towards whatever pays best against the other's mix right now.",
    &[
        ("v(a) = Σ q(b) · payoff(a, b)", "What each action pays against the other's mix q."),
        ("p ← p + `ascent-rate` · v", "Then back to the nearest mix p that sums to 1."),
    ],
);
