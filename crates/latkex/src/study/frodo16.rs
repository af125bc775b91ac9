//! Frodo (Bos et al. 2016, Figure 1), with the bytes of the authors' program after a leading seed.

use alloc::vec;
use alloc::vec::Vec;
use core::marker::PhantomData;

use latkex_arith::aes::Stream;
use latkex_arith::matrix::{self, Generator, PublicMatrix, SHORT, StoredMatrix};
use latkex_arith::pack::Layout;
use latkex_arith::secret::{Buffer, Wiped, declassify};

use super::kept::KeepsElement;
use crate::model::Given;
use crate::model::exchange::ExchangeCore;
use crate::model::parameters::{Decoding, Noise, Parameters};
use crate::model::random::Random;
#[cfg(feature = "hazmat")]
use crate::model::replay::{GivenNoise, Transcript};
use crate::{Result, SecretBytes};

mod sets;

pub use sets::*;

pub(crate) struct Set {
    n: usize,
    /// `log₂ q`
    d: usize,
    /// Key bits an entry.
    b: usize,
    cdf: &'static [i16],
    sigma: f64,
}

pub(crate) struct Frodo<V>(PhantomData<V>);

const SEED_BYTES: usize = 16;
const SQUARE: usize = SHORT * SHORT;
const HINT: Layout = Layout::little_endian(1);

impl<V: Given<Set>> ExchangeCore for Frodo<V> {
    /// The transpose of `S`.
    type State = Buffer<i16>;
    const MESSAGE_BYTES: [usize; 2] = [
        SEED_BYTES + Self::MATRIX_BYTES,
        Self::MATRIX_BYTES + HINT.bytes(SQUARE),
    ];
    const SHARED_BYTES: usize = Self::KEY.bytes(SQUARE);
    const PARAMETERS: Option<Parameters> = Some(Parameters {
        dimension: V::SET.n,
        modulus: 1 << V::SET.d,
        samples: V::SET.n + SHORT,
        noise: Noise::Table {
            cdf: V::SET.cdf,
            sigma: V::SET.sigma,
        },
        decoding: Decoding::MatrixHint { bits: V::SET.b },
    });

    fn initiate(random: &mut dyn Random) -> Result<(Vec<u8>, Self::State)> {
        let (seed, s_transposed, mut b) = Self::draw_first(&mut random.stream()?);
        Self::a(&seed).add_right_product(&s_transposed, &mut b);
        Ok((Self::first_message(&seed, &b), s_transposed))
    }

    /// Every string of the right length is a first message.
    fn check(_: &[u8]) -> Result<()> {
        Ok(())
    }

    fn respond(first: &[u8], random: &mut dyn Random) -> Result<(Vec<u8>, SecretBytes)> {
        Ok(Self::reply_to(
            &Self::a(first),
            first,
            Self::noise(
                &mut random.stream()?,
                [Self::ENTRIES, Self::ENTRIES, SQUARE],
            ),
        ))
    }

    fn finish(s_transposed: &Self::State, reply: &[u8]) -> Result<SecretBytes> {
        let (b, hint) = reply.split_at(Self::MATRIX_BYTES);
        let mut w = Wiped::<i16, SQUARE>::default();
        matrix::add_product_transposed(
            &matrix::unpacked(Self::PACKED, b, Self::ENTRIES),
            s_transposed,
            &mut *w,
        );
        // The hint says which half of its step `V` was in: round up from ¼ if the upper, else from ¾.
        for (w, hint) in w.iter_mut().zip(&*matrix::unpacked(HINT, hint, SQUARE)) {
            *w = w.wrapping_add((1 + 2 * hint) * Self::QUARTER_STEP);
        }
        Ok(Self::top_bits(&mut *w))
    }

    #[cfg(feature = "hazmat")]
    fn replay(given: &GivenNoise) -> Result<Transcript> {
        let n = Self::ENTRIES;
        let [s, mut b, sp, ep, epp] = given.checked([n, n, n, n, SQUARE])?.map(Buffer::copied);
        let s_transposed = matrix::transposed(&s);
        let seed = crate::model::error::sized::<SEED_BYTES>("seed", given.seed)?;
        // Given noise may be of any size.
        let a = PublicMatrix::new(Generator::Aes, *seed, V::SET.n);
        a.add_right_product(&s_transposed, &mut b);
        let first = Self::first_message(seed, &b);
        let (reply, responder) = Self::reply_to(&a, &first, [sp, ep, epp]);
        let initiator = Self::finish(&s_transposed, &reply)?;
        Ok(Transcript {
            ek: first[SEED_BYTES..].to_vec(),
            ct: reply,
            responder,
            initiator,
        })
    }
}

