//! FSXY and Peikert's exchange on the standard schemes.

use super::frodokem::FrodoKem976Aes;
use super::hybrids::{Frodo976AesP384, XWing};
use super::mlkem::{MlKem768, MlKem1024};
use super::signatures::{MlDsa65, MlDsa87};
use super::{Of, parameter_sets};
use crate::schemes::fsxy::{self, Fsxy};
use crate::schemes::peikert::{self, Peikert};

parameter_sets! {
    /// FSXY on X-Wing: safe while either ML-KEM-768 or X25519 is. Take this one unless you have a reason.
    pub FsxyXWing: authenticated {
        scheme: Fsxy<Of<XWing>, Of<XWing>>,
        name: "fsxy-x-wing",
        parts: &[MlKem768::ENTRY; 3],
        authentication: fsxy::resting_on("Module-LWE or X25519"),
    }

    /// FSXY on ML-KEM-768.
    pub FsxyMlKem768: authenticated {
        scheme: Fsxy<Of<MlKem768>, Of<MlKem768>>,
        name: "fsxy-ml-kem-768",
        parts: &[MlKem768::ENTRY; 3],
        authentication: fsxy::resting_on("Module-LWE"),
    }

    /// FSXY on ML-KEM-1024.
    pub FsxyMlKem1024: authenticated {
        scheme: Fsxy<Of<MlKem1024>, Of<MlKem1024>>,
        name: "fsxy-ml-kem-1024",
        parts: &[MlKem1024::ENTRY; 3],
        authentication: fsxy::resting_on("Module-LWE"),
    }

    /// FSXY on FrodoKEM-976-AES, which needs no structured lattice.
    pub FsxyFrodoKem976Aes: authenticated {
        scheme: Fsxy<Of<FrodoKem976Aes>, Of<FrodoKem976Aes>>,
        name: "fsxy-frodokem-976-aes",
        parts: &[FrodoKem976Aes::ENTRY; 3],
        authentication: fsxy::resting_on("LWE"),
    }

    /// FSXY on [`Frodo976AesP384`]: safe while either FrodoKEM-976 or P-384 is.
    pub FsxyFrodo976AesP384: authenticated {
        scheme: Fsxy<Of<Frodo976AesP384>, Of<Frodo976AesP384>>,
        name: "fsxy-frodo976aes-p384",
        parts: &[FrodoKem976Aes::ENTRY; 3],
        authentication: fsxy::resting_on("LWE or P-384"),
    }

    /// Peikert's exchange on X-Wing, signed with ML-DSA-65.
    pub PeikertMlDsa65: authenticated {
        scheme: Peikert<Of<XWing>, Of<MlDsa65>>,
        name: "peikert-ml-dsa-65",
        parts: &[MlKem768::ENTRY, MlDsa65::ENTRY, MlDsa65::ENTRY],
        authentication: peikert::resting_on("Module-LWE, Module-SIS"),
    }

    /// Peikert's exchange on ML-KEM-1024, signed with ML-DSA-87.
    pub PeikertMlDsa87: authenticated {
        scheme: Peikert<Of<MlKem1024>, Of<MlDsa87>>,
        name: "peikert-ml-dsa-87",
        parts: &[MlKem1024::ENTRY, MlDsa87::ENTRY, MlDsa87::ENTRY],
        authentication: peikert::resting_on("Module-LWE, Module-SIS"),
    }
}
