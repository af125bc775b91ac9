//! Keccak on one state in scalar registers, or on four: two in NEON registers, while the scalar
//! units get through two more, one after the other.
//!
//! Either kind of state fills its whole register file, and the CPU overlaps the two only if their
//! instructions alternate. So each instruction is an `asm!` of its own, which the compiler leaves
//! in the order written, and a round comes in small steps that can be interleaved.

mod pair;
mod single;

use pair::Pair;
use single::Single;

use crate::cpu::native::Neon;
use crate::simd::keccak::{Batch, Keccak, Permute, ROUND_CONSTANTS, States};

/// Runs the named steps of a round, in turn, for each of their five parts.
macro_rules! in_turn {
    ($($state:ident.$step:ident),+) => {
        unrolled!(PART in [0 1 2 3 4] { $($state.$step::<PART>();)+ })
    };
}

impl Keccak for Neon {
    const LANES: usize = 4;

    fn run_batch(self, batch: impl Batch) {
        // Four lanes cost more than two single permutations, and less than three.
        match batch.count() {
            ..=2 => batch.run::<1>(self),
            _ => batch.run::<4>(self),
        }
    }
}

impl Permute<1> for Neon {
    #[inline(never)]
    fn permute(self, state: &mut States<1>) {
        let mut single = Single::load(state, 0);
        for &constant in &ROUND_CONSTANTS {
            in_turn!(single.parity);
            in_turn!(single.effect);
            in_turn!(single.rho_pi);
            in_turn!(single.chi);
            single.iota(constant);
        }
        single.store(state, 0);
    }
}

impl Permute<4> for Neon {
    #[inline(never)]
    fn permute(self, states: &mut States<4>) {
        let mut pair = Pair::load(states);
        for (lane, constants) in (2..).zip(ROUND_CONSTANTS.as_chunks::<12>().0) {
            let mut single = Single::load(states, lane);
            // One round of the pair takes as long as two of the single state.
            for (constant, [first, second]) in constants.iter().zip(ROUND_CONSTANTS.as_chunks().0) {
                in_turn!(pair.parity, single.parity);
                in_turn!(pair.effect, single.effect);
                pair.rho_pi::<0>();
                in_turn!(single.rho_pi);
                pair.rho_pi::<1>();
                in_turn!(single.chi);
                single.iota(*first);
                pair.rho_pi::<2>();
                in_turn!(single.parity);
                pair.rho_pi::<3>();
                in_turn!(single.effect);
                in_turn!(single.rho_pi);
                pair.rho_pi::<4>();
                in_turn!(pair.chi, single.chi);
                single.iota(*second);
                pair.iota(constant);
            }
            single.store(states, lane);
        }
        pair.store(states);
    }
}

/// Where π takes word `to` from.
const fn source(to: usize) -> usize {
    let (x, y) = (to % 5, to / 5);
    (x + 3 * y) % 5 + 5 * x
}

/// An order in which π can fill the words in place: each is the source of the one before it. Only
/// the first must be set aside, for the 24th. Word 0 does not move, and comes last.
const FILLED: [usize; 25] = {
    let (mut order, mut i) = ([0; 25], 1);
    order[0] = 1;
    while i < 24 {
        order[i] = source(order[i - 1]);
        i += 1;
    }
    order
};
