//! The typed and the erased keys are one, and have the conversions that Rust users reach for.

use std::cell::Cell;
use std::collections::HashSet;
use std::error::Error as _;

use chacha20::ChaCha8Rng;
use latkex::ake::agree::{Failure, Link};
use latkex::ake::{Ake, Fingerprint, FsxyXWing, Handshake, Identity, PublicIdentity};
use latkex::catalog::{self, Kind};
use latkex::keyfile::{self, AnyKey, KeyFile};
use latkex::rand_core::SeedableRng;
use latkex::{
    AnyPublicKey, AnySecretKey, Error, Exchange, FrodoKem976Aes, Kem, MlKem768, PublicKey,
    SecretKey, SharedSecret, XWing, tls,
};
use shake::digest::ExtendableOutput;
use zeroize::ZeroizeOnDrop;

#[test]
fn every_kem_runs_by_name_on_a_key_that_is_parsed_once() {
    let rng = &mut rng();
    for entry in catalog::standard() {
        assert_eq!(entry.kem().is_some(), entry.kind() == Kind::Kem);
        let Some(kem) = entry.kem() else { continue };
        let key = kem.generate(rng).unwrap();
        let public = (kem.public_key_from_bytes(key.public_key().as_bytes())).unwrap();
        let raw = key.to_bytes();
        let copies = [
            kem.secret_key_from_seed(key.seed().unwrap().as_bytes()),
            kem.secret_key_from_bytes(raw.as_bytes()),
        ];
        for copy in copies.map(Result::unwrap) {
            let (ciphertext, sent) = public.encapsulate(rng).unwrap();
            assert_eq!(ciphertext.len(), kem.ciphertext_bytes());
            assert_eq!(sent.as_bytes().len(), kem.shared_bytes());
            assert_eq!(copy.decapsulate(&ciphertext).unwrap(), sent, "{entry:?}");
            assert_eq!(kem.decapsulate(raw.as_bytes(), &ciphertext).unwrap(), sent);

            let read = AnySecretKey::decode(copy.to_pem().as_bytes()).unwrap();
            assert_eq!(read.to_bytes(), raw, "{entry:?}");
        }
        let file = public.to_pem_string();
        assert_eq!(file.as_bytes(), public.to_pem().as_bytes());
        assert_eq!(AnyPublicKey::decode(file.as_bytes()).unwrap(), public);
        assert_eq!(AnyKey::from(key).fingerprint(), public.fingerprint());
    }
}

#[test]
fn an_erased_key_becomes_a_typed_one_only_of_its_own_kem() {
    let key = MlKem768::generate_with_rng(&mut rng()).unwrap();
    let (public, fingerprint) = (key.public_key().clone(), key.fingerprint());
    let any = AnySecretKey::from(key);
    assert!(SecretKey::<XWing>::try_from(any.clone()).is_err());
    assert!(PublicKey::<XWing>::try_from(any.public_key().clone()).is_err());
    let typed = SecretKey::<MlKem768>::try_from(any).unwrap();
    assert_eq!(typed.public_key().fingerprint(), fingerprint);

    let copy = PublicKey::<MlKem768>::try_from(public.as_ref()).unwrap();
    assert_eq!(HashSet::from([public, copy]).len(), 1);
}

#[test]
fn a_ciphertext_goes_into_a_buffer_of_exactly_its_size() {
    let key = XWing::generate_with_rng(&mut rng()).unwrap();
    let (public, mut buffer) = (key.public_key(), [0xff; XWing::CIPHERTEXT_BYTES]);
    let sent = (public.encapsulate_into_with_rng(&mut buffer, &mut rng())).unwrap();
    let expected = public.encapsulate_with_rng(&mut rng()).unwrap();
    assert_eq!((buffer.to_vec(), sent), expected);

    for size in [0, 1119, 1121] {
        let mut buffer = vec![0xff; size];
        let refused = public.encapsulate_into_with_rng(&mut buffer, &mut rng());
        assert!(matches!(refused, Err(Error::Length { expected: 1120, .. })));
        assert!(buffer.iter().all(|&byte| byte == 0xff));
    }
}

