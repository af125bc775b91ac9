//! The core-SVP cost of the primal and dual attacks (Alkim et al. 2016, §6; Bos et al. 2016, §4).
//!
//! The formulas are those behind the papers' tables, which differ slightly from the printed ones:
//! the lattice has dimension `d = n + m`, and a dual vector has length `δ^d·q^(n/d)`. Where secret
//! and error differ, the narrower is stretched to the size of the wider (Bai and Galbraith 2014).

use std::f64::consts::{E, LOG2_E, PI};

use crate::attack::{ATTACKERS, Attack, Attacker, Attacks, Model, first_where};
use crate::error::Error;
use crate::instance::{Instance, MIN_BLOCK_SIZE};

impl Instance {
    /// The cheapest primal and dual attacks, in core-SVP bits.
    ///
    /// Refuses noise so wide that the secret is not the shortest solution of the equations.
    pub fn attacks(&self, model: Model) -> Result<Attacks, Error> {
        let lattice = Lattice::new(self);
        let primal = lattice.primal(model).ok_or_else(|| self.too_noisy())?;
        let dual = lattice.dual(model);
        Ok(Attacks { primal, dual })
    }
}

/// Bounds the scan over block sizes. No attack on a usable problem wants this many.
pub(crate) const MAX_SAMPLES: u32 = 1 << 20;

/// The δ of Chen 2013, as a logarithm. It is asymptotic, and wrong for blocks of 40 or less.
pub(crate) fn ln_root_hermite(b: f64) -> f64 {
    ((PI * b).ln() / b + (b / (2.0 * PI * E)).ln()) / (2.0 * b - 2.0)
}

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

/// The coordinates of secret and error. An attack keeps `n + m` of them, the narrow ones first.
struct Lattice {
    n: u32,
    samples: u32,
    ln_q: f64,
    /// The wider of the two deviations.
    sigma: f64,
    /// How many coordinates are narrower than that, and by what factor.
    narrow: u32,
    ln_stretch: f64,
    secret_is_wider: bool,
}

impl Lattice {
    fn new(instance: &Instance) -> Self {
        let (secret, error) = (instance.secret_sigma(), instance.error_sigma());
        let samples = instance
            .samples()
            .unwrap_or(u64::MAX)
            .min(MAX_SAMPLES.into()) as u32;
        Self {
            n: instance.n(),
            samples,
            ln_q: instance.q().ln(),
            sigma: secret.max(error),
            narrow: if secret > error {
                samples
            } else {
                instance.n()
            },
            ln_stretch: (secret / error).ln().abs(),
            secret_is_wider: secret > error,
        }
    }

    fn primal(&self, model: Model) -> Option<Attack> {
        let bkz = self
            .block_sizes()
            .find(|bkz| bkz.finds_secret(bkz.best_samples()))?;
        Some(Attack {
            samples: self.samples_used(bkz.fewest_samples(|m| bkz.finds_secret(m))),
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
            samples: self
                .samples_used(bkz.fewest_samples(|m| bkz.log2_dual_repeats(model, m) <= repeats)),
            block_size: bkz.b,
            bits: best.map(|(bits, _)| bits),
        }
    }

    /// Each coordinate of a wide secret that is left out takes a further sample to eliminate.
    fn samples_used(&self, m: u32) -> u32 {
        if self.secret_is_wider {
            (self.n + m).min(self.samples)
        } else {
            m
        }
    }

    fn block_sizes(&self) -> impl Iterator<Item = Bkz<'_>> {
        (MIN_BLOCK_SIZE..=self.n + self.samples).map(|b| Bkz::new(self, b))
    }
}

/// BKZ with block size `b`, run on one problem.
struct Bkz<'a> {
    lattice: &'a Lattice,
    b: u32,
    /// `δ` is the root Hermite factor.
    ln_delta: f64,
}

impl<'a> Bkz<'a> {
    fn new(lattice: &'a Lattice, b: u32) -> Self {
        let ln_delta = ln_root_hermite(b.into());
        Self {
            lattice,
            b,
            ln_delta,
        }
    }

    /// `ln(δ^d·q^(n/d))`, less what stretching gains. Both attacks depend on `m` through this
    /// alone, and want it small.
    fn ln_length(&self, m: u32) -> f64 {
        let d = self.lattice.n + m;
        let stretched = self.lattice.narrow.min(d);
        f64::from(d) * self.ln_delta + self.ln_dual_volume(stretched) / f64::from(d)
    }

    fn ln_dual_volume(&self, stretched: u32) -> f64 {
        let lattice = self.lattice;
        f64::from(lattice.n) * lattice.ln_q - f64::from(stretched) * lattice.ln_stretch
    }

    /// The length is convex in `d`, so no scan over `m` is needed. It is least at
    /// `√(ln volume / ln δ)` on one side of the last narrow coordinate, or else there.
    fn best_samples(&self) -> u32 {
        let Lattice {
            n, samples, narrow, ..
        } = *self.lattice;
        let least_at = |stretched| (self.ln_dual_volume(stretched) / self.ln_delta).sqrt() as u32;
        let d = least_at(0).min(least_at(narrow).max(narrow));
        let [below, above] =
            [d, d + 1].map(|d| d.saturating_sub(n).clamp(self.least_samples(), samples));
        if self.ln_length(below) <= self.ln_length(above) {
            below
        } else {
            above
        }
    }

    /// A block must fit in the lattice.
    fn least_samples(&self) -> u32 {
        self.b.saturating_sub(self.lattice.n).max(1)
    }

    fn fewest_samples(&self, suffice: impl Fn(u32) -> bool) -> u32 {
        first_where(self.least_samples()..=self.best_samples(), suffice)
    }

    /// `σ√b < δ^(2b−d−1)·q^(m/d)`.
    fn finds_secret(&self, m: u32) -> bool {
        let b = f64::from(self.b);
        (self.lattice.sigma * b.sqrt()).ln()
            < (2.0 * b - 1.0) * self.ln_delta + self.lattice.ln_q - self.ln_length(m)
    }

    /// Distinguishing takes `1/ε²` short vectors, and each sieve yields a whole list of them.
    fn log2_dual_repeats(&self, model: Model, m: u32) -> f64 {
        let tau = (self.ln_length(m) - self.lattice.ln_q).exp() * self.lattice.sigma;
        let log2_epsilon = model.log2_advantage_factor() - 2.0 * PI * PI * tau * tau * LOG2_E;
        let log2_list = Attacker::Plausible.bits_per_dimension() * f64::from(self.b);
        (-2.0 * log2_epsilon - log2_list).max(0.0)
    }
}
