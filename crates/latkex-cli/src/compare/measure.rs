//! Running the schemes, and what is known of each afterwards.

use anyhow::{Context, Result};
use getrandom::SysRng;
use latkex::ake::AnyIdentity;
use latkex::catalog::{Entry, Kind, Trial};
use latkex_estimate::{Attacker, Failure, Rating};

use super::scheme::Scheme;
use super::timing::{self, Job, Stopwatch, Timing};

pub(super) fn measure(entries: &[&'static Entry], rounds: Option<u32>) -> Result<Vec<Measured>> {
    let mut runs = Vec::new();
    for (&entry, rating) in entries.iter().zip(Rating::of_all(entries)?) {
        let trial = entry.trial(&mut SysRng);
        runs.push(Run {
            scheme: Scheme::named(entry),
            rating,
            trial: trial.with_context(|| format!("cannot prepare {}", entry.name()))?,
            disagreements: 0,
        });
    }
    let protocols = entries.iter().filter(|entry| entry.kind() == Kind::Ake);
    let mut identities: Vec<_> = protocols.copied().map(NewIdentity).collect();

    let mut jobs: Vec<_> = runs.iter_mut().map(|job| job as &mut dyn Job).collect();
    jobs.extend(identities.iter_mut().map(|job| job as &mut dyn Job));
    let mut timings = timing::interleave(&mut jobs, rounds)?;
    let mut identities = timings.split_off(runs.len()).into_iter();

    let measured = runs.into_iter().zip(timings).map(|(run, timing)| {
        let identity = (run.scheme.kind == Kind::Ake).then(|| identities.next());
        Measured {
            identity_ns: identity
                .flatten()
                .map(|timing| timing.steps[0].typical(run.scheme.retries)),
            scheme: run.scheme,
            rating: run.rating,
            disagreements: run.disagreements,
            timing,
        }
    });
    Ok(measured.collect())
}

pub(super) struct Measured {
    pub(super) scheme: Scheme,
    pub(super) rating: Option<Rating>,
    pub(super) disagreements: u64,
    pub(super) timing: Timing,
    /// The time to make one identity key, for an authenticated exchange.
    pub(super) identity_ns: Option<u64>,
}

impl Measured {
    pub(super) fn step_ns(&self) -> impl Iterator<Item = u64> {
        (self.timing.steps.iter()).map(|step| step.typical(self.scheme.retries))
    }

    pub(super) fn total_ns(&self) -> u64 {
        self.step_ns().sum()
    }

    /// The core-SVP level of its weakest lattice problem, whatever the length of its key.
    pub(super) fn lattice_bits(&self, attacker: Attacker) -> Option<u32> {
        Some(self.rating?.lattice_bits(attacker))
    }

    /// The length of its shortest raw key.
    pub(super) fn key_bits(&self) -> Option<u32> {
        self.rating?.key_bits
    }

    /// The computed failure rate, if it is high enough to be met in a run.
    pub(super) fn visible_rate(&self) -> Option<f64> {
        visible_rate(self.rating)
    }

    /// Whether the parties disagreed more than the scheme's own parameters explain.
    pub(super) fn is_faulty(&self) -> bool {
        self.disagreements > allowance(self.visible_rate(), self.timing.rounds)
    }

    /// A sentence on the disagreements, if there were any or some are to be expected.
    pub(super) fn disagreement_note(&self) -> Option<String> {
        let (name, count, rounds) = (&self.scheme.name, self.disagreements, self.timing.rounds);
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

struct Run {
    scheme: Scheme,
    rating: Option<Rating>,
    trial: Trial,
    disagreements: u64,
}

impl Job for Run {
    fn name(&self) -> &str {
        &self.scheme.name
    }

    fn run(&mut self, watch: &mut Stopwatch) -> Result<()> {
        let report = self.trial.run(&mut SysRng, || watch.lap())?;
        // A rate is over the timed rounds, but a fault counts whenever it shows.
        let counts = !watch.is_warming_up() || visible_rate(self.rating).is_none();
        self.disagreements += u64::from(counts && !report.agreed);
        Ok(())
    }
}

struct NewIdentity(&'static Entry);

impl Job for NewIdentity {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn run(&mut self, watch: &mut Stopwatch) -> Result<()> {
        drop(AnyIdentity::generate(self.0, &mut SysRng)?);
        watch.lap();
        Ok(())
    }
}

fn visible_rate(rating: Option<Rating>) -> Option<f64> {
    match rating?.failure {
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
        let rated = entries.iter().zip(Rating::of_all(&entries).unwrap());
        let excused =
            rated.filter_map(|(entry, rating)| visible_rate(rating).and(Some(entry.name())));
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
