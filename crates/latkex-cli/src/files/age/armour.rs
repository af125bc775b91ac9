//! Armour as editors, shells and mailers save it.
//!
//! The `age` crate's reader takes lines of exactly 64 columns, and decodes them one at a time.

use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};

use base64::engine::general_purpose::STANDARD;
use base64::read::DecoderReader;

use crate::files::lines::Lines;

pub(super) const BEGIN: &str = "-----BEGIN AGE ENCRYPTED FILE-----";
const END: &str = "-----END AGE ENCRYPTED FILE-----";

const MAX_BLANK_LINES: usize = 1024;
const BATCH_BYTES: usize = 64 << 10;

/// Reading it gives the base64 up to the END line, without line ends or indentation.
pub(super) struct Armour<R> {
    lines: Lines<R>,
    batch: Cursor<Vec<u8>>,
    has_ended: bool,
}

impl<R: Read> Armour<R> {
    /// Takes off the first line, and gives it too. It is empty if it cannot be read.
    pub(super) fn new(text: R) -> (Self, String) {
        let (mut lines, mut first) = (Lines::new(text), String::new());
        let _ = take_line(&mut lines, |line| first.push_str(line));
        let armour = Self {
            lines,
            batch: Cursor::default(),
            has_ended: false,
        };
        (armour, first)
    }

    pub(super) fn decoded(self) -> impl BufRead {
        BufReader::new(DecoderReader::new(self, &STANDARD))
    }

    fn refill(&mut self) -> io::Result<()> {
        self.batch.set_position(0);
        let batch = self.batch.get_mut();
        batch.clear();
        while !self.has_ended && batch.len() < BATCH_BYTES {
            let keep = |line: &str| match line {
                END => self.has_ended = true,
                _ => batch.extend_from_slice(line.as_bytes()),
            };
            if !take_line(&mut self.lines, keep)? {
                return Err(ErrorKind::UnexpectedEof.into());
            }
        }
        if self.has_ended && take_line(&mut self.lines, |_| {})? {
            let why = "there is text after its END line";
            return Err(io::Error::new(ErrorKind::InvalidData, why));
        }
        Ok(())
    }
}

impl<R: Read> Read for Armour<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.batch.fill_buf()?.is_empty() && !self.has_ended {
            self.refill()?;
        }
        self.batch.read(buffer)
    }
}

/// Hands over the next line that is not blank, trimmed. Returns whether there was one.
fn take_line(lines: &mut Lines<impl Read>, take: impl FnOnce(&str)) -> io::Result<bool> {
    for _ in 0..=MAX_BLANK_LINES {
        match lines.lend().map_err(io::Error::other)?.map(trim) {
            None => return Ok(false),
            Some("") => {}
            Some(line) => {
                take(line);
                return Ok(true);
            }
        }
    }
    let why = format!("the limit for blank lines in a row is {MAX_BLANK_LINES}");
    Err(io::Error::other(why))
}

/// HTML mail indents with no-break spaces, but Unicode's rules are too slow for every line.
fn trim(line: &str) -> &str {
    match line.is_ascii() {
        true => line.trim_ascii(),
        false => line.trim(),
    }
}
