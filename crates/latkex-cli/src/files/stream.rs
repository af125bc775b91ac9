//! Writing a file of any size, piece by piece.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::draft::{Access, Draft};
use super::place::is_stream;
use super::spool::Spool;
use super::write::{cannot_write, open_stream, spare_key};

/// An output that, if it is a file, appears only when it is finished.
pub(crate) struct Output {
    path: PathBuf,
    destination: Destination,
}

enum Destination {
    Stream(File),
    File(Draft, Spool),
}

impl Output {
    /// Refuses a path that holds a key.
    pub(crate) fn create(path: &Path, access: Access) -> Result<Self> {
        spare_key(path)?;
        let destination = match is_stream(path) {
            true => open_stream(path).map(Destination::Stream),
            false => Draft::new(path, access).and_then(|draft| {
                let spool = Spool::new(draft.file.try_clone()?)?;
                Ok(Destination::File(draft, spool))
            }),
        };
        Ok(Self {
            path: path.into(),
            destination: destination.with_context(|| cannot_write(path))?,
        })
    }

    pub(crate) fn is_terminal(&self) -> bool {
        matches!(&self.destination, Destination::Stream(file) if file.is_terminal())
    }

    /// The start of a message about a failed write.
    pub(crate) fn failure(&self) -> String {
        cannot_write(&self.path)
    }

    pub(crate) fn finish(self) -> Result<()> {
        match self.destination {
            Destination::Stream(_) => Ok(()),
            Destination::File(draft, spool) => spool.finish().and_then(|()| draft.rename(true)),
        }
        .with_context(|| cannot_write(&self.path))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.destination {
            Destination::Stream(file) => file.write(bytes),
            Destination::File(_, spool) => spool.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
