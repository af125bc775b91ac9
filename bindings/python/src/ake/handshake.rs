//! An exchange that is under way.

use std::sync::Mutex;

use latkex::SharedSecret;
use latkex::ake::{self, AnyPublicIdentity};
use pyo3::prelude::*;

use super::public::PublicIdentity;
use crate::bytes::{AsBytes, Bytes};
use crate::failure::{Failure, Result, run};

/// One party's side of an exchange.
///
/// Send its message unless that is empty. Then finish() if it is_done, or else give the peer's
/// answer to step().
#[pyclass(module = "latkex.ake", frozen)]
pub(crate) struct Handshake(Mutex<State>);

#[pymethods]
impl Handshake {
    /// What to send now. It is empty when the peer had the last word.
    #[getter]
    fn message(&self, py: Python) -> PyResult<Vec<u8>> {
        self.with(py, |state| Ok(state.message.clone()))
    }

    /// Whether the key is ready. That does not say that anyone else has it.
    #[getter]
    fn is_done(&self, py: Python) -> PyResult<bool> {
        self.with(py, |state| Ok(state.claimed.is_some()))
    }

    /// The only other party who can have the key, or None until it is ready.
    ///
    /// Under FSXY anyone can have sent the messages. Grant nothing until the peer has used the key.
    #[getter]
    fn claimed_peer(&self, py: Python) -> PyResult<Option<PublicIdentity>> {
        self.with(py, |state| Ok(state.claimed.clone().map(PublicIdentity)))
    }

    /// The peer, once it has proved that it took part. Only Peikert's exchange has that proof.
    #[getter]
    fn confirmed_peer(&self, py: Python) -> PyResult<Option<PublicIdentity>> {
        self.with(py, |state| Ok(state.confirmed.clone().map(PublicIdentity)))
    }

    /// Take the peer's next message. An error ends the exchange.
    fn step(&self, py: Python, message: Bytes) -> PyResult<()> {
        self.with(py, |state| {
            let running = std::mem::take(state).running.ok_or_else(over)?;
            *state = running.step(&message)?.into();
            Ok(())
        })
    }

    /// The key of 32 bytes, which is given once.
    fn finish(&self, py: Python) -> PyResult<AsBytes<SharedSecret>> {
        self.with(py, |state| {
            Ok(AsBytes(state.running.take().ok_or_else(over)?.finish()?))
        })
    }
}

impl Handshake {
    fn with<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut State) -> Result<T> + Send,
    ) -> PyResult<T> {
        run(py, || work(&mut *self.0.lock().map_err(|_| over())?))
    }
}

impl From<ake::Handshake> for Handshake {
    fn from(running: ake::Handshake) -> Self {
        Self(Mutex::new(running.into()))
    }
}

/// The library's handshake is consumed by `finish`, and these facts outlive it.
#[derive(Default)]
struct State {
    running: Option<ake::Handshake>,
    message: Vec<u8>,
    claimed: Option<AnyPublicIdentity>,
    confirmed: Option<AnyPublicIdentity>,
}

impl From<ake::Handshake> for State {
    fn from(running: ake::Handshake) -> Self {
        Self {
            message: running.message().to_vec(),
            claimed: running.claimed_peer().cloned(),
            confirmed: running.confirmed_peer().cloned(),
            running: Some(running),
        }
    }
}

fn over() -> Failure {
    Failure::Input("the handshake is over: it has failed, or has given its key".into())
}
