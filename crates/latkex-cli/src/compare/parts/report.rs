//! The times of the building blocks, as tables or records.

use std::collections::HashSet;

use anyhow::Result;
use serde::Serialize;

use crate::compare::print::{self, Format};
use crate::compare::setting::Setting;
use crate::compare::sheet::Sheet;
use crate::compare::timing::micros;
use crate::output;

pub(super) const SAMPLING: &str = "Gaussian sampling";
pub(super) const ARITHMETIC: &str = "Ring operations";
pub(super) const RECONCILIATION: &str = "Hints and reconciliation";
pub(super) const HASHING: &str = "Hashing and random bits";
pub(super) const SIGNING: &str = "Signatures";

#[derive(Serialize)]
pub(super) struct Record {
    pub(super) group: &'static str,
    pub(super) setting: String,
    pub(super) operation: &'static str,
    pub(super) rounds: usize,
    pub(super) median_ns: u64,
    pub(super) mean_ns: u64,
}

pub(super) fn print(records: &[Record], format: Format) -> Result<()> {
    match format {
        Format::Json => output::json(&Setting::detect().around("parts", records)),
        Format::Csv | Format::CsvSteps => {
            let mut writer = csv::Writer::from_writer(Vec::new());
            records
                .iter()
                .try_for_each(|record| writer.serialize(record))?;
            output::bytes(&writer.into_inner()?)
        }
        Format::Text | Format::Markdown => {
            let groups = [SAMPLING, ARITHMETIC, RECONCILIATION, HASHING, SIGNING];
            let notes = [
                "Times are medians, but means for signatures, which retry.",
                "Of the samplers only the CDF scan takes constant time. Building a table is not timed.",
                "A product is three transforms and a pointwise product; the schemes save some of these.",
                "BCNS's hint includes the responder's key. LPR's adds the key, and its key takes it out.",
            ];
            print::sheets(
                &groups.map(|group| sheet(group, records)),
                &notes.map(String::from),
                format,
            )
        }
    }
}

/// A row for each setting, and a column for each operation.
fn sheet(group: &str, records: &[Record]) -> Sheet {
    let records: Vec<_> = records
        .iter()
        .filter(|record| record.group == group)
        .collect();
    let operations = distinct(records.iter().map(|record| record.operation));
    let row = |setting: &str| {
        let cells = operations.iter().map(|&operation| {
            let record = records
                .iter()
                .find(|record| (&*record.setting, record.operation) == (setting, operation));
            let nanos = record.map(|record| {
                if group == SIGNING {
                    record.mean_ns
                } else {
                    record.median_ns
                }
            });
            output::or_blank(nanos.map(|nanos| micros(nanos as f64)))
        });
        [setting.into()].into_iter().chain(cells).collect()
    };
    let headings = operations.iter().map(|operation| format!(">{operation}"));
    Sheet {
        title: format!("{group}, in microseconds"),
        headings: ["for".into()].into_iter().chain(headings).collect(),
        rows: distinct(records.iter().map(|record| &*record.setting))
            .into_iter()
            .map(row)
            .collect(),
    }
}

fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    names.filter(|name| seen.insert(*name)).collect()
}
