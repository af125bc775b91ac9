//! The plain dual attack (Micciancio and Regev 2009; Albrecht 2017).
//!
//! Short vectors of the scaled dual lattice turn the samples into values modulo `q` that are
//! slightly biased. Enough of them tell the samples from random with probability 0.99.

use std::f64::consts::{LOG2_E, PI};

use super::branch::over_block_sizes;
use super::cost::{Cost, Method, NEVER, log2_sum};
use super::descent::{BLOCK_SIZE_CAP, descend_coarsely};
use super::problem::Problem;
use super::reduction::{LEAST_BETA, ln_delta, ln_rho, short_vectors};

/// The original keeps `β` below `m`, although the lattice has up to `m + n` dimensions.
pub(super) fn reference(problem: &Problem) -> Cost {
    const STEP: u32 = 8;
    let end = problem.m.clamp(LEAST_BETA + STEP, BLOCK_SIZE_CAP);
    descend_coarsely(LEAST_BETA..end, STEP, |beta| cost(problem, beta))
}

pub(super) fn wide(problem: &Problem) -> Cost {
    over_block_sizes(problem.m + problem.n, |beta| cost(problem, beta))
}

pub(super) fn cost(problem: &Problem, beta: u32) -> Cost {
    let (n, ln_delta) = (problem.n, ln_delta(beta));
    // The scale c = σs·q/σe evens out the noise from the secret and from the error.
    let ln_c = problem.ln_sigma_s + problem.ln_q - problem.ln_sigma_e;
    let best_d = (f64::from(n) * ln_c.max(0.0) / ln_delta).sqrt().ceil() as u32;
    let m = best_d.saturating_sub(n).clamp(1, problem.m);
    let d = n + m;

    // The noise as a fraction of q. The original takes ρ at the stand-in dimension 2β.
    let ln_s = ln_rho(beta, 2 * beta) + problem.ln_sigma_s + f64::from(d) * ln_delta
        - f64::from(m) / f64::from(d) * ln_c;
    let log2_advantage = -2.0 * PI * PI * (2.0 * ln_s).exp() * LOG2_E;
    let log2_rop = if log2_advantage < -1024.0 {
        NEVER
    } else {
        let log2_wanted = log2_vectors(log2_advantage);
        log2_sum(log2_wanted, short_vectors(beta, d, log2_wanted))
    };
    Cost {
        m: Some(m),
        ..Cost::new(Method::Dual, log2_rop, beta, d)
    }
}

/// `N = ⌈2·ln 0.02 / ln(1 − ε²)⌉` vectors of advantage `ε` reach an advantage of 0.99.
fn log2_vectors(log2_advantage: f64) -> f64 {
    if log2_advantage > 0.99_f64.log2() {
        return 0.0;
    }
    // The original forms 1 − ε² with this many bits, which leaves a small ε² one or two. That
    // moves N by up to 0.6 bit either way, and is kept so that both searches share one formula.
    let precision = (2.0 * (-log2_advantage).ceil()).max(53.0);
    let log2_square = (2.0 * log2_advantage + precision).exp2().round().log2() - precision;
    let wanted = 2.0 * 0.02_f64.ln();
    if log2_square < -60.0 {
        return (-wanted).log2() - log2_square;
    }
    (wanted / (-log2_square.exp2()).ln_1p()).ceil().log2()
}
