//! The results as records for programs. Scripts rely on the fields' names.

use serde_json::{Value, json};

use super::measure::Measured;
use super::sheet::Sheet;
use crate::list;
use crate::output::joined;
use crate::security::log2_failure;

pub(super) fn record(result: &Measured) -> Value {
    let Measured {
        entry,
        security,
        timing,
        ..
    } = result;
    let steps = (entry.steps().iter().zip(&timing.steps)).map(
        |(name, step)| json!({"name": name, "median_ns": step.median_ns, "mean_ns": step.mean_ns}),
    );
    let figures = [
        ("rounds", json!(timing.rounds)),
        ("disagreements", json!(result.disagreements)),
        ("steps", steps.collect()),
        ("total_ns", json!(result.total_ns())),
        ("retries", json!(entry.retries())),
        ("spread", json!((timing.spread * 1e4).round() / 1e4)),
        (
            "classical_bits",
            json!(security.map(|s| s.classical_bits())),
        ),
        ("quantum_bits", json!(security.map(|s| s.quantum_bits()))),
        (
            "capping_key_bits",
            json!(security.and_then(|s| s.capping_key_bits())),
        ),
        ("weak", json!(security.map(|s| s.is_weak()))),
        (
            "log2_failure",
            json!(security.and_then(|s| log2_failure(s.failure))),
        ),
    ];
    let mut record = list::facts(entry);
    for (name, figure) in figures {
        record[name] = figure;
    }
    record
}

/// The same records with a column for each field, for CSV. A list's items are parted by `;`.
pub(super) fn flat(results: &[Measured]) -> Sheet {
    let row = |result| {
        let mut record = record(result);
        record["step_ns"] = result.step_ns().collect();
        record["steps"] = result.entry.steps().into();
        record["total_bytes"] = result.entry.message_bytes().iter().sum::<usize>().into();
        COLUMNS.split(' ').map(|name| cell(&record[name])).collect()
    };
    Sheet {
        title: String::new(),
        headings: COLUMNS.split(' ').map(String::from).collect(),
        rows: results.iter().map(row).collect(),
    }
}

const COLUMNS: &str = "name kind tier rounds disagreements steps step_ns total_ns retries spread \
    message_bytes total_bytes classical_bits quantum_bits capping_key_bits weak nist_category \
    log2_failure public_key_bytes secret_key_bytes passes forward_secrecy model";

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => joined(items.iter().map(cell), ";"),
        other => other.to_string(),
    }
}
