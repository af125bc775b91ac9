//! Armour as editors and shells save it.

use std::io::{self, BufRead, Cursor, Read};

use anyhow::{Result, bail};

use crate::files::lines::Lines;

const MAX_BLANK_LINES: usize = 1024;

/// Armour without blank lines or indentation, in lines of bounded length.
pub(super) struct Tidy<R> {
    lines: Lines<R>,
    line: Cursor<String>,
}

impl<R: Read> Tidy<R> {
    /// Gives its first line too, which is empty if it cannot be read.
    pub(super) fn new(text: R) -> (Self, String) {
        let mut tidy = Self {
            lines: Lines::new(text),
            line: Cursor::default(),
        };
        let first = tidy.next_line().unwrap_or_default();
        tidy.line = Cursor::new(first.clone());
        (tidy, first)
    }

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
