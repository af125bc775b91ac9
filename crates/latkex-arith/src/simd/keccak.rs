//! What a back end supplies for Keccak, and Keccak-f\[1600\] written once for any kind of word.

/// `LANES` Keccak states, interleaved word by word.
#[derive(Clone)]
#[repr(C, align(64))]
pub(crate) struct States<const LANES: usize>(pub(crate) [[u64; LANES]; 25]);

/// Keccak-f\[1600\] on each of `LANES` states, whether in vectors, in scalar registers or in both.
pub(crate) trait Permute<const LANES: usize>: Copy {
    fn permute(self, states: &mut States<LANES>);
}

pub(crate) trait Keccak: Permute<1> {
    /// The most states that it permutes at once.
    const LANES: usize;

    /// Calls [`Batch::run`] with the number of lanes that suits the batch.
    fn run_batch(self, batch: impl Batch);
}

/// Independent hashes, waiting for a back end to say how many run at once.
pub(crate) trait Batch {
    /// How many hashes there are.
    #[allow(dead_code, reason = "only some kinds of CPU have a choice of widths")]
    fn count(&self) -> usize;

    /// Whether there is about enough work for `lanes` lanes, for as long as the longest hash takes.
    #[allow(dead_code, reason = "only some kinds of CPU have a choice of widths")]
    fn keeps_busy(&self, lanes: usize) -> bool;

    fn run<const LANES: usize>(self, cpu: impl Permute<LANES> + Permute<1>);
}

/// One word of each of several states.
pub(crate) trait Word: Copy {
    fn xor(self, other: Self) -> Self;
    /// `!self & other`
    fn and_not(self, other: Self) -> Self;
    fn rotate(self, bits: u32) -> Self;
    fn xor_constant(self, constant: u64) -> Self;
}

#[inline(always)]
pub(crate) fn permute<W: Word>(state: &mut [W; 25]) {
    let mut other = *state;
    for &[first, second] in ROUND_CONSTANTS.as_chunks().0 {
        round(state, &mut other, first);
        round(&other, state, second);
    }
}

/// Repeats a block for 0 to 4, so that every index and rotation is a constant at any opt-level.
macro_rules! for_five {
    (|$i:ident| $body:expr) => {
        [
            {
                let $i = 0;
                $body
            },
            {
                let $i = 1;
                $body
            },
            {
                let $i = 2;
                $body
            },
            {
                let $i = 3;
                $body
            },
            {
                let $i = 4;
                $body
            },
        ]
    };
}

#[inline(always)]
pub(crate) fn round<W: Word>(a: &[W; 25], out: &mut [W; 25], constant: u64) {
    // θ
    let c = for_five!(|x| a[x]
        .xor(a[x + 5])
        .xor(a[x + 10])
        .xor(a[x + 15])
        .xor(a[x + 20]));
    let d = for_five!(|x| c[(x + 4) % 5].xor(c[(x + 1) % 5].rotate(1)));
    for_five!(|y| {
        // ρ and π gather one row, and χ mixes it.
        let b = for_five!(|x| {
            let column = (x + 3 * y) % 5;
            a[column + 5 * x]
                .xor(d[column])
                .rotate(ROTATIONS[column + 5 * x])
        });
        for_five!(|x| out[x + 5 * y] = b[x].xor(b[(x + 1) % 5].and_not(b[(x + 2) % 5])));
    });
    // ι
    out[0] = out[0].xor_constant(constant);
}

/// FIPS 202, Algorithm 2.
pub(crate) const ROTATIONS: [u32; 25] = {
    let mut table = [0; 25];
    let (mut x, mut y, mut t) = (1, 0, 0);
    while t < 24 {
        table[x + 5 * y] = (t + 1) * (t + 2) / 2 % 64;
        (x, y, t) = (y, (2 * x + 3 * y) % 5, t + 1);
    }
    table
};

/// FIPS 202, Algorithms 5 and 6.
pub(crate) const ROUND_CONSTANTS: [u64; 24] = {
    let mut table = [0; 24];
    let (mut register, mut t) = (1u8, 0);
    while t < 7 * 24 {
        table[t / 7] |= (register as u64 & 1) << ((1 << (t % 7)) - 1);
        register = (register << 1) ^ ((register >> 7) * 0x71);
        t += 1;
    }
    table
};

impl Word for [u64; 1] {
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        [self[0] ^ other[0]]
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        [!self[0] & other[0]]
    }

    #[inline(always)]
    fn rotate(self, bits: u32) -> Self {
        [self[0].rotate_left(bits)]
    }

    #[inline(always)]
    fn xor_constant(self, constant: u64) -> Self {
        [self[0] ^ constant]
    }
}
