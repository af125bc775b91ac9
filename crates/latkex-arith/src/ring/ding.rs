//! Ding's exchange in NewHope's ring, with the bytes that the wide kernels give for it.

use super::modular::Modulus;
use super::{NttPoly, Order, Poly, Uniform};
use crate::aes::Stream;
use crate::pack::Layout;
use crate::secret::Wiped;
use crate::simd::{Simd, Vector, dispatch, vectors, vectors_mut};

const Q: i16 = 12289;
const N: usize = 1024;
const BIT: Layout = Layout::little_endian(1);

impl Poly<Q, N> {
    /// `factor` times `ψ16`, each sample being the ones of a 32-bit word of `stream`, less 16.
    pub fn word_binomial(factor: i16, stream: &mut Stream) -> Self {
        let (mut poly, mut words) = (Self::default(), Wiped::<[u8; 4], N>::default());
        stream.fill(words.as_flattened_mut());
        dispatch!(|_| for (x, &word) in poly.0.iter_mut().zip(&*words) {
            let ones = u32::from_le_bytes(word).count_ones() as i16;
            *x = ones.wrapping_sub(16).wrapping_mul(factor);
        });
        poly
    }

    /// Ding's signal: 0 within `⌊q/4⌋` of the coefficient's bit of `dither`, else 1.
    pub fn signal(&self, dither: &[u8], signal: &mut [u8]) {
        let mut bits = unpacked(dither);
        dispatch!(
            |simd| for (x, bit) in vectors(&*self.0).iter().zip(vectors_mut(&mut *bits)) {
                let x = centred(simd, simd.load(x)) - simd.load(bit);
                (x.is_greater(simd.splat(Q / 4)) | simd.splat(-(Q / 4)).is_greater(x)).store(bit);
            }
        );
        BIT.pack(&*bits, signal);
    }

    /// `Mod₂`: the parity of the centred `x + signal·(q − 1)/2`.
    pub fn parity(&self, signal: &[u8], key: &mut [u8]) {
        let mut bits = unpacked(signal);
        dispatch!(
            |simd| for (x, bit) in vectors(&*self.0).iter().zip(vectors_mut(&mut *bits)) {
                centred(simd, simd.load(x) + simd.load(bit) * simd.splat(Q / 2)).store(bit);
            }
        );
        BIT.pack(&*bits, key);
    }
}

impl NttPoly<Q, N> {
    /// A uniform public element: in bit-reversed order, the low 14 bits of the 64-bit little-endian
    /// words of `stream`, without the values of `q` or more.
    pub fn uniform_from_long_words_vartime(mut stream: Stream) -> Self {
        // A quarter of the words are skipped, so this is nearly always enough.
        let (mut poly, mut first) = (Self::default(), [0; 2 * 1408]);
        let mut shorten = |short: &mut [u8]| {
            let mut words = [[0; 8]; 128];
            for short in short.as_chunks_mut().0.chunks_mut(words.len()) {
                stream.fill(words[..short.len()].as_flattened_mut());
                dispatch!(|_| for (short, &word) in short.iter_mut().zip(&words) {
                    // The sampler of 16-bit words skips −1, and keeps what is below q.
                    let value = u64::from_le_bytes(word) as i16 & 0x3fff;
                    *short = (value | (Q - 1 - value) >> 15).to_le_bytes();
                });
            }
        };
        shorten(&mut first);
        Uniform::default().fill_vartime::<Q, 16>(&mut poly, Order::BitReversed, &first, shorten);
        poly
    }
}

fn unpacked(bytes: &[u8]) -> Wiped<i16, N> {
    let mut bits = Wiped::default();
    BIT.unpack(bytes, &mut *bits);
    bits
}

/// Takes any `x`; the result is in `(−q/2, q/2)`.
#[inline(always)]
fn centred<S: Simd>(simd: S, x: S::Vector) -> S::Vector {
    let x = Modulus::<Q>::canonical(simd, x);
    x - (x.is_greater(simd.splat(Q / 2)) & simd.splat(Q))
}

#[cfg(all(test, not(miri)))]
mod tests {
    use alloc::vec::Vec;

    use super::*;
    use crate::testing::on_each_backend;
    use crate::wide::Ring;

    static WIDE: Ring = Ring::prime::<12289, N>();

    #[test]
    fn every_coefficient_gives_the_bits_of_the_wide_kernels() {
        on_each_backend(|| {
            for (start, byte) in (-Q..Q)
                .step_by(N)
                .flat_map(|start| [(start, 0), (start, 0xff)])
            {
                let values: Vec<_> = (start..).take(N).collect();
                let poly = Poly::<Q, N>::from_coefficients(&values);
                let wide = WIDE.poly(&values.into_iter().map(i64::from).collect::<Vec<_>>());
                let [mut ours, mut theirs] = [[0; N / 8]; 2];
                poly.signal(&[byte; N / 8], &mut ours);
                wide.signal(&[byte; N / 8], &mut theirs);
                assert_eq!(ours, theirs);
                poly.parity(&[byte; N / 8], &mut ours);
                wide.parity(&[byte; N / 8], &mut theirs);
                assert_eq!(ours, theirs);
            }
        });
    }

    /// About one seed in 50 needs more than the first words.
    #[test]
    fn public_elements_are_those_of_the_wide_kernels() {
        on_each_backend(|| {
            for seed in 0..=255 {
                let [mut ours, mut theirs] = [[0; NttPoly::<Q, N>::BYTES]; 2];
                let stream = || Stream::new(&[seed; 32]);
                NttPoly::uniform_from_long_words_vartime(stream())
                    .encode(Order::BitReversed, &mut ours);
                WIDE.uniform_vartime(stream())
                    .encode_with_error(0, &[0; N], &mut theirs);
                assert_eq!(ours, theirs);
            }
        });
    }
}
