//! Authenticated key exchanges.

pub(crate) const ENTRIES: &[&crate::catalog::Entry] = &[];
