//! Encryption to a public key.
#![expect(clippy::too_many_arguments, reason = "they are Python's keywords")]

use std::sync::Mutex;

use latkex::SecretBytes;
use latkex::hpke::{self, Setup};
use pyo3::prelude::*;

use crate::bytes::{AsBytes, Bytes};
use crate::failure::{Result, run};
use crate::kem::{PrivateKey, PublicKey};

/// Encrypt one message to a public key.
///
/// info names the purpose, and aad is checked with the message. Neither is sent, and open() needs
/// every keyword to be the same.
#[pyfunction]
#[pyo3(signature = (public_key, plaintext, *, info = None, aad = None, kdf = "hkdf-sha256", aead = "aes-256-gcm", psk = None, psk_id = None))]
pub(crate) fn seal(
    py: Python,
    public_key: &PublicKey,
    plaintext: Bytes,
    info: Option<Bytes>,
    aad: Option<Bytes>,
    kdf: &str,
    aead: &str,
    psk: Option<Bytes>,
    psk_id: Option<Bytes>,
) -> PyResult<Vec<u8>> {
    run(py, || {
        let setup = setup(kdf, aead, &info, &psk, &psk_id)?;
        Ok(setup.seal(&public_key.0, &plaintext, Bytes::or_empty(&aad))?)
    })
}

/// Decrypt a message of seal().
///
/// An altered message, another key or other keywords raise AuthenticationError.
#[pyfunction]
#[pyo3(signature = (private_key, message, *, info = None, aad = None, kdf = "hkdf-sha256", aead = "aes-256-gcm", psk = None, psk_id = None))]
pub(crate) fn open(
    py: Python,
    private_key: &PrivateKey,
    message: Bytes,
    info: Option<Bytes>,
    aad: Option<Bytes>,
    kdf: &str,
    aead: &str,
    psk: Option<Bytes>,
    psk_id: Option<Bytes>,
) -> PyResult<Vec<u8>> {
    run(py, || {
        let setup = setup(kdf, aead, &info, &psk, &psk_id)?;
        Ok(setup.open(&private_key.0, &message, Bytes::or_empty(&aad))?)
    })
}

/// Seals a series of messages under one encapsulation. The keywords are those of seal().
///
/// Never use one in two processes after a fork: both would use the same nonces.
#[pyclass(module = "latkex.hpke", frozen)]
pub(crate) struct Sender {
    /// The KEM's ciphertext, which the Receiver needs first.
    #[pyo3(get)]
    enc: Vec<u8>,
    context: Mutex<hpke::Sender>,
}

#[pymethods]
impl Sender {
    #[new]
    #[pyo3(signature = (public_key, *, info = None, kdf = "hkdf-sha256", aead = "aes-256-gcm", psk = None, psk_id = None))]
    fn new(
        py: Python,
        public_key: &PublicKey,
        info: Option<Bytes>,
        kdf: &str,
        aead: &str,
        psk: Option<Bytes>,
        psk_id: Option<Bytes>,
    ) -> PyResult<Self> {
        run(py, || {
            let (enc, context) = setup(kdf, aead, &info, &psk, &psk_id)?.sender(&public_key.0)?;
            let context = Mutex::new(context);
            Ok(Self { enc, context })
        })
    }

    /// Encrypt the next message.
    #[pyo3(signature = (plaintext, *, aad = None))]
    fn seal(&self, py: Python, plaintext: Bytes, aad: Option<Bytes>) -> PyResult<Vec<u8>> {
        with(py, &self.context, |context| {
            context.seal(&plaintext, Bytes::or_empty(&aad))
        })
    }

    /// A secret of length bytes, which the Receiver gets from the same context.
    fn export(&self, py: Python, context: Bytes, length: usize) -> PyResult<AsBytes<SecretBytes>> {
        with(py, &self.context, |sender| sender.export(&context, length)).map(AsBytes)
    }
}

/// Opens the messages of a Sender, in the order in which they were sealed.
#[pyclass(module = "latkex.hpke", frozen)]
pub(crate) struct Receiver(Mutex<hpke::Receiver>);

#[pymethods]
impl Receiver {
    #[new]
    #[pyo3(signature = (private_key, enc, *, info = None, kdf = "hkdf-sha256", aead = "aes-256-gcm", psk = None, psk_id = None))]
    fn new(
        py: Python,
        private_key: &PrivateKey,
        enc: Bytes,
        info: Option<Bytes>,
        kdf: &str,
        aead: &str,
        psk: Option<Bytes>,
        psk_id: Option<Bytes>,
    ) -> PyResult<Self> {
        run(py, || {
            let setup = setup(kdf, aead, &info, &psk, &psk_id)?;
            Ok(Self(Mutex::new(setup.receiver(&private_key.0, &enc)?)))
        })
    }

    /// Decrypt the next message. After an error, the right message still opens.
    #[pyo3(signature = (ciphertext, *, aad = None))]
    fn open(&self, py: Python, ciphertext: Bytes, aad: Option<Bytes>) -> PyResult<Vec<u8>> {
        with(py, &self.0, |context| {
            context.open(&ciphertext, Bytes::or_empty(&aad))
        })
    }

    /// A secret of length bytes, which the Sender gets from the same context.
    ///
    /// Until a message has opened, nothing shows that the two agree.
    fn export(&self, py: Python, context: Bytes, length: usize) -> PyResult<AsBytes<SecretBytes>> {
        with(py, &self.0, |receiver| receiver.export(&context, length)).map(AsBytes)
    }
}

fn setup<'a>(
    kdf: &str,
    aead: &str,
    info: &'a Option<Bytes>,
    psk: &'a Option<Bytes>,
    psk_id: &'a Option<Bytes>,
) -> Result<Setup<'a>> {
    let base = Setup::new().kdf(kdf.parse()?).aead(aead.parse()?);
    let base = base.info(Bytes::or_empty(info));
    Ok(match (psk, psk_id) {
        (None, None) => base,
        // The library refuses one without the other.
        _ => base.psk(Bytes::or_empty(psk), Bytes::or_empty(psk_id)),
    })
}

/// Threads take turns, so no two messages share a nonce.
fn with<C: Send, T: Send>(
    py: Python,
    context: &Mutex<C>,
    work: impl FnOnce(&mut C) -> latkex::Result<T> + Send,
) -> PyResult<T> {
    run(py, || {
        Ok(work(
            &mut context.lock().expect("no earlier call broke the context"),
        )?)
    })
}
