//! Results go to standard output, and everything else to standard error.
//!
//! `println!` panics when its reader has gone, so commands write through this module.

use std::fmt::{self, Display};
use std::io::{self, Write};

use anyhow::Result;
use comfy_table::{CellAlignment, Table, presets};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Writes a line of results.
pub(crate) fn line(text: impl Display) -> Result<()> {
    finish(writeln!(io::stdout(), "{text}"))
}

/// Writes results as they are.
pub(crate) fn bytes(bytes: &[u8]) -> Result<()> {
    finish(io::stdout().write_all(bytes))
}

pub(crate) fn json(value: &impl serde::Serialize) -> Result<()> {
    line(serde_json::to_string_pretty(value)?)
}

/// Writes a line of progress or warning, if anyone listens.
pub(crate) fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// A borderless table. A heading that starts with `>` aligns its column to the right.
pub(crate) fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table
        .set_header(
            headings
                .iter()
                .map(|heading| heading.trim_start_matches('>')),
        )
        .add_rows(rows);
    for (column, heading) in table.column_iter_mut().zip(headings) {
        column.set_padding((0, 2));
        if heading.starts_with('>') {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

pub(crate) fn joined(items: impl IntoIterator<Item: Display>, separator: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(separator)
}

/// A cell for a figure that may not apply.
pub(crate) fn or_blank(figure: Option<impl Display>) -> String {
    figure.map_or_else(String::new, |figure| figure.to_string())
}

/// A bar that shows only on a terminal, and vanishes when dropped.
pub(crate) fn progress(steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {percent:>3}% {msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(steps)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear)
}

/// The same for bytes, whose number may be unknown.
pub(crate) fn byte_progress(total: Option<u64>) -> ProgressBar {
    let template = match total {
        Some(_) => "{bar:40} {percent:>3}% {bytes_per_sec}",
        None => "{bytes} {bytes_per_sec}",
    };
    let style = ProgressStyle::with_template(template).expect("the template is well formed");
    progress(total.unwrap_or_default()).with_style(style)
}

/// The reader of standard output has gone, as with `| head`. The program ends quietly.
#[derive(Debug)]
pub(crate) struct Closed;

impl Display for Closed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("standard output is closed")
    }
}

impl std::error::Error for Closed {}

fn finish(written: io::Result<()>) -> Result<()> {
    written
        .and_then(|()| io::stdout().flush())
        .map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => Closed.into(),
            _ => anyhow::Error::new(error).context("cannot write to standard output"),
        })
}
