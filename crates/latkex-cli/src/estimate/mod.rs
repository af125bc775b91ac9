//! `latkex estimate`: attack costs and failure probabilities, noise tables, parameter search.

mod options;
mod own;
mod renyi;
mod report;
mod search;
mod simulate;
pub(crate) mod spec;
mod values;

use anyhow::Result;
use latkex_estimate::Estimate;

use self::options::ModelOption;
use self::report::Report;
use crate::schemes;

/// Estimate what a scheme costs to break and how often it fails
///
/// Costs are core-SVP bits: one call to a sieve, and nothing else counted. That is a conservative
/// scale for comparing schemes, and not NIST's categories.
#[derive(clap::Args)]
#[command(
    args_conflicts_with_subcommands = true,
    arg_required_else_help = true,
    allow_negative_numbers = true,
    after_help = "Examples:
  latkex estimate ml-kem-768
  latkex estimate frodo16-recommended --model frodo
  latkex estimate ding12-p14 --simulate 100000
  latkex estimate --n 752 --q 2^15 --sigma 1.32 --samples 760
  latkex estimate --n 1024 --q 12289 --binomial 16 --decoding groups:4"
)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Option<Box<Command>>,

    /// A scheme from `latkex list`
    #[arg(conflicts_with_all = ["OwnArgs", "NoiseOptions"])]
    name: Option<String>,

    #[command(flatten)]
    simulation: simulate::SimulateArgs,

    #[command(flatten)]
    model: ModelOption,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten, next_help_heading = "Your own parameters")]
    own: Box<own::OwnArgs>,

    #[command(flatten)]
    noise: options::NoiseOptions,
}

#[derive(clap::Subcommand)]
enum Command {
    Renyi(renyi::DivergenceArgs),
    Table(renyi::TableArgs),
    Search(search::SearchArgs),
}

pub(crate) fn run(args: Args) -> Result<()> {
    let model = args.model.get();
    let report = match (args.command.map(|command| *command), args.name) {
        (Some(Command::Renyi(args)), _) => return renyi::divergence(args),
        (Some(Command::Table(args)), _) => return renyi::table(args),
        (Some(Command::Search(args)), _) => return search::run(args),
        (None, Some(name)) => {
            let entry = schemes::find(&name)?;
            Report {
                estimate: Estimate::of(entry, model)?,
                simulation: args.simulation.run(entry)?,
            }
        }
        (None, None) => own::report(&args.own, &args.noise, model)?,
    };
    report.print(args.json)
}
