//! 64-bit Arm with NEON.
//!
//! This folder is compiled only for targets that have NEON throughout, so its intrinsics need no
//! check. The AES and dot-product instructions each need their token. Tokens exist only on a
//! little-endian CPU, where a register is laid out as an array of its lanes.

/// Repeats a block with `$name` a constant for each listed value, as `asm!` needs its operands.
macro_rules! unrolled {
    ($name:ident in [$($value:literal)*] $body:block) => {$({
        const $name: usize = $value;
        $body
    })*};
}

mod aes;
mod blocks;
mod keccak;
mod lanes;
mod products;

use core::arch::aarch64::*;

/// Integers, registers and arrays of them: no padding, and any bits are a value.
trait Plain: Copy {}

macro_rules! plain {
    ($($type:ty),*) => {$(impl Plain for $type {})*};
}

plain!(u8, i8, i16, u16, u32, i64, u64, u128);
plain!(uint8x16_t, int8x16_t, uint16x8_t, int16x8_t);
plain!(uint32x4_t, int32x4_t, uint64x2_t, int64x2_t);
impl<T: Plain, const N: usize> Plain for [T; N] {}

/// The same bits as another type. This is also how registers are loaded and stored.
#[inline(always)]
fn cast<From: Plain, To: Plain>(value: From) -> To {
    const { assert!(size_of::<From>() == size_of::<To>()) };
    // SAFETY: the sizes are equal, and both types are plain.
    unsafe { core::mem::transmute_copy(&value) }
}
