//! Frodo (Bos et al. 2016, Figure 1) at any size, with the options of their §3.2.

use alloc::vec;
use alloc::vec::Vec;

use latkex_arith::aes::Stream;
use latkex_arith::any::{Matrix, Packing, Sampler, add_dots, transposed};
use latkex_arith::secret::{Buffer, declassify};

use super::{Family, MAX_DIMENSION, require};
use crate::{Result, SecretBytes};

/// How a Frodo [`OwnSet`](super::OwnSet) gets its key, and what it sends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrodoOptions {
    bits: usize,
    columns: usize,
    rows: usize,
    drop: usize,
}

impl FrodoOptions {
    /// `bits` of key from each entry of an 8 × 8 shared matrix.
    pub const fn new(bits: usize) -> Self {
        Self {
            bits,
            columns: 8,
            rows: 8,
            drop: 0,
        }
    }

    /// Other sides for the shared matrix. The initiator's bytes and work grow with its `columns`,
    /// `n̄`, and the responder's with its `rows`, `m̄`.
    #[must_use]
    pub const fn with_sides(self, columns: usize, rows: usize) -> Self {
        Self {
            columns,
            rows,
            ..self
        }
    }

    /// Round-and-truncate: the low `bits` of each entry are not sent, and the parties agree less often.
    #[must_use]
    pub const fn with_dropped_bits(self, bits: usize) -> Self {
        Self { drop: bits, ..self }
    }
}

#[derive(Debug)]
pub(super) struct Frodo {
    n: usize,
    /// `log₂ q`
    d: usize,
    noise: Sampler,
    options: FrodoOptions,
}

const SEED_BYTES: usize = 16;
const HINT: Packing = Packing::little_endian(1);

impl Frodo {
    pub(super) fn new(n: usize, q: u64, noise: Sampler, options: FrodoOptions) -> Result<Self> {
        let FrodoOptions {
            bits,
            columns,
            rows,
            drop,
        } = options;
        require(
            (1..=MAX_DIMENSION).contains(&n),
            "dimension n",
            "it must be from 1 to 32768",
        )?;
        let is_modulus = q.is_power_of_two() && (8..=1 << 32).contains(&q);
        require(
            is_modulus,
            "modulus q",
            "it must be a power of two, from 2^3 to 2^32",
        )?;
        let d = q.ilog2() as usize;
        let why = "it must be from 1 to log2(q) - 2, which leaves room for the hint and the errors";
        require((1..=d - 2).contains(&bits), "number of bits an entry", why)?;
        let why = "it can be at most log2(q) - bits - 2, or rounding alone would change the key";
        require(drop <= d - 2 - bits, "drop", why)?;
        for (what, side) in [("number of columns", columns), ("number of rows", rows)] {
            require(
                (1..=4096).contains(&side),
                what,
                "it must be from 1 to 4096",
            )?;
            let why = "n times n times it can be at most 2^36, which is seconds for each exchange";
            require((n as u64).pow(2) * side as u64 <= 1 << 36, what, why)?;
        }
        require(
            columns * rows <= 1 << 15,
            "number of rows",
            "rows times columns can be at most 32768",
        )?;
        Ok(Self {
            n,
            d,
            noise,
            options,
        })
    }
}

impl Family for Frodo {
    fn message_bytes(&self) -> [usize; 2] {
        [
            SEED_BYTES + self.sent().bytes(self.n * self.options.columns),
            self.reply_matrix_bytes() + HINT.bytes(self.entries()),
        ]
    }

    fn key_bits(&self) -> usize {
        self.options.bits * self.entries()
    }

