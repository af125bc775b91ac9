//! `latkex estimate --batch`: a file of instances, rated on all cores and printed in order.

use std::path::Path;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::batch_line::{self, Line};
use super::options::{Format, Scale};
use super::report::Report;
use super::rows::Csv;
use super::subject::Given;
use crate::files::{self, Lines};
use crate::output;

pub(super) fn run(path: &Path, scale: Scale, format: Format) -> Result<()> {
    let file = files::name(path);
    let mut lines = Vec::new();
    for (text, number) in Lines::new(files::open_text(path)?).zip(1..) {
        ensure!(
            number <= MAX_LINES,
            "{file}: the limit for a batch is {MAX_LINES} lines"
        );
        match text {
            Ok(text) if text.trim().is_empty() => {}
            Ok(text) => lines.push((number, batch_line::parse(&text))),
            Err(error) => lines.push((number, Line::bad(format!("{error:#}")))),
        }
    }
    ensure!(!lines.is_empty(), "{file}: there is no instance in it");

    let csv = (format == Format::Csv)
        .then(|| Csv::of_estimates(&[("line", "/line")], scale, &[("error", "/error")]))
        .transpose()?;
    let (total, mut bad) = (lines.len(), Vec::new());
    let bar = output::progress(total as u64);
    // A few lines for each core at a time, so that results appear as the run goes.
    let at_once = 16 * rayon::current_num_threads();
    let mut lines = lines.into_iter().peekable();
    while lines.peek().is_some() {
        let chunk: Vec<_> = lines.by_ref().take(at_once).collect();
        let records: Vec<_> = (chunk.into_par_iter())
            .map(|(number, line)| record(number, line, scale))
            .inspect(|_| bar.inc(1))
            .collect();
        bad.extend(
            records
                .iter()
                .filter(|record| record["error"].is_string())
                .map(|record| record["line"].clone()),
        );
        bar.suspend(|| {
            records.iter().try_for_each(|record| match &csv {
                Some(csv) => csv.write(record),
                None => output::line(record),
            })
        })?;
    }
    ensure!(
        bad.is_empty(),
        "{file}: {} of {total} lines have an error in place of an estimate; the first is line {}",
        bad.len(),
        bad[0]
    );
    Ok(())
}

/// Reads a batch file, and rates nothing.
#[cfg(feature = "fuzzing")]
pub fn fuzz(file: &[u8]) {
    let lines = files::as_utf8(file).into_iter().flat_map(Lines::new);
    lines
        .flatten()
        .for_each(|text| drop(batch_line::parse(&text)));
}

/// The lines are all read first, so that progress can be shown.
const MAX_LINES: u32 = 1_000_000;

fn record(number: u32, line: Line, scale: Scale) -> Value {
    let rate =
        |given: Given| Report::new(given.into(), scale).map_err(|error| format!("{error:#}"));
    let mut record = match line.given.and_then(rate) {
        Ok(report) => report.json(),
        Err(error) => json!({ "name": null, "error": error }),
    };
    record["name"] = line.name.into();
    record["line"] = number.into();
    record
}
