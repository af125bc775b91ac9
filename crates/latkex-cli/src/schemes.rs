//! Scheme names on the command line.

use anyhow::Result;
use latkex::catalog::{self, Entry, Tier};

use crate::failure::usage;
use crate::output;

pub(crate) fn all() -> impl Iterator<Item = &'static Entry> + Clone {
    catalog::standard().chain(catalog::study())
}

pub(crate) fn find(name: &str) -> Result<&'static Entry> {
    catalog::find(all(), name).map_err(usage)
}

/// The schemes that these names or family prefixes select, by kind; all of them if there are none.
pub(crate) fn select(names: &[String]) -> Result<Vec<&'static Entry>> {
    let mut chosen = Vec::new();
    for name in names {
        chosen.extend(catalog::select(all(), name).map_err(usage)?);
    }
    let mut entries: Vec<_> = all()
        .filter(|entry| names.is_empty() || chosen.contains(entry))
        .collect();
    entries.sort_by_key(|entry| entry.kind());
    Ok(entries)
}

/// Protecting anything with a study scheme takes `--allow-study`, and still earns its warning.
pub(crate) fn check_tier(entry: &Entry, allow_study: bool) -> Result<()> {
    if entry.tier() == Tier::Standard {
        return Ok(());
    }
    let warning = format!(
        "{} is a study scheme. {}",
        entry.name(),
        entry.warning().unwrap_or_default()
    );
    if !allow_study {
        return Err(usage(format!(
            "{warning} Pass --allow-study to use it anyway."
        )));
    }
    output::note(format_args!("warning: {warning}"));
    Ok(())
}
