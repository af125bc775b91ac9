//! FSXY and Peikert on the schemes of 2016, as Bindel et al. build them.

use super::bliss::{Bliss1, Bliss4};
use super::{JarJar, JarJarCca, NewHope, NewHopeCca};
use crate::schemes::fsxy::{self, Fsxy};
use crate::schemes::peikert::{self, Peikert};
use crate::sets::{Of, parameter_sets};

const FSXY: &str = "A wrong peer shows only as a different key, forward secrecy is weak, and decryption failures leak the static key.";
const PEIKERT: &str =
    "BLISS loses its signing key to cache and branch side channels: never sign on shared hardware.";

parameter_sets! {
    /// FSXY with static [`JarJarCca`] keys and an ephemeral [`JarJar`] exchange.
    pub Fsxy106: authenticated {
        scheme: Fsxy<Of<JarJarCca>, Of<JarJar>>,
        name: "fsxy-106",
        parts: &[JarJarCca::ENTRY, JarJarCca::ENTRY, JarJar::ENTRY],
        authentication: fsxy::resting_on("Ring-LWE"),
        key_bits: Some(128),
        warning: Some(FSXY),
    }

    /// FSXY with static [`NewHopeCca`] keys and an ephemeral [`NewHope`] exchange.
    pub Fsxy229: authenticated {
        scheme: Fsxy<Of<NewHopeCca>, Of<NewHope>>,
        name: "fsxy-229",
        parts: &[NewHopeCca::ENTRY, NewHopeCca::ENTRY, NewHope::ENTRY],
        authentication: fsxy::resting_on("Ring-LWE"),
        warning: Some(FSXY),
    }

    /// Peikert's exchange on [`JarJar`], signed with BLISS-I.
    pub Peikert106: authenticated {
        scheme: Peikert<Of<JarJar>, Of<Bliss1>>,
        name: "peikert-106",
        parts: &[JarJar::ENTRY, Bliss1::ENTRY, Bliss1::ENTRY],
        authentication: peikert::resting_on("Ring-LWE, Ring-SIS"),
        warning: Some(PEIKERT),
    }

    /// Peikert's exchange on [`NewHope`], signed with BLISS-IV.
    pub Peikert192: authenticated {
        scheme: Peikert<Of<NewHope>, Of<Bliss4>>,
        name: "peikert-192",
        parts: &[NewHope::ENTRY, Bliss4::ENTRY, Bliss4::ENTRY],
        authentication: peikert::resting_on("Ring-LWE, Ring-SIS"),
        warning: Some(PEIKERT),
    }
}
