//! The parts of OpenSSL's `core.h` and `core_dispatch.h` that we use, which are fixed for all of 3.x.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::ptr;

/// An error's text goes on OpenSSL's error queue.
pub(crate) type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub(crate) const CORE_GET_PARAMS: c_int = 2;
pub(crate) const CORE_NEW_ERROR: c_int = 5;
pub(crate) const CORE_VSET_ERROR: c_int = 7;

pub(crate) const PROVIDER_TEARDOWN: c_int = 1024;
pub(crate) const PROVIDER_GETTABLE_PARAMS: c_int = 1025;
pub(crate) const PROVIDER_GET_PARAMS: c_int = 1026;
pub(crate) const PROVIDER_QUERY_OPERATION: c_int = 1027;
pub(crate) const PROVIDER_GET_REASON_STRINGS: c_int = 1029;
pub(crate) const PROVIDER_GET_CAPABILITIES: c_int = 1030;

pub(crate) const OP_KEYMGMT: c_int = 10;
pub(crate) const KEYMGMT_NEW: c_int = 1;
pub(crate) const KEYMGMT_GEN_INIT: c_int = 2;
pub(crate) const KEYMGMT_GEN_SET_PARAMS: c_int = 4;
pub(crate) const KEYMGMT_GEN_SETTABLE_PARAMS: c_int = 5;
pub(crate) const KEYMGMT_GEN: c_int = 6;
pub(crate) const KEYMGMT_GEN_CLEANUP: c_int = 7;
pub(crate) const KEYMGMT_FREE: c_int = 10;
pub(crate) const KEYMGMT_GET_PARAMS: c_int = 11;
pub(crate) const KEYMGMT_GETTABLE_PARAMS: c_int = 12;
pub(crate) const KEYMGMT_SET_PARAMS: c_int = 13;
pub(crate) const KEYMGMT_SETTABLE_PARAMS: c_int = 14;
pub(crate) const KEYMGMT_HAS: c_int = 21;
pub(crate) const KEYMGMT_IMPORT: c_int = 40;
pub(crate) const KEYMGMT_IMPORT_TYPES: c_int = 41;
pub(crate) const KEYMGMT_EXPORT: c_int = 42;
pub(crate) const KEYMGMT_EXPORT_TYPES: c_int = 43;
pub(crate) const SELECT_PRIVATE_KEY: c_int = 1;
pub(crate) const SELECT_PUBLIC_KEY: c_int = 2;

pub(crate) const OP_KEM: c_int = 14;
pub(crate) const KEM_NEWCTX: c_int = 1;
pub(crate) const KEM_ENCAPSULATE_INIT: c_int = 2;
pub(crate) const KEM_ENCAPSULATE: c_int = 3;
pub(crate) const KEM_DECAPSULATE_INIT: c_int = 4;
pub(crate) const KEM_DECAPSULATE: c_int = 5;
pub(crate) const KEM_FREECTX: c_int = 6;

pub(crate) const INTEGER: c_uint = 1;
pub(crate) const UNSIGNED_INTEGER: c_uint = 2;
pub(crate) const UTF8_STRING: c_uint = 4;
pub(crate) const OCTET_STRING: c_uint = 5;
pub(crate) const UTF8_PTR: c_uint = 6;

/// A constant table that holds raw pointers.
pub(crate) struct Table<T>(pub(crate) T);

// SAFETY: a table points only to functions and to other constants, and nobody writes to it.
unsafe impl<T> Sync for Table<T> {}

/// `OSSL_DISPATCH`, and `OSSL_ITEM`, which has the same layout. A zero `id` ends a list.
#[repr(C)]
pub(crate) struct Dispatch {
    pub(crate) id: c_int,
    pub(crate) pointer: *const c_void,
}

/// A terminated [`Table`] of [`Dispatch`].
macro_rules! dispatch {
    ($($id:expr => $pointer:expr,)*) => {
        $crate::abi::Table([
            $($crate::abi::Dispatch { id: $id, pointer: $pointer as *const std::ffi::c_void },)*
            $crate::abi::Dispatch { id: 0, pointer: std::ptr::null() },
        ])
    };
}
pub(crate) use dispatch;

/// `OSSL_ALGORITHM`
#[repr(C)]
pub(crate) struct Algorithm {
    names: *const c_char,
    properties: *const c_char,
    functions: *const Dispatch,
    description: *const c_char,
}

impl Algorithm {
    pub(crate) const END: Self = Self {
        names: ptr::null(),
        properties: ptr::null(),
        functions: ptr::null(),
        description: ptr::null(),
    };

    /// The name must live as long as OpenSSL has this.
    pub(crate) fn new(name: &CStr, functions: &'static [Dispatch]) -> Self {
        Self {
            names: name.as_ptr(),
            properties: c"provider=latkex".as_ptr(),
            functions: functions.as_ptr(),
            description: c"Lattice key exchange for TLS 1.3".as_ptr(),
        }
    }
}

/// Takes back an object that OpenSSL was given as a `Box`.
pub(crate) extern "C" fn free<T>(_: Option<Box<T>>) {}
