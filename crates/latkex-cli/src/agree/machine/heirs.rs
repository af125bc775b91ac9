//! Nobody knows where a program puts a key. So when a sink loses its peer, and a program is
//! involved, a current peer's sink may be the same place. That peer is the sink's *heir*.

use std::collections::HashMap;

use latkex::ake::Fingerprint;

use super::terms::Settings;
use crate::agree::sink::{Sink, Target};

/// The number of a sink's entry in the roster.
pub(super) type Id = u64;

/// What a change of config says about heirs.
pub(super) struct Heirs<'a> {
    /// The entry that each identity key had before.
    old_keys: &'a HashMap<Fingerprint, Id>,
    /// Each peer that stays, by the entry that it had.
    staying: HashMap<Id, &'a Settings>,
    /// Each program's peer, if it has only one and that is new to it. A program that serves
    /// several must be telling them apart.
    alone: HashMap<&'a Sink, Option<&'a Settings>>,
    /// Programs' peers, by what `LATKEX_PEER` may have been before a rotation.
    rotated: HashMap<String, &'a Settings>,
}

impl<'a> Heirs<'a> {
    pub(super) fn new(old_keys: &'a HashMap<Fingerprint, Id>) -> Self {
        Self {
            old_keys,
            staying: HashMap::new(),
            alone: HashMap::new(),
            rotated: HashMap::new(),
        }
    }

    /// Notes a current peer, the entry that it had, and whether it has another now.
    pub(super) fn add(&mut self, peer: &'a Settings, from: Option<Id>, moved: bool) {
        self.staying.extend(from.map(|from| (from, peer)));
        if is_program(&peer.target) {
            let user = self.alone.entry(&peer.target.sink);
            user.and_modify(|user| *user = None)
                .or_insert(moved.then_some(peer));
            self.rotated
                .extend(peer.keys[1..].iter().map(|key| (key.to_string(), peer)));
        }
    }

    /// The heir of a sink that has no peer, and whether that is its own peer, who still has the
    /// same program under another `LATKEX_PEER`. `heir` and `revoking` are what the sink had so far.
    pub(super) fn of(
        &self,
        target: &Target,
        id: Id,
        heir: Option<Fingerprint>,
        revoking: bool,
    ) -> (Option<&'a Settings>, bool) {
        let earlier = heir.and_then(|heir| self.staying.get(self.old_keys.get(&heir)?));
        let own = (self.staying.get(&id))
            .or_else(|| self.rotated.get(target.fingerprint.as_ref()?))
            .or(earlier.filter(|_| !revoking))
            .copied();
        let heir = (self.alone.get(&target.sink).copied().flatten())
            .or(own)
            .or(earlier.copied())
            .filter(|peer| is_program(target) || is_program(&peer.target));
        (
            heir,
            own.is_some_and(|peer| peer.target.sink == target.sink),
        )
    }
}

fn is_program(target: &Target) -> bool {
    matches!(target.sink, Sink::Program(_))
}
