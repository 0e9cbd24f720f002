//! Runs tapes on a block of lanes.

use super::code::{Code, Instruction, MOST_LOOP_WORK, Op, Tape};
use super::register::{Arithmetic, Register};
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::random::EpisodeRng;
use evotab_math::{Mask, Wide};

/// Lanes that are done repeat their inner loops, so a block may work longer than any one lane.
const MOST_BLOCK_WORK: usize = 64 * MOST_LOOP_WORK as usize;

/// The host performs a call of the wrapped task or of the physics. It takes the operation, the number
/// of the call and the arguments, and fills in the results.
pub type Host<'a> = &'a mut dyn FnMut((Op, u32), &[Wide], &mut Vec<Wide>);

#[derive(Clone, Copy)]
struct Iteration {
    /// This differs in each iteration of the loop and of its outer loops, and so keys the draws.
    key: Mask,
    /// The lanes that have not yet left the loop.
    active: Mask,
}

pub struct Machine<R> {
    pub registers: Vec<R>,
    /// The lanes in which a check has failed. Whoever resets them clears it.
    pub failed: Mask,
    /// The first site that failed, and the first that warned.
    pub failure: Option<u32>,
    pub warning: Option<u32>,
    /// The instructions that loops have repeated.
    pub repeated: usize,
    loops: Vec<Iteration>,
    /// The work that loops have taken in this run of a tape, for each lane and for the whole block.
    work: (Wide, usize),
    /// Draws are made four at a time. These are the last uniform and normal ones, with their index.
    draws: [(Option<u32>, [Wide; 4]); 2],
    arguments: Vec<Wide>,
    results: Vec<Wide>,
}

impl<R: Register> Machine<R> {
    pub fn new(code: &Code) -> Self {
        let (zero, splat) = (Wide::splat(0.0), |value: f64| R::from_lanes(&|_| value));
        let mut registers = vec![splat(0.0); code.first_factor()];
        registers.resize(code.first_constant(), splat(1.0));
        registers.extend(code.constants.iter().map(|&bits| splat(f64::from_bits(bits))));
        registers.resize(code.registers, splat(0.0));
        Self {
            registers,
            failed: Mask::splat(0),
            failure: None,
            warning: None,
            repeated: 0,
            loops: Vec::new(),
            work: (zero, 0),
            draws: [(None, [zero; 4]); 2],
            arguments: Vec::new(),
            results: Vec::new(),
        }
    }

    /// Only the `live` lanes can fail, or keep a loop going.
    pub fn run(&mut self, code: &Code, tape: &Tape, rng: &EpisodeRng, live: Mask, host: Host) {
        self.run_from(code, &tape.instructions, 0, || *rng, live, host);
    }

    #[inline(always)]
    pub fn run_from(
        &mut self,
        code: &Code,
        instructions: &[Instruction],
        first: usize,
        rng: impl FnOnce() -> EpisodeRng,
        live: Mask,
        host: Host,
    ) {
        let next = arithmetic(&mut self.registers, instructions, first);
        if next < instructions.len() {
            self.run_general(code, instructions, next, &rng(), live, host);
        }
    }

    #[inline(never)]
    fn run_general(
        &mut self,
        code: &Code,
        instructions: &[Instruction],
        mut next: usize,
        rng: &EpisodeRng,
        live: Mask,
        host: Host,
    ) {
        self.work = (Wide::splat(0.0), 0);
        self.forget_draws();
        while let Some(&instruction) = instructions.get(next) {
            next = self.perform(code, instruction, rng, live, host).unwrap_or(next + 1);
            next = arithmetic(&mut self.registers, instructions, next);
        }
    }

    fn forget_draws(&mut self) {
        self.draws.iter_mut().for_each(|block| block.0 = None);
    }

    fn fail(&mut self, lanes: Mask, site: u32) {
        if (lanes & !self.failed).any() {
            self.failed = self.failed | lanes;
            self.failure.get_or_insert(site);
        }
    }

    fn draw(&mut self, rng: &EpisodeRng, number: u32, is_normal: bool) -> Wide {
        let key = self.loops.last().map_or(Mask::splat(0), |iteration| iteration.key);
        let (block, numbers) = &mut self.draws[usize::from(is_normal)];
        if block.replace(number / 4) != Some(number / 4) {
            *numbers = rng.for_a_file(number / 4, key, is_normal);
        }
        numbers[number as usize % 4]
    }

    /// Whether a loop with this many instructions runs another iteration.
    fn goes_again(&mut self, wanted: Mask, length: u32, site: u32) -> bool {
        let Some(mut iteration) = self.loops.pop() else { return false };
        iteration.active = iteration.active & wanted;
        self.work.0 = self.work.0 + Wide::splat(length as f32).masked(iteration.active);
        self.work.1 += length as usize;
        let most = if self.work.1 > MOST_BLOCK_WORK { -1.0 } else { MOST_LOOP_WORK as f32 };
        self.fail(wanted & self.work.0.above(Wide::splat(most)), site);
        self.forget_draws();
        let going = wanted & !self.failed;
        if going.any() {
            self.repeated += length as usize;
            self.loops.push(Iteration {
                key: iteration.key.wrapping_add(going & Mask::splat(1)),
                ..iteration
            });
        }
        going.any()
    }

