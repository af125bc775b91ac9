//! Counting the failures of the real code.

use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use chacha20::ChaCha8Rng;
use chacha20::rand_core::SeedableRng;
use latkex::catalog::Entry;
use latkex_estimate::{parse, wilson_interval};
use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::spec::OwnSet;
use crate::failure::usage;
use crate::output;

#[derive(clap::Args)]
pub(super) struct SimulateArgs {
    /// Also run the scheme N times on all cores, and count how often the parties disagree
    #[arg(long, value_name = "N", value_parser = parse::whole::<u64>, conflicts_with = "OwnArgs")]
    simulate: Option<u64>,

    /// Repeat an earlier simulation [default: random, and printed]
    #[arg(long, value_parser = parse::whole::<u32>, requires = "simulate")]
    seed: Option<u32>,
}

pub(super) struct Simulation {
    pub(super) runs: u64,
    pub(super) failures: u64,
    /// Holds the true rate with 95 % confidence.
    pub(super) interval: RangeInclusive<f64>,
    pub(super) seed: u32,
}

impl Simulation {
    pub(super) fn rate(&self) -> f64 {
        self.failures as f64 / self.runs as f64
    }
}

impl SimulateArgs {
    pub(super) fn is_asked(&self) -> bool {
        self.simulate.is_some()
    }

    pub(super) fn run(&self, entry: &'static Entry) -> Result<Option<Simulation>> {
        self.count(entry.name(), |rng, runs| {
            let mut trial = entry.trial(rng)?;
            (0..runs)
                .map(|_| Ok(u64::from(!trial.run(rng, || ())?.agreed)))
                .sum()
        })
    }

    pub(super) fn run_own(&self, set: &OwnSet) -> Result<Option<Simulation>> {
        self.count(set.name(), |rng, runs| {
            (0..runs)
                .map(|_| Ok(u64::from(!set.run(rng, || ())?)))
                .sum()
        })
    }

    /// `failures_in` counts the failures of one batch of runs.
    fn count(
        &self,
        name: &str,
        failures_in: impl Fn(&mut ChaCha8Rng, u64) -> latkex::Result<u64> + Sync,
    ) -> Result<Option<Simulation>> {
        let Some(runs) = self.simulate else {
            return Ok(None);
        };
        if !(1..=MAX_RUNS).contains(&runs) {
            return Err(usage(format!(
                "--simulate must be from 1 to {MAX_RUNS}, not {runs}"
            )));
        }
        let seed = self
            .seed
            .map_or_else(getrandom::u32, Ok)
            .context("cannot draw a seed")?;

        let bar = output::progress(runs).with_message(name.to_owned());
        let batches = (0..runs.div_ceil(BATCH)).into_par_iter().map(|batch| {
            // A stream for each batch makes the count independent of the number of cores.
            let mut rng = ChaCha8Rng::seed_from_u64(seed.into());
            rng.set_stream(batch);
            let size = BATCH.min(runs - batch * BATCH);
            let failures = failures_in(&mut rng, size)?;
            bar.inc(size);
            Ok(failures)
        });
        let failures =
            (batches.sum::<latkex::Result<u64>>()).with_context(|| format!("cannot run {name}"))?;
        Ok(Some(Simulation {
            runs,
            failures,
            interval: wilson_interval(failures, runs)?,
            seed,
        }))
    }
}

/// Months of work for the fastest scheme.
const MAX_RUNS: u64 = 1_000_000_000_000;

/// Runs that share one random stream and, in an authenticated exchange, one set of identity keys.
const BATCH: u64 = 64;
