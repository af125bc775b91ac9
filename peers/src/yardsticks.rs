//! The 2016 exchanges, and what the Frodo paper measured them against.

use std::time::Duration;

use aws_lc_rs::{agreement, rsa};
use latkex::Exchange;

use crate::random;
use crate::timing::{Runner, timed};

/// The first is X25519, whose last step is the unit of the others: one agreement.
pub fn all() -> Vec<(&'static str, Runner<'static>)> {
    vec![
        ("X25519 (aws-lc-rs)", curve(&agreement::X25519)),
        ("P-256 (aws-lc-rs)", curve(&agreement::ECDH_P256)),
        ("NTRU EES743EP1 (ntru)", ntru()),
        ("newhope (latkex)", exchange::<latkex::study::NewHope>()),
        (
            "frodo16-recommended (latkex)",
            exchange::<latkex::study::Frodo16Recommended>(),
        ),
    ]
}

/// RSA-OAEP key transport. Its key generation is too slow to take turns with the others.
pub fn rsa_3072() -> Runner<'static> {
    Box::new(|| {
        let (key, keygen) = timed(|| {
            rsa::PrivateDecryptingKey::generate(rsa::KeySize::Rsa3072).expect("keygen works")
        });
        let public = rsa::OaepPublicEncryptingKey::new(key.public_key()).expect("it is an RSA key");
        let key = rsa::OaepPrivateDecryptingKey::new(key).expect("it is an RSA key");
        let (padding, secret) = (&rsa::OAEP_SHA256_MGF1SHA256, random::<32>());
        let (mut ciphertext, mut received) = ([0; 384], [0; 384]);
        let (_, encaps) = timed(|| {
            public
                .encrypt(padding, &secret, &mut ciphertext, None)
                .expect("it fits")
                .len()
        });
        let (len, decaps) = timed(|| {
            key.decrypt(padding, &ciphertext, &mut received, None)
                .expect("it is valid")
                .len()
        });
        assert_eq!(received[..len], secret);
        [keygen, encaps, decaps]
    })
}

fn exchange<E: Exchange>() -> Runner<'static> {
    Box::new(|| {
        let ((first, initiator), initiate) =
            timed(|| E::initiate().expect("the system has randomness"));
        let ((reply, sent), respond) = timed(|| E::respond(&first).expect("the message is valid"));
        let (received, finish) =
            timed(|| E::finish(initiator, &reply).expect("the reply is valid"));
        assert_eq!(sent, received);
        [initiate, respond, finish]
    })
}

fn curve(algorithm: &'static agreement::Algorithm) -> Runner<'static> {
    let generate = move || {
        let key = agreement::PrivateKey::generate(algorithm).expect("keygen works");
        (
            key.compute_public_key()
                .expect("it has one")
                .as_ref()
                .to_vec(),
            key,
        )
    };
    let agree = move |key: &agreement::PrivateKey, peer: &[u8]| {
        let peer = agreement::UnparsedPublicKey::new(algorithm, peer);
        agreement::agree(key, peer, (), |shared| Ok(shared.to_vec())).expect("the point is valid")
    };
    Box::new(move || -> [Duration; 3] {
        let ((first, alice), initiate) = timed(generate);
        let ((reply, sent), respond) = timed(|| {
            let (reply, bob) = generate();
            (reply, agree(&bob, &first))
        });
        let (received, finish) = timed(|| agree(&alice, &reply));
        assert_eq!(sent, received);
        [initiate, respond, finish]
    })
}

fn ntru() -> Runner<'static> {
    let parameters = ntru::encparams::EES743EP1;
    let rng = ntru::rand::init(&ntru::rand::RNG_DEFAULT).expect("the system has randomness");
    Box::new(move || {
        let secret = random::<32>();
        let (pair, keygen) =
            timed(|| ntru::generate_key_pair(&parameters, &rng).expect("keygen works"));
        let (ciphertext, encaps) = timed(|| {
            ntru::encrypt(&secret, pair.get_public(), &parameters, &rng).expect("it fits")
        });
        let (received, decaps) =
            timed(|| ntru::decrypt(&ciphertext, &pair, &parameters).expect("it is valid"));
        assert_eq!(*received, secret);
        [keygen, encaps, decaps]
    })
}
