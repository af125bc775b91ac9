//! Which peer has which sink, and what becomes of both when the config changes.
//!
//! A peer stays the same peer for as long as one of its identity keys stays listed.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use latkex::ake::Fingerprint;

use super::heirs::{Heirs, Id};
use super::peer::Peer;
use super::slot::Slot;
use super::terms::{Action, Context, Settings, Time};
use crate::agree::sink::{Delivered, Record, Target};

/// The longest that an heir waits for a revocation, which is a little more than a program may take.
const HEIR_WAITS: Duration = Duration::from_secs(6);

#[derive(Default)]
pub(super) struct Roster {
    entries: BTreeMap<Id, Entry>,
    by_target: HashMap<Arc<Target>, Id>,
    by_key: HashMap<Fingerprint, Id>,
    deadlines: BTreeSet<(Time, Id)>,
    made: Id,
}

pub(super) struct Entry {
    pub(super) slot: Slot,
    pub(super) tenant: Tenant,
    deadline: Option<Time>,
}

pub(super) enum Tenant {
    Present(Box<Peer>),
    /// The entry ends once its sink has a random key or, unless `revoking`, when its last write has
    /// ended. Its `heir` is written after it.
    Gone {
        heir: Option<Fingerprint>,
        revoking: bool,
    },
}

impl Tenant {
    const GONE: Self = Self::Gone {
        heir: None,
        revoking: true,
    };
}

impl Roster {
    pub(super) fn new(earlier: Vec<Record>) -> Self {
        let mut roster = Self::default();
        for Record { name, target } in earlier {
            roster.entry_for(&target.into(), &name.into(), Time::ZERO);
        }
        roster
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values()
    }

    pub(super) fn deadline(&self) -> Option<Time> {
        self.deadlines.first().map(|&(deadline, _)| deadline)
    }

    pub(super) fn wake(&mut self, cx: &mut Context) {
        while let Some(&(_, id)) = self.deadlines.first().filter(|(due, _)| *due <= cx.now) {
            self.step(id, cx);
        }
    }

    pub(super) fn configure(
        &mut self,
        peers: &[Arc<Settings>],
        aliases: &[Target],
        cx: &mut Context,
    ) {
        let mut earlier = BTreeMap::new();
        for (&id, entry) in &mut self.entries {
            match mem::replace(&mut entry.tenant, Tenant::GONE) {
                Tenant::Present(peer) => _ = earlier.insert(id, peer),
                gone => entry.tenant = gone,
            }
        }
        let old_keys = mem::take(&mut self.by_key);
        let mut heirs = Heirs::new(&old_keys);
        for settings in peers {
            let mut known = settings.keys.iter().filter_map(|key| old_keys.get(key));
            let (from, peer) = known.find_map(|id| earlier.remove_entry(id)).unzip();
            let mut peer = peer.unwrap_or_else(|| Peer::new(Arc::clone(settings), cx.now).into());
            peer.reconfigure(Arc::clone(settings), cx);
            let (id, entry) = self.entry_for(&settings.target, &settings.name, cx.now);
            entry.slot.name = Arc::clone(&settings.name);
            if from != Some(id) {
                peer.fill(&mut entry.slot, cx.now);
            }
            heirs.add(settings, from, from != Some(id));
            entry.tenant = Tenant::Present(peer);
            self.by_key
                .extend(settings.keys.iter().map(|&key| (key, id)));
        }
        for peer in earlier.into_values() {
            cx.log(&peer.settings.name, "it is no longer in the config");
            peer.leave(cx);
        }
        self.revoke(&heirs, aliases, cx);
        for id in Vec::from_iter(self.entries.keys().copied()) {
            self.step(id, cx);
        }
    }

    pub(super) fn with_peer<T>(
        &mut self,
        key: &Fingerprint,
        cx: &mut Context,
        change: impl FnOnce(&mut Peer, &mut Slot, &mut Context) -> T,
    ) -> Option<T> {
        let id = *self.by_key.get(key)?;
        let Entry {
            slot,
            tenant: Tenant::Present(peer),
            ..
        } = self.entries.get_mut(&id)?
        else {
            return None;
        };
        let outcome = change(peer, slot, cx);
        self.step(id, cx);
        Some(outcome)
    }

    pub(super) fn delivered(&mut self, target: &Target, outcome: Delivered, cx: &mut Context) {
        let Some((id, entry)) = self.find(target) else {
            return;
        };
        let (heir, revoking) = match entry.tenant {
            Tenant::Present(_) => (None, false),
            Tenant::Gone { heir, revoking } => (heir, revoking),
        };
        entry.slot.delivered(outcome, revoking, cx);
        self.step(id, cx);
        if let Some(heir) = heir {
            self.with_peer(&heir, cx, |_, slot, cx| slot.write_again(cx.now));
        }
    }

    pub(super) fn lost(&mut self, target: &Target, cx: &mut Context) {
        if let Some((id, entry)) = self.find(target) {
            entry.slot.lost(cx);
            self.step(id, cx);
        }
    }

    /// Decides the fate of each sink that has no peer.
    fn revoke(&mut self, heirs: &Heirs<'_>, aliases: &[Target], cx: &mut Context) {
        let mut waiting = Vec::new();
        for (id, Entry { slot, tenant, .. }) in &mut self.entries {
            let Tenant::Gone { heir, revoking } = tenant else {
                continue;
            };
            let (successor, in_use) = heirs.of(&slot.target, *id, *heir, *revoking);
            *revoking = !in_use && !aliases.contains(&slot.target);
            *heir = successor.map(|peer| peer.keys[0]);
            if *revoking {
                slot.want(None, cx.now);
                waiting.extend(successor.map(|peer| &peer.target));
            }
        }
        for target in waiting {
            if let Some((_, entry)) = self.find(target) {
                entry.slot.wait_until = cx.now + HEIR_WAITS;
            }
        }
    }

    fn step(&mut self, id: Id, cx: &mut Context) {
        let Some(entry) = self.entries.get_mut(&id) else {
            return;
        };
        if let Some(deadline) = entry.deadline {
            self.deadlines.remove(&(deadline, id));
        }
        let peer = match &mut entry.tenant {
            Tenant::Present(peer) => {
                peer.step(&mut entry.slot, cx);
                Some(peer)
            }
            Tenant::Gone { revoking, .. }
                if entry.slot.is_settled() || !*revoking && !entry.slot.is_writing() =>
            {
                self.by_target.remove(&entry.slot.target);
                cx.actions
                    .push(Action::Release(Arc::clone(&entry.slot.target)));
                self.entries.remove(&id);
                return;
            }
            Tenant::Gone { .. } => None,
        };
        entry.slot.step(cx);
        let deadlines = peer.and_then(|peer| peer.deadline(&entry.slot)).into_iter();
        entry.deadline = deadlines.chain(entry.slot.deadline()).min();
        self.deadlines
            .extend(entry.deadline.map(|deadline| (deadline, id)));
    }

    fn find(&mut self, target: &Target) -> Option<(Id, &mut Entry)> {
        let id = *self.by_target.get(target)?;
        Some((id, self.entries.get_mut(&id)?))
    }

    fn entry_for(&mut self, target: &Arc<Target>, name: &Arc<str>, now: Time) -> (Id, &mut Entry) {
        self.made += 1;
        let id = *self
            .by_target
            .entry(Arc::clone(target))
            .or_insert(self.made);
        let entry = self.entries.entry(id).or_insert_with(|| Entry {
            slot: Slot::new(Arc::clone(target), Arc::clone(name), now),
            tenant: Tenant::GONE,
            deadline: None,
        });
        (id, entry)
    }
}
