//! The forms in which a key is read and written.

use std::ffi::c_int;

use latkex::keyfile::{KeyFile, MAX_BYTES};

use crate::status::{Failure, Result, Status};

/// A key file as text, with no zero byte at its end. A secret key is not encrypted.
pub const LATKEX_PEM: c_int = 1;
/// A key file in binary.
pub const LATKEX_DER: c_int = 2;
/// The key's bytes in its standard, as latkex_kem_keypair() writes them.
pub const LATKEX_RAW: c_int = 3;
/// A secret key's seed. A key that was read in its raw form has none.
pub const LATKEX_SEED: c_int = 4;

pub(crate) fn decode<K: KeyFile>(file: &[u8]) -> Result<K> {
    if file.len() > MAX_BYTES {
        let limit = format!("the limit for a key file is {} MiB", MAX_BYTES >> 20);
        return Err(Status::LatkexWrongLength.because(limit));
    }
    Ok(K::decode(file)?)
}

pub(crate) fn unknown(format: c_int) -> Failure {
    Status::LatkexUnknownName.because(format!("{format} is not a format of this key"))
}
