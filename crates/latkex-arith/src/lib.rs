//! The kernels behind [`latkex`](https://docs.rs/latkex): rings, matrices, samplers, packing,
//! Keccak and AES, on a portable and an AVX2 back end that give identical bytes.
//!
//! This crate is internal, and its interface changes without notice. Its callers fix every length,
//! so a wrong one is a bug and panics; `latkex` checks outside input before it gets here.
//!
//! Nothing branches on, indexes by or divides a value unless its name says `vartime`.

#![no_std]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

pub mod aes;
pub mod backend;
#[cfg(feature = "study")]
pub mod gaussian;
pub mod keccak;
pub mod matrix;
pub mod pack;
pub mod ring;
pub mod secret;
#[cfg(feature = "study")]
pub mod wide;

mod simd;
#[cfg(test)]
mod testing;
