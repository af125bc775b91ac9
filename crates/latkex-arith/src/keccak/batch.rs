//! Schedules independent hashes onto the lanes of one permutation.

use super::{Function, Reader, SHAKE128, SHAKE256, Sponge, State};
use crate::simd::keccak::{Batch, Keccak, Permute};
use crate::simd::with_token;

/// One hash in a batch, or one stretch of a longer one.
pub struct Job<'a> {
    function: Function,
    /// How much of the current block is absorbed or read.
    position: usize,
    /// What is left to absorb; `None` once it is padded.
    input: Option<[&'a [u8]; 2]>,
    output: &'a mut [u8],
    /// Where the state comes from and goes back to, if the hash outlives the batch.
    home: Option<&'a mut Sponge>,
}

impl<'a> Job<'a> {
    /// Will fill `output` with the hash of the two parts of `input`, joined.
    #[inline]
    pub fn new(function: Function, input: [&'a [u8]; 2], output: &'a mut [u8]) -> Self {
        Self {
            function,
            position: 0,
            input: Some(input),
            output,
            home: None,
        }
    }

    /// Will do what [`Sponge::absorb`] does.
    #[inline]
    pub fn absorb(sponge: &'a mut Sponge, input: &'a [u8]) -> Self {
        Self::resume(sponge, Some([input, &[]]), &mut [])
    }

    /// Will do what [`Reader::read`] does.
    #[inline]
    pub fn read(reader: &'a mut Reader, output: &'a mut [u8]) -> Self {
        Self::resume(&mut reader.0, None, output)
    }

    #[inline]
    fn resume(home: &'a mut Sponge, input: Option<[&'a [u8]; 2]>, output: &'a mut [u8]) -> Self {
        Self {
            function: home.function,
            position: home.position,
            input,
            output,
            home: Some(home),
        }
    }

    /// Bytes in and out, as a measure of the work that is left.
    fn len(&self) -> usize {
        self.output.len() + self.input.map_or(0, |[a, b]| a.len() + b.len())
    }

    /// Takes over a lane that holds zeros.
    #[inline(always)]
    fn enter<const LANES: usize>(&self, state: &mut State<LANES>, lane: usize) {
        if let Some(home) = &self.home {
            state.copy_lane(lane, &home.state, 0);
        }
    }

    #[inline(always)]
    fn leave<const LANES: usize>(&mut self, state: &State<LANES>, lane: usize) {
        if let Some(home) = &mut self.home {
            home.state.copy_lane(0, state, lane);
            home.position = self.position;
        }
    }

    /// Moves up to one block in or out. Returns whether the job needs another permutation.
    #[inline(always)]
    fn advance<const LANES: usize>(&mut self, state: &mut State<LANES>, lane: usize) -> bool {
        let Function { rate, suffix } = self.function;
        let mut position = core::mem::take(&mut self.position);
        let is_done = if let Some(parts) = &mut self.input {
            // The commonest cases have constant lengths, which unroll.
            if (position, rate) == (0, SHAKE256.rate) && parts[0].len() >= rate {
                state.absorb(lane, 0..SHAKE256.rate, &mut parts[0]);
                return true;
            }
            for part in parts.iter_mut().filter(|part| !part.is_empty()) {
                position += state.absorb(lane, position..rate, part);
            }
            if position < rate && self.home.is_none() {
                state.pad(lane, position, rate, suffix);
                self.input = None;
            }
            position < rate && self.home.is_some()
        } else {
            position += if (position, rate) == (0, SHAKE128.rate) && self.output.len() >= rate {
                state.squeeze(lane, 0..SHAKE128.rate, &mut self.output)
            } else {
                state.squeeze(lane, position..rate, &mut self.output)
            };
            self.output.is_empty()
        };
        if is_done {
            self.position = position;
            self.leave(state, lane);
        }
        !is_done
    }

    fn finish_alone(&mut self, state: &mut State<1>) {
        while self.advance(state, 0) {
            state.permute();
        }
    }
}

/// Runs every job. A lane takes the next job as soon as it is free, so put long jobs first.
pub fn run_batch(jobs: &mut [Job]) {
    match jobs {
        [job] => {
            let mut state = State::default();
            job.enter(&mut state, 0);
            job.finish_alone(&mut state);
        }
        _ => with_token!(|cpu| cpu.run_batch(jobs)),
    }
}

impl Batch for &mut [Job<'_>] {
    fn keeps_busy(&self, lanes: usize) -> bool {
        let lengths = self.iter().map(Job::len);
        lengths.clone().sum::<usize>() >= lanes * lengths.max().unwrap_or(0)
    }

    fn run<const LANES: usize>(self, cpu: impl Permute<LANES> + Permute<1>) {
        let (mut state, mut waiting) = (State::<LANES>::default(), self.iter_mut());
        let mut lanes: [Option<&mut Job>; LANES] =
            core::array::from_fn(|lane| waiting.next().inspect(|job| job.enter(&mut state, lane)));
        loop {
            let (mut busy, mut last_busy) = (0, 0);
            for (lane, slot) in lanes.iter_mut().enumerate() {
                while let Some(job) = slot {
                    if job.advance(&mut state, lane) {
                        (busy, last_busy) = (busy + 1, lane);
                        break;
                    }
                    *slot = waiting.next().inspect(|job| {
                        state.clear_lane(lane);
                        job.enter(&mut state, lane);
                    });
                }
            }
            match &mut lanes[last_busy] {
                None => return,
                // One lane is faster alone, and two are faster together.
                Some(job) if busy == 1 && LANES > 1 => {
                    let mut alone = State::default();
                    alone.copy_lane(0, &state, last_busy);
                    alone.permute();
                    return job.finish_alone(&mut alone);
                }
                Some(_) => cpu.permute(&mut state.0),
            }
        }
    }
}
