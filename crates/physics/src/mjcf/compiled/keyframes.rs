//! Keyframes. What a key leaves out is as `mj_resetData` makes it.

use super::Reader;
use crate::fields::{Field, Per};
use crate::mj_model::JointType;
use crate::quaternion::{UNTURNED, exactly_unit};
use crate::refusal::Result;

const PARTS: [(&str, Field, Field); 6] = [
    ("qpos", Field::KeyQpos, Field::Qpos),
    ("qvel", Field::KeyQvel, Field::Qvel),
    ("act", Field::KeyAct, Field::Act),
    ("ctrl", Field::KeyCtrl, Field::Ctrl),
    ("mpos", Field::KeyMpos, Field::MocapPos),
    ("mquat", Field::KeyMquat, Field::MocapQuat),
];

impl Reader<'_> {
    fn normalize_quaternions(&self, qpos: &mut [f64]) {
        for joint in 0..self.joints.len() {
            let kind = self.model.joint_type(joint);
            let end = self.model.id(Field::JntQposadr, joint) + kind.sizes()[0];
            if let Some(quat) = qpos[..end].last_chunk_mut().filter(|_| kind <= JointType::Ball) {
                *quat = if *quat == [0.0; 4] { UNTURNED } else { exactly_unit(*quat) };
            }
        }
    }

    pub(super) fn read_keyframes(&mut self) -> Result<()> {
        // Parts that were refused would make every key seem too long.
        let keys = if self.refusals.is_empty() { self.listed("keyframe") } else { Vec::new() };
        for key in keys {
            self.add_other(Per::Key, &key)?;
            self.model.push(Field::KeyTime, &[key.number("time", 0.0)?]);
            for (name, field, usual) in PARTS {
                let (given, mut whole) = (key.list(name)?, self.model[usual].clone());
                let why = format!("but the model takes only {} numbers there", whole.len());
                whole
                    .get_mut(..given.len())
                    .ok_or_else(|| key.bad(name, &why))?
                    .copy_from_slice(&given);
                if field == Field::KeyQpos {
                    self.normalize_quaternions(&mut whole);
                }
                self.model[field].extend(whole);
            }
        }
        Ok(())
    }
}
