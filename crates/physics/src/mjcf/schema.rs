//! Every element and attribute that a model may have. Whatever is not listed here is refused, so
//! a part of MJCF that we have never heard of cannot be passed over.

use super::pose::ORIENTATIONS;

/// What one kind of element may have. Each list is of words with spaces between them.
pub(super) struct Rule {
    pub tag: &'static str,
    /// Whether it takes attributes from the classes of `default`.
    pub inherits: bool,
    /// The children that are read, each of which has a rule of its own.
    pub children: &'static str,
    /// The children that are known to leave the motion alone, whatever they hold.
    pub harmless_children: &'static str,
    /// The attributes that are read.
    pub read: &'static [&'static str],
    /// The attributes that are known to leave the motion alone, whatever their value.
    pub harmless: &'static str,
    /// The attributes that are not read, as `key=value` with a value that makes them do nothing.
    pub idle: &'static str,
}

pub(super) const EMPTY: Rule = Rule {
    tag: "",
    inherits: false,
    children: "",
    harmless_children: "",
    read: &[],
    harmless: "",
    idle: "",
};
const OF_ACTUATORS: &str = "name class joint gear ctrlrange ctrllimited forcerange forcelimited";
const MOTOR: Rule = Rule {
    tag: "motor",
    inherits: true,
    read: &[OF_ACTUATORS],
    harmless: "group user lengthrange",
    ..EMPTY
};

pub(super) type Schema = &'static [Rule];

/// What a model may have that follows the rules of a built-in robot.
pub(super) const PLANAR: Schema = &[
    Rule {
        tag: "mujoco",
        children: "compiler option default worldbody actuator contact tendon equality deformable \
                   extension",
        // Gymnasium starts from no keyframe, and the bases observe no sensor.
        harmless_children: "asset visual statistic size sensor custom keyframe",
        read: &["model"],
        harmless: "schemaLocation noNamespaceSchemaLocation",
        ..EMPTY
    },
    Rule {
        tag: "compiler",
        harmless_children: "lengthrange",
        read: &["angle eulerseq inertiafromgeom settotalmass autolimits"],
        harmless: "meshdir texturedir assetdir strippath discardvisual usethread saveinertial \
                   alignfree fitaabb",
        idle: "coordinate=local boundmass=0 boundinertia=0 balanceinertia=false fusestatic=false",
        ..EMPTY
    },
    Rule {
        tag: "option",
        children: "flag",
        read: &[
            "timestep integrator gravity density viscosity impratio",
            "solver iterations tolerance ls_iterations ls_tolerance",
        ],
        harmless: "jacobian magnetic apirate noslip_tolerance ccd_iterations ccd_tolerance",
        idle: "cone=pyramidal wind=0 noslip_iterations=0",
        ..EMPTY
    },
    Rule {
        tag: "flag",
        harmless: "warmstart sensor energy fwdinv invdiscrete island midphase multiccd nativeccd \
                   autoreset",
        idle: "constraint=enable equality=enable frictionloss=enable limit=enable contact=enable \
               passive=enable spring=enable damper=enable gravity=enable clampctrl=enable \
               filterparent=enable actuation=enable refsafe=enable eulerdamp=enable \
               override=disable",
        ..EMPTY
    },
    Rule {
        tag: "default",
        children: "default",
        // Each acts only through elements of its own kind, and the first four are checked with
        // those. Any other actuator would act on motors and servos, which share one default.
        harmless_children: "joint geom motor position mesh texture material site camera light \
                            flex pair equality tendon",
        read: &["class"],
        ..EMPTY
    },
    Rule {
        tag: "worldbody",
        children: "body geom",
        harmless_children: "site camera light",
        ..EMPTY
    },
    Rule {
        tag: "body",
        children: "body joint geom inertial",
        harmless_children: "site camera light",
        read: &["name pos childclass", ORIENTATIONS],
        harmless: "user",
        idle: "mocap=false gravcomp=0",
        ..EMPTY
    },
    Rule {
        tag: "joint",
        inherits: true,
        read: &[
            "name class type pos axis range limited ref springref stiffness damping armature",
            "margin solreflimit solimplimit",
        ],
        harmless: "group user solreffriction solimpfriction",
        idle: "frictionloss=0 springdamper=0 actuatorfrcrange=0 actuatorfrclimited=false \
               actuatorfrclimited=auto actuatorgravcomp=false",
        ..EMPTY
    },
    Rule {
        tag: "geom",
        inherits: true,
        read: &[
            "class type mesh size pos fromto density mass group",
            "contype conaffinity condim friction margin solref solimp priority",
            ORIENTATIONS,
        ],
        // MuJoCo 4.2 gives two geoms an equal say, whatever their `solmix`.
        harmless: "name solmix rgba material castshadow user hfield fitscale fluidcoef",
        idle: "gap=0 shellinertia=false fluidshape=none",
        ..EMPTY
    },
    Rule { tag: "inertial", read: &["pos mass diaginertia fullinertia", ORIENTATIONS], ..EMPTY },
    Rule { tag: "actuator", children: "motor position", ..EMPTY },
    MOTOR,
    Rule {
        tag: "position",
        read: &[OF_ACTUATORS, "kp kv"],
        idle: "dampratio=0 timeconst=0 inheritrange=0",
        ..MOTOR
    },
    Rule { tag: "contact", children: "exclude", ..EMPTY },
    Rule { tag: "exclude", read: &["body1 body2"], harmless: "name", ..EMPTY },
];

pub(super) fn lists(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|it| it == word)
}

impl Rule {
    /// An element without a rule, such as `tendon`, must be empty.
    pub(super) fn of(schema: Schema, tag: &str) -> &'static Self {
        schema.iter().find(|rule| rule.tag == tag).unwrap_or(&EMPTY)
    }

    pub(super) fn allows(&self, key: &str, value: &str) -> bool {
        let is_zero = value.split_whitespace().all(|part| part.parse() == Ok(0.0));
        self.read.iter().chain([&self.harmless]).any(|list| lists(list, key))
            || lists(self.idle, &format!("{key}={}", if is_zero { "0" } else { value.trim() }))
    }
}
