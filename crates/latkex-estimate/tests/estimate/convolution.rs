//! The transform method against direct convolution, with flip chances counted from the decoders.

use std::collections::BTreeMap;

use latkex_estimate::Decoding::{CrossRounding, Groups, Rounding, Signal};
use latkex_estimate::Exchange;

use crate::*;

/// The chances of `first`, `first + 1`, and so on.
#[derive(Clone)]
pub(crate) struct Law {
    first: i64,
    chances: Vec<f64>,
}

impl FromIterator<(i64, f64)> for Law {
    fn from_iter<I: IntoIterator<Item = (i64, f64)>>(outcomes: I) -> Self {
        let mut merged = BTreeMap::new();
        for (x, chance) in outcomes {
            *merged.entry(x).or_insert(0.0) += chance;
        }
        // Far below any probability tested here; it keeps the laws short and free of subnormals.
        merged.retain(|_, chance| *chance > 1e-100);
        let (&first, &last) = (merged.keys().min().unwrap(), merged.keys().max().unwrap());
        let chances = (first..=last).map(|x| merged.get(&x).copied().unwrap_or(0.0));
        Self {
            first,
            chances: chances.collect(),
        }
    }
}

impl Law {
    pub(crate) fn iter(&self) -> impl Iterator<Item = (i64, f64)> {
        (self.first..).zip(self.chances.iter().copied())
    }

    fn plus(&self, other: &Self) -> Self {
        let mut sums = vec![0.0; self.chances.len() + other.chances.len()];
        for (i, p) in self.chances.iter().enumerate() {
            for (sum, q) in sums[i..].iter_mut().zip(&other.chances) {
                *sum += p * q;
            }
        }
        (self.first + other.first..).zip(sums).collect()
    }

    fn times(&self, other: &Self) -> Self {
        let pairs = self
            .iter()
            .flat_map(|(x, p)| other.iter().map(move |(y, q)| (x * y, p * q)));
        pairs.collect()
    }

    fn copies(&self, count: u32) -> Self {
        if count == 1 {
            return self.clone();
        }
        let half = self.copies(count / 2);
        let even = half.plus(&half);
        if count % 2 == 1 {
            even.plus(self)
        } else {
            even
        }
    }

    fn log2_union(&self, positions: u32, flip: impl Fn(i64) -> f64) -> f64 {
        (f64::from(positions) * self.iter().map(|(x, p)| p * flip(x)).sum::<f64>()).log2()
    }
}

pub(crate) fn binomial_law(k: u32) -> Law {
    Law::from_iter([(-1, 0.25), (0, 0.5), (1, 0.25)]).copies(k)
}

fn table_law(weights: &[u32]) -> Law {
    let total = f64::from(2 * weights.iter().sum::<u32>() - weights[0]);
    let last = weights.len() as i64 - 1;
    let chance = |x: i64| f64::from(weights[x.unsigned_abs() as usize]) / total;
    (-last..=last).map(|x| (x, chance(x))).collect()
}

fn lwe_difference(noise: &Law, n: u32) -> Law {
    noise.times(noise).copies(2 * n).plus(noise)
}

/// The share of `0..q` at which a decoder goes wrong.
fn share(q: i64, wrong: impl Fn(i64) -> bool) -> f64 {
    (0..q).filter(|&v| wrong(v)).count() as f64 / q as f64
}

#[test]
fn cross_rounding() {
    for (n, log2_q, bits, weights) in [(352, 11, 1, D1), (16, 8, 1, D1), (592, 12, 2, D2)] {
        let (q, quarter) = (1i64 << log2_q, 1 << (log2_q - bits - 2));
        let wrong = |v: i64, error: i64| {
            let w = (v + error).rem_euclid(q);
            let carry =
                [0, v / (2 * quarter) % 2, v / (2 * quarter) % 2, 1][(w / quarter % 4) as usize];
            ((v + 2 * quarter) / (4 * quarter) - (w / (4 * quarter) + carry)) % (1 << bits) != 0
        };
        let direct = lwe_difference(&table_law(weights), n)
            .log2_union(64, |error| share(q, |v| wrong(v, error)));
        let exchange = Exchange::new(n, q as u64, table(weights), CrossRounding { bits }, 64);
        assert_near("Frodo", exchange.unwrap().failure().log2(), direct, 1e-6);
    }
}

