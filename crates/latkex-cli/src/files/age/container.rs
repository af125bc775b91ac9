//! Opening an age file within limits, which the `age` crate does not set.

use std::cell::OnceCell;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use age::{DecryptError, Decryptor, Identity};
use age_core::format::{FileKey, Stanza};
use age_core::secrecy::ExposeSecret;
use anyhow::{Context, Result, anyhow, bail, ensure};

use super::armour::{Armour, BEGIN};
use super::payload::{Payload, SALT_BYTES};
use crate::files::text::as_utf8;

pub(crate) const MAX_HEADER_BYTES: usize = 16 << 20;
/// Each costs the parser an allocation. A header full of real recipients has under 70,000.
const MAX_HEADER_WORDS: usize = 200_000;

const MAGIC: &str = "age-encryption.org/";

/// An age file whose header has been read.
pub(crate) struct Container<'a> {
    decryptor: Decryptor<Replay>,
    salt: [u8; SALT_BYTES],
    chunks: Box<dyn BufRead + 'a>,
    /// The first two words of each stanza, cut short.
    pub(crate) stanzas: Vec<[String; 2]>,
}

impl<'a> Container<'a> {
    /// Takes the binary form, or armour as editors and shells save it.
    pub(crate) fn open(input: impl Read + 'a) -> Result<Self> {
        let (mut chunks, mut salt) = (binary(input)?, [0; SALT_BYTES]);
        let header = read_header(&mut chunks)?;
        let stanzas = summary(&header)?;
        chunks.read_exact(&mut salt).map_err(damaged)?;
        let decryptor = Decryptor::new_buffered(Replay {
            header,
            salt: Cursor::new(salt),
        });
        let decryptor = decryptor.map_err(|_| anyhow!("the file's header is damaged"))?;
        Ok(Self {
            decryptor,
            salt,
            chunks,
            stanzas,
        })
    }

    pub(crate) fn is_under_passphrase(&self) -> bool {
        self.decryptor.is_scrypt()
    }

    /// The chunks, once one of `identities` has given a key that the header's MAC confirms.
    pub(crate) fn unlock(
        self,
        identities: &[impl Identity],
    ) -> Result<Payload<Box<dyn BufRead + 'a>>, DecryptError> {
        let witness = Witness(identities, OnceCell::new());
        self.decryptor.decrypt([&witness as _].into_iter())?;
        let key = witness.1.get().ok_or(DecryptError::NoMatchingKeys)?;
        Ok(Payload::new(key.expose_secret(), &self.salt, self.chunks))
    }
}

/// Tries identities for the crate, and keeps the file key that it hands over.
struct Witness<'a, I>(&'a [I], OnceCell<FileKey>);

impl<I: Identity> Identity for Witness<'_, I> {
    fn unwrap_stanza(&self, stanza: &Stanza) -> Option<Result<FileKey, DecryptError>> {
        self.unwrap_stanzas(std::slice::from_ref(stanza))
    }

    fn unwrap_stanzas(&self, stanzas: &[Stanza]) -> Option<Result<FileKey, DecryptError>> {
        let found = self.0.iter().find_map(|one| one.unwrap_stanzas(stanzas))?;
        Some(found.map(|key| {
            let kept = self.1.get_or_init(|| key).expose_secret();
            FileKey::init_with_mut(|copy| *copy = *kept)
        }))
    }
}

/// Whether `file` starts as an age file does.
pub(crate) fn is_container(file: &[u8]) -> bool {
    binary(file).is_ok()
}

/// An error from reading an age file, in its user's terms.
pub(crate) fn damaged(error: io::Error) -> anyhow::Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => anyhow!("the file is truncated"),
        io::ErrorKind::InvalidData => anyhow!("the file is altered or truncated ({error})"),
        _ => error.into(),
    }
}

fn binary<'a>(mut input: impl Read + 'a) -> Result<Box<dyn BufRead + 'a>> {
    let mut start = Vec::new();
    (input.by_ref().take(MAGIC.len() as u64)).read_to_end(&mut start)?;
    ensure!(!start.is_empty(), "the file is empty");
    let is_binary = MAGIC.as_bytes().starts_with(&start);
    let input = Cursor::new(start).chain(input);
    if is_binary {
        return Ok(Box::new(BufReader::new(input)));
    }
    let (armour, first) = Armour::new(as_utf8(input)?);
    ensure!(!first.starts_with(MAGIC), SAVED_AS_TEXT);
    ensure!(first == BEGIN, "this is not an age file");
    Ok(Box::new(armour.decoded()))
}

const SAVED_AS_TEXT: &str =
    "the file is binary, but was saved as text, which damaged it; `encrypt -a` survives that";

/// Up to the line of the header's MAC.
fn read_header(input: &mut impl BufRead) -> Result<Vec<u8>> {
    let (mut header, mut input) = (Vec::new(), input.take(MAX_HEADER_BYTES as u64 + 1));
    loop {
        let start = header.len();
        input.read_until(b'\n', &mut header).map_err(damaged)?;
        ensure!(
            header.len() <= MAX_HEADER_BYTES,
            "too large; the limit for an age header is {} MiB",
            MAX_HEADER_BYTES >> 20
        );
        match &header[start..] {
            line if !line.ends_with(b"\n") => bail!("the file is truncated"),
            b"age-encryption.org/v1\n" => {}
            b"age-encryption.org/v1\r\n" => bail!(SAVED_AS_TEXT),
            _ if start == 0 => bail!("the file is damaged, or is in another version of age"),
            line if line.starts_with(b"---") => return Ok(header),
            _ => {}
        }
    }
}

fn summary(header: &[u8]) -> Result<Vec<[String; 2]>> {
    let header = str::from_utf8(header).ok();
    let header = header.context("the file's header is damaged")?;
    ensure!(
        header.split([' ', '\n']).count() <= MAX_HEADER_WORDS,
        "too large; the limit for an age header is {MAX_HEADER_WORDS} words"
    );
    let stanzas = header.lines().filter_map(|line| line.strip_prefix("-> "));
    let start = |line: &str| {
        let mut words = line.split(' ');
        [(); 2].map(|()| words.next().unwrap_or_default().chars().take(32).collect())
    };
    Ok(stanzas.map(start).collect())
}

/// The header again, then the salt.
struct Replay {
    header: Vec<u8>,
    salt: Cursor<[u8; SALT_BYTES]>,
}

impl Read for Replay {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.header.is_empty() {
            true => self.salt.read(buffer),
            false => Err(io::Error::other("the header was not read by lines")),
        }
    }
}

impl BufRead for Replay {
    /// The crate parses from the start after every line, which takes minutes for a long header.
    /// So it gets the whole header as one line, and then no other.
    fn read_until(&mut self, _: u8, buffer: &mut Vec<u8>) -> io::Result<usize> {
        let len = self.header.len();
        match buffer.is_empty() {
            true => *buffer = std::mem::take(&mut self.header),
            false => buffer.append(&mut self.header),
        }
        Ok(len)
    }

    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        Ok(&self.header)
    }

    fn consume(&mut self, len: usize) {
        self.header.drain(..len);
    }
}
