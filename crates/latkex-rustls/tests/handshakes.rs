//! Whole handshakes in memory.

use std::sync::Arc;

use latkex::tls::{self, Group};
use latkex_rustls::{Error, kx_group, provider, provider_with_fallback, send_key_shares};
use rustls::crypto::{
    ActiveKeyExchange, CompletedKeyExchange, CryptoProvider, SharedSecret, SupportedKxGroup,
};
use rustls::{
    AlertDescription, ClientConfig, ClientConnection, Connection, HandshakeKind, NamedGroup,
    PeerIncompatible, ProtocolVersion, RootCertStore, ServerConfig, ServerConnection,
};

#[test]
fn every_group_agrees_with_and_without_a_retry_and_whoever_supplies_the_curve() {
    let without_curves = CryptoProvider {
        kx_groups: Vec::new(),
        ..ring()
    };
    for group in groups() {
        let on_ring = only(group.name());
        let on_ours = provider(without_curves.clone(), &[group.name()]).unwrap();
        let outcome = Pair::new(on_ring.clone(), on_ours.clone()).handshake();
        assert_eq!(outcome, Ok((name(group), HandshakeKind::Full)));

        let mut pair = Pair::new(on_ours, on_ring);
        send_key_shares(&mut pair.client, &[]).unwrap();
        let retried = HandshakeKind::FullWithHelloRetryRequest;
        assert_eq!(pair.handshake(), Ok((name(group), retried)));
    }
}

#[test]
fn every_handshake_has_a_fresh_key() {
    for group in groups() {
        let group = kx_group(&ring(), group);
        let (first, second) = (group.start().unwrap(), group.start().unwrap());
        assert_ne!(first.pub_key(), second.pub_key());
    }
}

#[test]
fn a_hybrid_borrows_the_curve_and_lends_its_share() {
    let lends = |name| {
        let active = only(name).kx_groups[0].start().unwrap();
        active.hybrid_component().map(|(curve, _)| curve)
    };
    assert_eq!(lends("p384_frodo976aes"), Some(NamedGroup::secp384r1));
    assert_eq!(lends("p521_frodo1344aes"), None, "ring has no P-521");

    let client = provider(ring(), &["X25519MLKEM768", "X25519"]).unwrap();
    let outcome = Pair::new(client, only("X25519")).handshake();
    assert_eq!(outcome, Ok((NamedGroup::X25519, HandshakeKind::Full)));
}

#[test]
fn a_fallback_does_not_displace_a_private_group() {
    let frodo = find("p384_frodo976aes");
    let mut base = ring();
    base.kx_groups
        .push(kx_group(&ring(), find("X25519MLKEM768")));
    let mut appended = ring();
    appended.kx_groups.insert(0, kx_group(&ring(), frodo));
    let chosen = |client, server| Pair::new(client, server).handshake().unwrap().0;
    assert_eq!(
        chosen(appended.clone(), appended.clone()),
        NamedGroup::secp384r1
    );

    let safe = provider_with_fallback(base.clone(), &[frodo.name()]).unwrap();
    appended.kx_groups.extend(&base.kx_groups[3..]);
    assert_eq!(chosen(safe.clone(), safe.clone()), name(frodo));
    assert_eq!(chosen(appended.clone(), safe.clone()), name(frodo));
    assert_eq!(chosen(safe.clone(), appended), name(frodo));
    assert_eq!(chosen(base, safe), NamedGroup::X25519);
}

#[test]
fn a_fallback_beside_registered_groups_is_whole() {
    let provider = provider_with_fallback(ring(), &["mlkem768", "x25519"]).unwrap();
    let names = provider
        .kx_groups
        .iter()
        .map(|group| u16::from(group.name()));
    assert_eq!(names.collect::<Vec<_>>(), [0x201, 0x1D, 0x18, 0x17]);
}

#[test]
fn bad_lists_are_refused() {
    let refusal = |names| provider(ring(), names).unwrap_err().to_string();
    assert!(refusal(&[]).contains("empty"));
    assert!(refusal(&["X25519MLKEM786"]).contains("X25519MLKEM768"));
    assert!(refusal(&["frodo640aes", "secp384r1"]).contains("secp384r1 over frodo640aes"));
}

#[test]
fn building_a_provider_again_leaks_nothing_more() {
    let (first, second) = (only("p256_frodo640aes"), only("p256_frodo640aes"));
    assert!(std::ptr::addr_eq(first.kx_groups[0], second.kx_groups[0]));
}

