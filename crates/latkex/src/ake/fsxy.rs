//! The exchange of Fujioka, Suzuki, Xagawa and Yoneyama: three encapsulations and no signature.
//!
//! Unlike Figure 9 of Bindel et al., it mixes the sender's secret key into the coins of each
//! encapsulation to a static key, and hashes both whole messages into the key.

use alloc::vec::Vec;
use core::marker::PhantomData;

use super::protocol::{AkeCore, Caller, Run};
use super::{AnyPublicIdentity, Handshake};
use crate::catalog::Entry;
use crate::error::check_length;
use crate::exchange::{ExchangeCore, FIRST, Named, REPLY};
use crate::hash::labelled_reader;
use crate::kem::KemCore;
use crate::random::Random;
use crate::signature::SEED_BYTES;
use crate::{Result, SecretBytes};

/// `S` is the KEM of the static keys, and `E` the ephemeral exchange.
pub(crate) struct Fsxy<S, E>(PhantomData<(S, E)>);

impl Entry {
    pub(crate) const fn fsxy(self, parts: &'static [&'static Entry]) -> Self {
        self.made_of(parts).authenticating("weak", "CK+")
    }
}

impl<S, E> AkeCore for Fsxy<S, E>
where
    S: Named<Core: KemCore> + 'static,
    E: Named<Core: ExchangeCore> + 'static,
{
    type Public = <S::Core as KemCore>::Public;
    type Secret = <S::Core as KemCore>::Secret;
    const PUBLIC_BYTES: usize = S::Core::PUBLIC_BYTES;
    const MESSAGE_BYTES: &'static [usize] = &[
        E::Core::MESSAGE_BYTES[0] + S::Core::CIPHERTEXT_BYTES,
        E::Core::MESSAGE_BYTES[1] + S::Core::CIPHERTEXT_BYTES,
    ];

    fn derive(seed: &[u8; SEED_BYTES]) -> (Vec<u8>, Self::Public, Self::Secret) {
        let seed = expand("static", &[seed], S::Core::SEED_BYTES);
        let (public, secret) = S::Core::derive_sized(seed.as_bytes());
        (S::Core::public_bytes(&public).to_vec(), public, secret)
    }

    fn parse_public_sized(bytes: &[u8]) -> Result<Self::Public> {
        S::Core::parse_public_sized(bytes)
    }

    fn start(
        run: Run<Self>,
        peer: AnyPublicIdentity,
        random: &mut dyn Random,
    ) -> Result<Handshake> {
        let (mut first, ephemeral) = E::Core::start(random)?;
        let (to_responder, k1) = Self::encapsulate(&run, &peer, random)?;
        first.extend_from_slice(&to_responder);

        let message = run.introduce(first.clone(), k1.as_bytes());
        Ok(Handshake::waiting(message, move |reply, _| {
            check_length(REPLY, reply, Self::MESSAGE_BYTES[1])?;
            let (to_initiator, to_ephemeral) = reply.split_at(S::Core::CIPHERTEXT_BYTES);
            let k2 = Self::decapsulate(&run, to_initiator)?;
            let k3 = E::Core::complete_sized(ephemeral, to_ephemeral)?;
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
        let (ephemeral, to_responder) = first.split_at(E::Core::MESSAGE_BYTES[0]);
        let k1 = Self::decapsulate(&run, to_responder)?;
        let peer = run.identify(caller, message, k1.as_bytes())?;

        let (mut reply, k2) = Self::encapsulate(&run, &peer, random)?;
        let (to_ephemeral, k3) = E::Core::answer_sized(ephemeral, random)?;
        reply.extend_from_slice(&to_ephemeral);
        let inputs = [k1.as_bytes(), k2.as_bytes(), k3.as_bytes(), first, &reply];
        let key = run.key(&peer, run.own(), &inputs);
        Ok(Handshake::done(reply, &peer, &key))
    }
}

impl<S, E> Fsxy<S, E>
where
    S: Named<Core: KemCore> + 'static,
    E: Named<Core: ExchangeCore> + 'static,
{
    /// The coins stay secret while either the generator's output or the sender's key does.
    fn encapsulate(
        run: &Run<Self>,
        peer: &AnyPublicIdentity,
        random: &mut dyn Random,
    ) -> Result<(Vec<u8>, SecretBytes)> {
        let (fresh, own) = (random.array::<32>()?, run.seed());
        let inputs = [&*fresh, own.as_bytes(), peer.as_bytes()];
        let coins = expand("eph", &inputs, S::Core::COIN_BYTES);
        Ok(S::Core::encapsulate_sized(
            run.public(peer),
            coins.as_bytes(),
        ))
    }

    fn decapsulate(run: &Run<Self>, ciphertext: &[u8]) -> Result<SecretBytes> {
        S::Core::decapsulate_sized(run.public(run.own()), run.secret(), ciphertext)
    }
}

fn expand(label: &str, inputs: &[&[u8]], len: usize) -> SecretBytes {
    let mut output = SecretBytes::zeroed(len);
    labelled_reader(label, inputs).read(output.as_mut());
    output
}
