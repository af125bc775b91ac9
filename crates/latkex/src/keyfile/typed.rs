//! Which files each key type accepts, and its way to and from them.

use alloc::format;
use alloc::string::String;

use super::record::{Part, Record};
use super::{AnyKey, Error};
use crate::ake::{Ake, AnyIdentity, AnyPublicIdentity, Identity, PublicIdentity};
use crate::catalog::{Entry, Kind};
use crate::{Kem, PublicKey, Result, SecretBytes, SecretKey};

pub(super) trait Stored: Sized {
    const WANTED: Sort;

    /// `key` is of the wanted sort.
    fn from_any(key: AnyKey) -> Result<Self>;
    fn to_record(&self) -> Record;
}

/// A description of a key, in which `None` matches anything.
pub(super) struct Sort {
    pub(super) secret: Option<bool>,
    kind: Option<Kind>,
    pub(super) entry: Option<&'static Entry>,
}

impl Sort {
    pub(super) fn check(&self, key: &AnyKey) -> Result<(), Error> {
        let entry = key.entry();
        if self.secret.is_none_or(|secret| secret == key.is_secret())
            && self.kind.is_none_or(|kind| kind == entry.kind())
            && self.entry.is_none_or(|wanted| wanted == entry)
        {
            return Ok(());
        }
        Err(Error::WrongKey {
            found: Self::exactly(key.is_secret(), entry).describe(),
            wanted: self.describe(),
        })
    }

    const fn exactly(secret: bool, entry: &'static Entry) -> Self {
        Self {
            secret: Some(secret),
            kind: Some(entry.kind()),
            entry: Some(entry),
        }
    }

    const fn identity(secret: bool) -> Self {
        Self {
            secret: Some(secret),
            kind: Some(Kind::Ake),
            entry: None,
        }
    }

    fn describe(&self) -> String {
        let half = match self.secret {
            Some(true) => "private",
            _ => "public",
        };
        let kind = match self.kind {
            Some(Kind::Ake) => "identity",
            _ => "KEM",
        };
        match self.entry {
            Some(entry) => format!("a {half} {kind} key ({})", entry.name()),
            None => format!("a {half} {kind} key"),
        }
    }
}

impl Stored for AnyKey {
    const WANTED: Sort = Sort {
        secret: None,
        kind: None,
        entry: None,
    };

    fn from_any(key: AnyKey) -> Result<Self> {
        Ok(key)
    }

    fn to_record(&self) -> Record {
        self.0.clone()
    }
}

impl<K: Kem> Stored for PublicKey<K> {
    const WANTED: Sort = Sort::exactly(false, K::ENTRY);

    fn from_any(key: AnyKey) -> Result<Self> {
        Self::from_bytes(key.public_bytes())
    }

    fn to_record(&self) -> Record {
        Record::of(K::ENTRY, &[Part::Public(self.as_bytes())])
    }
}

impl<K: Kem> Stored for SecretKey<K> {
    const WANTED: Sort = Sort::exactly(true, K::ENTRY);

    fn from_any(AnyKey(record): AnyKey) -> Result<Self> {
        match &record.seed {
            Some(seed) => K::from_seed(seed.as_bytes()),
            None => Self::from_bytes(bytes(&record.expanded)),
        }
    }

    fn to_record(&self) -> Record {
        Record {
            entry: K::ENTRY,
            public: None,
            seed: self.seed().cloned(),
            expanded: Some(self.to_bytes()),
        }
    }
}

impl Stored for AnyPublicIdentity {
    const WANTED: Sort = Sort::identity(false);

    fn from_any(key: AnyKey) -> Result<Self> {
        Self::from_bytes(key.entry(), key.public_bytes())
    }

    fn to_record(&self) -> Record {
        Record::of(self.entry(), &[Part::Public(self.as_bytes())])
    }
}

impl Stored for AnyIdentity {
    const WANTED: Sort = Sort::identity(true);

    fn from_any(key: AnyKey) -> Result<Self> {
        Self::from_bytes(key.entry(), bytes(&key.0.seed))
    }

    fn to_record(&self) -> Record {
        Record::of(self.entry(), &[Part::Seed(self.to_bytes().as_bytes())])
    }
}

impl<A: Ake> Stored for PublicIdentity<A> {
    const WANTED: Sort = Sort::exactly(false, A::ENTRY);

    fn from_any(key: AnyKey) -> Result<Self> {
        AnyPublicIdentity::from_any(key)?.try_into()
    }

    fn to_record(&self) -> Record {
        AnyPublicIdentity::from(self.clone()).to_record()
    }
}

impl<A: Ake> Stored for Identity<A> {
    const WANTED: Sort = Sort::exactly(true, A::ENTRY);

    fn from_any(key: AnyKey) -> Result<Self> {
        AnyIdentity::from_any(key)?.try_into()
    }

    fn to_record(&self) -> Record {
        AnyIdentity::from(self.clone()).to_record()
    }
}

fn bytes(part: &Option<SecretBytes>) -> &[u8] {
    part.as_ref().map_or(&[], SecretBytes::as_bytes)
}