#[test]
fn no_common_group_is_an_error() {
    let failure = Pair::new(ring(), only("frodo640aes"))
        .handshake()
        .unwrap_err();
    assert_eq!(failure.cause, PeerIncompatible::NoKxGroupsInCommon.into());
    assert_eq!(failure.alert, Some(AlertDescription::HandshakeFailure));
}

#[test]
fn tls_1_2_never_uses_a_lattice_group() {
    for group in groups() {
        assert!(!kx_group(&ring(), group).usable_for_version(ProtocolVersion::TLSv1_2));
    }
    let both = provider_with_fallback(ring(), &["X25519MLKEM768"]).unwrap();
    let mut old = both.clone();
    old.cipher_suites.retain(|suite| suite.tls13().is_none());
    let (group, _) = Pair::new(both, old.clone()).handshake().unwrap();
    assert_eq!(group, NamedGroup::secp384r1);
    assert!(Pair::new(only("X25519MLKEM768"), old).handshake().is_err());
}

#[test]
fn shares_that_overflow_a_hello_are_refused() {
    let names = ["frodo1344aes", "p521_frodo1344aes", "frodo1344shake"];
    let groups = names.map(|group| name(find(group)));
    let mut pair = Pair::new(provider(ring(), &names).unwrap(), only(names[1]));

    let refusal = send_key_shares(&mut pair.client, &groups).unwrap_err();
    assert!(refusal.to_string().contains("64693 bytes"), "{refusal}");
    let refusal = send_key_shares(&mut pair.client, &[NamedGroup::X448]);
    assert_eq!(refusal, Err(Error::NotOffered(NamedGroup::X448)));

    send_key_shares(&mut pair.client, &groups[..2]).unwrap();
    assert_eq!(pair.handshake(), Ok((groups[1], HandshakeKind::Full)));
}

#[test]
fn a_client_without_a_large_share_reaches_servers_that_limit_the_hello() {
    const BORINGSSL_LIMIT: usize = 16_384;
    let groups = ["p384_frodo976aes", "X25519MLKEM768"];
    let hello_bytes = |client: &ClientConfig| {
        let host = "localhost".try_into().unwrap();
        let mut client = ClientConnection::new(client.clone().into(), host).unwrap();
        client.write_tls(&mut Vec::new()).unwrap()
    };
    for server in groups {
        for shares in [&[][..], &[NamedGroup::X25519MLKEM768]] {
            let mut pair = Pair::new(provider(ring(), &groups).unwrap(), only(server));
            assert!(hello_bytes(&pair.client) > BORINGSSL_LIMIT);
            send_key_shares(&mut pair.client, shares).unwrap();
            assert!(hello_bytes(&pair.client) < 2000);
            assert_eq!(pair.handshake().unwrap().0, name(find(server)));
        }
    }
}

#[test]
fn a_bad_share_gets_illegal_parameter_from_either_side() {
    let mut cases: Vec<(&str, Spoil)> = vec![
        ("X25519MLKEM768", |share| {
            share.rchunks_mut(32).next().unwrap().fill(0)
        }),
        ("x25519_frodo640aes", |share| share[..32].fill(0)),
        ("SecP256r1MLKEM768", |share| share[64] ^= 1),
        ("p384_frodo976aes", |share| share[96] ^= 1),
        ("p521_frodo1344aes", |share| share[132] ^= 1),
    ];
    for group in groups() {
        cases.push((group.name(), |share| share.truncate(1)));
        cases.push((group.name(), |share| share.truncate(share.len() - 1)));
        cases.push((group.name(), |share| share.push(0)));
    }
    let illegal = Some(AlertDescription::IllegalParameter);
    for (group, spoil) in cases {
        assert_eq!(
            alert(spoiling(group, spoil), only(group)),
            illegal,
            "{group}"
        );
        assert_eq!(
            alert(only(group), spoiling(group, spoil)),
            illegal,
            "{group}"
        );
    }
    // Only a client's ML-KEM share has values that can be out of range.
    for group in ["MLKEM512", "X25519MLKEM768", "SecP384r1MLKEM1024"] {
        let client = spoiling(group, |share| share[200..204].fill(0xFF));
        assert_eq!(alert(client, only(group)), illegal, "{group}");
    }
}

#[test]
fn an_empty_share_is_refused() {
    for group in groups() {
        let group = kx_group(&ring(), group);
        assert!(group.start_and_complete(&[]).is_err());
        assert!(group.start().unwrap().complete(&[]).is_err());
    }
}

