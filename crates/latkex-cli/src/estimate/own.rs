//! Parameters given on the command line.

use anyhow::Result;
use latkex_estimate::{Decoding, Exchange, Failure, Modulus, Noise, parse};

use super::distributions::DistributionOptions;
use super::options::{Scale, refusal};
use super::subject::Given;
use super::values::{self, Samples};
use crate::failure::usage;

#[derive(clap::Args)]
pub(super) struct OwnArgs {
    /// The dimension, up to 131072
    #[arg(long, value_parser = parse::whole::<u32>)]
    n: Option<u32>,

    /// The modulus, such as 12289, 2^32-1 or 2^1761
    #[arg(long, value_parser = parse::modulus)]
    q: Option<Modulus>,

    /// How many equations an attacker sees, or "unlimited"
    ///
    /// By default 2n; n + 8 with --model frodo, and unlimited with --model gates.
    #[arg(long, value_name = "M", value_parser = values::samples)]
    samples: Option<Samples>,

    /// How the key is read, for the failure probability
    ///
    /// One of: signal (DXL, ZZDSD), cross-rounding[:BITS] (BCNS, Frodo of 2016), rounding[:BITS]
    /// (LPR, FrodoKEM), groups:4 (NewHope), groups:2 (JarJar), compressed:U,V (ML-KEM).
    #[arg(long, value_name = "KIND", value_parser = parse::decoding)]
    decoding: Option<Decoding>,

    /// How many shared values the key is read from: 64 in Frodo, 256 in ML-KEM [default: n]
    #[arg(long, value_name = "P", value_parser = parse::whole::<u32>, requires = "decoding")]
    positions: Option<u32>,

    /// Other Gaussian noise for the responder, as in one-pass ZZDSD
    #[arg(long, value_name = "S", value_parser = parse::real, requires = "decoding")]
    responder_sigma: Option<f64>,

    /// Other binomial noise for the responder, as in ML-KEM-512
    #[arg(
        long,
        value_name = "K",
        value_parser = parse::whole::<u32>,
        requires = "decoding",
        conflicts_with = "responder_sigma"
    )]
    responder_binomial: Option<u32>,
}

impl OwnArgs {
    pub(super) fn given(&self, options: &DistributionOptions, scale: Scale) -> Result<Given> {
        let missing = |flag| {
            usage(format!(
                "{flag} is missing: give a scheme's name, or --n, --q and the noise"
            ))
        };
        let n = self.n.ok_or_else(|| missing("--n"))?;
        let q = self.q.ok_or_else(|| missing("--q"))?;
        let samples = self.samples.unwrap_or(default_samples(n, scale));
        let mut given = Given::new(n, q, options.get()?, samples).map_err(refusal)?;
        if let Some(decoding) = self.decoding {
            given.failure = Some(self.failure(n, q, options.shared_noise()?, decoding)?);
        }
        if let Some(table) = options.approximating_table()? {
            // Frodo counts n·(n̄ + m̄) + n̄·m̄ draws, and the two sides are as equal as they can be.
            let entries = self.positions.unwrap_or(MATRIX_ENTRIES);
            let sides = (2.0 * f64::from(entries).sqrt()).ceil() as u32;
            given.table = Some((table, n * sides + entries));
        }
        Ok(given)
    }

    fn failure(&self, n: u32, q: Modulus, noise: Noise, decoding: Decoding) -> Result<Failure> {
        let q = q.for_failure().map_err(refusal)?;
        let responder = match (self.responder_sigma, self.responder_binomial) {
            (Some(sigma), _) => Noise::gaussian(sigma),
            (_, Some(k)) => Noise::binomial(k),
            _ => Ok(noise.clone()),
        };
        let responder = responder.map_err(|error| usage(format!("the responder's {error}")))?;
        let exchange = Exchange::new(n, q, noise, decoding, self.positions.unwrap_or(n));
        Ok(exchange
            .map_err(refusal)?
            .with_responder_noise(responder)
            .failure())
    }
}

/// In gates there is no limit, as the lattice estimator assumes.
pub(super) fn default_samples(n: u32, scale: Scale) -> Samples {
    Samples(match scale {
        Scale::CoreSvp(model) => Some(model.usual_samples(n)),
        Scale::Gates(_) => None,
    })
}

/// Frodo's 8 × 8.
const MATRIX_ENTRIES: u32 = 64;
