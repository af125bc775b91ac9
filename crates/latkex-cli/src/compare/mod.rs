//! `latkex compare`: runs both parties of each scheme, checks that they agree, and times each step.

mod advice;
mod columns;
mod measure;
mod measured;
mod overview;
mod parts;
mod print;
mod published;
mod records;
mod report;
mod scheme;
mod setting;
mod sheet;
mod tables;
mod timing;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use latkex::catalog::{Entry, Tier};

use self::measured::Measured;
use self::print::Format;
use self::setting::Setting;
use crate::estimate::spec::OwnSet;
use crate::failure::usage;
use crate::files::{self, Access, Staged};
use crate::{output, schemes};

/// Run the schemes, and set their time, size and security side by side
///
/// With no name and no format, it gives a short overview with advice.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  latkex compare
  latkex compare --all --tier standard
  latkex compare ml-kem newhope x25519
  latkex compare frodokem --rounds 100 --json
  latkex compare newhope --own newhope:n=1024,q=12289,noise=binomial:8
  latkex compare --html report.html")]
pub(crate) struct Args {
    /// Schemes or name prefixes [default: an overview, or all with a format or --tier]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Also run parameters of your own; may be given more than once
    ///
    /// frodo16:n=N,q=2^D,noise=NOISE[,bits=B][,rows=8][,columns=8][,drop=0] or
    /// newhope:n=N,q=PRIME,noise=NOISE[,group=4]. NOISE is gaussian:SIGMA, binomial:K or table:W0:W1:…
    #[arg(long, value_name = "SPEC", value_parser = OwnSet::parse)]
    own: Vec<OwnSet>,
    /// Every scheme, in full tables
    #[arg(long, conflicts_with = "names")]
    all: bool,
    /// Only the schemes of this tier
    #[arg(long, value_enum, ignore_case = true)]
    tier: Option<TierName>,
    /// Run each this many times [default: as many as fit in a few seconds]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    rounds: Option<u32>,
    /// Time the building blocks instead: samplers, ring products, reconciliation, hashing
    #[arg(long, conflicts_with_all = ["names", "own", "all", "tier", "html"])]
    parts: bool,
    /// Also write a report with plots, as one page that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print JSON
    #[arg(long, group = "format")]
    json: bool,
    /// Print CSV, with a row for each scheme
    #[arg(long, group = "format")]
    csv: bool,
    /// Print CSV, with a row for each step
    #[arg(long, group = "format")]
    csv_steps: bool,
    /// Print Markdown tables
    #[arg(long, group = "format")]
    markdown: bool,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let format = match args {
        Args { json: true, .. } => Format::Json,
        Args { csv: true, .. } => Format::Csv,
        Args {
            csv_steps: true, ..
        } => Format::CsvSteps,
        Args { markdown: true, .. } => Format::Markdown,
        _ => Format::Text,
    };
    if args.parts {
        return parts::run(args.rounds, format);
    }
    let is_overview = format == Format::Text && !args.asks_for_tables();
    let entries = match is_overview {
        true => overview::entries()?,
        false => args.entries()?,
    };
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
    let results = measure::measure(&entries, &args.own, args.rounds)?;
    let saved = args
        .html
        .map_or(Ok(()), |path| save_report(&results, &path));
    let printed = if report_only {
        Ok(())
    } else if is_overview {
        overview::print(&results)
    } else {
        print::results(&results, format)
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
    let page = report::page(results, &Setting::detect());
    Staged::new(path, page.as_bytes(), Access::Anyone)?.replace()
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum TierName {
    /// Fit to use
    Standard,
    /// The parameter sets of 2015-17
    Study,
}

impl Args {
    fn asks_for_tables(&self) -> bool {
        self.asks_for_the_catalog() || self.html.is_some() || !self.own.is_empty()
    }

    fn asks_for_the_catalog(&self) -> bool {
        self.all || self.tier.is_some() || !self.names.is_empty()
    }

    fn entries(&self) -> Result<Vec<&'static Entry>> {
        if !self.own.is_empty() && !self.asks_for_the_catalog() {
            return Ok(Vec::new());
        }
        let mut entries = schemes::select(&self.names)?;
        let tier = match self.tier {
            Some(TierName::Standard) => Tier::Standard,
            Some(TierName::Study) => Tier::Study,
            None => return Ok(entries),
        };
        entries.retain(|entry| entry.tier() == tier);
        if entries.is_empty() {
            return Err(usage(format!(
                "none of the named schemes is of the {tier} tier"
            )));
        }
        Ok(entries)
    }
}
