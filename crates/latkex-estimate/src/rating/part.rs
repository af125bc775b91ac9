//! One lattice problem of a scheme.

use std::cmp::Ordering;

use latkex::catalog::{Entry, Parameters};

use super::parameters;
use crate::attack::{Attacker, Attacks, Model};
use crate::error::Error;
use crate::failure::Failure;
use crate::gates::Search;
use crate::instance::Instance;
use crate::noise::Noise;
use crate::renyi::Divergence;

/// One lattice problem with its core-SVP attacks, and the exchange built on it.
#[derive(Clone, Debug)]
pub struct Part {
    entry: Option<&'static Entry>,
    instance: Instance,
    pub(super) model: Model,
    attacks: Attacks,
    failure: Option<Failure>,
    pub(super) gate_bits: Option<u32>,
    /// The noise table's divergence, and how many draws it counts for.
    reduction: Option<(Divergence, u32)>,
}

impl Part {
    /// Rates a problem that is not in the catalog.
    pub fn new(instance: Instance, model: Model) -> Result<Self, Error> {
        Ok(Self {
            entry: None,
            instance,
            model,
            attacks: instance.attacks(model)?,
            failure: None,
            gate_bits: None,
            reduction: None,
        })
    }

    /// Adds the failure rate of an exchange on it.
    pub fn with_failure(self, failure: Failure) -> Self {
        Self {
            failure: Some(failure),
            ..self
        }
    }

    /// Says that the real noise is `draws` samples of `table`, which approximates the instance's
    /// Gaussian. That gives it a [`post_reduction`](Self::post_reduction) level.
    pub fn with_table(self, table: &Noise, draws: u32) -> Result<Self, Error> {
        let divergence = Divergence::new(table, self.instance.error_sigma())?;
        Ok(Self {
            reduction: Some((divergence, draws)),
            ..self
        })
    }

    /// The scheme whose problem it is.
    pub fn entry(&self) -> Option<&'static Entry> {
        self.entry
    }

    /// The problem.
    pub fn instance(&self) -> Instance {
        self.instance
    }

    /// Its core-SVP attacks.
    pub fn attacks(&self) -> Attacks {
        self.attacks
    }

    /// The failure rate of one exchange, if that is known.
    pub fn failure(&self) -> Option<Failure> {
        self.failure
    }

    /// What a level of `bits` with Gaussian noise proves for the table that is really drawn from
    /// (Bos et al. 2016, §5). A catalog entry has this in [`Model::Frodo`] only.
    pub fn post_reduction(&self, bits: f64) -> Option<f64> {
        let (divergence, draws) = self.reduction.as_ref()?;
        Some(divergence.post_reduction(bits, *draws))
    }

    pub(super) fn of(
        entry: &'static Entry,
        numbers: &Parameters,
        model: Model,
    ) -> Result<Self, Error> {
        let exchange = parameters::exchange(numbers)?;
        let instance = parameters::instance(numbers)?;
        let part = Self {
            gate_bits: gate_bits(&instance),
            entry: Some(entry),
            failure: Some(exchange.map_or(Failure::Never, |exchange| exchange.failure())),
            ..Self::new(instance, model)?
        };
        match parameters::table_draws(numbers).filter(|_| model == Model::Frodo) {
            Some(draws) => part.with_table(&parameters::noise(numbers)?, draws),
            None => Ok(part),
        }
    }

    /// The weaker first.
    pub(super) fn by_level(&self, other: &Self) -> Ordering {
        let [ours, theirs] = [self, other].map(|part| part.attacks.bits(Attacker::Classical));
        ours.total_cmp(&theirs)
    }
}

pub(super) fn gate_bits(instance: &Instance) -> Option<u32> {
    Some(instance.gates(Search::Wide).ok()?.cheapest().log2_rop as u32)
}