    /// Performs an instruction that is not arithmetic. If that jumps, it gives the target.
    fn perform(
        &mut self,
        code: &Code,
        Instruction { op, to, operands: [a, b, c] }: Instruction,
        rng: &EpisodeRng,
        live: Mask,
        host: Host,
    ) -> Option<usize> {
        let registers = &self.registers;
        let read = |register: u32| &registers[register as usize];
        // A lane that is masked may hold any index.
        let place = |count: usize, lane| (read(a).number(lane) as usize).min(count - 1);
        let result = match op {
            Op::Uniform | Op::Normal => R::widened(self.draw(rng, a, op == Op::Normal)),
            Op::Lookup => {
                let table = &code.tables[b as usize];
                R::from_lanes(&|lane| f64::from_bits(table[place(table.len(), lane)]))
            }
            Op::Gather => {
                let list = &code.lists[b as usize];
                R::from_lanes(&|lane| read(list[place(list.len(), lane)]).number(lane))
            }
            Op::Result => R::widened(self.results[a as usize]),
            Op::Check => {
                self.fail(read(a).holds() & live, b);
                return None;
            }
            Op::CheckWhole => {
                let is_large = |lane| read(a).number(lane).abs() >= R::EXACT_WHOLES;
                let large = Mask::from_fn(|lane| u32::from(is_large(lane)).wrapping_neg());
                let lanes = large & read(b).holds() & live;
                if code.is_double {
                    self.fail(lanes, c);
                } else if lanes.any() {
                    self.warning.get_or_insert(c);
                }
                return None;
            }
            Op::Loop => {
                let outer =
                    *self.loops.last().unwrap_or(&Iteration { key: Mask::splat(0), active: live });
                let key = Mask::from_fn(|lane| {
                    (outer.key.lane(lane) ^ 1 << 31).wrapping_mul(0x9e37_79b1)
                });
                self.loops.push(Iteration { key, ..outer });
                self.forget_draws();
                return None;
            }
            Op::Again => {
                return self.goes_again(read(a).holds() & live, to, c).then_some(b as usize);
            }
            _ => {
                self.arguments.clear();
                self.arguments.extend(
                    code.lists[b as usize].iter().map(|&register| read(register).narrowed()),
                );
                self.results.clear();
                host((op, c), &self.arguments, &mut self.results);
                return None;
            }
        };
        self.registers[to as usize] = result;
        None
    }
}

/// Runs until an instruction needs more than registers, and gives that instruction's index.
#[inline(never)]
fn arithmetic<R: Register>(
    registers: &mut [R],
    instructions: &[Instruction],
    first: usize,
) -> usize {
    let mut rest = instructions[first..].iter();
    while let Some(instruction) = rest.next() {
        // This goes part by part, since a whole register of `f64` would not fit in the processor's.
        macro_rules! result {
            (|$($operand:ident),+| $value:expr) => {
                for part in 0..R::PARTS {
                    let mut operands = instruction.operands.iter().map(|&it| it as usize);
                    $(let $operand = registers[operands.next().unwrap_or(0)].part(part);)+
                    registers[instruction.to as usize].set_part(part, $value);
                }
            };
        }
        let anywhere = |test: fn(R::Part) -> bool| {
            (0..R::PARTS).any(|part| test(registers[instruction.operands[0] as usize].part(part)))
        };
        match instruction.op {
            Op::Add => result!(|a, b| a + b),
            Op::Sub => result!(|a, b| a - b),
            Op::Mul => result!(|a, b| a * b),
            Op::Div => result!(|a, b| a / b),
            Op::Mod => result!(|a, b| a.modulo(b)),
            Op::Neg => result!(|a| a.negated()),
            Op::Abs => result!(|a| a.abs()),
            Op::Sqrt => result!(|a| a.root()),
            Op::Min => result!(|a, b| a.least(b)),
            Op::Max => result!(|a, b| a.greatest(b)),
            Op::Floor => result!(|a| a.floor()),
            Op::Round => result!(|a| a.round()),
            Op::Single => result!(|a| a.single()),
            Op::Sin => result!(|a| a.sin_cos().0),
            Op::Cos => result!(|a| a.sin_cos().1),
            Op::Less => result!(|a, b| a.less(b)),
            Op::LessEqual => result!(|a, b| a.less_equal(b)),
            Op::Equal => result!(|a, b| a.equal(b)),
            Op::Not => result!(|a| a.not()),
            Op::And => result!(|a, b| a.and(b)),
            Op::Or => result!(|a, b| a.or(b)),
            Op::Select => result!(|a, b, c| a.choose(b, c)),
            Op::Copy => result!(|a| a),
            Op::MulAdd => result!(|a, b, c| a * b + c),
            Op::Clip => result!(|a, b, c| a.greatest(b).least(c)),
            Op::SinCos => {
                let second = rest.next().map_or(0, |second| second.to as usize);
                for part in 0..R::PARTS {
                    let (sin, cos) =
                        registers[instruction.operands[0] as usize].part(part).sin_cos();
                    registers[second].set_part(part, cos);
                    registers[instruction.to as usize].set_part(part, sin);
                }
            }
            Op::Tanh | Op::Exp | Op::Ln | Op::Erf | Op::Encode | Op::Decode => {
                result!(|a| Arithmetic::rare(instruction.op, a, a));
            }
            Op::Atan2 | Op::Pow | Op::BitAnd | Op::BitOr | Op::BitXor => {
                result!(|a, b| Arithmetic::rare(instruction.op, a, b));
            }
            // A check nearly always passes in every lane.
            Op::Check if !anywhere(Arithmetic::holds_anywhere) => {}
            Op::CheckWhole if !anywhere(Arithmetic::skips_wholes) => {}
            _ => return instructions.len() - rest.len() - 1,
        }
    }
    instructions.len()
}
