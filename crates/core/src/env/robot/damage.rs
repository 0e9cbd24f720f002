//! A motor that is weak or locked, after Cully et al., "Robots that can adapt like animals" (2015).

use crate::settings::{Setting, choice, config};
use evotab_physics::mjcf::MOST_JOINTS;
use evotab_physics::model::Model;
use evotab_text::error::{Error, Result};

choice! {
    pub enum Damage {
        None = "none",
        Weak = "weak",
        Locked = "locked",
    }
}

config! {
    pub struct DamageConfig {
        damage: Damage = Setting::choice("Damage")
            .help("A weak motor has less force. A locked one holds its joint where the model stands."),
        damaged_motor: Option<usize> = Setting::whole("Damaged motor", 1, MOST_JOINTS as u32)
            .default("1")
            .only_when("damage", &["weak", "locked"])
            .help("Its place among the actions, from 1."),
        strength_left: Option<f32> = Setting::real("Strength left", 0.001, 1.0)
            .default("0.2")
            .only_when("damage", &["weak"])
            .help("The share of its force that the weak motor keeps."),
    }
}

impl DamageConfig {
    /// Gives the damaged joint, if there is one.
    pub(super) fn apply(&self, model: &mut Model) -> Result<Option<usize>> {
        let (Some(wanted), motors) = (self.damaged_motor, model.actuators.len()) else {
            return Ok(None);
        };
        if wanted > motors {
            return Err(Error::new(format!(
                "damaged-motor must be at most {motors} for this robot, not {wanted}."
            )));
        }
        match self.strength_left.filter(|_| self.damage == Damage::Weak) {
            Some(share) => model.weaken(wanted - 1, share),
            None => model.lock(wanted - 1),
        }
        Ok(Some(model.actuators[wanted - 1].joint))
    }
}
