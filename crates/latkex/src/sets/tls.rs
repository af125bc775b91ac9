//! The hybrids that exist only for TLS, and the code point of every standard group.

use super::frodokem::*;
use super::group::Group;
use super::mlkem::*;
use super::{Of, parameter_sets};
use crate::model::entry::Named;
use crate::schemes::curve::{Ecdh, P256, P384, P521, X25519};
use crate::schemes::joined::Joined;

/// The code points from 0xFE00 are for private use; these, and their names, are oqs-provider's.
pub(crate) static GROUPS: &[Group] = &[
    Group::alone(0x0200, "MLKEM512", MlKem512::ENTRY),
    Group::alone(0x0201, "MLKEM768", MlKem768::ENTRY),
    Group::alone(0x0202, "MLKEM1024", MlKem1024::ENTRY),
    Group::alone(0xFE23, "frodo640aes", FrodoKem640Aes::ENTRY),
    Group::alone(0xFE26, "frodo640shake", FrodoKem640Shake::ENTRY),
    Group::alone(0xFE29, "frodo976aes", FrodoKem976Aes::ENTRY),
    Group::alone(0xFE2C, "frodo976shake", FrodoKem976Shake::ENTRY),
    Group::alone(0xFE2F, "frodo1344aes", FrodoKem1344Aes::ENTRY),
    Group::alone(0xFE31, "frodo1344shake", FrodoKem1344Shake::ENTRY),
    Group::alone(0xFE00, "efrodo640aes", EFrodoKem640Aes::ENTRY),
    Group::alone(0xFE03, "efrodo640shake", EFrodoKem640Shake::ENTRY),
    Group::alone(0xFE06, "efrodo976aes", EFrodoKem976Aes::ENTRY),
    Group::alone(0xFE09, "efrodo976shake", EFrodoKem976Shake::ENTRY),
    Group::alone(0xFE0C, "efrodo1344aes", EFrodoKem1344Aes::ENTRY),
    Group::alone(0xFE0E, "efrodo1344shake", EFrodoKem1344Shake::ENTRY),
    Group::curve_last::<X25519MlKem768, _, _>(0x11EC),
    Group::curve_first::<P256MlKem768, _, _>(0x11EB),
    Group::curve_first::<P384MlKem1024, _, _>(0x11ED),
    Group::curve_first::<P256Frodo640Aes, _, _>(0xFE24),
    Group::curve_first::<X25519Frodo640Aes, _, _>(0xFE25),
    Group::curve_first::<P256Frodo640Shake, _, _>(0xFE27),
    Group::curve_first::<X25519Frodo640Shake, _, _>(0xFE28),
    Group::curve_first::<P384Frodo976Aes, _, _>(0xFE2A),
    Group::curve_first::<P384Frodo976Shake, _, _>(0xFE2D),
    Group::curve_first::<P521Frodo1344Aes, _, _>(0xFE30),
    Group::curve_first::<P521Frodo1344Shake, _, _>(0xFE32),
    Group::curve_first::<P256EFrodo640Aes, _, _>(0xFE01),
    Group::curve_first::<X25519EFrodo640Aes, _, _>(0xFE02),
    Group::curve_first::<P256EFrodo640Shake, _, _>(0xFE04),
    Group::curve_first::<X25519EFrodo640Shake, _, _>(0xFE05),
    Group::curve_first::<P384EFrodo976Aes, _, _>(0xFE07),
    Group::curve_first::<P384EFrodo976Shake, _, _>(0xFE0A),
    Group::curve_first::<P521EFrodo1344Aes, _, _>(0xFE0D),
    Group::curve_first::<P521EFrodo1344Shake, _, _>(0xFE0F),
];

