//! Parsed public keys.

use std::ffi::c_int;
use std::mem::MaybeUninit;

use getrandom::SysRng;
use latkex::AnyPublicKey;
use latkex::catalog::Entry;
use latkex::keyfile::KeyFile;

use crate::buffer::{Output, given, input};
use crate::format::{self, LATKEX_DER, LATKEX_PEM, LATKEX_RAW};
use crate::kem::runnable;
use crate::status::{Result, Status, run};

/// A checked public key. With ML-KEM it encapsulates faster than raw bytes do.
pub struct PublicKey(pub(crate) AnyPublicKey);

/// Reads and checks a raw key.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn latkex_public_key_from_bytes(
    kem: Option<&Entry>,
    bytes: *const u8,
    bytes_len: usize,
    key: Option<&mut MaybeUninit<Box<PublicKey>>>,
) -> Status {
    run(|| {
        // SAFETY: the header has each buffer valid for its length.
        let (bytes, key) = (
            unsafe { input("bytes", bytes, bytes_len) }?,
            given("key", key)?,
        );
        key.write(PublicKey(runnable(kem)?.public_key_from_bytes(bytes)?).into());
        Ok(())
    })
}

/// Reads and checks the contents of a key file in PEM or DER, of up to 1 MiB. The key may stand in
/// an X.509 certificate, whose signature, dates and names are not checked.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn latkex_public_key_decode(
    file: *const u8,
    file_len: usize,
    key: Option<&mut MaybeUninit<Box<PublicKey>>>,
) -> Status {
    run(|| {
        // SAFETY: the header has each buffer valid for its length.
        let (file, key) = (
            unsafe { input("file", file, file_len) }?,
            given("key", key)?,
        );
        key.write(PublicKey(format::decode(file)?).into());
        Ok(())
    })
}

/// Gives the room that latkex_public_key_encode() needs.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn latkex_public_key_encoded_size(
    key: Option<&PublicKey>,
    format: c_int,
    size: Option<&mut MaybeUninit<usize>>,
) -> Status {
    run(|| {
        given("size", size)?.write(encode(key, format)?.len());
        Ok(())
    })
}

/// Writes the key in LATKEX_PEM, LATKEX_DER or LATKEX_RAW.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn latkex_public_key_encode(
    key: Option<&PublicKey>,
    format: c_int,
    out: *mut u8,
    capacity: usize,
    written: Option<&mut MaybeUninit<usize>>,
) -> Status {
    run(|| {
        let (bytes, written) = (encode(key, format)?, given("written", written)?);
        // SAFETY: the header has each buffer valid for its length.
        written.write(unsafe { Output::at_least("out", out, capacity, bytes.len()) }?.fill(&bytes));
        Ok(())
    })
}

/// Gives the key's KEM. A file names its own, so compare this pointer with the one you expect.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn latkex_public_key_kem(
    key: Option<&PublicKey>,
    kem: Option<&mut MaybeUninit<&'static Entry>>,
) -> Status {
    run(|| {
        given("kem", kem)?.write(given("key", key)?.0.entry());
        Ok(())
    })
}

/// Makes a fresh secret, and the ciphertext that gives it to the key's owner.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn latkex_public_key_encapsulate(
    key: Option<&PublicKey>,
    ciphertext: *mut u8,
    ciphertext_len: usize,
    shared_secret: *mut u8,
    shared_secret_len: usize,
) -> Status {
    run(|| {
        let key = &given("key", key)?.0;
        // SAFETY: the header has each buffer valid for its length.
        unsafe {
            encapsulate(
                key,
                (ciphertext, ciphertext_len),
                (shared_secret, shared_secret_len),
            )
        }
    })
}

/// Frees the key, which may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn latkex_public_key_free(key: Option<Box<PublicKey>>) {
    drop(key);
}

/// # Safety
///
/// Each pointer is null, or has room for its length.
pub(crate) unsafe fn encapsulate(
    key: &AnyPublicKey,
    (ciphertext, ciphertext_len): (*mut u8, usize),
    (secret, secret_len): (*mut u8, usize),
) -> Result<()> {
    let kem = key.kem();
    // SAFETY: by the contract above.
    let outputs = unsafe {
        (
            Output::exactly(
                "ciphertext",
                ciphertext,
                ciphertext_len,
                kem.ciphertext_bytes(),
            )?,
            Output::exactly("shared_secret", secret, secret_len, kem.shared_bytes())?,
        )
    };
    let (ciphertext, secret) = key.encapsulate(&mut SysRng)?;
    outputs.0.fill(&ciphertext);
    outputs.1.fill(secret.as_bytes());
    Ok(())
}

fn encode(key: Option<&PublicKey>, format: c_int) -> Result<Vec<u8>> {
    let key = &given("key", key)?.0;
    match format {
        LATKEX_PEM => Ok(key.to_pem().as_bytes().into()),
        LATKEX_DER => Ok(key.to_der().as_bytes().into()),
        LATKEX_RAW => Ok(key.as_bytes().into()),
        _ => Err(format::unknown(format)),
    }
}