#[test]
fn the_sizes_are_those_of_the_standards() {
    type K = MlKem768;
    let sizes = [
        K::PUBLIC_KEY_BYTES,
        K::SECRET_KEY_BYTES,
        K::CIPHERTEXT_BYTES,
    ];
    assert_eq!(sizes, [1184, 2400, 1088]);
    assert_eq!(FrodoKem976Aes::SHARED_SECRET_BYTES, 24);
    type G = tls::X25519MlKem768;
    let sizes = [
        G::FIRST_MESSAGE_BYTES,
        G::REPLY_BYTES,
        G::SHARED_SECRET_BYTES,
    ];
    assert_eq!(sizes, [1216, 1120, 64]);
    assert_eq!(FsxyXWing::MESSAGE_BYTES, [2336, 2240]);
}

#[test]
fn a_secret_is_an_array_only_of_its_own_size_and_derives_any() {
    let key = FrodoKem976Aes::generate_with_rng(&mut rng()).unwrap();
    let (_, secret) = key.public_key().encapsulate_with_rng(&mut rng()).unwrap();
    assert!(<[u8; 32]>::try_from(&secret).is_err());
    assert_eq!(secret.as_array::<24>().unwrap(), secret.as_bytes());

    let mut input = b"latkex/1/derive".to_vec();
    for part in [secret.as_bytes(), b"label", &40u64.to_be_bytes()] {
        input.extend((part.len() as u64).to_be_bytes());
        input.extend(part);
    }
    let mut expected = [0; 40];
    shake::Shake256::digest_xof(input, &mut expected);
    assert_eq!(secret.derive("label", 40).as_bytes(), expected);
}

#[test]
fn a_fingerprint_parses_from_what_it_prints() {
    let fingerprint = Fingerprint::of(XWing::entry(), b"key");
    let digits = fingerprint.to_string();
    assert_eq!(digits, hex::encode(fingerprint));
    for text in [
        digits.clone(),
        digits.to_uppercase(),
        format!(" {digits}\r\n"),
    ] {
        assert_eq!(text.parse(), Ok(fingerprint));
    }
    let not_hex = format!("é{}", &digits[2..]);
    for text in ["", &digits[1..], &digits[2..], &digits.repeat(2), &not_hex] {
        assert!(text.parse::<Fingerprint>().is_err(), "{text}");
    }
}

#[test]
fn an_identity_keeps_its_name_in_its_file() {
    let rng = &mut rng();
    let [alice, bob] = [1, 2].map(|seed| Identity::<FsxyXWing>::from_bytes(&[seed; 32]).unwrap());
    let named = alice.clone().named(b"alice \xff");
    let own = Identity::<FsxyXWing>::decode(named.to_pem().as_bytes()).unwrap();
    let published = AnyKey::decode(named.to_der().as_bytes()).unwrap();
    let published = PublicIdentity::decode(published.public_key().to_pem().as_bytes()).unwrap();
    assert_eq!(published, named.public());

    let hers = FsxyXWing::start_with_rng(&own, &bob.public(), b"", rng).unwrap();
    let his = FsxyXWing::accept_with_rng(&bob, &published, b"", hers.message(), rng).unwrap();
    let hers = hers.step_with_rng(his.message(), rng).unwrap();
    assert_eq!(hers.finish().unwrap(), his.finish().unwrap());

    let halves = [alice.to_pem().as_bytes(), published.to_pem().as_bytes()].concat();
    let refusal = AnyKey::decode(&halves).unwrap_err();
    assert_eq!(refusal, keyfile::Error::Mismatched);
}

#[test]
fn only_groups_that_resist_chosen_ciphertexts_have_reusable_keys() {
    let rng = &mut rng();
    let groups = tls::groups();
    #[cfg(feature = "study")]
    let groups = groups.chain(latkex::study::tls::groups());
    for group in groups {
        let name = group.name();
        let reusable = !name.contains("efrodo") && group.entry().tier() == catalog::Tier::Standard;
        assert_eq!(group.has_reusable_keys(), reusable, "{name}");
        assert_eq!(group.reusable_key(rng).is_ok(), reusable, "{name}");
    }
    let group = tls::find(tls::groups(), "X25519MLKEM768").unwrap();
    let (share, key) = group.reusable_key(rng).unwrap();
    for _ in 0..2 {
        let (reply, sent) = group.exchange().respond(&share, rng).unwrap();
        assert_eq!(key.decapsulate(&reply).unwrap(), sent);
    }
}

