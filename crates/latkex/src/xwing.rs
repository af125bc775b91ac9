//! X-Wing.

pub(crate) const ENTRIES: &[&crate::catalog::Entry] = &[];
