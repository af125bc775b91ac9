//! The chance that two honest parties end with different keys.
//!
//! Their shared values differ by a sum of independent terms ([`sum`]). Each difference has some
//! chance of changing a key bit ([`flip`]). [`tail`] averages the second over the first.

mod flip;
mod sum;
mod tail;

use std::f64::consts::LN_2;

use self::flip::Flip;
use self::sum::{Law, Sum, Term};
use crate::error::{Error, check, invalid};
use crate::instance::Instance;
use crate::{MAX_DIMENSION, Noise};

/// The numbers that decide whether a key exchange agrees.
#[derive(Clone, Debug, PartialEq)]
pub struct Exchange {
    n: u32,
    q: u64,
    noise: Noise,
    responder_noise: Noise,
    decoding: Decoding,
    positions: u32,
    dropped_bits: u32,
}

impl Exchange {
    /// An exchange whose key is read from `positions` shared values modulo `q`, each of which is
    /// off by `2n` products of noise and a sample or two.
    ///
    /// `positions` is `n` in a ring, the ring's degree in a module, and `n̄·m̄` with matrices.
    pub fn new(
        n: u32,
        q: u64,
        noise: Noise,
        decoding: Decoding,
        positions: u32,
    ) -> Result<Self, Error> {
        check("n", n, MIN_DIMENSION..=MAX_DIMENSION)?;
        check("q", q, MIN_MODULUS..=u64::MAX)?;
        check("positions", positions, 1..=MAX_DIMENSION)?;
        decoding.check(n, q, positions)?;
        Ok(Self {
            n,
            q,
            responder_noise: noise.clone(),
            noise,
            decoding,
            positions,
            dropped_bits: 0,
        })
    }

    /// The same on an instance whose secret is drawn as its error is.
    pub fn on(instance: &Instance, decoding: Decoding, positions: u32) -> Result<Self, Error> {
        if instance.secret != instance.error {
            return Err(invalid(
                "decoding",
                "needs the secret drawn as the error is",
            ));
        }
        let (q, noise) = (instance.q.for_failure()?, instance.error.try_into()?);
        Self::new(instance.n, q, noise, decoding, positions)
    }

    /// Gives the responder other noise than the initiator: for its secret and its errors, except
    /// under [`Decoding::Compressed`], where, as in ML-KEM, only its errors differ.
    pub fn with_responder_noise(self, responder_noise: Noise) -> Self {
        Self {
            responder_noise,
            ..self
        }
    }

    /// Frodo's round-and-truncate (Bos et al. 2016, §3.2): both messages are rounded to multiples
    /// of `2^bits`, and the responder puts uniform noise in the place of the bits that it lacks.
    ///
    /// It needs [`Decoding::CrossRounding`], and a power of two for `q`.
    pub fn with_dropped_bits(self, bits: u32) -> Result<Self, Error> {
        let most = match self.decoding {
            Decoding::CrossRounding { bits } if self.q.is_power_of_two() => {
                self.q.ilog2() - bits - 2
            }
            _ if bits == 0 => 0,
            _ => {
                return Err(invalid(
                    "drop",
                    "needs cross-rounding, and a power of two for q",
                ));
            }
        };
        check("drop", bits, 0..=most)?;
        Ok(Self {
            dropped_bits: bits,
            ..self
        })
    }

    /// The chance of a wrong bit at one position, times the number of positions.
    pub fn failure(&self) -> Failure {
        let [up, down] = self.decoding.flips(self.q);
        let sum = self.difference();
        if sum.worst() as f64 <= up.safe_up_to().max(down.safe_up_to()) {
            // The flip chances are right to within a unit or two, which cannot prove "never".
            return self.failure_bound();
        }
        self.union_bound(&sum, [up, down])
    }

    /// Counts every difference beyond the guaranteed tolerance as a failure, although most of
    /// those just beyond it are corrected.
    pub fn failure_bound(&self) -> Failure {
        let (sum, tolerance) = (self.difference(), self.decoding.tolerance(self.q));
        if sum.worst() <= u128::from(tolerance) {
            return Failure::Never;
        }
        let beyond = Flip::From(tolerance as f64 + 1.0);
        Failure::AtMost(self.union_bound(&sum, [beyond.clone(), beyond]).log2())
    }
}

