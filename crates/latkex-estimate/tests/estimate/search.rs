//! The parameter search.

use std::sync::Mutex;

use latkex_estimate::Attacker::{Classical, Plausible, Quantum};
use latkex_estimate::renyi::Divergence;
use latkex_estimate::search::{Family, Found, Goal};
use latkex_estimate::{Decoding, Error, Exchange, Lwe, Model};

use crate::*;

fn bytes(found: &Found) -> u64 {
    found.message_bytes().iter().sum()
}

#[test]
fn frodos_goal_is_met_in_no_more_than_its_bandwidth() {
    let goal = Goal::new(Quantum, 128.0, -40.0, 256).unwrap();
    let reports = Mutex::new(Vec::new());
    let record = |done, total| reports.lock().unwrap().push((done, total));
    let found = goal
        .with_model(Model::Frodo)
        .search(Family::Frodo, record)
        .unwrap();
    assert!(bytes(&found) <= 11280 + 11288, "{found:?}");

    let (n, q, [columns, rows]) = (found.n(), found.q(), found.matrix().unwrap());
    let level = |n: u32| {
        let cost = attacks::attacks(Model::Frodo, n, q, found.sigma(), n + columns.max(rows));
        let divergence = Divergence::new(found.noise(), found.sigma()).unwrap();
        divergence.post_reduction(cost.bits(Quantum), n * (columns + rows) + columns * rows)
    };
    assert!(level(n) >= 128.0 && level(n - 8) < 128.0);
    let exchange = Exchange::new(
        n,
        q,
        found.noise().clone(),
        found.decoding(),
        columns * rows,
    );
    assert!(exchange.unwrap().failure().log2() <= -40.0);
    assert!(found.key_bits() >= 256);
    let entries = u64::from(n * (columns + rows));
    let hint = u64::from(columns * rows).div_ceil(8);
    assert_eq!(bytes(&found), entries * u64::from(q.ilog2()) / 8 + hint);

    let mut reports = reports.into_inner().unwrap();
    reports.sort_unstable();
    let total = reports.len() as u64;
    assert!(
        total > 1000
            && reports
                .into_iter()
                .eq((1..=total).map(|done| (done, total)))
    );
}

#[test]
fn newhopes_goal_is_met_in_its_bandwidth() {
    let goal = Goal::new(Quantum, 255.0, -100.0, 256).unwrap();
    let found = goal.search(Family::NewHope, |_, _| {}).unwrap();
    assert_eq!((found.n(), found.q()), (1024, 12289));
    assert_eq!(found.message_bytes(), [1792, 2048]);
    assert_eq!(found.noise(), &binomial(16));
}

#[test]
fn no_smaller_ring_meets_the_goal() {
    let goal = Goal::new(Classical, 110.0, -70.0, 200).unwrap();
    let found = goal.search(Family::NewHope, |_, _| {}).unwrap();
    let meets = |n: u32, q: u64, k: u32| {
        let lwe = Lwe::new(n, q as f64, binomial(k).sigma(), 2 * n).unwrap();
        let exchange = Exchange::new(n, q, binomial(k), Decoding::Groups { size: 2 }, n).unwrap();
        lwe.attacks(Model::NewHope).unwrap().bits(Classical) >= 110.0
            && exchange.failure().log2() <= -70.0
    };
    // A 200-bit key needs n ≥ 512, and at 512 it needs groups of two.
    let least_q = (1025..20_000)
        .step_by(1024)
        .find(|&q| is_prime(q) && (2..=32).any(|k| meets(512, q, k)))
        .unwrap();
    assert_eq!((found.n(), found.q().ilog2()), (512, least_q.ilog2()));
}

#[test]
fn an_impossible_goal_is_reported() {
    let goal = Goal::new(Plausible, 1024.0, -4096.0, 256).unwrap();
    assert_eq!(
        goal.search(Family::Frodo, |_, _| {}),
        Err(Error::NothingFound)
    );
}
