//! Key files, for KEM keys and identities alike.

use latkex::SecretBytes;
use latkex::catalog::Entry;
use latkex::keyfile::{KeyFile, MAX_BYTES};
use pyo3::prelude::*;

use crate::bytes::AsBytes;
use crate::failure::{Failure, run};
use crate::schemes;

pub(crate) fn load<K: KeyFile + Send>(
    py: Python,
    file: &[u8],
    allow_study: bool,
    entry: fn(&K) -> &'static Entry,
) -> PyResult<K> {
    run(py, || {
        if file.len() > MAX_BYTES {
            let limit = format!("the limit for a key file is {} MiB", MAX_BYTES >> 20);
            return Err(Failure::Input(limit));
        }
        let key = K::decode_among(schemes::all(), file)?;
        schemes::check_tier(entry(&key), allow_study)?;
        Ok(key)
    })
}

pub(crate) fn save(
    py: Python,
    key: &(impl KeyFile + Sync),
    encoding: &str,
) -> PyResult<AsBytes<SecretBytes>> {
    run(py, || match encoding.to_ascii_lowercase().as_str() {
        "pem" => Ok(AsBytes(key.to_pem())),
        "der" => Ok(AsBytes(key.to_der())),
        _ => Err(Failure::Input(format!(
            "the encoding must be \"pem\" or \"der\", not {encoding:?}"
        ))),
    })
}