/// How key bits are read from two values that are nearly equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Decoding {
    /// Ding's signal (DXL, ZZDSD): errors are even, and the key bit is a parity.
    Signal,
    /// Peikert's reconciliation with one hint bit (BCNS, and Frodo of 2016).
    CrossRounding {
        /// Key bits from each position.
        bits: u32,
    },
    /// The key is added to the top bits and recovered by rounding (LPR, FrodoKEM).
    Rounding {
        /// Key bits in each position.
        bits: u32,
    },
    /// One key bit from a group of ring coefficients, with two hint bits for each.
    Groups {
        /// 4 for NewHope, 2 for JarJar.
        size: u32,
    },
    /// One bit in each position, recovered by rounding from a compressed ciphertext (ML-KEM).
    Compressed {
        /// Bits kept of each coefficient of `u`.
        u_bits: u32,
        /// Bits kept of each coefficient of `v`.
        v_bits: u32,
    },
}

/// A failure probability.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Failure {
    /// Even the worst noise is tolerated.
    Never,
    /// log₂ of the probability.
    About(f64),
    /// log₂ of an upper bound, where the probability is near 1 or too remote to resolve.
    AtMost(f64),
}

impl Failure {
    /// log₂ of the probability or its bound: at most 0, and −∞ for [`Failure::Never`].
    pub fn log2(self) -> f64 {
        match self {
            Self::Never => f64::NEG_INFINITY,
            Self::About(log2) | Self::AtMost(log2) => log2,
        }
    }

    /// The chance that either of two exchanges fails.
    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Never, only) | (only, Self::Never) => only,
            _ => {
                let (a, b) = (self.log2(), other.log2());
                let log2 = a.max(b) + (-(a - b).abs()).exp2().ln_1p() / LN_2;
                let exact = matches!((self, other), (Self::About(_), Self::About(_)));
                Self::capped(log2, exact)
            }
        }
    }

    fn capped(log2: f64, exact: bool) -> Self {
        if log2 >= 0.0 {
            Self::AtMost(0.0)
        } else if exact {
            Self::About(log2)
        } else {
            Self::AtMost(log2)
        }
    }
}

/// With fewer products the transform of their sum decays too slowly to be cut short.
const MIN_DIMENSION: u32 = 16;

/// The least modulus at which every decoding tolerates some error.
const MIN_MODULUS: u64 = 32;

/// The rounding error of compression is tabulated over all of `0..q`.
const MAX_COMPRESSED_MODULUS: u64 = 1 << 16;

impl Exchange {
    /// What the parties' values differ by: at one position, or summed over one group. Under
    /// [`Decoding::Signal`] the difference is twice this.
    fn difference(&self) -> Sum {
        let (ours, theirs) = (Law::of(&self.noise), Law::of(&self.responder_noise));
        let product = |left: &Law, right: &[Law]| Term::Product(left.clone(), right.to_vec());
        let products = (product(&ours, std::slice::from_ref(&theirs)), 2 * self.n);
        Sum::new(match self.decoding {
            Decoding::Signal => vec![products, (Term::Sample(ours), 1), (Term::Sample(theirs), 1)],
            Decoding::CrossRounding { .. } if self.dropped_bits > 0 => {
                let [rounding, refill] = Law::rounding(self.dropped_bits);
                vec![
                    (product(&ours, &[theirs.clone(), rounding.clone()]), self.n),
                    (product(&theirs, &[ours, rounding, refill]), self.n),
                    // The initiator's value is a multiple of 2^drop, as is every threshold, so it
                    // rounds as if it had any low bits. The flip chances assume uniform ones.
                    (Term::Sample(Law::low_bits(self.dropped_bits)), 1),
                    (Term::Sample(theirs), 1),
                ]
            }
            Decoding::CrossRounding { .. } | Decoding::Rounding { .. } => {
                vec![products, (Term::Sample(theirs), 1)]
            }
            Decoding::Groups { size } => vec![
                (Term::Block(ours, theirs.clone(), size), 2 * self.n / size),
                (Term::Sample(theirs), size),
            ],
            Decoding::Compressed { u_bits, v_bits } => {
                let [u, v] = [u_bits, v_bits].map(|bits| Law::compression(self.q, bits));
                vec![
                    (product(&ours, std::slice::from_ref(&ours)), self.n),
                    (product(&ours, &[theirs.clone(), u]), self.n),
                    (Term::Sample(theirs), 1),
                    (Term::Sample(v), 1),
                ]
            }
        })
    }

