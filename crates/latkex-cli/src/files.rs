//! The files that users name. `-` is standard input or output.

pub(crate) mod age;
pub(crate) mod digits;
mod draft;
mod guard;
mod key;
mod lines;
mod list;
mod place;
mod spool;
mod stream;
mod text;
mod write;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail};
use latkex::catalog::Entry;
use latkex::keyfile::KeyFile;
use zeroize::Zeroizing;

pub(crate) use draft::Access;
pub(crate) use key::KeySource;
pub(crate) use lines::Lines;
pub(crate) use place::{Place, is_same_file, is_standard, is_stream, resolve};
pub(crate) use stream::Output;
#[cfg(feature = "fuzzing")]
pub(crate) use text::as_utf8;
pub(crate) use text::decode_text;
pub(crate) use write::Staged;

use crate::failure::usage;

/// The most that a sort of file may hold.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub(crate) what: &'static str,
    pub(crate) mebibytes: usize,
}

pub(crate) const KEY: Limit = Limit {
    what: "a key or ciphertext file",
    mebibytes: latkex::keyfile::MAX_BYTES >> 20,
};

/// The whole file. Reading stops at the limit, so an endless file is refused too.
pub(crate) fn read(path: &Path, limit: Limit) -> Result<Zeroizing<Vec<u8>>> {
    claim(path)?;
    let most = limit.mebibytes << 20;
    let bytes = read_up_to(path, most + 1).with_context(|| cannot_read(path))?;
    if bytes.len() > most {
        let Limit { what, mebibytes } = limit;
        bail!(
            "{}: too large; the limit for {what} is {mebibytes} MiB",
            name(path)
        );
    }
    Ok(bytes)
}

/// The file as a stream of UTF-8, for text that may be of any length.
pub(crate) fn open_text(path: &Path) -> Result<impl Read> {
    open(path)
        .and_then(|(source, _)| text::as_utf8(source))
        .with_context(|| cannot_read(path))
}

/// A file of any length, and its size if that is known.
pub(crate) fn open_input(path: &Path) -> Result<(Box<dyn Read>, Option<u64>)> {
    claim(path)?;
    open(path).with_context(|| cannot_read(path))
}

/// A key of any tier, as `K`: `AnyKey`, `AnyIdentity` or `AnyPublicIdentity`.
pub(crate) fn read_key<K: KeyFile>(path: &Path) -> Result<K> {
    decode_key(path, &read(path, KEY)?)
}

/// The same, for a file that has been read.
pub(crate) fn decode_key<K: KeyFile>(path: &Path, file: &[u8]) -> Result<K> {
    KeySource::new(name(path), file, None)?.decode()
}

/// A key file, which may hold a raw key if the user has named its `scheme`.
pub(crate) fn key_source(path: &Path, scheme: Option<&'static Entry>) -> Result<KeySource> {
    KeySource::new(name(path), &read(path, KEY)?, scheme)
}

/// Whether `path` is a file with a key of any program in it, or with part of one.
pub(crate) fn holds_key(path: &Path) -> io::Result<bool> {
    if is_stream(path) || !path.is_file() {
        return Ok(false);
    }
    let start = read_up_to(path, KEY.mebibytes << 20)?;
    Ok(guard::looks_like_key(&start))
}

/// Refuses an output that is also an input or another output, under whatever name.
pub(crate) fn check_distinct(inputs: &[&Path], outputs: &[&Path]) -> Result<()> {
    let inputs = inputs
        .iter()
        .map(|&path| (Place::of_input(path), name(path)));
    let mut taken: Vec<_> = inputs
        .filter_map(|(place, name)| Some((place.filter(Place::is_stored)?, name)))
        .collect();
    for &path in outputs {
        let Some(place) = Place::of_output(path) else {
            continue;
        };
        let name = match is_standard(path) {
            true => "standard output".into(),
            false => name(path),
        };
        if let Some((_, other)) = taken.iter().find(|(other, _)| *other == place) {
            let alias = match *other == name {
                true => String::new(),
                false => format!(", also as {other}"),
            };
            return Err(usage(format!(
                "{name} is given twice{alias}; each needs a file of its own"
            )));
        }
        taken.push((place, name));
    }
    Ok(())
}

/// An input file's name, for a message.
pub(crate) fn name(path: &Path) -> String {
    match path.to_string_lossy() {
        _ if is_standard(path) => "standard input".into(),
        name if name.is_empty() || name.contains(char::is_control) => format!("{name:?}"),
        name => name.into(),
    }
}

pub(crate) fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", name(path))
}

fn claim(path: &Path) -> Result<()> {
    static STDIN_TAKEN: AtomicBool = AtomicBool::new(false);
    match is_standard(path) && STDIN_TAKEN.swap(true, Ordering::Relaxed) {
        true => Err(usage("only one file can come from standard input")),
        false => Ok(()),
    }
}

/// The file, and its size if that is known.
fn open(path: &Path) -> io::Result<(Box<dyn Read>, Option<u64>)> {
    if is_standard(path) {
        return Ok((Box::new(io::stdin()), None));
    }
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    Ok((Box::new(file), metadata.is_file().then_some(metadata.len())))
}

fn read_up_to(path: &Path, most: usize) -> io::Result<Zeroizing<Vec<u8>>> {
    let (source, size) = open(path)?;
    // Growing would leave copies of a secret behind.
    let room = size.map_or(most, |size| size.min(most as u64) as usize);
    let mut bytes = Zeroizing::new(Vec::with_capacity(room));
    source.take(most as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
