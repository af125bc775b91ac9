//! Frodo's round-and-truncate, and unequal sides.

use std::collections::BTreeMap;

use latkex_estimate::search::{Family, Found, Goal};
use latkex_estimate::{Attacker, Decoding, Exchange, Noise};

type Law = BTreeMap<i64, f64>;

fn combined(a: &Law, b: &Law, rule: fn(i64, i64) -> i64) -> Law {
    let mut law = Law::new();
    for ((&x, p), (&y, q)) in a.iter().flat_map(|a| b.iter().map(move |b| (a, b))) {
        *law.entry(rule(x, y)).or_default() += p * q;
    }
    law
}

fn sum(a: &Law, b: &Law) -> Law {
    combined(a, b, |x, y| x + y)
}

fn exchange(n: u32, q: u64, noise: &Noise, bits: u32, entries: u32, drop: u32) -> Exchange {
    let exchange = Exchange::new(
        n,
        q,
        noise.clone(),
        Decoding::CrossRounding { bits },
        entries,
    );
    exchange.unwrap().with_dropped_bits(drop).unwrap()
}

#[test]
fn the_failure_rate_is_that_of_a_plain_convolution() {
    let (n, noise) = (16, Noise::binomial(1).unwrap());
    let psi = Law::from([(-1, 0.25), (0, 0.5), (1, 0.25)]);
    for (log_q, drop) in [(8, 1), (9, 2), (9, 3), (11, 4)] {
        let step = 1i64 << drop;
        let uniform = |value: fn(i64, i64) -> i64| {
            Law::from_iter((0..step).map(|x| (value(x, step), 1.0 / step as f64)))
        };
        let rounded = sum(&psi, &uniform(|x, step| (x + step / 2) / step * step - x));
        let refilled = sum(&rounded, &uniform(|x, step| x - step / 2));
        let [ours, theirs] = [rounded, refilled].map(|error| combined(&psi, &error, |x, y| x * y));
        let term = sum(&ours, &theirs);
        let difference = (0..n).fold(sum(&psi, &uniform(|x, _| x)), |total, _| sum(&total, &term));

        // One key bit: the chance of a wrong one rises from q/8 to 3q/8.
        let eighth = f64::from(1 << (log_q - 3));
        let flip = |x: i64| ((x.abs() as f64 - eighth) / (2.0 * eighth)).clamp(0.0, 1.0);
        let expected: f64 = difference.iter().map(|(&x, chance)| chance * flip(x)).sum();
        let computed = exchange(n, 1 << log_q, &noise, 1, 1, drop).failure().log2();
        assert!(
            (computed - expected.log2()).abs() < 0.01,
            "drop {drop}: {computed}, not {expected}"
        );
    }
}

#[test]
fn dropping_bits_needs_room_and_the_right_decoding() {
    let new =
        |q, decoding| Exchange::new(64, q, Noise::binomial(1).unwrap(), decoding, 64).unwrap();
    let cross = Decoding::CrossRounding { bits: 4 };
    for (exchange, drop, cause) in [
        (new(1 << 15, cross), 10, "drop must be from 0 to 9"),
        (new(12289, cross), 1, "a power of two"),
        (
            new(1 << 15, Decoding::Rounding { bits: 4 }),
            1,
            "cross-rounding",
        ),
    ] {
        let refusal = exchange.with_dropped_bits(drop).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

fn search(goal: Goal) -> (Found, u64) {
    let found = goal.search(Family::Frodo, |_, _| {}).unwrap();
    let bytes = found.message_bytes().iter().sum();
    (found, bytes)
}

#[test]
fn the_search_drops_all_the_bits_that_it_can() {
    let goal = Goal::new(Attacker::Classical, 100.0, -30.0, 256).unwrap();
    let ((plain, plain_bytes), (found, bytes)) =
        (search(goal), search(goal.with_truncation(u32::MAX)));
    assert!(
        plain.dropped_bits() == 0 && found.dropped_bits() > 0 && bytes < plain_bytes,
        "{found:?}"
    );

    let (Some([columns, rows]), Decoding::CrossRounding { bits }) =
        (found.matrix(), found.decoding())
    else {
        panic!("{found:?}");
    };
    let (n, q, drop) = (found.n(), found.q(), found.dropped_bits());
    let failure = |drop| exchange(n, q, found.noise(), bits, columns * rows, drop).failure();
    assert_eq!(failure(drop), found.failure());
    assert!(failure(drop).log2() <= -30.0 && failure(drop + 1).log2() > -30.0);
    assert_eq!(
        found.message_bytes()[0],
        u64::from(n * columns * (q.ilog2() - drop) / 8)
    );
}

#[test]
fn a_given_side_moves_the_bytes_to_the_other_party() {
    let goal = Goal::new(Attacker::Classical, 80.0, -30.0, 128).unwrap();
    let (found, _) = search(goal.with_sides(None, Some(2)).unwrap());
    let [first, reply] = found.message_bytes();
    assert!(
        found.matrix().unwrap()[1] == 2 && found.key_bits() >= 128 && first > 4 * reply,
        "{found:?}"
    );
    assert!(goal.with_sides(Some(0), None).is_err());
}
