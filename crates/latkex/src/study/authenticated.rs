//! FSXY and Peikert on the schemes of 2016, as Bindel et al. build them.

use super::{JarJar, JarJarCca, NewHope, NewHopeCca};
use crate::ake::fsxy::Fsxy;

const FSXY: &str = "A wrong peer shows only as a different key, forward secrecy is weak, and decryption failures leak the static key.";

crate::ake::protocol::protocols! {
    /// FSXY with static [`JarJarCca`] keys and an ephemeral [`JarJar`] exchange.
    Fsxy106: Fsxy<JarJarCca, JarJar> = "fsxy-106"
        .fsxy(&[JarJarCca::ENTRY, JarJarCca::ENTRY, JarJar::ENTRY]).with_key_bits(128).study(FSXY);
    /// FSXY with static [`NewHopeCca`] keys and an ephemeral [`NewHope`] exchange.
    Fsxy229: Fsxy<NewHopeCca, NewHope> = "fsxy-229"
        .fsxy(&[NewHopeCca::ENTRY, NewHopeCca::ENTRY, NewHope::ENTRY]).study(FSXY);
}
