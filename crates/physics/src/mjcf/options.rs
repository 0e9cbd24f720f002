//! The sections `compiler` and `option`.

use super::element::Element;
use crate::model::{Integrator, Opt};
use crate::refusal::Result;
use evotab_text::error::quoted;
use evotab_text::words::listed;
use std::ops::RangeInclusive;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Strictness {
    AsMujoco,
    /// Every `default` section reaches every class, and a geom in a negative group weighs. Stored
    /// runs have models that can be built only so. Their policies play, but nothing is trained.
    Forgiving,
    /// As MuJoCo, and the first joint may be free. The spatial engine has only what evotab's own
    /// models need, so a user's file is not read in this way.
    BuiltIn,
    /// As MuJoCo, with all that the general engine has.
    General,
}

pub(super) struct Options<'a> {
    /// The section `option`.
    pub element: Element<'a>,
    /// The radians in the file's unit of angle.
    pub radians: f64,
    pub euler_order: [u8; 3],
    /// `auto`, `true` or `false`.
    pub inertia_from_geoms: &'static str,
    /// The groups whose geoms count towards a body's inertia.
    pub weighed_groups: RangeInclusive<f64>,
    pub total_mass: Option<f64>,
    pub has_free_root: bool,
    pub opt: Opt,
}

/// The values with which MuJoCo's solver works at least as hard as it does by default.
const THOROUGH: [(&str, RangeInclusive<f64>); 4] = [
    ("iterations", 100.0..=f64::INFINITY),
    ("ls_iterations", 50.0..=f64::INFINITY),
    ("tolerance", 0.0..=1e-8),
    ("ls_tolerance", 0.0..=0.01),
];

impl<'a> Options<'a> {
    pub(super) fn read(root: &Element<'a>, strictness: Strictness) -> Result<Self> {
        let (compiler, option) = (root.merged("compiler"), root.merged("option"));
        let order = compiler.text("eulerseq").unwrap_or("xyz").as_bytes().try_into().ok();
        let order = order.filter(|order: &[u8; 3]| order.iter().all(|it| b"xyzXYZ".contains(it)));
        let within = |key, default, low: f64, high: f64| {
            let number = option.number(key, default)?;
            let why = format!("which is not from {low} to {high}");
            if (low..=high).contains(&number) { Ok(number) } else { Err(option.bad(key, &why)) }
        };
        let is_radians = compiler.choice("angle", &["degree", "radian"])? == "radian";
        let integrators = &["Euler", "RK4", "implicitfast", "implicit"]
            [..if strictness == Strictness::General { 4 } else { 3 }];
        Ok(Self {
            radians: if is_radians { 1.0 } else { std::f64::consts::PI / 180.0 },
            euler_order: order
                .ok_or_else(|| compiler.bad("eulerseq", "but takes three of x, y and z"))?,
            inertia_from_geoms: compiler.choice("inertiafromgeom", &["auto", "true", "false"])?,
            weighed_groups: match strictness {
                Strictness::Forgiving => f64::NEG_INFINITY..=5.0,
                Strictness::General => {
                    let [low, high] = compiler.all("inertiagrouprange", [0.0, 5.0])?;
                    low..=high
                }
                _ => 0.0..=5.0,
            },
            total_mass: Some(compiler.number("settotalmass", -1.0)?).filter(|mass| *mass > 0.0),
            has_free_root: strictness == Strictness::BuiltIn,
            opt: Opt {
                timestep: within("timestep", 0.002, 0.000_01, 1.0)?,
                integrator: match option.choice("integrator", integrators)? {
                    "Euler" => Integrator::Euler,
                    "RK4" => Integrator::Rk4,
                    "implicit" => Integrator::Implicit,
                    _ => Integrator::ImplicitFast,
                },
                gravity: option.all("gravity", [0.0, 0.0, -9.81])?,
                density: option.amount("density", 0.0)?,
                viscosity: option.amount("viscosity", 0.0)?,
                impratio: within("impratio", 1.0, 0.001, 1000.0)?,
            },
            element: option,
        })
    }

    /// A sentence, if the model lets MuJoCo stop short of the solution that we always find.
    pub(super) fn departure(&self) -> Option<String> {
        let option = &self.element;
        let loose = THOROUGH.into_iter().filter_map(|(key, thorough)| {
            option
                .number(key, *thorough.start())
                .ok()
                .filter(|it| !thorough.contains(it))
                .map(|_| key)
        });
        let solver = option.text("solver").filter(|it| it.trim() != "Newton").map(|_| "solver");
        let written = |key| format!("{key}={}", quoted(option.text(key).unwrap_or_default()));
        let settings: Vec<_> = solver.into_iter().chain(loose).map(written).collect();
        (!settings.is_empty()).then(|| {
            format!(
                "The model's contacts and limits are solved to convergence here. With {}, \
                 MuJoCo's solver may stop sooner, so the policy may score differently there.",
                listed(settings.into_iter())
            )
        })
    }
}
