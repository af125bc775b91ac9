//! A file in the making, beside the one that it will become.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::place::resolve;

/// Who may read a new file.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    /// Mode 0600.
    Owner,
    /// Whoever the umask allows.
    Anyone,
}

/// Dropping it removes it.
pub(super) struct Draft {
    pub(super) file: File,
    /// Where the system allows, it has no name, so not even a killed program leaves it behind.
    name: Option<TempPath>,
    /// Without links, so that a link stays one and its file is replaced.
    pub(super) target: PathBuf,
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
        options.write(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(
            &mut options,
            match access {
                Access::Owner => 0o600,
                Access::Anyone => 0o666,
            },
        );
        let (file, name) = match nameless::open(options.clone(), folder(&target)) {
            Some(file) => (file, None),
            None => {
                let named = beside(&target, |path| options.create_new(true).open(path))?;
                let (file, name) = named.into_parts();
                (file, Some(name))
            }
        };
        Ok(Self { file, name, target })
    }

    pub(super) fn rename(self, replace: bool) -> io::Result<()> {
        let name = match self.name {
            Some(name) => name,
            None => beside(&self.target, |path| nameless::link(&self.file, path))?.into_temp_path(),
        };
        match replace {
            true => name.persist(&self.target)?,
            false => name.persist_noclobber(&self.target)?,
        }
        // The file is in place by now, and some systems cannot flush a folder.
        let _ = File::open(folder(&self.target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

/// What a path held before it was written.
pub(super) struct Undo {
    old: Option<TempPath>,
    target: PathBuf,
}

impl Undo {
    pub(super) fn of(target: &Path) -> io::Result<Self> {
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

    pub(super) fn apply(self) -> io::Result<()> {
        match self.old {
            Some(old) => fs::rename(old.keep()?, self.target),
            None => fs::remove_file(self.target),
        }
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

#[cfg(target_os = "linux")]
mod nameless {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::OpenOptionsExt;

    use rustix::fs::{AtFlags, CWD, OFlags, linkat};

    use super::{File, OpenOptions, Path, PathBuf, io};

    pub(super) fn open(mut options: OpenOptions, folder: &Path) -> Option<File> {
        let file = (options.custom_flags(OFlags::TMPFILE.bits().cast_signed())).open(folder);
        file.ok().filter(|file| descriptor(file).exists())
    }

    pub(super) fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(linkat(
            CWD,
            descriptor(file),
            CWD,
            name,
            AtFlags::SYMLINK_FOLLOW,
        )?)
    }

    fn descriptor(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use super::{File, OpenOptions, Path, io};

    pub(super) fn open(_: OpenOptions, _: &Path) -> Option<File> {
        None
    }

    pub(super) fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
