//! The estimate for parameters given on the command line.

use anyhow::Result;
use latkex_estimate::{
    Decoding, Distribution, Exchange, Failure, Instance, Model, Modulus, Noise, Part,
};

use super::options::{NoiseOptions, refusal};
use super::report::Report;
use super::values::{self, Whole};
use crate::failure::usage;

#[derive(clap::Args)]
pub(super) struct OwnArgs {
    /// The dimension, up to 131072
    #[arg(long, value_parser = values::whole::<u32>)]
    n: Option<u32>,

    /// The modulus, such as 12289, 2^15 or 2^32-1
    #[arg(long, value_parser = Whole::parse)]
    q: Option<Whole>,

    /// How many equations an attacker sees [default: 2n, or n + 8 with --model frodo]
    #[arg(long, value_name = "M", value_parser = values::whole::<u32>)]
    samples: Option<u32>,

    /// How the key is read, for the failure probability
    ///
    /// One of: signal (DXL, ZZDSD), cross-rounding[:BITS] (BCNS, Frodo of 2016), rounding[:BITS]
    /// (LPR, FrodoKEM), groups:4 (NewHope), groups:2 (JarJar), compressed:U,V (ML-KEM).
    #[arg(long, value_name = "KIND", value_parser = values::decoding)]
    decoding: Option<Decoding>,

    /// How many shared values the key is read from: 64 in Frodo, 256 in ML-KEM [default: n]
    #[arg(long, value_name = "P", value_parser = values::whole::<u32>, requires = "decoding")]
    positions: Option<u32>,

    /// Other Gaussian noise for the responder, as in one-pass ZZDSD
    #[arg(long, value_name = "S", value_parser = values::real, requires = "decoding")]
    responder_sigma: Option<f64>,

    /// Other binomial noise for the responder, as in ML-KEM-512
    #[arg(
        long,
        value_name = "K",
        value_parser = values::whole::<u32>,
        requires = "decoding",
        conflicts_with = "responder_sigma"
    )]
    responder_binomial: Option<u32>,
}

pub(super) fn report(args: &OwnArgs, options: &NoiseOptions, model: Model) -> Result<Report> {
    let missing = |flag| {
        usage(format!(
            "{flag} is missing: give a scheme's name, or --n, --q and the noise"
        ))
    };
    let n = args.n.ok_or_else(|| missing("--n"))?;
    let q = args.q.clone().ok_or_else(|| missing("--q"))?;
    let (noise, nominal_sigma) = (options.noise()?, options.gaussian.sigma()?);
    let samples = args.samples.unwrap_or(match model {
        Model::Frodo => n.saturating_add(8),
        _ => n.saturating_mul(2),
    });

    let sigma = nominal_sigma.unwrap_or_else(|| noise.sigma());
    let modulus = q
        .exact
        .map_or(Modulus::from_log2(q.size.log2()), Modulus::from);
    let drawn = Distribution::Gaussian { sigma };
    let instance =
        Instance::new(n, modulus, drawn, drawn, Some(samples.into())).map_err(refusal)?;
    // The attacks see only sigma, so a wrong one would silently rate another scheme.
    if (sigma / noise.sigma() - 1.0).abs() > MAX_SIGMA_MISMATCH {
        let real = noise.sigma();
        return Err(usage(format!(
            "the noise ({noise}) has a deviation of {real:.3}, \
             so it does not approximate a Gaussian of sigma {sigma}"
        )));
    }
    let mut part = Part::new(instance, model).map_err(refusal)?;
    if let Some(decoding) = args.decoding {
        part = part.with_failure(args.failure(n, &q, &noise, decoding)?);
    }
    if model == Model::Frodo && noise.weights().is_some() && nominal_sigma.is_some() {
        // Frodo counts n·(n̄ + m̄) + n̄·m̄ draws, and the two sides are as equal as they can be.
        let entries = args.positions.unwrap_or(MATRIX_ENTRIES);
        let sides = (2.0 * f64::from(entries).sqrt()).ceil() as u32;
        part = part
            .with_table(&noise, n * sides + entries)
            .map_err(refusal)?;
    }
    Ok(Report {
        estimate: latkex_estimate::Estimate::of_part(part, None),
        simulation: None,
    })
}

/// Frodo's 8 × 8.
const MATRIX_ENTRIES: u32 = 64;

/// Rounding alone widens a Gaussian of σ = 0.5 by 14 %.
const MAX_SIGMA_MISMATCH: f64 = 0.15;

impl OwnArgs {
    fn failure(&self, n: u32, q: &Whole, noise: &Noise, decoding: Decoding) -> Result<Failure> {
        let q = (q.exact.and_then(|q| u64::try_from(q).ok())).ok_or_else(|| {
            usage(format!(
                "q must be below 2^64 for a failure probability, not {q}"
            ))
        })?;
        let responder = match (self.responder_sigma, self.responder_binomial) {
            (Some(sigma), _) => Noise::gaussian(sigma),
            (_, Some(k)) => Noise::binomial(k),
            _ => Ok(noise.clone()),
        };
        let responder = responder.map_err(|error| usage(format!("the responder's {error}")))?;
        let exchange = Exchange::new(n, q, noise.clone(), decoding, self.positions.unwrap_or(n));
        Ok(exchange
            .map_err(refusal)?
            .with_responder_noise(responder)
            .failure())
    }
}
