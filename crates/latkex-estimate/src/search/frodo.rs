//! Frodo-like sets. The dimension is left open.

use super::{Candidate, Found, Goal};
use crate::attack::first_where;
use crate::renyi::{Divergence, best_table};
use crate::{Attacks, Decoding, Error, Exchange, Failure, Lwe, MAX_DIMENSION, Model, Noise};

pub(super) fn candidates(goal: &Goal) -> Result<Vec<impl Candidate>, Error> {
    let mut candidates = Vec::new();
    for sigma in (20..=80).map(|twentieths| f64::from(twentieths) / 20.0) {
        let noise = best_table(sigma, TABLE_BITS, TABLE_ORDER)?;
        let divergence = Divergence::new(&noise, sigma)?;
        for log2_q in 8..=16 {
            candidates.extend((1..=(log2_q - 2).min(8)).rev().filter_map(|bits| {
                Some(Frodo {
                    log2_q,
                    bits,
                    matrix: least_matrix(goal.key_bits.div_ceil(bits), goal.sides)?,
                    sigma,
                    noise: noise.clone(),
                    divergence: divergence.clone(),
                })
            }));
        }
    }
    Ok(candidates)
}

/// The budget and order of the paper's finest table, D4.
const TABLE_BITS: u32 = 16;
const TABLE_ORDER: f64 = 500.0;

/// One AES block yields eight entries of a row.
const DIMENSION_STEP: u32 = 8;

struct Frodo {
    log2_q: u32,
    /// Key bits from each entry.
    bits: u32,
    matrix: [u32; 2],
    sigma: f64,
    noise: Noise,
    divergence: Divergence,
}

impl Candidate for Frodo {
    fn complete(&self, goal: &Goal, max_bytes: u64) -> Option<Found> {
        let within_budget = |drop| {
            let too_large = |steps| {
                let n = steps * DIMENSION_STEP;
                n > MAX_DIMENSION || self.message_bytes(n, drop).iter().sum::<u64>() > max_bytes
            };
            first_where(1..=MAX_DIMENSION / DIMENSION_STEP + 1, too_large) - 1
        };
        // Dropping one more bit buys a larger n only if the next n could bear the loss.
        let mut most = within_budget(0);
        for drop in 1..=goal.most_dropped_bits {
            if self
                .reliable(goal, (most + 1) * DIMENSION_STEP, drop)
                .is_none()
            {
                break;
            }
            most = within_budget(drop);
        }
        let secure = |steps| self.secure(goal, steps * DIMENSION_STEP);
        // Estimates cost in proportion to n, so the dimension is approached from below.
        let mut enough = most.min(128);
        while secure(enough).is_none() {
            if enough == most || self.reliable(goal, enough * DIMENSION_STEP, 0).is_none() {
                return None;
            }
            enough = most.min(2 * enough);
        }
        let n = DIMENSION_STEP * first_where(1..=enough, |steps| secure(steps).is_some());
        let drops = 0..=goal.most_dropped_bits;
        let (drop, failure) = drops
            .map_while(|drop| Some((drop, self.reliable(goal, n, drop)?)))
            .last()?;
        Some(Found {
            failure,
            dropped_bits: drop,
            n,
            q: 1 << self.log2_q,
            noise: self.noise.clone(),
            sigma: self.sigma,
            decoding: self.decoding(),
            matrix: Some(self.matrix),
            key_bits: self.bits * self.entries(),
            message_bytes: self.message_bytes(n, drop),
            attacks: self.secure(goal, n)?,
        })
    }
}

impl Frodo {
    /// The attacks at dimension `n`, if they cost enough.
    fn secure(&self, goal: &Goal, n: u32) -> Option<Attacks> {
        let [columns, rows] = self.matrix;
        let q = f64::from(1 << self.log2_q);
        let lwe = Lwe::new(n, q, self.sigma, n + columns.max(rows)).ok()?;
        let attacks = lwe.attacks(goal.model).ok()?;
        let mut level = attacks.bits(goal.attacker);
        if goal.model == Model::Frodo && level >= goal.bits {
            let draws = n * (columns + rows) + self.entries();
            level = self.divergence.post_reduction(level, draws);
        }
        (level >= goal.bits && !attacks.is_weak()).then_some(attacks)
    }

    /// The failure probability at dimension `n`, if it is low enough.
    fn reliable(&self, goal: &Goal, n: u32, drop: u32) -> Option<Failure> {
        let (q, noise) = (1 << self.log2_q, self.noise.clone());
        let exchange = Exchange::new(n, q, noise, self.decoding(), self.entries()).ok()?;
        Some(exchange.with_dropped_bits(drop).ok()?.failure())
            .filter(|failure| failure.log2() <= goal.log2_failure)
    }

    fn decoding(&self) -> Decoding {
        Decoding::CrossRounding { bits: self.bits }
    }

    fn entries(&self) -> u32 {
        self.matrix[0] * self.matrix[1]
    }

    fn message_bytes(&self, n: u32, drop: u32) -> [u64; 2] {
        let [first, second] = self
            .matrix
            .map(|side| u64::from(n * side) * u64::from(self.log2_q - drop) / 8);
        [first, second + u64::from(self.entries().div_ceil(8))]
    }
}

/// The sides with the least sum, and then the least product, that hold `entries` and keep to the
/// `given` ones.
fn least_matrix(entries: u32, given: [Option<u32>; 2]) -> Option<[u32; 2]> {
    match given {
        [Some(columns), Some(rows)] => (columns * rows >= entries).then_some([columns, rows]),
        [Some(columns), None] => Some([columns, entries.div_ceil(columns)]),
        [None, Some(rows)] => Some([entries.div_ceil(rows), rows]),
        [None, None] => (1..=entries)
            .map(|side| [side, entries.div_ceil(side)])
            .min_by_key(|[a, b]| (a + b, a * b)),
    }
}
