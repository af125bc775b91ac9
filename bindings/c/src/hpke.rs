//! Encryption to a public key, one message at a time.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::str::FromStr;

use latkex::hpke::{Aead, Setup};
use zeroize::Zeroizing;

use crate::buffer::{Output, given, input, text};
use crate::public_key::PublicKey;
use crate::secret_key::SecretKey;
use crate::status::{Result, Status, run};

/// An HPKE message is longer than its plaintext by the KEM's ciphertext and by this.
pub const LATKEX_HPKE_TAG_BYTES: usize = 16;

const _: () = assert!(LATKEX_HPKE_TAG_BYTES == Aead::Aes256Gcm.tag_bytes());

/// What sender and receiver must share in HPKE (RFC 9180). None of it is sent. Start from all zeros.
#[repr(C)]
pub struct HpkeSettings {
    /// Names the purpose, so that a message for one cannot be opened for another.
    pub info: *const u8,
    pub info_len: usize,
    /// Is checked with the message.
    pub aad: *const u8,
    pub aad_len: usize,
    /// NULL for "hkdf-sha256". Or "hkdf-sha384", "hkdf-sha512", "shake128", "shake256",
    /// "turboshake128" or "turboshake256".
    pub kdf: *const c_char,
    /// NULL for "aes-256-gcm". Or "aes-128-gcm" or "chacha20-poly1305".
    pub aead: *const c_char,
    /// NULL, or at least 32 random bytes that both parties hold. It needs a `psk_id`.
    pub psk: *const u8,
    pub psk_len: usize,
    pub psk_id: *const u8,
    pub psk_id_len: usize,
}

/// Encrypts a message to a key of ML-KEM or of a hybrid KEM. It does not show who sent it.
///
/// Use the key for nothing else: whoever is shown what it decapsulates can open its messages.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn latkex_hpke_seal(
    key: Option<&PublicKey>,
    settings: Option<&HpkeSettings>,
    plaintext: *const u8,
    plaintext_len: usize,
    message: *mut u8,
    capacity: usize,
    written: Option<&mut MaybeUninit<usize>>,
) -> Status {
    run(|| {
        let (key, written) = (&given("key", key)?.0, given("written", written)?);
        let overhead = key.kem().ciphertext_bytes() + LATKEX_HPKE_TAG_BYTES;
        // SAFETY: the header has each buffer valid for its length, and each name end in zero.
        let ((setup, aad), plaintext, output) = unsafe {
            (
                given("settings", settings)?.read()?,
                input("plaintext", plaintext, plaintext_len)?,
                Output::at_least("message", message, capacity, overhead + plaintext_len)?,
            )
        };
        written.write(output.fill(&setup.seal(key, plaintext, aad)?));
        Ok(())
    })
}

/// Decrypts a message. A `capacity` of `message_len` is always enough.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn latkex_hpke_open(
    key: Option<&SecretKey>,
    settings: Option<&HpkeSettings>,
    message: *const u8,
    message_len: usize,
    plaintext: *mut u8,
    capacity: usize,
    written: Option<&mut MaybeUninit<usize>>,
) -> Status {
    run(|| {
        let (key, written) = (&given("key", key)?.0, given("written", written)?);
        let overhead = key.public_key().kem().ciphertext_bytes() + LATKEX_HPKE_TAG_BYTES;
        let size = message_len.checked_sub(overhead).ok_or_else(|| {
            let cause = format!("message has {message_len} bytes, and the least is {overhead}");
            Status::LatkexWrongLength.because(cause)
        })?;
        // SAFETY: the header has each buffer valid for its length, and each name end in zero.
        let ((setup, aad), message, output) = unsafe {
            (
                given("settings", settings)?.read()?,
                input("message", message, message_len)?,
                Output::at_least("plaintext", plaintext, capacity, size)?,
            )
        };
        written.write(output.fill(&Zeroizing::new(setup.open(key, message, aad)?)));
        Ok(())
    })
}

impl HpkeSettings {
    /// The setup and the associated data.
    ///
    /// # Safety
    ///
    /// The pointers are as [`input`] and [`text`] need them.
    unsafe fn read(&self) -> Result<(Setup<'_>, &[u8])> {
        // SAFETY: by the contract above.
        let (kdf, aead, info, aad, psk, psk_id) = unsafe {
            (
                text(self.kdf),
                text(self.aead),
                input("info", self.info, self.info_len)?,
                input("aad", self.aad, self.aad_len)?,
                input("psk", self.psk, self.psk_len)?,
                input("psk_id", self.psk_id, self.psk_id_len)?,
            )
        };
        let (kdf, aead) = (named(kdf.as_deref())?, named(aead.as_deref())?);
        let base = Setup::new().kdf(kdf).aead(aead).info(info);
        // A pointer whose length was forgotten must not give the base mode.
        Ok(match self.psk.is_null() && self.psk_id.is_null() {
            true => (base, aad),
            false => (base.psk(psk, psk_id), aad),
        })
    }
}

fn named<T: Default + FromStr<Err = latkex::Error>>(name: Option<&str>) -> Result<T> {
    let parsed = name.map_or(Ok(T::default()), str::parse);
    parsed.map_err(|error| Status::LatkexUnknownName.because(error))
}

#[cfg(test)]
mod tests {
    use latkex::hpke::Kdf;
    use latkex::{AnySecretKey, Kem, MlKem512};

    use super::*;

    /// A round trip in C would not show two settings in each other's place.
    #[test]
    fn each_setting_means_what_it_does_in_the_library() {
        let key: AnySecretKey = MlKem512::generate().unwrap().into();
        let (info, aad, psk, id) = (b"info", b"aad", [7; 32], b"id");
        let setup = Setup::new().kdf(Kdf::Shake128).aead(Aead::Aes128Gcm);
        let setup = setup.info(info).psk(&psk, id);
        let message = setup.seal(key.public_key(), b"text", aad).unwrap();

        let settings = HpkeSettings {
            info: info.as_ptr(),
            info_len: info.len(),
            aad: aad.as_ptr(),
            aad_len: aad.len(),
            kdf: c"shake128".as_ptr(),
            aead: c"aes-128-gcm".as_ptr(),
            psk: psk.as_ptr(),
            psk_len: psk.len(),
            psk_id: id.as_ptr(),
            psk_id_len: id.len(),
        };
        let mut text = [0; 4];
        // SAFETY: each pointer is to a live value of its length.
        let status = unsafe {
            latkex_hpke_open(
                Some(&SecretKey(key)),
                Some(&settings),
                message.as_ptr(),
                message.len(),
                text.as_mut_ptr(),
                text.len(),
                Some(&mut MaybeUninit::uninit()),
            )
        };
        assert_eq!((status, &text), (Status::LatkexOk, b"text"));
    }
}
