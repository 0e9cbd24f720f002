//! The numbers that Python and NumPy give from a fixed seed, for data that a file makes with one.
//!
//! `random` and NumPy's `RandomState` are the Mersenne Twister of Matsumoto and Nishimura (1998).
//! `default_rng` is O'Neill's PCG64 (2014), with Lemire's bounded integers (2019) and the ziggurat
//! of Marsaglia and Tsang (2000).

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, TAU};
use std::sync::LazyLock;

const TWISTER: usize = 624;
const PCG_MULTIPLIER: u128 = 0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645;
/// Where the tail of the ziggurat's lowest layer begins.
const TAIL: f64 = 3.654_152_885_361_009;

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Python,
    RandomState,
    Generator,
}

/// A generator at one moment. Drawing gives a new one, so that a branch can be undone.
#[derive(Clone, Copy)]
struct Position {
    stream: usize,
    next: usize,
    /// Two normal numbers are made at once, and so are two words of 32 bits.
    spare_normal: Option<f64>,
    spare_word: Option<u32>,
}

struct Stream {
    family: Family,
    /// These are the twister's states in order, or PCG's outputs.
    words: Vec<u64>,
    /// These are PCG's state and increment.
    pcg: [u128; 2],
}

#[derive(Default)]
pub struct SeededGenerators {
    streams: Vec<Stream>,
    positions: Vec<Position>,
}

fn twister_from(seed: u32) -> Vec<u32> {
    let mut state = vec![seed];
    for index in 1..TWISTER {
        let last = state[index - 1];
        state.push(1_812_433_253_u32.wrapping_mul(last ^ last >> 30).wrapping_add(index as u32));
    }
    state
}

/// Python mixes its seed into the state of another.
fn twister_from_key(key: &[u32]) -> Vec<u32> {
    let (mut state, mut at) = (twister_from(19_650_218), 1);
    for round in 0..2 * TWISTER - 1 {
        let (last, place) = (state[at - 1] ^ state[at - 1] >> 30, round % key.len());
        state[at] = if round < TWISTER {
            (state[at] ^ last.wrapping_mul(1_664_525))
                .wrapping_add(key[place])
                .wrapping_add(place as u32)
        } else {
            (state[at] ^ last.wrapping_mul(1_566_083_941)).wrapping_sub(at as u32)
        };
        at += 1;
        if at == TWISTER {
            (state[0], at) = (state[TWISTER - 1], 1);
        }
    }
    state[0] = 1 << 31;
    state
}

/// Seeds as NumPy's `SeedSequence` does, which spreads a seed over a pool of four words.
fn pcg_from(key: &[u32]) -> [u128; 2] {
    let hash = |value: u32, constant: &mut u32, multiplier: u32| {
        let value = value ^ std::mem::replace(constant, constant.wrapping_mul(multiplier));
        let value = value.wrapping_mul(*constant);
        value ^ value >> 16
    };
    let mut constant = 0x43b0_d7e5;
    let mut pool =
        [0, 1, 2, 3].map(|at| hash(*key.get(at).unwrap_or(&0), &mut constant, 0x931e_8875));
    for (from, to) in (0..16).map(|it| (it / 4, it % 4)).filter(|it| it.0 != it.1) {
        let other = hash(pool[from], &mut constant, 0x931e_8875);
        let mixed =
            pool[to].wrapping_mul(0xca01_f9dd).wrapping_sub(other.wrapping_mul(0x4973_f715));
        pool[to] = mixed ^ mixed >> 16;
    }
    constant = 0x8b51_f9dd;
    let [first, sequence] = [(); 2].map(|()| {
        let [a, b, c, d] = pool.map(|it| u128::from(hash(it, &mut constant, 0x58f3_8ded)));
        b << 96 | a << 64 | d << 32 | c
    });
    let increment = sequence << 1 | 1;
    [increment.wrapping_add(first).wrapping_mul(PCG_MULTIPLIER).wrapping_add(increment), increment]
}

fn bell(x: f64) -> f64 {
    libm::exp(-0.5 * x * x)
}

/// The widths of 256 layers of equal area under the bell. The first is the lowest, with its tail.
static ZIGGURAT: LazyLock<[f64; 256]> = LazyLock::new(|| {
    let area = TAIL * bell(TAIL) + FRAC_PI_2.sqrt() * libm::erfc(TAIL * FRAC_1_SQRT_2);
    let mut widths = [TAIL; 256];
    for layer in (1..255).rev() {
        widths[layer] =
            (-2.0 * libm::log(area / widths[layer + 1] + bell(widths[layer + 1]))).sqrt();
    }
    widths[0] = area / bell(TAIL);
    widths
});

pub struct Cursor<'a> {
    stream: &'a mut Stream,
    at: Position,
}

