//! Schedules independent hashes onto the lanes of one permutation.

use super::{Function, Reader, SHAKE128, SHAKE256, Sponge, State};
use crate::simd::keccak::{Batch, Keccak, Permute};
use crate::simd::with_token;

/// One hash in a batch, or one stretch of a longer one.
pub struct Job<'a> {
    function: Function,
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
            input,
            output,
            home: Some(home),
        }
    }

    /// Bytes in and out, as a measure of the work that is left.
    #[allow(dead_code, reason = "only some kinds of CPU have a choice of widths")]
    fn len(&self) -> usize {
        self.output.len() + self.input.map_or(0, |[a, b]| a.len() + b.len())
    }

    /// Takes over a lane. Returns whether the job needs a permutation.
    #[inline(always)]
    fn start<const LANES: usize>(&mut self, state: &mut State<LANES>, lane: usize) -> bool {
        let Function { rate, suffix } = self.function;
        if let Some(home) = &self.home {
            state.copy_lane(lane, &home.state, 0);
            return self.advance_by_bytes(state, lane, home.position);
        }
        state.clear_lane(lane);
        // Most of ML-KEM's hashes have this shape.
        if let Some([seed, more]) = self.input
            && let (Ok(seed), 0..8) = (seed.try_into(), more.len())
        {
            state.absorb_seed(lane, seed, more, rate, suffix);
            self.input = None;
            return true;
        }
        self.advance(state, lane)
    }

    /// Moves up to one block in or out. Returns whether the job needs another permutation.
    #[inline(always)]
    fn advance<const LANES: usize>(&mut self, state: &mut State<LANES>, lane: usize) -> bool {
        // The commonest cases have constant lengths, which unroll.
        let (rate, wanted, is_last_use) =
            (self.function.rate, self.output.len(), self.home.is_none());
        match &mut self.input {
            None if rate == SHAKE128.rate && wanted >= rate + usize::from(!is_last_use) => {
                state.squeeze(lane, 0..SHAKE128.rate, &mut self.output);
                wanted > rate
            }
            None if rate == SHAKE256.rate && wanted > rate => {
                state.squeeze(lane, 0..SHAKE256.rate, &mut self.output);
                true
            }
            Some([first, _]) if rate == SHAKE256.rate && first.len() >= rate => {
                state.absorb(lane, 0..SHAKE256.rate, first);
                true
            }
            _ => self.advance_by_bytes(state, lane, 0),
        }
    }

    /// The general case of [`Self::advance`], from any position in the block.
    #[inline(never)]
    fn advance_by_bytes<const LANES: usize>(
        &mut self,
        state: &mut State<LANES>,
        lane: usize,
        mut position: usize,
    ) -> bool {
        let Function { rate, suffix } = self.function;
        if let Some(parts) = &mut self.input {
            for part in parts.iter_mut().filter(|part| !part.is_empty()) {
                position += state.absorb(lane, position..rate, part);
            }
            if position == rate {
                return true;
            }
            if self.home.is_none() {
                state.pad(lane, position, rate, suffix);
                self.input = None;
                return true;
            }
        } else {
            position += state.squeeze(lane, position..rate, &mut self.output);
            if !self.output.is_empty() {
                return true;
            }
        }
        if let Some(home) = &mut self.home {
            home.state.copy_lane(0, state, lane);
            home.position = position;
        }
        false
    }

    /// Takes a state that needs a permutation.
    fn finish_alone(&mut self, state: &mut State<1>) {
        state.permute();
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
            if job.start(&mut state, 0) {
                job.finish_alone(&mut state);
            }
        }
        _ => with_token!(|cpu| cpu.run_batch(jobs)),
    }
}

impl Batch for &mut [Job<'_>] {
    fn count(&self) -> usize {
        self.len()
    }

    fn keeps_busy(&self, lanes: usize) -> bool {
        let lengths = self.iter().map(Job::len);
        lengths.clone().sum::<usize>() >= lanes * lengths.max().unwrap_or(0)
    }

    fn run<const LANES: usize>(self, cpu: impl Permute<LANES> + Permute<1>) {
        let (mut state, mut waiting) = (State::<LANES>::default(), self.iter_mut());
        let mut lanes: [Option<&mut Job>; LANES] = [const { None }; LANES];
        loop {
            let (mut busy, mut last_busy) = (0, 0);
            for (lane, slot) in lanes.iter_mut().enumerate() {
                let mut is_busy = match slot {
                    Some(job) => job.advance(&mut state, lane),
                    None => false,
                };
                while !is_busy {
                    *slot = waiting.next();
                    let Some(job) = slot else { break };
                    is_busy = job.start(&mut state, lane);
                }
                if is_busy {
                    (busy, last_busy) = (busy + 1, lane);
                }
            }
            match &mut lanes[last_busy] {
                None => return,
                // One lane is faster alone, and two are faster together.
                Some(job) if busy == 1 && LANES > 1 => {
                    let mut alone = State::default();
                    alone.copy_lane(0, &state, last_busy);
                    return job.finish_alone(&mut alone);
                }
                Some(_) => cpu.permute(&mut state.0),
            }
        }
    }
}
