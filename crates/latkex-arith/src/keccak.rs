//! SHA-3 and SHAKE (FIPS 202): one stream at a time, or a batch on as many lanes as the CPU has.

mod batch;
mod state;

use state::State;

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
        let Function { rate, suffix } = self.function;
        self.state.pad(0, self.position, rate, suffix);
        self.position = rate;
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

#[cfg(test)]
mod tests {
    use alloc::vec;
    use alloc::vec::Vec;

    use proptest::collection::vec as list;
    use proptest::prelude::{Just, prop_oneof};
    use sha3::Digest;
    use shake::digest::ExtendableOutput;

    use super::*;
    use crate::simd::keccak::{Batch, Permute, States};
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
    fn streams_can_go_in_and_out_of_batches_at_any_point() {
        let length = || prop_oneof![Just(136), Just(168), Just(272), 0..300usize];
        let pieces = list((length(), length(), 0..6usize), 1..6);
        for_all(
            200,
            (bytes(1500), 2..4usize, pieces),
            |(input, index, pieces)| {
                let absorbed = pieces.iter().map(|piece| piece.0).sum();
                let (function, hash) = expected(index, &input[..absorbed], 32);
                let (_, stream) = expected(index, &[], 1500);
                let (mut sponge, mut reader) = (function.sponge(), function.reader(&[]));
                let (mut input, mut read) = (&input[..], Vec::new());
                for (to_absorb, to_read, others) in pieces {
                    let (mut output, mut other_outputs) =
                        (vec![0; to_read], vec![[0; 200]; others]);
                    let mut jobs: Vec<_> = (other_outputs.iter_mut())
                        .map(|output| Job::new(function, [&[], &[]], output))
                        .collect();
                    jobs.push(Job::absorb(
                        &mut sponge,
                        input.split_off(..to_absorb).unwrap(),
                    ));
                    jobs.push(Job::read(&mut reader, &mut output));
                    run_batch(&mut jobs);
                    assert!(
                        other_outputs
                            .iter()
                            .all(|output| stream.starts_with(output))
                    );
                    read.extend(output);
                }
                assert!(stream.starts_with(&read));
                let mut output = [0; 32];
                sponge.finish().read(&mut output);
                assert_eq!(output[..], hash);
            },
        );
    }

    /// Any number of lanes, so that the scheduler is tested beyond those of this CPU.
    #[derive(Clone, Copy)]
    struct OneByOne;

    impl<const LANES: usize> Permute<LANES> for OneByOne {
        fn permute(self, states: &mut States<LANES>) {
            for lane in 0..LANES {
                let mut alone = State(States(states.0.map(|word| [word[lane]])));
                alone.permute();
                for (word, [permuted]) in states.0.iter_mut().zip(alone.0.0) {
                    word[lane] = permuted;
                }
            }
        }
    }

    #[test]
    fn batches_of_mixed_jobs_match_the_library() {
        let shapes = list(
            (
                0..4usize,
                prop_oneof![Just(32), 0..300usize],
                prop_oneof![0..9usize, 0..300usize],
                prop_oneof![Just(336), 0..600usize],
            ),
            0..12,
        );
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
            let jobs = &mut jobs.collect::<Vec<_>>()[..];
            match input[0] % 6 {
                0 => jobs.run::<2>(OneByOne),
                1 => jobs.run::<3>(OneByOne),
                2 => jobs.run::<8>(OneByOne),
                _ => run_batch(jobs),
            }
            assert!(outputs.iter().eq(expected.iter().map(|(_, output)| output)));
        });
    }
}
