//! This host's identity keys, and the public keys of its peers.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, mpsc};

use anyhow::{Context, Error, Result, bail, ensure};
use getrandom::SysRng;
use latkex::ake::agree::{Call, Failure, HEADER_BYTES};
use latkex::ake::{AnyIdentity, AnyPublicIdentity, Fingerprint};
use latkex::catalog::Entry;
use sha2::{Digest, Sha256};

use crate::{files, output, schemes};

/// The two identity keys of an exchange.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Pair {
    pub(super) own: Fingerprint,
    pub(super) peer: Fingerprint,
}

#[derive(Default)]
pub(super) struct Keyring {
    /// At least one, once it is in use.
    own: Vec<AnyIdentity>,
    peers: HashMap<Fingerprint, Arc<PeerKey>>,
    /// By the hash of their files, so that a reload parses only what has changed.
    parsed: HashMap<[u8; 32], Arc<PeerKey>>,
    /// Likewise, so that it asks for no passphrase again.
    opened: HashMap<[u8; 32], AnyIdentity>,
}

/// Parsed, a key takes eight times the memory. So it is checked once, and parsed for each exchange.
struct PeerKey {
    fingerprint: Fingerprint,
    protocol: &'static Entry,
    bytes: Box<[u8]>,
}

impl Keyring {
    pub(super) fn own(&self) -> &[AnyIdentity] {
        &self.own
    }

    /// `earlier` is the keyring that this one replaces, or an empty one.
    pub(super) fn add_own(&mut self, path: &Path, allow_study: bool, earlier: &Self) -> Result<()> {
        let file = files::read(path, files::KEY)?;
        let digest = Sha256::digest(&file).into();
        let key = match earlier.opened.get(&digest) {
            Some(key) => key.clone(),
            None => {
                // The protocol's names are empty.
                let key = files::decode_key::<AnyIdentity>(path, &file)?.named(b"");
                schemes::check_tier(key.entry(), allow_study)?;
                key
            }
        };
        self.opened.insert(digest, key.clone());
        let is_new = self.find_own(&key.public().fingerprint()).is_none();
        ensure!(is_new, "{}: it is listed twice", files::name(path));
        self.own.push(key);
        Ok(())
    }

    /// Adds one peer's keys, after all of this host's. Gives their fingerprints, and the pairs that
    /// they make with keys of this host. A key of another protocol may wait for a later own key.
    pub(super) fn add_peer(
        &mut self,
        paths: &[impl AsRef<Path>],
        earlier: &Self,
    ) -> Result<(Vec<Fingerprint>, Vec<Pair>)> {
        let (mut keys, mut pairs, mut named) = (Vec::new(), Vec::new(), Vec::new());
        for path in paths.iter().map(AsRef::as_ref) {
            let file = files::read(path, files::KEY)?;
            let digest = Sha256::digest(&file).into();
            let key = match earlier.parsed.get(&digest) {
                Some(key) => Arc::clone(key),
                None => PeerKey::new(&files::decode_key(path, &file)?),
            };
            let (peer, protocol) = (key.fingerprint, key.protocol);
            let name = format!("{} ({})", files::name(path), protocol.name());
            ensure!(
                self.find_own(&peer).is_none(),
                "{name}: it is this party's own key"
            );
            self.parsed.insert(digest, Arc::clone(&key));
            ensure!(
                self.peers.insert(peer, key).is_none(),
                "{name}: it is listed twice"
            );
            let own = self.own_of(protocol).map(|own| own.public().fingerprint());
            pairs.extend(own.map(|own| Pair { own, peer }));
            keys.push(peer);
            named.push(name);
        }
        if pairs.is_empty() {
            let own = output::joined(self.own.iter().map(|own| own.entry().name()), ", ");
            bail!(
                "{}: it belongs to another protocol than this host's ({own})",
                named.join(", ")
            );
        }
        Ok((keys, pairs))
    }

    /// Starts an exchange. Gives its protocol, its state and its hello.
    pub(super) fn dial(&self, pair: Pair) -> Result<(&'static Entry, Call, Vec<u8>)> {
        let keys = self.find_own(&pair.own).zip(self.find_peer(&pair.peer));
        let (own, peer) = keys.context("the key is no longer listed")?;
        let (call, hello) = Call::dial(own, &peer, &mut SysRng)?;
        Ok((own.entry(), call, hello))
    }

    /// The protocol of the hello that starts so.
    pub(super) fn protocol_of(&self, header: &[u8; HEADER_BYTES]) -> &'static Entry {
        let mut protocols = self.own.iter().map(AnyIdentity::entry);
        let named = protocols.find(|protocol| {
            !matches!(
                Call::frame_bytes(protocol, header),
                Err(Failure::Mismatch { .. })
            )
        });
        named.unwrap_or_else(|| self.first_protocol())
    }

    pub(super) fn first_protocol(&self) -> &'static Entry {
        self.own[0].entry()
    }

    /// A hello names no key of the listener's, so each is tried until one reveals a listed caller.
    /// Where the caller comes to light only later, the first serves. Gives the own key, the
    /// exchange's state and its reply.
    pub(super) fn answer(
        self: &Arc<Self>,
        protocol: &Entry,
        hello: &[u8],
        claims: &Claims,
    ) -> Result<(Fingerprint, Call, Vec<u8>), Failure> {
        for own in self.own_of(protocol) {
            let (keyring, claim) = (Arc::clone(self), claims.sender.clone());
            let lookup = move |claimed: &Fingerprint| {
                let _ = claim.send(*claimed);
                keyring.find_peer(claimed)
            };
            match Call::answer(own, lookup, hello, &mut SysRng) {
                Err(Failure::Exchange(latkex::Error::UnknownPeer)) => {}
                outcome => {
                    return outcome.map(|(call, reply)| (own.public().fingerprint(), call, reply));
                }
            }
        }
        Err(latkex::Error::UnknownPeer.into())
    }

    fn own_of(&self, protocol: &Entry) -> impl Iterator<Item = &AnyIdentity> {
        self.own.iter().filter(move |own| own.entry() == protocol)
    }

    fn find_own(&self, wanted: &Fingerprint) -> Option<&AnyIdentity> {
        (self.own.iter()).find(|own| own.public().fingerprint() == *wanted)
    }

    fn find_peer(&self, wanted: &Fingerprint) -> Option<AnyPublicIdentity> {
        let key = self.peers.get(wanted)?;
        AnyPublicIdentity::from_bytes(key.protocol, &key.bytes).ok()
    }
}

impl PeerKey {
    fn new(key: &AnyPublicIdentity) -> Arc<Self> {
        Arc::new(Self {
            fingerprint: key.fingerprint(),
            protocol: key.entry(),
            bytes: key.as_bytes().into(),
        })
    }
}

/// Who a caller says it is: once for each own key that was tried, of which all but one are noise.
pub(super) struct Claims {
    sender: mpsc::Sender<Fingerprint>,
    receiver: mpsc::Receiver<Fingerprint>,
}

impl Claims {
    pub(super) fn new() -> Self {
        let (sender, receiver) = mpsc::channel();
        Self { sender, receiver }
    }

    /// Adds the claims to an error about an unknown caller.
    pub(super) fn explain(&self, cause: Error) -> Error {
        match cause.downcast_ref() {
            Some(Failure::Exchange(latkex::Error::UnknownPeer)) => {
                let claimed = output::joined(self.receiver.try_iter(), " or ");
                cause.context(format!("the caller claims the fingerprint {claimed}"))
            }
            _ => cause,
        }
    }
}
