//! The results as records for programs. Scripts rely on the fields' names.

use latkex_estimate::Attacker::{Classical, Quantum};
use serde_json::{Value, json};

use super::measured::Measured;
use super::setting::Setting;
use super::sheet::Sheet;
use super::{advice, published};
use crate::output::joined;
use crate::security::log2_failure;

pub(super) fn record(result: &Measured) -> Value {
    let (scheme, rating, timing) = (&result.scheme, result.rating, &result.timing);
    let steps = (scheme.steps.iter().zip(&timing.steps)).map(
        |(name, step)| json!({"name": name, "median_ns": step.median_ns, "mean_ns": step.mean_ns}),
    );
    let figures = json!({
        "recommended_for": advice::purpose(&scheme.name),
        "rounds": timing.rounds,
        "disagreements": result.disagreements,
        "steps": steps.collect::<Value>(),
        "total_ns": result.total_ns(),
        "identity_keygen_ns": result.identity_ns,
        "retries": scheme.retries,
        "spread": (timing.spread * 1e4).round() / 1e4,
        "lattice_classical_bits": result.lattice_bits(Classical),
        "lattice_quantum_bits": result.lattice_bits(Quantum),
        "gate_bits": result.gate_bits(),
        "claimed_bits": published::claimed_bits(&scheme.name),
        "key_bits": result.key_bits(),
        "classical_bits": rating.map(|rating| rating.classical_bits()),
        "quantum_bits": rating.map(|rating| rating.quantum_bits()),
        "capping_key_bits": rating.and_then(|rating| rating.capping_key_bits()),
        "weak": rating.map(|rating| rating.is_weak()),
        "log2_failure": result.failure().and_then(log2_failure),
        "kernels": scheme.own_set().map(|set| set.kernels()),
    });
    merged(scheme.facts(), figures)
}

/// The same records with a column for each field, for CSV. A list's items are parted by `;`.
pub(super) fn by_scheme(results: &[Measured]) -> Sheet {
    // New columns go last, for scripts that count them.
    const COLUMNS: &str = "name kind tier rounds disagreements steps step_ns total_ns retries spread \
        message_bytes total_bytes classical_bits quantum_bits capping_key_bits weak nist_category \
        log2_failure public_key_bytes secret_key_bytes passes forward_secrecy model \
        broken recommended_for lattice_classical_bits lattice_quantum_bits gate_bits key_bits claimed_bits \
        identity_keygen_ns assumption kernels";
    let records = results.iter().map(|result| {
        let lists = json!({
            "step_ns": result.step_ns().collect::<Value>(),
            "steps": result.scheme.steps,
            "total_bytes": result.scheme.total_bytes(),
        });
        merged(record(result), lists)
    });
    sheet(COLUMNS, records)
}

/// A row for each step, which also says where it was measured, so that files can be joined.
pub(super) fn by_step(results: &[Measured], setting: &Setting) -> Sheet {
    const COLUMNS: &str = "name kind tier broken position step median_ns mean_ns rounds retries \
        total_bytes lattice_classical_bits lattice_quantum_bits gate_bits key_bits version date cpu backend";
    let records = results.iter().flat_map(|result| {
        let steps = result.scheme.steps.iter().zip(&result.timing.steps);
        steps.zip(1..).map(move |((name, step), position)| {
            let step = json!({
                "position": position,
                "step": name,
                "median_ns": step.median_ns,
                "mean_ns": step.mean_ns,
                "total_bytes": result.scheme.total_bytes(),
                "version": setting.version,
                "date": setting.date,
                "cpu": setting.cpu,
                "backend": setting.backend,
            });
            merged(record(result), step)
        })
    });
    sheet(COLUMNS, records)
}

fn merged(mut record: Value, more: Value) -> Value {
    if let (Value::Object(fields), Value::Object(more)) = (&mut record, more) {
        fields.extend(more);
    }
    record
}

fn sheet(columns: &str, records: impl Iterator<Item = Value>) -> Sheet {
    let row = |record: Value| columns.split(' ').map(|name| cell(&record[name])).collect();
    Sheet {
        title: String::new(),
        headings: columns.split(' ').map(String::from).collect(),
        rows: records.map(row).collect(),
    }
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => joined(items.iter().map(cell), ";"),
        other => other.to_string(),
    }
}
