//! SHA-3 and SHAKE (FIPS 202): one stream at a time, or a batch on four lanes.

use crate::secret::wipe;

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
mod batch;
mod permutation;

pub use batch::{Job, run_batch};

/// A member of the Keccak family.
#[derive(Clone, Copy, Debug)]
pub struct Function {
    /// Bytes a block.
    rate: usize,
    /// The domain bits and the first bit of padding.
    suffix: u8,
}

/// SHAKE128.
pub const SHAKE128: Function = Function {
    rate: 168,
    suffix: 0x1f,
};
/// SHAKE256.
pub const SHAKE256: Function = Function {
    rate: 136,
    suffix: 0x1f,
};
/// SHA3-256: read 32 bytes.
pub const SHA3_256: Function = Function {
    rate: 136,
    suffix: 0x06,
};
/// SHA3-512: read 64 bytes.
pub const SHA3_512: Function = Function {
    rate: 72,
    suffix: 0x06,
};

impl Function {
    /// Fills `output` with the hash of the joined `parts`.
    pub fn hash(self, parts: &[&[u8]], output: &mut [u8]) {
        self.reader(parts).read(output);
    }

    /// The endless output for the joined `parts`.
    pub fn reader(self, parts: &[&[u8]]) -> Reader {
        let mut sponge = self.sponge();
        for part in parts {
            sponge.absorb(part);
        }
        sponge.finish()
    }

    /// Starts a hash whose input comes in pieces.
    pub fn sponge(self) -> Sponge {
        Sponge {
            function: self,
            state: State::default(),
            position: 0,
        }
    }
}

/// A hash that is still taking input.
#[derive(Clone)]
pub struct Sponge {
    function: Function,
    state: State<1>,
    position: usize,
}

impl Sponge {
    /// Appends to the input.
    pub fn absorb(&mut self, mut input: &[u8]) {
        loop {
            self.position += self
                .state
                .absorb(0, self.position..self.function.rate, &mut input);
            if self.position < self.function.rate {
                return;
            }
            self.state.permute();
            self.position = 0;
        }
    }

    /// Ends the input.
    pub fn finish(mut self) -> Reader {
        self.state.pad(0, self.position, self.function);
        self.position = self.function.rate;
        Reader(self)
    }
}

/// A hash that is giving output.
pub struct Reader(Sponge);

impl Reader {
    /// Fills `output` with the next bytes.
    pub fn read(&mut self, mut output: &mut [u8]) {
        let Sponge {
            function,
            state,
            position,
        } = &mut self.0;
        while !output.is_empty() {
            if *position == function.rate {
                state.permute();
                *position = 0;
            }
            *position += state.squeeze(0, *position..function.rate, &mut output);
        }
    }
}

/// `LANES` Keccak states, interleaved word by word.
#[derive(Clone)]
#[repr(align(32))]
struct State<const LANES: usize>([[u64; LANES]; 25]);

impl<const LANES: usize> State<LANES> {
    /// XORs the front of `input` into the bytes `room` of a lane, and returns how many it took.
    #[inline(always)]
    fn absorb(&mut self, lane: usize, room: core::ops::Range<usize>, input: &mut &[u8]) -> usize {
        let taken;
        (taken, *input) = input.split_at(room.len().min(input.len()));
        let (head, aligned) = taken.split_at(taken.len().min(room.start.wrapping_neg() % 8));
        let (words, tail) = aligned.as_chunks();
        for (i, &byte) in head.iter().enumerate() {
            self.xor_byte(lane, room.start + i, byte);
        }
        for (state, &word) in self.0[room.start.div_ceil(8)..].iter_mut().zip(words) {
            state[lane] ^= u64::from_le_bytes(word);
        }
        for (i, &byte) in tail.iter().enumerate() {
            self.xor_byte(lane, room.start + taken.len() - tail.len() + i, byte);
        }
        taken.len()
    }

