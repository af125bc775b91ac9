//! HPKE: every suite, and what must be refused. `interop/hpke` crosses it with other libraries.

#![cfg(feature = "hpke")]

use latkex::hpke::{self, Aead, Kdf, Setup};
use latkex::{FrodoKem640Aes, Kem, MlKem512, PublicKey, XWing, catalog};

const PSK: &[u8] = &[7; 32];

#[track_caller]
fn refused<T: std::fmt::Debug>(outcome: latkex::Result<T>, cause: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(cause), "no {cause:?} in: {message}");
}

#[test]
fn every_kem_with_an_id_carries_a_message() {
    let kems = Vec::from_iter(catalog::standard().filter(|entry| hpke::kem_id(entry).is_some()));
    assert_eq!(kems.len(), 10);
    for kem in kems.iter().map(|entry| entry.kem().unwrap()) {
        let key = hpke::derive_key(kem, PSK).unwrap();
        let message = hpke::seal(key.public_key(), b"text", b"info").unwrap();
        assert_eq!(message.len(), kem.ciphertext_bytes() + 4 + 16);
        assert_eq!(hpke::open(&key, &message, b"info").unwrap(), b"text");
    }
    let key = FrodoKem640Aes::generate().unwrap();
    refused(hpke::seal(key.public_key(), b"", b""), "frodo976aes-p384");
    refused(hpke::open(&key, b"", b""), "frodo976aes-p384");
}

#[test]
fn every_setting_changes_the_keys() {
    let key = MlKem512::from_seed(&[1; 64]).unwrap();
    let (enc, _) = key.public_key().encapsulate().unwrap();
    let mut exported = Vec::new();
    for (kdf, aead) in Kdf::ALL
        .iter()
        .flat_map(|kdf| Aead::ALL.iter().map(move |aead| (kdf, aead)))
    {
        let base = Setup::new()
            .kdf(kdf.name().parse().unwrap())
            .aead(aead.name().parse().unwrap());
        for setup in [
            base,
            base.info(b"a"),
            base.psk(PSK, b"a"),
            base.psk(PSK, b"b"),
            base.psk(&[8; 32], b"a"),
        ] {
            let secret = setup.receiver(&key, &enc).unwrap().export(b"", 32).unwrap();
            assert!(!exported.contains(&secret), "{setup:?}");
            exported.push(secret);

            let message = setup.seal(key.public_key(), b"", b"aad");
            match aead {
                Aead::ExportOnly => refused(message, "export-only"),
                _ => assert_eq!(setup.open(&key, &message.unwrap(), b"aad").unwrap(), b""),
            }
        }
    }
    refused("sha1".parse::<Kdf>(), "hkdf-sha256");
    refused("aes".parse::<Aead>(), "aes-256-gcm");
}

#[test]
fn a_changed_message_does_not_open() {
    let key = XWing::from_seed(&[1; 32]).unwrap();
    let message = hpke::seal(key.public_key(), b"text", b"").unwrap();
    for at in (0..message.len()).rev().step_by(7) {
        let mut changed = message.clone();
        changed[at] ^= 1;
        refused(hpke::open(&key, &changed, b""), "altered");
        assert!(hpke::open(&key, &message[..at], b"").is_err());
    }
    refused(hpke::open(&key, &message, b"info"), "altered");
    refused(Setup::new().open(&key, &message, b"aad"), "altered");
}

#[test]
fn messages_open_once_and_in_order() {
    let key = XWing::from_seed(&[1; 32]).unwrap();
    let (enc, mut sender) = Setup::new().sender(key.public_key()).unwrap();
    let [first, second] = [(); 2].map(|()| sender.seal(b"same", b"").unwrap());
    let mut receiver = Setup::new().receiver(&key, &enc).unwrap();
    let opened = [&second, &first, &first, &second].map(|next| receiver.open(next, b"").is_ok());
    assert_eq!(opened, [false, true, false, true]);
}

#[test]
fn a_point_of_low_order_is_refused() {
    let key = XWing::from_seed(&[1; 32]).unwrap();
    let (enc, _) = key.public_key().encapsulate().unwrap();
    for x in [0, 1] {
        let with_point = |bytes: &[u8]| [&bytes[..bytes.len() - 32], &[x], &[0; 31]].concat();
        let public = PublicKey::<XWing>::from_bytes(&with_point(key.public_key().as_bytes()));
        refused(hpke::seal(&public.unwrap(), b"", b""), "public key");
        refused(Setup::new().receiver(&key, &with_point(&enc)), "ciphertext");
    }
}

#[test]
fn limits_are_errors() {
    let key = MlKem512::from_seed(&[1; 64]).unwrap();
    let sender = |setup: Setup| setup.sender(key.public_key()).map(|(_, sender)| sender);
    refused(
        sender(Setup::new().psk(&PSK[1..], b"id")),
        "at least 32 bytes",
    );
    refused(sender(Setup::new().psk(b"", b"")), "at least 32 bytes");
    refused(sender(Setup::new().psk(PSK, b"")), "empty");
    refused(
        sender(Setup::new().kdf(Kdf::Shake128).info(&[0; 65_536])),
        "65,535",
    );
    for (kdf, most) in [(Kdf::HkdfSha256, 255 * 32), (Kdf::TurboShake128, 65_535)] {
        let sender = sender(Setup::new().kdf(kdf)).unwrap();
        assert_eq!(sender.export(b"", most).unwrap().as_bytes().len(), most);
        refused(sender.export(b"", most + 1), "export length");
        refused(sender.export(b"", usize::MAX), "export length");
    }
    assert!(!format!("{:?}", Setup::new().psk(PSK, b"id")).contains('7'));
}
