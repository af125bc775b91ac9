//! Looking schemes up by name. Matching ignores case, `-` and `_`.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::{Entry, Kind};

/// The one of `entries` that has this name or alias.
pub fn find(
    entries: impl Iterator<Item = &'static Entry> + Clone,
    name: &str,
) -> Result<&'static Entry, UnknownName> {
    let wanted = fold(name);
    let found = entries
        .clone()
        .find(|entry| folded_names(entry).any(|name| name == wanted));
    found.ok_or_else(|| UnknownName::among(entries, name))
}

/// The entry that [`find`] gives, or else the family whose names start with `name`. A hybrid KEM
/// is not in the family of its lattice half, so `ml-kem` is three schemes.
pub fn select(
    entries: impl Iterator<Item = &'static Entry> + Clone,
    name: &str,
) -> Result<Vec<&'static Entry>, UnknownName> {
    find(entries.clone(), name)
        .map(|entry| alloc::vec![entry])
        .or_else(|unknown| {
            let prefix = fold(name);
            let fits = |entry: &&Entry| folded_names(entry).any(|name| name.starts_with(&prefix));
            let family: Vec<_> = entries
                .filter(fits)
                .filter(|entry| entry.kind() != Kind::Kem || !entry.parts().iter().any(fits))
                .collect();
            if prefix.is_empty() || family.is_empty() {
                Err(unknown)
            } else {
                Ok(family)
            }
        })
}

/// No scheme has this name. Its message lists the nearest ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownName {
    name: String,
    nearest: Vec<&'static str>,
}

impl UnknownName {
    fn among(entries: impl Iterator<Item = &'static Entry>, name: &str) -> Self {
        let name: String = name.chars().take(64).collect();
        // ML-KEM's name before it was standardised. Their bytes differ, so it is no alias.
        let wanted = match name.to_ascii_lowercase().split_once("kyber") {
            Some((_, size)) => fold(&["ml-kem", size].concat()),
            None => fold(&name),
        };
        let distance = |entry| folded_names(entry).map(|name| edits(&wanted, &name)).min();
        let mut ranked: Vec<_> = entries
            .map(|entry| (distance(entry), entry.name()))
            .collect();
        ranked.sort_by_key(|&(distance, _)| distance);
        Self {
            name,
            nearest: ranked.iter().take(3).map(|&(_, name)| name).collect(),
        }
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "unknown scheme {:?}; the nearest are {}",
            self.name,
            self.nearest.join(", ")
        )
    }
}

impl core::error::Error for UnknownName {}

fn fold(name: &str) -> Vec<u8> {
    name.trim()
        .bytes()
        .filter(|byte| !b"-_".contains(byte))
        .map(|byte| byte.to_ascii_lowercase())
        .collect()
}

fn folded_names(entry: &Entry) -> impl Iterator<Item = Vec<u8>> {
    core::iter::once(entry.name())
        .chain(entry.aliases().iter().copied())
        .map(fold)
}

/// The edit distance from `typed` to the closest prefix of `name`, then to all of it.
///
/// The usual crates for this need `std`, and do not rank by prefix.
fn edits(typed: &[u8], name: &[u8]) -> (usize, usize) {
    let mut row: Vec<usize> = (0..=name.len()).collect();
    for (i, a) in typed.iter().enumerate() {
        let mut diagonal = core::mem::replace(&mut row[0], i + 1);
        for (j, b) in name.iter().enumerate() {
            let best = (diagonal + usize::from(a != b))
                .min(row[j] + 1)
                .min(row[j + 1] + 1);
            diagonal = core::mem::replace(&mut row[j + 1], best);
        }
    }
    (row.iter().copied().min().unwrap_or(0), row[name.len()])
}
