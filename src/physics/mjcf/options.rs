//! The sections `compiler` and `option`.

use super::element::Element;
use crate::error::Result;
use crate::physics::model::Integrator;

pub(super) struct Options<'a> {
    /// The section `option`.
    pub element: Element<'a>,
    /// In one of the file's units of angle.
    pub radians: f64,
    pub euler_order: [u8; 3],
    /// `auto`, `true` or `false`.
    pub inertia_from_geoms: &'static str,
    pub total_mass: Option<f64>,
    pub timestep: f64,
    pub integrator: Integrator,
    pub gravity: [f64; 3],
    pub density: f64,
    pub viscosity: f64,
    pub impratio: f64,
}

/// These leave the motion alone, or only say how hard MuJoCo looks for the answer that we find.
const SKIPPED_OF_COMPILER: &str = "meshdir texturedir assetdir strippath discardvisual usethread autolimits saveinertial alignfree fitaabb";
const SKIPPED_OF_OPTION: &str = "solver iterations tolerance ls_iterations ls_tolerance jacobian magnetic apirate noslip_tolerance ccd_iterations ccd_tolerance";
const SKIPPED_FLAGS: &str =
    "warmstart sensor energy fwdinv invdiscrete island midphase multiccd nativeccd autoreset";
const USUAL_FLAGS: &str = "constraint equality frictionloss limit contact passive spring damper gravity clampctrl filterparent actuation refsafe eulerdamp";

impl<'a> Options<'a> {
    pub(super) fn read(root: &Element<'a>) -> Result<Self> {
        let (compiler, option) = (root.merged("compiler"), root.merged("option"));
        compiler.allow(
            &["angle eulerseq inertiafromgeom settotalmass", SKIPPED_OF_COMPILER],
            &[
                ("coordinate", "local"),
                ("boundmass", "0"),
                ("boundinertia", "0"),
                ("balanceinertia", "false"),
                ("fusestatic", "false"),
            ],
        )?;
        option.allow(
            &["timestep integrator gravity density viscosity impratio", SKIPPED_OF_OPTION],
            &[("cone", "pyramidal"), ("wind", "0"), ("noslip_iterations", "0")],
        )?;
        let usual: Vec<_> = USUAL_FLAGS
            .split(' ')
            .map(|flag| (flag, "enable"))
            .chain([("override", "disable")])
            .collect();
        for section in root.children_named("option") {
            section.allow_children(&["flag"])?;
            section.merged("flag").allow(&[SKIPPED_FLAGS], &usual)?;
        }
        let order = compiler.text("eulerseq").unwrap_or("xyz").as_bytes().try_into().ok();
        let order = order.filter(|order: &[u8; 3]| order.iter().all(|it| b"xyzXYZ".contains(it)));
        let within = |key, default, low: f64, high: f64| {
            let number = option.number(key, default)?;
            let why = format!("which is not from {low} to {high}");
            if (low..=high).contains(&number) { Ok(number) } else { Err(option.bad(key, &why)) }
        };
        let is_radians = compiler.choice("angle", &["degree", "radian"])? == "radian";
        Ok(Self {
            radians: if is_radians { 1.0 } else { std::f64::consts::PI / 180.0 },
            euler_order: order
                .ok_or_else(|| compiler.bad("eulerseq", "but takes three of x, y and z"))?,
            inertia_from_geoms: compiler.choice("inertiafromgeom", &["auto", "true", "false"])?,
            total_mass: Some(compiler.number("settotalmass", -1.0)?).filter(|mass| *mass > 0.0),
            timestep: within("timestep", 0.002, 0.000_01, 1.0)?,
            integrator: match option.choice("integrator", &["Euler", "RK4", "implicitfast"])? {
                "Euler" => Integrator::Euler,
                "RK4" => Integrator::RungeKutta,
                _ => Integrator::ImplicitFast,
            },
            gravity: option.all("gravity", [0.0, 0.0, -9.81])?,
            density: option.amount("density", 0.0)?,
            viscosity: option.amount("viscosity", 0.0)?,
            impratio: within("impratio", 1.0, 0.001, 1000.0)?,
            element: option,
        })
    }

    pub(super) fn has_fluid(&self) -> bool {
        self.density > 0.0 || self.viscosity > 0.0
    }
}
