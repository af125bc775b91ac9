//! Writing a file whole or not at all, and never over a key by mistake.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::draft::{Access, Draft, Undo};
use super::place::{duplicate, is_same_file, is_standard, is_stream};
use super::{holds_key, name};
use crate::output::Closed;

/// Contents that are on disk beside their file, which has not changed yet.
///
/// Staging all of a command's files before committing any keeps them a matching set.
pub(crate) struct Staged<'a> {
    path: &'a Path,
    access: Access,
    destination: Destination<'a>,
}

enum Destination<'a> {
    Stream(&'a [u8]),
    File(Draft),
}

impl<'a> Staged<'a> {
    /// Refuses a path that holds a key.
    pub(crate) fn new(path: &'a Path, contents: &'a [u8], access: Access) -> Result<Self> {
        spare_key(path)?;
        Self::over_anything(path, contents, access)
    }

    /// For a caller that has its own rule on what may be replaced, such as `--force`.
    pub(crate) fn over_anything(
        path: &'a Path,
        contents: &'a [u8],
        access: Access,
    ) -> Result<Self> {
        let destination = if is_stream(path) {
            Destination::Stream(contents)
        } else {
            let written = Draft::new(path, access).and_then(|mut draft| {
                draft.file.write_all(contents)?;
                draft.file.sync_all()?;
                Ok(draft)
            });
            Destination::File(written.with_context(|| cannot_write(path))?)
        };
        Ok(Self {
            path,
            access,
            destination,
        })
    }

    /// Puts the contents in place, over any file that is there.
    pub(crate) fn replace(self) -> Result<()> {
        self.commit(true)
    }

    /// Puts the contents in place. Unless `replace` is set, a file that is there makes it fail.
    pub(crate) fn commit(self, replace: bool) -> Result<()> {
        let (path, access) = (self.path, self.access);
        match self.deliver(replace) {
            // As with `| head`. A secret that nobody took is a failure.
            Err(error)
                if error.kind() == io::ErrorKind::BrokenPipe
                    && is_standard(path)
                    && access == Access::Anyone =>
            {
                Err(Closed.into())
            }
            outcome => outcome.with_context(|| cannot_write(path)),
        }
    }

    /// Commits two halves that are useless apart. If either fails, no file has changed.
    pub(crate) fn commit_pair(public: Self, secret: Self, replace: bool) -> Result<()> {
        // A stream cannot be taken back, so it goes last. So does the secret of two files: after
        // a crash, the old private key can give its public key again.
        let (first, second) = match public.destination {
            Destination::Stream(_) => (secret, public),
            Destination::File(_) => (public, secret),
        };
        let [first_path, second_path] = [first.path, second.path];
        let undo = match &first.destination {
            Destination::File(draft) => Undo::of(&draft.target).map(Some),
            Destination::Stream(_) => Ok(None),
        };
        let undo = undo.and_then(|undo| first.deliver(replace).map(|()| undo));
        let undo = undo.with_context(|| cannot_write(first_path))?;
        let outcome = second.deliver(replace);
        if let (Err(_), Some(undo)) = (&outcome, undo) {
            (undo.apply()).with_context(|| format!("cannot restore {}", name(first_path)))?;
        }
        outcome.with_context(|| cannot_write(second_path))
    }

    fn deliver(self, replace: bool) -> io::Result<()> {
        match self.destination {
            Destination::Stream(contents) => open_stream(self.path)?.write_all(contents),
            Destination::File(draft) => draft.rename(replace),
        }
    }
}

/// Fails if writing `path` would replace a key.
pub(super) fn spare_key(path: &Path) -> Result<()> {
    let name = name(path);
    if holds_key(path).with_context(|| format!("cannot tell whether {name} holds a key"))? {
        bail!("{name} holds a key, so it was not replaced");
    }
    Ok(())
}

pub(super) fn open_stream(path: &Path) -> io::Result<File> {
    // Opening it anew would give a second position in the file, and fails for a socket.
    match is_same_file(path, Path::new("-")) {
        true => duplicate(io::stdout()),
        false => File::options().append(true).open(path),
    }
}

pub(super) fn cannot_write(path: &Path) -> String {
    match is_standard(path) {
        true => "cannot write to standard output".into(),
        false => format!("cannot write {}", name(path)),
    }
}
