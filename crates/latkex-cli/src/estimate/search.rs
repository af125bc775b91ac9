//! `latkex estimate search`.

use anyhow::Result;
use latkex_estimate::search::{Family, Found, Goal};
use latkex_estimate::{Attacker, Error, Model, Rating, parse};
use serde_json::{Value, json};

use super::layout::facts;
use super::options::{ModelOption, refusal};
use super::values;
use crate::output;
use crate::security::{Chance, log2_failure};

/// Find the parameters with the least bandwidth for a security level
///
/// What it finds is a starting point for study. Nobody has analysed it beyond this estimate.
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Examples:
  latkex estimate search --security 128 --failure 2^-64
  latkex estimate search --family frodo --model frodo --security 128 --failure 2^-40"
)]
pub(super) struct SearchArgs {
    /// The least core-SVP level
    #[arg(long, value_name = "BITS", value_parser = parse::real)]
    security: f64,

    /// Against whom
    #[arg(long, value_enum, ignore_case = true, default_value = "quantum")]
    attacker: AttackerName,

    /// The greatest failure probability, such as 2^-64 or 1e-12
    #[arg(long, value_name = "P", value_parser = parse::log2_chance, default_value = "2^-64")]
    failure: f64,

    /// The least length of the raw key
    #[arg(long, value_name = "BITS", value_parser = parse::whole::<u32>, default_value = "256")]
    key_bits: u32,

    /// The kind of exchange [default: both]
    #[arg(long, value_enum, ignore_case = true)]
    family: Option<FamilyName>,

    /// Frodo: the most low bits of each entry that may go unsent [default: as many as the failure bound allows]
    #[arg(long, value_name = "BITS", value_parser = parse::whole::<u32>)]
    max_drop: Option<u32>,

    /// Frodo: the rows of the shared matrix, which size the reply [default: for the fewest bytes]
    #[arg(long, value_name = "N", value_parser = parse::whole::<u32>)]
    rows: Option<u32>,

    /// Frodo: its columns, which size the first message [default: for the fewest bytes]
    #[arg(long, value_name = "N", value_parser = parse::whole::<u32>)]
    columns: Option<u32>,

