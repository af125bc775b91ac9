//! What a protocol supplies to be an [`Ake`](super::Ake), and what it is given.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;
use core::marker::PhantomData;

use latkex_arith::secret::{Wiped, declassify, equal};

use super::identity::Parsed;
use super::{AnyIdentity, AnyPublicIdentity, Fingerprint, Handshake};
use crate::catalog::{Entry, Kind, Report, Round};
use crate::error::check_length;
use crate::exchange::Named;
use crate::hash::labelled;
use crate::random::Random;
use crate::signature::SEED_BYTES;
use crate::{Error, Result, SecretBytes};

/// A protocol. Each later step is the closure that it gives to [`Handshake::waiting`].
///
/// The initiator passes its last message through [`Run::introduce`]. The responder reads that one
/// with [`Caller::body`], then learns who sent it from [`Run::identify`].
pub(crate) trait AkeCore: Sized + 'static {
    type Public: Send + Sync;
    type Secret: Send + Sync;
    const PUBLIC_BYTES: usize;
    /// One, two or three sizes; the most, for a message that varies.
    const MESSAGE_BYTES: &'static [usize];

    /// The encoded public key, the parsed one, and the secret key.
    fn derive(seed: &[u8; SEED_BYTES]) -> (Vec<u8>, Self::Public, Self::Secret);
    fn parse_public_sized(bytes: &[u8]) -> Result<Self::Public>;
    fn start(run: Run<Self>, peer: AnyPublicIdentity, random: &mut dyn Random)
    -> Result<Handshake>;
    /// `first` may have any length.
    fn accept(
        run: Run<Self>,
        caller: Caller,
        first: &[u8],
        random: &mut dyn Random,
    ) -> Result<Handshake>;
}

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

    pub(super) fn seed(&self) -> SecretBytes {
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
        let peer = match caller {
            Caller::Expected(peer) => peer,
            Caller::Introduced(lookup) => {
                let masked = message.last_chunk().ok_or(Error::UnknownPeer)?;
                let claimed = Fingerprint(mask(masked, secret));
                lookup(&claimed)
                    .filter(|peer| peer.fingerprint() == claimed)
                    .ok_or(Error::UnknownPeer)?
            }
        };
        self.own.check_peer(&peer)?;
        Ok(peer)
    }

    fn new(own: &AnyIdentity, context: &[u8], introduces: bool) -> Self {
        Self {
            own: own.clone(),
            context: context.to_vec(),
            introduces,
            core: PhantomData,
        }
    }
}

/// How the responder learns who the initiator is.
pub(crate) enum Caller {
    Expected(AnyPublicIdentity),
    Introduced(Box<Lookup>),
}

type Lookup = dyn FnOnce(&Fingerprint) -> Option<AnyPublicIdentity> + Send;

impl Caller {
    /// The initiator's last message without its introduction, if that leaves `len` bytes.
    pub(crate) fn body<'a>(
        &self,
        what: &'static str,
        message: &'a [u8],
        len: usize,
    ) -> Result<&'a [u8]> {
        check_length(what, message, len + self.introduction_bytes())?;
        Ok(&message[..len])
    }

    pub(super) fn introduction_bytes(&self) -> usize {
        match self {
            Self::Expected(_) => 0,
            Self::Introduced(_) => size_of::<Fingerprint>(),
        }
    }
}

pub(super) const TAG_BYTES: usize = 32;

pub(super) fn check_tag(expected: &[u8; TAG_BYTES], received: &[u8; TAG_BYTES]) -> Result<()> {
    let mut verdict = equal(expected, received).unwrap_u8();
    declassify(&mut verdict, "a wrong MAC ends the exchange");
    (verdict == 1).then_some(()).ok_or(Error::Authentication {
        why: "the MAC is not the peer's",
    })
}

/// A protocol's functions, without its types.
pub(crate) struct Protocol {
    pub(super) entry: &'static Entry,
    pub(super) public_bytes: usize,
    pub(super) derive: Derive,
    pub(super) parse: fn(&[u8]) -> Result<Parsed>,
    pub(super) start: Start,
    pub(super) accept: Accept,
}

type Derive = fn(&[u8; SEED_BYTES]) -> (Vec<u8>, Parsed, Parsed);
type Start =
    fn(&AnyIdentity, &AnyPublicIdentity, &[u8], bool, &mut dyn Random) -> Result<Handshake>;
type Accept = fn(&AnyIdentity, Caller, &[u8], &[u8], &mut dyn Random) -> Result<Handshake>;

