//! Elliptic-curve Diffie-Hellman from libraries: the baselines, and the classical half of hybrids.
//!
//! Each curve has a portable library, which also does every check of a point. Where it can run, the
//! assembly in `graviola` does the multiplications.

mod nist;
mod x25519;

cfg_if::cfg_if! {
    if #[cfg(all(
        feature = "std",
        any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little"))
    ))] {
        mod assembly;
        pub(crate) use assembly::{P256, P384, X25519};
    } else {
        pub(crate) use {nist::P256, nist::P384, x25519::X25519};
    }
}

use alloc::vec::Vec;
use core::marker::PhantomData;

pub(crate) use nist::P521;

use crate::model::exchange::{ExchangeCore, FIRST, REPLY};
use crate::model::random::Random;
use crate::{Error, Result, SecretBytes};

const CHECKED: &str = "the caller checked the scalar and the point";

/// A curve, on encoded scalars and points of the stated sizes.
pub(crate) trait Curve: 'static {
    /// Also the size of a shared secret.
    const SCALAR_BYTES: usize;
    const POINT_BYTES: usize;
    /// Its number as a TLS group (RFC 8446, section 4.2.7).
    const CODE_POINT: u16;
    /// The bits of a scalar's first byte that the group order uses.
    const FIRST_BYTE_MASK: u8 = 0xff;

    /// The public point, unless `scalar` is out of range.
    fn public_point(scalar: &[u8]) -> Option<Vec<u8>>;
    /// Refuses a point that is off the curve.
    fn check_point(what: &'static str, point: &[u8]) -> Result<()>;
    /// Refuses a point that every scalar sends to zero. Only X25519 has any.
    fn check_order(_what: &'static str, _point: &[u8]) -> Result<()> {
        Ok(())
    }
    /// Takes a scalar that has a public point, and a point that passed `check_point`.
    fn agree(scalar: &[u8], point: &[u8]) -> SecretBytes;
}

pub(crate) struct Ecdh<C>(PhantomData<C>);

impl<C: Curve> ExchangeCore for Ecdh<C> {
    type State = SecretBytes;
    const MESSAGE_BYTES: [usize; 2] = [C::POINT_BYTES; 2];
    const SHARED_BYTES: usize = C::SCALAR_BYTES;

    fn initiate(random: &mut dyn Random) -> Result<(Vec<u8>, SecretBytes)> {
        // A draw misses the scalars at most once in 2³².
        for _ in 0..8 {
            let mut scalar = random.bytes(C::SCALAR_BYTES)?;
            scalar.as_mut()[0] &= C::FIRST_BYTE_MASK;
            if let Some(point) = C::public_point(scalar.as_bytes()) {
                return Ok((point, scalar));
            }
        }
        Err(Error::Random {
            cause: "its output is not random".into(),
        })
    }

    fn check(first: &[u8]) -> Result<()> {
        Self::check_share(FIRST, first)
    }

    fn respond(first: &[u8], random: &mut dyn Random) -> Result<(Vec<u8>, SecretBytes)> {
        Self::check_share(FIRST, first)?;
        let (reply, scalar) = Self::initiate(random)?;
        Ok((reply, C::agree(scalar.as_bytes(), first)))
    }

    fn finish(scalar: &SecretBytes, reply: &[u8]) -> Result<SecretBytes> {
        Self::check_share(REPLY, reply)?;
        Ok(C::agree(scalar.as_bytes(), reply))
    }
}

impl<C: Curve> Ecdh<C> {
    /// The checks of RFC 8446, sections 4.2.8.2 and 7.4.2.
    fn check_share(what: &'static str, point: &[u8]) -> Result<()> {
        C::check_point(what, point)?;
        C::check_order(what, point)
    }
}