    #[command(flatten)]
    model: ModelOption,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: SearchArgs) -> Result<()> {
    let (attacker, model) = (args.attacker.get(), args.model.get());
    let goal = Goal::new(attacker, args.security, args.failure, args.key_bits).map_err(refusal)?;
    let goal = goal.with_truncation(args.max_drop.unwrap_or(u32::MAX));
    let goal = goal.with_sides(args.columns, args.rows).map_err(refusal)?;
    let both = vec![FamilyName::Newhope, FamilyName::Frodo];
    let families = args.family.map_or(both, |family| vec![family]);

    let mut results = Vec::new();
    for &family in &families {
        match family.search(goal.with_model(model)) {
            Ok(found) => results.push((family.name(), found)),
            Err(Error::NothingFound) if families.len() > 1 => {
                output::note(format_args!("no {}-like set meets the goal", family.name()));
            }
            Err(error) => return Err(refusal(error)),
        }
    }
    if results.is_empty() {
        return Err(Error::NothingFound.into());
    }

    for (family, found) in &results {
        if let Some(bits) = rate(found).capping_key_bits() {
            output::note(format_args!(
                "warning: the {family}-like set's key of {bits} bits is cheaper to guess \
                 than its lattice problem is to solve; raise --key-bits"
            ));
        }
    }
    if args.json {
        let sets = results
            .iter()
            .map(|(family, found)| json(family, found, model));
        return output::json(&sets.collect::<Vec<_>>());
    }
    let sets = results
        .iter()
        .map(|(family, found)| text(family, found, model));
    output::line(sets.collect::<Vec<_>>().join("\n\n"))
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum AttackerName {
    /// The best known classical sieve
    Classical,
    /// The quantum sieve
    Quantum,
    /// A sieve that costs only the size of its list
    Plausible,
}

impl AttackerName {
    fn get(self) -> Attacker {
        match self {
            Self::Classical => Attacker::Classical,
            Self::Quantum => Attacker::Quantum,
            Self::Plausible => Attacker::Plausible,
        }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FamilyName {
    /// A ring, binomial noise, and a key bit from each group of coefficients
    Newhope,
    /// Matrices, a power of two as modulus, and noise from a table
    Frodo,
}

impl FamilyName {
    fn name(self) -> &'static str {
        match self {
            Self::Newhope => "newhope",
            Self::Frodo => "frodo",
        }
    }

    fn search(self, goal: Goal) -> Result<Found, Error> {
        let family = match self {
            Self::Newhope => Family::NewHope,
            Self::Frodo => Family::Frodo,
        };
        let bar = output::progress(1).with_message(self.name());
        goal.search(family, |_, total| {
            bar.set_length(total);
            bar.inc(1);
        })
    }
}

fn rate(found: &Found) -> Rating {
    Rating::new(found.attacks(), found.failure(), Some(found.key_bits()))
}

fn json(family: &str, found: &Found, model: Model) -> Value {
    json!({
        "family": family,
        "n": found.n(),
        "q": found.q(),
        "sigma": found.sigma(),
        "noise": found.noise().to_string(),
        "table": found.noise().weights(),
        "decoding": values::decoding_name(found.decoding()),
        "matrix": found.matrix(),
        "drop": found.dropped_bits(),
        "key_bits": found.key_bits(),
        "message_bytes": found.message_bytes(),
        "primal": found.attacks().primal().to_json(),
        "dual": found.attacks().dual().to_json(),
        "log2_failure": log2_failure(found.failure()),
        "spec": spec(found),
        "command": command(found, model),
    })
}

fn text(family: &str, found: &Found, model: Model) -> String {
    let (n, q, noise) = (found.n(), found.q(), found.noise());
    let [first, second] = found.message_bytes();
    let mut key = format!(
        "{} bits by {}",
        found.key_bits(),
        values::decoding_name(found.decoding())
    );
    if let Some([columns, rows]) = found.matrix() {
        key += &format!(" of {columns} x {rows} entries");
    }
    let dropped = match found.dropped_bits() {
        0 => String::new(),
        bits => format!(
            "; of each entry's {} bits, {} are sent",
            q.ilog2(),
            q.ilog2() - bits
        ),
    };
    let [classical, quantum, plausible] =
        [Attacker::Classical, Attacker::Quantum, Attacker::Plausible]
            .map(|attacker| found.attacks().bits(attacker) as u32);
    facts(vec![
        ("Family", family.into()),
        (
            "Bytes",
            format!(
                "{first} + {second} = {}, without the seed{dropped}",
                first + second
            ),
        ),
        (
            "Parameters",
            format!("n = {n}, q = {q}, {noise} (sigma = {:.3})", found.sigma()),
        ),
        ("Key", key),
        (
            "Core-SVP",
            format!("{classical} bits classical, {quantum} quantum, {plausible} plausible"),
        ),
        ("Failure", Chance(found.failure()).to_string()),
        ("Run it", format!("latkex compare --own {}", spec(found))),
        ("Details", command(found, model)),
    ])
}

/// The set as `--own` takes it.
fn spec(found: &Found) -> String {
    let (n, q, drop) = (found.n(), found.q(), found.dropped_bits());
    match found.matrix() {
        Some([columns, rows]) => format!(
            "frodo16:n={n},q={q},noise=gaussian:{},bits={},rows={rows},columns={columns},drop={drop}",
            found.sigma(),
            found.key_bits() / (columns * rows),
        ),
        None => {
            let noise = found.noise().to_string().replace(' ', ":");
            format!(
                "newhope:n={n},q={q},noise={noise},group={}",
                n / found.key_bits()
            )
        }
    }
}

/// The command that estimates this set afresh.
fn command(found: &Found, model: Model) -> String {
    // Only a SPEC can say that bits are dropped.
    let arguments = match found.dropped_bits() {
        0 => flags(found),
        _ => format!("--own {}", spec(found)),
    };
    match model == Model::default() {
        true => format!("latkex estimate {arguments}"),
        false => format!("latkex estimate {arguments} --model {}", model.name()),
    }
}

fn flags(found: &Found) -> String {
    let (n, q, noise) = (found.n(), found.q(), found.noise());
    let decoding = values::decoding_name(found.decoding());
    // A table and a binomial are displayed as their options are typed.
    let flags = format!("--n {n} --q {q} --{noise} --decoding {decoding}");
    flags
        + &match found.matrix() {
            Some([columns, rows]) => {
                let (sigma, samples, positions) =
                    (found.sigma(), n + columns.max(rows), columns * rows);
                format!(" --sigma {sigma} --samples {samples} --positions {positions}")
            }
            None => format!(" --samples {}", 2 * n),
        }
}
