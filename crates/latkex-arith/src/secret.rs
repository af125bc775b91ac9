//! Comparing, choosing, storing and wiping secrets.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

use subtle::{Choice, ConditionallySelectable, ConstantTimeEq};

/// Whether two strings of one length are equal, without showing where they differ.
pub fn equal(a: &[u8], b: &[u8]) -> Choice {
    assert_eq!(a.len(), b.len());
    // `subtle` puts a barrier on each byte, which stops this loop from using vectors.
    a.iter()
        .zip(b)
        .fold(0, |difference, (a, b)| difference | (a ^ b))
        .ct_eq(&0)
}

/// Copies `source` over `target` when `choice` is set.
pub fn assign_if(choice: Choice, target: &mut [u8], source: &[u8]) {
    assert_eq!(target.len(), source.len());
    for (target, source) in target.iter_mut().zip(source) {
        target.conditional_assign(source, choice);
    }
}

/// Zeroes `values` at the speed of `memset`, in a way that the optimiser must keep.
#[inline]
pub fn wipe<T: Copy + Default>(values: &mut [T]) {
    values.fill(T::default());
    zeroize::optimization_barrier(values);
}

/// Marks the point where a value computed from secrets becomes public, and why it may.
#[inline]
pub fn declassify<T: ?Sized>(value: &mut T, reason: &'static str) {
    #[cfg(feature = "taint")]
    if let Some(hook) = ON_DECLASSIFY.get() {
        hook(core::ptr::from_mut(value).cast(), size_of_val(value));
    }
    let _ = (value, reason);
}

/// Told the address and size of each value passed to [`declassify`].
#[cfg(feature = "taint")]
pub static ON_DECLASSIFY: std::sync::OnceLock<fn(*mut u8, usize)> = std::sync::OnceLock::new();

/// An array that is aligned for vectors and wiped on drop.
#[derive(Clone)]
#[repr(align(32))]
pub struct Wiped<T: Copy + Default, const N: usize>(pub [T; N]);

impl<T: Copy + Default, const N: usize> Default for Wiped<T, N> {
    #[inline]
    fn default() -> Self {
        Self([T::default(); N])
    }
}

impl<T: Copy + Default, const N: usize> Deref for Wiped<T, N> {
    type Target = [T; N];

    #[inline]
    fn deref(&self) -> &[T; N] {
        &self.0
    }
}

impl<T: Copy + Default, const N: usize> DerefMut for Wiped<T, N> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T; N] {
        &mut self.0
    }
}

impl<T: Copy + Default, const N: usize> Drop for Wiped<T, N> {
    #[inline]
    fn drop(&mut self) {
        wipe(&mut self.0);
    }
}

/// A heap slice that is aligned for vectors and wiped on drop.
pub struct Buffer<T: Copy + Default> {
    storage: Vec<T>,
    start: usize,
}

impl<T: Copy + Default> Buffer<T> {
    /// `len` zeros.
    pub fn zeroed(len: usize) -> Self {
        let slack = 64 / size_of::<T>();
        let mut storage = vec![T::default(); len + slack];
        // Alignment only buys speed, so it may fail.
        let start = storage.as_ptr().align_offset(64).min(slack);
        storage.truncate(start + len);
        Self { storage, start }
    }

    /// A copy of `values`.
    pub fn copied(values: &[T]) -> Self {
        let mut buffer = Self::zeroed(values.len());
        buffer.copy_from_slice(values);
        buffer
    }
}

impl<T: Copy + Default> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.storage[self.start..]
    }
}

impl<T: Copy + Default> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.storage[self.start..]
    }
}

impl<T: Copy + Default> Drop for Buffer<T> {
    fn drop(&mut self) {
        wipe(&mut self.storage);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comparison_notices_every_bit() {
        for len in [1, 31, 32, 33, 257] {
            let a: Vec<u8> = (0..len).map(|i| (i * 7) as u8).collect();
            assert!(bool::from(equal(&a, &a)));
            for bit in 0..8 * len {
                let mut b = a.clone();
                b[bit / 8] ^= 1 << (bit % 8);
                assert!(!bool::from(equal(&a, &b)), "bit {bit} of {len} bytes");
            }
        }
    }

    #[test]
    fn assignment_follows_the_choice() {
        let mut target = [1, 2];
        assign_if(0.into(), &mut target, &[3, 4]);
        assert_eq!(target, [1, 2]);
        assign_if(1.into(), &mut target, &[3, 4]);
        assert_eq!(target, [3, 4]);
    }
}
