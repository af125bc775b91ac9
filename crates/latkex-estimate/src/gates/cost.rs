//! The terms in which gate counts are asked for and given.

use std::fmt;

/// How an attack's settings are chosen. The formulas are the same either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Search {
    /// The least cost over all settings, with no more samples than there are.
    #[default]
    Wide,
    /// The lattice estimator's own local search, which gives its figures.
    Reference,
}

impl Search {
    /// `wide` or `reference`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Wide => "wide",
            Self::Reference => "reference",
        }
    }
}

/// An attack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Finds the secret as a unique shortest vector.
    Usvp,
    /// Reduces the lattice, then decodes with one larger sieve.
    Bdd,
    /// Tells the samples from random with short vectors of the dual lattice.
    Dual,
    /// The dual attack, with part of the secret guessed and part found by an FFT.
    DualHybrid,
}

impl Method {
    /// Every attack.
    pub const ALL: &[Self] = &[Self::Usvp, Self::Bdd, Self::Dual, Self::DualHybrid];
}

/// Its name in the lattice estimator, such as `dual_hybrid`.
impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Usvp => "usvp",
            Self::Bdd => "bdd",
            Self::Dual => "dual",
            Self::DualHybrid => "dual_hybrid",
        })
    }
}

/// One attack, its settings, and what it costs with them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cost {
    /// The attack.
    pub method: Method,
    /// log₂ of the number of gates.
    pub log2_rop: f64,
    /// The BKZ block size.
    pub beta: u32,
    /// The dimension of the lattice.
    pub d: u32,
    /// In `bdd`, the dimension of the projection that is decoded.
    pub eta: Option<u32>,
    /// In the dual attacks, the samples that go into the lattice.
    pub m: Option<u32>,
    /// In `dual_hybrid`, how many entries of the secret are guessed.
    pub zeta: Option<u32>,
    /// In `dual_hybrid`, how many the FFT finds.
    pub t: Option<u32>,
    /// In `dual_hybrid`, the modulus of the FFT.
    pub p: Option<u32>,
}

/// The attacks that work on one problem, of which there is at least one.
#[derive(Clone, Debug, PartialEq)]
pub struct Costs {
    working: Vec<Cost>,
    cheapest: Cost,
}

impl Costs {
    /// `None` if the attack works at none of the settings searched.
    pub fn get(&self, method: Method) -> Option<Cost> {
        (self.working.iter().copied()).find(|cost| cost.method == method)
    }

    /// The attack that sets the security level.
    pub fn cheapest(&self) -> Cost {
        self.cheapest
    }

    pub(super) fn of(costs: [Cost; 4]) -> Option<Self> {
        let working: Vec<_> = costs.into_iter().filter(Cost::works).collect();
        let cheapest = working.iter().copied().reduce(Cost::or_cheaper)?;
        Some(Self { working, cheapest })
    }
}

/// Within this module's attacks, settings that do not work cost this much.
pub(super) const NEVER: f64 = f64::INFINITY;

impl Cost {
    pub(super) fn new(method: Method, log2_rop: f64, beta: u32, d: u32) -> Self {
        Self {
            method,
            log2_rop,
            beta,
            d,
            eta: None,
            m: None,
            zeta: None,
            t: None,
            p: None,
        }
    }

    pub(super) fn works(&self) -> bool {
        self.log2_rop < NEVER
    }

    /// `self` wins a tie.
    pub(super) fn or_cheaper(self, other: Self) -> Self {
        if other.log2_rop < self.log2_rop {
            other
        } else {
            self
        }
    }
}

/// `log₂(2^a + 2^b)`. Costs leave the range of an `f64`, so only their logarithms are ever held.
pub(super) fn log2_sum(a: f64, b: f64) -> f64 {
    let (high, low) = (a.max(b), a.min(b));
    // A term 2⁶⁰ times smaller changes no bit of the result.
    if high == NEVER || high - low > 60.0 {
        return high;
    }
    high + (1.0 + (low - high).exp2()).log2()
}
