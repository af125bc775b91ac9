//! ML-DSA (FIPS 204), hedged, from `libcrux-ml-dsa`, which picks its own code for the CPU.

use alloc::boxed::Box;
use alloc::vec::Vec;

use latkex_arith::secret::{declassify, wipe};
use libcrux_ml_dsa::{MLDSASignature, MLDSASigningKey, MLDSAVerificationKey, ml_dsa_65, ml_dsa_87};

use crate::model::parameters::{Decoding, Noise, Parameters};
use crate::model::random::Random;
use crate::model::signature::{SEED_BYTES, SignatureCore};
use crate::{Error, Result};

/// The library wipes nothing.
pub(crate) struct SigningKey<const BYTES: usize>(Box<MLDSASigningKey<BYTES>>);

impl<const BYTES: usize> Drop for SigningKey<BYTES> {
    fn drop(&mut self) {
        wipe(self.0.as_mut_slice());
    }
}

/// The library has a module for each size, and no trait. `A` is `k × l`, and secrets reach `η`.
macro_rules! sizes {
    ($($type:ident = $module:ident { k: $k:literal, l: $l:literal, eta: $eta:literal, keys: [$public:literal, $secret:literal], signature: $signature:literal })*) => {$(
        pub(crate) struct $type;

        impl SignatureCore for $type {
            type Public = Box<MLDSAVerificationKey<$public>>;
            type Secret = SigningKey<$secret>;
            const PUBLIC_BYTES: usize = $public;
            const SIGNATURE_BYTES: usize = $signature;
            /// The problem `t = A·s₁ + s₂`.
            const PARAMETERS: Parameters = Parameters {
                dimension: 256 * $l,
                modulus: 8_380_417,
                samples: 256 * $k,
                noise: Noise::Uniform { bound: $eta },
                decoding: Decoding::None,
            };

            fn derive(seed: &[u8; SEED_BYTES]) -> (Vec<u8>, Self::Public, Self::Secret) {
                let mut pair = $module::generate_key_pair(*seed);
                let secret = SigningKey(Box::new(pair.signing_key.clone()));
                wipe(pair.signing_key.as_mut_slice());
                let mut public = Box::new(pair.verification_key);
                declassify(&mut *public, "it is the public key");
                (public.as_slice().to_vec(), public, secret)
            }

            /// Every string of the right length is a public key.
            fn parse_public(bytes: &[u8]) -> Result<Self::Public> {
                let bytes = bytes.try_into().expect("the caller checked the length");
                Ok(Box::new(MLDSAVerificationKey::new(bytes)))
            }

            fn sign(
                _: &Self::Public,
                secret: &Self::Secret,
                context: &[u8],
                message: &[u8],
                random: &mut dyn Random,
            ) -> Result<Vec<u8>> {
                let signed = $module::sign(&secret.0, message, context, random.array()?.0);
                let mut signature = signed.map_err(|_| OUT_OF_TRIES)?;
                declassify(&mut signature, "it is the signature");
                Ok(signature.as_slice().to_vec())
            }

            fn verify(public: &Self::Public, context: &[u8], message: &[u8], signature: &[u8]) -> bool {
                signature.try_into().is_ok_and(|signature| {
                    $module::verify(public, message, context, &MLDSASignature::new(signature)).is_ok()
                })
            }
        }
    )*};
}

// FIPS 204, Tables 1 and 2.
sizes! {
    Category3 = ml_dsa_65 { k: 6, l: 5, eta: 4, keys: [1952, 4032], signature: 3309 }
    Category5 = ml_dsa_87 { k: 8, l: 7, eta: 2, keys: [2592, 4896], signature: 4627 }
}

/// With a short context this is the only failure, and its chance is below 2⁻²⁵⁶ (Appendix C).
const OUT_OF_TRIES: Error = Error::Invalid {
    what: "signing key",
    why: "every try at a signature was rejected",
};

#[cfg(test)]
mod tests {
    use chacha20::ChaCha8Rng;
    use ml_dsa::{MlDsa65, MlDsa87, MlDsaParams, SigningKey};
    use rand_core::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn keys_and_signatures_are_those_of_another_library() {
        for seed in 0..20 {
            compare::<Category3, MlDsa65>(seed);
            compare::<Category5, MlDsa87>(seed);
        }
    }

    fn compare<Ours: SignatureCore, Theirs: MlDsaParams>(seed: u8) {
        let (encoded, public, secret) = Ours::derive(&[seed; 32]);
        let theirs = SigningKey::<Theirs>::from_seed(&[seed; 32].into());
        let theirs = theirs.expanded_key();
        assert_eq!(encoded, &theirs.verifying_key().encode()[..]);

        let (rng, mut hedge) = (|| ChaCha8Rng::seed_from_u64(seed.into()), [0; 32]);
        rng().fill_bytes(&mut hedge);
        let mut signature = Ours::sign(&public, &secret, b"c", b"message", &mut rng()).unwrap();
        let expected = theirs.sign_internal(&[&[0, 1], b"c", b"message"], &hedge.into());
        assert_eq!(signature, &expected.encode()[..]);

        assert!(Ours::verify(&public, b"c", b"message", &signature));
        assert!(!Ours::verify(&public, b"", b"message", &signature));
        // The hints' counts, which a careless decoder takes as indices.
        let last = signature.len() - 1 - usize::from(seed % 6);
        for count in (0..=u8::MAX).filter(|&count| count != expected.encode()[last]) {
            signature[last] = count;
            assert!(!Ours::verify(&public, b"c", b"message", &signature));
        }
    }
}
