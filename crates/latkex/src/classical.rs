//! Elliptic-curve Diffie-Hellman from libraries: the baselines, and the classical half of hybrids.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::marker::PhantomData;

use latkex_arith::secret::declassify;
use p256::elliptic_curve::array::typenum::Unsigned;
use p256::elliptic_curve::sec1::{FromSec1Point, ModulusSize, ToSec1Point};
use p256::elliptic_curve::{self as curve, CurveArithmetic};

use crate::catalog::{Entry, Kind};
use crate::error::sized;
use crate::exchange::{ExchangeCore, FIRST, REPLY};
use crate::random::Random;
use crate::{Error, Result, SecretBytes};

pub(crate) const ENTRIES: &[&Entry] = &[&baseline::<X25519>("x25519"), &baseline::<P256>("p256")];

const fn baseline<E: ExchangeCore>(name: &'static str) -> Entry {
    Entry::one_time::<E>(name)
        .of_kind(Kind::Baseline)
        .warn("Not post-quantum; listed for comparison.")
}

pub(crate) struct X25519;

impl X25519 {
    fn agree(
        secret: &x25519_dalek::StaticSecret,
        what: &'static str,
        peer: &[u8],
    ) -> Result<SecretBytes> {
        let shared = secret.diffie_hellman(&(*sized::<32>(what, peer)?).into());
        let mut contributory = shared.was_contributory();
        declassify(&mut contributory, "it depends only on the peer's point");
        match contributory {
            true => Ok(SecretBytes::joined(&[shared.as_bytes()])),
            false => Err(Error::Invalid {
                what,
                why: "its X25519 point has low order",
            }),
        }
    }
}

impl ExchangeCore for X25519 {
    type State = Box<x25519_dalek::StaticSecret>;
    const MESSAGE_BYTES: [usize; 2] = [32; 2];
    const SHARED_BYTES: usize = 32;

    fn start(random: &mut dyn Random) -> Result<(Vec<u8>, Self::State)> {
        let secret = Box::new(x25519_dalek::StaticSecret::from(*random.array::<32>()?));
        let mut point = x25519_dalek::PublicKey::from(&*secret).to_bytes();
        declassify(&mut point, "it is sent to the peer");
        Ok((point.to_vec(), secret))
    }

    fn check_sized(first: &[u8]) -> Result<()> {
        // Every clamped scalar sends the points of low order, and only those, to zero.
        Self::agree(&[1; 32].into(), FIRST, first).map(drop)
    }

    fn answer_sized(first: &[u8], random: &mut dyn Random) -> Result<(Vec<u8>, SecretBytes)> {
        let (reply, secret) = Self::start(random)?;
        Ok((reply, Self::agree(&secret, FIRST, first)?))
    }

    fn complete_sized(secret: Self::State, reply: &[u8]) -> Result<SecretBytes> {
        Self::agree(&secret, REPLY, reply)
    }
}

/// A NIST curve, with uncompressed points.
pub(crate) struct Nist<C>(PhantomData<C>);
pub(crate) type P256 = Nist<p256::NistP256>;
pub(crate) type P384 = Nist<p384::NistP384>;
pub(crate) type P521 = Nist<p521::NistP521>;

pub(crate) trait NistCurve:
    CurveArithmetic<AffinePoint: FromSec1Point<Self> + ToSec1Point<Self>, FieldBytesSize: ModulusSize>
{
    /// The bits of a scalar's first byte that the group order uses.
    const FIRST_BYTE_MASK: u8 = 0xff;
}

impl NistCurve for p256::NistP256 {}

impl NistCurve for p384::NistP384 {}

impl NistCurve for p521::NistP521 {
    const FIRST_BYTE_MASK: u8 = 0x01;
}

impl<C: NistCurve> Nist<C> {
    fn parse(what: &'static str, point: &[u8]) -> Result<curve::PublicKey<C>> {
        curve::PublicKey::from_sec1_bytes(point).map_err(|_| Error::Invalid {
            what,
            why: "its point is not on the curve",
        })
    }

    fn agree(secret: &curve::SecretKey<C>, peer: &curve::PublicKey<C>) -> SecretBytes {
        let shared = curve::ecdh::diffie_hellman(secret.to_nonzero_scalar(), peer.as_affine());
        SecretBytes::joined(&[shared.raw_secret_bytes()])
    }
}

impl<C: NistCurve> ExchangeCore for Nist<C> {
    type State = Box<curve::SecretKey<C>>;
    const MESSAGE_BYTES: [usize; 2] = [1 + 2 * Self::SHARED_BYTES; 2];
    const SHARED_BYTES: usize = C::FieldBytesSize::USIZE;

    fn start(random: &mut dyn Random) -> Result<(Vec<u8>, Self::State)> {
        // A draw misses the scalars at most once in 2³².
        for _ in 0..8 {
            let mut scalar = random.bytes(Self::SHARED_BYTES)?;
            scalar.as_mut()[0] &= C::FIRST_BYTE_MASK;
            if let Ok(secret) = curve::SecretKey::from_slice(scalar.as_bytes()).map(Box::new) {
                let mut point = secret.public_key();
                declassify(&mut point, "it is sent to the peer");
                return Ok((point.to_sec1_point(false).as_bytes().to_vec(), secret));
            }
        }
        Err(Error::Random {
            cause: "its output is not random".into(),
        })
    }

    fn check_sized(first: &[u8]) -> Result<()> {
        Self::parse(FIRST, first).map(drop)
    }

    fn answer_sized(first: &[u8], random: &mut dyn Random) -> Result<(Vec<u8>, SecretBytes)> {
        let peer = Self::parse(FIRST, first)?;
        let (reply, secret) = Self::start(random)?;
        Ok((reply, Self::agree(&secret, &peer)))
    }

    fn complete_sized(secret: Self::State, reply: &[u8]) -> Result<SecretBytes> {
        Ok(Self::agree(&secret, &Self::parse(REPLY, reply)?))
    }
}
