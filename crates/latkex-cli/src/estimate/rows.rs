//! Many estimates at once, a row each. A row is made from the estimate's JSON.

use anyhow::Result;
use latkex_estimate::Caveat;
use serde_json::Value;

use super::layout::{facts, tenths};
use super::options::Scale;
use crate::output::{self, joined, or_blank};

/// A heading, and a JSON pointer to the figure under it.
pub(super) type Column = (&'static str, &'static str);

/// Writes CSV as its rows come.
pub(super) struct Csv(Vec<Column>);

impl Csv {
    /// The columns of `scale`, after `first` and before `last`.
    pub(super) fn of_estimates(first: &[Column], scale: Scale, last: &[Column]) -> Result<Self> {
        let figures = match scale {
            Scale::CoreSvp(_) => CORE_SVP,
            Scale::Gates(_) => GATES,
        };
        Self::start([first, INSTANCE, figures, FLAGS, last].concat())
    }

    pub(super) fn start(columns: Vec<Column>) -> Result<Self> {
        write_row(columns.iter().map(|&(heading, _)| heading.into()))?;
        Ok(Self(columns))
    }

    pub(super) fn write(&self, record: &Value) -> Result<()> {
        write_row(
            self.0
                .iter()
                .map(|(_, pointer)| match record.pointer(pointer) {
                    // A spreadsheet would run such a name as a formula.
                    Some(Value::String(text))
                        if text.starts_with(['=', '+', '-', '@', '\t', '\r']) =>
                    {
                        format!("'{text}")
                    }
                    other => cell(other),
                }),
        )
    }
}

/// The table for several schemes, with a line for each mark in it.
pub(super) fn table(records: &[Value], scale: Scale) -> String {
    let figures = match scale {
        Scale::CoreSvp(_) => [level_columns(scale), &[(">gates", "/gate_bits")]].concat(),
        Scale::Gates(_) => level_columns(scale).to_vec(),
    };
    let last = [
        (">key bits", "/key_bits"),
        (">log2 failure", "/log2_failure"),
    ];
    let columns = [&[("scheme", "/name")], &figures[..], &last].concat();
    let marks = |record: &Value| {
        let marked = MARKS.iter().filter(|(field, ..)| record[field] == true);
        joined(marked.map(|(_, mark, _)| mark), ", ")
    };
    let row = |record| {
        let cells = columns
            .iter()
            .map(|(_, pointer)| text_cell(record, pointer));
        cells.chain([marks(record)]).collect()
    };
    let headings: Vec<_> = columns
        .iter()
        .map(|&(heading, _)| heading)
        .chain([""])
        .collect();

    let used = MARKS
        .iter()
        .filter(|(field, ..)| records.iter().any(|record| record[field] == true));
    let mut legend = vec![("Scale", scale.to_string())];
    legend.extend(used.map(|&(_, mark, meaning)| (mark, meaning.into())));
    legend.push(("Disputed", Caveat::DualHeuristic.text().into()));
    format!(
        "{}\n\n{}",
        output::table(&headings, records.iter().map(row)),
        facts(legend)
    )
}

/// The figures that make up a level on this scale. The headings align to the right.
pub(super) fn level_columns(scale: Scale) -> &'static [Column] {
    match scale {
        Scale::CoreSvp(_) => &[
            (">classical", "/post_reduction/classical"),
            (">quantum", "/post_reduction/quantum"),
        ],
        Scale::Gates(_) => &[
            (">usvp", "/attacks/usvp/log2_rop"),
            (">bdd", "/attacks/bdd/log2_rop"),
            (">dual", "/attacks/dual/log2_rop"),
            (">dual_hybrid", "/attacks/dual_hybrid/log2_rop"),
        ],
    }
}

