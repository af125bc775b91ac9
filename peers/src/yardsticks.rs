//! The 2016 exchanges, and what the Frodo paper measured them against.

use aws_lc_rs::{agreement, rsa};
use latkex::Exchange;

use crate::exchanges::{Curve, Ours, runner};
use crate::random;
use crate::timing::{Runner, timed};

/// The first is X25519, whose last step is the unit of the others: one agreement.
pub fn all() -> Vec<(&'static str, Runner<'static>)> {
    vec![
        (
            "X25519 (aws-lc-rs)",
            runner(const { &Curve(&agreement::X25519) }),
        ),
        (
            "P-256 (aws-lc-rs)",
            runner(const { &Curve(&agreement::ECDH_P256) }),
        ),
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
    runner(Box::leak(Box::new(Ours(E::entry()))))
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
