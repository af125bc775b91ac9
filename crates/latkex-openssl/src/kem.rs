//! Answering a share and finishing the exchange: `provider-kem(7)`.

use std::ffi::{c_int, c_void};
use std::ptr;

use crate::abi::{self, Dispatch, Result, Table, dispatch};
use crate::host::Host;
use crate::key::Key;
use crate::param::{self, TOO_SMALL};

pub(crate) static FUNCTIONS: Table<[Dispatch; 7]> = dispatch![
    abi::KEM_NEWCTX => new,
    abi::KEM_ENCAPSULATE_INIT => init,
    abi::KEM_ENCAPSULATE => encapsulate,
    abi::KEM_DECAPSULATE_INIT => init,
    abi::KEM_DECAPSULATE => decapsulate,
    abi::KEM_FREECTX => abi::free::<Operation>,
];

pub(crate) struct Operation {
    host: Host,
    /// The `EVP_PKEY_CTX` that owns this operation keeps the key alive.
    key: *const Key,
}

pub(crate) extern "C" fn new(host: &Host) -> Box<Operation> {
    Box::new(Operation {
        host: *host,
        key: ptr::null(),
    })
}

pub(crate) extern "C" fn init(
    operation: &mut Operation,
    key: *const Key,
    _params: *const c_void,
) -> c_int {
    operation.key = key;
    (!key.is_null()).into()
}

/// Without `reply`, it only gives the two sizes.
pub(crate) unsafe extern "C" fn encapsulate(
    operation: &Operation,
    reply: *mut u8,
    reply_len: *mut usize,
    secret: *mut u8,
    secret_len: *mut usize,
) -> c_int {
    // SAFETY: the key is alive, and each length is that of its buffer.
    operation.host.status(|| unsafe {
        let key = operation.key.as_ref().ok_or(NO_KEY)?;
        if reply.is_null() {
            set_len(reply_len, key.reply_bytes());
            set_len(secret_len, key.shared_bytes());
            return Ok(());
        }
        let reply = Output::new(reply, reply_len, key.reply_bytes())?;
        let secret = Output::new(secret, secret_len, key.shared_bytes())?;
        let (sent, shared) = key.encapsulate()?;
        reply.fill(&sent);
        secret.fill(shared.as_bytes());
        Ok(())
    })
}

/// Without `secret`, it only gives the size.
pub(crate) unsafe extern "C" fn decapsulate(
    operation: &Operation,
    secret: *mut u8,
    secret_len: *mut usize,
    reply: *const u8,
    reply_len: usize,
) -> c_int {
    // SAFETY: the key is alive, and each length is that of its buffer.
    operation.host.status(|| unsafe {
        let key = operation.key.as_ref().ok_or(NO_KEY)?;
        if secret.is_null() {
            set_len(secret_len, key.shared_bytes());
            return Ok(());
        }
        // Checked first, so that a small buffer does not use up the key.
        let secret = Output::new(secret, secret_len, key.shared_bytes())?;
        secret.fill(key.decapsulate(param::bytes(reply, reply_len))?.as_bytes());
        Ok(())
    })
}

const NO_KEY: &str = "the operation has no key";

/// A caller's buffer that has room for `needed` bytes.
struct Output {
    start: *mut u8,
    len: *mut usize,
    needed: usize,
}

impl Output {
    /// # Safety
    ///
    /// Unless one of them is null, `start` must have `*len` writable bytes while this value lives.
    unsafe fn new(start: *mut u8, len: *mut usize, needed: usize) -> Result<Self> {
        // SAFETY: `len` is read only if it is not null.
        match start.is_null() || len.is_null() || unsafe { *len } < needed {
            true => Err(TOO_SMALL.into()),
            false => Ok(Self { start, len, needed }),
        }
    }

    fn fill(self, bytes: &[u8]) {
        assert_eq!(bytes.len(), self.needed);
        // SAFETY: `new` saw the room, and `bytes` is an allocation of ours.
        unsafe {
            ptr::copy_nonoverlapping(bytes.as_ptr(), self.start, self.needed);
            *self.len = self.needed;
        }
    }
}

/// # Safety
///
/// `len` must be null or writable.
unsafe fn set_len(len: *mut usize, value: usize) {
    if !len.is_null() {
        // SAFETY: the caller vouches for it.
        unsafe { len.write(value) };
    }
}
