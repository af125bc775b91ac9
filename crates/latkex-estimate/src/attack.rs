//! The core-SVP cost of the primal and dual attacks (Alkim et al. 2016, §6; Bos et al. 2016, §4).
//!
//! The formulas are those behind the papers' tables, which differ slightly from the printed ones:
//! the lattice has dimension `d = n + m`, and a dual vector has length `δ^d·q^(n/d)`.

use std::f64::consts::{E, LOG2_E, PI};
use std::ops::RangeInclusive;

use crate::MAX_DIMENSION;
use crate::error::{Error, check, invalid};
use crate::noise::check_sigma;

/// Below this block size enumeration can beat sieving, so the model overstates the cost.
pub const WEAK_BELOW_BLOCK_SIZE: u32 = 200;

/// An LWE problem whose secret and error have the same standard deviation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lwe {
    n: u32,
    q: f64,
    sigma: f64,
    samples: u32,
}

impl Lwe {
    /// A problem of dimension `n`, of which the attacker sees `samples` equations modulo `q`.
    ///
    /// Only the size of `q` matters, so it is a float and may be as large as 2¹⁰²³.
    pub fn new(n: u32, q: f64, sigma: f64, samples: u32) -> Result<Self, Error> {
        check("n", n, 1..=MAX_DIMENSION)?;
        check("q", q, 2.0..=f64::MAX)?;
        check_sigma(sigma)?;
        check("samples", samples, 1..=MAX_SAMPLES)?;
        if n + samples < MIN_BLOCK_SIZE {
            let problem = format!(
                "plus samples must be at least {MIN_BLOCK_SIZE}, the least block size \
                 of the model, not {n} + {samples}"
            );
            return Err(invalid("n", problem));
        }
        Ok(Self {
            n,
            q,
            sigma,
            samples,
        })
    }

    /// The dimension.
    pub fn n(&self) -> u32 {
        self.n
    }

    /// The standard deviation of secret and error.
    pub fn sigma(&self) -> f64 {
        self.sigma
    }

    /// How many equations the attacker sees.
    pub fn samples(&self) -> u32 {
        self.samples
    }

    /// The cheapest primal and dual attacks.
    ///
    /// Refuses noise so wide that the secret is not the shortest solution of the equations.
    pub fn attacks(&self, model: Model) -> Result<Attacks, Error> {
        let primal = self.primal(model).ok_or_else(|| {
            let problem = format!(
                "{} is too large for q = {} and {} samples: \
                 they do not determine the secret, so no block size finds it",
                self.sigma, self.q, self.samples
            );
            invalid("sigma", problem)
        })?;
        let dual = self.dual(model);
        Ok(Attacks { primal, dual })
    }
}

/// Whose convention counts the cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Model {
    /// One sieve in dimension `b` costs `2^(c·b)`.
    #[default]
    NewHope,
    /// It costs `b·2^(c·b)`, and a dual vector has four times the advantage.
    Frodo,
}

/// Which sieve the attacker has: the `c` in `2^(c·b)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Attacker {
    /// The best known classical sieve, `c ≈ 0.292`.
    Classical,
    /// The quantum sieve of Laarhoven 2015, `c ≈ 0.265`.
    Quantum,
    /// One that costs only the size of its list, `c ≈ 0.2075`.
    Plausible,
}

/// Both attacks on one problem.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attacks {
    primal: Attack,
    dual: Attack,
}

impl Attacks {
    /// Finds the secret as a unique shortest vector.
    pub fn primal(&self) -> Attack {
        self.primal
    }

    /// Tells the samples from random with short vectors of the dual lattice.
    pub fn dual(&self) -> Attack {
        self.dual
    }

    /// The security level: log₂ of the cost of the cheaper attack.
    pub fn bits(&self, attacker: Attacker) -> f64 {
        self.primal.bits(attacker).min(self.dual.bits(attacker))
    }

    /// Whether an attack needs a block size below [`WEAK_BELOW_BLOCK_SIZE`].
    pub fn is_weak(&self) -> bool {
        self.primal.block_size.min(self.dual.block_size) < WEAK_BELOW_BLOCK_SIZE
    }
}

/// One attack at its best settings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attack {
    samples: u32,
    block_size: u32,
    bits: [f64; ATTACKERS.len()],
}

impl Attack {
    /// The number of samples `m` that a classical attacker uses.
    pub fn samples(&self) -> u32 {
        self.samples
    }

    /// The BKZ block size `b` that a classical attacker uses.
    pub fn block_size(&self) -> u32 {
        self.block_size
    }

    /// log₂ of the cost, unrounded, with `m` and `b` chosen afresh for this attacker.
    pub fn bits(&self, attacker: Attacker) -> f64 {
        self.bits[attacker as usize]
    }
}

