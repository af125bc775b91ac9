//! Kernels whose sizes are chosen at run time, for parameter sets of the user's own.
//!
//! Every value is held in 32 bits. At a named set's sizes they give the bytes of its own kernels.

mod bits;
mod matrix;
mod noise;
mod reconcile;
mod ring;
#[cfg(all(test, not(miri)))]
mod tests;

pub use bits::Packing;
pub use matrix::{Matrix, add_dots, transposed};
pub use noise::Sampler;
pub use ring::Ring;
