//! Plain Rust, for any CPU.

mod aes;
pub(super) mod lanes;

use crate::cpu::Portable;
use crate::simd::frodo::Products;
use crate::simd::keccak::{Batch, Keccak, Permute, States, permute};

impl Permute<1> for Portable {
    #[inline(never)]
    fn permute(self, state: &mut States<1>) {
        permute(&mut state.0);
    }
}

impl Keccak for Portable {
    const LANES: usize = 1;

    fn run_batch(self, batch: impl Batch) {
        batch.run::<1>(self);
    }
}

impl Products for Portable {}
