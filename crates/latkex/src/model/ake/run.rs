//! What a protocol is given for one exchange: the party's keys, and the hashes that bind them.

use alloc::vec::Vec;
use core::any::Any;
use core::marker::PhantomData;

use latkex_arith::secret::Wiped;

use super::caller::mask;
use super::{AkeCore, AnyIdentity, AnyPublicIdentity, Caller};
use crate::model::hash::labelled;
use crate::{Result, SecretBytes};

/// What one party brings to one exchange.
pub(crate) struct Run<C> {
    own: AnyIdentity,
    context: Vec<u8>,
    introduces: bool,
    core: PhantomData<fn() -> C>,
}

impl<C: AkeCore> Run<C> {
    pub(crate) fn own(&self) -> &AnyPublicIdentity {
        self.own.public()
    }

    pub(crate) fn secret(&self) -> &C::Secret {
        downcast(self.own.parsed())
    }

    pub(crate) fn seed(&self) -> SecretBytes {
        self.own.to_bytes()
    }

    /// The parsed key of this party, or of the peer that this run was given.
    pub(crate) fn public<'a>(&self, party: &'a AnyPublicIdentity) -> &'a C::Public {
        downcast(party.parsed())
    }

    /// `H_label(protocol's name, context, inputs…)`
    pub(crate) fn hash(&self, label: &str, inputs: &[&[u8]]) -> Wiped<u8, 32> {
        let setting = [self.own.entry().name().as_bytes(), &self.context];
        labelled(label, &[&setting, inputs].concat())
    }

    /// The resulting key: a hash of the setting, both names, both public keys and then `inputs`,
    /// which must hold the secrets and every message, without the introduction.
    pub(crate) fn key(
        &self,
        initiator: &AnyPublicIdentity,
        responder: &AnyPublicIdentity,
        inputs: &[&[u8]],
    ) -> Wiped<u8, 32> {
        let parties = [
            initiator.name(),
            responder.name(),
            initiator.as_bytes(),
            responder.as_bytes(),
        ];
        self.hash("session", &[&parties, inputs].concat())
    }

    /// Appends this party's fingerprint, if the responder will look it up. `secret` hides it, and
    /// is empty if the responder can know none yet.
    pub(crate) fn introduce(&self, mut message: Vec<u8>, secret: &[u8]) -> Vec<u8> {
        if self.introduces {
            message.extend(mask(self.own().fingerprint().as_bytes(), secret));
        }
        message
    }

    /// Who claims to have sent `message`, which still has its introduction.
    pub(crate) fn identify(
        &self,
        caller: Caller,
        message: &[u8],
        secret: &[u8],
    ) -> Result<AnyPublicIdentity> {
        let peer = caller.claimed(message, secret)?;
        self.own.check_peer(&peer)?;
        Ok(peer)
    }

    pub(crate) fn new(own: &AnyIdentity, context: &[u8], introduces: bool) -> Self {
        Self {
            own: own.clone(),
            context: context.to_vec(),
            introduces,
            core: PhantomData,
        }
    }
}

fn downcast<T: 'static>(key: &dyn Any) -> &T {
    key.downcast_ref()
        .expect("a run holds only keys of its own protocol")
}
