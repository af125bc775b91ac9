//! Groups by name and by number, and rustls providers that hold them.

use anyhow::Result;
use latkex::tls::{self, Group};
use rustls::NamedGroup;
use rustls::crypto::{CryptoProvider, SupportedKxGroup};

use crate::failure::usage;

/// The classical groups of TLS 1.3 in IANA's registry, each with its names. We print the first.
const CLASSICAL: [(u16, &[&str]); 14] = [
    (0x001D, &["X25519"]),
    (0x0017, &["secp256r1", "p256", "prime256v1"]),
    (0x0018, &["secp384r1", "p384"]),
    (0x0019, &["secp521r1", "p521"]),
    (0x001E, &["X448"]),
    (0x001F, &["brainpoolP256r1tls13"]),
    (0x0020, &["brainpoolP384r1tls13"]),
    (0x0021, &["brainpoolP512r1tls13"]),
    (0x0029, &["curveSM2"]),
    (0x0100, &["ffdhe2048"]),
    (0x0101, &["ffdhe3072"]),
    (0x0102, &["ffdhe4096"]),
    (0x0103, &["ffdhe6144"]),
    (0x0104, &["ffdhe8192"]),
];

/// The five common curves come first.
pub(super) fn classical() -> impl Iterator<Item = NamedGroup> {
    CLASSICAL.iter().map(|&(code, _)| code.into())
}

/// Our groups of both tiers.
pub(super) fn lattice() -> impl Iterator<Item = &'static Group> + Clone {
    tls::groups().chain(latkex::study::tls::groups())
}

pub(super) fn all() -> Vec<NamedGroup> {
    classical().chain(lattice().map(number)).collect()
}

pub(super) fn number(group: &Group) -> NamedGroup {
    group.code_point().into()
}

pub(super) fn ours(group: NamedGroup) -> Option<&'static Group> {
    lattice().find(|ours| number(ours) == group)
}

pub(super) fn name(group: NamedGroup) -> String {
    let code = u16::from(group);
    match (ours(group), CLASSICAL.iter().find(|row| row.0 == code)) {
        (Some(ours), _) => ours.name().into(),
        (_, Some((_, names))) => names[0].into(),
        _ => format!("{code:#06x}"),
    }
}

/// The groups with these names, each once. Case, `-` and `_` are ignored.
pub(super) fn find_all(names: &[impl AsRef<str>]) -> Result<Vec<NamedGroup>> {
    let mut groups = Vec::new();
    for name in names {
        let group = find(name.as_ref())?;
        if !groups.contains(&group) {
            groups.push(group);
        }
    }
    Ok(groups)
}

fn find(name: &str) -> Result<NamedGroup> {
    let plain = name.trim().replace(['-', '_'], "");
    let is_it = |known: &&str| known.eq_ignore_ascii_case(&plain);
    match CLASSICAL.iter().find(|(_, names)| names.iter().any(is_it)) {
        Some(&(code, _)) => Ok(code.into()),
        None => tls::find(lattice(), name).map(number).map_err(usage),
    }
}

/// Whether we can make a key share in it.
pub(super) fn can_run(group: NamedGroup) -> bool {
    code(group).is_some()
}

/// For a server, which must not hold a classical group that would displace one of ours.
pub(super) fn server_provider(groups: &[NamedGroup], fallback: bool) -> Result<CryptoProvider> {
    check_runnable(groups)?;
    let names: Vec<_> = groups.iter().copied().map(name).collect();
    let build = match fallback {
        true => latkex_rustls::provider_with_fallback,
        false => latkex_rustls::provider,
    };
    let names = Vec::from_iter(names.iter().map(String::as_str));
    let mut provider = build(ring(), &names).map_err(usage)?;
    for group in &mut provider.kx_groups {
        *group = code(group.name()).unwrap_or(*group);
    }
    Ok(provider)
}

/// For a client, which offers exactly these groups.
pub(super) fn client_provider(groups: &[NamedGroup]) -> Result<CryptoProvider> {
    check_runnable(groups)?;
    Ok(CryptoProvider {
        kx_groups: groups.iter().copied().filter_map(code).collect(),
        ..ring()
    })
}

fn code(group: NamedGroup) -> Option<&'static dyn SupportedKxGroup> {
    let mut ring = ring();
    let Some(ours) = ours(group) else {
        return ring.kx_groups.into_iter().find(|own| own.name() == group);
    };
    // A hybrid then takes latkex's P-384, which is much the faster. It borrows the other curves, and
    // so differs from the benchmark's baselines only by its lattice half.
    ring.kx_groups
        .retain(|own| own.name() != NamedGroup::secp384r1);
    Some(latkex_rustls::kx_group(&ring, ours))
}

fn check_runnable(groups: &[NamedGroup]) -> Result<()> {
    match groups.iter().find(|&&group| !can_run(group)) {
        Some(&group) => Err(usage(format!(
            "only `tls probe` takes {}; the classical groups here are X25519, secp256r1 and secp384r1",
            name(group)
        ))),
        None => Ok(()),
    }
}

#[allow(
    deprecated,
    reason = "ring has no post-quantum groups, and we add them"
)]
fn ring() -> CryptoProvider {
    let mut ring = rustls::crypto::ring::default_provider();
    // Another crate in the build may turn on TLS 1.2, whose suites would lengthen the hello.
    ring.cipher_suites.retain(|suite| suite.tls13().is_some());
    ring
}

#[test]
fn every_printed_name_is_taken_back() {
    for group in all() {
        assert_eq!(find(&name(group)).unwrap(), group);
    }
}
