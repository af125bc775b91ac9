//! X25519 (RFC 7748).

use alloc::vec::Vec;

use latkex_arith::secret::declassify;
use x25519_dalek::{PublicKey, StaticSecret};

use super::{CHECKED, Curve};
use crate::{Error, Result, SecretBytes};

pub(crate) struct X25519;

impl Curve for X25519 {
    const SCALAR_BYTES: usize = 32;
    const POINT_BYTES: usize = 32;
    const CODE_POINT: u16 = 0x001D;

    fn public_point(scalar: &[u8]) -> Option<Vec<u8>> {
        let mut point = PublicKey::from(&StaticSecret::from(*array(scalar))).to_bytes();
        declassify(&mut point, "it is sent, or is part of a public key");
        Some(point.to_vec())
    }

    /// Every string is on the curve or on its twist, and both are safe.
    fn check_point(_: &'static str, _: &[u8]) -> Result<()> {
        Ok(())
    }

    fn check_order(what: &'static str, point: &[u8]) -> Result<()> {
        let (halves, _) = point.as_chunks();
        let [low, high] = [halves[0], halves[1]].map(u128::from_le_bytes);
        // The top bit of a point is ignored.
        match LOW_ORDER.contains(&(high & P.0, low)) {
            false => Ok(()),
            true => Err(Error::Invalid {
                what,
                why: "its X25519 point has low order",
            }),
        }
    }

    fn agree(scalar: &[u8], point: &[u8]) -> SecretBytes {
        let shared = StaticSecret::from(*array(scalar)).diffie_hellman(&(*array(point)).into());
        SecretBytes::joined(&[shared.as_bytes()])
    }
}

/// `2²⁵⁵ − 19`, as its high and low halves.
const P: (u128, u128) = (u128::MAX >> 1, u128::MAX - 18);

/// The `u` below 2²⁵⁵ whose order divides 8, on the curve or its twist. A clamped scalar is a
/// multiple of 8 and of neither large prime order, so it sends exactly these to zero.
const LOW_ORDER: [(u128, u128); 7] = [
    (0, 0),
    (0, 1),
    (P.0, P.1 - 1),
    P,
    (P.0, P.1 + 1),
    (
        0x00b8_495f_1605_6286_fdb1_329c_eb8d_09da,
        0x6ac4_9ff1_fae3_5616_aeb8_413b_7c7a_ebe0,
    ),
    (
        0x5711_9fd0_dd4e_22d8_868e_1c58_c45c_4404,
        0x5bef_839c_55b1_d0b1_248c_50a3_bc95_9c5f,
    ),
];

fn array(bytes: &[u8]) -> &[u8; 32] {
    bytes.try_into().expect(CHECKED)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The curve has 8 points of low order and its twist 4, which make 5 values of `u` without the
    /// point at infinity. Two of those have a second encoding.
    #[test]
    fn the_points_of_low_order_are_exactly_those_that_give_zero() {
        let distinct = alloc::collections::BTreeSet::from(LOW_ORDER);
        assert_eq!(distinct.len(), 5 + 2);
        for (high, low) in distinct {
            for (top_bit, step) in [(0, 0), (1, 0), (0, 3), (1, 3)] {
                let halves = [low + step, high | top_bit << 127];
                let point = halves.map(u128::to_le_bytes).concat();
                let is_zero = X25519::agree(&[7; 32], &point).as_bytes() == [0; 32];
                assert_eq!(is_zero, step == 0, "{halves:x?}");
                assert_eq!(X25519::check_order("", &point).is_err(), is_zero);
            }
        }
    }
}
