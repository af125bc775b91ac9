//! The primal attack through decoding (Liu and Nguyen 2013).
//!
//! BKZ-β reduces the lattice without the target. One SVP call in dimension `η + 1` finds the
//! closest vector in the projection onto the last `η` directions, and Babai's algorithm lifts it.

use std::f64::consts::{E, PI};

use super::branch::{self, Landscape, Span};
use super::cost::{Cost, Method, NEVER, log2_sum};
use super::descent::{BLOCK_SIZE_CAP, descend, descend_coarsely, no_dearer};
use super::problem::Problem;
use super::reduction::{LEAST_BETA, MOST_BETA, bkz, blocks, ln_delta, one_block};
use super::{babai, usvp};

/// First `β`, with the dimension that suits it; then `d`, downwards only.
pub(super) fn reference(problem: &Problem) -> Cost {
    const STEP: u32 = 2;
    // In a large lattice the original tries no projection beyond its largest block.
    let cost = |beta, d| cost(problem, beta, d, if d <= 4096 { d } else { BLOCK_SIZE_CAP });
    let suited = |beta| {
        (flattest(problem, beta).ceil() as u32)
            .min(problem.largest_lattice())
            .max(beta)
    };

    let usvp = usvp::reference(problem);
    let end = STEP
        + if usvp.works() {
            usvp.beta
        } else {
            BLOCK_SIZE_CAP
        };
    let Cost { beta, d, .. } =
        descend_coarsely(LEAST_BETA..end, STEP, |beta| cost(beta, suited(beta)));
    descend(problem.n..=d.max(problem.n), no_dearer, |d| cost(beta, d)).1
}

pub(super) fn wide(problem: &Problem) -> Cost {
    let most = problem.largest_lattice();
    let betas = [LEAST_BETA, most.clamp(LEAST_BETA, MOST_BETA)];
    branch::minimum(
        &Decoding(problem),
        [betas, [problem.n, most.max(problem.n)]],
    )
}

/// Projections of up to `reach` directions are tried.
pub(super) fn cost(problem: &Problem, beta: u32, d: u32, reach: u32) -> Cost {
    let basis = Basis::new(problem, beta, d.into());
    let eta = basis.eta(reach);
    let log2_rop = if beta > d || eta > d || d > problem.largest_lattice() {
        NEVER
    } else {
        let lifted = d - eta;
        let last_step = log2_sum(bkz(eta + 1, eta + 1), 2.0 * blocks(eta, d));
        let lengths = (eta + 1..=d).map(|from_end| basis.ln_length(from_end).exp());
        babai::log2_repeats(lifted, lengths) + log2_sum(bkz(beta, d), last_step)
    };
    Cost {
        eta: Some(eta),
        ..Cost::new(Method::Bdd, log2_rop, beta, d)
    }
}

/// The dimension at which BKZ-β leaves the last Gram-Schmidt vectors longest.
fn flattest(problem: &Problem, beta: u32) -> f64 {
    let ln_q_over_xi = (problem.ln_q - problem.ln_xi()).max(0.0);
    (f64::from(problem.n) * ln_q_over_xi / ln_delta(beta)).sqrt()
}

/// A reduced basis under the geometric series assumption, in units of the error's deviation.
struct Basis {
    ln_delta: f64,
    /// `V/d − d·ln δ − ln σ`, for the log-volume `V = (d − n)·ln q + n·ln ξ`.
    ln_end: f64,
}

impl Basis {
    fn new(problem: &Problem, beta: u32, d: f64) -> Self {
        let (n, ln_delta) = (f64::from(problem.n), ln_delta(beta));
        let ln_volume = (d - n) * problem.ln_q + n * problem.ln_xi();
        let ln_end = ln_volume / d - d * ln_delta - problem.ln_sigma_e;
        Self { ln_delta, ln_end }
    }

    /// `ln ‖b*‖` of the vector that is `from_end` places from the end, the last being 1.
    fn ln_length(&self, from_end: u32) -> f64 {
        self.ln_end + f64::from(2 * from_end - 1) * self.ln_delta
    }

    /// Whether the Gaussian heuristic expects a vector shorter than the planted one, in the
    /// projection of this rank. The rank counts the embedding coordinate.
    fn hides_the_target(&self, rank: u32) -> bool {
        let r = f64::from(rank);
        let ln_volume = (r - 1.0) * (self.ln_end + (r - 1.0) * self.ln_delta);
        let ln_unit_ball = r / 2.0 * PI.ln() - libm::lgamma(r / 2.0 + 1.0);
        (ln_volume - ln_unit_ball) / r < r.ln() / 2.0
    }

    /// `η`: the largest rank that hides the target, or 1 if none does.
    fn eta(&self, reach: u32) -> u32 {
        // By Stirling's bound, x = r − 1 must then have x·(ln_end + x·ln δ) < (x + 1)·½·ln 2πe.
        // The scan starts at that quadratic's root, and takes a few steps instead of d.
        let half_ln = (2.0 * PI * E).ln() / 2.0;
        let slope = half_ln - self.ln_end;
        let root = (slope + (slope * slope + 4.0 * self.ln_delta * half_ln).sqrt())
            / (2.0 * self.ln_delta);
        let largest = (root + 2.0).min(f64::from(reach) + 1.0) as u32;
        (2..=largest)
            .rev()
            .find(|&rank| self.hides_the_target(rank))
            .unwrap_or(1)
    }
}

/// The settings are `[β, d]`.
struct Decoding<'a>(&'a Problem);

impl Landscape<2> for Decoding<'_> {
    fn cost(&self, [beta, d]: [u32; 2]) -> Cost {
        cost(self.0, beta, d, d)
    }

    fn bound(&self, [[beta_low, beta_high], [d_low, d_high]]: [Span; 2]) -> f64 {
        // η falls as β grows, and as d nears the flattest dimension.
        let best_d = flattest(self.0, beta_high).clamp(d_low.into(), d_high.into());
        let eta = Basis::new(self.0, beta_high, best_d).eta(d_high);
        // No block size helps where the whole lattice hides the target.
        let is_hopeless = |d: u32| Basis::new(self.0, beta_high, d.into()).hides_the_target(d + 1);
        if beta_low > d_high || eta > d_high || (is_hopeless(d_low) && is_hopeless(d_high)) {
            return NEVER;
        }
        let lll = 3.0 * f64::from(d_low).log2();
        let reduction = log2_sum(lll, blocks(beta_high, d_low) + one_block(beta_low));
        // Below the least block size, the fitted cost of an SVP call is not monotonic.
        let last_step = if eta < LEAST_BETA {
            0.0
        } else {
            one_block(eta + 1)
        };
        log2_sum(reduction, last_step)
    }

    fn slack(&self, [[beta_low, beta_high], [d_low, d_high]]: [Span; 2]) -> [f64; 2] {
        let growth = f64::from(d_high) / f64::from(d_low);
        [0.3 * f64::from(beta_high - beta_low), 10.0 * growth.log2()]
    }
}
