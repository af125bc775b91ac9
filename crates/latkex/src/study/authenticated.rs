//! FSXY and Peikert on the study schemes.

pub(crate) const ENTRIES: &[&crate::catalog::Entry] = &[];
