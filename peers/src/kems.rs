//! ML-KEM and FrodoKEM in each library.

use getrandom::SysRng;
use getrandom::rand_core::UnwrapErr;
use graviola::key_agreement::mlkem768;
use latkex::hazmat::RawKem;
use latkex::{Kem, PublicKey, SecretKey, catalog};

use crate::{Library, random};

/// Our version of one scheme, and everyone else's.
pub struct Field {
    pub scheme: &'static str,
    pub ours: Box<dyn Library>,
    /// Libraries given keys that are already parsed. These are shown, but enter no ratio.
    pub parsed: Vec<Box<dyn Library>>,
    pub peers: Vec<Box<dyn Library>>,
}

pub fn fields() -> Vec<Field> {
    use aws_lc_rs::kem::{ML_KEM_512, ML_KEM_768, ML_KEM_1024};
    use frodo_kem::Algorithm as F;
    use oqs::kem::Algorithm as O;

    let oqs = |algorithm| {
        Box::new(Oqs(
            oqs::kem::Kem::new(algorithm).expect("it is compiled in")
        ))
    };
    oqs::init();
    let mut fields = vec![
        reusable::<latkex::MlKem512>(vec![
            Box::new(AwsLc(&ML_KEM_512)),
            Box::new(Libcrux512),
            Box::new(RustCrypto512),
            oqs(O::MlKem512),
        ]),
        reusable::<latkex::MlKem768>(vec![
            Box::new(AwsLc(&ML_KEM_768)),
            Box::new(Libcrux768),
            Box::new(Graviola {
                parsed: false,
                key: None,
            }),
            Box::new(RustCrypto768),
            oqs(O::MlKem768),
        ]),
        reusable::<latkex::MlKem1024>(vec![
            Box::new(AwsLc(&ML_KEM_1024)),
            Box::new(Libcrux1024),
            Box::new(RustCrypto1024),
            oqs(O::MlKem1024),
        ]),
    ];
    fields[1].parsed.push(Box::new(Graviola {
        parsed: true,
        key: None,
    }));
    macro_rules! frodo {
        ($($salted:ident $ours:ident $ephemeral:ident;)*) => {$(
            fields.push(reusable::<latkex::$salted>(vec![Box::new(FrodoKem(F::$salted))]));
            // What liboqs calls FrodoKEM is the unsalted scheme.
            fields.push(one_time::<latkex::$ours>(vec![Box::new(FrodoKem(F::$ephemeral)), oqs(O::$salted)]));
        )*};
    }
    frodo! {
        FrodoKem640Aes EFrodoKem640Aes EphemeralFrodoKem640Aes;
        FrodoKem976Aes EFrodoKem976Aes EphemeralFrodoKem976Aes;
        FrodoKem1344Aes EFrodoKem1344Aes EphemeralFrodoKem1344Aes;
        FrodoKem640Shake EFrodoKem640Shake EphemeralFrodoKem640Shake;
        FrodoKem976Shake EFrodoKem976Shake EphemeralFrodoKem976Shake;
        FrodoKem1344Shake EFrodoKem1344Shake EphemeralFrodoKem1344Shake;
    }
    fields
}

fn reusable<K: Kem>(peers: Vec<Box<dyn Library>>) -> Field {
    let ours = |parsed| Box::new(Ours::<K> { parsed, key: None });
    Field {
        scheme: K::entry().name(),
        ours: ours(false),
        parsed: vec![ours(true)],
        peers,
    }
}

fn one_time<E: latkex::Exchange>(peers: Vec<Box<dyn Library>>) -> Field {
    Field {
        scheme: E::entry().name(),
        ours: Box::new(OursUnsalted(E::entry())),
        parsed: Vec::new(),
        peers,
    }
}

struct Ours<K: Kem> {
    parsed: bool,
    key: Option<SecretKey<K>>,
}

impl<K: Kem> Library for Ours<K> {
    fn name(&self) -> &'static str {
        if self.parsed {
            "latkex, parsed keys"
        } else {
            "latkex"
        }
    }

    fn keygen(&mut self) -> (Vec<u8>, Vec<u8>) {
        let key = K::generate().expect("the system has randomness");
        (
            key.public_key().as_bytes().to_vec(),
            key.to_bytes().as_bytes().to_vec(),
        )
    }

    fn load(&mut self, _: &[u8], secret_key: &[u8]) {
        self.key = self
            .parsed
            .then(|| SecretKey::from_bytes(secret_key).expect("it is our own key"));
    }

    fn encapsulate(&mut self, public_key: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
        let sent = match &self.key {
            Some(key) => key.public_key().encapsulate(),
            None => PublicKey::<K>::from_bytes(public_key).ok()?.encapsulate(),
        };
        sent.ok()
            .map(|(ciphertext, shared)| (ciphertext, shared.as_bytes().to_vec()))
    }

    fn decapsulate(&mut self, secret_key: &[u8], ciphertext: &[u8]) -> Option<Vec<u8>> {
        let shared = match &self.key {
            Some(key) => key.decapsulate(ciphertext),
            None if secret_key.len() == K::SEED_BYTES => {
                K::from_seed(secret_key).ok()?.decapsulate(ciphertext)
            }
            None => K::decapsulate(secret_key, ciphertext),
        };
        Some(shared.ok()?.as_bytes().to_vec())
    }
}

