//! `latkex compare`: runs both parties of each scheme, checks that they agree, and times each step.

mod measure;
mod parts;
mod records;
mod report;
mod sheet;
mod tables;
mod timing;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::json;

use self::measure::{Machine, Measured};
use self::sheet::{Format, Sheet, markdown_text};
use crate::failure::usage;
use crate::files::{self, Access, Staged};
use crate::{output, schemes};

/// Run the schemes, and set their time, size and security side by side
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  latkex compare
  latkex compare ml-kem newhope x25519
  latkex compare frodokem --rounds 100 --json
  latkex compare --html report.html")]
pub(crate) struct Args {
    /// Schemes or name prefixes [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Run each this many times [default: as many as fit in a few seconds]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    rounds: Option<u32>,
    /// Time the building blocks instead: samplers, ring products, reconciliation, hashing
    #[arg(long, conflicts_with_all = ["names", "html"])]
    parts: bool,
    /// Also write a report with plots, as one page that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print JSON
    #[arg(long, group = "format")]
    json: bool,
    /// Print CSV
    #[arg(long, group = "format")]
    csv: bool,
    /// Print Markdown tables
    #[arg(long, group = "format")]
    markdown: bool,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let format = match args {
        Args { json: true, .. } => Format::Json,
        Args { csv: true, .. } => Format::Csv,
        Args { markdown: true, .. } => Format::Markdown,
        _ => Format::Text,
    };
    if args.parts {
        return parts::run(args.rounds, format);
    }
    let entries = schemes::select(&args.names)?;
    let report_only = args.html.as_deref().is_some_and(files::is_standard);
    if report_only && format != Format::Text {
        return Err(usage(
            "--html - takes standard output, so name a file to print another format too",
        ));
    }
    if let Some(path) = &args.html {
        // Better to learn of a bad path before the run than after it.
        Staged::new(path, &[], Access::Anyone)?;
    }
    let results = measure::measure(&entries, args.rounds)?;
    let saved = args
        .html
        .map_or(Ok(()), |path| save_report(&results, &path));
    let printed = if report_only {
        Ok(())
    } else {
        print(&results, format)
    };
    // A reader that leaves must not turn a failure into a success.
    let faulty: Vec<_> = results.iter().filter(|result| result.is_faulty()).collect();
    let notes = faulty
        .iter()
        .filter_map(|result| result.disagreement_note());
    ensure!(faulty.is_empty(), "{}", output::joined(notes, " "));
    saved.and(printed)
}

fn save_report(results: &[Measured], path: &Path) -> Result<()> {
    let page = report::page(results, &Machine::detect());
    Staged::new(path, page.as_bytes(), Access::Anyone)?.replace()
}

fn print(results: &[Measured], format: Format) -> Result<()> {
    match format {
        Format::Json => {
            let records: Vec<_> = results.iter().map(records::record).collect();
            output::json(&json!({"machine": Machine::detect(), "results": records}))
        }
        Format::Csv => output::bytes(&records::flat(results).csv()?),
        Format::Text | Format::Markdown => {
            print_sheets(&tables::sheets(results), &tables::notes(results), format)
        }
    }
}

/// Prints the machine, the tables and their notes: as Markdown if that is the format, else as text.
fn print_sheets(sheets: &[Sheet], notes: &[String], format: Format) -> Result<()> {
    let machine = Machine::detect().to_string();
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
