//! Bob gives Alice a secret, knowing only her public key. Run it with `cargo run --example kem`.

use latkex::keyfile::KeyFile;
use latkex::{Kem, PublicKey, SecretKey, XWing};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Alice makes a key once. She keeps one file and publishes the other.
    let key = XWing::generate()?;
    let (kept, published) = (key.to_pem(), key.public_key().to_pem());

    // Bob must get her file in a way that he trusts, since a KEM authenticates nobody.
    let alice = PublicKey::<XWing>::decode(published.as_bytes())?;
    let (ciphertext, bobs_secret) = alice.encapsulate()?;

    let key = SecretKey::<XWing>::decode(kept.as_bytes())?;
    let alices_secret = key.decapsulate(&ciphertext)?;

    assert_eq!(alices_secret, bobs_secret);
    println!(
        "Bob sent {} bytes, and both hold the same {}-byte secret.",
        ciphertext.len(),
        bobs_secret.as_bytes().len()
    );
    Ok(())
}
