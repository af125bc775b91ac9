//! Protocols and identity keys that the compiler keeps apart.

use core::fmt;
use core::marker::PhantomData;

use rand_core::TryCryptoRng;

use super::protocol::{AkeCore, Protocol};
use super::{AnyIdentity, AnyPublicIdentity, Fingerprint, Handshake};
use crate::catalog::Entry;
use crate::exchange::Named;
use crate::{Error, Result, SecretBytes};

/// An exchange between two parties who hold each other's public keys. Only this crate implements it.
///
/// Both give the same `context`, which says what the key is for. The key depends on it, on the
/// protocol, and on both parties' keys and names. The [module](super) has an example.
#[expect(private_bounds, reason = "seals the trait")]
pub trait Ake: Named<Core: AkeCore> + Sized + 'static {
    /// The protocol's name, sizes and warning.
    fn entry() -> &'static Entry {
        Self::ENTRY
    }

    /// Makes an identity key.
    #[cfg(feature = "getrandom")]
    fn generate() -> Result<Identity<Self>> {
        Self::generate_with_rng(&mut getrandom::SysRng)
    }

    /// `generate` with the caller's generator.
    fn generate_with_rng(mut rng: &mut (impl TryCryptoRng + ?Sized)) -> Result<Identity<Self>> {
        AnyIdentity::fresh(Protocol::of::<Self>(), &mut rng).map(Identity::wrap)
    }

    /// Starts an exchange with a peer who expects this party.
    #[cfg(feature = "getrandom")]
    fn start(
        own: &Identity<Self>,
        peer: &PublicIdentity<Self>,
        context: &[u8],
    ) -> Result<Handshake> {
        Self::start_with_rng(own, peer, context, &mut getrandom::SysRng)
    }

    /// `start` with the caller's generator.
    fn start_with_rng(
        own: &Identity<Self>,
        peer: &PublicIdentity<Self>,
        context: &[u8],
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Handshake> {
        own.0.start(&peer.0, context, rng)
    }

    /// Answers the first message of `start`.
    #[cfg(feature = "getrandom")]
    fn accept(
        own: &Identity<Self>,
        peer: &PublicIdentity<Self>,
        context: &[u8],
        first: &[u8],
    ) -> Result<Handshake> {
        Self::accept_with_rng(own, peer, context, first, &mut getrandom::SysRng)
    }

    /// `accept` with the caller's generator.
    fn accept_with_rng(
        own: &Identity<Self>,
        peer: &PublicIdentity<Self>,
        context: &[u8],
        first: &[u8],
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Handshake> {
        own.0.accept(&peer.0, context, first, rng)
    }

    /// Starts an exchange with a peer who has to be told who is calling. This party's last message
    /// grows by 32 bytes: its fingerprint, which FSXY and Peikert hide from eavesdroppers.
    #[cfg(feature = "getrandom")]
    fn call(
        own: &Identity<Self>,
        peer: &PublicIdentity<Self>,
        context: &[u8],
    ) -> Result<Handshake> {
        Self::call_with_rng(own, peer, context, &mut getrandom::SysRng)
    }

    /// `call` with the caller's generator.
    fn call_with_rng(
        own: &Identity<Self>,
        peer: &PublicIdentity<Self>,
        context: &[u8],
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Handshake> {
        own.0.call(&peer.0, context, rng)
    }

    /// Answers the first message of `call`. `lookup` gets a fingerprint that is only a claim so far;
    /// `None` ends the exchange with [`Error::UnknownPeer`].
    #[cfg(feature = "getrandom")]
    fn answer(
        own: &Identity<Self>,
        lookup: impl FnOnce(&Fingerprint) -> Option<PublicIdentity<Self>> + Send + 'static,
        context: &[u8],
        first: &[u8],
    ) -> Result<Handshake> {
        Self::answer_with_rng(own, lookup, context, first, &mut getrandom::SysRng)
    }

    /// `answer` with the caller's generator.
    fn answer_with_rng(
        own: &Identity<Self>,
        lookup: impl FnOnce(&Fingerprint) -> Option<PublicIdentity<Self>> + Send + 'static,
        context: &[u8],
        first: &[u8],
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Handshake> {
        let lookup = |claimed: &_| lookup(claimed).map(Into::into);
        own.0.answer(lookup, context, first, rng)
    }
}

/// A party's checked public key, and its name. Clones share the key.
pub struct PublicIdentity<A: Ake>(AnyPublicIdentity, PhantomData<fn() -> A>);

impl<A: Ake> PublicIdentity<A> {
    /// Reads and checks a raw key.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        AnyPublicIdentity::parse(Protocol::of::<A>(), bytes).map(Self::wrap)
    }

    /// The raw key.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    /// The hash by which people and lookups know the key. It does not cover the name.
    pub fn fingerprint(&self) -> Fingerprint {
        self.0.fingerprint()
    }

    /// The same key under a name, such as a host's. Both parties must use the same names.
    #[must_use]
    pub fn named(self, name: &[u8]) -> Self {
        Self::wrap(self.0.named(name))
    }
}

/// A party's long-term secret key, and its name. Clones share the key, and the last one wipes it.
///
/// It is no KEM key: decapsulating for a stranger would let that stranger pass as its owner.
pub struct Identity<A: Ake>(AnyIdentity, PhantomData<fn() -> A>);

impl<A: Ake> Identity<A> {
    /// Reads a raw key, which is a secret, uniformly random seed of 32 bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        AnyIdentity::derive(Protocol::of::<A>(), bytes).map(Self::wrap)
    }

    /// The raw key.
    pub fn to_bytes(&self) -> SecretBytes {
        self.0.to_bytes()
    }

    /// The key to give to peers.
    pub fn public(&self) -> PublicIdentity<A> {
        PublicIdentity::wrap(self.0.public().clone())
    }

    /// The same key under a name, such as a host's. Both parties must use the same names.
    #[must_use]
    pub fn named(self, name: &[u8]) -> Self {
        Self::wrap(self.0.named(name))
    }
}

macro_rules! wraps {
    ($($typed:ident($any:ident)),*) => {$(
        impl<A: Ake> $typed<A> {
            fn wrap(key: $any) -> Self {
                Self(key, PhantomData)
            }
        }

        impl<A: Ake> Clone for $typed<A> {
            fn clone(&self) -> Self {
                Self::wrap(self.0.clone())
            }
        }

        impl<A: Ake> fmt::Debug for $typed<A> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl<A: Ake> From<$typed<A>> for $any {
            fn from(key: $typed<A>) -> Self {
                key.0
            }
        }

        impl<A: Ake> TryFrom<$any> for $typed<A> {
            type Error = Error;

            fn try_from(key: $any) -> Result<Self> {
                (key.entry() == A::ENTRY).then(|| Self::wrap(key)).ok_or(Error::Invalid {
                    what: "identity key",
                    why: "it belongs to another protocol",
                })
            }
        }
    )*};
}
wraps!(Identity(AnyIdentity), PublicIdentity(AnyPublicIdentity));
