//! Schedules independent hashes onto the lanes of one permutation.

use super::{Function, SHAKE128, State};
use crate::simd::keccak::{Batch, Keccak, Permute, States};
use crate::simd::with_token;

/// One hash in a batch.
pub struct Job<'a> {
    function: Function,
    /// What is left to absorb; `None` once it is padded.
    input: Option<[&'a [u8]; 2]>,
    output: &'a mut [u8],
}

impl<'a> Job<'a> {
    /// Will fill `output` with the hash of the two parts of `input`, joined.
    #[inline]
    pub fn new(function: Function, input: [&'a [u8]; 2], output: &'a mut [u8]) -> Self {
        Self {
            function,
            input: Some(input),
            output,
        }
    }

    /// Moves one block in or out. Returns whether the job needs another permutation.
    #[inline(always)]
    fn advance<const LANES: usize>(&mut self, state: &mut State<LANES>, lane: usize) -> bool {
        let rate = self.function.rate;
        let Some(parts) = &mut self.input else {
            // The commonest case, with a constant length that unrolls.
            if rate == SHAKE128.rate && self.output.len() >= SHAKE128.rate {
                state.squeeze(lane, 0..SHAKE128.rate, &mut self.output);
            } else {
                state.squeeze(lane, 0..rate, &mut self.output);
            }
            return !self.output.is_empty();
        };
        let mut position = 0;
        for part in parts {
            position += state.absorb(lane, position..rate, part);
        }
        if position < rate {
            state.pad(lane, position, rate, self.function.suffix);
            self.input = None;
        }
        true
    }

    fn finish_alone(&mut self, state: &mut State<1>) {
        while self.advance(state, 0) {
            state.permute();
        }
    }
}

/// Runs every job. A lane takes the next job as soon as it is free, so put long jobs first.
pub fn run_batch(jobs: &mut [Job]) {
    with_token!(|cpu| cpu.run_batch(jobs));
}

impl Batch for &mut [Job<'_>] {
    fn run<const LANES: usize>(self, cpu: impl Permute<LANES> + Permute<1>) {
        let (mut state, mut waiting) = (State::<LANES>::default(), self.iter_mut());
        let mut lanes: [Option<&mut Job>; LANES] = core::array::from_fn(|_| waiting.next());
        loop {
            let (mut busy, mut last_busy) = (0, 0);
            for (lane, slot) in lanes.iter_mut().enumerate() {
                while let Some(job) = slot {
                    if job.advance(&mut state, lane) {
                        (busy, last_busy) = (busy + 1, lane);
                        break;
                    }
                    *slot = waiting.next();
                    state.0.0.iter_mut().for_each(|word| word[lane] = 0);
                }
            }
            match &mut lanes[last_busy] {
                None => return,
                // One lane is faster alone, and two are faster together.
                Some(job) if busy == 1 && LANES > 1 => {
                    let words = state.0.0.each_ref().map(|word| [word[last_busy]]);
                    let mut alone = State(States(words));
                    alone.permute();
                    return job.finish_alone(&mut alone);
                }
                Some(_) => cpu.permute(&mut state.0),
            }
        }
    }
}
