//! Two hosts, their sinks and the time. What must always hold is asserted as it runs.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use chacha20::ChaCha8Rng;
use latkex::rand_core::{Rng, SeedableRng};

use super::node::{News, Node, Released};
use super::setup::Setup;
use super::wire::{Frame, Wire};
use crate::agree::machine::{Action, Machine, Time};
use crate::agree::sink::{Delivered, Delivery, Record, Sink, Target};

pub(super) struct World {
    pub(super) now: Time,
    pub(super) hosts: [Host; 2],
    pub(super) wire: Wire,
    /// How often a write to a sink fails or crawls, in percent.
    pub(super) sink_trouble: u64,
    rng: ChaCha8Rng,
    agenda: BTreeMap<(Time, u64), Happening>,
    scheduled: u64,
}

pub(super) struct Host {
    pub(super) setup: Setup,
    pub(super) node: Option<Node>,
    /// The number of the connection whose key each sink holds. A program ignores `LATKEX_PEER`.
    pub(super) sinks: BTreeMap<Sink, Option<usize>>,
    pub(super) agreed_writes: usize,
    /// How often a random key has replaced an agreed one in the peer's sink.
    pub(super) outages: usize,
    records: Vec<Record>,
    writing: Vec<Arc<Target>>,
    latest: Option<usize>,
    deadline: Option<Time>,
    starts: u64,
}

pub(super) enum Happening {
    /// At one end of a connection.
    Arrival(usize, usize, Frame),
    /// For a host, unless it has been started again since.
    Written(usize, u64, Delivery),
}

impl World {
    /// Both hosts are stopped.
    pub(super) fn new(seed: u64, setups: [Setup; 2], wire: Wire) -> Self {
        let host = |setup| Host {
            setup,
            node: None,
            sinks: BTreeMap::new(),
            agreed_writes: 0,
            outages: 0,
            records: Vec::new(),
            writing: Vec::new(),
            latest: None,
            deadline: None,
            starts: 0,
        };
        Self {
            now: Time::ZERO,
            hosts: setups.map(host),
            wire,
            sink_trouble: 0,
            rng: ChaCha8Rng::seed_from_u64(seed),
            agenda: BTreeMap::new(),
            scheduled: 0,
        }
    }

    pub(super) fn below(&mut self, bound: u64) -> u64 {
        self.rng.next_u64() % bound
    }

    pub(super) fn up_to(&mut self, most: Duration) -> Duration {
        Duration::from_micros(self.below(most.as_micros() as u64 + 1))
    }

    pub(super) fn start(&mut self, host: usize) {
        let seed = self.rng.next_u64();
        let Host {
            setup,
            node,
            records,
            starts,
            ..
        } = &mut self.hosts[host];
        *starts += 1;
        *node = Some(match setup.released {
            true => Node::Released(Released::new(setup.peers().remove(0), seed, self.now).into()),
            false => Node::Current(Machine::new(seed, records.clone()).into()),
        });
        self.reload(host);
    }

    /// A host that is stopped reads its config when it starts.
    pub(super) fn reload(&mut self, host: usize) {
        let Host { setup, node, .. } = &mut self.hosts[host];
        if let Some(Node::Current(machine)) = node {
            machine.at(self.now).configure(&setup.peers(), &[]);
        }
        self.tell(host, News::Time);
    }

    /// After a power cut, the other host is told nothing.
    pub(super) fn kill(&mut self, host: usize, silently: bool) {
        let victim = &mut self.hosts[host];
        if let Some(node) = victim.node.take() {
            (victim.records, victim.deadline) = (node.records(), None);
            victim.writing.clear();
            self.close_all(host, silently);
        }
    }

    /// Something else empties the peer's sink, which a file's watcher notices.
    pub(super) fn wipe(&mut self, host: usize) {
        let Host {
            setup,
            sinks,
            writing,
            ..
        } = &mut self.hosts[host];
        if let (Sink::File(_), false, true) = (&setup.sink, setup.released, writing.is_empty()) {
            let (sink, fingerprint) = (setup.sink.clone(), None);
            sinks.insert(sink.clone(), None);
            self.tell(host, News::Lost(Target { sink, fingerprint }.into()));
        }
    }

