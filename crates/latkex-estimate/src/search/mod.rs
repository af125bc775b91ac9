//! The parameters with the least bandwidth for a security level, a failure bound and a key length.
//!
//! ```
//! use latkex_estimate::search::{Family, Goal};
//! use latkex_estimate::Attacker;
//!
//! let goal = Goal::new(Attacker::Classical, 128.0, -40.0, 256)?;
//! let found = goal.search(Family::NewHope, |_done, _total| {})?;
//! assert_eq!(found.n(), 512);
//! # Ok::<(), latkex_estimate::Error>(())
//! ```

mod frodo;
mod newhope;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::error::{Error, check};
use crate::{Attacker, Attacks, Decoding, Failure, Model, Noise};

/// What the parameters must achieve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    attacker: Attacker,
    bits: f64,
    log2_failure: f64,
    key_bits: u32,
    model: Model,
    most_dropped_bits: u32,
    /// `n̄` and `m̄`, where they are given.
    sides: [Option<u32>; 2],
}

impl Goal {
    /// At least `bits` of core-SVP security against `attacker`, a failure probability of at most
    /// `2^log2_failure`, and a raw key of at least `key_bits`.
    pub fn new(
        attacker: Attacker,
        bits: f64,
        log2_failure: f64,
        key_bits: u32,
    ) -> Result<Self, Error> {
        check("security", bits, 1.0..=1024.0)?;
        check("log2 of the failure bound", log2_failure, -4096.0..=-1.0)?;
        check("key bits", key_bits, 1..=4096)?;
        Ok(Self {
            attacker,
            bits,
            log2_failure,
            key_bits,
            model: Model::default(),
            most_dropped_bits: 0,
            sides: [None; 2],
        })
    }

    /// Counts security in another convention. In Frodo's, a Frodo-like set must reach the goal
    /// with its post-reduction level, as in the paper.
    pub fn with_model(self, model: Model) -> Self {
        Self { model, ..self }
    }

    /// Lets a Frodo-like set leave up to `bits` low bits of each entry unsent; see
    /// [`Exchange::with_dropped_bits`](crate::Exchange::with_dropped_bits). They count against its
    /// failure rate, and not towards its security.
    pub fn with_truncation(self, bits: u32) -> Self {
        Self {
            most_dropped_bits: bits,
            ..self
        }
    }

    /// Fixes either side of a Frodo-like set's shared matrix. The first message grows with its
    /// `columns`, `n̄`, and the reply with its `rows`, `m̄`.
    pub fn with_sides(self, columns: Option<u32>, rows: Option<u32>) -> Result<Self, Error> {
        check("columns", columns.unwrap_or(1), 1..=MAX_SIDE)?;
        check("rows", rows.unwrap_or(1), 1..=MAX_SIDE)?;
        Ok(Self {
            sides: [columns, rows],
            ..self
        })
    }

    /// Searches `family` on all cores. Of equally small sets, the one that fails least wins, and
    /// none is weak by [`Attacks::is_weak`].
    ///
    /// `progress` gets the number of candidates done and their total, from any thread.
    pub fn search(
        &self,
        family: Family,
        progress: impl Fn(u64, u64) + Sync,
    ) -> Result<Found, Error> {
        let best = match family {
            Family::Frodo => smallest(&frodo::candidates(self)?, self, progress),
            Family::NewHope => smallest(&newhope::candidates(self), self, progress),
        };
        best.ok_or(Error::NothingFound)
    }
}

const MAX_SIDE: u32 = 4096;

/// Which kind of exchange to search. Noise narrower than σ = 1 is never tried, because it invites
/// attacks that core-SVP leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Family {
    /// Matrices: `n` a multiple of 8, `q` from 2⁸ to 2¹⁶, cross-rounding to up to 8 bits, and the
    /// best 16-bit table for each σ from 1 to 4 in steps of 0.05.
    Frodo,
    /// A ring: `n` a power of two, `q` a prime below 2²⁰ that is 1 modulo `2n`, groups of 2 or 4,
    /// and noise from ψ2 to ψ32.
    NewHope,
}

/// A parameter set that meets the goal.
#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    n: u32,
    q: u64,
    noise: Noise,
    sigma: f64,
    decoding: Decoding,
    matrix: Option<[u32; 2]>,
    dropped_bits: u32,
    key_bits: u32,
    message_bytes: [u64; 2],
    attacks: Attacks,
    failure: Failure,
}

impl Found {
    /// The dimension.
    pub fn n(&self) -> u32 {
        self.n
    }

    /// The modulus.
    pub fn q(&self) -> u64 {
        self.q
    }

    /// The noise of both parties.
    pub fn noise(&self) -> &Noise {
        &self.noise
    }

    /// The standard deviation that the attacks assume; a table approximates its Gaussian.
    pub fn sigma(&self) -> f64 {
        self.sigma
    }

    /// How the key is read.
    pub fn decoding(&self) -> Decoding {
        self.decoding
    }

    /// The sides `[n̄, m̄]` of the shared matrix of a Frodo-like set.
    pub fn matrix(&self) -> Option<[u32; 2]> {
        self.matrix
    }

    /// The low bits of each entry that are not sent: 0 without [`Goal::with_truncation`].
    pub fn dropped_bits(&self) -> u32 {
        self.dropped_bits
    }

    /// The length of the raw key.
    pub fn key_bits(&self) -> u32 {
        self.key_bits
    }

    /// The two bit-packed messages, without the seed of the public matrix or ring element.
    pub fn message_bytes(&self) -> [u64; 2] {
        self.message_bytes
    }

    /// The attacks, in the goal's convention.
    pub fn attacks(&self) -> Attacks {
        self.attacks
    }

    /// The failure probability.
    pub fn failure(&self) -> Failure {
        self.failure
    }

    fn bytes(&self) -> u64 {
        self.message_bytes.iter().sum()
    }
}

/// A parameter set with one number left open. Raising that number adds security and failures, so
/// only its least secure-enough value needs to be tried.
trait Candidate: Sync {
    /// The set with that value, if it meets the goal within `max_bytes`.
    fn complete(&self, goal: &Goal, max_bytes: u64) -> Option<Found>;
}

fn smallest(
    candidates: &[impl Candidate],
    goal: &Goal,
    progress: impl Fn(u64, u64) + Sync,
) -> Option<Found> {
    let (done, least_bytes) = (AtomicU64::new(0), AtomicU64::new(u64::MAX));
    // Only larger sets are ever skipped, so the order in which threads finish cannot matter.
    let found = (candidates.iter().enumerate().par_bridge()).filter_map(|(index, candidate)| {
        let found = candidate.complete(goal, least_bytes.load(Relaxed));
        if let Some(found) = &found {
            least_bytes.fetch_min(found.bytes(), Relaxed);
        }
        progress(done.fetch_add(1, Relaxed) + 1, candidates.len() as u64);
        Some((index, found?))
    });
    let best = found.min_by(|(i, a), (j, b)| {
        (a.bytes().cmp(&b.bytes()))
            .then(a.failure.log2().total_cmp(&b.failure.log2()))
            .then(i.cmp(j))
    });
    best.map(|(_, found)| found)
}
