//! A party's own key.

use getrandom::SysRng;
use latkex::SecretBytes;
use latkex::ake::{AnyIdentity, AnyPublicIdentity, Fingerprint};
use pyo3::prelude::*;

use super::handshake::Handshake;
use super::public::PublicIdentity;
use crate::bytes::{AsBytes, Bytes};
use crate::failure::run;
use crate::{keyfile, schemes};

/// A party's private key for one protocol.
///
/// Both parties give the same context, which says what the agreed key is for.
#[pyclass(module = "latkex.ake", frozen)]
pub(crate) struct Identity(AnyIdentity);

#[pymethods]
impl Identity {
    /// Make a key for a protocol, such as "peikert-ml-dsa-65". Agreed keys depend on its name.
    #[staticmethod]
    #[pyo3(signature = (scheme, *, name = None, allow_study = false))]
    fn generate(
        py: Python,
        scheme: &str,
        name: Option<Bytes>,
        allow_study: bool,
    ) -> PyResult<Self> {
        run(py, || {
            let entry = schemes::authenticated(scheme, allow_study)?;
            let key = AnyIdentity::generate(entry, &mut SysRng)?;
            Ok(Self(key.named(Bytes::or_empty(&name))))
        })
    }

    /// The name of its protocol.
    #[getter]
    fn scheme(&self) -> &str {
        self.0.entry().name()
    }

    /// The key to give to peers.
    fn public_key(&self) -> PublicIdentity {
        PublicIdentity(self.0.public().clone())
    }

    /// The key's file, in "pem" or "der". It is not encrypted.
    #[pyo3(signature = (encoding = "pem"))]
    fn private_bytes(&self, py: Python, encoding: &str) -> PyResult<AsBytes<SecretBytes>> {
        keyfile::save(py, &self.0, encoding)
    }

    /// Begin an exchange with a peer who expects this party, and will accept() it.
    #[pyo3(signature = (peer, *, context))]
    fn start(&self, py: Python, peer: &PublicIdentity, context: Bytes) -> PyResult<Handshake> {
        run(py, || {
            Ok(self.0.start(&peer.0, &context, &mut SysRng)?.into())
        })
    }

    /// Take the first message of the peer's start().
    #[pyo3(signature = (peer, message, *, context))]
    fn accept(
        &self,
        py: Python,
        peer: &PublicIdentity,
        message: Bytes,
        context: Bytes,
    ) -> PyResult<Handshake> {
        run(py, || {
            let handshake = self.0.accept(&peer.0, &context, &message, &mut SysRng)?;
            Ok(handshake.into())
        })
    }

    /// Begin an exchange with a peer who must be told who is calling, and will answer() it.
    #[pyo3(signature = (peer, *, context))]
    fn call(&self, py: Python, peer: &PublicIdentity, context: Bytes) -> PyResult<Handshake> {
        run(py, || {
            Ok(self.0.call(&peer.0, &context, &mut SysRng)?.into())
        })
    }

    /// Take the first message of a call() from any of peers.
    #[pyo3(signature = (peers, message, *, context))]
    fn answer(&self, peers: &Bound<PyAny>, message: Bytes, context: Bytes) -> PyResult<Handshake> {
        let known = (peers.try_iter()?)
            .map(|peer| Ok(peer?.cast::<PublicIdentity>()?.get().0.clone()))
            .collect::<PyResult<Vec<AnyPublicIdentity>>>()?;
        let lookup =
            |caller: &Fingerprint| known.into_iter().find(|peer| peer.fingerprint() == *caller);
        run(peers.py(), || {
            let handshake = self.0.answer(lookup, &context, &message, &mut SysRng)?;
            Ok(handshake.into())
        })
    }

    fn __repr__(&self) -> String {
        format!("<latkex.ake.Identity {}>", self.scheme())
    }
}

/// Read an identity from the contents of a file in PEM or DER.
#[pyfunction]
#[pyo3(signature = (data, *, allow_study = false))]
pub(crate) fn load_identity(py: Python, data: Bytes, allow_study: bool) -> PyResult<Identity> {
    keyfile::load(py, &data, allow_study, AnyIdentity::entry).map(Identity)
}
