//! The dual attack with guessing and an FFT (MATZOV 2022, after Guo and Johansson 2021).
//!
//! Of the secret's `n` entries, `ζ` are enumerated, `t` are found modulo a small `p` by an FFT, and
//! the other `n′` stay in the lattice, beside `m` samples.

use std::f64::consts::{E, LN_2, LOG2_E, PI};

use super::branch::{self, Landscape, Span};
use super::cost::{Cost, Method, NEVER, log2_sum};
use super::descent::{BLOCK_SIZE_CAP, descend, walk, works_no_dearer};
use super::problem::Problem;
use super::reduction::{
    LEAST_BETA, MOST_BETA, blocks, last_sieve_after, ln_delta, one_block, repeats, short_vectors,
    sieve,
};

/// Four nested local searches. The original takes `n` samples, whether or not there are so many.
pub(super) fn reference(problem: &Problem) -> Cost {
    const STEP: usize = 10;
    let (attack, n) = (Hybrid::new(problem, problem.n), problem.n);
    let over_beta = |p, zeta, t| {
        let end = (problem.m.saturating_sub(zeta + t)).clamp(LEAST_BETA + 1, BLOCK_SIZE_CAP);
        let cost = |beta| attack.cost_at(beta, zeta, t, p);
        descend(LEAST_BETA..=end - 1, works_no_dearer, cost).1
    };
    let later = |end| (0..end).step_by(STEP).skip(1);
    let over_t = |p, zeta| {
        walk(
            over_beta(p, zeta, 0),
            later(n - zeta).map(|t| over_beta(p, zeta, t)),
        )
    };
    let over_zeta = |p| walk(over_t(p, 0), later(n).map(|zeta| over_t(p, zeta)));

    let mut best = over_zeta(2);
    for p in 3..=problem.below_q {
        let probe = over_zeta(p);
        if !works_no_dearer(&probe, &best) {
            break;
        }
        best = probe;
        // This is the early stop: with a wide secret, the FFT pays only at a larger p.
        if best.t == Some(0) {
            break;
        }
    }
    best
}

pub(super) fn wide(problem: &Problem) -> Cost {
    let betas = [LEAST_BETA, (problem.m + problem.n).min(MOST_BETA)];
    let (entries, moduli) = ([0, problem.n - 1], [2, problem.below_q.max(2)]);
    branch::minimum(
        &Hybrid::with_real_samples(problem),
        [betas, entries, entries, moduli],
    )
}

pub(super) struct Hybrid<'a> {
    problem: &'a Problem,
    /// The samples in the lattice.
    m: u32,
    /// `H`, the entropy of one entry of the secret.
    entropy: f64,
    /// log₂ of the expected number of guesses `G` is `ζ` times the first, plus the second.
    guesses: (f64, f64),
}

impl<'a> Hybrid<'a> {
    pub(super) fn with_real_samples(problem: &'a Problem) -> Self {
        Self::new(problem, problem.m.min(problem.n))
    }

    /// These formulas are for a Gaussian, and the original applies them to every distribution.
    fn new(problem: &'a Problem, m: u32) -> Self {
        let sigma = problem.sigma_s;
        let alpha = (PI * sigma).powi(2);
        let entropy = (0.5 + ((2.0 * PI).sqrt() * sigma / alpha.tanh()).ln()) / LN_2;
        let ln_a = 8.0 * alpha * (-2.0 * alpha).exp() * alpha.tanh();
        let for_each_entry = 1.0 + (ln_a - 0.5) * LOG2_E + entropy;
        let once = -(-(-0.5 / (sigma * sigma)).exp_m1()).log2();
        Self {
            problem,
            m,
            entropy,
            guesses: (for_each_entry, once),
        }
    }

    /// `T(β, d, N) + T_guess`, for `ζ + t < n`.
    fn cost_at(&self, beta: u32, zeta: u32, t: u32, p: u32) -> Cost {
        let kept = self.problem.n - zeta - t;
        let d = self.m + kept;
        let ln_noise = self.ln_mean_scale(kept) + ln_vector_growth(beta, d);
        let log2_wanted = self.log2_vectors(ln_noise, zeta, t, [p, p]);
        let guessing = self.guessing(zeta, t, p, log2_wanted);
        let log2_rop = log2_sum(short_vectors(beta, d, log2_wanted), guessing);
        Cost {
            m: Some(self.m),
            zeta: Some(zeta),
            t: Some(t),
            p: Some(p),
            ..Cost::new(Method::DualHybrid, log2_rop, beta, d)
        }
    }