parameter_sets! {
    /// The group `X25519MLKEM768`: X25519 after [`MlKem768`].
    pub X25519MlKem768: joined {
        scheme: Joined<Of<MlKem768>, Ecdh<X25519>>,
        name: "X25519MLKEM768",
        parts: &[MlKem768::ENTRY],
    }

    /// The group `SecP256r1MLKEM768`: P-256 before [`MlKem768`].
    pub P256MlKem768: joined {
        scheme: Joined<Ecdh<P256>, Of<MlKem768>>,
        name: "SecP256r1MLKEM768",
        parts: &[MlKem768::ENTRY],
    }

    /// The group `SecP384r1MLKEM1024`: P-384 before [`MlKem1024`].
    pub P384MlKem1024: joined {
        scheme: Joined<Ecdh<P384>, Of<MlKem1024>>,
        name: "SecP384r1MLKEM1024",
        parts: &[MlKem1024::ENTRY],
    }

    /// The group `p256_frodo640aes`: P-256 before [`FrodoKem640Aes`].
    pub P256Frodo640Aes: joined {
        scheme: Joined<Ecdh<P256>, Of<FrodoKem640Aes>>,
        name: "p256_frodo640aes",
        parts: &[FrodoKem640Aes::ENTRY],
    }

    /// The group `x25519_frodo640aes`: X25519 before [`FrodoKem640Aes`].
    pub X25519Frodo640Aes: joined {
        scheme: Joined<Ecdh<X25519>, Of<FrodoKem640Aes>>,
        name: "x25519_frodo640aes",
        parts: &[FrodoKem640Aes::ENTRY],
    }

    /// The group `p256_frodo640shake`: P-256 before [`FrodoKem640Shake`].
    pub P256Frodo640Shake: joined {
        scheme: Joined<Ecdh<P256>, Of<FrodoKem640Shake>>,
        name: "p256_frodo640shake",
        parts: &[FrodoKem640Shake::ENTRY],
    }

    /// The group `x25519_frodo640shake`: X25519 before [`FrodoKem640Shake`].
    pub X25519Frodo640Shake: joined {
        scheme: Joined<Ecdh<X25519>, Of<FrodoKem640Shake>>,
        name: "x25519_frodo640shake",
        parts: &[FrodoKem640Shake::ENTRY],
    }

    /// The group `p384_frodo976aes`: P-384 before [`FrodoKem976Aes`].
    pub P384Frodo976Aes: joined {
        scheme: Joined<Ecdh<P384>, Of<FrodoKem976Aes>>,
        name: "p384_frodo976aes",
        parts: &[FrodoKem976Aes::ENTRY],
    }

    /// The group `p384_frodo976shake`: P-384 before [`FrodoKem976Shake`].
    pub P384Frodo976Shake: joined {
        scheme: Joined<Ecdh<P384>, Of<FrodoKem976Shake>>,
        name: "p384_frodo976shake",
        parts: &[FrodoKem976Shake::ENTRY],
    }

    /// The group `p521_frodo1344aes`: P-521 before [`FrodoKem1344Aes`].
    pub P521Frodo1344Aes: joined {
        scheme: Joined<Ecdh<P521>, Of<FrodoKem1344Aes>>,
        name: "p521_frodo1344aes",
        parts: &[FrodoKem1344Aes::ENTRY],
    }

    /// The group `p521_frodo1344shake`: P-521 before [`FrodoKem1344Shake`].
    pub P521Frodo1344Shake: joined {
        scheme: Joined<Ecdh<P521>, Of<FrodoKem1344Shake>>,
        name: "p521_frodo1344shake",
        parts: &[FrodoKem1344Shake::ENTRY],
    }

    /// The group `p256_efrodo640aes`: P-256 before [`EFrodoKem640Aes`].
    pub P256EFrodo640Aes: joined {
        scheme: Joined<Ecdh<P256>, Of<EFrodoKem640Aes>>,
        name: "p256_efrodo640aes",
        parts: &[EFrodoKem640Aes::ENTRY],
    }

    /// The group `x25519_efrodo640aes`: X25519 before [`EFrodoKem640Aes`].
    pub X25519EFrodo640Aes: joined {
        scheme: Joined<Ecdh<X25519>, Of<EFrodoKem640Aes>>,
        name: "x25519_efrodo640aes",
        parts: &[EFrodoKem640Aes::ENTRY],
    }

    /// The group `p256_efrodo640shake`: P-256 before [`EFrodoKem640Shake`].
    pub P256EFrodo640Shake: joined {
        scheme: Joined<Ecdh<P256>, Of<EFrodoKem640Shake>>,
        name: "p256_efrodo640shake",
        parts: &[EFrodoKem640Shake::ENTRY],
    }

    /// The group `x25519_efrodo640shake`: X25519 before [`EFrodoKem640Shake`].
    pub X25519EFrodo640Shake: joined {
        scheme: Joined<Ecdh<X25519>, Of<EFrodoKem640Shake>>,
        name: "x25519_efrodo640shake",
        parts: &[EFrodoKem640Shake::ENTRY],
    }

    /// The group `p384_efrodo976aes`: P-384 before [`EFrodoKem976Aes`].
    pub P384EFrodo976Aes: joined {
        scheme: Joined<Ecdh<P384>, Of<EFrodoKem976Aes>>,
        name: "p384_efrodo976aes",
        parts: &[EFrodoKem976Aes::ENTRY],
    }

    /// The group `p384_efrodo976shake`: P-384 before [`EFrodoKem976Shake`].
    pub P384EFrodo976Shake: joined {
        scheme: Joined<Ecdh<P384>, Of<EFrodoKem976Shake>>,
        name: "p384_efrodo976shake",
        parts: &[EFrodoKem976Shake::ENTRY],
    }

    /// The group `p521_efrodo1344aes`: P-521 before [`EFrodoKem1344Aes`].
    pub P521EFrodo1344Aes: joined {
        scheme: Joined<Ecdh<P521>, Of<EFrodoKem1344Aes>>,
        name: "p521_efrodo1344aes",
        parts: &[EFrodoKem1344Aes::ENTRY],
    }

    /// The group `p521_efrodo1344shake`: P-521 before [`EFrodoKem1344Shake`].
    pub P521EFrodo1344Shake: joined {
        scheme: Joined<Ecdh<P521>, Of<EFrodoKem1344Shake>>,
        name: "p521_efrodo1344shake",
        parts: &[EFrodoKem1344Shake::ENTRY],
    }
}
