//! `OSSL_PARAM`, read and written without libcrypto, so that one build loads in every OpenSSL 3.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::{ptr, slice};

use crate::abi::{INTEGER, OCTET_STRING, Result, UNSIGNED_INTEGER, UTF8_PTR, UTF8_STRING};

/// The values in a list.
///
/// # Safety
///
/// `list` must be null or a terminated list whose keys and data are readable for `'a`.
pub(crate) unsafe fn given<'a>(list: *const Param) -> impl Iterator<Item = Given<'a>> {
    // SAFETY: reading stops at the terminator, or at once on null.
    let params = (0..).map_while(move |index| unsafe { list.add(index).as_ref() });
    params.take_while(|param| !param.key.is_null()).map(Given)
}

/// The requests in a list.
///
/// # Safety
///
/// As for [`given`], and the list and its data must be ours to write for `'a`.
pub(crate) unsafe fn requests<'a>(list: *mut Param) -> impl Iterator<Item = Request<'a>> {
    // SAFETY: as above, and each element is yielded once.
    let params = (0..).map_while(move |index| unsafe { list.add(index).as_mut() });
    params.take_while(|param| !param.key.is_null()).map(Request)
}

/// Making one is safe: only code that hands it to [`given`] or to C relies on its pointers.
#[repr(C)]
pub(crate) struct Param {
    key: *const c_char,
    kind: c_uint,
    data: *mut c_void,
    size: usize,
    returned: usize,
}

impl Param {
    pub(crate) const END: Self = Self {
        key: ptr::null(),
        ..Self::described(c"", 0)
    };

    pub(crate) const fn new<T>(key: &'static CStr, kind: c_uint, data: *const [T]) -> Self {
        Self {
            key: key.as_ptr(),
            kind,
            data: data.cast_mut().cast(),
            size: data.len() * size_of::<T>(),
            returned: usize::MAX,
        }
    }

    /// A name and a type, for the lists that say what can be got or set.
    pub(crate) const fn described(key: &'static CStr, kind: c_uint) -> Self {
        Self::new::<u8>(key, kind, ptr::slice_from_raw_parts(ptr::null(), 0))
    }

    pub(crate) fn text(key: &'static CStr, text: &CStr) -> Self {
        // libssl reads up to the terminator, which the size leaves out.
        Self::new(
            key,
            UTF8_STRING,
            ptr::slice_from_raw_parts(text.as_ptr(), text.count_bytes()),
        )
    }

    pub(crate) fn signed(key: &'static CStr, value: &c_int) -> Self {
        Self::new(key, INTEGER, slice::from_ref(value))
    }

    pub(crate) fn unsigned(key: &'static CStr, value: &c_uint) -> Self {
        Self::new(key, UNSIGNED_INTEGER, slice::from_ref(value))
    }
}

/// A value from OpenSSL.
pub(crate) struct Given<'a>(&'a Param);

impl<'a> Given<'a> {
    pub(crate) fn key(&self) -> &'a [u8] {
        // SAFETY: `given` saw that the key is not null, and its caller that it is a C string.
        unsafe { CStr::from_ptr(self.0.key) }.to_bytes()
    }

    pub(crate) fn text(&self) -> Result<&'a str> {
        Ok(str::from_utf8(self.data(UTF8_STRING)?)?.trim_end_matches('\0'))
    }

    pub(crate) fn octets(&self) -> Result<&'a [u8]> {
        self.data(OCTET_STRING)
    }

    fn data(&self, kind: c_uint) -> Result<&'a [u8]> {
        if self.0.kind != kind {
            return Err(WRONG_TYPE.into());
        }
        // SAFETY: the caller of `given` vouched for the data.
        Ok(unsafe { bytes(self.0.data.cast(), self.0.size) })
    }
}

/// A place for a value that OpenSSL wants.
pub(crate) struct Request<'a>(&'a mut Param);

impl Request<'_> {
    pub(crate) fn key(&self) -> &[u8] {
        Given(self.0).key()
    }

    pub(crate) fn set_octets(self, value: &[u8]) -> Result<()> {
        self.write(&[OCTET_STRING], value, value.len())
    }

    pub(crate) fn set_text(self, value: &str) -> Result<()> {
        let terminated = [value.as_bytes(), &[0]].concat();
        self.write(&[UTF8_STRING], &terminated, value.len())
    }

    pub(crate) fn set_static_text(self, value: &'static CStr) -> Result<()> {
        if self.0.kind != UTF8_PTR {
            return Err(WRONG_TYPE.into());
        }
        self.0.returned = value.count_bytes();
        if !self.0.data.is_null() {
            // SAFETY: the data of this type is a pointer, whatever the size says.
            unsafe {
                self.0
                    .data
                    .cast::<*const c_char>()
                    .write_unaligned(value.as_ptr())
            };
        }
        Ok(())
    }

    /// Takes a value that fits both `i32` and `u32`.
    pub(crate) fn set_number(self, value: usize) -> Result<()> {
        let (kinds, value) = (&[INTEGER, UNSIGNED_INTEGER], i32::try_from(value)?);
        match self.0.size {
            0 | 4 => self.write(kinds, &value.to_ne_bytes(), 4),
            8 => self.write(kinds, &i64::from(value).to_ne_bytes(), 8),
            _ => Err(WRONG_TYPE.into()),
        }
    }

    /// A request without room asks only for the size.
    fn write(self, kinds: &[c_uint], value: &[u8], returned: usize) -> Result<()> {
        if !kinds.contains(&self.0.kind) {
            return Err(WRONG_TYPE.into());
        }
        self.0.returned = returned;
        if self.0.data.is_null() {
            return Ok(());
        }
        if self.0.size < value.len() {
            return Err(TOO_SMALL.into());
        }
        // SAFETY: the caller of `requests` vouched for `size` writable bytes, which are not ours.
        unsafe { ptr::copy_nonoverlapping(value.as_ptr(), self.0.data.cast(), value.len()) };
        Ok(())
    }
}

/// # Safety
///
/// `start` must be null, which counts as empty, or have `len` bytes that are readable for `'a`.
pub(crate) unsafe fn bytes<'a>(start: *const u8, len: usize) -> &'a [u8] {
    match start.is_null() {
        true => &[],
        // SAFETY: the caller vouches for it.
        false => unsafe { slice::from_raw_parts(start, len) },
    }
}

pub(crate) const TOO_SMALL: &str = "the output buffer is too small";
const WRONG_TYPE: &str = "a parameter has the wrong type";
