//! Exchanges between parties who hold each other's public keys.

mod caller;
mod handshake;
mod identity;
mod protocol;
mod run;
mod tag;

use core::fmt;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

use rand_core::TryCryptoRng;
use zeroize::ZeroizeOnDrop;

pub(crate) use caller::Caller;
pub use handshake::Handshake;
pub use identity::{AnyIdentity, AnyPublicIdentity};
pub(crate) use protocol::{AkeCore, Derived, Protocol};
pub(crate) use run::Run;
pub(crate) use tag::{TAG_BYTES, check_tag};

use super::entry::{Entry, Named};
use super::fingerprint::Fingerprint;
use super::signature::SEED_BYTES;
use crate::{Error, Result, SecretBytes};

/// An exchange between two parties who hold each other's public keys. Only this crate implements it.
///
/// Both give the same `context`, which says what the key is for. The key depends on it, on the
/// protocol, and on both parties' keys and names. The [module](crate::ake) has an example.
#[expect(private_bounds, reason = "seals the trait")]
pub trait Ake: Named<Core: AkeCore> + Sized + 'static {
    /// The size of a raw public key.
    const PUBLIC_KEY_BYTES: usize = Self::Core::PUBLIC_BYTES;
    /// The size of a raw secret key.
    const SECRET_KEY_BYTES: usize = SEED_BYTES;
    /// The size of each message of `start` and `accept` in turn; the most, for one that varies.
    const MESSAGE_BYTES: &'static [usize] = Self::Core::MESSAGE_BYTES;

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
    fn generate_with_rng(rng: &mut (impl TryCryptoRng + ?Sized)) -> Result<Identity<Self>> {
        AnyIdentity::generate(Self::ENTRY, rng).map(Identity::wrap)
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
pub struct PublicIdentity<A: Ake>(pub(crate) AnyPublicIdentity, PhantomData<fn() -> A>);

impl<A: Ake> PublicIdentity<A> {
    /// Reads and checks a raw key.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        AnyPublicIdentity::from_bytes(A::ENTRY, bytes).map(Self::wrap)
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

    /// Its name, which is empty unless one was given.
    pub fn name(&self) -> &[u8] {
        self.0.name()
    }

    fn wrap(key: AnyPublicIdentity) -> Self {
        Self(key, PhantomData)
    }
}

impl<A: Ake> Clone for PublicIdentity<A> {
    fn clone(&self) -> Self {
        Self::wrap(self.0.clone())
    }
}

impl<A: Ake> PartialEq for PublicIdentity<A> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<A: Ake> Eq for PublicIdentity<A> {}

impl<A: Ake> Hash for PublicIdentity<A> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<A: Ake> AsRef<[u8]> for PublicIdentity<A> {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

/// A party's long-term secret key, and its name. Clones share the key, and the last one wipes it.
///
/// It is no KEM key: decapsulating for a stranger would let that stranger pass as its owner.
pub struct Identity<A: Ake>(pub(crate) AnyIdentity, PhantomData<fn() -> A>);

impl<A: Ake> Identity<A> {
    /// Reads a raw key, which is a secret, uniformly random seed of 32 bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        AnyIdentity::from_bytes(A::ENTRY, bytes).map(Self::wrap)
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

    fn wrap(key: AnyIdentity) -> Self {
        Self(key, PhantomData)
    }
}

impl<A: Ake> Clone for Identity<A> {
    fn clone(&self) -> Self {
        Self::wrap(self.0.clone())
    }
}

impl<A: Ake> ZeroizeOnDrop for Identity<A> {}

super::typed_front!(A: Ake, "identity key", "it belongs to another protocol": Identity(AnyIdentity), PublicIdentity(AnyPublicIdentity));
