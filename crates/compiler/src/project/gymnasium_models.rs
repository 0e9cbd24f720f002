//! Gymnasium looks for a bare name such as `hopper.xml` among its own models. If the project has no such
//! file, evotab's model of that robot stands in, under Gymnasium's names. The two move alike, but some
//! frames are placed differently, and a task may not use those.

use evotab_physics::fields::{Field, Per};
use evotab_physics::mj_model::MjModel;
use evotab_physics::mjcf::{compiled, models};

/// The files of Gymnasium 1.3's models, each with its checksum from [`is_edited_copy`].
#[rustfmt::skip]
const CHECKSUMS: [(&str, u32); 14] = [
    ("ant.xml", 960346007), ("half_cheetah.xml", 3345671382), ("hopper.xml", 3944076659),
    ("humanoid.xml", 3832445173), ("humanoidstandup.xml", 3035131032), ("inverted_double_pendulum.xml", 3889853180),
    ("inverted_pendulum.xml", 3961932986), ("point.xml", 4096231855), ("pusher.xml", 2926624750),
    ("pusher_v5.xml", 2168331309), ("reacher.xml", 2929486497), ("swimmer.xml", 2416340811),
    ("walker2d.xml", 2073117056), ("walker2d_v5.xml", 1341473985),
];

/// Whether a file has the name of one of Gymnasium's models, but not that model's contents.
pub fn is_edited_copy(name: &str, text: &str) -> bool {
    let Some(&(_, original)) = CHECKSUMS.iter().find(|it| it.0 == name) else { return false };
    let text = compiled::without_looks(text).unwrap_or_default();
    let letters = text.bytes().filter(|it| !it.is_ascii_whitespace() && !b"\"'".contains(it));
    letters.fold(0_u32, |sum, it| sum.wrapping_mul(31).wrapping_add(it.into())) != original
}

pub struct StandIn {
    pub file: &'static str,
    model: &'static str,
    /// A geom of Gymnasium's that is only for looks, and so shifts the indices of the others.
    scenery: &'static str,
    /// The names of the bodies, joints, geoms and actuators. A dash stands for no name.
    names: [&'static str; 4],
    /// From this body on, the frames' origins are not Gymnasium's.
    first_shifted: usize,
}

const HOPPER: StandIn = StandIn {
    file: "hopper.xml",
    model: models::HOPPER,
    scenery: "",
    names: [
        "world torso thigh leg foot",
        "rootx rootz rooty thigh_joint leg_joint foot_joint",
        "floor torso_geom thigh_geom leg_geom foot_geom",
        "",
    ],
    first_shifted: 2,
};
const COMMON: StandIn = StandIn { first_shifted: usize::MAX, ..HOPPER };
const HUMANOID: StandIn = StandIn {
    file: "humanoid.xml",
    model: models::HUMANOID,
    names: [
        "world torso lwaist pelvis right_thigh right_shin right_foot left_thigh left_shin left_foot \
         right_upper_arm right_lower_arm left_upper_arm left_lower_arm",
        "root abdomen_z abdomen_y abdomen_x right_hip_x right_hip_z right_hip_y right_knee left_hip_x \
         left_hip_z left_hip_y left_knee right_shoulder1 right_shoulder2 right_elbow left_shoulder1 \
         left_shoulder2 left_elbow",
        "floor torso1 head uwaist lwaist butt right_thigh1 right_shin1 right_foot left_thigh1 left_shin1 \
         left_foot right_uarm1 right_larm right_hand left_uarm1 left_larm left_hand",
        "abdomen_y abdomen_z abdomen_x right_hip_x right_hip_z right_hip_y right_knee left_hip_x \
         left_hip_z left_hip_y left_knee right_shoulder1 right_shoulder2 right_elbow left_shoulder1 \
         left_shoulder2 left_elbow",
    ],
    ..COMMON
};

pub static STAND_INS: [StandIn; 8] = [
    HOPPER,
    HUMANOID,
    StandIn { file: "humanoidstandup.xml", model: models::LYING_HUMANOID, ..HUMANOID },
    StandIn {
        file: "walker2d_v5.xml",
        model: models::WALKER,
        names: [
            "world torso thigh leg foot thigh_left leg_left foot_left",
            "rootx rootz rooty thigh_joint leg_joint foot_joint thigh_left_joint leg_left_joint foot_left_joint",
            "floor torso_geom thigh_geom leg_geom foot_geom thigh_left_geom leg_left_geom foot_left_geom",
            "",
        ],
        ..HOPPER
    },
    StandIn {
        file: "ant.xml",
        model: models::ANT,
        names: [
            "world torso front_left_leg aux_1 - front_right_leg aux_2 - back_leg aux_3 - right_back_leg aux_4",
            "root hip_1 ankle_1 hip_2 ankle_2 hip_3 ankle_3 hip_4 ankle_4",
            "floor torso_geom aux_1_geom left_leg_geom left_ankle_geom aux_2_geom right_leg_geom \
             right_ankle_geom aux_3_geom back_leg_geom third_ankle_geom aux_4_geom rightback_leg_geom \
             fourth_ankle_geom",
            "",
        ],
        ..COMMON
    },
    StandIn {
        file: "half_cheetah.xml",
        model: models::CHEETAH,
        names: [
            "world torso bthigh bshin bfoot fthigh fshin ffoot",
            "rootx rootz rooty bthigh bshin bfoot fthigh fshin ffoot",
            "floor torso head bthigh bshin bfoot fthigh fshin ffoot",
            "bthigh bshin bfoot fthigh fshin ffoot",
        ],
        ..COMMON
    },
    StandIn {
        file: "swimmer.xml",
        model: models::SWIMMER,
        scenery: r#"<geom type="plane" pos="0 0 -0.1" size="40 40 0.1" contype="0" conaffinity="0"/>"#,
        names: [
            "world torso mid back",
            "slider1 slider2 free_body_rot motor1_rot motor2_rot",
            "floor",
            "",
        ],
        ..COMMON
    },
    StandIn {
        file: "inverted_pendulum.xml",
        model: models::PENDULUM,
        scenery: r#"<geom type="capsule" fromto="-1 0 0  1 0 0" size="0.02"/>"#,
        names: ["world cart pole", "slider hinge", "rail cart cpole", "slide"],
        ..COMMON
    },
];

impl StandIn {
    pub fn text(&self) -> String {
        self.model.replacen("<worldbody>", &format!("<worldbody>{}", self.scenery), 1)
    }

    pub fn rename(&self, model: &mut MjModel) {
        for (per, names) in
            [Per::Body, Per::Joint, Per::Geom, Per::Actuator].into_iter().zip(self.names)
        {
            let padded = names.split_whitespace().chain(std::iter::repeat(""));
            model.rename(per, padded.map(|it| it.replace('-', "")));
        }
    }

    /// Whether this number of an array may differ from Gymnasium's.
    pub fn is_unlike(&self, field: Field, at: usize) -> bool {
        use Field::*;
        match field {
            GeomSize | GeomPos | GeomQuat | GeomXmat | GeomContype | GeomConaffinity
            | GeomRbound => true,
            BodyIquat | Ximat | GeomCondim | JntMargin | JntSolimp | ContactFrame => true,
            Xpos | BodyPos | BodyIpos => at / 3 >= self.first_shifted,
            JntPos | Xanchor => self.first_shifted < usize::MAX,
            _ => false,
        }
    }

    pub fn way_on(&self) -> String {
        format!(
            "The task uses a part of Gymnasium's {} that evotab's own model of that robot does not share. \
             Copy the file from gymnasium/envs/mujoco/assets into the project's folder.",
            self.file
        )
    }
}
