//! A client and a server that knows several clients get a key, each sure of the other.
//!
//! Run it with `cargo run -p latkex --example authenticated`.

use std::collections::HashMap;

use latkex::ake::{Ake, PeikertMlDsa65 as Protocol, PublicIdentity};

/// What the key is for. Another context gives an unrelated key.
const CONTEXT: &[u8] = b"example.org backups";

fn main() -> latkex::Result<()> {
    // Once: each party makes an identity, and hands its public half over a channel that it trusts.
    let server = Protocol::generate()?;
    let alice = Protocol::generate()?.named(b"alice");
    let bob = Protocol::generate()?.named(b"bob");
    let servers_key = PublicIdentity::from_bytes(server.public().as_bytes())?;
    let clients = HashMap::from([alice.public(), bob.public()].map(|key| (key.fingerprint(), key)));

    // For each key: up to three messages, which may cross any network.
    let mut client = Protocol::call(&alice, &servers_key, CONTEXT)?;
    let lookup = move |claimed: &_| clients.get(claimed).cloned();
    let mut listener = Protocol::answer(&server, lookup, CONTEXT, client.message())?;
    if !client.is_done() {
        client = client.step(listener.message())?;
    }
    if !listener.is_done() {
        listener = listener.step(client.message())?;
    }

    match listener.confirmed_peer() {
        Some(peer) => {
            let name = peer.name().escape_ascii();
            println!("the server was called by {name} ({})", peer.fingerprint());
        }
        // FSXY ends here, whoever called. `latkex::ake::agree` adds the proof.
        None => println!("the caller has proved nothing, and gets nothing until it uses the key"),
    }
    assert_eq!(client.finish()?, listener.finish()?);
    println!("both hold the same key");
    Ok(())
}
