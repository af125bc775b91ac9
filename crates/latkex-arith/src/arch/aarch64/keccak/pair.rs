//! Two Keccak states in NEON registers.

use core::arch::aarch64::uint64x2_t;
use core::arch::asm;

use super::super::cast;
use super::{FILLED, source};
use crate::simd::keccak::{ROTATIONS, States};

/// `$a` and `$b` joined by the instruction.
macro_rules! logic {
    ($instruction:literal, $a:expr, $b:expr) => {{
        let (a, b): (uint64x2_t, uint64x2_t) = ($a, $b);
        let result: uint64x2_t;
        // SAFETY: it only computes one register from two others.
        unsafe {
            asm!(
                concat!($instruction, " {:v}.16b, {:v}.16b, {:v}.16b"),
                lateout(vreg) result, in(vreg) a, in(vreg) b,
                options(nomem, nostack, preserves_flags),
            );
        }
        result
    }};
}

/// `$a` rotated left by a constant.
macro_rules! rotate {
    ($a:expr, $left:expr) => {{
        let a: uint64x2_t = $a;
        let result: uint64x2_t;
        // SAFETY: it only computes one register from another.
        unsafe {
            asm!(
                // Only half of the vector units can shift, but all of them add.
                ".if {left} == 1",
                "add {0:v}.2d, {1:v}.2d, {1:v}.2d",
                ".else",
                "shl {0:v}.2d, {1:v}.2d, #{left}",
                ".endif",
                "sri {0:v}.2d, {1:v}.2d, #(64 - {left})",
                out(vreg) result, in(vreg) a, left = const $left,
                options(nomem, nostack, preserves_flags),
            );
        }
        result
    }};
}

pub(super) struct Pair {
    a: [uint64x2_t; 25],
    /// θ's parity of each column, and its effect on each.
    c: [uint64x2_t; 5],
    d: [uint64x2_t; 5],
    set_aside: uint64x2_t,
}

impl Pair {
    /// Takes lanes 0 and 1.
    #[inline(always)]
    pub(super) fn load(states: &States<4>) -> Self {
        let zero = cast(0u128);
        let mut a = [zero; 25];
        for (a, &word) in a.iter_mut().zip(&states.0) {
            *a = cast::<_, [uint64x2_t; 2]>(word)[0];
        }
        Self {
            a,
            c: [zero; 5],
            d: [zero; 5],
            set_aside: zero,
        }
    }

    #[inline(always)]
    pub(super) fn store(self, states: &mut States<4>) {
        for (word, a) in states.0.iter_mut().zip(self.a) {
            word[..2].copy_from_slice(&cast::<_, [u64; 2]>(a));
        }
    }

    #[inline(always)]
    pub(super) fn parity<const X: usize>(&mut self) {
        let a = &self.a;
        let c = logic!("eor", a[X], a[X + 5]);
        let c = logic!("eor", c, logic!("eor", a[X + 10], a[X + 15]));
        self.c[X] = logic!("eor", c, a[X + 20]);
    }

    /// Going round in steps of two frees a parity each time.
    #[inline(always)]
    pub(super) fn effect<const PART: usize>(&mut self) {
        let x = 2 * PART % 5;
        self.d[x] = logic!("eor", self.c[(x + 4) % 5], rotate!(self.c[(x + 1) % 5], 1));
    }

    /// Ends θ for five words, rotates them and moves them.
    #[inline(always)]
    pub(super) fn rho_pi<const PART: usize>(&mut self) {
        if PART == 0 {
            self.set_aside = logic!("eor", self.a[1], self.d[1]);
        }
        unrolled!(I in [0 1 2 3 4] {
            let (to, from) = const { (FILLED[5 * PART + I], source(FILLED[5 * PART + I])) };
            let word = match from {
                1 => self.set_aside,
                _ => logic!("eor", self.a[from], self.d[from % 5]),
            };
            self.a[to] = match from {
                0 => word,
                _ => rotate!(word, ROTATIONS[source(FILLED[5 * PART + I])]),
            };
        });
    }

    #[inline(always)]
    pub(super) fn chi<const Y: usize>(&mut self) {
        let row = &mut self.a[5 * Y..][..5];
        let mut terms = [row[0]; 5];
        for x in 0..5 {
            terms[x] = logic!("bic", row[(x + 2) % 5], row[(x + 1) % 5]);
        }
        for x in 0..5 {
            row[x] = logic!("eor", row[x], terms[x]);
        }
    }

    #[inline(always)]
    pub(super) fn iota(&mut self, constant: &u64) {
        self.a[0] = logic!("eor", self.a[0], cast::<_, uint64x2_t>([*constant; 2]));
    }
}
