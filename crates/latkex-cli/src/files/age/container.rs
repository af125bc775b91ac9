//! Opening an age file within limits, which the `age` crate does not set.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use age::Decryptor;
use age::armor::ArmoredReader;
use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::files::lines::Lines;
use crate::files::text::as_utf8;

pub(crate) const MAX_HEADER_BYTES: usize = 16 << 20;
/// Each costs the parser an allocation. A header full of real recipients has under 70,000.
const MAX_HEADER_WORDS: usize = 200_000;
const MAX_BLANK_LINES: usize = 1024;

const MAGIC: &str = "age-encryption.org/";
const BEGIN: &str = "-----BEGIN AGE ENCRYPTED FILE-----";

/// An age file whose header has been read.
pub(crate) struct Container<'a> {
    pub(crate) decryptor: Decryptor<Replay<'a>>,
    /// The first two words of each stanza, cut short.
    pub(crate) stanzas: Vec<[String; 2]>,
}

impl<'a> Container<'a> {
    /// Takes the binary form, or armour as editors and shells save it.
    pub(crate) fn open(input: impl Read + 'a) -> Result<Self> {
        let mut rest = binary(input)?;
        let header = read_header(&mut rest)?;
        let stanzas = summary(&header)?;
        let decryptor = Decryptor::new_buffered(Replay { header, rest });
        let decryptor = decryptor.map_err(|error| match error {
            age::DecryptError::Io(error) => damaged(error),
            _ => anyhow!("the file's header is damaged"),
        })?;
        Ok(Self { decryptor, stanzas })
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
    let mut armour = Tidy {
        lines: Lines::new(as_utf8(input)?),
        line: Cursor::default(),
    };
    let first = armour.next_line().unwrap_or_default();
    ensure!(!first.starts_with(MAGIC), SAVED_AS_TEXT);
    ensure!(first.trim_end() == BEGIN, "this is not an age file");
    armour.line = Cursor::new(first);
    Ok(Box::new(ArmoredReader::new(armour)))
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

/// The header again, then the rest of the file.
pub(crate) struct Replay<'a> {
    header: Vec<u8>,
    rest: Box<dyn BufRead + 'a>,
}

impl Read for Replay<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.header.is_empty() {
            true => self.rest.read(buffer),
            false => Err(io::Error::other("the header was not read by lines")),
        }
    }
}

impl BufRead for Replay<'_> {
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

/// Armour without blank lines or indentation, in lines of bounded length.
struct Tidy<R> {
    lines: Lines<R>,
    line: Cursor<String>,
}

impl<R: Read> Tidy<R> {
    /// With its line end. It is empty at the end of the file.
    fn next_line(&mut self) -> Result<String> {
        for _ in 0..=MAX_BLANK_LINES {
            match self.lines.next().transpose()?.as_deref().map(str::trim) {
                None => return Ok(String::new()),
                Some("") => {}
                Some(line) => return Ok([line, "\n"].concat()),
            }
        }
        bail!("the limit for blank lines in a row is {MAX_BLANK_LINES}")
    }
}

impl<R: Read> Read for Tidy<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.line.fill_buf()?.is_empty() {
            self.line = Cursor::new(self.next_line().map_err(io::Error::other)?);
        }
        self.line.read(buffer)
    }
}
