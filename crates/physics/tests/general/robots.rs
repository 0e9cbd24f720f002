//! What several tests need to drive a robot.

use crate::files;
use evotab_math::Wide;
use evotab_math::lanes::Lanes;
use evotab_physics::fields::{Field, Slot};
use evotab_physics::mj_model::MjModel;

/// Numbers between −1 and 1, from a seed.
pub struct Random(pub u32);

impl Random {
    pub fn wide(&mut self) -> Wide {
        Wide::from_fn(|_| {
            self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            self.0.cast_signed() as f32 / i32::MAX as f32
        })
    }
}

/// Every number of these arrays.
pub fn slots(model: &MjModel, fields: &[Field]) -> Vec<Slot> {
    let all = |&field| (0..model[field].len()).map(move |index| Slot::new(field, index));
    fields.iter().flat_map(all).collect()
}

/// The values that the model has for these numbers, in every lane.
pub fn usual(model: &MjModel, slots: &[Slot]) -> Vec<Wide> {
    slots.iter().map(|slot| Wide::splat(model[slot.field()][slot.index()] as f32)).collect()
}

/// A snake on the floor, whose joints bend up and sideways by turns.
pub fn chain(links: usize, touches_itself: bool) -> MjModel {
    let geom = format!(
        r#"<geom type="capsule" fromto="0 0 0 .2 0 0" size=".04" conaffinity="{}"/>"#,
        u8::from(touches_itself)
    );
    let body = |at: usize| {
        let axis = ["0 1 0", "0 0 1"][at % 2];
        format!(
            r#"<body pos=".2 0 0"><joint name="j{at}" axis="{axis}" range="-40 40" damping=".5" armature=".02"/>{geom}"#
        )
    };
    let motor = |at: usize| format!(r#"<motor joint="j{at}" gear="3"/>"#);
    let text = format!(
        r#"<mujoco><worldbody><geom type="plane" size="1 1 1"/><body pos="0 0 .05"><freejoint/>{geom}{}{}</worldbody><actuator>{}</actuator></mujoco>"#,
        (1..links).map(body).collect::<String>(),
        "</body>".repeat(links),
        (1..links).map(motor).collect::<String>(),
    );
    files::from_text("chain.xml", &text).expect("it loads")
}
