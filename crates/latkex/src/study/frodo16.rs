//! Frodo (Bos et al. 2016, Figure 1), with the bytes of the authors' program after a leading seed.

use alloc::vec;
use alloc::vec::Vec;
use core::marker::PhantomData;

use latkex_arith::aes::Stream;
use latkex_arith::matrix::{self, Generator, PublicMatrix, SHORT};
use latkex_arith::pack::Layout;
use latkex_arith::secret::{Buffer, Wiped, declassify};

use crate::catalog::{Decoding, Noise, Parameters};
use crate::exchange::ExchangeCore;
use crate::random::Random;
use crate::{Result, SecretBytes};

pub(crate) mod sets {
    use super::{Frodo, Variant, cdf};

    const SQRT_1_25: f64 = 1.118_033_988_749_895;
    const SQRT_1_75: f64 = 1.322_875_655_532_295;

    macro_rules! sets {
        ($(#[$doc:meta] $type:ident = $name:literal, n $n:literal, d $d:literal, b $b:literal, sigma $sigma:expr, $weights:expr;)*) => {
            crate::exchange::parameter_sets! {$(
                #[$doc]
                $type: one_time<Frodo<$type>> = $name
                    .on(Frodo::<$type>::PARAMETERS).study(crate::study::ONE_TIME), replay;
            )*}

            $(impl Variant for $type {
                const N: usize = $n;
                const D: usize = $d;
                const B: usize = $b;
                const CDF: &'static [i16] = &cdf($weights);
                const SIGMA: f64 = $sigma;
            })*
        };
    }

    sets! {
        /// Frodo's set that was meant to be broken, with a 64-bit key.
        Frodo16Challenge = "frodo16-challenge", n 352, d 11, b 1, sigma SQRT_1_25, [88, 61, 20, 3];
        /// Frodo's set against classical attacks only.
        Frodo16Classical = "frodo16-classical", n 592, d 12, b 2, sigma 1.0, [1570, 990, 248, 24, 1];
        /// The set that Frodo's authors recommend.
        Frodo16Recommended = "frodo16-recommended", n 752, d 15, b 4, sigma SQRT_1_75, [1206, 919, 406, 104, 15, 1];
        /// Frodo's largest set.
        Frodo16Paranoid = "frodo16-paranoid", n 864, d 15, b 4, sigma SQRT_1_75, [19304, 14700, 6490, 1659, 245, 21, 1];
    }
}

pub(crate) trait Variant: 'static {
    const N: usize;
    /// `log₂ q`
    const D: usize;
    /// Key bits an entry.
    const B: usize;
    const CDF: &'static [i16];
    const SIGMA: f64;
}

pub(crate) struct Frodo<V>(PhantomData<V>);

const SEED_BYTES: usize = 16;
const SQUARE: usize = SHORT * SHORT;
const HINT: Layout = Layout::little_endian(1);

impl<V: Variant> ExchangeCore for Frodo<V> {
    /// The transpose of `S`.
    type State = Buffer<i16>;
    const MESSAGE_BYTES: [usize; 2] = [
        SEED_BYTES + Self::MATRIX_BYTES,
        Self::MATRIX_BYTES + HINT.bytes(SQUARE),
    ];
    const SHARED_BYTES: usize = Self::KEY.bytes(SQUARE);

    fn start(random: &mut dyn Random) -> Result<(Vec<u8>, Self::State)> {
        let (mut stream, mut seed) = (random.stream()?, [0; SEED_BYTES]);
        stream.fill(&mut seed);
        declassify(&mut seed, "it is sent in the first message");
        let [s_transposed, e] = Self::noise(&mut stream, [Self::ENTRIES; 2]);
        Ok((Self::initiate(seed, &s_transposed, e), s_transposed))
    }

    /// Every string of the right length is a first message.
    fn check_sized(_: &[u8]) -> Result<()> {
        Ok(())
    }

    fn answer_sized(first: &[u8], random: &mut dyn Random) -> Result<(Vec<u8>, SecretBytes)> {
        Ok(Self::respond(
            first,
            Self::noise(
                &mut random.stream()?,
                [Self::ENTRIES, Self::ENTRIES, SQUARE],
            ),
        ))
    }

