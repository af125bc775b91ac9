//! FSXY and Peikert on the schemes of 2016, as Bindel et al. build them.

use super::bliss::{Bliss1, Bliss4};
use super::{JarJar, JarJarCca, NewHope, NewHopeCca};
use crate::ake::fsxy::Fsxy;
use crate::ake::peikert::Peikert;

const FSXY: &str = "A wrong peer shows only as a different key, forward secrecy is weak, and decryption failures leak the static key.";
const PEIKERT: &str =
    "BLISS loses its signing key to cache and branch side channels: never sign on shared hardware.";

crate::ake::protocol::protocols! {
    /// FSXY with static [`JarJarCca`] keys and an ephemeral [`JarJar`] exchange.
    Fsxy106: Fsxy<JarJarCca, JarJar> = "fsxy-106"
        .fsxy(&[JarJarCca::ENTRY, JarJarCca::ENTRY, JarJar::ENTRY]).with_key_bits(128).study(FSXY);
    /// FSXY with static [`NewHopeCca`] keys and an ephemeral [`NewHope`] exchange.
    Fsxy229: Fsxy<NewHopeCca, NewHope> = "fsxy-229"
        .fsxy(&[NewHopeCca::ENTRY, NewHopeCca::ENTRY, NewHope::ENTRY]).study(FSXY);
    /// Peikert's exchange on [`JarJar`], signed with BLISS-I.
    Peikert106: Peikert<JarJar, Bliss1> = "peikert-106"
        .peikert(&[JarJar::ENTRY, Bliss1::ENTRY, Bliss1::ENTRY]).variable_time().study(PEIKERT);
    /// Peikert's exchange on [`NewHope`], signed with BLISS-IV.
    Peikert192: Peikert<NewHope, Bliss4> = "peikert-192"
        .peikert(&[NewHope::ENTRY, Bliss4::ENTRY, Bliss4::ENTRY]).variable_time().study(PEIKERT);
}
