//! Authenticated key exchanges.

#![allow(dead_code, unused_imports, unused_macros)]

mod handshake;
mod identity;
pub(crate) mod protocol;
mod typed;

pub use handshake::Handshake;
pub use identity::{AnyIdentity, AnyPublicIdentity, Fingerprint};
pub use typed::{Ake, Identity, PublicIdentity};

pub(crate) const ENTRIES: &[&crate::catalog::Entry] = &[];
const PROTOCOLS: &[&protocol::Protocol] = &[];
