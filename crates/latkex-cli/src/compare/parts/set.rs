//! A list of things to time.

use std::hint::black_box;

use anyhow::Result;

use super::report::Record;
use crate::compare::timing::{self, Job, Stopwatch};

/// Quick parts are timed this many at once, so that reading the clock does not show.
const REPEATS: u32 = 8;

#[derive(Default)]
pub(super) struct Parts(Vec<Part>);

struct Part {
    group: &'static str,
    /// The scheme, or the size of the input.
    setting: String,
    operations: Vec<&'static str>,
    repeats: u32,
    work: Box<Work>,
}

type Work = dyn FnMut(&mut Stopwatch) -> Result<()>;

impl Job for Part {
    fn name(&self) -> &str {
        &self.setting
    }

    fn run(&mut self, watch: &mut Stopwatch) -> Result<()> {
        (self.work)(watch)
    }
}

impl Parts {
    pub(super) fn add<T>(
        &mut self,
        group: &'static str,
        setting: &str,
        operation: &'static str,
        work: impl FnMut() -> T + 'static,
    ) {
        self.add_repeated(group, setting, operation, REPEATS, work);
    }

    pub(super) fn add_repeated<T>(
        &mut self,
        group: &'static str,
        setting: &str,
        operation: &'static str,
        repeats: u32,
        mut work: impl FnMut() -> T + 'static,
    ) {
        self.push(
            group,
            setting,
            &[operation],
            repeats,
            Box::new(move |watch| {
                for _ in 0..repeats {
                    black_box(work());
                }
                watch.lap();
                Ok(())
            }),
        );
    }

    /// Times `work`, which uses up what `make` gives it.
    pub(super) fn add_consuming<I, T>(
        &mut self,
        group: &'static str,
        setting: &str,
        operation: &'static str,
        make: impl Fn() -> I + 'static,
        work: impl Fn(I) -> T + 'static,
    ) {
        self.push(
            group,
            setting,
            &[operation],
            REPEATS,
            Box::new(move |watch| {
                let inputs: Vec<_> = (0..REPEATS).map(|_| make()).collect();
                watch.start();
                for input in inputs {
                    black_box(work(input));
                }
                watch.lap();
                Ok(())
            }),
        );
    }

    /// `work` ends each of its `operations` with a lap.
    pub(super) fn add_steps(
        &mut self,
        group: &'static str,
        setting: &str,
        operations: &[&'static str],
        work: impl FnMut(&mut Stopwatch) -> Result<()> + 'static,
    ) {
        self.push(group, setting, operations, 1, Box::new(work));
    }

    fn push(
        &mut self,
        group: &'static str,
        setting: &str,
        operations: &[&'static str],
        repeats: u32,
        work: Box<Work>,
    ) {
        self.0.push(Part {
            group,
            setting: setting.into(),
            operations: operations.into(),
            repeats,
            work,
        });
    }

    pub(super) fn measure(mut self, rounds: Option<u32>) -> Result<Vec<Record>> {
        let mut jobs: Vec<_> = self.0.iter_mut().map(|job| job as &mut dyn Job).collect();
        let timings = timing::interleave(&mut jobs, rounds)?;
        let records = self.0.iter().zip(&timings).flat_map(|(part, timing)| {
            (part.operations.iter().zip(&timing.steps)).map(|(&operation, step)| Record {
                group: part.group,
                setting: part.setting.clone(),
                operation,
                rounds: timing.rounds,
                median_ns: step.median_ns / u64::from(part.repeats),
                mean_ns: step.mean_ns / u64::from(part.repeats),
            })
        });
        Ok(records.collect())
    }
}
