//! The `noise=` of a `SPEC`.

use std::fmt;

use latkex::study::OwnNoise;
use latkex_estimate::renyi::best_table;
use latkex_estimate::{Noise, parse};

use crate::estimate::values::{self, reason};
use crate::output::joined;

#[derive(Clone, Debug)]
pub(super) struct NoiseSpec {
    /// What is really drawn: a binomial or a table.
    pub(super) drawn: Noise,
    /// The deviation of the Gaussian that the table stands for, if it stands for one.
    pub(super) gaussian: Option<f64>,
    form: Form,
}

#[derive(Clone, Copy, Debug)]
enum Form {
    Gaussian,
    Binomial(u32),
    Table,
}

/// The budget and order of Frodo's finest table, which `estimate search` also uses.
const TABLE_BITS: u32 = 16;
const TABLE_ORDER: f64 = 500.0;

/// Rounding alone widens a Gaussian of σ = 0.5 by 14 %.
const MAX_SIGMA_MISMATCH: f64 = 0.15;

impl NoiseSpec {
    /// `sigma` is the field of that name.
    pub(super) fn parse(text: &str, sigma: Option<f64>) -> Result<Self, String> {
        let (kind, rest) = text.split_once(':').unwrap_or((text, ""));
        let (form, gaussian, drawn) = match (kind.trim(), sigma) {
            ("table", _) => {
                let weights = values::weights(&rest.replace([':', '/'], ","))?;
                (Form::Table, sigma, Noise::table(&weights.0))
            }
            (_, Some(_)) => return Err("sigma= goes only with a table".into()),
            ("gaussian", _) => {
                let sigma = parse::real(rest).map_err(reason)?;
                (
                    Form::Gaussian,
                    Some(sigma),
                    best_table(sigma, TABLE_BITS, TABLE_ORDER),
                )
            }
            ("binomial", _) => {
                let k = parse::whole(rest).map_err(reason)?;
                (Form::Binomial(k), None, Noise::binomial(k))
            }
            _ => return Err("expected gaussian:SIGMA, binomial:K or table:W0:W1:…".into()),
        };
        let drawn = drawn.map_err(reason)?;
        // The attacks see only sigma, so a wrong one would silently rate another scheme.
        let is_near = |sigma: f64| (sigma / drawn.sigma() - 1.0).abs() <= MAX_SIGMA_MISMATCH;
        if let Some(sigma) = gaussian.filter(|&sigma| !is_near(sigma)) {
            return Err(format!(
                "the table has a deviation of {:.3}, so it does not approximate a Gaussian of sigma {sigma}",
                drawn.sigma()
            ));
        }
        Ok(Self {
            drawn,
            gaussian,
            form,
        })
    }

    /// The deviation that the attacks assume.
    pub(super) fn sigma(&self) -> f64 {
        self.gaussian.unwrap_or_else(|| self.drawn.sigma())
    }

    pub(super) fn to_run(&self) -> OwnNoise<'_> {
        match self.form {
            Form::Binomial(k) => OwnNoise::Binomial(k as usize),
            Form::Gaussian | Form::Table => OwnNoise::Table(self.weights()),
        }
    }

    fn weights(&self) -> &[u32] {
        self.drawn.weights().unwrap_or_default()
    }
}

/// As the fields of a `SPEC`.
impl fmt::Display for NoiseSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.form {
            Form::Gaussian => write!(f, "noise=gaussian:{}", self.sigma()),
            Form::Binomial(k) => write!(f, "noise=binomial:{k}"),
            Form::Table => {
                write!(f, "noise=table:{}", joined(self.weights(), ":"))?;
                (self.gaussian).map_or(Ok(()), |sigma| write!(f, ",sigma={sigma}"))
            }
        }
    }
}
