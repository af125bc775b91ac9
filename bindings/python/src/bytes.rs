//! Byte strings on their way in and out.

use std::ops::Deref;

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyMemoryView};

/// A bytes-like argument, which no other thread can change.
pub(crate) struct Bytes(PyBackedBytes);

impl Bytes {
    pub(crate) fn or_empty(bytes: &Option<Self>) -> &[u8] {
        bytes.as_deref().unwrap_or_default()
    }
}

impl FromPyObject<'_, '_> for Bytes {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        if let Ok(bytes) = object.cast::<PyBytes>() {
            return Ok(Self(bytes.to_owned().into()));
        }
        // The stable ABI has no buffer protocol before 3.11.
        let copy = PyMemoryView::from(&object)?.call_method0(intern!(object.py(), "tobytes"))?;
        Ok(Self(copy.extract()?))
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

/// A result that Python gets as `bytes`. A secret inside is wiped once it has been copied.
pub(crate) struct AsBytes<T>(pub(crate) T);

impl<'py, T: AsRef<[u8]>> IntoPyObject<'py> for AsBytes<T> {
    type Target = PyBytes;
    type Output = Bound<'py, PyBytes>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        Ok(PyBytes::new(py, self.0.as_ref()))
    }
}
