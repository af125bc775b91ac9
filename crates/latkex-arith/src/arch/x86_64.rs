//! x86-64 with AVX2, and with AVX-512.
//!
//! A token exists only on a CPU that has its features, and a register type comes only from a token.
//! Each `unsafe` block in this folder rests on holding one or the other.

mod aes;
mod keccak;
mod keccak_one;
mod lanes;
mod products;
mod register;

/// Makes the calling function align its stack frame. The compiler otherwise spills registers to
/// 16-byte boundaries, where one that straddles a page slows Keccak by half.
#[inline(always)]
fn align_frame() {
    let anchor = core::mem::MaybeUninit::<core::arch::x86_64::__m256i>::uninit();
    core::hint::black_box(&anchor);
}
