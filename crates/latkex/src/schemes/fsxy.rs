//! The exchange of Fujioka, Suzuki, Xagawa and Yoneyama: three encapsulations and no signature.
//!
//! Unlike Figure 9 of Bindel et al., it mixes the sender's secret key into the coins of each
//! encapsulation to a static key, and hashes both whole messages into the key.

use alloc::vec;
use alloc::vec::Vec;
use core::marker::PhantomData;

use crate::model::ake::{AkeCore, AnyPublicIdentity, Caller, Derived, Handshake, Run};
use crate::model::entry::Authentication;
use crate::model::error::check_length;
use crate::model::exchange::{ExchangeCore, FIRST, REPLY};
use crate::model::hash::expand;
use crate::model::kem::KemCore;
use crate::model::random::Random;
use crate::model::signature::SEED_BYTES;
use crate::{Result, SecretBytes};

/// `S` is the KEM of the static keys, and `E` the ephemeral exchange.
pub(crate) struct Fsxy<S, E>(PhantomData<(S, E)>);

/// What it promises, if its parts rest on `assumption`.
pub(crate) const fn resting_on(assumption: &'static str) -> Option<Authentication> {
    Some(Authentication {
        forward_secrecy: "weak",
        model: "CK+",
        assumption,
    })
}

impl<S: KemCore, E: ExchangeCore> AkeCore for Fsxy<S, E> {
    type Public = S::Public;
    type Secret = S::Secret;
    const PUBLIC_BYTES: usize = S::PUBLIC_BYTES;
    const MESSAGE_BYTES: &'static [usize] = &[
        E::MESSAGE_BYTES[0] + S::CIPHERTEXT_BYTES,
        E::MESSAGE_BYTES[1] + S::CIPHERTEXT_BYTES,
    ];

    fn derive(_: &str, seed: &[u8; SEED_BYTES]) -> Derived<Self::Public, Self::Secret> {
        let seed = expand("static", &[seed], S::SEED_BYTES);
        let (public, secret) = S::derive(seed.as_bytes())?;
        Ok((S::public_bytes(&public).to_vec(), public, secret))
    }

    fn parse_public(bytes: &[u8]) -> Result<Self::Public> {
        S::parse_public(bytes)
    }

    fn start(
        run: Run<Self>,
        peer: AnyPublicIdentity,
        random: &mut dyn Random,
    ) -> Result<Handshake> {
        let (mut first, ephemeral) = E::initiate(random)?;
        let (to_responder, k1) = Self::encapsulate(&run, &peer, random)?;
        first.extend_from_slice(&to_responder);

        let message = run.introduce(first.clone(), k1.as_bytes());
        Ok(Handshake::waiting(message, move |reply, _| {
            check_length(REPLY, reply, Self::MESSAGE_BYTES[1])?;
            let (to_initiator, to_ephemeral) = reply.split_at(S::CIPHERTEXT_BYTES);
            let k2 = Self::decapsulate(&run, to_initiator)?;
            let k3 = E::finish(&ephemeral, to_ephemeral)?;
            let inputs = [k1.as_bytes(), k2.as_bytes(), k3.as_bytes(), &first, reply];
            let key = run.key(run.own(), &peer, &inputs);
            Ok(Handshake::done(Vec::new(), &peer, &key))
        }))
    }

    fn accept(
        run: Run<Self>,
        caller: Caller,
        message: &[u8],
        random: &mut dyn Random,
    ) -> Result<Handshake> {
        let first = caller.body(FIRST, message, Self::MESSAGE_BYTES[0])?;
        let (ephemeral, to_responder) = first.split_at(E::MESSAGE_BYTES[0]);
        let k1 = Self::decapsulate(&run, to_responder)?;
        let peer = run.identify(caller, message, k1.as_bytes())?;

        let (mut reply, k2) = Self::encapsulate(&run, &peer, random)?;
        let (to_ephemeral, k3) = E::respond(ephemeral, random)?;
        reply.extend_from_slice(&to_ephemeral);
        let inputs = [k1.as_bytes(), k2.as_bytes(), k3.as_bytes(), first, &reply];
        let key = run.key(&peer, run.own(), &inputs);
        Ok(Handshake::done(reply, &peer, &key))
    }
}

impl<S: KemCore, E: ExchangeCore> Fsxy<S, E> {
    /// The coins stay secret while either the generator's output or the sender's key does.
    fn encapsulate(
        run: &Run<Self>,
        peer: &AnyPublicIdentity,
        random: &mut dyn Random,
    ) -> Result<(Vec<u8>, SecretBytes)> {
        let (fresh, own) = (random.array::<32>()?, run.seed());
        let inputs = [&*fresh, own.as_bytes(), peer.as_bytes()];
        let coins = expand("eph", &inputs, S::COIN_BYTES);
        let mut ciphertext = vec![0; S::CIPHERTEXT_BYTES];
        let key = S::encapsulate(run.public(peer), coins.as_bytes(), &mut ciphertext)?;
        Ok((ciphertext, key))
    }

    fn decapsulate(run: &Run<Self>, ciphertext: &[u8]) -> Result<SecretBytes> {
        S::decapsulate(run.public(run.own()), run.secret(), ciphertext)
    }
}
