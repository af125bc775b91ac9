//! The results as tables for people.

use latkex::catalog::Kind;

use super::columns::*;
use super::measured::Measured;
use super::published;
use super::scheme::Scheme;
use super::sheet::Sheet;
use super::timing::micros;

pub(super) struct Table<'a> {
    pub(super) sheet: Sheet,
    /// The scheme of each row.
    pub(super) rows: Vec<&'a Measured>,
    /// Whether it times steps, which all its rows share.
    pub(super) has_steps: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Width {
    /// 120 columns, so the further measures of security get a table of their own.
    Terminal,
    Any,
}

/// A table of costs for each group, and one of what the authenticated exchanges promise.
pub(super) fn tables(results: &[Measured], width: Width) -> Vec<Table<'_>> {
    let mut tables: Vec<_> = groups(results).map(|group| costs(group, width)).collect();
    tables.extend(plain(
        "Authenticated exchanges: identity keys in bytes, and what is promised",
        &PROMISES,
        results
            .iter()
            .filter(|result| result.scheme.kind == Kind::Ake),
    ));
    tables.extend(plain(
        "Your own sets. The named ones run on tuned kernels; general ones are slower",
        &OWN,
        results
            .iter()
            .filter(|result| result.scheme.own_set().is_some()),
    ));
    tables.sort_by_key(|table| table.rows[0].scheme.kind);
    if width == Width::Terminal {
        tables.extend(plain(
            "Security on each scale",
            &[NAME, BITS, GATES, CLAIMED, KEY, NIST],
            results.iter().filter(|result| result.rating.is_some()),
        ));
    }
    tables
}

/// How to read the tables. A mark is explained only if it occurs.
pub(super) fn notes(results: &[Measured]) -> Vec<String> {
    type Applies = fn(&Measured) -> bool;
    let notes: [(Applies, _); 8] = [
        (
            |_| true,
            "Times are medians in µs, from bytes to bytes; ± is half the interquartile range of a whole round.",
        ),
        (
            |result| result.rating.is_some(),
            "bits: classical/quantum core-SVP cost of the weakest lattice problem. A conservative scale, not NIST's categories.",
        ),
        (
            |result| result.gate_bits().is_some(),
            "gates: log2 of the gates of the cheapest classical attack, with all its work counted under the MATZOV costs.",
        ),
        (
            |result| published::claimed_bits(&result.scheme.name).is_some(),
            "claimed: the classical level that Bindel et al. gave it in 2017.",
        ),
        (
            |result| result.key_bits().is_some(),
            "key: the bits of the shortest raw key. Guessing it costs that many, or half as many on a quantum computer.",
        ),
        (
            |result| result.scheme.retries,
            "~ marks means, for a scheme that retries.",
        ),
        (
            |result| result.rating.is_some_and(|rating| rating.is_weak()),
            "! marks a lattice problem too small for the model: it may be weaker still.",
        ),
        (
            |result| result.scheme.broken,
            "(broken): a known attack defeats it, whatever its lattice problem rates. `latkex list NAME` says how.",
        ),
    ];
    let shown = (notes.into_iter()).filter(|&(applies, _)| results.iter().any(applies));
    (shown.map(|(_, note)| note.into()))
        .chain(results.iter().filter_map(Measured::disagreement_note))
        .collect()
}

pub(super) fn kind_name(kind: Kind) -> String {
    match kind {
        Kind::Kem => "KEMs, with reusable keys".into(),
        Kind::Exchange => "One-time exchanges".into(),
        Kind::Ake => "Authenticated exchanges".into(),
        Kind::Signature => "Signatures".into(),
        Kind::Baseline => "Classical baselines, not post-quantum".into(),
        other => other.to_string(),
    }
}

/// Schemes of one kind that have the same steps, and so can share a table.
fn groups(results: &[Measured]) -> impl Iterator<Item = Vec<&Measured>> {
    let shape = |result: &Measured| (result.scheme.kind, result.scheme.steps);
    let mut rest = Vec::from_iter(results);
    std::iter::from_fn(move || {
        let first = shape(rest.first()?);
        Some(
            rest.extract_if(.., |result| shape(result) == first)
                .collect(),
        )
    })
}

fn costs(rows: Vec<&Measured>, width: Width) -> Table<'_> {
    let columns: &[_] = match width {
        Width::Terminal => &[NAME, TIER, TOTAL, SPREAD, BYTES, BITS, KEY, FAILURE],
        Width::Any => &[
            NAME, TIER, TOTAL, SPREAD, BYTES, BITS, GATES, CLAIMED, KEY, NIST, FAILURE,
        ],
    };
    let first = &rows[0].scheme;
    let mut sheet = sheet(title(first), columns, &rows);
    // The steps stand between the tier and their total.
    let steps = first.steps.iter().map(|step| format!(">{step}"));
    sheet.headings.splice(2..2, steps);
    for (cells, result) in sheet.rows.iter_mut().zip(&rows) {
        cells.splice(2..2, result.step_ns().map(|ns| micros(ns as f64)));
    }
    Table {
        sheet,
        rows,
        has_steps: true,
    }
}

/// `None` if there are no rows.
fn plain<'a>(
    title: &str,
    columns: &[Column],
    rows: impl Iterator<Item = &'a Measured>,
) -> Option<Table<'a>> {
    let rows: Vec<_> = rows.collect();
    (!rows.is_empty()).then(|| Table {
        sheet: sheet(title.into(), columns, &rows),
        rows,
        has_steps: false,
    })
}

fn sheet(title: String, columns: &[Column], rows: &[&Measured]) -> Sheet {
    let row = |result: &&Measured| columns.iter().map(|(_, cell)| cell(result)).collect();
    Sheet {
        title,
        headings: columns.iter().map(|&(name, _)| name.into()).collect(),
        rows: rows.iter().map(row).collect(),
    }
}

fn title(scheme: &Scheme) -> String {
    let passes = match scheme.kind {
        Kind::Ake => format!(", {}-pass", scheme.message_bytes.len()),
        _ => String::new(),
    };
    format!("{}{passes}: times in µs", kind_name(scheme.kind))
}
