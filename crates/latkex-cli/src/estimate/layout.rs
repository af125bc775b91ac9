//! The pieces of text that every form of the command prints alike.

use latkex::catalog::{Entry, Kind};
use latkex_estimate::Instance;

/// A label and its text.
pub(super) type Fact = (&'static str, String);

/// Labelled lines, with the values aligned.
pub(super) fn facts(facts: Vec<(&str, String)>) -> String {
    let width = facts
        .iter()
        .map(|(label, _)| label.len())
        .max()
        .unwrap_or(0);
    let lines = facts
        .iter()
        .map(|(label, value)| format!("{label:width$}  {value}"));
    lines.collect::<Vec<_>>().join("\n")
}

/// The line above a table of attacks.
pub(super) fn heading(entry: Option<&Entry>, instance: &Instance) -> String {
    let name = entry.map_or_else(String::new, |entry| format!("{}: ", entry.name()));
    let noise = match (instance.secret(), instance.error()) {
        (secret, error) if secret == error => format!("sigma = {:.3}", instance.error_sigma()),
        (secret, error) => format!("secret {secret}, error {error}"),
    };
    let scope = match entry.map(Entry::kind) {
        Some(Kind::Signature) => " (key recovery only, not forgery)",
        _ => "",
    };
    let (n, q, samples) = (instance.n(), instance.q(), samples_text(instance.samples()));
    format!("{name}n = {n}, q = {q}, {noise}, {samples} samples{scope}")
}

pub(super) fn samples_text(samples: Option<u64>) -> String {
    samples.map_or("unlimited".into(), |count| count.to_string())
}

/// To one decimal, rounded down like every level, so that 127.96 never shows as 128.
pub(super) fn tenths(bits: f64) -> String {
    format!("{:.1}", (bits * 10.0).floor() / 10.0)
}
