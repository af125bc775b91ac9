//! TLS groups for the study schemes.

pub(crate) const ENTRIES: &[&crate::catalog::Entry] = &[];
