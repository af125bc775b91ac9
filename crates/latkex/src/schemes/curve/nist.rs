//! NIST's prime curves, with uncompressed points. The shared secret is `x`.

use alloc::vec::Vec;
use core::marker::PhantomData;

use latkex_arith::secret::declassify;
use p256::elliptic_curve::array::typenum::Unsigned;
use p256::elliptic_curve::sec1::{FromSec1Point, ModulusSize, ToSec1Point};
use p256::elliptic_curve::{CurveArithmetic, PublicKey, SecretKey, ecdh};

use super::{CHECKED, Curve};
use crate::{Error, Result, SecretBytes};

pub(crate) struct Nist<C>(PhantomData<C>);
pub(crate) type P256 = Nist<p256::NistP256>;
pub(crate) type P384 = Nist<p384::NistP384>;
pub(crate) type P521 = Nist<p521::NistP521>;

pub(crate) trait NistCurve:
    CurveArithmetic<AffinePoint: FromSec1Point<Self> + ToSec1Point<Self>, FieldBytesSize: ModulusSize>
{
    const CODE_POINT: u16;
    const FIRST_BYTE_MASK: u8 = 0xff;
}

impl NistCurve for p256::NistP256 {
    const CODE_POINT: u16 = 0x0017;
}

impl NistCurve for p384::NistP384 {
    const CODE_POINT: u16 = 0x0018;
}

impl NistCurve for p521::NistP521 {
    const CODE_POINT: u16 = 0x0019;
    const FIRST_BYTE_MASK: u8 = 0x01;
}

impl<C: NistCurve> Curve for Nist<C> {
    const SCALAR_BYTES: usize = C::FieldBytesSize::USIZE;
    const POINT_BYTES: usize = 1 + 2 * Self::SCALAR_BYTES;
    const CODE_POINT: u16 = C::CODE_POINT;
    const FIRST_BYTE_MASK: u8 = C::FIRST_BYTE_MASK;

    fn public_point(scalar: &[u8]) -> Option<Vec<u8>> {
        let mut point = SecretKey::<C>::from_slice(scalar).ok()?.public_key();
        declassify(&mut point, "it is sent, or is part of a public key");
        Some(point.to_sec1_point(false).as_bytes().to_vec())
    }

    fn check_point(what: &'static str, point: &[u8]) -> Result<()> {
        match PublicKey::<C>::from_sec1_bytes(point) {
            Ok(_) => Ok(()),
            Err(_) => Err(Error::Invalid {
                what,
                why: "its point is not on the curve",
            }),
        }
    }

    fn agree(scalar: &[u8], point: &[u8]) -> SecretBytes {
        let scalar = SecretKey::<C>::from_slice(scalar).expect(CHECKED);
        let point = PublicKey::<C>::from_sec1_bytes(point).expect(CHECKED);
        let shared = ecdh::diffie_hellman(scalar.to_nonzero_scalar(), point.as_affine());
        SecretBytes::joined(&[shared.raw_secret_bytes()])
    }
}