/// The first of `range` where `holds`, which must hold at the end and never turn false again.
pub(crate) fn first_where(range: RangeInclusive<u32>, holds: impl Fn(u32) -> bool) -> u32 {
    let (mut low, mut high) = range.into_inner();
    while low < high {
        let middle = low + (high - low) / 2;
        if holds(middle) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    low
}

/// The formula for `δ` is an asymptotic one, and wrong for smaller blocks.
const MIN_BLOCK_SIZE: u32 = 50;

/// Bounds the scan over block sizes. No attack on a usable problem wants this many.
const MAX_SAMPLES: u32 = 1 << 20;

const ATTACKERS: [Attacker; 3] = [Attacker::Classical, Attacker::Quantum, Attacker::Plausible];

impl Attacker {
    fn bits_per_dimension(self) -> f64 {
        let square: f64 = match self {
            Self::Classical => 3.0 / 2.0,
            Self::Quantum => 13.0 / 9.0,
            Self::Plausible => 4.0 / 3.0,
        };
        square.log2() / 2.0
    }
}

impl Model {
    fn sieve_bits(self, attacker: Attacker, block_size: u32) -> f64 {
        let b = f64::from(block_size);
        attacker.bits_per_dimension() * b
            + match self {
                Self::NewHope => 0.0,
                Self::Frodo => b.log2(),
            }
    }

    fn log2_advantage_factor(self) -> f64 {
        match self {
            Self::NewHope => 0.0,
            Self::Frodo => 2.0,
        }
    }
}

impl Lwe {
    fn primal(&self, model: Model) -> Option<Attack> {
        let bkz = self
            .block_sizes()
            .find(|bkz| bkz.finds_secret(bkz.best_samples()))?;
        Some(Attack {
            samples: bkz.fewest_samples(|m| bkz.finds_secret(m)),
            block_size: bkz.b,
            bits: ATTACKERS.map(|attacker| model.sieve_bits(attacker, bkz.b)),
        })
    }

    fn dual(&self, model: Model) -> Attack {
        let mut best = ATTACKERS.map(|_| (f64::INFINITY, MIN_BLOCK_SIZE));
        for bkz in self.block_sizes() {
            let repeats = bkz.log2_dual_repeats(model, bkz.best_samples());
            let mut can_improve = false;
            for (attacker, best) in ATTACKERS.into_iter().zip(&mut best) {
                let sieve = model.sieve_bits(attacker, bkz.b);
                can_improve |= sieve < best.0;
                if sieve + repeats < best.0 {
                    *best = (sieve + repeats, bkz.b);
                }
            }
            if !can_improve {
                break;
            }
        }
        let bkz = Bkz::new(self, best[Attacker::Classical as usize].1);
        let repeats = bkz.log2_dual_repeats(model, bkz.best_samples());
        Attack {
            samples: bkz.fewest_samples(|m| bkz.log2_dual_repeats(model, m) <= repeats),
            block_size: bkz.b,
            bits: best.map(|(bits, _)| bits),
        }
    }

    fn block_sizes(&self) -> impl Iterator<Item = Bkz<'_>> {
        (MIN_BLOCK_SIZE..=self.n + self.samples).map(|b| Bkz::new(self, b))
    }
}

/// BKZ with block size `b`, run on one problem.
struct Bkz<'a> {
    lwe: &'a Lwe,
    b: u32,
    /// `δ` is the root Hermite factor.
    ln_delta: f64,
    ln_q: f64,
}

impl<'a> Bkz<'a> {
    fn new(lwe: &'a Lwe, block_size: u32) -> Self {
        let b = f64::from(block_size);
        Self {
            lwe,
            b: block_size,
            ln_delta: ((PI * b).ln() / b + (b / (2.0 * PI * E)).ln()) / (2.0 * b - 2.0),
            ln_q: lwe.q.ln(),
        }
    }

    /// `ln(δ^d·q^(n/d))`. Both attacks depend on `m` through this alone, and want it small.
    fn ln_length(&self, m: u32) -> f64 {
        let (n, d) = (f64::from(self.lwe.n), f64::from(self.lwe.n + m));
        d * self.ln_delta + n / d * self.ln_q
    }

    /// The length is convex in `d` and least at `√(n·ln q / ln δ)`, so no scan over `m` is needed.
    fn best_samples(&self) -> u32 {
        let d = (f64::from(self.lwe.n) * self.ln_q / self.ln_delta).sqrt() as u32;
        let [below, above] = [d, d + 1].map(|d| {
            d.saturating_sub(self.lwe.n)
                .clamp(self.least_samples(), self.lwe.samples)
        });
        if self.ln_length(below) <= self.ln_length(above) {
            below
        } else {
            above
        }
    }

    /// A block must fit in the lattice.
    fn least_samples(&self) -> u32 {
        self.b.saturating_sub(self.lwe.n).max(1)
    }

    fn fewest_samples(&self, suffice: impl Fn(u32) -> bool) -> u32 {
        first_where(self.least_samples()..=self.best_samples(), suffice)
    }

    /// `σ√b < δ^(2b−d−1)·q^(m/d)`.
    fn finds_secret(&self, m: u32) -> bool {
        let b = f64::from(self.b);
        (self.lwe.sigma * b.sqrt()).ln()
            < (2.0 * b - 1.0) * self.ln_delta + self.ln_q - self.ln_length(m)
    }

    /// Distinguishing takes `1/ε²` short vectors, and each sieve yields a whole list of them.
    fn log2_dual_repeats(&self, model: Model, m: u32) -> f64 {
        let tau = (self.ln_length(m) - self.ln_q).exp() * self.lwe.sigma;
        let log2_epsilon = model.log2_advantage_factor() - 2.0 * PI * PI * tau * tau * LOG2_E;
        let log2_list = Attacker::Plausible.bits_per_dimension() * f64::from(self.b);
        (-2.0 * log2_epsilon - log2_list).max(0.0)
    }
}
