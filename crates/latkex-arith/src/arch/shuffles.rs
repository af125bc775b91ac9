//! Byte shuffles for packing and rejection, computed at compile time.

use crate::layout::Layout;

/// How eight values and their `width` bytes map to each other.
///
/// Big-endian packing is little-endian packing with both the values and the bytes reversed.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Packing {
    /// `2^(8 − s)` for a value that starts at bit `s` of its first byte.
    pub(super) scale: [i16; 16],
    pub(super) first_byte: [u8; 16],
    pub(super) next_bytes: [u8; 16],
    pub(super) value_order: [u8; 16],
    pub(super) byte_order: [u8; 16],
    /// Where [`spans_two_bytes`]: the two bytes of each value.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    pub(super) both_bytes: [u8; 16],
    /// With `both_bytes`, the factor that moves each value to the top of its lane.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    pub(super) lift: [i16; 16],
}

/// Whether no value of this width touches a third byte.
#[inline(always)]
pub(super) const fn spans_two_bytes(width: usize) -> bool {
    matches!(width, 1..=10 | 12 | 16)
}

#[inline(always)]
pub(super) fn for_layout(layout: Layout) -> &'static Packing {
    // A constant, so that the compiler can see into it from the crates that instantiate the kernels.
    const TABLES: &[[Packing; 16]; 2] = &[packings(false), packings(true)];
    &TABLES[usize::from(layout.is_big_endian())][layout.width() - 1]
}

/// Entry `m` moves the 16-bit lanes named by the bits of `m` to the front.
pub(super) static KEEP: [[u8; 16]; 256] = {
    let mut table = [[ZERO; 16]; 256];
    let mut mask = 0;
    while mask < 256 {
        let (mut lane, mut kept) = (0, 0);
        while lane < 8 {
            if mask >> lane & 1 == 1 {
                table[mask][2 * kept] = 2 * lane;
                table[mask][2 * kept + 1] = 2 * lane + 1;
                kept += 1;
            }
            lane += 1;
        }
        mask += 1;
    }
    table
};

const ZERO: u8 = 0x80;

const fn packings(reversed: bool) -> [Packing; 16] {
    let mut tables = [packing(1, reversed); 16];
    let mut width = 2;
    while width <= 16 {
        tables[width - 1] = packing(width, reversed);
        width += 1;
    }
    tables
}

const fn packing(width: usize, reversed: bool) -> Packing {
    let blank = [ZERO; 16];
    let mut table = Packing {
        scale: [0; 16],
        first_byte: blank,
        next_bytes: blank,
        value_order: blank,
        byte_order: blank,
        both_bytes: blank,
        lift: [0; 16],
    };
    let mut i = 0;
    while i < 16 {
        let value = position(i / 2, 8, reversed) as usize;
        let first = value * width / 8;
        if i % 2 == 0 {
            table.first_byte[i] = position(first, width, reversed);
        }
        table.next_bytes[i] = position(first + 1 + i % 2, width, reversed);
        table.scale[i / 2 + 8 * (i % 2)] = 256 >> (value * width % 8);
        table.value_order[i] = (2 * value + i % 2) as u8;
        table.byte_order[i] = position(i, width, reversed);
        if spans_two_bytes(width) {
            table.both_bytes[i] = position(first + i % 2, width, reversed);
            table.lift[i / 2 + 8 * (i % 2)] = 1 << (16 - width - value * width % 8);
        }
        i += 1;
    }
    table
}

const fn position(index: usize, len: usize, reversed: bool) -> u8 {
    match (index < len, reversed) {
        (false, _) => ZERO,
        (true, false) => index as u8,
        (true, true) => (len - 1 - index) as u8,
    }
}
