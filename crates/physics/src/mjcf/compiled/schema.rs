//! Every element and attribute that the general engine takes. Whatever is not listed is refused.

use crate::mjcf::pose::ORIENTATIONS;
use crate::mjcf::schema::{EMPTY, Rule, Schema};

const OF_ACTUATORS: &str = "name class joint site tendon gear ctrlrange ctrllimited forcerange \
                            forcelimited actrange actlimited inheritrange";
const ACTUATOR: Rule = Rule {
    inherits: true,
    read: &[OF_ACTUATORS],
    harmless: "group user lengthrange input",
    idle: "actearly=false damping=0 armature=0 delay=0 nsample=0 actdim=0 actdim=1 actdim=-1",
    ..EMPTY
};
const SERVO: Rule = Rule { read: &[OF_ACTUATORS, "kp kv dampratio timeconst"], ..ACTUATOR };
const IN_BODIES: &str = "body frame joint freejoint geom site inertial";
const BODY: Rule = Rule { children: IN_BODIES, harmless_children: "camera light", ..EMPTY };
const OF_EQUALITIES: &str = "name class active solref solimp";
const TENDON: Rule = Rule {
    inherits: true,
    harmless_children: "joint site geom pulley",
    read: &[
        "name class range limited margin solreflimit solimplimit stiffness damping springlength",
    ],
    harmless: "group user width material rgba solreffriction solimpfriction",
    idle: "frictionloss=0 armature=0",
    ..EMPTY
};

pub(super) const GENERAL: Schema = &[
    Rule {
        tag: "mujoco",
        children: "compiler option default asset worldbody actuator contact tendon equality \
                   deformable extension",
        // Sensors and keyframes move nothing. They are checked as they are read.
        harmless_children: "visual statistic size sensor custom keyframe",
        read: &["model"],
        harmless: "schemaLocation noNamespaceSchemaLocation",
        ..EMPTY
    },
    Rule {
        tag: "compiler",
        harmless_children: "lengthrange",
        read: &[
            "angle eulerseq inertiafromgeom inertiagrouprange settotalmass autolimits",
            "boundmass boundinertia balanceinertia meshdir assetdir strippath",
        ],
        harmless: "texturedir usethread saveinertial",
        idle: "coordinate=local fusestatic=false discardvisual=false alignfree=false fitaabb=false",
        ..EMPTY
    },
    Rule {
        tag: "option",
        children: "flag",
        read: &[
            "timestep integrator gravity wind magnetic density viscosity impratio cone",
            "solver iterations tolerance ls_iterations ls_tolerance",
        ],
        harmless: "jacobian apirate noslip_tolerance ccd_iterations ccd_tolerance sdf_iterations \
                   sdf_initpoints sleep_tolerance o_margin o_solref o_solimp o_friction",
        idle: "noslip_iterations=0 fricmix=max solmix=average",
        ..EMPTY
    },
    Rule {
        tag: "flag",
        read: &[super::FLAGS],
        harmless: "warmstart energy fwdinv invdiscrete island midphase nativeccd autoreset",
        idle: "spring=enable damper=enable actuation=enable refsafe=enable sensor=enable \
               override=disable sleep=disable speculative=disable",
        ..EMPTY
    },
    Rule {
        tag: "default",
        children: "default",
        // Each acts only through elements of its own kind, and is checked with those.
        harmless_children: "joint geom site mesh pair equality tendon material texture camera \
                            light flex motor position velocity general damper intvelocity",
        read: &["class"],
        ..EMPTY
    },
    Rule {
        tag: "asset",
        children: "mesh hfield",
        harmless_children: "texture material skin",
        ..EMPTY
    },
    Rule {
        tag: "mesh",
        inherits: true,
        read: &["name class file scale vertex face refpos refquat inertia maxhullvert"],
        harmless: "content_type smoothnormal normal texcoord facetexcoord material",
        ..EMPTY
    },
    Rule {
        tag: "hfield",
        read: &["name file size nrow ncol elevation"],
        harmless: "content_type",
        ..EMPTY
    },
    Rule { tag: "worldbody", children: "body frame geom site", ..BODY },
    Rule {
        tag: "body",
        read: &["name pos childclass mocap gravcomp simple", ORIENTATIONS],
        harmless: "user sleep",
        ..BODY
    },
    Rule {
        tag: "frame",
        children: "body frame geom site",
        read: &["name pos childclass", ORIENTATIONS],
        ..BODY
    },
    Rule {
        tag: "joint",
        inherits: true,
        read: &[
            "name class type pos axis range limited ref springref stiffness damping armature",
            "margin solreflimit solimplimit frictionloss solreffriction solimpfriction",
            "actuatorfrcrange actuatorfrclimited",
        ],
        harmless: "group user",
        idle: "springdamper=0 actuatorgravcomp=false",
        ..EMPTY
    },
    Rule {
        tag: "freejoint",
        read: &["name"],
        harmless: "group",
        idle: "align=false align=auto",
        ..EMPTY
    },
    Rule {
        tag: "geom",
        inherits: true,
        read: &[
            "name class type mesh hfield size pos fromto density mass group rgba fitscale",
            "contype conaffinity condim friction margin gap solref solimp priority",
            ORIENTATIONS,
        ],
        harmless: "solmix material castshadow user fluidcoef",
        idle: "shellinertia=false fluidshape=none adhesion=0 surfacevel=0",
        ..EMPTY
    },
    Rule {
        tag: "site",
        inherits: true,
        read: &["name class type size pos fromto rgba", ORIENTATIONS],
        harmless: "group material user",
        ..EMPTY
    },
    Rule { tag: "inertial", read: &["pos mass diaginertia fullinertia", ORIENTATIONS], ..EMPTY },
    Rule {
        tag: "actuator",
        children: "motor position velocity general damper intvelocity",
        ..EMPTY
    },
    Rule { tag: "motor", ..ACTUATOR },
    Rule { tag: "position", ..SERVO },
    Rule { tag: "intvelocity", ..SERVO },
    Rule { tag: "velocity", read: &[OF_ACTUATORS, "kv"], ..ACTUATOR },
    Rule { tag: "damper", read: &[OF_ACTUATORS, "kv"], ..ACTUATOR },
    Rule {
        tag: "general",
        read: &[OF_ACTUATORS, "dyntype gaintype biastype dynprm gainprm biasprm"],
        ..ACTUATOR
    },
    Rule { tag: "contact", children: "exclude pair", ..EMPTY },
    Rule { tag: "exclude", read: &["body1 body2"], harmless: "name", ..EMPTY },
    Rule {
        tag: "pair",
        inherits: true,
        read: &["name class geom1 geom2 condim friction solref solimp margin gap"],
        idle: "solreffriction=0 adhesion=0",
        ..EMPTY
    },
    Rule {
        tag: "tendon",
        children: "fixed spatial",
        harmless_children: "",
        inherits: false,
        ..TENDON
    },
    Rule { tag: "fixed", ..TENDON },
    Rule { tag: "spatial", ..TENDON },
    // An equality's `joint` and `tendon` share their tags with other things, so `couplings.rs` checks them.
    Rule {
        tag: "equality",
        children: "connect weld",
        harmless_children: "joint tendon",
        read: &[OF_EQUALITIES],
        ..EMPTY
    },
    Rule { tag: "connect", read: &[OF_EQUALITIES, "body1 body2 anchor site1 site2"], ..EMPTY },
    Rule {
        tag: "weld",
        read: &[OF_EQUALITIES, "body1 body2 anchor site1 site2 relpose torquescale"],
        ..EMPTY
    },
];
