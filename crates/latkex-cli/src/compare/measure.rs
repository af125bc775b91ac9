//! Running the schemes.

use anyhow::{Context, Result};
use getrandom::SysRng;
use latkex::ake::AnyIdentity;
use latkex::catalog::{Entry, Kind};
use latkex_estimate::{Model, Rating};

use super::measured::Measured;
use super::scheme::{Scheme, Source};
use super::timing::{self, Job, Stopwatch, Timing};
use crate::estimate::spec::OwnSet;
use crate::output;

/// The named schemes in order, and then the user's own.
pub(super) fn measure(
    entries: &[&'static Entry],
    own: &[OwnSet],
    rounds: Option<u32>,
) -> Result<Vec<Measured>> {
    let named = entries
        .iter()
        .copied()
        .map(Scheme::named)
        .zip(Rating::of_all(entries)?);
    let own = own
        .iter()
        .zip(1..)
        .map(|(set, number)| (Scheme::own(set, number), rate(set)));
    let mut runs = named.chain(own).map(Run::new).collect::<Result<Vec<_>>>()?;
    let protocols = entries.iter().filter(|entry| entry.kind() == Kind::Ake);
    let mut identities: Vec<_> = protocols.copied().map(NewIdentity).collect();

    let mut jobs: Vec<_> = runs.iter_mut().map(|job| job as &mut dyn Job).collect();
    jobs.extend(identities.iter_mut().map(|job| job as &mut dyn Job));
    let mut timings = timing::interleave(&mut jobs, rounds)?;
    let mut identities = timings.split_off(runs.len()).into_iter();

    let measured = runs
        .into_iter()
        .zip(timings)
        .map(|(Run { result, .. }, timing)| {
            let identity = (result.scheme.kind == Kind::Ake)
                .then(|| identities.next())
                .flatten();
            Measured {
                identity_ns: identity.map(|timing| timing.steps[0].typical(result.scheme.retries)),
                timing,
                ..result
            }
        });
    Ok(measured.collect())
}

/// `None`, after a note, for a toy set that has no level.
fn rate(set: &OwnSet) -> Option<Rating> {
    let rating = set.lwe().and_then(|lwe| {
        let attacks = lwe.attacks(Model::NewHope)?;
        Ok(Rating::new(attacks, set.failure(), Some(set.key_bits())).with_gates(&lwe.into()))
    });
    let note = |why: &_| output::note(format_args!("{} has no level: {why}", set.name()));
    rating.inspect_err(note).ok()
}

struct Run {
    result: Measured,
    round: Box<Round>,
}

/// Runs every step, and says whether the parties agreed.
type Round = dyn FnMut(&mut Stopwatch) -> latkex::Result<bool>;

impl Run {
    fn new((scheme, rating): (Scheme, Option<Rating>)) -> Result<Self> {
        let round: Box<Round> = match &scheme.source {
            Source::Catalog(entry) => {
                let trial = entry.trial(&mut SysRng);
                let mut trial = trial.with_context(|| format!("cannot prepare {}", scheme.name))?;
                Box::new(move |watch| Ok(trial.run(&mut SysRng, || watch.lap())?.agreed))
            }
            Source::Own(set) => {
                let set = set.clone();
                Box::new(move |watch| set.run(&mut SysRng, || watch.lap()))
            }
        };
        let result = Measured {
            scheme,
            rating,
            disagreements: 0,
            timing: Timing::default(),
            identity_ns: None,
        };
        Ok(Self { result, round })
    }
}

impl Job for Run {
    fn name(&self) -> &str {
        &self.result.scheme.name
    }

    fn run(&mut self, watch: &mut Stopwatch) -> Result<()> {
        let agreed = (self.round)(watch)?;
        // A rate is over the timed rounds, but a fault counts whenever it shows.
        let counts = !watch.is_warming_up() || self.result.excused_rate().is_none();
        self.result.disagreements += u64::from(counts && !agreed);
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
