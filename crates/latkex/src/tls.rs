//! The key-exchange groups of TLS 1.3.

pub(crate) const ENTRIES: &[&crate::catalog::Entry] = &[];
