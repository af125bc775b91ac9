//! ML-KEM, FrodoKEM and their hybrids as TLS 1.3 groups for rustls, on top of any crypto provider.
//!
//! ```
//! # #[allow(deprecated)]
//! let base = rustls::crypto::ring::default_provider();
//! let provider = latkex_rustls::provider(base, &["p384_frodo976aes", "X25519MLKEM768"])?;
//!
//! let config = rustls::ClientConfig::builder_with_provider(provider.into())
//!     .with_safe_default_protocol_versions()?
//!     .with_root_certificates(rustls::RootCertStore::empty())
//!     .with_no_client_auth();
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`latkex::tls`] lists the groups. The example `loopback` runs a client against a server.
//!
//! # How a rustls server chooses
//!
//! It ignores the order of its own list. Of the groups that both sides have, it prefers ML-KEM, then
//! P-384, P-521 and X448, then the rest, and only then follows the client's order. The Frodo groups
//! have private code points and fall under "the rest", so beside rustls's default list they would
//! never be chosen. Use [`provider_with_fallback`] rather than appending that list yourself.

#![forbid(unsafe_code)]

mod error;
mod group;
mod shares;

use std::sync::{Mutex, PoisonError};

use latkex::tls::{self, Group};
use rustls::NamedGroup;
use rustls::crypto::{CryptoProvider, SupportedKxGroup};

pub use error::Error;
pub use group::kx_group;
pub use shares::send_key_shares;

/// `base` with these groups and no others, most wanted first. A peer that has none of them gets an
/// error.
///
/// A name is one of [`latkex::tls::groups`], or else rustls's name for a group of `base`, such as
/// `X25519` or `secp256r1`. Without one of the latter, the provider is for TLS 1.3 only.
pub fn provider(mut base: CryptoProvider, names: &[&str]) -> Result<CryptoProvider, Error> {
    base.kx_groups = choose(&base, names)?;
    if base
        .kx_groups
        .iter()
        .all(|group| ours(group.name()).is_some())
    {
        base.cipher_suites.retain(|suite| suite.tls13().is_some());
    }
    Ok(base)
}

/// Like [`provider`], followed by the groups of `base` for peers that have none of the named ones.
/// Those connections may not be post-quantum.
///
/// If a named group has a private code point, the fallback leaves out every group that a rustls
/// server would prefer to it. X25519 and P-256 remain.
pub fn provider_with_fallback(
    mut base: CryptoProvider,
    names: &[&str],
) -> Result<CryptoProvider, Error> {
    let mut groups = choose(&base, names)?;
    let private = first_private(&groups).is_some();
    for &group in &base.kx_groups {
        if !private || ties_with_private(group.name()) {
            add(&mut groups, group);
        }
    }
    base.kx_groups = groups;
    Ok(base)
}

type KxGroup = &'static dyn SupportedKxGroup;

fn choose(base: &CryptoProvider, names: &[&str]) -> Result<Vec<KxGroup>, Error> {
    let mut groups = Vec::new();
    for name in names {
        add(&mut groups, named(base, name)?);
    }
    let mut classical = groups
        .iter()
        .map(|group| group.name())
        .filter(|&name| ours(name).is_none());
    match (
        first_private(&groups),
        classical.find(|&name| !ties_with_private(name)),
    ) {
        (Some(private), Some(classical)) => Err(Error::Outranked {
            private: private.name(),
            classical,
        }),
        _ if groups.is_empty() => Err(Error::NoGroups),
        _ => Ok(groups),
    }
}

fn named(base: &CryptoProvider, name: &str) -> Result<KxGroup, Error> {
    let has_name = |group: &KxGroup| {
        let known_as = group.name().as_str();
        known_as.is_some_and(|known| known.eq_ignore_ascii_case(name.trim()))
    };
    match tls::find(all(), name) {
        Ok(group) => Ok(kx_group(base, group)),
        Err(unknown) => {
            (base.kx_groups.iter().copied().find(has_name)).ok_or(Error::Unknown(unknown))
        }
    }
}

fn add(groups: &mut Vec<KxGroup>, group: KxGroup) {
    if groups.iter().all(|other| other.name() != group.name()) {
        groups.push(group);
    }
}

fn all() -> impl Iterator<Item = &'static Group> + Clone {
    let groups = tls::groups();
    #[cfg(feature = "study")]
    let groups = groups.chain(latkex::study::tls::groups());
    groups
}

fn ours(name: NamedGroup) -> Option<&'static Group> {
    all().find(|group| group.code_point() == u16::from(name))
}

fn first_private(groups: &[KxGroup]) -> Option<&'static Group> {
    let mut groups = groups.iter().filter_map(|group| ours(group.name()));
    groups.find(|group| group.is_private())
}

/// rustls keeps its ranks to itself, so this lists the groups known to share the lowest one.
fn ties_with_private(name: NamedGroup) -> bool {
    matches!(name, NamedGroup::X25519 | NamedGroup::secp256r1)
}

/// rustls wants `'static` references. Leaking each distinct value only once bounds the memory of a
/// program that builds its configuration over and over.
struct Leaked<T: 'static>(Mutex<Vec<&'static T>>);

impl<T: PartialEq> Leaked<T> {
    const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    fn get(&self, value: T) -> &'static T {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(same) = known.iter().find(|known| ***known == value) {
            return same;
        }
        let leaked = Box::leak(Box::new(value));
        known.push(leaked);
        leaked
    }
}
