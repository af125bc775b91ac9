//! Timing many jobs fairly: each is warmed up, and then they take turns, so drift hits all alike.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::output;

/// Something to time, in one or more steps.
pub(super) trait Job {
    fn name(&self) -> &str;

    /// Runs once, and calls [`Stopwatch::lap`] after each step.
    fn run(&mut self, watch: &mut Stopwatch) -> Result<()>;
}

/// Times each job `rounds` times, or else for its share of a fixed budget.
pub(super) fn interleave(jobs: &mut [&mut dyn Job], rounds: Option<u32>) -> Result<Vec<Timing>> {
    let count = jobs.len().max(1) as u32;
    let turn = (TOTAL_BUDGET / count).min(JOB_BUDGET) / PASSES;
    let bar = output::progress(u64::from(count * (PASSES + 1)));
    let take_turn = |job: &mut dyn Job, watch: &mut Stopwatch, runs: Option<u32>| {
        bar.set_message(job.name().to_owned());
        let (began, mut done) = (Instant::now(), 0);
        while runs.map_or_else(|| done == 0 || began.elapsed() < turn, |runs| done < runs) {
            watch.start();
            (job.run(watch)).with_context(|| format!("{} failed", job.name()))?;
            done += 1;
        }
        bar.inc(1);
        anyhow::Ok(())
    };
    for job in &mut *jobs {
        take_turn(*job, &mut Stopwatch::new(true), None)?;
    }
    let mut watches: Vec<_> = jobs.iter().map(|_| Stopwatch::new(false)).collect();
    for pass in 0..PASSES {
        // These shares add up to `rounds` exactly.
        let runs = rounds.map(|rounds| (rounds + pass) / PASSES);
        for (job, watch) in jobs.iter_mut().zip(&mut watches) {
            take_turn(*job, watch, runs)?;
        }
    }
    Ok(watches.into_iter().map(Stopwatch::summary).collect())
}

/// What [`interleave`] found for one job.
#[derive(Default)]
pub(super) struct Timing {
    pub(super) rounds: usize,
    pub(super) steps: Vec<Statistics>,
    /// Of whole rounds: half the interquartile range, over the median.
    pub(super) spread: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Statistics {
    pub(super) median_ns: u64,
    pub(super) mean_ns: u64,
    pub(super) interquartile_ns: u64,
}

impl Statistics {
    /// The median; or the mean for work that retries, since a median hides the retries.
    pub(super) fn typical(&self, retries: bool) -> u64 {
        if retries {
            self.mean_ns
        } else {
            self.median_ns
        }
    }

    fn of(mut samples: Vec<u64>) -> Self {
        samples.sort_unstable();
        let quartile = |k: usize| {
            let position = k * samples.len().saturating_sub(1);
            let at = |index| samples.get(index).copied().unwrap_or(0);
            (at(position / 4) + at(position.div_ceil(4))) / 2
        };
        let sum: u64 = samples.iter().sum();
        Self {
            median_ns: quartile(2),
            mean_ns: sum / samples.len().max(1) as u64,
            interquartile_ns: quartile(3) - quartile(1),
        }
    }
}

/// Collects the time of each step of each round.
pub(super) struct Stopwatch {
    warming_up: bool,
    since: Instant,
    step: usize,
    /// Nanoseconds, by step and then by round.
    samples: Vec<Vec<u64>>,
}

impl Stopwatch {
    /// Ends a step and begins the next.
    pub(super) fn lap(&mut self) {
        let elapsed = self.since.elapsed().as_nanos();
        if self.step == self.samples.len() {
            self.samples.push(Vec::new());
        }
        self.samples[self.step].push(elapsed as u64);
        self.step += 1;
        self.since = Instant::now();
    }

    /// Whether this round will be left out of the figures.
    pub(super) fn is_warming_up(&self) -> bool {
        self.warming_up
    }

    fn new(warming_up: bool) -> Self {
        Self {
            warming_up,
            since: Instant::now(),
            step: 0,
            samples: Vec::new(),
        }
    }

    /// Begins a round, or begins it again after work that is not to be timed.
    pub(super) fn start(&mut self) {
        self.step = 0;
        self.since = Instant::now();
    }

    fn summary(self) -> Timing {
        let rounds = self.samples.first().map_or(0, Vec::len);
        let mut totals = vec![0; rounds];
        for step in &self.samples {
            for (total, sample) in totals.iter_mut().zip(step) {
                *total += sample;
            }
        }
        let whole = Statistics::of(totals);
        Timing {
            rounds,
            steps: self.samples.into_iter().map(Statistics::of).collect(),
            spread: whole.interquartile_ns as f64 / 2.0 / whole.median_ns.max(1) as f64,
        }
    }
}

/// A time in microseconds, to three figures or to the unit.
pub(super) fn micros(nanos: f64) -> String {
    let decimals = [99_950.0, 9_995.0, 999.5]
        .iter()
        .filter(|&&edge| nanos < edge)
        .count();
    format!("{:.decimals$}", nanos / 1e3)
}

const PASSES: u32 = 16;
const JOB_BUDGET: Duration = Duration::from_millis(400);
/// A job runs at least once a pass, so slow ones go over their share.
const TOTAL_BUDGET: Duration = Duration::from_secs(12);

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    impl<F: FnMut()> Job for (String, F) {
        fn name(&self) -> &str {
            &self.0
        }

        fn run(&mut self, watch: &mut Stopwatch) -> Result<()> {
            self.1();
            watch.lap();
            Ok(())
        }
    }

    #[test]
    fn an_outlier_moves_only_the_mean() {
        let expected = Statistics {
            median_ns: 30,
            mean_ns: 220,
            interquartile_ns: 20,
        };
        assert_eq!(Statistics::of(vec![40, 1000, 10, 30, 20]), expected);
        assert_eq!(Statistics::of(vec![10, 20]).median_ns, 15);
    }

    #[test]
    fn jobs_take_turns_and_run_the_rounds_asked_for() {
        for rounds in [1, 15, 16, 100] {
            let order = RefCell::new(Vec::new());
            let log = &order;
            let mut jobs = [0, 1].map(|id| (String::new(), move || log.borrow_mut().push(id)));
            let mut jobs = jobs.each_mut().map(|job| job as &mut dyn Job);
            let timings = interleave(&mut jobs, Some(rounds)).unwrap();
            assert!(
                timings
                    .iter()
                    .all(|timing| timing.rounds == rounds as usize)
            );
            order.borrow_mut().dedup();
            assert_eq!(order.borrow().len() as u32, 2 * (1 + rounds.min(PASSES)));
        }
    }

    #[test]
    fn times_keep_three_figures() {
        let shown = [12.0, 1_234.0, 9_996.0, 12_340.0, 99_960.0, 12_345_678.0].map(micros);
        assert_eq!(shown, ["0.012", "1.23", "10.0", "12.3", "100", "12346"]);
    }
}
