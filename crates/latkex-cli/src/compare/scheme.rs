//! What the comparison knows of a scheme before it runs.

use latkex::catalog::{Entry, Kind, Tier};

use crate::list;

pub(super) struct Scheme {
    pub(super) name: String,
    pub(super) kind: Kind,
    pub(super) tier: Tier,
    pub(super) steps: &'static [&'static str],
    pub(super) message_bytes: Vec<usize>,
    pub(super) retries: bool,
    pub(super) broken: bool,
    pub(super) entry: &'static Entry,
}

impl Scheme {
    pub(super) fn named(entry: &'static Entry) -> Self {
        Self {
            name: entry.name().into(),
            kind: entry.kind(),
            tier: entry.tier(),
            steps: entry.steps(),
            message_bytes: entry.message_bytes().into(),
            retries: entry.retries(),
            broken: entry.is_broken(),
            entry,
        }
    }

    /// Its name as every table and plot shows it.
    pub(super) fn label(&self) -> String {
        list::label(&self.name, self.broken)
    }

    pub(super) fn total_bytes(&self) -> usize {
        self.message_bytes.iter().sum()
    }
}
