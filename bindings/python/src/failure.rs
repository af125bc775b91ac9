//! The library's errors and panics, as the package's exceptions.

use std::panic::{AssertUnwindSafe, catch_unwind};

use latkex::keyfile;
use pyo3::import_exception;
use pyo3::prelude::*;

import_exception!(latkex, Error);
import_exception!(latkex, AuthenticationError);
import_exception!(latkex, InputError);
import_exception!(latkex, SchemeError);

pub(crate) type Result<T, E = Failure> = std::result::Result<T, E>;

/// Runs `work` while other Python threads run.
pub(crate) fn run<T: Send>(py: Python, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    Ok(py.detach(|| guarded(work))?)
}

/// An exception and its message.
#[derive(Debug, PartialEq)]
pub(crate) enum Failure {
    Authentication(String),
    Input(String),
    Scheme(String),
    Other(String),
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Authentication(message) => AuthenticationError::new_err(message),
            Failure::Input(message) => InputError::new_err(message),
            Failure::Scheme(message) => SchemeError::new_err(message),
            Failure::Other(message) => Error::new_err(message),
        }
    }
}

impl From<latkex::Error> for Failure {
    fn from(error: latkex::Error) -> Self {
        let message = error.to_string();
        match error {
            latkex::Error::Authentication { .. } | latkex::Error::UnknownPeer => {
                Self::Authentication(message)
            }
            latkex::Error::Random { .. } => Self::Other(message),
            _ => Self::Input(message),
        }
    }
}

impl From<keyfile::Error> for Failure {
    fn from(error: keyfile::Error) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<latkex_estimate::Error> for Failure {
    fn from(error: latkex_estimate::Error) -> Self {
        Self::Input(error.to_string())
    }
}

/// PyO3's own exception for a panic passes through `except Exception`.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let fault = "a fault in latkex stopped the call; standard error has the details";
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Failure::Other(fault.into())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let outcome = guarded::<()>(|| panic!("planted"));
        assert!(matches!(outcome, Err(Failure::Other(message)) if message.contains("fault")));
    }
}