    fn complete_sized(s_transposed: Self::State, reply: &[u8]) -> Result<SecretBytes> {
        let (b, hint) = reply.split_at(Self::MATRIX_BYTES);
        let mut w = Wiped::<i16, SQUARE>::default();
        matrix::add_product_transposed(
            &matrix::unpacked(Self::PACKED, b, Self::ENTRIES),
            &s_transposed,
            &mut *w,
        );
        // The hint says which half of its step `V` was in: round up from ¼ if the upper, else from ¾.
        for (w, hint) in w.iter_mut().zip(&*matrix::unpacked(HINT, hint, SQUARE)) {
            *w = w.wrapping_add((1 + 2 * hint) * Self::QUARTER_STEP);
        }
        Ok(Self::top_bits(&mut *w))
    }
}

impl<V: Variant> Frodo<V> {
    const ENTRIES: usize = SHORT * V::N;
    const PACKED: Layout = Layout::big_endian(V::D);
    const KEY: Layout = Layout::big_endian(V::B);
    const MATRIX_BYTES: usize = Self::PACKED.bytes(Self::ENTRIES);
    const QUARTER_STEP: i16 = 1 << (V::D - V::B - 2);
    const PARAMETERS: Parameters = Parameters {
        dimension: V::N,
        modulus: 1 << V::D,
        samples: V::N + SHORT,
        noise: Noise::Table {
            cdf: V::CDF,
            sigma: V::SIGMA,
        },
        decoding: Decoding::MatrixHint { bits: V::B },
    };

    fn noise<const COUNT: usize>(
        stream: &mut Stream,
        sizes: [usize; COUNT],
    ) -> [Buffer<i16>; COUNT] {
        sizes.map(|size| matrix::noise(V::CDF, size, |random| stream.fill(random)))
    }

    /// `B = A·S + E`
    fn initiate(seed: [u8; SEED_BYTES], s_transposed: &[i16], mut b: Buffer<i16>) -> Vec<u8> {
        PublicMatrix::new(Generator::Aes, seed, V::N).add_right_product(s_transposed, &mut b);
        let mut first = vec![0; Self::MESSAGE_BYTES[0]];
        first[..SEED_BYTES].copy_from_slice(&seed);
        Self::PACKED.pack(&b, &mut first[SEED_BYTES..]);
        declassify(&mut first[..], "it is the first message");
        first
    }

    /// `B′ = S′·A + E′` and `V = S′·B + E″`, given `S′`, `E′` and `E″`.
    fn respond(first: &[u8], [s, mut b, mut v]: [Buffer<i16>; 3]) -> (Vec<u8>, SecretBytes) {
        PublicMatrix::new(Generator::Aes, core::array::from_fn(|i| first[i]), V::N)
            .add_left_product(&s, &mut b);
        matrix::add_product(
            &s,
            &matrix::unpacked(Self::PACKED, &first[SEED_BYTES..], Self::ENTRIES),
            &mut v,
        );

        let mut reply = vec![0; Self::MESSAGE_BYTES[1]];
        let hint = Wiped::<i16, SQUARE>(core::array::from_fn(|i| v[i] >> (V::D - V::B - 1)));
        Self::PACKED.pack(&b, &mut reply[..Self::MATRIX_BYTES]);
        HINT.pack(&*hint, &mut reply[Self::MATRIX_BYTES..]);
        declassify(&mut reply[..], "it is the reply");

        v.iter_mut()
            .for_each(|v| *v = v.wrapping_add(2 * Self::QUARTER_STEP));
        (reply, Self::top_bits(&mut v))
    }

    fn top_bits(entries: &mut [i16]) -> SecretBytes {
        entries.iter_mut().for_each(|entry| *entry >>= V::D - V::B);
        let mut key = SecretBytes::zeroed(Self::SHARED_BYTES);
        Self::KEY.pack(entries, key.as_mut());
        key
    }

    #[cfg(feature = "hazmat")]
    fn replay(given: &crate::hazmat::Noise) -> Result<crate::hazmat::Transcript> {
        let n = Self::ENTRIES;
        let [s, e, sp, ep, epp] = given.checked([n, n, n, n, SQUARE])?.map(Buffer::copied);
        let s_transposed = matrix::transposed(&s);
        let first = Self::initiate(*crate::error::sized("seed", given.seed)?, &s_transposed, e);
        let (reply, responder) = Self::respond(&first, [sp, ep, epp]);
        let initiator = Self::complete(s_transposed, &reply)?;
        Ok(crate::hazmat::Transcript {
            ek: first[SEED_BYTES..].to_vec(),
            ct: reply,
            responder,
            initiator,
        })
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
