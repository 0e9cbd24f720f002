//! Register allocation, by a linear scan. A machine has any number of registers, so nothing is
//! spilled. They are reused only to keep the machine's memory small.

use evotab_tape::code::{Code, Instruction, Op, Tape};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq)]
pub enum Operand {
    /// An input or a constant, which has the same register in every tape.
    Register(u32),
    /// An intermediate result, which gets a register for as long as it is live.
    Virtual(usize),
}

pub struct VirtualInstruction {
    pub op: Op,
    pub to: Option<Operand>,
    pub reads: Vec<Operand>,
    /// The operands that are not registers. They follow the others in the instruction.
    pub immediates: [u32; 2],
}

/// A tape before register allocation.
#[derive(Default)]
pub struct VirtualTape {
    pub instructions: Vec<VirtualInstruction>,
    pub outputs: Vec<Operand>,
    pub virtuals: usize,
}

impl VirtualTape {
    /// For each virtual register, the last instruction that needs it.
    fn last_uses(&self) -> Vec<usize> {
        let (mut made, mut last) = (vec![usize::MAX; self.virtuals], vec![0; self.virtuals]);
        let agains = self.instructions.iter().enumerate().filter(|it| it.1.op == Op::Again);
        let loop_ends: FxHashMap<usize, usize> =
            agains.map(|(end, it)| (it.immediates[0] as usize - 1, end)).collect();
        let mut open_loops: Vec<(usize, usize)> = Vec::new();
        for (index, instruction) in self.instructions.iter().enumerate() {
            open_loops.extend(loop_ends.get(&index).map(|&end| (index, end)));
            for operand in instruction.reads.iter().chain(&instruction.to) {
                let &Operand::Virtual(number) = operand else { continue };
                made[number] = made[number].min(index);
                // A value that was made before a loop is live until that loop ends.
                let later_loop = open_loops.iter().find(|it| it.0 > made[number]);
                last[number] = last[number].max(later_loop.map_or(index, |it| it.1));
            }
            open_loops.pop_if(|it| it.1 == index);
        }
        for output in &self.outputs {
            let &Operand::Virtual(number) = output else { continue };
            last[number] = usize::MAX;
        }
        last
    }

    /// The code must have all its constants, since the other registers come after those.
    pub fn allocate(self, code: &mut Code) -> Tape {
        let (last, mut next) = (self.last_uses(), code.first_constant() + code.constants.len());
        let (mut assigned, mut free) = (vec![None; self.virtuals], Vec::new());
        let mut freed_at = vec![Vec::new(); self.instructions.len()];
        let register = |assigned: &[Option<usize>], operand: &Operand| match *operand {
            Operand::Register(register) => register,
            Operand::Virtual(number) => assigned[number].unwrap_or(0) as u32,
        };
        let mut instructions = Vec::new();
        for (index, VirtualInstruction { op, to, reads, immediates }) in
            (0..).zip(self.instructions)
        {
            let mut operands: Vec<u32> = reads.iter().map(|it| register(&assigned, it)).collect();
            free.append(&mut freed_at[index]);
            if let Some(Operand::Virtual(number)) = to
                && assigned[number].is_none()
            {
                let taken = free.pop().unwrap_or(next);
                (assigned[number], next) = (Some(taken), next.max(taken + 1));
                if let Some(freed) = freed_at.get_mut(last[number].max(index + 1)) {
                    freed.push(taken);
                }
            }
            if let Op::Gather | Op::BaseReset | Op::BaseStep | Op::BaseObserve | Op::Physics = op {
                code.lists.push(operands.split_off(usize::from(op == Op::Gather)));
                operands.resize(1, 0);
                operands.push(code.lists.len() as u32 - 1);
            }
            operands.extend(immediates.into_iter().chain([0]));
            let to = match op {
                Op::Again => index as u32 + 1 - immediates[0],
                _ => to.map_or(0, |it| register(&assigned, &it)),
            };
            instructions.push(Instruction { op, to, operands: [0, 1, 2].map(|it| operands[it]) });
        }
        code.registers = code.registers.max(next);
        let outputs = self.outputs.iter().map(|it| register(&assigned, it)).collect();
        Tape { instructions, outputs }
    }
}
