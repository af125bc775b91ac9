//! Key files: the stored formats, the forms that other programs write, and damaged files.

use std::fs;
use std::path::Path;

use chacha20::ChaCha8Rng;
use latkex::ake::{
    AnyIdentity, AnyPublicIdentity, FsxyMlKem768, FsxyXWing, Identity, PublicIdentity,
};
use latkex::catalog::{self, Kind};
use latkex::keyfile::{AnyKey, Error, KeyFile};
use latkex::rand_core::SeedableRng;
use latkex::{
    EFrodoKem640Aes, Exchange, FrodoKem640Aes, Kem, MlKem512, MlKem768, PublicKey, SecretKey, XWing,
};

fn rng() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(6)
}

fn sample(name: &str) -> Vec<u8> {
    fs::read(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/keys")
            .join(name),
    )
    .unwrap()
}

fn joined(prefix: &str, rest: &[u8]) -> Vec<u8> {
    [&hex::decode(prefix).unwrap(), rest].concat()
}

#[track_caller]
fn refused<K: KeyFile + std::fmt::Debug>(file: impl AsRef<[u8]>, cause: &str) {
    let message = K::decode(file.as_ref()).unwrap_err().to_string();
    assert!(message.contains(cause), "no {cause:?} in: {message}");
}

/// A failure here means that files which users hold would stop working.
#[test]
fn stored_files_keep_their_meaning() {
    let index = String::from_utf8(sample("fingerprints.txt")).unwrap();
    let mut listed = Vec::new();
    for (name, fingerprint) in index.lines().map(|line| line.split_once(' ').unwrap()) {
        let file = sample(name);
        let key = AnyKey::decode(&file).unwrap();
        assert_eq!(key.fingerprint().to_string(), fingerprint, "{name}");
        assert_eq!(key.is_secret(), name.ends_with(".key"), "{name}");
        if !name.starts_with("openssl") {
            assert_eq!(key.to_pem().as_bytes(), file, "{name}");
        }
        listed.push(key.entry());
    }
    for identity in catalog::standard().filter(|entry| entry.kind() == Kind::Ake) {
        assert!(listed.contains(&identity), "no sample of {identity:?}");
    }
}

#[test]
fn every_scheme_with_keys_survives_both_encodings() {
    let rng = &mut rng();
    for entry in catalog::standard() {
        let made = AnyKey::generate(entry, rng);
        assert_eq!(made.is_ok(), matches!(entry.kind(), Kind::Kem | Kind::Ake));
        let Ok(key) = made else { continue };
        let secret = AnyKey::decode(key.to_pem().as_bytes()).unwrap();
        let public = AnyKey::decode(key.public_key().to_der().as_bytes()).unwrap();
        assert_eq!(secret.to_der(), key.to_der());
        assert_eq!(public.fingerprint(), key.fingerprint());
        assert!(secret.is_secret() && !public.is_secret());
        if entry.kind() == Kind::Kem {
            let (ciphertext, sent) = public.encapsulate(rng).unwrap();
            assert_eq!(secret.decapsulate(&ciphertext).unwrap(), sent);
            assert!(public.decapsulate(&ciphertext).is_err());
        } else {
            assert!(public.encapsulate(rng).is_err());
            assert!(
                secret
                    .decapsulate(&[0; 1120])
                    .unwrap_err()
                    .to_string()
                    .contains("identity")
            );
        }
    }
    assert!(AnyKey::generate(EFrodoKem640Aes::entry(), rng).is_err());
}

#[test]
fn standard_files_have_the_published_headers() {
    let key = MlKem768::from_seed(&[7; 64]).unwrap();
    let public = key.public_key();
    let der = joined("3054020100300b060960864801650304040204428040", &[7; 64]);
    assert_eq!(key.to_der().as_bytes(), der);
    let der = joined(
        "308204b2300b0609608648016503040402038204a100",
        public.as_bytes(),
    );
    assert_eq!(public.to_der().as_bytes(), der);

    let key = XWing::from_seed(&[7; 32]).unwrap();
    let public = key.public_key();
    let der = joined("3034020100300d060b2b0601040183e62d81c87a0420", &[7; 32]);
    assert_eq!(key.to_der().as_bytes(), der);
    let der = joined(
        "308204d4300d060b2b0601040183e62d81c87a038204c100",
        public.as_bytes(),
    );
    assert_eq!(public.to_der().as_bytes(), der);
}

