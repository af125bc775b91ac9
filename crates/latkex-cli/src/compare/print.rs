//! The results on standard output.

use anyhow::Result;

use super::measured::Measured;
use super::records;
use super::setting::Setting;
use super::sheet::{Sheet, markdown_text};
use super::tables::{self, Width};
use crate::output;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Text,
    Markdown,
    Csv,
    CsvSteps,
    Json,
}

pub(super) fn results(results: &[Measured], format: Format) -> Result<()> {
    let setting = Setting::detect();
    let width = match format {
        Format::Json => {
            let records: Vec<_> = results.iter().map(records::record).collect();
            return output::json(&setting.around("results", records));
        }
        Format::Csv => return output::bytes(&records::by_scheme(results).csv()?),
        Format::CsvSteps => return output::bytes(&records::by_step(results, &setting).csv()?),
        Format::Text => Width::Terminal,
        Format::Markdown => Width::Any,
    };
    let tables = tables::tables(results, width).into_iter();
    let tables: Vec<_> = tables.map(|table| table.sheet).collect();
    sheets(&tables, &tables::notes(results), format)
}

/// Prints the machine, the tables and their notes: as Markdown if that is the format, else as text.
pub(super) fn sheets(sheets: &[Sheet], notes: &[String], format: Format) -> Result<()> {
    let machine = Setting::detect().to_string();
    let (machine, sheets, notes) = if format == Format::Markdown {
        let notes = notes
            .iter()
            .map(|note| format!("- {}", markdown_text(note)));
        (
            markdown_text(&machine),
            output::joined(sheets.iter().map(Sheet::markdown), "\n\n"),
            output::joined(notes, "\n"),
        )
    } else {
        let sheets = output::joined(sheets.iter().map(Sheet::text), "\n\n");
        (machine, sheets, notes.join("\n"))
    };
    output::line(format_args!("{machine}\n\n{sheets}\n\n{notes}"))
}
