//! Where trained policies break: the evaluations of Mandlekar et al., "Adversarially robust
//! policy learning" (2017).

mod damage;
mod plan;
mod probe;
mod profile;
mod recovery;
mod replay;
mod tested;
#[cfg(test)]
mod tests;
mod words;

pub(crate) use damage::Harm;
pub use plan::TestsConfig;
pub(crate) use plan::{Cell, GRID_SIDE, Plan, grid_factor};
pub(super) use probe::Probe;
pub use profile::Profile;
pub(crate) use profile::falls_short;
pub(super) use tested::TestedPolicy;

/// Ready studies: a name, a label, and the typed spec.
#[rustfmt::skip]
pub const PRESETS: &[(&str, &str, &str)] = &[
    ("physics", "Varied physics",
     "kind=robustness&env=Pendulum&algo=trpo&seeds=3&budget=500000&test-strength=0.2\
      &a.label=nominal\
      &b.label=randomised&b.perturb=dynamics&b.probability=0&b.parameters=shown"),
    ("pushes", "Pushes",
     "kind=robustness&env=InvertedPendulum&algo=ars&seeds=10&budget=3000000&grid=off\
      &test-perturb=process&test-strength=0.07\
      &a.label=nominal\
      &b.label=pushed&b.perturb=process&b.strength=0.08&b.probability=0.5"),
    ("arpl", "The ARPL experiment",
     "kind=robustness&env=InvertedPendulum&seeds=10&budget=1500000&figure-width=170\
      &test-norm=gradient&test-strength=0.01&test-dynamics-strength=0.2&test-actions=drawn\
      &discount=0.995&population=16&norm=gradient&stages=5\
      &a.algo=trpo&a.filter=off&a.label=trpo-nominal\
      &b.algo=trpo&b.filter=off&b.label=trpo-random-process\
      &b.perturb=process&b.strength=0.01&b.stage-length=30\
      &c.algo=trpo&c.filter=off&c.label=trpo-adversarial-process\
      &c.perturb=process&c.attack=adversarial&c.strength=0.01&c.stage-length=30\
      &d.algo=trpo&d.filter=off&d.label=trpo-random-dynamics\
      &d.perturb=dynamics&d.parameters=shown&d.probability=0.5&d.stage-length=30\
      &e.algo=trpo&e.filter=off&e.label=trpo-adversarial-dynamics\
      &e.perturb=dynamics&e.attack=adversarial&e.strength=0.2&e.parameters=shown\
      &e.probability=0.5&e.stage-length=30\
      &f.algo=ars&f.label=ars-nominal\
      &g.algo=ars&g.label=ars-random-process\
      &g.perturb=process&g.strength=0.01&g.stage-length=5\
      &h.algo=ars&h.label=ars-adversarial-process\
      &h.perturb=process&h.attack=adversarial&h.strength=0.01&h.stage-length=5\
      &i.algo=ars&i.label=ars-random-dynamics\
      &i.perturb=dynamics&i.parameters=shown&i.probability=0.5&i.stage-length=5\
      &j.algo=ars&j.label=ars-adversarial-dynamics\
      &j.perturb=dynamics&j.attack=adversarial&j.strength=0.2&j.parameters=shown\
      &j.probability=0.5&j.stage-length=5"),
];
