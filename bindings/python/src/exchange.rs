//! Exchanges whose keys serve once.

use std::sync::Mutex;

use getrandom::SysRng;
use latkex::SecretBytes;
use latkex::catalog::AnyInitiator;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use crate::bytes::{AsBytes, Bytes};
use crate::failure::{Failure, run};
use crate::schemes;

/// The party who began an exchange, and awaits the reply.
#[pyclass(module = "latkex.exchange", frozen)]
pub(crate) struct Initiator {
    /// What to send to the responder.
    #[pyo3(get)]
    message: Vec<u8>,
    secret: Mutex<Option<AnyInitiator>>,
}

#[pymethods]
impl Initiator {
    /// The shared secret. The first call uses the key up, even if it fails.
    fn finish(&self, py: Python, reply: Bytes) -> PyResult<AsBytes<SecretBytes>> {
        run(py, || {
            let why = "the exchange is over: its key serves once, so initiate another";
            let secret = self.secret.lock().expect("taking cannot panic").take();
            let secret = secret.ok_or_else(|| Failure::Input(why.into()))?;
            Ok(AsBytes(secret.finish(&reply)?))
        })
    }
}

/// Begin an exchange. Send the result's message, and give the reply to its finish().
#[pyfunction]
#[pyo3(signature = (scheme, *, allow_study = false))]
pub(crate) fn initiate(py: Python, scheme: &str, allow_study: bool) -> PyResult<Initiator> {
    run(py, || {
        let (message, secret) = schemes::exchange(scheme, allow_study)?.initiate(&mut SysRng)?;
        let secret = Mutex::new(Some(secret));
        Ok(Initiator { message, secret })
    })
}

/// Answer an initiator's message with the shared secret, and then the reply to send.
#[pyfunction]
#[pyo3(signature = (scheme, message, *, allow_study = false))]
pub(crate) fn respond<'py>(
    py: Python<'py>,
    scheme: &str,
    message: Bytes,
    allow_study: bool,
) -> PyResult<Bound<'py, PyAny>> {
    static RESULT: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let (reply, secret) = run(py, || {
        Ok(schemes::exchange(scheme, allow_study)?.respond(&message, &mut SysRng)?)
    })?;
    (RESULT.import(py, "latkex.exchange", "Response")?).call1((AsBytes(secret), reply))
}
