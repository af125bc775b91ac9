//! The named parameter sets of the standard tier, one definition each.

pub(crate) mod authenticated;
pub(crate) mod baselines;
mod define;
pub(crate) mod frodokem;
pub(crate) mod group;
pub(crate) mod hybrids;
pub(crate) mod mlkem;
pub(crate) mod signatures;
pub(crate) mod tls;

pub(crate) use define::{Of, parameter_sets};
