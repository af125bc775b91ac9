//! `latkex estimate sweep`: the level over a range of `n` or of `q`.

use std::path::PathBuf;

use anyhow::Result;
use latkex_estimate::{Error, Instance, Modulus, parse};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::caveats;
use super::distributions::DistributionOptions;
use super::layout::{Fact, facts, samples_text};
use super::options::{Format, FormatOptions, Scale, ScaleOptions, refusal};
use super::own::default_samples;
use super::plot::{Line, Plot};
use super::report::Report;
use super::rows::{self, Csv};
use super::subject::Given;
use super::values::{self, Parsed, Samples};
use crate::failure::usage;
use crate::files::{self, Access, Staged};
use crate::output;

/// Plot the security level over a range of dimensions or of moduli
#[derive(clap::Args)]
#[command(after_help = "Examples:
  latkex estimate sweep --n 512..1024 --q 3329 --binomial 2 --points 9
  latkex estimate sweep --n 2048 --q 2^30..2^90 --secret ternary --sigma 3.19 --plot -")]
pub(super) struct SweepArgs {
    /// The dimension, or a range such as 512..1024
    #[arg(long, value_parser = |text: &str| Ends::parse(text, parse::whole::<u32>))]
    n: Ends<u32>,

    /// The modulus, or a range such as 2^30..2^90, which is taken in even steps of log2 q
    #[arg(long, value_parser = |text: &str| Ends::parse(text, parse::modulus))]
    q: Ends<Modulus>,

    /// How many points to rate, the ends included
    #[arg(long, value_name = "N", default_value = "13", value_parser = clap::value_parser!(u32).range(2..=10_000))]
    points: u32,

    /// How many equations an attacker sees [default: as for a single instance]
    #[arg(long, value_name = "M", value_parser = values::samples)]
    samples: Option<Samples>,

    /// Also draw each attack's cost into an SVG image; with -, print only that
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,

    #[command(flatten)]
    distributions: DistributionOptions,

    #[command(flatten)]
    scale: ScaleOptions,

    #[command(flatten)]
    format: FormatOptions,
}

pub(super) fn run(args: SweepArgs) -> Result<()> {
    let sweep = Sweep::new(&args)?;
    if let Some(path) = &args.plot {
        let image = sweep.plot().svg()?;
        Staged::new(path, image.as_bytes(), Access::Anyone)?.replace()?;
        if files::is_standard(path) {
            return Ok(());
        }
    }
    match args.format.get() {
        Format::Text => output::line(sweep.text()),
        Format::Json => output::json(&sweep.records),
        Format::Csv => {
            let csv = Csv::of_estimates(&[], sweep.scale, &[("error", "/error")])?;
            sweep
                .records
                .iter()
                .try_for_each(|record| csv.write(record))
        }
    }
}

/// A range, or one value twice.
#[derive(Clone, Copy)]
struct Ends<T>(T, T);

impl<T> Ends<T> {
    fn parse(text: &str, value: fn(&str) -> Result<T, Error>) -> Parsed<Self> {
        let (from, to) = text.split_once("..").unwrap_or((text, text));
        let value = |text| value(text).map_err(values::reason);
        Ok(Self(value(from)?, value(to)?))
    }
}

struct Sweep {
    over_n: bool,
    scale: Scale,
    /// What stays the same at every point.
    title: String,
    secret_is_assumed: bool,
    instances: Vec<Instance>,
    /// For each instance, its estimate or why there is none.
    records: Vec<Value>,
}

