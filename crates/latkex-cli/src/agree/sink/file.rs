//! A sink that is a file.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sha2::{Digest as _, Sha256};
use zeroize::Zeroizing;

use super::key::{Digest, LINE_BYTES, digest};
use crate::files::{self, Access, Staged};

pub(super) fn write(path: &Path, line: &str) -> Result<()> {
    if files::is_stream(path) {
        return Staged::new(path, line.as_bytes(), Access::Owner)?.replace();
    }
    ensure!(
        !is_key_file(path),
        "{} holds a private or public key, which would be lost",
        files::name(path)
    );
    follow(path)
        .and_then(|path| replace(&path, line))
        .with_context(|| format!("cannot write {}", files::name(path)))
}

/// Where the path leads, unless the system forbids following its link, such as a stranger's in /tmp.
pub(super) fn follow(path: &Path) -> io::Result<PathBuf> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied && path.is_symlink() => {
            Err(error)
        }
        _ => files::resolve(path),
    }
}

/// Whether the file is somebody's long-term key, which no sink may replace.
pub(in crate::agree) fn is_key_file(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| found.is_file() && found.len() != LINE_BYTES as u64)
        && files::holds_key(path).unwrap_or(false)
}

/// Whether the file still holds the key with this digest. A pipe or a device cannot be asked.
pub(super) fn holds(path: &Path, key: &Digest) -> bool {
    match fs::metadata(path) {
        Ok(found) if found.is_file() => digest_of(path).is_ok_and(|found| found == *key),
        Ok(found) => !found.is_dir(),
        Err(_) => false,
    }
}

/// Deletes the keys that version 0.1.0 left, under random names, if it was killed while writing.
pub(in crate::agree) fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let random = name.to_str().and_then(|name| name.strip_prefix(".latkex"));
        if random.is_some_and(|end| end.len() == 6 && end.chars().all(char::is_alphanumeric))
            && entry
                .metadata()
                .is_ok_and(|found| found.is_file() && found.len() == LINE_BYTES as u64)
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Writes a file whole, for its owner alone. Its draft has one fixed name, so the next write clears away what a kill left.
pub(in crate::agree) fn replace(path: &Path, line: &str) -> io::Result<()> {
    let name = Sha256::digest(path.file_name().unwrap_or_default().as_encoded_bytes());
    let draft = path.with_file_name(format!(".latkex-{}", hex::encode(&name[..8])));
    let _ = fs::remove_file(&draft);
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.write(true).create_new(true).open(&draft)?;
    file.write_all(line.as_bytes())
        .and_then(|()| file.sync_all())
        .and_then(|()| fs::rename(&draft, path))
        .inspect_err(|_| _ = fs::remove_file(&draft))?;
    // The key is in place by now, and some systems cannot flush a folder.
    let _ = File::open(path.with_file_name("")).and_then(|folder| folder.sync_all());
    Ok(())
}

fn digest_of(path: &Path) -> io::Result<Digest> {
    let mut start = Zeroizing::new(Vec::with_capacity(2 * LINE_BYTES));
    let most = LINE_BYTES as u64 + 1;
    File::open(path)?.take(most).read_to_end(&mut start)?;
    Ok(digest(&start))
}
