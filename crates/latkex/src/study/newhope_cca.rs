//! NewHope with reusable keys, after Figure 7 of Bindel et al.
//!
//! The figure never re-encrypts, and so accepts altered ciphertexts. This version derives all of the
//! responder's coins from the message, re-encrypts, and rejects implicitly.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::marker::PhantomData;

use latkex_arith::aes::Stream;
use latkex_arith::secret::{Wiped, assign_if, declassify, equal};

use super::newhope::{self, NewHope, NewHope106, NttPoly, Reconciled, Set};
use crate::model::Given;
use crate::model::entry::Tier::Study;
use crate::model::exchange::ExchangeCore;
use crate::model::hash::labelled;
use crate::model::kem::{CIPHERTEXT, KemCore, KeyPair, PUBLIC_KEY};
use crate::model::parameters::Parameters;
use crate::sets::parameter_sets;
use crate::{Result, SecretBytes};

const WARNING: &str =
    "Decryption failures leak the key, and are far likelier than a break of the lattice problem.";

parameter_sets! {
    /// NewHope with reusable keys.
    pub NewHopeCca: reusable {
        scheme: Cca<NewHope, 1024>,
        name: "newhope-cca",
        tier: Study,
        warning: Some(WARNING),
    }

    /// [`NewHope106`] with reusable keys: JarJar's own failure rate is too high for them.
    pub JarJarCca: reusable {
        scheme: Cca<NewHope106, 512>,
        name: "jarjar-cca",
        key_bits: Some(128),
        tier: Study,
        warning: Some(WARNING),
    }
}

pub(crate) struct Cca<V, const N: usize>(PhantomData<V>);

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

impl<V: Given<Set<N>>, const N: usize> KemCore for Cca<V, N> {
    type Public = Public<N>;
    type Secret = Secret<N>;
    const SEED_BYTES: usize = 64;
    const COIN_BYTES: usize = 64;
    const PUBLIC_BYTES: usize = Reconciled::<V, N>::MESSAGE_BYTES[0];
    const SECRET_BYTES: usize = Self::SEED_BYTES;
    const CIPHERTEXT_BYTES: usize = Reconciled::<V, N>::MESSAGE_BYTES[1] + 64;
    const KEY_BYTES: usize = 32;
    const PARAMETERS: Option<Parameters> = Reconciled::<V, N>::PARAMETERS;

    fn derive(seed: &[u8]) -> Result<KeyPair<Self>> {
        let mut stream = Stream::new(&labelled("keygen", &[&seed[..32]]));
        let (mut a, mut b) = <(Box<NttPoly<N>>, Box<NttPoly<N>>)>::default();
        let (pk, s) = Reconciled::<V, N>::first_message(&mut stream, |new_a, new_b| {
            (*a, *b) = (new_a.clone(), new_b.clone())
        });
        Ok((
            Public { pk, a, b },
            Secret {
                s,
                seed: SecretBytes::joined(&[seed]),
            },
        ))
    }

    fn parse_public(pk: &[u8]) -> Result<Public<N>> {
        let b = Box::new(newhope::decode(PUBLIC_KEY, pk)?);
        Ok(Public {
            pk: pk.to_vec(),
            a: Box::new(Reconciled::<V, N>::expand(pk)),
            b,
        })
    }

    fn parse_secret(seed: &[u8]) -> Result<KeyPair<Self>> {
        Self::derive(seed)
    }

    fn public_bytes(public: &Public<N>) -> &[u8] {
        &public.pk
    }

    fn secret_bytes(_: &Public<N>, secret: &Secret<N>) -> SecretBytes {
        secret.seed.clone()
    }

    fn encapsulate(public: &Public<N>, coins: &[u8], ct: &mut [u8]) -> Result<SecretBytes> {
        let (k, r) = coins.split_at(32);
        Self::encrypt(public, k, r, ct);
        declassify(ct, "it is the ciphertext");
        let key = labelled("key", &[k, ct]);
        Ok(SecretBytes::joined(&[&*key]))
    }

    fn decapsulate(public: &Public<N>, secret: &Secret<N>, ct: &[u8]) -> Result<SecretBytes> {
        let (reply, masked) = ct.split_at(ct.len() - 64);
        let nu = Reconciled::<V, N>::recover(&secret.s, CIPHERTEXT, reply)?;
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

impl<V: Given<Set<N>>, const N: usize> Cca<V, N> {
    fn encrypt(public: &Public<N>, k: &[u8], r: &[u8], ct: &mut [u8]) {
        let mut coins = Stream::new(&labelled("coins", &[&public.pk, r, k]));
        let (reply, masked) = ct.split_at_mut(ct.len() - 64);
        let nu = Reconciled::<V, N>::encrypt(&public.a, &public.b, &mut coins, reply);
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
