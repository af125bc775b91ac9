//! Plain `latkex compare`: one screen for a newcomer.

use anyhow::Result;
use latkex::catalog::Entry;
use latkex_estimate::Attacker;

use super::advice::{BASELINE, FROM_THE_PAPERS, Pick, RECOMMENDED};
use super::measured::Measured;
use super::setting::Setting;
use super::timing::micros;
use crate::output::{self, or_blank};
use crate::schemes;

const SECTIONS: [(&str, &[Pick]); 3] = [
    ("To use", &RECOMMENDED),
    (
        "One from each paper: for study, not for use",
        &FROM_THE_PAPERS,
    ),
    ("Not post-quantum", &[BASELINE]),
];

pub(super) fn entries() -> Result<Vec<&'static Entry>> {
    picks().map(|(name, _)| schemes::find(name)).collect()
}

/// `results` are those of [`entries`], in order.
pub(super) fn print(results: &[Measured]) -> Result<()> {
    let headings = [
        "\nname",
        "\nfor",
        ">time\nin µs",
        ">sent\nbytes",
        ">lattice\nbits",
        ">gate\nbits",
        ">key\nbits",
    ];
    // One table, cut into sections, keeps their columns in line.
    let table = output::table(&headings, results.iter().zip(picks()).map(row));
    let mut lines = table.lines();
    let mut text = vec![Setting::detect().to_string(), String::new()];
    text.extend(lines.by_ref().take(2).map(|line| format!("  {line}")));
    for (title, picks) in SECTIONS {
        text.push(title.into());
        let rows = lines.by_ref().take(picks.len());
        text.extend(rows.map(|line| format!("  {line}")));
        text.push(String::new());
    }
    text.push(format!(
        "Time and bytes are those of one whole exchange, both parties together.\n\
         Lattice bits: log2 of the cost of the best classical attack, on the cautious core-SVP scale.\n\
         Gate bits: the same with all its work counted. Guessing the key is a separate attack.\n\
         More: --all for all {} schemes, NAME for some, --html FILE for a report with plots.",
        schemes::all().count()
    ));
    output::line(text.join("\n"))
}

fn picks() -> impl Iterator<Item = &'static Pick> {
    SECTIONS.into_iter().flat_map(|(_, picks)| picks)
}

fn row((result, &(_, purpose)): (&Measured, &Pick)) -> Vec<String> {
    vec![
        result.scheme.label.clone(),
        purpose.into(),
        micros(result.total_ns() as f64),
        result.scheme.total_bytes().to_string(),
        or_blank(result.lattice_bits(Attacker::Classical)),
        or_blank(result.gate_bits()),
        or_blank(result.key_bits()),
    ]
}
