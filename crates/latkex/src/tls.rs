//! The key-exchange groups of TLS 1.3, and the hybrids that exist only for them.
//!
//! The crates `latkex-rustls` and `latkex-openssl` put these [`groups`] to use.
//!
//! ```
//! use latkex::{Exchange, tls};
//!
//! let (client_share, client) = tls::X25519MlKem768::initiate()?;
//! let (server_share, servers_secrets) = tls::X25519MlKem768::respond(&client_share)?;
//! assert_eq!(tls::X25519MlKem768::finish(client, &server_share)?, servers_secrets);
//!
//! assert_eq!(tls::find(tls::groups(), "p384_frodo976aes")?.code_point(), 0xFE2A);
//! # Ok::<(), Box<dyn core::error::Error>>(())
//! ```
//!
//! A hybrid here only joins two secrets, and counts on TLS to hash them with the transcript. Outside
//! TLS, take X-Wing.

use crate::catalog::{self, UnknownName};
pub use crate::model::secret::JoinedSecrets;
pub use crate::sets::group::{Group, Halves, ReusableKey};
pub use crate::sets::tls::*;

/// The groups that are fit to use. No feature changes this list.
pub fn groups() -> impl Iterator<Item = &'static Group> + Clone {
    GROUPS.iter()
}

/// The one of `groups` that has this name, in TLS or in the catalog. Case, `-` and `_` are ignored.
pub fn find(
    mut groups: impl Iterator<Item = &'static Group> + Clone,
    name: &str,
) -> Result<&'static Group, UnknownName> {
    let entry = catalog::find(groups.clone().map(Group::entry), name)?;
    let group = groups.find(|group| group.entry() == entry);
    Ok(group.expect("the entry came from these groups"))
}
