//! `--own SPEC`: a parameter set of the user's, which can be both run and rated.

mod fields;
mod noise;

use latkex::rand_core::TryCryptoRng;
use latkex::study::{self, FrodoOptions};
use latkex_estimate::{Decoding, Error, Exchange, Failure, Lwe, Noise};

use self::fields::Fields;
use self::noise::NoiseSpec;
use super::values::reason;

/// A `SPEC` that has been checked to run.
#[derive(Clone, Debug)]
pub(crate) struct OwnSet {
    name: String,
    scheme: study::OwnSet,
    n: u32,
    q: u64,
    noise: NoiseSpec,
    /// `n̄` and `m̄`, for Frodo.
    sides: Option<[u32; 2]>,
    failure: Failure,
}

const EXAMPLES: &str =
    "frodo16:n=752,q=2^15,noise=gaussian:1.32,bits=4 or newhope:n=1024,q=12289,noise=binomial:8";

impl OwnSet {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let text = text.to_lowercase();
        let (family, fields) = text.split_once(':').unwrap_or((&text, ""));
        match family.trim() {
            "frodo16" | "frodo" => {
                Self::frodo(Fields::parse(fields, &["bits", "rows", "columns", "drop"])?)
            }
            "newhope" => Self::newhope(Fields::parse(fields, &["group"])?),
            _ => Err(format!(
                "it must start with frodo16: or newhope:, as in {EXAMPLES}"
            )),
        }
    }

    /// The `SPEC` in full, in one spelling.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn message_bytes(&self) -> [usize; 2] {
        self.scheme.message_bytes()
    }

    pub(crate) fn key_bits(&self) -> u32 {
        self.scheme.key_bits() as u32
    }

    pub(crate) fn kernels(&self) -> &'static str {
        self.scheme.kernels()
    }

    pub(crate) fn noise(&self) -> &Noise {
        &self.noise.drawn
    }

    pub(crate) fn failure(&self) -> Failure {
        self.failure
    }

    /// Its lattice problem. A toy set can be too small to have one that the estimator rates.
    pub(crate) fn lwe(&self) -> Result<Lwe, Error> {
        let more = self
            .sides
            .map_or(self.n, |[columns, rows]| columns.max(rows));
        Lwe::new(self.n, self.q as f64, self.noise.sigma(), self.n + more)
    }

    /// The samples that Frodo's reduction counts, if the noise is a table that stands for a Gaussian.
    pub(crate) fn reduction_draws(&self) -> Option<u32> {
        let [columns, rows] = self.sides.filter(|_| self.noise.gaussian.is_some())?;
        Some(self.n * (columns + rows) + columns * rows)
    }

    /// Runs both parties, calls `lap` after each of the three steps, and says whether they agreed.
    pub(crate) fn run(
        &self,
        rng: &mut impl TryCryptoRng,
        mut lap: impl FnMut(),
    ) -> latkex::Result<bool> {
        let (first, initiator) = self.scheme.initiate(rng)?;
        lap();
        let (reply, sent) = self.scheme.respond(&first, rng)?;
        lap();
        let received = initiator.finish(&reply)?;
        lap();
        Ok(sent == received)
    }

    fn frodo(fields: Fields) -> Result<Self, String> {
        let (n, q, noise) = fields.lattice()?;
        let [columns, rows] =
            [fields.number("columns")?, fields.number("rows")?].map(|side| side.unwrap_or(8));
        let entries = columns.saturating_mul(rows).max(1);
        let bits = fields.number("bits")?.unwrap_or(256u32.div_ceil(entries));
        let drop = fields.number("drop")?.unwrap_or(0);

        let options = FrodoOptions::new(bits as usize)
            .with_sides(columns as usize, rows as usize)
            .with_dropped_bits(drop as usize);
        let scheme =
            study::OwnSet::frodo(n as usize, q, noise.to_run(), options).map_err(reason)?;
        let exchange = Exchange::new(
            n,
            q,
            noise.drawn.clone(),
            Decoding::CrossRounding { bits },
            entries,
        );
        let exchange = exchange.and_then(|exchange| exchange.with_dropped_bits(drop));
        Ok(Self {
            name: format!(
                "frodo16:n={n},q=2^{},{noise},bits={bits},rows={rows},columns={columns},drop={drop}",
                q.ilog2()
            ),
            failure: exchange.map_err(reason)?.failure(),
            sides: Some([columns, rows]),
            scheme,
            n,
            q,
            noise,
        })
    }

    fn newhope(fields: Fields) -> Result<Self, String> {
        let (n, q, noise) = fields.lattice()?;
        let size = fields.number("group")?.unwrap_or(4);
        let scheme =
            study::OwnSet::newhope(n as usize, q, noise.to_run(), size as usize).map_err(reason)?;
        let exchange = Exchange::new(n, q, noise.drawn.clone(), Decoding::Groups { size }, n);
        Ok(Self {
            name: format!("newhope:n={n},q={q},{noise},group={size}"),
            failure: exchange.map_err(reason)?.failure(),
            sides: None,
            scheme,
            n,
            q,
            noise,
        })
    }
}
