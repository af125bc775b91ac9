//! One Keccak state in scalar registers.
//!
//! A logic instruction rotates its second operand for free. So ρ is never carried out: each word
//! stays short of its rotation, and the instructions that use it make up the difference.

use core::arch::asm;

use super::{FILLED, source};
use crate::simd::keccak::{ROTATIONS, States};

/// `$a` and `$b` joined by the instruction, with `$b` rotated left by a constant.
macro_rules! logic {
    ($instruction:literal, $a:expr, $b:expr, $left:expr) => {{
        let (a, b): (u64, u64) = ($a, $b);
        let result: u64;
        // SAFETY: it only computes one register from two others.
        unsafe {
            asm!(
                concat!($instruction, " {}, {}, {}, ror #{}"),
                lateout(reg) result, in(reg) a, in(reg) b, const (128 - $left) % 64,
                options(nomem, nostack, preserves_flags),
            );
        }
        result
    }};
}

/// `$a` rotated left by a constant. The compiler would move plain rotations to vector registers.
macro_rules! rotate {
    ($a:expr, $left:expr) => {{
        let a: u64 = $a;
        let mut result = a;
        if const { !u32::is_multiple_of($left, 64) } {
            // SAFETY: it only computes one register from another.
            unsafe {
                asm!(
                    "ror {}, {}, #{}",
                    lateout(reg) result, in(reg) a, const (64 - $left) % 64,
                    options(nomem, nostack, preserves_flags),
                );
            }
        }
        result
    }};
}

/// How far left a stored word must still be rotated.
const fn owed(word: usize) -> u32 {
    ROTATIONS[source(word)]
}

/// The rotation that brings word `from` into line with word `to`.
const fn gap(from: usize, to: usize) -> u32 {
    64 + owed(from) - owed(to)
}

/// Word `x` of row `y`.
const fn at(x: usize, y: usize) -> usize {
    x % 5 + 5 * y
}

pub(super) struct Single {
    a: [u64; 25],
    /// θ's parity of each column, and its effect on each. Neither owes a rotation.
    c: [u64; 5],
    d: [u64; 5],
    set_aside: u64,
}

impl Single {
    #[inline(always)]
    pub(super) fn load<const LANES: usize>(states: &States<LANES>, lane: usize) -> Self {
        let mut a = [0; 25];
        unrolled!(Y in [0 1 2 3 4] {
            unrolled!(X in [0 1 2 3 4] {
                a[at(X, Y)] = rotate!(states.0[at(X, Y)][lane], 64 - owed(at(X, Y)));
            });
        });
        Self {
            a,
            c: [0; 5],
            d: [0; 5],
            set_aside: 0,
        }
    }

    #[inline(always)]
    pub(super) fn store<const LANES: usize>(self, states: &mut States<LANES>, lane: usize) {
        unrolled!(Y in [0 1 2 3 4] {
            unrolled!(X in [0 1 2 3 4] {
                states.0[at(X, Y)][lane] = rotate!(self.a[at(X, Y)], owed(at(X, Y)));
            });
        });
    }

    #[inline(always)]
    pub(super) fn parity<const X: usize>(&mut self) {
        let mut c = self.a[X];
        unrolled!(Y in [1 2 3 4] {
            c = logic!("eor", c, self.a[at(X, Y)], gap(at(X, Y), X));
        });
        self.c[X] = rotate!(c, owed(X));
    }

    /// Going round in steps of two frees a parity each time.
    #[inline(always)]
    pub(super) fn effect<const PART: usize>(&mut self) {
        let x = 2 * PART % 5;
        self.d[x] = logic!("eor", self.c[(x + 4) % 5], self.c[(x + 1) % 5], 1);
    }

    /// Ends θ for five words, and moves them.
    #[inline(always)]
    pub(super) fn rho_pi<const PART: usize>(&mut self) {
        if PART == 0 {
            self.set_aside = logic!("eor", self.d[1], self.a[1], owed(1));
        }
        unrolled!(I in [0 1 2 3 4] {
            let (to, from) = const { (FILLED[5 * PART + I], source(FILLED[5 * PART + I])) };
            let (word, effect) = (self.a[from], self.d[from % 5]);
            self.a[to] = match from {
                1 => self.set_aside,
                _ => logic!("eor", effect, word, owed(source(FILLED[5 * PART + I]))),
            };
        });
    }

    #[inline(always)]
    pub(super) fn chi<const Y: usize>(&mut self) {
        let (a, mut terms) = (&mut self.a, [0; 5]);
        unrolled!(X in [0 1 2 3 4] {
            let (next, after) = (a[at(X + 1, Y)], a[at(X + 2, Y)]);
            terms[X] = logic!("bic", after, next, gap(at(X + 1, Y), at(X + 2, Y)));
        });
        unrolled!(X in [0 1 2 3 4] {
            a[at(X, Y)] = logic!("eor", a[at(X, Y)], terms[X], gap(at(X + 2, Y), at(X, Y)));
        });
    }

    #[inline(always)]
    pub(super) fn iota(&mut self, constant: u64) {
        self.a[0] ^= constant;
    }
}
