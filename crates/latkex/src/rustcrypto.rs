//! The standard KEMs under the traits of RustCrypto's `kem` crate.

use ::kem::{
    Ciphertext, Decapsulate, Decapsulator, Encapsulate, Generate, InvalidKey, Key, KeyExport,
    KeyInit, KeySizeUser, SharedKey, TryKeyInit,
};
use hybrid_array::sizes::*;
use hybrid_array::{Array, ArraySize};
use rand_core::{CryptoRng, TryCryptoRng};

use crate::{
    FrodoKem640Aes, FrodoKem640Shake, FrodoKem976Aes, FrodoKem976Shake, FrodoKem1344Aes,
    FrodoKem1344Shake, Kem, MlKem512, MlKem768, MlKem1024, PublicKey, SecretBytes, SecretKey,
    XWing,
};

const SIZED: &str = "the array has the scheme's size";

fn array<N: ArraySize>(bytes: &[u8]) -> Array<u8, N> {
    bytes.try_into().expect(SIZED)
}

impl<K: Kem> Generate for SecretKey<K> {
    fn try_generate_from_rng<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        let mut seed = SecretBytes::zeroed(K::SEED_BYTES);
        rng.try_fill_bytes(seed.as_mut())?;
        Ok(K::from_seed(seed.as_bytes()).expect(SIZED))
    }
}

/// The sizes are those of the seed, the public key, the ciphertext and the shared secret.
macro_rules! sized {
    ($($set:ident: $seed:ty, $public:ty, $ciphertext:ty, $shared:ty;)*) => {$(
        impl ::kem::Kem for $set {
            type DecapsulationKey = SecretKey<Self>;
            type EncapsulationKey = PublicKey<Self>;
            type CiphertextSize = $ciphertext;
            type SharedKeySize = $shared;
        }

        impl KeySizeUser for PublicKey<$set> {
            type KeySize = $public;
        }

        impl TryKeyInit for PublicKey<$set> {
            fn new(key: &Key<Self>) -> Result<Self, InvalidKey> {
                Self::from_bytes(key).map_err(|_| InvalidKey)
            }
        }

        impl KeyExport for PublicKey<$set> {
            fn to_bytes(&self) -> Key<Self> {
                array(self.as_bytes())
            }
        }

        impl Encapsulate for PublicKey<$set> {
            type Kem = $set;

            fn encapsulate_with_rng<R: CryptoRng + ?Sized>(
                &self,
                rng: &mut R,
            ) -> (Ciphertext<$set>, SharedKey<$set>) {
                let (ciphertext, shared) =
                    Self::encapsulate_with_rng(self, rng).expect("a CryptoRng cannot fail");
                (array(&ciphertext), array(shared.as_bytes()))
            }
        }

        impl KeySizeUser for SecretKey<$set> {
            type KeySize = $seed;
        }

        impl KeyInit for SecretKey<$set> {
            fn new(seed: &Key<Self>) -> Self {
                $set::from_seed(seed).expect(SIZED)
            }
        }

        impl Decapsulator for SecretKey<$set> {
            type Kem = $set;

            fn encapsulation_key(&self) -> &PublicKey<$set> {
                self.public_key()
            }
        }

        impl Decapsulate for SecretKey<$set> {
            fn decapsulate(&self, ciphertext: &Ciphertext<$set>) -> SharedKey<$set> {
                array(Self::decapsulate(self, ciphertext).expect(SIZED).as_bytes())
            }
        }
    )*};
}

sized! {
    MlKem512: U64, U800, U768, U32;
    MlKem768: U64, U1184, U1088, U32;
    MlKem1024: U64, U1568, U1568, U32;
    XWing: U32, U1216, U1120, U32;
    FrodoKem640Aes: U64, U9616, U9752, U16;
    FrodoKem640Shake: U64, U9616, U9752, U16;
    FrodoKem976Aes: U88, U15632, U15792, U24;
    FrodoKem976Shake: U88, U15632, U15792, U24;
    FrodoKem1344Aes: U112, U21520, U21696, U32;
    FrodoKem1344Shake: U112, U21520, U21696, U32;
}
