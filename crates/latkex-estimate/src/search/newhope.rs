//! NewHope-like sets. The width of the binomial noise is left open.

use super::{Candidate, Found, Goal};
use crate::attack::first_where;
use crate::{Attacks, Decoding, Exchange, Lwe, MAX_DIMENSION, Noise};

/// Smallest first, so that the first hit rules out nearly all the rest.
pub(super) fn candidates(goal: &Goal) -> Vec<impl Candidate> {
    let mut candidates = Vec::new();
    for n in (LEAST_DIMENSION.ilog2()..=MAX_DIMENSION.ilog2()).map(|log2| 1 << log2) {
        // Both sizes take the same bandwidth, and groups of four correct more.
        let Some(group) = [4, 2].into_iter().find(|group| n / group >= goal.key_bits) else {
            continue;
        };
        let moduli = (2 * n + 1..MODULUS_LIMIT).step_by(2 * n as usize);
        candidates.extend(moduli.filter(is_prime).map(|q| NewHope { n, q, group }));
    }
    candidates.sort_by_key(NewHope::message_bytes);
    candidates
}

/// Smaller rings are weak at any noise that lets the parties agree.
const LEAST_DIMENSION: u32 = 128;
const MODULUS_LIMIT: u32 = 1 << 20;
const NARROWEST: u32 = 2;
const WIDEST: u32 = 32;

struct NewHope {
    n: u32,
    q: u32,
    group: u32,
}

impl Candidate for NewHope {
    fn complete(&self, goal: &Goal, max_bytes: u64) -> Option<Found> {
        if self.message_bytes().iter().sum::<u64>() > max_bytes {
            return None;
        }
        let k = first_where(NARROWEST..=WIDEST, |k| self.secure(goal, k).is_some());
        let (attacks, noise) = (self.secure(goal, k)?, Noise::binomial(k).ok()?);

        let (q, decoding) = (u64::from(self.q), Decoding::Groups { size: self.group });
        let exchange = Exchange::new(self.n, q, noise.clone(), decoding, self.n);
        let failure = exchange.ok()?.failure();
        (failure.log2() <= goal.log2_failure).then(|| Found {
            n: self.n,
            q,
            sigma: noise.sigma(),
            noise,
            decoding,
            matrix: None,
            dropped_bits: 0,
            key_bits: self.n / self.group,
            message_bytes: self.message_bytes(),
            attacks,
            failure,
        })
    }
}

impl NewHope {
    /// The attacks with noise `ψk`, if they cost enough.
    fn secure(&self, goal: &Goal, k: u32) -> Option<Attacks> {
        let sigma = Noise::binomial(k).ok()?.sigma();
        let lwe = Lwe::new(self.n, f64::from(self.q), sigma, 2 * self.n).ok()?;
        let attacks = lwe.attacks(goal.model).ok()?;
        (attacks.bits(goal.attacker) >= goal.bits && !attacks.is_weak()).then_some(attacks)
    }

    fn message_bytes(&self) -> [u64; 2] {
        let width = self.q.next_power_of_two().ilog2();
        [width, width + 2].map(|bits| u64::from(self.n * bits / 8))
    }
}

fn is_prime(q: &u32) -> bool {
    (2..=q.isqrt()).all(|divisor| !q.is_multiple_of(divisor))
}