/// eFrodoKEM's secret keys are bytes only through `hazmat`.
struct OursUnsalted(&'static catalog::Entry);

impl OursUnsalted {
    fn raw(&self) -> (RawKem, usize) {
        (
            RawKem::of(self.0).expect("it is a KEM"),
            self.0.key_bits().expect("it has a key") / 8,
        )
    }
}

impl Library for OursUnsalted {
    fn name(&self) -> &'static str {
        "latkex"
    }

    fn keygen(&mut self) -> (Vec<u8>, Vec<u8>) {
        let (kem, key_bytes) = self.raw();
        let (public, secret) = kem
            .keygen(&random::<80>()[..2 * key_bytes + 16])
            .expect("the seed fits");
        (public, secret.as_bytes().to_vec())
    }

    fn encapsulate(&mut self, public_key: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
        let (kem, key_bytes) = self.raw();
        let (ciphertext, shared) = kem
            .encapsulate(public_key, &random::<32>()[..key_bytes])
            .ok()?;
        Some((ciphertext, shared.as_bytes().to_vec()))
    }

    fn decapsulate(&mut self, secret_key: &[u8], ciphertext: &[u8]) -> Option<Vec<u8>> {
        Some(
            self.raw()
                .0
                .decapsulate(secret_key, ciphertext)
                .ok()?
                .as_bytes()
                .to_vec(),
        )
    }
}

struct AwsLc(&'static aws_lc_rs::kem::Algorithm);

impl Library for AwsLc {
    fn name(&self) -> &'static str {
        "aws-lc-rs"
    }

    fn keygen(&mut self) -> (Vec<u8>, Vec<u8>) {
        let key = aws_lc_rs::kem::DecapsulationKey::generate(self.0).expect("keygen works");
        let public = key
            .encapsulation_key()
            .and_then(|public| public.key_bytes())
            .expect("it exports");
        (
            public.as_ref().to_vec(),
            key.key_bytes().expect("it exports").as_ref().to_vec(),
        )
    }

    fn encapsulate(&mut self, public_key: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
        let (ciphertext, shared) = aws_lc_rs::kem::EncapsulationKey::new(self.0, public_key)
            .ok()?
            .encapsulate()
            .ok()?;
        Some((ciphertext.as_ref().to_vec(), shared.as_ref().to_vec()))
    }

    fn decapsulate(&mut self, secret_key: &[u8], ciphertext: &[u8]) -> Option<Vec<u8>> {
        let key = aws_lc_rs::kem::DecapsulationKey::new(self.0, secret_key).ok()?;
        Some(key.decapsulate(ciphertext.into()).ok()?.as_ref().to_vec())
    }
}

macro_rules! ml_kem_sizes {
    ($($libcrux:ident $module:ident $rust_crypto:ident $set:ident;)*) => {$(
        struct $libcrux;

        impl Library for $libcrux {
            fn name(&self) -> &'static str {
                "libcrux-ml-kem"
            }

            fn keygen(&mut self) -> (Vec<u8>, Vec<u8>) {
                let pair = libcrux_ml_kem::$module::generate_key_pair(random());
                (pair.pk().to_vec(), pair.sk().to_vec())
            }

            fn encapsulate(&mut self, public_key: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
                let key = public_key.try_into().ok().filter(libcrux_ml_kem::$module::validate_public_key)?;
                let (ciphertext, shared) = libcrux_ml_kem::$module::encapsulate(&key, random());
                Some((ciphertext.as_ref().to_vec(), shared.to_vec()))
            }

            fn decapsulate(&mut self, secret_key: &[u8], ciphertext: &[u8]) -> Option<Vec<u8>> {
                let (key, ciphertext) = (secret_key.try_into().ok()?, ciphertext.try_into().ok()?);
                libcrux_ml_kem::$module::validate_private_key(&key, &ciphertext)
                    .then(|| libcrux_ml_kem::$module::decapsulate(&key, &ciphertext).to_vec())
            }
        }

        struct $rust_crypto;

        #[expect(deprecated, reason = "the expanded key is the one that every library shares")]
        impl Library for $rust_crypto {
            fn name(&self) -> &'static str {
                "ml-kem"
            }

            fn keygen(&mut self) -> (Vec<u8>, Vec<u8>) {
                use ml_kem::{ExpandedKeyEncoding, KeyExport};
                let key = ml_kem::DecapsulationKey::<ml_kem::$set>::from_seed(random::<64>().into());
                (key.encapsulation_key().to_bytes().to_vec(), key.to_expanded_bytes().to_vec())
            }

            fn encapsulate(&mut self, public_key: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
                let key = ml_kem::EncapsulationKey::<ml_kem::$set>::new(public_key.try_into().ok()?).ok()?;
                let (ciphertext, shared) = key.encapsulate_deterministic(&random::<32>().into());
                Some((ciphertext.to_vec(), shared.to_vec()))
            }

            fn decapsulate(&mut self, secret_key: &[u8], ciphertext: &[u8]) -> Option<Vec<u8>> {
                let key = ml_kem::DecapsulationKey::<ml_kem::$set>::from_expanded(secret_key.try_into().ok()?).ok()?;
                Some(ml_kem::Decapsulate::decapsulate_slice(&key, ciphertext).ok()?.to_vec())
            }
        }
    )*};
}

