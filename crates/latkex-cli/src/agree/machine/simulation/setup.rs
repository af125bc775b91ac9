//! A simulated host's config. Keys are numbers, and an even and an odd one differ in protocol.

use std::sync::Arc;
use std::time::Duration;

use latkex::ake::Fingerprint;
use latkex::catalog;

use crate::agree::keyring::Pair;
use crate::agree::machine::Settings;
use crate::agree::sink::{Sink, Target};
use crate::agree::timing::PING_EVERY;

#[derive(Clone)]
pub(super) struct Setup {
    pub(super) released: bool,
    pub(super) own: Vec<Identity>,
    /// The other host's keys. With none, it is not a peer.
    pub(super) listed: Vec<Identity>,
    pub(super) dials: bool,
    pub(super) interval: Duration,
    pub(super) ping: Duration,
    pub(super) sink: Sink,
    /// A further peer, which never calls.
    pub(super) bystander: Option<(Identity, Sink)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Identity {
    pub(super) protocol: u64,
    pub(super) fingerprint: Fingerprint,
}

impl Identity {
    pub(super) fn new(number: u64) -> Self {
        let entry = catalog::standard().next().unwrap();
        Self {
            protocol: number % 2,
            fingerprint: Fingerprint::of(entry, &number.to_le_bytes()),
        }
    }
}

impl Setup {
    /// Two hosts that list each other, and both dial.
    pub(super) fn pair([a, b]: [Identity; 2]) -> [Self; 2] {
        [(a, b), (b, a)].map(|(own, peer)| Self {
            released: false,
            own: vec![own],
            listed: vec![peer],
            dials: true,
            interval: Duration::from_secs(120),
            ping: PING_EVERY,
            sink: Sink::File("first".into()),
            bystander: None,
        })
    }

    pub(super) fn peers(&self) -> Vec<Arc<Settings>> {
        let other =
            (!self.listed.is_empty()).then(|| self.peer(&self.listed, &self.sink, self.dials));
        let bystander = (self.bystander.iter()).map(|(key, sink)| self.peer(&[*key], sink, false));
        other.into_iter().chain(bystander).collect()
    }

    fn peer(&self, keys: &[Identity], sink: &Sink, dials: bool) -> Arc<Settings> {
        let pairs = keys.iter().flat_map(|peer| {
            let own = self.own.iter().filter(|own| own.protocol == peer.protocol);
            own.map(|own| Pair {
                own: own.fingerprint,
                peer: peer.fingerprint,
            })
        });
        let fingerprint = matches!(sink, Sink::Program(_)).then(|| keys[0].fingerprint.to_string());
        Arc::new(Settings {
            name: "peer".into(),
            keys: keys.iter().map(|key| key.fingerprint).collect(),
            pairs: pairs.collect(),
            endpoint: dials.then(|| "other:1".parse().unwrap()),
            interval: self.interval,
            ping: self.ping,
            target: Arc::new(Target {
                sink: sink.clone(),
                fingerprint,
            }),
        })
    }
}
