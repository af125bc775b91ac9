//! What a reader who stops after one screen should know.

use latkex::catalog::Tier;
use latkex_estimate::Attacker;
use maud::{Markup, html};

use crate::compare::advice::{BASELINE, RECOMMENDED};
use crate::compare::measured::Measured;
use crate::compare::timing::micros;

pub(super) fn section(results: &[Measured]) -> Markup {
    let find = |name: &str| results.iter().find(|result| result.scheme.name == name);
    let count = |test: fn(&Measured) -> bool| results.iter().filter(|result| test(result)).count();
    let study = count(|result| result.scheme.tier == Tier::Study);
    let (broken, faulty) = (
        count(|result| result.scheme.broken),
        count(Measured::is_faulty),
    );
    html! {
        p {
            strong { "We recommend " (RECOMMENDED[0].0) } " unless one of the other needs below is yours. "
            "Times and bytes are those of one whole exchange, both parties together."
        }
        ul.picks {
            @for (name, purpose) in RECOMMENDED {
                li {
                    strong { (name) }
                    span { (purpose) }
                    span.notes { (find(name).map_or("not measured in this run".into(), figures)) }
                }
            }
        }
        p {
            "Schemes measured: " (results.len()) ". "
            @if study > 0 { "For study only, and not fit to use: " (study) ". " }
            @if broken > 0 { "Broken among those, and marked so: " (broken) ". " }
            @if faulty > 0 { strong { "Schemes whose parties failed to agree: " (faulty) ". " } }
            @if let Some(curve) = find(BASELINE.0) {
                "For scale, X25519, which a quantum computer would break, takes " (figures(curve)) "."
            }
        }
    }
}

fn figures(result: &Measured) -> String {
    let (time, bytes) = (
        micros(result.total_ns() as f64),
        result.scheme.total_bytes(),
    );
    match result
        .lattice_bits(Attacker::Classical)
        .zip(result.key_bits())
    {
        Some((lattice, key)) => {
            format!("{time} µs, {bytes} bytes, lattice {lattice} bits, key {key} bits")
        }
        None => format!("{time} µs and {bytes} bytes"),
    }
}