ml_kem_sizes! {
    Libcrux512 mlkem512 RustCrypto512 MlKem512;
    Libcrux768 mlkem768 RustCrypto768 MlKem768;
    Libcrux1024 mlkem1024 RustCrypto1024 MlKem1024;
}

/// Graviola reads no expanded key, so its secret key is the seed.
struct Graviola {
    parsed: bool,
    key: Option<mlkem768::DecapKey>,
}

impl Library for Graviola {
    fn name(&self) -> &'static str {
        if self.parsed {
            "graviola, parsed secret key"
        } else {
            "graviola"
        }
    }

    fn keygen(&mut self) -> (Vec<u8>, Vec<u8>) {
        let seed = random();
        let key = mlkem768::DecapKey::keygen_internal(&seed);
        (key.encapsulation_key().as_bytes().to_vec(), seed.to_vec())
    }

    fn load(&mut self, _: &[u8], secret_key: &[u8]) {
        self.key = secret_key
            .try_into()
            .ok()
            .filter(|_| self.parsed)
            .map(mlkem768::DecapKey::keygen_internal);
    }

    fn encapsulate(&mut self, public_key: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
        let key = mlkem768::EncapKey::from_bytes(public_key.try_into().ok()?).ok()?;
        let (shared, ciphertext) = key.encaps().ok()?;
        Some((ciphertext.as_ref().to_vec(), shared.as_ref().to_vec()))
    }

    fn decapsulate(&mut self, seed: &[u8], ciphertext: &[u8]) -> Option<Vec<u8>> {
        let ciphertext = <[u8; 1088]>::try_from(ciphertext).ok()?.into();
        let shared = match &self.key {
            Some(key) => key.decaps_internal(&ciphertext),
            None => mlkem768::DecapKey::keygen_internal(seed.try_into().ok()?).decaps(&ciphertext),
        };
        Some(shared.as_ref().to_vec())
    }
}

struct FrodoKem(frodo_kem::Algorithm);

impl Library for FrodoKem {
    fn name(&self) -> &'static str {
        "frodo-kem"
    }

    fn keygen(&mut self) -> (Vec<u8>, Vec<u8>) {
        let (public, secret) = self.0.generate_keypair(&mut UnwrapErr(SysRng));
        (public.value().to_vec(), secret.value().to_vec())
    }

    fn encapsulate(&mut self, public_key: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
        let key = self.0.encryption_key_from_bytes(public_key).ok()?;
        let (ciphertext, shared) = key.encapsulate_with_rng(&mut UnwrapErr(SysRng)).ok()?;
        Some((ciphertext.value().to_vec(), shared.value().to_vec()))
    }

    fn decapsulate(&mut self, secret_key: &[u8], ciphertext: &[u8]) -> Option<Vec<u8>> {
        let key = self.0.decryption_key_from_bytes(secret_key).ok()?;
        let (shared, _) = self
            .0
            .decapsulate(&key, &self.0.ciphertext_from_bytes(ciphertext).ok()?)
            .ok()?;
        Some(shared.value().to_vec())
    }
}

struct Oqs(oqs::kem::Kem);

impl Library for Oqs {
    fn name(&self) -> &'static str {
        "oqs"
    }

    fn keygen(&mut self) -> (Vec<u8>, Vec<u8>) {
        let (public, secret) = self.0.keypair().expect("keygen works");
        (public.into_vec(), secret.into_vec())
    }

    fn encapsulate(&mut self, public_key: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
        let (ciphertext, shared) = self
            .0
            .encapsulate(self.0.public_key_from_bytes(public_key)?)
            .ok()?;
        Some((ciphertext.into_vec(), shared.into_vec()))
    }

    fn decapsulate(&mut self, secret_key: &[u8], ciphertext: &[u8]) -> Option<Vec<u8>> {
        let (key, ciphertext) = (
            self.0.secret_key_from_bytes(secret_key)?,
            self.0.ciphertext_from_bytes(ciphertext)?,
        );
        Some(self.0.decapsulate(key, ciphertext).ok()?.into_vec())
    }
}
