//! The table of TLS groups, and the layout of the hybrids.

use chacha20::ChaCha20Rng;
use latkex::Error;
use latkex::catalog::Tier;
use latkex::rand_core::SeedableRng;
use latkex::tls::{self, Group};

fn all() -> Vec<&'static Group> {
    let groups = tls::groups();
    #[cfg(feature = "study")]
    let groups = groups.chain(latkex::study::tls::groups());
    groups.collect()
}

fn named(name: &str) -> &'static Group {
    tls::find(all().into_iter(), name).unwrap()
}

fn rng() -> ChaCha20Rng {
    ChaCha20Rng::seed_from_u64(8446)
}

#[test]
fn the_ml_kem_groups_have_their_registered_numbers_and_sizes() {
    for (name, code_point, shares, secret) in [
        ("MLKEM512", 512, [800, 768], 32),
        ("MLKEM768", 513, [1184, 1088], 32),
        ("MLKEM1024", 514, [1568, 1568], 32),
        ("SecP256r1MLKEM768", 4587, [1249, 1153], 64),
        ("X25519MLKEM768", 4588, [1216, 1120], 64),
        ("SecP384r1MLKEM1024", 4589, [1665, 1665], 80),
    ] {
        let group = named(name);
        assert_eq!(
            (group.code_point(), group.is_private()),
            (code_point, false)
        );
        assert_eq!(group.entry().message_bytes(), shares);
        assert_eq!(group.exchange().shared_bytes(), secret);
    }
}

#[test]
fn the_frodo_groups_are_numbered_as_in_oqs_provider() {
    let sizes = [
        ("640", &["", "p256_", "x25519_"][..]),
        ("976", &["", "p384_", "x448_"]),
        ("1344", &["", "p521_"]),
    ];
    for (family, mut code_point) in [("efrodo", 0xFE00), ("frodo", 0xFE23)] {
        for (n, curves) in sizes {
            for generator in ["aes", "shake"] {
                for curve in curves {
                    if *curve != "x448_" {
                        let name = format!("{curve}{family}{n}{generator}");
                        let group = named(&name);
                        assert_eq!((group.name(), group.code_point()), (&*name, code_point));
                        assert!(group.is_private());
                    }
                    code_point += 1;
                }
            }
        }
    }
}

#[test]
fn each_name_and_code_point_means_one_group() {
    for group in all() {
        assert_eq!(named(group.name()).name(), group.name());
        assert_eq!(all().iter().filter(|other| **other == group).count(), 1);
        let standard = tls::groups().any(|other| other == group);
        assert_eq!(group.entry().tier() == Tier::Standard, standard);
    }
    let unknown = tls::find(tls::groups(), "p384_frodo967aes").unwrap_err();
    assert!(unknown.to_string().contains("p384_frodo976aes"));
}

#[test]
fn a_hybrid_is_its_halves_in_order() {
    let rng = &mut rng();
    for group in all() {
        let Some(halves) = group.halves() else {
            continue;
        };
        assert_eq!(halves.curve_first, group.name() != "X25519MLKEM768");
        let lattice_part = |bytes: &[u8], curve_bytes: usize| match halves.curve_first {
            true => bytes[curve_bytes..].to_vec(),
            false => bytes[..bytes.len() - curve_bytes].to_vec(),
        };

        let (mut share, client) = group.exchange().initiate(rng).unwrap();
        let (reply, secret) = group.exchange().respond(&share, rng).unwrap();
        assert_eq!(client.finish(&reply).unwrap(), secret, "{group:?}");

        let (first, client) = halves.lattice.initiate(rng).unwrap();
        let start = usize::from(halves.curve_first) * halves.point_bytes;
        share[start..][..first.len()].copy_from_slice(&first);
        let (reply, secret) = group.exchange().respond(&share, rng).unwrap();
        let alone = client
            .finish(&lattice_part(&reply, halves.point_bytes))
            .unwrap();
        let curve_bytes = group.exchange().shared_bytes() - halves.lattice.shared_bytes();
        assert_eq!(
            lattice_part(secret.as_bytes(), curve_bytes),
            alone.as_bytes(),
            "{group:?}"
        );
    }
}

#[test]
fn a_bad_point_is_refused_in_both_shares() {
    let rng = &mut rng();
    for group in all() {
        let Some(halves) = group.halves() else {
            continue;
        };
        // Zero has low order on Curve25519, and (0, 0) lies on no NIST curve.
        let spoil = |share: &mut [u8]| match (halves.curve_first, halves.point_bytes) {
            (true, 32) => share[..32].fill(0),
            (true, bytes) => share[1..bytes].fill(0),
            (false, bytes) => share.rchunks_mut(bytes).next().unwrap().fill(0),
        };
        let exchange = group.exchange();
        let (mut share, client) = exchange.initiate(rng).unwrap();
        let (mut reply, _) = exchange.respond(&share, rng).unwrap();
        assert_eq!(exchange.check(&share), Ok(()));
        spoil(&mut share);
        spoil(&mut reply);
        for result in [
            exchange.check(&share),
            exchange.respond(&share, rng).map(drop),
            client.finish(&reply).map(drop),
        ] {
            assert!(matches!(result, Err(Error::Invalid { .. })), "{group:?}");
        }
    }
}
