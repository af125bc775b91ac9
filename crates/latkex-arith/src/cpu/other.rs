//! A kind of CPU for which there are only the portable kernels.

use super::{Cpu, Features, Portable};
use crate::backend::Backend;

pub(super) fn detect() -> Features {
    0
}

pub(super) fn allowed_by(_: Backend) -> Features {
    0
}

#[inline]
pub(super) fn best(_: Features) -> Cpu {
    Cpu::Portable(Portable)
}
