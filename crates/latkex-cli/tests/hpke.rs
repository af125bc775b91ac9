//! The library's HPKE on the outside vectors, which only this package knows how to find.

mod common;

use std::convert::Infallible;

use latkex::catalog;
use latkex::hpke::{self, Aead, Kdf, Setup};
use latkex::rand_core::{TryCryptoRng, TryRng};
use serde_json::Value;

/// Gives a vector's coins as its randomness.
struct Coins(Vec<u8>);

impl TryRng for Coins {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        unreachable!("coins are drawn as bytes")
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        unreachable!("coins are drawn as bytes")
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.copy_from_slice(&self.0);
        Ok(())
    }
}

impl TryCryptoRng for Coins {}

fn bytes(value: &Value) -> Vec<u8> {
    hex::decode(value.as_str().unwrap()).unwrap()
}

#[test]
#[cfg_attr(not(outside_vectors), ignore = "LATKEX_VECTORS is not set")]
fn outside_vectors_of_hpke() {
    let file = std::fs::read(common::vectors("hpke-pq.json")).unwrap();
    let vectors: Vec<Value> = serde_json::from_slice(&file).unwrap();
    assert_eq!(vectors.len(), 9);
    for vector in vectors {
        let is_kem = |entry: &&_| hpke::kem_id(entry).is_some_and(|id| vector["kem_id"] == id);
        let kem = catalog::standard().find(is_kem).unwrap().kem().unwrap();
        let kdf = Kdf::ALL.iter().find(|kdf| vector["kdf_id"] == kdf.id());
        let aead = Aead::ALL.iter().find(|aead| vector["aead_id"] == aead.id());
        let info = bytes(&vector["info"]);
        let setup = Setup::new()
            .kdf(*kdf.unwrap())
            .aead(*aead.unwrap())
            .info(&info);

        let key = hpke::derive_key(kem, &bytes(&vector["ikmR"])).unwrap();
        assert_eq!(key.seed().unwrap().as_bytes(), bytes(&vector["skRm"]));
        assert_eq!(key.public_key().as_bytes(), bytes(&vector["pkRm"]));

        let coins = &mut Coins(bytes(&vector["ikmE"]));
        let (enc, mut sender) = setup.sender_with_rng(key.public_key(), coins).unwrap();
        assert_eq!(enc, bytes(&vector["enc"]));
        let mut receiver = setup.receiver(&key, &enc).unwrap();
        for message in vector["encryptions"].as_array().unwrap() {
            let [plaintext, aad, ciphertext] =
                ["pt", "aad", "ct"].map(|name| bytes(&message[name]));
            assert_eq!(sender.seal(&plaintext, &aad).unwrap(), ciphertext);
            assert_eq!(receiver.open(&ciphertext, &aad).unwrap(), plaintext);
        }
        for export in vector["exports"].as_array().unwrap() {
            let [context, expected] =
                ["exporter_context", "exported_value"].map(|name| bytes(&export[name]));
            assert_eq!(
                sender.export(&context, expected.len()).unwrap().as_bytes(),
                expected
            );
            assert_eq!(
                receiver
                    .export(&context, expected.len())
                    .unwrap()
                    .as_bytes(),
                expected
            );
        }
    }
}