impl Sweep {
    fn new(args: &SweepArgs) -> Result<Self> {
        let (scale, drawn) = (args.scale.or_gates()?, args.distributions.get()?);
        let given = |(n, q)| {
            Given::new(
                n,
                q,
                drawn,
                args.samples.unwrap_or(default_samples(n, scale)),
            )
        };
        let points = args.points()?.into_iter().map(given);
        let points = points.collect::<Result<Vec<_>, _>>().map_err(refusal)?;
        let instances: Vec<_> = points.iter().map(|given| given.instance).collect();

        let bar = output::progress(points.len() as u64);
        let record = |given: Given| {
            let (instance, report) = (given.instance, Report::new(given.into(), scale));
            bar.inc(1);
            match report {
                Ok(report) => report.json(),
                Err(error) => json!({ "parts": [instance.to_json()], "error": error.to_string() }),
            }
        };
        let records: Vec<_> = points.into_par_iter().map(record).collect();
        if let Some(errors) = records
            .iter()
            .map(|record| record["error"].as_str())
            .collect::<Option<Vec<_>>>()
        {
            return Err(usage(errors[0]));
        }

        let over_n = args.n.0 != args.n.1;
        let fixed = if over_n {
            format!("q = {}", args.q.0)
        } else {
            format!("n = {}", args.n.0)
        };
        let samples = match (args.samples, scale) {
            (None, Scale::CoreSvp(_)) if over_n => "the default".into(),
            _ => samples_text(instances[0].samples()),
        };
        let (secret, error) = (drawn.secret_or_error(), drawn.error);
        Ok(Self {
            over_n,
            scale,
            title: format!("{fixed}, secret {secret}, error {error}, {samples} samples"),
            secret_is_assumed: drawn.secret.is_none(),
            instances,
            records,
        })
    }

    fn axis(&self) -> &'static str {
        if self.over_n { "n" } else { "log2 q" }
    }

    fn position(&self, instance: &Instance) -> f64 {
        if self.over_n {
            instance.n().into()
        } else {
            (instance.q().log2() * 100.0).round() / 100.0
        }
    }

    fn notes(&self) -> Vec<Fact> {
        let in_gates = matches!(self.scale, Scale::Gates(_));
        let caveats = caveats::of(&self.instances, self.secret_is_assumed, in_gates);
        [vec![("Scale", self.scale.to_string())], caveats].concat()
    }

    fn plot(&self) -> Plot {
        let line = |&(heading, pointer): &rows::Column| {
            let point = |(instance, record)| {
                Some((
                    self.position(instance),
                    rows::figure(record, pointer)?.as_f64()?,
                ))
            };
            let points = self
                .instances
                .iter()
                .zip(&self.records)
                .filter_map(point)
                .collect();
            Line {
                name: heading.trim_start_matches('>'),
                points,
            }
        };
        Plot {
            title: self.title.clone(),
            axis: self.axis(),
            lines: rows::level_columns(self.scale).iter().map(line).collect(),
            notes: caveats::notes(self.notes()),
        }
    }

    /// A table, with a bar for the level at each point.
    fn text(&self) -> String {
        const BAR: f64 = 40.0;
        let columns = rows::level_columns(self.scale);
        let level = |record: &Value| {
            record["log2_rop"]
                .as_f64()
                .or(record["classical_bits"].as_f64())
        };
        let highest = self.records.iter().filter_map(level).fold(1.0, f64::max);
        let row = |(instance, record): (&Instance, &Value)| {
            let mut row = vec![self.position(instance).to_string()];
            row.extend(
                columns
                    .iter()
                    .map(|(_, pointer)| rows::text_cell(record, pointer)),
            );
            let bar = level(record).map(|bits| "#".repeat((BAR * bits / highest).round() as usize));
            row.push(bar.unwrap_or("no attack works".into()));
            row
        };
        let axis = format!(">{}", self.axis());
        let mut headings = vec![axis.as_str()];
        headings.extend(columns.iter().map(|&(heading, _)| heading).chain(["level"]));
        let table = output::table(&headings, self.instances.iter().zip(&self.records).map(row));
        format!("{}\n\n{table}\n\n{}", self.title, facts(self.notes()))
    }
}

impl SweepArgs {
    fn points(&self) -> Result<Vec<(u32, Modulus)>> {
        let (n, q) = (self.n, self.q);
        let spread = |from: f64, to: f64| {
            let step = (to - from) / f64::from(self.points - 1);
            (0..self.points).map(move |i| from + step * f64::from(i))
        };
        let mut points: Vec<_> = match (n.0 == n.1, q.0.log2() == q.1.log2()) {
            (false, true) => spread(n.0.into(), n.1.into())
                .map(|n| (n.round() as u32, q.0))
                .collect(),
            (true, false) => spread(q.0.log2(), q.1.log2())
                .map(|log2| (n.0, Modulus::from_log2(log2)))
                .collect(),
            _ => {
                return Err(usage(
                    "give a range FROM..TO for either --n or --q, and one value for the other",
                ));
            }
        };
        points.dedup();
        Ok(points)
    }
}
