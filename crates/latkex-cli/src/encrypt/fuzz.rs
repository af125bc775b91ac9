//! The parsers of keys and age files, for the fuzz targets.

use age::Encryptor;
use age::armor::{ArmoredWriter, Format};
use latkex::keyfile::AnyKey;
use latkex::{AnySecretKey, Kem, MlKem512};

use super::stanza::{Identity, Recipient};
use crate::files::KeySource;
use crate::files::age::container::{Container, is_container};
use crate::files::age::keys::Key;

fn key() -> AnySecretKey {
    MlKem512::from_seed(&[7; 64]).unwrap().into()
}

/// An age file of `plaintext`, which [`open_age_file`] opens.
pub fn age_file(plaintext: &[u8], armor: bool) -> Vec<u8> {
    let recipient = Recipient::new(key().public_key().clone()).unwrap();
    let encryptor = Encryptor::with_recipients([&recipient as _].into_iter()).unwrap();
    let format = if armor {
        Format::AsciiArmor
    } else {
        Format::Binary
    };
    let writer = ArmoredWriter::wrap_output(Vec::new(), format).unwrap();
    let mut writer = encryptor.wrap_output(writer).unwrap();
    std::io::Write::write_all(&mut writer, plaintext).unwrap();
    writer.finish().unwrap().finish().unwrap()
}

/// The plaintext of an age file.
pub fn open_age_file(file: &[u8]) -> Option<Vec<u8>> {
    let identity = Identity::new(key()).unwrap();
    let payload = Container::open(file).ok()?.unlock(&[identity]).ok()?;
    Some(payload.open_all(file.len()).ok()??.to_vec())
}

/// Both halves of a key as age writes them.
pub fn age_keys() -> [Vec<u8>; 2] {
    let halves = [Key::Public(key().public_key().clone()), Key::Secret(key())];
    halves.map(|half| half.to_line().unwrap().to_vec())
}

/// Reads a key in any of the program's forms, taking a raw one for ML-KEM-512's if `raw` is set.
pub fn read_key(file: &[u8], raw: bool) -> Result<AnyKey, String> {
    if is_container(file) {
        return Err("this would ask for a passphrase".into());
    }
    let source = KeySource::new("key".into(), file, raw.then(|| key().entry()));
    (source.and_then(|source| source.decode())).map_err(|error| format!("{error:#}"))
}