impl Protocol {
    pub(crate) const fn of<A: Named<Core: AkeCore>>() -> &'static Self {
        const {
            &Self {
                entry: A::ENTRY,
                public_bytes: A::Core::PUBLIC_BYTES,
                derive: |seed| {
                    let (bytes, public, secret) = A::Core::derive(seed);
                    (bytes, Box::new(public), Box::new(secret))
                },
                parse: |bytes| Ok(Box::new(A::Core::parse_public_sized(bytes)?)),
                start: |own, peer, context, introduces, random| {
                    own.check_peer(peer)?;
                    A::Core::start(Run::new(own, context, introduces), peer.clone(), random)
                },
                accept: |own, caller, context, first, random| {
                    A::Core::accept(Run::new(own, context, false), caller, first, random)
                },
            }
        }
    }

    pub(super) fn find(entry: &Entry) -> Result<&'static Self> {
        let families = [
            super::PROTOCOLS,
            #[cfg(feature = "study")]
            crate::study::authenticated::PROTOCOLS,
            #[cfg(feature = "study")]
            crate::study::zzdsd::PROTOCOLS,
        ];
        let mut protocols = families.into_iter().flatten().copied();
        protocols
            .find(|protocol| protocol.entry == entry)
            .ok_or(Error::Invalid {
                what: "scheme",
                why: "it is not an authenticated exchange",
            })
    }
}

impl Entry {
    pub(crate) const fn authenticated<A: Named<Core: AkeCore>>(name: &'static str) -> Self {
        let messages = A::Core::MESSAGE_BYTES;
        let steps: &[&str] = match messages.len() {
            1 => &["initiate", "respond"],
            2 => &["initiate", "respond", "finish"],
            _ => &["initiate", "respond", "finish", "confirm"],
        };
        Self::new(name, Kind::Ake, messages, steps, trial::<A>)
            .with_key_sizes(A::Core::PUBLIC_BYTES, SEED_BYTES)
            .with_key_bits(256)
    }
}

/// Defines public protocols, `ENTRIES` for the catalog, and `PROTOCOLS` for [`Protocol::find`].
///
/// Each is `Name: Core = "name".builder()…;`.
macro_rules! protocols {
    ($($(#[$doc:meta])* $type:ident: $core:ty = $name:literal $(.$with:ident($($argument:expr),*))*;)*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
            pub struct $type;

            impl $crate::exchange::Named for $type {
                type Core = $core;
                const ENTRY: &'static $crate::catalog::Entry =
                    &$crate::catalog::Entry::authenticated::<Self>($name)$(.$with($($argument),*))*;
            }

            impl $crate::ake::Ake for $type {}
        )*

        pub(crate) const ENTRIES: &[&$crate::catalog::Entry] = &[$(<$type as $crate::exchange::Named>::ENTRY),*];
        pub(crate) const PROTOCOLS: &[&$crate::ake::protocol::Protocol] = &[$($crate::ake::protocol::Protocol::of::<$type>()),*];
    };
}
pub(crate) use protocols;

fn trial<A: Named<Core: AkeCore>>(random: &mut dyn Random) -> Result<Round> {
    let protocol = Protocol::of::<A>();
    let alice = AnyIdentity::fresh(protocol, random)?;
    let bob = AnyIdentity::fresh(protocol, random)?;
    Ok(Box::new(move |random, lap| {
        let mut waiting = (protocol.start)(&alice, bob.public(), b"trial", false, random)?;
        lap();
        let caller = Caller::Expected(alice.public().clone());
        let mut speaking = (protocol.accept)(&bob, caller, b"trial", waiting.message(), random)?;
        lap();
        let mut message_bytes = alloc::vec![waiting.message().len()];
        while !waiting.is_done() {
            message_bytes.push(speaking.message().len());
            let next = waiting.advance(speaking.message(), random)?;
            (waiting, speaking) = (speaking, next);
            lap();
        }
        Ok(Report {
            agreed: waiting.finish()? == speaking.finish()?,
            message_bytes,
        })
    }))
}

fn mask(fingerprint: &[u8; 32], secret: &[u8]) -> [u8; 32] {
    let pad = labelled("caller", &[secret]);
    let mut masked = core::array::from_fn(|i| fingerprint[i] ^ pad[i]);
    declassify(&mut masked, "it is sent, or is a public key's fingerprint");
    masked
}

fn downcast<T: 'static>(key: &dyn Any) -> &T {
    key.downcast_ref()
        .expect("a run holds only keys of its own protocol")
}
