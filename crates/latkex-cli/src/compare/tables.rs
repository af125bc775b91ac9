//! The results as tables for people.

use latkex::catalog::{Entry, Kind};

use super::measure::Measured;
use super::sheet::Sheet;
use super::timing::micros;
use crate::output::{joined, or_blank};
use crate::security::{Chance, Security};

/// A table for each group, and one of what the authenticated exchanges promise.
pub(super) fn sheets(results: &[Measured]) -> Vec<Sheet> {
    let mut sheets: Vec<_> = groups(results)
        .iter()
        .map(|group| (group[0].entry.kind(), costs(group)))
        .collect();
    sheets.extend(promises(results).map(|sheet| (Kind::Ake, sheet)));
    sheets.sort_by_key(|&(kind, _)| kind);
    sheets.into_iter().map(|(_, sheet)| sheet).collect()
}

/// Schemes of one kind that have the same steps, and so can share a table.
pub(super) fn groups(results: &[Measured]) -> Vec<Vec<&Measured>> {
    let shape = |result: &Measured| (result.entry.kind(), result.entry.steps());
    let (mut rest, mut groups) = (Vec::from_iter(results), Vec::new());
    while let Some(first) = rest.first().copied().map(shape) {
        groups.push(
            rest.extract_if(.., |result| shape(result) == first)
                .collect(),
        );
    }
    groups
}

/// How to read the tables. A mark is explained only if it occurs.
pub(super) fn notes(results: &[Measured]) -> Vec<String> {
    let any = |test: fn(Security) -> bool| results.iter().filter_map(|r| r.security).any(test);
    let notes = [
        (
            true,
            "Times are medians in µs, from bytes to bytes; ± is half the interquartile range of a whole round.",
        ),
        (
            any(|_| true),
            "bits: classical/quantum core-SVP cost of the weakest part. It is a conservative scale, and not NIST's categories.",
        ),
        (
            results.iter().any(|result| result.entry.retries()),
            "~ marks means, for a scheme that retries.",
        ),
        (
            any(|security| security.capping_key_bits().is_some()),
            "* marks a level capped by a short key, which is cheaper to guess than the lattice problem is to solve.",
        ),
        (
            any(|security| security.is_weak()),
            "! marks a lattice problem too small for the model: it may be weaker still.",
        ),
    ];
    let shown = notes.into_iter().filter(|&(applies, _)| applies);
    (shown.map(|(_, note)| note.into()))
        .chain(results.iter().filter_map(Measured::disagreement_note))
        .collect()
}

/// The table of one of the [`groups`].
pub(super) fn costs(group: &[&Measured]) -> Sheet {
    let first = group[0].entry;
    let figures = [
        first.steps(),
        &["total", "±", "bytes", "bits", "NIST", "failure"],
    ]
    .concat();
    let figures = figures.iter().map(|name| format!(">{name}"));
    Sheet {
        title: title(first),
        headings: ["name".into(), "tier".into()]
            .into_iter()
            .chain(figures)
            .collect(),
        rows: group.iter().copied().map(cost_row).collect(),
    }
}

pub(super) fn promises(results: &[Measured]) -> Option<Sheet> {
    let row = |&Measured { entry, .. }: &Measured| {
        let promise = entry.authentication()?;
        Some(vec![
            entry.name().into(),
            entry.message_bytes().len().to_string(),
            or_blank(entry.public_key_bytes()),
            or_blank(entry.secret_key_bytes()),
            promise.forward_secrecy.into(),
            promise.model.into(),
        ])
    };
    let rows: Vec<_> = results.iter().filter_map(row).collect();
    let headings = [
        "name",
        ">passes",
        ">public key",
        ">secret key",
        "forward secrecy",
        "model",
    ];
    (!rows.is_empty()).then(|| Sheet {
        title: "Authenticated exchanges: identity keys in bytes, and what is promised".into(),
        headings: headings.map(String::from).into(),
        rows,
    })
}

fn title(entry: &Entry) -> String {
    match entry.kind() {
        Kind::Kem => "KEMs, with reusable keys".into(),
        Kind::Exchange => "One-time exchanges".into(),
        Kind::Ake => format!(
            "Authenticated exchanges, {}-pass",
            entry.message_bytes().len()
        ),
        Kind::Signature => "Signatures".into(),
        Kind::Baseline => "Classical baselines, not post-quantum".into(),
        other => other.to_string(),
    }
}

fn cost_row(result: &Measured) -> Vec<String> {
    let entry = result.entry;
    let mean = if entry.retries() { "~" } else { "" };
    let agrees = result.security.filter(|_| entry.kind() != Kind::Signature);
    let mut row = vec![entry.name().into(), entry.tier().to_string()];
    row.extend(result.step_ns().map(|ns| micros(ns as f64)));
    row.extend([
        format!("{mean}{}", micros(result.total_ns() as f64)),
        match 100.0 * result.timing.spread {
            percent @ ..99.5 => format!("{percent:.0}%"),
            _ => ">99%".into(),
        },
        joined(entry.message_bytes(), "+"),
        or_blank(result.security.map(bits)),
        or_blank(entry.nist_category()),
        or_blank(agrees.map(|security| Chance(security.failure))),
    ]);
    row
}

fn bits(security: Security) -> String {
    let capped = or_blank(security.capping_key_bits().map(|_| '*'));
    let weak = or_blank(security.is_weak().then_some('!'));
    let (classical, quantum) = (security.classical_bits(), security.quantum_bits());
    format!("{weak}{capped}{classical}/{quantum}")
}
