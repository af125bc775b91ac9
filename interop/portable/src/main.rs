//! What is run under an emulator.
//!
//! - `portable backend` names the kernels that this CPU gets.
//! - `portable digests` prints a hash of a seeded run of each scheme, the same on every CPU.
//! - `portable kat FILE…` checks vectors with the code of `latkex kat`.
//! - `portable secrets SCHEME DIGIT [leak]` is traced to see that secrets steer no branch.

#[expect(dead_code, reason = "nothing here answers vectors")]
#[path = "../../../crates/latkex-cli/src/kat/vector.rs"]
mod vector;

mod secrets;

use anyhow::{Context, Result, bail, ensure};
use chacha20::ChaCha8Rng;
use latkex::ake::AnyIdentity;
use latkex::catalog::{AnyExchange, Entry, Kind};
use latkex::keyfile::{AnyKey, KeyFile};
use latkex::rand_core::SeedableRng;
use sha2::{Digest, Sha256};

// `vector` takes these two from the program.
mod output {
    pub fn joined(items: impl IntoIterator<Item = String>, separator: &str) -> String {
        Vec::from_iter(items).join(separator)
    }
}

mod schemes {
    use latkex::catalog::{self, Entry};

    pub fn all() -> impl Iterator<Item = &'static Entry> + Clone {
        catalog::standard().chain(catalog::study())
    }
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["backend"] => {
            println!("{}", latkex_arith::backend::Backend::active().name());
            Ok(())
        }
        ["digests"] => digests(),
        ["kat", ref files @ ..] => kat(files),
        ["secrets", scheme, digit] => secrets::exchange(scheme, digit.parse()?, false),
        ["secrets", scheme, digit, "leak"] => secrets::exchange(scheme, digit.parse()?, true),
        _ => bail!("usage: portable backend | digests | kat FILE… | secrets SCHEME DIGIT [leak]"),
    }
}

fn kat(files: &[&str]) -> Result<()> {
    let mut count = 0;
    for file in files {
        for (number, line) in (1..).zip(std::fs::read_to_string(file)?.lines()) {
            let wrong = vector::Vector::parse(line)?.wrong_fields()?;
            ensure!(wrong.is_empty(), "{file}:{number}: mismatch in {wrong:?}");
            count += 1;
        }
    }
    ensure!(count > 0, "there are no vectors");
    println!("{count} vectors passed");
    Ok(())
}

/// Signatures run as parts of Peikert's exchange. Frodo is slow when emulated, and has vectors.
fn digests() -> Result<()> {
    let wanted = |entry: &&Entry| {
        entry.kind() != Kind::Signature && !entry.name().to_lowercase().contains("frodo")
    };
    for entry in schemes::all().filter(wanted) {
        let mut run = Run {
            rng: ChaCha8Rng::seed_from_u64(1),
            hash: Sha256::new(),
        };
        run.scheme(entry).context(entry.name())?;
        println!("{} {}", entry.name(), hex::encode(run.hash.finalize()));
    }
    Ok(())
}

/// Hashes every message, key and key file.
struct Run {
    rng: ChaCha8Rng,
    hash: Sha256,
}

impl Run {
    fn scheme(&mut self, entry: &'static Entry) -> Result<()> {
        if entry.kind() == Kind::Kem {
            let file = AnyKey::generate(entry, &mut self.rng)?.to_pem();
            let key = AnyKey::decode_among([entry], file.as_bytes())?;
            self.hash.update(file);
            self.hash.update(key.public_key().to_pem());
        }
        match entry.exchange() {
            Some(exchange) => self.exchange(exchange),
            None => self.handshake(entry),
        }
    }

    fn exchange(&mut self, exchange: AnyExchange) -> Result<()> {
        let (first, initiator) = exchange.initiate(&mut self.rng)?;
        let (reply, theirs) = exchange.respond(&first, &mut self.rng)?;
        let ours = initiator.finish(&reply)?;
        for bytes in [&first, &reply, ours.as_bytes(), theirs.as_bytes()] {
            self.hash.update(bytes);
        }
        Ok(())
    }

    fn handshake(&mut self, entry: &Entry) -> Result<()> {
        let Self { rng, hash } = self;
        let alice = AnyIdentity::generate(entry, rng)?;
        let bob = AnyIdentity::generate(entry, rng)?;
        let mut waiting = alice.start(bob.public(), b"", rng)?;
        hash.update(waiting.message());
        let mut speaking = bob.accept(alice.public(), b"", waiting.message(), rng)?;
        while !waiting.is_done() {
            hash.update(speaking.message());
            (speaking, waiting) = (waiting.step_with_rng(speaking.message(), rng)?, speaking);
        }
        hash.update(speaking.finish()?);
        hash.update(waiting.finish()?);
        Ok(())
    }
}
