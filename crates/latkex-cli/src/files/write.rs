//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use super::{is_standard, name};
use crate::output;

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
    destination: Destination<'a>,
}

enum Destination<'a> {
    Standard(&'a [u8]),
    /// A pipe or a device, which renaming would destroy.
    Stream(&'a [u8]),
    File(NamedTempFile, PathBuf),
}

impl<'a> Staged<'a> {
    pub(crate) fn new(path: &'a Path, contents: &'a [u8], access: Access) -> Result<Self> {
        let destination = if is_standard(path) {
            Destination::Standard(contents)
        } else if is_stream(path) {
            Destination::Stream(contents)
        } else {
            stage(path, contents, access).with_context(|| cannot_write(path))?
        };
        Ok(Self { path, destination })
    }

    /// Whether committing would replace a file.
    pub(crate) fn would_replace(&self) -> bool {
        matches!(&self.destination, Destination::File(_, target) if target.exists())
    }

    /// Puts the contents in place, over any file that is there.
    pub(crate) fn replace(self) -> Result<()> {
        self.commit(true)
    }

    /// Puts the contents in place. Unless `replace` is set, a file that is there makes it fail.
    pub(crate) fn commit(self, replace: bool) -> Result<()> {
        match self.destination {
            Destination::Standard(contents) => return output::bytes(contents),
            Destination::Stream(contents) => File::options()
                .append(true)
                .open(self.path)
                .and_then(|mut stream| stream.write_all(contents)),
            Destination::File(file, target) => rename(file, &target, replace),
        }
        .with_context(|| cannot_write(self.path))
    }
}

/// Whether two names lead to one file, which need not exist yet.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    let resolved = |path| {
        resolve(path)
            .ok()
            .filter(|_| !is_standard(path) && !is_stream(path))
    };
    resolved(a).is_some_and(|a| Some(a) == resolved(b))
}

fn is_stream(path: &Path) -> bool {
    // These may lead to a regular file, but one that the caller has opened already.
    const DESCRIPTORS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    DESCRIPTORS.iter().any(|prefix| path.starts_with(prefix))
        || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

fn stage(path: &Path, contents: &[u8], access: Access) -> io::Result<Destination<'static>> {
    let target = resolve(path)?;
    if target.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let mut options = File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(
        &mut options,
        if access == Access::Owner {
            0o600
        } else {
            0o666
        },
    );
    // Opening and writing it here keeps the temporary name out of error messages.
    let mut file = tempfile::Builder::new()
        .prefix(".latkex")
        .make_in(folder(&target), |path| options.open(path))?;
    file.as_file_mut().write_all(contents)?;
    file.as_file().sync_all()?;
    Ok(Destination::File(file, target))
}

fn rename(file: NamedTempFile, target: &Path, replace: bool) -> io::Result<()> {
    match replace {
        true => file.persist(target)?,
        false => file.persist_noclobber(target)?,
    };
    // The file is in place by now, and some systems cannot flush a folder.
    let _ = File::open(folder(target)).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Follows symbolic links, so that a link stays one and its file is replaced.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|missing| {
        let name = path.file_name().ok_or(missing)?;
        Ok(fs::canonicalize(folder(path))?.join(name))
    })
}

fn folder(path: &Path) -> &Path {
    let parent = path.parent().filter(|parent| *parent != Path::new(""));
    parent.unwrap_or(Path::new("."))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", name(path))
}
