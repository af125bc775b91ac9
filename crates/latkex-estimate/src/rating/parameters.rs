//! From the catalog's facts to the estimator's numbers.

use latkex::catalog::{self, Entry, Parameters};

use crate::distribution::Distribution;
use crate::error::{Error, invalid};
use crate::failure::{Decoding, Exchange};
use crate::instance::Instance;
use crate::noise::Noise;

/// The schemes with a lattice problem of their own that one run uses, once for each use.
pub(super) fn lattice_parts(entry: &'static Entry) -> Vec<(&'static Entry, &'static Parameters)> {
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

pub(super) fn instance(parameters: &Parameters) -> Result<Instance, Error> {
    let drawn = match parameters.noise {
        // The papers rate a table by the Gaussian that it approximates.
        catalog::Noise::Gaussian { sigma } | catalog::Noise::Table { sigma, .. } => {
            Distribution::Gaussian { sigma }
        }
        catalog::Noise::Binomial { k } => Distribution::Binomial { eta: k as u32 },
        _ => Distribution::Other {
            sigma: noise(parameters)?.sigma(),
        },
    };
    let (n, q) = (parameters.dimension as u32, u128::from(parameters.modulus));
    Instance::new(n, q.into(), drawn, drawn, Some(parameters.samples as u64))
}

/// How often a noise table is drawn from, as Frodo counts it: `n·(n̄ + m̄) + n̄·m̄`.
pub(super) fn table_draws(parameters: &Parameters) -> Option<u32> {
    let draws = parameters.dimension as u32 * 2 * MATRIX_SIDE + MATRIX_ENTRIES;
    matches!(parameters.noise, catalog::Noise::Table { .. }).then_some(draws)
}

pub(super) fn noise(parameters: &Parameters) -> Result<Noise, Error> {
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
        other => {
            return Err(invalid(
                "noise",
                format!("{other:?} is not known to the estimator"),
            ));
        }
    })
}

/// Every Frodo set agrees on an 8 × 8 matrix.
const MATRIX_SIDE: u32 = 8;
const MATRIX_ENTRIES: u32 = MATRIX_SIDE * MATRIX_SIDE;

/// ML-KEM agrees on one ring element of this degree.
const MODULE_DEGREE: u32 = 256;

pub(super) fn shortest_key(entry: &Entry) -> Option<u32> {
    let of_parts = entry.parts().iter().copied().filter_map(shortest_key);
    of_parts
        .chain(entry.key_bits().map(|bits| bits as u32))
        .min()
}

/// `None` for a signature, which agrees on nothing.
pub(super) fn exchange(parameters: &Parameters) -> Result<Option<Exchange>, Error> {
    use catalog::Decoding as Catalog;

    let (n, q) = (parameters.dimension as u32, parameters.modulus);
    let with = |decoding, positions| Exchange::new(n, q, noise(parameters)?, decoding, positions);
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
        other => {
            return Err(invalid(
                "decoding",
                format!("{other:?} is not known to the estimator"),
            ));
        }
    }))
}
