//! An instance as the attacks see it.

use crate::instance::Instance;

/// An instance in normal form, reduced to its sizes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Problem {
    pub(super) n: u32,
    /// The number of samples. "Unlimited" is more than any attack asks for.
    pub(super) m: u32,
    pub(super) ln_q: f64,
    /// The greatest number below `q`, as far as a `u32` goes.
    pub(super) below_q: u32,
    pub(super) sigma_s: f64,
    pub(super) ln_sigma_s: f64,
    pub(super) ln_sigma_e: f64,
}

impl Problem {
    pub(super) fn new(instance: &Instance) -> Self {
        let n = instance.n();
        let mut m = instance.samples().unwrap_or(UNLIMITED).min(UNLIMITED) as u32;
        let (mut sigma_s, mut sigma_e) = (instance.secret_sigma(), instance.error_sigma());
        if sigma_e < sigma_s {
            if m >= 2 * n {
                // n samples trade the secret for n entries of the error (Applebaum et al. 2009).
                (sigma_s, m) = (sigma_e, m - n);
            } else if m == n {
                (sigma_s, sigma_e) = (sigma_e, sigma_s);
            }
        }
        let q = instance.q();
        Self {
            n,
            m,
            ln_q: q.ln(),
            below_q: (q.exact().map_or(q.log2().exp2().ceil(), |q| q as f64) - 1.0) as u32,
            sigma_s,
            ln_sigma_s: sigma_s.ln(),
            ln_sigma_e: sigma_e.ln(),
        }
    }

    /// `ξ` stretches a narrow secret to the size of the error (Bai and Galbraith 2014).
    pub(super) fn ln_xi(&self) -> f64 {
        (self.ln_sigma_e - self.ln_sigma_s).max(0.0)
    }

    /// `M`, the largest dimension of a primal attack. The original charges for a secret that is
    /// wider than the error in no other way, and adds nothing for the embedding coordinate.
    pub(super) fn largest_lattice(&self) -> u32 {
        if self.ln_sigma_s <= self.ln_sigma_e {
            self.m + self.n
        } else {
            self.m
        }
    }
}

/// The largest lattice that any attack wants has a dimension under 2²⁶.
const UNLIMITED: u64 = 1 << 30;