#[test]
fn rounding() {
    let direct = lwe_difference(&table_law(FRODOKEM_1344), 1344)
        .log2_union(64, |error| f64::from((error + 2048) >> 12 != 0));
    let exchange = Exchange::new(
        1344,
        1 << 16,
        table(FRODOKEM_1344),
        Rounding { bits: 4 },
        64,
    );
    assert_near("FrodoKEM", exchange.unwrap().failure().log2(), direct, 1e-6);
}

#[test]
fn signal() {
    let (n, q, psi) = (128, 3329i64, binomial_law(8));
    let centred = |x: i64| (x + q / 2).rem_euclid(q) - q / 2;
    let wrong = |x: i64, beta: i64, error: i64| {
        let shift = i64::from((centred(x) - beta).abs() > q / 4) * (q / 2);
        (centred(x + shift) - centred(x + shift + 2 * error)) % 2 != 0
    };
    let flip = |error| {
        (0..2)
            .map(|beta| share(q, |x| wrong(x, beta, error)) / 2.0)
            .sum()
    };
    let direct = lwe_difference(&psi, n).plus(&psi).log2_union(n, flip);
    let exchange = Exchange::new(n, q as u64, binomial(8), Signal, n).unwrap();
    assert_near("Ding", exchange.failure().log2(), direct, 0.02);
}

#[test]
fn compression() {
    let rounding = |bits: i32| -> Law {
        let scale = 2f64.powi(bits) / 3329.0;
        let error = |x: f64| ((x * scale).round() / scale + 1e-9).round() - x;
        (0..3329)
            .map(|x| (error(f64::from(x)) as i64, 1.0 / 3329.0))
            .collect()
    };
    let (secret, error) = (binomial_law(3), binomial_law(2));
    let products = secret
        .times(&secret)
        .plus(&secret.times(&error.plus(&rounding(10))));
    let difference = products.copies(512).plus(&error).plus(&rounding(4));
    let direct = difference.log2_union(256, |x| f64::from(4 * x.abs() > 3329));
    let computed = failure::ml_kem(2, 3, 10, 4).failure().log2();
    assert_near("ML-KEM-512", computed, direct, 1e-6);
}

#[test]
fn groups_through_every_face() {
    let (n, q, psi) = (64, 257, binomial_law(2));
    for size in [2u32, 4] {
        let g = size as usize;
        let tolerance = 3 * q * i64::from(size) / 16 - i64::from(size / 2);
        let draw = |index: usize, j: usize| index / 5usize.pow(j as u32) % 5;
        let through_face = |signs: usize| {
            // Every s and e in Z[X]/(X^g + 1), and the signed sum of their product's coefficients.
            let block: Law = (0..5usize.pow(2 * size))
                .map(|index| {
                    let value = |j| draw(index, j) as i64 - 2;
                    let sum = (0..g * g).map(|pair| {
                        let (i, j) = (pair / g, pair % g);
                        let negative = (i + j >= g) != (signs >> ((i + j) % g) & 1 == 1);
                        value(i) * value(g + j) * if negative { -1 } else { 1 }
                    });
                    let chance = (0..2 * g).map(|j| psi.chances[draw(index, j)]);
                    (sum.sum(), chance.product())
                })
                .collect();
            let total = block.copies(2 * n / size).plus(&psi.copies(size));
            total
                .log2_union(n / size, |x| f64::from(x > tolerance))
                .exp2()
        };
        let direct = (0..1 << size).map(through_face).sum::<f64>().log2();
        let exchange = Exchange::new(n, q as u64, binomial(2), Groups { size }, n).unwrap();
        assert_near("groups", exchange.failure_bound().log2(), direct, 1e-6);
    }
}
