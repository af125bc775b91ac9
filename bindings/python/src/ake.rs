//! Exchanges between parties who hold each other's public keys.

mod handshake;
mod identity;
mod public;

pub(crate) use handshake::Handshake;
pub(crate) use identity::{Identity, load_identity};
pub(crate) use public::{PublicIdentity, load_public_identity};