#[allow(
    deprecated,
    reason = "ring has no post-quantum groups, and we add them"
)]
fn ring() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}

fn groups() -> impl Iterator<Item = &'static Group> {
    let groups = tls::groups();
    #[cfg(feature = "study")]
    let groups = groups.chain(latkex::study::tls::groups());
    groups
}

fn find(name: &str) -> &'static Group {
    tls::find(tls::groups(), name).unwrap()
}

fn name(group: &Group) -> NamedGroup {
    group.code_point().into()
}

fn only(name: &str) -> CryptoProvider {
    provider(ring(), &[name]).unwrap()
}

fn alert(client: CryptoProvider, server: CryptoProvider) -> Option<AlertDescription> {
    Pair::new(client, server).handshake().unwrap_err().alert
}

struct Pair {
    client: ClientConfig,
    server: ServerConfig,
}

#[derive(Debug, PartialEq)]
struct Failure {
    cause: rustls::Error,
    /// What the other side heard.
    alert: Option<AlertDescription>,
}

impl Pair {
    fn new(client: CryptoProvider, server: CryptoProvider) -> Self {
        let identity = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
        let mut roots = RootCertStore::empty();
        roots.add(identity.cert.der().clone()).unwrap();
        let client = ClientConfig::builder_with_provider(client.into())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_root_certificates(roots)
            .with_no_client_auth();
        let server = ServerConfig::builder_with_provider(server.into())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![identity.cert.into()], identity.signing_key.into())
            .unwrap();
        Self { client, server }
    }

    fn handshake(self) -> Result<(NamedGroup, HandshakeKind), Failure> {
        let client = ClientConnection::new(Arc::new(self.client), "localhost".try_into().unwrap());
        let server = ServerConnection::new(Arc::new(self.server));
        let (mut from, mut to) = (&mut client.unwrap().into(), &mut server.unwrap().into());
        // A handshake with a retry has five flights.
        for _ in 0..5 {
            if let Err(cause) = deliver(from, to) {
                let alert = match deliver(to, from) {
                    Err(rustls::Error::AlertReceived(alert)) => Some(alert),
                    _ => None,
                };
                return Err(Failure { cause, alert });
            }
            (from, to) = (to, from);
        }
        assert!(!from.is_handshaking() && !to.is_handshaking());
        let group = from.negotiated_key_exchange_group().unwrap();
        Ok((group.name(), from.handshake_kind().unwrap()))
    }
}

fn deliver(from: &mut Connection, to: &mut Connection) -> Result<(), rustls::Error> {
    let mut flight = Vec::new();
    while from.wants_write() {
        from.write_tls(&mut flight).unwrap();
    }
    let mut unread = &flight[..];
    while !unread.is_empty() {
        to.read_tls(&mut unread).unwrap();
        to.process_new_packets()?;
    }
    Ok(())
}

type Spoil = fn(&mut Vec<u8>);

/// A provider whose one group alters the shares that it sends.
fn spoiling(name: &str, spoil: Spoil) -> CryptoProvider {
    let mut provider = only(name);
    provider.kx_groups[0] = Box::leak(Box::new(Spoiler(provider.kx_groups[0], spoil)));
    provider
}

#[derive(Debug)]
struct Spoiler(&'static dyn SupportedKxGroup, Spoil);

impl SupportedKxGroup for Spoiler {
    fn start(&self) -> Result<Box<dyn ActiveKeyExchange>, rustls::Error> {
        let active = self.0.start()?;
        let mut share = active.pub_key().to_vec();
        self.1(&mut share);
        Ok(Box::new(Spoiled(active, share)))
    }

    fn start_and_complete(&self, share: &[u8]) -> Result<CompletedKeyExchange, rustls::Error> {
        let mut completed = self.0.start_and_complete(share)?;
        self.1(&mut completed.pub_key);
        Ok(completed)
    }

    fn name(&self) -> NamedGroup {
        self.0.name()
    }
}

struct Spoiled(Box<dyn ActiveKeyExchange>, Vec<u8>);

impl ActiveKeyExchange for Spoiled {
    fn complete(self: Box<Self>, share: &[u8]) -> Result<SharedSecret, rustls::Error> {
        self.0.complete(share)
    }

    fn pub_key(&self) -> &[u8] {
        &self.1
    }

    fn group(&self) -> NamedGroup {
        self.0.group()
    }
}
