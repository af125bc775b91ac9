//! From close polynomials to equal bits, one a coefficient. Bits are packed low bit first.

use super::Poly;
use super::modular::Modulus;
use crate::simd::dispatch;

impl Poly {
    /// Ding's signal: 0 within `⌊q/4⌋` of the coefficient's bit of `dither`, else 1.
    pub fn signal(&self, dither: &[u8], signal: &mut [u8]) {
        self.map_bits(dither, signal, |q, x, beta| {
            let quarter = q.value >> 2;
            1 - within(q, q.centre(x) - beta, -quarter, quarter + 1)
        });
    }

    /// `Mod₂`: the parity of the centred `x + signal·(q − 1)/2`. An even error of up to
    /// `⌊q/4⌋ − 1` leaves it as it is.
    pub fn parity(&self, signal: &[u8], key: &mut [u8]) {
        self.map_bits(signal, key, |q, x, w| {
            q.centre(q.add(x, -w & (q.value >> 1))) & 1
        });
    }

    /// Peikert's cross-rounding and rounding of `2x − ē`, where `ē` is the coefficient's bit of
    /// `plus` less that of `minus`.
    pub fn cross_round(&self, [plus, minus]: [&[u8]; 2], hint: &mut [u8], key: &mut [u8]) {
        let q = self.ring.q.opaque();
        assert!(
            [plus, minus, hint, key]
                .iter()
                .all(|bits| 8 * bits.len() == self.values.len())
        );
        let groups = self.values.as_chunks::<8>().0;
        dispatch!(|_| for (i, group) in groups.iter().enumerate() {
            let (mut hints, mut keys) = (0, 0);
            for (j, x) in group.iter().enumerate() {
                let doubled = 2 * x - bit(plus[i], j) + bit(minus[i], j);
                // Only −1 is outside [0, 2q), and it belongs to the upper half.
                let upper = 1 - within(q, doubled, 0, q.value);
                let rounded = within(q, 2 * doubled, q.value, 3 * q.value);
                hints |= (rounded ^ upper) << j;
                keys |= rounded << j;
            }
            (hint[i], key[i]) = (hints as u8, keys as u8);
        });
    }

    /// The key of [`Self::cross_round`], from a polynomial within `⌊q/8⌋ − 1` of the one there.
    pub fn reconcile(&self, hint: &[u8], key: &mut [u8]) {
        self.map_bits(hint, key, |q, x, hint| {
            within(q, 8 * x + (-hint & (2 * q.value)), 3 * q.value, 7 * q.value)
        });
    }

    /// Adds `⌊q/2⌋` for each set bit of `message`.
    pub fn add_message(&mut self, message: &[u8]) {
        assert_eq!(8 * message.len(), self.values.len());
        let q = self.ring.q.opaque();
        let groups = self.values.as_chunks_mut::<8>().0;
        dispatch!(|_| for (group, &byte) in groups.iter_mut().zip(message) {
            for (j, x) in group.iter_mut().enumerate() {
                let mask = -q.is_negative(i64::from(byte) << (63 - j));
                *x = q.add(*x, mask & (q.value >> 1));
            }
        });
    }

    /// `⌊2x/q⌉ mod 2` of each coefficient `x` of `self − mask`: the message, if the error is below
    /// `⌊q/4⌋`.
    pub fn read_message(&self, mask: &Self, message: &mut [u8]) {
        assert!(mask.values.len() == self.values.len() && 8 * message.len() == self.values.len());
        let q = self.ring.q.opaque();
        let groups = self
            .values
            .as_chunks::<8>()
            .0
            .iter()
            .zip(mask.values.as_chunks::<8>().0);
        dispatch!(|_| for ((group, mask), byte) in groups.zip(message) {
            let mut bits = 0;
            for j in 0..8 {
                bits |= within(q, 4 * q.lift(group[j] - mask[j]), q.value, 3 * q.value) << j;
            }
            *byte = bits as u8;
        });
    }

    /// Each bit of `output` is `rule` of a coefficient and its bit of `input`.
    #[inline(always)]
    fn map_bits(&self, input: &[u8], output: &mut [u8], rule: impl Fn(Modulus, i64, i64) -> i64) {
        assert!(input.len() == output.len() && 8 * input.len() == self.values.len());
        let (q, groups) = (self.ring.q.opaque(), self.values.as_chunks::<8>().0);
        dispatch!(
            |_| for ((group, &input), output) in groups.iter().zip(input).zip(output) {
                let mut bits = 0;
                for (j, &x) in group.iter().enumerate() {
                    bits |= rule(q, x, bit(input, j)) << j;
                }
                *output = bits as u8;
            }
        );
    }
}

/// 1 if `low ≤ x < high`, else 0.
#[inline(always)]
fn within(q: Modulus, x: i64, low: i64, high: i64) -> i64 {
    q.is_negative((x - low) ^ (x - high))
}

#[inline(always)]
fn bit(byte: u8, index: usize) -> i64 {
    i64::from(byte) >> index & 1
}
