//! Bob sends Alice a message that only she can read.
//!
//! Run it with `cargo run -p latkex --features hpke --example messages`.

use latkex::keyfile::KeyFile;
use latkex::{AnyPublicKey, AnySecretKey, catalog, hpke};

/// Both sides name the purpose, so that a message for one cannot be passed off for another.
const INFO: &[u8] = b"example.org orders v1";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Alice makes a key once, for this purpose alone. Her files say which KEM it is.
    let kem = catalog::find(catalog::standard(), "frodo976aes-p384")?.kem();
    let key = kem.ok_or("not a KEM")?.generate(&mut getrandom::SysRng)?;
    let (kept, published) = (key.to_pem(), key.public_key().to_pem());

    // Bob must get her file in a way that he trusts. So could anyone: Alice cannot tell who wrote.
    let alice = AnyPublicKey::decode(published.as_bytes())?;
    let mut message = hpke::seal(&alice, b"Two crates of lemons", INFO)?;

    let key = AnySecretKey::decode(kept.as_bytes())?;
    let order = String::from_utf8(hpke::open(&key, &message, INFO)?)?;
    println!("{order}, in a message of {} bytes", message.len());

    message[0] ^= 1;
    assert!(hpke::open(&key, &message, INFO).is_err());
    Ok(())
}
