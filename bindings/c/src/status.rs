//! Status codes, and the message that goes with the last one.

use std::cell::Cell;
use std::ffi::{c_char, c_int};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use latkex::keyfile;

/// How a call ended. Later releases may add codes.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(clippy::enum_variant_names, reason = "C has one namespace")]
pub enum Status {
    LatkexOk = 0,
    LatkexNullPointer = 1,
    /// An output has too little room.
    LatkexShortBuffer = 2,
    /// An input has the wrong size or is past a limit, or an output of a fixed size is too long.
    LatkexWrongLength = 3,
    /// No KEM, KDF, cipher or format has this name or number.
    LatkexUnknownName = 4,
    /// A key, ciphertext, file or setting fails a check.
    LatkexInvalidInput = 5,
    /// The message was altered, or is for another key or other settings.
    LatkexAuthenticationFailed = 6,
    /// The operating system gave no randomness.
    LatkexRandomFailed = 7,
    /// A fault in latkex. Standard error has the details.
    LatkexInternalError = 8,
}

/// What a status means, as static text. It is never NULL.
#[unsafe(no_mangle)]
pub extern "C" fn latkex_status_message(status: c_int) -> *const c_char {
    let messages = [
        (Status::LatkexOk, c"success"),
        (Status::LatkexNullPointer, c"a pointer is null"),
        (Status::LatkexShortBuffer, c"a buffer is too short"),
        (Status::LatkexWrongLength, c"a length is wrong"),
        (Status::LatkexUnknownName, c"a name is unknown"),
        (Status::LatkexInvalidInput, c"an input is invalid"),
        (Status::LatkexAuthenticationFailed, c"authentication failed"),
        (Status::LatkexRandomFailed, c"the random generator failed"),
        (Status::LatkexInternalError, c"a fault in latkex"),
    ];
    let found = messages.iter().find(|(code, _)| *code as c_int == status);
    found.map_or(c"not a status", |(_, text)| text).as_ptr()
}

/// The cause of this thread's last failure, such as "the ciphertext has 32 bytes, not 1120".
///
/// It is never NULL, holds no secret, and lasts until the thread's next failure or its end.
#[unsafe(no_mangle)]
pub extern "C" fn latkex_last_error() -> *const c_char {
    LAST_ERROR.with(|text| text.as_ptr().cast())
}

thread_local! {
    /// An array needs no destructor, which would keep the library from being unloaded.
    static LAST_ERROR: Cell<[u8; MESSAGE_BYTES]> = const { Cell::new([0; MESSAGE_BYTES]) };
}

const MESSAGE_BYTES: usize = 256;

pub(crate) type Result<T, E = Failure> = std::result::Result<T, E>;

pub(crate) struct Failure(Status, String);

impl Status {
    pub(crate) fn because(self, cause: impl Display) -> Failure {
        Failure(self, cause.to_string())
    }
}

/// Runs the body of an exported function.
pub(crate) fn run(body: impl FnOnce() -> Result<()>) -> Status {
    let fault = |_| Err(Status::LatkexInternalError.because("a fault in latkex stopped the call"));
    let Err(Failure(status, mut cause)) =
        catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(fault)
    else {
        return Status::LatkexOk;
    };
    while cause.len() >= MESSAGE_BYTES {
        cause.pop();
    }
    let mut text = [0; MESSAGE_BYTES];
    text[..cause.len()].copy_from_slice(cause.as_bytes());
    LAST_ERROR.set(text);
    status
}

impl From<latkex::Error> for Failure {
    fn from(error: latkex::Error) -> Self {
        let status = match error {
            latkex::Error::Length { .. } => Status::LatkexWrongLength,
            latkex::Error::Authentication { .. } => Status::LatkexAuthenticationFailed,
            latkex::Error::Random { .. } => Status::LatkexRandomFailed,
            _ => Status::LatkexInvalidInput,
        };
        status.because(error)
    }
}

impl From<keyfile::Error> for Failure {
    fn from(error: keyfile::Error) -> Self {
        Status::LatkexInvalidInput.because(error)
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;

    fn last_error() -> String {
        let text = LAST_ERROR.get();
        let text = CStr::from_bytes_until_nul(&text).unwrap();
        text.to_str().unwrap().into()
    }

    #[test]
    fn a_panic_becomes_a_status() {
        assert_eq!(run(|| panic!("planted")), Status::LatkexInternalError);
        assert!(last_error().contains("fault"));
    }

    #[test]
    fn a_long_cause_is_cut_between_characters() {
        run(|| Err(Status::LatkexUnknownName.because("é".repeat(200))));
        assert_eq!(last_error(), "é".repeat(127));
    }
}