    fn union_bound(&self, sum: &Sum, [up, down]: [Flip; 2]) -> Failure {
        // A group of g fails through any of 2^g faces, which come in opposite pairs.
        let pairs = match self.decoding {
            Decoding::Groups { size } => (self.positions / size) << (size - 1),
            _ => self.positions,
        };
        let side = |sum: &Sum, flip: &Flip| {
            let tail = tail::mean(sum, flip);
            Failure::capped(tail.ln / LN_2 + f64::from(pairs).log2(), tail.exact)
        };
        let (upwards, negated) = (side(sum, &up), sum.negated());
        if (sum, &up) == (&negated, &down) {
            upwards.or(upwards)
        } else {
            upwards.or(side(&negated, &down))
        }
    }
}

impl Decoding {
    fn check(self, n: u32, q: u64, positions: u32) -> Result<(), Error> {
        match self {
            Self::Signal if q.is_multiple_of(2) => {
                Err(invalid("q", format!("must be odd for a signal, not {q}")))
            }
            Self::Signal => Ok(()),
            Self::CrossRounding { bits } => check("bits per position", bits, 1..=q.ilog2() - 2),
            Self::Rounding { bits } => check("bits per position", bits, 1..=q.ilog2() - 1),
            Self::Groups { size } if size != 2 && size != 4 => {
                Err(invalid("group size", format!("must be 2 or 4, not {size}")))
            }
            Self::Groups { size } => [("n", n), ("positions", positions)]
                .into_iter()
                .find(|(_, count)| !count.is_multiple_of(size))
                .map_or(Ok(()), |(name, count)| {
                    let problem =
                        format!("must be a multiple of the group size {size}, not {count}");
                    Err(invalid(name, problem))
                }),
            Self::Compressed { u_bits, v_bits } => {
                check("q", q, MIN_MODULUS..=MAX_COMPRESSED_MODULUS)?;
                let width = q.next_power_of_two().ilog2();
                check("bits kept of u", u_bits, 1..=width)?;
                check("bits kept of v", v_bits, 1..=width)
            }
        }
    }

    /// The largest [`Exchange::difference`] that is corrected wherever it falls.
    fn tolerance(self, q: u64) -> u64 {
        match self {
            Self::Signal => (q / 4 - 2) / 2,
            Self::CrossRounding { bits } => (q >> (bits + 2)) - 1,
            Self::Rounding { bits } => (q >> (bits + 1)) - 1,
            Self::Compressed { .. } => q / 4 - 1,
            Self::Groups { size } => {
                let size = u128::from(size);
                (3 * u128::from(q) * size / 16 - size / 2) as u64
            }
        }
    }

    /// The chance that a positive difference changes the key, and that a negative one does.
    fn flips(self, q: u64) -> [Flip; 2] {
        let q = q as f64;
        let step = |bits: u32| q / f64::from(bits).exp2();
        let both = |flip: Flip| [flip.clone(), flip];
        // Halves round up, so the two directions differ by one when 2^(bits+1) divides q.
        let rounding = |half: f64| [Flip::From(half.ceil()), Flip::From(half.floor() + 1.0)];
        match self {
            Self::Signal => both(Flip::ramp(q / 8.0, 3.0 * q / 8.0)),
            Self::CrossRounding { bits } => both(Flip::ramp(step(bits + 2), 3.0 * step(bits + 2))),
            Self::Rounding { bits } => rounding(step(bits + 1)),
            Self::Compressed { .. } => rounding(q / 4.0),
            // The hint leaves a point uniform in a square, or in a 24-cell.
            Self::Groups { size: 2 } => both(Flip::ramp(3.0 * q / 8.0, 5.0 * q / 8.0)),
            Self::Groups { .. } => both(Flip::across_24_cell(3.0 * q / 4.0, 5.0 * q / 4.0)),
        }
    }
}
