//! A catalog entry on the common security scale.

use std::fmt::{self, Display};

use anyhow::{Context, Result, bail};
use latkex::catalog::{self, Entry, Parameters};
use latkex_estimate::{Attacker, Attacks, Decoding, Exchange, Failure, Lwe, Model, Noise};

/// What a scheme costs to break, and how often it fails.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Security {
    /// On the lattice problem of its weakest part.
    pub(crate) attacks: Attacks,
    /// Summed over its parts.
    pub(crate) failure: Failure,
    /// The shortest raw key in it, if that is under [`FULL_KEY_BITS`].
    short_key_bits: Option<u32>,
}

impl Security {
    /// `key_bits` is the shortest raw key in the scheme, if it agrees on one.
    pub(crate) fn new(attacks: Attacks, failure: Failure, key_bits: Option<u32>) -> Self {
        let short_key_bits = key_bits.filter(|&bits| bits < FULL_KEY_BITS);
        Self {
            attacks,
            failure,
            short_key_bits,
        }
    }

    /// One for each entry, in order; `None` for a classical baseline.
    pub(crate) fn of_all(entries: &[&'static Entry]) -> Result<Vec<Option<Self>>> {
        let mut scale = Scale::new(Model::NewHope);
        entries.iter().map(|entry| scale.rate(entry)).collect()
    }

    /// The level against a classical attacker, with the cap of a short key.
    pub(crate) fn classical_bits(&self) -> u32 {
        self.bits(Attacker::Classical)
    }

    /// The level against a quantum attacker, with the cap of a short key.
    pub(crate) fn quantum_bits(&self) -> u32 {
        self.bits(Attacker::Quantum)
    }

    /// The level of the lattice problem alone.
    pub(crate) fn lattice_bits(&self, attacker: Attacker) -> u32 {
        self.attacks.bits(attacker) as u32
    }

    /// The length of the key, if guessing it is cheaper than the lattice problem for some attacker.
    pub(crate) fn capping_key_bits(&self) -> Option<u32> {
        let caps = |attacker| self.bits(attacker) < self.lattice_bits(attacker);
        (self.short_key_bits).filter(|_| caps(Attacker::Classical) || caps(Attacker::Quantum))
    }

    /// Whether the block size is below the model's range, so that the level may be overstated.
    pub(crate) fn is_weak(&self) -> bool {
        self.attacks.is_weak()
    }

    fn bits(&self, attacker: Attacker) -> u32 {
        // Grover's search takes the square root of the number of keys.
        let halvings = u32::from(attacker != Attacker::Classical);
        let cap = self
            .short_key_bits
            .map_or(u32::MAX, |bits| bits >> halvings);
        self.lattice_bits(attacker).min(cap)
    }
}

/// To two decimals, which is as far as the method is good; `None` for "never".
pub(crate) fn log2_failure(failure: Failure) -> Option<f64> {
    (failure != Failure::Never).then(|| (failure.log2() * 100.0).round() / 100.0)
}

/// Shows a failure probability as `never`, `2^-112.2` or `<= 2^-900.0`.
pub(crate) struct Chance(pub(crate) Failure);

impl Display for Chance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Failure::Never => f.write_str("never"),
            Failure::About(log2) => write!(f, "2^{log2:.1}"),
            bound if bound.log2() < 0.0 => write!(f, "<= 2^{:.1}", bound.log2()),
            _ => f.write_str("up to 1"),
        }
    }
}

/// Rates entries in one convention, each distinct parameter set once.
pub(crate) struct Scale {
    model: Model,
    known: Vec<(Parameters, Attacks, Failure)>,
}

impl Scale {
    pub(crate) fn new(model: Model) -> Self {
        Self {
            model,
            known: Vec::new(),
        }
    }

    /// `None` for a classical baseline.
    pub(crate) fn rate(&mut self, entry: &'static Entry) -> Result<Option<Security>> {
        let mut whole: Option<Security> = None;
        for (part, parameters) in lattice_parts(entry) {
            let (attacks, failure) = (self.rate_parameters(parameters))
                .with_context(|| format!("cannot estimate {}", part.name()))?;
            let whole =
                whole.get_or_insert(Security::new(attacks, Failure::Never, shortest_key(entry)));
            whole.failure = whole.failure.or(failure);
            if attacks.bits(Attacker::Classical) < whole.attacks.bits(Attacker::Classical) {
                whole.attacks = attacks;
            }
        }
        Ok(whole)
    }

    pub(crate) fn rate_parameters(
        &mut self,
        parameters: &Parameters,
    ) -> Result<(Attacks, Failure)> {
        if let Some(&(_, attacks, failure)) = self.known.iter().find(|known| known.0 == *parameters)
        {
            return Ok((attacks, failure));
        }
        let attacks = lwe(parameters)?.attacks(self.model)?;
        let failure = exchange(parameters)?.map_or(Failure::Never, |exchange| exchange.failure());
        self.known.push((*parameters, attacks, failure));
        Ok((attacks, failure))
    }
}

