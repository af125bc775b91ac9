//! The wide search, held to trying every setting.

use super::branch::Landscape;
use super::cost::{Cost, NEVER};
use super::dual_hybrid::Hybrid;
use super::problem::Problem;
use super::reduction::{LEAST_BETA, one_block};
use super::{bdd, dual, dual_hybrid, usvp};
use crate::Distribution::{self, Gaussian, Sparse};
use crate::Instance;

/// Narrow and wide secrets; few, enough and many samples; block sizes from 40 to the whole lattice.
fn problems() -> impl Iterator<Item = Problem> {
    let gaussian = |sigma| Gaussian { sigma };
    [
        (72, 257, gaussian(3.0), gaussian(3.0), 72),
        (64, 127, gaussian(4.0), gaussian(4.0), 200),
        (96, 127, Distribution::BINARY, gaussian(3.0), 150),
        (110, 61, Distribution::TERNARY, Distribution::TERNARY, 60),
        (80, 521, gaussian(6.0), gaussian(2.0), 140),
        (90, 257, gaussian(5.0), gaussian(1.0), 90),
        (100, 67, Sparse { plus: 6, minus: 6 }, gaussian(4.0), 100),
        (60, 1 << 12, gaussian(2.0), gaussian(2.0), 120),
        (40, 31, gaussian(2.5), gaussian(2.5), 25),
    ]
    .into_iter()
    .map(|(n, q, secret, error, m)| Instance::new(n, q.into(), secret, error, Some(m)).unwrap())
    .map(|instance| Problem::new(&instance))
}

#[track_caller]
fn assert_is_least(problem: &Problem, found: Cost, all: impl Iterator<Item = Cost>) {
    let least = all.map(|cost| cost.log2_rop).fold(NEVER, f64::min);
    let agree = found.log2_rop == least || (found.log2_rop - least).abs() <= 1e-5;
    assert!(agree, "{problem:?}: {found:?}, but the least is {least}");
}

#[test]
fn the_attacks_without_guessing() {
    for problem in &problems().collect::<Vec<_>>() {
        let most = problem.largest_lattice();
        let embeddings = (LEAST_BETA..=most).map(|beta| usvp::cost(problem, beta));
        assert_is_least(problem, usvp::wide(problem), embeddings);

        let decodings = (LEAST_BETA..=most)
            .flat_map(|beta| (problem.n..=most).map(move |d| bdd::cost(problem, beta, d, d)));
        assert_is_least(problem, bdd::wide(problem), decodings);

        let duals = (LEAST_BETA..=problem.m + problem.n).map(|beta| dual::cost(problem, beta));
        assert_is_least(problem, dual::wide(problem), duals);
    }
}

#[test]
fn the_hybrid_attack() {
    for problem in problems() {
        let (attack, found) = (
            Hybrid::with_real_samples(&problem),
            dual_hybrid::wide(&problem),
        );
        let affordable = |&beta: &u32| one_block(beta) < found.log2_rop;
        let most_beta = (LEAST_BETA..).take_while(affordable).last().unwrap();
        let mut all = Vec::new();
        for p in 2..=problem.below_q.min(130) {
            // The FFT alone takes over p^(t+1) gates, and each guess over one bit.
            let affordable =
                |t: &u32| *t == 0 || f64::from(t + 1) * f64::from(p).log2() < found.log2_rop;
            for t in (0..problem.n).take_while(affordable) {
                for zeta in 0..(problem.n - t).min(found.log2_rop as u32) {
                    let betas = LEAST_BETA..=most_beta;
                    let costs = betas.map(|beta| attack.cost([beta, zeta, t, p]));
                    all.extend(costs.reduce(Cost::or_cheaper));
                }
            }
        }
        assert_is_least(&problem, found, all.into_iter());
    }
}