impl Cursor<'_> {
    fn next(&mut self) -> u64 {
        let Stream { family, words, pcg: [state, increment] } = self.stream;
        if self.at.next == words.len() {
            words.push(if *family == Family::Generator {
                *state = state.wrapping_mul(PCG_MULTIPLIER).wrapping_add(*increment);
                ((*state >> 64) as u64 ^ *state as u64).rotate_right((*state >> 122) as u32)
            } else {
                let old = &words[words.len() - TWISTER..];
                let joined = old[0] & 0x8000_0000 | old[1] & 0x7fff_ffff;
                old[397] ^ joined >> 1 ^ ((joined & 1) * 0x9908_b0df)
            });
        }
        self.at.next += 1;
        words[self.at.next - 1]
    }

    fn word(&mut self) -> u32 {
        if let Some(spare) = self.at.spare_word.take() {
            return spare;
        }
        let next = self.next();
        let mut word = next as u32;
        if self.stream.family == Family::Generator {
            self.at.spare_word = Some((next >> 32) as u32);
            return word;
        }
        word ^= word >> 11;
        word ^= word << 7 & 0x9d2c_5680;
        word ^= word << 15 & 0xefc6_0000;
        word ^ word >> 18
    }

    pub fn uniform(&mut self) -> f64 {
        let bits = match self.stream.family {
            Family::Generator => self.next() >> 11,
            _ => u64::from(self.word() >> 5) << 26 | u64::from(self.word() >> 6),
        };
        bits as f64 / (1_u64 << 53) as f64
    }

    /// Draws an integer below `count` as a shuffle does.
    pub fn place(&mut self, count: u32) -> u32 {
        loop {
            let drawn = match self.stream.family {
                Family::Python => self.word() >> count.leading_zeros(),
                _ if count == 1 => 0,
                _ => self.word() & u32::MAX >> (count - 1).leading_zeros(),
            };
            if drawn < count {
                return drawn;
            }
        }
    }

    pub fn below(&mut self, count: u32) -> u32 {
        while self.stream.family == Family::Generator && count > 1 {
            let product = u64::from(self.word()) * u64::from(count);
            if product as u32 >= count.wrapping_neg() % count {
                return (product >> 32) as u32;
            }
        }
        self.place(count)
    }

    pub fn normal(&mut self) -> f64 {
        let [now, later] = match (self.at.spare_normal.take(), self.stream.family) {
            (Some(spare), _) => return spare,
            (_, Family::Generator) => return self.ziggurat(),
            (_, Family::Python) => {
                let angle = TAU * self.uniform();
                let radius = (-2.0 * libm::log(1.0 - self.uniform())).sqrt();
                [libm::cos(angle) * radius, libm::sin(angle) * radius]
            }
            // This is Marsaglia's polar method.
            (_, Family::RandomState) => loop {
                let [x, y] = [(); 2].map(|()| 2.0 * self.uniform() - 1.0);
                let square = x * x + y * y;
                if square < 1.0 && square != 0.0 {
                    break [y, x].map(|it| (-2.0 * libm::log(square) / square).sqrt() * it);
                }
            },
        };
        self.at.spare_normal = Some(later);
        now
    }

    fn ziggurat(&mut self) -> f64 {
        loop {
            let bits = self.next();
            let (layer, size) = (bits as usize & 255, bits >> 9 & u64::MAX >> 12);
            let signed = |x: f64, bit: u64| if bit & 1 == 1 { -x } else { x };
            let x = size as f64 * (ZIGGURAT[layer] / (1_u64 << 52) as f64);
            let above = [TAIL, 0.0].get(layer).copied().unwrap_or_else(|| ZIGGURAT[layer - 1]);
            if x < above {
                return signed(x, bits >> 8);
            }
            if layer > 0 {
                let low = bell(ZIGGURAT[layer]);
                if (bell(above) - low) * self.uniform() + low < bell(x) {
                    return signed(x, bits >> 8);
                }
                continue;
            }
            loop {
                let [x, y] = [TAIL, 1.0].map(|rate| -libm::log1p(-self.uniform()) / rate);
                if y + y > x * x {
                    return signed(TAIL + x, size >> 8);
                }
            }
        }
    }
}

impl SeededGenerators {
    /// Seeds a generator, and gives the index of its first position.
    pub fn start(&mut self, family: Family, seed: u64) -> usize {
        let key = &[seed as u32, (seed >> 32) as u32][..if seed >> 32 == 0 { 1 } else { 2 }];
        let (words, pcg) = match family {
            Family::Python => (twister_from_key(key), [0; 2]),
            Family::RandomState => (twister_from(key[0]), [0; 2]),
            Family::Generator => (Vec::new(), pcg_from(key)),
        };
        let (stream, next) = (self.streams.len(), words.len());
        self.streams.push(Stream {
            family,
            words: words.into_iter().map(u64::from).collect(),
            pcg,
        });
        self.positions.push(Position { stream, next, spare_normal: None, spare_word: None });
        self.positions.len() - 1
    }

    /// Gives the numbers, and the index of the position after them.
    pub fn draw(
        &mut self,
        position: usize,
        many: usize,
        draw: impl Fn(&mut Cursor) -> f64,
    ) -> (Vec<f64>, usize) {
        let at = self.positions[position];
        let mut cursor = Cursor { stream: &mut self.streams[at.stream], at };
        let values = (0..many).map(|_| draw(&mut cursor)).collect();
        self.positions.push(cursor.at);
        (values, self.positions.len() - 1)
    }
}
