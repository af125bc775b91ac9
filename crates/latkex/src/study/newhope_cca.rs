//! NewHope with reusable keys, after Figure 7 of Bindel et al.
//!
//! The figure never re-encrypts, and so accepts altered ciphertexts. This version derives all of the
//! responder's coins from the message, re-encrypts, and rejects implicitly.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::marker::PhantomData;

use latkex_arith::aes::Stream;
use latkex_arith::secret::{Wiped, assign_if, declassify, equal};

use super::newhope::{self, NttPoly, Scheme, Variant};
use crate::exchange::ExchangeCore;
use crate::hash::labelled;
use crate::kem::{CIPHERTEXT, KemCore, KeyPair, PUBLIC_KEY};
use crate::{Result, SecretBytes};

pub(crate) mod sets {
    use super::{Cca, Scheme};
    use crate::study::{NewHope, NewHope106};

    const WARNING: &str = "Decryption failures leak the key, and are far likelier than a break of the lattice problem.";

    crate::exchange::parameter_sets! {
        /// NewHope with reusable keys.
        NewHopeCca: reusable<Cca<NewHope, 1024>> = "newhope-cca".on(Scheme::<NewHope, 1024>::PARAMETERS).study(WARNING);
        /// [`NewHope106`] with reusable keys: JarJar's own failure rate is too high for them.
        JarJarCca: reusable<Cca<NewHope106, 512>> = "jarjar-cca"
            .on(Scheme::<NewHope106, 512>::PARAMETERS).study(WARNING).with_key_bits(128);
    }
}

pub(crate) struct Cca<V, const N: usize>(PhantomData<V>);

#[derive(Clone)]
pub(crate) struct Public<const N: usize> {
    pk: Vec<u8>,
    a: Box<NttPoly<N>>,
    b: Box<NttPoly<N>>,
}

pub(crate) struct Secret<const N: usize> {
    s: Box<NttPoly<N>>,
    /// The noise seed, then `z`. This is also the encoded secret key.
    seed: SecretBytes,
}

impl<V: Variant<N>, const N: usize> KemCore for Cca<V, N> {
    type Public = Public<N>;
    type Secret = Secret<N>;
    const SEED_BYTES: usize = 64;
    const COIN_BYTES: usize = 64;
    const PUBLIC_BYTES: usize = Scheme::<V, N>::MESSAGE_BYTES[0];
    const SECRET_BYTES: usize = Self::SEED_BYTES;
    const CIPHERTEXT_BYTES: usize = Scheme::<V, N>::MESSAGE_BYTES[1] + 64;
    const KEY_BYTES: usize = 32;

    fn derive_sized(seed: &[u8]) -> KeyPair<Self> {
        let mut stream = Stream::new(&labelled("keygen", &[&seed[..32]]));
        let (mut a, mut b) = <(Box<NttPoly<N>>, Box<NttPoly<N>>)>::default();
        let (pk, s) = Scheme::<V, N>::initiate(&mut stream, |new_a, new_b| {
            (*a, *b) = (new_a.clone(), new_b.clone())
        });
        (
            Public { pk, a, b },
            Secret {
                s,
                seed: SecretBytes::joined(&[seed]),
            },
        )
    }

    fn parse_public_sized(pk: &[u8]) -> Result<Public<N>> {
        let b = Box::new(newhope::decode(PUBLIC_KEY, pk)?);
        Ok(Public {
            pk: pk.to_vec(),
            a: Box::new(Scheme::<V, N>::expand(pk)),
            b,
        })
    }

    fn parse_secret_sized(seed: &[u8]) -> Result<KeyPair<Self>> {
        Ok(Self::derive_sized(seed))
    }

    fn public_bytes(public: &Public<N>) -> &[u8] {
        &public.pk
    }

    fn secret_bytes(_: &Public<N>, secret: &Secret<N>) -> SecretBytes {
        secret.seed.clone()
    }

    fn encapsulate_sized(public: &Public<N>, coins: &[u8]) -> (Vec<u8>, SecretBytes) {
        let (k, r) = coins.split_at(32);
        let mut ct = vec![0; Self::CIPHERTEXT_BYTES];
        Self::encrypt(public, k, r, &mut ct);
        declassify(&mut ct[..], "it is the ciphertext");
        let key = labelled("key", &[k, &ct]);
        (ct, SecretBytes::joined(&[&*key]))
    }

    fn decapsulate_sized(public: &Public<N>, secret: &Secret<N>, ct: &[u8]) -> Result<SecretBytes> {
        let (reply, masked) = ct.split_at(ct.len() - 64);
        let nu = Scheme::<V, N>::recover(&secret.s, CIPHERTEXT, reply)?;
        let r = mask("mask1", nu.as_bytes(), &masked[..32]);
        let k = mask("mask2", &*r, &masked[32..]);

        let mut expected = SecretBytes::zeroed(ct.len());
        Self::encrypt(public, &*k, &*r, expected.as_mut());
        let mut key = labelled("reject", &[&secret.seed.as_bytes()[32..], ct]);
        assign_if(
            equal(ct, expected.as_bytes()),
            &mut *key,
            &*labelled("key", &[&*k, ct]),
        );
        Ok(SecretBytes::joined(&[&*key]))
    }
}

impl<V: Variant<N>, const N: usize> Cca<V, N> {
    fn encrypt(public: &Public<N>, k: &[u8], r: &[u8], ct: &mut [u8]) {
        let mut coins = Stream::new(&labelled("coins", &[&public.pk, r, k]));
        let (reply, masked) = ct.split_at_mut(ct.len() - 64);
        let nu = Scheme::<V, N>::encrypt(&public.a, &public.b, &mut coins, reply);
        masked[..32].copy_from_slice(&*mask("mask1", nu.as_bytes(), r));
        masked[32..].copy_from_slice(&*mask("mask2", r, k));
    }
}

/// `value ⊕ H_label(key)`
fn mask(label: &str, key: &[u8], value: &[u8]) -> Wiped<u8, 32> {
    let mut masked = labelled(label, &[key]);
    masked
        .iter_mut()
        .zip(value)
        .for_each(|(masked, value)| *masked ^= value);
    masked
}
