//! 64-bit Arm. It has no kernels of its own yet, so `cpu` hands out no [`Neon`].

use alloc::boxed::Box;

use super::portable::lanes::Array;
use crate::cpu::Portable;
use crate::cpu::native::Neon;
use crate::layout::Layout;
use crate::simd::frodo::{Aes, Counter, Products, Rows};
use crate::simd::keccak::{Batch, Keccak, Permute, States};
use crate::simd::{LANES, Simd};

impl Simd for Neon {
    type Vector = Array;

    fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    fn splat(self, value: i16) -> Array {
        Portable.splat(value)
    }

    fn load(self, values: &[i16; LANES]) -> Array {
        Portable.load(values)
    }

    fn load_bytes(self, bytes: &[u8; 2 * LANES]) -> Array {
        Portable.load_bytes(bytes)
    }

    fn unpack(self, layout: Layout, window: &[u8; 2 * LANES]) -> Array {
        Portable.unpack(layout, window)
    }
}

impl Permute<1> for Neon {
    fn permute(self, state: &mut States<1>) {
        Portable.permute(state);
    }
}

impl Keccak for Neon {
    const LANES: usize = 1;

    fn run_batch(self, batch: impl Batch) {
        batch.run::<1>(self);
    }
}

impl Aes for Neon {
    fn aes_rows(self, key: &[u8; 16], n: usize) -> Box<dyn Rows> {
        Portable.aes_rows(key, n)
    }

    fn aes_counter(self, key: &[u8; 32]) -> Box<dyn Counter> {
        Portable.aes_counter(key)
    }
}

impl Products for Neon {}