/// The schemes with a lattice problem of their own that one run uses, once for each use.
pub(crate) fn lattice_parts(entry: &'static Entry) -> Vec<(&'static Entry, &'static Parameters)> {
    match entry.parameters() {
        Some(parameters) => vec![(entry, parameters)],
        None => entry
            .parts()
            .iter()
            .copied()
            .flat_map(lattice_parts)
            .collect(),
    }
}

pub(crate) fn lwe(parameters: &Parameters) -> Result<Lwe> {
    let sigma = match parameters.noise {
        // The papers rate a table by the Gaussian that it approximates.
        catalog::Noise::Table { sigma, .. } => sigma,
        _ => noise(parameters)?.sigma(),
    };
    let (n, samples) = (parameters.dimension as u32, parameters.samples as u32);
    Ok(Lwe::new(n, parameters.modulus as f64, sigma, samples)?)
}

pub(crate) fn noise(parameters: &Parameters) -> Result<Noise> {
    Ok(match parameters.noise {
        catalog::Noise::Binomial { k } => Noise::binomial(k as u32)?,
        catalog::Noise::Gaussian { sigma } => Noise::gaussian(sigma)?,
        catalog::Noise::Uniform { bound } => Noise::table(&vec![1; bound + 1])?,
        catalog::Noise::Sparse { ones, twos } => {
            let zeros = parameters.dimension - ones - twos;
            Noise::table(&[2 * zeros, ones, twos].map(|weight| weight as u32))?
        }
        catalog::Noise::Table { cdf, .. } => {
            let edges: Vec<i16> = [&[-1], cdf, &[i16::MAX]].concat();
            let mut weights: Vec<_> = (edges.windows(2))
                .map(|pair| u32::from(pair[1].abs_diff(pair[0])))
                .collect();
            // Zero is drawn under both signs.
            weights[0] *= 2;
            Noise::table(&weights)?
        }
        other => bail!("the estimator does not know the noise {other:?}"),
    })
}

/// Every Frodo set agrees on an 8 × 8 matrix.
pub(crate) const MATRIX_ENTRIES: u32 = 64;

/// A key this long is taken to be no target. By convention it is not set against Grover's search.
const FULL_KEY_BITS: u32 = 256;

/// ML-KEM agrees on one ring element of this degree.
const MODULE_DEGREE: u32 = 256;

fn shortest_key(entry: &Entry) -> Option<u32> {
    let of_parts = entry.parts().iter().copied().filter_map(shortest_key);
    of_parts
        .chain(entry.key_bits().map(|bits| bits as u32))
        .min()
}

/// `None` for a signature, which agrees on nothing.
fn exchange(parameters: &Parameters) -> Result<Option<Exchange>> {
    use catalog::Decoding as Catalog;

    let (n, q) = (parameters.dimension as u32, parameters.modulus);
    let with = |decoding, positions| -> Result<_> {
        Ok(Exchange::new(
            n,
            q,
            noise(parameters)?,
            decoding,
            positions,
        )?)
    };
    Ok(Some(match parameters.decoding {
        Catalog::None => return Ok(None),
        Catalog::Signal => with(Decoding::Signal, n)?,
        // One pass multiplies the ephemeral noise by a static secret; two passes, by more of it.
        Catalog::WideSignal { sigma, passes: 1 } => {
            with(Decoding::Signal, n)?.with_responder_noise(Noise::gaussian(sigma)?)
        }
        Catalog::WideSignal { sigma, .. } => {
            Exchange::new(n, q, Noise::gaussian(sigma)?, Decoding::Signal, n)?
        }
        Catalog::CrossRounding => with(Decoding::CrossRounding { bits: 1 }, n)?,
        Catalog::HalfModulus => with(Decoding::Rounding { bits: 1 }, n)?,
        Catalog::Groups { size } => with(Decoding::Groups { size: size as u32 }, n)?,
        Catalog::MatrixHint { bits } => with(
            Decoding::CrossRounding { bits: bits as u32 },
            MATRIX_ENTRIES,
        )?,
        Catalog::MatrixRounding { bits } => {
            with(Decoding::Rounding { bits: bits as u32 }, MATRIX_ENTRIES)?
        }
        Catalog::Compressed {
            error_k,
            u_bits,
            v_bits,
        } => {
            let [error_k, u_bits, v_bits] = [error_k, u_bits, v_bits].map(|number| number as u32);
            with(Decoding::Compressed { u_bits, v_bits }, MODULE_DEGREE)?
                .with_responder_noise(Noise::binomial(error_k)?)
        }
        other => bail!("the estimator does not know the decoding {other:?}"),
    }))
}
