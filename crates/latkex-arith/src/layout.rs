//! How a list of values of up to 16 bits lies in bytes.

/// The width of each value, and the order of its bits.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    width: usize,
    big_endian: bool,
}

impl Layout {
    /// The list is the integer `Σ xᵢ·2^(width·i)`, written low byte first.
    #[inline]
    pub const fn little_endian(width: usize) -> Self {
        assert!(1 <= width && width <= 16);
        Self {
            width,
            big_endian: false,
        }
    }

    /// Each value is written high bit first, and each byte fills from its high bit.
    #[inline]
    pub const fn big_endian(width: usize) -> Self {
        Self {
            big_endian: true,
            ..Self::little_endian(width)
        }
    }

    /// The size of `count` values.
    #[inline]
    pub const fn bytes(self, count: usize) -> usize {
        count * self.width / 8
    }

    #[inline(always)]
    pub(crate) const fn width(self) -> usize {
        self.width
    }

    #[inline(always)]
    pub(crate) const fn is_big_endian(self) -> bool {
        self.big_endian
    }

    #[inline(always)]
    pub(crate) const fn mask(self) -> i16 {
        (u16::MAX >> (16 - self.width)) as i16
    }
}
