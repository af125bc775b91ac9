//! Every library behind one interface, from bytes to bytes, for the race and the differential tests.

pub mod exchanges;
pub mod kems;
pub mod timing;
pub mod yardsticks;

/// One library's version of one scheme. Each step draws fresh randomness and runs the key checks
/// that the library has; `None` is a refusal.
pub trait Library {
    fn name(&self) -> &'static str;
    /// The public key, then the secret key.
    fn keygen(&mut self) -> (Vec<u8>, Vec<u8>);
    /// The ciphertext, then the shared secret.
    fn encapsulate(&mut self, public_key: &[u8]) -> Option<(Vec<u8>, Vec<u8>)>;
    /// Untimed work before the next steps, for the rows that keep their keys parsed.
    fn load(&mut self, _public_key: &[u8], _secret_key: &[u8]) {}
    fn decapsulate(&mut self, secret_key: &[u8], ciphertext: &[u8]) -> Option<Vec<u8>>;
}

fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has randomness");
    bytes
}
