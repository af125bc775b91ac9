//! The caller's memory. Each check takes the parameter's name, for its message.

use std::borrow::Cow;
use std::ffi::{CStr, c_char};
use std::{ptr, slice};

use crate::status::{Failure, Result, Status};

pub(crate) fn given<T>(name: &str, pointer: Option<T>) -> Result<T> {
    pointer.ok_or_else(|| null(name))
}

/// # Safety
///
/// `data` is null, or holds `len` bytes that stay as they are until the result's last use.
pub(crate) unsafe fn input<'a>(name: &str, data: *const u8, len: usize) -> Result<&'a [u8]> {
    match len {
        0 => Ok(&[]),
        _ if data.is_null() => Err(null(name)),
        // As a negative number becomes, when it is passed as a size.
        _ if len > isize::MAX as usize => {
            Err(Status::LatkexWrongLength.because(format!("{name} cannot have {len} bytes")))
        }
        // SAFETY: by the contract above, and the two checks.
        _ => Ok(unsafe { slice::from_raw_parts(data, len) }),
    }
}

/// # Safety
///
/// `data` is null, or ends in a zero byte and stays as it is until the result's last use.
pub(crate) unsafe fn text<'a>(data: *const c_char) -> Option<Cow<'a, str>> {
    // SAFETY: by the contract above, and the check.
    (!data.is_null()).then(|| unsafe { CStr::from_ptr(data) }.to_string_lossy())
}

/// Room for `size` bytes. It never becomes a slice, since it may be unset or overlap an input.
pub(crate) struct Output {
    data: *mut u8,
    size: usize,
}

impl Output {
    /// # Safety
    ///
    /// `data` is null, or has room for `capacity` bytes for as long as the result lives.
    pub(crate) unsafe fn at_least(
        name: &str,
        data: *mut u8,
        capacity: usize,
        size: usize,
    ) -> Result<Self> {
        if data.is_null() && capacity.max(size) > 0 {
            return Err(null(name));
        }
        if capacity < size {
            let cause = format!("{name} has room for {capacity} bytes, and needs {size}");
            return Err(Status::LatkexShortBuffer.because(cause));
        }
        Ok(Self { data, size })
    }

    /// # Safety
    ///
    /// As for [`Self::at_least`].
    pub(crate) unsafe fn exactly(
        name: &str,
        data: *mut u8,
        len: usize,
        size: usize,
    ) -> Result<Self> {
        // SAFETY: the contract is the same.
        let output = unsafe { Self::at_least(name, data, len, size) }?;
        if len > size {
            let cause = format!("{name} must have exactly {size} bytes, not {len}");
            return Err(Status::LatkexWrongLength.because(cause));
        }
        Ok(output)
    }

    /// Takes the library's own bytes, and gives their number.
    pub(crate) fn fill(self, bytes: &[u8]) -> usize {
        assert_eq!(bytes.len(), self.size);
        // SAFETY: there is room for `size` bytes, and a copy of none may go to null.
        unsafe { ptr::copy(bytes.as_ptr(), self.data, self.size) };
        self.size
    }
}

fn null(name: &str) -> Failure {
    Status::LatkexNullPointer.because(format!("{name} is null"))
}
