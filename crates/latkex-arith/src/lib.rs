//! The kernels behind [`latkex`](https://docs.rs/latkex): rings, matrices, samplers, packing,
//! Keccak and AES, on several back ends that give identical bytes.
//!
//! From the bottom: `cpu` checks the CPU and hands out tokens. `simd` says, as traits, what a back
//! end supplies, and `arch` implements those for each token. The public modules are the kernels,
//! written once against the traits.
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
#[cfg(feature = "study")]
pub mod any;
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
#[cfg(feature = "workloads")]
pub mod workloads;

mod arch;
mod cpu;
mod layout;
mod simd;
#[cfg(test)]
mod testing;
