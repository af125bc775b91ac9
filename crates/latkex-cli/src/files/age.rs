//! The age format (c2sp.org/age): its files, its way of writing keys, and keys under a passphrase.

mod armour;
pub(crate) mod container;
pub(crate) mod keys;
pub(crate) mod passphrase;
pub(crate) mod payload;
