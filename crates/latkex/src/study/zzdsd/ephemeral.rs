//! Drawing an ephemeral key, on the spot or from a stock.

use alloc::borrow::Cow;
use alloc::vec;
use alloc::vec::Vec;

use latkex_arith::aes::Stream;
use latkex_arith::gaussian::{Coins, VartimeSampler, Ziggurat};
use latkex_arith::secret::Buffer;
use latkex_arith::wide::NttPoly;

use super::{Secret, Set, Transcript};

/// An ephemeral key that has passed the rejection step.
pub(super) struct Ephemeral {
    pub(super) x: Vec<u8>,
    /// `s·d + r`
    pub(super) r_hat: NttPoly,
    /// The hash that gave `d`.
    pub(super) transcript: Transcript,
}

/// What does not depend on the peer, and so can be drawn before it is known.
#[derive(Default)]
pub(super) struct Stock {
    pub(super) candidates: Vec<Candidate>,
    errors: Vec<Buffer<i32>>,
}

/// `x = a·r + 2f`, before the rejection step.
pub(super) struct Candidate {
    masks: [Buffer<i32>; 2],
    r: NttPoly,
    x: Vec<u8>,
}

/// One party's noise at `σ₂`. It takes from the stock first.
pub(super) struct Source<'a> {
    set: &'static Set,
    secret: &'a Secret,
    stock: &'a mut Stock,
    sampler: Cow<'static, Ziggurat>,
    coins: Coins,
}

impl<'a> Source<'a> {
    pub(super) fn new(
        set: &'static Set,
        secret: &'a Secret,
        stock: &'a mut Stock,
        stream: Stream,
    ) -> Self {
        Self {
            set,
            secret,
            stock,
            sampler: (set.ephemeral_noise.sampler)().get(),
            coins: Coins::new(stream),
        }
    }

    /// Draws until the stock has `count` of each.
    pub(super) fn fill_vartime(&mut self, count: usize) {
        while self.stock.candidates.len() < count {
            let candidate = self.new_candidate_vartime();
            self.stock.candidates.push(candidate);
        }
        while self.stock.errors.len() < count {
            let error = self.noise_vartime();
            self.stock.errors.push(error);
        }
    }

    /// `g`
    pub(super) fn error_vartime(&mut self) -> Buffer<i32> {
        (self.stock.errors.pop()).unwrap_or_else(|| self.noise_vartime())
    }

    pub(super) fn ephemeral_vartime(&mut self, transcript: Transcript) -> Ephemeral {
        loop {
            if let Some(ephemeral) = self.try_ephemeral_vartime(transcript) {
                return ephemeral;
            }
        }
    }

    /// Keeps `z = (s·d + r, e·d + f)` with the probability that hides `s` and `e` in it.
    pub(super) fn try_ephemeral_vartime(&mut self, transcript: Transcript) -> Option<Ephemeral> {
        let candidate = self.stock.candidates.pop();
        let Candidate {
            masks,
            r: mut r_hat,
            x,
        } = candidate.unwrap_or_else(|| self.new_candidate_vartime());
        let (Secret { s, e, .. }, (transcript, d)) =
            (self.secret, self.set.challenge(transcript, &x));

        // The bias is exp(−m/2σ₂²), where m = 2σ₂²·ln M + 2⟨z, v⟩ − ‖v‖² and z = v + (r, f).
        let (sigma, tau) = (
            self.set.ephemeral_noise.sigma.value(),
            f64::from(self.set.tau),
        );
        let mut m = (sigma * sigma * (24.0 * tau + 1.0) / (tau * tau)) as i64;
        for (part, mask) in [s, e].into_iter().zip(&masks) {
            let v = (part * &d).inverse_ntt().centred();
            let terms = (v.iter().zip(mask.iter())).map(|(v, &mask)| v * (v + 2 * i64::from(mask)));
            m += terms.sum::<i64>();
        }
        let is_kept = (self.sampler.density()).exp_coin_vartime(m.max(0) as u64, &mut self.coins);
        is_kept.then(|| {
            r_hat += &(s * &d);
            Ephemeral {
                x,
                r_hat,
                transcript,
            }
        })
    }

    fn new_candidate_vartime(&mut self) -> Candidate {
        let (ring, masks) = (&self.set.ring, [(); 2].map(|()| self.noise_vartime()));
        let (r, mut x) = (ring.ntt(1, &masks[0]), vec![0; ring.bytes()]);
        (&self.secret.a * &r).encode_with_error(2, &masks[1], &mut x);
        Candidate { masks, r, x }
    }

    fn noise_vartime(&mut self) -> Buffer<i32> {
        let mut noise = Buffer::zeroed(self.set.ring.degree());
        self.sampler.fill_vartime(&mut self.coins, &mut noise);
        noise
    }
}
