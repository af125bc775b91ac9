//! `latkex estimate`: attack costs and failure probabilities, noise tables, parameter search.

mod batch;
mod batch_line;
mod caveats;
mod core_svp;
mod distributions;
mod failures;
mod gates;
mod he_standard;
mod layout;
mod options;
mod own;
mod own_set;
mod plot;
mod renyi;
mod report;
mod rows;
mod search;
mod simulate;
mod sizing;
pub(crate) mod spec;
mod subject;
mod sweep;
mod values;

use std::path::PathBuf;

use anyhow::Result;
use latkex_estimate::Model;

#[cfg(feature = "fuzzing")]
pub use self::batch::fuzz;
use self::distributions::DistributionOptions;
use self::options::{Format, FormatOptions, Scale, ScaleOptions};
use self::report::Report;
use self::rows::{Column, Csv};
use self::spec::OwnSet;
use self::subject::Subject;
use crate::output::{self, joined};
use crate::schemes;

/// Estimate what a scheme costs to break and how often it fails
///
/// By default costs are core-SVP bits: one call to a sieve, and nothing else counted. That is a
/// conservative scale for comparing schemes, and not NIST's categories. With --model gates they are
/// logic gates, as the lattice estimator counts them.
#[derive(clap::Args)]
#[command(
    args_conflicts_with_subcommands = true,
    arg_required_else_help = true,
    allow_negative_numbers = true,
    after_help = "Examples:
  latkex estimate ml-kem-768
  latkex estimate ml-kem-768 frodokem-976-aes newhope --model gates
  latkex estimate frodo16-recommended --model frodo
  latkex estimate ding12-p14 --simulate 100000
  latkex estimate --n 630 --q 2^32 --secret binary --error gaussian:2^17 --model gates
  latkex estimate --own frodo16:n=752,q=2^15,noise=gaussian:1.32,bits=4,drop=2
  latkex estimate --n 752 --q 2^15 --sigma 1.32 --samples 760
  latkex estimate --n 1024 --q 12289 --binomial 16 --decoding groups:4"
)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Option<Box<Command>>,

    /// Schemes from `latkex list`
    #[arg(value_name = "NAME", conflicts_with_all = PARAMETERS)]
    names: Vec<String>,

    /// A parameter set that can also be run, such as newhope:n=1024,q=12289,noise=binomial:8
    ///
    /// `latkex compare --help` has the full form.
    #[arg(long, value_name = "SPEC", value_parser = OwnSet::parse, conflicts_with_all = PARAMETERS)]
    own: Vec<OwnSet>,

    /// Rate each line of a file of instances, and print JSON Lines in the same order
    ///
    /// A line is such as {"name": "A", "n": 630, "q": 4294967296, "m": null, "secret": "binary",
    /// "error": {"kind": "gaussian", "sigma": 131072}}.
    #[arg(long, value_name = "FILE", conflicts_with_all = PARAMETERS, conflicts_with_all = ["names", "own", "simulate"])]
    batch: Option<PathBuf>,

    #[command(flatten)]
    simulation: simulate::SimulateArgs,

    #[command(flatten)]
    scale: ScaleOptions,

    #[command(flatten)]
    format: FormatOptions,

    #[command(flatten, next_help_heading = "Your own parameters")]
    numbers: Box<own::OwnArgs>,

    #[command(flatten)]
    distributions: Box<DistributionOptions>,
}

/// The options that give an instance number by number.
const PARAMETERS: [&str; 4] = ["OwnArgs", "NoiseOptions", "secret", "error"];

#[derive(clap::Subcommand)]
enum Command {
    MaxQ(sizing::ModulusArgs),
    MinN(sizing::DimensionArgs),
    Sweep(sweep::SweepArgs),
    Renyi(renyi::DivergenceArgs),
    Table(renyi::TableArgs),
    Search(search::SearchArgs),
}

pub(crate) fn run(mut args: Args) -> Result<()> {
    match args.command.take().map(|command| *command) {
        Some(Command::MaxQ(args)) => sizing::largest_modulus(args),
        Some(Command::MinN(args)) => sizing::least_dimension(args),
        Some(Command::Sweep(args)) => sweep::run(args),
        Some(Command::Renyi(args)) => renyi::divergence(args),
        Some(Command::Table(args)) => renyi::table(args),
        Some(Command::Search(args)) => search::run(args),
        None => match &args.batch {
            Some(path) => batch::run(path, args.scale.or_gates()?, args.format.get()),
            None => {
                let scale = args.scale.or(Scale::CoreSvp(Model::NewHope))?;
                print(&args.reports(scale)?, scale, args.format.get())
            }
        },
    }
}

impl Args {
    fn reports(&self, scale: Scale) -> Result<Vec<Report>> {
        if self.names.is_empty() && self.own.is_empty() {
            let given = self.numbers.given(&self.distributions, scale)?;
            return Ok(vec![Report::new(given.into(), scale)?]);
        }
        let entries = self.names.iter().map(|name| schemes::find(name));
        let mut reports = Vec::new();
        for entry in entries.collect::<Result<Vec<_>>>()? {
            let mut report = Report::new(Subject::Scheme(entry), scale)?;
            report.simulation = self.simulation.run(entry)?;
            reports.push(report);
        }
        for set in &self.own {
            reports.push(own_set::report(set, scale, &self.simulation)?);
        }
        Ok(reports)
    }
}

fn print(reports: &[Report], scale: Scale, format: Format) -> Result<()> {
    const SIMULATION: &[Column] = &[
        ("runs", "/simulation/runs"),
        ("failures", "/simulation/failures"),
        ("seed", "/simulation/seed"),
    ];
    let records: Vec<_> = reports.iter().map(Report::json).collect();
    let is_simulated = reports.iter().any(|report| report.simulation.is_some());
    match (format, &records[..]) {
        (Format::Json, [only]) => output::json(only),
        (Format::Json, _) => output::json(&records),
        (Format::Csv, _) => {
            let csv = Csv::of_estimates(&[], scale, if is_simulated { SIMULATION } else { &[] })?;
            records.iter().try_for_each(|record| csv.write(record))
        }
        (Format::Text, [_, _, ..]) if !is_simulated => output::line(rows::table(&records, scale)),
        (Format::Text, _) => output::line(joined(reports.iter().map(Report::text), "\n\n")),
    }
}
