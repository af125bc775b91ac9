//! Key generation.

use core::array;
use core::cmp::Reverse;

use latkex_arith::gaussian::Coins;
use latkex_arith::secret::Wiped;

use super::{N, NttPoly, Poly, Q, Secret, Set, dot};
use crate::model::Given;

/// `â = ŝ₂/ŝ₁`, and the secret. About one candidate in five or six is kept.
pub(super) fn generate_vartime<V: Given<Set>>(coins: &mut Coins) -> (NttPoly, Secret) {
    loop {
        let secret = candidate_vartime::<V>(coins);
        if n_kappa_vartime(&secret, V::SET.kappa) >= V::SET.n_max {
            continue;
        }
        let [s1, s2] = secret
            .0
            .each_ref()
            .map(|s| Poly::from_coefficients(&s[N..]).ntt());
        if !s1.entries().contains(&0) {
            return (&s2 * &inverse(&s1), secret);
        }
    }
}

/// `s₁ = f` and `s₂ = 2g + 1`.
pub(super) fn candidate_vartime<V: Given<Set>>(coins: &mut Coins) -> Secret {
    let [ones, twos] = V::SET.weights;
    Secret([(1, 0), (2, 1)].map(|(scale, constant)| {
        let mut both = Wiped::<i16, { 2 * N }>::default();
        let (negated, s) = both.split_at_mut(N);
        // The last steps of an inside-out shuffle; the earlier ones would move only zeros.
        for (count, at) in (N - ones - twos..N).enumerate() {
            let magnitude = if count < ones { scale } else { 2 * scale };
            s[at] = magnitude * (1 - 2 * i16::from(coins.bit()));
            s.swap(at, coins.below_vartime(at as u32 + 1) as usize);
        }
        s[0] += constant;
        for (negated, s) in negated.iter_mut().zip(s) {
            *negated = -*s;
        }
        both
    }))
}

/// `N_κ`, a bound on `‖S·c‖²` over all challenges.
///
/// Entry `(i, j)` of the Gram matrix depends only on the lag `|i − j|`, so one sort serves all rows.
pub(super) fn n_kappa_vartime(secret: &Secret, kappa: usize) -> i64 {
    let mut lags = Wiped::<(i64, usize), N>(array::from_fn(|lag| {
        let overlaps = secret.0.iter().map(|s| dot(&s[N..], &s[N - lag..]));
        (overlaps.sum(), lag)
    }));
    lags.sort_unstable_by_key(|&(value, _)| Reverse(value));

    let mut rows = Wiped::<i64, N>(array::from_fn(|row| {
        let (mut sum, mut missing) = (0, kappa);
        for &(value, lag) in lags.iter() {
            let copies = usize::from(lag <= row) + usize::from(lag > 0 && row + lag < N);
            sum += value * copies.min(missing) as i64;
            missing = missing.saturating_sub(copies);
            if missing == 0 {
                break;
            }
        }
        sum
    }));
    rows.select_nth_unstable(N - kappa);
    rows[N - kappa..].iter().sum()
}

/// `x^(q − 2)`
fn inverse(x: &NttPoly) -> NttPoly {
    (0..(Q - 2).ilog2()).rev().fold(x.clone(), |power, bit| {
        let square = &power * &power;
        if (Q - 2) >> bit & 1 == 1 {
            &square * x
        } else {
            square
        }
    })
}
