//! Options that several forms of the command share.

use std::fmt::{self, Display};

use anyhow::Result;
use latkex_estimate::gates::Search;
use latkex_estimate::{Distribution, Error, Model, Noise, parse};

use super::values::{self, Weights};
use crate::failure::usage;

#[derive(clap::Args)]
pub(super) struct ModelOption {
    /// Whose way to count the cost of an attack
    #[arg(long, value_enum, ignore_case = true, default_value = "newhope")]
    model: ModelName,
}

impl ModelOption {
    pub(super) fn get(&self) -> Model {
        match self.model {
            ModelName::Newhope => Model::NewHope,
            ModelName::Frodo => Model::Frodo,
        }
    }
}

/// What an estimate counts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scale {
    CoreSvp(Model),
    Gates(Search),
}

impl Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::CoreSvp(model) => {
                let model = model.name();
                write!(
                    f,
                    "core-SVP ({model} model): conservative, and not NIST's categories"
                )
            }
            Self::Gates(search) => {
                let search = search.name();
                write!(
                    f,
                    "classical gates (MATZOV costs, {search} search), with memory free"
                )
            }
        }
    }
}

#[derive(clap::Args)]
pub(super) struct ScaleOptions {
    /// How to count the cost of an attack
    #[arg(long, value_enum, ignore_case = true)]
    model: Option<ScaleName>,

    /// How the gate model chooses each attack's settings [default: wide]
    #[arg(long, value_enum, ignore_case = true)]
    search: Option<SearchName>,
}

impl ScaleOptions {
    pub(super) fn or(&self, default: Scale) -> Result<Scale> {
        Ok(match (self.model, self.search) {
            (None, None) => default,
            (Some(ScaleName::Newhope), None) => Scale::CoreSvp(Model::NewHope),
            (Some(ScaleName::Frodo), None) => Scale::CoreSvp(Model::Frodo),
            (None | Some(ScaleName::Gates), Some(SearchName::Reference)) => {
                Scale::Gates(Search::Reference)
            }
            (None | Some(ScaleName::Gates), _) => Scale::Gates(Search::Wide),
            _ => return Err(usage("--search belongs to --model gates")),
        })
    }

    /// For the forms that are asked for in the lattice estimator's place.
    pub(super) fn or_gates(&self) -> Result<Scale> {
        self.or(Scale::Gates(Search::Wide))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Text,
    Json,
    Csv,
}

#[derive(clap::Args)]
pub(super) struct FormatOptions {
    /// Print JSON
    #[arg(long)]
    json: bool,

    /// Print CSV, with a row for each estimate
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

impl FormatOptions {
    pub(super) fn get(&self) -> Format {
        match self {
            Self { json: true, .. } => Format::Json,
            Self { csv: true, .. } => Format::Csv,
            _ => Format::Text,
        }
    }
}

#[derive(clap::Args)]
pub(super) struct GaussianOptions {
    /// The standard deviation of Gaussian noise, or of the Gaussian that a table approximates
    #[arg(long, value_name = "S", value_parser = parse::real, conflicts_with = "variance")]
    sigma: Option<f64>,

    /// The square of --sigma, in its place
    #[arg(long, value_name = "V", value_parser = parse::real)]
    variance: Option<f64>,
}

impl GaussianOptions {
    pub(super) fn sigma(&self) -> Result<Option<f64>> {
        match self.variance {
            Some(variance) if variance > 0.0 => Ok(Some(variance.sqrt())),
            Some(variance) => Err(usage(format!("variance must be positive, not {variance}"))),
            None => Ok(self.sigma),
        }
    }
}

#[derive(clap::Args)]
#[group(args = ["sigma", "variance", "binomial", "table"])]
pub(super) struct NoiseOptions {
    #[command(flatten)]
    pub(super) gaussian: GaussianOptions,

    /// Centred binomial noise: K fair bits minus K more
    #[arg(long, value_name = "K", value_parser = parse::whole::<u32>, conflicts_with = "table")]
    binomial: Option<u32>,

    /// Noise from a table: the weights of 0, ±1, ±2, …, such as 88,61,20,3
    #[arg(long, value_name = "WEIGHTS", value_parser = values::weights)]
    table: Option<Weights>,
}

impl NoiseOptions {
    pub(super) fn is_given(&self) -> bool {
        let GaussianOptions { sigma, variance } = self.gaussian;
        sigma.or(variance).is_some() || self.binomial.is_some() || self.table.is_some()
    }

    /// The distribution that the attacks see: for a table, the Gaussian that it is said to approximate.
    pub(super) fn distribution(&self) -> Result<Distribution> {
        let nominal = self.gaussian.sigma()?;
        if let (Some(sigma), None, None) = (nominal, self.binomial, &self.table) {
            return Ok(Distribution::Gaussian { sigma });
        }
        let noise = self.noise()?;
        let real = noise.sigma();
        match (nominal, self.binomial) {
            // The attacks see only sigma, so a wrong one would silently rate another scheme.
            (Some(sigma), _) if (sigma / real - 1.0).abs() > MAX_SIGMA_MISMATCH => {
                Err(usage(format!(
                    "the noise ({noise}) has a deviation of {real:.3}, \
                 so it does not approximate a Gaussian of sigma {sigma}"
                )))
            }
            (Some(sigma), _) => Ok(Distribution::Gaussian { sigma }),
            (None, Some(eta)) => Ok(Distribution::Binomial { eta }),
            (None, None) => Ok(Distribution::Other { sigma: real }),
        }
    }

    /// The table, if it is said to approximate a Gaussian.
    pub(super) fn approximating_table(&self) -> Result<Option<Noise>> {
        let approximates = self.table.is_some() && self.gaussian.sigma()?.is_some();
        approximates.then(|| self.noise()).transpose()
    }

    pub(super) fn noise(&self) -> Result<Noise> {
        match (self.binomial, &self.table, self.gaussian.sigma()?) {
            (Some(k), ..) => Noise::binomial(k),
            (_, Some(weights), _) => Noise::table(&weights.0),
            (.., Some(sigma)) => Noise::gaussian(sigma),
            _ => {
                return Err(usage(
                    "the noise is missing: give --sigma, --binomial or --table",
                ));
            }
        }
        .map_err(refusal)
    }
}

/// A refused input is a usage error.
pub(super) fn refusal(error: Error) -> anyhow::Error {
    match error {
        Error::Invalid { .. } => usage(error),
        _ => error.into(),
    }
}

/// Rounding alone widens a Gaussian of σ = 0.5 by 14 %.
const MAX_SIGMA_MISMATCH: f64 = 0.15;

#[derive(Clone, Copy, clap::ValueEnum)]
enum ScaleName {
    /// Core-SVP: one sieve in dimension b costs 2^(c·b). The default for names and single instances
    Newhope,
    /// It costs b·2^(c·b); Frodo's tables are rated after the reduction
    Frodo,
    /// Four attacks in logic gates, as the lattice estimator counts them. The default elsewhere
    Gates,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SearchName {
    /// The least cost over all settings
    Wide,
    /// The lattice estimator's own search, which can stop early
    Reference,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ModelName {
    /// One sieve in dimension b costs 2^(c·b)
    Newhope,
    /// It costs b·2^(c·b); Frodo's tables also get their post-reduction level
    Frodo,
}