#[test]
fn typed_keys_come_back_with_or_without_their_seed() {
    fn check<K: Kem>() {
        let seeded = K::generate_with_rng(&mut rng()).unwrap();
        let expanded = SecretKey::<K>::from_bytes(seeded.to_bytes().as_bytes()).unwrap();
        for key in [&seeded, &expanded] {
            let read = SecretKey::<K>::decode(key.to_pem().as_bytes()).unwrap();
            assert_eq!(read.to_bytes(), seeded.to_bytes());
            assert_eq!(read.to_der(), key.to_der());
        }
        let public = seeded.public_key();
        assert_eq!(
            &PublicKey::decode(public.to_pem().as_bytes()).unwrap(),
            public
        );
    }
    check::<MlKem512>();
    check::<XWing>();
    check::<FrodoKem640Aes>();

    let (secret, public) = (sample("fsxy-x-wing.key"), sample("fsxy-x-wing.pub"));
    let identity = Identity::<FsxyXWing>::decode(&secret).unwrap();
    assert_eq!(identity.to_pem().as_bytes(), secret);
    assert_eq!(identity.public().to_pem().as_bytes(), public);
    let read = PublicIdentity::<FsxyXWing>::decode(&public).unwrap();
    assert_eq!(read.fingerprint(), identity.public().fingerprint());
}

#[test]
fn a_key_of_the_wrong_sort_is_named() {
    let (kem, identity) = (sample("x-wing.key"), sample("fsxy-x-wing.key"));
    refused::<SecretKey<XWing>>(
        sample("x-wing.pub"),
        "holds a public KEM key (x-wing), but a private",
    );
    refused::<PublicKey<XWing>>(&kem, "holds a private KEM key (x-wing), but a public");
    refused::<SecretKey<MlKem768>>(&kem, "a private KEM key (ml-kem-768) is needed");
    refused::<SecretKey<XWing>>(&identity, "holds a private identity key");
    refused::<AnyIdentity>(&kem, "a private identity key is needed");
    refused::<AnyPublicIdentity>(&identity, "a public identity key is needed");
    refused::<Identity<FsxyMlKem768>>(&identity, "(fsxy-ml-kem-768) is needed");
}

#[test]
fn a_study_key_is_read_only_on_request() {
    let file = sample("newhope-cca.key");
    refused::<AnyKey>(&file, "\"newhope-cca\", which is not supported");
    #[cfg(feature = "study")]
    {
        let any = AnyKey::decode_among(catalog::study(), &file).unwrap();
        let typed = SecretKey::<latkex::study::NewHopeCca>::decode(&file).unwrap();
        assert_eq!(any.public_bytes(), typed.public_key().as_bytes());
        assert_eq!(
            any.fingerprint().to_string(),
            "24d30b0786d1820c46dc35bb701daa031c0ed193a7ea951acf228f11d2923d5e"
        );
    }
}

#[test]
fn halves_that_disagree_are_refused() {
    let dk = MlKem768::from_seed(&[7; 64]).unwrap().to_bytes();
    let both = |seed: &[u8], dk: &[u8]| {
        let header = "308209be020100300b0609608648016503040402048209aa308209a60440";
        [joined(header, seed), joined("04820960", dk)].concat()
    };
    let alone = |dk: &[u8]| {
        joined(
            "30820978020100300b06096086480165030404020482096404820960",
            dk,
        )
    };
    let flipped = |at: usize| {
        let mut dk = dk.as_bytes().to_vec();
        dk[at] ^= 0x10;
        dk
    };
    assert!(AnyKey::decode(&both(&[7; 64], dk.as_bytes())).is_ok());
    assert!(AnyKey::decode(&alone(dk.as_bytes())).is_ok());
    refused::<AnyKey>(both(&[8; 64], dk.as_bytes()), "disagree");
    refused::<AnyKey>(both(&[7; 64], &flipped(2399)), "disagree");
    refused::<AnyKey>(alone(&flipped(0)), "does not match the public key");
    refused::<AnyKey>(alone(&flipped(2350)), "stored hash");
}

