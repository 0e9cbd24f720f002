//! The instructions of a tape. A boolean is the number 1 or 0.

use serde::{Deserialize, Serialize};

/// The operations that the loops of one step may take in a lane.
pub(crate) const MOST_LOOP_WORK: u32 = 1_000_000;
/// Above this, `f32` cannot hold every integer.
pub const EXACT_WHOLES: f32 = 16_777_216.0;

/// Gives the remainder with the sign of the divisor, as Python's `%` does.
pub fn python_modulo(a: f64, b: f64) -> f64 {
    let rest = libm::fmod(a, b);
    if rest != 0.0 && (rest < 0.0) != (b < 0.0) { rest + b } else { rest.copysign(b) }
}

/// An instruction has the operands `a`, `b` and `c`, which are registers unless a variant says not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Op {
    Add,
    Sub,
    Mul,
    Div,
    /// The result has the sign of the divisor.
    Mod,
    Neg,
    Abs,
    Sqrt,
    /// These two keep the first operand on a tie or NaN, as Python's do.
    Min,
    Max,
    Floor,
    /// A tie goes to the even number.
    Round,
    /// Rounds to the nearest `f32`, as NumPy's `float32` does.
    Single,
    Sin,
    Cos,
    Tanh,
    Exp,
    Ln,
    Atan2,
    Pow,
    Erf,
    BitAnd,
    BitOr,
    BitXor,
    Less,
    LessEqual,
    Equal,
    Not,
    And,
    Or,
    Select,
    Copy,
    /// These are `a * b + c` and `min(max(a, b), c)`. They round as their two parts do, and
    /// only save a dispatch.
    MulAdd,
    Clip,
    /// Gives the sine. The cosine goes to the instruction that follows, which is a `Second`.
    SinCos,
    Second,
    /// A state that is not finite counts as diverged, so an infinity that a file means to keep is
    /// stored as a finite stand-in.
    Encode,
    Decode,
    /// `a` numbers the draw.
    Uniform,
    Normal,
    /// Item `a` of the constant table number `b`, or of the list of registers number `b`.
    Lookup,
    Gather,
    /// Fails the lanes in which `a` holds, at site number `b`.
    Check,
    /// Finds the lanes in which `b` holds and `a` is too large to be exact, at site number `c`.
    /// In `f64` they fail, and in `f32`, which the user has asked for, it warns.
    CheckWhole,
    Loop,
    /// Jumps back by `to` instructions, to number `b`, while `a` is true in any lane. Its site is
    /// `c`. A lane that is done repeats its last iteration, and so keeps that iteration's values.
    Again,
    /// These call the wrapped task with the list of registers number `b`.
    BaseReset,
    BaseStep,
    BaseObserve,
    /// Makes the call of the physics number `c`, with the list of registers number `b`.
    Physics,
    /// Gives result number `a` of the last call of the wrapped task or of the physics.
    Result,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Instruction {
    pub op: Op,
    pub to: u32,
    pub operands: [u32; 3],
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tape {
    pub instructions: Vec<Instruction>,
    pub outputs: Vec<u32>,
}

/// `observe` and `step` as one tape, so that what both need is computed once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FusedTape {
    /// Its outputs are those of `step`, followed by those of `observe`.
    pub tape: Tape,
    /// The first instruction of `step`. The policy must act before it runs.
    pub step_start: usize,
}

/// A call of `mj_step` or `mj_forward`. Each place in MuJoCo's arrays is a `Slot` of `evotab-physics`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PhysicsCall {
    /// It is 0 for `mj_forward`.
    pub nstep: u32,
    /// The task's changes to numbers that must be the same in every lane, as the bits of an `f64`.
    pub patches: Vec<(u32, u64)>,
    pub inputs: Vec<u32>,
    pub outputs: Vec<u32>,
}

/// A task's tapes. They share their registers, which hold in this order: the state, the action, the
/// factors of the two varied arguments, the constants and the intermediate results.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Code {
    pub state: usize,
    pub action: usize,
    pub is_double: bool,
    /// These are the bits of `f64`, so that equal code compares equal even with a NaN in it.
    pub constants: Vec<u64>,
    pub registers: usize,
    pub tables: Vec<Vec<u64>>,
    pub lists: Vec<Vec<u32>>,
    pub calls: Vec<PhysicsCall>,
    /// Its outputs are the state.
    pub reset: Tape,
    /// Its outputs are the reward, `terminated`, `truncated` and the state. No output is the
    /// register of another part of the state, so the state can be overwritten in place.
    pub step: Tape,
    pub observe: Tape,
    pub describe: Tape,
    pub draw: Tape,
    /// Only a short step has one, since a long step gains nothing from it.
    pub fused: Option<FusedTape>,
}

impl Code {
    pub fn first_factor(&self) -> usize {
        self.state + self.action
    }

    pub fn first_constant(&self) -> usize {
        self.first_factor() + 2
    }
}
