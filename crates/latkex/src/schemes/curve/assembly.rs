//! The curves of `graviola`, on a CPU that can run them, and otherwise the portable ones.

use alloc::vec::Vec;
use core::marker::PhantomData;

use graviola::key_agreement::{p256, p384, x25519};
use latkex_arith::backend::Backend;
use latkex_arith::secret::declassify;

use super::{CHECKED, Curve, nist};
use crate::{Result, SecretBytes};

pub(crate) type X25519 = Fastest<super::x25519::X25519>;
pub(crate) type P256 = Fastest<nist::P256>;
pub(crate) type P384 = Fastest<nist::P384>;

pub(crate) struct Fastest<C>(PhantomData<C>);

/// The two multiplications of a [`Curve`], with the same contract. They panic on other CPUs.
pub(crate) trait Assembly: Curve {
    fn multiply_base(scalar: &[u8]) -> Option<Vec<u8>>;
    fn multiply(scalar: &[u8], point: &[u8]) -> SecretBytes;
}

impl<C: Assembly> Curve for Fastest<C> {
    const SCALAR_BYTES: usize = C::SCALAR_BYTES;
    const POINT_BYTES: usize = C::POINT_BYTES;
    const CODE_POINT: u16 = C::CODE_POINT;
    const FIRST_BYTE_MASK: u8 = C::FIRST_BYTE_MASK;

    fn public_point(scalar: &[u8]) -> Option<Vec<u8>> {
        if !can_run() {
            return C::public_point(scalar);
        }
        let mut point = C::multiply_base(scalar)?;
        declassify(&mut point[..], "it is sent, or is part of a public key");
        Some(point)
    }

    fn check_point(what: &'static str, point: &[u8]) -> Result<()> {
        C::check_point(what, point)
    }

    fn check_order(what: &'static str, point: &[u8]) -> Result<()> {
        C::check_order(what, point)
    }

    fn agree(scalar: &[u8], point: &[u8]) -> SecretBytes {
        match can_run() {
            true => C::multiply(scalar, point),
            false => C::agree(scalar, point),
        }
    }
}

/// The library needs more of a CPU than our kernels do, such as ADX, so it is asked itself.
fn can_run() -> bool {
    Backend::active() != Backend::Portable && graviola::util::is_cpu_supported()
}

impl Assembly for super::x25519::X25519 {
    fn multiply_base(scalar: &[u8]) -> Option<Vec<u8>> {
        let scalar = x25519::StaticPrivateKey::try_from_slice(scalar).ok()?;
        Some(scalar.public_key().as_bytes().to_vec())
    }

    fn multiply(scalar: &[u8], point: &[u8]) -> SecretBytes {
        let scalar = x25519::StaticPrivateKey::try_from_slice(scalar).expect(CHECKED);
        let point = x25519::PublicKey::try_from_slice(point).expect(CHECKED);
        match scalar.diffie_hellman(&point) {
            Ok(shared) => SecretBytes::joined(&[&shared.0]),
            // Its only error is a result of zero, which X-Wing allows.
            Err(_) => SecretBytes::zeroed(Self::SCALAR_BYTES),
        }
    }
}

macro_rules! nist_curves {
    ($($curve:ident = $module:ident),*) => {$(
        impl Assembly for nist::$curve {
            fn multiply_base(scalar: &[u8]) -> Option<Vec<u8>> {
                let scalar = $module::StaticPrivateKey::from_bytes(scalar).ok()?;
                Some(scalar.public_key_uncompressed().to_vec())
            }

            fn multiply(scalar: &[u8], point: &[u8]) -> SecretBytes {
                let scalar = $module::StaticPrivateKey::from_bytes(scalar).expect(CHECKED);
                let point = $module::PublicKey::from_x962_uncompressed(point).expect(CHECKED);
                // The group has prime order, so the product is a point of the curve again.
                SecretBytes::joined(&[&scalar.diffie_hellman(&point).expect(CHECKED).0])
            }
        }
    )*};
}
nist_curves!(P256 = p256, P384 = p384);

#[cfg(test)]
mod tests {
    use alloc::vec;

    use chacha20::ChaCha8Rng;
    use rand_core::{Rng, SeedableRng};

    use super::*;

    const P256_ORDER: &str = "ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551";
    const P384_ORDER: &str = "ffffffffffffffffffffffffffffffffffffffffffffffffc7634d81f4372ddf\
                              581a0db248b0a77aecec196accc52973";

    #[test]
    fn both_libraries_give_the_same_bytes_and_refuse_the_same_scalars() {
        compare::<super::super::x25519::X25519>(P256_ORDER);
        compare::<nist::P256>(P256_ORDER);
        compare::<nist::P384>(P384_ORDER);
    }

    #[test]
    fn both_take_every_string_as_a_point_of_x25519() {
        let mut above_p = [0xff; 32];
        for low_byte in 0xea..=0xff {
            above_p[0] = low_byte;
            for point in [above_p, above_p.map(|byte| !byte)] {
                let portable = super::super::x25519::X25519::agree(&[9; 32], &point);
                assert_eq!(X25519::agree(&[9; 32], &point), portable, "{point:x?}");
            }
        }
    }

    /// Windowed multiplication goes wrong, if anywhere, for scalars next to zero or to the order.
    fn compare<C: Assembly>(order: &str) {
        let (order, rng) = (
            hex::decode(order).unwrap(),
            &mut ChaCha8Rng::seed_from_u64(1),
        );
        let mut peer = C::public_point(&vec![3; C::SCALAR_BYTES]).unwrap();
        for last_byte in 0..=u8::MAX {
            let mut scalars = [vec![0; order.len()], order.clone(), order.clone()];
            rng.fill_bytes(&mut scalars[2]);
            for mut scalar in scalars {
                scalar[order.len() - 1] = last_byte;
                let point = C::public_point(&scalar);
                assert_eq!(Fastest::<C>::public_point(&scalar), point, "{scalar:x?}");
                let Some(point) = point else { continue };
                let shared = Fastest::<C>::agree(&scalar, &peer);
                assert_eq!(shared, C::agree(&scalar, &peer), "{scalar:x?}");
                peer = point;
            }
        }
    }
}
