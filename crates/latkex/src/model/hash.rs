//! `H_label`, the hash of every format that this project defines.

use latkex_arith::keccak::{Function, Reader, SHAKE256};
use latkex_arith::secret::Wiped;

use crate::SecretBytes;

/// SHAKE256 of `latkex/1/<label>`, then each input after its length in 8 big-endian bytes.
///
/// A length starts with a zero byte and no label holds one, so the encoding is unambiguous.
pub(crate) fn labelled_reader(label: &str, inputs: &[&[u8]]) -> Reader {
    let mut sponge = SHAKE256.sponge();
    sponge.absorb(b"latkex/1/");
    sponge.absorb(label.as_bytes());
    for input in inputs {
        sponge.absorb(&(input.len() as u64).to_be_bytes());
        sponge.absorb(input);
    }
    sponge.finish()
}

/// The first 32 bytes of [`labelled_reader`].
pub(crate) fn labelled(label: &str, inputs: &[&[u8]]) -> Wiped<u8, 32> {
    let mut output = Wiped::default();
    labelled_reader(label, inputs).read(&mut *output);
    output
}

/// The first `len` bytes of [`labelled_reader`].
pub(crate) fn expand(label: &str, inputs: &[&[u8]], len: usize) -> SecretBytes {
    let mut output = SecretBytes::zeroed(len);
    labelled_reader(label, inputs).read(output.as_mut());
    output
}

/// `len` secret bytes of a plain hash of the joined `parts`.
pub(crate) fn derive(function: Function, parts: &[&[u8]], len: usize) -> SecretBytes {
    let mut output = SecretBytes::zeroed(len);
    function.hash(parts, output.as_mut());
    output
}
