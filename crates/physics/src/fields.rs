//! The arrays of MuJoCo's `mjModel` and `mjData` that a task may use, each declared once. The reader
//! fills them, the compiler offers them to Python, and the general engine computes with them.

/// What an array has a row for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Per {
    One,
    Qpos,
    Dof,
    Body,
    Joint,
    Geom,
    Site,
    Actuator,
    Act,
    Mocap,
    Sensor,
    SensorNumber,
    Key,
    Pair,
    Equality,
    Contact,
}

/// MuJoCo's stages, in their order. Each depends only on its own inputs and those of earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Position = 1,
    Velocity,
    Force,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// It is part of the model, and no task may change it.
    Structure,
    /// A task may change it once, to a number that is the same in every episode.
    Fixed,
    /// A task may change it at will, since nothing moves differently for it.
    Look,
    /// It is part of the model, and may differ from lane to lane and from step to step.
    Parameter(Stage),
    /// The same, as part of the data.
    Input(Stage),
    /// An input that a step advances.
    State(Stage),
    Output(Stage),
}

pub struct About {
    pub field: Field,
    pub name: &'static str,
    pub per: Per,
    /// An array with one axis has 0.
    pub columns: usize,
    pub role: Role,
    pub is_whole: bool,
}

macro_rules! fields {
    ($($role:expr => { $($field:ident $name:literal $per:ident $columns:literal $($whole:ident)?,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Field { $($($field,)*)* }

        pub const FIELDS: &[About] = &[$($(About {
            field: Field::$field,
            name: $name,
            per: Per::$per,
            columns: $columns,
            role: $role,
            is_whole: !stringify!($($whole)?).is_empty(),
        },)*)*];
    };
}

// A keyframe's array has as many columns as it has numbers for each key, whatever is declared here.
fields! {
    Role::Structure => {
        Qpos0 "qpos0" Qpos 0, BodyParentid "body_parentid" Body 0 whole,
        BodyRootid "body_rootid" Body 0 whole, BodyWeldid "body_weldid" Body 0 whole,
        BodyMocapid "body_mocapid" Body 0 whole, BodyJntnum "body_jntnum" Body 0 whole,
        BodyJntadr "body_jntadr" Body 0 whole, BodyDofnum "body_dofnum" Body 0 whole,
        BodyDofadr "body_dofadr" Body 0 whole, BodyGeomnum "body_geomnum" Body 0 whole,
        BodyGeomadr "body_geomadr" Body 0 whole, BodySimple "body_simple" Body 0 whole,
        BodySubtreemass "body_subtreemass" Body 0, BodyInvweight0 "body_invweight0" Body 2,
        JntType "jnt_type" Joint 0 whole, JntQposadr "jnt_qposadr" Joint 0 whole,
        JntDofadr "jnt_dofadr" Joint 0 whole, JntBodyid "jnt_bodyid" Joint 0 whole,
        DofBodyid "dof_bodyid" Dof 0 whole, DofJntid "dof_jntid" Dof 0 whole,
        DofInvweight0 "dof_invweight0" Dof 0, GeomType "geom_type" Geom 0 whole,
        GeomBodyid "geom_bodyid" Geom 0 whole, GeomDataid "geom_dataid" Geom 0 whole,
        GeomRbound "geom_rbound" Geom 0, SiteType "site_type" Site 0 whole,
        SiteBodyid "site_bodyid" Site 0 whole, ActuatorTrntype "actuator_trntype" Actuator 0 whole,
        ActuatorTrnid "actuator_trnid" Actuator 2 whole,
        ActuatorDyntype "actuator_dyntype" Actuator 0 whole,
        ActuatorGaintype "actuator_gaintype" Actuator 0 whole,
        ActuatorBiastype "actuator_biastype" Actuator 0 whole,
        ActuatorActadr "actuator_actadr" Actuator 0 whole, SensorAdr "sensor_adr" Sensor 0 whole,
        SensorDim "sensor_dim" Sensor 0 whole, PairGeom1 "pair_geom1" Pair 0 whole,
        PairGeom2 "pair_geom2" Pair 0 whole, EqType "eq_type" Equality 0 whole,
        EqObj1id "eq_obj1id" Equality 0 whole, EqObj2id "eq_obj2id" Equality 0 whole,
        EqActive0 "eq_active0" Equality 0 whole,
    }
    Role::Fixed => {
        Timestep "opt_timestep" One 0, Integrator "opt_integrator" One 0 whole,
        Cone "opt_cone" One 0 whole, Impratio "opt_impratio" One 0, Density "opt_density" One 0,
        Viscosity "opt_viscosity" One 0, JntLimited "jnt_limited" Joint 0 whole,
        JntRange "jnt_range" Joint 2, JntMargin "jnt_margin" Joint 0, JntPos "jnt_pos" Joint 3,
        JntAxis "jnt_axis" Joint 3, JntSolref "jnt_solref" Joint 2, JntSolimp "jnt_solimp" Joint 5,
        JntActfrclimited "jnt_actfrclimited" Joint 0 whole, JntActfrcrange "jnt_actfrcrange" Joint 2,
        DofSolref "dof_solref" Dof 2, DofSolimp "dof_solimp" Dof 5,
        GeomContype "geom_contype" Geom 0 whole, GeomConaffinity "geom_conaffinity" Geom 0 whole,
        GeomCondim "geom_condim" Geom 0 whole, GeomPriority "geom_priority" Geom 0 whole,
        GeomSolref "geom_solref" Geom 2, GeomSolimp "geom_solimp" Geom 5,
        GeomMargin "geom_margin" Geom 0, GeomGap "geom_gap" Geom 0, GeomSize "geom_size" Geom 3,
        GeomQuat "geom_quat" Geom 4, SiteSize "site_size" Site 3,
        ActuatorCtrllimited "actuator_ctrllimited" Actuator 0 whole,
        ActuatorCtrlrange "actuator_ctrlrange" Actuator 2,
        ActuatorForcelimited "actuator_forcelimited" Actuator 0 whole,
        ActuatorActlimited "actuator_actlimited" Actuator 0 whole,
        ActuatorActrange "actuator_actrange" Actuator 2, SensorCutoff "sensor_cutoff" Sensor 0,
        PairDim "pair_dim" Pair 0 whole, PairSolref "pair_solref" Pair 2,
        PairSolimp "pair_solimp" Pair 5, PairMargin "pair_margin" Pair 0, PairGap "pair_gap" Pair 0,
        EqSolref "eq_solref" Equality 2, EqSolimp "eq_solimp" Equality 5,
        EqData "eq_data" Equality 12,
    }
    Role::Look => {
        GeomRgba "geom_rgba" Geom 4, GeomGroup "geom_group" Geom 0 whole, SiteRgba "site_rgba" Site 4,
        KeyTime "key_time" Key 0, KeyQpos "key_qpos" Key 1, KeyQvel "key_qvel" Key 1,
        KeyAct "key_act" Key 1, KeyCtrl "key_ctrl" Key 1, KeyMpos "key_mpos" Key 1,
        KeyMquat "key_mquat" Key 1,
    }
    Role::Parameter(Stage::Position) => {
        BodyPos "body_pos" Body 3, BodyQuat "body_quat" Body 4, BodyIpos "body_ipos" Body 3,
        BodyIquat "body_iquat" Body 4, BodyMass "body_mass" Body 0, BodyInertia "body_inertia" Body 3,
        GeomPos "geom_pos" Geom 3, SitePos "site_pos" Site 3, SiteQuat "site_quat" Site 4,
        Magnetic "opt_magnetic" One 3,
    }
    Role::Parameter(Stage::Force) => {
        Gravity "opt_gravity" One 3, Wind "opt_wind" One 3, QposSpring "qpos_spring" Qpos 0,
        BodyGravcomp "body_gravcomp" Body 0, JntStiffness "jnt_stiffness" Joint 0,
        DofArmature "dof_armature" Dof 0, DofDamping "dof_damping" Dof 0,
        DofFrictionloss "dof_frictionloss" Dof 0, GeomFriction "geom_friction" Geom 3,
        PairFriction "pair_friction" Pair 5, ActuatorGear "actuator_gear" Actuator 6,
        ActuatorGainprm "actuator_gainprm" Actuator 10, ActuatorBiasprm "actuator_biasprm" Actuator 10,
        ActuatorDynprm "actuator_dynprm" Actuator 10,
        ActuatorForcerange "actuator_forcerange" Actuator 2,
    }
    Role::State(Stage::Position) => { Qpos "qpos" Qpos 0, }
    Role::State(Stage::Velocity) => { Qvel "qvel" Dof 0, }
    Role::State(Stage::Force) => { Act "act" Act 0, }
    Role::Input(Stage::Position) => { MocapPos "mocap_pos" Mocap 3, MocapQuat "mocap_quat" Mocap 4, }
    Role::Input(Stage::Force) => {
        Ctrl "ctrl" Actuator 0, QfrcApplied "qfrc_applied" Dof 0, XfrcApplied "xfrc_applied" Body 6,
        EqActive "eq_active" Equality 0 whole,
    }
    Role::Output(Stage::Position) => {
        Xpos "xpos" Body 3, Xquat "xquat" Body 4, Xmat "xmat" Body 9, Xipos "xipos" Body 3,
        Ximat "ximat" Body 9, Xanchor "xanchor" Joint 3, Xaxis "xaxis" Joint 3,
        GeomXpos "geom_xpos" Geom 3, GeomXmat "geom_xmat" Geom 9, SiteXpos "site_xpos" Site 3,
        SiteXmat "site_xmat" Site 9, SubtreeCom "subtree_com" Body 3, Cinert "cinert" Body 10,
    }
    Role::Output(Stage::Velocity) => { Cvel "cvel" Body 6, }
    Role::Output(Stage::Force) => {
        Qacc "qacc" Dof 0, ActuatorLength "actuator_length" Actuator 0,
        ActuatorVelocity "actuator_velocity" Actuator 0, ActuatorForce "actuator_force" Actuator 0,
        QfrcActuator "qfrc_actuator" Dof 0, QfrcConstraint "qfrc_constraint" Dof 0,
        QfrcBias "qfrc_bias" Dof 0, CfrcExt "cfrc_ext" Body 6, Sensordata "sensordata" SensorNumber 0,
        Ncon "ncon" One 0 whole, ContactGeom "contact_geom" Contact 2 whole,
        ContactDist "contact_dist" Contact 0, ContactPos "contact_pos" Contact 3,
        ContactFrame "contact_frame" Contact 9, ContactForce "contact_force" Contact 6,
    }
}

impl Field {
    #[inline(always)]
    pub const fn about(self) -> &'static About {
        &FIELDS[self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        FIELDS.iter().find(|it| it.name == name).map(|it| it.field)
    }
}

/// One number of one array. An `f32` holds it exactly, so a tape can carry it as a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(pub u32);

impl Slot {
    #[inline(always)]
    pub fn new(field: Field, index: usize) -> Self {
        Self((field as u32) << 16 | index as u32)
    }

    #[inline(always)]
    pub fn field(self) -> Field {
        FIELDS[self.0 as usize >> 16].field
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize & 0xffff
    }
}
