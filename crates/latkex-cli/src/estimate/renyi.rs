//! `latkex estimate renyi` and `latkex estimate table`.

use anyhow::Result;
use latkex_estimate::renyi::{Divergence, best_table};
use latkex_estimate::{Noise, parse};
use serde_json::json;

use super::layout::facts;
use super::options::{GaussianOptions, NoiseOptions, refusal};
use crate::failure::usage;
use crate::output;

/// The Rényi divergence from a noise distribution to the rounded Gaussian
///
/// The Gaussian is that of --sigma or --variance, or else has the noise's own deviation.
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Examples:
  latkex estimate renyi --table 88,61,20,3 --variance 1.25 --order 20
  latkex estimate renyi --binomial 16 --order 9 --draws 5120"
)]
pub(super) struct DivergenceArgs {
    #[command(flatten)]
    noise: NoiseOptions,

    #[command(flatten)]
    measure: Measure,
}

/// The noise table that is closest to a rounded Gaussian, for a budget of random bits
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example, which finds Frodo's D3:
  latkex estimate table --variance 1.75 --bits 12 --order 100"
)]
pub(super) struct TableArgs {
    #[command(flatten)]
    gaussian: GaussianOptions,

    /// Random bits for each sample, the sign included
    #[arg(long, value_parser = parse::whole::<u32>)]
    bits: u32,

    #[command(flatten)]
    measure: Measure,
}

pub(super) fn divergence(args: DivergenceArgs) -> Result<()> {
    let noise = args.noise.noise()?;
    let sigma = args
        .noise
        .gaussian
        .sigma()?
        .unwrap_or_else(|| noise.sigma());
    args.measure.print(&noise, sigma)
}

pub(super) fn table(args: TableArgs) -> Result<()> {
    let sigma = args.gaussian.sigma()?;
    let sigma =
        sigma.ok_or_else(|| usage("the Gaussian is missing: give --sigma or --variance"))?;
    let noise = best_table(sigma, args.bits, args.measure.order).map_err(refusal)?;
    args.measure.print(&noise, sigma)
}

#[derive(clap::Args)]
struct Measure {
    /// The order of the divergence, above 1
    #[arg(long, value_name = "A", value_parser = parse::real)]
    order: f64,

    /// Also give the divergence over this many samples
    #[arg(long, value_name = "N", value_parser = parse::whole::<u64>)]
    draws: Option<u64>,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Measure {
    fn print(&self, noise: &Noise, sigma: f64) -> Result<()> {
        if self.draws == Some(0) {
            return Err(usage("--draws must be at least 1"));
        }
        let divergence = Divergence::new(noise, sigma).and_then(|it| it.log2(self.order));
        let log2 = divergence.map_err(refusal)?;
        let log2_in_all = self.draws.map(|draws| draws as f64 * log2);
        if self.json {
            return output::json(&json!({
                "table": noise.weights(),
                "sigma": sigma,
                "order": self.order,
                "divergence": log2.exp2(),
                "log2_divergence": log2,
                "draws": self.draws,
                "log2_total_divergence": log2_in_all,
            }));
        }
        let mut lines = vec![
            ("Noise", noise.to_string()),
            ("Rounded Gaussian", format!("sigma = {sigma:.4}")),
            (
                "Divergence",
                format!("{} at order {}", power_of_two(log2), self.order),
            ),
        ];
        if let Some((draws, log2)) = self.draws.zip(log2_in_all) {
            lines.push((
                "In all",
                format!("{} over {draws} draws", power_of_two(log2)),
            ));
        }
        output::line(facts(lines))
    }
}

/// With more decimals near 1, where they tell tables apart.
fn power_of_two(log2: f64) -> String {
    match log2.exp2() {
        ..1.000_1 => format!("{:.10}", log2.exp2()),
        near_one @ ..2.0 => format!("{near_one:.6}"),
        moderate @ ..1e6 => format!("{moderate:.1}"),
        _ => format!("2^{log2:.1}"),
    }
}
