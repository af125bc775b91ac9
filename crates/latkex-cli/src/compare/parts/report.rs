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
pub(super) const PUBLIC: &str = "The public element A or a";
pub(super) const OFFLINE: &str = "ZZDSD with sampling ahead";

pub(super) const GENERATE: &str = "generate";
pub(super) const FRESH: &str = "initiate";
pub(super) const CACHED: &str = "initiate cached";
pub(super) const WHOLE: &str = "usual";
pub(super) const ONLINE: &str = "online";

/// A group with a short cut, the operation that it shortens, and what is left of that.
const SHORT_CUTS: [(&str, &str, &str); 2] = [(PUBLIC, FRESH, CACHED), (OFFLINE, WHOLE, ONLINE)];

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
            let groups = [
                SAMPLING,
                ARITHMETIC,
                RECONCILIATION,
                PUBLIC,
                OFFLINE,
                HASHING,
                SIGNING,
            ];
            let notes = [
                "Times are medians, but means for signatures and ZZDSD's exchanges, which retry.",
                "Of the samplers only the CDF scan takes constant time. Building a table is not timed.",
                "A product is three transforms and a pointwise product; the schemes save some of these.",
                "BCNS's hint includes the responder's key. LPR's adds the key, and its key takes it out.",
                "A cached element serves 1000 exchanges. A negative saving means that reading it back costs more.",
                "ZZDSD's times are for both parties. Offline, they draw what one exchange uses up.",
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
    let nanos = |setting: &str, operation: &str| {
        let mut records = records.iter();
        let record =
            records.find(|record| (&*record.setting, record.operation) == (setting, operation))?;
        let retries = group == SIGNING || group == OFFLINE;
        Some(if retries {
            record.mean_ns
        } else {
            record.median_ns
        } as f64)
    };
    let short_cut = SHORT_CUTS.iter().find(|short_cut| short_cut.0 == group);
    let row = |setting: &str| {
        let times = operations
            .iter()
            .map(|operation| nanos(setting, operation).map(micros));
        let saving = short_cut.map(|(_, long, short)| {
            let left = nanos(setting, short)? / nanos(setting, long)?;
            Some(format!("{:.0}%", 100.0 * (1.0 - left)))
        });
        let cells = times.chain(saving).map(output::or_blank);
        [setting.into()].into_iter().chain(cells).collect()
    };
    let headings = operations
        .iter()
        .copied()
        .chain(short_cut.map(|_| "saving"));
    let headings = headings.map(|heading| format!(">{heading}"));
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
