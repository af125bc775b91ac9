//! KEMs by name, and on bytes.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use getrandom::SysRng;
use latkex::catalog::{self, AnyKem, Entry};

use crate::buffer::{Output, given, input, text};
use crate::public_key::encapsulate;
use crate::status::{Result, Status, run};

/// A KEM's name and sizes.
#[repr(C)]
pub struct KemInfo {
    /// It ends in a zero byte.
    pub name: [c_char; 64],
    pub public_key_bytes: usize,
    pub secret_key_bytes: usize,
    pub seed_bytes: usize,
    pub ciphertext_bytes: usize,
    pub shared_secret_bytes: usize,
}

/// Finds a KEM, such as "x-wing" or "frodo976aes-p384". Case, `-` and `_` do not matter.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn latkex_kem_find(
    name: *const c_char,
    kem: Option<&mut MaybeUninit<&'static Entry>>,
) -> Status {
    run(|| {
        // SAFETY: the header has a name end in a zero byte.
        let (name, kem) = (given("name", unsafe { text(name) })?, given("kem", kem)?);
        let found = catalog::find(kems(), &name).map_err(|unknown| {
            match catalog::find(catalog::standard(), &name) {
                Ok(other) => format!(
                    "{} is not a KEM with reusable keys, as x-wing and frodo976aes-p384 are",
                    other.name()
                ),
                Err(_) => unknown.to_string(),
            }
        });
        kem.write(found.map_err(|cause| Status::LatkexUnknownName.because(cause))?);
        Ok(())
    })
}

/// Lists the KEMs, from an `index` of 0. Past the last one it gives LATKEX_UNKNOWN_NAME.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn latkex_kem_at(
    index: usize,
    kem: Option<&mut MaybeUninit<&'static Entry>>,
) -> Status {
    run(|| {
        let past = || Status::LatkexUnknownName.because(format!("there is no KEM {index}"));
        given("kem", kem)?.write(kems().nth(index).ok_or_else(past)?);
        Ok(())
    })
}

/// Gives a KEM's name and sizes.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn latkex_kem_describe(
    kem: Option<&Entry>,
    info: Option<&mut MaybeUninit<KemInfo>>,
) -> Status {
    run(|| {
        given("info", info)?.write(describe(runnable(kem)?));
        Ok(())
    })
}

/// Makes a key pair, as raw bytes.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn latkex_kem_keypair(
    kem: Option<&Entry>,
    public_key: *mut u8,
    public_key_len: usize,
    secret_key: *mut u8,
    secret_key_len: usize,
) -> Status {
    run(|| {
        let kem = runnable(kem)?;
        let sizes = describe(kem);
        // SAFETY: the header has each buffer valid for its length.
        let (public, secret) = unsafe {
            (
                Output::exactly(
                    "public_key",
                    public_key,
                    public_key_len,
                    sizes.public_key_bytes,
                )?,
                Output::exactly(
                    "secret_key",
                    secret_key,
                    secret_key_len,
                    sizes.secret_key_bytes,
                )?,
            )
        };
        let key = kem.generate(&mut SysRng)?;
        secret.fill(key.to_bytes().as_bytes());
        public.fill(key.public_key().as_bytes());
        Ok(())
    })
}

/// Checks a raw public key, and makes a fresh secret and the ciphertext that gives it to the owner.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn latkex_kem_encapsulate(
    kem: Option<&Entry>,
    public_key: *const u8,
    public_key_len: usize,
    ciphertext: *mut u8,
    ciphertext_len: usize,
    shared_secret: *mut u8,
    shared_secret_len: usize,
) -> Status {
    run(|| {
        // SAFETY: the header has each buffer valid for its length.
        unsafe {
            let raw = input("public_key", public_key, public_key_len)?;
            let key = runnable(kem)?.public_key_from_bytes(raw)?;
            encapsulate(
                &key,
                (ciphertext, ciphertext_len),
                (shared_secret, shared_secret_len),
            )
        }
    })
}

/// Gives the secret in a ciphertext, from a raw secret key.
///
/// An altered ciphertext, or one for another key, gives an unrelated secret and LATKEX_OK.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn latkex_kem_decapsulate(
    kem: Option<&Entry>,
    secret_key: *const u8,
    secret_key_len: usize,
    ciphertext: *const u8,
    ciphertext_len: usize,
    shared_secret: *mut u8,
    shared_secret_len: usize,
) -> Status {
    run(|| {
        let kem = runnable(kem)?;
        // SAFETY: the header has each buffer valid for its length.
        let (key, ciphertext, output) = unsafe {
            (
                input("secret_key", secret_key, secret_key_len)?,
                input("ciphertext", ciphertext, ciphertext_len)?,
                Output::exactly(
                    "shared_secret",
                    shared_secret,
                    shared_secret_len,
                    kem.shared_bytes(),
                )?,
            )
        };
        output.fill(kem.decapsulate(key, ciphertext)?.as_bytes());
        Ok(())
    })
}

pub(crate) fn runnable(kem: Option<&Entry>) -> Result<AnyKem> {
    Ok(given("kem", kem)?.kem().expect("C is given only KEMs"))
}

fn kems() -> impl Iterator<Item = &'static Entry> + Clone {
    catalog::standard().filter(|entry| entry.kem().is_some())
}

fn describe(kem: AnyKem) -> KemInfo {
    let (entry, mut name) = (kem.entry(), [0; 64]);
    for (slot, byte) in name[..63].iter_mut().zip(entry.name().bytes()) {
        *slot = byte as c_char;
    }
    KemInfo {
        name,
        public_key_bytes: entry.public_key_bytes().unwrap_or_default(),
        secret_key_bytes: entry.secret_key_bytes().unwrap_or_default(),
        seed_bytes: kem.seed_bytes(),
        ciphertext_bytes: kem.ciphertext_bytes(),
        shared_secret_bytes: kem.shared_bytes(),
    }
}
