//! The chunks of an age file, sealed and opened in place by `ring`.
//!
//! The `age` crate makes and checks the header. Its own writer and reader of chunks run at a half
//! to two thirds of age's speed, so they serve only as the tests' other implementation.

use std::io::{self, ErrorKind, Read};

use age_core::format::FILE_KEY_BYTES;
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce};
use ring::hkdf::{HKDF_SHA256, Salt};
use zeroize::Zeroizing;

const CHUNK_BYTES: usize = 64 << 10;
const TAG_BYTES: usize = 16;
/// It stands between the header and the chunks.
pub(crate) const SALT_BYTES: usize = 16;

/// The chunks of one file, in order. Only the last may be short, and only that of an empty file empty.
pub(crate) struct Payload<R> {
    input: R,
    key: LessSafeKey,
    /// The number of the next chunk, or `None` after the last.
    counter: Option<u64>,
    buffer: Zeroizing<Vec<u8>>,
    /// The first byte of the next chunk, which showed that the one before was not the last.
    ahead: Option<u8>,
}

impl<R: Read> Payload<R> {
    pub(crate) fn new(file_key: &[u8; FILE_KEY_BYTES], salt: &[u8], input: R) -> Self {
        let secret = Salt::new(HKDF_SHA256, salt).extract(file_key);
        let key = secret.expand(&[b"payload"], &CHACHA20_POLY1305);
        Self {
            input,
            key: LessSafeKey::new(key.expect("HKDF can give 32 bytes").into()),
            counter: Some(0),
            buffer: Zeroizing::new(vec![0; CHUNK_BYTES + TAG_BYTES + 1]),
            ahead: None,
        }
    }

    /// Reads a chunk of plaintext, and seals it.
    pub(crate) fn seal_next(&mut self) -> io::Result<Option<&[u8]>> {
        let Some((nonce, len)) = self.read(CHUNK_BYTES)? else {
            return Ok(None);
        };
        let sealed = &mut self.buffer[..len + TAG_BYTES];
        let (text, room) = sealed.split_at_mut(len);
        let tag = (self.key).seal_in_place_separate_tag(nonce, Aad::empty(), text);
        room.copy_from_slice(
            tag.expect("a chunk is far below the cipher's limit")
                .as_ref(),
        );
        Ok(Some(sealed))
    }

    /// Reads a sealed chunk, and opens it. A file that is cut between chunks fails too, since the
    /// nonce says which one is the last. Stop at the first error.
    pub(crate) fn open_next(&mut self) -> io::Result<Option<&[u8]>> {
        let is_first = self.counter == Some(0);
        let Some((nonce, len)) = self.read(CHUNK_BYTES + TAG_BYTES)? else {
            return Ok(None);
        };
        let why = match (self.key).open_in_place(nonce, Aad::empty(), &mut self.buffer[..len]) {
            Ok([]) if !is_first => "its last chunk is empty",
            Ok(text) => return Ok(Some(text)),
            Err(_) if len < TAG_BYTES => return Err(ErrorKind::UnexpectedEof.into()),
            Err(_) => "a chunk fails its check",
        };
        Err(io::Error::new(ErrorKind::InvalidData, why))
    }

    /// The whole plaintext, unless it has more than `most` bytes.
    pub(crate) fn open_all(mut self, most: usize) -> io::Result<Option<Zeroizing<Vec<u8>>>> {
        // Growing would leave copies behind.
        let mut all = Zeroizing::new(Vec::with_capacity(most));
        while let Some(chunk) = self.open_next()? {
            if all.len() + chunk.len() > most {
                return Ok(None);
            }
            all.extend_from_slice(chunk);
        }
        Ok(Some(all))
    }

    /// Puts up to `full` bytes in the buffer, and gives their nonce and their number.
    fn read(&mut self, full: usize) -> io::Result<Option<(Nonce, usize)>> {
        let Some(counter) = self.counter else {
            return Ok(None);
        };
        let mut len = 0;
        if let Some(byte) = self.ahead {
            (self.buffer[0], len) = (byte, 1);
        }
        while len <= full {
            match self.input.read(&mut self.buffer[len..=full]) {
                Ok(0) => break,
                Ok(more) => len += more,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        self.ahead = (len > full).then_some(self.buffer[full]);
        self.counter = self.ahead.map(|_| counter + 1);

        // The counter in 11 big-endian bytes, then whether this chunk is the last.
        let mut nonce = [0; NONCE_LEN];
        nonce[3..11].copy_from_slice(&counter.to_be_bytes());
        nonce[11] = u8::from(self.ahead.is_none());
        Ok(Some((Nonce::assume_unique_for_key(nonce), len.min(full))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn payload(input: &[u8]) -> Payload<&[u8]> {
        Payload::new(&[7; FILE_KEY_BYTES], &[9; SALT_BYTES], input)
    }

    fn chunks(plaintext: &[u8]) -> Vec<Vec<u8>> {
        let mut payload = payload(plaintext);
        std::iter::from_fn(|| Some(payload.seal_next().unwrap()?.to_vec())).collect()
    }

    #[test]
    fn chunks_open_only_whole_and_in_order() {
        let plaintext = vec![1; 3 * CHUNK_BYTES];
        let sealed = chunks(&plaintext);
        let open = |order: &[usize]| {
            let file = Vec::from_iter(order.iter().map(|&i| &sealed[i][..])).concat();
            payload(&file).open_all(file.len()).ok().flatten()
        };
        assert!(*open(&[0, 1, 2]).unwrap() == plaintext);
        for order in [
            &[][..],
            &[0],
            &[2],
            &[0, 1],
            &[0, 2],
            &[1, 0, 2],
            &[0, 1, 2, 2],
        ] {
            assert!(open(order).is_none(), "{order:?}");
        }
    }

    #[test]
    fn a_last_chunk_that_is_empty_is_refused() {
        let mut last = payload(b"");
        last.counter = Some(1);
        let first = &chunks(&vec![1; CHUNK_BYTES + 1])[0];
        let file = [first, last.seal_next().unwrap().unwrap()].concat();
        let error = payload(&file).open_all(file.len()).unwrap_err();
        assert_eq!(error.to_string(), "its last chunk is empty");
    }
}
