//! The public half of an identity.

use latkex::SecretBytes;
use latkex::ake::AnyPublicIdentity;
use pyo3::prelude::*;

use crate::bytes::{AsBytes, Bytes};
use crate::failure::run;
use crate::{keyfile, schemes};

/// The public half of an identity, which its peers hold.
#[pyclass(module = "latkex.ake", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub(crate) struct PublicIdentity(pub(super) AnyPublicIdentity);

#[pymethods]
impl PublicIdentity {
    /// Read and check a raw key. Its name must be the one that its owner uses.
    #[staticmethod]
    #[pyo3(signature = (scheme, data, *, name = None, allow_study = false))]
    fn from_public_bytes(
        py: Python,
        scheme: &str,
        data: Bytes,
        name: Option<Bytes>,
        allow_study: bool,
    ) -> PyResult<Self> {
        run(py, || {
            let entry = schemes::authenticated(scheme, allow_study)?;
            let key = AnyPublicIdentity::from_bytes(entry, &data)?;
            Ok(Self(key.named(Bytes::or_empty(&name))))
        })
    }

    /// The name of its protocol.
    #[getter]
    fn scheme(&self) -> &str {
        self.0.entry().name()
    }

    /// Its owner's name, which is empty unless one was given.
    #[getter]
    fn name(&self) -> &[u8] {
        self.0.name()
    }

    /// The key's file, in "pem" or "der". It holds the name too.
    #[pyo3(signature = (encoding = "pem"))]
    fn public_bytes(&self, py: Python, encoding: &str) -> PyResult<AsBytes<SecretBytes>> {
        keyfile::save(py, &self.0, encoding)
    }

    /// The raw key, without the name.
    fn public_bytes_raw(&self) -> &[u8] {
        self.0.as_bytes()
    }

    /// The hash by which people know the key, in hex, as `latkex inspect` shows it.
    fn fingerprint(&self) -> String {
        self.0.fingerprint().to_string()
    }

    fn __repr__(&self) -> String {
        let (scheme, fingerprint) = (self.scheme(), self.fingerprint());
        format!("<latkex.ake.PublicIdentity {scheme} {fingerprint}>")
    }
}

/// Read a public identity from the contents of a file in PEM or DER.
#[pyfunction]
#[pyo3(signature = (data, *, allow_study = false))]
pub(crate) fn load_public_identity(
    py: Python,
    data: Bytes,
    allow_study: bool,
) -> PyResult<PublicIdentity> {
    keyfile::load(py, &data, allow_study, AnyPublicIdentity::entry).map(PublicIdentity)
}
