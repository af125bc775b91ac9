//! The hybrid KEMs. A secret key is a 32-byte seed.
//!
//! Those with FrodoKEM, and their labels, are this project's own instances of the construction.

use super::frodokem::*;
use super::mlkem::*;
use super::{Of, parameter_sets};
use crate::schemes::curve::{P256, P384, X25519};
use crate::schemes::hybrid::Combiner::{Full, Short};
use crate::schemes::hybrid::{Hybrid, Set};

parameter_sets! {
    /// X-Wing, the hybrid of ML-KEM-768 and X25519. Its secret key is its 32-byte seed.
    pub XWing: reusable {
        scheme: Hybrid<Of<MlKem768>, X25519, Self> = Set {
            label: br"\.//^\",
            combiner: Short,
            candidates: 1,
        },
        name: "x-wing",
        aliases: &["mlkem768-x25519"],
        parts: &[MlKem768::ENTRY],
    }

    /// ML-KEM-768 with P-256 (draft-ietf-hpke-pq), for rules that ask for a NIST curve.
    pub MlKem768P256: reusable {
        scheme: Hybrid<Of<MlKem768>, P256, Self> = Set {
            label: b"MLKEM768-P256",
            combiner: Short,
            candidates: 3,
        },
        name: "mlkem768-p256",
        parts: &[MlKem768::ENTRY],
    }

    /// ML-KEM-1024 with P-384 (draft-ietf-hpke-pq).
    pub MlKem1024P384: reusable {
        scheme: Hybrid<Of<MlKem1024>, P384, Self> = Set {
            label: b"MLKEM1024-P384",
            combiner: Short,
            candidates: 1,
        },
        name: "mlkem1024-p384",
        parts: &[MlKem1024::ENTRY],
    }

    /// FrodoKEM-976-AES with P-384. No standard has this pair.
    pub Frodo976AesP384: reusable {
        scheme: Hybrid<Of<FrodoKem976Aes>, P384, Self> = Set {
            label: b"latkex/1/frodo976aes-p384",
            combiner: Full,
            candidates: 1,
        },
        name: "frodo976aes-p384",
        parts: &[FrodoKem976Aes::ENTRY],
    }

    /// FrodoKEM-976-SHAKE with P-384. No standard has this pair.
    pub Frodo976ShakeP384: reusable {
        scheme: Hybrid<Of<FrodoKem976Shake>, P384, Self> = Set {
            label: b"latkex/1/frodo976shake-p384",
            combiner: Full,
            candidates: 1,
        },
        name: "frodo976shake-p384",
        parts: &[FrodoKem976Shake::ENTRY],
    }

    /// FrodoKEM-1344-AES with P-384. No standard has this pair.
    pub Frodo1344AesP384: reusable {
        scheme: Hybrid<Of<FrodoKem1344Aes>, P384, Self> = Set {
            label: b"latkex/1/frodo1344aes-p384",
            combiner: Full,
            candidates: 1,
        },
        name: "frodo1344aes-p384",
        parts: &[FrodoKem1344Aes::ENTRY],
    }

    /// FrodoKEM-1344-SHAKE with P-384. No standard has this pair.
    pub Frodo1344ShakeP384: reusable {
        scheme: Hybrid<Of<FrodoKem1344Shake>, P384, Self> = Set {
            label: b"latkex/1/frodo1344shake-p384",
            combiner: Full,
            candidates: 1,
        },
        name: "frodo1344shake-p384",
        parts: &[FrodoKem1344Shake::ENTRY],
    }
}
