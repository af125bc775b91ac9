//! Which files each key type accepts, and its way to and from them.

use alloc::format;
use alloc::string::String;

use super::any::{AnyKey, Key};
use super::error::Error;
use super::record::Record;
use crate::ake::{Ake, AnyIdentity, AnyPublicIdentity, Identity, PublicIdentity};
use crate::catalog::{Entry, Kind};
use crate::{AnyPublicKey, AnySecretKey, Kem, PublicKey, SecretKey};

pub(super) trait Stored: Sized {
    const WANTED: Sort;

    /// `None` unless `key` is of the wanted sort.
    fn from_any(key: AnyKey) -> Option<Self>;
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

    const fn any_of(kind: Kind, secret: bool) -> Self {
        Self {
            secret: Some(secret),
            kind: Some(kind),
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

    fn from_any(key: AnyKey) -> Option<Self> {
        Some(key)
    }

    fn to_record(&self) -> Record {
        self.record()
    }
}

/// Each line is a variant of [`Key`], its erased type, and the typed front of that.
macro_rules! stored {
    ($($variant:ident: $any:ident, $typed:ident<$kind:ident>, secret = $secret:literal;)*) => {$(
        impl From<$any> for AnyKey {
            fn from(key: $any) -> Self {
                Self(Key::$variant(key))
            }
        }

        impl Stored for $any {
            const WANTED: Sort = Sort::any_of(Kind::$kind, $secret);

            fn from_any(key: AnyKey) -> Option<Self> {
                match key.0 {
                    Key::$variant(key) => Some(key),
                    _ => None,
                }
            }

            fn to_record(&self) -> Record {
                AnyKey::from(self.clone()).record()
            }
        }

        impl<S: $kind> Stored for $typed<S> {
            const WANTED: Sort = Sort::exactly($secret, S::ENTRY);

            fn from_any(key: AnyKey) -> Option<Self> {
                $any::from_any(key)?.try_into().ok()
            }

            fn to_record(&self) -> Record {
                self.0.to_record()
            }
        }
    )*};
}

stored! {
    Public: AnyPublicKey, PublicKey<Kem>, secret = false;
    Secret: AnySecretKey, SecretKey<Kem>, secret = true;
    PublicIdentity: AnyPublicIdentity, PublicIdentity<Ake>, secret = false;
    Identity: AnyIdentity, Identity<Ake>, secret = true;
}
