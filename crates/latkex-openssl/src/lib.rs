//! An OpenSSL 3 provider that adds latkex's TLS 1.3 groups to unmodified programs.
//!
//! Each group is also a key type, unless OpenSSL has one of that name. Keys cannot be saved.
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
mod types;

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr;

use abi::{Algorithm, Dispatch, Table, dispatch};
use host::Host;
use param::Param;
use types::Types;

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
    // SAFETY: `offered` is the core's dispatch table.
    let host = unsafe { Host::new(handle, offered.cast()) };
    host.status(|| {
        let types = Types::new(host)?;
        // SAFETY: these two are places for our answers.
        unsafe {
            *context = Box::into_raw(Box::new(Provider { host, types })).cast();
            *functions = FUNCTIONS.0.as_ptr().cast();
        }
        Ok(())
    })
}

/// The provider's context. The host comes first, so a function that needs no more takes `&Host`.
#[repr(C)]
struct Provider {
    host: Host,
    types: Types,
}

static FUNCTIONS: Table<[Dispatch; 7]> = dispatch![
    abi::PROVIDER_TEARDOWN => abi::free::<Provider>,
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
    provider: &Provider,
    operation: c_int,
    no_store: Option<&mut std::mem::MaybeUninit<c_int>>,
) -> *const Algorithm {
    if let Some(no_store) = no_store {
        no_store.write(0);
    }
    provider
        .types
        .algorithms(operation)
        .map_or(ptr::null(), <[_]>::as_ptr)
}

/// Describes each group to libssl.
unsafe extern "C" fn get_capabilities(
    provider: &Provider,
    capability: *const c_char,
    callback: unsafe extern "C" fn(*const Param, *mut c_void) -> c_int,
    argument: *mut c_void,
) -> c_int {
    provider.host.status(|| {
        // SAFETY: `capability` is a C string.
        let capability = unsafe { CStr::from_ptr(capability) }.to_bytes();
        // To fail on another capability would make some releases of libssl give up altogether.
        if !capability.eq_ignore_ascii_case(b"TLS-GROUP") {
            return Ok(());
        }
        // SAFETY: the list is terminated, and what it points to outlives the call.
        (provider.types).describe_groups(|list| unsafe { callback(list.as_ptr(), argument) } != 0)
    })
}