#[test]
fn a_wrapping_error_gives_its_cause() {
    let cause = Error::UnknownPeer;
    let (file, link) = (
        keyfile::Error::from(cause.clone()),
        Failure::from(cause.clone()),
    );
    for source in [file.source(), link.source()] {
        assert_eq!(source.unwrap().downcast_ref(), Some(&cause));
    }
}

#[test]
fn a_handshake_is_sync_though_its_lookup_is_not() {
    fn shareable_and_wiped<A: Sync, B: Sync + ZeroizeOnDrop>() {}
    shareable_and_wiped::<Link, (Handshake, SharedSecret, SecretKey<XWing>)>();

    let rng = &mut rng();
    let [alice, bob] = [1, 2].map(|seed| Identity::<FsxyXWing>::from_bytes(&[seed; 32]).unwrap());
    let hers = FsxyXWing::call_with_rng(&alice, &bob.public(), b"", rng).unwrap();
    let known = Cell::new(Some(alice.public()));
    let his = FsxyXWing::answer_with_rng(&bob, move |_| known.take(), b"", hers.message(), rng);
    assert_eq!(his.unwrap().claimed_peer(), Some(&alice.public().into()));
}

#[test]
fn names_lead_to_the_scheme_that_was_meant() {
    for (typed, meant) in [
        ("kyber", "ml-kem-512"),
        ("CRYSTALS-Kyber1024", "ml-kem-1024"),
    ] {
        let unknown = catalog::find(catalog::standard(), typed).unwrap_err();
        assert!(
            unknown
                .to_string()
                .contains(&format!("nearest are {meant}")),
            "{unknown}"
        );
    }
    let family = |prefix| catalog::select(catalog::standard(), prefix).unwrap();
    assert_eq!(family("frodo976").len(), 2);
    assert_eq!(family("mlkem768-p")[0].name(), "mlkem768-p256");
}

#[test]
fn a_hybrid_refuses_a_point_off_its_curve() {
    for name in ["mlkem768-p256", "mlkem1024-p384", "frodo976aes-p384"] {
        let kem = catalog::find(catalog::standard(), name)
            .unwrap()
            .kem()
            .unwrap();
        let key = kem.generate(&mut rng()).unwrap();
        let (mut ciphertext, _) = key.public_key().encapsulate(&mut rng()).unwrap();
        let mut public = key.public_key().as_bytes().to_vec();
        for bytes in [&mut ciphertext, &mut public] {
            *bytes.last_mut().unwrap() ^= 1;
        }
        for error in [
            kem.public_key_from_bytes(&public).unwrap_err(),
            key.decapsulate(&ciphertext).unwrap_err(),
            (kem.decapsulate(key.to_bytes().as_bytes(), &ciphertext)).unwrap_err(),
        ] {
            assert!(
                error.to_string().contains("not on the curve"),
                "{name}: {error}"
            );
        }
    }
}

#[test]
fn x_wing_accepts_a_point_that_gives_zero_and_tls_does_not() {
    let key = XWing::generate_with_rng(&mut rng()).unwrap();
    let (mut ciphertext, _) = key.public_key().encapsulate_with_rng(&mut rng()).unwrap();
    ciphertext[1088..].fill(0);

    let mut expanded = [0; 96];
    shake::Shake256::digest_xof(key.to_bytes(), &mut expanded);
    let lattice = MlKem768::from_seed(&expanded[..64]).unwrap();
    let lattice = lattice.decapsulate(&ciphertext[..1088]).unwrap();
    let point = &key.public_key().as_bytes()[1184..];
    let mut expected = [0; 32];
    let hashed = [lattice.as_bytes(), &[0; 64], point, br"\.//^\"];
    latkex_arith::keccak::SHA3_256.hash(&hashed, &mut expected);
    assert_eq!(key.decapsulate(&ciphertext).unwrap().as_bytes(), expected);

    let (_, client) = tls::X25519MlKem768::initiate_with_rng(&mut rng()).unwrap();
    assert!(tls::X25519MlKem768::finish(client, &ciphertext).is_err());
}

fn rng() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(1)
}
