//! `latkex estimate max-q` and `min-n`.

use anyhow::Result;
use latkex_estimate::sizing::{Measure, Target};
use latkex_estimate::{Attacker, Error, Instance, Modulus, parse};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::distributions::DistributionOptions;
use super::layout::{facts, samples_text, tenths};
use super::options::{Format, FormatOptions, Scale, ScaleOptions, refusal};
use super::rows::{Column, Csv};
use super::subject::Distributions;
use super::values::{self, Samples};
use super::{caveats, he_standard};
use crate::output::{self, or_blank};

/// Find the largest modulus that keeps a security level
///
/// With no distribution given, it takes those of the Homomorphic Encryption Standard of 2018: a
/// ternary secret and a Gaussian error of 3.19. That standard's own figure is shown where it has one.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  latkex estimate max-q --n 1024 4096
  latkex estimate max-q --n 630 --secret binary --error gaussian:2^17 --security 128")]
pub(super) struct ModulusArgs {
    /// One dimension or several [default: the standard's, 1024 to 32768]
    #[arg(long, num_args = 1.., value_parser = parse::whole::<u32>)]
    n: Vec<u32>,

    #[command(flatten)]
    goal: GoalOptions,
}

/// Find the least dimension that reaches a security level
///
/// With no distribution given, it takes those of the Homomorphic Encryption Standard of 2018: a
/// ternary secret and a Gaussian error of 3.19. That standard's own figure is shown where it has one.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  latkex estimate min-n --q 2^27 2^60 --security 192")]
pub(super) struct DimensionArgs {
    /// One modulus or several
    #[arg(long, num_args = 1.., required = true, value_parser = parse::modulus)]
    q: Vec<Modulus>,

    #[command(flatten)]
    goal: GoalOptions,
}

pub(super) fn largest_modulus(args: ModulusArgs) -> Result<()> {
    let goal = args.goal.get()?;
    let dimensions = if args.n.is_empty() {
        &he_standard::DIMENSIONS[..]
    } else {
        &args.n
    };
    let answers = goal.solve(dimensions, Target::largest_modulus)?;
    let standard = |found: &Instance| he_standard::largest_log2_q(found, goal.bits);
    let row = |Answer { instance, bits }: &Answer| {
        let (n, log2_q) = (instance.n(), instance.q().log2());
        vec![
            n.to_string(),
            format!("{log2_q:.2}"),
            tenths(*bits),
            or_blank(standard(instance)),
        ]
    };
    let table = output::table(
        &[
            ">n",
            ">largest log2 q",
            ">bits",
            ">log2 q in the 2018 standard",
        ],
        answers.iter().map(row),
    );
    goal.print(
        &answers,
        table,
        ("standard_log2_q", "/standard_log2_q"),
        standard,
    )
}

pub(super) fn least_dimension(args: DimensionArgs) -> Result<()> {
    let goal = args.goal.get()?;
    let answers = goal.solve(&args.q, Target::least_dimension)?;
    let standard = |found: &Instance| he_standard::least_dimension(found, goal.bits);
    let row = |Answer { instance, bits }: &Answer| {
        let (n, q) = (instance.n(), instance.q());
        let log2_q = format!("{:.2}", q.log2());
        vec![
            log2_q,
            n.to_string(),
            tenths(*bits),
            n.next_power_of_two().to_string(),
            or_blank(standard(instance)),
        ]
    };
    let headings = [
        ">log2 q",
        ">least n",
        ">bits",
        ">next power of two",
        ">n in the 2018 standard",
    ];
    let table = output::table(&headings, answers.iter().map(row));
    goal.print(&answers, table, ("standard_n", "/standard_n"), standard)
}

#[derive(clap::Args)]
struct GoalOptions {
    /// The level to reach, against a classical attacker
    #[arg(long, value_name = "BITS", value_parser = parse::real, default_value = "128")]
    security: f64,

    /// How many equations an attacker sees
    #[arg(long, value_name = "M", value_parser = values::samples, default_value = "unlimited")]
    samples: Samples,

    #[command(flatten)]
    distributions: DistributionOptions,

    #[command(flatten)]
    scale: ScaleOptions,

    #[command(flatten)]
    format: FormatOptions,
}

impl GoalOptions {
    fn get(&self) -> Result<Goal> {
        Ok(Goal {
            bits: self.security,
            samples: self.samples,
            drawn: self.distributions.or(he_standard::DISTRIBUTIONS)?,
            scale: self.scale.or_gates()?,
            format: self.format.get(),
        })
    }
}

struct Goal {
    bits: f64,
    samples: Samples,
    drawn: Distributions,
    scale: Scale,
    format: Format,
}

struct Answer {
    instance: Instance,
    bits: f64,
}

impl Goal {
    fn solve<T: Copy + Sync>(
        &self,
        fixed: &[T],
        find: fn(&Target, T) -> Result<Instance, Error>,
    ) -> Result<Vec<Answer>> {
        let measure = match self.scale {
            Scale::CoreSvp(model) => Measure::CoreSvp(model, Attacker::Classical),
            Scale::Gates(search) => Measure::Gates(search),
        };
        let (secret, error) = (self.drawn.secret_or_error(), self.drawn.error);
        let target = Target::new(self.bits, measure, secret, error).map_err(refusal)?;
        let target = self
            .samples
            .0
            .map_or(target, |samples| target.with_samples(samples));
        let bar = output::progress(fixed.len() as u64);
        let answer = |&fixed: &T| {
            let instance = find(&target, fixed)?;
            bar.inc(1);
            Ok(Answer {
                bits: measure.bits(&instance)?,
                instance,
            })
        };
        fixed
            .par_iter()
            .map(answer)
            .collect::<Result<_, _>>()
            .map_err(refusal)
    }

    fn print(
        &self,
        answers: &[Answer],
        table: String,
        column: Column,
        standard: impl Fn(&Instance) -> Option<u32>,
    ) -> Result<()> {
        let is_assumed = self.drawn.secret.is_none();
        let caveats = |instances: &[Instance]| {
            caveats::of(instances, is_assumed, matches!(self.scale, Scale::Gates(_)))
        };
        let mut records = answers.iter().map(|Answer { instance, bits }| -> Value {
            json!({
                "n": instance.n(),
                "log2_q": instance.q().log2(),
                "bits": (bits * 1e4).floor() / 1e4,
                (column.0): standard(instance),
                "upper_bound": instance.admits_hybrid_attacks(),
                "secret_assumed": is_assumed,
                "notes": caveats::notes(caveats(&[*instance])),
            })
        });
        match self.format {
            Format::Json => output::json(&records.collect::<Value>()),
            Format::Csv => {
                let csv = Csv::start(vec![
                    ("n", "/n"),
                    ("log2_q", "/log2_q"),
                    ("bits", "/bits"),
                    column,
                    ("upper_bound", "/upper_bound"),
                    ("secret_assumed", "/secret_assumed"),
                ])?;
                records.try_for_each(|record| csv.write(&record))
            }
            Format::Text => {
                let (secret, error) = (self.drawn.secret_or_error(), self.drawn.error);
                let (bits, samples) = (self.bits, samples_text(self.samples.0));
                let mut lines = vec![("Scale", self.scale.to_string())];
                lines.extend(caveats(
                    &answers
                        .iter()
                        .map(|answer| answer.instance)
                        .collect::<Vec<_>>(),
                ));
                output::line(format_args!(
                    "{bits} bits with secret {secret}, error {error}, {samples} samples\n\n{table}\n\n{}",
                    facts(lines)
                ))
            }
        }
    }
}
