//! Identity keys whose protocol is chosen at run time.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::Any;
use core::fmt;

use rand_core::TryCryptoRng;

use super::Handshake;
use super::protocol::{Caller, Protocol};
use crate::catalog::Entry;
use crate::error::{check_length, sized};
use crate::hash::labelled;
use crate::kem::{PUBLIC_KEY, SECRET_KEY};
use crate::random::Random;
use crate::signature::SEED_BYTES;
use crate::{Error, Result, SecretBytes};

/// A hash of a protocol's name and a public identity key. It displays as 64 hex digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint(pub(super) [u8; 32]);

impl Fingerprint {
    /// The fingerprint of a raw public key of this scheme.
    pub fn of(entry: &Entry, public_key: &[u8]) -> Self {
        Self(*labelled("id", &[entry.name().as_bytes(), public_key]))
    }

    /// The hash.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl fmt::Debug for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Fingerprint({self})")
    }
}

/// A [`PublicIdentity`](super::PublicIdentity) whose protocol is chosen at run time.
#[derive(Clone)]
pub struct AnyPublicIdentity {
    name: Vec<u8>,
    key: Arc<Public>,
}

struct Public {
    protocol: &'static Protocol,
    fingerprint: Fingerprint,
    bytes: Vec<u8>,
    parsed: Parsed,
}

pub(super) type Parsed = Box<dyn Any + Send + Sync>;

impl AnyPublicIdentity {
    /// Reads and checks a raw key. `entry` must be an authenticated exchange.
    pub fn from_bytes(entry: &Entry, bytes: &[u8]) -> Result<Self> {
        Self::parse(Protocol::find(entry)?, bytes)
    }

    /// The raw key.
    pub fn as_bytes(&self) -> &[u8] {
        &self.key.bytes
    }

    /// Its protocol.
    pub fn entry(&self) -> &'static Entry {
        self.key.protocol.entry
    }

    /// The hash by which people and lookups know the key. It does not cover the name.
    pub fn fingerprint(&self) -> Fingerprint {
        self.key.fingerprint
    }

    /// The same key under a name, such as a host's. Both parties must use the same names.
    #[must_use]
    pub fn named(self, name: &[u8]) -> Self {
        Self {
            name: name.to_vec(),
            ..self
        }
    }

    /// Its name, which is empty unless one was given.
    pub fn name(&self) -> &[u8] {
        &self.name
    }

    pub(super) fn parse(protocol: &'static Protocol, bytes: &[u8]) -> Result<Self> {
        check_length(PUBLIC_KEY, bytes, protocol.public_bytes)?;
        let parsed = (protocol.parse)(bytes)?;
        Ok(Self::new(protocol, bytes.to_vec(), parsed))
    }

    pub(super) fn parsed(&self) -> &dyn Any {
        &*self.key.parsed
    }

    fn new(protocol: &'static Protocol, bytes: Vec<u8>, parsed: Parsed) -> Self {
        Self {
            name: Vec::new(),
            key: Arc::new(Public {
                protocol,
                fingerprint: Fingerprint::of(protocol.entry, &bytes),
                bytes,
                parsed,
            }),
        }
    }
}

impl PartialEq for AnyPublicIdentity {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint() == other.fingerprint() && self.name == other.name
    }
}

impl Eq for AnyPublicIdentity {}

impl fmt::Debug for AnyPublicIdentity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (protocol, fingerprint) = (self.entry().name(), self.fingerprint());
        write!(f, "PublicIdentity({protocol}, {fingerprint})")
    }
}

/// An [`Identity`](super::Identity) whose protocol is chosen at run time. Its methods are those of
/// [`Ake`](super::Ake), and refuse a peer of another protocol.
#[derive(Clone)]
pub struct AnyIdentity {
    public: AnyPublicIdentity,
    secret: Arc<Secret>,
}

struct Secret {
    seed: SecretBytes,
    parsed: Parsed,
}