/// What `pointer` leads to. Where there is no reduction, the level after it is the level itself.
pub(super) fn figure<'a>(record: &'a Value, pointer: &str) -> Option<&'a Value> {
    let unreduced = || {
        record.get(format!(
            "lattice_{}_bits",
            pointer.strip_prefix("/post_reduction/")?
        ))
    };
    record
        .pointer(pointer)
        .or_else(unreduced)
        .filter(|value| !value.is_null())
}

pub(super) fn text_cell(record: &Value, pointer: &str) -> String {
    let is_rated = record["parts"][0].is_object() && record["error"].is_null();
    match figure(record, pointer) {
        Some(bits) if pointer.ends_with("log2_rop") => or_blank(bits.as_f64().map(tenths)),
        None if is_rated && pointer.ends_with("log2_rop") => "fails".into(),
        None if is_rated && pointer == "/log2_failure" => "never".into(),
        other => cell(other),
    }
}

fn cell(value: Option<&Value>) -> String {
    match value {
        None | Some(Value::Null) => String::new(),
        Some(Value::String(text)) => text.clone(),
        Some(other) => other.to_string(),
    }
}

fn write_row(cells: impl Iterator<Item = String>) -> Result<()> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells)?;
    output::bytes(&writer.into_inner()?)
}

/// A field of the JSON, its mark in a table, and what that means.
const MARKS: [(&str, &str, &str); 3] = [
    (
        "broken",
        "broken",
        "a published attack defeats it, whatever its level",
    ),
    (
        "weak",
        "weak",
        "the block size is below the model's range; the real cost may be lower",
    ),
    ("upper_bound", "upper bound", Caveat::HybridAttacks.text()),
];

const INSTANCE: &[Column] = &[
    ("name", "/name"),
    ("model", "/model"),
    ("n", "/parts/0/n"),
    ("log2_q", "/parts/0/log2_q"),
    ("secret_sigma", "/parts/0/secret_sigma"),
    ("sigma", "/parts/0/sigma"),
    ("samples", "/parts/0/samples"),
];

const CORE_SVP: &[Column] = &[
    ("classical_bits", "/classical_bits"),
    ("quantum_bits", "/quantum_bits"),
    ("capping_key_bits", "/capping_key_bits"),
    ("lattice_classical_bits", "/lattice_classical_bits"),
    ("lattice_quantum_bits", "/lattice_quantum_bits"),
    ("post_reduction_classical", "/post_reduction/classical"),
    ("post_reduction_quantum", "/post_reduction/quantum"),
    ("gate_bits", "/gate_bits"),
    ("primal_b", "/primal/b"),
    ("dual_b", "/dual/b"),
    ("weak", "/weak"),
    ("failure_kind", "/failure_kind"),
];

const GATES: &[Column] = &[
    ("search", "/search"),
    ("gate_bits", "/gate_bits"),
    ("log2_rop", "/log2_rop"),
    ("cheapest", "/cheapest"),
    ("usvp", "/attacks/usvp/log2_rop"),
    ("bdd", "/attacks/bdd/log2_rop"),
    ("dual", "/attacks/dual/log2_rop"),
    ("dual_hybrid", "/attacks/dual_hybrid/log2_rop"),
    ("usvp_beta", "/attacks/usvp/beta"),
    ("bdd_beta", "/attacks/bdd/beta"),
    ("dual_beta", "/attacks/dual/beta"),
    ("dual_hybrid_beta", "/attacks/dual_hybrid/beta"),
    ("other_search_usvp", "/other_search/attacks/usvp/log2_rop"),
    ("other_search_bdd", "/other_search/attacks/bdd/log2_rop"),
    ("other_search_dual", "/other_search/attacks/dual/log2_rop"),
    (
        "other_search_dual_hybrid",
        "/other_search/attacks/dual_hybrid/log2_rop",
    ),
];

const FLAGS: &[Column] = &[
    ("log2_failure", "/log2_failure"),
    ("key_bits", "/key_bits"),
    ("nist_category", "/nist_category"),
    ("broken", "/broken"),
    ("upper_bound", "/upper_bound"),
    ("secret_assumed", "/secret_assumed"),
];
