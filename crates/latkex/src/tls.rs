//! The key-exchange groups of TLS 1.3, and the hybrids that exist only for them.
//!
//! The crates `latkex-rustls` and `latkex-openssl` put these [`groups`] to use.
//!
//! ```
//! use latkex::{Exchange, tls};
//!
//! let (client_share, client) = tls::X25519MlKem768::initiate()?;
//! let (server_share, servers_secrets) = tls::X25519MlKem768::respond(&client_share)?;
//! assert_eq!(tls::X25519MlKem768::finish(client, &server_share)?, servers_secrets);
//!
//! assert_eq!(tls::find(tls::groups(), "p384_frodo976aes")?.code_point(), 0xFE2A);
//! # Ok::<(), Box<dyn core::error::Error>>(())
//! ```
//!
//! A hybrid here only joins two secrets, and counts on TLS to hash them with the transcript. Outside
//! TLS, take X-Wing.

pub(crate) mod group;
pub(crate) mod hybrid;

pub use group::{Group, Halves, find};
pub use hybrid::JoinedSecrets;

use crate::classical::{P256, P384, P521, X25519};
use crate::frodokem::sets::*;
use crate::mlkem::sets::*;

/// The groups that are fit to use. No feature changes this list.
pub fn groups() -> impl Iterator<Item = &'static Group> + Clone {
    GROUPS.iter()
}

// The code points from 0xFE00 are for private use; these, and their names, are oqs-provider's.
group::table! {
    alone {
        0x0200 "MLKEM512" = MlKem512;
        0x0201 "MLKEM768" = MlKem768;
        0x0202 "MLKEM1024" = MlKem1024;
        0xFE23 "frodo640aes" = FrodoKem640Aes;
        0xFE26 "frodo640shake" = FrodoKem640Shake;
        0xFE29 "frodo976aes" = FrodoKem976Aes;
        0xFE2C "frodo976shake" = FrodoKem976Shake;
        0xFE2F "frodo1344aes" = FrodoKem1344Aes;
        0xFE31 "frodo1344shake" = FrodoKem1344Shake;
        0xFE00 "efrodo640aes" = EFrodoKem640Aes;
        0xFE03 "efrodo640shake" = EFrodoKem640Shake;
        0xFE06 "efrodo976aes" = EFrodoKem976Aes;
        0xFE09 "efrodo976shake" = EFrodoKem976Shake;
        0xFE0C "efrodo1344aes" = EFrodoKem1344Aes;
        0xFE0E "efrodo1344shake" = EFrodoKem1344Shake;
    }
    hybrid {
        0x11EC "X25519MLKEM768" X25519MlKem768 = X25519 after MlKem768;
        0x11EB "SecP256r1MLKEM768" P256MlKem768 = P256 before MlKem768;
        0x11ED "SecP384r1MLKEM1024" P384MlKem1024 = P384 before MlKem1024;
        0xFE24 "p256_frodo640aes" P256Frodo640Aes = P256 before FrodoKem640Aes;
        0xFE25 "x25519_frodo640aes" X25519Frodo640Aes = X25519 before FrodoKem640Aes;
        0xFE27 "p256_frodo640shake" P256Frodo640Shake = P256 before FrodoKem640Shake;
        0xFE28 "x25519_frodo640shake" X25519Frodo640Shake = X25519 before FrodoKem640Shake;
        0xFE2A "p384_frodo976aes" P384Frodo976Aes = P384 before FrodoKem976Aes;
        0xFE2D "p384_frodo976shake" P384Frodo976Shake = P384 before FrodoKem976Shake;
        0xFE30 "p521_frodo1344aes" P521Frodo1344Aes = P521 before FrodoKem1344Aes;
        0xFE32 "p521_frodo1344shake" P521Frodo1344Shake = P521 before FrodoKem1344Shake;
        0xFE01 "p256_efrodo640aes" P256EFrodo640Aes = P256 before EFrodoKem640Aes;
        0xFE02 "x25519_efrodo640aes" X25519EFrodo640Aes = X25519 before EFrodoKem640Aes;
        0xFE04 "p256_efrodo640shake" P256EFrodo640Shake = P256 before EFrodoKem640Shake;
        0xFE05 "x25519_efrodo640shake" X25519EFrodo640Shake = X25519 before EFrodoKem640Shake;
        0xFE07 "p384_efrodo976aes" P384EFrodo976Aes = P384 before EFrodoKem976Aes;
        0xFE0A "p384_efrodo976shake" P384EFrodo976Shake = P384 before EFrodoKem976Shake;
        0xFE0D "p521_efrodo1344aes" P521EFrodo1344Aes = P521 before EFrodoKem1344Aes;
        0xFE0F "p521_efrodo1344shake" P521EFrodo1344Shake = P521 before EFrodoKem1344Shake;
    }
}
