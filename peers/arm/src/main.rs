//! `latkex-arm-cost LIBRARY SCHEME ROUNDS` runs whole exchanges from bytes to bytes, as the race in
//! `peers/` does. It calls [`arm_cost_mark`] before and after each of the three steps, so that a
//! tracer can cut them out. `measure.sh` drives it.

use std::error::Error;
use std::hint::black_box;

use latkex::catalog::{self, Entry};
use latkex::hazmat::RawKem;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Whether both sides got the same key.
type Agreed = Result<bool>;

fn main() -> Result<()> {
    let [_, library, scheme, rounds] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: latkex-arm-cost latkex|aws-lc-rs|oqs SCHEME ROUNDS".into());
    };
    let mut entries = catalog::standard().chain(catalog::study());
    let entry = entries.find(|entry| entry.name() == scheme);
    let entry = entry.ok_or("there is no such scheme")?;
    for _ in 0..rounds.parse()? {
        let agreed = match (library.as_str(), scheme.as_str()) {
            ("latkex", "ml-kem-768") => our_kem(entry, 64, 32),
            ("latkex", "efrodokem-640-aes" | "efrodokem-640-shake") => our_kem(entry, 48, 16),
            ("latkex", _) => our_exchange(entry),
            ("aws-lc-rs", "ml-kem-768") => aws_lc(),
            ("oqs", "efrodokem-640-aes") => oqs(oqs::kem::Algorithm::FrodoKem640Aes),
            ("oqs", "efrodokem-640-shake") => oqs(oqs::kem::Algorithm::FrodoKem640Shake),
            _ => Err("that library is not set up for that scheme".into()),
        };
        if !agreed? {
            return Err("the two sides got different keys".into());
        }
    }
    Ok(())
}

#[inline(never)]
#[unsafe(no_mangle)]
extern "C" fn arm_cost_mark() {
    // A body of its own keeps the linker from merging it with another function.
    black_box("mark");
}

fn marked<T>(step: impl FnOnce() -> T) -> T {
    arm_cost_mark();
    let result = black_box(step());
    arm_cost_mark();
    result
}

fn random(len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    getrandom::fill(&mut bytes).expect("the system has randomness");
    bytes
}

fn our_kem(entry: &Entry, seed_bytes: usize, coin_bytes: usize) -> Agreed {
    let kem = RawKem::of(entry).ok_or("it is not a KEM")?;
    let (public, secret) = marked(|| kem.keygen(&random(seed_bytes)))?;
    let (ciphertext, sent) = marked(|| kem.encapsulate(&public, &random(coin_bytes)))?;
    let received = marked(|| kem.decapsulate(secret.as_bytes(), &ciphertext))?;
    Ok(sent.as_bytes() == received.as_bytes())
}

fn our_exchange(entry: &Entry) -> Agreed {
    let exchange = entry.exchange().ok_or("it is not a two-message exchange")?;
    let rng = &mut getrandom::SysRng;
    let (first, initiator) = marked(|| exchange.initiate(rng))?;
    let (reply, sent) = marked(|| exchange.respond(&first, rng))?;
    let received = marked(|| initiator.finish(&reply))?;
    Ok(sent.as_bytes() == received.as_bytes())
}

fn aws_lc() -> Agreed {
    use aws_lc_rs::kem::{DecapsulationKey, EncapsulationKey, ML_KEM_768};
    let (public, secret) = marked(|| -> Result<_> {
        let key = DecapsulationKey::generate(&ML_KEM_768)?;
        Ok((key.encapsulation_key()?.key_bytes()?, key.key_bytes()?))
    })?;
    let (ciphertext, sent) = marked(|| -> Result<_> {
        Ok(EncapsulationKey::new(&ML_KEM_768, public.as_ref())?.encapsulate()?)
    })?;
    let received = marked(|| -> Result<_> {
        Ok(DecapsulationKey::new(&ML_KEM_768, secret.as_ref())?.decapsulate(ciphertext)?)
    })?;
    Ok(sent.as_ref() == received.as_ref())
}

/// What liboqs calls FrodoKEM is the unsalted scheme.
fn oqs(algorithm: oqs::kem::Algorithm) -> Agreed {
    oqs::init();
    let kem = oqs::kem::Kem::new(algorithm)?;
    let (public, secret) = marked(|| kem.keypair())?;
    let (ciphertext, sent) = marked(|| kem.encapsulate(&public))?;
    let received = marked(|| kem.decapsulate(&secret, &ciphertext))?;
    Ok(sent.as_ref() == received.as_ref())
}
