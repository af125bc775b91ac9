//! Frodo and NewHope with parameters of the caller's own.

mod frodo;
mod newhope;

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use latkex_arith::aes::Stream;
use latkex_arith::any::Sampler;
use latkex_arith::secret::Buffer;
use rand_core::TryCryptoRng;

pub use frodo::FrodoOptions;

use crate::model::Parsed;
use crate::model::error::check_length;
use crate::model::exchange::{AnyInitiator, FIRST};
use crate::model::random::Random;
use crate::{Error, Result, SecretBytes};

/// A one-time exchange with parameters that are chosen at run time.
///
/// **Nothing here checks that they are secure, or that the parties will agree**; the crate
/// `latkex-estimate` computes both. At a named set's parameters it gives that set's bytes.
///
/// ```
/// use latkex::study::{FrodoOptions, OwnNoise, OwnSet};
/// # let rng = &mut <chacha20::ChaCha8Rng as latkex::rand_core::SeedableRng>::seed_from_u64(1);
///
/// // A short reply, at the price of a long first message.
/// let options = FrodoOptions::new(4).with_sides(16, 4).with_dropped_bits(1);
/// let set = OwnSet::frodo(700, 1 << 15, OwnNoise::Binomial(2), options)?;
/// assert_eq!(set.message_bytes(), [19_616, 4908]);
///
/// let (first, alice) = set.initiate(rng)?;
/// let (reply, bobs_key) = set.respond(&first, rng)?;
/// assert_eq!(alice.finish(&reply)?, bobs_key);
/// # Ok::<(), latkex::Error>(())
/// ```
#[derive(Clone)]
pub struct OwnSet(Arc<dyn Family>);

/// The distribution of the secrets and errors of an [`OwnSet`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OwnNoise<'a> {
    /// `ψk`: `k` fair bits less `k` more, for `k` up to 256.
    Binomial(usize),
    /// The weights of 0, ±1, …, ±64 at most. Each but the first counts once for either sign.
    Table(&'a [u32]),
}

impl OwnSet {
    /// Frodo (Bos et al. 2016) at any `n` up to 32,768, and a power of two `q` up to 2³².
    ///
    /// Its key is the raw bits, which want a hash before use.
    pub fn frodo(n: usize, q: u64, noise: OwnNoise, options: FrodoOptions) -> Result<Self> {
        Ok(Self(Arc::new(frodo::Frodo::new(
            n,
            q,
            noise.sampler()?,
            options,
        )?)))
    }

    /// NewHope (Alkim et al. 2016) at a power of two `n` from 32 to 32,768, and a prime `q` below 2³⁰
    /// that is 1 modulo `2n`. A key bit comes from each `group` of 4 coefficients, or of 2 as in JarJar.
    pub fn newhope(n: usize, q: u64, noise: OwnNoise, group: usize) -> Result<Self> {
        Ok(Self(Arc::new(newhope::NewHope::new(
            n,
            q,
            noise.sampler()?,
            group,
        )?)))
    }

    /// The sizes of the first message and the reply.
    pub fn message_bytes(&self) -> [usize; 2] {
        self.0.message_bytes()
    }

    /// The bits of the agreed key, before any hash.
    pub fn key_bits(&self) -> usize {
        self.0.key_bits()
    }

    /// Which kernels do its products, in words for people.
    pub fn kernels(&self) -> &'static str {
        self.0.kernels()
    }

    /// Makes the first message, and the secret that awaits the reply.
    pub fn initiate(
        &self,
        mut rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<(Vec<u8>, AnyInitiator)> {
        let (first, secret) = self.0.initiate(&mut <dyn Random>::stream(&mut rng)?);
        let set = self.0.clone();
        let finish = move |reply: &[u8]| set.finish(&secret, reply);
        Ok((first, AnyInitiator::new(self.message_bytes()[1], finish)))
    }

    /// Answers a first message, giving the reply and the shared secret.
    pub fn respond(
        &self,
        first: &[u8],
        mut rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<(Vec<u8>, SecretBytes)> {
        check_length(FIRST, first, self.message_bytes()[0])?;
        self.0.respond(first, &mut <dyn Random>::stream(&mut rng)?)
    }
}

impl fmt::Debug for OwnSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Every message that these functions get has its size in `message_bytes`.
trait Family: Parsed + fmt::Debug {
    fn message_bytes(&self) -> [usize; 2];
    fn key_bits(&self) -> usize;
    fn kernels(&self) -> &'static str;
    fn initiate(&self, stream: &mut Stream) -> (Vec<u8>, Buffer<i32>);
    fn respond(&self, first: &[u8], stream: &mut Stream) -> Result<(Vec<u8>, SecretBytes)>;
    fn finish(&self, secret: &[i32], reply: &[u8]) -> Result<SecretBytes>;
}

const MAX_DIMENSION: usize = 1 << 15;

impl OwnNoise<'_> {
    fn sampler(self) -> Result<Sampler> {
        match self {
            Self::Binomial(k) => {
                require(
                    (1..=256).contains(&k),
                    "noise",
                    "a binomial's k must be from 1 to 256",
                )?;
                Ok(Sampler::binomial(k))
            }
            Self::Table(weights) => {
                let largest = weights.iter().rposition(|&weight| weight > 0).unwrap_or(0);
                let why = "a table's largest value with any weight must be from 1 to 64";
                require((1..=64).contains(&largest), "noise", why)?;
                Ok(Sampler::table(&weights[..=largest]))
            }
        }
    }
}

fn require(holds: bool, what: &'static str, why: &'static str) -> Result<()> {
    holds.then_some(()).ok_or(Error::Invalid { what, why })
}
