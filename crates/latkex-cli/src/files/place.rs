//! Which file a name leads to, however it is spelt.

use std::fs::{self, File};
use std::io;
use std::path::{self, Component, Path, PathBuf};

/// Linux's own bound on the links in one path.
const MAX_LINKS: usize = 40;

/// A file, pipe or device, or the spot where a file would be made.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Place {
    /// The file, or else the nearest folder above it that exists.
    node: Node,
    /// The way from that folder to the file.
    missing: PathBuf,
    is_stored: bool,
}

impl Place {
    /// What reading `path` would read.
    pub(crate) fn of_input(path: &Path) -> Option<Self> {
        match is_standard(path) {
            true => Self::of_open(&duplicate(io::stdin()).ok()?),
            false => Self::of(path),
        }
    }

    /// What writing `path` would write. The null device is no place: it keeps nothing.
    pub(crate) fn of_output(path: &Path) -> Option<Self> {
        let place = match is_standard(path) {
            true => Self::of_open(&duplicate(io::stdout()).ok()?),
            false => Self::of(path),
        };
        place.filter(|place| Some(place) != Self::of(Path::new("/dev/null")).as_ref())
    }

    /// Whether what is written there would be read back, unlike with a terminal or a socket.
    pub(crate) fn is_stored(&self) -> bool {
        self.is_stored
    }

    /// What a name other than `-` leads to.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let target = resolve(path).ok()?;
        target.ancestors().find_map(|known| {
            let metadata = fs::metadata(known).ok()?;
            Some(Self {
                node: node(&metadata, Some(known))?,
                missing: target.strip_prefix(known).ok()?.into(),
                is_stored: is_stored(&metadata),
            })
        })
    }

    fn of_open(file: &File) -> Option<Self> {
        let metadata = file.metadata().ok()?;
        Some(Self {
            node: node(&metadata, None)?,
            missing: PathBuf::new(),
            is_stored: is_stored(&metadata),
        })
    }
}

pub(crate) fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether writing to either name reaches one file, pipe or device. It need not exist yet.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    (is_standard(a) && is_standard(b))
        || Place::of_output(a).is_some_and(|a| Some(a) == Place::of_output(b))
}

/// Whether `path` must be written directly: it is a pipe or a device, which renaming would
/// destroy, or a file that the caller holds open.
pub(crate) fn is_stream(path: &Path) -> bool {
    is_standard(path)
        || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
        || resolve(path).is_ok_and(|target| is_descriptor(&target))
}

/// The absolute path, without `..` or links, even where its end does not exist. A descriptor
/// stays one, since it may outlive its file's name.
pub(crate) fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut rest = path::absolute(path)?;
    'path: for _ in 0..=MAX_LINKS {
        let (mut done, mut parts) = (PathBuf::new(), rest.components());
        while let Some(part) = parts.next() {
            match part {
                Component::ParentDir => _ = done.pop(),
                _ => done.push(part),
            }
            let is_last = parts.clone().next().is_none();
            if let Ok(link) = fs::read_link(&done)
                && !(is_last && is_descriptor(&done))
            {
                done.pop();
                rest = done.join(link).join(parts);
                continue 'path;
            }
        }
        return Ok(done);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

fn is_descriptor(resolved: &Path) -> bool {
    resolved.parent().is_some_and(|folder| {
        folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
    })
}

pub(super) use system::duplicate;
use system::{Node, is_stored, node};

#[cfg(unix)]
mod system {
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::fd::AsFd;
    use std::os::unix::fs::{FileTypeExt, MetadataExt};
    use std::path::Path;

    pub(super) type Node = (u64, u64);

    pub(super) fn node(metadata: &Metadata, _: Option<&Path>) -> Option<Node> {
        Some((metadata.dev(), metadata.ino()))
    }

    pub(super) fn is_stored(metadata: &Metadata) -> bool {
        !metadata.file_type().is_char_device() && !metadata.file_type().is_socket()
    }

    /// A standard stream as a file: it keeps no copy in a buffer, and hides no error.
    pub(in crate::files) fn duplicate(stream: impl AsFd) -> io::Result<File> {
        Ok(stream.as_fd().try_clone_to_owned()?.into())
    }
}

#[cfg(windows)]
mod system {
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::windows::io::AsHandle;
    use std::path::{Path, PathBuf};

    pub(super) type Node = PathBuf;

    pub(super) fn node(_: &Metadata, path: Option<&Path>) -> Option<Node> {
        path?.canonicalize().ok()
    }

    pub(super) fn is_stored(metadata: &Metadata) -> bool {
        metadata.is_file() || metadata.is_dir()
    }

    pub(in crate::files) fn duplicate(stream: impl AsHandle) -> io::Result<File> {
        Ok(stream.as_handle().try_clone_to_owned()?.into())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn names_are_compared_by_where_they_lead() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        fs::create_dir_all(at("a/b")).unwrap();
        fs::write(at("old"), "").unwrap();
        fs::hard_link(at("old"), at("hard")).unwrap();
        for (link, target) in [
            ("soft", "old"),
            ("dangling", "new"),
            ("a/twice", "../dangling"),
            ("deep", "a/b"),
            ("later", "unmade"),
            ("loop", "loop"),
        ] {
            symlink(target, at(link)).unwrap();
        }
        let groups = [
            &["old", "./old", "a/../old", "soft", "hard"][..],
            &["new", "dangling", "a/twice", "deep/../../new"],
            &["a/new", "deep/../new"],
            &["unmade/new", "later/new", "unmade/x/../new"],
        ];
        let numbered = || {
            (0..)
                .zip(groups)
                .flat_map(|(i, names)| names.iter().map(move |n| (i, n)))
        };
        for (i, a) in numbered() {
            for (j, b) in numbered() {
                assert_eq!(is_same_file(&at(a), &at(b)), i == j, "{a} and {b}");
            }
        }
        assert!(resolve(&at("loop")).is_err());
    }
}
