//! What an estimate is of.

use latkex::catalog::Entry;
use latkex_estimate::{Distribution, Error, Failure, Instance, Modulus, Noise};

use super::values::Samples;

pub(super) enum Subject {
    Scheme(&'static Entry),
    Given(Box<Given>),
}

/// Parameters of the user's.
pub(super) struct Given {
    pub(super) name: Option<String>,
    pub(super) instance: Instance,
    /// No secret was named, so it is taken to be drawn as the error is.
    pub(super) secret_is_assumed: bool,
    pub(super) failure: Option<Failure>,
    /// A table that stands for the instance's Gaussian, and how often it is drawn from.
    pub(super) table: Option<(Noise, u32)>,
    pub(super) key_bits: Option<u32>,
}

/// The distributions as the user named them.
#[derive(Clone, Copy)]
pub(super) struct Distributions {
    pub(super) secret: Option<Distribution>,
    pub(super) error: Distribution,
}

impl Distributions {
    pub(super) fn secret_or_error(self) -> Distribution {
        self.secret.unwrap_or(self.error)
    }
}

impl Given {
    pub(super) fn new(
        n: u32,
        q: Modulus,
        drawn: Distributions,
        samples: Samples,
    ) -> Result<Self, Error> {
        let instance = Instance::new(n, q, drawn.secret_or_error(), drawn.error, samples.0)?;
        Ok(Self {
            secret_is_assumed: drawn.secret.is_none(),
            ..instance.into()
        })
    }
}

impl From<Instance> for Given {
    fn from(instance: Instance) -> Self {
        Self {
            name: None,
            instance,
            secret_is_assumed: false,
            failure: None,
            table: None,
            key_bits: None,
        }
    }
}

impl From<Given> for Subject {
    fn from(given: Given) -> Self {
        Self::Given(Box::new(given))
    }
}

impl Subject {
    pub(super) fn entry(&self) -> Option<&'static Entry> {
        match self {
            Self::Scheme(entry) => Some(entry),
            Self::Given(_) => None,
        }
    }

    pub(super) fn name(&self) -> Option<&str> {
        match self {
            Self::Scheme(entry) => Some(entry.name()),
            Self::Given(given) => given.name.as_deref(),
        }
    }

    pub(super) fn secret_is_assumed(&self) -> bool {
        matches!(self, Self::Given(given) if given.secret_is_assumed)
    }
}
