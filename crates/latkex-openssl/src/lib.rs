//! An OpenSSL 3 provider that adds latkex's TLS 1.3 groups to unmodified programs.
//!
//! As with OpenSSL's own `EC`, one key type, `latkex`, serves every group and takes the group as a
//! parameter. So it hides none of the ML-KEM key types of OpenSSL 3.5. Its keys serve one exchange
//! and cannot be saved.
//!
//! OpenSSL promises each function here the pointers that `provider-base(7)`, `provider-keymgmt(7)`
//! and `provider-kem(7)` describe. The `SAFETY` notes rest on that.

#![allow(unsafe_code, reason = "this crate is the C boundary")]

mod abi;
mod host;
mod kem;
#[deny(unsafe_code)]
mod key;
mod keymgmt;
mod param;
#[cfg(test)]
mod tests;

use std::ffi::{CStr, CString, c_char, c_int, c_uint, c_void};
use std::ptr;

use abi::{Algorithm, Dispatch, Table, dispatch};
use host::Host;
use param::Param;

/// The entry point that OpenSSL looks for.
///
/// # Safety
///
/// The arguments must be as `provider(7)` describes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn OSSL_provider_init(
    handle: *const c_void,
    offered: *const c_void,
    functions: *mut *const c_void,
    context: *mut *mut c_void,
) -> c_int {
    // SAFETY: `offered` is the core's dispatch table, and the last two are places for our answers.
    unsafe {
        *context = Box::into_raw(Box::new(Host::new(handle, offered.cast()))).cast();
        *functions = FUNCTIONS.0.as_ptr().cast();
    }
    1
}

const KEY_TYPE: &CStr = c"latkex";

static FUNCTIONS: Table<[Dispatch; 7]> = dispatch![
    abi::PROVIDER_TEARDOWN => abi::free::<Host>,
    abi::PROVIDER_GETTABLE_PARAMS => gettable_params,
    abi::PROVIDER_GET_PARAMS => get_params,
    abi::PROVIDER_QUERY_OPERATION => query_operation,
    abi::PROVIDER_GET_REASON_STRINGS => host::reason_strings,
    abi::PROVIDER_GET_CAPABILITIES => get_capabilities,
];

extern "C" fn gettable_params(_: &Host) -> *const Param {
    static GETTABLE: Table<[Param; 5]> = Table([
        Param::described(c"name", abi::UTF8_PTR),
        Param::described(c"version", abi::UTF8_PTR),
        Param::described(c"buildinfo", abi::UTF8_PTR),
        Param::described(c"status", abi::INTEGER),
        Param::END,
    ]);
    GETTABLE.0.as_ptr()
}

unsafe extern "C" fn get_params(host: &Host, params: *mut Param) -> c_int {
    host.status(|| {
        let version =
            CStr::from_bytes_with_nul(concat!(env!("CARGO_PKG_VERSION"), "\0").as_bytes())?;
        // SAFETY: `params` is a list of requests.
        for param in unsafe { param::requests(params) } {
            match param.key() {
                b"name" => param.set_static_text(c"latkex")?,
                b"version" | b"buildinfo" => param.set_static_text(version)?,
                b"status" => param.set_number(1)?,
                _ => {}
            }
        }
        Ok(())
    })
}

extern "C" fn query_operation(
    _: &Host,
    operation: c_int,
    no_store: Option<&mut std::mem::MaybeUninit<c_int>>,
) -> *const Algorithm {
    static KEYMGMT: Table<[Algorithm; 2]> = Algorithm::only(KEY_TYPE, &keymgmt::FUNCTIONS.0);
    static KEM: Table<[Algorithm; 2]> = Algorithm::only(KEY_TYPE, &kem::FUNCTIONS.0);

    if let Some(no_store) = no_store {
        no_store.write(0);
    }
    match operation {
        abi::OP_KEYMGMT => KEYMGMT.0.as_ptr(),
        abi::OP_KEM => KEM.0.as_ptr(),
        _ => ptr::null(),
    }
}

/// Describes each group to libssl.
unsafe extern "C" fn get_capabilities(
    host: &Host,
    capability: *const c_char,
    callback: unsafe extern "C" fn(*const Param, *mut c_void) -> c_int,
    argument: *mut c_void,
) -> c_int {
    const TLS_1_3: c_int = 0x0304;
    const NO_LIMIT: c_int = 0;
    const NEVER: c_int = -1;

    host.status(|| {
        // SAFETY: `capability` is a C string.
        let capability = unsafe { CStr::from_ptr(capability) }.to_bytes();
        // To fail on another capability would make some releases of libssl give up altogether.
        if !capability.eq_ignore_ascii_case(b"TLS-GROUP") {
            return Ok(());
        }
        for group in key::groups() {
            let name = CString::new(group.name())?;
            let (id, bits) = (c_uint::from(group.code_point()), key::security_bits(group));
            let description = [
                Param::text(c"tls-group-name", &name),
                Param::text(c"tls-group-name-internal", &name),
                Param::text(c"tls-group-alg", KEY_TYPE),
                Param::unsigned(c"tls-group-id", &id),
                Param::unsigned(c"tls-group-sec-bits", &bits),
                Param::unsigned(c"tls-group-is-kem", &1),
                Param::signed(c"tls-min-tls", &TLS_1_3),
                Param::signed(c"tls-max-tls", &NO_LIMIT),
                Param::signed(c"tls-min-dtls", &NEVER),
                Param::signed(c"tls-max-dtls", &NEVER),
                Param::END,
            ];
            // SAFETY: the list is terminated, and what it points to outlives the call.
            if unsafe { callback(description.as_ptr(), argument) } == 0 {
                return Err(format!("libssl refused the group {}", group.name()).into());
            }
        }
        Ok(())
    })
}
