//! The three columns of the draft's parameter table.

use latkex_arith::keccak::{Function, SHAKE128, SHAKE256};

pub(crate) struct Size {
    pub(super) n: usize,
    /// The draft's `D`.
    pub(super) log_q: usize,
    /// The draft's `B`: message bits an entry.
    pub(super) b: usize,
    pub(super) xof: Function,
    /// The draft's `T`, without its last entry, 32767, which no 15-bit value exceeds.
    pub(super) cdf: &'static [i16],
    pub(super) sigma: f64,
}

pub(crate) const SIZE_640: Size = Size {
    n: 640,
    log_q: 15,
    b: 2,
    sigma: 2.8,
    xof: SHAKE128,
    cdf: &[
        4643, 13363, 20579, 25843, 29227, 31145, 32103, 32525, 32689, 32745, 32762, 32766,
    ],
};
pub(crate) const SIZE_976: Size = Size {
    n: 976,
    log_q: 16,
    b: 3,
    sigma: 2.3,
    xof: SHAKE256,
    cdf: &[
        5638, 15915, 23689, 28571, 31116, 32217, 32613, 32731, 32760, 32766,
    ],
};
pub(crate) const SIZE_1344: Size = Size {
    n: 1344,
    log_q: 16,
    b: 4,
    sigma: 1.4,
    xof: SHAKE256,
    cdf: &[9142, 23462, 30338, 32361, 32725, 32765],
};
