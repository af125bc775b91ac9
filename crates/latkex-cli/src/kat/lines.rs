//! Lines of bounded length, from a stream of any length.

use std::io::{BufRead, BufReader, Read};

use anyhow::{Context, Result, ensure};

const MAX_LINE_BYTES: usize = 4 << 20;

/// A line ends in LF, CRLF or CR.
pub(super) struct Lines<R> {
    input: BufReader<R>,
    after_cr: bool,
}

impl<R: Read> Lines<R> {
    pub(super) fn new(input: R) -> Self {
        Self {
            input: BufReader::new(input),
            after_cr: false,
        }
    }

    fn read(&mut self) -> Result<Option<String>> {
        if std::mem::take(&mut self.after_cr) && self.input.fill_buf()?.starts_with(b"\n") {
            self.input.consume(1);
        }
        let mut line = Vec::new();
        loop {
            let buffer = self.input.fill_buf()?;
            if buffer.is_empty() && line.is_empty() {
                return Ok(None);
            }
            let end = buffer.iter().position(|byte| b"\r\n".contains(byte));
            let taken = end.unwrap_or(buffer.len());
            ensure!(
                line.len() + taken <= MAX_LINE_BYTES,
                "the line is over the limit of {} MiB",
                MAX_LINE_BYTES >> 20
            );
            line.extend(&buffer[..taken]);
            self.after_cr = buffer.get(taken) == Some(&b'\r');
            let done = end.is_some() || buffer.is_empty();
            self.input.consume(end.map_or(taken, |end| end + 1));
            if done {
                break;
            }
        }
        let line = String::from_utf8(line)
            .ok()
            .filter(|line| !line.contains('\0'));
        let line = line.context("the line is not text; save the file as UTF-8")?;
        // Files joined with `cat` keep their byte-order marks.
        Ok(Some(line.trim_start_matches('\u{feff}').into()))
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}
