//! The exchanges with Gaussian noise.

pub(crate) const ENTRIES: &[&crate::catalog::Entry] = &[];