impl AnyIdentity {
    /// Makes a key. `entry` must be an authenticated exchange.
    pub fn generate(entry: &Entry, mut rng: &mut (impl TryCryptoRng + ?Sized)) -> Result<Self> {
        Self::fresh(Protocol::find(entry)?, &mut rng)
    }

    /// Reads a raw key, which is a secret, uniformly random seed of 32 bytes.
    pub fn from_bytes(entry: &Entry, bytes: &[u8]) -> Result<Self> {
        Self::derive(Protocol::find(entry)?, bytes)
    }

    /// The raw key.
    pub fn to_bytes(&self) -> SecretBytes {
        self.secret.seed.clone()
    }

    /// Its protocol.
    pub fn entry(&self) -> &'static Entry {
        self.public.entry()
    }

    /// The key to give to peers.
    pub fn public(&self) -> &AnyPublicIdentity {
        &self.public
    }

    /// The same key under a name, such as a host's. Both parties must use the same names.
    #[must_use]
    pub fn named(self, name: &[u8]) -> Self {
        Self {
            public: self.public.named(name),
            ..self
        }
    }

    /// Starts an exchange with a peer who expects this party.
    pub fn start(
        &self,
        peer: &AnyPublicIdentity,
        context: &[u8],
        mut rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Handshake> {
        (self.protocol().start)(self, peer, context, false, &mut rng)
    }

    /// Answers the first message of [`Self::start`].
    pub fn accept(
        &self,
        peer: &AnyPublicIdentity,
        context: &[u8],
        first: &[u8],
        mut rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Handshake> {
        let caller = Caller::Expected(peer.clone());
        (self.protocol().accept)(self, caller, context, first, &mut rng)
    }

    /// Starts an exchange with a peer who has to be told who is calling.
    pub fn call(
        &self,
        peer: &AnyPublicIdentity,
        context: &[u8],
        mut rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Handshake> {
        (self.protocol().start)(self, peer, context, true, &mut rng)
    }

    /// Answers the first message of [`Self::call`].
    pub fn answer(
        &self,
        lookup: impl FnOnce(&Fingerprint) -> Option<AnyPublicIdentity> + Send + 'static,
        context: &[u8],
        first: &[u8],
        mut rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Handshake> {
        let caller = Caller::Introduced(Box::new(lookup));
        (self.protocol().accept)(self, caller, context, first, &mut rng)
    }

    /// A party's exchange with itself could be reflected, so its own key is no peer.
    pub(super) fn check_peer(&self, peer: &AnyPublicIdentity) -> Result<()> {
        let why = if peer.entry() != self.entry() {
            "it belongs to another protocol"
        } else if peer.fingerprint() == self.public.fingerprint() {
            "it is this party's own"
        } else {
            return Ok(());
        };
        Err(Error::Invalid {
            what: "peer's key",
            why,
        })
    }

    pub(super) fn fresh(protocol: &'static Protocol, random: &mut dyn Random) -> Result<Self> {
        Self::derive(protocol, &*random.array::<SEED_BYTES>()?)
    }

    pub(super) fn derive(protocol: &'static Protocol, seed: &[u8]) -> Result<Self> {
        let seed = sized::<SEED_BYTES>(SECRET_KEY, seed)?;
        // One seed gives unrelated keys in two protocols, and never the key of a plain KEM.
        let own_seed = labelled("identity", &[protocol.entry.name().as_bytes(), seed]);
        let (bytes, public, parsed) = (protocol.derive)(&own_seed);
        Ok(Self {
            public: AnyPublicIdentity::new(protocol, bytes, public),
            secret: Arc::new(Secret {
                seed: SecretBytes::joined(&[seed]),
                parsed,
            }),
        })
    }

    pub(super) fn parsed(&self) -> &dyn Any {
        &*self.secret.parsed
    }

    pub(super) fn protocol(&self) -> &'static Protocol {
        self.public.key.protocol
    }
}

impl fmt::Debug for AnyIdentity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (protocol, fingerprint) = (self.entry().name(), self.public.fingerprint());
        write!(f, "Identity({protocol}, {fingerprint})")
    }
}