    /// `ln(σe^(m/d)·(σs·q)^(n′/d) / q)`. Times [`ln_vector_growth`], this is the noise `ℓ` that one
    /// dual vector carries, as a fraction of `q`.
    fn ln_mean_scale(&self, kept: u32) -> f64 {
        let (problem, m, kept) = (self.problem, f64::from(self.m), f64::from(kept));
        (m * (problem.ln_sigma_e - problem.ln_q) + kept * problem.ln_sigma_s) / (m + kept)
    }

    /// `N`, for a failure probability of ½; given a span of `p`, a lower bound on it.
    fn log2_vectors(&self, ln_noise: f64, zeta: u32, t: u32, [p_low, p_high]: Span) -> f64 {
        let t = f64::from(t);
        let from_noise = 4.0 * PI * PI * (2.0 * ln_noise).exp();
        let from_rounding = t / 3.0 * (PI * self.problem.sigma_s / f64::from(p_high)).powi(2);
        // The original does mix bits with natural logarithms here.
        let candidates = f64::from(zeta) * self.entropy + t * f64::from(p_low).ln() + LN_2;
        (from_noise + from_rounding) * LOG2_E + candidates.log2()
    }

    /// `T_guess = G·(1024·t·p^(t+1) + 640·N)`: for each guess, an FFT at 1024 gates a product, and
    /// four additions of 160 gates for each vector.
    fn guessing(&self, zeta: u32, t: u32, p: u32, log2_wanted: f64) -> f64 {
        let fft = (1024.0 * f64::from(t)).log2() + f64::from(t + 1) * f64::from(p).log2();
        let (for_each_entry, once) = self.guesses;
        f64::from(zeta) * for_each_entry + once + log2_sum(fft, 640_f64.log2() + log2_wanted)
    }

    /// A block must fit in the largest lattice that the samples allow.
    fn fits(&self, beta: u32, removed: u32) -> bool {
        let Problem { n, m, .. } = *self.problem;
        removed < n && beta <= (m + n - removed).max(LEAST_BETA)
    }
}

/// `ln(√(4/3)·√(β/2πe)·δ^(d−β))`, which falls as `β` grows.
fn ln_vector_growth(beta: u32, d: u32) -> f64 {
    let sieved = (4.0 / 3.0 * f64::from(beta) / (2.0 * PI * E)).ln() / 2.0;
    sieved + (f64::from(d) - f64::from(beta)) * ln_delta(beta)
}

/// The settings are `[β, ζ, t, p]`.
impl Landscape<4> for Hybrid<'_> {
    fn cost(&self, [beta, zeta, t, p]: [u32; 4]) -> Cost {
        if !self.fits(beta, zeta + t) {
            return Cost::new(Method::DualHybrid, NEVER, beta, self.m);
        }
        // Without an FFT, p has no effect.
        self.cost_at(beta, zeta, t, if t == 0 { 2 } else { p })
    }

    fn bound(&self, [[beta_low, beta_high], zeta, t, p]: [Span; 4]) -> f64 {
        if !self.fits(beta_low, zeta[0] + t[0]) || (t[1] == 0 && p[0] > 2) {
            return NEVER;
        }
        let kept = [1, 0].map(|end| self.problem.n.saturating_sub(zeta[end] + t[end]).max(1));
        let [d_low, d_high] = kept.map(|kept| self.m + kept);
        let ln_scale = self.ln_mean_scale(kept[0]).min(self.ln_mean_scale(kept[1]));
        let ln_noise = ln_scale + ln_vector_growth(beta_high, d_low);
        let log2_wanted = self.log2_vectors(ln_noise, zeta[0], t[0], p);

        // The last sieve is cut to the lattice's dimension, but only if a block is smaller than that.
        let fewest_blocks = d_low.saturating_sub(beta_high);
        let k_low = last_sieve_after(beta_low, fewest_blocks);
        let k_low = if beta_low < d_high {
            k_low.min(d_low)
        } else {
            k_low
        };
        let k_high = last_sieve_after(beta_high, d_high.saturating_sub(beta_low));
        let k_high = if beta_high < d_high {
            k_high.min(d_high)
        } else {
            k_high
        };

        let lll = 3.0 * f64::from(d_low).log2();
        let bkz = log2_sum(lll, blocks(beta_high, d_low) + one_block(beta_low));
        let vectors = repeats(k_high, log2_wanted) + log2_sum(bkz, sieve(k_low.into()));
        log2_sum(vectors, self.guessing(zeta[0], t[0], p[0], log2_wanted))
    }

    fn slack(&self, [beta, zeta, t, p]: [Span; 4]) -> [f64; 4] {
        let width = |[low, high]: Span| f64::from(high - low);
        let [p_low, p_high] = p.map(|p| f64::from(p).log2());
        [
            width(beta),
            self.guesses.0 * width(zeta),
            p_high * width(t),
            (p_high - p_low) * f64::from(t[1]),
        ]
    }
}