    fn kernels(&self) -> &'static str {
        let sides = [self.options.columns, self.options.rows];
        match sides.map(|side| Matrix::has_named_kernels(self.d, side)) {
            [true, true] => "tuned 16-bit",
            [false, false] if self.d > 16 => "general 32-bit",
            [false, false] => "general 16-bit",
            _ => "tuned and general 16-bit",
        }
    }

    /// `B = A·S + E`. The secret is the transpose of `S`.
    fn initiate(&self, stream: &mut Stream) -> (Vec<u8>, Buffer<i32>) {
        let mut first = vec![0; self.message_bytes()[0]];
        stream.fill(&mut first[..SEED_BYTES]);
        declassify(&mut first[..SEED_BYTES], "it is sent in the first message");
        let [s_transposed, mut b] = self.draw(stream, [self.n * self.options.columns; 2]);
        self.a(&first).add_right_product(&s_transposed, &mut b);
        self.round_and_pack(&mut b, &mut first[SEED_BYTES..]);
        declassify(&mut first[..], "it is the first message");
        (first, s_transposed)
    }

    /// `B′ = S′·A + E′` and `V = S′·B + E″`.
    fn respond(&self, first: &[u8], stream: &mut Stream) -> Result<(Vec<u8>, SecretBytes)> {
        let (n, FrodoOptions { columns, rows, .. }) = (self.n, self.options);
        let [s, mut b_prime, mut v] = self.draw(stream, [rows * n, rows * n, self.entries()]);
        self.a(first).add_left_product(&s, &mut b_prime);
        let mut b = self.unpack(&first[SEED_BYTES..], n * columns);
        self.refill(&mut b, stream);
        add_dots(&s, &transposed(&b, n), n, &mut v);

        let mut reply = vec![0; self.message_bytes()[1]];
        let (matrix, hint) = reply.split_at_mut(self.reply_matrix_bytes());
        self.round_and_pack(&mut b_prime, matrix);
        let mut halves = Buffer::copied(&v);
        halves.iter_mut().for_each(|v| *v >>= self.step_bits() - 1);
        HINT.pack(&halves, hint);
        declassify(&mut reply[..], "it is the reply");
        Ok((reply, self.key(v, core::iter::repeat(2))))
    }

    fn finish(&self, s_transposed: &[i32], reply: &[u8]) -> Result<SecretBytes> {
        let (matrix, hint) = reply.split_at(self.reply_matrix_bytes());
        let b_prime = self.unpack(matrix, self.options.rows * self.n);
        let mut w = Buffer::zeroed(self.entries());
        add_dots(&b_prime, s_transposed, self.n, &mut w);
        // The hint says which half of its step `V` was in: round up from ¼ if the upper, else from ¾.
        let hint = HINT.unpack(hint, self.entries());
        Ok(self.key(w, hint.iter().map(|half| 1 + 2 * half)))
    }
}

impl Frodo {
    fn entries(&self) -> usize {
        self.options.columns * self.options.rows
    }

    /// The bits of an entry below those of the key.
    fn step_bits(&self) -> usize {
        self.d - self.options.bits
    }

    fn sent(&self) -> Packing {
        Packing::big_endian(self.d - self.options.drop)
    }

    fn reply_matrix_bytes(&self) -> usize {
        self.sent().bytes(self.options.rows * self.n)
    }

    fn a(&self, first: &[u8]) -> Matrix {
        Matrix::new(
            core::array::from_fn(|i| first[i]),
            self.n,
            self.d,
            self.noise.bound(),
        )
    }

    fn draw<const N: usize>(&self, stream: &mut Stream, sizes: [usize; N]) -> [Buffer<i32>; N] {
        sizes.map(|size| self.noise.draw(size, |random| stream.fill(random)))
    }

    /// Rounds to multiples of `2^drop`, halves up, and packs the bits that are left.
    fn round_and_pack(&self, entries: &mut [i32], bytes: &mut [u8]) {
        let (drop, half) = (self.options.drop, (1 << self.options.drop) >> 1);
        for entry in &mut *entries {
            *entry = entry.wrapping_add(half) >> drop;
        }
        self.sent().pack(entries, bytes);
    }

    fn unpack(&self, bytes: &[u8], count: usize) -> Buffer<i32> {
        let mut entries = self.sent().unpack(bytes, count);
        entries
            .iter_mut()
            .for_each(|entry| *entry <<= self.options.drop);
        entries
    }

    /// Moves each entry to a uniform one of those that round to it. The proof needs a uniform `B`.
    fn refill(&self, b: &mut [i32], stream: &mut Stream) {
        let drop = self.options.drop;
        if drop > 0 {
            let low_bits = Packing::little_endian(drop);
            let mut random = Buffer::zeroed(low_bits.bytes(b.len()));
            stream.fill(&mut random);
            let lows = low_bits.unpack(&random, b.len());
            for (entry, low) in b.iter_mut().zip(lows.iter()) {
                *entry = entry.wrapping_add(low - (1 << (drop - 1)));
            }
        }
    }

    /// The top bits of each entry, after it gains so many quarters of a step.
    fn key(&self, mut entries: Buffer<i32>, quarters: impl Iterator<Item = i32>) -> SecretBytes {
        for (entry, quarters) in entries.iter_mut().zip(quarters) {
            *entry = entry.wrapping_add(quarters << (self.step_bits() - 2)) >> self.step_bits();
        }
        let packing = Packing::big_endian(self.options.bits);
        let mut key = SecretBytes::zeroed(packing.bytes(entries.len()));
        packing.pack(&entries, key.as_mut());
        key
    }
}
