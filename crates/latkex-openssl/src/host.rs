//! The OpenSSL that loaded us: its version, where failures and the log go, and where panics stop.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::io::{self, Write};
use std::mem::transmute;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::SystemTime;
use std::{env, process, ptr};

use crate::abi::{self, Dispatch, Result, Table, dispatch};
use crate::param::Param;

/// Each of our objects holds a copy.
#[derive(Clone, Copy)]
pub(crate) struct Host {
    handle: *const c_void,
    get_params: Option<GetParams>,
    new_error: Option<NewError>,
    set_error: Option<SetError>,
    logs: bool,
}

type GetParams = unsafe extern "C" fn(*const c_void, *mut Param) -> c_int;
type NewError = unsafe extern "C" fn(*const c_void);
type SetError = unsafe extern "C" fn(*const c_void, u32, *const c_char, *mut VaList);

/// Stable Rust cannot make a `va_list`, so our messages take no arguments. On the ABIs that OpenSSL
/// supports, a `va_list` is passed as a pointer, through which at most this much is copied.
type VaList = [u64; 8];

const REASON: c_int = 1;

impl Host {
    /// # Safety
    ///
    /// `offered` must be the core's dispatch table, and `handle` its handle for us.
    pub(crate) unsafe fn new(handle: *const c_void, offered: *const Dispatch) -> Self {
        let find = |id| {
            // SAFETY: reading stops at the table's terminator.
            let entries = (0..).map(|index| unsafe { &*offered.add(index) });
            let mut entries = entries.take_while(|entry| entry.id != 0);
            entries
                .find(|entry| entry.id == id)
                .map_or(ptr::null(), |entry| entry.pointer)
        };
        // SAFETY: these are the types of the functions with these numbers, and null becomes `None`.
        unsafe {
            Self {
                handle,
                logs: env::var_os("LATKEX_LOG")
                    .is_some_and(|value| !value.is_empty() && value != "0"),
                get_params: transmute::<*const c_void, Option<GetParams>>(find(
                    abi::CORE_GET_PARAMS,
                )),
                new_error: transmute::<*const c_void, Option<NewError>>(find(abi::CORE_NEW_ERROR)),
                set_error: transmute::<*const c_void, Option<SetError>>(find(abi::CORE_VSET_ERROR)),
            }
        }
    }

    /// The major and the minor number.
    pub(crate) fn version(self) -> Result<(u32, u32)> {
        const UNKNOWN: &str = "OpenSSL does not give its version";
        let mut text = [ptr::null::<c_char>()];
        let mut request = [
            Param::new(
                c"openssl-version",
                abi::UTF8_PTR,
                &raw mut text as *const [_],
            ),
            Param::END,
        ];
        // SAFETY: the list is terminated, and has room for the pointer that it asks for.
        unsafe { self.get_params.ok_or(UNKNOWN)?(self.handle, request.as_mut_ptr()) };
        // SAFETY: unless it is still null, it points to a constant string of libcrypto's.
        let text = (!text[0].is_null()).then(|| unsafe { CStr::from_ptr(text[0]) });
        let mut numbers = text.ok_or(UNKNOWN)?.to_str()?.split('.');
        let mut next = || numbers.next().unwrap_or_default().parse();
        Ok((next()?, next()?))
    }

    /// Names an exchange on standard error, if `LATKEX_LOG` was set when we were loaded.
    pub(crate) fn log(self, group: &str, role: &str) {
        if self.logs {
            let time = SystemTime::UNIX_EPOCH
                .elapsed()
                .unwrap_or_default()
                .as_secs();
            let pid = process::id();
            // One write, so that the lines of a server's workers do not mix.
            let line = format!("latkex: time={time} pid={pid} role={role} group={group}\n");
            let _ = io::stderr().write_all(line.as_bytes());
        }
    }

    /// Runs `body`, and puts an error or a panic on OpenSSL's error queue.
    pub(crate) fn guard<T>(self, body: impl FnOnce() -> Result<T>) -> Option<T> {
        let outcome = catch_unwind(AssertUnwindSafe(body));
        let outcome = outcome.unwrap_or_else(|_| Err("internal error".into()));
        outcome
            .map_err(|error| self.report(&error.to_string()))
            .ok()
    }

    /// [`Self::guard`] for the functions that return 1 on success and 0 on failure.
    pub(crate) fn status(self, body: impl FnOnce() -> Result<()>) -> c_int {
        self.guard(body).is_some().into()
    }

    fn report(self, message: &str) {
        let format = CString::new(message.replace('%', "%%")).unwrap_or_default();
        if let (Some(new_error), Some(set_error)) = (self.new_error, self.set_error) {
            // SAFETY: the handle lives as long as the provider, and the format takes no arguments.
            unsafe {
                new_error(self.handle);
                set_error(
                    self.handle,
                    REASON as u32,
                    format.as_ptr(),
                    &mut VaList::default(),
                );
            }
        }
    }
}

pub(crate) extern "C" fn reason_strings(_: &Host) -> *const Dispatch {
    static REASONS: Table<[Dispatch; 2]> = dispatch![REASON => c"key exchange failed".as_ptr(),];
    REASONS.0.as_ptr()
}
