//! Lines of bounded length, from a stream of any length.

use std::io::{self, BufRead, BufReader, Read};

use anyhow::{Context, Result, ensure};
use memchr::{memchr, memchr2};

const MAX_LINE_BYTES: usize = 4 << 20;
/// How far to look for the end of a line that was too long.
const MAX_SKIPPED_BYTES: usize = 16 * MAX_LINE_BYTES;

/// A line ends in LF, CRLF or CR. After a bad line comes the next, unless reading fails or the bad
/// line has no end in sight.
pub(crate) struct Lines<R> {
    input: BufReader<R>,
    position: Position,
    line: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq)]
enum Position {
    Start,
    AfterCr,
    InsideLine,
    Lost,
}

impl<R: Read> Lines<R> {
    pub(crate) fn new(input: R) -> Self {
        Self {
            input: BufReader::new(input),
            position: Position::Start,
            line: Vec::new(),
        }
    }

    /// As `next`, without an allocation for each line.
    pub(crate) fn lend(&mut self) -> Result<Option<&str>> {
        if self.position == Position::InsideLine {
            self.scan(MAX_SKIPPED_BYTES, |_, _| {})?;
            if self.position == Position::InsideLine {
                self.position = Position::Lost;
            }
        }
        self.line.clear();
        if self.position == Position::Lost || !self.scan(MAX_LINE_BYTES, Vec::extend_from_slice)? {
            return Ok(None);
        }
        ensure!(
            self.position != Position::InsideLine,
            "the line is over the limit of {} MiB",
            MAX_LINE_BYTES >> 20
        );
        let line = str::from_utf8(&self.line).ok();
        let line = line.filter(|line| memchr(0, line.as_bytes()).is_none());
        let line = line.context("the line is not text; save the file as UTF-8")?;
        // Files joined with `cat` keep their byte-order marks.
        Ok(Some(line.trim_start_matches('\u{feff}')))
    }

    /// Offers each part of a line for `self.line`, stopping inside it if it has over `most` bytes.
    /// Returns whether there was one.
    fn scan(&mut self, most: usize, take: impl Fn(&mut Vec<u8>, &[u8])) -> io::Result<bool> {
        let before = std::mem::replace(&mut self.position, Position::Lost);
        if before == Position::AfterCr && self.input.fill_buf()?.starts_with(b"\n") {
            self.input.consume(1);
        }
        let mut len = 0;
        loop {
            let buffer = self.input.fill_buf()?;
            if buffer.is_empty() {
                return Ok(len > 0);
            }
            let end = memchr2(b'\r', b'\n', buffer);
            let (part, rest) = buffer.split_at(end.unwrap_or(buffer.len()));
            len += part.len();
            if len > most {
                self.position = Position::InsideLine;
                return Ok(true);
            }
            take(&mut self.line, part);
            self.position = match rest.first() {
                Some(b'\r') => Position::AfterCr,
                Some(_) => Position::Start,
                None => Position::Lost,
            };
            let used = part.len() + usize::from(end.is_some());
            self.input.consume(used);
            if end.is_some() {
                return Ok(true);
            }
        }
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        self.lend().map(|line| line.map(Into::into)).transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_line_does_not_hide_the_next() {
        let long = io::repeat(b'x').take(MAX_LINE_BYTES as u64 + 1);
        let input = b"a\r\xff\n".chain(long).chain(&b"\r\n\nb"[..]);
        let lines = Vec::from_iter(Lines::new(input).map(Result::ok));
        let lines = Vec::from_iter(lines.iter().map(Option::as_deref));
        assert_eq!(lines, [Some("a"), None, None, Some(""), Some("b")]);
        assert_eq!(Lines::new(io::repeat(0)).count(), 1);
    }
}