#[test]
fn pem_is_read_as_people_save_it() {
    let clean = String::from_utf8(sample("ml-kem-768.key")).unwrap();
    let public = String::from_utf8(sample("ml-kem-768.pub")).unwrap();
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        let marked = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        marked.encode_utf16().flat_map(unit).collect()
    };
    let der = AnyKey::decode(clean.as_bytes()).unwrap().to_der();
    let certificate = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
    let forms: [Vec<u8>; _] = [
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        clean.replace('\n', " ").into(),
        clean.replace('\n', " \t\n\u{a0}   ").into(),
        clean.trim_end().into(),
        format!("> > {}", clean.replace('\n', "\n> > ")).into(),
        format!("{{\"key\": {:?}}}", clean.replace('\n', "\r\n")).into(),
        format!("{:?}", format!("{clean:?}")).into(),
        format!("{:?}", Vec::from_iter(clean.lines())).into(),
        format!("{clean:?}")
            .replace('/', "\\/")
            .replace('M', "\\u004D")
            .into(),
        format!("\u{feff}{clean}").into(),
        format!("0 backups of Zoë's key ---\n\n{clean}\n-- \nZoë").into(),
        format!("{certificate}{clean}{public}{clean}").into(),
        clean
            .lines()
            .filter(|line| !line.starts_with('-'))
            .collect::<String>()
            .into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        [der.as_bytes(), b"\r\n"].concat(),
    ];
    for (i, form) in forms.iter().enumerate() {
        assert_eq!(
            AnyKey::decode(form).map(|key| key.to_der()),
            Ok(der.clone()),
            "form {i}"
        );
    }
    let pair = format!("{clean}{public}");
    assert!(PublicKey::<MlKem768>::decode(pair.as_bytes()).is_ok());
}

#[test]
fn a_private_key_may_stand_only_beside_its_own_public_key() {
    let other = MlKem768::from_seed(&[7; 64]).unwrap().public_key().to_pem();
    let (key, public) = (sample("ml-kem-768.key"), sample("ml-kem-768.pub"));
    let (key, public) = (&key[..], &public[..]);
    for stranger in [other.as_bytes(), &sample("x-wing.pub")] {
        for file in [
            [key, stranger].concat(),
            [stranger, key].concat(),
            [key, public, stranger].concat(),
        ] {
            assert_eq!(AnyKey::decode(&file).err(), Some(Error::Mismatched));
            assert!(SecretKey::<MlKem768>::decode(&file).is_err());
            assert!(PublicKey::<MlKem768>::decode(&file).is_err());
        }
    }
    let pair = [sample("fsxy-x-wing.pub"), sample("fsxy-x-wing.key")].concat();
    assert!(AnyIdentity::decode(&pair).is_ok() && AnyPublicIdentity::decode(&pair).is_ok());
    let crossed = [sample("fsxy-x-wing.pub"), sample("fsxy-ml-kem-768.key")].concat();
    refused::<AnyIdentity>(&crossed, "the public key of another");
    refused::<AnyPublicIdentity>(&crossed, "the public key of another");
}

#[test]
fn bouncy_castle_1_79_nests_the_seed() {
    let file = joined("3054020100300b060960864801650304040204420440", &[7; 64]);
    let key = SecretKey::<MlKem768>::decode(&file).unwrap();
    assert_eq!(key.seed().unwrap().as_bytes(), [7; 64]);
}

