//! The primal attack through unique SVP (Alkim et al. 2016, §6.3; Albrecht et al. 2017).
//!
//! The lattice has `n` coordinates for the stretched secret, one for the embedding, and
//! `d − n − 1` for samples. BKZ-β finds the planted vector when its projection onto the last `β`
//! Gram-Schmidt directions is no longer than `b*[d − β]`.

use super::branch::over_block_sizes;
use super::cost::{Cost, Method, NEVER};
use super::descent::{BLOCK_SIZE_CAP, descend_coarsely};
use super::problem::Problem;
use super::reduction::{LEAST_BETA, bkz, ln_delta};

pub(super) fn reference(problem: &Problem) -> Cost {
    const STEP: u32 = 5;
    let end = (problem.largest_lattice()).clamp(LEAST_BETA + STEP, BLOCK_SIZE_CAP);
    descend_coarsely(LEAST_BETA..end, STEP, |beta| cost(problem, beta))
}

pub(super) fn wide(problem: &Problem) -> Cost {
    let most = problem.largest_lattice();
    let best = over_block_sizes(most, |beta| cost(problem, beta));
    Cost {
        log2_rop: if best.d <= most { best.log2_rop } else { NEVER },
        ..best
    }
}

/// With the least dimension that works.
pub(super) fn cost(problem: &Problem, beta: u32) -> Cost {
    let (n, most) = (f64::from(problem.n), problem.largest_lattice());
    let (ln_delta, ln_q, ln_sigma) = (ln_delta(beta), problem.ln_q, problem.ln_sigma_e);

    // The condition is ln(σ√β) ≤ (2β − d − 1)·ln δ + V/d, with the log-volume
    // V = (d − n − 1)·ln q + n·ln ξ + ln σ. Times d, it is g(d) ≥ 0 for a concave quadratic.
    let projected = ln_sigma + f64::from(beta).ln() / 2.0;
    let linear = f64::from(2 * beta - 1) * ln_delta + ln_q - projected;
    let constant = ln_sigma + n * problem.ln_xi() - (n + 1.0) * ln_q;
    let g = |d: f64| (linear - d * ln_delta) * d + constant;
    let discriminant = linear * linear + 4.0 * ln_delta * constant;
    let smaller_root = (linear - discriminant.sqrt()) / (2.0 * ln_delta);

    let least = if g(n) >= 0.0 {
        problem.n
    } else if discriminant >= 0.0 && smaller_root >= n {
        most.min(smaller_root.ceil() as u32)
    } else {
        return Cost::new(Method::Usvp, NEVER, beta, problem.n);
    };
    let d = match least.max(beta) {
        d if d == beta && d < most => d + 1,
        d => d,
    };
    let log2_rop = if g(d.into()) >= 0.0 {
        bkz(beta, d)
    } else {
        NEVER
    };
    Cost::new(Method::Usvp, log2_rop, beta, d)
}
