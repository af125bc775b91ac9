//! What a protocol supplies to be an [`Ake`](super::Ake), and the same without its types.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::{AnyIdentity, AnyPublicIdentity, Caller, Handshake, Run};
use crate::Result;
use crate::model::Parsed;
use crate::model::parameters::Parameters;
use crate::model::random::Random;
use crate::model::signature::SEED_BYTES;

/// The encoded public key, the parsed one, and the secret key.
pub(crate) type Derived<Public, Secret> = Result<(Vec<u8>, Public, Secret)>;

/// A protocol. Each later step is the closure that it gives to [`Handshake::waiting`].
///
/// The initiator passes its last message through [`Run::introduce`]. The responder reads that one
/// with [`Caller::body`], then learns who sent it from [`Run::identify`].
pub(crate) trait AkeCore: Sized + 'static {
    type Public: Parsed;
    type Secret: Parsed;
    const PUBLIC_BYTES: usize;
    /// One, two or three sizes; the most, for a message that varies.
    const MESSAGE_BYTES: &'static [usize];
    const PARAMETERS: Option<Parameters> = None;

    /// `domain` is the same for all keys of one parameter set, and `seed` already depends on it.
    fn derive(domain: &str, seed: &[u8; SEED_BYTES]) -> Derived<Self::Public, Self::Secret>;
    /// `bytes` has `PUBLIC_BYTES`.
    fn parse_public(bytes: &[u8]) -> Result<Self::Public>;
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

/// The functions of an [`AkeCore`].
pub(crate) struct Protocol {
    pub(super) public_bytes: usize,
    pub(super) derive: fn(&str, &[u8; SEED_BYTES]) -> Derived<Erased, Erased>,
    pub(super) parse_public: fn(&[u8]) -> Result<Erased>,
    pub(super) start: Start,
    pub(super) accept: Accept,
}

pub(super) type Erased = Box<dyn Parsed>;
/// Takes the two parties, the context, and whether the initiator introduces itself.
type Start =
    fn(&AnyIdentity, &AnyPublicIdentity, &[u8], bool, &mut dyn Random) -> Result<Handshake>;
/// Takes the two parties, the context and the first message.
type Accept = fn(&AnyIdentity, Caller, &[u8], &[u8], &mut dyn Random) -> Result<Handshake>;

impl Protocol {
    pub(crate) const fn of<A: AkeCore>() -> Self {
        Self {
            public_bytes: A::PUBLIC_BYTES,
            derive: |domain, seed| {
                let (bytes, public, secret) = A::derive(domain, seed)?;
                Ok((bytes, Box::new(public), Box::new(secret)))
            },
            parse_public: |bytes| Ok(Box::new(A::parse_public(bytes)?)),
            start: |own, peer, context, introduces, random| {
                own.check_peer(peer)?;
                A::start(Run::new(own, context, introduces), peer.clone(), random)
            },
            accept: |own, caller, context, first, random| {
                A::accept(Run::new(own, context, false), caller, first, random)
            },
        }
    }
}
