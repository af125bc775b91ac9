//! What must hold for every scheme in the catalog, through the public interface.

mod bad_input;
mod digests;
mod entries;
mod rejection;

use chacha20::ChaCha20Rng;
use latkex::catalog::{self, AnyExchange, Entry};
use latkex::rand_core::SeedableRng;
use shake::digest::{ExtendableOutput, Update};

fn entries() -> impl Iterator<Item = &'static Entry> + Clone {
    let entries = catalog::standard();
    #[cfg(feature = "study")]
    let entries = entries.chain(catalog::study());
    entries
}

fn exchanges() -> impl Iterator<Item = (&'static Entry, AnyExchange)> {
    entries().filter_map(|entry| Some((entry, entry.exchange()?)))
}

fn seeded() -> ChaCha20Rng {
    ChaCha20Rng::from_seed([7; 32])
}

/// From an outside library.
fn xof<X: Default + Update + ExtendableOutput>(parts: &[&[u8]], len: usize) -> Vec<u8> {
    let mut output = vec![0; len];
    X::digest_xof(parts.concat(), &mut output);
    output
}