#[test]
fn a_certificate_gives_its_public_key() {
    let (chain, key) = (sample("ml-kem-768-chain.crt"), sample("ml-kem-768.key"));
    let public = PublicKey::<MlKem768>::decode(&sample("ml-kem-768.pub")).unwrap();
    let text = String::from_utf8(chain.clone()).unwrap();
    let (leaf, issuer) = text.split_at(text.rfind("-----BEGIN").unwrap());
    let bare = String::from_iter(leaf.lines().filter(|line| !line.starts_with('-')));
    for file in [&text, &format!("{issuer}{leaf}"), &bare] {
        assert_eq!(PublicKey::decode(file.as_bytes()).as_ref(), Ok(&public));
    }
    refused::<AnyKey>(issuer, "a certificate for an Ed25519 key");
    assert!(SecretKey::<MlKem768>::decode(&[key, chain.clone()].concat()).is_ok());
    refused::<AnyKey>(
        [sample("x-wing.key"), chain].concat(),
        "the public key of another",
    );
}

#[test]
fn every_prefix_is_refused() {
    for name in ["ml-kem-768.key", "x-wing.pub", "fsxy-x-wing.key"] {
        let pem = sample(name);
        let der = AnyKey::decode(&pem).unwrap().to_der();
        for (file, recognisable) in [(pem.trim_ascii_end(), 10), (der.as_bytes(), 1)] {
            for len in 0..file.len() {
                let error = AnyKey::decode(&file[..len]).unwrap_err();
                assert!(
                    len < recognisable || error == Error::Truncated,
                    "{name}, {len}: {error}"
                );
            }
        }
    }
}

#[test]
fn a_change_to_a_header_never_gives_the_same_key() {
    for name in ["ml-kem-768.key", "x-wing.key", "fsxy-x-wing.key"] {
        let der = AnyKey::decode(&sample(name)).unwrap().to_der();
        for bit in 0..8 * 22 {
            let mut changed = der.as_bytes().to_vec();
            changed[bit / 8] ^= 1 << (bit % 8);
            let read = AnyKey::decode(&changed).map(|key| key.to_der());
            assert_ne!(read, Ok(der.clone()), "{name}, bit {bit}");
        }
    }
}

#[test]
fn other_files_get_their_own_message() {
    let text = |name| String::from_utf8(sample(name)).unwrap();
    let (key, identity) = (text("x-wing.key"), text("fsxy-x-wing.key"));
    refused::<AnyKey>(" \r\n", "empty");
    refused::<AnyKey>("Dear Bob, the key follows.", "holds no key");
    refused::<AnyKey>(sample("openssl-encrypted.key"), "encrypted");
    refused::<AnyKey>(key.replace("PRIVATE", "OPENSSH PRIVATE"), "classical key");
    refused::<AnyKey>(
        key.replace("PRIVATE", "PUBLIC"),
        "BEGIN line does not match",
    );
    refused::<AnyKey>(
        key.replacen("PRIVATE", "PUBLIC", 1),
        "BEGIN and END lines differ",
    );
    refused::<AnyKey>(key.replacen('M', "*", 1), "base64");
    refused::<AnyKey>(key.split_once('\n').unwrap().1, "truncated");
    refused::<AnyKey>(format!("{key}{identity}"), "more than one key");
    refused::<AnyKey>(joined("302a300506032b656e032100", &[9; 32]), "X25519");
    refused::<AnyKey>(joined("302a300506032b6501032100", &[9; 32]), "1.3.101.1,");
    let out_of_range = joined(
        "308204b2300b0609608648016503040402038204a100",
        &[0xff; 1184],
    );
    refused::<AnyKey>(out_of_range, "out of range");

    let mut later = AnyKey::decode(identity.as_bytes())
        .unwrap()
        .to_der()
        .as_bytes()
        .to_vec();
    later[4] = 2;
    refused::<AnyKey>(later, "later version");
}

#[test]
fn a_key_under_a_passphrase_is_not_called_damaged() {
    let armour = "-----BEGIN AGE ENCRYPTED FILE-----\nYWdl\n-----END AGE ENCRYPTED FILE-----\n";
    for file in ["age-encryption.org/v1\n-> scrypt", armour] {
        let error = AnyKey::decode(file.as_bytes()).unwrap_err();
        assert_eq!(error, Error::Encrypted);
    }
}
