//! FrodoKEM, and eFrodoKEM for keys that serve once.

use latkex_arith::matrix::Generator::{Aes, Shake};

use super::parameter_sets;
use crate::schemes::frodokem::{FrodoKem, SIZE_640, SIZE_976, SIZE_1344, Set};

parameter_sets! {
    /// FrodoKEM-640-AES, NIST category 1.
    pub FrodoKem640Aes: reusable {
        scheme: FrodoKem<Self> = Set { size: SIZE_640, generator: Aes, salted: true },
        name: "frodokem-640-aes",
        aliases: &["frodo640aes"],
        category: Some(1),
    }

    /// FrodoKEM-640-SHAKE, NIST category 1.
    pub FrodoKem640Shake: reusable {
        scheme: FrodoKem<Self> = Set { size: SIZE_640, generator: Shake, salted: true },
        name: "frodokem-640-shake",
        aliases: &["frodo640shake"],
        category: Some(1),
    }

    /// FrodoKEM-976-AES, NIST category 3.
    pub FrodoKem976Aes: reusable {
        scheme: FrodoKem<Self> = Set { size: SIZE_976, generator: Aes, salted: true },
        name: "frodokem-976-aes",
        aliases: &["frodo976aes"],
        category: Some(3),
    }

    /// FrodoKEM-976-SHAKE, NIST category 3.
    pub FrodoKem976Shake: reusable {
        scheme: FrodoKem<Self> = Set { size: SIZE_976, generator: Shake, salted: true },
        name: "frodokem-976-shake",
        aliases: &["frodo976shake"],
        category: Some(3),
    }

    /// FrodoKEM-1344-AES, NIST category 5.
    pub FrodoKem1344Aes: reusable {
        scheme: FrodoKem<Self> = Set { size: SIZE_1344, generator: Aes, salted: true },
        name: "frodokem-1344-aes",
        aliases: &["frodo1344aes"],
        category: Some(5),
    }

    /// FrodoKEM-1344-SHAKE, NIST category 5.
    pub FrodoKem1344Shake: reusable {
        scheme: FrodoKem<Self> = Set { size: SIZE_1344, generator: Shake, salted: true },
        name: "frodokem-1344-shake",
        aliases: &["frodo1344shake"],
        category: Some(5),
    }

    /// eFrodoKEM-640-AES, NIST category 1, for one-time keys.
    pub EFrodoKem640Aes: ephemeral {
        scheme: FrodoKem<Self> = Set { size: SIZE_640, generator: Aes, salted: false },
        name: "efrodokem-640-aes",
        aliases: &["efrodo640aes"],
        category: Some(1),
    }

    /// eFrodoKEM-640-SHAKE, NIST category 1, for one-time keys.
    pub EFrodoKem640Shake: ephemeral {
        scheme: FrodoKem<Self> = Set { size: SIZE_640, generator: Shake, salted: false },
        name: "efrodokem-640-shake",
        aliases: &["efrodo640shake"],
        category: Some(1),
    }

    /// eFrodoKEM-976-AES, NIST category 3, for one-time keys.
    pub EFrodoKem976Aes: ephemeral {
        scheme: FrodoKem<Self> = Set { size: SIZE_976, generator: Aes, salted: false },
        name: "efrodokem-976-aes",
        aliases: &["efrodo976aes"],
        category: Some(3),
    }

    /// eFrodoKEM-976-SHAKE, NIST category 3, for one-time keys.
    pub EFrodoKem976Shake: ephemeral {
        scheme: FrodoKem<Self> = Set { size: SIZE_976, generator: Shake, salted: false },
        name: "efrodokem-976-shake",
        aliases: &["efrodo976shake"],
        category: Some(3),
    }

    /// eFrodoKEM-1344-AES, NIST category 5, for one-time keys.
    pub EFrodoKem1344Aes: ephemeral {
        scheme: FrodoKem<Self> = Set { size: SIZE_1344, generator: Aes, salted: false },
        name: "efrodokem-1344-aes",
        aliases: &["efrodo1344aes"],
        category: Some(5),
    }

    /// eFrodoKEM-1344-SHAKE, NIST category 5, for one-time keys.
    pub EFrodoKem1344Shake: ephemeral {
        scheme: FrodoKem<Self> = Set { size: SIZE_1344, generator: Shake, salted: false },
        name: "efrodokem-1344-shake",
        aliases: &["efrodo1344shake"],
        category: Some(5),
    }
}
