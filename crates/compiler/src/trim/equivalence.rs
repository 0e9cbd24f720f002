//! Tests two programs for equivalence, by value numbering. Dead code can change the order of a
//! tape's instructions, and so its registers, but not the hash of how each output is computed.

use crate::graph::arity;
use evotab_tape::code::{Code, Op, Tape};
use evotab_tape::program::Program;
use std::hash::{DefaultHasher, Hash, Hasher};

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Runs the tape once, on hashes of how each value is made.
fn of_tape(code: &Code, tape: &Tape) -> u64 {
    let inputs = (0..code.first_constant()).map(|it| hash(("input", it)));
    let mut registers: Vec<u64> = inputs.chain(code.constants.iter().map(hash)).collect();
    registers.resize(code.registers.max(registers.len()), 0);
    let tables: Vec<u64> = code.tables.iter().map(hash).collect();
    let (mut effects, mut last) = (0_u64, 0);
    for own in &tape.instructions {
        let (op, [a, b, _]) = (own.op, own.operands);
        let read = |count: usize| {
            own.operands[..count].iter().map(|&it| registers[it as usize]).collect::<Vec<_>>()
        };
        let listed =
            || code.lists[b as usize].iter().map(|&it| registers[it as usize]).collect::<Vec<_>>();
        let made = match op {
            Op::Uniform | Op::Normal => hash((op, a)),
            Op::Result => hash((last, a)),
            Op::Second => hash((last, op)),
            Op::Loop => 0,
            Op::Lookup => hash((read(1), tables[b as usize])),
            Op::Gather => hash((read(1), listed())),
            Op::BaseReset | Op::BaseStep | Op::BaseObserve => hash((op, listed())),
            Op::Physics => hash((&code.calls[own.operands[2] as usize], listed())),
            Op::Check | Op::Again | Op::SinCos => hash((op, read(1))),
            Op::MulAdd | Op::Clip => hash((op, read(3))),
            _ => hash((op, read(arity(op)))),
        };
        match op {
            Op::Check | Op::Again | Op::Loop => effects = effects.wrapping_add(made),
            Op::CheckWhole => {}
            Op::BaseReset | Op::BaseStep | Op::BaseObserve | Op::Physics => last = made,
            _ => registers[own.to as usize] = made,
        }
        if op == Op::SinCos {
            last = made;
        }
    }
    hash((effects, tape.outputs.iter().map(|&it| registers[it as usize]).collect::<Vec<_>>()))
}

fn of_code(code: &Code) -> [u64; 5] {
    [&code.reset, &code.step, &code.observe, &code.describe, &code.draw].map(|it| of_tape(code, it))
}

fn of(program: &Program) -> u64 {
    let ranges: Vec<_> = program.observations.iter().map(|it| it.range).collect();
    let flags = [
        program.has_own_limit,
        program.is_reordered,
        program.changes_only_reward,
        program.objections.is_empty(),
    ];
    let spaces =
        (&program.parts, &program.actions, &program.action_form, &program.declared, ranges);
    let timing = (program.horizon, program.reward_threshold, program.step_seconds);
    let about = (
        spaces,
        timing,
        &program.behaviour,
        &program.drawing,
        program.robot.as_ref().map(|it| it.essence),
    );
    let varied = program.varied.as_ref().map(|it| of_code(&it.0));
    hash((of_code(&program.code), varied, flags, format!("{about:?}")))
}

pub fn are_equivalent(a: &Program, b: &Program) -> bool {
    of(a) == of(b)
}
