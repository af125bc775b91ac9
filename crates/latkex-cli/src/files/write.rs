//! Writing a file whole or not at all, and never over a key by mistake.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::{NamedTempFile, TempPath};

use super::place::{duplicate, is_same_file, is_standard, is_stream};
use super::{holds_key, name, resolve};
use crate::output::Closed;

/// Who may read a new file.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    /// Mode 0600.
    Owner,
    /// Whoever the umask allows.
    Anyone,
}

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
            let written = Draft::new(path, access).and_then(|draft| {
                draft.file().write_all(contents)?;
                draft.file().sync_all()?;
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

    /// Whether committing would replace a file.
    pub(crate) fn would_replace(&self) -> bool {
        matches!(&self.destination, Destination::File(draft) if draft.target.exists())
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

/// A temporary file beside its target. Dropping it removes it.
pub(super) struct Draft {
    file: NamedTempFile,
    /// Without links, so that a link stays one and its file is replaced.
    target: PathBuf,
}

impl Draft {
    pub(super) fn new(path: &Path, access: Access) -> io::Result<Self> {
        // The system may forbid following a link, such as a stranger's in /tmp.
        match fs::metadata(path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        let target = resolve(path)?;
        if target.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let mut options = File::options();
        options.write(true).create_new(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(
            &mut options,
            match access {
                Access::Owner => 0o600,
                Access::Anyone => 0o666,
            },
        );
        let file = beside(&target, |path| options.open(path))?;
        Ok(Self { file, target })
    }

    /// Writing through this keeps the temporary name out of error messages.
    pub(super) fn file(&self) -> &File {
        self.file.as_file()
    }

    pub(super) fn rename(self, replace: bool) -> io::Result<()> {
        match replace {
            true => self.file.persist(&self.target)?,
            false => self.file.persist_noclobber(&self.target)?,
        };
        // The file is in place by now, and some systems cannot flush a folder.
        let _ = File::open(folder(&self.target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

/// What a path held before it was written.
struct Undo {
    old: Option<TempPath>,
    target: PathBuf,
}

impl Undo {
    fn of(target: &Path) -> io::Result<Self> {
        let keep = |copy: &Path| match fs::hard_link(target, copy) {
            // Some file systems have no links.
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
                fs::copy(target, copy).map(drop)
            }
            linked => linked,
        };
        let old = target.exists().then(|| beside(target, keep)).transpose()?;
        Ok(Self {
            old: old.map(NamedTempFile::into_temp_path),
            target: target.into(),
        })
    }

    fn apply(self) -> io::Result<()> {
        match self.old {
            Some(old) => fs::rename(old.keep()?, self.target),
            None => fs::remove_file(self.target),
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

fn beside<T>(
    target: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    (tempfile::Builder::new().prefix(".latkex")).make_in(folder(target), make)
}

fn folder(target: &Path) -> &Path {
    target.parent().unwrap_or(target)
}
