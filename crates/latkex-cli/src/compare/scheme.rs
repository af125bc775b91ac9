//! What the comparison knows of a scheme before it runs.

use latkex::catalog::{Entry, Kind, Tier};
use latkex_estimate::entry_to_json;
use serde_json::{Value, json};

use crate::estimate::spec::OwnSet;
use crate::list;

pub(super) struct Scheme {
    /// For a set of the user's, its whole `SPEC`.
    pub(super) name: String,
    /// Its name as every table and plot shows it.
    pub(super) label: String,
    pub(super) kind: Kind,
    pub(super) tier: Tier,
    pub(super) steps: &'static [&'static str],
    pub(super) message_bytes: Vec<usize>,
    pub(super) retries: bool,
    pub(super) broken: bool,
    pub(super) warning: Option<&'static str>,
    pub(super) source: Source,
}

pub(super) enum Source {
    Catalog(&'static Entry),
    Own(Box<OwnSet>),
}

impl Scheme {
    pub(super) fn named(entry: &'static Entry) -> Self {
        Self {
            name: entry.name().into(),
            label: list::label(entry.name(), entry.is_broken()),
            kind: entry.kind(),
            tier: entry.tier(),
            steps: entry.steps(),
            message_bytes: entry.message_bytes().into(),
            retries: entry.retries(),
            broken: entry.is_broken(),
            warning: entry.warning(),
            source: Source::Catalog(entry),
        }
    }

    /// The user's set of this number, from 1.
    pub(super) fn own(set: &OwnSet, number: usize) -> Self {
        Self {
            name: set.name().into(),
            label: format!("own-{number}"),
            kind: Kind::Exchange,
            tier: Tier::Study,
            steps: &["initiate", "respond", "finish"],
            message_bytes: set.message_bytes().into(),
            retries: false,
            broken: false,
            warning: Some(
                "Parameters of your own, which nobody has analysed. Authenticates nobody.",
            ),
            source: Source::Own(Box::new(set.clone())),
        }
    }

    pub(super) fn entry(&self) -> Option<&'static Entry> {
        match self.source {
            Source::Catalog(entry) => Some(entry),
            Source::Own(_) => None,
        }
    }

    pub(super) fn own_set(&self) -> Option<&OwnSet> {
        match &self.source {
            Source::Catalog(_) => None,
            Source::Own(set) => Some(set),
        }
    }

    pub(super) fn total_bytes(&self) -> usize {
        self.message_bytes.iter().sum()
    }

    /// The fields of `latkex list --json`.
    pub(super) fn facts(&self) -> Value {
        self.entry().map_or_else(|| self.own_facts(), entry_to_json)
    }

    fn own_facts(&self) -> Value {
        json!({
            "name": self.name,
            "kind": self.kind.to_string(),
            "tier": self.tier.to_string(),
            "message_bytes": self.message_bytes,
            "aliases": [self.label],
            "public_key_bytes": null,
            "secret_key_bytes": null,
            "nist_category": null,
            "constant_time": true,
            "passes": null,
            "forward_secrecy": null,
            "model": null,
            "assumption": null,
            "broken": self.broken,
            "warning": self.warning,
        })
    }
}
