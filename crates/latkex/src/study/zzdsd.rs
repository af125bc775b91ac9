//! ZZDSD.

pub(crate) const ENTRIES: &[&crate::catalog::Entry] = &[];
