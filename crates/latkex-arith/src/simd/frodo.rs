//! What a back end supplies for Frodo: AES, and, if it can beat the shared ones, matrix products.

use alloc::boxed::Box;
use core::panic::{RefUnwindSafe, UnwindSafe};

/// Rows of `A` come in multiples of this many.
pub(crate) const BAND: usize = 4;

/// Sixteen blocks of AES: enough in flight to hide the latency of a round.
pub(crate) const CHUNK: usize = 256;

pub(crate) trait Aes: Copy {
    /// The n × n matrix whose entries `j..j + 8` of row `i` are AES-128 of the 16-bit words
    /// `i, j, 0, …, 0`. `n` is a multiple of 16, and at most 2¹⁶.
    fn aes_rows(self, key: &[u8; 16], n: usize) -> Box<dyn Rows>;

    /// AES-256 under a secret key, which it must wipe on drop.
    fn aes_counter(self, key: &[u8; 32]) -> Box<dyn Counter>;
}

/// The source of the public matrix `A`.
pub(crate) trait Rows {
    /// Fills `rows` with a multiple of [`BAND`] rows from row `first` on, as little-endian words.
    fn generate(&self, first: usize, rows: &mut [u8]);

    /// How many rows at a time keep the generator busy: a multiple of [`BAND`].
    fn height(&self) -> usize {
        BAND
    }
}

pub(crate) trait Counter: Send + Sync + UnwindSafe + RefUnwindSafe {
    /// Fills `chunks` with the encryptions of the little-endian numbers from `first` on.
    fn encrypt(&self, first: u64, chunks: &mut [[u8; CHUNK]]);
}

/// A back end's own kernels for a [`Product`]. Each may decline, by returning false with the sum
/// untouched; `matrix` then does the work on the back end's lanes.
pub(crate) trait Products: Copy {
    /// For the matrix of [`Aes::aes_rows`], so that rows can be multiplied as they are encrypted.
    fn try_aes_product(self, _key: &[u8; 16], _product: &mut Product) -> bool {
        false
    }

    /// For any matrix.
    fn try_product(self, _a: &dyn Rows, _product: &mut Product) -> bool {
        false
    }
}

/// A product of the n × n matrix `A` and a secret, to be added to `sum` modulo 2¹⁶.
pub(crate) struct Product<'a> {
    pub(crate) side: Side,
    /// A multiple of 16.
    pub(crate) n: usize,
    /// Eight rows of `n`.
    pub(crate) secret: &'a [i16],
    /// Whether the scheme keeps each entry of the secret within `[−127, 127]`. This is public.
    #[allow(dead_code, reason = "only some kinds of CPU multiply bytes")]
    pub(crate) fits_bytes: bool,
    pub(crate) sum: &'a mut [i16],
}

/// Where the secret stands.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    /// `secret·A`, whose sum is eight rows of `n`.
    Left,
    /// `A·secretᵀ`, whose sum is `n` rows of eight.
    Right,
}
