//! Parsed secret keys.

use std::ffi::c_int;
use std::mem::MaybeUninit;

use getrandom::SysRng;
use latkex::catalog::Entry;
use latkex::keyfile::KeyFile;
use latkex::{AnySecretKey, SecretBytes};

use crate::buffer::{Output, given, input};
use crate::format::{self, LATKEX_DER, LATKEX_PEM, LATKEX_RAW, LATKEX_SEED};
use crate::kem::runnable;
use crate::public_key::PublicKey;
use crate::status::{Result, Status, run};

/// A checked secret key, which may be used again and again.
pub struct SecretKey(pub(crate) AnySecretKey);

/// Makes a key.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn latkex_secret_key_generate(
    kem: Option<&Entry>,
    key: Option<&mut MaybeUninit<Box<SecretKey>>>,
) -> Status {
    run(|| {
        given("key", key)?.write(SecretKey(runnable(kem)?.generate(&mut SysRng)?).into());
        Ok(())
    })
}

/// Gives the key for a secret, uniformly random seed.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn latkex_secret_key_from_seed(
    kem: Option<&Entry>,
    seed: *const u8,
    seed_len: usize,
    key: Option<&mut MaybeUninit<Box<SecretKey>>>,
) -> Status {
    run(|| {
        // SAFETY: the header has each buffer valid for its length.
        let (seed, key) = (
            unsafe { input("seed", seed, seed_len) }?,
            given("key", key)?,
        );
        key.write(SecretKey(runnable(kem)?.secret_key_from_seed(seed)?).into());
        Ok(())
    })
}

/// Reads a raw key, and checks that its two halves belong together.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn latkex_secret_key_from_bytes(
    kem: Option<&Entry>,
    bytes: *const u8,
    bytes_len: usize,
    key: Option<&mut MaybeUninit<Box<SecretKey>>>,
) -> Status {
    run(|| {
        // SAFETY: the header has each buffer valid for its length.
        let (bytes, key) = (
            unsafe { input("bytes", bytes, bytes_len) }?,
            given("key", key)?,
        );
        // Only a file gets the check of its halves.
        let file = runnable(kem)?.secret_key_from_bytes(bytes)?.to_der();
        key.write(SecretKey(format::decode(file.as_bytes())?).into());
        Ok(())
    })
}

/// Reads and checks the contents of a key file in PEM or DER, of up to 1 MiB.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn latkex_secret_key_decode(
    file: *const u8,
    file_len: usize,
    key: Option<&mut MaybeUninit<Box<SecretKey>>>,
) -> Status {
    run(|| {
        // SAFETY: the header has each buffer valid for its length.
        let (file, key) = (
            unsafe { input("file", file, file_len) }?,
            given("key", key)?,
        );
        key.write(SecretKey(format::decode(file)?).into());
        Ok(())
    })
}

/// Gives the room that latkex_secret_key_encode() needs.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn latkex_secret_key_encoded_size(
    key: Option<&SecretKey>,
    format: c_int,
    size: Option<&mut MaybeUninit<usize>>,
) -> Status {
    run(|| {
        given("size", size)?.write(encode(key, format)?.as_bytes().len());
        Ok(())
    })
}

/// Writes the key in LATKEX_PEM, LATKEX_DER, LATKEX_RAW or LATKEX_SEED.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn latkex_secret_key_encode(
    key: Option<&SecretKey>,
    format: c_int,
    out: *mut u8,
    capacity: usize,
    written: Option<&mut MaybeUninit<usize>>,
) -> Status {
    run(|| {
        let (bytes, written) = (encode(key, format)?, given("written", written)?);
        // SAFETY: the header has each buffer valid for its length.
        let output = unsafe { Output::at_least("out", out, capacity, bytes.as_bytes().len()) }?;
        written.write(output.fill(bytes.as_bytes()));
        Ok(())
    })
}

/// Gives the key to publish. It holds no secret, and you free it on its own.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn latkex_secret_key_public(
    key: Option<&SecretKey>,
    public_key: Option<&mut MaybeUninit<Box<PublicKey>>>,
) -> Status {
    run(|| {
        let public = PublicKey(given("key", key)?.0.public_key().clone());
        given("public_key", public_key)?.write(public.into());
        Ok(())
    })
}

/// Gives the key's KEM.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn latkex_secret_key_kem(
    key: Option<&SecretKey>,
    kem: Option<&mut MaybeUninit<&'static Entry>>,
) -> Status {
    run(|| {
        given("kem", kem)?.write(given("key", key)?.0.entry());
        Ok(())
    })
}

/// Gives the secret in a ciphertext.
///
/// An altered ciphertext, or one for another key, gives an unrelated secret and LATKEX_OK.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn latkex_secret_key_decapsulate(
    key: Option<&SecretKey>,
    ciphertext: *const u8,
    ciphertext_len: usize,
    shared_secret: *mut u8,
    shared_secret_len: usize,
) -> Status {
    run(|| {
        let key = &given("key", key)?.0;
        let size = key.public_key().kem().shared_bytes();
        // SAFETY: the header has each buffer valid for its length.
        let (ciphertext, output) = unsafe {
            (
                input("ciphertext", ciphertext, ciphertext_len)?,
                Output::exactly("shared_secret", shared_secret, shared_secret_len, size)?,
            )
        };
        output.fill(key.decapsulate(ciphertext)?.as_bytes());
        Ok(())
    })
}

/// Wipes and frees the key, which may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn latkex_secret_key_free(key: Option<Box<SecretKey>>) {
    drop(key);
}

fn encode(key: Option<&SecretKey>, format: c_int) -> Result<SecretBytes> {
    let key = &given("key", key)?.0;
    let no_seed = || Status::LatkexInvalidInput.because("the key was stored without its seed");
    match format {
        LATKEX_PEM => Ok(key.to_pem()),
        LATKEX_DER => Ok(key.to_der()),
        LATKEX_RAW => Ok(key.to_bytes()),
        LATKEX_SEED => key.seed().cloned().ok_or_else(no_seed),
        _ => Err(format::unknown(format)),
    }
}