    /// The agreed key that both hosts hold.
    pub(super) fn shared(&self) -> Option<usize> {
        let [a, b] = self
            .hosts
            .each_ref()
            .map(|host| host.sinks.get(&host.setup.sink));
        *a.filter(|_| a == b)?
    }

    /// Runs for `span`, and gives the longest time in it for which the hosts shared no key.
    pub(super) fn run(&mut self, span: Duration) -> Duration {
        let (end, mut longest, mut apart) = (self.now + span, Duration::ZERO, Duration::ZERO);
        while self.now < end {
            let due = self.agenda.first_key_value().map(|(&(due, _), _)| due);
            let deadlines = self.hosts.each_ref().map(|host| host.deadline);
            let next = deadlines
                .into_iter()
                .chain([due])
                .flatten()
                .fold(end, Time::min);
            apart = self
                .shared()
                .map_or(apart + (next - self.now), |_| Duration::ZERO);
            (longest, self.now) = (longest.max(apart), next);
            if let Some(host) = deadlines
                .iter()
                .position(|&deadline| deadline == Some(next))
            {
                self.tell(host, News::Time);
            } else if due == Some(next) {
                match self.agenda.pop_first().unwrap().1 {
                    Happening::Arrival(connection, host, frame) => {
                        self.arrive(connection, host, frame)
                    }
                    Happening::Written(host, start, delivery) => {
                        self.written(host, start, delivery)
                    }
                }
            }
        }
        longest
    }

    pub(super) fn schedule(&mut self, at: Time, happening: Happening) {
        self.scheduled += 1;
        self.agenda.insert((at, self.scheduled), happening);
    }

    pub(super) fn tell(&mut self, host: usize, news: News) {
        let Some(node) = &mut self.hosts[host].node else {
            return;
        };
        node.tell(self.now, news);
        let (actions, deadline) = node.poll();
        assert!(
            deadline.is_none_or(|deadline| deadline > self.now),
            "it would spin"
        );
        self.hosts[host].deadline = deadline;
        for action in actions {
            match action {
                Action::Dial(link, _) => self.dial(host, link),
                Action::Send(link) => self.send_next(host, link),
                Action::Close(link) => self.close(host, link),
                Action::Deliver(delivery) => self.deliver(host, delivery),
                Action::Release(_) | Action::Log(_) => {}
            }
        }
    }

    fn deliver(&mut self, index: usize, delivery: Delivery) {
        let host = &mut self.hosts[index];
        assert!(
            !host.writing.contains(&delivery.target),
            "two writes to one sink at once"
        );
        host.writing.push(Arc::clone(&delivery.target));
        if let Some(key) = delivery.key.as_ref().map(Wire::connection_of) {
            let is_peers = !host.setup.listed.is_empty() && delivery.target.sink == host.setup.sink;
            assert!(is_peers, "an agreed key for a sink that is not the peer's");
            let began = |key| self.wire.began(key, index);
            let latest = host.latest.replace(key).unwrap_or(key);
            assert!(
                began(key) >= began(latest),
                "a late exchange replaced a newer key"
            );
        }
        let start = host.starts;
        let most = if self.below(100) < self.sink_trouble {
            5000
        } else {
            20
        };
        let done = self.now + self.up_to(Duration::from_millis(most));
        self.schedule(done, Happening::Written(index, start, delivery));
    }

    fn written(&mut self, index: usize, start: u64, Delivery { target, key, .. }: Delivery) {
        let fails = self.below(100) < self.sink_trouble;
        let host = &mut self.hosts[index];
        if host.node.is_none() || host.starts != start {
            return;
        }
        host.writing.retain(|other| *other != target);
        if fails {
            return self.tell(
                index,
                News::Delivered(target, Delivered::Failed("broken".into())),
            );
        }
        let key = key.as_ref().map(Wire::connection_of);
        let old = host.sinks.insert(target.sink.clone(), key).flatten();
        host.agreed_writes += usize::from(key.is_some());
        host.outages +=
            usize::from(target.sink == host.setup.sink && old.is_some() && key.is_none());
        self.tell(index, News::Delivered(target, Delivered::Installed));
    }
}