    /// Copies the bytes `ready` of a lane to the front of `output`, and returns how many it gave.
    #[inline(always)]
    fn squeeze(
        &self,
        lane: usize,
        ready: core::ops::Range<usize>,
        output: &mut &mut [u8],
    ) -> usize {
        let count = ready.len().min(output.len());
        let given;
        (given, *output) = core::mem::take(output).split_at_mut(count);
        let (head, aligned) = given.split_at_mut(count.min(ready.start.wrapping_neg() % 8));
        let (words, tail) = aligned.as_chunks_mut();
        for (i, byte) in head.iter_mut().enumerate() {
            *byte = self.byte(lane, ready.start + i);
        }
        for (state, word) in self.0[ready.start.div_ceil(8)..].iter().zip(words) {
            *word = state[lane].to_le_bytes();
        }
        let tail_start = ready.start + count - tail.len();
        for (i, byte) in tail.iter_mut().enumerate() {
            *byte = self.byte(lane, tail_start + i);
        }
        count
    }

    #[inline(always)]
    fn pad(&mut self, lane: usize, position: usize, function: Function) {
        self.xor_byte(lane, position, function.suffix);
        self.xor_byte(lane, function.rate - 1, 0x80);
    }

    #[inline(always)]
    fn byte(&self, lane: usize, position: usize) -> u8 {
        (self.0[position / 8][lane] >> (position % 8 * 8)) as u8
    }

    #[inline(always)]
    fn xor_byte(&mut self, lane: usize, position: usize, byte: u8) {
        self.0[position / 8][lane] ^= u64::from(byte) << (position % 8 * 8);
    }
}

impl<const LANES: usize> Default for State<LANES> {
    fn default() -> Self {
        Self([[0; LANES]; 25])
    }
}

impl<const LANES: usize> Drop for State<LANES> {
    fn drop(&mut self) {
        wipe(self.0.as_flattened_mut());
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec;
    use alloc::vec::Vec;

    use proptest::collection::vec as list;
    use sha3::Digest;
    use shake::digest::ExtendableOutput;

    use super::*;
    use crate::testing::{bytes, for_all};

    /// Function number `index`, and its output according to an outside library.
    fn expected(index: usize, input: &[u8], len: usize) -> (Function, Vec<u8>) {
        let mut output = vec![0; len];
        match index {
            0 => return (SHA3_256, sha3::Sha3_256::digest(input).to_vec()),
            1 => return (SHA3_512, sha3::Sha3_512::digest(input).to_vec()),
            2 => shake::Shake128::digest_xof(input, &mut output),
            _ => shake::Shake256::digest_xof(input, &mut output),
        }
        ([SHAKE128, SHAKE256][index - 2], output)
    }

    #[test]
    fn streams_match_the_library_at_every_length_and_any_split() {
        for_all(2, (bytes(350), 1..200usize), |(input, piece)| {
            for len in (0..=input.len()).step_by(if cfg!(miri) { 167 } else { 1 }) {
                for index in 0..4 {
                    let (function, expected) = expected(index, &input[..len], 400);
                    let mut reader =
                        function.reader(&input[..len].chunks(piece).collect::<Vec<_>>());
                    let mut output = vec![0; expected.len()];
                    output
                        .chunks_mut(len % 190 + 1)
                        .for_each(|piece| reader.read(piece));
                    assert_eq!(output, expected);
                }
            }
        });
    }

    #[test]
    fn batches_of_mixed_jobs_match_the_library() {
        let shapes = list((0..4usize, 0..300usize, 0..300usize, 0..600usize), 0..12);
        for_all(300, (bytes(600), shapes), |(input, shapes)| {
            let expected: Vec<_> = shapes
                .iter()
                .map(|&(index, a, b, len)| expected(index, &input[..a + b], len))
                .collect();
            let mut outputs: Vec<_> = expected
                .iter()
                .map(|(_, output)| vec![0; output.len()])
                .collect();
            let jobs = shapes.iter().zip(&expected).zip(&mut outputs).map(
                |((&(_, a, b, _), (function, _)), output)| {
                    Job::new(*function, [&input[..a], &input[a..a + b]], output)
                },
            );
            run_batch(&mut jobs.collect::<Vec<_>>());
            assert!(outputs.iter().eq(expected.iter().map(|(_, output)| output)));
        });
    }
}