impl<V: Given<Set>> KeepsElement for Frodo<V> {
    type Kept = ([u8; SEED_BYTES], StoredMatrix);

    fn initiate_keeping(
        kept: &mut Option<Self::Kept>,
        stream: &mut Stream,
    ) -> (Vec<u8>, Self::State) {
        let (seed, s_transposed, mut b) = Self::draw_first(stream);
        let (seed, a) = kept.get_or_insert_with(|| (seed, StoredMatrix::new(&seed, V::SET.n)));
        a.add_right_product(&s_transposed, &mut b);
        (Self::first_message(seed, &b), s_transposed)
    }
}

impl<V: Given<Set>> Frodo<V> {
    const ENTRIES: usize = SHORT * V::SET.n;
    const PACKED: Layout = Layout::big_endian(V::SET.d);
    const KEY: Layout = Layout::big_endian(V::SET.b);
    const MATRIX_BYTES: usize = Self::PACKED.bytes(Self::ENTRIES);
    const QUARTER_STEP: i16 = 1 << (V::SET.d - V::SET.b - 2);

    fn noise<const COUNT: usize>(
        stream: &mut Stream,
        sizes: [usize; COUNT],
    ) -> [Buffer<i16>; COUNT] {
        sizes.map(|size| matrix::noise(V::SET.cdf, size, |random| stream.fill(random)))
    }

    /// The matrix of the seed at the start of `first`, for secrets of the set's own noise.
    fn a(first: &[u8]) -> PublicMatrix {
        PublicMatrix::new(Generator::Aes, core::array::from_fn(|i| first[i]), V::SET.n)
            .for_secrets_within(V::SET.cdf.len())
    }

    /// The seed, the transpose of `S`, and `E`.
    fn draw_first(stream: &mut Stream) -> ([u8; SEED_BYTES], Buffer<i16>, Buffer<i16>) {
        let mut seed = [0; SEED_BYTES];
        stream.fill(&mut seed);
        declassify(&mut seed, "it is sent in the first message");
        let [s_transposed, e] = Self::noise(stream, [Self::ENTRIES; 2]);
        (seed, s_transposed, e)
    }

    /// The seed, and `B = A·S + E`.
    fn first_message(seed: &[u8; SEED_BYTES], b: &[i16]) -> Vec<u8> {
        let mut first = vec![0; Self::MESSAGE_BYTES[0]];
        first[..SEED_BYTES].copy_from_slice(seed);
        Self::PACKED.pack(b, &mut first[SEED_BYTES..]);
        declassify(&mut first[..], "it is the first message");
        first
    }

    /// `B′ = S′·A + E′` and `V = S′·B + E″`, given `S′`, `E′` and `E″`.
    fn reply_to(
        a: &PublicMatrix,
        first: &[u8],
        [s, mut b, mut v]: [Buffer<i16>; 3],
    ) -> (Vec<u8>, SecretBytes) {
        a.add_left_product(&s, &mut b);
        matrix::add_product(
            &s,
            &matrix::unpacked(Self::PACKED, &first[SEED_BYTES..], Self::ENTRIES),
            &mut v,
        );

        let mut reply = vec![0; Self::MESSAGE_BYTES[1]];
        let hint =
            Wiped::<i16, SQUARE>(core::array::from_fn(|i| v[i] >> (V::SET.d - V::SET.b - 1)));
        Self::PACKED.pack(&b, &mut reply[..Self::MATRIX_BYTES]);
        HINT.pack(&*hint, &mut reply[Self::MATRIX_BYTES..]);
        declassify(&mut reply[..], "it is the reply");

        v.iter_mut()
            .for_each(|v| *v = v.wrapping_add(2 * Self::QUARTER_STEP));
        (reply, Self::top_bits(&mut v))
    }

    fn top_bits(entries: &mut [i16]) -> SecretBytes {
        entries
            .iter_mut()
            .for_each(|entry| *entry >>= V::SET.d - V::SET.b);
        let mut key = SecretBytes::zeroed(Self::SHARED_BYTES);
        Self::KEY.pack(entries, key.as_mut());
        key
    }
}

/// Turns the weights of 0, ±1, ±2, … into thresholds out of 2¹⁵.
const fn cdf<const LEN: usize>(weights: [u32; LEN]) -> [i16; LEN] {
    let (mut sums, mut i) = ([weights[0]; LEN], 1);
    while i < LEN {
        sums[i] = sums[i - 1] + 2 * weights[i];
        i += 1;
    }
    let (mut table, total) = ([0; LEN], sums[LEN - 1]);
    while i > 0 {
        i -= 1;
        assert!((sums[i] << 15) % total == 0);
        table[i] = ((sums[i] << 15) / total - 1) as i16;
    }
    table
}
