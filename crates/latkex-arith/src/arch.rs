//! One folder for each kind of CPU, which implements the traits of `simd` for that CPU's tokens.
//!
//! All of the crate's `unsafe` code is here. Nothing imports this module: kernels reach it through
//! the tokens.

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
#[allow(unsafe_code)]
mod aarch64;
mod portable;
#[cfg(any(
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_feature = "neon")
))]
mod shuffles;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86_64;
