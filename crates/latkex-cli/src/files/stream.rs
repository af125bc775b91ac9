//! Writing a file of any size, piece by piece.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::draft::{Access, Draft};
use super::place::is_stream;
use super::write::{cannot_write, open_stream, spare_key};

/// The disk gets this much at a time while we work, so that the last flush has little to wait for.
const STRIDE: u64 = 4 << 20;

/// An output that, if it is a file, appears only when it is finished.
pub(crate) struct Output {
    path: PathBuf,
    destination: Destination,
    written: u64,
}

enum Destination {
    Stream(File),
    File(Draft),
}

impl Output {
    /// Refuses a path that holds a key.
    pub(crate) fn create(path: &Path, access: Access) -> Result<Self> {
        spare_key(path)?;
        let destination = match is_stream(path) {
            true => open_stream(path).map(Destination::Stream),
            false => Draft::new(path, access).map(Destination::File),
        };
        Ok(Self {
            path: path.into(),
            destination: destination.with_context(|| cannot_write(path))?,
            written: 0,
        })
    }

    pub(crate) fn is_terminal(&self) -> bool {
        self.file().is_terminal()
    }

    /// The start of a message about a failed write.
    pub(crate) fn failure(&self) -> String {
        cannot_write(&self.path)
    }

    pub(crate) fn finish(self) -> Result<()> {
        match self.destination {
            Destination::Stream(_) => Ok(()),
            Destination::File(draft) => draft.file.sync_all().and_then(|()| draft.rename(true)),
        }
        .with_context(|| cannot_write(&self.path))
    }

    fn file(&self) -> &File {
        match &self.destination {
            Destination::Stream(file) | Destination::File(Draft { file, .. }) => file,
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (len, before) = (self.file().write(bytes)?, self.written);
        self.written += len as u64;
        if let Destination::File(draft) = &self.destination
            && self.written / STRIDE > before / STRIDE
        {
            start_flushing(&draft.file, before / STRIDE * STRIDE);
        }
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Linux starts to write the pages that it is told it need not keep.
#[cfg(target_os = "linux")]
fn start_flushing(file: &File, offset: u64) {
    use rustix::fs::{Advice, fadvise};
    let _ = fadvise(file, offset, STRIDE.try_into().ok(), Advice::DontNeed);
}

#[cfg(not(target_os = "linux"))]
fn start_flushing(_: &File, _: u64) {}
