//! Running the schemes, and what is known of each afterwards.

use anyhow::{Context, Result};
use getrandom::SysRng;
use latkex::catalog::{Entry, Trial};
use latkex_arith::backend::Backend;
use latkex_estimate::Failure;

use super::timing::{self, Job, Stopwatch, Timing};
use crate::security::Security;

pub(super) fn measure(entries: &[&'static Entry], rounds: Option<u32>) -> Result<Vec<Measured>> {
    let mut jobs = Vec::new();
    for (&entry, security) in entries.iter().zip(Security::of_all(entries)?) {
        let trial = entry.trial(&mut SysRng);
        jobs.push(Scheme {
            entry,
            security,
            trial: trial.with_context(|| format!("cannot prepare {}", entry.name()))?,
            disagreements: 0,
        });
    }
    let timings = timing::interleave(&mut jobs, rounds)?;
    let measured = jobs.into_iter().zip(timings).map(|(job, timing)| Measured {
        entry: job.entry,
        security: job.security,
        disagreements: job.disagreements,
        timing,
    });
    Ok(measured.collect())
}

pub(super) struct Measured {
    pub(super) entry: &'static Entry,
    pub(super) security: Option<Security>,
    pub(super) disagreements: u64,
    pub(super) timing: Timing,
}

impl Measured {
    /// Each step's median; or its mean if the scheme retries, since a median hides the retries.
    pub(super) fn step_ns(&self) -> impl Iterator<Item = u64> {
        self.timing
            .steps
            .iter()
            .map(|step| match self.entry.retries() {
                true => step.mean_ns,
                false => step.median_ns,
            })
    }

    pub(super) fn total_ns(&self) -> u64 {
        self.step_ns().sum()
    }

    /// The computed failure rate, if it is high enough to be met in a run.
    pub(super) fn visible_rate(&self) -> Option<f64> {
        visible_rate(self.security)
    }

    /// Whether the parties disagreed more than the scheme's own parameters explain.
    pub(super) fn is_faulty(&self) -> bool {
        self.disagreements > allowance(self.visible_rate(), self.timing.rounds)
    }

    /// A sentence on the disagreements, if there were any or some are to be expected.
    pub(super) fn disagreement_note(&self) -> Option<String> {
        let (name, count, rounds) = (self.entry.name(), self.disagreements, self.timing.rounds);
        let mut note = format!("{name} disagreed in {count} of {rounds} rounds");
        if count > 0 {
            note += &format!(" (1 in {:.0})", rounds as f64 / count as f64);
        }
        match self.visible_rate() {
            Some(rate) => Some(format!(
                "{note}; its parameters give 1 in {:.0}.",
                1.0 / rate
            )),
            None => (count > 0).then(|| format!("{note}, which is a fault.")),
        }
    }
}

#[derive(serde::Serialize)]
pub(super) struct Machine {
    pub(super) cpu: String,
    pub(super) backend: &'static str,
}

impl Machine {
    pub(super) fn detect() -> Self {
        let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model =
            (info.lines()).find_map(|line| line.strip_prefix("model name")?.split_once(':'));
        Self {
            cpu: model
                .map_or(std::env::consts::ARCH, |(_, name)| name.trim())
                .into(),
            backend: Backend::active().name(),
        }
    }
}

impl std::fmt::Display for Machine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}, {} back end", self.cpu, self.backend)
    }
}

struct Scheme {
    entry: &'static Entry,
    security: Option<Security>,
    trial: Trial,
    disagreements: u64,
}

impl Job for Scheme {
    fn name(&self) -> &str {
        self.entry.name()
    }

    fn run(&mut self, watch: &mut Stopwatch) -> Result<()> {
        let report = self.trial.run(&mut SysRng, || watch.lap())?;
        // A rate is over the timed rounds, but a fault counts whenever it shows.
        let counts = !watch.is_warming_up() || visible_rate(self.security).is_none();
        self.disagreements += u64::from(counts && !report.agreed);
        Ok(())
    }
}

fn visible_rate(security: Option<Security>) -> Option<f64> {
    match security?.failure {
        Failure::About(log2) if log2 > -16.0 => Some(log2.exp2()),
        _ => None,
    }
}

/// The most disagreements that are no fault. Chance goes past it less than once in 2⁴⁰ runs.
fn allowance(rate: Option<f64>, rounds: usize) -> u64 {
    rate.map_or(0, |rate| 16 + (4.0 * rate * rounds as f64) as u64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schemes;

    fn with_disagreements(name: &str, disagreements: u64) -> Measured {
        let mut measured = measure(&[schemes::find(name).unwrap()], Some(1))
            .unwrap()
            .remove(0);
        (measured.disagreements, measured.timing.rounds) = (disagreements, 20_000);
        measured
    }

    #[test]
    fn one_disagreement_is_a_fault() {
        for name in ["newhope", "x25519"] {
            assert!(!with_disagreements(name, 0).is_faulty());
            assert!(with_disagreements(name, 1).is_faulty());
        }
    }

    #[test]
    fn only_ding12_p14_may_disagree_and_only_near_its_rate() {
        let entries: Vec<_> = schemes::all().collect();
        let rated = entries.iter().zip(Security::of_all(&entries).unwrap());
        let excused =
            rated.filter_map(|(entry, security)| visible_rate(security).and(Some(entry.name())));
        assert_eq!(Vec::from_iter(excused), ["ding12-p14"]);

        let usual = with_disagreements("ding12-p14", 25);
        assert!(!usual.is_faulty());
        assert!(
            usual
                .disagreement_note()
                .unwrap()
                .contains("25 of 20000 rounds (1 in 800)")
        );
        assert!(with_disagreements("ding12-p14", 200).is_faulty());
    }
}
