//! The keys of a KEM.

use getrandom::SysRng;
use latkex::keyfile::KeyFile;
use latkex::{AnyPublicKey, AnySecretKey, SecretBytes, SharedSecret};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use crate::bytes::{AsBytes, Bytes};
use crate::failure::{Failure, run};
use crate::{keyfile, schemes};

/// The private key of a KEM. It may be used again, and by several threads at once.
#[pyclass(module = "latkex", frozen)]
pub(crate) struct PrivateKey(pub(crate) AnySecretKey);

#[pymethods]
impl PrivateKey {
    /// Make a key for a KEM, such as "x-wing" or "frodo976aes-p384".
    #[staticmethod]
    #[pyo3(signature = (scheme, *, allow_study = false))]
    fn generate(py: Python, scheme: &str, allow_study: bool) -> PyResult<Self> {
        run(py, || {
            let kem = schemes::kem(scheme, allow_study)?;
            Ok(Self(kem.generate(&mut SysRng)?))
        })
    }

    /// The key for a secret, uniformly random seed, as private_bytes_raw() gives it.
    #[staticmethod]
    #[pyo3(signature = (scheme, data, *, allow_study = false))]
    fn from_seed_bytes(py: Python, scheme: &str, data: Bytes, allow_study: bool) -> PyResult<Self> {
        run(py, || {
            let kem = schemes::kem(scheme, allow_study)?;
            Ok(Self(kem.secret_key_from_seed(&data)?))
        })
    }

    /// Read and check the long raw key of the scheme's standard, which liboqs stores.
    #[staticmethod]
    #[pyo3(signature = (scheme, data, *, allow_study = false))]
    fn from_expanded_bytes(
        py: Python,
        scheme: &str,
        data: Bytes,
        allow_study: bool,
    ) -> PyResult<Self> {
        run(py, || {
            let key = schemes::kem(scheme, allow_study)?.secret_key_from_bytes(&data)?;
            // As a file, it also gets the check that its two halves belong together.
            let file = key.to_der();
            Ok(Self(KeyFile::decode_among([key.entry()], file.as_bytes())?))
        })
    }

    /// The name of its KEM.
    #[getter]
    fn scheme(&self) -> &str {
        self.0.entry().name()
    }

    /// The key to publish.
    fn public_key(&self) -> PublicKey {
        PublicKey(self.0.public_key().clone())
    }

    /// The shared secret in a ciphertext.
    ///
    /// An altered ciphertext, or one for another key, gives an unrelated secret and no error.
    fn decapsulate(&self, py: Python, ciphertext: Bytes) -> PyResult<AsBytes<SharedSecret>> {
        run(py, || {
            self.0
                .decapsulate(&ciphertext)
                .map(AsBytes)
                .map_err(|error| {
                    if ciphertext.len() != self.0.public_key().kem().shared_bytes() {
                        return error.into();
                    }
                    Failure::Input(format!(
                        "{error}. It may be the shared secret, which must not be sent: \
                     encapsulate() gives the secret first"
                    ))
                })
        })
    }

    /// The key's file, in "pem" or "der". It is not encrypted.
    #[pyo3(signature = (encoding = "pem"))]
    fn private_bytes(&self, py: Python, encoding: &str) -> PyResult<AsBytes<SecretBytes>> {
        keyfile::save(py, &self.0, encoding)
    }

    /// The key's seed. A key that was read from its expanded form has none.
    fn private_bytes_raw(&self) -> PyResult<&[u8]> {
        let why = "the key was stored without its seed: use private_bytes() or expanded_bytes()";
        let seed = self.0.seed().ok_or_else(|| Failure::Input(why.into()))?;
        Ok(seed.as_bytes())
    }

    /// The long raw key of the scheme's standard.
    fn expanded_bytes(&self, py: Python) -> PyResult<AsBytes<SecretBytes>> {
        run(py, || Ok(AsBytes(self.0.to_bytes())))
    }

    fn __repr__(&self) -> String {
        format!("<latkex.PrivateKey {}>", self.scheme())
    }

    fn __copy__(this: Py<Self>) -> Py<Self> {
        this
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(this: Py<Self>, _memo: Py<PyAny>) -> Py<Self> {
        this
    }
}

/// The public key of a KEM. It may be used again, and by several threads at once.
#[pyclass(module = "latkex", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub(crate) struct PublicKey(pub(crate) AnyPublicKey);

#[pymethods]
impl PublicKey {
    /// Read and check a raw key, as public_bytes_raw() gives it.
    #[staticmethod]
    #[pyo3(signature = (scheme, data, *, allow_study = false))]
    fn from_public_bytes(
        py: Python,
        scheme: &str,
        data: Bytes,
        allow_study: bool,
    ) -> PyResult<Self> {
        run(py, || {
            let kem = schemes::kem(scheme, allow_study)?;
            Ok(Self(kem.public_key_from_bytes(&data)?))
        })
    }

    /// The name of its KEM.
    #[getter]
    fn scheme(&self) -> &str {
        self.0.entry().name()
    }

    /// A fresh shared secret, and then the ciphertext that gives it to the key's owner.
    fn encapsulate<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        static RESULT: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let (ciphertext, secret) = run(py, || Ok(self.0.encapsulate(&mut SysRng)?))?;
        (RESULT.import(py, "latkex", "Encapsulation")?).call1((AsBytes(secret), ciphertext))
    }

    /// The key's file, in "pem" or "der".
    #[pyo3(signature = (encoding = "pem"))]
    fn public_bytes(&self, py: Python, encoding: &str) -> PyResult<AsBytes<SecretBytes>> {
        keyfile::save(py, &self.0, encoding)
    }

    /// The raw key.
    fn public_bytes_raw(&self) -> &[u8] {
        self.0.as_bytes()
    }

    /// The hash by which people know the key, in hex, as `latkex inspect` shows it.
    fn fingerprint(&self) -> String {
        self.0.fingerprint().to_string()
    }

    fn __repr__(&self) -> String {
        format!(
            "<latkex.PublicKey {} {}>",
            self.scheme(),
            self.fingerprint()
        )
    }

    fn __copy__(this: Py<Self>) -> Py<Self> {
        this
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(this: Py<Self>, _memo: Py<PyAny>) -> Py<Self> {
        this
    }
}

/// Read a KEM's private key from the contents of a file in PEM or DER.
#[pyfunction]
#[pyo3(signature = (data, *, allow_study = false))]
pub(crate) fn load_private_key(py: Python, data: Bytes, allow_study: bool) -> PyResult<PrivateKey> {
    keyfile::load(py, &data, allow_study, AnySecretKey::entry).map(PrivateKey)
}

/// Read a KEM's public key from the contents of a file in PEM or DER.
///
/// It may stand in an X.509 certificate, whose signature, dates and names are not checked.
#[pyfunction]
#[pyo3(signature = (data, *, allow_study = false))]
pub(crate) fn load_public_key(py: Python, data: Bytes, allow_study: bool) -> PyResult<PublicKey> {
    keyfile::load(py, &data, allow_study, AnyPublicKey::entry).map(PublicKey)
}
