//! An audit as a table, as CSV or as JSON. Scripts rely on the fields' names.

use anyhow::Result;
use rustls::NamedGroup;
use serde_json::{Value, json};

use super::audit::{Found, Row, Verdict};
use crate::output;
use crate::tls::groups;

const COLUMNS: [&str; 9] = [
    "host",
    "verdict",
    "browser_group",
    "classical_open",
    "tls12_open",
    "frodo_group",
    "accepted",
    "address",
    "notes",
];

pub(super) fn table(rows: &[Row]) -> String {
    let listed = rows.iter().any(|row| row.findings.is_some());
    let mut headings = vec![
        "host",
        "verdict",
        "browsers get",
        "classical",
        "TLS 1.2",
        "FrodoKEM",
    ];
    headings.extend(listed.then_some("accepted"));
    let shown = headings.len();
    headings.push("notes");
    let lines = rows.iter().map(|row| {
        let cells = cells(row, "-");
        [&cells[..shown], &cells[COLUMNS.len() - 1..]].concat()
    });
    format!("{}\n\n{}", output::table(&headings, lines), summary(rows))
}

pub(super) fn csv(rows: &[Row]) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(COLUMNS)?;
    for row in rows {
        writer.write_record(cells(row, ""))?;
    }
    Ok(writer.into_inner()?)
}

pub(super) fn summary(rows: &[Row]) -> String {
    let counts = counts(rows).filter(|&(_, count)| count > 0);
    let counts = counts.map(|(verdict, count)| format!("{count} {verdict}"));
    let plural = if rows.len() == 1 { "" } else { "s" };
    format!(
        "{} host{plural}: {}",
        rows.len(),
        output::joined(counts, ", ")
    )
}

pub(super) fn json(rows: &[Row]) -> Value {
    json!({
        "hosts": Value::from_iter(rows.iter().map(record)),
        "summary": Value::from_iter(counts(rows)),
    })
}

pub(super) fn record(row: &Row) -> Value {
    let group = |found: Found<NamedGroup>| match found {
        Found::Yes(group) => Some(json!(groups::name(group))),
        Found::No => Some(Value::Null),
        Found::Unknown => None,
    };
    let open = |found| (found != Found::Unknown).then(|| json!(found == Found::Yes(())));
    let facts = [
        group(row.browser),
        open(row.classical),
        open(row.tls12),
        group(row.frodo),
    ];

    let mut record = json!({"host": row.host, "verdict": row.verdict.name()});
    let mut undecided = Vec::new();
    for (&name, fact) in COLUMNS[2..].iter().zip(facts) {
        undecided.extend(fact.is_none().then_some(name));
        record[name] = fact.unwrap_or_default();
    }
    record["undecided"] = json!(undecided);
    record["address"] = json!(row.address);
    record["notes"] = json!(row.notes);
    if let Some(findings) = &row.findings {
        record["accepted"] = json!(findings.accepted);
        record["refused"] = json!(findings.refused);
        record["unknown"] = json!(findings.unknown);
    }
    record
}

fn counts(rows: &[Row]) -> impl Iterator<Item = (&'static str, usize)> {
    let count = |verdict| {
        rows.iter()
            .filter(move |row| row.verdict == verdict)
            .count()
    };
    Verdict::ALL
        .map(|verdict| (verdict.name(), count(verdict)))
        .into_iter()
}

fn cells(row: &Row, none: &str) -> [String; COLUMNS.len()] {
    let group = |found| match found {
        Found::Yes(group) => groups::name(group),
        Found::No => none.into(),
        Found::Unknown => "unknown".into(),
    };
    let open = |found| match found {
        Found::Yes(()) => "yes".into(),
        Found::No => "no".into(),
        Found::Unknown => "unknown".into(),
    };
    [
        row.host.clone(),
        row.verdict.name().into(),
        group(row.browser),
        open(row.classical),
        open(row.tls12),
        group(row.frodo),
        output::or_blank(row.findings.as_ref().map(|found| found.accepted.join(","))),
        output::or_blank(row.address),
        row.notes.join("; "),
    ]
}
