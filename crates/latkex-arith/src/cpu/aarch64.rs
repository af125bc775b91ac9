//! The features and tokens of 64-bit Arm.

use super::{Cpu, Features, Portable};
use crate::backend::Backend;

const NEON: Features = 1;

/// Exists only on a little-endian CPU with NEON.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Neon(());

/// Nothing, as long as `arch::aarch64` has no kernels of its own.
pub(super) fn detect() -> Features {
    0
}

pub(super) fn allowed_by(cap: Backend) -> Features {
    match cap {
        Backend::Neon => Features::MAX,
        _ => 0,
    }
}

/// `features` must be among those that [`detect`] found.
#[inline]
pub(super) fn best(features: Features) -> Cpu {
    match features & NEON {
        0 => Cpu::Portable(Portable),
        _ => Cpu::Neon(Neon(())),
    }
}
