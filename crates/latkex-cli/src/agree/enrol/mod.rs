//! Setting a host up, and adding and removing its peers.

pub(super) mod add;
mod card;
mod edit;
pub(super) mod init;
mod listed;
pub(super) mod remove;

#[cfg(feature = "fuzzing")]
pub(super) use {card::Card, edit::without_peer};
