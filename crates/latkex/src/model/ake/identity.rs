//! Identity keys whose protocol is chosen at run time.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::Any;
use core::fmt;
use core::hash::{Hash, Hasher};

use rand_core::TryCryptoRng;
use zeroize::ZeroizeOnDrop;

use super::protocol::{Erased, Protocol};
use super::{Caller, Handshake};
use crate::model::entry::{Entry, Form};
use crate::model::error::{check_length, sized};
use crate::model::fingerprint::Fingerprint;
use crate::model::hash::labelled;
use crate::model::kem::{PUBLIC_KEY, SECRET_KEY};
use crate::model::random::Random;
use crate::model::signature::SEED_BYTES;
use crate::{Error, Result, SecretBytes};

/// A [`PublicIdentity`](super::PublicIdentity) whose protocol is chosen at run time.
#[derive(Clone)]
pub struct AnyPublicIdentity {
    name: Vec<u8>,
    key: Arc<Public>,
}

struct Public {
    entry: &'static Entry,
    fingerprint: Fingerprint,
    bytes: Vec<u8>,
    parsed: Erased,
}

impl AnyPublicIdentity {
    /// Reads and checks a raw key. `entry` must be an authenticated exchange.
    pub fn from_bytes(entry: &Entry, bytes: &[u8]) -> Result<Self> {
        let protocol = protocol_of(entry)?;
        check_length(PUBLIC_KEY, bytes, protocol.public_bytes)?;
        let parsed = (protocol.parse_public)(bytes)?;
        Ok(Self::new(entry, bytes.to_vec(), parsed))
    }

    /// The raw key.
    pub fn as_bytes(&self) -> &[u8] {
        &self.key.bytes
    }

    /// Its protocol.
    pub fn entry(&self) -> &'static Entry {
        self.key.entry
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

    pub(super) fn parsed(&self) -> &dyn Any {
        &*self.key.parsed
    }

    fn new(entry: &Entry, bytes: Vec<u8>, parsed: Erased) -> Self {
        Self {
            name: Vec::new(),
            key: Arc::new(Public {
                entry: entry.home,
                fingerprint: Fingerprint::of(entry, &bytes),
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

impl Hash for AnyPublicIdentity {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.fingerprint(), &self.name).hash(state);
    }
}

impl AsRef<[u8]> for AnyPublicIdentity {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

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
    protocol: &'static Protocol,
    seed: SecretBytes,
    parsed: Erased,
}

impl AnyIdentity {
    /// Makes a key. `entry` must be an authenticated exchange.
    pub fn generate(entry: &Entry, mut rng: &mut (impl TryCryptoRng + ?Sized)) -> Result<Self> {
        let random: &mut dyn Random = &mut rng;
        Self::from_bytes(entry, &*random.array::<SEED_BYTES>()?)
    }

    /// Reads a raw key, which is a secret, uniformly random seed of 32 bytes.
    pub fn from_bytes(entry: &Entry, bytes: &[u8]) -> Result<Self> {
        let (protocol, seed) = (protocol_of(entry)?, sized::<SEED_BYTES>(SECRET_KEY, bytes)?);
        // One seed gives unrelated keys in two protocols, and never the key of a plain KEM.
        let own_seed = labelled("identity", &[entry.name().as_bytes(), seed]);
        let (encoded, public, parsed) = (protocol.derive)(entry.name(), &own_seed)?;
        Ok(Self {
            public: AnyPublicIdentity::new(entry, encoded, public),
            secret: Arc::new(Secret {
                protocol,
                seed: SecretBytes::joined(&[seed]),
                parsed,
            }),
        })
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
        (self.secret.protocol.start)(self, peer, context, false, &mut rng)
    }

    /// Answers the first message of [`Self::start`].
    pub fn accept(
        &self,
        peer: &AnyPublicIdentity,
        context: &[u8],
        first: &[u8],
        mut rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Handshake> {
        self.accept_from(Caller::Expected(peer.clone()), context, first, &mut rng)
    }

    /// Starts an exchange with a peer who has to be told who is calling.
    pub fn call(
        &self,
        peer: &AnyPublicIdentity,
        context: &[u8],
        mut rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Handshake> {
        (self.secret.protocol.start)(self, peer, context, true, &mut rng)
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
        self.accept_from(caller, context, first, &mut rng)
    }

    pub(crate) fn accept_from(
        &self,
        caller: Caller,
        context: &[u8],
        first: &[u8],
        random: &mut dyn Random,
    ) -> Result<Handshake> {
        (self.secret.protocol.accept)(self, caller, context, first, random)
    }

    /// A party's exchange with itself could be reflected, so its own key is no peer.
    pub(crate) fn check_peer(&self, peer: &AnyPublicIdentity) -> Result<()> {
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

    pub(super) fn parsed(&self) -> &dyn Any {
        &*self.secret.parsed
    }
}

impl ZeroizeOnDrop for AnyIdentity {}

impl fmt::Debug for AnyIdentity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (protocol, fingerprint) = (self.entry().name(), self.public.fingerprint());
        write!(f, "Identity({protocol}, {fingerprint})")
    }
}

fn protocol_of(entry: &Entry) -> Result<&'static Protocol> {
    match entry.form {
        Form::Ake(protocol) => Ok(protocol),
        _ => Err(Error::Invalid {
            what: "scheme",
            why: "it is not an authenticated exchange",
        }),
    }
}
